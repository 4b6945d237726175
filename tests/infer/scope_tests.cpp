#include <sqlrewrite/print.hpp>
#include <sqlrewrite/scope.hpp>

#include <doctest/doctest.h>

#include "inference.hpp"
#include "support/database.hpp"

namespace sqlrewrite::test {
namespace {

constexpr std::string_view scope_tables = "CREATE TABLE t (k INT, a INT); CREATE TABLE u (k INT, b INT);";

/// The qualified query, or the error.
std::string qualified(std::string sql, std::string_view engine = "duckdb") {
  const Dialect& dialect = *find_dialect(engine);
  const Catalog catalog = catalog_of(scope_tables, dialect);
  const Inference query(std::move(sql), dialect, catalog);
  Arena arena;
  const Result<Ref> result = qualify_columns(arena, query.tree(), dialect, catalog);
  return result ? print(*result, dialect) : result.diagnostics.front().message;
}

}  // namespace

TEST_CASE("each column gets its table, and the rows stay the same") {
  constexpr const char* cases[][2]{
      {"SELECT a, b FROM t JOIN u AS x ON a < b ORDER BY a, b + 1",
       "SELECT t.a, x.b FROM t JOIN u AS x ON t.a < x.b ORDER BY a, x.b + 1"},
      {"SELECT -a AS a FROM t WHERE a > 1 ORDER BY a", "SELECT -t.a AS a FROM t WHERE t.a > 1 ORDER BY a"},
      {"SELECT (SELECT MAX(b + a) FROM u WHERE k > 1) FROM t",
       "SELECT (SELECT MAX(u.b + t.a) FROM u WHERE u.k > 1) FROM t"},
      {"WITH t AS (SELECT b AS c FROM u) SELECT c FROM t", "WITH t AS (SELECT u.b AS c FROM u) SELECT t.c FROM t"},
      {"SELECT a FROM t UNION SELECT b FROM u ORDER BY a", "SELECT t.a FROM t UNION SELECT u.b FROM u ORDER BY a"},
      // No qualifier says the same as these bare names.
      {"SELECT k, a FROM t FULL JOIN u USING (k) ORDER BY 1",
       "SELECT k, t.a FROM t FULL OUTER JOIN u USING (k) ORDER BY 1"},
      {"SELECT (SELECT MAX(b + a) FROM u AS t) FROM t", "SELECT (SELECT MAX(t.b + a) FROM u AS t) FROM t"},
  };
  for (const std::string& engine : main_engines()) {
    const ScratchDatabase database(engine);
    database.execute(std::string(scope_tables) +
                     "INSERT INTO t VALUES (1, 2), (2, 3); INSERT INTO u VALUES (2, 7), (3, 1)");
    for (const auto& [query, expected] : cases) {
      CAPTURE(engine);
      CHECK(qualified(query, engine) == expected);
      CHECK(database.rows(expected) == database.rows(query));
    }
  }
}

TEST_CASE("a name is qualified by its own engine's rules") {
  const std::string shadow = "SELECT -a AS a FROM t WHERE a > 0";
  CHECK(qualified(shadow, "postgres") == "SELECT -t.a AS a FROM t WHERE t.a > 0");
  CHECK(qualified(shadow, "clickhouse") == "SELECT -t.a AS a FROM t WHERE a > 0");
  CHECK(qualified("SELECT x FROM (SELECT 1 AS x), t AS _q1") == "SELECT _q2.x FROM (SELECT 1 AS x) AS _q2, t AS _q1");
  CHECK(qualified("SELECT b FROM query_table('u')") == "SELECT u.b FROM query_table('u') AS u");
  CHECK(qualified("SELECT f(x -> x + a), s.f FROM t, (SELECT {'f': 1} AS s) AS q") ==
        "SELECT f(x -> x + t.a), q.s.f FROM t, (SELECT {'f': 1} AS s) AS q");
}

TEST_CASE("a column that may be in several places is not qualified by a guess") {
  CHECK(qualified("SELECT x, sysdate FROM t, other") == "SELECT other.x, sysdate FROM t, other");
  CHECK(qualified("SELECT -x AS x FROM other WHERE x > 0") == "SELECT -other.x AS x FROM other WHERE other.x > 0");
  CHECK(qualified("SELECT x FROM one, other") == "the table of 'x' is not known");
  CHECK(qualified("SELECT (SELECT a FROM other) FROM t") == "the table of 'a' is not known");
  CHECK(qualified("SELECT 1 AS x FROM other WHERE x > 0") == "the table of 'x' is not known");
  CHECK(qualified("SELECT k FROM t, u") == "column 'k' is in more than one source");
  CHECK(qualified("DELETE FROM t WHERE a > 0") == "only the columns of a query can be qualified");
}

TEST_CASE("a scope has its sources, their columns and the query around it") {
  const Dialect& dialect = *find_dialect("duckdb");
  const Catalog catalog = catalog_of(scope_tables, dialect);
  const Inference query("WITH c AS (SELECT 1 AS x) SELECT (SELECT x FROM other) FROM c, t", dialect, catalog);
  const ResolvedNames names = resolve_names(query.tree(), dialect, catalog);
  const Query& whole = *as<Query>(query.tree());
  const Select& select = *as<Select>(whole.body);
  const QueryScope& scope = names.scopes.at(whole.body);
  CHECK(scope.sources == std::vector<Ref>{select.from[0], select.from[1]});
  CHECK(scope.columns.size() == 3);
  CHECK(scope.complete);
  const QueryScope& inner = names.scopes.at(as<Subquery>(select.items[0])->query);
  CHECK(inner.outer == whole.body);
  CHECK(!inner.complete);
  CHECK(names.referents.at(as<Source>(select.from[0])->relation).definition == whole.with[0]);
  CHECK(names.referents.at(as<Source>(select.from[1])->relation).kind == Referent::Kind::Table);
}

}  // namespace sqlrewrite::test
