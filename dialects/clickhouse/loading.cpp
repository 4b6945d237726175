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
    engine.table_clause = "ENGINE = MergeTree ORDER BY tuple()";
    engine.create_like = "CREATE TABLE {} AS {}";
    engine.swap = "EXCHANGE TABLES {} AND {}";
    engine.create_or_replace_table = true;
    engine.replacement = Replacement::Swap;
    engine.guard = "SELECT throwIf(count(*) > 0, @message) FROM (@offenders) AS offenders";
    // By default an outer join fills in zeros, and an alias hides the column that it is named after.
    engine.standard_query =
        "SELECT * FROM (@query) AS result SETTINGS join_use_nulls = 1, prefer_column_name_to_alias = 1";
    engine.fast_full_join = true;
    engine.nested_compared_as = "toString(@value)";
    engine.time_type = "Nullable(DateTime64(6, 'UTC'))";
    engine.timestamp_is_unfit = true;
    engine.clock = "now64(6, 'UTC')";
    engine.any_to_utc =
        "CASE WHEN toTypeName(@value) LIKE '%Date%' THEN CAST(@value AS Nullable(DateTime64(6, 'UTC'))) "
        "ELSE parseDateTime64BestEffortOrNull(toString(@value), 6, 'UTC') END";
    engine.to_text = "toString(@value)";
    engine.md5 = "lower(hex(MD5(@value)))";

    engine.compared_as = compared_as;
    engine.create_schema = "CREATE DATABASE IF NOT EXISTS {}";
    return engine;
  }();
  return facts;
}

}  // namespace sqlrewrite::detail::clickhouse
