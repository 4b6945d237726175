// The refusals of a history load.
#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "history/load.hpp"
#include "history/load_history.hpp"

namespace sqlrewrite::detail {
namespace {

RefList shown_key(const HistoryLoad& load) { return load.labelled_key(load.key_columns(plain_row)); }

void guard_nulls(HistoryLoad& load, const Hole& rows) {
  if (load.options().on_null_key == OnNullKey::Error) {
    load.guard(load.query("SELECT @key FROM @rows WHERE NOT @whole",
                          {rows, {"key", shown_key(load)}, {"whole", load.key_is_whole(load.key_columns(plain_row))}}),
               "null key: a key part is NULL (on_null_key)");
  }
  if (load.has_stamp()) {
    load.guard(load.query("SELECT @key FROM @rows WHERE @stamp IS NULL AND @usable ORDER BY 1",
                          {rows, {"key", shown_key(load)}, {"usable", load.is_usable()}}),
               "null stamp: the updated_at_name column is NULL");
  }
}

/// Only the keys that repeat have their values compared, which in a clean batch is none.
void guard_duplicates(HistoryLoad& load, const Hole& rows) {
  const Ref stamp = load.has_stamp() ? load.value("@stamp") : nullptr;
  const Ref own_stamp = load.options().replay ? stamp : nullptr;
  load.define(
      "repeated",
      load.query("SELECT @key, @latest_stamp FROM @rows WHERE @usable GROUP BY @keys, @own_stamp HAVING COUNT(*) > 1",
                 {rows,
                  {"key", load.named(load.key_columns(plain_row), load.key_columns(t_row))},
                  {"latest_stamp", stamp != nullptr ? load.named(load.value("MAX(@stamp)"), "t_stamp") : nullptr},
                  {"usable", load.is_usable()},
                  {"own_stamp", own_stamp}}));
  const RefList columns = load.model_columns(plain_row);
  load.define(
      "rivals",
      load.query("SELECT DISTINCT @keys, @stamped, @values FROM @rows JOIN @repeated ON @same_key AND @is_latest",
                 {rows,
                  {"stamped", stamp},
                  {"values", load.named(load.comparables(columns, plain_row), load.model_columns(t_row))},
                  {"same_key", load.same_stored_key()},
                  {"is_latest", stamp != nullptr ? load.value("@stamp = @t_stamp") : nullptr}}));
  load.guard(load.query("SELECT @key, @stamped FROM @rivals GROUP BY @keys, @stamped HAVING COUNT(*) > 1 ORDER BY 1",
                        {{"key", shown_key(load)}, {"stamped", stamp}}),
             stamp != nullptr ? "duplicate key: different rows have one key and stamp (on_duplicate_key)"
                              : "duplicate key: different rows have one key (on_duplicate_key)");
}

void guard_execution_time(HistoryLoad& load) {
  const Hole start{"start", load.at(Managed::ValidFrom, plain_row)};
  const Hole finish{"finish", load.at(Managed::ValidTo, plain_row)};
  const Ref closed = load.options().valid_to_current != nullptr ? load.is_closed(plain_row) : nullptr;
  const Hole late{"late", load.value("@start > @now OR @finish > @now AND @closed",
                                     {start, finish, {"now", load.now()}, {"closed", closed}})};
  Ref any_late = nullptr;
  if (load.engine().saves_scans) {
    load.define("at_first",
                load.query("SELECT COUNT(CASE WHEN @open THEN 1 END) AS open_before, "
                           "COUNT(CASE WHEN @late THEN 1 END) AS late_versions FROM @stored WHERE @open OR @late",
                           {{"open", load.is_open(plain_row)}, late}));
    load.materialize("at_first");
    any_late = load.value("(SELECT late_versions FROM @at_first) > 0");
  }
  load.guard(
      load.query("SELECT @key, @start, @finish FROM @stored WHERE @any_late AND @late ORDER BY 1",
                 {{"key", load.labelled_key(load.key_of(plain_row))}, start, finish, late, {"any_late", any_late}}),
      "time goes back: the table has a version later than the execution time", Code::TimeGoesBack);
}

/// Refuses a batch whose `batch_end` and the relation's `table_end` meet the condition.
void guard_batch_end(HistoryLoad& load, std::string_view relation, Ref condition, std::string_view message) {
  const Ref start = load.later(load.at(Managed::ValidFrom, plain_row), load.validity(load.stored_stamp(plain_row)));
  const Ref end = load.when(load.is_closed(plain_row), load.at(Managed::ValidTo, plain_row), nullptr);
  // The batch may be a view, and DuckDB 1.5 fails to plan the MAX of a column if the view's filter leaves no rows.
  const Ref newest = load.value("MAX(CASE WHEN @stamp IS NOT NULL THEN @stamp END)");
  load.guard(load.query("SELECT batch_end, table_end FROM (SELECT @newest AS batch_end FROM @batch) AS @of_batch "
                        "CROSS JOIN (SELECT MAX(@last) AS table_end FROM @versions) AS @of_table WHERE @condition",
                        {{"newest", load.validity(newest)},
                         {"last", load.later(start, end)},
                         {"versions", load.word(relation)},
                         {"condition", condition}}),
             message);
}

}  // namespace

void guard_batch(HistoryLoad& load, std::string_view relation) {
  const Hole rows{"rows", load.word(relation)};
  const bool replays_by_column = load.options().replay && !load.by_time();
  guard_nulls(load, rows);
  // A replay by column finds them in its own sort.
  if (load.options().on_duplicate_key == OnDuplicateKey::Error && !replays_by_column) guard_duplicates(load, rows);
}

void guard_times(HistoryLoad& load) {
  if (load.request().full_refresh) return;
  if (!load.has_stamp()) guard_execution_time(load);
  if (load.request().restate_from) {
    guard_batch_end(load, "actual",
                    load.value("table_end >= @time AND (batch_end IS NULL OR batch_end < table_end)",
                               {{"time", load.stamp_literal(to_string(*load.request().restate_from))}}),
                    "the batch ends before the history that --restate-from would remove");
  }
  if (load.options().replay && !load.by_time()) {
    guard_batch_end(load, "stored", load.value("batch_end < table_end"),
                    "the batch ends before the table does; to redo history use --restate-from");
  }
}

void guard_deletions(HistoryLoad& load) {
  const std::optional<double> limit = load.options().max_deleted_fraction;
  if (!limit || (!load.options().invalidate_hard_deletes && load.options().delete_when == nullptr)) return;
  load.define("open_count",
              load.query("SELECT COUNT(*) AS at_first FROM (SELECT DISTINCT @t_keys FROM @latest) AS @distinct_keys"));
  if (load.options().replay) {
    // Each stamp is a load of its own, and is measured against the keys that were open just before it.
    load.define(
        "moves",
        load.query("SELECT @stamp AS deleted_at, 1 AS growth, 0 AS deleted FROM @changes WHERE @opens_at IS NOT NULL "
                   "UNION ALL SELECT CASE WHEN @updates = 1 THEN @closes_at ELSE @ends_at END, -1, "
                   "CASE WHEN @removed_at IS NULL THEN 0 ELSE 1 END "
                   "FROM @changes WHERE @closes_at IS NOT NULL OR @ends_at IS NOT NULL"));
    load.define(
        "deletions",
        load.query("SELECT deleted_at, deleted_keys, at_first - net + "
                   "SUM(net) OVER (ORDER BY deleted_at ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS open_keys "
                   "FROM (SELECT deleted_at, SUM(growth) AS net, SUM(deleted) AS deleted_keys FROM @moves GROUP BY "
                   "deleted_at) AS @per_stamp "
                   "CROSS JOIN @open_count"));
  } else {
    load.define(
        "deletions",
        load.query(
            "SELECT deleted_keys, at_first AS open_keys FROM "
            "(SELECT COUNT(*) AS deleted_keys FROM @changes WHERE @in_batch IS NULL) AS @gone CROSS JOIN @open_count"));
  }
  // As a ratio of whole numbers, so that a share exactly at the limit passes on every engine.
  constexpr std::int64_t whole = 1'000'000;
  const std::int64_t part = std::llround(*limit * whole);
  const std::int64_t divisor = std::gcd(part, whole);
  load.guard(load.query("SELECT * FROM @deletions WHERE deleted_keys * 1.0 * @whole > open_keys * 1.0 * @part",
                        {{"whole", load.number(whole / divisor)}, {"part", load.number(part / divisor)}}),
             fmt::format("it would delete more than {} of the open keys (max_deleted_fraction)", *limit));
}

}  // namespace sqlrewrite::detail
