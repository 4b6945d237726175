// Asks the database what it holds under a name.
#pragma once

#include <sqlrewrite/stored.hpp>

#include "db/connection.hpp"

namespace sqlrewrite::tool {

/// The database's columns, with names as a statement must write them. A type that cannot be read is Unknown.
std::vector<TypedColumn> typed_columns(std::span<const DatabaseColumn> columns, const Dialect& dialect);

/// Its kind and its columns, and what a view reads.
StoredObject look_at(Connection& connection, Path name);

/// None where the engine cannot list them.
std::optional<std::vector<Attachment>> attachments_of(Connection& connection, Path name);

/// The statement that would create a view as it is, in the engine's own words. Empty if the engine does not tell.
std::string view_statement(Connection& connection, Path name);

/// The table behind a view that is no more than `SELECT *` from it; empty for any other view.
Path table_behind(Connection& connection, Arena& arena, Path view);

}  // namespace sqlrewrite::tool
