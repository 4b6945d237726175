#include "life/world.hpp"

#include <fmt/core.h>

#include <filesystem>

namespace sqlrewrite::test::life {
namespace {

/// Far cheaper than a new database.
void empty(const ScratchDatabase& database) {
  const std::string_view engine = database.dialect().name;
  if (engine == "postgres") {
    database.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
  } else if (engine == "mysql") {
    for (const char* statement : {"DROP DATABASE scratch", "CREATE DATABASE scratch", "USE scratch"})
      database.execute(statement);
  } else if (engine == "sqlite") {
    database.disconnect();
    std::filesystem::remove(database.url().substr(engine.size() + 1));
  } else {
    const tool::QueryResult drops = database.execute(
        "SELECT 'DROP VIEW ' || view_name, 0 FROM duckdb_views() WHERE NOT internal UNION ALL "
        "SELECT 'DROP TABLE ' || table_name, IF(sql LIKE '%REFERENCES%', 1, 2) FROM duckdb_tables() ORDER BY 2");
    for (const tool::Row& drop : drops.rows) database.execute(*drop[0]);
  }
}

std::string as_csv(const tool::QueryResult& result) {
  std::string text = joined(result.columns, ",") + "\n";
  for (const tool::Row& row : result.rows) {
    Names fields;
    for (const tool::Cell& cell : row) fields.push_back(cell.value_or(""));
    text += joined(fields, ",") + "\n";
  }
  return text;
}

}  // namespace

World::World(const ScratchDatabase& scratch) : database(scratch), project{std::string(scratch.dialect().name)} {
  empty(database);
  log("# In an empty folder, with SQL_REWRITE_DB naming an empty database of " + project.engine + ":");
  log("sql() { sql-rewrite query --write \"$1\"; }\nmkdir -p project/models deployed/models");
  Names columns;
  for (Column& column : project.source) {
    // MySQL's TIMESTAMP sets itself.
    if (is("mysql") && column.cast == "TIMESTAMP") column.cast = "DATETIME";
    columns.push_back(column.name + " " + column.cast);
  }
  attempt(fmt::format("CREATE TABLE src ({})", joined(columns)));
}

std::string World::tick() {
  ++minutes_;
  return fmt::format("{} {:02}:{:02}:00", date_of(today), minutes_ / 60, minutes_ % 60);
}

bool World::attempt(const std::string& statement) {
  try {
    database.execute(statement);
  } catch (const tool::DatabaseError& error) {
    if (error.kind != tool::DatabaseError::Kind::Statement) throw;
    return false;
  }
  touch();
  log(fmt::format("sql \"{}\"", statement));
  return true;
}

const Contents& World::contents() {
  if (!contents_) contents_ = read_contents(database);
  return *contents_;
}

void World::lend_file() {
  if (!is("duckdb")) return;
  database.disconnect();
  touch();
}

std::string World::save(const std::string& folder, const Files& files) {
  Files& saved = saved_[folder];
  for (const auto& [path, text] : saved) {
    if (files.contains(path)) continue;
    std::filesystem::remove(folder_.path(folder + "/" + path));
    log(fmt::format("rm {}/{}", folder, path));
  }
  for (const auto& [path, text] : files) {
    if (saved[path] == text) continue;
    folder_.write(folder + "/" + path, text);
    log(fmt::format("cat >{}/{} <<'END'\n{}END", folder, path, text));
  }
  saved = files;
  return folder_.path(folder);
}

Files World::files() const {
  Files files = project.files();
  for (const Definition& model : project.definitions()) {
    if (model.kind == Kind::Seed) files["models/" + model.name + ".csv"] = as_csv(database.execute(model.query));
  }
  return files;
}

}  // namespace sqlrewrite::test::life
