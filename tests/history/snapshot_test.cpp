// dbt snapshots, continued over several days. Each expected hash is computed here from the text that dbt would hash.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "history/warehouse.hpp"

namespace sqlrewrite::test {
namespace {

constexpr std::string_view snapshot_columns = "id, v, dbt_updated_at, dbt_valid_from, dbt_valid_to";

class Snapshot : public Warehouse {
 public:
  Snapshot(std::string_view engine, Way way, const std::string& stamp_type = "TIMESTAMP")
      : Warehouse(engine, "id INT, v TEXT, updated_at " + stamp_type, way) {}

  void configure(std::string_view config, std::string_view query = "select * from src") {
    use_file(
        fmt::format(
            R"({{"metadata": {{"dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v12.json", "adapter_type": "{}"}},
      "sources": {{}}, "nodes": {{"snapshot.shop.history": {{"unique_id": "snapshot.shop.history", "resource_type": "snapshot",
      "name": "history", "alias": "history", "relation_name": "history", "compiled_code": "{}",
      "config": {{"materialized": "snapshot", {}}}}}}}}})",
            dialect().name, query, config),
        "manifest.json");
  }

  std::string md5(std::string_view text) const {
    return *execute(fmt::format("SELECT md5('{}')", text)).rows.at(0).at(0);
  }
  bool has_id(std::string_view hashed, std::string_view where) const {
    return rows(fmt::format("SELECT COUNT(*) FROM history WHERE dbt_scd_id = '{}' AND {}", md5(hashed), where)) ==
           "1\n";
  }
  bool ids_are_unique() const { return rows("SELECT COUNT(*) - COUNT(DISTINCT dbt_scd_id) FROM history") == "0\n"; }
};

void on_snapshot_engines(const std::function<void(Snapshot&)>& scenario) {
  // A sample gives the two engines the strategies in turn.
  static bool duckdb_rebuilds = false;
  duckdb_rebuilds = !duckdb_rebuilds;
  for (const std::string engine : {"duckdb", "postgres"}) {
    for (const bool rebuild : {false, true}) {
      const bool is_its_turn = rebuild == (duckdb_rebuilds == (engine == "duckdb"));
      if (!has_engine(engine) || !(is_its_turn || is_exhaustive())) continue;
      INFO(engine, " rebuild ", rebuild);
      Snapshot db(engine, {.rebuild = rebuild});
      scenario(db);
    }
  }
}

/// Key 1 changes on the 2nd; key 2 is gone on the 2nd and 3rd, and back with a new value on the 4th.
void load_four_days(const Snapshot& db) {
  db.load_rows("2024-01-01 12:00:00", "1|a|2024-01-01;2|x|2024-01-01");
  db.load_rows("2024-01-02 12:00:00", "1|b|2024-01-02");
  db.load_rows("2024-01-03 12:00:00", "1|b|2024-01-02");
  db.load_rows("2024-01-04 12:00:00", "1|b|2024-01-02;2|y|2024-01-04");
}

TEST_CASE("a snapshot gets dbt's times, ids and markers under each strategy and hard_deletes") {
  for (const bool by_timestamp : {true, false}) {
    for (const std::string_view deletes : {"ignore", "invalidate", "new_record"}) {
      INFO("by timestamp ", by_timestamp, ", ", deletes);
      on_snapshot_engines([&](Snapshot& db) {
        db.configure(fmt::format(R"("unique_key": "id", "hard_deletes": "{}", {})", deletes,
                                 by_timestamp ? R"("strategy": "timestamp", "updated_at": "updated_at")"
                                              : R"("strategy": "check", "check_cols": ["v"])"));
        load_four_days(db);
        const auto t = [&](int day) { return fmt::format("2024-01-0{} {}:00:00", day, by_timestamp ? "00" : "12"); };
        const std::string gone = "2024-01-02 12:00:00";
        std::vector<tool::Row> expected{{"1", "a", t(1), t(1), t(2)},
                                        {"1", "b", t(2), t(2), {}},
                                        {"2", "x", t(1), t(1), deletes == "ignore" ? t(4) : gone},
                                        {"2", "y", t(4), t(4), {}}};
        if (deletes == "new_record") expected.push_back({"2", "x", gone, gone, t(4)});
        CHECK(db.history(snapshot_columns) == sorted_lines(expected));
        CHECK(db.has_id("1|" + t(1), "v = 'a'"));
        CHECK(db.has_id("1|" + t(2), "v = 'b'"));
        CHECK(db.has_id("2|" + t(4), "v = 'y'"));
        if (deletes == "new_record") {
          CHECK(db.has_id(db.md5("2|" + t(1)) + "|" + gone, "dbt_is_deleted = 'True'"));
          CHECK(db.rows("SELECT COUNT(*) FROM history WHERE dbt_is_deleted = 'False'") == "4\n");
        }
        CHECK(db.audit().code == 0);
      });
    }
  }
}

