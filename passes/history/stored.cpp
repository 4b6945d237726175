// What a load reads of the stored table.
#include "history/parts.hpp"

namespace sqlrewrite::detail::history {

void define_stored(HistoryLoad& load) {
  const HistoryTable& table = load.table;
  load.work.bind("actual", load.script.target());
  if (load.request.full_refresh) {
    load.work.define("stored", "SELECT * FROM actual WHERE 1 = 0");
  } else if (load.request.restate_from) {
    define_rolled_back(load);
  } else {
    load.work.bind("stored", load.script.target());
  }
  const RefList items = table.columns.each([&](const HistoryColumn& column) { return table.columns.as_other(column); });
  const Hole stamp{"stamp", table.has_stamp() ? table.times.stored_stamp() : nullptr};
  const Hole wanted{"wanted", table.value_if(!table.replays_by_time(), "@open")};
  // MySQL 9.6 needs it staged anyway: if it sees through two subqueries to the 1, it takes `in_table` for never NULL.
  load.work.define("latest", "SELECT @items, @key, @stamp AS t_stamp, 1 AS in_table FROM stored WHERE @wanted",
                   {{"items", items}, {"key", table.key.items(other_row)}, stamp, wanted},
                   {.joined_by = table.key.index_columns(other_row)});
}

void define_past(HistoryLoad& load) {
  const HistoryTable& table = load.table;
  const Times& times = table.times;
  const Row version{table.name("stored")};
  const Ref start = times.valid_from(version);
  const Ref reach = table.sql.when(times.is_open(version), start, table.sql.later(times.valid_to(version), start));
  const Ref stamp = table.has_stamp() ? table.sql.later(times.stored_stamp(version), start) : start;
  const Ref is_picked = table.key.matches(table.key.computed_from(version), table.key.columns({table.name("picked")}));
  const Ref rows =
      table.options.replay ? table.from("stored") : table.from("stored JOIN picked ON @on", {{"on", is_picked}});
  load.work.define("past",
                   "SELECT @t_keys, MAX(version_reach) AS reached, MAX(version_stamp) AS stamped, COUNT(*) AS versions "
                   "FROM (SELECT @key, @reach AS version_reach, @stamp AS version_stamp FROM @rows) AS each_version "
                   "GROUP BY @t_keys",
                   {{"key", table.key.items(other_row, version)}, {"reach", reach}, {"stamp", stamp}, {"rows", rows}});
}

}  // namespace sqlrewrite::detail::history
