// Where a SQLMesh project's folder is.
#pragma once

#include <sqlrewrite/project/project.hpp>

namespace sqlrewrite::project {

/// The path of a folder's config.yaml, under any of its names; empty if it has none.
std::string yaml_config_in(const Files& files, const std::string& folder);

/// Whether a folder has a config.yaml, config.yml or config.py.
/// The same for `sql-rewrite.yaml`.
std::string own_settings_in(const Files& files, const std::string& folder);
bool has_config(const Files& files, const std::string& folder);

/// The project that a folder lies in: itself if it has a config, else the one above the nearest `models`; else empty.
std::string enclosing_project(const Files& files, const std::string& folder);

/// The one project inside a folder that is none itself, such as a repository's root; empty if there is none.
std::string project_below(const Files& files, const std::string& folder);

bool is_dbt_project(const Files& files, const std::string& folder);
/// The dbt project that a path names, or among whose nodes it lies. The part's name is relative to the root.
std::optional<ProjectPart> dbt_project_of(const Files& files, const std::string& path);

}  // namespace sqlrewrite::project
