// The report for a pull request: the outcome first, then the graph, each finding, and the rest folded away.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include <sqlrewrite/text.hpp>
#include "report/plan_report.hpp"
#include "report/wording.hpp"

namespace sqlrewrite::tool {
namespace {

/// GitHub refuses a comment of more than 65,536 characters, and stops drawing at 500 edges.
constexpr std::size_t most_markdown_bytes = 45'000;
constexpr std::size_t most_markdown_rows = 40;
constexpr std::size_t most_graph_nodes = 50;

/// More backticks than any run of them in `text`.
std::string fence_for(std::string_view text, std::size_t least) {
  std::size_t run = 0;
  for (const char c : text) least = std::max(least, (run = c == '`' ? run + 1 : 0) + 1);
  return std::string(least, '`');
}

std::string markdown_code(std::string_view text) {
  const std::string fence = fence_for(text, 1);
  const bool padded = fence.size() > 1 || text.empty();
  return fmt::format("{0}{1}{2}{1}{0}", fence, padded ? " " : "", text::printable(text));
}

std::string markdown_prose(std::string_view text) {
  std::string result;
  for (const char c : text::printable(text)) {
    if (std::string_view("\\`*_[]<>#|~&!$").find(c) != std::string_view::npos) result += '\\';
    result += c;
    // An empty comment keeps `@name` from notifying someone, and an address from becoming a link.
    if (c == '@' || result.ends_with(":/") || result.ends_with("www")) result += "<!-- -->";
  }
  return result;
}

std::string mermaid_label(std::string_view text) {
  std::string label;
  for (const char c : text::printable(text)) {
    const bool plain = text::is_letter(c) || text::is_digit(c) || c == '_' || c == '.' || c == ' ' || (c & 0x80) != 0;
    label += plain ? std::string(1, c) : fmt::format("#{};", static_cast<int>(c));
  }
  return label;
}

/// The models that need attention and the changed ones above them; then, while there is room, the others.
std::vector<std::size_t> models_to_draw(const Plan& plan) {
  std::vector<std::size_t> drawn;
  const auto draw = [&](std::size_t model) {
    if (drawn.size() < most_graph_nodes && std::find(drawn.begin(), drawn.end(), model) == drawn.end())
      drawn.push_back(model);
  };
  std::size_t done = 0;
  for (const PlannedModel* model : models_needing_attention(plan)) {
    for (draw(static_cast<std::size_t>(model - plan.models.data())); done < drawn.size(); ++done) {
      for (const std::size_t parent : plan.models[drawn[done]].parents) draw(parent);
    }
  }
  for (std::size_t model = 0; model < plan.models.size() && plan.models.size() <= most_graph_nodes; ++model)
    draw(model);
  for (std::size_t model = 0; model < plan.models.size() && done == 0; ++model) draw(model);
  std::sort(drawn.begin(), drawn.end());
  return drawn;
}

std::string mermaid_graph(const Plan& plan) {
  const std::vector<std::size_t> drawn = models_to_draw(plan);
  std::string graph = "```mermaid\nflowchart LR\n";
  std::map<std::string, std::size_t> tables;
  for (const std::size_t index : drawn) {
    const PlannedModel& model = plan.models[index];
    const std::string_view style = model.status != 0 ? "refused" : needs_attention(model) ? "warned" : "safe";
    graph += fmt::format("  m{}[\"{}<br/>{}, {}\"]:::{}\n", index, mermaid_label(model.model->label),
                         to_string(model.change), to_string(model.verdict), style);
    for (const std::size_t parent : model.parents) {
      if (std::binary_search(drawn.begin(), drawn.end(), parent))
        graph += fmt::format("  m{} --> m{}\n", parent, index);
    }
    // A cause that is no model is an external table.
    std::vector<std::size_t> linked;
    for (const PlannedColumn& column : model.columns) {
      if (column.chain.size() != 2 || column.chain[1].file != nullptr) continue;
      const auto [table, is_new] = tables.try_emplace(column.chain[1].table, tables.size());
      if (is_new) graph += fmt::format("  t{}[(\"{}\")]\n", table->second, mermaid_label(table->first));
      if (std::find(linked.begin(), linked.end(), table->second) == linked.end())
        graph += fmt::format("  t{} --> m{}\n", linked.emplace_back(table->second), index);
    }
  }
  graph +=
      "  classDef refused fill:#ffebe9,stroke:#cf222e,color:#000\n"
      "  classDef warned fill:#fff8c5,stroke:#9a6700,color:#000\n"
      "  classDef safe fill:#dafbe1,stroke:#1a7f37,color:#000\n```\n\n";
  if (drawn.size() < plan.models.size())
    graph += fmt::format("The graph shows {} of the {} changed models.\n\n", drawn.size(), plan.models.size());
  return graph;
}

class MarkdownReport {
 public:
  std::string write(const Plan& plan) {
    text_ = fmt::format("## {}\n\n{}\n\n", say_.outcome(plan), say_.tally(plan));
    if (!plan.models.empty()) text_ += mermaid_graph(plan);
    std::size_t left_out = 0;
    for (const PlannedModel* model : models_needing_attention(plan)) {
      if (text_.size() < most_markdown_bytes)
        write_model(plan, *model);
      else
        ++left_out;
    }
    if (left_out > 0)
      text_ += fmt::format("{} more models need attention: the text and JSON reports have them all.\n\n", left_out);

    std::vector<std::string> rows;
    for (const PlannedModel& model : plan.models) {
      if (!needs_attention(model)) rows.push_back(markdown_code(model.model->label) + ": " + say_.summary(model));
    }
    write_folded("Safe changes", rows);
    rows.clear();
    for (const Model* model : plan.opaque)
      rows.push_back(markdown_code(model->label) + ": " + say_.message(*model->opaque));
    write_folded("Models that could not be read in full", rows);
    text_.pop_back();
    return std::move(text_);
  }

