// Enums, domains, composites and generated columns: in dumps, and under `run`.
#include <sqlrewrite/parse.hpp>

#include <fmt/core.h>

#include "schema/helpers.hpp"
#include "support/database.hpp"
#include "text.hpp"

namespace sqlrewrite::test {
namespace {

struct TypeCase {
  /// The statements before the table, and the type of its column `v`.
  std::string_view old_types, old_column, new_types, new_column;
  std::string_view values;
  /// What the refusal says; empty if the change is safe.
  std::string_view refusal;
  /// The values afterwards, and last that of a row that takes the default.
  std::string_view kept;
};

void run_script(const ScratchDatabase& database, std::string_view script) {
  for (StatementReader reader(script, database.dialect(), {.macros = MacroMode::Off}); reader.next();) {
    database.execute(script.substr(reader.span().begin, reader.span().end - reader.span().begin));
  }
}

void check_on(const std::string& engine, const TypeCase& change) {
  const std::string before = fmt::format("{}; CREATE TABLE t (id INT, v {});", change.old_types, change.old_column);
  const std::string after = fmt::format("{}; CREATE TABLE t (id INT, v {});", change.new_types, change.new_column);
  INFO(before, " to ", after);
  CHECK(diff_texts(after, after, engine).out.empty());
  const Outcome asked = diff_texts(before, after, engine);
  CHECK_MESSAGE(asked.code == (change.refusal.empty() ? 0 : 1), asked.err);
  CHECK_MESSAGE(holds(asked.err, change.refusal), asked.err);

  const ScratchDatabase database(engine);
  run_script(database, before);
  int id = 0;
  for (const std::string_view value : detail::split(change.values, '|')) {
    database.execute(fmt::format("INSERT INTO t VALUES ({}, {})", ++id, value));
  }
  const Outcome allowed = diff_texts(before, after, engine, {"--on-destructive-change", "allow"});
  INFO(allowed.out, allowed.err);
  CHECK(!allowed.out.empty());
  CHECK_NOTHROW(run_script(database, allowed.out));
  database.disconnect();
  database.execute("INSERT INTO t (id) VALUES (99)");
  CHECK(database.rows("SELECT v FROM t ORDER BY id") == change.kept);
  if (engine == "postgres")
    CHECK(database.rows("SELECT typname FROM pg_type WHERE typname LIKE '%sqlrewrite%'").empty());
}

TEST_CASE("a change through a PostgreSQL type of the user's is judged by its definition, and keeps what fits") {
  if (!has_engine("postgres")) return;
  constexpr std::string_view ab = "CREATE TYPE e AS ENUM ('a', 'b''s')";
  constexpr std::string_view pair = "CREATE TYPE c AS (x INT, y TEXT)";
  constexpr std::string_view positive = "CREATE DOMAIN d AS INT CHECK (VALUE > 0)";
  for (const TypeCase& change : std::initializer_list<TypeCase>{
           {ab, "e DEFAULT 'a'::e", "CREATE TYPE e AS ENUM ('a')", "e", "'a'|'b''s'", "lacks a label", "a\nNULL\na\n"},
           {ab, "e", "CREATE TYPE e AS ENUM ('z', 'a', 'b''s', 'c')", "e", "'b''s'", "", "b's\nNULL\n"},
           {ab, "e", "CREATE TYPE e AS ENUM ('b''s', 'a')", "e", "'a'", "", "a\nNULL\n"},
           {ab, "e", "CREATE TYPE e AS ENUM ('a'); ALTER TYPE e ADD VALUE 'b''s'; ALTER TYPE e ADD VALUE 'c' AFTER 'a'",
            "e", "'a'", "", "a\nNULL\n"},
           {ab, "e", "CREATE TYPE e AS ENUM ('a', 'b''s'); ALTER TYPE e RENAME VALUE 'a' TO 'z'", "e", "'a'", "'a'",
            "NULL\nNULL\n"},
           {ab, "e DEFAULT 'a'", R"(CREATE TYPE public."Interval" AS ENUM ('c', 'a', 'b''s'))", R"("Interval")",
            "'b''s'", "", "b's\na\n"},
           {ab, "e[] DEFAULT '{}'", "CREATE TYPE f AS ENUM ('a', 'b''s', 'c')", "f[]", "'{a,b''s}'", "",
            "{a,b's}\n{}\n"},
           {ab, "e[]", "CREATE TYPE e AS ENUM ('a')", "e[]", "'{a}'|'{b''s}'", "lacks a label", "{a}\nNULL\nNULL\n"},
           {ab, "e", "", "VARCHAR(3)", "'b''s'", "", "b's\nNULL\n"},
           {ab, "e", "", "VARCHAR(2)", "'a'|'b''s'", "length of 2", "a\nNULL\nNULL\n"},
           {"", "TEXT", ab, "e", "'a'|'q'", "only the texts", "a\nNULL\nNULL\n"},
           {positive, "d DEFAULT 4", "", "BIGINT", "5", "", "5\n4\n"},
           {positive, "d", "", "SMALLINT", "5|70000", "ends at", "5\nNULL\nNULL\n"},
           {positive, "d[]", "", "BIGINT[]", "'{5}'", "", "{5}\nNULL\n"},
           {"", "INT", positive, "d", "5|-1", "CHECK (VALUE > 0)", "5\nNULL\nNULL\n"},
           {positive, "d", "CREATE DOMAIN d BIGINT DEFAULT 7 CONSTRAINT k CHECK ((value > 0))", "d", "5", "", "5\n7\n"},
           {positive, "d", "CREATE DOMAIN d INT CHECK (VALUE > 0); ALTER DOMAIN d ADD CHECK (VALUE < 9)", "d", "5|10",
            "VALUE < 9", "5\nNULL\nNULL\n"},
           {"CREATE DOMAIN d AS VARCHAR(5)", "d", "CREATE DOMAIN d AS VARCHAR(2)", "d", "'ab'|'abc'", "length of 2",
            "ab\nNULL\nNULL\n"},
           {pair, "c", "CREATE TYPE c AS (y TEXT, z DATE, x BIGINT)", "c", "(1, 'p')|(2, NULL)|NULL", "",
            "(p,,1)\n(,,2)\nNULL\nNULL\n"},
           {pair, "c", "CREATE TYPE c AS (x INT, y TEXT); ALTER TYPE c DROP ATTRIBUTE y", "c", "(1, 'p')",
            "drops the field y", "(1)\nNULL\n"},
           {pair, "c[]", "CREATE TYPE c AS (x BIGINT, y TEXT)", "c[]", R"x('{"(1,p)"}')x", "", "{\"(1,p)\"}\nNULL\n"},
           {pair, "c[]", "CREATE TYPE k AS (y TEXT, x INT)", "k[]", R"x('{"(1,2)"}')x", "every value", "NULL\nNULL\n"},
           {"CREATE TYPE e AS ENUM ('a'); CREATE TYPE c AS (x e)", "c",
            "CREATE TYPE e AS ENUM ('a', 'b'); CREATE TYPE c AS (x e)", "c", "ROW('a')", "", "(a)\nNULL\n"},
           {"", "TEXT[] DEFAULT '{}'::TEXT[]", "", "INT[]", "'{1}'", "only the texts", "{1}\n{}\n"},
           {"", "INT DEFAULT 1", "", "INT GENERATED ALWAYS AS (id * 2) STORED", "7", "computed values", "2\n198\n"},
       }) {
    check_on("postgres", change);
  }
}

TEST_CASE("on DuckDB a user's type stands for its definition") {
  if (!has_engine("duckdb")) return;
  constexpr std::string_view ab = "CREATE TYPE e AS ENUM ('a', 'b')";
  for (const TypeCase& change : std::initializer_list<TypeCase>{
           {ab, "e", "CREATE TYPE e AS ENUM ('a')", "e", "'a'|'b'", "lacks a label", "a\nNULL\nNULL\n"},
           {ab, "e[]", "CREATE TYPE f AS ENUM ('c', 'b', 'a')", "f[]", "['b']", "", "[b]\nNULL\n"},
           {"", "STRUCT(x INT, y ENUM('a'))", "", "STRUCT(x BIGINT, y ENUM('a'))", "(1, 'a')", "",
            "{'x': 1, 'y': a}\nNULL\n"},
           {"CREATE TYPE d AS INT", "d", "CREATE TYPE d AS TINYINT", "d", "1|300", "ends at", "1\nNULL\nNULL\n"},
           {"CREATE TYPE c AS STRUCT(x INT, y INT)", "c", "CREATE TYPE c AS STRUCT(y INT)", "c", "(1, 2)",
            "drops the field x", "{'y': 2}\nNULL\n"},
           {"", "INT", "", "INT GENERATED ALWAYS AS (id * 2)", "7", "computed values", "2\n198\n"},
       }) {
    check_on("duckdb", change);
  }
}

TEST_CASE("MySQL's ENUM and SET keep their labels in any order, and lose only the values that have a lost one") {
  if (!has_engine("mysql")) return;
  for (const TypeCase& change : std::initializer_list<TypeCase>{
           {"", "ENUM('a', 'b')", "", "ENUM('c', 'b', 'a')", "'a'|'b'", "", "a\nb\nNULL\n"},
           {"", "ENUM('a', 'b')", "", "ENUM('b')", "'a'|'b'", "lacks a label", "NULL\nb\nNULL\n"},
           {"", "SET('a', 'b')", "", "SET('c', 'b', 'a')", "'a,b'|'a'", "", "b,a\na\nNULL\n"},
           {"", "SET('a', 'b')", "", "SET('b')", "'a,b'|'b'|''", "lacks a label", "NULL\nb\n\nNULL\n"},
           {"", "SET('a', 'b') NOT NULL, KEY (v)", "", "SET('b')", "'a,b'|'b'", "lacks a label", "NULL\nb\nNULL\n"},
       }) {
    check_on("mysql", change);
  }
}

TEST_CASE("tables that share a type all move to its new definition, which keeps its comment") {
  if (!has_engine("postgres")) return;
  const auto dump = [](std::string_view labels) {
    return fmt::format(
        "CREATE TYPE e AS ENUM ({}); COMMENT ON TYPE e IS 'It''s ours'; CREATE TABLE t (v e); CREATE TABLE u (v e[]);",
        labels);
  };
  const ScratchDatabase database("postgres");
  database.execute(dump("'a', 'b'") + "INSERT INTO t VALUES ('a'); INSERT INTO u VALUES ('{a}')");
  database.execute(diff_texts(dump("'a', 'b'"), dump("'a'"), "postgres", {"--on-destructive-change", "allow"}).out);
  CHECK(database.rows("SELECT t.v, u.v, pg_typeof(u.v), enum_range(t.v), obj_description(pg_typeof(t.v)) FROM t, u") ==
        "a|{a}|e[]|{a}|It's ours\n");
}

TEST_CASE("a type that changed in a way that has no rule is never no change") {
  const auto dump = [](std::string_view types) { return fmt::format("{}; CREATE TABLE t (v r)", types); };
  const std::string range = dump("CREATE TYPE r AS RANGE (subtype = int8)");
  CHECK(diff_texts(range, dump("CREATE TYPE r AS RANGE\n  (subtype = int8)"), "postgres").err.empty());
  for (const char* types : {"CREATE TYPE r AS RANGE (subtype = int4)", "CREATE TYPE r AS ENUM ('a')",
                            "CREATE TYPE r AS RANGE (subtype = int8); ALTER TYPE r SET (storage = plain)"}) {
    CHECK_MESSAGE(diff_texts(range, dump(types), "postgres").code == 1, types);
  }
  const std::string cycle = dump("CREATE TYPE r AS (x INT); ALTER TYPE r ADD ATTRIBUTE y r[]");
  CHECK(diff_texts(dump("CREATE TYPE r AS (x INT)"), cycle, "postgres").code == 1);
  CHECK(holds(diff_texts(dump(""), range, "postgres").err, "v is not checked"));
}

TEST_CASE("a generated column changes only with its formula") {
  const auto table = [](std::string_view formula) {
    return fmt::format("CREATE TABLE t (a INT, b INT GENERATED ALWAYS AS ({}) STORED)", formula);
  };
  CHECK(diff_texts(table(R"((("a" + 1) * 2))"), table("(A + 1) * 2"), "postgres").code == 0);
  CHECK(diff_texts(table("(a + 1) * 2"), table("a + 1 * 2"), "postgres").code == 1);
  const std::string csv = "column_name,data_type,is_nullable,generation_expression\na,integer,YES,\nb,integer,YES,";
  CHECK(diff_texts(csv + "(a * 2)\n", table("a * 2"), "postgres").code == 0);
  CHECK(diff_texts(csv + "\n", table("a * 2"), "postgres").code == 1);
}

Outcome run_selecting(const ScratchDatabase& database, std::string_view kind, std::string_view items, int day) {
  const TempFolder folder;
  const std::string model =
      fmt::format("MODEL (name t, dialect {}, kind {});\nSELECT {} FROM src", database.dialect().name, kind, items);
  database.disconnect();
  return run_cli({"run", folder.write("t.sql", model), "--db", database.url(), "--execution-time",
                  fmt::format("2024-01-0{}", day)});
}

std::string column_types(const ScratchDatabase& database, std::string_view table, std::size_t count) {
  std::vector<tool::DatabaseColumn> columns =
      database.connection().find_table(std::vector{Name{table}}).value().columns;
  columns.resize(count);
  std::string types;
  for (const tool::DatabaseColumn& column : columns) types += column.type + "\n";
  return types;
}

TEST_CASE("an unchanged model over a user's types loads again and again, and its table keeps them") {
  struct Source {
    const char* engine;
    const char* statements;
  };
  for (const Source& source : std::initializer_list<Source>{
           {"postgres",
            R"x(CREATE SCHEMA "Odd"; CREATE TYPE "Odd"."It's" AS ENUM ('a', 'b'); CREATE TYPE "Interval" AS ENUM ('a');
               CREATE TYPE e AS ENUM ('a', 'b'); CREATE DOMAIN d AS INT NOT NULL CHECK (VALUE > 0);
               CREATE DOMAIN doc AS JSON; CREATE DOMAIN code AS VARCHAR(3); CREATE DOMAIN codes AS code[];
               CREATE TYPE c AS (x d, y e); CREATE TYPE cj AS (j JSON); CREATE TYPE r AS RANGE (subtype = float8);
               CREATE EXTENSION hstore; CREATE EXTENSION citext SCHEMA "Odd"; CREATE EXTENSION cube;
               CREATE TABLE src (id d, v e, o "Odd"."It's", i "Interval", es e[], ds d[], n d, j doc, k code, ks codes,
                 c c, cs c[], cj cj, r r, h hstore, ci "Odd".citext, cu cube);
               INSERT INTO src VALUES (1, 'a', 'a', 'a', '{a}', '{1}', 1, '{}', 'x', '{x}', (1, NULL), '{"(1,a)"}',
                 ROW('{}'), '[1,2]', 'a=>1', 'X', '(1,2)'))x"},
           {"duckdb",
            R"(CREATE SCHEMA odd; CREATE TYPE odd."It's" AS ENUM ('a', 'b''s'); CREATE TYPE e AS ENUM ('a', 'b');
               CREATE TYPE d AS INT; CREATE TYPE c AS STRUCT(x d, y e);
               CREATE TABLE src (id d, v e, o odd."It's", es e[], c c, cs c[], u UNION(n INT, s TEXT));
               INSERT INTO src VALUES (1, 'a', 'b''s', ['a'], (1, 'a'), [(1, 'a')], 2))"},
           {"mysql",
            "CREATE TABLE src (id INT, v ENUM('a', 'b'), o ENUM('it''s', 'A,b'), s SET('x', 'y')) "
            "SELECT 1 AS id, 'a' AS v, 'it''s' AS o, 'x,y' AS s"},
       }) {
    if (!has_engine(source.engine)) continue;
    const ScratchDatabase database(source.engine);
    database.execute(source.statements);
    const std::size_t count = database.connection().find_table(std::vector{Name{"src"}}).value().columns.size();
    for (const auto& [kind, values] : std::initializer_list<std::pair<const char*, const char*>>{
             {"INCREMENTAL_UNMANAGED", "a\na\nb\n"},
             {"INCREMENTAL_BY_UNIQUE_KEY (unique_key id)", "b\n"},
             {"SCD_TYPE_2_BY_COLUMN (unique_key id, columns *)", "a\nb\n"}}) {
      const std::string shown = source.engine + std::string(" ") + kind;
      INFO(shown);
      database.execute("DROP TABLE IF EXISTS t");
      for (int day = 1; day <= 3; ++day) {
        database.execute(day < 3 ? "UPDATE src SET v = 'a'" : "UPDATE src SET v = 'b'");
        const Outcome outcome = run_selecting(database, kind, "*", day);
        CHECK_MESSAGE(outcome.code == 0, outcome.err);
        CHECK_FALSE_MESSAGE(holds(outcome.out + outcome.err, " to "), outcome.out, outcome.err);
      }
      CHECK(database.rows("SELECT v FROM t ORDER BY v") == values);
      CHECK(column_types(database, "t", count) == column_types(database, "src", count));
    }
  }
}

TEST_CASE("`run` widens from enum to enum and from a domain to its base, and refuses to narrow") {
  for (const std::string engine : {"postgres", "duckdb"}) {
    if (!has_engine(engine)) continue;
    CAPTURE(engine);
    const ScratchDatabase database(engine);
    database.execute(engine == "postgres" ? "CREATE DOMAIN d AS INT CHECK (VALUE > 0)" : "CREATE TYPE d AS INT");
    database.execute(
        "CREATE TYPE e AS ENUM ('a', 'b'); CREATE TYPE wider AS ENUM ('c', 'b', 'a');"
        "CREATE TYPE fewer AS ENUM ('a'); CREATE TABLE src (n d, v e); INSERT INTO src VALUES (1, 'b')");
    const auto load = [&](std::string_view items) {
      return run_selecting(database, "INCREMENTAL_UNMANAGED", items, 1);
    };
    CHECK(load("n, v").code == 0);
    const Outcome widened = load("CAST(-n AS INT) AS n, CAST('c' AS wider) AS v");
    CHECK_MESSAGE(widened.code == 0, widened.err);
    const Outcome narrowed = load("n, CAST('a' AS fewer) AS v");
    CHECK(narrowed.code == 1);
    CHECK_MESSAGE(holds(narrowed.err, "2 rows would lose a value"), narrowed.err);
    // The table's integers have room for a domain's.
    CHECK(load("n, CAST('a' AS wider) AS v").code == 0);
    CHECK(database.rows("SELECT n, v FROM t ORDER BY v") == "-1|c\n1|b\n1|a\n");
  }
}

}  // namespace
}  // namespace sqlrewrite::test