TEST_CASE("a table that dbt wrote is continued, with its own names and open end") {
  on_snapshot_engines([](Snapshot& db) {
    db.execute(
        "CREATE TABLE history (id INT, v TEXT, updated_at TIMESTAMP, sid TEXT, dbt_updated_at TIMESTAMP, since "
        "TIMESTAMP, until_ TIMESTAMP);"
        "INSERT INTO history VALUES (7, 'a', '2024-01-01', 'kept', '2024-01-01', '2024-01-01', NULL)");
    db.configure(
        R"("unique_key": ["id"], "strategy": "timestamp", "updated_at": "updated_at", "dbt_valid_to_current": "date '9999-12-31'",
      "snapshot_meta_column_names": {"dbt_scd_id": "sid", "dbt_valid_from": "since", "dbt_valid_to": "until_"})");
    for (int run = 0; run < 2; ++run) db.load_rows("2024-01-03", "7|b|2024-01-02 03:04:05");
    CHECK(db.history("v, sid, until_") ==
          "a|kept|2024-01-02 03:04:05\nb|2a8497cfea2d4aec8cb60feaf2b96804|9999-12-31\n");
  });
}

TEST_CASE("a stamp that counts seconds is kept as a number, as dbt keeps it") {
  const std::string config = R"("unique_key": "id", "strategy": "timestamp", "updated_at": "updated_at")";
  for (const std::string& engine : engines()) {
    if (engine == "sqlite" || engine == "mysql") continue;
    for (const Way way : ways_on<Way>(engine, std::span(all_ways).first(2))) {
      INFO(engine, " by ", way.name());
      Snapshot db(engine, way, "BIGINT");
      db.configure(config, "select id, v, cast(updated_at as bigint) as updated_at from src");
      for (const std::string_view rows : {"1|a|1700000000", "1|b|1700000500", "1|c|1700000500"}) db.load_rows("", rows);
      CHECK(db.history(snapshot_columns) == "1|a|1700000000|1700000000|1700000500\n1|b|1700000500|1700000500|NULL\n");
      db.configure(config + R"(, "hard_deletes": "invalidate")");
      if (!way.rendered) CHECK(db.load("").err.find("the time of a hard delete") != std::string::npos);
    }
  }
}

TEST_CASE("a snapshot whose times have fewer digits than its stamp is not changed by a rerun") {
  on_snapshot_engines([](Snapshot& db) {
    db.execute(
        "CREATE TABLE history (id INT, v TEXT, updated_at TIMESTAMP, dbt_scd_id TEXT, dbt_updated_at DATE, "
        "dbt_valid_from DATE, dbt_valid_to DATE)");
    db.configure(R"("unique_key": "id", "strategy": "timestamp", "updated_at": "updated_at")");
    for (const std::string_view rows : {"1|a|2024-01-01 08:00", "1|b|2024-01-01 09:00", "1|b|2024-01-01 09:00"})
      db.load_rows("", rows);
    CHECK(db.history("v, dbt_valid_to") == "a|2024-01-01\nb|NULL\n");
  });
}

TEST_CASE("list and expression keys are hashed as dbt hashes them") {
  for (const auto& [key, hashed] : {std::pair{R"(["id", "v"])", "1|a"}, std::pair{R"("id || '-' || v")", "1-a"}}) {
    on_snapshot_engines([&, key = key, hashed = hashed](Snapshot& db) {
      db.configure(fmt::format(R"("unique_key": {}, "strategy": "timestamp", "updated_at": "updated_at")", key));
      db.load_rows("2024-01-03", "1|a|2024-01-02");
      CHECK(db.has_id(fmt::format("{}|2024-01-02 00:00:00", hashed), "id = 1"));
      db.fill("1|NULL|2024-01-02");
      CHECK(db.load("2024-01-04").code == 1);
    });
  }
}

TEST_CASE("a key that returns with its old stamp gets a new id and no overlap") {
  on_snapshot_engines([](Snapshot& db) {
    db.configure(
        R"("unique_key": "id", "strategy": "timestamp", "updated_at": "updated_at", "hard_deletes": "new_record")");
    db.load_rows("2024-01-02", "1|a|2024-01-01");
    db.load_rows("2024-01-03", "");
    for (const std::string_view day : {"2024-01-04", "2024-01-05"}) db.load_rows(day, "1|a|2024-01-01");
    CHECK(db.history("dbt_is_deleted, dbt_valid_from, dbt_valid_to") ==
          "False|2024-01-01|2024-01-03\nFalse|2024-01-03|NULL\nTrue|2024-01-03|2024-01-03\n");
    CHECK(db.ids_are_unique());
  });
}

TEST_CASE("a new check column changes every row once; a removed one stays and changes none") {
  on_snapshot_engines([](Snapshot& db) {
    const std::string_view config =
        R"("unique_key": "id", "strategy": "check", "check_cols": "all", "hard_deletes": "new_record")";
    db.configure(config, "select id, v from src");
    db.load_rows("2024-01-01", "1|a|NULL");
    db.configure(config);
    for (const std::string_view day : {"2024-01-02", "2024-01-03"}) db.load_rows(day, "1|a|NULL");
    db.configure(config, "select id, updated_at from src");
    db.load_rows("2024-01-04", "1|a|NULL");
    db.load_rows("2024-01-05", "");
    CHECK(db.history("v, dbt_is_deleted, dbt_valid_from") ==
          "a|False|2024-01-01\na|False|2024-01-02\na|True|2024-01-05\n");
  });
}

}  // namespace
}  // namespace sqlrewrite::test
