#include <doctest/doctest.h>
#include <array>

#include "support/database.hpp"

namespace sqlrewrite::test {
namespace {

using tool::DatabaseError;

std::optional<tool::DatabaseTable> find(const ScratchDatabase& database, std::initializer_list<Name> name) {
  return database.connection().find_table(name);
}

bool is_built_in(const std::string& engine) { return engine == "duckdb" || engine == "postgres" || engine == "sqlite"; }

TEST_CASE("a query gives names, text and NULL") {
  for (const std::string& engine : engines()) {
    CAPTURE(engine);
    const ScratchDatabase database(engine);
    const tool::QueryResult result = database.execute("SELECT 1 AS a, '' AS b, NULL AS c, 'é😀' AS d, 1.5 AS e");
    CHECK(result.columns == std::vector<std::string>{"a", "b", "c", "d", "e"});
    CHECK(result.rows == std::vector<tool::Row>{{"1", "", std::nullopt, "é😀", "1.5"}});
    CHECK(result.affected == 0);
    const std::string long_text(10'000, 'x');
    CHECK(database.rows("SELECT '" + long_text + "'") == long_text + "\n");
  }
}

TEST_CASE("a refused statement leaves the connection usable") {
  for (const std::string& engine : engines()) {
    CAPTURE(engine);
    const ScratchDatabase database(engine);
    CHECK_THROWS_WITH_AS(database.execute("SELECT * FROM absent"), doctest::Contains("absent"), DatabaseError);
    CHECK_THROWS_AS(database.execute("SELEC 1"), DatabaseError);
    CHECK(database.rows("SELECT 2") == "2\n");
  }
}

TEST_CASE("a script counts its last statement, and closing rolls back") {
  for (const std::string& engine : engines()) {
    if (!is_built_in(engine)) continue;
    CAPTURE(engine);
    const ScratchDatabase database(engine);
    CHECK(database.execute("CREATE TABLE t (a INT); INSERT INTO t VALUES (1), (2), (3); -- end").affected == 3);
    CHECK(database.execute("CREATE TABLE u (a INT)").affected == 0);
    CHECK(database.execute("-- nothing").rows.empty());
    CHECK(database.rows("SELECT 1; SELECT 2") == "2\n");
    CHECK(database.execute("BEGIN; DELETE FROM t WHERE a > 1").affected == 2);
    database.disconnect();
    CHECK(database.rows("SELECT count(*) FROM t") == "3\n");
  }
}

TEST_CASE("a table's columns come with types, NOT NULL and defaults") {
  for (const std::string& engine : engines()) {
    if (!is_built_in(engine)) continue;
    CAPTURE(engine);
    const ScratchDatabase database(engine);
    database.execute(R"(CREATE TABLE "it's ""T" (id INTEGER NOT NULL, "Price" DECIMAL(10,2) DEFAULT 7);
                        CREATE VIEW v AS SELECT id FROM "it's ""T"; CREATE TEMP TABLE scrap (a INT); BEGIN)");
    CHECK_FALSE(find(database, {{"absent"}}));
    CHECK_FALSE(find(database, {{"nowhere"}, {"v"}}));
    CHECK_FALSE(find(database, {{"elsewhere"}, {"nowhere"}, {"v"}}));
    CHECK(find(database, {{"scrap"}}));
    CHECK(find(database, {{"V"}}).value().is_view);
    CHECK(find(database, {{engine == "postgres" ? "public" : "main"}, {"v"}}));

    const tool::DatabaseTable table = find(database, {{"it's \"T", true}}).value();
    CHECK_FALSE(table.is_view);
    REQUIRE(table.columns.size() == 2);
    CHECK(table.columns[0].not_null);
    CHECK_FALSE(table.columns[0].default_value);
    CHECK(table.columns[1].name == "Price");
    CHECK(table.columns[1].type == (engine == "postgres" ? "numeric(10,2)" : "DECIMAL(10,2)"));
    CHECK(table.columns[1].default_value == "7");

    const auto described = database.connection().describe(R"(SELECT "Price", id AS "Price" FROM "it's ""T")");
    REQUIRE(described.size() == 2);
    CHECK(described[0].type == table.columns[1].type);
    CHECK(described[1].name == "Price");
  }
}

TEST_CASE("every engine finds its tables and views, and spells a query's types as a table's") {
  for (const std::string& engine : engines()) {
    CAPTURE(engine);
    const ScratchDatabase database(engine);
    const std::string schema = engine == "sqlite" ? "main" : "shop";
    const std::string storage = engine == "clickhouse" ? " ENGINE = MergeTree ORDER BY tuple()" : "";
    CHECK_FALSE(find(database, {{schema}, {"orders"}}));
    if (engine != "sqlite") database.execute(engine == "clickhouse" ? "CREATE DATABASE shop" : "CREATE SCHEMA shop");
    database.execute("CREATE TABLE " + schema + ".orders (id BIGINT, price DECIMAL(10, 2))" + storage);
    database.execute("CREATE VIEW " + schema + ".prices AS SELECT price FROM " + schema + ".orders");
    CHECK_FALSE(find(database, {{"absent"}}));
    CHECK_FALSE(find(database, {{schema}, {"it's \\ absent", true}}));
    CHECK(find(database, {{schema}, {"prices"}}).value().is_view);

    const tool::DatabaseTable table = find(database, {{schema}, {"orders"}}).value();
    const auto described = database.connection().describe("SELECT id, price FROM " + schema + ".orders");
    CHECK_FALSE(table.is_view);
    REQUIRE(table.columns.size() == 2);
    REQUIRE(described.size() == 2);
    for (std::size_t i = 0; i < 2; ++i) {
      CHECK(described[i].name == table.columns[i].name);
      CHECK(described[i].type == table.columns[i].type);
    }
    CHECK(described[1].type.find("(10,") != std::string::npos);
  }
}

TEST_CASE("a view whose table is gone is still found") {
  for (const std::string engine : {"duckdb", "sqlite"}) {
    if (!has_engine(engine)) continue;
    const ScratchDatabase database(engine);
    database.execute("CREATE TABLE t (a INT); CREATE VIEW v AS SELECT a FROM t; DROP TABLE t; BEGIN");
    CHECK(find(database, {{"v"}}).value().is_view);
    CHECK(database.rows("SELECT 1") == "1\n");
  }
}

TEST_CASE("DuckDB writes every type as text, in UTC") {
  if (!has_engine("duckdb")) return;
  const ScratchDatabase database("duckdb");
  CHECK(
      database.rows("SELECT [1, NULL], {'a': 'it''s'}, TIMESTAMPTZ '2024-01-01 02:00:00+02', 1.50, NULL::UUID; -- x") ==
      "[1, NULL]|{'a': 'it\\'s'}|2024-01-01 00:00:00+00|1.50|NULL\n");
  CHECK(database.rows("SELECT true, 0.1::DOUBLE, DATE '2024-02-29', TIMESTAMP '2024-01-01 00:00:00.5'") ==
        "true|0.1|2024-02-29|2024-01-01 00:00:00.5\n");
  CHECK(database.execute("SELECT [1] AS a, 2 AS a").columns == std::vector<std::string>{"a", "a"});
  CHECK_THROWS_AS(database.execute("SELECT 1; SELECT [1]"), DatabaseError);
  CHECK(database.rows("SELECT current_setting('autoinstall_known_extensions')") == "false\n");
}

TEST_CASE("SQLite does not read a missing quoted column as a string") {
  if (!has_engine("sqlite")) return;
  CHECK_THROWS_AS(ScratchDatabase("sqlite").execute(R"(SELECT "absent")"), DatabaseError);
}

TEST_CASE("a wait for a PostgreSQL lock is reported once, with who holds it, and a slow statement is not") {
  if (!has_engine("postgres")) return;
  const ScratchDatabase holder("postgres");
  holder.execute("CREATE TABLE t (a INT)");
  const std::string process = holder.execute("SELECT pg_backend_pid()").rows.at(0)[0].value();
  std::vector<std::string> said;
  bool lets_go = false;
  const auto waiter = tool::connect(holder.url(), {.on_wait = [&](std::string message) {
                                      said.push_back(std::move(message));
                                      if (lets_go) holder.execute("COMMIT");
                                    }});
  waiter->execute("SELECT pg_sleep(1.2)");
  CHECK(said.empty());

  holder.execute("BEGIN; LOCK TABLE t");
  waiter->execute("SET lock_timeout = 2500");
  std::optional<DatabaseError::Kind> kind;
  try {
    waiter->execute("SELECT 1; ALTER TABLE t ADD COLUMN b INT");
  } catch (const DatabaseError& error) {
    kind = error.kind;
  }
  CHECK(kind == DatabaseError::Kind::LockTimeout);
  REQUIRE(said.size() == 1);
  CHECK_MESSAGE(said[0].find("process " + process + " (") != std::string::npos, said[0]);

  lets_go = true;
  waiter->execute("RESET lock_timeout");
  CHECK(waiter->describe("SELECT a FROM t;").at(0).type == "integer");
  CHECK(said.size() == 2);
  CHECK_THROWS_AS(waiter->execute("COPY t FROM STDIN"), DatabaseError);
  CHECK(waiter->execute("SELECT 1").rows.size() == 1);
}

TEST_CASE("read-only access neither creates nor changes a file") {
  for (const std::string engine : {"duckdb", "sqlite"}) {
    if (!has_engine(engine)) continue;
    CAPTURE(engine);
    const ScratchDatabase database(engine);
    const tool::ConnectOptions read_only{.access = tool::Access::ReadOnly};
    CHECK_THROWS_WITH_AS(tool::connect(database.url(), read_only), doctest::Contains("does not exist"), DatabaseError);
    database.execute("CREATE TABLE t (a INT)");
    CHECK(tool::connect(database.url(), read_only)->execute("SELECT 1 FROM t").rows.empty());
    database.disconnect();
    const auto reader = tool::connect(database.url(), read_only);
    CHECK_THROWS_AS(reader->execute("INSERT INTO t VALUES (1)"), DatabaseError);
    CHECK_NOTHROW(reader->execute("CREATE TEMP TABLE scrap AS SELECT * FROM t"));
  }
}

}  // namespace
}  // namespace sqlrewrite::test
