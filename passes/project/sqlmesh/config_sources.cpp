#include "project/sqlmesh/config_sources.hpp"

#include <fmt/core.h>

#include "project/sqlmesh/layout.hpp"
#include "project/sqlmesh/python_config.hpp"
#include "text.hpp"

namespace sqlrewrite::project {
namespace {

/// `SQLMESH__GATEWAYS__PROD__CONNECTION__HOST` sets `gateways.prod.connection.host`.
Yaml settings_in(const Environment& environment) {
  constexpr std::string_view prefix = "sqlmesh__";
  Yaml all;
  for (const std::string& name : environment.names()) {
    std::string path = detail::lower(name);
    const auto value =
        path.starts_with(prefix) && !path.ends_with("disable_state_migration") ? environment.value(name) : std::nullopt;
    if (!value) continue;
    const auto file = std::make_shared<const SourceFile>(SourceFile{"<environment>", name});
    const Span whole{0, static_cast<std::uint32_t>(name.size())};
    Yaml setting{Yaml::Kind::Scalar, true, whole, *value, {}, {}, file};
    for (std::size_t at = 0; (at = path.rfind("__")) != std::string::npos; path.resize(at)) {
      Yaml outer;
      outer.set({Yaml::Kind::Scalar, false, whole, path.substr(at + 2), {}, {}, file}, std::move(setting));
      setting = std::move(outer);
    }
    all.merge(setting);
  }
  return all;
}

Yaml read_yaml_config(const Files& files, const std::string& folder, const Environment& environment) {
  const std::string path = yaml_config_in(files, folder);
  if (path.empty() || files.withholds(path)) return {};
  return read_yaml(files.source(path), environment).expect(Yaml::Kind::Map, "the configuration");
}

}  // namespace

ConfigSources::ConfigSources(const Files& files, const std::string& root, const ProjectOptions& options)
    : environment(*options.environment) {
  if (!root.empty()) {
    const std::string path = path_in(root, ".env");
    if (files.kind(path) == PathKind::File && !files.withholds(path)) dot_env = files.source(path);
    // A commit does not hold the file, which is part of the machine and not of the change.
    if (dot_env == nullptr && !files.version().empty() && options.other_version != nullptr)
      dot_env = options.other_version->dot_env;
    if (dot_env != nullptr) environment.read(*dot_env);

    Yaml personal;
    if (const auto home = options.seed_rows
                              ? environment.value("SQLMESH_HOME")
                                    .value_or(path_in(environment.value("HOME").value_or("/"), ".sqlmesh"))
                              : "";
        !home.empty())
      personal = read_yaml_config(files, home, environment);
    const Yaml& variables = personal["env_vars"];
    for (std::size_t i = 0; i < variables.keys.size(); ++i)
      environment.set(variables.keys[i].text, variables.items[i].text);

    const std::string python = path_in(root, "config.py");
    if (yaml_config_in(files, root).empty() && files.kind(python) == PathKind::File && !files.withholds(python))
      settings = read_python_config(files.source(python), environment);
    if (settings && settings.kind != Yaml::Kind::Unknown) settings.expect(Yaml::Kind::Map, "the configuration");
    from_environment = settings_in(environment);
    for (const Yaml& layer : {read_yaml_config(files, root, environment), personal, from_environment})
      settings.merge(layer);
  }
  choose_gateway(options);
}

void ConfigSources::choose_gateway(const ProjectOptions& options) {
  const Yaml& gateways = settings["gateways"];
  if (gateways.kind != Yaml::Kind::Unknown) gateways.expect(Yaml::Kind::Map, "'gateways'");
  gateway_name = environment.value("SQLMESH_GATEWAY").value_or(settings["default_gateway"].text);
  for (const auto& [name, value] : options.variables) {
    if (detail::equal_ignoring_case(name, "gateway")) gateway_name = value;
  }
  const bool lists_them =
      !gateways.keys.empty() && gateways["connection"].kind != Yaml::Kind::Map && gateways.keys[0].text != "*";
  if (gateway_name.empty() && lists_them && !settings["default_gateway"]) gateway_name = gateways.keys[0].text;
  gateway_name = detail::lower(gateway_name);
}

const Yaml& ConfigSources::gateway() const {
  const Yaml& gateways = settings["gateways"];
  // A project's only gateway may go without a name.
  if (!gateways || gateways["connection"].kind == Yaml::Kind::Map) return gateways;
  if (gateway_name.empty())
    return settings["default_gateway"].kind == Yaml::Kind::Unknown ? settings["default_gateway"] : gateways["*"];
  return gateways[environment.revealed(gateway_name)];
}

const Yaml& ConfigSources::connection_of(const Yaml& gateway) const {
  return gateway["connection"] ? gateway["connection"] : settings["default_connection"];
}

}  // namespace sqlrewrite::project
