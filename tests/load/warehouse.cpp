#include "load/warehouse.hpp"

#include <sqlrewrite/load.hpp>
#include <sqlrewrite/parse.hpp>
#include <sqlrewrite/read_model.hpp>
#include "text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "facts/loading.hpp"
#include "support/jsonl.hpp"
#include "support/sampling.hpp"

namespace sqlrewrite::test {
namespace {

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) text += (text.empty() ? "" : std::string(separator)) + part;
  return text;
}

}  // namespace

Warehouse::Warehouse(const std::string& engine, Way way) : database_(engine), way_(way) {
  folder_.write("config.yaml", "model_defaults:\n  dialect: duckdb\n");
}

void Warehouse::model(const std::string& name, const std::string& header, const std::string& sql) const {
  folder_.write(fmt::format("models/{}.sql", name), fmt::format("MODEL (name {}, {});\n{}\n", name, header, sql));
}

Outcome Warehouse::load(std::vector<std::string> flags) const {
  if (way_ == Way::Run) {
    database_.disconnect();
    flags.insert(flags.begin(), {"run", folder_.path(), "--db", database_.url()});
    return run_cli(flags);
  }
  flags.insert(flags.begin(),
               {"render", folder_.path(), "--to", std::string(database_.dialect().name), "--format", "json"});
  Outcome outcome = run_cli(flags);
  if (outcome.code != 0) return outcome;
  const Json scripts = parse_json(outcome.out);
  for (const Json& script : scripts["models"]) {
    bool in_transaction = false;
    for (const std::string statement : script["statements"]) {
      try {
        database_.execute(statement);
      } catch (const tool::DatabaseError& error) {
        if (in_transaction) database_.execute("ROLLBACK");
        return {1, outcome.out, fmt::format("{}\nin: {}", error.what(), statement)};
      }
      in_transaction = in_transaction || statement.starts_with("BEGIN") || statement.starts_with("START");
    }
  }
  return outcome;
}

std::string Warehouse::must_load(std::vector<std::string> flags) const {
  const Outcome outcome = load(std::move(flags));
  REQUIRE_MESSAGE(outcome.code == 0, outcome.err);
  return outcome.out;
}

std::string Warehouse::rows(const std::string& query) const {
  const Result<Model> model = read_model({"query.sql", query});
  REQUIRE(model);
  const Result<Model> ready = retarget(*model, database_.dialect());
  REQUIRE(ready);
  const std::string text = database_.rows(print(ready->query, database_.dialect()));
  const std::vector<std::string_view> lines = detail::split(text, '\n');
  std::vector<std::string> sorted(lines.begin(), lines.end());
  std::sort(sorted.begin(), sorted.end());
  return joined(sorted, " ");
}

void Warehouse::execute(std::initializer_list<std::string_view> statements) const {
  for (const std::string_view statement : statements) database_.execute(statement);
}

std::string Warehouse::columns(const std::string& table) const {
  Arena arena;
  const Dialect& duckdb = *find_dialect("duckdb");
  const Path name =
      *retarget(arena, as<Table>(*parse(Fragment::Table, table, duckdb, arena))->path, duckdb, database_.dialect());
  const auto stored = database_.connection().find_table(name);
  if (!stored) return "none";
  std::vector<std::string> names;
  for (const tool::DatabaseColumn& column : stored->columns) names.push_back(column.name);
  return joined(names, " ");
}

void on_each_warehouse(std::initializer_list<Way> ways, const std::function<void(const Warehouse&)>& test) {
  for (const std::string& engine : engines()) {
    for (const Way way : ways_on<Way>(engine, ways)) {
      INFO(engine, (way == Way::Run ? std::string(" by run") : std::string(" by render")));
      test(Warehouse(engine, way));
    }
  }
}

std::string rows_query(const std::string& columns, const std::vector<std::string>& rows) {
  const std::vector<std::string_view> definitions = detail::split(columns, ',');
  std::vector<std::string> selects;
  for (const std::string& row : rows) {
    const std::vector<std::string_view> values = detail::split(row, ',');
    std::vector<std::string> items;
    for (std::size_t i = 0; i < definitions.size(); ++i) {
      const std::vector<std::string_view> words = detail::split(definitions[i]);
      items.push_back(fmt::format("CAST({} AS {}) AS {}", values.at(i), words.at(1), words.at(0)));
    }
    selects.push_back("SELECT " + joined(items, ", "));
  }
  return joined(selects, " UNION ALL ");
}

}  // namespace sqlrewrite::test