 private:
  void item(std::string_view text, std::string_view mark = "- ") {
    if (!text.empty()) ((text_ += mark) += text) += '\n';
  }

  void write_model(const Plan& plan, const PlannedModel& model) {
    text_ += fmt::format("### {} {}\n\n{}\n\n", markdown_code(model.model->label), say_.headline(model),
                         say_.context(model));
    for (const Diagnostic& error : model.errors) {
      item(say_.message(error));
      item(markdown_prose(error.hint), "  - ");
    }
    for (const std::string& cause : say_.dropped_upstream(plan, model)) item(cause, "- Why: ");
    for (const std::string& loss : model.losses) item(markdown_prose(loss) + '.', "- **Lost:** ");
    for (const PlannedColumn& column : model.columns) {
      const bool lost = column.loses_data && column.treatment != Treatment::Ignored;
      item(say_.column(model, column), lost ? "- **Lost:** " : "- ");
      if (column.loses_data) item(say_.cause(column), "  - Why: ");
      if (column.loses_data) item(say_.chain(column), "  - Via: ");
      for (const std::string& remark : model.stored ? say_.remarks(column) : std::vector<std::string>())
        item(remark, "  - ");
    }
    item(say_.unchecked(model));
    for (const Diagnostic& unknown : model.unknowns) item(say_.message(unknown), "- Unknown: ");
    for (const std::string& note : model.notes) item(markdown_prose(note), "- Note: ");
    text_ += '\n';

    if (const std::vector<std::string> ways = say_.ways_on(model); !ways.empty()) {
      text_ += "Ways to go on:\n\n";
      for (const std::string& way : ways) item(way);
      text_ += '\n';
    }
    std::string script;
    for (const std::string& statement : model.statements) script += text::printable(statement) + ";\n";
    if (!script.empty()) text_ += fmt::format("{0}sql\n{1}{0}\n\n", fence_for(script, 3), script);
  }

  void write_folded(std::string_view title, std::span<const std::string> rows) {
    if (rows.empty()) return;
    text_ += fmt::format("<details><summary>{} ({})</summary>\n\n", title, rows.size());
    for (const std::string& row : rows.first(std::min(rows.size(), most_markdown_rows))) item(row);
    if (rows.size() > most_markdown_rows) item(fmt::format("and {} more", rows.size() - most_markdown_rows));
    text_ += "\n</details>\n\n";
  }

  const Wording say_{markdown_code, markdown_prose};
  std::string text_;
};

}  // namespace

std::string plan_markdown(const Plan& plan) { return MarkdownReport().write(plan); }

}  // namespace sqlrewrite::tool
