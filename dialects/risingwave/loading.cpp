#include "facts/loading.hpp"
#include "engines.hpp"

namespace sqlrewrite::detail::risingwave {

const Loading& loading() {
  static const Loading facts = [] {
    Loading engine;
    // "START TRANSACTION": only read-only ones exist. "FLUSH"; "ALTER TABLE ... SWAP WITH".
    engine.flush = "FLUSH";
    engine.swap = "ALTER TABLE {} SWAP WITH {}";
    engine.swap_followers = "SELECT objid FROM rw_catalog.rw_depend WHERE refobjid = CAST(@path AS REGCLASS)";
    engine.replacement = Replacement::Swap;
    engine.guard = "SELECT CAST(CASE WHEN COUNT(*) > 0 THEN @message END AS INT) FROM (@offenders) AS offenders";
    engine.clock = "NOW() AT TIME ZONE 'UTC'";
    engine.zoned_to_utc = "CAST(@value AS TIMESTAMPTZ) AT TIME ZONE 'UTC'";
    engine.utc_to_zoned = "@value AT TIME ZONE 'UTC'";
    engine.any_to_utc =
        "CASE WHEN LOWER(CAST(@value AS VARCHAR)) ~ ':.*([-+z]|[a-z]{3})' "
        "THEN CAST(@value AS TIMESTAMPTZ) AT TIME ZONE 'UTC' ELSE CAST(@value AS TIMESTAMP) END";
    engine.to_text = "CAST(@value AS VARCHAR)";
    // CREATE VIEW has no OR REPLACE.
    engine.replaces_views = false;
    return engine;
  }();
  return facts;
}

}  // namespace sqlrewrite::detail::risingwave
