// What database clients print around a table's definition. Text is blanked where it can be, so that places stay.
#include <algorithm>
#include <array>

#include <sqlrewrite/project/definitions.hpp>
#include "text.hpp"

namespace sqlrewrite::project {
namespace {

constexpr auto npos = std::string::npos;

std::string_view trimmed_line(std::string_view line) {
  const std::size_t first = line.find_first_not_of(" \t\r\n");
  return first == npos ? std::string_view() : line.substr(first, line.find_last_not_of(" \t\r\n") + 1 - first);
}

void blank_out(std::string& text, std::size_t begin, std::size_t end) {
  for (std::size_t i = begin; i < std::min(end, text.size()); ++i) {
    if (text[i] != '\n') text[i] = ' ';
  }
}

/// Calls `visit(begin, end, line)` for each line; `line` is trimmed and in upper case.
void for_each_line(const std::string& text, auto&& visit) {
  for (std::size_t begin = 0; begin < text.size();) {
    const std::size_t end = std::min(text.find('\n', begin), text.size());
    visit(begin, end, detail::upper(trimmed_line(std::string_view(text).substr(begin, end - begin))));
    begin = end + 1;
  }
}

/// Where the statement of a result row starts: at a CREATE that is not the column heading "Create Table".
std::size_t find_create(std::string_view line) { return std::min({line.find("CREATE "), line.find("create ")}); }

/// Tab-separated output has a row on one line, with its line breaks and quotes escaped.
std::string unescaped_rows(const std::string& text) {
  std::string sql;
  for_each_line(text, [&](std::size_t begin, std::size_t end, const std::string& /*line*/) {
    const std::string_view row = std::string_view(text).substr(begin, end - begin);
    for (std::size_t i = std::min(find_create(row), row.size()); i < row.size() && row[i] != '\t'; ++i) {
      const bool escaped = row[i] == '\\' && i + 1 < row.size();
      const char c = row[escaped ? ++i : i];
      sql += escaped && c == 'n' ? '\n' : escaped && c == 't' ? '\t' : c;
    }
    sql += ";\n";
  });
  return sql;
}

/// A result saved as CSV has the statement as one quoted field.
std::string unquoted_fields(const std::string& text) {
  std::string sql;
  std::string field;
  bool inside = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (inside && (text[i] != '"' || text.compare(i, 2, "\"\"") == 0)) {
      field += text[i];
      if (text[i] == '"') ++i;
    } else if (text[i] == '"') {
      inside = !inside;
      if (!inside && find_create(trimmed_line(field)) == 0) sql += field + "\n;\n";
      field.clear();
    }
  }
  return sql;
}

bool is_rule(std::string_view line) {
  constexpr std::array<std::string_view, 9> starts{"+-", "|-", "***", "┌", "├", "└", "──", "ROW 1:", "Time taken"};
  return std::any_of(starts.begin(), starts.end(), [&](std::string_view start) { return line.starts_with(start); });
}

/// Rules, headings and the bars at the ends of lines go; a rule ends the statement before it.
void remove_frame(std::string& text) {
  bool inside = false;
  for_each_line(text, [&](std::size_t begin, std::size_t end, const std::string& line) {
    const bool footer = line.find(" IN SET") != npos && detail::is_digit(line.front());
    if (is_rule(line) || footer) {
      blank_out(text, begin, end);
      text[begin] = ';';
      inside = false;
      return;
    }
    const std::string_view original = std::string_view(text).substr(begin, end - begin);
    const bool barred = line.starts_with('|') || line.starts_with("│");
    const std::size_t create = inside ? npos : find_create(original);
    for (const std::string_view bar : {std::string_view("|"), std::string_view("│")}) {
      if (line.ends_with(bar)) blank_out(text, begin + original.rfind(bar), end);
      if (const std::size_t at = original.find(bar); inside && barred && line.starts_with(bar) && at != npos) {
        blank_out(text, begin, begin + at + bar.size());
      }
    }
    if (!inside) blank_out(text, begin, create == npos ? end : begin + create);
    inside = inside || create != npos;
  });
}

/// psql's commands and COPY data, sqlcmd's GO, and the routines between mysqldump's DELIMITER lines.
void remove_commands(std::string& text) {
  std::string_view skipped_until;
  for_each_line(text, [&](std::size_t begin, std::size_t end, const std::string& line) {
    if (!skipped_until.empty()) {
      if (line == skipped_until) skipped_until = {};
    } else if (line.starts_with("COPY ") && line.ends_with("FROM STDIN;")) {
      skipped_until = "\\.";
    } else if (line.starts_with("DELIMITER ") && line != "DELIMITER ;") {
      skipped_until = "DELIMITER ;";
    } else if (line == "GO") {
      blank_out(text, begin, end);
      text[begin] = ';';
      return;
    } else if (text[begin] != '\\' || line.size() < 2 || !detail::is_letter(line[1])) {
      return;
    }
    blank_out(text, begin, end);
  });
}

/// MySQL writes a table's partitioning in a comment that it reads itself.
void uncover_partitioning(std::string& text) {
  constexpr std::size_t opening = std::string_view("/*!50100").size();
  for (std::size_t at = text.find("/*!"); at != npos; at = text.find("/*!", at + 1)) {
    const std::size_t close = text.find("*/", at);
    if (close == npos || close < at + opening) return;
    if (!trimmed_line(std::string_view(text).substr(at + opening, close - at - opening)).starts_with("PARTITION BY"))
      continue;
    blank_out(text, at, at + opening);
    blank_out(text, close, close + 2);
  }
}

}  // namespace

std::string without_client_text(std::string text) {
  if (text.find('\n') == npos) std::ranges::replace(text, '\r', '\n');
  const std::string_view start = trimmed_line(text);
  const std::size_t create = find_create(start);
  const std::string_view before = start.substr(0, create);
  const std::string_view row = create == npos ? "" : start.substr(create, start.find('\n', create) - create);
  const bool heads_result = before.find(';') == npos && before.find("--") != 0 && before.find("/*") == npos;
  if (is_rule(detail::upper(start.substr(0, start.find('\n'))))) {
    remove_frame(text);
  } else if (heads_result && before.ends_with('"')) {
    text = unquoted_fields(text);
  } else if (heads_result && (row.find("(\\n") != npos)) {
    text = unescaped_rows(text);
  } else if (heads_result && before.ends_with('\t') && !trimmed_line(before).empty()) {
    const auto offset = static_cast<std::size_t>(start.data() - text.data());
    blank_out(text, 0, offset + create);
  }
  remove_commands(text);
  uncover_partitioning(text);
  return text;
}

}  // namespace sqlrewrite::project
