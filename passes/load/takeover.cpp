#include "load/takeover.hpp"

#include <sqlrewrite/graph.hpp>
#include <sqlrewrite/table_ruling.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "schema/columns.hpp"
#include "text.hpp"

namespace sqlrewrite::detail {
namespace {

/// A table of SQLMesh's physical layer that the model does not itself read.
bool is_behind_virtual_layer(const TableName& table, const Model& model) {
  const auto is_physical = [](const OwnedName& part) { return lower(part.text).starts_with("sqlmesh__"); };
  const auto is_it = [&](Ref read) { return model.dialect->same_name(as<Table>(read)->path.back(), table.back()); };
  return std::ranges::any_of(table, is_physical) && std::ranges::none_of(tables_read(model), is_it);
}

std::optional<Consequence> claim_on_view(const Model& model, const StoredObject& view) {
  const std::string through =
      model.kind == ModelKind::View
          ? ""
          : fmt::format("to load the table behind it, pass --through-view {}", selector_argument(model.label));
  for (const TableName& table : view.sources) {
    if (!is_behind_virtual_layer(table, model)) continue;
    return Consequence{Effect::ReplacesForeignObject,
                       fmt::format("it is a view of SQLMesh's virtual layer, over {}", table_label(table)), through};
  }
  if (view.made_by != nullptr || !model.is_incremental()) return std::nullopt;
  std::string tables;
  for (const TableName& table : view.sources) tables += (tables.empty() ? " over " : ", ") + table_label(table);
  return Consequence{
      Effect::ReplacesForeignObject,
      fmt::format("it is a view{}, and a new table in its place would start with none of its rows", tables), through};
}

/// With no record, the names that histories commonly have are all that tells one. Empty if there are none that the
/// model lacks.
std::string validity_columns(std::span<const TypedColumn> table, std::span<const TypedColumn> own) {
  constexpr std::array<std::array<std::string_view, 2>, 7> pairs{{{"valid_from", "valid_to"},
                                                                  {"valid_from", "valid_until"},
                                                                  {"validfrom", "validto"},
                                                                  {"effective_from", "effective_to"},
                                                                  {"valid_start", "valid_end"},
                                                                  {"__start_at", "__end_at"},
                                                                  {"sys_start", "sys_end"}}};
  const auto holding = [](std::span<const TypedColumn> columns, std::string_view part) {
    const auto found = std::ranges::find_if(
        columns, [&](const TypedColumn& column) { return lower(column.name.text).find(part) != std::string::npos; });
    return found != columns.end() ? found->name.text : std::string();
  };
  for (const auto& [start, end] : pairs) {
    const std::string from = holding(table, start);
    const std::string to = holding(table, end);
    if (!from.empty() && !to.empty() && holding(own, start).empty() && holding(own, end).empty())
      return from + ", " + to;
  }
  return {};
}

bool has_just(std::span<const TypedColumn> table, std::span<const TypedColumn> columns, const Dialect& dialect) {
  const ColumnIndex index = index_columns(table, dialect);
  const auto is_stored = [&](const TypedColumn& column) { return index.contains(dialect.name_key(column.name)); };
  return table.size() == columns.size() && std::ranges::all_of(columns, is_stored);
}

std::optional<Consequence> claim_on_unrecorded_table(const Model& model, const Load& load, Takeover& takeover) {
  const std::vector<TypedColumn> columns = table_columns(model, load.columns);
  const std::string_view kind = to_string(model.kind);
  const std::string validity = model.is_history() ? "" : validity_columns(load.stored.columns, columns);
  if (!validity.empty()) {
    return Consequence{takeover.starts_anew ? Effect::ReplacesForeignObject : Effect::ChangesMeaning,
                       fmt::format("it holds a history ({}), which a {} model would replace", validity, kind)};
  }
  if (model.is_incremental()) return std::nullopt;
  const bool is_view = model.kind == ModelKind::View;
  takeover.must_not_shrink = !is_view && has_just(load.stored.columns, columns, *model.dialect);
  if (takeover.must_not_shrink) return std::nullopt;
  return Consequence{Effect::ReplacesForeignObject,
                     fmt::format("it is a table{} that no load on record made, and a {} model would discard its rows",
                                 is_view ? "" : " with other columns", kind),
                     "give the model another name"};
}

}  // namespace

Takeover take_over(const Model& model, const Load& load) {
  const StoredObject& stored = load.stored;
  // As in dbt, a snapshot takes no notice of a full refresh.
  const bool refreshes = load.full_refresh && !model.history.dbt;
  Takeover takeover{.policy = policy_of(model, load.overrides, stored.made_by),
                    .starts_anew = refreshes || !model.is_incremental()};
  std::optional<Consequence> claim;
  if (stored.kind == Stored::View) {
    takeover.starts_anew = true;
    claim = claim_on_view(model, stored);
  } else if (stored.kind == Stored::Table && stored.made_by == nullptr) {
    claim = claim_on_unrecorded_table(model, load, takeover);
  } else if (stored.kind == Stored::Table) {
    takeover.starts_anew = refreshes || starts_anew(*stored.made_by, model);
    takeover.consequences = meaning_changes(*stored.made_by, model, refreshes);
  }
  if (claim) takeover.consequences.push_back(std::move(*claim));
  if (takeover.starts_anew && !takeover.consequences.empty()) takeover.discarding = takeover.consequences[0].effect;
  return takeover;
}

}  // namespace sqlrewrite::detail
