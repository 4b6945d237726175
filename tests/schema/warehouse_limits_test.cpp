// Limits of engines that no test runs, from their vendors' documents.
#include <doctest/doctest.h>

#include <sqlrewrite/text.hpp>

#include "support/cli.hpp"
#include "support/files.hpp"

namespace sqlrewrite::test {
namespace {

/// What `diff` prints, errors included.
std::string migration(const std::string& engine, const std::string& before, const std::string& after) {
  const TempFolder folder;
  const Outcome outcome = run_cli({"diff", folder.write("old.sql", "CREATE TABLE s.t " + before),
                                   folder.write("new.sql", "CREATE TABLE s.t " + after), "--to", engine,
                                   "--on-destructive-change", "allow"});
  return outcome.out + outcome.err;
}

bool holds(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

}  // namespace

TEST_CASE("BigQuery gets one ALTER for all new columns, and no copy of a table partitioned by ingestion") {
  const std::string added = migration("bigquery", "(id INT64)", "(id INT64, a INT64, b INT64)");
  CHECK(holds(added, "ADD COLUMN b INT64"));
  CHECK(added.find("ALTER TABLE") == added.rfind("ALTER TABLE"));
  CHECK(holds(migration("bigquery", "(a STRUCT<x INT64>) PARTITION BY _PARTITIONDATE",
                        "(a STRUCT<x INT64, y INT64>) PARTITION BY _PARTITIONDATE"),
              "would lose the times"));
}

TEST_CASE("Snowflake adds no column with a computed default") {
  CHECK(holds(migration("snowflake", "(id INT)", "(id INT, at TIMESTAMP_LTZ DEFAULT CURRENT_TIMESTAMP())"),
              "default is computed"));
  CHECK(holds(migration("snowflake", "(id INT)", "(id INT, n INT DEFAULT 1)"), "DEFAULT 1"));
}

TEST_CASE("on SQL Server a default goes before its column") {
  const std::string named = migration("tsql", "(id INT, n INT CONSTRAINT df DEFAULT 0)", "(id INT)");
  CHECK(holds(named, "DROP COLUMN"));
  CHECK(named.find("DROP CONSTRAINT df") < named.find("DROP COLUMN"));
  CHECK(holds(migration("tsql", "(id INT, n INT DEFAULT 0)", "(id INT)"), "drop that constraint first"));
  CHECK(holds(migration("tsql", "(n INT DEFAULT 0)", "(n BIGINT DEFAULT 0)"), "drop that constraint first"));
}

TEST_CASE("PostgreSQL's temporal keys are read") {
  const std::string keys =
      "PRIMARY KEY (id, during WITHOUT OVERLAPS), FOREIGN KEY (id, PERIOD during) REFERENCES p (id, PERIOD during))";
  CHECK(holds(migration("postgres", "(id INT, during TSRANGE, " + keys, "(id INT, during TSRANGE, note TEXT, " + keys),
              "ADD COLUMN note"));
}

TEST_CASE("a model's OPTION hint is refused, and its common functions have types on Snowflake") {
  const TempFolder folder;
  CHECK(holds(
      run_cli({"render",
               folder.write("a.sql", "MODEL (name a, dialect tsql, kind FULL); SELECT 1 AS n OPTION (MAXRECURSION 9)")})
          .err,
      "OPTION cannot stand"));
  const std::string model =
      "MODEL (name b, dialect snowflake); SELECT COUNT(*) AS n, TO_NUMBER(x, 10, 2) AS m, UPPER(x) AS u, x::VARCHAR AS "
      "v FROM t";
  const std::string columns = run_cli({"columns", folder.write("b.sql", model)}).out;
  for (const std::string_view line :
       {"N  NUMBER(18, 0)", "M  NUMBER(10, 2)", "U  VARCHAR(134217728)", "V  VARCHAR(134217728)"})
    CHECK_MESSAGE(holds(text::upper(columns), line), columns);
}

}  // namespace sqlrewrite::test
