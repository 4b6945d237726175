// How to ask an engine's catalog about a table or view.
#pragma once

#include <string_view>

namespace sqlrewrite::detail {

/// Templates of queries, empty where the engine has none. Their holes are the object `@table` and three texts: its name
/// as SQL in `@path`, and as the catalog holds them its `@name` and its `@schema`, which is NULL if none is given.
struct Inspection {
  /// All that would be lost if the object were dropped and made again. The columns are `kind` (`index`, `trigger`,
  /// `constraint`, `grant`, `comment`, `option` and so on), `name`, `column_name` if it is of one column, and
  /// `restore`: a statement that puts it back on a new object, or NULL. A nameless thing is named by its keyword.
  std::string_view attachments;
  /// `referencing_table`: those whose rows a DELETE from the table would change.
  std::string_view cascades;
  /// The engine enforces such foreign keys. Where it does not, `cascades` is empty too.
  std::string_view column_names;
  /// A view's query, or its CREATE statement, in the last column.
  std::string_view view_definition;
};

}  // namespace sqlrewrite::detail
