// A seed's `csv_settings`: those of pandas' `read_csv` that SQLMesh passes on, and `date_order`.
#pragma once

#include "model/options.hpp"

namespace sqlrewrite::detail {

/// `setting` is `name = value`.
void read_csv_setting(SeedOptions& seed, Ref setting, Arena& arena);

}  // namespace sqlrewrite::detail
