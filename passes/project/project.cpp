#include <algorithm>
#include <set>
#include <unordered_set>

#include "project/reader.hpp"
#include "project/sqlmesh/layout.hpp"

namespace sqlrewrite::project {
namespace {

/// Adds what the named models read, directly or not, from the rest of their project. An error there is not theirs.
void add_ancestors(std::vector<Model>& models, const std::string& root, ProjectOptions reading, const Catalog& known) {
  reading.keep_broken = true;
  reading.seed_rows = false;
  const Result<Project> whole = read_paths({&root, 1}, reading, known);
  if (!whole) return;
  std::unordered_set<std::string> ids;
  for (const Model& model : models) ids.insert(model.id);
  const ModelGraph graph(whole->models);
  for (std::size_t i = 0; i < models.size(); ++i) {
    // `@STAR` and `@UNION` have seen more tables there.
    const auto twin = graph.find(models[i].name, *models[i].dialect);
    if (twin && models[i].expanded_from_catalog && !whole->models[*twin].broken &&
        whole->models[*twin].file->text == models[i].file->text)
      models[i] = whole->models[*twin];
    for (const Ref table : tables_read(models[i])) {
      const auto parent = graph.find(as<Table>(table)->path, *models[i].dialect);
      if (parent && ids.insert(whole->models[*parent].id).second) models.push_back(whole->models[*parent]);
    }
  }
}

}  // namespace

std::vector<bool> Project::selected(const ModelGraph& graph, std::span<const std::string> selectors) const {
  Diagnostics warnings;
  std::vector<bool> chosen =
      selectors.empty() ? std::vector<bool>(named, true) : unwrap(select_models(graph, selectors), warnings);
  chosen.resize(named);
  // A model that could not be read may have the tag, or the parent, that a selector asks for.
  const auto asks = [&](std::string_view signs) {
    return std::ranges::any_of(
        selectors, [&](const std::string& one) { return one.find_first_of(signs, 1) != std::string::npos; });
  };
  for (std::size_t i = 0; i < named; ++i) {
    if (models[i].broken && (asks("+") || (asks(":") && !models[i].header_is_read))) chosen[i] = true;
  }
  if (!selectors.empty() && std::find(chosen.begin(), chosen.end(), true) == chosen.end())
    fail({}, "--select matches no model in these paths", "give the project's own folder");
  chosen.resize(graph.models().size());
  return chosen;
}

Result<Project> read_project(std::span<const std::string> paths, const ProjectOptions& options) {
  const std::string standard_input = "-";
  if (paths.empty()) paths = {&standard_input, 1};
  DiskFiles disk;
  ProjectOptions reading = options;
  if (reading.files == nullptr) reading.files = &disk;
  Result<Project> project = read_paths(paths, reading, {});
  if (!project) return project;

  // The schema files are in the project's dialect, so they come second, though its macros may look into them.
  Result<Catalog> known = read_schemas(options.schemas, project->schema_dialect(), *options.environment);
  if (!known) return {std::nullopt, std::move(known.diagnostics)};
  if (!options.schemas.empty() && std::ranges::any_of(project->models, &Model::expanded_from_catalog) &&
      std::ranges::count(paths, "-") == 0) {
    reading.other_version = nullptr;
    project = read_paths(paths, reading, *known);
  }
  project.diagnostics.insert(project.diagnostics.begin(), known.diagnostics.begin(), known.diagnostics.end());
  if (!project) return project;

  std::set<std::string> roots;
  for (const std::string& path : options.with_ancestors ? paths : std::span<const std::string>()) {
    if (const auto part = project_part(*reading.files, path);
        part && !is_dbt_project(*reading.files, part->root) && roots.insert(part->root).second)
      add_ancestors(project->models, part->root, reading, *known);
  }
  project->catalog = with_declared_tables(std::move(*known), project->catalog, *project->dialect);
  return project;
}

}  // namespace sqlrewrite::project
