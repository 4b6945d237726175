// What the rules share while they parse one statement, and the small parsers that are plain functions.
#pragma once

#include <sqlrewrite/arena.hpp>

#include "lexer.hpp"
#include "node_access.hpp"

namespace sqlrewrite::detail::grammar {

using It = const Token*;
using enum Tok;

template <Tok... Ids>
constexpr bool among(It at) {
  return ((at->id == Ids) || ...);
}
/// The token after the parentheses that open at `at`.
inline It after_parens(It at) { return at + at->length + 1; }

struct State {
  const char* source;
  It first;
  It last;
  Arena& arena;
  const Dialect& dialect;
  const Syntax& syntax;
  const Lexicon& lexicon;
  /// The items of the lists that are being read.
  std::vector<Ref>& stack;
  std::uint32_t max_depth;
  bool macros;

  std::uint32_t depth = 0;
  /// The depth of the deepest node under the operand being read, which a postfix operator pushes one further down.
  std::uint32_t deepest = 0;
  /// Inside a header or a macro's arguments, where every dialect has lambdas.
  std::uint32_t in_macro = 0;
  Ref left{};

  const Traits& operator[](It at) const { return lexicon[at->id]; }
  bool has(Feature feature) const { return syntax.has(feature); }
  bool allows_trailing_commas() const { return macros || has(Feature::TrailingCommas); }
  std::string_view text(It at) const { return {source + at->offset, at->id == Tok::LParen ? 1 : at->length}; }
  bool is_word(It at, std::string_view word) const { return (*this)[at].word && equal_ignoring_case(text(at), word); }
  bool is_any_word(It at, std::string_view words) const { return (*this)[at].word && is_listed(text(at), words); }
  /// Whether nothing stands between the token and the one before it.
  bool touches(It at) const { return at > first && at[-1].offset + text(at - 1).size() == at->offset; }
  std::string_view upper_text(It at) const;

  Name name(It at) const {
    if (at->id == Tok::Quoted) return quoted_name(text(at), syntax, macros, arena);
    return {text(at), false, among<Tok::MacroWord, Tok::Templated>(at)};
  }

  /// A node from the offset `begin` up to the token `next`.
  template <class Kind>
  Ref make(const Kind& kind, std::uint32_t begin, It next) const {
    return arena.make(kind, {begin, next[-1].offset + next[-1].length});
  }
  /// Moves the stack's items from `mark` on into the arena.
  Refs take(std::size_t mark) const {
    const Refs items = arena.list(Refs(stack).subspan(mark));
    stack.resize(mark);
    return items;
  }

  [[noreturn, gnu::cold]] void expected(It at, std::string_view what) const;
  [[noreturn, gnu::cold]] void expected(It at, Tok what) const;
  [[noreturn]] void expected(It at, std::nullptr_t /*unnamed*/) const { expected(at, "something else"); }
  [[noreturn, gnu::cold]] void too_deep(It at) const;
};

class Level {
 public:
  Level(State& state, It at) : state_(state) {
    if (++state.depth > state.max_depth) state.too_deep(at);
    if (state.depth > state.deepest) state.deepest = state.depth;
  }
  Level(const Level&) = delete;
  Level& operator=(const Level&) = delete;
  ~Level() { --state_.depth; }

 private:
  State& state_;
};

// Names and single tokens (names.cpp).
bool read_name(It& at, State& state, Name& name);
/// Any word, reserved or not, as may follow AS or a dot.
bool read_label(It& at, State& state, Name& name);
bool read_path(It& at, State& state, Path& path);
bool read_column_path(It& at, State& state, ColumnDef& column);
bool read_table_path(It& at, State& state, Path& path);
/// A string that holds a table's name, spelt as the printer would.
bool read_table_string(It& at, State& state, Ref& node);
bool read_keyword(It& at, State& state, Ref& node);
bool read_literal(It& at, State& state, Ref& node);
bool read_parameter(It& at, State& state, Ref& node);
/// `AS name`, or a name that starts no clause.
bool read_alias(It& at, State& state, Name& name);
/// The token after the dotted name that starts at `at`.
It after_path(It at, const State& state);
bool at_call(It at, const State& state);
/// `@x` where it is not the start of a dotted name.
bool at_macro(It at, const State& state);
/// A query with no parentheses around it.
bool at_bare_query(It at, const State& state);
/// A `(` that opens a query, as in `((SELECT 1) UNION SELECT 2)` but not `((SELECT 1) + 1)`.
bool at_subquery(It at, const State& state);
/// A `(` that opens anything else.
inline bool at_list(It at, const State& state) { return at->id == LParen && !at_subquery(at, state); }
/// UNION or its like, here or after the words that say which columns it keeps; else null.
It set_operator_at(It at, const State& state);

/// An expression whose operators bind at least as tightly as `loosest` (operators.cpp).
bool read_operand(It& at, State& state, Precedence loosest, Ref& node);

// The dialect's own syntax (patterns.cpp).
bool match_pattern(It& at, State& state, Slot slot, Place place, Ref& node);
bool append_clauses(It& at, State& state, Slot slot, Place place, Refs& clauses);

}  // namespace sqlrewrite::detail::grammar
