#include <sqlrewrite/project/run.hpp>

#include <sqlite3.h>

#include <iostream>

using namespace sqlrewrite;

// A driver needs only these two functions. The library asks the catalog through them.
class Sqlite : public project::Connection {
 public:
  Sqlite() { sqlite3_open(":memory:", &database_); }
  ~Sqlite() override { sqlite3_close(database_); }

  const Dialect& dialect() const override { return *find_dialect("sqlite"); }

  project::QueryResult execute(std::string_view sql) override {
    project::QueryResult result;
    const auto add_row = [](void* to, int width, char** values, char** names) {
      auto& [columns, rows, affected] = *static_cast<project::QueryResult*>(to);
      columns.assign(names, names + width);
      project::Row& row = rows.emplace_back();
      for (int i = 0; i < width; ++i) row.push_back(values[i] != nullptr ? values[i] : project::Cell());
      return 0;
    };
    if (sqlite3_exec(database_, std::string(sql).c_str(), add_row, &result, nullptr) != SQLITE_OK)
      throw project::DatabaseError(sqlite3_errmsg(database_));
    return result;
  }

 private:
  sqlite3* database_ = nullptr;
};

// A project of one file. With no `files`, read_project reads the disk.
class OneFile : public project::Files {
 public:
  project::PathKind kind(const std::string& path) const override {
    return path == "clients.sql" ? project::PathKind::File : project::PathKind::Missing;
  }
  std::vector<std::string> list(const std::string& /*folder*/) const override { return {}; }
  std::string bytes(const std::string& /*path*/) const override {
    return "MODEL (name clients, kind SCD_TYPE_2_BY_COLUMN (unique_key id, columns *)); SELECT 1 AS id, 'free' AS tier";
  }
};

int main() {
  OneFile files;
  Sqlite database;
  const std::vector<std::string> paths{"clients.sql"};
  Result<project::Project> read = project::read_project(paths, {.files = &files, .seed_rows = true});
  if (!read) return 1;
  const project::Build build(std::move(*read), {.database = &database});
  if (has_error(build.findings())) return 1;

  const auto report = [](const Model& model, const project::RunOutcome& outcome) {
    std::cout << model.label << ": " << (outcome.rows ? outcome.rows->inserted : -1) << " inserted\n";
  };
  project::run(build, database, {}, report);
  project::run(build, database, {}, report);
  std::cout << project::read_log(database).rows.size() << " loads on record\n";
}
