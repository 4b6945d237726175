// Steps by days and months.
#pragma once

#include <sqlrewrite/instant.hpp>

namespace sqlrewrite::detail {

/// The start of the day `count` units away from that of `time`; a day that its month lacks becomes the month's last.
/// Nothing unless `unit` starts with `day`, `week`, `month`, `quarter` or `year`, or beyond the years 1 to 9999.
std::optional<Instant> shift_day(Instant time, int count, std::string_view unit);

}  // namespace sqlrewrite::detail
