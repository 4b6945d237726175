// A model's audits in its load: after the writes where those can be rolled back, else on the staged rows before them.
#pragma once

#include <sqlrewrite/load.hpp>

#include "script/table_script.hpp"

namespace sqlrewrite::detail {

/// Fails if a blocking audit cannot be run, and warns of the others that cannot.
void require_readable_audits(const Model& model, Diagnostics& warnings);

/// Whether the model has audits that must look at its rows before they are written.
bool audits_come_first(const TableScript& script, const Model& model);
/// Adds those. `batch` is a work table or a Subquery, and takes the place of the model's table.
void audit_batch(TableScript& script, const Model& model, const Load& load, Ref batch, Diagnostics& warnings);
/// The same for a history, whose batch is seen as new open versions. Gives a query for the rows that were audited.
Ref audit_history_batch(TableScript& script, const Model& model, const Load& load, Diagnostics& warnings);

/// Adds the audits that did not come first. The table has been written.
void audit_table(TableScript& script, const Model& model, const Load& load, Diagnostics& warnings);

/// That a row of a time-range model is in its range. It may hold the node that `is_execution_clock` knows.
Ref within_range(const EngineSql& sql, const Model& model, const DataType& time_type);

}  // namespace sqlrewrite::detail
