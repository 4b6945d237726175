#include <sqlrewrite/plan.hpp>

#include "cli/parallel.hpp"
#include "commands/commands.hpp"
#include "failure.hpp"
#include "project/inputs.hpp"
#include "project/layout.hpp"
#include "project/unread.hpp"
#include "report/plan_report.hpp"
#include "report/showable_plan.hpp"

#include <filesystem>

namespace sqlrewrite::tool {
namespace {

struct VersionPaths {
  std::string before;
  std::string after;
  /// Where these are the projects around the arguments: what each argument is, below `models`.
  std::string before_part;
  std::string after_part;
};

VersionPaths version_paths(const Options& options) {
  const std::vector<std::string>& paths = options.arguments;
  if (options.base) {
    if (paths.size() > 1) detail::fail({}, "with --base, plan takes one path", "plan [PATH] --base GIT_REF");
    if (options.base->empty()) detail::fail({}, "--base is empty", "name a commit, such as origin/main");
    const std::string path = paths.empty() || paths.front() == "-" ? "." : paths.front();
    return {path, path};
  }
  if (paths.size() != 2) detail::fail({}, "plan needs two versions", "plan OLD NEW, or plan [PATH] --base GIT_REF");
  if (paths[0] == "-" && paths[1] == "-") detail::fail({}, "only one version can come from standard input");
  return {paths[0], paths[1]};
}

/// A change to part of a project comes from models outside it, and reaches others.
VersionPaths with_whole_projects(VersionPaths paths) {
  const std::optional<ProjectPart> before = project_part(paths.before);
  const std::optional<ProjectPart> after = project_part(paths.after);
  if (!before || !after) return paths;
  // Two versions of a model that lie side by side are compared as they are.
  if (std::error_code ignored;
      before->name != after->name && std::filesystem::equivalent(before->root, after->root, ignored))
    return paths;
  return {before->root, after->root, before->name, after->name};
}

std::string plan_in_format(const Plan& result, OutputFormat format, const Console& console) {
  switch (format) {
    case OutputFormat::Json: return plan_json(result);
    case OutputFormat::Markdown: return plan_markdown(result);
    case OutputFormat::Sarif: return plan_sarif(result);
    case OutputFormat::Text: break;
  }
  return plan_text(result, &console);
}

/// Both versions as they were read once, and the plan, which points into them.
struct Comparison {
  Inputs before;
  Inputs after;
  Catalog deployed;
  Plan plan;

