#include "facts/loading.hpp"
#include "engines.hpp"

namespace sqlrewrite::detail::snowflake {

const Loading& loading() {
  static const Loading facts = [] {
    static constexpr ComparedAs compared_as[] = {
        {TypeKind::Text, "", "COLLATE(@value, 'utf8')"},
        {TypeKind::Other, "geography", "ST_ASWKB(@value)"},
        {TypeKind::Other, "geometry", "ST_ASWKB(@value)"},
    };
    Loading engine;
    // "Transactions": each DDL statement commits, a failed statement leaves its transaction open, and SnowSQL goes on.
    engine.transactions = Transactions::Rows;
    engine.abort_on_error = "ALTER SESSION SET TRANSACTION_ABORT_ON_ERROR = TRUE";
    engine.continues_after_error = true;
    engine.staging = Staging::Temporary;
    engine.create_like = "CREATE TABLE {} LIKE {}";
    engine.swap = "ALTER TABLE {} SWAP WITH {}";
    engine.create_or_replace_table = true;
    engine.insert_overwrite = true;
    engine.row_changes = RowChanges::Merge;
    // INSERT OVERWRITE has no condition that could hold it back after a guard has failed.
    engine.replacement = Replacement::Refill;
    engine.guard = "SELECT CAST(CASE WHEN COUNT(*) > 0 THEN @message END AS INT) FROM (@offenders) AS offenders";
    engine.fast_full_join = true;
    engine.time_type = "TIMESTAMP_NTZ";
    engine.clock = "SYSDATE()";
    engine.zoned_to_utc = "CAST(CONVERT_TIMEZONE('UTC', @value) AS TIMESTAMP_NTZ)";
    engine.utc_to_zoned = "TO_TIMESTAMP_TZ(TO_CHAR(@value, 'YYYY-MM-DD HH24:MI:SS.FF6') || ' +00:00')";
    engine.any_to_utc =
        "CASE WHEN REGEXP_INSTR(CAST(@value AS VARCHAR), ':.*[-+Z]') > 0 "
        "THEN CAST(CONVERT_TIMEZONE('UTC', CAST(@value AS TIMESTAMP_TZ)) AS TIMESTAMP_NTZ) "
        "ELSE CAST(@value AS TIMESTAMP_NTZ) END";
    engine.to_text = "CAST(@value AS VARCHAR)";

    engine.compared_as = compared_as;
    // "CREATE VIEW": without it, OR REPLACE drops the grants.
    engine.keep_grants = "COPY GRANTS";
    engine.clusters_listed_columns = true;
    return engine;
  }();
  return facts;
}

}  // namespace sqlrewrite::detail::snowflake
