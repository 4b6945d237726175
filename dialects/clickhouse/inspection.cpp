#include "facts/inspection.hpp"
#include "engines.hpp"

namespace sqlrewrite::detail::clickhouse {

const Inspection& inspection() {
  static const Inspection facts = [] {
    Inspection engine;
    // Grants and row policies are kept by name. This lists a definition that differs from the one that a load gives.
    engine.attachments =
        "SELECT 'option' AS kind, if(comment <> '', 'COMMENT', engine_full) AS name, NULL AS column_name, NULL AS "
        "restore FROM (SELECT comment, engine_full, engine, sorting_key, partition_key, create_table_query FROM "
        "system.tables WHERE database = COALESCE(@schema, currentDatabase()) AND name = @name) AS defined WHERE "
        "comment <> '' OR engine NOT IN ('MergeTree', 'View') OR sorting_key <> '' OR partition_key <> '' OR "
        "engine = 'MergeTree' AND match(create_table_query, ' "
        "(TTL|INDEX|PROJECTION|CONSTRAINT|DEFAULT|MATERIALIZED|ALIAS|CODEC|COMMENT)[ (]')";
    engine.column_names =
        "SELECT name AS column_name FROM system.columns WHERE database = COALESCE(@schema, currentDatabase()) AND "
        "table = @name";
    engine.view_definition =
        "SELECT as_select FROM system.tables WHERE database = COALESCE(@schema, currentDatabase()) AND name = "
        "@name";
    engine.session_setup = "SET session_timezone = 'UTC'";
    // A temporary table has no database.
    engine.columns =
        "SELECT t.engine, c.name, c.type, if(position(c.type, 'Nullable(') IN (1, 16), 'YES', 'NO'), "
        "nullIf(c.default_expression, '') FROM (SELECT * FROM system.columns WHERE database IN (ifNull(@schema, "
        "currentDatabase()), ifNull(@schema, '')) AND `table` = @name) AS c JOIN (SELECT database, engine FROM "
        "system.tables WHERE database IN (ifNull(@schema, currentDatabase()), ifNull(@schema, '')) AND name = @name "
        "ORDER BY database LIMIT 1) AS t ON t.database = c.database WHERE @catalog IS NULL ORDER BY c.position";
    engine.describing = Describing::Statement;
    engine.describe = "DESCRIBE ({0})";
    engine.show_table = "SHOW CREATE TABLE {}";
    return engine;
  }();
  return facts;
}

}  // namespace sqlrewrite::detail::clickhouse
