// The statements between two definitions of a table, or of several: CREATE TABLE statements, column dumps or models.
#pragma once

#include <sqlrewrite/project/project.hpp>
#include <sqlrewrite/schema_change.hpp>

namespace sqlrewrite::project {

struct DefinitionsOptions {
  /// Of the definitions, where they name none, and of the statements. Either may be null.
  const Dialect* from = nullptr;
  const Dialect* to = nullptr;
  /// For a side that is a model.
  ProjectOptions reading;
  Policy on_destructive_change = Policy::Error;
  /// Selectors of the tables whose every loss is allowed.
  std::vector<std::string> allow_destructive;
  bool in_place_only = false;
};

struct TableDiff {
  std::string name;
  SchemaDiff diff;
  bool refused = false;
  /// Empty if any table is refused, since half a script would pass for a whole one.
  std::vector<Ref> script;
};

struct DefinitionsDiff {
  const Dialect* dialect = nullptr;
  /// Those of both sides. Two lone tables are a pair whatever their names.
  std::vector<TableDiff> tables;
  /// Keeps the trees of the scripts alive.
  std::shared_ptr<const void> storage;
};

/// A refusal is an error among the diagnostics of a result that has its value.
Result<DefinitionsDiff> diff_definitions(const std::shared_ptr<const SourceFile>& before,
                                         const std::shared_ptr<const SourceFile>& after,
                                         const DefinitionsOptions& options);

}  // namespace sqlrewrite::project
