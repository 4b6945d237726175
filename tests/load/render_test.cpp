#include <sqlrewrite/dialect.hpp>

#include <filesystem>

#include "load/warehouse.hpp"
#include "support/golden.hpp"
#include "support/jsonl.hpp"

namespace sqlrewrite::test {

TEST_CASE("each kind's script on each engine") {
  for (const Golden& golden : read_goldens("load")) {
    check_golden_by_engine(golden, [&](std::string_view engine) {
      const Outcome outcome = run_cli(
          {"render", "--from", "duckdb", "--to", std::string(engine), "--start", "2024-01-01", "--end", "2024-01-31"},
          golden.input);
      CHECK_FALSE(has(outcome.out, "{}"));
      return outcome.out + outcome.err;
    });
  }
}

TEST_CASE("on SQL Server, a seed's texts and a view's keep their characters") {
  const TempFolder folder;
  folder.write("models/cities.csv", "name\nŁódź\nOslo\n");
  folder.write("models/cities.sql", "MODEL (name cities, kind SEED (path 'cities.csv'))");
  folder.write("models/one.sql", "MODEL (name one, kind VIEW); SELECT 'Łódź' AS name");
  const std::string script = run_cli({"render", folder.path(), "--from", "duckdb", "--to", "tsql"}).out;
  CHECK(has(script, "N'Łódź'"));
  CHECK_FALSE(has(script, "N'Oslo'"));
  CHECK(has(script, "N'CREATE OR ALTER VIEW one AS SELECT N''Łódź''"));
}

TEST_CASE("render puts models in dependency order, and takes only the selected ones") {
  const TempFolder folder;
  folder.write("models/a.sql", "MODEL (name s.a); SELECT n FROM s.b");
  folder.write("models/b.sql", "MODEL (name s.b, kind FULL); SELECT n FROM s.c");
  folder.write("models/c.sql", "MODEL (name s.c, kind FULL); SELECT 1 AS n");
  const auto names = [&](const std::string& selector) {
    const Json scripts = parse_json(run_cli({"render", folder.path(), "--format", "json", "--select", selector}).out);
    std::string text;
    for (const Json& model : scripts["models"]) text += model["name"].get<std::string>() + " ";
    return text;
  };
  CHECK(names("*") == "s.c s.b s.a ");
  CHECK(names("s.b+") == "s.b s.a ");
  CHECK(run_cli({"render", folder.path(), "--select", "nothing"}).code == 2);

  folder.write("models/c.sql", "MODEL (name s.c, kind FULL); SELECT n FROM s.a");
  const Outcome cycle = run_cli({"render", folder.path()});
  CHECK(cycle.code == 2);
  CHECK(cycle.out.empty());
}

TEST_CASE("the printed text runs as one script, twice on one connection") {
  for (const std::string engine : {"duckdb", "postgres", "sqlite"}) {
    if (!has_engine(engine)) continue;
    CAPTURE(engine);
    const Warehouse house(engine);
    house.model("s.t", "kind FULL", "SELECT 1 AS id, 'it''s; -- fine' AS v");
    house.model("s.w", "kind VIEW", "SELECT * FROM s.t");
    house.model("s.h", "kind SCD_TYPE_2_BY_COLUMN (unique_key id, columns [v])", "SELECT * FROM s.w");
    const Outcome rendered = run_cli({"render", house.folder().path(), "--to", engine});
    REQUIRE_MESSAGE(rendered.code == 0, rendered.err);
    house.database().execute(rendered.out);
    house.database().execute(rendered.out);
    CHECK(house.rows("SELECT id, v FROM s.h") == "1|it's; -- fine");
  }
}

TEST_CASE("the sales project builds once its seeds have the names that its models read") {
  const auto project = shared_path("corpus/projects/scd2_sales");
  if (!project) return;
  on_each_warehouse({Way::Run}, [&](const Warehouse& house) {
    for (const std::string& path : list_files(*project)) {
      std::string text = read_file(path);
      if (const std::size_t typo = text.find("demo.scr_"); typo != std::string::npos)
        text.replace(typo, 9, "demo.src_");
      house.folder().write(std::filesystem::relative(path, *project).string(), text);
    }
    house.folder().write("sql-rewrite.yaml", "models: {'*': {csv_settings: {date_order: mdy}}}");
    CHECK(has(house.must_load(), "8 models: 8 loaded"));
    CHECK(has(house.must_load(), "demo.bas_client: 0 opened, 0 closed, 95 unchanged"));
  });
}

}  // namespace sqlrewrite::test
