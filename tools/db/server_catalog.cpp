#include "db/server_catalog.hpp"

#include <sqlrewrite/build.hpp>
#include <sqlrewrite/print.hpp>
#include <sqlrewrite/type_change.hpp>

#include <fmt/core.h>
#include <algorithm>
#include <array>
#include <map>

#include <sqlrewrite/text.hpp>
#include "db/driver.hpp"

namespace sqlrewrite::tool {
namespace server {
namespace {

using Columns = std::vector<DatabaseColumn>;
using Table = std::optional<DatabaseTable>;

std::string literal(const Connection& connection, std::string_view text) {
  Arena arena;
  return print(Builder(arena).string(text), connection.dialect());
}

std::string name_literal(const Connection& connection, const Name& name) {
  return literal(connection, connection.dialect().stored_name(name));
}

// The schema that `name` is in, as an expression.
std::string schema_of(const Connection& connection, Path name, std::string_view current) {
  return name.size() > 1 ? name_literal(connection, name[name.size() - 2]) : std::string(current);
}

// From rows of: kind of table, column, type, YES or NO for nullable, default.
Table table_of(const QueryResult& result) {
  if (result.rows.empty()) return std::nullopt;
  DatabaseTable table{.is_view = text::upper(result.rows[0][0].value_or("")).ends_with("VIEW")};
  for (const Row& row : result.rows) {
    if (row[1]) table.columns.push_back({*row[1], row[2].value_or(""), row[3] == "NO", row[4]});
  }
  return table;
}

Columns columns_of(const QueryResult& result, std::size_t name, std::size_t type) {
  Columns columns;
  for (const Row& row : result.rows) columns.push_back({row.at(name).value_or(""), row.at(type).value_or("")});
  return columns;
}

// Nothing if the statement fails with this word in its message.
std::optional<QueryResult> execute_unless(Connection& connection, const std::string& sql, std::string_view word) {
  try {
    return connection.execute(sql);
  } catch (const DatabaseError& error) {
    if (std::string_view(error.what()).find(word) == std::string_view::npos) throw;
    return std::nullopt;
  }
}

// `type` is an expression over `c`, the row of information_schema.columns.
Table find_in_information_schema(Connection& connection, Path name, std::string_view current_schema,
                                 std::string_view type) {
  const std::string catalog = name.size() > 2 ? print(name.first(1), connection.dialect()) + "." : "";
  const bool folds = connection.dialect().name_case == NameCase::Insensitive;
  return table_of(connection.execute(fmt::format(
      "SELECT t.TABLE_TYPE, c.COLUMN_NAME, {0}, c.IS_NULLABLE, c.COLUMN_DEFAULT FROM {1}INFORMATION_SCHEMA.TABLES AS t "
      "JOIN {1}INFORMATION_SCHEMA.COLUMNS AS c ON c.TABLE_SCHEMA = t.TABLE_SCHEMA AND c.TABLE_NAME = t.TABLE_NAME "
      "WHERE {2}(t.TABLE_SCHEMA) = {2}({3}) AND {2}(t.TABLE_NAME) = {2}({4}) ORDER BY c.ORDINAL_POSITION",
      type, catalog, folds ? "LOWER" : "", schema_of(connection, name, current_schema),
      name_literal(connection, name.back()))));
}

// The standard keeps a type's sizes in columns of their own. T-SQL has -1 for MAX.
constexpr std::string_view type_with_sizes =
    "CASE WHEN c.CHARACTER_MAXIMUM_LENGTH = -1 AND LOWER(c.DATA_TYPE) LIKE '%var%' THEN CONCAT(c.DATA_TYPE, '(MAX)') "
    "WHEN c.CHARACTER_MAXIMUM_LENGTH BETWEEN 1 AND 1000000000 "
    "THEN CONCAT(CONCAT(c.DATA_TYPE, '('), CONCAT(CAST(c.CHARACTER_MAXIMUM_LENGTH AS VARCHAR), ')')) "
    "WHEN LOWER(c.DATA_TYPE) IN ('numeric', 'decimal', 'number') AND c.NUMERIC_PRECISION IS NOT NULL "
    "THEN CONCAT(CONCAT(CONCAT(c.DATA_TYPE, '('), CONCAT(CAST(c.NUMERIC_PRECISION AS VARCHAR), ', ')), "
    "CONCAT(CAST(c.NUMERIC_SCALE AS VARCHAR), ')')) "
    "WHEN LOWER(c.DATA_TYPE) IN ('datetime2', 'datetimeoffset', 'timestamp_ntz', 'timestamp_ltz', 'timestamp_tz', "
    "'time') "
    "THEN CONCAT(CONCAT(c.DATA_TYPE, '('), CONCAT(CAST(c.DATETIME_PRECISION AS VARCHAR), ')')) ELSE c.DATA_TYPE END";

Table find_standard(Connection& connection, Path name) {
  return find_in_information_schema(connection, name, "CURRENT_SCHEMA()", type_with_sizes);
}

Table find_tsql(Connection& connection, Path name) {
  return find_in_information_schema(connection, name, "SCHEMA_NAME()", type_with_sizes);
}

Table find_trino(Connection& connection, Path name) {
  return find_in_information_schema(connection, name, "CURRENT_SCHEMA", "c.DATA_TYPE");
}

// BigQuery has an INFORMATION_SCHEMA in each dataset.
Table find_bigquery(Connection& connection, Path name) {
  const std::string dataset = name.size() > 1 ? print(name.first(name.size() - 1), connection.dialect()) + "." : "";
  const std::string sql = fmt::format(
      "SELECT t.table_type, c.column_name, c.data_type, c.is_nullable, NULLIF(c.column_default, 'NULL') "
      "FROM {0}INFORMATION_SCHEMA.TABLES AS t JOIN {0}INFORMATION_SCHEMA.COLUMNS AS c USING (table_name) "
      "WHERE table_name = {1} AND c.is_hidden = 'NO' ORDER BY c.ordinal_position",
      dataset, literal(connection, name.back().text));
  return table_of(execute_unless(connection, sql, "Not found: Dataset").value_or(QueryResult{}));
}

Table find_postgres(Connection& connection, Path name) {
  const Dialect& dialect = connection.dialect();
  // A name in another database is an error to `to_regclass`, which would spoil an open transaction.
  if (name.size() == 3 &&
      connection.execute("SELECT current_database()").rows.at(0)[0] == dialect.stored_name(name[0])) {
    name = name.subspan(1);
  }
  if (name.size() > 2) return std::nullopt;
  std::string path;
  for (const Name& part : name) path.append(path.empty() ? "" : ".").append(enclose(dialect.stored_name(part), '"'));
  Table table = table_of(connection.execute(fmt::format(
      "SELECT CASE WHEN c.relkind IN ('v', 'm') THEN 'VIEW' END, a.attname, "
      "pg_catalog.format_type(a.atttypid, a.atttypmod), CASE WHEN a.attnotnull THEN 'NO' END, "
      "pg_catalog.pg_get_expr(d.adbin, d.adrelid) FROM pg_catalog.pg_class AS c "
      "LEFT JOIN pg_catalog.pg_attribute AS a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped "
      "LEFT JOIN pg_catalog.pg_attrdef AS d ON d.adrelid = c.oid AND d.adnum = a.attnum "
      "WHERE c.oid = pg_catalog.to_regclass({}) AND c.relkind IN ('r', 'p', 'f', 'v', 'm') ORDER BY a.attnum",
      enclose(path))));
  if (table) add_postgres_definitions(connection, table->columns);
  return table;
}

// The CREATE statements of the enums, domains and composites in the type that the text `{}` names, parts first.
constexpr std::string_view postgres_definitions =
    "WITH RECURSIVE used (id, depth) AS (SELECT to_regtype({})::oid, 0 UNION SELECT part.id, depth + 1 FROM used "
    "JOIN pg_type AS t ON t.oid = used.id, LATERAL (SELECT t.typelem UNION ALL SELECT t.typbasetype UNION ALL SELECT "
    "atttypid FROM "
    "pg_attribute WHERE attrelid = t.typrelid AND attnum > 0) AS part (id)) SELECT CASE typtype "
    "WHEN 'e' THEN format('CREATE TYPE %s AS ENUM (%s);', t.oid::regtype, (SELECT string_agg(quote_literal(enumlabel), "
    "', ' ORDER BY enumsortorder) FROM pg_enum WHERE enumtypid = t.oid)) "
    "WHEN 'c' THEN format('CREATE TYPE %s AS (%s);', t.oid::regtype, (SELECT string_agg(format('%I %s', attname, "
    "format_type(atttypid, atttypmod)), ', ' ORDER BY attnum) FROM pg_attribute WHERE attrelid = t.typrelid AND "
    "attnum > 0 AND NOT attisdropped)) "
    "ELSE format('CREATE DOMAIN %s AS %s %s %s;', t.oid::regtype, format_type(typbasetype, typtypmod), CASE WHEN "
    "typnotnull THEN 'NOT NULL' END, (SELECT string_agg(regexp_replace(pg_get_constraintdef(k.oid), ' NOT VALID$', "
    "''), ' ') FROM pg_constraint AS k WHERE contypid = t.oid AND contype = 'c')) END "
    "FROM pg_type AS t WHERE t.oid = ANY (ARRAY(SELECT id FROM used)) AND typtype IN ('e', 'c', 'd') "
    "ORDER BY (SELECT MAX(depth) FROM used WHERE id = t.oid) DESC";

// MariaDB lists a default as an expression. MySQL lists a literal's bare value, and marks an expression in EXTRA.
Table find_mysql(Connection& connection, Path name) {
  if (name.size() > 2) return std::nullopt;
  const std::string place =
      fmt::format("TABLE_SCHEMA = {} AND TABLE_NAME = {}", schema_of(connection, name, "DATABASE()"),
                  literal(connection, name.back().text));
  Table table = table_of(connection.execute(fmt::format(
      "SELECT t.TABLE_TYPE, c.COLUMN_NAME, CONCAT(c.COLUMN_TYPE, IF(c.COLLATION_NAME <> t.TABLE_COLLATION AND "
      "c.DATA_TYPE <> 'json', CONCAT(' COLLATE ', c.COLLATION_NAME), '')), c.IS_NULLABLE, "
      "CASE WHEN VERSION() LIKE '%MariaDB%' THEN NULLIF(c.COLUMN_DEFAULT, 'NULL') "
      "WHEN c.EXTRA LIKE '%DEFAULT_GENERATED%' THEN c.COLUMN_DEFAULT "
      "WHEN c.COLUMN_DEFAULT IS NOT NULL THEN QUOTE(c.COLUMN_DEFAULT) END "
      "FROM (SELECT * FROM information_schema.TABLES WHERE {0}) AS t "
      "LEFT JOIN (SELECT * FROM information_schema.COLUMNS WHERE {0}) AS c ON TRUE ORDER BY c.ORDINAL_POSITION",
      place)));
  if (table || name.size() > 1) return table;
  // A temporary table is not in information_schema.
  const auto shown =
      execute_unless(connection, "SHOW COLUMNS FROM " + print(name, connection.dialect()), "doesn't exist");
  return shown ? Table({.columns = columns_of(*shown, 0, 1)}) : std::nullopt;
}

// A temporary table has no database.
Table find_clickhouse(Connection& connection, Path name) {
  if (name.size() > 2) return std::nullopt;
  const std::string place = fmt::format("database IN ({})", schema_of(connection, name, "currentDatabase(), ''"));
  return table_of(connection.execute(fmt::format(
      "SELECT t.engine, c.name, c.type, if(position(c.type, 'Nullable(') IN (1, 16), 'YES', 'NO'), "
      "nullIf(c.default_expression, '') FROM (SELECT * FROM system.columns WHERE {0} AND table = {1}) AS c "
      "JOIN (SELECT database, engine FROM system.tables WHERE {0} AND name = {1} ORDER BY database LIMIT 1) AS t "
      "ON t.database = c.database ORDER BY c.position",
      place, literal(connection, name.back().text))));
}

// The columns come first, then headed sections. Only a temporary view has no `Type` among them.
Table find_spark(Connection& connection, Path name) {
  const auto described = execute_unless(connection, "DESCRIBE TABLE EXTENDED " + print(name, connection.dialect()),
                                        "TABLE_OR_VIEW_NOT_FOUND");
  if (!described) return std::nullopt;
  DatabaseTable table{.is_view = true};
  bool in_columns = true;
  for (const Row& row : described->rows) {
    const std::string value = row[1].value_or("");
    in_columns = in_columns && !value.empty();
    if (in_columns) table.columns.push_back({row[0].value_or(""), value});
    if (!in_columns && row[0] == "Type") table.is_view = value.ends_with("VIEW");
  }
  return table;
}

// These engines' ODBC drivers make up sizes for the types of a query, so an empty table is asked instead.
Columns describe_by_table(Connection& connection, std::string_view query) {
  const std::array probe{Name{"sql_rewrite_described"}};
  // In MySQL a DROP commits unless it says TEMPORARY.
  const bool is_mysql = connection.dialect().name == "mysql";
  connection.execute(
      fmt::format("CREATE TEMPORARY TABLE {} AS SELECT * FROM ({}\n) AS described LIMIT 0", probe[0].text, query));
  Columns columns = connection.find_table(probe).value().columns;
  connection.execute(fmt::format("DROP {}TABLE {}", is_mysql ? "TEMPORARY " : "", probe[0].text));
  for (DatabaseColumn& column : columns) {
    column.not_null = false;
    column.default_value.reset();
  }
  return columns;
}

Columns describe_clickhouse(Connection& connection, std::string_view query) {
  return columns_of(connection.execute(fmt::format("DESCRIBE ({}\n)", query)), 0, 1);
}

Columns describe_spark(Connection& connection, std::string_view query) {
  return columns_of(connection.execute(fmt::format("DESCRIBE QUERY {}", query)), 0, 1);
}

Columns describe_trino(Connection& connection, std::string_view query) {
  connection.execute(fmt::format("PREPARE described FROM {}", query));
  Columns columns = columns_of(connection.execute("DESCRIBE OUTPUT described"), 0, 4);
  connection.execute("DEALLOCATE PREPARE described");
  return columns;
}

Columns describe_tsql(Connection& connection, std::string_view query) {
  return columns_of(connection.execute("EXEC sp_describe_first_result_set N" + enclose(query)), 2, 5);
}

struct Server {
  std::string_view engines;
  std::string_view setup;  ///< Statements, with `;` between them.
  Table (*find)(Connection&, Path) = find_standard;
  Columns (*describe)(Connection&, std::string_view) = nullptr;
};

constexpr std::array servers{
    // The printer writes a backslash in a PostgreSQL string as itself.
    Server{"postgres", "SET TimeZone = 'UTC';SET DateStyle = 'ISO';SET standard_conforming_strings = on", find_postgres,
           describe_by_table},
    // A cast gives the session's collation, and a UNION refuses that beside a table's other one.
    Server{"mysql",
           "SET time_zone = '+00:00', collation_connection = "
           "IF(@@character_set_database = 'utf8mb4', @@collation_database, @@collation_connection)",
           find_mysql, describe_by_table},
    Server{"clickhouse", "SET session_timezone = 'UTC'", find_clickhouse, describe_clickhouse},
    Server{"spark databricks", "SET TIME ZONE 'UTC'", find_spark, describe_spark},
    Server{"trino", "SET TIME ZONE 'UTC'", find_trino, describe_trino},
    Server{"athena", "", find_trino},
    Server{"tsql fabric", "", find_tsql, describe_tsql},
    Server{"bigquery", "", find_bigquery},
    Server{"snowflake", "ALTER SESSION SET TIMEZONE = 'UTC'"},
    Server{"redshift risingwave duckdb", "SET timezone = 'UTC'"},
};

Server server_of(const Connection& connection) {
  for (const Server& server : servers) {
    if (std::ranges::count(text::split(server.engines), connection.dialect().name) != 0) return server;
  }
  return {};
}

}  // namespace
}  // namespace server

void start_session(Connection& connection) {
  for (const std::string_view statement : text::split(server::server_of(connection).setup, ';')) {
    connection.execute(statement);
  }
}

std::optional<std::vector<DatabaseColumn>> describe_in_sql(Connection& connection, std::string_view query) {
  const auto describe = server::server_of(connection).describe;
  if (describe == nullptr) return std::nullopt;
  return describe(connection, query);
}

void add_postgres_definitions(Connection& connection, std::vector<DatabaseColumn>& columns) {
  std::map<std::string, std::string> by_type;
  for (DatabaseColumn& column : columns) {
    const auto [entry, is_new] = by_type.emplace(column.type, "");
    const Result<DataType> type = is_new ? read_type(column.type, connection.dialect()) : Result<DataType>{};
    if (type && !is_built_in(*type, connection.dialect())) {
      for (const Row& row : connection.execute(fmt::format(server::postgres_definitions, enclose(column.type))).rows) {
        entry->second += row[0].value_or("");
      }
    }
    column.type_definitions = entry->second;
  }
}

std::optional<DatabaseTable> find_table_in_sql(Connection& connection, Path name) {
  if (name.empty()) return std::nullopt;
  return server::server_of(connection).find(connection, name);
}

}  // namespace sqlrewrite::tool
