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
    engine.transactions = Transactions::RowsAndDdl;
    engine.locks_by_creating = true;
    engine.staging = Staging::Temporary;
    engine.temporary_views = true;
    engine.create_or_replace_table = true;
    engine.row_changes = RowChanges::UpdateAndInsert;
    engine.replacement = Replacement::Refill;
    engine.guard = "SELECT ERROR(CASE WHEN COUNT(*) > 0 THEN @message END) FROM (@offenders) AS offenders";
    engine.value_altered = "ROW(CAST_TO_TYPE(@stored, @given)) IS DISTINCT FROM ROW(@given)";
    engine.fast_full_join = true;
    // These need no time zone extension.
    engine.clock = "MAKE_TIMESTAMP(EPOCH_US(NOW()))";
    engine.clock_is_steady = true;
    engine.zoned_to_utc = "MAKE_TIMESTAMP(EPOCH_US(CAST(@value AS TIMESTAMPTZ)))";
    engine.utc_to_zoned = "CAST(CAST(@value AS TEXT) || '+00' AS TIMESTAMPTZ)";
    // A cast to TIMESTAMP drops a text's offset.
    engine.any_to_utc =
        "CASE WHEN TYPEOF(@value) <> 'TIMESTAMP' AND REGEXP_MATCHES(CAST(@value AS TEXT), ':.*[-+A-Za-z]') "
        "THEN MAKE_TIMESTAMP(EPOCH_US(CAST(@value AS TIMESTAMPTZ))) ELSE CAST(@value AS TIMESTAMP) END";

    engine.compared_as = compared_as;
    return engine;
  }();
  return facts;
}

}  // namespace sqlrewrite::detail::duckdb
