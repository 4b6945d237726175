#include "project/sqlmesh/layout.hpp"

#include <fmt/core.h>

#include <filesystem>

#include <sqlrewrite/failure.hpp>
#include <sqlrewrite/text.hpp>

namespace sqlrewrite::project {

std::string yaml_config_in(const Files& files, const std::string& folder) {
  for (const std::string_view name : {"config.yaml", "config.yml", "sqlmesh.yaml", "sqlmesh.yml"}) {
    if (std::string path = path_in(folder, name); files.kind(path) == PathKind::File) return path;
  }
  return {};
}

std::string own_settings_in(const Files& files, const std::string& folder) {
  for (const std::string_view name : {"sql-rewrite.yaml", "sql-rewrite.yml"}) {
    if (std::string path = path_in(folder, name); files.kind(path) == PathKind::File) return path;
  }
  return {};
}

bool has_config(const Files& files, const std::string& folder) {
  return !yaml_config_in(files, folder).empty() || files.kind(path_in(folder, "config.py")) == PathKind::File;
}

bool is_dbt_project(const Files& files, const std::string& folder) {
  return files.kind(path_in(folder, "dbt_project.yml")) == PathKind::File;
}

std::optional<ProjectPart> dbt_project_of(const Files& files, const std::string& path) {
  if (files.kind(path) == PathKind::Folder && is_dbt_project(files, path)) return ProjectPart{path};
  std::error_code ignored;
  auto at = (std::filesystem::absolute(path, ignored) / "").lexically_normal().parent_path();
  std::filesystem::path root = folder_of(path);
  if (files.kind(path) == PathKind::Folder) root = std::filesystem::path(path) / "..";
  for (std::string name = at.filename(); at.has_relative_path(); name = path_in(at.filename().string(), name)) {
    const bool may_hold_nodes = text::is_listed(at.filename().string(), "models snapshots seeds");
    if ((may_hold_nodes || name == "dbt_project.yml") && is_dbt_project(files, root.lexically_normal()))
      return ProjectPart{root.lexically_normal(), may_hold_nodes ? name : ""};
    at = at.parent_path();
    root /= "..";
  }
  return std::nullopt;
}

std::string enclosing_project(const Files& files, const std::string& folder) {
  if (has_config(files, folder) || !own_settings_in(files, folder).empty()) return folder;
  std::error_code ignored;
  std::filesystem::path relative = folder;
  for (auto at = (std::filesystem::absolute(folder, ignored) / "").lexically_normal().parent_path();
       at.has_relative_path(); at = at.parent_path()) {
    relative = (relative / "..").lexically_normal();
    if (at.filename() == "models") return relative;
  }
  return {};
}

std::string project_below(const Files& files, const std::string& folder) {
  std::string found;
  for (const std::string& name : files.list(folder)) {
    if (!name.ends_with("/config.yaml") && !name.ends_with("/config.yml") && !name.ends_with("/config.py") &&
        (!name.ends_with("/dbt_project.yml") || name.find("dbt_packages/") != std::string::npos))
      continue;
    const std::string root = path_in(folder, folder_of(name));
    if (root == found || files.kind(path_in(root, "models")) != PathKind::Folder) continue;
    if (!found.empty())
      fail({}, fmt::format("{} holds several projects: {} and {}", folder, found, root),
           "name the project's own folder");
    found = root;
  }
  return found;
}

std::optional<ProjectPart> project_part(const Files& files, const std::string& path) {
  const PathKind kind = files.kind(path);
  if (path == "-" || kind == PathKind::Missing || has_extension(path, ".json")) return std::nullopt;
  const std::string root = enclosing_project(files, kind == PathKind::Folder ? path : folder_of(path));
  if (root.empty() || files.kind(path_in(path, "models")) == PathKind::Folder) return std::nullopt;
  const auto whole = [](const std::string& one) { return std::filesystem::absolute(one).lexically_normal(); };
  std::string name = whole(path).lexically_relative(whole(path_in(root, "models")));
  if (name.ends_with('/')) name.pop_back();
  if (name == "." || name == ".." || name.starts_with("../")) return std::nullopt;
  // A repository of its own is no part of a project, even if it was cloned into a folder called `models`.
  for (std::string at = name; at != "."; at = folder_of(at)) {
    if (files.kind(path_in(root, "models/" + at + "/.git")) != PathKind::Missing) return std::nullopt;
  }
  return ProjectPart{root, std::move(name)};
}

}  // namespace sqlrewrite::project
