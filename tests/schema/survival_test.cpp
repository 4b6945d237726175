// What must outlive a migration: whatever is attached to the table, and its values if the script is cut.
#include <sqlrewrite/print.hpp>

#include <fmt/core.h>

#include <sqlrewrite/project/definitions.hpp>
#include "schema/helpers.hpp"
#include "support/database.hpp"

namespace sqlrewrite::test {
namespace {

struct Planned {
  /// A line for each.
  std::string losses;
  std::vector<std::string> statements;
  bool transactional = false;

  void run_on(const ScratchDatabase& database) const {
    database.execute("BEGIN");
    for (const std::string& statement : statements) database.execute(statement);
    database.execute("COMMIT");
  }
};

/// From the first table of a dump to the columns `after`, with every change allowed.
Planned plan_for(std::string_view engine, std::string_view before, std::string_view after, DiffOptions options = {},
                 void (*adjust)(TableSchema&) = nullptr) {
  const Dialect& dialect = engine_named(engine);
  Arena arena;
  const auto table_in = [&](std::string text) {
    return project::read_ddl(arena, std::make_shared<const SourceFile>(SourceFile{"t.sql", std::move(text)}), dialect)
        .tables.at(0);
  };
  TableSchema old = table_in(std::string(before));
  if (adjust != nullptr) adjust(old);
  const SchemaDiff diff = diff_tables(old, table_in(fmt::format("CREATE TABLE t ({})", after)), dialect, options);
  const Result<Migration> migration = migrate(arena, old, diff.changes, dialect);
  REQUIRE_MESSAGE(migration, migration.diagnostics.back().message);
  Planned planned{.transactional = migration->transactional};
  for (const Consequence& loss : migration->losses) {
    CHECK(loss.effect == Effect::LosesAttachment);
    planned.losses += loss.text + "\n";
  }
  for (Ref statement : migration->statements) planned.statements.push_back(print(statement, dialect));
  return planned;
}

TEST_CASE("what a migration cannot carry over is among its losses, and nothing else is") {
  struct Case {
    const char *engine, *before, *after;
    std::string_view loss;
  };
  for (const Case& change : std::initializer_list<Case>{
           {"postgres", "(a INT, b INT); CREATE INDEX i ON t (a, b)", "a INT", "index i would go with the column b"},
           {"postgres", "(a INT, b INT); CREATE INDEX i ON t (b); GRANT SELECT (b) ON t TO x", "a INT", ""},
           {"postgres", "(a INT, b INT, UNIQUE (a, b))", "a INT", "also covers a"},
           {"postgres", "(a INT CHECK (a > b), b INT)", "a INT", "CHECK (a > b)"},
           {"postgres", "(a INT GENERATED ALWAYS AS (b) STORED, b INT)", "a INT", "GENERATED"},
           {"postgres", "(a TEXT); ALTER TABLE t ALTER COLUMN a SET DEFAULT 'x'", "a INT", "its default 'x'"},
           {"postgres", "(a TEXT DEFAULT '5')", "a INT", ""},
           {"postgres", "(a DATE UNIQUE)", "a INT", "constraint UNIQUE"},
           {"postgres", "(a DATE NOT NULL)", "a INT NOT NULL", "NOT NULL"},
           {"mysql", "(a INT, b INT, KEY k (a, b))", "a INT", "constraint k"},
           {"duckdb", "(a INT, b INT, PRIMARY KEY (a, b))", "a INT", "PRIMARY KEY (a, b)"},
           {"duckdb", "(a INT, b INT PRIMARY KEY); COMMENT ON COLUMN t.b IS 'x'", "a INT", ""},
           {"duckdb", "(a INT, b INT UNIQUE, FOREIGN KEY (b) REFERENCES u (a))", "a INT", ""},
           {"redshift", "(a INT NOT NULL)", "a BIGINT", "NOT NULL"},
           {"redshift", "(a INT NOT NULL DEFAULT 0)", "a BIGINT", ""},
           {"redshift", "(a INT IDENTITY(1, 1))", "a BIGINT", "IDENTITY"},
           {"redshift", "(a INT IDENTITY(1, 1), b INT) DISTKEY (b)", "a INT, b BIGINT", "the counter of a"},
           {"redshift", "(a INT, b INT) SORTKEY (a, b)", "a INT", "SORTKEY"},
           {"redshift", "(a INT) DISTKEY (a); GRANT SELECT ON ALL TABLES IN SCHEMA s TO x", "a BIGINT", "GRANT"},
           {"snowflake", "(a INT, b INT) CLUSTER BY (a, b)", "a INT", "the key (a, b)"},
           {"bigquery", "(a DATE DEFAULT '2024-01-02')", "a DATETIME", ""},
           {"spark", "(a INT) USING parquet LOCATION 'file:/t'", "a BIGINT", "LOCATION"},
       }) {
    const std::string losses =
        plan_for(change.engine, std::string("CREATE TABLE t ") + change.before, change.after).losses;
    INFO(change.engine, " ", change.before, ": ", losses);
    CHECK(losses.empty() == change.loss.empty());
    CHECK(holds(losses, change.loss));
  }
}

TEST_CASE("what is not known of a table is not taken to be absent") {
  const auto losses = [](const char* engine, void (*adjust)(TableSchema&)) {
    return plan_for(engine, "CREATE TABLE t (a INT, b INT)", "a VARCHAR(20), b INT", {}, adjust).losses;
  };
  const auto unlisted = [](TableSchema& table) { table.lists_all_dependents = false; };
  CHECK(holds(losses("sqlite", unlisted), "not all known"));
  CHECK(losses("postgres", unlisted).empty());
  CHECK(holds(losses("sqlite",
                     [](TableSchema& t) {
                       t.dependents.push_back({Dependent::Kind::Other, {{"a tag"}}});
                     }),
              "a tag cannot be carried over"));
  CHECK(holds(losses("mysql", [](TableSchema& t) { t.columns[0].definition = nullptr; }), "definition is not known"));
  // A catalog lists an index once for each column.
  const auto indexed = [](TableSchema& table) {
    for (const TableColumn& c : table.columns) table.dependents.push_back({Dependent::Kind::Index, {{"i"}}, {c.name}});
  };
  CHECK(holds(plan_for("postgres", "CREATE TABLE t (a INT, b INT)", "a INT", {}, indexed).losses, "also covers a"));
}

TEST_CASE("a DuckDB rebuild keeps comments, defaults and indexes, under a column's new name") {
  if (!has_engine("duckdb")) return;
  constexpr std::string_view before =
      "CREATE TABLE t (a INT, b INT, c INT); CREATE INDEX by_a ON t (a); CREATE INDEX by_c ON t (c);"
      "ALTER TABLE t ALTER COLUMN b SET DEFAULT 4; COMMENT ON TABLE t IS 'all'; COMMENT ON COLUMN t.a IS 'It''s a';"
      "COMMENT ON INDEX by_a IS 'fast'; COMMENT ON INDEX by_c IS 'gone'";
  const ScratchDatabase database("duckdb");
  database.execute(
      "CREATE TABLE t (a INT, b INT DEFAULT 4, c INT); CREATE INDEX by_a ON t (a); INSERT INTO t VALUES (1, 2, 3)");
  const std::vector<ColumnRename> renames{{Name{"a"}, Name{"z"}}};
  const Planned planned = plan_for("duckdb", before, "z INT, b BIGINT", {renames});
  CHECK(planned.losses == "");
  planned.run_on(database);
  CHECK(database.rows("SELECT * FROM t") == "1|2\n");
  CHECK(database.rows("SELECT column_name, comment, column_default FROM duckdb_columns() WHERE table_name = 't'") ==
        "z|It's a|NULL\nb|NULL|4\n");
  CHECK(database.rows("SELECT t.comment, index_name, i.comment FROM duckdb_tables() AS t, duckdb_indexes() AS i") ==
        "all|by_a|fast\n");
}

TEST_CASE("a SQLite rebuild gives no key twice") {
  if (!has_engine("sqlite")) return;
  const std::string before = "CREATE TABLE t (id INTEGER PRIMARY KEY AUTOINCREMENT, v INT)";
  for (const char* deleted : {"id > 1", "TRUE"}) {
    const ScratchDatabase database("sqlite");
    database.execute(before + "; INSERT INTO t VALUES (1, 1), (7, 1); DELETE FROM t WHERE " + deleted);
    const Planned planned = plan_for("sqlite", before, "id INTEGER, v TEXT");
    CHECK(planned.losses == "");
    planned.run_on(database);
    CHECK(database.rows("INSERT INTO t (v) VALUES ('x') RETURNING id") == "8\n");
  }
}

TEST_CASE("grants, comments, policies and indexes come back on a new table or column") {
  if (!has_engine("postgres")) return;
  const std::string attached =
      "; GRANT SELECT ON TABLE t TO PUBLIC; GRANT UPDATE (a) ON t TO PUBLIC; COMMENT ON COLUMN t.a IS 'kept';"
      "CREATE POLICY own ON t USING (b > 0); ALTER TABLE t ENABLE ROW LEVEL SECURITY; CREATE INDEX i ON t (a)";
  const std::string state =
      "SELECT relacl, relrowsecurity, attacl, col_description(c.oid, attnum), polname, to_regclass('i') FROM pg_class "
      "AS c, pg_attribute, pg_policy WHERE relname = 't' AND attrelid = c.oid AND polrelid = c.oid AND attname = 'a'";
  const std::string before = "CREATE TABLE t (a INT, b INT)" + attached;
  // PostgreSQL takes the statements with which Redshift rebuilds a table, as it must for a column with an index.
  for (const auto& [engine, after] : {std::pair{"redshift", "a BIGINT, b INT"}, {"postgres", "a DATE, b INT"}}) {
    const std::string shown = engine;
    CAPTURE(shown);
    const ScratchDatabase database("postgres");
    database.execute(before);
    const std::string was = database.rows(state);
    REQUIRE(holds(was, "kept"));
    const Planned planned = plan_for(engine, before, after);
    CHECK(planned.losses == "");
    planned.run_on(database);
    CHECK(database.rows(state) == was);
  }
}

TEST_CASE("a foreign key outlives a column of the name that it points at") {
  const Planned planned =
      plan_for("duckdb", "CREATE TABLE t (id INT UNIQUE, owner INT REFERENCES u (id))", "owner INT");
  CHECK(holds(planned.statements.at(1), "owner INT REFERENCES u (id)"));
}

TEST_CASE("a Redshift rebuild makes the other retypes too, and keeps its transaction") {
  const Planned planned = plan_for("redshift", "CREATE TABLE t (a VARCHAR(5), b INT, c INT NOT NULL) DISTKEY (b)",
                                   "a VARCHAR(9), b BIGINT, c BIGINT");
  CHECK(planned.transactional);
  CHECK(planned.losses == "");
  CHECK(holds(planned.statements.at(1), "a VARCHAR(9), b BIGINT, c BIGINT NOT NULL"));
}

/// Runs the first statements, as a client that stops at an error.
void run_first(const ScratchDatabase& database, const Planned& planned, std::size_t count) {
  try {
    for (const std::string& statement : std::span(planned.statements).first(count)) database.execute(statement);
  } catch (const tool::DatabaseError&) {
    return database.disconnect();
  }
  database.disconnect();
}

TEST_CASE("on MySQL a value that does not convert stops the script where NULL cannot take its place") {
  if (!has_engine("mysql")) return;
  for (const std::string before :
       {"CREATE TABLE t (v CHAR(9) NOT NULL)", "CREATE TABLE t (v CHAR(9) NOT NULL UNIQUE)"}) {
    const ScratchDatabase database("mysql");
    database.execute(before);
    database.execute("INSERT INTO t VALUES ('12'), ('abc')");
    const Planned planned = plan_for("mysql", before, "v INT NOT NULL");
    CHECK_THROWS_WITH(planned.run_on(database), doctest::Contains("v is NOT NULL"));
    database.disconnect();
    CHECK(database.rows("SELECT * FROM t ORDER BY v") == "12\nabc\n");
    database.execute("DELETE FROM t WHERE v = 'abc'");
    planned.run_on(database);
    CHECK(database.rows("SELECT v + 1 FROM t") == "13\n");
  }
}

TEST_CASE("wherever a script with no transaction is cut, and then run again, some column has the values") {
  struct Script {
    /// The statements of `dialect` run on `engine`, which takes them.
    const char *engine, *dialect, *columns, *after;
  };
  for (const Script& script : std::initializer_list<Script>{
           {"mysql", "mysql", "id INT, v VARCHAR(9)", "id BIGINT, v INT, w INT"},
           {"mysql", "mysql", "id INT, v VARCHAR(9), v__sqlrewrite_new INT", "id INT, v INT"},
           {"mysql", "mysql", "id INT, v VARCHAR(9), KEY k (v)", "id INT, v INT"},
           {"mysql", "spark", "id INT, v INT", "id INT, v DOUBLE"},
           {"postgres", "redshift", "id VARCHAR(5), v INT", "id VARCHAR(9), v BIGINT"},
           {"postgres", "redshift", "id VARCHAR(5), v INT, v__sqlrewrite_new BIGINT", "id VARCHAR(9), v BIGINT"},
           {"postgres", "spark", "id INT, v INT", "id INT, v BIGINT"},
       }) {
    if (!has_engine(script.engine)) continue;
    const ScratchDatabase database(script.engine);
    const std::string before = fmt::format("CREATE TABLE t ({})", script.columns);
    const Planned planned = plan_for(script.dialect, before, script.after);
    REQUIRE_FALSE(planned.transactional);
    const auto holders = [&] {
      int count = 0;
      for (const char* table : {"t", "t__sqlrewrite_new", "t__sqlrewrite_old"}) {
        const auto found = database.connection().find_table(std::vector{Name{table}});
        for (const tool::DatabaseColumn& column : found.value_or(tool::DatabaseTable{}).columns) {
          count += database.rows(fmt::format("SELECT {} FROM {}", column.name, table)) == "12\n" ? 1 : 0;
        }
      }
      return count;
    };
    const std::size_t length = planned.statements.size();
    for (std::size_t cut = 1; cut <= length; ++cut) {
      for (std::size_t again = 0; again <= length; ++again) {
        INFO(script.dialect, " ", before, ": ", cut, " statements, then ", again);
        database.execute("DROP TABLE IF EXISTS t, t__sqlrewrite_new, t__sqlrewrite_old");
        database.execute(before);
        database.execute("INSERT INTO t (id, v) VALUES (1, 12)");
        run_first(database, planned, cut);
        run_first(database, planned, again);
        CHECK(holders() > 0);
        if (cut == length && again == 0) CHECK(holders() == 1);
      }
    }
  }
}

}  // namespace
}  // namespace sqlrewrite::test
