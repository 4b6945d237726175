// What a database holds under a model's name, as far as a caller has looked.
#pragma once

#include <sqlrewrite/schema_change.hpp>

namespace sqlrewrite {

enum class Stored : std::uint8_t { Unknown, Nothing, Table, View };

/// Something that would be lost if its table or view were dropped and made again.
struct Attachment {
  /// `index`, `trigger`, `constraint`, `grant`, `comment`, `option` and so on.
  std::string kind;
  std::string name;
  /// Empty unless it is of one column.
  OwnedName column;
  /// A statement that puts it back on a new object. May be empty.
  std::string restore;
};

struct StoredObject {
  Stored kind = Stored::Unknown;
  std::vector<TypedColumn> columns;
  /// The model that loaded it last, with at least its kind, key, time column, partitioning, validity columns and
  /// policy. Null if that is not on record.
  const Model* made_by = nullptr;
  /// None where they could not be listed.
  std::optional<std::vector<Attachment>> attachments;
  /// Of a view: the tables that it reads.
  std::vector<TableName> sources;
  /// Of a table that a load empties and gives other columns. Null: `columns` are all that is known.
  const TableSchema* schema = nullptr;
};

}  // namespace sqlrewrite
