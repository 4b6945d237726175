// Inference on real queries and projects from the shared data.
#include <sqlrewrite/parse.hpp>
#include <sqlrewrite/type_change.hpp>

#include <doctest/doctest.h>

#include "inference.hpp"
#include "project/dbt/project.hpp"
#include "support/cli.hpp"
#include "support/files.hpp"
#include "support/golden.hpp"
#include "support/jsonl.hpp"

namespace sqlrewrite::test {

TEST_CASE("the TPC queries' column types are DuckDB's") {
  const std::optional<std::string> corpus = shared_path("corpus");
  if (!corpus) return;
  const Dialect& duckdb = *find_dialect("duckdb");
  std::vector<std::string> unknown;
  for (const std::string set : {"/tpch", "/tpcds"}) {
    const Catalog catalog = catalog_of(read_file(*corpus + set + "/schema.sql"), duckdb);
    for (const Json& query : read_jsonl(*corpus + set + ".jsonl")) {
      const std::string id = query["id"];
      const Inference inference(query["sql"].get<std::string>(), duckdb, catalog);
      CHECK_MESSAGE(inference.errors() == "", id);
      REQUIRE_MESSAGE(inference.result().columns.size() == query["columns"].size(), id);
      for (std::size_t i = 0; i < query["columns"].size(); ++i) {
        const DataType& type = inference.result().columns[i].type;
        if (!type.known()) {
          unknown.push_back(id + " column " + std::to_string(i + 1));
          continue;
        }
        CHECK_MESSAGE(
            type_text(type, duckdb) == type_text(*read_type(query["columns"][i][1].get<std::string>(), duckdb), duckdb),
            id, " column ", i + 1);
      }
    }
  }
  check_known_failures("tpc_column_types", unknown);
}

TEST_CASE("no real query is called broken") {
  const std::optional<std::string> folder = shared_path("corpus/queries");
  if (!folder) return;
  std::vector<std::string> broken;
  for (const std::string& file : list_files(*folder, ".jsonl")) {
    for (const Json& query : read_jsonl(file)) {
      const Dialect& dialect = *find_dialect(query["dialect"].get<std::string>());
      const std::string sql = query["sql"].get<std::string>();
      Arena arena;
      const Result<Ref> tree = parse(Fragment::Statement, sql, dialect, arena);
      if (!tree) continue;
      for (const Diagnostic& error : infer_columns(*tree, dialect).errors)
        broken.push_back(query["id"].get<std::string>() + ": " + error.message);
    }
  }
  // The one query that is listed is a fragment, with no FROM.
  check_known_failures("called_broken", broken);
}

TEST_CASE("the real projects' models have column lists, or reasons") {
  const std::optional<std::string> folder = shared_path("corpus/projects");
  if (!folder) return;
  std::vector<std::string> incomplete;
  for (const std::string project : {"sushi", "sushi_moderate", "cloud_demo", "dmptool", "omop_synthea", "scd2_sales"}) {
    CAPTURE(project);
    const Outcome outcome = run_cli({"columns", *folder + "/" + project, "--format", "json"});
    REQUIRE_MESSAGE(outcome.code == 0, outcome.err);
    const Json models = parse_json(outcome.out)["models"];
    for (const Json& model : models) {
      if (!model["complete"].get<bool>()) incomplete.push_back(project + " " + model["name"].get<std::string>());
      CHECK(model["complete"].get<bool>() != model.contains("reason"));
    }
  }
  check_known_failures("model_columns", incomplete);
}

TEST_CASE("from a dbt project's sources alone, its models get the types in its catalog") {
  const std::optional<std::string> pairs = shared_path("dbt/pairs");
  if (!pairs) return;
  std::vector<std::string> missed;
  for (const std::string side : {"/add/old", "/add/new", "/drop/old", "/drop/new", "/retype/old", "/retype/new"}) {
    project::DiskFiles disk;
    const Result<project::DbtProject> project =
        project::read_dbt_manifest(*pairs + side + "/manifest.json", {.files = &disk});
    REQUIRE(project);
    const Dialect& dialect = *project->dialect;
    Catalog sources;
    for (const CatalogTable& table : project->tables) sources.add(table);
    const std::vector<InferredColumns> inferred = infer_models(ModelGraph(project->models), sources);
    const Json nodes = parse_json(read_file(*pairs + side + "/catalog.json"))["nodes"];
    for (std::size_t i = 0; i < inferred.size(); ++i) {
      const Model& model = project->models[i];
      for (const Diagnostic& error : inferred[i].errors) FAIL_CHECK(side, " ", model.label, ": ", error.message);
      if (!nodes.contains(model.id)) continue;
      const Json& real = nodes[model.id]["columns"];
      Json left = real;
      for (const InferredColumn& column : inferred[i].columns) {
        const std::string name = dialect.stored_name(column.name);
        if (!column.type.known() || !real.contains(name)) continue;
        const DataType type = *read_type(real[name]["type"].get<std::string>(), dialect);
        if (type == column.type) left.erase(name);
        CHECK_MESSAGE(type_text(type, dialect) == type_text(column.type, dialect), side, " ", model.label, ".", name);
      }
      for (const auto& column : left.items()) missed.push_back(side.substr(1) + " " + model.label + "." + column.key());
    }
  }
  check_known_failures("dbt_column_types", missed);
}

}  // namespace sqlrewrite::test
