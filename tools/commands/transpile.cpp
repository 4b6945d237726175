// `sql-rewrite transpile`: prints SQL and model files in another dialect, a statement at a time.
#include <sqlrewrite/transpile.hpp>

#include "cli/parallel.hpp"
#include "commands/commands.hpp"
#include "commands/inputs.hpp"

namespace sqlrewrite::tool {

// Nothing is printed after an error, so that the output is never a script with a statement missing from its middle.
ExitCode transpile_command(const Options& options, Console& console) {
  std::vector<ScriptPart> parts;
  for (const std::string& path : sql_paths(options)) {
    const SqlFile file = read_sql_file(path, options);
    std::ranges::move(split_script(file.source, *file.dialect), std::back_inserter(parts));
  }
  const Catalog catalog = console.take(read_schemas(read_sources(options.schemas), *parts.front().dialect));

  std::vector<Transpiled> results(parts.size());
  bool failed = false;
  bool printed = false;
  parallel_for(
      parts.size(), options.jobs,
      [&](std::size_t i) {
        results[i] = transpile(parts[i], options.to != nullptr ? *options.to : *parts[i].dialect,
                               options.compact ? Layout::Compact : Layout::Pretty, catalog);
      },
      [&](std::size_t i) {
        const Transpiled result = std::move(results[i]);
        if (!failed && !result.sql.empty()) {
          if (std::exchange(printed, true) && !options.compact) console.print("\n");
          console.print(result.sql);
        }
        console.report(result.diagnostics);
        failed = failed || has_error(result.diagnostics);
      });
  return failed ? ExitCode::BadInput : ExitCode::Done;
}

}  // namespace sqlrewrite::tool
