#include "facts/inspection.hpp"
#include "engines.hpp"

namespace sqlrewrite::detail::duckdb {

const Inspection& inspection() {
  static const Inspection facts = [] {
    Inspection engine;
    engine.own_zone = "RESET TimeZone";
    engine.back_to_utc = "SET TimeZone = 'UTC'";
    engine.insert_opens_indexes = true;
    engine.attachments =
        "SELECT DISTINCT kind, name, column_name, CASE WHEN target IS NOT NULL THEN 'COMMENT ON ' || target || ' "
        "IS ''' || REPLACE(comment, '''', '''''') || '''' END AS restore FROM ( SELECT database_name, "
        "schema_name, table_name, 'index' AS kind, index_name AS name, NULL AS column_name, NULL AS target, NULL "
        "AS comment FROM DUCKDB_INDEXES() "
        "UNION ALL SELECT database_name, schema_name, table_name, 'constraint', constraint_type, NULL, NULL, NULL "
        "FROM DUCKDB_CONSTRAINTS() "
        "UNION ALL SELECT database_name, schema_name, table_name, 'comment', 'COMMENT', NULL, 'TABLE ' || @path, "
        "comment FROM DUCKDB_TABLES() WHERE comment IS NOT NULL "
        "UNION ALL SELECT database_name, schema_name, view_name, 'comment', 'COMMENT', NULL, 'VIEW ' || @path, "
        "comment FROM DUCKDB_VIEWS() WHERE comment IS NOT NULL "
        "UNION ALL SELECT database_name, schema_name, table_name, 'comment', 'COMMENT', column_name, 'COLUMN ' || "
        "@path || '.\"' || REPLACE(column_name, '\"', '\"\"') || '\"', comment FROM DUCKDB_COLUMNS() WHERE comment IS "
        "NOT NULL "
        "UNION ALL SELECT database_name, schema_name, table_name, 'default', 'DEFAULT', column_name, NULL, NULL "
        "FROM DUCKDB_COLUMNS() WHERE column_default IS NOT NULL) AS attached WHERE LOWER(table_name) = "
        "LOWER(@name) AND (LOWER(schema_name) = LOWER(COALESCE(@schema, CURRENT_SCHEMA())) AND "
        "LOWER(database_name) = LOWER(COALESCE(@catalog, CURRENT_DATABASE())) OR schema_name = 'main' AND "
        "LOWER(database_name) = LOWER(@schema))";
    engine.column_names =
        "SELECT column_name FROM DUCKDB_COLUMNS() WHERE LOWER(table_name) = LOWER(@name) AND (LOWER(schema_name) "
        "= LOWER(COALESCE(@schema, CURRENT_SCHEMA())) AND LOWER(database_name) = LOWER(COALESCE(@catalog, "
        "CURRENT_DATABASE())) OR schema_name = 'main' AND LOWER(database_name) = LOWER(@schema))";
    engine.view_definition =
        "SELECT sql FROM (SELECT *, view_name AS table_name FROM DUCKDB_VIEWS()) AS listed WHERE "
        "LOWER(table_name) = LOWER(@name) AND (LOWER(schema_name) = LOWER(COALESCE(@schema, CURRENT_SCHEMA())) "
        "AND LOWER(database_name) = LOWER(COALESCE(@catalog, CURRENT_DATABASE())) OR schema_name = 'main' AND "
        "LOWER(database_name) = LOWER(@schema))";
    engine.session_setup = "SET timezone = 'UTC'";
    engine.describing = Describing::Statement;
    engine.describe = "DESCRIBE {0}";
    engine.definition =
        "SELECT sql FROM (SELECT 0 AS place, sql, database_name, schema_name, table_name FROM DUCKDB_TABLES() UNION "
        "ALL SELECT 1, sql, database_name, schema_name, table_name FROM DUCKDB_INDEXES() UNION ALL SELECT 2, sql, "
        "database_name, NULL, NULL FROM DUCKDB_VIEWS() WHERE NOT internal) AS listed WHERE database_name = "
        "CURRENT_DATABASE() AND sql IS NOT NULL AND IF(place = 2, CONTAINS(LOWER(sql), LOWER(@name)), "
        "LOWER(table_name) = LOWER(@name) AND (LOWER(schema_name) = LOWER(@schema) OR schema_name = CURRENT_SCHEMA() "
        "AND LOWER(COALESCE(@schema, database_name)) = LOWER(database_name))) ORDER BY place, sql";
    return engine;
  }();
  return facts;
}

}  // namespace sqlrewrite::detail::duckdb
