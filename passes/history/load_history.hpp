// The load of a history table, as `load_model` calls it.
#pragma once

#include <sqlrewrite/load.hpp>

#include "script/table_script.hpp"

namespace sqlrewrite::detail {

/// `load.stored` is the table as it is after the migration. With `load.full_refresh`, removing its rows is
/// `discarding`. The Count steps give `opened`, `closed`, `updated`, `unchanged` and `replaced`, and where they apply
/// `deleted`, `stale` or `skipped`.
void load_history(TableScript& script, const Model& model, const Load& load, Effect discarding, Diagnostics& warnings);

}  // namespace sqlrewrite::detail
