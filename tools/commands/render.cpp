#include <fmt/core.h>

#include "cli/json_writer.hpp"
#include "cli/parallel.hpp"
#include "commands/commands.hpp"
#include "load/model_load.hpp"
#include "run/build.hpp"

namespace sqlrewrite::tool {
namespace {

struct Rendered {
  std::vector<std::string> statements;
  Diagnostics findings;
  ExitCode code = ExitCode::Done;
};

/// A model's range as its `batch_size` cuts it up.
std::vector<LoadRange> batches_of(const Model& model) {
  constexpr std::size_t most_batches = 10'000;
  detail::check_batches(model, model.range);
  std::vector<LoadRange> batches{model.range};
  while (const auto rest = model.has_range() ? split_off_batch(batches.back(), model.range_options) : std::nullopt) {
    batches.push_back(*rest);
    if (batches.size() <= most_batches) continue;
    throw detail::Failure(
        about(model, Severity::Error,
              fmt::format("the range of {} exceeds the limit of {} batches", model.label, most_batches),
              "pass a later --start, or use `run`"));
  }
  return batches;
}

Rendered render_model(const Build& build, ModelGraph::Index index, Load load, Layout layout) {
  const BuildItem& item = build.items()[index];
  const Model& model = item.model;
  if (!item.is_loaded()) return {};
  if (!item.inferred.errors.empty()) return {{}, item.inferred.errors, ExitCode::BadInput};
  load.overrides = item.overrides;
  if (item.inferred.complete()) {
    load.columns = item.inferred.typed();
  } else if (model.is_incremental() && model.declared_columns.empty()) {
    const Diagnostic& gap = item.inferred.gaps.front().reason;
    return {{},
            {{Severity::Error, fmt::format("the load of {} must name its columns, but {}", model.label, gap.message),
              gap.span,
              "list them in the query or in `columns (...)`, pass --schema, or use `run`, which asks the database",
              model.file}},
            ExitCode::BadInput};
  }
  Rendered rendered;
  try {
    for (const LoadRange& range : batches_of(model)) {
      // An EMBEDDED model in it was expanded for its own range.
      const Model batch = range.end ? build.for_range(index, range) : model;
      Arena arena;
      rendered.findings.clear();
      std::ranges::move(print_script(detail::whole_load(arena, batch, load, rendered.findings), *model.dialect, layout),
                        std::back_inserter(rendered.statements));
    }
  } catch (detail::Failure& failure) {
    rendered.code = dynamic_cast<const detail::Refusal*>(&failure) != nullptr ? ExitCode::Refused : ExitCode::BadInput;
    rendered.findings.push_back(std::move(failure.diagnostic));
  }
  detail::attribute(rendered.findings, model.file);
  return rendered;
}

void print_rendered_text(const Build& build, const std::vector<Rendered>& scripts, Console& console) {
  for (std::size_t i = 0; i < scripts.size(); ++i) {
    const Model& model = build.items()[build.order()[i]].model;
    if (i > 0) console.print("\n");
    console.print(comment_line(fmt::format("{} ({})", model.label, model.opaque ? "left out" : to_string(model.kind))));
    for (const std::string& statement : scripts[i].statements) console.print(statement + "\n");
  }
}

void print_rendered_json(const Build& build, const std::vector<Rendered>& scripts, Console& console) {
  JsonWriter json;
  json.begin_object().key("models").begin_array();
  for (std::size_t i = 0; i < scripts.size(); ++i) {
    const Model& model = build.items()[build.order()[i]].model;
    json.begin_object().key("name").string(model.label).key("kind").string(to_string(model.kind));
    if (model.opaque) json.key("opaque").string(model.opaque->message);
    json.key("statements").strings(scripts[i].statements).end_object();
  }
  console.print(json.end_array().end_object().text());
}

}  // namespace

ExitCode render_command(const Options& options, Console& console) {
  const Load load = load_options(options);
  auto input = read_build_input(options, options.to, load.execution_time, console);
  if (!input) return ExitCode::BadInput;
  const Build build(std::move(*input), options.to, options);
  if (!build.report(console)) return ExitCode::BadInput;

  const bool as_json = options.format == OutputFormat::Json;
  const std::vector<Rendered> scripts = parallel_map(build.order().size(), options.jobs, [&](std::size_t i) {
    return render_model(build, build.order()[i], load, as_json ? Layout::Compact : Layout::Pretty);
  });
  ExitCode code = ExitCode::Done;
  for (const Rendered& script : scripts) {
    console.report(script.findings);
    code = std::max(code, script.code);
  }
  // Half a script could be run by mistake.
  if (code != ExitCode::Done) return code;
  as_json ? print_rendered_json(build, scripts, console) : print_rendered_text(build, scripts, console);
  return ExitCode::Done;
}

}  // namespace sqlrewrite::tool
