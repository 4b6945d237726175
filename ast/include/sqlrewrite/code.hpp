// What a diagnostic is about. Its words may change between releases; its code does not.
#pragma once

#include <sqlrewrite/diagnostic.hpp>

namespace sqlrewrite {

enum class Code : std::uint8_t {
  Input,  ///< A flag, a path or a file cannot be used.
  Syntax,
  Model,           ///< A model's header, kind or statements.
  Macro,           ///< A macro or template whose value is not known without running it.
  Variable,        ///< A variable has no value, or none that can be read.
  Misspelt,        ///< The same, where another variable has nearly its name.
  Setting,         ///< A setting that is not obeyed, and is not harmless.
  LeftOut,         ///< A model reads one that cannot be loaded.
  RenderedSyntax,  ///< Jinja rendered text that is not SQL.
  Selector,
  Cycle,
  Name,  ///< A column or table is missing, ambiguous, unnamed or named twice.
  UnknownColumns,
  UnknownType,
  Type,         ///< A type cannot be read, or has no equal on the target.
  Translation,  ///< The target cannot say it faithfully.
  Seed,
  Manifest,
  Definition,    ///< A dump of tables.
  Load,          ///< A load cannot be written as asked, or has a limit on this engine.
  Migration,     ///< The same of a migration.
  Unchecked,     ///< A change that `plan` cannot see through.
  Guard,         ///< The rows of a batch must not be loaded.
  Audit,         ///< An audit found rows, or cannot be run.
  TimeGoesBack,  ///< A history has a version later than the load.
  Database,      ///< The engine refused a statement.
  // A ruling on the `Effect` of the same name:
  AddsColumn,
  LosesValues,
  EmptiesUnit,
  DiscardsTable,
  ChangesMeaning,
  ReplacesForeignObject,
  LosesAttachment,
  ReachesOtherTable,
  AltersValue,
  Unstated,
};

/// As in JSON: `unknown_columns`.
std::string_view to_string(Code code);

}  // namespace sqlrewrite
