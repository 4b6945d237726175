#include "project/io/csv.hpp"

#include <fmt/core.h>
#include <algorithm>

#include <sqlrewrite/project/files.hpp>
#include "text.hpp"

namespace sqlrewrite::project {
namespace {

bool is_line_end(char c) { return c == '\n' || c == '\r'; }

bool is_blank_field(const CsvField& field) {
  return !field.quoted && field.text.find_first_not_of(" \t") == std::string::npos;
}

class CsvScanner {
 public:
  CsvScanner(const std::shared_ptr<const SourceFile>& file, const CsvOptions& options)
      : file_(file), text_(file->text), options_(options) {
    // Excel's own way to name the separator.
    const std::string_view line = text_.substr(0, text_.find_first_of("\r\n"));
    const bool is_declared = line.size() == 5 && detail::equal_ignoring_case(line.substr(0, 4), "sep=");
    if (is_declared) at_ = line.size();
    separator_ = options.separator.value_or(is_declared ? line.back() : guess_separator());
  }

  // The next row that holds anything; empty at the end of the file.
  CsvRow next_row() {
    while (at_ < text_.size()) {
      CsvRow row;
      do {
        row.push_back(next_field(!row.empty()));
      } while (at_ < text_.size() && text_[at_++] == separator_);
      if (!std::ranges::all_of(row, is_blank_field)) return row;
    }
    return {};
  }

 private:
  char guess_separator() const {
    std::string outside_quotes;
    bool quoted = false;
    for (const char c : text_.substr(std::min(text_.find_first_not_of(" \t\r\n"), text_.size()))) {
      if (c == options_.quote) quoted = !quoted;
      if (!quoted && is_line_end(c)) break;
      if (!quoted) outside_quotes += c;
    }
    constexpr std::string_view candidates = ",;\t|";
    return *std::ranges::max_element(candidates, {}, [&](char c) { return std::ranges::count(outside_quotes, c); });
  }

  bool at_field_end() const { return at_ == text_.size() || text_[at_] == separator_ || is_line_end(text_[at_]); }
  Span span_from(std::size_t begin) const {
    return {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(at_)};
  }

  void skip_spaces() {
    while (!at_field_end() && text_[at_] == ' ') ++at_;
  }

  char take_character() {
    if (text_[at_] == options_.escape && at_ + 1 < text_.size()) ++at_;
    return text_[at_++];
  }

  CsvField next_field(bool follows_separator) {
    if (follows_separator && options_.skip_initial_space) skip_spaces();
    const std::size_t begin = at_;
    CsvField field{.quoted = at_ < text_.size() && text_[at_] == options_.quote};
    if (field.quoted) field.text = quoted_text();
    while (!at_field_end()) field.text += take_character();
    field.span = span_from(begin);
    return field;
  }

  std::string quoted_text() {
    const std::size_t begin = at_++;
    const Span opening = span_from(begin);
    std::string text;
    for (bool escapes_quotes = false;;) {
      if (at_ == text_.size()) fail_in(file_, opening, "this quote is never closed");
      // Some exports write a quote as `\"`. One with text right after it cannot be the field's end, and settles that.
      const bool at_slashed_quote = text_[at_] == '\\' && at_ + 2 < text_.size() && text_[at_ + 1] == options_.quote;
      if (at_slashed_quote && (escapes_quotes || text::is_word_character(text_[at_ + 2]))) {
        escapes_quotes = true;
        text += options_.quote;
        at_ += 2;
      } else if (text_[at_] != options_.quote) {
        text += take_character();
      } else if (++at_ < text_.size() && text_[at_] == options_.quote && options_.doubled_quotes) {
        text += text_[at_++];
      } else {
        break;
      }
    }
    // Text after the closing quote belongs to the field, as it does for pandas, with which SQLMesh reads seeds.
    const std::size_t after_quote = at_;
    skip_spaces();
    if (!at_field_end()) at_ = after_quote;
    return text;
  }

  const std::shared_ptr<const SourceFile>& file_;
  std::string_view text_;
  const CsvOptions& options_;
  std::size_t at_ = 0;
  char separator_;
};

void trim_name(CsvField& name) {
  if (name.quoted) return;
  name.text.erase(name.text.find_last_not_of(" \t") + 1);
  name.text.erase(0, name.text.find_first_not_of(" \t"));
}

std::string advice_on_width(const CsvTable& table, const CsvRow& row) {
  const bool is_longer = row.size() > table.header.size();
  const std::string_view other_cause = !is_longer ? "remove any line that is no row, such as a footer"
                                       : table.rows.empty() || table.header.size() == 1
                                           ? "the column names must be the first row, so remove any title above them"
                                           : "";
  return fmt::format("{}{}a field that holds {} must be in quotes", other_cause, other_cause.empty() ? "" : "; ",
                     is_longer ? "the separator" : "a line break");
}

}  // namespace

std::optional<std::size_t> CsvTable::column(std::string_view name) const {
  for (std::size_t i = 0; i < header.size(); ++i) {
    if (detail::equal_ignoring_case(header[i].text, name)) return i;
  }
  return std::nullopt;
}

CsvTable read_csv(const std::shared_ptr<const SourceFile>& file, const CsvOptions& options) {
  CsvScanner scanner(file, options);
  CsvTable table{.header = scanner.next_row()};
  if (table.header.empty()) fail_in(file, {}, "this CSV file is empty: it needs a row of column names");
  std::ranges::for_each(table.header, trim_name);
  // A spreadsheet pads every row with separators out to the last column that was ever touched.
  while (is_blank_field(table.header.back())) table.header.pop_back();
  while (table.rows.size() < options.max_rows) {
    CsvRow row = scanner.next_row();
    if (row.empty()) break;
    while (row.size() > table.header.size() && is_blank_field(row.back())) row.pop_back();
    if (row.size() != table.header.size()) {
      fail_in(file, {row.front().span.begin, row.back().span.end},
              fmt::format("this row has {} field{}, but the header has {}", row.size(), row.size() == 1 ? "" : "s",
                          table.header.size()),
              advice_on_width(table, row));
    }
    table.rows.push_back(std::move(row));
  }
  return table;
}

}  // namespace sqlrewrite::project
