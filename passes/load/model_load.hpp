// A model's load in three parts, between which a runner looks at the database and adds its record.
#pragma once

#include <sqlrewrite/load.hpp>

#include "script/table_script.hpp"

namespace sqlrewrite::detail {

/// The kind or the setting that forbids any load of the model.
std::optional<Diagnostic> why_not_loaded(const Model& model);
/// The model with the statements for the load that finds this under its name.
Model at_stage(Arena& arena, Model model, const Load& load);

/// The model's statements before its query. The script is open.
void prepare_load(TableScript& script, const Model& model, Diagnostics& warnings);
/// From what is stored to the loaded table, short of the commit. Throws a Refusal if the judge refuses.
void write_load(TableScript& script, const Model& model, Load load, Diagnostics& warnings);
/// Closes the script.
void finish_load(TableScript& script, const Model& model);
/// All of these.
std::vector<Step> whole_load(Arena& arena, const Model& model, const Load& load, Diagnostics& warnings);

/// A Refusal if the model forbids this full refresh or restatement.
void check_restatement(const Model& model, const Load& load);

/// Fails if the model's `batch_size` cannot cut up this range.
void check_batches(const Model& model, const LoadRange& range);

/// The model with a query that gives exactly its declared columns, in their order and types.
Model with_declared_columns(const EngineSql& sql, Model model, std::span<const TypedColumn> query_columns);

/// A query for the latest time in a time-range model's table, within its range; and that time from the answer.
Ref latest_time_query(const EngineSql& sql, const Model& model, const DataType& time_type);
std::optional<Instant> latest_time(const Model& model, std::string_view answer);

}  // namespace sqlrewrite::detail
