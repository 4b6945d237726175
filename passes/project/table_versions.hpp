// The two sides of `diff`, from CREATE TABLE statements, column dumps or model files.
#pragma once

#include <sqlrewrite/project/diff.hpp>

namespace sqlrewrite::project {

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

/// Bad input is a `Failure`.
VersionPair read_versions(Arena& arena, const SourceFiles& sides, const DefinitionsOptions& options,
                          Diagnostics& findings);

}  // namespace sqlrewrite::project
