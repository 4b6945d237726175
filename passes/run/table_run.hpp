// One load against a database, in one transaction: look at what is stored, have it judged, load it, record that.
#pragma once

#include "run/model_run.hpp"

namespace sqlrewrite::project {

/// Adds to `outcome`. `rest` is what `batch_size` has left of the range: none before the first load and after the last.
/// Throws what refuses or fails the load.
void run_load(const RunContext& context, ModelGraph::Index model, const ModelSettings& settings,
              std::optional<LoadRange>& rest, RunOutcome& outcome);

}  // namespace sqlrewrite::project
