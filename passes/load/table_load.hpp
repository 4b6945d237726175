// The loads of every kind but the history ones.
#pragma once

#include <sqlrewrite/load.hpp>

#include "load/takeover.hpp"
#include "script/table_script.hpp"

namespace sqlrewrite::detail {

Span place_of(const Model& model);
/// "did you mean 'x'?", or nothing.
std::string nearest_column(std::span<const TypedColumn> columns, const Name& name);
/// Whether `columns` begin with all of `stored`, in the same order and with the same known types.
bool extends(std::span<const TypedColumn> columns, std::span<const TypedColumn> stored, const Dialect& dialect);

/// One load in the making. Its model's query gives exactly `load.columns`, which only a view or full table may lack.
struct TableLoad {
  TableLoad(TableScript& steps, const Model& loaded, const Load& options, const Takeover& terms, Diagnostics& findings);

  const Model& model;
  const Load& load;
  const Takeover& takeover;
  Diagnostics& warnings;
  const EngineSql& sql;
  const Loading& engine;
  TableScript& script;
  /// The model's Table.
  Ref target;
  /// A Column for each of `load.columns`.
  Refs columns;
  /// The alias of the batch in a join with the table, whose own is `target`. No table has it as its name.
  Name source_alias{"source"};
  bool columns_guarded = false;
  /// A table that starts anew is emptied, and not dropped.
  bool keeps_table = false;

  /// A relation with the query's rows: a work table, or where the engine can keep none the query itself.
  Ref stage(std::string_view purpose, Ref query);
  /// The execution time: one value for the whole load, and in a view the time of reading.
  Ref clock();
  Ref source(Ref relation, const Name& alias) const;
  /// The columns of a relation, where the condition, which may be null, holds.
  Ref rows_of(Ref relation, Ref condition = nullptr) const;
  /// Adds the query's rows to the target.
  void insert(Ref query);
  /// Counts the rows of a table, relation or query that meet the condition, which may be null.
  void count(std::string_view name, Ref rows, Ref condition = nullptr);
  /// Whether the table may hold rows from before this load.
  bool has_stored_rows() const { return script.stored().kind != Stored::Nothing && !takeover.starts_anew; }
  bool extends_stored() const { return extends(load.columns, script.stored().columns, sql.dialect()); }
  /// A name for a column of a work table, which is none of the model's or of the stored table's.
  Name fresh_column(std::string_view wanted) { return column_names_.fresh(wanted); }
  /// The model's column of this name. `use` says in the error what wanted it, if there is none.
  const TypedColumn& column(const Name& name, Ref place, std::string_view use) const;
  void warn_not_atomic();

 private:
  Namer column_names_;
  Ref clock_{};
};

void create_view(TableLoad& table);
/// Leaves the model's table with just the rows of a query or a work table.
void replace_table(TableLoad& table, Ref rows);
void load_incremental(TableLoad& table);

/// The batch: the rows of the query that are in the range.
Ref stage_time_range(TableLoad& table, const DataType& type);
/// Guards the units of time that have rows and for which the batch has none, and gives the stored rows to remove.
Ref superseded_times(TableLoad& table, const DataType& type, Ref batch);

void lay_out(const EngineSql& sql, const Model& model, std::span<const TypedColumn> columns, CreateTable& create);

/// A key or a partition: expressions over the model's columns, which are compared as wholes.
class RowKey {
 public:
  RowKey(const TableLoad& table, Refs parts, std::string_view use);

  std::size_t size() const { return parts_.size(); }
  /// NULL equals NULL, except in dbt's `unique_key`, where a row with one matches no other.
  bool matches_nulls() const {
    return !table_->model.from_dbt || table_->model.kind != ModelKind::IncrementalByUniqueKey;
  }
  /// Each part, over the columns of the relation called `alias`; bare if that is empty.
  std::vector<Ref> of(const Name& alias) const;
  /// The `EngineSql::join_key` of the parts, and what an index can hold of one.
  std::vector<Ref> comparable(Refs values) const { return table_->sql.join_key(values, types_); }
  std::vector<Ref> indexable(Refs key) const { return table_->sql.indexable(key, types_); }

 private:
  const TableLoad* table_;
  Refs parts_;
  std::vector<DataType> types_;
};

/// The stored rows that a load removes: those that match a row of `marks`.
struct Outgoing {
  /// Gives the relation, which is made when it is first needed.
  std::function<Ref()> marks;
  std::vector<Name> mark_columns;
  std::function<Ref(const Name& stored, const Name& mark)> matches;
  /// The same rows as a condition on the table alone, where there is one.
  Ref condition{};
};

/// Removes the outgoing rows and adds those of the relation `incoming`, at once wherever the engine can.
void replace_rows(TableLoad& table, const Outgoing& outgoing, Ref incoming,
                  std::span<const TypedColumn> incoming_columns);

/// The stored table's columns where they are known. Otherwise the model's, with a guard that the table has no more.
std::span<const TypedColumn> carried_columns(TableLoad& table);

/// The batch with one row a key, behind a guard that refuses a key whose rows differ.
Ref one_row_a_key(TableLoad& table, const RowKey& key, Ref batch);
void merge_by_key(TableLoad& table, const RowKey& key, Ref batch);

/// An expression of `merge_filter` or `when_matched`, with other names for its `target` and `source`.
Ref with_sides(const TableLoad& table, Ref expression, const Name& target, const Name& source);

}  // namespace sqlrewrite::detail
