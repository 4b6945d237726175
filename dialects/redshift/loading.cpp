#include "facts/loading.hpp"
#include "engines.hpp"

namespace sqlrewrite::detail::redshift {

const Loading& loading() {
  static const Loading facts = [] {
    static constexpr ComparedAs compared_as[] = {
        // "Character types": trailing blanks do not count in a comparison.
        {TypeKind::Text, "", "COLLATE(@value, 'case_sensitive') || '.'"},
        {TypeKind::Variant, "", "JSON_SERIALIZE(@value)"},
    };
    Loading engine;
    // "BEGIN" and "LOCK" in the SQL reference.
    engine.transactions = Transactions::RowsAndDdl;
    engine.lock_table = "LOCK {}";
    // "Isolation levels in Amazon Redshift": CREATE TABLE takes the snapshot too.
    engine.locks_before_snapshot = true;
    // "CREATE TABLE AS" has no IF NOT EXISTS.
    engine.create_like_if_missing = "CREATE TABLE IF NOT EXISTS {} ( LIKE {} )";
    engine.staging = Staging::Temporary;
    engine.row_changes = RowChanges::UpdateAndInsert;
    engine.replacement = Replacement::Refill;
    engine.guard = "SELECT CAST(CASE WHEN COUNT(*) > 0 THEN @message END AS INT) FROM (@offenders) AS offenders";
    // "SYSDATE": the start of the transaction, in the session's zone.
    engine.clock = "CAST(SYSDATE AS TIMESTAMPTZ) AT TIME ZONE 'UTC'";
    engine.snapshot_clock = "CAST(GETDATE() AS TIMESTAMP)";
    engine.zoned_to_utc = "CAST(@value AS TIMESTAMPTZ) AT TIME ZONE 'UTC'";
    engine.utc_to_zoned = "@value AT TIME ZONE 'UTC'";
    engine.any_to_utc =
        "CASE WHEN LOWER(CAST(@value AS VARCHAR)) ~ ':.*([-+z]|[a-z]{3})' "
        "THEN CAST(@value AS TIMESTAMPTZ) AT TIME ZONE 'UTC' ELSE CAST(@value AS TIMESTAMP) END";
    engine.max_columns = 1600;
    engine.to_text = "CAST(@value AS VARCHAR(65535))";

    engine.compared_as = compared_as;
    // DROP TABLE is refused while a view without NO SCHEMA BINDING depends on the table.
    engine.views_bind = true;
    return engine;
  }();
  return facts;
}

}  // namespace sqlrewrite::detail::redshift
