// How to ask each server about its tables in plain SQL, for drivers that have no better way.
#pragma once

#include "db/connect.hpp"

namespace sqlrewrite::tool {

/// Puts a new connection in UTC, and in the modes that printed SQL relies on.
void start_session(Connection& connection);

/// `Connection::describe`, or nothing if this engine's SQL has no way to ask.
std::optional<std::vector<DatabaseColumn>> describe_in_sql(Connection& connection, std::string_view query);

/// `Connection::find_table`.
std::optional<DatabaseTable> find_table_in_sql(Connection& connection, Path name);

/// Fills in `type_definitions` from PostgreSQL's catalog.
void add_postgres_definitions(Connection& connection, std::vector<DatabaseColumn>& columns);

}  // namespace sqlrewrite::tool
