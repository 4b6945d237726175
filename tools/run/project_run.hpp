// The selected models, each after those that it reads.
#pragma once

#include "run/run_database.hpp"
#include "run/run_report.hpp"

namespace sqlrewrite::tool {

/// A model that is refused or fails stops its descendants and no others. Gives the highest status of any.
ExitCode run_project(RunDatabase& database, const Build& build, const RunSettings& settings, RunReport& report,
                     Console& console);

}  // namespace sqlrewrite::tool
