// The changes of a replay by time: each new key and stamp is spliced in among the stored versions.
#include "history/parts.hpp"

namespace sqlrewrite::detail::history {

Ref replayed_start(const HistoryTable& table, Ref is_first) {
  if (table.options.stamp_as_valid_from) return table.value("stamp");
  return table.value("CASE WHEN @is_first AND stamp > @epoch THEN @epoch ELSE stamp END", {{"is_first", is_first}});
}

void define_changes_of_replay_by_time(HistoryLoad& load) {
  const HistoryTable& table = load.table;
  define_ranked(load);
  load.work.define("source",
                   "SELECT @columns, @keys, stamp, in_table FROM ranked "
                   "LEFT JOIN latest ON @same_key AND t_stamp = stamp WHERE place = 1");
  load.work.count("SELECT COUNT(in_table) AS skipped FROM source");

  // The new rows, and every stored version of their keys.
  load.work.define(
      "timeline",
      "SELECT @columns, @keys, stamp, 0 AS is_stored, stamp AS was_from, stamp AS was_to FROM source "
      "WHERE in_table IS NULL UNION ALL "
      "SELECT @t_columns, @t_keys, t_stamp, 1, @t_valid_from, CASE WHEN @t_closed THEN @t_valid_to END "
      "FROM latest JOIN (SELECT DISTINCT @keys FROM source WHERE in_table IS NULL) AS growing ON @same_key",
      {{"t_closed", table.times.is_closed(other_row)}});
  // Past the end of a key ClickHouse gives 0 for a flag, not NULL, so the first two must read 0 as "no".
  load.work.define("paired",
                   "SELECT timeline.*, "
                   "LAG(1 - is_stored) OVER (PARTITION BY @keys ORDER BY stamp, was_from) AS last_is_new, "
                   "LEAD(1 - is_stored) OVER (PARTITION BY @keys ORDER BY stamp, was_from) AS next_is_new, "
                   "LAG(stamp) OVER (PARTITION BY @keys ORDER BY stamp, was_from) AS last_stamp, "
                   "LEAD(stamp) OVER (PARTITION BY @keys ORDER BY stamp, was_from) AS next_stamp FROM timeline");

  // A stored version changes only where a new row lands beside it, so gaps from earlier loads stay.
  const Ref moves = table.value("is_stored = 1 AND last_is_new = 1 AND was_from < stamp");
  const Ref closes = table.value("is_stored = 1 AND next_is_new = 1 AND (was_to IS NULL OR was_to > next_stamp)");
  const Ref start = replayed_start(table, table.value("last_stamp IS NULL"));
  load.work.define(
      "changes",
      "SELECT @columns, @keys, stamp, was_from, was_to, is_stored AS updates, "
      "CASE WHEN @moves THEN stamp END AS starts_at, "
      "CASE WHEN @closes THEN CASE WHEN was_from > next_stamp THEN was_from ELSE next_stamp END END AS closes_at, "
      "CASE WHEN is_stored = 0 THEN @start END AS opens_at, "
      "CASE WHEN is_stored = 0 THEN next_stamp END AS ends_at "
      "FROM paired WHERE is_stored = 0 OR @moves OR @closes",
      {{"moves", moves}, {"closes", closes}, {"start", start}}, load.storage_of_changes());
}

}  // namespace sqlrewrite::detail::history
