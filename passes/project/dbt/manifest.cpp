#include "project/dbt/manifest.hpp"

#include <sqlrewrite/failure.hpp>
#include <sqlrewrite/type_change.hpp>

#include <fmt/core.h>

#include <algorithm>

#include <sqlrewrite/project/definitions.hpp>
#include <sqlrewrite/project/files.hpp>
#include "infer/model_columns.hpp"
#include "project/dbt/node_model.hpp"

namespace sqlrewrite::project {
namespace {

DataType catalog_type(const std::string& text, const Dialect& dialect) {
  // Snowflake's catalog leaves out precision and scale, so its NUMBER is any decimal, and not NUMBER(38, 0).
  if (text == "NUMBER") return {};
  return read_type(text, dialect).value.value_or(DataType{});
}

CatalogTable catalog_table(const dbt::CatalogEntry& entry, const Dialect& dialect) {
  CatalogTable table{.dialect = &dialect, .id = entry.unique_id};
  for (const std::string& part : entry.name) table.name.push_back(catalog_name(part, dialect));
  // BigQuery lists the fields of a struct again, as dotted columns.
  for (const dbt::ColumnEntry& column : entry.columns) {
    const std::string parent = column.name.substr(0, column.name.find('.'));
    const auto holds_it = [&](const dbt::ColumnEntry& other) {
      return other.name == parent && other.type.find('<') != std::string::npos;
    };
    if (parent != column.name && std::any_of(entry.columns.begin(), entry.columns.end(), holds_it)) continue;
    table.columns.push_back({catalog_name(column.name, dialect), catalog_type(column.type, dialect)});
  }
  return table;
}

/// By unique_id, the tables of the catalog.json beside a manifest. One that cannot be read is only a warning.
std::unordered_map<std::string, CatalogTable> tables_beside(const Files& files, const std::string& manifest,
                                                            const Dialect& dialect, Diagnostics& warnings) {
  std::unordered_map<std::string, CatalogTable> by_id;
  const std::string path = path_in(folder_of(manifest), "catalog.json");
  if (files.kind(path) != PathKind::File) return by_id;
  auto tables = guarded(
      Code::Manifest, [&](Diagnostics& found) { return unwrap(read_dbt_catalog(files.source(path), dialect), found); });
  for (Diagnostic& problem : tables.diagnostics) {
    problem.severity = Severity::Warning;
    warnings.push_back(std::move(problem));
  }
  if (!tables) return by_id;
  for (const CatalogTable& table : *tables) by_id.emplace(table.id, table);
  return by_id;
}

/// Models of two packages may share a name; each is then shown with its package.
void tell_labels_apart(std::vector<Model>& models, const std::vector<dbt::Node>& nodes) {
  std::unordered_map<std::string, int> uses;
  for (const Model& model : models) ++uses[model.label];
  for (std::size_t i = 0; i < models.size(); ++i) {
    if (uses[models[i].label] > 1) models[i].label = nodes[i].package + "." + models[i].label;
  }
}

std::vector<UnreadSource> uncompiled_sources(const std::vector<dbt::Node>& nodes,
                                             const std::map<std::string, dbt::MacroEntry>& macros) {
  using Ids = std::vector<std::string>;
  std::vector<UnreadSource> sources;
  std::map<std::string, Ids> callers;
  for (const dbt::Node& node : nodes) {
    if (node.compiled_sql) continue;
    sources.push_back({node.unique_id, node.path, node.raw_code, std::make_shared<Ids>(1, node.unique_id)});
    for (Ids pending = node.macros; !pending.empty();) {
      const auto macro = macros.find(pending.back());
      pending.pop_back();
      if (macro == macros.end()) continue;
      Ids& ids = callers[macro->first];
      if (!ids.empty() && ids.back() == node.unique_id) continue;
      ids.push_back(node.unique_id);
      pending.insert(pending.end(), macro->second.macros.begin(), macro->second.macros.end());
    }
  }
  for (auto& [id, ids] : callers)
    sources.push_back({id, macros.at(id).path, macros.at(id).code, std::make_shared<Ids>(std::move(ids)), true});
  return sources;
}

}  // namespace

Result<DbtProject> read_dbt_manifest(const Files& files, const std::string& path, const Dialect* fallback,
                                     const ParallelFor& parallel) {
  const auto read = [&](Diagnostics& warnings) {
    const dbt::Manifest manifest = dbt::load_manifest(files.source(path));
    const dbt::Adapter* known = dbt::find_adapter(manifest.adapter);
    if (known == nullptr && fallback == nullptr) {
      fail({}, fmt::format("the dialect of dbt's adapter '{}' is not known", manifest.adapter),
           "name the nearest one with --from");
    }
    const dbt::Adapter adapter = known != nullptr ? *known : dbt::Adapter{manifest.adapter, fallback->name};
    DbtProject project{.dialect = find_dialect(adapter.dialect)};

    dbt::NodeIndex index;
    for (const dbt::Node& node : manifest.nodes) index.emplace(node.unique_id, &node);
    project.models.resize(manifest.nodes.size());
    detail::run_all(parallel, manifest.nodes.size(), [&](std::size_t i) {
      project.models[i] = dbt::to_model(manifest.nodes[i], index, adapter, *project.dialect);
    });
    tell_labels_apart(project.models, manifest.nodes);
    project.uncompiled = uncompiled_sources(manifest.nodes, manifest.macros);

    // The catalog's models are not used: it shows what was last built, which can lag their SQL.
    auto described = tables_beside(files, path, *project.dialect, warnings);
    Arena arena;
    for (const dbt::Input& input : manifest.inputs) {
      const Path name = dbt::to_path(arena, input.relation, adapter, *project.dialect);
      project.tables.push_back({.name = {name.begin(), name.end()},
                                .columns = std::move(described[input.unique_id].columns),
                                .dialect = project.dialect,
                                .id = input.unique_id});
    }
    return project;
  };
  return guarded(Code::Manifest, read, std::make_shared<SourceFile>(SourceFile{files.label(path)}));
}

Result<std::vector<CatalogTable>> read_dbt_catalog(const std::shared_ptr<const SourceFile>& file,
                                                   const Dialect& dialect) {
  const auto read = [&](Diagnostics&) {
    std::vector<CatalogTable> tables;
    for (const dbt::CatalogEntry& entry : dbt::load_catalog(file)) tables.push_back(catalog_table(entry, dialect));
    return tables;
  };
  return guarded(Code::Manifest, read, file);
}

}  // namespace sqlrewrite::project
