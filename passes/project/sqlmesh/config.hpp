// What a SQLMesh project says outside its models: config.yaml, external models and Jinja macros.
#pragma once

#include <sqlrewrite/project/files.hpp>
#include <sqlrewrite/project/project.hpp>

namespace sqlrewrite::project {

struct ProjectConfig {
  /// With the command line's dialect, variables and times.
  ModelContext context;
  std::vector<CatalogTable> tables;
  /// Of files that are not read, relative to the root.
  std::vector<std::string> ignore_patterns;
};

/// `root` is the project's folder; empty for models outside any project.
ProjectConfig read_config(const Files& files, const std::string& root, const ProjectOptions& options,
                          Diagnostics& warnings);

}  // namespace sqlrewrite::project
