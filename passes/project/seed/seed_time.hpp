// Dates and times as spreadsheets spell them.
#pragma once

#include <sqlrewrite/instant.hpp>

namespace sqlrewrite::project {

/// Of a date that ends in its year. Unknown reads `1/4/2024` month first, as SQLMesh does, and `1.4.2024` day first.
enum class DateOrder : std::uint8_t { Unknown, MonthFirst, DayFirst };

/// The order that a date such as `25/12/2024` gives away.
DateOrder evident_order(std::string_view text);

/// What `parse_instant` reads, and `20240131`, `1/31/2024`, `31 Jan 2024` or `Jan 31, 2024`, with any time, also by AM
/// and PM.
std::optional<Instant> parse_seed_time(std::string_view text, DateOrder order);

}  // namespace sqlrewrite::project
