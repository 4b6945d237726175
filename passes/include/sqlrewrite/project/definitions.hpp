// The tables that a dump defines.
#pragma once

#include <sqlrewrite/schema_change.hpp>

namespace sqlrewrite::project {

/// Their trees and texts are in the arena that the reader was given. A reader fails with a `Failure` at the
/// place of bad input.
struct Definitions {
  std::vector<TableSchema> tables;
  /// Views that state their columns, or whose query shows them all.
  std::vector<CatalogTable> views;
  Diagnostics warnings;
};

/// CREATE TABLE statements with their types, indexes, views, grants and later ALTERs, among any other statements.
Definitions read_ddl(Arena& arena, const std::shared_ptr<const SourceFile>& file, const Dialect& dialect);

/// The rows of `information_schema.columns`, as CSV with a header.
Definitions read_column_dump(Arena& arena, const std::shared_ptr<const SourceFile>& file, const Dialect& dialect);

/// Whether the text starts like such a CSV, whatever the file is called.
bool is_column_dump(const SourceFile& file);

/// The SQL in what a client printed: without its table frame, its own commands, and the rows of a COPY.
std::string without_client_text(std::string text);

/// The type of a `DatabaseColumn`, from its `type` and `type_definitions`. Unknown if it has none that can be read.
DataType stored_type(const std::string& text, const std::string& definitions, const Dialect& dialect);

/// A name as a catalog holds it: quoted only if the engine would otherwise read another.
OwnedName catalog_name(std::string text, const Dialect& dialect);

}  // namespace sqlrewrite::project
