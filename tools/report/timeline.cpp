#include "report/timeline.hpp"

#include <fmt/core.h>
#include <sqlrewrite/instant.hpp>

#include <algorithm>

#include <sqlrewrite/text.hpp>

namespace sqlrewrite::tool {
namespace {

constexpr std::size_t first_value = 2;

/// What lies between the end of one version and the start of the next; empty if they meet.
std::string describe_break(const Cell& end, const Cell& start) {
  if (!end) return "overlap: the version above is still open";
  if (!start || end == start) return {};
  const std::optional<Instant> ended = parse_instant(*end);
  const std::optional<Instant> started = parse_instant(*start);
  const std::strong_ordering order = ended && started ? *ended <=> *started : *end <=> *start;
  if (order == std::strong_ordering::equal) return {};
  return order == std::strong_ordering::less ? fmt::format("absent from {}", shown_cell(end))
                                             : fmt::format("overlap until {}", shown_cell(end));
}

}  // namespace

std::string shown_cell(const Cell& cell) {
  if (!cell) return "NULL";
  if (cell->empty() || *cell == "NULL") return fmt::format("'{}'", *cell);
  return text::printable(*cell);
}

std::string draw_timeline(const QueryResult& versions, const Console& console) {
  const std::vector<Row>& rows = versions.rows;
  const auto changed = [&](std::size_t row, std::size_t column) {
    return row > 0 && column >= first_value && rows[row][column] != rows[row - 1][column];
  };
  std::vector<std::string> heading{"from", "to"};
  for (std::size_t c = first_value; c < versions.columns.size(); ++c)
    heading.push_back(shown_cell(versions.columns[c]));
  std::vector<std::vector<std::string>> cells{heading};
  for (std::size_t r = 0; r < rows.size(); ++r) {
    std::vector<std::string>& line = cells.emplace_back();
    for (std::size_t c = 0; c < heading.size(); ++c) {
      line.push_back(c == 1 && !rows[r][c] ? "open" : shown_cell(rows[r][c]) + (changed(r, c) ? "*" : ""));
    }
  }
  std::vector<std::size_t> widths(heading.size());
  for (const std::vector<std::string>& line : cells) {
    for (std::size_t c = 0; c < line.size(); ++c) widths[c] = std::max(widths[c], text::character_count(line[c]));
  }

  std::string text;
  for (std::size_t l = 0; l < cells.size(); ++l) {
    if (l > 1) {
      const std::string between = describe_break(rows[l - 2][1], rows[l - 1][0]);
      const bool overlaps = between.starts_with("overlap");
      text += between.empty()
                  ? "│\n"
                  : console.paint(overlaps ? Color::Red : Color::Cyan, (overlaps ? "! " : "┊ ") + between) + "\n";
    }
    text += l == 0 ? " " : rows[l - 1][1] ? "●" : "○";
    for (std::size_t c = 0; c < widths.size(); ++c) {
      const std::string& cell = cells[l][c];
      text += c == 0 ? " " : std::string(widths[c - 1] - text::character_count(cells[l][c - 1]) + 2, ' ');
      text += l == 0 ? console.paint(Color::Bold, cell) : changed(l - 1, c) ? console.paint(Color::Yellow, cell) : cell;
    }
    text += '\n';
  }
  return text;
}

}  // namespace sqlrewrite::tool
