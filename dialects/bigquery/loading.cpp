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
    engine.transactions = Transactions::Rows;
    engine.staging = Staging::Temporary;
    engine.create_like = "CREATE TABLE {} LIKE {}";
    engine.create_or_replace_table = true;
    engine.row_changes = RowChanges::Merge;
    engine.replacement = Replacement::Refill;
    engine.guard = "SELECT IF(COUNT(*) > 0, ERROR(@message), NULL) FROM (@offenders) AS offenders";
    engine.time_type = "DATETIME";
    engine.clock = "CURRENT_DATETIME('UTC')";
    engine.snapshot_clock_is_zoned = true;
    engine.zoned_to_utc = "DATETIME(@value, 'UTC')";
    engine.utc_to_zoned = "TIMESTAMP(@value, 'UTC')";
    engine.any_to_utc = "DATETIME(CAST(@value AS TIMESTAMP), 'UTC')";
    engine.to_text = "CAST(@value AS STRING)";
    engine.md5 = "TO_HEX(MD5(@value))";

    engine.compared_as = compared_as;
    return engine;
  }();
  return facts;
}

}  // namespace sqlrewrite::detail::bigquery
