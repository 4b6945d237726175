// `@start_*`, `@end_*` and `@execution_*`: literals where the time is known, else expressions over the engine's clock.
#include <sqlrewrite/tree.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "macro/expander.hpp"

namespace sqlrewrite {
namespace {

constexpr std::string_view clock_parameter = "@execution clock";

/// Its templates are DuckDB's SQL.
struct TimeForm {
  std::string_view suffix;
  std::string (*text)(Instant);
  /// Of that text; empty where the variable is a plain string or number.
  std::string_view type;
  std::string_view of_clock;
};

std::string day_text(Instant time) { return to_string(time).substr(0, 10); }
std::string zoneless_text(Instant time) { return to_string(time); }
std::string zoned_text(Instant time) { return to_string(time) + "+00:00"; }
std::string millis_text(Instant time) { return std::to_string(time.microseconds / 1000); }
std::string hour_text(Instant time) { return std::to_string(std::stoi(to_string(time).substr(11, 2))); }
std::string epoch_text(Instant time) {
  const std::int64_t millis = time.microseconds / 1000;
  return millis % 1000 == 0 ? fmt::format("{}.0", millis / 1000)
                            : fmt::format("{}", static_cast<double>(millis) / 1000);
}

constexpr std::array<TimeForm, 9> time_forms{{
    {"ds", day_text, "", "CAST(CAST(CAST(_1 AS TIMESTAMP) AS DATE) AS TEXT)"},
    {"ts", zoneless_text, "", "CAST(CAST(_1 AS TIMESTAMP) AS TEXT)"},
    {"tstz", zoned_text, "", "CAST(CAST(_1 AS TIMESTAMP) AS TEXT) || '+00:00'"},
    {"date", day_text, "DATE", "CAST(CAST(_1 AS TIMESTAMP) AS DATE)"},
    {"dt", zoned_text, "TIMESTAMPTZ", "CAST(CAST(CAST(_1 AS TIMESTAMP) AS TEXT) || '+00:00' AS TIMESTAMPTZ)"},
    {"dtntz", zoneless_text, "TIMESTAMP", "CAST(_1 AS TIMESTAMP)"},
    {"epoch", epoch_text, "", "EPOCH(CAST(_1 AS TIMESTAMP))"},
    {"millis", millis_text, "", "EPOCH_MS(CAST(_1 AS TIMESTAMP))"},
    {"hour", hour_text, "", "CAST(EXTRACT(HOUR FROM CAST(_1 AS TIMESTAMP)) AS INT)"},
}};

struct TimeVariable {
  const TimeForm* form = nullptr;
  /// None: the engine's clock.
  std::optional<Instant> time;
  bool is_range_end = false;
};

/// The last moment of the last whole unit before the time `_1`, as text. Not every engine can subtract a microsecond.
std::string_view last_whole_unit(TimeUnit unit) {
  switch (unit) {
    case TimeUnit::Hour: return "STRFTIME(CAST(_1 AS TIMESTAMP) - INTERVAL 1 HOUR, '%Y-%m-%d %H') || ':59:59.999999'";
    case TimeUnit::Day: return "STRFTIME(CAST(_1 AS TIMESTAMP) - INTERVAL 1 DAY, '%Y-%m-%d') || ' 23:59:59.999999'";
    case TimeUnit::Month:
      return "STRFTIME(CAST(DATE_TRUNC('month', CAST(_1 AS TIMESTAMP)) AS TIMESTAMP) - INTERVAL 1 DAY, '%Y-%m-%d') || "
             "' 23:59:59.999999'";
    case TimeUnit::Year: return "STRFTIME(CAST(_1 AS TIMESTAMP) - INTERVAL 1 YEAR, '%Y') || '-12-31 23:59:59.999999'";
    default: return {};
  }
}

/// Notes in the model that it reads its range, if it does.
std::optional<TimeVariable> find_time_variable(std::string_view name, Model& model, const Times& times) {
  const std::size_t cut = name.find('_');
  if (cut == std::string_view::npos) return {};
  const auto* form = std::find_if(time_forms.begin(), time_forms.end(),
                                  [&](const TimeForm& candidate) { return candidate.suffix == name.substr(cut + 1); });
  if (form == time_forms.end()) return {};
  const std::string_view prefix = name.substr(0, cut);
  model.reads_range = model.reads_range || prefix == "start" || prefix == "end";
  if (prefix == "start") return TimeVariable{form, model.range.start};
  if (prefix == "end") return TimeVariable{form, model.range.end, true};
  if (prefix == "execution" || prefix == "latest") return TimeVariable{form, times.execution};
  return {};
}

}  // namespace

bool is_execution_clock(Ref node) {
  const auto* parameter = as<Parameter>(node);
  return parameter != nullptr && parameter->text == clock_parameter;
}

namespace detail {

std::optional<Variable> time_value(std::string_view name, Model& model, const Times& times, Span span) {
  const auto found = find_time_variable(name, model, times);
  if (!found) return {};
  if (!found->time) unresolved(span, fmt::format("Jinja needs a value for '{}'", name), "give --execution-time");
  return Variable::scalar(found->form->text(*found->time));
}

Ref Expander::time_variable(std::string_view name, Span span) {
  const auto found = find_time_variable(name, *model_, context_->times);
  if (!found) return nullptr;
  const TimeForm& form = *found->form;
  if (found->time) {
    const std::string text = form.text(*found->time);
    if (form.type.empty()) return literal(Variable::scalar(text), span);
    return portable(fmt::format("CAST('{}' AS {})", text, form.type), {}, span);
  }

  model_->uses_clock = true;
  Ref clock = build_.arena().make(Parameter{clock_parameter}, span);
  if (found->is_range_end && !model_->range_options.allow_partials) {
    const std::string_view end = last_whole_unit(model_->range_options.unit);
    if (end.empty()) fail(span, "a unit of less than an hour needs a fixed end", "give --execution-time or --end");
    clock = portable(end, {clock}, span);
  }
  Ref value = portable(form.of_clock, {clock}, span);
  if (form.suffix == "ds") {
    clock_texts_[value] = portable("CAST(CAST(CAST(_1 AS TIMESTAMP) AS DATE) AS TIMESTAMP)", {clock}, span);
  } else if (form.suffix == "ts") {
    clock_texts_[value] = portable("CAST(_1 AS TIMESTAMP)", {clock}, span);
  }
  return value;
}

/// Engines compare the literal '2024-01-31' with a text, a date or a timestamp, but a computed text only with a text.
/// So `day <= @end_ds` becomes `CAST(day AS TIMESTAMP) <= <the clock's date>`, which holds for all three.
Ref Expander::settle_clock(Ref node) {
  const auto* binary = as<Binary>(node);
  const bool compares =
      is<Between>(node) || (binary && binary->op >= BinaryOp::Equal && binary->op <= BinaryOp::NotDistinct);
  bool has_clock = false;
  if (compares) for_each_child(node, [&](Ref child) { has_clock |= clock_texts_.contains(child); });
  if (!has_clock) return node;
  return map_children(build_.arena(), node, [&](Ref child) {
    const auto clock = clock_texts_.find(child);
    return clock != clock_texts_.end() ? clock->second : portable("CAST(_1 AS TIMESTAMP)", {child}, node->span);
  });
}

}  // namespace detail
}  // namespace sqlrewrite
