// The record of loads: one table in each schema that `run` writes, with a row for each load. This is format 2.
#pragma once

#include <sqlrewrite/project/run.hpp>
#include "script/table_script.hpp"

namespace sqlrewrite::project {

constexpr std::string_view record_table_name = "sql_rewrite_loads";

/// What a row says about its load, beside what it takes from the model.
struct RecordedLoad {
  /// Counts the loads of one table.
  std::int64_t number = 1;
  /// Of a load that covered a range.
  std::optional<LoadRange> range;
  /// The first moment that none of the table's loads has covered.
  std::optional<Instant> loaded_until;
  RowCounts counts;
  Instant execution_time;
  std::string columns_digest;
  std::string model_digest;
};

struct LastLoad : RecordedLoad {
  /// As much of it as the row holds.
  Model model;
};

/// What tells one list of column names from another, whatever their order; and one text of a model from another.
std::string columns_digest(std::span<const TypedColumn> columns, const Dialect& dialect);
std::string model_digest(const Model& model);

/// The rows about one table.
class LoadRecord {
 public:
  LoadRecord(Connection& connection, Arena& arena, Path table);

  /// None if there is no row. A row of a later format is a `Failure`.
  std::optional<LastLoad> last();
  /// Appends the creation of the record's table, if that is missing.
  void create(detail::TableScript& script);
  void add(detail::TableScript& script, const Model& model, const RecordedLoad& load) const;

 private:
  Connection* connection_;
  detail::EngineSql sql_;
  Path table_;
  Path record_;
  bool exists_ = false;
};

/// The record's table in the schema of `table`.
Path record_beside(Arena& arena, Path table);
/// The name of a table in its rows.
std::string name_on_record(Path table, const Dialect& dialect);
/// Every row of a record's table, oldest first.
QueryResult read_record(Connection& connection, Path record);

}  // namespace sqlrewrite::project
