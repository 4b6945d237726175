#include "plan/dbt_outcomes.hpp"

#include <sqlrewrite/tree.hpp>

namespace sqlrewrite::detail {

bool dbt_rounds(const Model& model, const ColumnChange& change) {
  const std::string_view setting = model.dbt_on_schema_change;
  if ((setting != "ignore" && setting != "append_new_columns") || change.action != ChangeAction::Retype) return false;
  const DataType& from = change.from;
  const DataType& to = change.to;
  if (is_timestamp(to.kind) && from.kind == TypeKind::Date) return true;
  if (is_timestamp(to.kind) || to.kind == TypeKind::Time) return to.size > from.size;
  if (!is_number(from.kind) || !is_number(to.kind)) return false;
  if (from.kind == TypeKind::Float32 || from.kind == TypeKind::Float64)
    return to.kind == TypeKind::Decimal || to.kind > from.kind;
  const auto fraction = [](const DataType& type) {
    return is_integer(type.kind) ? 0 : type.kind == TypeKind::Decimal && type.size ? type.scale.value_or(0) : INT32_MAX;
  };
  return fraction(to) > fraction(from);
}

std::string dbt_outcome(const Model& model, const ColumnChange& change) {
  const std::string_view setting = model.dbt_on_schema_change;
  // dbt compares whole columns, so to it a changed field is a changed type.
  const ChangeAction action = change.path.empty() ? change.action : ChangeAction::Retype;
  if (action == ChangeAction::Retype && is_text(change.from.kind) && is_text(change.to.kind) && change.from.size &&
      change.to.size)
    return change.to.size > change.from.size ? "dbt lengthens the column" : "dbt keeps the old length";
  if (setting == "fail") return "dbt stops the run";
  const bool syncs = setting == "sync_all_columns";
  const bool ignores = setting == "ignore";
  if (action == ChangeAction::Add) return ignores ? "dbt does not store the column" : "dbt adds the column";
  if (dbt_rounds(model, change)) return "dbt keeps the old type, and rounds new values to it";
  if (action == ChangeAction::Retype)
    return syncs ? "dbt changes the column's type"
                 : "dbt keeps the old type, and fails on a value that does not fit it";
  if (syncs) return "dbt drops the column";
  return ignores ? "dbt keeps the column, and fails the insert" : "dbt keeps the column, with NULL in new rows";
}

std::vector<Consequence> snapshot_changes(const Model& old, const Model& model) {
  const HistoryOptions& was = old.history;
  const HistoryOptions& now = model.history;
  std::vector<Consequence> found;
  if (!was.dbt || !now.dbt) return found;
  const auto add = [&](bool holds, std::string text) {
    if (holds) found.push_back({Effect::ChangesMeaning, std::move(text)});
  };
  add(was.dbt->deletion_markers && !now.dbt->deletion_markers,
      "hard_deletes is no longer new_record, so its stored deletion markers pass for live rows");
  add(!was.dbt->deletion_markers && now.dbt->deletion_markers,
      "hard_deletes becomes new_record, and dbt stops every run until the table has its column");
  add(was.invalidate_hard_deletes && !now.invalidate_hard_deletes,
      "hard_deletes becomes ignore, so deletions are no longer recorded");
  add(!was.invalidate_hard_deletes && now.invalidate_hard_deletes,
      "hard_deletes is no longer ignore, so every key that the source has ever lost ends at the next run");
  add(!equal(was.valid_to_current, now.valid_to_current),
      "dbt_valid_to_current changes, and dbt leaves the old value in the versions that are open");
  return found;
}

bool moves_to_other_schema(const Model& old, const Model& model) {
  if (!old.resolved_place.empty() && !model.resolved_place.empty()) return old.resolved_place != model.resolved_place;
  return old.configured_place != model.configured_place;
}

}  // namespace sqlrewrite::detail
