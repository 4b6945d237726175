#include <sqlrewrite/diagnostic.hpp>

#include <fmt/core.h>
#include <algorithm>
#include <array>

#include <sqlrewrite/failure.hpp>
#include <sqlrewrite/locator.hpp>
#include <sqlrewrite/text.hpp>

namespace sqlrewrite {
namespace {

using text::starts_character;

// From the position at `begin` to that at `end`. A line ends in LF, CRLF or CR.
Position advance(Position at, std::string_view text, std::size_t begin, std::size_t end) {
  for (std::size_t i = begin; i < std::min(end, text.size()); ++i) {
    if (text[i] == '\n' || (text[i] == '\r' && !text.substr(i + 1).starts_with('\n'))) {
      at = {at.line + 1, 1};
    } else if (starts_character(text[i])) {
      ++at.column;
    }
  }
  return at;
}

// The line at `offset` and a caret under it. A generated one-line file is cut to a window around the place.
std::string excerpt(std::string_view text, std::size_t offset) {
  constexpr std::size_t reach = 100;
  std::size_t begin = offset - std::min(offset, reach);
  begin += text.substr(begin, offset - begin).find_last_of("\r\n") + 1;  // npos wraps to 0
  std::size_t end = offset + std::min({text.substr(offset, reach).find_first_of("\r\n"), text.size() - offset, reach});
  while (begin < offset && !starts_character(text[begin])) ++begin;
  while (end > offset && end < text.size() && !starts_character(text[end])) --end;
  std::string line(text.substr(begin, end - begin));
  std::ranges::replace_if(
      line, [](char c) { return static_cast<unsigned char>(c) < ' ' && c != '\t'; }, ' ');
  std::string caret;
  for (const char c : text.substr(begin, offset - begin)) {
    if (starts_character(c)) caret += c == '\t' ? '\t' : ' ';
  }
  return fmt::format("\n  {}\n  {}^", line, caret);
}

std::string_view label(Severity severity) {
  switch (severity) {
    case Severity::Note: return "note";
    case Severity::Warning: return "warning";
    case Severity::Error: break;
  }
  return "error";
}

}  // namespace

Position locate(std::string_view text, std::uint32_t offset) { return advance({}, text, 0, offset); }

std::string describe(const Diagnostic& diagnostic) { return Locator().describe(diagnostic); }

Position Locator::locate(const std::shared_ptr<const SourceFile>& file, std::uint32_t offset) {
  constexpr std::size_t step = 512;
  const std::size_t mark = std::min<std::size_t>(offset, file->text.size()) / step;
  std::vector<Position>& marks = marks_.try_emplace(file, 1).first->second;
  while (marks.size() <= mark)
    marks.push_back(advance(marks.back(), file->text, (marks.size() - 1) * step, marks.size() * step));
  return advance(marks[mark], file->text, mark * step, offset);
}

std::string Locator::describe(const Diagnostic& diagnostic) {
  std::string text = fmt::format("{}: {}", label(diagnostic.severity), diagnostic.message);
  if (const SourceFile* file = diagnostic.file.get()) {
    const Position at = locate(diagnostic.file, diagnostic.span.begin);
    text = fmt::format("{}:{}:{}: {}", file->path, at.line, at.column, text);
    if (!diagnostic.span.empty() && diagnostic.span.begin <= file->text.size()) {
      text += excerpt(file->text, diagnostic.span.begin);
    }
  }
  if (!diagnostic.hint.empty()) text += "\n  hint: " + diagnostic.hint;
  return text;
}

void fail(Span span, std::string message, std::string hint) {
  throw Failure({.message = std::move(message), .span = span, .hint = std::move(hint)});
}

void fail_in(const std::shared_ptr<const SourceFile>& file, Span span, std::string message, std::string hint) {
  throw Failure({.message = std::move(message), .span = span, .hint = std::move(hint), .file = file});
}

void attribute(Diagnostics& diagnostics, const std::shared_ptr<const SourceFile>& file, Code code) {
  for (Diagnostic& diagnostic : diagnostics) {
    if (!diagnostic.file) diagnostic.file = file;
    if (diagnostic.code == Code::Input) diagnostic.code = code;
  }
}

bool has_error(const Diagnostics& diagnostics) {
  return std::ranges::count(diagnostics, Severity::Error, &Diagnostic::severity) != 0;
}

std::string_view to_string(Code code) {
  constexpr std::array words{"input",
                             "syntax",
                             "model",
                             "macro",
                             "variable",
                             "misspelt",
                             "setting",
                             "left_out",
                             "rendered_syntax",
                             "selector",
                             "cycle",
                             "name",
                             "unknown_columns",
                             "unknown_type",
                             "type",
                             "translation",
                             "seed",
                             "manifest",
                             "definition",
                             "load",
                             "migration",
                             "unchecked",
                             "guard",
                             "audit",
                             "time_goes_back",
                             "database",
                             "adds_column",
                             "loses_values",
                             "empties_unit",
                             "discards_table",
                             "changes_meaning",
                             "replaces_foreign_object",
                             "loses_attachment",
                             "reaches_other_table",
                             "alters_value",
                             "unstated"};
  static_assert(words.size() == static_cast<std::size_t>(Code::Unstated) + 1);
  return words.at(static_cast<std::size_t>(code));
}

}  // namespace sqlrewrite
