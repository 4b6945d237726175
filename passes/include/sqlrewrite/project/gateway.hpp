// The connection of a SQLMesh project's gateway.
#pragma once

#include <sqlrewrite/project/project.hpp>

namespace sqlrewrite::project {

struct GatewayConnection {
  /// `duckdb:FILE` or `postgresql://...`. It may hold a password.
  std::string url;
  /// To run at the start of each session. They may hold secrets too.
  std::vector<std::string> setup;
};

/// That of the gateway which the options' variable `gateway` names, in the project that `path` is or lies in. With
/// `read_only`, no file is created or changed.
Result<GatewayConnection> read_gateway(const std::string& path, const ProjectOptions& options, bool read_only = false);

}  // namespace sqlrewrite::project
