// The report for a terminal: what is lost, why, and the ways to go on; then the rest; the outcome last.
#include <fmt/core.h>

#include <algorithm>

#include <sqlrewrite/text.hpp>
#include "report/plan_report.hpp"
#include "report/wording.hpp"

namespace sqlrewrite::tool {
namespace {

class TextReport {
 public:
  explicit TextReport(const Console* console) : console_(console) {}

  std::string write(const Plan& plan) {
    for (const PlannedModel* model : models_needing_attention(plan)) write_model(plan, *model);
    write_safe(plan);
    write_opaque(plan);
    line(0, say_.tally(plan));
    line(0, paint(plan.status != 0 ? Color::Red : Color::Bold, say_.outcome(plan)));
    return std::move(text_);
  }

 private:
  /// Of the models that store nothing. The JSON has them all.
  static constexpr std::size_t most_listed = 25;

  std::string paint(Color color, std::string_view text) const {
    return console_ != nullptr ? console_->paint(color, text) : std::string(text);
  }
  void line(std::size_t indent, std::string_view text, std::string_view label = {}) {
    if (!text.empty()) ((text_.append(indent, ' ') += label) += text) += '\n';
  }

  void write_model(const Plan& plan, const PlannedModel& model) {
    const std::string verdict =
        paint(model.status != 0 ? Color::Red : Color::Yellow, text::upper(to_string(model.verdict)));
    line(0, fmt::format("{}  {} {}", verdict, paint(Color::Bold, text::printable(model.model->label)),
                        say_.headline(model)));
    line(2, say_.context(model));
    for (const Diagnostic& error : model.errors) {
      const std::string shown = say_.locator.describe(error);
      for (const std::string_view part : text::split(shown, '\n')) line(2, text::printable_lines(part));
    }
    for (const std::string& cause : say_.dropped_upstream(plan, model)) line(2, cause, "why: ");
    for (const std::string& loss : model.losses) line(2, text::printable(loss) + '.', paint(Color::Red, "! "));
    write_columns(model);
    line(2, say_.unchecked(model), "? ");
    for (const Diagnostic& unknown : model.unknowns) line(4, say_.message(unknown), "why: ");
    for (const std::string& note : model.notes) line(2, text::printable(note), "note: ");
    write_statements(model);

    const std::vector<std::string> ways = say_.ways_on(model);
    if (!ways.empty()) line(2, "Ways to go on:");
    for (const std::string& way : ways) line(4, way, "- ");
    text_ += '\n';
  }

  /// Losses first.
  void write_columns(const PlannedModel& model) {
    for (const bool lost : {true, false}) {
      for (const PlannedColumn& column : model.columns) {
        const bool matters = column.loses_data || column.treatment == Treatment::Refused;
        if (matters != lost) continue;
        line(2, say_.column(model, column), lost ? paint(Color::Red, "! ") : "  ");
        if (lost) line(6, say_.cause(column), "why: ");
        if (lost) line(6, say_.chain(column), "via: ");
        if (!model.stored) continue;
        for (const std::string& remark : say_.remarks(column)) line(6, remark);
      }
    }
  }

  void write_statements(const PlannedModel& model) {
    if (!model.statements.empty()) line(2, model.status != 0 ? "Once allowed, this would run:" : "This would run:");
    for (const std::string& statement : model.statements) line(4, paint(Color::Cyan, text::printable(statement) + ';'));
  }

  void write_safe(const Plan& plan) {
    std::vector<const PlannedModel*> unstored;
    for (const PlannedModel& model : plan.models) {
      if (needs_attention(model)) continue;
      if (!model.stored || model.columns.empty()) {
        unstored.push_back(&model);
        continue;
      }
      line(0, fmt::format("{}  {} {}", paint(Color::Green, "SAFE"),
                          paint(Color::Bold, text::printable(model.model->label)), say_.headline(model)));
      write_columns(model);
      write_statements(model);
      text_ += '\n';
    }
    if (unstored.empty()) return;
    std::stable_partition(unstored.begin(), unstored.end(),
                          [](const PlannedModel* model) { return model->change != ModelChange::Indirect; });
    line(0, fmt::format("{}  No stored column changes in:", paint(Color::Green, "SAFE")));
    write_list(unstored, [&](const PlannedModel* model) {
      return text::printable(model->model->label) + ": " + say_.summary(*model);
    });
  }

  void write_opaque(const Plan& plan) {
    if (plan.opaque.empty()) return;
    line(0, fmt::format("{}  These could not be read in full:", paint(Color::Yellow, "OPAQUE")));
    write_list(plan.opaque,
               [&](const Model* model) { return text::printable(model->label) + ": " + say_.message(*model->opaque); });
  }

  template <class Items, class Describe>
  void write_list(const Items& items, const Describe& describe_item) {
    for (std::size_t i = 0; i < std::min(items.size(), most_listed); ++i) line(2, describe_item(items[i]));
    if (items.size() > most_listed)
      line(2, fmt::format("and {} more, which --format json lists", items.size() - most_listed));
    text_ += '\n';
  }

  const Wording say_{text::printable, text::printable};
  const Console* console_;
  std::string text_;
};

}  // namespace

std::string plan_text(const Plan& plan, const Console* console) { return TextReport(console).write(plan); }

}  // namespace sqlrewrite::tool
