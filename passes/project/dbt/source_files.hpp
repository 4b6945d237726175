// A dbt project from its own files, with no dbt.
#pragma once

#include <sqlrewrite/project/project.hpp>

#include "project/dbt/artifacts.hpp"

namespace sqlrewrite::project::dbt {

/// The root project or one of its packages.
struct Package {
  const Files* files = nullptr;
  std::string folder;
  std::string name;
  /// Its dbt_project.yml, with no Jinja rendered.
  Variable settings;
};

/// Where to find the packages that a version lacks, as a commit does: the same project in another.
struct Elsewhere {
  const Files* files = nullptr;
  std::string root;
};

/// The root project first. Sets all of the manifest but its nodes and macros.
std::vector<Package> read_packages(Manifest& manifest, const std::string& root, const ProjectOptions& options,
                                   const Elsewhere& other, Diagnostics& warnings);

/// Adds the packages' macros and enabled nodes, with their configuration, tables and parents.
void read_nodes(Manifest& manifest, std::span<const Package> packages, const ProjectOptions& options);

/// A Null if there is no such file.
Variable read_settings_file(const Files& files, const std::string& path);

}  // namespace sqlrewrite::project::dbt
