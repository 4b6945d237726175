// What a SQLMesh project says outside its models: its configuration, external models, audits and Jinja macros.
#pragma once

#include <sqlrewrite/project/project.hpp>

#include "project/io/yaml.hpp"

namespace sqlrewrite::project {

struct ProjectConfig {
  /// With the command line's dialect, variables and times.
  ModelContext context;
  std::vector<CatalogTable> tables;
  /// Of files that are not read, relative to the root.
  std::vector<std::string> ignore_patterns;
  /// `sql-rewrite.yaml`, whose selectors need the models.
  Yaml own;
  /// As in `Project`.
  std::vector<Model> before_all;
  std::vector<Model> after_all;
  std::shared_ptr<const SourceFile> dot_env;
};

/// `root` is the project's folder; empty for models outside any project.
ProjectConfig read_config(const Files& files, const std::string& root, const ProjectOptions& options,
                          Diagnostics& warnings);

}  // namespace sqlrewrite::project
