// What dbt's compiled SQL may not show of a template, going by the words in it and in its macros.
#pragma once

#include "project/dbt/artifacts.hpp"

namespace sqlrewrite::project::dbt {

struct Hidden {
  /// It depends on `is_incremental()`, or on what the warehouse held.
  bool branch = false;
  bool warehouse = false;
  /// The parts of the template that do.
  std::string code;

  /// Only then does the SQL tell which branch it is: by reading its own table, or not.
  bool names_own_table() const;
};

Hidden hidden_in(const Manifest& manifest, const Node& node);

/// The node's macros that `code`, a part of its template, may come to call.
std::vector<MacroIndex::Reached> macros_of(const Manifest& manifest, const Node& node, std::string_view code);

}  // namespace sqlrewrite::project::dbt
