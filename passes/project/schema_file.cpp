#include <sqlrewrite/project/project.hpp>

#include <sqlrewrite/failure.hpp>
#include <sqlrewrite/project/definitions.hpp>
#include <sqlrewrite/project/files.hpp>
#include "project/dbt/project.hpp"
#include "project/sqlmesh/external_models.hpp"

namespace sqlrewrite::project {

namespace {

std::vector<CatalogTable> tables_of(const std::shared_ptr<const SourceFile>& file, const Dialect& dialect,
                                    const Environment& environment, Diagnostics& warnings) {
  std::vector<CatalogTable> tables;
  if (has_extension(file->path, ".json")) {
    tables = unwrap(read_dbt_catalog(file, dialect), warnings);
  } else if (has_extension(file->path, ".yaml") || has_extension(file->path, ".yml")) {
    tables = read_external_models(file, dialect, environment);
  } else {
    Arena arena;
    Definitions definitions =
        is_column_dump(*file) ? read_column_dump(arena, file, dialect) : read_ddl(arena, file, dialect);
    std::ranges::move(definitions.warnings, std::back_inserter(warnings));
    tables = std::move(definitions.views);
    for (TableSchema& table : definitions.tables) {
      tables.push_back({std::move(table.name), {}, &dialect});
      for (TableColumn& column : table.columns) tables.back().columns.push_back({column.name, std::move(column.type)});
    }
    if (tables.empty())
      fail_in(file, {}, "the file defines no table", "expected CREATE TABLE statements, or a column dump as CSV");
  }
  if (tables.empty()) warnings.push_back({Severity::Warning, file->path + " defines no table"});
  return tables;
}

}  // namespace

Result<Catalog> read_schemas(const SourceFiles& files, const Dialect& dialect, const Environment& environment) {
  return guarded(Code::Definition, [&](Diagnostics& warnings) {
    Catalog catalog;
    for (const auto& file : files) {
      for (CatalogTable& table : tables_of(file, dialect, environment, warnings)) catalog.add(std::move(table));
    }
    return catalog;
  });
}

}  // namespace sqlrewrite::project
