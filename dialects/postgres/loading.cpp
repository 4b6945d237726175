#include "facts/loading.hpp"
#include "engines.hpp"

namespace sqlrewrite::detail::postgres {

const Loading& loading() {
  static const Loading facts = [] {
    static constexpr ComparedAs compared_as[] = {
        {TypeKind::Text, "", R"(CAST(@value AS TEXT) COLLATE "C")"},
        {TypeKind::Other, "citext", "CAST(@value AS TEXT)"},
        // It may be json, xml or point, which have no equality.
        {TypeKind::Unknown, "", "TO_JSONB(@value)"},
    };
    Loading engine;
    // Executed on PostgreSQL 15.
    engine.transactions = Transactions::RowsAndDdl;
    // A stricter default would take its snapshot before the lock is granted.
    engine.begin_mode = "ISOLATION LEVEL READ COMMITTED";
    engine.lock_name = "SELECT PG_ADVISORY_XACT_LOCK(HASHTEXT('sql-rewrite'), HASHTEXT(@name))";
    engine.lock_table = "LOCK TABLE {} IN SHARE ROW EXCLUSIVE MODE";
    engine.limit_lock_wait = "SET LOCAL lock_timeout = '3s'";
    engine.staging = Staging::Temporary;
    engine.analyze = "ANALYZE {}";
    // Compiling costs more than it saves here, a hash aggregate of a whole batch spills, and a poor estimate of the
    // changed rows would make a join quadratic.
    engine.tuning =
        "SELECT SET_CONFIG('jit', 'off', TRUE), SET_CONFIG('enable_hashagg', 'off', TRUE), "
        "SET_CONFIG('enable_nestloop', 'off', TRUE)";
    engine.saves_scans = true;
    engine.row_changes = RowChanges::UpdateAndInsert;
    engine.replacement = Replacement::Refill;
    engine.guard = "SELECT CAST(CASE WHEN COUNT(*) > 0 THEN @message END AS INT) FROM (@offenders) AS offenders";
    engine.assigns_strictly = true;
    // Not every pair of types has an `=`. A wider type only adds zeros, blanks, a time of midnight or an offset.
    engine.value_altered = R"(TO_JSONB(@stored) <> TO_JSONB(@given) AND )"
                           R"(RTRIM(REGEXP_REPLACE(CAST(@stored AS TEXT), '(:[0-9.]+)[+-][0-9:]+$', '\1'), '0 :.') <> )"
                           R"(RTRIM(REGEXP_REPLACE(CAST(@given AS TEXT), '(:[0-9.]+)[+-][0-9:]+$', '\1'), '0 :.'))";
    engine.fast_full_join = true;
    engine.nullable_key = "ARRAY[@value]";
    engine.nested_compared_as = "CAST(@value AS TEXT)";
    // NOW() would be a time before the wait for the lock.
    engine.clock = "CLOCK_TIMESTAMP() AT TIME ZONE 'UTC'";
    engine.snapshot_clock = "CAST(CLOCK_TIMESTAMP() AS TIMESTAMP)";
    engine.zoned_to_utc = "CAST(@value AS TIMESTAMPTZ) AT TIME ZONE 'UTC'";
    engine.utc_to_zoned = "@value AT TIME ZONE 'UTC'";
    // By its text, which shows a zone through any domain. AM and PM are none.
    engine.any_to_utc =
        "CASE WHEN LOWER(CAST(@value AS TEXT)) ~ ':.*([-+z]|[a-z]{3})' "
        "THEN CAST(@value AS TIMESTAMPTZ) AT TIME ZONE 'UTC' ELSE CAST(@value AS TIMESTAMP) END";
    engine.max_columns = 1600;

    engine.compared_as = compared_as;
    engine.savepoints = true;
    engine.views_bind = true;
    engine.run_text = "DO {}";
    engine.create_schema_block =
        "BEGIN IF to_regnamespace({schema_name}) IS NULL THEN CREATE SCHEMA IF NOT EXISTS {schema}; END IF; END";
    engine.drop_if_different =
        "BEGIN IF NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid IN (to_regclass({target_name}), "
        "to_regclass({like_name})) AND attnum > 0 AND NOT attisdropped GROUP BY attname, atttypid, atttypmod, "
        "CASE WHEN {by_position} THEN attnum END HAVING count(*) = 1) THEN DELETE FROM {attached}; "
        "ELSIF EXISTS (SELECT FROM {attached} WHERE restore IS NULL) THEN RAISE 'load of % refused: replacing it would "
        "lose an index or policy or other attachment that sql-rewrite run would keep', {target_name}; "
        "ELSE SET LOCAL lock_timeout = '3s'; DROP TABLE IF EXISTS {target}; END IF; END";
    // CREATE OR REPLACE VIEW can only add columns at the end.
    engine.drop_view_if_unused =
        "BEGIN IF NOT EXISTS (SELECT FROM {attached} WHERE restore IS NULL) THEN DROP VIEW IF EXISTS {target}; END IF; "
        "EXCEPTION WHEN dependent_objects_still_exist THEN NULL; END";
    engine.restore_attached =
        "DECLARE one text; BEGIN FOR one IN SELECT restore FROM {attached} WHERE restore IS NOT NULL ORDER BY 1 DESC "
        "LOOP BEGIN EXECUTE one; EXCEPTION WHEN undefined_column THEN NULL; END; END LOOP; END";
    return engine;
  }();
  return facts;
}

}  // namespace sqlrewrite::detail::postgres
