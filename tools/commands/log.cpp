// `sql-rewrite log [PATH]`: the record of loads.
#include <sqlrewrite/build.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "cli/json_writer.hpp"
#include "cli/table.hpp"
#include "commands/commands.hpp"
#include "run/build.hpp"
#include "run/load_record.hpp"
#include "schema/definitions.hpp"

namespace sqlrewrite::tool {
namespace {

/// A record's table, and the tables to show from it; none for all.
struct RecordToShow {
  Path table;
  std::set<std::string> names;
};
using RecordsToShow = std::map<std::string, RecordToShow>;

RecordsToShow every_record(Connection& connection, Arena& arena) {
  const Dialect& dialect = connection.dialect();
  const Builder build(arena);
  if (!dialect.loading().has_schemas) return {{"", {arena.path({Name{record_table_name}})}}};
  RecordsToShow records;
  for (const Row& row :
       connection
           .execute(fmt::format("SELECT TABLE_SCHEMA FROM INFORMATION_SCHEMA.TABLES WHERE LOWER(TABLE_NAME) = '{}'",
                                record_table_name))
           .rows)
    records[*row[0]] = {arena.path({build.name(catalog_name(*row[0], dialect)), Name{record_table_name}})};
  return records;
}

RecordsToShow records_of(const Build& build, Arena& arena) {
  RecordsToShow records;
  for (const ModelGraph::Index i : build.order()) {
    const Path name = build.items()[i].model.name;
    const Path table = record_beside(arena, name);
    RecordToShow& record = records[model_id(table, build.target())];
    record.table = table;
    record.names.insert(name_on_record(name, build.target()));
  }
  return records;
}

std::size_t place_of_column(const QueryResult& loads, std::string_view name) {
  return static_cast<std::size_t>(std::ranges::find(loads.columns, name) - loads.columns.begin());
}

QueryResult read_loads(Connection& connection, const RecordsToShow& records) {
  QueryResult loads;
  for (const auto& [key, record] : records) {
    if (!connection.find_table(record.table)) continue;
    QueryResult rows = read_record(connection, record.table);
    loads.columns = rows.columns;
    for (Row& row : rows.rows) {
      Cell& name = row[place_of_column(loads, "table_name")];
      if (!record.names.empty() && !record.names.contains(name.value_or(""))) continue;
      if (record.table.size() > 1)
        name = fmt::format("{}.{}", record.table[record.table.size() - 2].text, name.value_or(""));
      loads.rows.push_back(std::move(row));
    }
  }
  std::ranges::stable_sort(loads.rows, {}, [&](const Row& row) { return row[place_of_column(loads, "loaded_at")]; });
  return loads;
}

std::string loads_as_json(const QueryResult& loads) {
  JsonWriter json;
  json.begin_object().key("loads").begin_array();
  for (const Row& row : loads.rows) {
    json.begin_object();
    for (std::size_t i = 0; i < row.size(); ++i) {
      json.key(loads.columns[i]);
      row[i] && is_count_on_record(loads.columns[i]) ? json.number(std::stoll(*row[i])) : json.string_or_null(row[i]);
    }
    json.end_object();
  }
  return json.end_array().end_object().text();
}

std::string loads_as_table(const QueryResult& loads) {
  const std::vector<std::string> shown{"loaded_at", "table_name", "kind",     "range_start",
                                       "range_end", "inserted",   "replaced", "deleted"};
  std::vector<std::vector<std::string>> rows;
  for (const Row& row : loads.rows) {
    rows.emplace_back();
    for (const std::string& column : shown) rows.back().push_back(row[place_of_column(loads, column)].value_or(""));
    rows.back()[0].resize(std::min(rows.back()[0].size(), std::string_view("2024-01-31 12:00:00").size()));
  }
  return terminal_table(shown, rows);
}

}  // namespace

ExitCode log_command(const Options& options, Console& console) {
  const auto connection = connect(
      options.database, {.access = Access::ReadOnly, .dialect = options.to, .on_wait = [&](std::string message) {
                           console.note(std::move(message));
                         }});
  Arena arena;
  std::optional<Build> build;
  if (options.arguments != std::vector<std::string>{"-"}) {
    ProjectOptions reading = project_options(options);
    if (reading.dialect == nullptr) reading.dialect = &connection->dialect();
    std::optional<Inputs> input = read_inputs(options.arguments, reading, {}, console);
    if (!input) return ExitCode::BadInput;
    build.emplace(std::move(*input), &connection->dialect(), options);
  } else if (!options.selectors.empty()) {
    detail::fail({}, "--select picks among a project's models", "give the project's folder");
  }
  const QueryResult loads =
      read_loads(*connection, build ? records_of(*build, arena) : every_record(*connection, arena));
  if (options.format == OutputFormat::Json) {
    console.print(loads_as_json(loads));
  } else if (loads.rows.empty()) {
    console.note("no load is on record");
  } else {
    console.print(loads_as_table(loads));
  }
  return ExitCode::Done;
}

}  // namespace sqlrewrite::tool
