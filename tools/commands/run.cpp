#include <failure.hpp>

#include <fmt/core.h>

#include <algorithm>

#include "commands/commands.hpp"
#include "load/model_load.hpp"
#include "run/project_run.hpp"
#include "run/stored_object.hpp"

namespace sqlrewrite::tool {
namespace {

/// Writes every script whose columns are known, so that bad input in any model stops the run before its first write.
bool scripts_are_sound(const Build& build, const RunSettings& settings, Console& console) {
  bool sound = true;
  bool restates = false;
  for (const ModelGraph::Index i : build.order()) {
    const BuildItem& item = build.items()[i];
    restates = restates || item.model.is_history();
    if (!item.is_loaded() || !item.inferred.complete()) continue;
    Load load = settings.load;
    load.columns = item.inferred.typed();
    load.stored.kind = reads_itself(item.model) ? Stored::Unknown : Stored::Nothing;
    Arena arena;
    Diagnostics warnings;
    detail::TableScript script(Quoter(arena, build.target()), item.model.name, item.model.label, warnings);
    try {
      detail::prepare_load(script, item.model, warnings);
      detail::write_load(script, item.model, load, warnings);
      detail::finish_load(script, item.model, warnings);
    } catch (const detail::Refusal&) {
      // That stops this model alone, in its turn.
      continue;
    } catch (detail::Failure& failure) {
      if (failure.diagnostic.file == nullptr) failure.diagnostic.file = item.model.file;
      console.report(failure.diagnostic);
      sound = false;
    }
  }
  if (settings.load.restate_from && !restates)
    detail::fail({}, "--restate-from is for history models with `replay true`, and none is selected",
                 "other kinds load a range again with --start and --end");
  return sound;
}

}  // namespace

ExitCode run_command(const Options& options, Console& console) {
  const RunSettings settings{.load = load_options(options),
                             .now = current_instant(),
                             .in_place_only = options.in_place_only,
                             .dry_run = options.dry_run,
                             .layout = options.format == OutputFormat::Json ? Layout::Compact : Layout::Pretty,
                             .announce = [&](const Diagnostic& finding) { console.report(finding); }};
  RunDatabase database(options, console);
  const Dialect& target = database.dialect();
  if (options.to != nullptr && options.to != &target) {
    detail::fail({}, fmt::format("--to is {}, but the database is {}", options.to->name, target.name),
                 "leave --to out, or name another database with --db");
  }
  auto input = read_build_input(options, &target, settings.load.execution_time.value_or(settings.now), console);
  if (!input) return ExitCode::BadInput;
  const Build build(std::move(*input), &target, options, [&](Path name) -> std::optional<std::vector<TypedColumn>> {
    const std::optional<DatabaseTable> table =
        database.exists() ? database.connection().find_table(name) : std::nullopt;
    return table ? std::optional(typed_columns(table->columns, target)) : std::nullopt;
  });
  if (!build.report(console) || !scripts_are_sound(build, settings, console)) return ExitCode::BadInput;

  RunReport report(console, options.format, options.dry_run);
  return run_project(database, build, settings, report, console);
}

}  // namespace sqlrewrite::tool
