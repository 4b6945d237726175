// A table's definition as a database has it.
#pragma once

#include <sqlrewrite/project/connection.hpp>
#include <sqlrewrite/table_check.hpp>

namespace sqlrewrite::project {

/// The model's real table, which exists. Its definition and what depends on it are there if it lacks these columns.
TableSchema read_stored_table(Connection& connection, Arena& arena, const Model& model,
                              std::span<const TypedColumn> columns);

/// `sqlrewrite::check_table` on the model's real table, which exists, with its views, indexes and constraints. It only
/// reads. A migration that cannot be written is a `Failure`.
TableCheck check_stored_table(Connection& connection, Arena& arena, const Model& model,
                              std::span<const TypedColumn> columns, const CheckOptions& options);

}  // namespace sqlrewrite::project
