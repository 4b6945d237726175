#include "lexicon.hpp"

#include <algorithm>
#include <stdexcept>
#include <unordered_map>

namespace sqlrewrite::detail::grammar {
namespace {

constexpr std::array<std::string_view, 20> hole_names{
    "word", "label",   "name", "string",   "number", "sign",  "table",  "table_string", "column",     "type",
    "expr", "operand", "item", "argument", "order",  "query", "source", "statement",    "assignment", "definition"};

constexpr std::string_view uncallable_if_reserved =
    "AND AS BETWEEN BY CASE DISTINCT ELSE END EXCEPT FOR FROM HAVING INTERSECT JOIN LIMIT NULL ON ORDER SELECT THEN "
    "UNION USING WHEN WHERE WITH";
constexpr std::string_view clause_words =
    "ANTI ARRAY ASOF CROSS EXCEPT FETCH FOR FULL GLOBAL GROUP HAVING INNER INTERSECT JOIN LATERAL LEFT LIMIT MINUS "
    "NATURAL OFFSET ON ORDER OUTER POSITIONAL QUALIFY RIGHT SELECT SEMI SET STRAIGHT_JOIN UNION USING WHEN WINDOW WITH";
constexpr std::string_view special_words =
    "ARRAY CASE CAST DEFAULT EXISTS EXTRACT FALSE INTERVAL MAP NULL OVERLAY POSITION RANGE SAFE_CAST STRUCT SUBSTR "
    "SUBSTRING TRIM TRUE TRY_CAST";

// Reads the notation described at `Pattern`.
class PatternCompiler {
 public:
  PatternCompiler(std::string_view text, std::vector<Piece>& pieces) : whole_(text), rest_(text), pieces_(pieces) {}

  std::uint16_t whole() {
    const std::uint16_t root = choice();
    if (!rest_.empty()) malformed();
    return root;
  }

 private:
  [[noreturn]] void malformed() const { throw std::logic_error("malformed syntax pattern: " + std::string(whole_)); }

  std::uint16_t add(Piece::Kind kind, std::uint16_t child, std::string_view text = {}) {
    pieces_.push_back({.kind = kind, .child = child, .text = text});
    return static_cast<std::uint16_t>(pieces_.size() - 1);
  }
  std::string_view take(std::size_t length) {
    if (length > rest_.size()) malformed();
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return taken;
  }
  bool skip(std::string_view sign) { return rest_.starts_with(sign) && !take(sign.size()).empty(); }
  std::string_view until(char close) {
    const std::string_view inside = take(rest_.find(close));
    take(1);
    return inside;
  }
  std::uint16_t closed_by(std::string_view close) {
    const std::uint16_t inside = choice();
    if (!skip(close)) malformed();
    return inside;
  }

  std::uint16_t choice() {
    const std::uint16_t first = sequence();
    if (!rest_.starts_with('|')) return first;
    for (std::uint16_t last = first; skip("|"); last = pieces_[last].next) {
      const std::uint16_t next = sequence();
      pieces_[last].next = next;
    }
    return add(Piece::Kind::Choice, first);
  }

  std::uint16_t sequence() {
    std::uint16_t first = 0;
    for (std::uint16_t last = 0;;) {
      while (skip(" ")) {
      }
      if (rest_.empty() || is_one_of(rest_.front(), "|)]}")) break;
      std::uint16_t item = atom();
      if (skip("...")) item = add(Piece::Kind::List, item);
      if (skip("*")) item = add(Piece::Kind::Repeat, item);
      (last != 0 ? pieces_[last].next : first) = item;
      last = item;
    }
    return add(Piece::Kind::Sequence, first);
  }

  std::uint16_t atom() {
    if (skip("[")) return add(Piece::Kind::Optional, closed_by("]"));
    if (skip("{")) return closed_by("}");
    if (skip("(")) return add(Piece::Kind::Parens, closed_by(")"));
    if (skip("'")) return add(Piece::Kind::Sign, 0, until('\''));
    if (skip("<")) {
      const std::string_view name = until('>');
      const auto* known = std::ranges::find(hole_names, name);
      const std::uint16_t hole = add(known != hole_names.end() ? Piece::Kind::Hole : Piece::Kind::Named, 0, name);
      pieces_[hole].hole = static_cast<std::uint8_t>(known - hole_names.begin());
      return hole;
    }
    if (!is_word_character(rest_.front())) return add(Piece::Kind::Sign, 0, take(1));
    const std::string_view word =
        take(static_cast<std::size_t>(std::ranges::find_if_not(rest_, is_word_character) - rest_.begin()));
    return skip("(") ? add(Piece::Kind::Call, closed_by(")"), word) : add(Piece::Kind::Word, 0, word);
  }

