// The built-in engines. Each has a folder with one file for each part of a Dialect.
#pragma once

#include <sqlrewrite/dialect.hpp>

#define SQLREWRITE_ENGINES(ENGINE) \
  ENGINE(athena, Insensitive)      \
  ENGINE(bigquery, Insensitive)    \
  ENGINE(clickhouse, Sensitive)    \
  ENGINE(databricks, Insensitive)  \
  ENGINE(duckdb, Insensitive)      \
  ENGINE(fabric, Sensitive)        \
  ENGINE(mysql, Insensitive)       \
  ENGINE(postgres, FoldsLower)     \
  ENGINE(redshift, Insensitive)    \
  ENGINE(risingwave, FoldsLower)   \
  ENGINE(snowflake, FoldsUpper)    \
  ENGINE(spark, Insensitive)       \
  ENGINE(sqlite, Insensitive)      \
  ENGINE(trino, Insensitive)       \
  ENGINE(tsql, Insensitive)

#define SQLREWRITE_DECLARE_PARTS(engine, name_case) \
  namespace sqlrewrite::detail::engine {            \
  const Syntax& syntax();                           \
  const TypeSystem& types();                        \
  const Typing& typing();                           \
  const Translation& translation();                 \
  const Loading& loading();                         \
  const Inspection& inspection();                   \
  }
SQLREWRITE_ENGINES(SQLREWRITE_DECLARE_PARTS)
#undef SQLREWRITE_DECLARE_PARTS
