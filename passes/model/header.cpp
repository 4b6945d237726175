#include "model/header.hpp"

#include <sqlrewrite/parse.hpp>
#include <sqlrewrite/tree.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "model/kind.hpp"
#include "model/range_options.hpp"
#include "text.hpp"

namespace sqlrewrite::detail {
namespace {

constexpr std::string_view model_properties =
    " name kind dialect columns enabled tags depends_on start end partitioned_by clustered_by blueprints"
    " renamed_columns cron interval_unit allow_partials"
    // SQLMesh's others, which are kept in the header and not used.
    " cron_tz owner description column_descriptions stamp project grain grains references audits"
    " signals gateway retention table_format storage_format physical_properties table_properties"
    " virtual_properties session_properties physical_schema_override physical_version default_catalog optimize_query"
    " validate_query ignored_rules formatting virtual_environment_mode grants grants_target_layer dbt_node_info"
    " extract_dependencies_from_query ";

void refuse_model_property(Ref property, ModelKind /*kind*/) {
  const std::string_view name = as<Property>(property)->name.text;
  fail(property->span, fmt::format("unknown model property '{}'", name),
       is_kind_option(name) ? fmt::format("it belongs inside the kind's parentheses: kind NAME ({} ...)", name)
                            : suggestion(name, split(model_properties)));
}

/// `model_defaults.kind` is not in the model's file, so its nodes have no place.
Ref default_kind(const Model& model, Arena& arena, const ModelDefaults& defaults) {
  const std::string_view text = arena.text(fmt::format("MODEL (kind {})", defaults.kind));
  const Result<Ref> header = parse(Fragment::Statement, text, *model.dialect, arena);
  if (!header) fail({}, fmt::format("in model_defaults.kind: {}", header.diagnostics.back().message));
  return rewrite(arena, BlockOptions(arena, nullptr, as<Block>(*header)->properties).raw("kind"),
                 [&](Ref node) { return placed(arena, node, {}); });
}

/// A name may be a string, which then has the dialect's quotes inside.
Path table_name(Ref value, const Model& model, Arena& arena) {
  if (const auto text = string_of(value)) {
    const Result<Ref> parsed = parse(Fragment::Table, *text, *model.dialect, arena, {MacroMode::Off});
    if (parsed) return path_of(*parsed);
  }
  const Path path = path_of(value);
  if (path.empty() || path.size() > 3) fail(value->span, "expected a name such as schema.table");
  return path;
}

void read_columns(Model& model, const BlockOptions& options) {
  if (options.find("columns") == nullptr) return;
  model.declared_columns = options.list("columns");
  if (model.declared_columns.empty()) options.refuse("columns", "'columns' needs at least one column");
  if (model.seed) model.seed->infer_types = false;
  std::unordered_set<std::string> seen;
  for (Ref node : model.declared_columns) {
    const auto* column = as<ColumnDef>(node);
    if (column == nullptr || column->type == nullptr) fail(node->span, "expected a column's name and type");
    if (!seen.insert(model.dialect->name_key(column->name)).second) {
      fail(node->span, fmt::format("the column '{}' is declared twice", column->name.text));
    }
  }
}

void read_storage(Model& model, Arena& arena, Expander* expander, const BlockOptions& options,
                  const ModelContext& context) {
  const ModelDefaults& defaults = context.defaults;
  // Until a macro has given the kind, what a load does to the table is not known.
  model.kind = ModelKind::Custom;
  Ref kind = is<Block>(options.raw("kind")) ? options.raw("kind") : options.value("kind");
  model.kind = ModelKind::View;
  if (kind == nullptr && !defaults.kind.empty()) kind = default_kind(model, arena, defaults);
  if (kind != nullptr) read_kind(model, kind, arena, expander, context);
  read_renames(model, options);

  if (!options.list("partitioned_by").empty()) model.partitioned_by = options.expressions("partitioned_by");
  if (!options.list("clustered_by").empty()) model.clustered_by = options.expressions("clustered_by");
  // INCREMENTAL_UNMANAGED with `insert_overwrite` loads the same way, and may replace the whole table.
  const bool overwrites =
      is<Block>(kind) && BlockOptions(arena, nullptr, as<Block>(kind)->properties).find("insert_overwrite") != nullptr;
  if (model.kind == ModelKind::IncrementalByPartition && model.partitioned_by.empty() && !overwrites) {
    fail(kind->span, "kind INCREMENTAL_BY_PARTITION needs the property 'partitioned_by'",
         "as in: kind INCREMENTAL_BY_PARTITION, partitioned_by region");
  }
}

void read_relations(Model& model, Arena& arena, const BlockOptions& options) {
  for (Ref tag : options.list("tags")) {
    const auto word = word_of(tag);
    model.tags.push_back(word ? std::string(*word) : print(tag, *model.dialect));
  }
  std::vector<Ref> parents;
  for (Ref parent : options.list("depends_on"))
    parents.push_back(arena.make(Table{table_name(parent, model, arena)}, parent->span));
  model.depends_on = arena.list(parents);
}

}  // namespace

bool is_model_property(std::string_view name) { return lists_word(model_properties, name); }

void set_name(Model& model, Path name) {
  model.name = name;
  model.id = model_id(name, *model.dialect);
  model.label.clear();
  model.label += dotted(name);
}

Path name_from_path(Arena& arena, std::string_view path) {
  if (path == "<stdin>" || path.empty()) path = "stdin";
  std::vector<std::string_view> folders = split(path, '/');
  const std::string_view file = folders.empty() ? path : folders.back();
  if (!folders.empty()) folders.pop_back();
  const auto models = std::find(folders.rbegin(), folders.rend(), "models");
  std::vector<std::string_view> parts(models == folders.rend() ? folders.end() : models.base(), folders.end());
  for (const std::string_view part : split(file.substr(0, file.rfind('.')), '.')) parts.push_back(part);
  if (parts.empty()) parts.push_back(file);

  std::vector<Name> names;
  for (std::size_t i = parts.size() - std::min<std::size_t>(parts.size(), 3); i < parts.size(); ++i) {
    names.push_back(name_of(arena, parts[i]));
  }
  return arena.path(names);
}

void read_header(Model& model, Arena& arena, Expander* expander, const ModelContext& context,
                 Diagnostics& range_problems) {
  const auto* block = as<Block>(model.header);
  const BlockOptions options(arena, expander, block != nullptr ? block->properties : Refs());
  // One part that cannot be expanded makes the model opaque, but must not hide the others: above all, that it keeps
  // rows.
  const auto read_part = [&](const auto& read) {
    try {
      read();
    } catch (Unresolved& failure) {
      if (!model.opaque) model.opaque = std::move(failure.diagnostic);
    }
  };
  read_part([&] {
    if (Ref name = options.value("name")) set_name(model, table_name(name, model, arena));
  });
  if (model.name.empty()) set_name(model, name_from_path(arena, model.file->path));
  read_part([&] {
    options.check_names({model_properties}, refuse_model_property, model.kind);
    model.enabled = options.flag("enabled", context.defaults.enabled);
  });
  // Before the kind, whose options may hold time variables.
  read_part([&] { model.range_options = read_range_options(model, options, context, range_problems); });
  model.range = range_of(model.range_options, context.times);
  read_part([&] { read_storage(model, arena, expander, options, context); });
  read_part([&] { read_columns(model, options); });
  read_part([&] { read_relations(model, arena, options); });
}

}  // namespace sqlrewrite::detail
