#include "report/run_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cli/table.hpp"

namespace sqlrewrite::tool {
namespace {

constexpr std::array<std::string_view, 6> status_words{"loaded",  "up to date", "checked",
                                                       "refused", "failed",     "skipped"};

std::string_view status_word(RunStatus status) { return status_words.at(static_cast<std::size_t>(status)); }

/// "2 opened, 1 closed, 40 unchanged" for a history, whose rarer counts appear only when they are not zero.
std::string describe_counts(const Model& model, const RunOutcome& outcome) {
  if (!outcome.rows) return {};
  const RowCounts& rows = *outcome.rows;
  if (!model.is_history() || outcome.counts.empty())
    return fmt::format("{} inserted, {} replaced, {} deleted", rows.inserted, rows.replaced, rows.deleted);
  std::string text;
  for (const auto& [name, count] : outcome.counts) {
    if (count == 0 && (name == "updated" || name == "stale" || name == "skipped")) continue;
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", count, name);
  }
  return rows.deleted > 0 ? fmt::format("{}, {} deleted", text, rows.deleted) : text;
}

/// " (2024-01-01 to 2024-01-31)", with times where it is no whole days.
std::string describe_range(const RunOutcome& outcome) {
  if (!outcome.range) return {};
  const Instant start = outcome.range->start;
  const Instant after{outcome.range->end->microseconds + 1};
  const bool in_days = unit_start(start, TimeUnit::Day) == start && unit_start(after, TimeUnit::Day) == after;
  const auto text = [&](Instant time) { return *format_instant(time, in_days ? "%F" : "%F %T"); };
  return fmt::format(" ({} to {}{})", text(start), text(*outcome.range->end),
                     outcome.loads > 1 ? fmt::format(", in {} batches", outcome.loads) : "");
}

std::string summary(const Model& model, const RunOutcome& outcome) {
  const std::string counts = describe_counts(model, outcome);
  const std::string range = describe_range(outcome);
  const bool drops_table = outcome.rows && outcome.rows->deleted > 0;
  switch (outcome.status) {
    case RunStatus::Loaded:
      if (model.kind != ModelKind::View) return counts + range;
      return drops_table ? fmt::format("view, {} deleted{}", outcome.rows->deleted, range) : "view" + range;
    case RunStatus::UpToDate: return "up to date";
    case RunStatus::Checked: return fmt::format("would be loaded{}{}{}", counts.empty() ? "" : ": ", counts, range);
    case RunStatus::Skipped: return "skipped: " + outcome.reason;
    case RunStatus::Refused:
    case RunStatus::Failed: break;
  }
  const bool refused = outcome.status == RunStatus::Refused;
  if (outcome.loads == 0) return refused ? "refused, nothing changed" : "failed";
  return fmt::format("{} after {}{}", refused ? "refused" : "failed", counts.empty() ? "its first batches" : counts,
                     range);
}

}  // namespace

RunReport::RunReport(Console& console, OutputFormat format, bool dry_run)
    : console_(&console), as_json_(format == OutputFormat::Json), dry_run_(dry_run) {}

void RunReport::add(const Model& model, const RunOutcome& outcome) {
  console_->report(outcome.findings);
  statuses_.push_back(outcome.status);
  as_json_ ? add_json(model, outcome) : add_text(model, outcome);
}

void RunReport::add_text(const Model& model, const RunOutcome& outcome) {
  const bool stopped = outcome.status == RunStatus::Refused || outcome.status == RunStatus::Failed;
  const Color color = stopped ? Color::Red : outcome.status == RunStatus::Skipped ? Color::Yellow : Color::Green;
  // A dry run's output is a script.
  const std::string said = summary(model, outcome);
  console_->print(
      dry_run_ ? comment_line(fmt::format("{}: {}", model.label, said))
               : fmt::format("{}: {}\n", text::printable(model.label), console_->paint(color, text::printable(said))));
  for (const std::string& change : outcome.changes)
    console_->print(dry_run_ ? comment_line("  " + change) : "  " + text::printable(change) + "\n");
  for (const std::string& statement : outcome.statements) console_->print(statement + "\n");
  console_->flush();
}

void RunReport::add_json(const Model& model, const RunOutcome& outcome) {
  Json& entry = models_.emplace_back(
      Json{{"name", model.label}, {"kind", to_string(model.kind)}, {"status", status_word(outcome.status)}});
  for (const auto& [name, count] : outcome.counts) entry[name] = count;
  if (const auto& rows = outcome.rows)
    entry.update({{"inserted", rows->inserted}, {"replaced", rows->replaced}, {"deleted", rows->deleted}});
  if (const auto& range = outcome.range)
    entry.update({{"start", to_string(range->start)}, {"end", to_string(*range->end)}});
  if (!outcome.reason.empty()) entry["reason"] = outcome.reason;
  if (const auto error = std::ranges::find(outcome.findings, Severity::Error, &Diagnostic::severity);
      error != outcome.findings.end())
    entry["code"] = to_string(error->code);
  if (!outcome.offenders.empty()) entry["offenders"] = outcome.offenders;
  if (!outcome.changes.empty()) entry["changes"] = outcome.changes;
  if (outcome.status == RunStatus::Checked) entry["statements"] = outcome.statements;
}

void RunReport::finish() {
  if (as_json_) return console_->print(json_text({{"models", models_}}));
  if (statuses_.size() < 2 || dry_run_) return;
  std::string tally;
  for (std::size_t i = 0; i < status_words.size(); ++i) {
    const auto count = std::count(statuses_.begin(), statuses_.end(), static_cast<RunStatus>(i));
    if (count > 0) tally += fmt::format("{}{} {}", tally.empty() ? "" : ", ", count, status_words.at(i));
  }
  console_->print(fmt::format("{} models: {}\n", statuses_.size(), tally));
}

}  // namespace sqlrewrite::tool
