#include "facts/loading.hpp"
#include "engines.hpp"

namespace sqlrewrite::detail::clickhouse {

const Loading& loading() {
  static const Loading facts = [] {
    static constexpr ComparedAs compared_as[] = {
        // NaN is distinct from NaN.
        {TypeKind::Float32, "", "toString(@value)"},
        {TypeKind::Float64, "", "toString(@value)"},
        {TypeKind::Unknown, "", "toString(@value)"},
    };
    Loading engine;
    // Executed on ClickHouse 26.7, with MergeTree tables.
    engine.schemas.creation = SchemaCreation::Statement;
    engine.schemas.create = "CREATE DATABASE IF NOT EXISTS {}";
    engine.tables.table_clause = "ENGINE = MergeTree ORDER BY tuple()";
    engine.tables.create_like = "CREATE TABLE {} AS {}";
    engine.tables.swapping = Swapping::Exchange;
    engine.tables.swap = "EXCHANGE TABLES {} AND {}";
    engine.tables.create_or_replace = true;

    engine.writes.replacement = Replacement::Swap;
    engine.writes.guard = as_template("SELECT throwIf(count(*) > 0, @message) FROM (@offenders) AS offenders");
    // By default an outer join fills in zeros, and an alias hides the column that it is named after.
    engine.queries.standard_query =
        "SELECT * FROM (@query) AS result SETTINGS join_use_nulls = 1, prefer_column_name_to_alias = 1";
    engine.queries.fast_full_join = true;

    engine.comparison.nested_compared_as = "toString(@value)";
    engine.comparison.compared_as = compared_as;
    engine.time.type = "Nullable(DateTime64(6, 'UTC'))";
    engine.time.timestamp_is_unfit = true;
    engine.time.clock = "now64(6, 'UTC')";
    engine.time.zones = Zones::Cast;
    engine.time.any_to_utc =
        "CASE WHEN toTypeName(@value) LIKE '%Date%' THEN CAST(@value AS Nullable(DateTime64(6, 'UTC'))) "
        "ELSE parseDateTime64BestEffortOrNull(toString(@value), 6, 'UTC') END";
    engine.text.to_text = "toString(@value)";
    engine.text.md5 = "lower(hex(MD5(@value)))";
    return engine;
  }();
  return facts;
}

}  // namespace sqlrewrite::detail::clickhouse
