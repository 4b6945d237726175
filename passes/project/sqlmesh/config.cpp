#include "project/sqlmesh/config.hpp"

#include <sqlrewrite/type_change.hpp>

#include <fmt/core.h>

#include <algorithm>

#include <sqlrewrite/failure.hpp>
#include <sqlrewrite/project/files.hpp>
#include "common/wording.hpp"
#include "project/io/yaml.hpp"
#include "project/sqlmesh/external_models.hpp"
#include "project/sqlmesh/layout.hpp"

namespace sqlrewrite::project {
namespace {

class ConfigReader {
 public:
  ConfigReader(YamlFile yaml, ProjectConfig& config)
      : yaml_(std::move(yaml)), config_(config), context_(config.context) {}

  void read(std::string_view wanted_gateway) {
    const Yaml& root = yaml_.expect(yaml_.root, Yaml::Kind::Map, "the configuration");
    yaml_.refuse_misspelt_keys(root, "model_defaults variables");
    const Yaml& gateway = choose_gateway(wanted_gateway.empty() ? root["default_gateway"].text : wanted_gateway);
    const Yaml& connection = gateway["connection"] ? gateway["connection"] : root["default_connection"];
    if (const auto engine = read_dialect(yaml_.environment->revealed(connection["type"].text)))
      context_.dialect = *engine;
    for (const Yaml* section : {&root, &gateway}) {
      read_defaults(yaml_.expect((*section)["model_defaults"], Yaml::Kind::Map, "'model_defaults'"));
      const Yaml& variables = yaml_.expect((*section)["variables"], Yaml::Kind::Map, "'variables'");
      for (std::size_t i = 0; i < variables.keys.size(); ++i) {
        if (variables.items[i])
          context_.variables[detail::lower(variables.keys[i].text)] = variables.items[i].to_variable();
      }
    }
    for (const Yaml& pattern : yaml_.expect(root["ignore_patterns"], Yaml::Kind::List, "'ignore_patterns'").items) {
      config_.ignore_patterns.push_back(pattern.text);
    }
  }

  void warn_of_hooks(Diagnostics& warnings) const {
    for (const Yaml* section : {&yaml_.root, &yaml_.root["model_defaults"]}) {
      for (const std::string_view hook :
           {"before_all", "after_all", "pre_statements", "post_statements", "on_virtual_update"}) {
        const Yaml& statements = (*section)[hook];
        if (statements.items.empty()) continue;
        warnings.push_back({Severity::Warning, fmt::format("the statements of '{}' are not run", hook), statements.span,
                            "put them before or after a model's query", yaml_.file});
      }
    }
  }

 private:
  /// A stand-in is no valid setting, so the default takes its place.
  bool is_given(const Yaml& setting) const {
    return setting && yaml_.environment->revealed(setting.text) == setting.text;
  }

  /// The first one, unless a name is given.
  const Yaml& choose_gateway(std::string_view name) {
    const Yaml& gateways = yaml_.expect(yaml_.root["gateways"], Yaml::Kind::Map, "'gateways'");
    if (gateways.keys.empty() || gateways["connection"]) return gateways;
    if (name.empty()) name = gateways.keys[0].text;
    context_.variables["gateway"] = {Variable::Kind::Text, detail::lower(name)};
    return gateways[yaml_.environment->revealed(std::string(name))];
  }

  void read_defaults(const Yaml& settings) {
    yaml_.refuse_misspelt_keys(settings, "dialect on_destructive_change on_additive_change");
    ModelDefaults& defaults = context_.defaults;
    context_.dialect = &yaml_.dialect(settings["dialect"], *context_.dialect);
    read_policy(settings, "on_destructive_change", defaults.on_destructive_change);
    read_policy(settings, "on_additive_change", defaults.on_additive_change);
    if (is_given(settings["start"])) defaults.start = settings["start"].text;
    if (is_given(settings["cron"])) defaults.cron = settings["cron"].text;
    if (is_given(settings["interval_unit"])) defaults.interval_unit = settings["interval_unit"].text;
    if (const Yaml& partials = settings["allow_partials"])
      defaults.allow_partials = detail::equal_ignoring_case(partials.text, "true");
    if (settings["enabled"]) defaults.enabled = !detail::equal_ignoring_case(settings["enabled"].text, "false");
    if (settings["kind"]) read_default_kind(settings["kind"]);
  }

