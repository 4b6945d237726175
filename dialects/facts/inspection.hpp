// How to ask an engine's catalog about a table or view.
#pragma once

#include <string_view>

namespace sqlrewrite::detail {

/// Templates of queries, empty where the engine has none. The holes are texts: the object's name as SQL in `@path`, and
/// as the catalog holds them its `@name`, `@schema` and `@catalog`, which are NULL where none is given. `@schema_views`
/// is the table INFORMATION_SCHEMA.VIEWS inside its schema. No query fails for an object that is missing.
struct Inspection {
  /// Letter case counts in the names of tables, though not in those of columns.
  bool table_names_have_case = false;
  /// A unique index is read from the file by the first INSERT. Until then it does not see a DELETE of the transaction.
  bool insert_opens_indexes = false;
  /// All that would be lost if the object were dropped and made again, as rows of `Attachment`: `kind`, `name`,
  /// `column_name` and `restore`, which run in descending order. What has no name is named by its keyword. `@like` is
  /// the name of the table that will take its place, or NULL.
  std::string_view attachments;
  /// CREATE OR REPLACE VIEW keeps all of those but the kind `option`.
  bool replacing_loses_only_options = false;
  /// There is no such query, but a table may be dropped: it has no grants of its own, or no way to be refilled.
  bool may_drop_unseen = false;
  /// `referencing_table`: those whose rows a DELETE from the table would change.
  std::string_view cascades;
  /// `column_name`
  std::string_view column_names;
  /// A view's query, or its CREATE statement, in the last column. This one may fail if there is no such view.
  std::string_view view_definition =
      "SELECT view_definition FROM information_schema.views "
      "WHERE LOWER(table_schema) = LOWER(COALESCE(@schema, CURRENT_SCHEMA())) AND LOWER(table_name) = LOWER(@name)";
  /// The same as a shape for `{}`, the view, where it is no query.
  std::string_view show_view;
};

}  // namespace sqlrewrite::detail
