#include "facts/loading.hpp"
#include "engines.hpp"

namespace sqlrewrite::detail::duckdb {

const Loading& loading() {
  static const Loading facts = [] {
    static constexpr ComparedAs compared_as[] = {
        {TypeKind::Text, "", "@value COLLATE C"},
        // COLLATE takes only text. Inside a struct no collation applies.
        {TypeKind::Unknown, "", "ROW(@value)"},
    };
    Loading engine;
    // Executed on DuckDB 1.5.
    engine.transactions.scope = Transactions::RowsAndDdl;
    engine.transactions.outlives_binding_errors = true;
    engine.locks.table = TableLock::MarkerTable;

    engine.tables.create_or_replace = true;

    engine.work_tables.staging = Staging::Temporary;
    engine.work_tables.batch = BatchReading::ThroughView;
    engine.writes.row_changes = RowChanges::UpdateAndInsert;
    engine.writes.replacement = Replacement::Refill;
    engine.writes.guard =
        as_template("SELECT ERROR(CASE WHEN COUNT(*) > 0 THEN @message END) FROM (@offenders) AS offenders");
    engine.writes.value_altered = "ROW(CAST_TO_TYPE(@stored, @given)) IS DISTINCT FROM ROW(@given)";
    engine.queries.fast_full_join = true;

    engine.comparison.compared_as = compared_as;
    // These need no time zone extension.
    engine.time.clock = "MAKE_TIMESTAMP(EPOCH_US(NOW()))";
    engine.time.clock_is_steady = true;
    engine.time.zoned_to_utc = "MAKE_TIMESTAMP(EPOCH_US(CAST(@value AS TIMESTAMPTZ)))";
    engine.time.utc_to_zoned = "CAST(CAST(@value AS TEXT) || '+00' AS TIMESTAMPTZ)";
    // A cast to TIMESTAMP drops a text's offset.
    engine.time.any_to_utc =
        "CASE WHEN TYPEOF(@value) <> 'TIMESTAMP' AND REGEXP_MATCHES(CAST(@value AS TEXT), ':.*[-+A-Za-z]') "
        "THEN MAKE_TIMESTAMP(EPOCH_US(CAST(@value AS TIMESTAMPTZ))) ELSE CAST(@value AS TIMESTAMP) END";
    return engine;
  }();
  return facts;
}

}  // namespace sqlrewrite::detail::duckdb
