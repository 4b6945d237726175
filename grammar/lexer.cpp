#include "lexer.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cstring>
#include <limits>

#include <sqlrewrite/failure.hpp>
#include "scan.hpp"
#include "statement_starts.hpp"

namespace sqlrewrite::detail::grammar {

Lexer::Lexer(std::string_view text, const Syntax& syntax, MacroMode macros)
    : syntax_(syntax),
      lexicon_(Lexicon::of(syntax)),
      begin_(text.data()),
      end_(text.data() + text.size()),
      at_(text.data() + (text.starts_with("\xEF\xBB\xBF") ? 3 : 0)),
      macros_(macros) {
  constexpr std::size_t usual_tokens = 256;
  if (text.size() >= std::numeric_limits<std::uint32_t>::max()) fail({}, "the text is larger than 4 GiB");
  tokens_.resize(std::min(text.size(), usual_tokens) + 2 * lookahead);
}

bool Lexer::starts_line(const char* at) const {
  while (at > begin_ && (at[-1] == ' ' || at[-1] == '\t')) --at;
  return at == begin_ || at[-1] == '\n' || at[-1] == '\r';
}

const char* Lexer::line_end(const char* at) const {
  return std::find_if(at, end_, [](char c) { return c == '\n' || c == '\r'; });
}

const char* Lexer::find(const char* from, std::string_view text) const {
  const std::size_t found = std::string_view(from, end_).find(text);
  return found != std::string_view::npos ? from + found : nullptr;
}

bool Lexer::next_statement() {
  comments_.clear();
  do {
    read_tokens();
  } while (last_ == tokens_.data() && at_ < end_);
  if (last_ == tokens_.data()) return false;
  finish_statement();
  return true;
}

void Lexer::read_tokens() {
  constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();
  Token* out = tokens_.data();
  const Token* full = out + tokens_.size() - lookahead - 2;
  // The parentheses still open form a stack, threaded through their `length`.
  std::uint32_t open = none;
  const auto close_paren = [&] {
    Token& opening = tokens_[open];
    open = opening.length;
    opening.length = static_cast<std::uint32_t>(out - &opening);
  };
  const char* at = at_;
  const char* const end = end_;
  const char* start = at;
  const bool has_go = has(Feature::GoSeparator);
  StatementStarts starts;
  for (;;) {
    start = at = skip_spaces(at, end);
    if (at == end) break;
    if (out >= full) [[unlikely]] {
      const std::ptrdiff_t count = out - tokens_.data();
      tokens_.resize(2 * tokens_.size());
      out = tokens_.data() + count;
      full = tokens_.data() + tokens_.size() - lookahead - 2;
    }
    Tok id{};
    if (class_of(*at) == CharClass::Letter) {
      at = skip_word(at + 1, end);
      id = lexicon_.find_word({start, at});
      if (out == tokens_.data() || (has_go && at - start == 2) || (at < end && class_of(*at) == CharClass::Glue))
          [[unlikely]] {
        at_ = at;
        id = unusual_word(start);
        at = at_;
        if (id == Tok::End) break;
      }
      // In a model file a macro may stand for any clause, so only `;` ends a statement.
      if (has_go && open == none && id != Tok::Word && !reads_macros() &&
          starts.starts_another({start, at}, begin_, tokens_.data(), out)) [[unlikely]] {
        start = at = begin_ + out[-1].offset + out[-1].length;
        std::erase_if(comments_, [&](const Comment& later) { return later.span.begin >= offset(at); });
        break;
      }
    } else if (*at == ',') {
      id = Tok::Comma;
      ++at;
    } else if (end - at > 1 && ((*at == '.' && !is_digit(at[1])) || (*at == '=' && at[1] == ' '))) {
      id = *at++ == '.' ? Tok::Dot : Tok::Equals;
    } else if (*at == '(') {
      *out = {Tok::LParen, offset(at++), open};
      open = static_cast<std::uint32_t>(out++ - tokens_.data());
      continue;
    } else if (*at == ')') {
      id = Tok::RParen;
      ++at;
      if (open != none) close_paren();
    } else if (*at == ';') {
      ++at;
      break;
    } else {
      at_ = at;
      id = other(out > tokens_.data() ? out - 1 : nullptr);
      at = at_;
      if (id == Tok::End) continue;
      if (id == Tok::Shift) {
        *out++ = {Tok::Shift, offset(start++), 1};
        id = Tok::Greater;
      }
    }
    *out++ = {id, offset(start), static_cast<std::uint32_t>(at - start)};
  }
  while (open != none) close_paren();
  last_ = out;
  at_ = at;
  statement_end_ = offset(at);
  // An error at the end of the text is best shown after its last token.
  const bool unterminated = start == end && out > tokens_.data();
  if (unterminated) statement_end_ = out[-1].offset + (out[-1].id == Tok::LParen ? 1 : out[-1].length);
  std::fill_n(out, lookahead, Token{Tok::End, unterminated ? statement_end_ : offset(start), 0});
}

void Lexer::finish_statement() {
  if (has(Feature::PsqlScripts) && last_ - tokens_.data() > 2 && last_[-2].id == Tok::kFROM &&
      last_[-1].id == Tok::Word && equal_ignoring_case({begin_ + last_[-1].offset, last_[-1].length}, "STDIN")) {
    const char* rows_end = find(at_, "\n\\.");
    at_ = rows_end != nullptr ? rows_end + 3 : end_;
  }
  // Comments on the line of the `;` belong to this statement.
  for (const char* before = at_;; before = at_) {
    while (peek(at_) == ' ' || peek(at_) == '\t') ++at_;
    if (at_ < end_ && comment()) continue;
    at_ = before;
    return;
  }
}

bool Lexer::comment() {
  const char* const start = at_;
  const char second = peek(at_ + 1);
  if (*at_ == '/' && second == '*') {
    const char* at = at_ + 2;
    for (std::size_t depth = 1; depth > 0;) {
      if (at + 1 >= end_) return false;
      const bool opens = at[0] == '/' && at[1] == '*' && has(Feature::NestedComments);
      const bool closes = at[0] == '*' && at[1] == '/';
      depth = opens ? depth + 1 : closes ? depth - 1 : depth;
      at += opens || closes ? 2 : 1;
    }
    at_ = at;
  } else if ((*at_ == '-' && second == '-' &&
              (!has(Feature::SpacedDashComments) || static_cast<unsigned char>(peek(at_ + 2)) <= ' ' ||
               starts_line(at_))) ||
             (*at_ == '#' && has(Feature::HashComments)) ||
             (*at_ == '/' && second == '/' && has(Feature::SlashComments))) {
    at_ = line_end(at_);
  } else {
    return false;
  }
  const char* last = at_;
  while (class_of(last[-1]) == CharClass::Space) --last;
  comments_.push_back({{start, last}, {offset(start), offset(last)}, !starts_line(start)});
  return true;
}

Tok Lexer::unusual_word(const char* start) {
  while (peek(at_) == '$' || (has(Feature::HashNames) && is_one_of(peek(at_), reads_macros() ? "#" : "#@")) ||
         (is_one_of(peek(at_), "\xC2\xE2\xE3") && wide_space({at_, end_}) == 0))
    at_ = skip_word(at_ + 1, end_);
  const std::string_view word(start, at_);
  const auto is = [&](std::string_view text) { return equal_ignoring_case(word, text); };
  const char next = peek(at_);
  if (next == '@' && reads_macros()) return templated(start);
  if (next == '\'' || (next == '"' && !is_one_of('"', syntax_.name_quotes))) {
    if (has(Feature::RawStrings) && (is("R") || is("RB") || is("BR"))) return string(has(Feature::TripleQuotes));
    if (is("E") && has(Feature::EscapeStrings)) return string(true);
    if (is("N") || is("X") || is("B")) return string(has(Feature::BackslashEscapes));
  }
  if (next == '&' && is("U") && has(Feature::UnicodeStrings) && is_one_of(peek(at_ + 1), "'\"")) {
    return *++at_ == '"' ? quoted('"', false, Tok::Quoted) : string(false);
  }
  if (is("GO") && has(Feature::GoSeparator) && starts_line(start) &&
      std::all_of(at_, line_end(at_), [](char c) { return c == ' ' || c == '\t' || c == ';'; })) {
    return Tok::End;
  }
  if (macros_ == MacroMode::IfModel && (is("MODEL") || is("AUDIT")) && peek(skip_spaces(at_, end_)) == '(') {
    macros_ = MacroMode::On;
  }
  if (macros_ != MacroMode::Off && (is("JINJA_QUERY_BEGIN") || is("JINJA_STATEMENT_BEGIN"))) {
    constexpr std::string_view closing = "JINJA_END";
    const char* found =
        std::search(at_, end_, closing.begin(), closing.end(), [](char a, char b) { return to_upper(a) == b; });
    at_ = found == end_ ? end_ : found + closing.size();
    return found == end_ ? Tok::Invalid : Tok::JinjaText;
  }
  return lexicon_.find_word(word);
}

Tok Lexer::templated(const char* start) {
  int variables = 0;
  bool only_variable = *start == '@';
  while (peek(at_) == '@') {
    ++variables;
    if (peek(at_ + 1) != '{') {
      at_ = skip_word(at_ + 1, end_);
      continue;
    }
    const char* close = skip_word(at_ + 2, end_);
    at_ = close;
    if (peek(close) != '}') return Tok::Invalid;
    at_ = skip_word(close + 1, end_);
    only_variable = only_variable && at_ == close + 1;
  }
  return variables == 1 && only_variable ? Tok::MacroWord : Tok::Templated;
}

Tok Lexer::quoted(char close, bool backslashes, Tok id) {
  for (++at_; at_ < end_; ++at_) {
    if (*at_ == '\\' && backslashes && at_ + 1 < end_) {
      ++at_;
    } else if (*at_ == close && peek(++at_) != close) {
      return id;
    }
  }
  return Tok::Invalid;
}

Tok Lexer::string(bool backslashes) {
  const char quote = *at_;
  const auto triple = [&] { return peek(at_) == quote && peek(at_ + 1) == quote && peek(at_ + 2) == quote; };
  if (!has(Feature::TripleQuotes) || !triple()) return quoted(quote, backslashes, Tok::String);
  for (at_ += 3; at_ < end_; at_ += *at_ == '\\' && at_ + 1 < end_ ? 2 : 1) {
    if (!triple()) continue;
    at_ += 3;
    return Tok::String;
  }
  return Tok::Invalid;
}

Tok Lexer::number(bool after_name) {
  const char* const start = at_;
  const auto digits = [&] {
    while (is_digit(peek(at_)) || (peek(at_) == '_' && is_digit(peek(at_ + 1)) && at_ > start && is_digit(at_[-1])))
      ++at_;
  };
  if (*at_ == '0' && is_one_of(peek(at_ + 1), "xXbBoO")) {
    const char* stop =
        std::find_if_not(at_ + 2, end_, [](char c) { return is_digit(c) || is_one_of(to_lower(c), "abcdef_"); });
    if (stop == skip_word(at_, end_) && (stop > at_ + 2 || to_lower(at_[1]) == 'x')) {
      at_ = stop;
      return Tok::Number;
    }
  }
  digits();
  // In `t.1.2` each number is a position.
  const bool fraction =
      !after_name && peek(at_) == '.' && peek(at_ + 1) != '.' &&
      !(has(Feature::DashedTables) && class_of(peek(at_ + 1)) == CharClass::Letter && to_lower(peek(at_ + 1)) != 'e');
  if (fraction) {
    ++at_;
    digits();
  }
  if (const char* exponent = at_ + (is_one_of(peek(at_ + 1), "+-") ? 2 : 1);
      to_lower(peek(at_)) == 'e' && is_digit(peek(exponent))) {
    at_ = exponent;
    digits();
  }
  if (class_of(peek(at_)) != CharClass::Letter) return Tok::Number;
  const char* const stop = skip_word(at_, end_);
  const std::string_view suffix(at_, stop);
  if (has(Feature::NumberSuffixes) &&
      (equal_ignoring_case(suffix, "BD") || (suffix.size() == 1 && is_one_of(to_upper(*at_), "LSYDF")))) {
    at_ = stop;
  } else if ((has(Feature::DigitNames) || after_name) && !fraction) {
    at_ = stop;
    return Tok::Word;
  }
  return Tok::Number;
}

Tok Lexer::dollar() {
  const char* const start = at_;
  if (peek(at_ + 1) == '{') {
    const char* close = std::find(at_, line_end(at_), '}');
    at_ = std::min(close + 1, end_);
    return peek(close) == '}' ? Tok::Variable : Tok::Invalid;
  }
  if (has(Feature::MoneyLiterals) && is_digit(peek(at_ + 1))) return ++at_, number(false), Tok::Variable;
  at_ = skip_word(at_ + 1, end_);
  if (peek(at_) == '$' && has(Feature::DollarStrings) && !is_digit(start[1])) {
    const std::string_view tag(start, at_ + 1);
    const char* close = find(at_ + 1, tag);
    at_ = close != nullptr ? close + tag.size() : end_;
    return close != nullptr ? Tok::String : Tok::Invalid;
  }
  if (at_ == start + 1) return Tok::Invalid;
  return has(Feature::Stages) && is_digit(start[1]) ? Tok::Word : Tok::Variable;
}

Tok Lexer::stage() {
  while (at_ < end_ && class_of(*at_) != CharClass::Space && !is_one_of(*at_, "(),;")) {
    if (*at_ != '"') {
      ++at_;
    } else if (quoted('"', false, Tok::Quoted) == Tok::Invalid) {
      return Tok::Invalid;
    }
  }
  return Tok::Variable;
}

Tok Lexer::at_sign() {
  const char* const start = at_;
  const char next = peek(at_ + 1);
  const bool named = class_of(next) == CharClass::Letter;
  if (reads_macros() && (named || next == '{')) return templated(start);
  if (reads_macros() && next == '\'') return ++at_, string(has(Feature::BackslashEscapes));
  if (reads_macros() && is_one_of(next, "\"`")) return ++at_, quoted(next, false, Tok::Quoted);
  if (has(Feature::Stages)) return stage();
  if (!has(Feature::AtVariables)) return sign();
  if (is_one_of(next, "'\"`")) return ++at_, quoted(next, false, Tok::Variable);
  at_ += next == '@' ? 1 : 0;
  do {
    at_ = skip_word(at_ + 1, end_);
  } while (is_one_of(peek(at_), "$#") || (peek(at_) == '.' && next == '@'));
  return at_[-1] == '@' ? Tok::Invalid : Tok::Variable;
}

Tok Lexer::sign() {
  std::string_view rest(at_, end_);
  const bool open_ended = has(Feature::OpenOperators) && is_one_of(*at_, "+-*/<>=~!@#%^&|`?");
  if (open_ended) {
    // PostgreSQL's rule: the longest run, but not into a comment, and ending in + or - only if it has a rarer sign.
    constexpr std::size_t longest = 63;
    rest = rest.substr(0, longest);
    rest = rest.substr(0, rest.find_first_not_of(reads_macros() ? "+-*/<>=~!#%^&|`?" : "+-*/<>=~!@#%^&|`?", 1));
    if (rest.size() > 1) rest = rest.substr(0, std::min(rest.find("--", 1), rest.find("/*", 1)));
    while (rest.size() > 1 && is_one_of(rest.back(), "+-") &&
           rest.find_first_of("~!@#%^&|`?") == std::string_view::npos) {
      rest.remove_suffix(1);
    }
    // A listed operator may hold `@`, which in a model file otherwise starts a macro.
    if (reads_macros() && peek(at_ + rest.size()) == '@' &&
        class_of(peek(at_ + rest.size() + 1)) != CharClass::Letter && !is_one_of(peek(at_ + rest.size() + 1), "{'")) {
      rest = {at_, rest.size() + 1};
    }
  }
  for (const Tok id : lexicon_.signs(*at_)) {
    const std::string_view spelling = lexicon_[id].spelling;
    if (open_ended ? rest != spelling : !rest.starts_with(spelling)) continue;
    at_ += spelling.size();
    return id;
  }
  at_ += open_ended ? rest.size() : 1;
  return open_ended ? Tok::Operator : Tok::Invalid;
}

// Gives `Tok::End` for text that is skipped.
Tok Lexer::other(const Token* previous) {
  const char c = *at_;
  const bool glued =
      previous != nullptr && previous->id != Tok::LParen && previous->offset + previous->length == offset(at_);
  if (is_digit(c)) return number(glued && previous->id == Tok::Dot);
  switch (c) {
    case '.': {
      const bool after_operand = glued && (lexicon_[previous->id].name || previous->id == Tok::RParen ||
                                           previous->id == Tok::RBracket || previous->id == Tok::Number);
      if (is_digit(peek(at_ + 1)) && !after_operand) return number(false);
      ++at_;
      return Tok::Dot;
    }
    case '\'': {
      const bool continues_escapes =
          previous != nullptr && previous->id == Tok::String && to_upper(begin_[previous->offset]) == 'E';
      return string(continues_escapes || has(Feature::BackslashEscapes));
    }
    case '"':
    case '`':
    case '[':
      // Model headers have lists in brackets, even where brackets quote names.
      if (is_one_of(c, syntax_.name_quotes) && !(c == '[' && reads_macros() && opens_list(previous))) {
        return quoted(c == '[' ? ']' : c, has(Feature::NameEscapes), Tok::Quoted);
      }
      return c == '"' ? string(has(Feature::BackslashEscapes)) : sign();
    case '$': return dollar();
    case '\xC2':
    case '\xE2':
    case '\xE3':
      if (wide_space({at_, end_}) == 0) return unusual_word(at_);
      at_ += wide_space({at_, end_});
      return Tok::End;
    case '@':
      // In a model, `FROM @stage/path` is no macro.
      if (has(Feature::Stages) && previous != nullptr && (previous->id == Tok::kFROM || previous->id == Tok::kJOIN) &&
          peek(std::find_if(at_ + 1, end_,
                            [](char next) { return class_of(next) < CharClass::Digit && next != '.'; })) == '/') {
        return stage();
      }
      return at_sign();
    case '-':
    case '/':
    case '#': {
      const bool is_code = c == '/' && peek(at_ + 2) == '!' && has(Feature::SpacedDashComments) &&
                           previous != nullptr &&
                           (tokens_.front().id == Tok::kSELECT || tokens_.front().id == Tok::kWITH);
      if (comment()) return is_code ? Tok::Invalid : Tok::End;
      if (c == '/' && peek(at_ + 1) == '*') return at_ = end_, Tok::Invalid;
      if (c != '#' || !has(Feature::HashNames)) return sign();
      const char* const start = at_;
      at_ = skip_word(at_ + (peek(at_ + 1) == '#' ? 2 : 1), end_);
      return at_[-1] == '#' ? (at_ = start, sign()) : Tok::Word;
    }
    case '{':
      if (const char* colon = skip_spaces(skip_word(skip_spaces(at_ + 1, end_), end_), end_);
          has(Feature::BraceParameters) && peek(colon) == ':' && is_letter(peek(skip_spaces(colon + 1, end_)))) {
        at_ = std::find(colon, end_, '}');
        return at_ < end_ ? (++at_, Tok::Variable) : Tok::Invalid;
      }
      return sign();
    case '\\':
      if (!has(Feature::PsqlScripts) || previous != nullptr) return sign();
      at_ = line_end(at_);
      return Tok::End;
    default: return sign();
  }
}

bool Lexer::opens_list(const Token* previous) const {
  if (previous == nullptr || previous == tokens_.data()) return false;
  if (previous->id == Tok::Walrus || (previous->id == Tok::LParen && previous[-1].id == Tok::MacroWord)) return true;
  const bool in_header = tokens_.front().id == Tok::kMODEL || tokens_.front().id == Tok::kAUDIT;
  const bool after_property =
      lexicon_[previous->id].word && (previous[-1].id == Tok::Comma || previous[-1].id == Tok::LParen);
  // `name [a].[b]` and `unique_key [my key]` are names.
  const char* close = std::find(at_, end_, ']');
  return in_header && after_property && previous->id != Tok::kNAME && std::find(at_, close, ',') != close;
}

std::string why_invalid(std::string_view token) {
  if (token.starts_with("/*!")) return "a comment that the engine executes cannot be kept in a query";
  if (token.starts_with("/*")) return "this comment is never closed";
  if (to_upper(token.front()) == 'J') return "this block has no JINJA_END";
  if (token.size() > 1 && token.find('{') != std::string_view::npos && token.find_first_of("'\"") > 2)
    return "expected '}'";
  if (token.size() > 1 || is_one_of(token.front(), "'\"")) return "this quote is never closed";
  if (token.front() < ' ') return fmt::format("unexpected control character 0x{:02X}", int{token.front()});
  return fmt::format("unexpected character '{}'", token);
}

}  // namespace sqlrewrite::detail::grammar
