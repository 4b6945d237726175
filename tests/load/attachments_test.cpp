// What is attached to a table or view survives a load, and a load reaches no other table.
#include <fmt/core.h>

#include <sqlrewrite/parse.hpp>

#include "load/warehouse.hpp"
#include "script/table_script.hpp"

namespace sqlrewrite::test {
namespace {

constexpr std::initializer_list<Way> by_run_and_render{Way::Run, Way::Render};

/// Those on which users attach things in the usual SQL.
void on_row_stores(std::initializer_list<Way> ways, const std::function<void(const Warehouse&)>& test) {
  on_each_warehouse(ways, [&](const Warehouse& house) {
    if (!house.is("clickhouse") && !house.is("spark") && !house.is("trino")) test(house);
  });
}

bool keeps_ids_unique(const Warehouse& house) {
  try {
    house.execute({"INSERT INTO t (id) SELECT id FROM t"});
    return false;
  } catch (const tool::DatabaseError&) {
    return true;
  }
}

}  // namespace

TEST_CASE("a statement that destroys gets into a script only with an effect that the judge allows") {
  Arena arena;
  Diagnostics warnings;
  const Quoter sql(arena, *find_dialect("postgres"));
  const auto takes = [&](std::string_view statement, Effect effect, ChangePolicy policy = {}) {
    detail::TableScript script(sql, arena.path({Name{"t"}}), "t", warnings);
    script.meet({.kind = Stored::Table}, policy);
    try {
      script.add(Role::Write, sql.statement(statement), effect);
    } catch (const Refusal&) {
      return !script.take().empty();
    }
    return true;
  };
  CHECK(takes("INSERT INTO t SELECT 1", Effect::None));
  for (const char* statement : {"DROP TABLE t", "DROP VIEW other", "DELETE FROM t", "UPDATE t SET a = 1", "TRUNCATE t",
                                "ALTER TABLE t DROP COLUMN a", "CREATE OR REPLACE VIEW t AS SELECT 1",
                                "WITH gone AS (DELETE FROM t RETURNING *) SELECT * FROM gone"}) {
    CHECK_MESSAGE(!takes(statement, Effect::None, {Policy::Allow, Policy::Allow, true}), statement);
  }
  CHECK(takes("UPDATE t SET a = 1", Effect::ReplacesRows));
  CHECK(!takes("ALTER TABLE t DROP COLUMN a", Effect::LosesValues));
  CHECK(takes("ALTER TABLE t DROP COLUMN a", Effect::LosesValues, {Policy::Warn}));
  // Nobody has ruled on the foreign keys that point at it, or on what is attached to it.
  CHECK(!takes("DELETE FROM t", Effect::ReplacesRows));
  CHECK(!takes("DROP TABLE t", Effect::ReplacesRows));
}

TEST_CASE("a full table keeps its index through a refill and through new columns, or its script refuses") {
  on_row_stores(by_run_and_render, [](const Warehouse& house) {
    house.model("t", "kind FULL", rows_query("id INT, v INT", {"1, 1"}));
    house.must_load();
    house.execute({"CREATE UNIQUE INDEX by_id ON t (id)"});
    const bool runs = house.way() == Way::Run;
    house.model("t", "kind FULL", rows_query("id INT, v INT", {"1, 2"}));
    CHECK(house.load().code == (runs || house.is("postgres") ? 0 : 1));
    house.model("t", "kind FULL", rows_query("n INT, id INT", {"3, 1"}));
    const Outcome outcome = house.load();
    CHECK_MESSAGE(outcome.code == (runs ? 0 : 1), outcome.err);
    CHECK(house.columns("t") == (runs ? "id n" : "id v"));
    CHECK(keeps_ids_unique(house));
    if (runs) return;
    house.must_load({"--allow-destructive-model", "t"});
    CHECK(house.rows("SELECT * FROM t") == "3|1");
  });
}

TEST_CASE("a full refresh keeps an index, and a change to a view does not lose one unasked") {
  on_row_stores({Way::Run}, [](const Warehouse& house) {
    for (const std::string kind : {"kind INCREMENTAL_BY_UNIQUE_KEY (unique_key id)",
                                   "kind SCD_TYPE_2_BY_COLUMN (unique_key id, columns *, disable_restatement false)"}) {
      house.execute({"DROP TABLE IF EXISTS t"});
      house.model("t", kind, rows_query("id INT, v INT", {"1, 1"}));
      house.must_load();
      house.execute({"CREATE UNIQUE INDEX by_id ON t (id)"});
      house.model("t", kind, rows_query("id INT, n INT", {"2, 3"}));
      house.must_load({"--full-refresh"});
      CHECK(house.rows("SELECT id, n FROM t") == "2|3");
      CHECK(keeps_ids_unique(house));
    }
    house.model("t", "kind VIEW", "SELECT 1 AS id");
    CHECK(has(house.load({"--full-refresh"}).err, "would lose its index by_id"));
  });
}

TEST_CASE("an index that the model's own statement makes is no obstacle") {
  on_row_stores(by_run_and_render, [](const Warehouse& house) {
    for (const std::string columns : {"id INT, v INT", "id INT, n INT"}) {
      house.model("t", "kind FULL, dialect " + std::string(house.database().dialect().name),
                  fmt::format("SELECT 1 AS id, 2 AS {};\nCREATE UNIQUE INDEX by_id ON t (id);", columns[8]));
      house.must_load();
    }
    CHECK(house.columns("t") == "id n");
    CHECK(keeps_ids_unique(house));
  });
}

TEST_CASE("no load deletes through a foreign key") {
  on_row_stores(by_run_and_render, [](const Warehouse& house) {
    if (!house.is("postgres") && !house.is("mysql")) return;
    const std::string rows = rows_query("id INT, d DATE", {"1, '2024-01-01'", "2, '2024-01-02'"});
    const std::string by_time = "kind INCREMENTAL_BY_TIME_RANGE (time_column d)";
    house.execute({"CREATE TABLE t (id BIGINT PRIMARY KEY, d DATE)", "INSERT INTO t VALUES (1, '2024-01-01')",
                   "CREATE TABLE notes (id BIGINT, FOREIGN KEY (id) REFERENCES t (id) ON DELETE CASCADE)",
                   "INSERT INTO notes VALUES (1)"});
    const std::string query = "SELECT CAST(id AS BIGINT) AS id, d FROM (" + rows + ") AS s";
    for (const std::string& kind :
         std::vector<std::string>{"kind FULL", "kind INCREMENTAL_BY_PARTITION, partitioned_by d", by_time}) {
      house.model("t", kind, query);
      CHECK_MESSAGE(house.load({"--start", "2024-01-01"}).code == 1, kind);
    }
    // This one deletes nothing.
    house.must_load({"--start", "2024-01-02"});
    CHECK(house.rows("SELECT id FROM t") == "1 2");
    CHECK(house.rows("SELECT id FROM notes") == "1");
  });
}

TEST_CASE("a rendered script stores a value whole or not at all") {
  on_each_warehouse({Way::Render}, [](const Warehouse& house) {
    const bool has_decimals = !house.is("sqlite");
    const std::string narrow = has_decimals ? "CAST(1.25 AS DECIMAL(10, 2))" : "CAST(7 AS INT)";
    const std::string fitting = has_decimals ? "CAST(1.5 AS DECIMAL(10, 4))" : "CAST('8' AS TEXT)";
    const std::string too_fine = has_decimals ? "CAST(1.2549 AS DECIMAL(10, 4))" : "CAST('007' AS TEXT)";
    int number = 0;
    for (const std::string kind : {"INCREMENTAL_UNMANAGED", "INCREMENTAL_BY_UNIQUE_KEY (unique_key id)",
                                   "SCD_TYPE_2_BY_COLUMN (unique_key id, columns *)"}) {
      CAPTURE(kind);
      const std::string name = "t" + std::to_string(++number);
      const auto load = [&](const std::string& value) {
        house.model(name, "kind " + kind, "SELECT CAST(1 AS INT) AS id, " + value + " AS price");
        return house.load({"--select", name});
      };
      REQUIRE(load(narrow).code == 0);
      const Outcome fits = load(fitting);
      CHECK_MESSAGE(fits.code == 0, fits.err);
      const std::string stored = house.rows("SELECT price FROM " + name);
      const Outcome refused = load(too_fine);
      CHECK_MESSAGE(has(refused.err, "would round or cut"), refused.err);
      CHECK(house.rows("SELECT price FROM " + name) == stored);
    }
  });
}

TEST_CASE("on SQLite a shell that goes on after an error drops no table") {
  const Warehouse house("sqlite");
  house.execute({"CREATE TABLE t (id INT)", "INSERT INTO t VALUES (1)"});
  for (const std::string query : {"SELECT id FROM nowhere", "SELECT 2 AS id"}) {
    house.model("t", "kind FULL", query);
    const Outcome script = run_cli({"render", house.folder().path(), "--to", "sqlite"});
    int errors = 0;
    for (std::size_t start = 0, end = 0; (end = script.out.find(";\n", start)) != std::string::npos; start = end + 1) {
      try {
        house.database().execute(script.out.substr(start, end - start));
      } catch (const tool::DatabaseError&) {
        ++errors;
      }
    }
    CHECK(errors > 0);
    CHECK(house.rows("SELECT id FROM t") == "1");
    house.execute({"CREATE INDEX IF NOT EXISTS by_id ON t (id)"});
  }
}

TEST_CASE("on PostgreSQL grants, comments and options outlast new columns, and default privileges do not creep in") {
  if (!has_engine("postgres")) return;
  for (const Way way : by_run_and_render) {
    const Warehouse house("postgres", way);
    house.execute({"ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO pg_monitor"});
    const auto load = [&](const std::string& columns) {
      house.model("t", "kind FULL", rows_query(columns, {"1, 2"}));
      house.model("w", "kind VIEW", rows_query(columns, {"1, 2"}));
      house.must_load();
    };
    load("id INT, v INT");
    house.execute({"REVOKE SELECT ON t, w FROM pg_monitor", "GRANT SELECT ON t, w TO PUBLIC",
                   "GRANT UPDATE (id, v) ON t TO pg_signal_backend WITH GRANT OPTION",
                   "COMMENT ON TABLE t IS 'it''s ours'", "COMMENT ON COLUMN w.id IS 'the key'",
                   "COMMENT ON COLUMN w.v IS 'goes with its column'", "ALTER VIEW w SET (security_barrier = true)"});
    const std::string state =
        "SELECT relname, relacl, reloptions, OBJ_DESCRIPTION(oid), COL_DESCRIPTION(oid, attnum), attacl FROM pg_class "
        "JOIN pg_attribute ON attrelid = oid AND attname = 'id' WHERE relname IN ('t', 'w') ORDER BY 1";
    const std::string attached = house.database().rows(state);
    load("id INT, v INT");
    CHECK(house.database().rows(state) == attached);
    load("n TEXT, id INT");
    CHECK(house.columns("t") == "n id");
    CHECK(house.database().rows(state) == attached);
  }
}

TEST_CASE("on PostgreSQL the tables under a view change together with it, or not at all") {
  if (!has_engine("postgres")) return;
  const Warehouse house("postgres");
  const auto load = [&](const std::string& key, const std::string& joined) {
    house.model("a", "kind FULL", "SELECT 1 AS " + key);
    house.model("b", "kind FULL", "SELECT 1 AS " + key);
    house.model("w", "kind VIEW", fmt::format("SELECT a.{0} FROM a JOIN b ON a.{0} = {1}", key, joined));
    house.model("z", "kind FULL", "SELECT * FROM a");
    return house.load();
  };
  REQUIRE(load("id", "b.id").code == 0);
  house.execute({"GRANT SELECT ON w TO pg_monitor"});
  const Outcome broken = load("code", "NO_SUCH_FUNCTION(b.code)");
  CHECK(broken.code == 3);
  CHECK_MESSAGE(has(broken.out, "z: skipped: it depends on a\n"), broken.out);
  CHECK(house.columns("a") + house.columns("b") + house.columns("w") == "ididid");
  CHECK(load("code", "b.code").code == 0);
  CHECK(house.columns("a") + house.columns("b") + house.columns("w") == "codecodecode");
  CHECK(house.database().rows("SELECT HAS_TABLE_PRIVILEGE('pg_monitor', 'w', 'SELECT')") == "t\n");
}

TEST_CASE("on PostgreSQL a migration that has to wait says so, and gives up") {
  if (!has_engine("postgres")) return;
  const Warehouse house("postgres");
  house.model("t", "kind INCREMENTAL_UNMANAGED", rows_query("id INT", {"1"}));
  house.must_load();
  const auto reader = tool::connect(house.database().url());
  reader->execute("BEGIN; SELECT * FROM t");
  house.model("t", "kind INCREMENTAL_UNMANAGED", rows_query("id INT, v INT", {"1, 2"}));
  const Outcome outcome = house.load();
  CHECK(outcome.code == 3);
  CHECK_MESSAGE(has(outcome.err, "waiting"), outcome.err);
  CHECK_MESSAGE(has(outcome.err, "gave up"), outcome.err);
  CHECK(house.columns("t") == "id");
}

TEST_CASE("on MySQL a batch is guarded before its table is altered") {
  if (!has_engine("mysql")) return;
  const Warehouse house("mysql");
  for (const std::string kind :
       {"INCREMENTAL_BY_UNIQUE_KEY (unique_key id)", "SCD_TYPE_2_BY_COLUMN (unique_key id, columns *)"}) {
    house.execute({"DROP TABLE IF EXISTS t"});
    house.model("t", "kind " + kind, rows_query("id INT, v INT", {"1, 1"}));
    house.must_load();
    house.model("t", "kind " + kind, rows_query("id INT, n INT", {"1, 1", "1, 2"}));
    CHECK(house.load({"--allow-destructive-model", "t"}).code == 1);
    CHECK(house.rows("SELECT id, v FROM t") == "1|1");
  }
}

TEST_CASE("a view is replaced after the view under it has lost a column") {
  on_row_stores({Way::Run}, [](const Warehouse& house) {
    for (const std::string columns : {"id, v", "id"}) {
      house.model("a", "kind VIEW", "SELECT " + columns + " FROM (SELECT 1 AS id, 2 AS v) AS s");
      house.model("b", "kind VIEW", "SELECT " + columns + " FROM a");
      house.must_load();
    }
    CHECK(house.columns("b") == "id");
  });
}

TEST_CASE("a table is altered while a view beside it waits for its new text") {
  on_row_stores({Way::Run}, [](const Warehouse& house) {
    for (const std::string columns : {"id, v", "id"}) {
      house.model("a", "kind FULL", "SELECT " + columns + " FROM (SELECT 1 AS id, 2 AS v) AS s");
      house.model("b", "kind INCREMENTAL_UNMANAGED (on_destructive_change allow)", "SELECT " + columns + " FROM a");
      house.model("c", "kind VIEW", "SELECT " + columns + " FROM a");
      house.must_load();
    }
    CHECK(house.columns("b") + house.columns("c") == "idid");
  });
}

TEST_CASE("a load that a guard refuses has neither altered nor dropped its table") {
  on_row_stores({Way::Run}, [](const Warehouse& house) {
    const std::string by_day = "kind INCREMENTAL_BY_TIME_RANGE (time_column d)";
    house.model("t", by_day, rows_query("id INT, v INT, d DATE", {"1, 1, '2024-01-01'"}));
    house.must_load();
    const std::string next = rows_query("id INT, v INT, d DATE, n INT", {"NULL, 2, '2024-01-02', 3"});
    house.model("t", by_day, next);
    CHECK(has(house.load({"--start", "2024-01-01"}).err, "would empty it"));
    house.model("t", "kind SCD_TYPE_2_BY_COLUMN (unique_key id, columns *)", next);
    CHECK(has(house.load({"--allow-destructive-model", "t"}).err, "null key"));
    CHECK(house.rows("SELECT * FROM t") == "1|1|2024-01-01");
  });
}

TEST_CASE("on SQLite a rendered history tells a stored text from the number that it reads as") {
  const Warehouse house("sqlite", Way::Render);
  for (const std::string code : {"CAST('007' AS TEXT)", "CAST(7 AS INT)", "CAST(7 AS INT)"}) {
    house.model("t", "kind SCD_TYPE_2_BY_COLUMN (unique_key id, columns *)", "SELECT 1 AS id, " + code + " AS code");
    house.must_load();
  }
  CHECK(house.rows("SELECT code FROM t") == "007 7");
}

}  // namespace sqlrewrite::test
