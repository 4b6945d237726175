#include "facts/loading.hpp"
#include "engines.hpp"

namespace sqlrewrite::detail::spark {

const Loading& loading() {
  static const Loading facts = [] {
    static constexpr ComparedAs compared_as[] = {
        {TypeKind::Map, "", "TO_JSON(ARRAY_SORT(TRANSFORM(MAP_ENTRIES(@value), entry -> TO_JSON(entry))))"},
        {TypeKind::Variant, "", "TO_JSON(@value)"},
    };
    Loading engine;
    // Executed on Spark 4.1 with Parquet tables. MERGE needs Delta or Iceberg.
    engine.tables.partition_transforms = true;

    engine.writes.row_changes = RowChanges::Merge;
    engine.writes.rebuilds_by_default = true;
    engine.writes.replacement = Replacement::OverwriteFromCopy;
    engine.writes.guard =
        as_template("SELECT CASE WHEN COUNT(*) > 0 THEN RAISE_ERROR(@message) END FROM (@offenders) AS offenders");
    engine.queries.fast_full_join = true;

    engine.comparison.nested_compared_as = "TO_JSON(@value)";
    engine.comparison.compared_as = compared_as;
    engine.time.type = "TIMESTAMP_NTZ";
    engine.time.clock =
        "CAST('1970-01-01' AS TIMESTAMP_NTZ) + "
        "MAKE_DT_INTERVAL(0, 0, 0, CAST(UNIX_MICROS(CURRENT_TIMESTAMP()) AS DECIMAL(18, 0)) / 1000000)";
    engine.time.snapshot_clock_is_zoned = true;
    engine.time.zoned_to_utc =
        "CAST('1970-01-01' AS TIMESTAMP_NTZ) + "
        "MAKE_DT_INTERVAL(0, 0, 0, CAST(UNIX_MICROS(CAST(@value AS TIMESTAMP)) AS DECIMAL(18, 0)) / 1000000)";
    engine.time.utc_to_zoned = "CAST(CAST(@value AS STRING) || 'Z' AS TIMESTAMP)";
    engine.time.any_to_utc =
        "CASE WHEN TYPEOF(@value) = 'timestamp' OR CAST(@value AS STRING) RLIKE ':.*[-+A-Za-z]' "
        "THEN CAST('1970-01-01' AS TIMESTAMP_NTZ) + "
        "MAKE_DT_INTERVAL(0, 0, 0, CAST(UNIX_MICROS(CAST(@value AS TIMESTAMP)) AS DECIMAL(18, 0)) / 1000000) "
        "ELSE CAST(@value AS TIMESTAMP_NTZ) END";
    engine.text.to_text = "CAST(@value AS STRING)";
    return engine;
  }();
  return facts;
}

}  // namespace sqlrewrite::detail::spark
