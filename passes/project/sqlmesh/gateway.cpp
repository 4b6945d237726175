#include <sqlrewrite/project/gateway.hpp>

#include <sqlrewrite/build.hpp>
#include <sqlrewrite/print.hpp>

#include <fmt/core.h>

#include "common/wording.hpp"
#include "model/settings.hpp"
#include "project/sqlmesh/config_sources.hpp"
#include "project/sqlmesh/layout.hpp"
#include "project/sqlmesh/own_settings.hpp"

namespace sqlrewrite::project {
namespace {

class ConnectionReader {
 public:
  ConnectionReader(const Files& files, const std::string& root, const Yaml& connection, bool read_only)
      : files_(files), root_(root), connection_(connection), read_only_(read_only) {}

  GatewayConnection postgres() {
    result_.url = "postgresql://";
    for (const std::string_view key :
         detail::split("host port user password database sslmode connect_timeout keepalives_idle application_name")) {
      if (!connection_[key]) continue;
      result_.url += fmt::format("{}{}=", result_.url.ends_with('/') ? '?' : '&', key == "database" ? "dbname" : key);
      for (const char c : text_of(connection_[key], key))
        result_.url += detail::is_word_character(c) || c == '.' ? std::string(1, c)
                                                                : fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
    if (const Yaml& role = connection_["role"]) result_.setup.push_back("SET ROLE " + name(text_of(role, "role")));
    return std::move(result_);
  }

  GatewayConnection duckdb(Diagnostics& warnings) {
    const Yaml& database = connection_["database"];
    const Yaml& catalogs = connection_["catalogs"].expect(Yaml::Kind::Map, "'catalogs'");
    if (database && catalogs) catalogs.refuse("a connection has 'database' or 'catalogs', and not both");
    result_.url = "duckdb:" + file(database ? text_of(database, "database") : ":memory:");
    if (result_.url.ends_with(":memory:") && !catalogs)
      warnings.push_back({Severity::Warning,
                          "this connection is in memory, so nothing is kept after the command",
                          {},
                          "give it a 'database'"});
    for (const Yaml& extension : connection_["extensions"].expect(Yaml::Kind::List, "'extensions'").items)
      result_.setup.push_back("LOAD " +
                              string(text_of(extension.keys.empty() ? extension : extension["name"], "an extension")));
    const Yaml& options = connection_["connector_config"].expect(Yaml::Kind::Map, "'connector_config'");
    for (std::size_t i = 0; i < options.keys.size(); ++i)
      result_.setup.push_back(fmt::format("SET {} = {}", name(options.keys[i].text),
                                          string(text_of(options.items[i], options.keys[i].text))));
    const Yaml& secrets = connection_["secrets"];
    if (secrets.kind != Yaml::Kind::Map) secrets.expect(Yaml::Kind::List, "'secrets'");
    for (std::size_t i = 0; i < secrets.items.size(); ++i) {
      result_.setup.push_back(fmt::format("CREATE OR REPLACE SECRET {} ({})",
                                          secrets.keys.empty() ? "" : name(secrets.keys[i].text),
                                          option_list(secrets.items[i].expect(Yaml::Kind::Map, "a secret"), "")));
    }
    for (std::size_t i = 0; i < catalogs.keys.size(); ++i) attach(catalogs.keys[i].text, catalogs.items[i]);
    if (!catalogs.keys.empty()) result_.setup.push_back("USE " + name(catalogs.keys[0].text));
    return std::move(result_);
  }

 private:
  /// An error names the setting and shows no line, since a password may stand beside it.
  static const std::string& text_of(const Yaml& value, std::string_view what) {
    if (value.kind == Yaml::Kind::Unknown)
      fail({}, fmt::format("the connection's '{}' is not known: {}", what, value.why), "pass --db");
    if (value.kind != Yaml::Kind::Scalar) fail({}, fmt::format("the connection's '{}' must be a single value", what));
    return value.text;
  }
  std::string string(std::string_view text) { return print(Builder(arena_).string(text), *find_dialect("duckdb")); }
  std::string name(std::string_view text) {
    if (text.size() > 2 && text.starts_with('"') && text.ends_with('"'))
      return name_in(text.substr(1, text.size() - 2), true);
    return name_in(text, !detail::is_word(text));
  }
  std::string name_in(std::string_view text, bool quoted) {
    return print(arena_.path({Name{text, quoted}}), *find_dialect("duckdb"));
  }

  /// A path starts at the project, from which SQLMesh is run.
  std::string file(const std::string& path) const {
    return path.starts_with('/') || detail::is_one_of(':', path) ? path : path_in(root_, path);
  }

  std::string option_list(const Yaml& options, std::string_view except) {
    std::string text;
    for (std::size_t i = 0; i < options.keys.size(); ++i) {
      const std::string& key = options.keys[i].text;
      if (detail::is_listed(key, except)) continue;
      const std::string& value = text_of(options.items[i], key);
      const bool is_bare = !options.items[i].quoted && Variable::scalar(value).kind != Variable::Kind::Text;
      text += fmt::format("{}{} {}", text.empty() ? "" : ", ", name(key), is_bare ? value : string(value));
    }
    return text;
  }

  void attach(const std::string& alias, const Yaml& catalog) {
    const std::string type = catalog.keys.empty() || !catalog["type"] ? "duckdb" : text_of(catalog["type"], "type");
    std::string path = text_of(catalog.keys.empty() ? catalog : catalog["path"], alias);
    const bool is_file = detail::is_listed(type, "duckdb sqlite ducklake");
    if (is_file) path = file(path);
    // As for a missing file of `--db`, an empty database stands in for one that is not to be created.
    if (read_only_ && type == "duckdb" && !detail::is_one_of(':', path) && files_.kind(path) == PathKind::Missing)
      path = ":memory:";
    if (path == ":memory:" && alias == "memory") return;
    if (type == "ducklake" && !path.starts_with("ducklake:")) path.insert(0, "ducklake:");
    const bool forces_read_only = read_only_ && path != ":memory:";
    std::string options = option_list(catalog, forces_read_only ? "path type read_only" : "path type");
    if (forces_read_only) options += options.empty() ? "READ_ONLY" : ", READ_ONLY";
    if (!detail::is_listed(type, "duckdb ducklake"))
      options += fmt::format("{}TYPE {}", options.empty() ? "" : ", ", name(type));
    result_.setup.push_back(
        fmt::format("ATTACH {} AS {}{}", string(path), name(alias), options.empty() ? "" : " (" + options + ")"));
  }

  const Files& files_;
  const std::string& root_;
  const Yaml& connection_;
  bool read_only_;
  Arena arena_;
  GatewayConnection result_;
};

}  // namespace

Result<GatewayConnection> read_gateway(const std::string& path, const ProjectOptions& options, bool read_only) {
  return guarded(Code::Setting, [&](Diagnostics& warnings) {
    DiskFiles disk;
    const Files& files = options.files != nullptr ? *options.files : disk;
    const bool is_folder = files.kind(path) == PathKind::Folder;
    std::string root = enclosing_project(files, is_folder ? path : folder_of(path));
    if (root.empty() && is_folder) root = project_below(files, path);
    ProjectOptions loading = options;
    loading.seed_rows = true;
    const ConfigSources sources(files, root, loading);
    const Yaml& gateways = sources.settings["gateways"];
    if (!sources.gateway()) {
      std::vector<std::string_view> names;
      for (const Yaml& key : gateways.keys) names.push_back(key.text);
      fail({}, fmt::format("the project has no gateway '{}'", sources.gateway_name),
           names.empty() ? "pass --db" : detail::suggestion_or_list(sources.gateway_name, names));
    }
    const Yaml& connection = sources.connection_of(sources.gateway());
    const std::string type = detail::lower(connection["type"].text);
    if (type != "duckdb" && type != "postgres") {
      fail(
          {},
          fmt::format("the gateway '{}' has no DuckDB or PostgreSQL connection that can be read", sources.gateway_name),
          "pass --db as well");
    }
    ProjectSettings settings;
    add_own_settings(read_own_settings(files, root, sources.environment), settings);
    for (const Yaml& key : connection.keys)
      detail::classify(type == "duckdb" ? detail::place::duckdb : detail::place::postgres, {key.text}, settings.ignored,
                       settings.blocking);
    if (!settings.blocking.empty()) throw Failure(settings.blocking[0].refusal);
    ConnectionReader reader(files, root, connection, read_only);
    return type == "duckdb" ? reader.duckdb(warnings) : reader.postgres();
  });
}

}  // namespace sqlrewrite::project
