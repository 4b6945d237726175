// A project folder and a database to load it into, either by `run` or by executing what `render` prints.
#pragma once

#include <doctest/doctest.h>

#include <cstdint>

#include "support/cli.hpp"
#include "support/database.hpp"

namespace sqlrewrite::test {

enum class Way : std::uint8_t { Run, Render };

class Warehouse {
 public:
  explicit Warehouse(const std::string& engine, Way way = Way::Run);

  /// Writes `models/<name>.sql`. `header` is what follows the name in its MODEL header; the SQL is DuckDB's.
  void model(const std::string& name, const std::string& header, const std::string& sql) const;
  const TempFolder& folder() const { return folder_; }
  const ScratchDatabase& database() const { return database_; }

  /// A statement of a rendered script that fails gives exit 1 and the engine's message.
  Outcome load(std::vector<std::string> flags = {}) const;
  /// The same, which must succeed; gives what it printed.
  std::string must_load(std::vector<std::string> flags = {}) const;

  /// The rows of a query in DuckDB's dialect, named as in a model, sorted and joined by spaces: `1|a 2|NULL`.
  std::string rows(const std::string& query) const;
  /// Runs statements in the engine's own SQL.
  void execute(std::initializer_list<std::string_view> statements) const;
  bool is(std::string_view engine) const { return database_.dialect().name == engine; }
  Way way() const { return way_; }
  /// The names of a table's columns, joined by spaces; `none` if there is no such table.
  std::string columns(const std::string& table) const;

 private:
  TempFolder folder_;
  ScratchDatabase database_;
  Way way_;
};

/// Calls `test` with an empty warehouse for each engine and each of the ways. Spark and Trino take the ways in turn.
void on_each_warehouse(std::initializer_list<Way> ways, const std::function<void(const Warehouse&)>& test);

/// The same for `run` alone.
inline void on_each_engine(const std::function<void(const Warehouse&)>& test) { on_each_warehouse({Way::Run}, test); }

/// A query for these rows, as in `rows_query("id INT, v TEXT", {"1, 'a'", "2, NULL"})`.
std::string rows_query(const std::string& columns, const std::vector<std::string>& rows);

inline bool has(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

}  // namespace sqlrewrite::test
