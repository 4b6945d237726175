// Names and literals: where a user's text meets the engine's quoting.
#include <fmt/core.h>

#include "print/printer.hpp"

namespace sqlrewrite::detail {

bool Printer::is_plain(std::string_view word) const {
  if (word.empty()) return false;
  if (syntax_.has(Feature::HashNames)) word.remove_prefix(std::min(word.find_first_not_of('#'), word.size() - 1));
  // `$1` is a column's position where there are stages.
  if (syntax_.has(Feature::Stages) && word.front() == '$') return std::ranges::all_of(word.substr(1), is_digit);
  return !is_digit(word.front()) && is_word(word);
}

void Printer::name(const Name& identifier, bool keywords_allowed) {
  if (identifier.empty()) return;
  if (!identifier.quoted) {
    const auto is_keyword = [&] {
      // Hive's DDL reserves a hundred words that its queries do not, and any name that starts with `_`.
      return name_quote_ == syntax_.ddl_name_quote || syntax_.reserved.contains(identifier.text) ||
             syntax_.awkward.contains(identifier.text) || syntax_.bare_functions.contains(identifier.text) ||
             (syntax_.has(Feature::GoSeparator) && equal_ignoring_case(identifier.text, "GO"));
    };
    if (identifier.templated || (is_plain(identifier.text) && (keywords_allowed || !is_keyword()))) {
      return text(identifier.text);
    }
  }
  const char close = name_quote_ == '[' ? ']' : name_quote_;
  const bool escapes = syntax_.has(Feature::NameEscapes);
  text_if(identifier.templated && identifier.text.find("@{") == std::string_view::npos, "@");
  out_ += name_quote_;
  for (const char c : dialect_.stored_name(identifier)) {
    if (escapes && c == '\n') {
      text("\\n");
      continue;
    }
    if (c == close || (escapes && c == '\\')) out_ += escapes ? '\\' : close;
    out_ += c;
  }
  out_ += close;
}

void Printer::path(Path names, bool keywords_allowed) {
  for (const Name& part : names) {
    text_if(&part != names.data(), ".");
    name(part, keywords_allowed);
  }
}

void Printer::string(std::string_view value, bool bytes) {
  const bool backslashes = syntax_.has(Feature::BackslashEscapes);
  out_ += '\'';
  for (const char c : value) {
    if (c == '\'') {
      text(syntax_.has(Feature::DoubledQuotes) ? "''" : "\\'");
    } else if (backslashes && (c == '\\' || c == '\n' || c == '\r')) {
      text(c == '\\' ? "\\\\" : c == '\n' ? "\\n" : "\\r");
    } else if (backslashes && c == '\0') {
      text(syntax_.escape_letters.find('0') != std::string_view::npos ? "\\0" : "\\000");
    } else if (bytes && (c < ' ' || !is_ascii({&c, 1}))) {
      text(fmt::format("\\x{:02x}", static_cast<unsigned char>(c)));
    } else {
      out_ += c;
    }
  }
  out_ += '\'';
}

void Printer::write(const Literal& literal) {
  const Span span = current_->span;
  const bool holds_comment =
      !comments_.empty() && comments_.front().span.begin > span.begin && comments_.front().span.begin < span.end;
  if (!source_.empty() && !span.empty() && literal.kind >= LiteralKind::String && !holds_comment) {
    return text(source_.substr(span.begin, span.end - span.begin));
  }
  switch (literal.kind) {
    case LiteralKind::Null: return text("NULL");
    case LiteralKind::True: return text("TRUE");
    case LiteralKind::False: return text("FALSE");
    case LiteralKind::Number: return text(literal.text);
    case LiteralKind::String: break;
    case LiteralKind::NationalString: text_if(syntax_.has(Feature::NationalStrings), "N"); break;
    case LiteralKind::MacroString: text("@"); break;
    case LiteralKind::Hex: text("x"); break;
    case LiteralKind::Bytes:
    case LiteralKind::Bits: text("b"); break;
  }
  string(literal.text, literal.kind == LiteralKind::Bytes);
}

}  // namespace sqlrewrite::detail
