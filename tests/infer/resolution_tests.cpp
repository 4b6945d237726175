#include <sqlrewrite/build.hpp>
#include <sqlrewrite/read_model.hpp>
#include <sqlrewrite/tree.hpp>
#include <sqlrewrite/type_change.hpp>

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "infer/annotations.hpp"
#include "inference.hpp"
#include "support/database.hpp"
#include "text.hpp"

namespace sqlrewrite::test {
namespace {

constexpr std::string_view tables =
    "CREATE TABLE a (id INT, name VARCHAR(10), price DECIMAL(10,2), tags INT[]);"
    "CREATE TABLE b (qty SMALLINT, id BIGINT, made DATE);";

Inference infer(std::string sql, std::string_view engine = "duckdb", std::string_view ddl = tables) {
  const Dialect& dialect = *find_dialect(engine);
  return {std::move(sql), dialect, catalog_of(ddl, dialect)};
}

std::string lineage(const InferredColumn& column) {
  std::string text;
  for (const ColumnSource& source : column.sources)
    text += fmt::format("{}{}.{}", text.empty() ? "" : " ", source.table, source.column.text);
  return text;
}

}  // namespace

TEST_CASE("columns are named, ordered and typed as the real engine does") {
  constexpr std::string_view queries[]{
      "SELECT * FROM a, b WHERE a.id = b.id AND false",
      "SELECT * FROM b JOIN a USING (id)",
      "SELECT * FROM a JOIN b USING (id)",
      "SELECT * FROM a RIGHT JOIN b USING (id)",
      "SELECT * FROM a FULL JOIN b USING (id)",
      "SELECT id, a.id AS l, b.id AS r FROM a NATURAL LEFT JOIN b",
      "SELECT * FROM a JOIN b USING (id) JOIN (SELECT 1 AS id, 'x' AS z) AS c USING (id)",
      "SELECT b.*, name FROM (a JOIN b ON a.id = b.id)",
      "WITH a AS (SELECT price AS id FROM a), c (x) AS (SELECT id, 1 AS y FROM a) SELECT * FROM c",
      "WITH RECURSIVE n AS (SELECT 1 AS i UNION ALL SELECT i + 1 FROM n WHERE i < 5) SELECT * FROM n",
      "SELECT id, price FROM a UNION SELECT id, qty FROM b UNION ALL SELECT NULL, 1.5",
      "SELECT * FROM (VALUES (1, 'a'), (2.5, NULL)) AS v",
      "SELECT * FROM (VALUES (1, 'a')) AS v (n)",
      "SELECT (SELECT max(made) FROM b WHERE b.id = a.id AND price > 0) AS last FROM a",
      "SELECT l.* FROM a, LATERAL (SELECT price * qty AS total FROM b) AS l",
      "SELECT u.* FROM a, unnest(tags) WITH ORDINALITY AS u (tag, place)",
      "SELECT sum(price) OVER w AS s FROM a WINDOW w AS (PARTITION BY name ORDER BY id)",
      "SELECT name AS n, count(*) AS c FROM a GROUP BY n HAVING sum(price) > 0 ORDER BY c, n",
      "SELECT x FROM (SELECT NULL AS x) AS s",
      "SELECT made + INTERVAL '1' DAY AS next, made - made AS days FROM b",
  };
  constexpr std::string_view duckdb_queries[]{
      "SELECT * EXCLUDE (tags) REPLACE (id / 2 AS id) RENAME (name AS title) FROM a",
      "SELECT * EXCLUDE (b.id) FROM a JOIN b ON true",
      "SELECT * FROM (SELECT * FROM a JOIN b ON true)",
      "SELECT id + 1 AS next, next * 1.5 AS scaled FROM a WHERE scaled > 0",
      "SELECT id::TEXT AS id, id AS source FROM a",
      "SELECT id, name FROM a UNION ALL BY NAME SELECT made, id FROM b",
      "SELECT s.*, s.x AS y, s['z'] AS w FROM (SELECT {'x': id, 'z': [price]} AS s FROM a)",
      "SELECT * FROM a SEMI JOIN b ON a.id = b.id",
      "SELECT * FROM a ANTI JOIN b USING (id)",
      "SELECT coalesce(x, 1.5) AS y FROM (SELECT NULL AS x)",
      "FROM range(3)",
      "FROM query_table('b'), 'a'",
      "WITH RECURSIVE c AS (FROM b), b AS (SELECT 1 AS x) FROM c",
      "FROM b PIVOT (count(qty) FOR (id) IN ((1), 2))",
      "FROM b UNPIVOT ((n) FOR (part) IN ((qty), id))",
  };
  for (const std::string engine : {"duckdb", "postgres"}) {
    if (!has_engine(engine)) continue;
    const ScratchDatabase database(engine);
    database.execute(tables);
    for (const auto list :
         {std::span<const std::string_view>(queries),
          std::span<const std::string_view>(duckdb_queries, engine == "duckdb" ? std::size(duckdb_queries) : 0)}) {
      for (const std::string_view query : list) {
        CAPTURE(engine);
        CAPTURE(query);
        std::string real;
        for (const tool::DatabaseColumn& column : database.connection().describe(query)) {
          const std::string type = type_text(*read_type(column.type, database.dialect()), database.dialect());
          real += fmt::format("{}{} {}", real.empty() ? "" : ", ", column.name, type);
        }
        const Inference inference = infer(std::string(query), engine);
        CHECK(inference.columns() == real);
        CHECK(inference.errors() == "");
      }
    }
  }
}

TEST_CASE("a set operation by name has the columns that its words keep") {
  const auto columns = [](const std::string& operation, const std::string& right = "3 AS b, 4 AS c") {
    return infer("SELECT 1 AS a, 2 AS b " + operation + " SELECT " + right, "bigquery").columns();
  };
  CHECK(columns("FULL UNION ALL BY NAME") == "a INT64, b INT64, c INT64");
  CHECK(columns("LEFT UNION ALL BY NAME") == "a INT64, b INT64");
  CHECK(columns("UNION ALL CORRESPONDING") == "b INT64");
  CHECK(columns("FULL UNION ALL BY NAME ON (c, a)") == "c INT64, a INT64");
  CHECK(columns("INNER UNION ALL BY NAME", "* FROM t") == "*");
}

TEST_CASE("names are known where types are not") {
  CHECK(infer("SELECT x, t.y, z::INT, (w), x + 1, udf(x) AS u FROM t").columns() == "x ?, y ?, z INTEGER, w ?, ?, u ?");
  CHECK(infer("WITH c AS (SELECT CAST(v AS INT) AS n, m FROM raw) SELECT * FROM c").columns() == "n INTEGER, m ?");
  CHECK(infer("SELECT count(x) AS n, x > 1 AS big, lower(x) AS l, x + 1 AS s FROM t").columns() ==
        "n BIGINT, big BOOLEAN, l VARCHAR, s ?");
  CHECK(infer("SELECT id, x FROM a UNION ALL SELECT * FROM t", "duckdb", "CREATE TABLE a (id INT, x INT)").columns() ==
        "id ?, x ?");
}

TEST_CASE("what is not understood leaves a gap") {
  CHECK(infer("SELECT *, 1 AS one FROM t").columns() == "one INTEGER, *");
  CHECK(infer("SELECT * REPLACE (1 AS x) FROM t").columns() == "x INTEGER, *");
  CHECK(infer("SELECT a.id, t.* FROM a, t").columns() == "id INTEGER, *");
  CHECK(infer("SELECT max(COLUMNS('i.*')) FROM a").columns() == "*");
  CHECK(infer("SELECT unnest({'x': 1, 'y': 2})").columns() == "*");
  CHECK(infer("SELECT unnest({'x': 1, 'y': 2}) AS one").columns() == "*");
  CHECK(infer("SELECT * FROM read_csv('x.csv', header = true)").columns() == "*");
  CHECK(infer("SELECT * FROM a PIVOT (sum(price) FOR name IN (SELECT 'x'))").columns() == "*");
  CHECK(infer("SELECT * FROM t PIVOT (sum(price) FOR name IN ('x'))").columns() == "*");
  CHECK(infer("SELECT id FROM a FOR JSON PATH", "tsql", "CREATE TABLE a (id INT)").columns() == "*");
  CHECK(infer("SELECT * FROM t").result().gaps.front().reason.message == "the columns of t are not known");
}

TEST_CASE("a name that an unknown source may have gets no type from elsewhere") {
  CHECK(infer("SELECT 1 AS x, x AS y FROM t").columns() == "x INTEGER, y ?");
  CHECK(infer("SELECT (SELECT price FROM t) AS p FROM a").columns() == "p ?");
  CHECK(infer("SELECT price FROM a, t").columns() == "price DECIMAL(10, 2)");
}

TEST_CASE("a reference is broken only where every source is known") {
  CHECK(infer("SELECT nmae FROM a").errors() == "there is no column 'nmae' in a");
  CHECK(infer("SELECT nmae FROM a").result().errors.front().hint == "did you mean 'name'?");
  CHECK(infer("SELECT a.gone FROM a, t").errors() == "there is no column 'gone' in a");
  CHECK(infer("SELECT id FROM a, b").errors() == "column 'id' is in more than one source");
  CHECK(infer("SELECT id FROM a UNION SELECT * FROM b").errors() ==
        "this side of the set operation has 3 columns, and the other has 1");
  CHECK(infer("SELECT s.y FROM (SELECT {'x': 1} AS s)").errors() == "the struct has no field 'y'");
  for (const char* sql :
       {"SELECT gone AS gone FROM a", "SELECT 1 FROM a WHERE gone > 0", "SELECT 1 FROM a JOIN b ON gone = 1",
        "SELECT 1 FROM a JOIN b USING (name)", "SELECT 1 FROM a GROUP BY gone", "SELECT 1 FROM a ORDER BY gone",
        "SELECT * EXCLUDE (gone) FROM a", "SELECT rank() OVER (ORDER BY gone) FROM a",
        "SELECT date_trunc('day', day) FROM a", "SELECT 1 FROM a WHERE EXISTS (SELECT 1 FROM b WHERE gone = 1)",
        "WITH c AS (SELECT gone FROM a) SELECT 1 FROM c"}) {
    CHECK_MESSAGE(infer(sql).result().errors.size() == 1, sql);
  }
  for (const char* sql : {"SELECT gone FROM a, t", "SELECT (SELECT gone FROM a) FROM t", "SELECT rowid, a FROM a",
                          "SELECT name.upper() FROM a", "SELECT list_transform(tags, x -> x + id) FROM a",
                          "SELECT [x FOR x IN tags IF x > id] FROM a", "SELECT main.a.id FROM main.a",
                          "SELECT a.id FROM a, b GROUP BY id ORDER BY id", "WITH c AS (SELECT gone FROM a) SELECT 1",
                          "SELECT \"count_star()\" FROM (SELECT count(*) FROM a)", "SELECT {k: 1} FROM a",
                          "SELECT current_date, current_schema FROM a"}) {
    CHECK_MESSAGE(infer(sql).errors() == "", sql);
  }
  CHECK(infer("SELECT count FROM (SELECT count(*) FROM a) AS s", "postgres").columns() == "count BIGINT");
  CHECK(infer("SELECT id + 1 AS n FROM a WHERE n > 0", "postgres").errors() == "there is no column 'n' in a");
  CHECK(infer("SELECT DATEADD(day, 1, made) AS d FROM b", "snowflake", "CREATE TABLE b (made DATE)").columns() ==
        "d DATE");
}

TEST_CASE("BigQuery's structs and UNNEST") {
  const auto columns = [](std::string sql) {
    const Inference inference =
        infer(std::move(sql), "bigquery",
              "CREATE TABLE o (id INT64, code STRING(5), lines ARRAY<STRUCT<sku STRING, n INT64>>)");
    CHECK(inference.errors() == "");
    return inference.columns();
  };
  CHECK(columns("SELECT code, l.sku, n, place FROM o, UNNEST(lines) AS l WITH OFFSET AS place") ==
        "code STRING, sku STRING, n INT64, place INT64");
  CHECK(columns("SELECT l FROM o, UNNEST(lines) AS l") == "l STRUCT<sku STRING, n INT64>");
  CHECK(columns("SELECT x FROM UNNEST([1, 2.5]) AS x") == "x FLOAT64");
  CHECK(columns("SELECT STRUCT(id, 'a' AS k) AS s, lines[OFFSET(0)].n AS n FROM o") ==
        "s STRUCT<id INT64, k STRING>, n INT64");
  CHECK(columns("SELECT l.sku FROM o, o.lines AS l") == "sku STRING");
  CHECK(columns("SELECT ARRAY(SELECT AS STRUCT sku, n + 1 AS m FROM UNNEST(lines)) AS a FROM o") ==
        "a ARRAY<STRUCT<sku STRING, m INT64>>");
}

TEST_CASE("a string literal has its length on Redshift") {
  CHECK(infer("SELECT CASE WHEN f THEN 'tablet' ELSE 'tv' END AS device FROM t", "redshift", "").columns() ==
        "device VARCHAR(6)");
}

TEST_CASE("lineage names the columns that a value is computed from") {
  const Inference inference = infer(
      "WITH c AS (SELECT id, price * qty AS total FROM a JOIN b USING (id) WHERE name > '') "
      "SELECT total + id AS x, 1 AS k, t.z FROM c, t UNION ALL SELECT qty, 2, 3 FROM b");
  CHECK(lineage(inference.result().columns[0]) == "a.price b.qty a.id");
  CHECK(lineage(inference.result().columns[1]) == "");
  CHECK(lineage(inference.result().columns[2]) == "t.z");
}

TEST_CASE("a named window counts as if it were written in place") {
  const Inference inference =
      infer("SELECT sum(price) OVER v FROM a WINDOW w AS (PARTITION BY name), v AS (w ORDER BY id)");
  CHECK(lineage(inference.result().columns[0]) == "a.price a.name a.id");
  CHECK(infer("SELECT count(*) OVER w AS n FROM a WINDOW w AS (w)").columns() == "n BIGINT");
}

TEST_CASE("a name finds the declared table that shares the most parts with it") {
  constexpr std::string_view ddl = "CREATE TABLE db.s.t (a INT); CREATE TABLE t (b DATE); CREATE TABLE r.t (c INT)";
  CHECK(infer("FROM s.t", "duckdb", ddl).columns() == "a INTEGER");
  CHECK(infer("FROM db.r.t", "duckdb", ddl).columns() == "c INTEGER");
  CHECK(infer("FROM t", "duckdb", ddl).columns() == "b DATE");
}

TEST_CASE("the columns of a table whose name is computed may change with any model") {
  const auto key = [](const std::string& other) {
    const std::vector<Model> models{*read_model({"a.sql", "MODEL (name a); FROM query(getvariable('q'))"}),
                                    *read_model({"b.sql", "MODEL (name b); " + other})};
    return infer_models(ModelGraph(models), {})[0].hidden_key;
  };
  CHECK(key("SELECT 1 AS x") == key("select 1 as x"));
  CHECK(key("SELECT 1 AS x") != key("SELECT 1 AS y"));
}

TEST_CASE("each aggregate of the real engine is known as one") {
  // Both engines also list their window functions there.
  for (const auto& [engine, names] :
       {std::pair{"duckdb", "SELECT function_name FROM duckdb_functions() WHERE function_type = 'aggregate'"},
        {"postgres", "SELECT proname FROM pg_proc WHERE prokind = 'a'"}}) {
    if (!has_engine(engine)) continue;
    const ScratchDatabase database(engine);
    const std::string listed =
        database.rows(fmt::format("SELECT DISTINCT n FROM ({}) AS f (n) WHERE n !~ "
                                  "'.*rank.*|cume_dist|fill|(first|last|nth)_value|lag|lead|ntile|row_number'",
                                  names));
    Arena arena;
    for (const std::string_view name : detail::split(listed, '\n'))
      CHECK_MESSAGE(is_aggregate(Builder(arena).call(name, {}), database.dialect()), std::string(name));
  }
}

TEST_CASE("an unknown type's key follows its expression and inputs, and nothing else") {
  const auto key = [](std::string sql) { return infer(std::move(sql)).result().columns.front().type_key; };
  CHECK(key("SELECT udf(x) AS y FROM t") ==
        key("WITH c AS (SELECT x AS z, w FROM t WHERE w) SELECT (UDF(c.z)) AS y FROM c"));
  CHECK(key("SELECT udf(x) FROM t") != key("SELECT other(x) FROM t"));
  CHECK(key("SELECT udf(x) FROM t") != key("SELECT udf(y) FROM t"));
  CHECK(key("SELECT udf(x) FROM t") != key("SELECT udf(x) FROM u"));
  CHECK(key("SELECT udf(id) FROM a") != key("SELECT udf(id) FROM b"));
  const auto pivot = [&](std::string_view table) {
    return key(fmt::format("WITH c AS (FROM {}) SELECT x FROM (PIVOT c ON id USING count(*))", table));
  };
  CHECK(pivot("a") != pivot("b"));
  CHECK(key("SELECT x.f FROM t") != key("SELECT x.g FROM t"));
  CHECK(key("SELECT udf(s) FROM (SELECT id FROM a) AS s") != key("SELECT udf(s) FROM (SELECT id FROM b) AS s"));
}

TEST_CASE("a model that reads its own table keeps the types that it gives it") {
  const Result<Model> model = read_model({"m.sql",
                                          "MODEL (name s.m, kind INCREMENTAL_UNMANAGED);"
                                          "SELECT a.id, coalesce(a.price, own.price) AS price, own.id + 1 AS next "
                                          "FROM a LEFT JOIN s.m AS own USING (id)"});
  REQUIRE(model);
  const InferredColumns columns = infer_columns(*model, catalog_of(tables, *model->dialect));
  CHECK(columns.errors.empty());
  CHECK(type_text(columns.columns.at(1).type, *model->dialect) == "DECIMAL(10, 2)");
  CHECK(type_text(columns.columns.at(2).type, *model->dialect) == "INTEGER");
}

TEST_CASE("annotations give each node's type, and each star's columns") {
  const Dialect& dialect = *find_dialect("duckdb");
  const Inference query = infer("SELECT *, qty // 2 AS half FROM a JOIN b USING (id) WHERE half > 1");
  const detail::Annotations notes = detail::annotate(query.tree(), dialect, catalog_of(tables, dialect));
  const Select& select = *as<Select>(query.tree());
  CHECK(notes.type_of(as<Alias>(select.items[1])->value).kind == TypeKind::Int16);
  std::string star;
  for (const ScopeColumn& column : notes.stars.at(select.items[0]))
    star += fmt::format("{}.{} ", column.qualifier.text, column.name.text);
  CHECK(star == "a.id a.name a.price a.tags b.qty b.made ");
}

TEST_CASE("very long chains and very wide tables need no recursion") {
  std::string sum = "SELECT id";
  std::string branches = "SELECT 1 AS x";
  for (int i = 0; i < 200'000; ++i) {
    sum += "+id";
    branches += " UNION ALL SELECT 1";
  }
  CHECK(infer(sum + " AS total FROM a").columns() == "total INTEGER");
  CHECK(infer(branches + " UNION ALL SELECT 2.5").columns() == "x DECIMAL(11, 1)");

  std::string ddl = "CREATE TABLE wide (c0 INT";
  std::string list = "c0";
  for (int i = 1; i < 10'000; ++i) {
    ddl += fmt::format(", c{} INT", i);
    list += fmt::format(", c{}", i);
  }
  const Inference wide =
      infer(fmt::format("SELECT {0} FROM (SELECT * FROM wide JOIN wide AS w USING ({0}))", list), "duckdb", ddl + ")");
  CHECK(wide.result().columns.size() == 10'000);
  CHECK(lineage(wide.result().columns.back()) == "wide.c9999");
}

TEST_CASE("a static PIVOT or UNPIVOT has its engine's names") {
  CHECK(infer("FROM b PIVOT (sum(qty) AS s, max(qty) AS m FOR id IN (1, 2 AS two))").columns() ==
        "made DATE, 1_s HUGEINT, 1_m SMALLINT, two_s HUGEINT, two_m SMALLINT");
  CHECK(infer("FROM b UNPIVOT (n FOR part IN (qty, id))").columns() == "made DATE, part VARCHAR, n BIGINT");
  const std::string_view ddl = "CREATE TABLE s (g DATE, k VARCHAR(5), x FLOAT)";
  CHECK(infer("SELECT * FROM s PIVOT (max(x) FOR k IN ('a', 'b' AS b))", "snowflake", ddl).columns() ==
        "g DATE, 'a' FLOAT, b FLOAT");
  CHECK(infer("SELECT * FROM s UNPIVOT (n FOR part IN (x))", "snowflake", ddl).columns() ==
        "g DATE, k VARCHAR(5), part ?, n FLOAT");
  CHECK(infer("SELECT * FROM s PIVOT (max(x) FOR k IN (ANY))", "snowflake", ddl).columns() == "*");
  const Inference pivot = infer("FROM b PIVOT (sum(qty) FOR id IN (1, 2))");
  CHECK(lineage(pivot.result().columns[1]) == "b.qty b.id");
  CHECK(pivot.result().columns[1].definition != pivot.result().columns[2].definition);
}

}  // namespace sqlrewrite::test
