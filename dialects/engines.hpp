// The built-in engines. Each has a folder with one file for each part of a Dialect.
#pragma once

#include <sqlrewrite/dialect.hpp>

// Its name, how it compares names, and the engine whose `typing` it has.
#define SQLREWRITE_ENGINES(ENGINE)           \
  ENGINE(athena, Insensitive, trino)         \
  ENGINE(bigquery, Insensitive, bigquery)    \
  ENGINE(clickhouse, Sensitive, clickhouse)  \
  ENGINE(databricks, Insensitive, spark)     \
  ENGINE(duckdb, Insensitive, duckdb)        \
  ENGINE(fabric, Sensitive, tsql)            \
  ENGINE(mysql, Insensitive, mysql)          \
  ENGINE(postgres, FoldsLower, postgres)     \
  ENGINE(redshift, Insensitive, redshift)    \
  ENGINE(risingwave, FoldsLower, risingwave) \
  ENGINE(snowflake, FoldsUpper, snowflake)   \
  ENGINE(spark, Insensitive, spark)          \
  ENGINE(sqlite, Insensitive, sqlite)        \
  ENGINE(trino, Insensitive, trino)          \
  ENGINE(tsql, Insensitive, tsql)

#define SQLREWRITE_DECLARE_PARTS(engine, name_case, typed_as) \
  namespace sqlrewrite::detail::engine {                      \
  Syntax syntax();                                            \
  TypeSystem types();                                         \
  Typing typing();                                            \
  Translation translation();                                  \
  const Loading& loading();                                   \
  const Inspection& inspection();                             \
  }
SQLREWRITE_ENGINES(SQLREWRITE_DECLARE_PARTS)
#undef SQLREWRITE_DECLARE_PARTS
