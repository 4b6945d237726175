#include "life/contents.hpp"

#include <fmt/core.h>

#include <set>

namespace sqlrewrite::test::life {
namespace {

/// Each relation's name, and its text if it is a view.
const std::map<std::string_view, std::string_view> listings{
    {"duckdb",
     "SELECT table_name, NULL FROM duckdb_tables() WHERE NOT temporary UNION ALL "
     "SELECT view_name, sql FROM duckdb_views() WHERE NOT internal AND NOT temporary"},
    {"postgres",
     "SELECT relname, pg_get_viewdef(oid) FROM pg_class "
     "WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'v')"},
    {"sqlite", "SELECT name, CASE type WHEN 'view' THEN sql END FROM sqlite_master WHERE type IN ('table', 'view')"},
    {"mysql",
     "SELECT table_name, NULL FROM information_schema.tables WHERE table_schema = DATABASE() AND table_type = "
     "'BASE TABLE' UNION ALL "
     "SELECT table_name, view_definition FROM information_schema.views WHERE table_schema = DATABASE()"}};

bool is_the_products(std::string_view name) { return mentions(name, "sql_rewrite") || mentions(name, "sqlrewrite"); }

std::string without_trailing_zeros(std::string value) {
  const std::size_t point = value.find_last_not_of("0123456789");
  if (point == std::string::npos || value[point] != '.') return value;
  const std::size_t last = value.find_last_not_of('0');
  return value.substr(0, last == point ? point : last + 1);
}

std::vector<tool::DatabaseColumn> describe_result(const ScratchDatabase& database, const std::string& query) {
  if (database.dialect().name != "sqlite" || !mentions(query, "CAST")) return database.connection().describe(query);
  // SQLite tells the type of a cast only by the column that it makes for it.
  database.execute(fmt::format("DROP TABLE IF EXISTS temp.shape; CREATE TEMP TABLE shape AS {} LIMIT 0", query));
  return database.connection().describe("SELECT * FROM temp.shape");
}

}  // namespace

const std::string& value_of(const Row& row, const std::string& column) {
  const auto found = row.find(column);
  return found != row.end() ? found->second : null;
}

std::string values_of(const Row& row, const Names& columns) {
  std::string text;
  for (const std::string& column : columns) text.append(value_of(row, column)).append("|");
  return text;
}

bool has_repeats(const Rows& rows, const Names& columns) {
  std::set<std::string> seen;
  return std::ranges::any_of(rows, [&](const Row& row) { return !seen.insert(values_of(row, columns)).second; });
}

Names Relation::columns() const {
  Names names;
  for (const auto& entry : types) names.push_back(entry.first);
  return names;
}

std::string to_text(const Relation* relation) {
  if (relation == nullptr) return "  (nothing)\n";
  std::string text = relation->is_view() ? "  " + relation->view_text + "\n  " : "  ";
  for (const auto& [name, type] : relation->types) text += fmt::format("{} {}|", name, type);
  for (const Row& row : relation->rows) text += "\n  " + values_of(row, relation->columns());
  return text + "\n";
}

std::optional<Relation> read_query(const ScratchDatabase& database, const std::string& query) {
  Relation relation;
  try {
    const tool::QueryResult result = database.execute(query);
    for (const tool::DatabaseColumn& column : describe_result(database, query))
      relation.types[column.name] = column.type;
    for (const tool::Row& cells : result.rows) {
      Row& row = relation.rows.emplace_back();
      for (std::size_t i = 0; i < cells.size(); ++i)
        row[result.columns[i]] = without_trailing_zeros(cells[i].value_or(null));
    }
  } catch (const tool::DatabaseError& error) {
    if (error.kind != tool::DatabaseError::Kind::Statement) throw;
    return std::nullopt;
  }
  std::ranges::sort(relation.rows);
  return relation;
}

const Relation* Contents::find(const std::string& name) const {
  const auto found = relations.find(name);
  return found != relations.end() ? &found->second : nullptr;
}

Contents read_contents(const ScratchDatabase& database) {
  Contents contents;
  for (const tool::Row& listed : database.execute(listings.at(database.dialect().name)).rows) {
    const std::string& name = *listed[0];
    if (name == "sql_rewrite_loads") {
      for (const tool::Row& load : database.execute("SELECT table_name FROM " + name).rows) ++contents.loads[*load[0]];
    }
    if (is_the_products(name)) continue;
    // A view may have lost what it reads.
    Relation& relation = contents.relations[name] = read_query(database, "SELECT * FROM " + name).value_or(Relation());
    relation.view_text = listed[1].value_or("");
  }
  return contents;
}

}  // namespace sqlrewrite::test::life