  void read_policy(const Yaml& settings, std::string_view key, std::optional<Policy>& policy) const {
    const Yaml& value = settings[key];
    if (!is_given(value)) return;
    policy = find_policy(value.text);
    if (policy) return;
    fail_in(yaml_.file, value.span, fmt::format("'{}' is not a value of '{}'", value.text, key),
            detail::suggestion_or_list(value.text, detail::split("error warn allow ignore")));
  }

  /// A word, or a mapping of `name` and the kind's options.
  void read_default_kind(const Yaml& kind) {
    std::string options;
    for (std::size_t i = 0; i < kind.keys.size(); ++i) {
      if (detail::equal_ignoring_case(kind.keys[i].text, "name")) continue;
      std::string value = kind.items[i].text;
      for (const Yaml& item : kind.items[i].items) value += item.text + ", ";
      options +=
          fmt::format(fmt::runtime(kind.items[i].items.empty() ? "{} {}, " : "{} ({}), "), kind.keys[i].text, value);
    }
    const std::string name = kind.kind == Yaml::Kind::Map ? kind["name"].text : kind.text;
    context_.defaults.kind = options.empty() ? name : fmt::format("{} ({})", name, options);
  }

  YamlFile yaml_;
  ProjectConfig& config_;
  ModelContext& context_;
};

void read_project_files(const Files& files, const std::string& root, const Environment& environment,
                        ProjectConfig& config) {
  std::vector<std::string> paths = files_below(files, path_in(root, "external_models"), {".yaml", ".yml"});
  for (const std::string_view name : {"external_models.yaml", "external_models.yml", "schema.yaml"}) {
    const std::string path = path_in(root, name);
    if (files.kind(path) != PathKind::File) continue;
    paths.insert(paths.begin(), path);
    break;
  }
  const auto gateway = config.context.variables.find("gateway");
  for (const std::string& path : paths) {
    if (files.withholds(path)) continue;
    std::ranges::move(read_external_models(
                          files.source(path), *config.context.dialect, environment,
                          gateway != config.context.variables.end() ? environment.revealed(gateway->second.text) : ""),
                      std::back_inserter(config.tables));
  }
  for (const std::string& path : files_below(files, path_in(root, "macros"), {".sql"})) {
    if (!files.withholds(path)) config.context.jinja_macros.push_back(files.source(path)->text);
  }
}

/// A value in brackets is a YAML list or mapping, and one in quotes is a text whatever it spells.
Variable command_line_variable(const std::string& name, const std::string& value, const Environment& environment) {
  if (value.find_first_of("[{'\"") != 0) return Variable::scalar(value);
  const auto yaml = guarded(Code::Input, [&](Diagnostics&) {
    return read_yaml(std::make_shared<const SourceFile>(SourceFile{name, value}), environment);
  });
  return yaml ? yaml->root.to_variable() : Variable::scalar(value);
}

}  // namespace

const Dialect& project_dialect(const Files& files, const std::string& path, const Dialect& otherwise) {
  ProjectConfig config{{.dialect = &otherwise}};
  const std::string root = enclosing_project(files, folder_of(path));
  if (const std::string yaml = root.empty() ? "" : yaml_config_in(files, root); !yaml.empty())
    ConfigReader(read_yaml(files.source(yaml), process_environment()), config).read({});
  return *config.context.dialect;
}

ProjectConfig read_config(const Files& files, const std::string& root, const ProjectOptions& options,
                          Diagnostics& warnings) {
  ProjectConfig config{
      {.dialect = options.dialect != nullptr ? options.dialect : find_dialect("duckdb"), .times = options.times}};
  std::string_view gateway;
  for (const auto& [name, value] : options.variables) {
    if (detail::equal_ignoring_case(name, "gateway")) gateway = value;
  }
  if (const std::string path = root.empty() ? "" : yaml_config_in(files, root); !path.empty()) {
    ConfigReader reader(files.withholds(path) ? YamlFile{} : read_yaml(files.source(path), *options.environment),
                        config);
    reader.read(gateway);
    if (options.seed_rows) reader.warn_of_hooks(warnings);
  } else if (!root.empty() && has_config(files, root) && options.other_version == nullptr) {
    warnings.push_back({Severity::Note,
                        fmt::format("{} is Python and is not run: models are read as {}", path_in(root, "config.py"),
                                    config.context.dialect->name),
                        {},
                        "give its dialect with --from, and its variables with --var NAME=VALUE"});
  }
  for (const auto& [name, value] : options.variables)
    config.context.variables[detail::lower(name)] = command_line_variable(name, value, *options.environment);
  if (!root.empty()) read_project_files(files, root, *options.environment, config);
  return config;
}

}  // namespace sqlrewrite::project
