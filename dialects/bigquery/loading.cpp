#include "facts/loading.hpp"
#include "engines.hpp"

namespace sqlrewrite::detail::bigquery {

const Loading& loading() {
  static const Loading facts = [] {
    static constexpr ComparedAs compared_as[] = {
        // "Data types": arrays, JSON and geographies are not comparable, and a NULL array is stored as an empty one.
        {TypeKind::Array, "", "TO_JSON_STRING(IFNULL(@value, []))"},
        {TypeKind::Struct, "", "TO_JSON_STRING(@value)"},
        {TypeKind::Json, "", "TO_JSON_STRING(@value)"},
        {TypeKind::Other, "geography", "ST_ASBINARY(@value)"},
        {TypeKind::Unknown, "", "REGEXP_REPLACE(TO_JSON_STRING(@value), '^null$', '[]')"},
    };
    Loading engine;
    // "Multi-statement transactions": they hold DML, but no DDL on permanent tables. The script runs as one query.
    engine.transactions.scope = Transactions::Rows;

    engine.tables.create_like = "CREATE TABLE {} LIKE {}";
    engine.tables.create_or_replace = true;

    engine.work_tables.staging = Staging::Temporary;
    engine.writes.row_changes = RowChanges::Merge;
    engine.writes.replacement = Replacement::Refill;
    engine.writes.guard = as_template("SELECT IF(COUNT(*) > 0, ERROR(@message), NULL) FROM (@offenders) AS offenders");

    engine.comparison.compared_as = compared_as;
    engine.time.type = "DATETIME";
    engine.time.clock = "CURRENT_DATETIME('UTC')";
    engine.time.snapshot_clock_is_zoned = true;
    engine.time.zoned_to_utc = "DATETIME(@value, 'UTC')";
    engine.time.utc_to_zoned = "TIMESTAMP(@value, 'UTC')";
    engine.time.any_to_utc = "DATETIME(CAST(@value AS TIMESTAMP), 'UTC')";
    engine.text.to_text = "CAST(@value AS STRING)";
    engine.text.md5 = "TO_HEX(MD5(@value))";
    return engine;
  }();
  return facts;
}

}  // namespace sqlrewrite::detail::bigquery
