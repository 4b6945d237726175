// The places that a project's configuration comes from, as one tree.
#pragma once

#include <sqlrewrite/project/project.hpp>

#include "project/io/dot_env.hpp"
#include "project/io/yaml.hpp"

namespace sqlrewrite::project {

class ConfigSources {
 public:
  /// `root` is the project's folder; empty for models outside any project.
  ConfigSources(const Files& files, const std::string& root, const ProjectOptions& options);

  /// With the project's `.env`.
  DotEnv environment;
  std::shared_ptr<const SourceFile> dot_env;
  /// `config.py` or `config.yaml`; over it the user's own file, for a command that loads; and over both
  /// `from_environment`.
  Yaml settings;
  /// The `SQLMESH__*` variables.
  Yaml from_environment;
  /// The chosen gateway's name, in lower case; empty if there is none.
  std::string gateway_name;

  /// A Null if there is no such gateway. An Unknown if its name cannot be read.
  const Yaml& gateway() const;
  const Yaml& connection_of(const Yaml& gateway) const;

 private:
  void choose_gateway(const ProjectOptions& options);
};

}  // namespace sqlrewrite::project
