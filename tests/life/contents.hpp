// What a database holds, read with the simulator's own queries.
#pragma once

#include <optional>

#include "life/project.hpp"
#include "support/database.hpp"

namespace sqlrewrite::test::life {

/// Values as text, by column. A fraction has no trailing zeros, so a value reads the same in a wider type.
using Row = std::map<std::string, std::string>;
using Rows = std::vector<Row>;

inline const std::string null = "NULL";
/// NULL in a column that the row lacks.
const std::string& value_of(const Row& row, const std::string& column);
std::string values_of(const Row& row, const Names& columns);
bool has_repeats(const Rows& rows, const Names& columns);

/// A table, a view, or the result of a query.
struct Relation {
  std::string view_text;                     ///< Empty for a table.
  std::map<std::string, std::string> types;  ///< By column.
  Rows rows;                                 ///< Sorted.

  bool is_view() const { return !view_text.empty(); }
  bool has(const std::string& column) const { return types.contains(column); }
  Names columns() const;
  bool operator==(const Relation&) const = default;
};

std::string to_text(const Relation* relation);

/// Nothing if the engine rejects the query.
std::optional<Relation> read_query(const ScratchDatabase& database, const std::string& query);

/// Something that a person put on a table or view.
struct Attachment {
  std::string kind;
  std::string table;
  std::string column;  ///< The one that it goes with, if any.
  std::string probe;   ///< A query that has a row for as long as it is there.
  std::string child;   ///< The table that a foreign key is in.
};

struct Contents {
  /// All but the product's record and work tables.
  std::map<std::string, Relation> relations;
  /// The rows of the product's record, by table. They tell which loads a killed command committed.
  std::map<std::string, int> loads;

  const Relation* find(const std::string& name) const;
};

Contents read_contents(const ScratchDatabase& database);

}  // namespace sqlrewrite::test::life
