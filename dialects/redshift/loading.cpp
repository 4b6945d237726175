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
    engine.transactions.scope = Transactions::RowsAndDdl;
    engine.locks.lock_table = "LOCK {}";
    // "Isolation levels in Amazon Redshift": CREATE TABLE takes the snapshot too.
    engine.locks.table = TableLock::FirstStatement;

    // "CREATE TABLE AS" has no IF NOT EXISTS.
    engine.tables.if_missing = IfMissing::ByLike;
    engine.tables.create_if_missing = "CREATE TABLE IF NOT EXISTS {} ( LIKE {} )";
    // DROP TABLE is refused while a view without NO SCHEMA BINDING depends on the table.
    engine.views.bind = true;

    engine.work_tables.staging = Staging::Temporary;
    engine.writes.row_changes = RowChanges::UpdateAndInsert;
    engine.writes.replacement = Replacement::Refill;
    engine.writes.guard =
        as_template("SELECT CAST(CASE WHEN COUNT(*) > 0 THEN @message END AS INT) FROM (@offenders) AS offenders");
    engine.queries.max_columns = 1600;

    engine.comparison.compared_as = compared_as;
    // "SYSDATE": the start of the transaction, in the session's zone.
    engine.time.clock = "CAST(SYSDATE AS TIMESTAMPTZ) AT TIME ZONE 'UTC'";
    engine.time.snapshot_clock = "CAST(GETDATE() AS TIMESTAMP)";
    engine.time.zoned_to_utc = "CAST(@value AS TIMESTAMPTZ) AT TIME ZONE 'UTC'";
    engine.time.utc_to_zoned = "@value AT TIME ZONE 'UTC'";
    engine.time.any_to_utc =
        "CASE WHEN LOWER(CAST(@value AS VARCHAR)) ~ ':.*([-+z]|[a-z]{3})' "
        "THEN CAST(@value AS TIMESTAMPTZ) AT TIME ZONE 'UTC' ELSE CAST(@value AS TIMESTAMP) END";
    engine.text.to_text = "CAST(@value AS VARCHAR(65535))";
    return engine;
  }();
  return facts;
}

}  // namespace sqlrewrite::detail::redshift
