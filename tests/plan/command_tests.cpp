// The `plan` command on projects in folders, in git and in dbt's manifests.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <map>
#include <set>

#include "support/cli.hpp"
#include "support/database.hpp"
#include "support/golden.hpp"
#include "support/jsonl.hpp"

namespace sqlrewrite::test {
namespace {

using Names = std::set<std::string>;

/// A seed, a view over it, and a history table over that.
void write_project(const TempFolder& folder, const std::string& root, std::string_view seed) {
  folder.write(root + "/config.yaml", "model_defaults:\n  dialect: duckdb\n");
  folder.write(root + "/seeds/clients.csv", seed);
  folder.write(root + "/models/seed.sql", "MODEL (name raw.clients, kind SEED (path '../seeds/clients.csv'));");
  folder.write(root + "/models/staging.sql", "MODEL (name crm.staging);\nSELECT * FROM raw.clients");
  folder.write(
      root + "/models/history.sql",
      "MODEL (name crm.history, kind SCD_TYPE_2_BY_COLUMN (unique_key id, columns *));\nSELECT * FROM crm.staging");
}

constexpr std::string_view with_fax = "id,name,fax\n1,Ada,x12\n";
constexpr std::string_view without_fax = "id,name\n1,Ada\n";

/// `model.column` for each change with this action, or for each destructive one.
Names changes(const Json& plan, std::string_view action) {
  Names found;
  for (const Json& model : plan["models"]) {
    for (const Json& column : model["columns"]) {
      if (action == "destructive" ? column["destructive"].get<bool>() : column["action"] == action) {
        found.insert(fmt::format("{}.{}", model["name"].get<std::string>(), column["name"].get<std::string>()));
      }
    }
  }
  return found;
}

/// Builds each model as an empty table, and gives the types of the incremental ones' columns.
std::map<std::string, std::string> built_columns(const std::string& project) {
  const ScratchDatabase database("duckdb");
  database.execute(
      "CREATE SCHEMA raw; CREATE SCHEMA shop; CREATE TABLE raw.events (id BIGINT, day DATE, status TEXT, qty INT, "
      "price DECIMAL(12,2), seen_at TIMESTAMP, score DOUBLE, note TEXT, code TEXT)");
  std::map<std::string, std::string> types;
  for (const std::string& path : list_files(project + "/models", ".sql")) {
    const std::string text = read_file(path);
    const std::string header = text.substr(0, text.find(';'));
    const std::string name = "shop." + path.substr(path.rfind('/') + 1, 6);
    database.execute(fmt::format("CREATE TABLE {} AS {}", name, text.substr(header.size() + 1)));
    if (header.find("unique_key") == std::string::npos) continue;
    for (const tool::DatabaseColumn& column : database.connection().describe("FROM " + name))
      types[name + "." + column.name] = column.type;
  }
  return types;
}

}  // namespace

TEST_CASE("a seed that loses a column is traced to the history table") {
  const TempFolder folder;
  write_project(folder, "old", with_fax);
  write_project(folder, "new", without_fax);
  const Outcome outcome = run_process({tool_path(), "plan", "old", "new"}, {.folder = folder.path()});
  CHECK(outcome.code == 1);
  check_golden_text("plan/seed.txt", outcome.out);

  const auto plan = [&](std::vector<std::string> flags) {
    flags.insert(flags.begin(), {"plan", folder.path("old"), folder.path("new")});
    return run_cli(flags);
  };
  CHECK(changes(parse_json(plan({"--format", "json"}).out), "destructive") == Names{"crm.history.fax"});
  CHECK(plan({"--allow-destructive-model", "raw.clients+"}).code == 0);
  CHECK(plan({"--allow-destructive-model", "crm.histroy"}).code == 2);
  CHECK(plan({"--select", "crm.staging"}).code == 0);
  const std::string deployed = folder.write(
      "deployed.sql", "CREATE TABLE crm.history (id BIGINT, name TEXT, valid_from TIMESTAMP, valid_to TIMESTAMP)");
  CHECK(changes(parse_json(plan({"--old-schema", deployed, "--format", "json"}).out), "drop") ==
        Names{"raw.clients.fax", "crm.staging.fax"});
}

TEST_CASE("--base compares the work tree with a commit, and leaves it alone") {
  const TempFolder folder;
  const auto in_folder = [&](const std::vector<std::string>& command) {
    return run_process(command, {.folder = folder.path()});
  };
  write_project(folder, "warehouse", with_fax);
  REQUIRE(in_folder({"git", "init", "-q"}).code == 0);
  REQUIRE(in_folder({"git", "add", "."}).code == 0);
  REQUIRE(in_folder({"git", "-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-qm", "first"}).code ==
          0);
  CHECK(in_folder({tool_path(), "plan", "warehouse", "--base", "HEAD"}).code == 0);

  write_project(folder, "warehouse", without_fax);
  const Outcome outcome =
      run_process({tool_path(), "plan", "--base", "HEAD", "--format", "json"}, {.folder = folder.path("warehouse")});
  CHECK(outcome.code == 1);
  CHECK(changes(parse_json(outcome.out), "destructive") == Names{"crm.history.fax"});
  CHECK(in_folder({"git", "status", "--short"}).out == " M warehouse/seeds/clients.csv\n");
  CHECK(in_folder({tool_path(), "plan", "warehouse", "--base", "no-such-branch"}).code == 2);
}

TEST_CASE("part of a project is planned with what it reads and what reads it") {
  const TempFolder folder;
  for (const std::string root : {"old", "new"}) {
    write_project(folder, root, with_fax);
    folder.write(root + "/models/marts/kept.sql", "MODEL (name m.kept, kind INCREMENTAL_UNMANAGED); FROM crm.staging");
    folder.write(root + "/models/marts2/other.sql", "MODEL (name m.other); SELECT 1 AS a");
  }
  const auto in_folder = [&](const std::string& where, const std::string& command) {
    return run_process({"sh", "-c", command, tool_path()}, {.folder = folder.path(where)});
  };
  REQUIRE(
      in_folder("", "git init -q && git add . && git -c user.name=t -c user.email=t@example.com commit -qm a").code ==
      0);
  write_project(folder, "new", without_fax);
  folder.write("new/models/marts2/other.sql", "MODEL (name m.other); SELECT FROM WHERE");

  const auto lost = [&](const std::string& where, const std::string& arguments) {
    const Outcome outcome = in_folder(where, "\"$0\" plan --format json " + arguments);
    CHECK_MESSAGE(outcome.code == 1, arguments);
    return changes(parse_json(outcome.out), "destructive");
  };
  CHECK(lost("", "new/models/marts --base HEAD") == Names{"m.kept.fax"});
  CHECK(lost("new/models/marts", "--base HEAD") == Names{"m.kept.fax"});
  CHECK(lost("", "old/models/marts/ new/models/marts/") == Names{"m.kept.fax"});
  CHECK(lost("new", "models/staging.sql --base HEAD") == Names{"crm.history.fax", "m.kept.fax"});
  CHECK(lost("new", "models/staging.sql --base HEAD --select 'crm.*'") == Names{"crm.history.fax"});
}

TEST_CASE("a new blueprint changes none of the others") {
  const TempFolder folder;
  const auto version = [&](const std::string& name, const std::string& mappings) {
    return folder.write(name, "MODEL (name m_@{k}, blueprints (" + mappings + ")); SELECT 1 AS a");
  };
  const Json plan = parse_json(run_cli({"plan", version("old.sql", "(k := a), (k := b)"),
                                        version("new.sql", "(k := a), (k := b), (k := c)"), "--format", "json"})
                                   .out);
  REQUIRE(plan["models"].size() == 1);
  CHECK(plan["models"][0]["name"] == "m_c");
}

TEST_CASE("a syntax error breaks its model, and the rest is still checked") {
  const TempFolder folder;
  write_project(folder, "old", with_fax);
  write_project(folder, "new", without_fax);
  folder.write("new/models/report.sql", "MODEL (name crm.report);\nSELECT FROM WHERE");
  const Outcome outcome = run_cli({"plan", folder.path("old"), folder.path("new"), "--format", "json"});
  CHECK(outcome.code == 2);
  CHECK(changes(parse_json(outcome.out), "destructive") == Names{"crm.history.fax"});
  CHECK(run_cli({"plan", folder.path("old")}).code == 2);
}

TEST_CASE("in generated projects, the destructive columns are those that DuckDB's tables show") {
  const std::optional<std::string> generator = shared_path("bench/make_project.py");
  if (!generator || !has_engine("duckdb")) return;
  const Names widenings{"INTEGER>BIGINT", "DECIMAL(12,2)>DECIMAL(16,2)"};
  std::size_t losses = 0;
  for (int seed = 0; seed < 6; ++seed) {
    CAPTURE(seed);
    const TempFolder folder;
    REQUIRE(run_process({"python3", *generator, folder.path(), "80", std::to_string(seed)}).code == 0);
    const std::map<std::string, std::string> after = built_columns(folder.path("new"));
    Names lost;
    for (const auto& [column, type] : built_columns(folder.path("old"))) {
      const auto now = after.find(column);
      if (now == after.end() || (now->second != type && !widenings.contains(type + ">" + now->second)))
        lost.insert(column);
    }
    const std::vector<std::string> command{"plan", folder.path("old"), folder.path("new"), "--format",
                                           "json", "--fail-on-unknown"};
    const Outcome outcome = run_cli(command);
    CHECK(changes(parse_json(outcome.out), "destructive") == lost);
    CHECK(outcome.code == (lost.empty() ? 0 : 1));
    std::vector<std::string> alone = command;
    alone.insert(alone.end(), {"--jobs", "1"});
    CHECK(run_cli(alone).out == outcome.out);
    losses += lost.size();
  }
  CHECK(losses > 0);
}

TEST_CASE("a real project planned against itself has no change") {
  const std::optional<std::string> projects = shared_path("corpus/projects");
  if (!projects) return;
  for (const std::string name : {"sushi", "sushi_moderate", "cloud_demo", "dmptool", "omop_synthea", "scd2_sales"}) {
    const Outcome outcome = run_cli({"plan", *projects + "/" + name, *projects + "/" + name, "--format", "json"});
    CHECK_MESSAGE(outcome.code == 0, name);
    CHECK_MESSAGE(parse_json(outcome.out)["models"].empty(), name);
  }
}

TEST_CASE("dbt's incremental models get the changes that their catalogs show, and no others") {
  const std::optional<std::string> pairs = shared_path("dbt/pairs");
  if (!pairs) return;
  for (const std::string pair : {"/add", "/drop", "/retype"}) {
    CAPTURE(pair);
    const std::string root = *pairs + pair;
    const Outcome outcome =
        run_cli({"plan", root + "/old/manifest.json", root + "/new/manifest.json", "--format", "json"});
    CHECK(outcome.code == 0);
    const Json plan = parse_json(outcome.out);
    Json stored = plan;
    stored["models"] = Json::array();
    for (const Json& model : plan["models"]) {
      if (model["policy"] == "warn" && model["kind"] != "EMBEDDED") stored["models"].push_back(model);
    }
    std::map<std::string, Names> expected;
    const Json truth = parse_json(read_file(root + "/expected.json"));
    for (const auto& [id, model] : truth.items()) {
      if (!model.contains("dropped") || model["materialized"]["new"] != "incremental") continue;
      const std::string prefix = id.substr(id.rfind('.') + 1) + ".";
      for (const Json& column : model["dropped"]) expected["drop"].insert(prefix + column.get<std::string>());
      for (const Json& column : model["added"]) expected["add"].insert(prefix + column.get<std::string>());
      for (const auto& column : model["retyped"].items()) expected["retype"].insert(prefix + column.key());
    }
    for (const std::string action : {"add", "drop", "retype"})
      CHECK_MESSAGE(changes(stored, action) == expected[action], action);
    CHECK(changes(plan, "destructive") == expected["drop"]);
    CHECK((outcome.out.find("dbt keeps the column, and fails the insert") != std::string::npos) ==
          !expected["drop"].empty());
  }
}

}  // namespace sqlrewrite::test
