// One key's versions, drawn for a terminal.
#pragma once

#include "cli/console.hpp"
#include "db/connect.hpp"

namespace sqlrewrite::tool {

/// A value on one line, in which no character can move the cursor.
std::string shown_cell(const Cell& cell);

/// `versions` is the result of `history_of_key`. A value that differs from the version before has a `*`, and a gap or
/// an overlap between two versions has a line of its own.
std::string draw_timeline(const QueryResult& versions, const Console& console);

}  // namespace sqlrewrite::tool
