// The times that one load covers.
#pragma once

#include <sqlrewrite/instant.hpp>

namespace sqlrewrite {

/// SQLMesh's `interval_unit`.
enum class TimeUnit : std::uint8_t { FiveMinutes, QuarterHour, HalfHour, Hour, Day, Month, Year };

/// The start of the unit that lies `offset` units after the one that `time` is in, within the years 1 to 9999.
Instant unit_start(Instant time, TimeUnit unit, std::int64_t offset = 0);

/// The longest unit that is no longer than the time between two firings. Nothing if the text is no cron expression.
std::optional<TimeUnit> unit_of_cron(std::string_view cron);

/// What a model says about the times that its loads cover.
struct RangeOptions {
  TimeUnit unit = TimeUnit::Day;
  /// By `interval_unit` or `cron`.
  bool states_unit = false;
  bool allow_partials = false;
  /// In units; a `batch_size` of 0 is no limit.
  std::int64_t lookback = 0;
  std::int64_t batch_size = 0;
  /// The model's own `start` and `end`, both inclusive.
  std::optional<Instant> first;
  std::optional<Instant> last;
};

struct LoadRange {
  /// What `@start_*` and `@end_*` stand for, both inclusive. With no end, the engine's clock decides it.
  Instant start;
  std::optional<Instant> end;
  /// Where the range would start with no lookback.
  Instant after_lookback;
  /// Its start was asked for, or is where an earlier load ended.
  bool start_is_chosen = false;

  bool empty() const { return end && *end < start; }
  bool operator==(const LoadRange&) const = default;
};

/// What the time variables stand for.
struct Times {
  /// None: the engine's clock; see `is_execution_clock`.
  std::optional<Instant> execution = Instant{};
  /// None: the model's `start`, else 1970.
  std::optional<Instant> start;
  /// Inclusive. None: the end of the last whole unit before the execution time, and not after the model's `end`.
  std::optional<Instant> end;
  /// The very range, in place of what follows from `start` and `end`.
  std::optional<LoadRange> range;
  bool operator==(const Times&) const = default;
};

/// The range to load. With no `Times::start` it starts at `resume`, if that is given.
LoadRange range_of(const RangeOptions& options, const Times& times, std::optional<Instant> resume = {});

/// Cuts `range`, which has an end, down to its first `batch_size` units, and gives the rest if there is any.
std::optional<LoadRange> split_off_batch(LoadRange& range, const RangeOptions& options);

}  // namespace sqlrewrite
