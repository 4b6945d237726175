// The statements of a dump that attach something to a table: grants, comments and policies.
#pragma once

#include <functional>

#include "project/ddl/statement_text.hpp"

namespace sqlrewrite::project {

struct DumpedTables {
  std::span<TableSchema> all;
  /// Null if the dump has no such table.
  std::function<TableSchema*(Path)> find;
};

/// Makes the statement a dependent of each table that it is about. False if it is of no such kind. `text` must outlive
/// the tables.
bool read_attachment(std::string_view text, const DumpedTables& tables, const Dialect& dialect, Arena& arena);

/// The same for an ALTER TABLE that changes no column's name or type. `definition` repeats it.
void read_table_setting(std::string_view text, Ref definition, const DumpedTables& tables, const Dialect& dialect,
                        Arena& arena);

}  // namespace sqlrewrite::project
