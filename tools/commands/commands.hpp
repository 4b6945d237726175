// The commands of `sql-rewrite`, each in the file of its name.
//
// A command may also end by throwing: `Failure` is reported with exit 2, and `DatabaseError` with exit 3.
#pragma once

#include "cli/console.hpp"
#include "cli/options.hpp"

namespace sqlrewrite::tool {

/// In order of gravity, so that `std::max` gives the code for several results. The first four are those of `Status`.
enum class ExitCode : std::uint8_t {
  Done = 0,
  Refused = 1,   ///< By a policy or a guard, or a check found something.
  BadInput = 2,  ///< Also bad usage, and SQL that the target cannot express faithfully.
  DatabaseFailed = 3,
  Interrupted = 130,
  ClosedPipe = 141,
};

ExitCode audit_command(const Options& options, Console& console);
ExitCode columns_command(const Options& options, Console& console);
ExitCode diff_command(const Options& options, Console& console);
ExitCode format_command(const Options& options, Console& console);
ExitCode log_command(const Options& options, Console& console);
ExitCode parse_command(const Options& options, Console& console);
ExitCode plan_command(const Options& options, Console& console);
ExitCode query_command(const Options& options, Console& console);
ExitCode render_command(const Options& options, Console& console);
ExitCode run_command(const Options& options, Console& console);
ExitCode transpile_command(const Options& options, Console& console);
ExitCode types_command(const Options& options, Console& console);

}  // namespace sqlrewrite::tool
