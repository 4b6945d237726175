// Names, literals, and the lookahead that decides between rules without backtracking.
#include <sqlrewrite/parse.hpp>
#include <sqlrewrite/print.hpp>

#include <fmt/core.h>
#include <algorithm>

#include <sqlrewrite/failure.hpp>
#include "state.hpp"

namespace sqlrewrite::detail::grammar {
namespace {

Span span_of(It at, const State& state) {
  return {at->offset, at->offset + std::max<std::uint32_t>(1, static_cast<std::uint32_t>(state.text(at).size()))};
}

// A misspelt keyword is read as a name, so the error comes at it or just after it.
std::string misspelt_keyword(It at, const State& state) {
  static constexpr std::array<std::string_view, 20> keywords{
      "SELECT", "FROM",    "WHERE",    "GROUP",     "HAVING", "ORDER",  "LIMIT",  "QUALIFY", "UNION",  "JOIN",
      "INNER",  "BETWEEN", "DISTINCT", "PARTITION", "MODEL",  "CREATE", "INSERT", "UPDATE",  "DELETE", "VALUES"};
  constexpr std::size_t shortest = 4;
  for (const It word : {at, at > state.first ? at - 1 : at}) {
    const std::string_view text = state.text(word);
    if (word->id != Word || text.size() < shortest) continue;
    for (const std::string_view keyword : keywords) {
      if (to_upper(text.front()) != keyword.front() || text.size() + 1 < keyword.size() ||
          text.size() > keyword.size() + 1)
        continue;
      if (std::string hint = suggestion(text, {&keyword, 1}); !hint.empty()) return hint;
    }
  }
  return {};
}

// `my-project-1`: words and numbers that touch the dashes between them.
Name dashed_name(It& at, const State& state) {
  const It start = at;
  for (++at; state.touches(at) && (at->id == Number || state[at].word ||
                                   (among<Minus, Asterisk>(at) && (at->id == Asterisk || state.touches(at + 1))));)
    ++at;
  if (at == start + 1) return state.name(start);
  return {{state.source + start->offset, at[-1].offset + at[-1].length - start->offset}, true};
}

}  // namespace

void State::expected(It at, std::string_view what) const {
  constexpr std::size_t longest_shown = 40;
  const std::string_view found = text(at);
  if (at->id == Invalid) fail(span_of(at, *this), why_invalid(found));
  std::string hint = misspelt_keyword(at, *this);
  if (at->id == End) fail(span_of(at, *this), fmt::format("expected {}, found the end of the statement", what), hint);
  if (hint.empty() && (*this)[at].word && !(*this)[at].name &&
      (what.ends_with("name") || what.ends_with("expression"))) {
    hint = fmt::format("{} is a reserved word; as a name it needs quotes", upper(found));
  }
  if (at->id == LBrace && at[1].id <= Percent && among<LBrace, Percent>(at + 1))
    hint = "this is Jinja, which must be rendered first";
  const bool shown = found.size() <= longest_shown && found.find('\n') == std::string_view::npos;
  const std::string_view quote = among<String, Quoted>(at) ? "" : "'";
  fail(span_of(at, *this),
       shown ? fmt::format("expected {}, found {}{}{}", what, quote, found, quote) : fmt::format("expected {}", what),
       hint);
}

void State::expected(It at, Tok what) const {
  const Traits& token = lexicon[what];
  if (token.spelling.empty()) expected(at, what == String ? "a string" : what == Number ? "a number" : "a name");
  expected(at, token.word ? std::string(token.spelling) : fmt::format("'{}'", token.spelling));
}

void State::too_deep(It at) const {
  fail(span_of(at, *this), fmt::format("nesting is too deep: the limit is {} levels", max_depth));
}

std::string_view State::upper_text(It at) const {
  const std::string_view known = (*this)[at].spelling;
  return known.empty() ? arena.text(upper(text(at))) : known;
}

bool read_name(It& at, State& state, Name& name) {
  if (!state[at].name) return false;
  name = state.name(at++);
  return true;
}

bool read_label(It& at, State& state, Name& name) {
  if (!state[at].word) return false;
  name = state.name(at++);
  return true;
}

It after_path(It at, const State& state) {
  for (++at; at->id == Dot && state[at + 1].word;) at += 2;
  return at;
}

bool read_path(It& at, State& state, Path& path) {
  if (!state[at].name && !(state[at].word && among<LParen, Dot>(at + 1) && state[at].callable)) return false;
  const It end = after_path(at, state);
  const auto count = static_cast<std::size_t>(end - at + 1) / 2;
  auto* names = static_cast<Name*>(state.arena.allocate(count * sizeof(Name)));
  for (std::size_t i = 0; i < count; ++i) new (names + i) Name(state.name(at + 2 * i));
  path = {names, count};
  at = end;
  return true;
}

bool read_column_path(It& at, State& state, ColumnDef& column) {
  Path path;
  if (!read_path(at, state, path)) return false;
  column.name = path.back();
  column.parents = path.first(path.size() - 1);
  return true;
}

bool read_table_path(It& at, State& state, Path& path) {
  const bool dashed = state.has(Feature::DashedTables);
  if (!dashed && after_path(at, state)->id != Dot)
    return (state[at].name || at[1].id == Dot) && read_path(at, state, path);
  if (!state[at].name) return false;
  std::vector<Name> names;
  for (;; ++at) {
    if (at->id == Dot) {
      names.emplace_back();  // `database..table`
      continue;
    }
    if (!state[at].word && (at->id != Number || !is_digit(state.text(at).front()))) state.expected(at, "a name");
    const Name name = dashed && at->id != Quoted ? dashed_name(at, state) : state.name(at++);
    if (dashed && name.quoted && !name.text.empty()) {
      for (const std::string_view part : split(name.text, '.'))
        names.push_back({part, true, name.templated && part.find('@') != std::string_view::npos});
    } else {
      names.push_back(name);
    }
    if (at->id != Dot) break;
  }
  if (names.empty()) state.expected(at - 1, "a name");
  path = state.arena.path(names);
  return true;
}

bool read_table_string(It& at, State& state, Ref& node) {
  if (at->id != String || at[1].id == String) return false;
  const Literal name = string_value(state.text(at), state.syntax, state.arena);
  const Result<Ref> table = parse(Fragment::Table, name.text, state.dialect, state.arena, {MacroMode::Off});
  if (name.kind != LiteralKind::String || !table || print(*table, state.dialect) != name.text) return false;
  const std::uint32_t begin = at++->offset;
  const Refs parts = state.arena.list({state.make(Keyword{"'"}, begin, at), state.make(*as<Table>(*table), begin, at)});
  node = state.make(Clause{parts}, begin, at);
  return true;
}

bool read_keyword(It& at, State& state, Ref& node) {
  if (!state[at].word || among<Quoted, MacroWord, Templated>(at)) return false;
  node = state.make(Keyword{state.upper_text(at)}, at->offset, at + 1);
  ++at;
  return true;
}

bool read_literal(It& at, State& state, Ref& node) {
  const std::uint32_t begin = at->offset;
  Literal literal;
  switch (at->id) {
    case Number: literal = {LiteralKind::Number, state.text(at)}; break;
    case String: literal = string_value(state.text(at), state.syntax, state.arena); break;
    case kNULL: break;
    case kTRUE: literal.kind = LiteralKind::True; break;
    case kFALSE: literal.kind = LiteralKind::False; break;
    default: return false;
  }
  const auto continues = [&] {
    if (at[-1].id != String || at->id != String) return false;
    const std::string_view gap(state.source + at[-1].offset + at[-1].length, state.source + at->offset);
    return state.has(Feature::AdjacentStrings) ||
           (!state.has(Feature::StringAliases) && gap.find('\n') != std::string_view::npos);
  };
  if (++at; continues()) {
    std::string whole(literal.text);
    // `E'a'` and `U&'a'` keep their escapes in the pieces that follow.
    const std::string_view opening = state.text(at - 1);
    const std::string prefix(
        state.has(Feature::AdjacentStrings) || opening.front() == '$' ? "" : opening.substr(0, opening.find('\'')));
    for (; continues(); ++at)
      whole += string_value(prefix + std::string(state.text(at)), state.syntax, state.arena).text;
    literal.text = state.arena.text(whole);
  }
  node = state.make(literal, begin, at);
  return true;
}

bool read_parameter(It& at, State& state, Ref& node) {
  const bool named =
      among<Colon, Question>(at) && state.touches(at + 1) &&
      (at[1].id == Number ||
       (at->id == Colon && (state[at + 1].word || (at[1].id == String && state.has(Feature::PsqlScripts)))));
  if (!named && !among<Variable, Question>(at)) return false;
  const std::uint32_t begin = at->offset;
  if (const std::string_view text = state.text(at);
      at->id == Variable && text[0] == '$' && is_digit(text[1]) && state.has(Feature::MoneyLiterals)) {
    const Ref amount = state.make(Literal{LiteralKind::Number, text.substr(1)}, begin, ++at);
    node = state.make(Cast{amount, state.make(Type{"MONEY"}, begin, at)}, begin, at);
    return true;
  }
  at += named ? 2 : 1;
  node = state.make(Parameter{{state.source + begin, at[-1].offset + at[-1].length - begin}}, begin, at);
  return true;
}

namespace {

// A word that starts a clause, or is reserved, is an alias only where nothing else could be meant.
bool at_bare_alias(It at, const State& state) {
  if (state[at].name && !state[at].ends_item) return true;
  if (state[at].name) return at->id != MacroWord && among<Comma, kFROM, RParen, End, kON, kWHERE>(at + 1);
  return state[at].callable && state[at].power == Precedence::None && !state[at].special && among<Comma, kFROM>(at + 1);
}

}  // namespace

bool read_alias(It& at, State& state, Name& name) {
  const bool announced = at->id == kAS;
  const It word = announced ? at + 1 : at;
  if (word->id == String && (announced || state.has(Feature::StringAliases))) {
    name = {string_value(state.text(word), state.syntax, state.arena).text, true};
  } else if (announced ? state[word].word && (word->id != kFROM || among<Comma, kFROM, End>(word + 1))
                       : at_bare_alias(word, state)) {
    name = state.name(word);
  } else {
    if (announced && word->id != LParen) state.expected(word, "an alias");
    return false;
  }
  at = word + 1;
  return true;
}

bool at_call(It at, const State& state) {
  if (!state[at].callable) return false;
  const It next = after_path(at, state);
  // `a (+)` marks an outer join.
  return next->id == LParen && !(next->length == 2 && state.text(next + 1) == "+");
}

bool at_macro(It at, const State& /*state*/) { return at->id == MacroWord && at[1].id != Dot; }

bool at_bare_query(It at, const State& state) {
  if (at->id == kSELECT) return true;
  if (at->id == kWITH) return !among<Comma, RParen, Dot>(at + 1);
  if (at->id == kFROM) return state.has(Feature::FromFirst);
  // MySQL's `VALUES(column)` is a function.
  if (at->id == kVALUES && !state.has(Feature::NestedAliases))
    return state.has(Feature::RowValues)
               ? at[1].id == kROW || (at[1].id == LParen && (!state[at + 2].name || at[3].id == Comma))
               : !among<Comma, RParen, Dot, kAS, kCROSS, kJOIN, kWHERE, End>(at + 1) &&
                     (!state[at].name || state[at + 1].infix == nullptr);
  if (at->id == MacroWord)
    return among<kUNION, kINTERSECT, kEXCEPT>(at + 1) || (at[1].id == LParen && state.is_word(at, "@WITH"));
  return state[at].starts(Slot::Query) && !state[at].name && state[at + 1].word;
}

It set_operator_at(It at, const State& state) {
  if (among<kINNER, kLEFT, kFULL>(at) && state.has(Feature::KeptColumns)) at += at[1].id == kOUTER ? 2 : 1;
  return among<kUNION, kINTERSECT, kEXCEPT, kMINUS>(at) ? at : nullptr;
}

bool at_subquery(It at, const State& state) {
  // Each level of parentheses looks down the run again, so the look stops where parsing would.
  for (std::uint32_t depth = 0; at->id == LParen && depth <= state.max_depth; ++depth) {
    if (at_bare_query(++at, state)) return true;
    // Where TABLE may be a name, `(TABLE t)` is still a query.
    if (at->id == kTABLE && state[at + 1].name && among<RParen, kUNION, kINTERSECT, kEXCEPT>(after_path(at + 1, state)))
      return true;
    if (at->id != LParen) return false;
    const It next = after_parens(at);
    if (set_operator_at(next, state) != nullptr) return true;
    if (!among<kORDER, kLIMIT, kOFFSET, kFETCH, RParen>(next)) return false;
  }
  return false;
}

}  // namespace sqlrewrite::detail::grammar
