// Lines of text for a terminal.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace sqlrewrite::tool {

/// The headings, a rule under them, and the rows. Control characters in the cells are made printable.
std::string terminal_table(std::span<const std::string> headings, std::span<const std::vector<std::string>> rows);

/// A line of SQL comment, whatever the text holds.
std::string comment_line(std::string_view text);

}  // namespace sqlrewrite::tool
