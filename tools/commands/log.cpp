// `sql-rewrite log [PATH]`: the record of loads.
#include <sqlrewrite/project/run.hpp>

#include "cli/json.hpp"
#include "cli/table.hpp"
#include "commands/commands.hpp"
#include "commands/inputs.hpp"

namespace sqlrewrite::tool {
namespace {

std::string loads_as_json(const QueryResult& loads) {
  Json list = Json::array();
  for (const Row& row : loads.rows) {
    Json& load = list.emplace_back();
    for (std::size_t i = 0; i < row.size(); ++i)
      load[loads.columns[i]] =
          row[i] && is_count_on_record(loads.columns[i]) ? Json(std::stoll(*row[i])) : or_null(row[i]);
  }
  return json_text({{"loads", std::move(list)}});
}

std::string loads_as_table(const QueryResult& loads) {
  const std::vector<std::string> shown{"loaded_at", "table_name", "kind",     "range_start",
                                       "range_end", "inserted",   "replaced", "deleted"};
  std::vector<std::vector<std::string>> rows;
  for (const Row& row : loads.rows) {
    rows.emplace_back();
    for (const std::string& column : shown) rows.back().push_back(row[loads.place_of(column)].value_or(""));
    rows.back()[0].resize(std::min(rows.back()[0].size(), std::string_view("2024-01-31 12:00:00").size()));
  }
  return terminal_table(shown, rows);
}

}  // namespace

ExitCode log_command(const Options& options, Console& console) {
  const Destination destination = destination_of(options, Access::ReadOnly, console);
  const auto connection = connect(destination.url, destination.options);
  std::optional<Build> build;
  if (options.arguments != std::vector<std::string>{"-"}) {
    ProjectOptions reading = project_options(options);
    reading.keep_broken = true;
    if (reading.dialect == nullptr) reading.dialect = &connection->dialect();
    build.emplace(console.take(read_project(options.arguments, reading)),
                  build_options(options, &connection->dialect()));
  } else if (!options.selectors.empty()) {
    fail({}, "--select picks among a project's models", "give the project's folder");
  }
  const QueryResult loads = read_log(*connection, build ? &*build : nullptr);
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
