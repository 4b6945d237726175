#include <doctest/doctest.h>
#include <sqlrewrite/sqlrewrite.hpp>

#include "support/cli.hpp"
#include "support/files.hpp"
#include "support/jsonl.hpp"

namespace sqlrewrite::test {
namespace {

TEST_CASE("an error keeps the code of where it arose") {
  const auto code_of_model = [](const std::string& text) {
    const Result<Model> model = read_model({"m.sql", text});
    return to_string(!model          ? model.diagnostics.back().code
                     : model->opaque ? model->opaque->code
                                     : infer_columns(*model).errors.at(0).code);
  };
  CHECK(code_of_model("MODEL (name m); SELECT FROM FROM") == "syntax");
  CHECK(code_of_model("MODEL (name m, kind FULLL); SELECT 1 AS a") == "model");
  CHECK(code_of_model("MODEL (name m); SELECT @in_python(1) AS a") == "macro");
  CHECK(code_of_model("MODEL (name m); SELECT b FROM (SELECT 1 AS a) AS s") == "name");
  CHECK(to_string(read_type("DECIMAL(", *find_dialect("duckdb")).diagnostics.back().code) == "syntax");
}

TEST_CASE("run's JSON has the code of what stopped a model") {
  const TempFolder folder;
  const auto code_after = [&](const std::string& kind, const std::string& query, const std::string& day) {
    const Outcome outcome =
        run_cli({"run", folder.write("m.sql", "MODEL (name m, kind " + kind + "); " + query), "--db",
                 "sqlite:" + folder.path("db"), "--format", "json", "--execution-time", day});
    return parse_json(outcome.out).at("models").at(0).value("code", "");
  };
  const std::string history = "SCD_TYPE_2_BY_COLUMN (unique_key id, columns *)";
  CHECK(code_after(history, "SELECT 1 AS id, 1 AS v", "2024-01-01").empty());
  CHECK(code_after(history, "SELECT 1 AS id, 2 AS v", "2024-01-02").empty());
  CHECK(code_after(history, "SELECT 1 AS id, 3 AS v", "2024-01-01") == "time_goes_back");
  CHECK(code_after(history, "SELECT 1 AS id, 3 AS v UNION ALL SELECT 1, 4", "2024-01-03") == "guard");
  CHECK(code_after(history, "SELECT 1 AS id, 2 AS w", "2024-01-03") == "loses_values");
  CHECK(code_after("FULL", "SELECT 1 AS id, 2 AS v", "2024-01-03") == "discards_table");
  CHECK(code_after(history, "SELECT 1 AS id, 2 AS v FROM absent", "2024-01-03") == "database");
}

}  // namespace
}  // namespace sqlrewrite::test
