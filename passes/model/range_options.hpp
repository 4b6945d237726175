// The properties of a model that say which times its loads cover.
#pragma once

#include "model/options.hpp"

namespace sqlrewrite::detail {

/// Reads `start`, `end`, `cron`, `interval_unit` and `allow_partials`. What it cannot understand, it lists in
/// `problems`: that matters only to a model that has a range.
RangeOptions read_range_options(const Model& model, const BlockOptions& options, const ModelContext& context,
                                Diagnostics& problems);

}  // namespace sqlrewrite::detail
