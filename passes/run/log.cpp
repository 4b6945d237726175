// The record of loads, read across schemas.
#include <sqlrewrite/project/definitions.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "run/load_record.hpp"

namespace sqlrewrite::project {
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
  if (!dialect.loading().schemas.exist()) return {{"", {arena.path({Name{record_table_name}})}}};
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

}  // namespace

QueryResult read_log(Connection& connection, const Build* build) {
  Arena arena;
  QueryResult loads;
  for (const auto& [key, record] : build != nullptr ? records_of(*build, arena) : every_record(connection, arena)) {
    if (!connection.find_table(record.table)) continue;
    QueryResult rows = read_record(connection, record.table);
    loads.columns = rows.columns;
    for (Row& row : rows.rows) {
      Cell& name = row[loads.place_of("table_name")];
      if (!record.names.empty() && !record.names.contains(name.value_or(""))) continue;
      if (record.table.size() > 1)
        name = fmt::format("{}.{}", record.table[record.table.size() - 2].text, name.value_or(""));
      loads.rows.push_back(std::move(row));
    }
  }
  std::ranges::stable_sort(loads.rows, {}, [&](const Row& row) { return row[loads.place_of("loaded_at")]; });
  return loads;
}

}  // namespace sqlrewrite::project
