// What a script does when things go wrong around it, and what `run` reports.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <thread>

#include "facts/loading.hpp"
#include "history/warehouse.hpp"

namespace sqlrewrite::test {
namespace {

constexpr std::string_view tracks_v = "SCD_TYPE_2_BY_COLUMN (unique_key id, columns [v], invalidate_hard_deletes true)";

bool mentions(const Outcome& outcome, std::string_view text) {
  return (outcome.out + outcome.err).find(text) != std::string::npos;
}

/// Executes statements up to the first that fails, and tells whether none did.
bool execute_all(tool::Connection& connection, std::span<const std::string> statements) {
  try {
    for (const std::string& statement : statements) connection.execute(statement);
  } catch (const tool::DatabaseError&) {
    return false;
  }
  return true;
}

TEST_CASE("one script on the engine's clock serves every load, also after an error") {
  for (const std::string& engine : quick_engines()) {
    for (const std::string strategy : {"incremental", "rebuild"}) {
      INFO(engine, " ", strategy);
      Warehouse db(engine, "id INT, v TEXT");
      db.use(tracks_v, "SELECT id, v FROM src");
      const std::vector<std::string> script = db.render({"--strategy", strategy});
      for (const std::string_view batch : {"NULL|a", "1|a;2|b", "1|a;1|b", "1|c"}) {
        db.fill(batch);
        const bool is_clean = batch == "1|a;2|b" || batch == "1|c";
        REQUIRE(execute_all(db.connection(), script) == is_clean);
        if (!is_clean) db.execute("ROLLBACK");
      }
      CHECK(db.rows("SELECT v FROM history WHERE valid_to IS NULL") == "c\n");
      CHECK(db.rows("SELECT COUNT(*) FROM history WHERE valid_to = (SELECT MAX(valid_from) FROM history)") == "2\n");
    }
  }
}

TEST_CASE("a shell that goes on after an error writes nothing") {
  for (const std::string& engine : quick_engines()) {
    for (const std::string strategy : {"incremental", "rebuild"}) {
      for (const std::string_view fault : {"INSERT INTO src VALUES (1, 'x')", "DROP TABLE src"}) {
        INFO(engine, " ", strategy, " ", fault);
        Warehouse db(engine, "id INT, v TEXT", {.rendered = true});
        db.use(tracks_v);
        db.load_rows("2024-01-01", "1|a");
        db.fill("1|b");
        db.execute(fault);
        for (const std::string& statement : db.render({"--strategy", strategy}))
          execute_all(db.connection(), {&statement, 1});
        CHECK(db.history() == "1|a|1970-01-01|NULL\n");
      }
    }
  }
}

TEST_CASE("a load that is cut off after any statement leaves the old table") {
  for (const std::string& engine : engines()) {
    // Those reached through a bridge have one session; Spark has a test of its own.
    if (find_dialect(engine)->loading().transactions.scope == detail::Transactions::None) continue;
    for (const std::string strategy : {"incremental", "rebuild"}) {
      Warehouse db(engine, "id INT, v TEXT", {.rendered = true});
      db.use(tracks_v);
      db.load_rows("2024-01-01", "1|a;2|b");
      db.fill("1|c;3|d");
      const std::vector<std::string> script = db.render({"--strategy", strategy, "--execution-time", "2024-01-02"});
      for (std::size_t done = 0; script.at(done) != "COMMIT"; ++done) {
        INFO(engine, " ", strategy, " after ", script[done]);
        REQUIRE(execute_all(db.connection(), std::span(script).first(done + 1)));
        db.disconnect();
        REQUIRE(db.history() == "1|a|1970-01-01|NULL\n2|b|1970-01-01|NULL\n");
      }
    }
  }
}

TEST_CASE("a rerun completes an overwrite that was cut off") {
  if (!has_engine("spark")) return;
  Warehouse db("spark", "id INT, v TEXT", {.rendered = true, .rebuild = true});
  db.use(tracks_v);
  db.load_rows("2024-01-01", "1|a");
  db.fill("1|b");
  for (const std::string& statement : db.render({"--execution-time", "2024-01-02"})) {
    if (statement.find("INSERT OVERWRITE") != std::string::npos) break;
    db.execute(statement);
  }
  db.execute("TRUNCATE TABLE history");
  REQUIRE(db.load("2024-01-02").code == 0);
  CHECK(db.history() == "1|a|1970-01-01|2024-01-02\n1|b|2024-01-02|NULL\n");
}

TEST_CASE("a killed run leaves the old table or the new one") {
  for (const std::string& engine : quick_engines()) {
    CAPTURE(engine);
    Warehouse db(engine, "id INT, v TEXT");
    db.use(tracks_v);
    db.execute(
        "INSERT INTO src WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 149) SELECT a.i * "
        "150 + b.i, 'a' FROM n AS a, n AS b");
    const auto start = std::chrono::steady_clock::now();
    REQUIRE(db.load("2024-01-01").code == 0);
    const auto duration = std::chrono::steady_clock::now() - start;
    db.execute("UPDATE src SET v = 'b'");
    for (const int quarters : {2, 3, 4, 5}) {
      db.disconnect();
      Process run({tool_path(), "run", db.model_path(), "--db", db.url(), "--execution-time", "2024-01-02"});
      std::this_thread::sleep_for(duration * quarters / 4);
      run.send_signal(SIGKILL);
      run.wait();
      const std::string counts = db.rows("SELECT COUNT(*), COUNT(valid_to) FROM history");
      CHECK_MESSAGE((counts == "22500|0\n" || counts == "45000|22500\n"), counts);
    }
  }
}

TEST_CASE("two loads at once never give two open versions") {
  for (const std::string& engine : engines()) {
    if (find_dialect(engine)->loading().transactions.scope == detail::Transactions::None) continue;
    for (const bool table_exists : {true, false}) {
      INFO(engine, " with a table ", table_exists);
      Warehouse db(engine, "id INT, v TEXT", {.rendered = true});
      db.use(tracks_v);
      if (table_exists) db.load_rows("2024-01-01", "");
      db.fill("1|a");
      const std::vector<std::string> script = db.render({"--execution-time", "2024-01-02"});
      const auto commit = std::ranges::find(script, "COMMIT");
      REQUIRE(execute_all(db.connection(), {script.begin(), commit}));
      // The second starts while the first has yet to commit: it must wait, or fail.
      const std::unique_ptr<tool::Connection> other = tool::connect(db.url());
      std::thread second([&] { execute_all(*other, script); });
      std::this_thread::sleep_for(std::chrono::milliseconds(200));
      CHECK(execute_all(db.connection(), {commit, script.end()}));
      second.join();
      CHECK(db.history() == "1|a|1970-01-01|NULL\n");
    }
  }
}

TEST_CASE("a rendered rebuild raises for a column that it does not carry") {
  for (const std::string& engine : engines()) {
    CAPTURE(engine);
    Warehouse db(engine, "id INT, v TEXT, note TEXT", {.rendered = true, .rebuild = true});
    db.use(tracks_v);
    db.load_rows("2024-01-01", "1|a|keep");
    db.use(tracks_v, "SELECT id, v FROM src");
    CHECK(db.load("2024-01-02").code == 1);
    CHECK(db.history("note") == "keep\n");
  }
}

TEST_CASE("views and indexes outlive both strategies") {
  for (const std::string& engine : quick_engines()) {
    for (const bool rebuild : {false, true}) {
      INFO(engine, " rebuild ", rebuild);
      Warehouse db(engine, "id INT, v TEXT", {.rebuild = rebuild});
      db.use(tracks_v);
      db.load_rows("2024-01-01", "1|a");
      db.execute(
          "CREATE VIEW present AS SELECT v FROM history WHERE valid_to IS NULL; CREATE UNIQUE INDEX starts ON history "
          "(id, valid_from)");
      db.load_rows("2024-01-02", "1|b");
      CHECK(db.rows("SELECT v FROM present") == "b\n");
      CHECK_NOTHROW(db.execute("DROP INDEX starts"));
    }
  }
}

TEST_CASE("run counts what it did, and names the keys that it refuses") {
  for (const std::string& engine : quick_engines()) {
    for (const bool rebuild : {false, true}) {
      INFO(engine, " rebuild ", rebuild);
      Warehouse db(engine, "id INT, v TEXT, updated_at TIMESTAMP", {.rebuild = rebuild});
      db.use(
          "SCD_TYPE_2_BY_TIME (unique_key id, invalidate_hard_deletes true, scd_attribute_close_mode coalesce_null)");
      db.load_rows("2024-01-05", "1|a|2024-01-02;2|a|2024-01-02;3|a|2024-01-02;4|a|2024-01-02;5|NULL|2024-01-02");
      db.fill("1|b|2024-01-03;2|b|2024-01-01;3|a|2024-01-02;5|a|2024-01-02;6|a|2024-01-02");
      CHECK(db.load("2024-01-06").out == "history: 2 opened, 2 closed, 1 updated, 2 unchanged, 1 stale\n");
      db.fill("777|a|2024-01-02;777|b|2024-01-02");
      CHECK(mentions(db.load("2024-01-07"), "id = 777"));

      db.execute("DROP TABLE history");
      db.use("SCD_TYPE_2_BY_COLUMN (unique_key id, columns *, updated_at_name updated_at, replay true)");
      db.load_rows("2024-01-05", "1|a|2024-01-01;1|b|2024-01-02");
      db.fill("1|a|2024-01-01;1|b|2024-01-02;1|c|2024-01-03;1|d|2024-01-04");
      CHECK(db.load("2024-01-06").out == "history: 2 skipped, 2 opened, 2 closed, 0 unchanged\n");
    }
  }
}

TEST_CASE("extracts out of order are refused, and restating needs leave and a whole batch") {
  for (const std::string& engine : quick_engines()) {
    CAPTURE(engine);
    Warehouse db(engine, "id INT, v TEXT, day_of TIMESTAMP");
    const std::string kind = "SCD_TYPE_2_BY_COLUMN (unique_key id, columns *, updated_at_name day_of, replay true";
    db.use(kind + ")");
    db.load_rows("2024-01-05", "1|a|2024-01-01;1|b|2024-01-02;1|c|2024-01-03");
    const std::string before = db.history();
    db.fill("1|x|2024-01-02");
    CHECK(mentions(db.load("2024-01-06"), "--restate-from"));
    CHECK(mentions(db.load("2024-01-06", {"--restate-from", "2024-01-02"}), "disable_restatement"));
    db.use(kind + ", disable_restatement false)");
    for (const std::string_view batch : {"1|x|2024-01-02", ""}) {
      db.fill(batch);
      CHECK(db.load("2024-01-06", {"--restate-from", "2024-01-02"}).code == 1);
    }
    CHECK(db.history() == before);
    db.load_rows("2024-01-06", "1|x|2024-01-02", {"--full-refresh"});
    CHECK(db.history("v, valid_from, valid_to") == "x|1970-01-01|NULL\n");
  }
}

TEST_CASE("a model that does not fit its options is refused with the place") {
  const auto render = [](std::string_view options, std::string_view query, std::vector<std::string> flags = {}) {
    flags.insert(flags.begin(), {"render", "-"});
    const Outcome outcome =
        run_cli(flags, fmt::format("MODEL (name h, kind SCD_TYPE_2_BY_COLUMN (\n{}));\n{}", options, query));
    CHECK(outcome.code == 2);
    CHECK(outcome.out.empty());
    return outcome;
  };
  const Outcome misspelt = render("unique_key idd, columns [v]", "SELECT id, v FROM t");
  CHECK(mentions(misspelt, ":2:12: error: unique_key names 'idd', which is not a column of the model"));
  CHECK(mentions(misspelt, "did you mean 'id'?"));
  CHECK(
      mentions(render("unique_key id, columns [LOWER(w)]", "SELECT id, v FROM t"), ":2:31: error: columns names 'w'"));
  CHECK(mentions(render("unique_key id, columns * EXCEPT (w)", "SELECT id, v FROM t"), "columns names 'w'"));
  CHECK(mentions(render("unique_key id, columns [(SELECT 1)]", "SELECT id, v FROM t"), "an expression of one row"));
  CHECK(mentions(render("unique_key id, columns *, updated_at_name at_", "SELECT id, v FROM t"),
                 "updated_at_name names 'at_'"));
  CHECK(
      mentions(render("unique_key id, columns *, time_data_type INT", "SELECT id, v FROM t"), "a timestamp or a date"));
  CHECK(mentions(render("unique_key id, columns *", "SELECT id, v AS Valid_To FROM t"), "managed column"));
  CHECK(mentions(render("unique_key id, columns *", "SELECT id, v + 1 FROM t"), ":3:"));
  CHECK(mentions(render("unique_key id, columns *", "SELECT id, v, w AS v FROM t"), ":3:"));
  CHECK(mentions(
      render("unique_key id, columns *", "SELECT id FROM t", {"--to", "clickhouse", "--strategy", "incremental"}),
      "--strategy rebuild"));
  CHECK(mentions(render("unique_key id, columns *", "SELECT id FROM t", {"--to", "athena", "--strategy", "rebuild"}),
                 "athena cannot replace"));
}

}  // namespace
}  // namespace sqlrewrite::test
