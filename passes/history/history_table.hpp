// A history model with its columns resolved: what a key, a stamp, an open version and a difference are.
#pragma once

#include <sqlrewrite/history.hpp>

#include "script/table_script.hpp"

namespace sqlrewrite::detail {

using RefList = std::vector<Ref>;

enum class Managed : std::uint8_t { ValidFrom, ValidTo, IsCurrent, VersionKey, SnapshotStamp, IsDeleted };

struct StoredColumn {
  Name name;
  DataType type;
  /// Its name where a stored version and a row of the batch stand side by side.
  Name t_name;
  std::optional<Managed> managed;
  /// Neither managed, nor dropped from the model and kept in the table.
  bool in_model = false;
};

/// Where an expression finds a row's columns.
struct RowAt {
  Name table;
  bool t_names = false;
};
constexpr RowAt plain_row{};
constexpr RowAt t_row{{}, true};

/// The managed columns in table order, with validity times of this type.
std::vector<StoredColumn> managed_columns_of(const Model& model, const DataType& time_type);
/// The type of the validity times: the stored one, else the model's, else the engine's.
DataType validity_type_of(const EngineSql& sql, const Model& model, std::span<const TypedColumn> columns,
                          std::span<const TypedColumn> stored);

class HistoryTable : public EngineSql {
 public:
  /// Fails unless the model's options fit its `columns`. `stored` are the real table's, or empty.
  HistoryTable(Arena& arena, const Model& history, std::span<const TypedColumn> columns,
               std::span<const TypedColumn> stored);

  const Model& model() const { return *model_; }
  const HistoryOptions& options() const { return model_->history; }
  bool by_time() const { return model_->kind == ModelKind::HistoryByTime; }
  bool has_stamp() const { return options().updated_at != nullptr; }
  bool has_markers() const { return options().dbt && options().dbt->deletion_markers; }

  /// The model's, then the kept ones, then the managed ones.
  const std::vector<StoredColumn>& columns() const { return columns_; }
  /// Null if the table has no such column.
  const StoredColumn* managed(Managed role) const;
  Ref at(const StoredColumn& stored, RowAt row) const;
  Ref at(Managed role, RowAt row) const { return at(*managed(role), row); }
  RefList model_columns(RowAt row) const;
  RefList all_columns() const;

  /// Templates in which a hole that is given no value is a generated name, the same in every template, that no name of
  /// the user's can hide. `@columns`, `@keys` and `@t_keys` stand for `model_columns` and `key_columns`.
  Ref query(std::string_view sql, std::initializer_list<Hole> holes = {}) const;
  Ref value(std::string_view sql, std::initializer_list<Hole> holes = {}) const;
  /// The generated name for `@text`.
  Name word(std::string_view text) const;
  /// `item AS @text`; null if `item` is.
  Ref named(Ref item, std::string_view text) const { return item != nullptr ? alias(item, word(text)) : nullptr; }
  /// Each item under the name of the Column beside it.
  RefList named(Refs items, Refs names) const;

  /// An expression of the model's columns, read from this row.
  Ref evaluate(Ref written, RowAt row) const;
  DataType type_of(Ref written) const;
  /// The `join_key`, the generated columns that hold it, and those of them that an index can hold.
  RefList key_of(RowAt row) const;
  RefList key_columns(RowAt row) const;
  RefList index_columns(RowAt row) const { return indexable(key_columns(row), key_types_); }
  /// `parts`, under names fit to show.
  RefList labelled_key(Refs parts) const;
  Ref same_key(Refs left, Refs right) const;
  /// The same for the generated columns and their t_ twins.
  Ref same_stored_key() const { return same_key(standing_keys_, standing_t_keys_); }
  /// That no part is NULL; null under `on_null_key match`.
  Ref key_is_whole(Refs parts) const;
  bool is_key(const StoredColumn& stored) const;
  bool is_stamp(const StoredColumn& stored) const {
    return has_stamp() && is_listed({&options().updated_at, 1}, stored);
  }

  /// With `*` expanded.
  const RefList& tracked() const { return tracked_; }
  /// The Columns that `untracked_changes overwrite` writes in place.
  const RefList& overwritten() const { return overwritten_; }
  bool is_overwritten(const StoredColumn& stored) const { return is_listed(overwritten_, stored); }
  /// That one of the expressions is distinct between the plain and the t_ row; null if there are none.
  Ref differs(Refs written, RowAt row = plain_row, RowAt other = t_row) const;
  RefList comparables(Refs written, RowAt row) const;

  Ref is_open(RowAt row) const;
  Ref is_closed(RowAt row) const;
  /// The `valid_to` of an open version.
  Ref open_end() const;
  /// A stamp has microseconds, and the zone of the validity times.
  Ref stamp_of(RowAt row) const;
  /// A stored version's stamp; its start where it has none.
  Ref stored_stamp(RowAt row) const;
  Ref stamp_from_utc(Ref time) const;
  Ref stamp_literal(std::string_view time) const { return stamp_from_utc(time_literal(time)); }
  /// A stamp with no more digits than the validity columns hold.
  Ref validity(Ref stamp) const;
  /// The microseconds between two times that the validity columns tell apart.
  std::int64_t validity_unit() const;
  DataType stamp_type() const;
  bool is_zoned() const { return time_type_.kind == TypeKind::TimestampTz; }
  Ref null_of(const DataType& type) const;

 private:
  void add_columns(std::span<const TypedColumn> columns, std::span<const TypedColumn> stored);
  void check_stamp() const;
  void resolve_tracked();
  void check_expression(Ref written, std::string_view option) const;
  const StoredColumn* find(const Name& wanted) const;
  const StoredColumn& require(const Name& wanted, Span span, std::string_view option) const;
  bool is_listed(Refs written, const StoredColumn& stored) const;
  Ref map_columns(Ref written, const std::function<Ref(Ref, Path)>& change) const;
  Ref fill(Fragment fragment, std::string_view sql, std::initializer_list<Hole> given) const;

  const Model* model_;
  DataType time_type_;
  std::vector<StoredColumn> columns_;
  std::unordered_map<std::string, std::size_t> by_name_;
  std::vector<DataType> key_types_;
  std::size_t key_width_ = 0;
  RefList tracked_;
  RefList overwritten_;
  RefList standing_columns_;
  RefList standing_keys_;
  RefList standing_t_keys_;
  // Naming a thing for the first time changes nothing that a caller can see.
  mutable Namer names_;
  mutable std::unordered_map<std::string, Name> words_;
};

}  // namespace sqlrewrite::detail
