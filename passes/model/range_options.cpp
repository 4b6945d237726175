#include "model/range_options.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/calendar.hpp"
#include "text.hpp"

namespace sqlrewrite::detail {
namespace {

/// `yesterday` or `3 weeks ago`, as whole days before `now`.
std::optional<Instant> relative_day(const std::vector<std::string_view>& words, Instant now) {
  if (words.size() == 1 && (words[0] == "today" || words[0] == "now")) return now;
  if (words.size() == 1 && words[0] == "yesterday") return shift_day(now, -1, "day");
  const auto count =
      words.size() == 3 && words[2] == "ago" ? integer_of(Variable::scalar(std::string(words[0]))) : std::nullopt;
  return count && *count >= 0 && *count <= 10'000 ? shift_day(now, static_cast<int>(-*count), words[1]) : std::nullopt;
}

/// A model's `start` or `end`: a time, milliseconds since 1970, `Jan 1 2024`, `1 Jan 2024`, or a day relative to `now`.
std::optional<Instant> read_bound(std::string_view text, DayEdge edge, Instant now) {
  if (const auto time = parse_instant(text, edge)) return time;
  if (const auto number = integer_of(Variable::scalar(std::string(text)))) {
    if (text.size() == 8)
      return parse_instant(fmt::format("{}-{}-{}", text.substr(0, 4), text.substr(4, 2), text.substr(6)), edge);
    return text.size() <= 14 ? std::optional(Instant{*number * 1000}) : std::nullopt;
  }
  std::string plain = lower(text);
  std::erase(plain, ',');
  const std::vector<std::string_view> words = split(plain);
  const std::vector<std::string_view> months = split("jan feb mar apr may jun jul aug sep oct nov dec");
  for (std::size_t i = 0; words.size() == 3 && i < months.size(); ++i) {
    for (const std::size_t month : {0U, 1U}) {
      if (words[month].starts_with(months[i]))
        return parse_instant(fmt::format("{}-{}-{}", words[2], i + 1, words[1 - month]), edge);
    }
  }
  const auto day = relative_day(words, now);
  return day ? parse_instant(to_string(*day).substr(0, 10), edge) : std::nullopt;
}

std::optional<TimeUnit> unit_named(std::string_view name) {
  const std::vector<std::string_view> names = split("five_minute quarter_hour half_hour hour day month year");
  const auto found = std::ranges::find(names, lower(name));
  return found != names.end() ? std::optional(static_cast<TimeUnit>(found - names.begin())) : std::nullopt;
}

}  // namespace

RangeOptions read_range_options(const Model& model, const BlockOptions& options, const ModelContext& context,
                                Diagnostics& problems) {
  const auto property = [&](std::string_view name, std::string_view text, std::string_view example, const auto& read) {
    Ref given = options.raw(name);
    // `cron @daily` is no macro.
    if (given != nullptr && (name != "cron" || !is<Macro>(given) || !unit_of_cron("@" + lower(as<Macro>(given)->name))))
      given = options.value(name);
    if (given != nullptr) {
      // With no quotes a date parses as a subtraction.
      const std::string_view written =
          std::string_view(model.file->text).substr(given->span.begin, given->span.end - given->span.begin);
      text = is<Literal>(given) ? as<Literal>(given)->text : word_of(given).value_or(written);
    }
    const auto value = text.empty() ? std::nullopt : read(text);
    if (!value && !text.empty()) {
      problems.push_back({Severity::Error, fmt::format("the {} '{}' is not understood", name, text),
                          given != nullptr ? given->span : Span{}, fmt::format("write it as '{}'", example)});
    }
    return value;
  };
  const ModelDefaults& defaults = context.defaults;
  const Instant now = context.times.execution.value_or(Instant{});
  RangeOptions range;
  range.first = property("start", defaults.start, "2024-01-31",
                         [&](std::string_view text) { return read_bound(text, DayEdge::Start, now); });
  range.last =
      property("end", "", "2024-01-31", [&](std::string_view text) { return read_bound(text, DayEdge::End, now); });
  std::optional<TimeUnit> unit = property("interval_unit", defaults.interval_unit, "hour", unit_named);
  if (!unit) unit = property("cron", defaults.cron, "@daily", unit_of_cron);
  range.unit = unit.value_or(TimeUnit::Day);
  range.states_unit = unit.has_value();
  range.allow_partials = options.flag("allow_partials", defaults.allow_partials);
  return range;
}

}  // namespace sqlrewrite::detail
