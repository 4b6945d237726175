// The commands on a manifest. Snapshots are among the history tests.
#include "dbt/project.hpp"
#include "support/database.hpp"

namespace sqlrewrite::test {
namespace {

/// Runs each call's nodes as a new version of one project.
class DbtWarehouse {
 public:
  explicit DbtWarehouse(const std::string& engine) : database_(engine) {}

  Outcome run(const std::vector<Json>& nodes, std::vector<std::string> flags = {}) const {
    database_.disconnect();
    const std::string path =
        folder_.write("manifest.json", dbt_manifest(std::string(database_.dialect().name), nodes).dump());
    flags.insert(flags.begin(), {"run", path, "--db", database_.url()});
    return run_cli(flags);
  }
  void must_run(const std::vector<Json>& nodes) const {
    const Outcome outcome = run(nodes);
    REQUIRE_MESSAGE(outcome.code == 0, outcome.err);
  }
  std::string rows(const std::string& table = "m") const {
    return database_.rows("SELECT * FROM main." + table + " ORDER BY 1, 2");
  }

 private:
  TempFolder folder_;
  ScratchDatabase database_;
};

void on_dbt_engines(const std::function<void(const DbtWarehouse&)>& test) {
  for (const std::string engine : {"duckdb", "postgres"}) {
    CAPTURE(engine);
    if (has_engine(engine)) test(DbtWarehouse(engine));
  }
}

Json incremental(const std::string& sql, const std::string& more) {
  return dbt_node("m", sql, R"({"materialized": "incremental", )" + more + "}");
}

}  // namespace

TEST_CASE("delete+insert replaces all the rows of a key") {
  on_dbt_engines([](const DbtWarehouse& house) {
    const std::string config = R"("unique_key": "id")";
    house.must_run({incremental("select * from (values (1, 10), (1, 11), (2, 20)) as t (id, n)", config)});
    house.must_run({incremental("select * from (values (1, 12), (1, 13)) as t (id, n)", config)});
    CHECK(house.rows() == "1|12\n1|13\n2|20\n");
  });
}

TEST_CASE("merge obeys its predicates and its excluded columns") {
  on_dbt_engines([](const DbtWarehouse& house) {
    const std::string config =
        R"("unique_key": "id", "incremental_strategy": "merge", "merge_exclude_columns": ["born"],
                                  "incremental_predicates": ["DBT_INTERNAL_DEST.born > 0"])";
    house.must_run({incremental("select * from (values (1, 0, 0), (2, 5, 0)) as t (id, born, n)", config)});
    house.must_run({incremental("select * from (values (1, 9, 1), (2, 9, 1)) as t (id, born, n)", config)});
    CHECK(house.rows() == "1|0|0\n1|9|1\n2|5|1\n");
  });
}

TEST_CASE("a run drops a column only where dbt would") {
  for (const auto& [setting, code, rows] :
       std::vector<std::tuple<std::string, int, std::string>>{{"ignore", 1, "1|7|8\n"},
                                                              {"append_new_columns", 0, "1|7|8\n2|7|NULL\n"},
                                                              {"fail", 1, "1|7|8\n"},
                                                              {"sync_all_columns", 0, "1|7\n2|7\n"}}) {
    const std::string config = R"("on_schema_change": ")" + setting + '"';
    CAPTURE(config);
    on_dbt_engines([&, code = code, rows = rows](const DbtWarehouse& house) {
      house.must_run({incremental("select 1 as id, 7 as kept, 8 as gone", config)});
      CHECK(house.run({incremental("select 2 as id, 7 as kept", config)}).code == code);
      CHECK(house.rows() == rows);
    });
  }
}

