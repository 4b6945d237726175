// The range of a load: where it resumes, whole units, lookback and batches.
#include <fmt/core.h>

#include <sqlrewrite/range.hpp>

#include "load/warehouse.hpp"
#include "support/jsonl.hpp"

namespace sqlrewrite::test {
namespace {

const std::string by_day = "start '2024-01-01', kind INCREMENTAL_BY_TIME_RANGE (time_column d";
const std::string appending = "start '2024-01-01', kind INCREMENTAL_UNMANAGED";

/// Rows of an id and a day of January 2024, as far as they are in the range.
std::string days(const std::vector<int>& numbers) {
  std::vector<std::string> rows;
  for (const int day : numbers) rows.push_back(fmt::format("{}, '2024-01-{:02}'", day, day));
  return "SELECT * FROM (" + rows_query("id INT, d DATE", rows) + ") AS s WHERE d BETWEEN @start_date AND @end_date";
}

std::vector<std::string> night_of(int day, std::vector<std::string> flags = {}) {
  flags.insert(flags.end(), {"--execution-time", fmt::format("2024-01-{:02} 02:00", day)});
  return flags;
}

std::string range_text(const RangeOptions& options, const Times& times, std::optional<Instant> resume = {}) {
  const LoadRange range = range_of(options, times, resume);
  return range.empty() ? "empty" : to_string(range.start) + " to " + to_string(*range.end).substr(0, 19);
}

}  // namespace

TEST_CASE("a cron expression implies the longest unit that fits between its firings") {
  const std::vector<std::pair<std::string, TimeUnit>> crons{{"@daily", TimeUnit::Day},
                                                            {"@weekly", TimeUnit::Day},
                                                            {"0 6 * * 1-5", TimeUnit::Day},
                                                            {"@hourly", TimeUnit::Hour},
                                                            {"0 */6 * * *", TimeUnit::Hour},
                                                            {"15 3,15 * * *", TimeUnit::Hour},
                                                            {"0,30 * * * *", TimeUnit::HalfHour},
                                                            {"*/20 * * * *", TimeUnit::QuarterHour},
                                                            {"* * * * *", TimeUnit::FiveMinutes},
                                                            {"0 0 1 * *", TimeUnit::Month},
                                                            {"0 0 1 */3 *", TimeUnit::Month},
                                                            {"0 0 1,15 * *", TimeUnit::Day},
                                                            {"0 0 1 1 *", TimeUnit::Year}};
  for (const auto& entry : crons) CHECK_MESSAGE(unit_of_cron(entry.first) == entry.second, entry.first);
  for (const std::string cron : {"daily", "60 * * * *", "0 0 * *", "*/0 * * * *", "x y * * *"})
    CHECK_MESSAGE(!unit_of_cron(cron), cron);
}

TEST_CASE("a range is whole units, from where the last one ended") {
  const auto at = [](std::string_view text) { return parse_instant(text); };
  const Times night{at("2024-03-10 02:00")};
  const RangeOptions daily{.first = at("2024-03-01")};
  CHECK(range_text(daily, night) == "2024-03-01 00:00:00 to 2024-03-09 23:59:59");
  CHECK(range_text(daily, night, at("2024-03-09")) == "2024-03-09 00:00:00 to 2024-03-09 23:59:59");
  CHECK(range_text(daily, night, at("2024-03-10")) == "empty");
  CHECK(range_text({.allow_partials = true}, night, at("2024-03-10")) == "2024-03-10 00:00:00 to 2024-03-10 02:00:00");
  CHECK(range_text({.last = at("2024-02-01")}, night, at("2024-01-31")) ==
        "2024-01-31 00:00:00 to 2024-02-01 00:00:00");

  const RangeOptions looking_back{.lookback = 2, .first = at("2024-03-01")};
  CHECK(range_text(looking_back, night, at("2024-03-09")) == "2024-03-07 00:00:00 to 2024-03-09 23:59:59");
  CHECK(range_text(looking_back, night, at("2024-03-02")) == "2024-03-01 00:00:00 to 2024-03-09 23:59:59");
  CHECK(range_text(looking_back, night, at("2024-03-10")) == "empty");

  const Times given{night.execution, at("2024-02-10 12:00"), at("2024-02-11 06:00")};
  CHECK(range_text(daily, given) == "2024-02-10 12:00:00 to 2024-02-11 06:00:00");
  CHECK(range_text({TimeUnit::Month, true}, given) == "2024-02-01 00:00:00 to 2024-02-29 23:59:59");
  CHECK(range_text({.unit = TimeUnit::Month, .states_unit = true, .lookback = 3}, given) ==
        "2023-11-01 00:00:00 to 2024-02-29 23:59:59");
}

TEST_CASE("a nightly run keeps the days that its source has aged out, catches up, and appends each row once") {
  on_each_engine([](const Warehouse& house) {
    const auto source = [&](const std::vector<int>& numbers) {
      house.model("t", by_day + ")", days(numbers));
      house.model("appended", appending, days(numbers));
    };
    source({1, 2, 3});
    CHECK(has(house.must_load(night_of(3)), "t: 2 inserted, 0 replaced, 0 deleted (2024-01-01 to 2024-01-02)\n"));
    source({3, 4, 5, 6});
    house.must_load(night_of(6));
    CHECK(house.must_load(night_of(6)) == "appended: up to date\nt: up to date\n2 models: 2 up to date\n");
    CHECK(house.rows("SELECT id FROM t") == "1 2 3 4 5");
    CHECK(house.rows("SELECT id FROM appended") == "1 2 3 4 5");

    // An old day is loaded again, and the next night still starts where the last one ended.
    house.must_load(night_of(6, {"--start", "2024-01-03", "--end", "2024-01-03", "--select", "t"}));
    source({6});
    house.must_load(night_of(7));
    CHECK(house.rows("SELECT id FROM t") == "1 2 3 4 5 6");
  });
}

TEST_CASE("with no record, a time range resumes at its latest unit and an append asks for a start once") {
  on_each_engine([](const Warehouse& house) {
    const auto source = [&](const std::vector<int>& numbers) {
      house.model("t", by_day + ")", days(numbers));
      house.model("coded", "start '2024-01-01', kind INCREMENTAL_BY_TIME_RANGE (time_column (n, '%Y%m%d'))",
                  "SELECT CAST(20240100 + id AS INT) AS n FROM (" + days(numbers) + ") AS d");
      house.model("appended", appending, days(numbers));
    };
    source({1, 2});
    house.must_load(night_of(3));
    house.execute({"DROP TABLE sql_rewrite_loads"});
    source({2, 3, 4});
    const Outcome outcome = house.load(night_of(4));
    CHECK(outcome.code == 1);
    CHECK_MESSAGE(has(outcome.err, "give --start"), outcome.err);
    CHECK_MESSAGE(has(outcome.out, "t: 1 inserted, 1 replaced, 0 deleted (2024-01-02 to 2024-01-03)"), outcome.out);
    CHECK(house.rows("SELECT n FROM coded") == "20240101 20240102 20240103");
    house.must_load(night_of(4, {"--start", "2024-01-03", "--select", "appended"}));
    house.must_load(night_of(5));
    CHECK(house.rows("SELECT id FROM appended") == "1 2 3 4");
  });
}

TEST_CASE("the record of a table that is gone counts for nothing") {
  on_each_engine([](const Warehouse& house) {
    house.model("t", by_day + ")", days({1, 2, 3}));
    house.must_load(night_of(4));
    house.execute({"DROP TABLE t"});
    house.must_load(night_of(3));
    house.must_load(night_of(4));
    CHECK(house.rows("SELECT id FROM t") == "1 2 3");
  });
}

TEST_CASE("a unit may become empty within the lookback, and elsewhere only as the policy says") {
  on_each_warehouse({Way::Run, Way::Render}, [](const Warehouse& house) {
    const auto load = [&](const std::string& options, const std::vector<int>& numbers, const std::string& start) {
      house.model("t", by_day + options + ")", days(numbers));
      return house.load({"--start", start, "--end", "2024-01-05"});
    };
    REQUIRE(load("", {1, 2, 3, 4, 5}, "2024-01-01").code == 0);
    CHECK(load(", lookback 1", {5}, "2024-01-05").code == 0);
    CHECK(house.rows("SELECT id FROM t") == "1 2 3 5");
    CHECK(load(", lookback 1", {5}, "2024-01-03").code == 1);
    CHECK(load(", on_destructive_change ignore", {2, 4}, "2024-01-01").code == 0);
    CHECK(house.rows("SELECT id FROM t") == "1 2 3 4 5");
    const Outcome warned = load(", on_destructive_change warn", {5}, "2024-01-04");
    CHECK(has(warned.err, "unit = 2024-01-04") == (house.way() == Way::Run));
    CHECK(house.rows("SELECT id FROM t") == "1 2 3 5");
  });
}

TEST_CASE("each unit is told from its neighbours, and from no part of itself") {
  struct Unit {
    std::string name;
    std::string same;
    std::string next;
  };
  const std::vector<Unit> units{{"five_minute", "2023-01-01 00:04:59", "2023-01-01 00:05:00"},
                                {"half_hour", "2023-01-01 00:29:00", "2023-01-01 00:30:00"},
                                {"hour", "2023-01-01 00:59:00", "2023-01-01 01:00:00"},
                                {"month", "2023-01-31 12:00:00", "2023-02-01 00:00:00"},
                                {"year", "2023-12-31 12:00:00", "2024-01-01 00:00:00"}};
  on_each_engine([&](const Warehouse& house) {
    for (const Unit& unit : units) {
      CAPTURE(unit.name);
      const auto load = [&](const std::string& time) {
        house.model("by_" + unit.name,
                    "interval_unit '" + unit.name + "', kind INCREMENTAL_BY_TIME_RANGE (time_column seen)",
                    rows_query("seen TIMESTAMP", {"'" + time + "'"}));
        return house.load({"--start", "2023-01-01", "--end", "2024-01-01", "--select", "by_" + unit.name}).code;
      };
      CHECK(load("2023-01-01 00:00:00") == 0);
      CHECK(load(unit.same) == 0);
      CHECK(load(unit.next) == 1);
    }
  });
}

TEST_CASE("a rendered script ends at the last whole unit on the engine's clock, and never appends a range twice") {
  on_each_warehouse({Way::Render}, [](const Warehouse& house) {
    for (const std::string unit : {"hour", "day", "month", "year"}) {
      house.model(
          "by_" + unit, "interval_unit '" + unit + "', kind FULL",
          "SELECT CAST(@end_ts AS TEXT) AS last_moment, CASE WHEN @end_dtntz < @execution_dtntz THEN 1 END AS past");
    }
    house.model("appended", appending, days({1}));
    house.must_load();
    CHECK(house.rows("SELECT SUBSTRING(last_moment, 5), past FROM by_year") == "-12-31 23:59:59.999999|1");
    CHECK(house.rows("SELECT SUBSTRING(last_moment, 12), past FROM by_month") == "23:59:59.999999|1");
    CHECK(house.rows("SELECT SUBSTRING(last_moment, 12), past FROM by_day") == "23:59:59.999999|1");
    CHECK(house.rows("SELECT SUBSTRING(last_moment, 15), past FROM by_hour") == "59:59.999999|1");
    CHECK(house.load().code == 1);
    CHECK(house.rows("SELECT id FROM appended") == "1");
  });
}

TEST_CASE("batch_size loads a range in order, also through an embedded model") {
  on_each_warehouse({Way::Run, Way::Render}, [](const Warehouse& house) {
    house.model("part", "kind EMBEDDED", "SELECT CAST(@start_date AS DATE) AS d, CAST(@end_ds AS TEXT) AS last_day");
    house.model("t", by_day + ", batch_size 2)", "SELECT d, last_day FROM part");
    house.must_load(night_of(6));
    CHECK(house.rows("SELECT * FROM t") == "2024-01-01|2024-01-02 2024-01-03|2024-01-04 2024-01-05|2024-01-05");
    house.model("t", "kind INCREMENTAL_BY_TIME_RANGE (time_column d, batch_size 2)", "SELECT d, last_day FROM part");
    house.execute({"DROP TABLE t"});
    CHECK(has(house.load(night_of(6)).err, "needs a start"));
  });
}

TEST_CASE("a refused batch keeps those before it, and the next run goes on from there") {
  on_each_engine([](const Warehouse& house) {
    const std::string header = "start '2024-01-01', kind INCREMENTAL_BY_UNIQUE_KEY (unique_key id, batch_size 1)";
    const auto source = [&](const std::vector<std::string>& rows) {
      house.model("t", header,
                  "SELECT * FROM (" + rows_query("id INT, v TEXT, d DATE", rows) +
                      ") AS s WHERE d BETWEEN @start_date AND @end_date");
    };
    source({"1, 'a', '2024-01-01'", "2, 'b', '2024-01-02'", "2, 'c', '2024-01-02'"});
    const Outcome outcome = house.load(night_of(4));
    CHECK(outcome.code == 1);
    CHECK(outcome.out == "t: refused after 1 inserted, 0 replaced, 0 deleted (2024-01-01 to 2024-01-01)\n");
    source({"2, 'b', '2024-01-02'", "1, 'd', '2024-01-03'"});
    CHECK(house.must_load(night_of(4)) ==
          "t: 1 inserted, 1 replaced, 0 deleted (2024-01-02 to 2024-01-03, in 2 batches)\n");
    CHECK(house.rows("SELECT id, v FROM t") == "1|d 2|b");
  });
}

TEST_CASE("with nothing to load, a table is still made, and takes a new column or a new text") {
  on_each_engine([](const Warehouse& house) {
    house.model("t", by_day + ")", days({1}));
    house.model("whole", "start '2024-01-01', kind FULL", days({1}));
    house.must_load(night_of(1));
    CHECK(house.columns("t") == "id d");
    house.must_load(night_of(2));
    house.model("t", by_day + ")", "SELECT id, d, CAST(7 AS INT) AS n FROM (" + days({1}) + ") AS days");
    house.model("whole", "start '2024-01-01', kind FULL", "SELECT id + 1 AS id FROM (" + days({1}) + ") AS days");
    house.must_load(night_of(2));
    CHECK(house.rows("SELECT id, n FROM t") == "1|NULL");
    CHECK(house.rows("SELECT * FROM whole") == "2");
  });
}

TEST_CASE("a run and a dry run count the same rows") {
  on_each_engine([](const Warehouse& house) {
    const auto counts = [&](const std::vector<std::string>& rows, std::vector<std::string> flags) {
      const std::string query = rows_query("id INT, v TEXT, d DATE", rows);
      house.model("a_full", "kind FULL", query);
      house.model("b_keyed", "kind INCREMENTAL_BY_UNIQUE_KEY (unique_key id)", query);
      house.model("c_parts", "kind INCREMENTAL_BY_PARTITION, partitioned_by v", query);
      house.model("d_range", by_day + ")", query);
      flags.insert(flags.end(), {"--format", "json", "--start", "2024-01-01"});
      const Json report = parse_json(house.must_load(flags));
      std::string text;
      for (const Json& model : report["models"])
        text += fmt::format("{}+{}-{} ", model.at("replaced").dump(), model.at("inserted").dump(),
                            model.at("deleted").dump());
      return text;
    };
    const std::vector<std::string> first{"1, 'a', '2024-01-01'", "2, 'a', '2024-01-01'", "3, 'b', '2024-01-01'"};
    const std::vector<std::string> second{"1, 'a', '2024-01-01'", "4, 'a', '2024-01-01'"};
    CHECK(counts(first, {"--dry-run"}) == "0+3-0 0+3-0 0+3-0 0+3-0 ");
    CHECK(counts(first, {}) == "0+3-0 0+3-0 0+3-0 0+3-0 ");
    CHECK(counts(second, {"--dry-run"}) == "2+0-1 1+1-0 2+0-0 2+0-1 ");
    CHECK(counts(second, {}) == "2+0-1 1+1-0 2+0-0 2+0-1 ");
  });
}

TEST_CASE("on SQLite a time column may be declared DATE, and a number in it is refused") {
  for (const Way way : {Way::Run, Way::Render}) {
    const Warehouse house("sqlite", way);
    house.execute({"CREATE TABLE s (id INT, d DATE)", "INSERT INTO s VALUES (1, '2024-01-01'), (2, '2024-01-02')"});
    house.model("t", by_day + "), dialect sqlite", "SELECT id, d FROM s");
    house.must_load(night_of(2));
    house.must_load(night_of(3));
    CHECK(house.rows("SELECT * FROM t") == "1|2024-01-01 2|2024-01-02");
    house.execute({"INSERT INTO s VALUES (3, 20240103)"});
    CHECK(has(house.load(night_of(4)).err, "needs a format of digits"));
  }
}

TEST_CASE("a column that the first batch dropped is reported when a later batch is refused") {
  const Warehouse house("sqlite");
  const std::string kind =
      "start '2024-01-01', kind INCREMENTAL_BY_UNIQUE_KEY (unique_key d, batch_size 1, on_destructive_change allow)";
  house.model("t", kind, "SELECT *, 1 AS extra FROM (" + days({1}) + ") AS s");
  house.must_load(night_of(2));
  house.model("t", kind, days({2, 3}) + " UNION ALL SELECT 9, '2024-01-03' WHERE @start_ds = '2024-01-03'");
  const Outcome outcome = house.load(night_of(4));
  CHECK(outcome.code == 1);
  CHECK_MESSAGE(has(outcome.out, "extra: dropped"), outcome.out);
}

TEST_CASE("a table with no record resumes at its latest time, also if that column is being renamed") {
  const Warehouse house("sqlite");
  house.execute({"CREATE TABLE t (id INT, was TEXT)", "INSERT INTO t VALUES (9, '2024-01-01'), (2, '2024-01-02')"});
  house.model("t", by_day + ", renamed_columns (was AS d))", days({1, 2, 3}));
  house.must_load(night_of(4));
  CHECK(house.rows("SELECT id FROM t") == "2 3 9");
}

TEST_CASE("a stricter policy goes on record, also with no day to load") {
  const Warehouse house("sqlite");
  for (const char* policy : {"allow", "error"}) {
    house.model("t", by_day + ", on_destructive_change " + policy + ")", days({1}));
    house.must_load(night_of(2));
  }
  CHECK(house.must_load(night_of(2)) == "t: up to date\n");
  house.model("t", "kind FULL", "SELECT 1 AS id");
  CHECK(house.load(night_of(2)).code == 1);
}

}  // namespace sqlrewrite::test
