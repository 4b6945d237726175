#include "dbt/manifest.hpp"

#include <failure.hpp>
#include <sqlrewrite/type_change.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "cli/parallel.hpp"
#include "dbt/node_model.hpp"
#include "io/file.hpp"
#include "schema/definitions.hpp"

namespace sqlrewrite::tool {
namespace {

/// Runs `work` on the file's text, and names the file in any error.
template <class Work>
auto with_artifact(const std::string& path, const Work& work) {
  return detail::guarded(
      [&](Diagnostics& warnings) {
        std::string bytes = read_bytes(path);
        // dbt writes ASCII, which needs no decoding. A copy made by PowerShell is UTF-16, in which every other byte is
        // 0.
        if (bytes.substr(0, 4).find('\0') == std::string::npos) return work(bytes, warnings);
        return work(decode_source(path, std::move(bytes))->text, warnings);
      },
      std::make_shared<SourceFile>(SourceFile{path, {}}));
}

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
std::unordered_map<std::string, CatalogTable> tables_beside(const std::string& manifest, const Dialect& dialect,
                                                            Diagnostics& warnings) {
  std::unordered_map<std::string, CatalogTable> by_id;
  const std::filesystem::path path = std::filesystem::path(manifest).replace_filename("catalog.json");
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return by_id;
  Result<std::vector<CatalogTable>> tables = read_dbt_catalog(path.string(), dialect);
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

std::vector<UnreadSource> uncompiled_sources(const std::vector<dbt::Node>& nodes, std::string_view manifest) {
  using Ids = std::vector<std::string>;
  std::vector<UnreadSource> sources;
  if (std::ranges::all_of(nodes, [](const dbt::Node& node) { return node.compiled_sql.has_value(); })) return sources;
  const std::map<std::string, dbt::MacroEntry> macros = dbt::load_macros(manifest);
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

Result<DbtProject> read_dbt_manifest(const std::string& path, const Dialect* fallback, unsigned jobs) {
  return with_artifact(path, [&](std::string_view text, Diagnostics& warnings) {
    const dbt::Manifest manifest = dbt::load_manifest(text);
    const dbt::Adapter* known = dbt::find_adapter(manifest.adapter);
    if (known == nullptr && fallback == nullptr) {
      detail::fail({}, fmt::format("the dialect of dbt's adapter '{}' is not known", manifest.adapter),
                   "name the nearest one with --from");
    }
    const dbt::Adapter adapter = known != nullptr ? *known : dbt::Adapter{manifest.adapter, fallback->name};
    DbtProject project{.dialect = find_dialect(adapter.dialect)};

    dbt::NodeIndex index;
    for (const dbt::Node& node : manifest.nodes) index.emplace(node.unique_id, &node);
    project.models = parallel_map(manifest.nodes.size(), jobs, [&](std::size_t i) {
      return dbt::to_model(manifest.nodes[i], index, adapter, *project.dialect);
    });
    tell_labels_apart(project.models, manifest.nodes);
    project.uncompiled = uncompiled_sources(manifest.nodes, text);

    // The catalog's models are not used: it shows what was last built, which can lag their SQL.
    auto described = tables_beside(path, *project.dialect, warnings);
    Arena arena;
    for (const dbt::Input& input : manifest.inputs) {
      const Path name = dbt::to_path(arena, input.relation, adapter, *project.dialect);
      project.tables.push_back({.name = {name.begin(), name.end()},
                                .columns = std::move(described[input.unique_id].columns),
                                .dialect = project.dialect,
                                .id = input.unique_id});
    }
    return project;
  });
}

Result<std::vector<CatalogTable>> read_dbt_catalog(const std::string& path, const Dialect& dialect) {
  return with_artifact(path, [&](std::string_view text, Diagnostics&) {
    std::vector<CatalogTable> tables;
    for (const dbt::CatalogEntry& entry : dbt::load_catalog(text)) tables.push_back(catalog_table(entry, dialect));
    return tables;
  });
}

}  // namespace sqlrewrite::tool
