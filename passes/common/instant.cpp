#include <sqlrewrite/instant.hpp>

#include <fmt/core.h>

#include <chrono>

#include "common/calendar.hpp"
#include "text.hpp"

namespace sqlrewrite {
namespace {
namespace chrono = std::chrono;
using Moment = chrono::sys_time<chrono::microseconds>;

/// The part of a text that is still to be read.
class Cursor {
 public:
  explicit Cursor(std::string_view text) : rest_(text) {}
  bool done() const { return rest_.empty(); }
  bool at_digit() const { return !done() && detail::is_digit(rest_.front()); }

  bool take(std::string_view word) {
    if (!detail::equal_ignoring_case(rest_.substr(0, word.size()), word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  /// -1 if there are too few digits.
  int number(int fewest, int most) {
    int value = 0;
    int count = 0;
    for (; count < most && at_digit(); ++count, rest_.remove_prefix(1)) value = value * 10 + (rest_.front() - '0');
    return count < fewest ? -1 : value;
  }

 private:
  std::string_view rest_;
};

std::optional<chrono::sys_days> read_date(Cursor& in) {
  const int year = in.number(4, 4);
  const std::string_view separator = in.take("/") ? "/" : "-";
  if (year < 1 || (separator == "-" && !in.take("-"))) return {};
  const int month = in.number(1, 2);
  const int day = in.take(separator) ? in.number(1, 2) : -1;
  if (month < 1 || day < 1) return {};
  const chrono::year_month_day date = chrono::year(year) / month / day;
  return date.ok() ? std::optional(chrono::sys_days(date)) : std::nullopt;
}

std::optional<chrono::microseconds> read_time(Cursor& in) {
  const int hour = in.number(1, 2);
  const int minute = in.take(":") ? in.number(2, 2) : -1;
  const int second = in.take(":") ? in.number(2, 2) : 0;
  if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || second < 0 || second > 59) return {};
  chrono::microseconds time = chrono::hours(hour) + chrono::minutes(minute) + chrono::seconds(second);
  if (in.take(".")) {
    if (!in.at_digit()) return {};
    for (int unit = 100'000; in.at_digit(); unit /= 10) time += chrono::microseconds(unit * in.number(1, 1));
  }
  return time;
}

std::optional<chrono::minutes> read_offset(Cursor& in) {
  in.take(" ");
  if (in.done() || in.take("Z") || in.take("UTC")) return chrono::minutes(0);
  const int sign = in.take("-") ? -1 : 1;
  if (sign > 0 && !in.take("+")) return {};
  const int hours = in.number(2, 2);
  const int minutes = in.take(":") || in.at_digit() ? in.number(2, 2) : 0;
  if (hours < 0 || hours > 23 || minutes < 0 || minutes > 59) return {};
  return chrono::minutes(sign * (hours * 60 + minutes));
}

}  // namespace

std::optional<Instant> parse_instant(std::string_view text, DayEdge edge) {
  Cursor in(text);
  const auto date = read_date(in);
  if (!date) return {};
  Moment moment = *date;
  if (in.done()) {
    if (edge == DayEdge::End) moment += chrono::days(1) - chrono::microseconds(1);
    return Instant{moment.time_since_epoch().count()};
  }
  if (!in.take("T") && !in.take(" ")) return {};
  const auto time = read_time(in);
  const auto offset = read_offset(in);
  if (!time || !offset || !in.done()) return {};
  moment += *time - *offset;
  const int year{chrono::year_month_day(chrono::floor<chrono::days>(moment)).year()};
  if (year < 1 || year > 9999) return {};
  return Instant{moment.time_since_epoch().count()};
}

std::optional<Instant> detail::shift_day(Instant time, int count, std::string_view unit) {
  chrono::year_month_day date = chrono::floor<chrono::days>(Moment(chrono::microseconds(time.microseconds)));
  if (unit.starts_with("day") || unit.starts_with("week")) {
    date = chrono::sys_days(date) + chrono::days(unit[0] == 'w' ? 7 * count : count);
  } else if (unit.starts_with("month") || unit.starts_with("quarter") || unit.starts_with("year")) {
    date += unit[0] == 'y' ? chrono::years(count) : chrono::months(unit[0] == 'q' ? 3 * count : count);
    if (!date.ok()) date = date.year() / date.month() / chrono::last;
  } else {
    return {};
  }
  if (date.year() < chrono::year(1) || date.year() > chrono::year(9999)) return {};
  return Instant{Moment(chrono::sys_days(date)).time_since_epoch().count()};
}

std::string to_string(Instant instant) {
  return format_instant(instant, instant.microseconds % 1'000'000 == 0 ? "%F %T" : "%F %T.%f").value_or("");
}

std::optional<std::string> format_instant(Instant instant, std::string_view format) {
  const Moment moment{chrono::microseconds(instant.microseconds)};
  const auto midnight = chrono::floor<chrono::days>(moment);
  const chrono::year_month_day date(midnight);
  const chrono::hh_mm_ss time(moment - midnight);
  const int year{date.year()};
  const unsigned month{date.month()};
  const unsigned day{date.day()};

  std::string text;
  for (std::size_t i = 0; i < format.size(); ++i) {
    if (format[i] != '%') {
      text += format[i];
      continue;
    }
    switch (++i < format.size() ? format[i] : '\0') {
      case 'Y': text += fmt::format("{:04}", year); break;
      case 'y': text += fmt::format("{:02}", year % 100); break;
      case 'm': text += fmt::format("{:02}", month); break;
      case 'd': text += fmt::format("{:02}", day); break;
      case 'j': text += fmt::format("{:03}", (midnight - chrono::sys_days(date.year() / 1 / 1)).count() + 1); break;
      case 'H': text += fmt::format("{:02}", time.hours().count()); break;
      case 'M': text += fmt::format("{:02}", time.minutes().count()); break;
      case 'S': text += fmt::format("{:02}", time.seconds().count()); break;
      case 'f': text += fmt::format("{:06}", time.subseconds().count()); break;
      case 'F': text += fmt::format("{:04}-{:02}-{:02}", year, month, day); break;
      case 'T':
        text += fmt::format("{:02}:{:02}:{:02}", time.hours().count(), time.minutes().count(), time.seconds().count());
        break;
      case '%': text += '%'; break;
      default: return {};
    }
  }
  return text;
}

}  // namespace sqlrewrite
