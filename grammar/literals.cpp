// The values of quoted tokens.
#include "lexer.hpp"

namespace sqlrewrite::detail::grammar {
namespace {

void append_code_point(std::string& text, std::uint32_t code) {
  const int extra = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  constexpr std::array<std::uint32_t, 4> marks{0x00, 0xC0, 0xE0, 0xF0};
  text += static_cast<char>(marks[static_cast<std::size_t>(extra)] | code >> (6 * extra));
  for (int i = extra - 1; i >= 0; --i) text += static_cast<char>(0x80U | ((code >> (6 * i)) & 0x3FU));
}

// Resolves the escapes in the inside of a string.
class Unescaper {
 public:
  Unescaper(std::string_view inside, const Syntax& syntax, bool bytes)
      : rest_(inside), syntax_(syntax), bytes_(bytes) {}

  enum class Escapes : std::uint8_t { None, Backslash, Unicode };
  std::string run(char doubled, Escapes escapes) && {
    while (!rest_.empty()) {
      const char c = take();
      if (c == '\\' && escapes != Escapes::None && !rest_.empty()) {
        escapes == Escapes::Unicode ? unicode() : backslash();
        continue;
      }
      value_ += c;
      if (c == doubled && !rest_.empty()) take();
    }
    return std::move(value_);
  }

 private:
  char take() {
    const char c = rest_.front();
    rest_.remove_prefix(1);
    return c;
  }
  bool has(char letter) const { return is_one_of(letter, syntax_.escape_letters); }

  // Reads between `fewest` and `most` digits after `skipped` characters, if they are there.
  bool code(std::size_t skipped, std::size_t fewest, std::size_t most, int base, bool as_byte) {
    const std::string_view digits = rest_.substr(skipped, most);
    std::uint32_t number = 0;
    const char* stop = std::from_chars(digits.data(), digits.data() + digits.size(), number, base).ptr;
    const auto count = static_cast<std::size_t>(stop - digits.data());
    if (count < fewest) return false;
    rest_.remove_prefix(skipped + count);
    if (as_byte) {
      value_ += static_cast<char>(number);
    } else if (number >= 0xD800 && number < 0xDC00) {
      high_surrogate_ = number - 0xD800;
    } else {
      append_code_point(
          value_, number >= 0xDC00 && number < 0xE000 ? 0x10000 + (high_surrogate_ << 10U) + number - 0xDC00 : number);
    }
    return true;
  }

  void unicode() {
    if (!(rest_.front() == '+' ? code(1, 6, 6, 16, false) : code(0, 4, 4, 16, false))) value_ += take();
  }

  void backslash() {
    const char c = rest_.front();
    if (c == 'x' && (has('x') || has('X')) && code(1, 1, 2, 16, bytes_ || has('x'))) return;
    if ((c == 'u' && has('u') && code(1, 4, 4, 16, false)) || (c == 'U' && has('U') && code(1, 8, 8, 16, false)))
      return;
    if ((has('o') || has('O')) && code(0, has('o') ? 1 : 3, 3, 8, bytes_ || has('o'))) return;
    take();
    constexpr std::string_view letters = "0abefnrtvZ";
    constexpr std::string_view meanings("\0\a\b\x1B\f\n\r\t\v\x1A", letters.size());
    if (const std::size_t index = letters.find(c); index != std::string_view::npos && has(c)) {
      value_ += meanings[index];
      return;
    }
    const bool always_escaped = is_one_of(c, "\\'\"`/=");
    if (!always_escaped && (syntax_.kept_escapes == "*" || is_one_of(c, syntax_.kept_escapes))) value_ += '\\';
    value_ += c;
  }

  std::string_view rest_;
  const Syntax& syntax_;
  bool bytes_;
  std::uint32_t high_surrogate_ = 0;
  std::string value_;
};

std::string_view unescape(std::string_view inside, char doubled, Unescaper::Escapes escapes, bool bytes,
                          const Syntax& syntax, Arena& arena) {
  const bool plain = inside.find(doubled) == std::string_view::npos &&
                     (escapes == Unescaper::Escapes::None || inside.find('\\') == std::string_view::npos);
  return plain ? inside : arena.text(Unescaper(inside, syntax, bytes).run(doubled, escapes));
}

}  // namespace

Literal string_value(std::string_view token, const Syntax& syntax, Arena& arena) {
  if (token.front() == '$') {
    const std::size_t tag = token.find('$', 1) + 1;
    return {LiteralKind::String, token.substr(tag, token.size() - 2 * tag)};
  }
  LiteralKind kind = LiteralKind::String;
  auto escapes = syntax.has(Feature::BackslashEscapes) ? Unescaper::Escapes::Backslash : Unescaper::Escapes::None;
  bool raw = false;
  for (; token.front() != '\'' && token.front() != '"'; token.remove_prefix(1)) {
    switch (to_upper(token.front())) {
      case 'N': kind = LiteralKind::NationalString; break;
      case 'X': kind = LiteralKind::Hex; break;
      case 'B': kind = syntax.has(Feature::ByteStrings) ? LiteralKind::Bytes : LiteralKind::Bits; break;
      case '@': kind = LiteralKind::MacroString; break;
      case 'E': escapes = Unescaper::Escapes::Backslash; break;
      case 'R': raw = true; break;
      default: escapes = Unescaper::Escapes::Unicode; break;
    }
  }
  constexpr std::size_t shortest_triple = 6;
  const char quote = token.front();
  const bool triple =
      syntax.has(Feature::TripleQuotes) && token.size() >= shortest_triple && token[1] == quote && token[2] == quote;
  const std::size_t quotes = triple ? 3 : 1;
  const std::string_view inside = token.substr(quotes, token.size() - 2 * quotes);
  if (raw) return {kind, inside};
  return {kind, unescape(inside, triple ? '\0' : quote, escapes, kind == LiteralKind::Bytes, syntax, arena)};
}

Name quoted_name(std::string_view token, const Syntax& syntax, bool macros, Arena& arena) {
  const bool marked = token.front() == '@';
  const bool unicode = to_upper(token.front()) == 'U';
  token.remove_prefix(unicode ? 2 : marked ? 1 : 0);
  const auto escapes = unicode                            ? Unescaper::Escapes::Unicode
                       : syntax.has(Feature::NameEscapes) ? Unescaper::Escapes::Backslash
                                                          : Unescaper::Escapes::None;
  const std::string_view text =
      unescape(token.substr(1, token.size() - 2), token.back(), escapes, false, syntax, arena);
  return {text, true, marked || (macros && text.find("@{") != std::string_view::npos)};
}

}  // namespace sqlrewrite::detail::grammar
