#include "cli/table.hpp"

#include <algorithm>

#include <sqlrewrite/text.hpp>

namespace sqlrewrite::tool {

std::string terminal_table(std::span<const std::string> headings, std::span<const std::vector<std::string>> rows) {
  std::vector<std::string> lines(rows.size() + 2);
  for (std::size_t column = 0; column < headings.size(); ++column) {
    std::vector<std::string> cells{text::printable(headings[column]), ""};
    for (const std::vector<std::string>& row : rows) cells.push_back(text::printable(row[column]));
    const std::size_t width = text::character_count(std::ranges::max(cells, {}, text::character_count));
    cells[1].assign(width, '-');
    const bool is_last = column + 1 == headings.size();
    for (std::size_t i = 0; i < lines.size(); ++i)
      lines[i] += cells[i] + (is_last ? "\n" : std::string(width - text::character_count(cells[i]) + 2, ' '));
  }
  std::string table;
  for (const std::string& line : lines) table += line;
  return table;
}

std::string comment_line(std::string_view text) {
  // In Spark a backslash at its end would carry the comment over the next line.
  return "-- " + text::printable(text) + (text.ends_with('\\') ? " \n" : "\n");
}

}  // namespace sqlrewrite::tool
