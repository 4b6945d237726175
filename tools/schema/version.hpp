// The two sides of `diff`, from CREATE TABLE statements, column dumps or model files.
#pragma once

#include <sqlrewrite/schema_change.hpp>

#include "cli/console.hpp"
#include "cli/options.hpp"

namespace sqlrewrite::tool {

/// A table as one side defines it.
struct TableVersion {
  TableSchema schema;
  /// Of a model: keeps its trees alive, and gives each column's `InferredColumn::type_key`.
  std::optional<Model> model;
  std::vector<std::uint64_t> type_keys;
};

struct VersionPair {
  /// The target, whose types and trees the tables have.
  const Dialect* dialect = nullptr;
  /// Old and new. Two lone tables are a pair whatever their names; a table on one side only gets a note.
  std::vector<std::pair<TableVersion, TableVersion>> tables;
};

/// Reads the two arguments. Bad input is a `detail::Failure`.
VersionPair read_versions(Arena& arena, const Options& options, Console& console);

}  // namespace sqlrewrite::tool