TEST_CASE("SQL that was compiled for an existing table never makes an empty one") {
  on_dbt_engines([](const DbtWarehouse& house) {
    const Json later =
        incremental(R"(select 2 as id, 0 as n where 2 > (select max(id) from "main"."m"))", R"("unique_key": "id")");
    const Outcome first = house.run({later});
    CHECK(first.code == 2);
    CHECK(mentions(first.err, "dbt compile --full-refresh"));
    house.must_run({incremental("select 1 as id, 0 as n", R"("unique_key": "id")")});
    house.must_run({later});
    CHECK(house.run({later}, {"--full-refresh"}).code == 2);
    CHECK(house.rows() == "1|0\n2|0\n");
  });
}

TEST_CASE("hooks run, and one that cannot be rendered stops the load") {
  on_dbt_engines([](const DbtWarehouse& house) {
    const auto with_hook = [](const std::string& sql) {
      return dbt_node("m", "select 1 as id, 0 as n",
                      R"({"materialized": "table", "post-hook": [{"sql": ")" + sql + R"("}]})");
    };
    house.must_run({with_hook("update {{ this }} set n = {{ 2 + 3 }}")});
    const Outcome outcome = house.run({with_hook("{{ audit() }}")});
    CHECK(outcome.code == 2);
    CHECK(mentions(outcome.err, "'post-hook' cannot be run"));
    CHECK(house.rows() == "1|5\n");
  });
}

TEST_CASE("selectors follow dbt's edges through ephemeral models, and use dbt's names") {
  Json hidden = dbt_node("hidden", R"(select id from "main"."base")", R"({"materialized": "ephemeral"})", {"base"});
  hidden["relation_name"] = nullptr;
  Json report = dbt_node(
      "report", R"(with __dbt__cte__hidden as (select id from "main"."base") select id from __dbt__cte__hidden)", "{}",
      {"hidden"});
  report["tags"] = {"daily"};
  const TempFolder folder;
  const std::string path =
      folder.write("manifest.json", dbt_manifest("postgres", {report, hidden, dbt_node("base", "select 1 as id", "{}"),
                                                              dbt_node("other", "select 1 as id", "{}")})
                                        .dump());
  const auto rendered = [&](const std::string& selector) {
    const Json scripts = parse_json(run_cli({"render", path, "--format", "json", "--select", selector}).out);
    std::string names;
    for (const Json& model : scripts["models"]) names += model["name"].get<std::string>() + " ";
    return names;
  };
  CHECK(rendered("+report") == "base report ");
  CHECK(rendered("hidden+") == "report ");
  CHECK(rendered("tag:daily") == "report ");
  const Outcome lineage = run_cli({"columns", path, "--lineage", "--select", "report"});
  CHECK_MESSAGE(mentions(lineage.out, "base.id"), lineage.out);
}

TEST_CASE("a change to a node that was not compiled, or to a macro that it calls, is unknown") {
  const TempFolder folder;
  const auto manifest = [&](const std::string& name, const std::string& code, const std::string& macro) {
    Json node = dbt_node("orders", "", R"({"materialized": "incremental", "unique_key": "id"})");
    node["compiled_code"] = nullptr;
    node["raw_code"] = code;
    node["depends_on"]["macros"] = Json::array({"macro.shop.outer"});
    Json whole = dbt_manifest("postgres", {node});
    whole["macros"]["macro.shop.outer"]["depends_on"]["macros"] = Json::array({"macro.shop.inner"});
    whole["macros"]["macro.shop.inner"] = {{"original_file_path", "macros/inner.sql"}, {"macro_sql", macro}};
    return folder.write(name, whole.dump());
  };
  const std::string old = manifest("old.json", "select {{ outer() }}, fax", "id");
  CHECK(run_cli({"plan", old, old, "--strict"}).code == 0);
  const Outcome edited = run_cli({"plan", old, manifest("a.json", "select {{ outer() }}", "id"), "--strict"});
  CHECK(edited.code == 1);
  CHECK(mentions(edited.out, "the change to models/orders.sql could not be read"));
  const Outcome called = run_cli({"plan", old, manifest("b.json", "select {{ outer() }}, fax", "key"), "--strict"});
  CHECK(called.code == 1);
  CHECK(mentions(called.out, "the change to macros/inner.sql could not be read"));
}

}  // namespace sqlrewrite::test