  PlannedVersions versions() const { return {before.project.models, after.project.models, plan}; }
};

std::optional<Comparison> read_versions(const VersionPaths& paths, const Options& options, Console& console) {
  ProjectOptions reading = project_options(options);
  reading.keep_broken = true;
  reading.with_ancestors = false;
  reading.list_unread = true;
  reading.part = paths.after_part;
  std::optional<Inputs> after = read_inputs({&paths.after, 1}, reading, options.schemas, console);
  if (!after) return std::nullopt;

  std::vector<std::string> old_schemas = options.schemas;
  old_schemas.insert(old_schemas.end(), options.old_schemas.begin(), options.old_schemas.end());
  reading.other_version = &after->project;
  reading.part = paths.before_part;
  reading.git_ref = options.base.value_or("");
  std::optional<Inputs> before = read_inputs({&paths.before, 1}, reading, old_schemas, console);
  if (!before) return std::nullopt;
  break_new_template_errors(after->project, before->project);

  Catalog deployed = read_schemas(options.old_schemas, before->project, console);
  // With no --schema, a dump of the warehouse is all that is known of the tables that the project does not declare.
  deployed.for_each([&](const CatalogTable& table) {
    const std::vector<Name> name(table.name.begin(), table.name.end());
    const CatalogTable* declared = after->catalog.find(name, *after->project.dialect);
    if (options.schemas.empty() && declared == nullptr) after->catalog.add(table);
  });
  if (!paths.after_part.empty() && before->project.part.empty() && after->project.part.empty())
    console.warn(paths.after_part + " holds no enabled model of its project, so nothing is checked");
  return Comparison{std::move(*before), std::move(*after), std::move(deployed)};
}

std::optional<Comparison> try_to_read_versions(const VersionPaths& paths, const Options& options, Console& console) {
  auto read = detail::guarded([&](Diagnostics&) { return read_versions(paths, options, console); });
  console.report(read.diagnostics);
  return read ? std::move(*read) : std::nullopt;
}

/// Those that hold for every model.
PlanOptions plan_options(const Options& options) {
  return {.target = options.to,
          .forward_only = options.forward_only,
          .in_place_only = options.in_place_only,
          .fail_on_unknown = options.fail_on_unknown,
          .fail_on_rebuild = options.fail_on_rebuild,
          .parallel = on_threads(options.jobs),
          .strict = options.strict};
}

/// With the paths' parts and the selectors, in which a stand-in may be used for its value.
PlanOptions plan_options(const Options& options, const VersionPaths& paths, const Comparison& read,
                         const std::vector<Withheld::Value>& values) {
  PlanOptions chosen = plan_options(options);
  if (!paths.after_part.empty()) {
    chosen.scope = read.before.project.part;
    chosen.scope->insert(chosen.scope->end(), read.after.project.part.begin(), read.after.project.part.end());
  }
  for (const std::string& one : options.selectors) chosen.select.push_back(revealed(one, values));
  for (const std::string& one : options.allow_destructive_models)
    chosen.allow_destructive.push_back(revealed(one, values));
  for (const std::string& one : options.allow_additive_models) chosen.allow_additive.push_back(revealed(one, values));
  return chosen;
}

bool make_plan(Comparison& read, PlanOptions options, Console& console) {
  options.deployed = &read.deployed;
  options.unread_changes = unread_changes(read.before.project, read.after.project);
  Result<Plan> result = plan({read.before.project.models, &read.before.catalog},
                             {read.after.project.models, &read.after.catalog}, options);
  console.report(result.diagnostics);
  if (result) read.plan = std::move(*result);
  return static_cast<bool>(result);
}

/// Judges the versions as they are, in silence, and reports in the words of the reading without secrets.
ExitCode plan_withholding(std::optional<Comparison> without_secrets, const std::vector<Withheld::Value>& values,
                          const VersionPaths& paths, const Options& options, Console& console) {
  Console silent(-1, -1);
  std::optional<Comparison> real = try_to_read_versions(paths, options, silent);
  if (!real && !without_secrets) return ExitCode::BadInput;
  if (!real) {
    detail::fail({}, "the project cannot be read, with its environment and the files outside it",
                 "plan shows neither; `sql-rewrite columns` gives the error in full");
  }
  Comparison shown = std::move(without_secrets).value_or(Comparison{});
  if (!make_plan(*real, plan_options(options, paths, *real, values), silent)) {
    if (make_plan(shown, plan_options(options, paths, shown, {}), console))
      console.error("a selector matches no model");
    return ExitCode::BadInput;
  }
  for (Catalog* tables : {&shown.before.catalog, &shown.after.catalog, &shown.deployed})
    add_stand_in_names(*tables, values);
  PlanOptions alike = plan_options(options);
  alike.overrides = overrides_for(shown.versions(), real->versions());
  make_plan(shown, alike, console);

  const ShowablePlan showable(shown.versions(), real->versions(), alike);
  const std::string report = plan_in_format(showable.plan(), options.format, console);
  console.print(report);
  for (const Withheld::Value& value : values) {
    if (value.stand_in != "true" && report.find(value.stand_in) != std::string::npos)
      console.note(value.stand_in + " stands for the value of the environment variable " + value.variable +
                   "; `run` takes the value itself");
  }
  return static_cast<ExitCode>(showable.plan().status);
}

}  // namespace

ExitCode plan_command(const Options& options, Console& console) {
  const VersionPaths paths = with_whole_projects(version_paths(options));
  std::optional<Withheld> withheld(std::in_place);
  std::optional<Comparison> read = try_to_read_versions(paths, options, console);
  const std::vector<Withheld::Value> values = std::move(withheld->values);
  const bool is_whole = values.empty() && !withheld->any_file;
  withheld.reset();
  if (!is_whole) return plan_withholding(std::move(read), values, paths, options, console);

  if (!read || !make_plan(*read, plan_options(options, paths, *read, {}), console)) return ExitCode::BadInput;
  console.print(plan_in_format(read->plan, options.format, console));
  return static_cast<ExitCode>(read->plan.status);
}

}  // namespace sqlrewrite::tool
