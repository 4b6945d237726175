#include "project/sqlmesh/external_models.hpp"

#include <sqlrewrite/parse.hpp>
#include <sqlrewrite/type_change.hpp>

#include <fmt/core.h>

#include <algorithm>

#include <sqlrewrite/project/files.hpp>
#include "project/io/yaml.hpp"
#include "text.hpp"

namespace sqlrewrite::project {
namespace {

CatalogTable read_external_table(const Yaml& entry, const Dialect& fallback, const Environment& environment) {
  const Yaml& name = entry.expect(Yaml::Kind::Map, "an external model")["name"].expect(Yaml::Kind::Scalar, "'name'");
  // Its other keys only describe a table that nothing here loads.
  const std::vector<std::string_view> read{"columns", "dialect", "gateway"};
  for (const Yaml& key : entry.keys) {
    const std::string near =
        std::ranges::count(read, detail::lower(key.text)) == 0 ? detail::suggestion(key.text, read) : "";
    if (!near.empty()) key.refuse(fmt::format("unknown setting '{}'", key.text), near);
  }
  if (!name) entry.refuse("this external model has no 'name'");
  CatalogTable table{.dialect = &dialect_of(entry["dialect"], fallback, environment), .may_be_outdated = true};

  // SQLMesh writes names in the dialect's quotes, or in the standard ones.
  Arena arena;
  Result<Ref> parsed = parse(Fragment::Table, name.text, *table.dialect, arena);
  if (!parsed) parsed = parse(Fragment::Table, name.text, *find_dialect("duckdb"), arena);
  if (!parsed) name.refuse("this is not a table's name: " + parsed.diagnostics.back().message);
  table.name.assign(as<Table>(*parsed)->path.begin(), as<Table>(*parsed)->path.end());

  const Yaml& columns = entry["columns"].expect(Yaml::Kind::Map, "'columns'");
  for (std::size_t i = 0; i < columns.keys.size(); ++i) {
    const Yaml& type = columns.items[i].expect(Yaml::Kind::Scalar, "a column's type");
    const bool given = type && !detail::equal_ignoring_case(type.text, "UNKNOWN");
    const Result<DataType> resolved = given ? read_type(type.text, *table.dialect) : Result<DataType>{DataType{}};
    if (!resolved)
      type.refuse("this is not a type: " + resolved.diagnostics.back().message, resolved.diagnostics.back().hint);
    // As in SQLMesh, a name with no quotes of its own is folded like one in a query.
    const std::string& text = columns.keys[i].text;
    const bool quoted = text.size() > 2 && (text[0] == '"' || text[0] == '`') && text.back() == text[0];
    const bool plain = std::all_of(text.begin(), text.end(),
                                   [](char c) { return detail::is_letter(c) || detail::is_digit(c) || c == '_'; });
    table.columns.push_back({{quoted ? text.substr(1, text.size() - 2) : text, !plain}, *resolved});
  }
  table.complete = !table.columns.empty();
  return table;
}

}  // namespace

std::vector<CatalogTable> read_external_models(std::shared_ptr<const SourceFile> file, const Dialect& dialect,
                                               const Environment& environment, std::string_view gateway) {
  const Yaml yaml = read_yaml(std::move(file), environment);
  std::vector<CatalogTable> tables;
  for (const bool specific : {false, true}) {
    for (const Yaml& entry : yaml.expect(Yaml::Kind::List, "a file of external models").items) {
      const Yaml& own = entry["gateway"];
      const bool applies =
          !own || own.unknown() != nullptr || gateway.empty() || detail::equal_ignoring_case(own.text, gateway);
      if (applies && static_cast<bool>(own) == specific)
        tables.push_back(read_external_table(entry, dialect, environment));
    }
  }
  return tables;
}

}  // namespace sqlrewrite::project