  std::string_view whole_;
  std::string_view rest_;
  std::vector<Piece>& pieces_;
};

bool follows_item(Slot slot) {
  return (slot >= Slot::AfterItems && slot <= Slot::AfterAlias) || slot == Slot::TableOperator ||
         slot == Slot::AfterJoin || slot == Slot::AfterChange || slot == Slot::BeforeSources;
}

}  // namespace

const Lexicon& Lexicon::of(const Syntax& syntax) {
  std::call_once(syntax.cache.made, [&] { syntax.cache.tables = std::make_shared<const Lexicon>(syntax); });
  return *static_cast<const Lexicon*>(syntax.cache.tables.get());
}

Traits& Lexicon::intern(std::string_view spelling) {
  const auto id = static_cast<Tok>(traits_.size());
  const bool word = is_word_character(spelling.front());
  if (word) {
    std::size_t slot = hash(spelling);
    for (; words_[slot] != Tok::End; slot = (slot + 1) % words_.size()) {
      if (matches((*this)[words_[slot]].spelling, spelling)) return traits_[static_cast<std::size_t>(words_[slot])];
    }
    if (traits_.size() > words_.size() / 2) throw std::logic_error("a dialect has too many keywords");
    words_[slot] = id;
  } else {
    std::vector<Tok>& signs = signs_[static_cast<unsigned char>(spelling.front()) % signs_.size()];
    const auto known = std::ranges::find_if(signs, [&](Tok sign) { return (*this)[sign].spelling == spelling; });
    if (known != signs.end()) return traits_[static_cast<std::size_t>(*known)];
    signs.insert(std::ranges::find_if(signs, [&](Tok sign) { return (*this)[sign].spelling.size() < spelling.size(); }),
                 id);
  }
  return traits_.emplace_back(Traits{.spelling = spelling, .word = word, .name = word, .callable = word});
}

template <class Member>
void Lexicon::mark(std::string_view words, Member Traits::*trait, std::type_identity_t<Member> value) {
  for (const std::string_view word : split(words)) intern(word).*trait = value;
}

Lexicon::Lexicon(const Syntax& syntax) : pieces_(1) {
  constexpr std::size_t usual_size = 512;
  traits_.reserve(usual_size);
  const Traits name{.word = true, .name = true, .callable = true};
  traits_.resize(static_cast<std::size_t>(Tok::LParen));
  for (const Tok id : {Tok::Word, Tok::Quoted, Tok::Templated, Tok::MacroWord})
    traits_[static_cast<std::size_t>(id)] = name;
  traits_[static_cast<std::size_t>(Tok::MacroWord)].special = true;
  traits_[static_cast<std::size_t>(Tok::MacroWord)].ends_item = true;
#define SQLREWRITE_SIGN(name, text) text,
#define SQLREWRITE_WORD(word) #word,
  for (const std::string_view fixed : {SQLREWRITE_SIGNS(SQLREWRITE_SIGN) SQLREWRITE_KEYWORDS(SQLREWRITE_WORD)})
    intern(fixed);
#undef SQLREWRITE_SIGN
#undef SQLREWRITE_WORD

  for (const std::string_view word : syntax.reserved.words()) intern(word).name = false;
  for (const std::string_view word : syntax.interval_units.words()) intern(word).interval_unit = true;
  for (const std::string_view word : syntax.literal_types.words())
    intern(word).literal_type = intern(word).special = true;
  for (const std::string_view word : syntax.bare_functions.words())
    intern(word).bare_function = intern(word).special = true;
  for (const DatePartArgument& rule : syntax.date_parts) mark(rule.functions, &Traits::date_part, &rule);
  for (const std::string_view word : split(uncallable_if_reserved)) intern(word).callable = intern(word).name;
  mark(clause_words, &Traits::ends_item, true);
  mark(special_words, &Traits::special, true);
  add_operators(syntax);
  add_patterns(syntax);
}

void Lexicon::add_operators(const Syntax& syntax) {
  mark("IS ISNULL NOTNULL", &Traits::power, syntax.is_precedence);
  mark("NOT BETWEEN IN LIKE ILIKE SIMILAR REGEXP RLIKE GLOB MATCH GLOBAL", &Traits::power, syntax.range_precedence);
  mark("AT", &Traits::power, Precedence::TimeZone);
  mark("COLLATE", &Traits::power, Precedence::Collate);
  mark(":: . [", &Traits::power, Precedence::Suffix);
  if (syntax.has(Feature::ColonPaths)) mark(":", &Traits::power, Precedence::Suffix);
  if (syntax.has(Feature::OpenOperators)) traits_[static_cast<std::size_t>(Tok::Operator)].power = Precedence::Other;
  for (const InfixOperator& infix : syntax.infix_operators) {
    Traits& token = intern(infix.spelling);
    token.infix = &infix;
    token.power = infix.precedence;
  }
  for (const PrefixOperator& prefix : syntax.prefix_operators) {
    Traits& token = intern(prefix.spelling);
    token.prefix = &prefix;
    token.special = true;
  }
}

void Lexicon::add_patterns(const Syntax& syntax) {
  std::unordered_map<std::string_view, std::uint16_t> definitions;
  std::vector<const Pattern*> sources;
  for (auto pattern = syntax.patterns.rbegin(); pattern != syntax.patterns.rend(); ++pattern) {
    const std::size_t colon = pattern->text.find(':');
    if (pattern->slot == Slot::Definition) {
      definitions.emplace(pattern->text.substr(0, colon),
                          PatternCompiler(pattern->text.substr(colon + 1), pieces_).whole());
    } else {
      // The Tables of a statement such as TRUNCATE are its targets.
      const ClauseEffect effect = pattern->slot == Slot::Statement ? ClauseEffect::ReadsNoTable : pattern->effect;
      alternatives_.push_back({pattern->slot, PatternCompiler(pattern->text, pieces_).whole(), effect});
      sources.push_back(&*pattern);
    }
  }
  for (Piece& piece : pieces_) {
    if (piece.kind == Piece::Kind::Sign) intern(piece.text);
    if (piece.kind != Piece::Kind::Named) continue;
    if (!definitions.contains(piece.text)) throw std::logic_error("no definition of <" + std::string(piece.text) + ">");
    piece.child = definitions[piece.text];
  }
  for (std::size_t i = 0; i < sources.size(); ++i) mark_first(alternatives_[i].piece, *sources[i]);
}

// Marks the tokens that can start the piece, and says whether it can also be empty.
bool Lexicon::mark_first(std::uint16_t index, const Pattern& pattern) {
  const Piece& piece = pieces_[index];
  const std::uint64_t bit = std::uint64_t{1} << static_cast<unsigned>(pattern.slot);
  switch (piece.kind) {
    case Piece::Kind::Word:
    case Piece::Kind::Sign:
    case Piece::Kind::Call:
    case Piece::Kind::Parens: {
      Traits& token = intern(piece.kind == Piece::Kind::Parens ? "(" : piece.text);
      token.slots |= bit;
      token.ends_item = token.ends_item || follows_item(pattern.slot);
      token.special = token.special || pattern.slot == Slot::Expression;
      if (pattern.slot == Slot::AfterOperand && token.power == Precedence::None) token.power = pattern.precedence;
      return false;
    }
    case Piece::Kind::Hole:
      for (Traits& token : traits_) token.slots |= bit;
      return false;
    case Piece::Kind::Sequence:
      for (std::uint16_t item = piece.child; item != 0; item = pieces_[item].next) {
        if (!mark_first(item, pattern)) return false;
      }
      return true;
    case Piece::Kind::Choice: {
      bool can_be_empty = false;
      for (std::uint16_t item = piece.child; item != 0; item = pieces_[item].next) {
        can_be_empty = mark_first(item, pattern) || can_be_empty;
      }
      return can_be_empty;
    }
    case Piece::Kind::Named:
    case Piece::Kind::List: return mark_first(piece.child, pattern);
    case Piece::Kind::Optional:
    case Piece::Kind::Repeat: mark_first(piece.child, pattern); break;
  }
  return true;
}

}  // namespace sqlrewrite::detail::grammar
