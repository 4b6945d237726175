// Asks the database what it holds under a name.
#pragma once

#include <sqlrewrite/stored.hpp>

#include <sqlrewrite/project/connection.hpp>

namespace sqlrewrite::project {

/// The rows of a query of the engine's `Inspection` about an object, or else of the statement that shows it. None if
/// both are empty.
std::vector<Row> ask_catalog(Connection& connection, Path object, std::string_view query, std::string_view show = {});

/// Its kind and its columns, and what a view reads.
StoredObject look_at(Connection& connection, Path name);

/// None where the engine cannot list them.
std::optional<std::vector<Attachment>> attachments_of(Connection& connection, Path name);

/// The statement that would create a view as it is, in the engine's own words. Empty if the engine does not tell.
std::string view_statement(Connection& connection, Path name);

/// The table behind a view that is no more than `SELECT *` from it; empty for any other view.
Path table_behind(Connection& connection, Arena& arena, Path view);

}  // namespace sqlrewrite::project
