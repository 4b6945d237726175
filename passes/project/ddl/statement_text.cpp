#include "project/ddl/statement_text.hpp"

#include <sqlrewrite/parse.hpp>

#include <algorithm>

#include "text.hpp"

namespace sqlrewrite::project {
namespace {

bool in_word(char c) {
  return detail::is_letter(c) || detail::is_digit(c) || c == '_' || c == '$' || static_cast<unsigned char>(c) > 127;
}

}  // namespace

std::vector<std::string_view> words_in(std::string_view text, std::size_t most) {
  std::vector<std::string_view> words;
  for (std::size_t i = 0; i < text.size() && words.size() < most; ++i) {
    const char c = text[i];
    std::size_t end = i;
    if (c == '"' || c == '`' || c == '\'' || c == '[') {
      end = std::min(text.find(c == '[' ? ']' : c, i + 1), text.size());
      if (c != '\'') words.push_back(text.substr(i + 1, end - i - 1));
      i = end;
    } else if (in_word(c)) {
      while (end < text.size() && in_word(text[end])) ++end;
      words.push_back(text.substr(i, end - i));
      i = end - 1;
    }
  }
  return words;
}

std::size_t find_word(std::span<const std::string_view> words, std::initializer_list<std::string_view> wanted) {
  const auto found = std::find_if(words.begin(), words.end(), [&](std::string_view word) {
    return std::any_of(wanted.begin(), wanted.end(), [&](std::string_view w) { return equal_ignoring_case(word, w); });
  });
  return static_cast<std::size_t>(found - words.begin());
}

bool has_word(std::span<const std::string_view> words, std::initializer_list<std::string_view> wanted) {
  return find_word(words, wanted) < words.size();
}

std::vector<OwnedName> columns_among(const TableSchema& table, std::span<const std::string_view> words) {
  std::vector<OwnedName> columns;
  for (const TableColumn& column : table.columns) {
    if (has_word(words, {column.name.text})) columns.push_back(column.name);
  }
  return columns;
}

StatementCursor::StatementCursor(std::string_view text, const Dialect& dialect, Arena& arena)
    : rest_(text), dialect_(&dialect), arena_(&arena) {
  skip_space();
}

bool StatementCursor::accept(std::string_view words) {
  StatementCursor ahead = *this;
  for (const std::string_view word : detail::split(words)) {
    if (!detail::equal_ignoring_case(ahead.take(), word)) return false;
  }
  *this = ahead;
  return true;
}

bool StatementCursor::pass(std::string_view word) {
  for (StatementCursor ahead = *this; !ahead.at_end();) {
    if (!detail::equal_ignoring_case(ahead.take(), word)) continue;
    *this = ahead;
    return true;
  }
  return false;
}

Path StatementCursor::name() {
  StatementCursor ahead = *this;
  std::string text(ahead.take());
  while (ahead.accept(".")) text.append(".").append(ahead.take());
  // After a dot, a reserved word is a name too.
  const Result<Ref> node =
      parse(Fragment::Table, arena_->text("_." + text), *dialect_, *arena_, {.macros = MacroMode::Off});
  const auto* table = node ? as<Table>(*node) : nullptr;
  if (table == nullptr) return {};
  *this = ahead;
  return table->path.subspan(1);
}

std::optional<std::string> StatementCursor::string() {
  if (!rest_.starts_with('\'')) return {};
  const Result<Ref> node = parse(Fragment::Expression, take(), *dialect_, *arena_, {.macros = MacroMode::Off});
  const auto* literal = node ? as<Literal>(*node) : nullptr;
  return literal != nullptr ? std::optional(std::string(literal->text)) : std::nullopt;
}

std::string StatementCursor::tidy_rest() const {
  std::string text;
  for (StatementCursor ahead = *this; !ahead.at_end();) {
    const std::string_view token = ahead.take();
    text += token;
    if (!ahead.at_end() && ahead.rest_.data() != token.data() + token.size()) text += ' ';
  }
  return text;
}

/// A word, something in quotes, or one sign.
std::string_view StatementCursor::take() {
  if (rest_.empty()) return {};
  const char first = rest_.front();
  std::size_t end = 1;
  if (first == '\'' || first == '"' || first == '`' || first == '[') {
    const char quote = first == '[' ? ']' : first;
    end = rest_.find(quote, 1);
    while (end < rest_.size() - 1 && rest_[end + 1] == quote) end = rest_.find(quote, end + 2);
    end = std::min(end, rest_.size() - 1) + 1;
  } else if (in_word(first)) {
    while (end < rest_.size() && in_word(rest_[end])) ++end;
  }
  const std::string_view token = rest_.substr(0, end);
  rest_.remove_prefix(end);
  skip_space();
  return token;
}

void StatementCursor::skip_space() {
  for (;;) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n\f"), rest_.size()));
    const std::string_view close = rest_.starts_with("--") ? "\n" : rest_.starts_with("/*") ? "*/" : "";
    if (close.empty()) return;
    rest_.remove_prefix(std::min(rest_.find(close, 2), rest_.size() - close.size()) + close.size());
  }
}

}  // namespace sqlrewrite::project
