// What dbt does by itself with a changed model. Source: its `on_schema_change` macros and snapshot materialization.
#pragma once

#include <sqlrewrite/table_ruling.hpp>

namespace sqlrewrite::detail {

std::string dbt_outcome(const Model& model, const ColumnChange& change);
/// Whether dbt keeps the old type, which then takes the new values with less precision and no error.
bool dbt_rounds(const Model& model, const ColumnChange& change);
/// The changes to a snapshot's settings after which its stored rows mean something else.
std::vector<Consequence> snapshot_changes(const Model& old, const Model& model);
/// By the project's own doing, and not because the two versions have different targets.
bool moves_to_other_schema(const Model& old, const Model& model);

}  // namespace sqlrewrite::detail
