#include "facts/loading.hpp"
#include "engines.hpp"

namespace sqlrewrite::detail::risingwave {

const Loading& loading() {
  static const Loading facts = [] {
    Loading engine;
    // "START TRANSACTION": only read-only ones exist. "FLUSH"; "ALTER TABLE ... SWAP WITH".
    engine.transactions.flush = "FLUSH";
    engine.tables.swapping = Swapping::Exchange;
    engine.tables.swap = "ALTER TABLE {} SWAP WITH {}";
    engine.tables.swap_followers = "SELECT objid FROM rw_catalog.rw_depend WHERE refobjid = CAST(@path AS REGCLASS)";
    // CREATE VIEW has no OR REPLACE.
    engine.views.replacement = ViewReplacement::DropAndCreate;
    engine.writes.replacement = Replacement::Swap;
    engine.writes.guard =
        as_template("SELECT CAST(CASE WHEN COUNT(*) > 0 THEN @message END AS INT) FROM (@offenders) AS offenders");
    engine.time.clock = "NOW() AT TIME ZONE 'UTC'";
    engine.time.zoned_to_utc = "CAST(@value AS TIMESTAMPTZ) AT TIME ZONE 'UTC'";
    engine.time.utc_to_zoned = "@value AT TIME ZONE 'UTC'";
    engine.time.any_to_utc =
        "CASE WHEN LOWER(CAST(@value AS VARCHAR)) ~ ':.*([-+z]|[a-z]{3})' "
        "THEN CAST(@value AS TIMESTAMPTZ) AT TIME ZONE 'UTC' ELSE CAST(@value AS TIMESTAMP) END";
    engine.text.to_text = "CAST(@value AS VARCHAR)";
    return engine;
  }();
  return facts;
}

}  // namespace sqlrewrite::detail::risingwave
