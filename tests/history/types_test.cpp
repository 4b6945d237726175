// Stamps of every type, named types, and very wide tables.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "history/warehouse.hpp"

namespace sqlrewrite::test {
namespace {

constexpr std::string_view by_time = "SCD_TYPE_2_BY_TIME (unique_key id, updated_at_as_valid_from true)";

TEST_CASE("a stamp of each type gives its time in UTC, whether or not the type is known") {
  std::size_t turn = 0;
  for (const std::string& engine : engines()) {
    for (const std::string type : {"DATE", "TIMESTAMPTZ", "TIMESTAMP_MS", "TIMESTAMP_NS", "STAMP_TEXT"}) {
      for (const bool rendered : {false, true}) {
        // A sample renders only the types that may state a zone.
        if (rendered && type != "TIMESTAMPTZ" && type != "STAMP_TEXT" && !is_exhaustive()) continue;
        INFO(type, " on ", engine, ", rendered ", rendered);
        Warehouse db(engine, "id INT, updated_at " + type, {rendered, ++turn % 3 == 0});
        db.use(by_time, "SELECT id, updated_at FROM src");
        db.load_rows("", "1|2024-01-01");
        db.load_rows("", "1|2024-01-02;2|2024-01-03;3|2024-01-04;4|2024-01-05");
        CHECK(db.history("id, valid_from, valid_to") ==
              "1|2024-01-01|2024-01-02\n1|2024-01-02|NULL\n2|2024-01-03|NULL\n3|2024-01-04|NULL\n4|2024-01-05|NULL\n");
      }
    }
  }
}

TEST_CASE("a text stamp is read with its offset and its microseconds") {
  for (const std::string& engine : engines()) {
    for (const Way way : ways_on<Way>(engine, std::span(all_ways).first(2))) {
      INFO(engine, " by ", way.name());
      Warehouse db(engine, "id INT, v TEXT, updated_at TEXT", way);
      db.use(by_time);
      // The clocks go back between these two.
      db.load_rows("", "1|a|2024-10-27T02:30:00+02:00");
      for (int run = 0; run < 2; ++run) db.load_rows("", "1|b|2024-10-27T02:10:00.000250+01:00");
      CHECK(db.history("v, valid_from, valid_to") ==
            "a|2024-10-27 00:30:00|2024-10-27 01:10:00.000250\nb|2024-10-27 01:10:00.000250|NULL\n");
    }
  }
}

TEST_CASE("a script refuses validity columns whose times its session would shift") {
  if (!has_engine("postgres")) return;
  for (const auto& [stored, stated] : {std::pair{"TIMESTAMPTZ", "TIMESTAMP"}, std::pair{"TIMESTAMP", "TIMESTAMPTZ"}}) {
    Warehouse db("postgres", "id INT, updated_at TIMESTAMP", {.rendered = true});
    db.use(fmt::format("SCD_TYPE_2_BY_TIME (unique_key id, time_data_type {})", stored));
    db.load_rows("", "1|2024-01-01");
    const std::string before = db.history();
    db.use(fmt::format("SCD_TYPE_2_BY_TIME (unique_key id, time_data_type {})", stated));
    db.fill("1|2024-01-02");
    CHECK(db.load("").err.find("their times would shift") != std::string::npos);
    CHECK(db.history() == before);
  }
}

TEST_CASE("a history reads a view once, since it may give other rows each time") {
  for (const std::string engine : {"duckdb", "postgres"}) {
    for (const bool rendered : {false, true}) {
      if (!has_engine(engine)) continue;
      Warehouse db(engine, "", {.rendered = rendered});
      db.execute("CREATE SEQUENCE readings");
      db.execute("CREATE VIEW src AS SELECT 1 AS id, NEXTVAL('readings') AS reading");
      db.use("SCD_TYPE_2_BY_COLUMN (unique_key id, columns *)",
             "SELECT id::INT AS id, reading::BIGINT AS reading FROM src");
      for (const char* day : {"2024-01-01", "2024-01-02"}) REQUIRE(db.load(day).code == 0);
      CHECK(db.history("reading") == "1\n2\n");
    }
  }
}

TEST_CASE("version keys do not depend on the session's zone") {
  for (const std::string engine : {"duckdb", "postgres"}) {
    if (!has_engine(engine)) continue;
    std::vector<std::string> keys;
    for (const bool rendered : {false, true}) {
      Warehouse db(engine, "id TIMESTAMPTZ, updated_at TIMESTAMPTZ", {.rendered = rendered});
      db.use_file(
          fmt::format("MODEL (name history, dialect {}, kind SCD_TYPE_2 (unique_key id, time_data_type TIMESTAMPTZ, "
                      "version_key_name version_key)); SELECT id::TIMESTAMPTZ AS id, updated_at FROM src",
                      engine));
      db.load_rows("", "2024-01-01|2024-01-02");
      keys.push_back(db.history("version_key"));
    }
    CHECK(keys[0] == keys[1]);
  }
}

TEST_CASE("a number is no stamp, and a restatement needs a time that the table can hold") {
  if (!has_engine("duckdb")) return;
  Warehouse db("duckdb", "id INT, seconds BIGINT, updated_at TIMESTAMP");
  db.use("SCD_TYPE_2 (unique_key id, updated_at_name seconds)");
  CHECK(db.load("").err.find("the stamp is a number") != std::string::npos);
  db.use("SCD_TYPE_2 (unique_key id, replay true, disable_restatement false, time_data_type DATE)");
  CHECK(db.load("", {"--restate-from", "2024-01-02 12:00"}).err.find("cannot hold the time") != std::string::npos);
  CHECK(db.load("", {"--restate-from", "2024-01-02"}).code == 0);
}

TEST_CASE("domains, enums and composites are keys, values and stamps") {
  if (!has_engine("postgres")) return;
  for (const Way way : all_ways) {
    // With the casts a rendered script knows the names of the types, but not what they stand for.
    const std::string_view items =
        way.rebuild ? "*"
                    : "id::code AS id, mood::mood AS mood, doc::doc AS doc, place::place AS place, seen::seen AS seen";
    INFO(items, " by ", way.name());
    Warehouse db("postgres", "", way);
    db.execute(
        "CREATE DOMAIN code AS TEXT NOT NULL; CREATE TYPE mood AS ENUM ('sad', 'glad'); CREATE DOMAIN doc AS JSON; "
        "CREATE TYPE place AS (city TEXT, more JSON); CREATE DOMAIN seen AS TIMESTAMPTZ NOT NULL; "
        "CREATE TABLE src (id code, mood mood, doc doc, place place, seen seen); "
        "INSERT INTO src SELECT id, 'sad', '[1]', ROW('Oslo', '1')::place, '2024-01-01 00:00+00' "
        "FROM UNNEST(ARRAY['same', 'same', 'mood', 'doc', 'place', 'gone']) AS id");
    db.use_file(fmt::format(
        "MODEL (name history, dialect postgres, kind SCD_TYPE_2_BY_COLUMN (unique_key id, columns * EXCEPT (seen), "
        "updated_at_name seen, invalidate_hard_deletes true)); SELECT {} FROM (SELECT id, mood, doc, place, seen FROM "
        "src) AS s",
        items));
    const Outcome first = db.load("2024-01-01");
    REQUIRE_MESSAGE(first.code == 0, first.err);
    db.execute(
        "UPDATE src SET seen = '2024-01-02 00:00+00'; UPDATE src SET mood = 'glad' WHERE id = 'mood'; "
        "UPDATE src SET doc = '[2]' WHERE id = 'doc'; UPDATE src SET place.more = '2' WHERE id = 'place'; "
        "DELETE FROM src WHERE id = 'gone'");
    for (int run = 0; run < 2; ++run) REQUIRE(db.load("2024-01-03").code == 0);
    CHECK(db.history("id, valid_to") ==
          "doc|2024-01-02\ndoc|NULL\ngone|2024-01-03\nmood|2024-01-02\nmood|NULL\nplace|2024-01-02\nplace|NULL\nsame|"
          "NULL\n");
    CHECK(db.audit().code == 0);
  }
}

TEST_CASE("a history has 1,000 columns") {
  std::string items = "id, updated_at";
  for (int i = 3; i < 1000; ++i) items += fmt::format(", 0 AS c{}", i);
  items += ", v";
  const std::string by_column = "SCD_TYPE_2_BY_COLUMN (unique_key id, updated_at_name updated_at, ";
  const std::string two_versions = "1|1970-01-01|2024-01-02\n2|2024-01-02|NULL\n";
  const std::vector<std::pair<std::string, std::string>> kinds{
      {"SCD_TYPE_2_BY_COLUMN (unique_key id, columns *, invalidate_hard_deletes true)", two_versions},
      {by_column + "columns *, replay true, invalidate_hard_deletes true, version_key_name version_key)", two_versions},
      {by_column + "columns [c3], replay true, untracked_changes overwrite, on_duplicate_key any)",
       "2|1970-01-01|NULL\n"},
      {by_column + "columns [v], scd_attribute_close_mode coalesce_null, untracked_changes overwrite)", two_versions},
      {"SCD_TYPE_2_BY_TIME (unique_key id, replay true)", two_versions}};
  for (const std::string& engine : engines()) {
    for (std::size_t i = 0; i < kinds.size(); ++i) {
      const auto& kind = kinds[i];
      // Each takes seconds, so a sample gives a few to the engines that limit columns.
      const bool is_sample =
          engine == "postgres" ? i == 0 || i == 2 : i == 1 && (engine == "sqlite" || engine == "mysql");
      if (!is_sample && !is_exhaustive()) continue;
      const std::span<const Way> ways(all_ways);
      for (const Way way : is_exhaustive() ? ways.first(2) : ways.subspan(i, 1)) {
        INFO(kind.first, " on ", engine, " by ", way.name());
        Warehouse db(engine, "id INT, updated_at TIMESTAMP, v INT", way);
        db.use(kind.first, fmt::format("SELECT {} FROM src", items));
        db.load_rows("2024-01-01", "7|2024-01-01|1");
        db.load_rows("2024-01-02", "7|2024-01-02|2;7|2024-01-02|2");
        CHECK(db.history("v, valid_from, valid_to") == kind.second);
        CHECK(db.audit().code == 0);
      }
    }
  }
}

}  // namespace
}  // namespace sqlrewrite::test
