// The report for scripts.
#include <array>

#include "cli/json_writer.hpp"
#include "locator.hpp"
#include "report/plan_report.hpp"

namespace sqlrewrite::tool {
namespace {

class JsonReport {
 public:
  std::string write(const Plan& plan) {
    json_.begin_object().key("models").begin_array();
    for (const PlannedModel& model : plan.models) write_model(model);
    json_.end_array().key("opaque").begin_array();
    for (const Model* model : plan.opaque) {
      json_.begin_object().key("name").string(model->label);
      write_message(*model->opaque);
      json_.end_object();
    }
    json_.end_array();
    if (!plan.unread_files.empty()) json_.key("unread_files").strings(plan.unread_files);
    json_.key("model_count").number(static_cast<std::int64_t>(plan.model_count));
    return json_.key("status").number(plan.status).end_object().text();
  }

 private:
  void write_place(const std::shared_ptr<const SourceFile>& file, Span span) {
    if (file == nullptr) return;
    json_.key("file").string(file->path);
    if (!span.empty()) json_.key("line").number(locator_.locate(file, span.begin).line);
  }

  /// Its members, in an object that is open.
  void write_message(const Diagnostic& diagnostic) {
    json_.key("message").string(diagnostic.message);
    if (!diagnostic.hint.empty()) json_.key("hint").string(diagnostic.hint);
    write_place(diagnostic.file, diagnostic.span);
  }

  void write_messages(std::string_view key, const Diagnostics& diagnostics) {
    json_.key(key).begin_array();
    for (const Diagnostic& diagnostic : diagnostics) {
      json_.begin_object();
      write_message(diagnostic);
      json_.end_object();
    }
    json_.end_array();
  }

  void write_column(const PlannedColumn& column, const Dialect& dialect) {
    constexpr std::array<std::string_view, 4> treatments{"applied", "warned", "ignored", "refused"};
    const ColumnChange& change = column.change;
    json_.begin_object().key("name").string(change.label()).key("action").string(to_string(change.action));
    json_.key("from").string_unless_empty(type_text(change.from, dialect));
    json_.key("to").string_unless_empty(type_text(change.to, dialect));
    json_.key("destructive").boolean(column.loses_data);
    json_.key("treatment").string(treatments.at(static_cast<std::size_t>(column.treatment)));
    json_.key("values").string(to_string(change.effect.values)).key("method").string(to_string(change.effect.method));
    json_.key("witness").string_unless_empty(change.effect.witness);
    json_.key("hazards").strings(to_strings(change.effect.hazards));
    if (!change.other_name.text.empty())
      json_.key(change.action == ChangeAction::Rename ? "old_name" : "perhaps_renamed_to")
          .string(change.other_name.text);
    if (!column.dbt_outcome.empty()) json_.key("dbt_outcome").string(column.dbt_outcome);

    json_.key("chain").begin_array();
    for (const ChainLink& link : column.chain) {
      json_.begin_object().key("table").string(link.table).key("column").string(link.column.text);
      json_.key("from").string_unless_empty(link.from);
      json_.key("to").string_unless_empty(link.to);
      write_place(link.file, link.span);
      json_.end_object();
    }
    json_.end_array().end_object();
  }

  void write_model(const PlannedModel& model) {
    json_.begin_object().key("name").string(model.model->label).key("change").string(to_string(model.change));
    json_.key("policy").string(to_string(model.policy.destructive)).key("verdict").string(to_string(model.verdict));
    json_.key("status").number(model.status).key("kind").string(to_string(model.model->kind));
    json_.key("forward_only").boolean(model.forward_only);
    write_place(model.model->file, {});
    json_.key("columns").begin_array();
    for (const PlannedColumn& column : model.columns) write_column(column, *model.dialect);
    json_.end_array().key("statements").strings(model.statements);
    json_.key("losses").strings(model.losses).key("unchecked").strings(model.unchecked);
    json_.key("notes").strings(model.notes);
    write_messages("unknowns", model.unknowns);
    write_messages("errors", model.errors);
    json_.end_object();
  }

  JsonWriter json_;
  detail::Locator locator_;
};

}  // namespace

std::string plan_json(const Plan& plan) { return JsonReport().write(plan); }

}  // namespace sqlrewrite::tool
