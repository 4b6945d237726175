// Each kind on each engine, by `run` and by the rendered script.
#include "facts/inspection.hpp"
#include "load/warehouse.hpp"

namespace sqlrewrite::test {
namespace {

constexpr std::initializer_list<Way> both_ways{Way::Run, Way::Render};

std::string pairs(const std::vector<std::string>& rows) { return rows_query("id INT, v TEXT", rows); }

}  // namespace

TEST_CASE("a full table and the views over it build again and again") {
  on_each_warehouse(both_ways, [](const Warehouse& house) {
    house.model("top", "kind VIEW", "SELECT id FROM shop.recent");
    house.model("shop.recent", "kind VIEW", "SELECT shop.items.id, items.v FROM shop.items WHERE id > 1");
    house.model("shop.items", "kind FULL", pairs({"1, 'a'", "2, 'b'"}));
    house.must_load();
    CHECK(house.rows("SELECT * FROM shop.recent") == "2|b");

    house.model("shop.items", "kind FULL", pairs({"3, 'c'"}));
    house.must_load();
    house.must_load();
    CHECK(house.rows("SELECT * FROM shop.items") == "3|c");
    CHECK(house.rows("SELECT * FROM top") == "3");
  });
}

TEST_CASE("a full table and a view take other columns") {
  on_each_warehouse(both_ways, [](const Warehouse& house) {
    house.model("t", "kind FULL", pairs({"1, 'a'"}));
    house.model("w", "kind VIEW", pairs({"1, 'a'"}));
    house.must_load();
    house.model("t", "kind FULL", rows_query("v INT, n TEXT", {"7, 'x'"}));
    house.model("w", "kind VIEW", rows_query("n TEXT", {"'x'"}));
    // A script that cannot list what is attached to a table drops it only on the user's word.
    const bool sees_attachments = !house.database().dialect().inspection().attachments.empty();
    sees_attachments ? house.must_load() : house.must_load({"--allow-destructive-model", "t"});
    CHECK(house.columns("t") == "v n");
    CHECK(house.rows("SELECT * FROM t") == "7|x");
    CHECK(house.rows("SELECT * FROM w") == "x");
  });
}

TEST_CASE("a seed is loaded, and an embedded model is pasted into its readers") {
  on_each_warehouse(both_ways, [](const Warehouse& house) {
    house.folder().write("seeds/people.csv", "id,name\n1,o'neil\n2,\n3,\"a,b\"\n");
    house.model("people", "kind SEED (path '../seeds/people.csv')", "");
    house.model("part.known", "kind EMBEDDED", "SELECT id, name FROM people WHERE name IS NOT NULL");
    house.model("part.late", "kind EMBEDDED", "SELECT * FROM part.known WHERE known.id > 1");
    house.model("t", "kind FULL", "SELECT part.late.id, k.name FROM part.late JOIN part.known AS k ON k.id < late.id");
    house.must_load();
    house.must_load();
    CHECK(house.rows("SELECT * FROM people") == "1|o'neil 2|NULL 3|a,b");
    CHECK(house.rows("SELECT * FROM t") == "3|o'neil");
    CHECK(house.columns("part.known") == "none");
  });
}

TEST_CASE("declared columns are the table's, in their order") {
  on_each_warehouse(both_ways, [](const Warehouse& house) {
    const std::string query = rows_query("id INT, spare INT, v TEXT", {"1, 0, 'a'"});
    house.model("whole", "kind FULL, columns (v VARCHAR(5), id BIGINT)", query);
    house.model("keyed", "kind INCREMENTAL_BY_UNIQUE_KEY (unique_key id), columns (v VARCHAR(5), id BIGINT)", query);
    house.model("over", "kind VIEW", "SELECT * FROM whole");
    house.must_load();
    house.must_load();
    CHECK(house.rows("SELECT * FROM whole") == "a|1");
    CHECK(house.rows("SELECT * FROM keyed") == "a|1");
  });
}

TEST_CASE("a time range replaces its own rows and no others") {
  on_each_warehouse(both_ways, [](const Warehouse& house) {
    const auto models = [&](const std::string& v) {
      const auto kind = [](const std::string& column) {
        return "kind INCREMENTAL_BY_TIME_RANGE (time_column " + column + ")";
      };
      const auto rows = [&](const std::string& type, const std::vector<std::string>& times) {
        std::vector<std::string> values;
        for (std::size_t i = 0; i < times.size(); ++i)
          values.push_back(std::to_string(i + 1) + ", '" + v + "', " + times[i]);
        return rows_query("id INT, v TEXT, seen " + type, values);
      };
      house.model("dates", kind("seen"), rows("DATE", {"'2024-01-01'", "'2024-01-02'", "'2024-01-03'", "NULL"}));
      house.model("texts", kind("seen"), rows("TEXT", {"'2024-01-01'", "'2024-01-02'", "'2024-01-03'", "NULL"}));
      house.model("times", kind("seen"),
                  rows("TIMESTAMP", {"'2024-01-01 23:59:59'", "'2024-01-02 23:59:59'", "'2024-01-03 00:00:00'"}));
      house.model("numbers", kind("(seen, '%Y%m%d')"), rows("INT", {"20240101", "20240102", "20240103"}));
    };
    models("old");
    house.must_load({"--start", "2024-01-01", "--end", "2024-01-03"});
    models("new");
    house.must_load({"--start", "2024-01-02", "--end", "2024-01-02"});
    for (const std::string table : {"dates", "texts", "times", "numbers"}) {
      CAPTURE(table);
      CHECK(house.rows("SELECT id, v FROM " + table) == "1|old 2|new 3|old");
    }
  });
}

TEST_CASE("a time range with no end runs to the last whole day, and is not emptied unless that is allowed") {
  on_each_warehouse(both_ways, [](const Warehouse& house) {
    const std::string kind = "kind INCREMENTAL_BY_TIME_RANGE (time_column d)";
    const std::string rows = rows_query("id INT, d DATE", {"1, '2020-01-01'", "2, '2021-01-01'", "3, '2100-01-01'"});
    house.model("t", kind, "SELECT * FROM (" + rows + ") AS s WHERE d BETWEEN @start_date AND @end_date");
    house.must_load();
    house.must_load();
    CHECK(house.rows("SELECT id FROM t") == "1 2");
    house.model("t", kind, "SELECT * FROM (" + rows + ") AS s WHERE id < 0");
    const Outcome refused = house.load({"--start", "2020-06-01"});
    CHECK(refused.code == 1);
    CHECK_MESSAGE(has(refused.err, "would empty it"), refused.err);
    CHECK(house.rows("SELECT id FROM t") == "1 2");
    house.must_load({"--start", "2020-06-01", "--allow-destructive-model", "t"});
    CHECK(house.rows("SELECT id FROM t") == "1");
  });
}

TEST_CASE("a unique key updates its row, be it NULL or written in another case") {
  on_each_warehouse(both_ways, [](const Warehouse& house) {
    const std::string kind = "kind INCREMENTAL_BY_UNIQUE_KEY (unique_key (id, k))";
    house.model("t", kind, rows_query("id INT, k TEXT, v TEXT", {"1, 'a', 'x'", "2, NULL, 'x'", "3, 'a', 'x'"}));
    house.must_load();
    house.model("t", kind,
                rows_query("id INT, k TEXT, v TEXT", {"1, 'a', NULL", "2, NULL, 'y'", "3, 'A', 'y'", "3, 'A', 'y'"}));
    house.must_load();
    house.must_load();
    CHECK(house.rows("SELECT * FROM t") == "1|a|NULL 2|NULL|y 3|A|y 3|a|x");
  });
}

TEST_CASE("different rows for one unique key are refused, and the script runs again afterwards") {
  on_each_warehouse(both_ways, [](const Warehouse& house) {
    const std::string kind = "kind INCREMENTAL_BY_UNIQUE_KEY (unique_key id)";
    house.model("t", kind, pairs({"1, 'a'"}));
    house.must_load();
    house.model("t", kind, pairs({"1, 'b'", "2, 'c'", "2, 'C'"}));
    const Outcome refused = house.load();
    CHECK(refused.code == 1);
    CHECK_MESSAGE(has(refused.err, "different rows for one unique_key"), refused.err);
    CHECK(house.rows("SELECT * FROM t") == "1|a");
    house.model("t", kind, pairs({"2, 'c'"}));
    house.must_load();
    CHECK(house.rows("SELECT * FROM t") == "1|a 2|c");
  });
}

TEST_CASE("when_matched takes the first clause that applies, and reads the row as it was") {
  on_each_warehouse(both_ways, [](const Warehouse& house) {
    const std::string kind =
        "kind INCREMENTAL_BY_UNIQUE_KEY (unique_key id, when_matched (WHEN MATCHED AND source.n < 0 THEN DELETE "
        "WHEN MATCHED AND source.n > 0 THEN UPDATE SET target.n = target.n + source.n, target.was = target.n))";
    house.model("t", kind, rows_query("id INT, n INT, was INT", {"1, 10, 0", "2, 20, 0", "3, 30, 0", "4, 40, 0"}));
    house.must_load();
    house.model("t", kind, rows_query("id INT, n INT, was INT", {"1, 5, 9", "2, -1, 9", "3, NULL, 9", "5, -1, 9"}));
    house.must_load();
    CHECK(house.rows("SELECT * FROM t") == "1|15|10 3|30|0 4|40|0 5|-1|9");
  });
}

TEST_CASE("merge_filter limits which stored rows can match") {
  on_each_warehouse(both_ways, [](const Warehouse& house) {
    const std::string kind = "kind INCREMENTAL_BY_UNIQUE_KEY (unique_key id, merge_filter target.v <> 'final')";
    house.model("t", kind, pairs({"1, 'draft'", "2, 'final'"}));
    house.must_load();
    house.model("t", kind, pairs({"1, 'final'", "2, 'draft'"}));
    house.must_load();
    CHECK(house.rows("SELECT * FROM t") == "1|final 2|draft 2|final");
  });
}

TEST_CASE("a batch replaces the partitions that it has rows in") {
  on_each_warehouse(both_ways, [](const Warehouse& house) {
    const std::string kind = "kind INCREMENTAL_BY_PARTITION, partitioned_by v";
    house.model("source", kind, pairs({"1, 'a'", "2, 'a'", "3, 'b'", "4, NULL", "5, 'A'"}));
    house.must_load();
    house.model("source", kind, pairs({"6, 'a'", "7, NULL", "8, 'c'"}));
    house.must_load();
    house.must_load();
    CHECK(house.rows("SELECT * FROM source") == "3|b 5|A 6|a 7|NULL 8|c");
  });
}

TEST_CASE("an unmanaged model appends, and may read its own table from the first load on") {
  on_each_warehouse(both_ways, [](const Warehouse& house) {
    house.model("t", "kind INCREMENTAL_UNMANAGED", "SELECT CAST(COUNT(*) + 1 AS INT) AS n FROM t");
    for (int i = 0; i < 3; ++i) house.must_load();
    CHECK(house.rows("SELECT * FROM t") == "1 2 3");
  });
}

TEST_CASE("statements run before and after the query") {
  on_each_warehouse(both_ways, [](const Warehouse& house) {
    house.model("side.log", "kind FULL", "SELECT 0 AS n");
    house.model("t", "kind FULL, depends_on (side.log)",
                "INSERT INTO side.log SELECT 1;\nSELECT MAX(n) AS n FROM side.log;\nINSERT INTO side.log SELECT n + 1 "
                "FROM @this_model;");
    house.must_load();
    CHECK(house.rows("SELECT * FROM t") == "1");
    CHECK(house.rows("SELECT * FROM side.log") == "0 1 2");
  });
}

TEST_CASE("a seed in SQLite's dialect may declare dates, times and booleans") {
  const Warehouse house("sqlite");
  house.folder().write("models/t.csv", "d,at,ok\n31 Jan 2024,2024-01-31T13:30:00,true\n");
  house.model("t", "dialect sqlite, kind SEED (path 't.csv'), columns (d DATE, at DATETIME, ok BOOLEAN)", "");
  house.must_load();
  CHECK(house.rows("SELECT * FROM t") == "2024-01-31|2024-01-31 13:30:00|1");
}

}  // namespace sqlrewrite::test
