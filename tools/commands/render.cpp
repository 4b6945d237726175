// `sql-rewrite render PATH...`: the SQL that creates and loads each model.
#include <fmt/core.h>

#include "cli/json.hpp"
#include "cli/parallel.hpp"
#include "cli/table.hpp"
#include "commands/commands.hpp"
#include "commands/inputs.hpp"

namespace sqlrewrite::tool {
namespace {

void print_rendered_text(const Build& build, const std::vector<Rendered>& scripts, Console& console) {
  for (std::size_t i = 0; i < scripts.size(); ++i) {
    const Model& model = build.items()[build.order()[i]].model;
    if (i > 0) console.print("\n");
    console.print(comment_line(fmt::format("{} ({})", model.label, model.opaque ? "left out" : to_string(model.kind))));
    for (const std::string& statement : scripts[i].statements) console.print(statement + "\n");
  }
}

void print_rendered_json(const Build& build, const std::vector<Rendered>& scripts, Console& console) {
  Json models = Json::array();
  for (std::size_t i = 0; i < scripts.size(); ++i) {
    const Model& model = build.items()[build.order()[i]].model;
    Json& entry = models.emplace_back(Json{{"name", model.label}, {"kind", to_string(model.kind)}});
    if (model.opaque) entry["opaque"] = model.opaque->message;
    entry["statements"] = scripts[i].statements;
  }
  console.print(json_text({{"models", std::move(models)}}));
}

}  // namespace

ExitCode render_command(const Options& options, Console& console) {
  const Load load = load_options(options);
  const Build build(read_to_build(options, options.to, load.execution_time, console),
                    build_options(options, options.to));
  if (!is_sound(build.findings(), console)) return ExitCode::BadInput;

  const bool as_json = options.format == OutputFormat::Json;
  const std::vector<Rendered> scripts = parallel_map(build.order().size(), options.jobs, [&](std::size_t i) {
    return render(build, build.order()[i], load, as_json ? Layout::Compact : Layout::Pretty);
  });
  Status status = Status::Done;
  for (const Rendered& script : scripts) {
    console.report(script.findings);
    status = std::max(status, script.status);
  }
  // Half a script could be run by mistake.
  if (status == Status::Done)
    as_json ? print_rendered_json(build, scripts, console) : print_rendered_text(build, scripts, console);
  return static_cast<ExitCode>(status);
}

}  // namespace sqlrewrite::tool
