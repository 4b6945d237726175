#include <sqlrewrite/range.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <set>

#include "text.hpp"

namespace sqlrewrite {
namespace {

constexpr std::int64_t minute = 60'000'000;
/// Of the units up to a day.
constexpr std::array<std::int64_t, 5> minutes_in{5, 15, 30, 60, 1440};

/// The values from 0 to `count - 1` that a field of a cron expression lists; none if it is malformed.
std::set<int> cron_values(std::string_view field, int count) {
  std::set<int> values;
  for (std::string_view part : detail::split(field, ',')) {
    const auto take_number = [&](int& number) {
      const auto [end, error] = std::from_chars(part.data(), part.data() + part.size(), number);
      part.remove_prefix(static_cast<std::size_t>(end - part.data()));
      return error == std::errc();
    };
    const auto take = [&](char sign) { return part.starts_with(sign) && (part.remove_prefix(1), true); };
    int first = 0;
    int last = count - 1;
    int step = 1;
    if (!take('*')) {
      if (!take_number(first)) return {};
      if (part.empty()) last = first;
      if (take('-') && !take_number(last)) return {};
    }
    if ((take('/') && !take_number(step)) || !part.empty() || first < 0 || last >= count || step < 1) return {};
    for (int value = first; value <= last; value += std::min(step, count)) values.insert(value);
  }
  return values;
}

bool is_one_value(std::string_view field) { return field.find_first_of("*?,-/") == std::string_view::npos; }

Instant just_before(Instant time) { return {time.microseconds - 1}; }

}  // namespace

Instant unit_start(Instant time, TimeUnit unit, std::int64_t offset) {
  namespace chrono = std::chrono;
  const auto instant = [](chrono::sys_days day) {
    return Instant{chrono::duration_cast<chrono::microseconds>(day.time_since_epoch()).count()};
  };
  const Instant earliest = instant(chrono::year(1) / 1 / 1);
  const Instant latest = instant(chrono::year(10'000) / 1 / 1);
  if (unit <= TimeUnit::Day) {
    const std::int64_t length = minutes_in.at(static_cast<std::size_t>(unit)) * minute;
    const std::int64_t most = (latest.microseconds - earliest.microseconds) / length;
    const std::int64_t units = (time.microseconds - earliest.microseconds) / length + std::clamp(offset, -most, most);
    return {earliest.microseconds + std::clamp<std::int64_t>(units, 0, most) * length};
  }
  const chrono::year_month_day date =
      chrono::floor<chrono::days>(chrono::sys_time<chrono::microseconds>(chrono::microseconds(time.microseconds)));
  constexpr std::int64_t most_months = 120'000;
  offset = std::clamp(offset, -most_months, most_months);
  const std::int64_t month = unit == TimeUnit::Year ? offset * 12 : unsigned{date.month()} - 1 + offset;
  const std::int64_t months = std::clamp<std::int64_t>(std::int64_t{int{date.year()}} * 12 + month, 12, most_months);
  return instant(chrono::year(static_cast<int>(months / 12)) / static_cast<int>(months % 12 + 1) / 1);
}

std::optional<TimeUnit> unit_of_cron(std::string_view cron) {
  const std::string text = detail::lower(cron);
  if (text == "@hourly") return TimeUnit::Hour;
  if (text == "@daily" || text == "@midnight" || text == "@weekly") return TimeUnit::Day;
  if (text == "@monthly") return TimeUnit::Month;
  if (text == "@yearly" || text == "@annually") return TimeUnit::Year;
  const std::vector<std::string_view> fields = detail::split(text);
  if (fields.size() != 5) return {};
  std::vector<std::int64_t> firings;
  for (const int hour : cron_values(fields[1], 24)) {
    for (const int minutes : cron_values(fields[0], 60)) firings.push_back(hour * 60 + minutes);
  }
  if (firings.empty()) return {};
  if (firings.size() == 1 && is_one_value(fields[2]) && (fields[4] == "*" || fields[4] == "?"))
    return is_one_value(fields[3]) ? TimeUnit::Year : TimeUnit::Month;
  std::int64_t gap = firings.front() + minutes_in.back() - firings.back();
  for (std::size_t i = 1; i < firings.size(); ++i) gap = std::min(gap, firings[i] - firings[i - 1]);
  const auto fitting = std::ranges::upper_bound(minutes_in, gap) - minutes_in.begin();
  return static_cast<TimeUnit>(std::max<std::ptrdiff_t>(fitting - 1, 0));
}

LoadRange range_of(const RangeOptions& options, const Times& times, std::optional<Instant> resume) {
  if (times.range) return *times.range;
  const TimeUnit unit = options.unit;
  const Instant first = unit_start(options.first.value_or(Instant{}), unit);
  LoadRange range{.start_is_chosen = times.start || resume};
  if (times.start) {
    range.after_lookback = options.states_unit ? unit_start(*times.start, unit) : *times.start;
  } else {
    range.after_lookback = resume ? std::max(*resume, first) : first;
  }
  if (times.end) {
    range.end = options.states_unit ? just_before(unit_start(*times.end, unit, 1)) : *times.end;
  } else if (times.execution) {
    range.end = options.allow_partials ? *times.execution : just_before(unit_start(*times.execution, unit));
    if (options.last) range.end = std::min(*range.end, *options.last);
  } else {
    range.end = options.last;
  }
  range.start = range.after_lookback;
  if (options.lookback > 0 && range.start > first && !range.empty())
    range.start = std::max(first, unit_start(range.start, unit, -options.lookback));
  return range;
}

std::optional<LoadRange> split_off_batch(LoadRange& range, const RangeOptions& options) {
  if (options.batch_size == 0 || range.empty()) return {};
  LoadRange rest = range;
  rest.start = unit_start(range.start, options.unit, options.batch_size);
  if (!range.end || rest.start > *range.end) return {};
  rest.start_is_chosen = true;
  rest.after_lookback = std::max(rest.after_lookback, rest.start);
  range.end = just_before(rest.start);
  return rest;
}

}  // namespace sqlrewrite
