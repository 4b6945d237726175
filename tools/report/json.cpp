// The report for scripts.
#include <array>

#include "cli/json.hpp"
#include "report/plan_report.hpp"

namespace sqlrewrite::tool {
namespace {

Json column_json(const PlannedColumn& column, const Dialect& dialect, Locator& locator) {
  constexpr std::array<std::string_view, 4> treatments{"applied", "warned", "ignored", "refused"};
  const ColumnChange& change = column.change;
  Json entry{{"name", change.label()},
             {"action", to_string(change.action)},
             {"from", null_if_empty(type_text(change.from, dialect))},
             {"to", null_if_empty(type_text(change.to, dialect))},
             {"destructive", column.loses_data},
             {"treatment", treatments.at(static_cast<std::size_t>(column.treatment))},
             {"values", to_string(change.effect.values)},
             {"method", to_string(change.effect.method)},
             {"witness", null_if_empty(change.effect.witness)},
             {"hazards", to_strings(change.effect.hazards)}};
  if (!change.other_name.text.empty())
    entry[change.action == ChangeAction::Rename ? "old_name" : "perhaps_renamed_to"] = change.other_name.text;
  if (!column.dbt_outcome.empty()) entry["dbt_outcome"] = column.dbt_outcome;
  Json& chain = entry["chain"] = Json::array();
  for (const ChainLink& link : column.chain) {
    chain.push_back({{"table", link.table},
                     {"column", link.column.text},
                     {"from", null_if_empty(link.from)},
                     {"to", null_if_empty(link.to)}});
    add_place(chain.back(), link.file, link.span, locator);
  }
  return entry;
}

Json model_json(const PlannedModel& model, Locator& locator) {
  Json entry{{"name", model.model->label},
             {"change", to_string(model.change)},
             {"policy", to_string(model.policy.destructive)},
             {"verdict", to_string(model.verdict)},
             {"status", model.status},
             {"kind", to_string(model.model->kind)},
             {"forward_only", model.forward_only}};
  add_place(entry, model.model->file, {}, locator);
  entry.update({{"columns", Json::array()},
                {"statements", model.statements},
                {"losses", model.losses},
                {"unchecked", model.unchecked},
                {"notes", model.notes},
                {"unknowns", json_of(model.unknowns, locator)},
                {"errors", json_of(model.errors, locator)}});
  for (const PlannedColumn& column : model.columns)
    entry["columns"].push_back(column_json(column, *model.dialect, locator));
  return entry;
}

}  // namespace

std::string plan_json(const Plan& plan) {
  Locator locator;
  Json report{{"models", Json::array()}, {"opaque", Json::array()}};
  for (const PlannedModel& model : plan.models) report["models"].push_back(model_json(model, locator));
  for (const Model* model : plan.opaque)
    report["opaque"].emplace_back(Json{{"name", model->label}}).update(json_of(*model->opaque, locator));
  if (!plan.unread_files.empty()) report["unread_files"] = plan.unread_files;
  report.update({{"model_count", plan.model_count}, {"status", plan.status}});
  return json_text(report);
}

}  // namespace sqlrewrite::tool
