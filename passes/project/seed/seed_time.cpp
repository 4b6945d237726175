#include "project/seed/seed_time.hpp"

#include <fmt/core.h>

#include <array>
#include <cstdlib>

#include "text.hpp"

namespace sqlrewrite::project {
namespace {

/// A date's three fields, and the time after them.
struct WrittenDate {
  std::array<std::string, 3> fields;
  std::string time;
};

WrittenDate split_date(std::string_view text) {
  WrittenDate date;
  for (std::string& field : date.fields) {
    text.remove_prefix(std::min(text.find_first_not_of("/-., "), text.size()));
    const auto belongs = !text.empty() && detail::is_digit(text[0]) ? detail::is_digit : detail::is_letter;
    for (; !text.empty() && belongs(text[0]); text.remove_prefix(1)) field += detail::to_lower(text[0]);
  }
  date.time = text.substr(std::min(text.find_first_not_of(", T"), text.size()));
  return date;
}

long leading_number(const std::string& text) { return std::strtol(text.c_str(), nullptr, 10); }

/// Puts the month's number for its name. Gives whether it was one.
bool number_month(std::string& field) {
  const auto months =
      detail::split("january february march april may june july august september october november december");
  for (std::size_t i = 0; field.size() >= 3 && i < months.size(); ++i) {
    if (!months[i].starts_with(field)) continue;
    field = std::to_string(i + 1);
    return true;
  }
  return false;
}

std::string on_24_hours(const std::string& time) {
  const std::string plain = detail::lower(time);
  const std::size_t colon = time.find(':');
  const long hour = leading_number(time);
  if ((!plain.ends_with("am") && !plain.ends_with("pm")) || colon == std::string::npos || hour > 12) return time;
  return fmt::format("{}{}", hour % 12 + (plain.ends_with("pm") ? 12 : 0), time.substr(colon, time.size() - 2 - colon));
}

}  // namespace

DateOrder evident_order(std::string_view text) {
  const auto fields = split_date(text).fields;
  if (fields[2].size() != 4 || leading_number(fields[0]) == 0 || leading_number(fields[1]) == 0)
    return DateOrder::Unknown;
  if (leading_number(fields[0]) > 12) return DateOrder::DayFirst;
  return leading_number(fields[1]) > 12 ? DateOrder::MonthFirst : DateOrder::Unknown;
}

std::optional<Instant> parse_seed_time(std::string_view text, DateOrder order) {
  if (const auto time = parse_instant(text)) return time;
  if (text.size() == 8 && text.find_first_not_of("0123456789") == std::string_view::npos) {
    return parse_instant(fmt::format("{}-{}-{}", text.substr(0, 4), text.substr(4, 2), text.substr(6)));
  }
  WrittenDate date = split_date(text);
  auto& [first, second, third] = date.fields;
  if (order == DateOrder::Unknown && text.substr(0, 3).find('.') != std::string_view::npos) order = DateOrder::DayFirst;
  if (number_month(first)) order = DateOrder::MonthFirst;
  if (number_month(second)) order = DateOrder::DayFirst;
  if (first.size() != 4) {
    if (order != DateOrder::DayFirst) first.swap(second);
    first.swap(third);
  }
  return parse_instant(
      fmt::format("{}-{}-{}{}{}", first, second, third, date.time.empty() ? "" : " ", on_24_hours(date.time)));
}

}  // namespace sqlrewrite::project
