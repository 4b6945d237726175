// A look at a database, for those who have no client for it at hand.
#include "cli/json_writer.hpp"
#include "cli/table.hpp"
#include "commands/commands.hpp"
#include "db/connection.hpp"
#include "io/file.hpp"

namespace sqlrewrite::tool {
namespace {

std::string rows_as_json(const QueryResult& result) {
  JsonWriter json;
  json.begin_object().key("columns").strings(result.columns).key("rows").begin_array();
  for (const Row& row : result.rows) {
    json.begin_array();
    for (const Cell& cell : row) json.string_or_null(cell);
    json.end_array();
  }
  return json.end_array().end_object().text();
}

std::string rows_as_table(const QueryResult& result) {
  std::vector<std::vector<std::string>> rows;
  for (const Row& row : result.rows) {
    rows.emplace_back();
    for (const Cell& cell : row) rows.back().push_back(cell.value_or("NULL"));
  }
  return terminal_table(result.columns, rows);
}

}  // namespace

ExitCode query_command(const Options& options, Console& console) {
  const std::string& argument = options.arguments.front();
  const std::string sql = argument == "-" ? read_source(argument)->text : argument;
  const ConnectOptions how{.access = options.write ? Access::ReadWrite : Access::ReadOnly,
                           .dialect = options.to,
                           .on_wait = [&](std::string message) { console.note(std::move(message)); }};
  QueryResult result;
  try {
    result = connect(options.database, how)->execute(sql);
  } catch (const DatabaseError& error) {
    const std::string_view message = error.what();
    const bool writes =
        message.find("read-only mode") != std::string_view::npos || message.ends_with("readonly database");
    if (options.write || !writes) throw;
    console.error(error.what(), "to change the database, pass --write");
    return ExitCode::DatabaseFailed;
  }
  console.print(options.format == OutputFormat::Json ? rows_as_json(result) : rows_as_table(result));
  return ExitCode::Done;
}

}  // namespace sqlrewrite::tool
