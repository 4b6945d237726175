// Types, and the definitions of columns and fields.
#include "rules.hpp"

namespace sqlrewrite::detail::grammar {
namespace {

// Whether the word goes on the name of a type: `DOUBLE PRECISION`, `NATIONAL CHARACTER VARYING`.
bool continues_type_name(It at, const State& state) {
  return state.is_any_word(at, "PRECISION VARYING") ||
         (state.is_any_word(at - 1, "NATIONAL LONG NATIVE VARYING SIGNED UNSIGNED BIG") &&
          state.is_any_word(at, "CHAR CHARACTER VARCHAR VARBINARY INT INTEGER BIG"));
}

It after_type_suffix(It at, const State& state, bool interval) {
  if (!state[at].word) return at;
  if (interval) {
    if (!state[at].interval_unit) return at;
    return at[1].id == kTO && state[at + 2].interval_unit ? at + 3 : at + 1;
  }
  if (at->id == kWITH || state.is_word(at, "WITHOUT")) {
    const It time = state.is_word(at + 1, "LOCAL") ? at + 2 : at + 1;
    return time->id == kTIME && time[1].id == kZONE ? time + 2 : at;
  }
  while (state.is_any_word(at, "UNSIGNED SIGNED ZEROFILL")) ++at;
  return at;
}

std::string_view joined_words(It from, It to, const State& state, bool in_upper_case) {
  if (to == from + 1 && !in_upper_case) return state.text(from);
  std::string words;
  for (It at = from; at < to; ++at) words.append(at > from ? " " : "").append(state.text(at));
  return state.arena.text(in_upper_case ? upper(words) : words);
}

// `name type` or `name: type`, as against a type alone.
bool at_named_field(It at, const State& state) {
  return state[at].word &&
         (at[1].id == Colon || (state[at + 1].word && !continues_type_name(at + 1, state) &&
                                after_type_suffix(at + 1, state, at->id == kINTERVAL) == at + 1 &&
                                !among<kNOT, kCOLLATE>(at + 1) && !state[at + 1].starts(Slot::AfterType)));
}

bool at_column_option(It at, const State& state) {
  return among<kNOT, kNULL, kDEFAULT, kCOLLATE, kCOMMENT, kAS>(at) ||
         state.is_any_word(at, "PRIMARY UNIQUE CHECK REFERENCES CONSTRAINT GENERATED MATERIALIZED ALIAS");
}

// In `DEFAULT 'x' COLLATE c` the collation is the column's.
bool separate_collation(It& /*at*/, State& /*state*/, ColumnDef& column_node) {
  if (const auto* collate = as<Collate>(column_node.default_value)) {
    column_node.default_value = collate->operand;
    column_node.collation = collate->collation;
  }
  return true;
}

bool read_defined_column(It& at, State& state, ColumnDef& column_node) {
  if (at->id == String && state.has(Feature::StringAliases)) return read_alias(at, state, column_node.name);
  return state[at].name && read_column_path(at, state, column_node);
}

// clang-format off
constexpr auto column_options = repeat(
      (t<kNOT> >> means<kNULL, &ColumnDef::not_null>)
    | (t<kDEFAULT> > into<&ColumnDef::default_value>(term) > step<separate_collation>)
    | (t<kCOLLATE> > into<&ColumnDef::collation>(collation))
    | (t<kCOMMENT> >> into<&ColumnDef::comment>(literal))
    | some_clauses<&ColumnDef::clauses, Slot::ColumnOption>);

constexpr auto field = lone_macro | node<ColumnDef>(
    -(peek<at_named_field> >> into<&ColumnDef::name>(any_name) >> -t<Colon>) >> into<&ColumnDef::type>(type) >> column_options);

constexpr auto type_argument = own<Slot::TypeArgument> | (&t<Number, String, Minus> >> expression)
    | (peek<at_named_field> >> field) | type;
// clang-format on

std::string_view nested_type_name(It at, const State& state) {
  if (at->id == kARRAY) return "ARRAY";
  if (at->id == kMAP) return "MAP";
  return among<kSTRUCT, kROW>(at) || state.is_any_word(at, "TUPLE OBJECT") ? "STRUCT" : "";
}

void read_type_arguments(It& at, State& state, It word, Type& type_node) {
  const bool angled = at->id == Less && among<kARRAY, kSTRUCT, kMAP, kRANGE>(word);
  if (!angled && at->id != LParen) return;
  ++at;
  const std::string_view nested_name = at->id == String ? "" : nested_type_name(word, state);
  nested_name == "STRUCT"  ? run(list(field), at, state, type_node.arguments)
  : nested_name == "ARRAY" ? run(single(type), at, state, type_node.arguments)
                           : run(list(type_argument), at, state, type_node.arguments);
  if (!nested_name.empty() && !type_node.arguments.empty()) type_node.name = nested_name;
  if (angled ? !among<Greater, Shift>(at) : at->id != RParen) state.expected(at, angled ? Greater : RParen);
  ++at;
}

// T-SQL scripts put the engine's own types in brackets too. Any other name must keep its quotes.
bool at_bracketed_type(It at, const State& state) {
  if (at->id != Quoted || !state.syntax.name_quotes.starts_with('[') || at[1].id == Dot) return false;
  const std::string_view name = state.name(at).text;
  return is_word(name) && is_letter(name.front()) && state.lexicon[state.lexicon.find_word(name)].name;
}

bool read_base_type(It& at, State& state, Type& type_node) {
  if (!state[at].word || (!state[at].callable && at->id != kUNION)) return false;
  const It word = at;
  if (among<Quoted, Templated>(at) || after_path(at, state) != at + 1) {
    if (at_bracketed_type(at, state)) {
      type_node.name = state.name(at++).text;
    } else if (!read_path(at, state, type_node.user_type)) {
      return false;
    }
  } else {
    for (++at; continues_type_name(at, state);) ++at;
    type_node.name = joined_words(word, at, state, false);
  }
  read_type_arguments(at, state, word, type_node);
  const It suffix = std::exchange(at, after_type_suffix(at, state, word->id == kINTERVAL));
  if (at > suffix) type_node.suffix = joined_words(suffix, at, state, true);
  if (at > suffix && word->id == kINTERVAL) read_type_arguments(at, state, word, type_node);
  if (state[at].starts(Slot::AfterType)) append_clauses(at, state, Slot::AfterType, Place::Other, type_node.clauses);
  return true;
}

// `T[]`, `T[3]`, `T ARRAY` and `T ARRAY[3]`.
bool read_type(It& at, State& state, Ref& type_node) {
  if (!run(lone_macro | node<Type>(step<read_base_type>), at, state, type_node)) return false;
  for (std::uint32_t depth = state.depth;; ++depth) {
    const bool by_word = at->id == kARRAY && at[1].id != kJOIN;
    if (by_word) ++at;
    const bool sized =
        at->id == LBracket && at[1].id == Number && at[2].id == RBracket && state.has(Feature::SuffixArrays);
    // `ARRAY<INT64>[]` is an empty array.
    const bool is_empty_array = !state.has(Feature::SuffixArrays) && state.text(at - 1).ends_with('>');
    const bool unsized = at->id == LBracket && at[1].id == RBracket && !is_empty_array;
    if (!by_word && !sized && !unsized) return true;
    if (depth > state.max_depth) state.too_deep(at);
    Ref size{};
    if (sized) read_literal(++at, state, size);
    at += sized ? 1 : unsized ? 2 : 0;
    type_node = state.make(Type{"ARRAY", sized ? state.arena.list({type_node, size}) : state.arena.list({type_node})},
                           type_node->span.begin, at);
  }
}

bool at_macro_column(It at, const State& state) {
  return at_macro(at, state) && among<Comma, RParen, LParen, End>(at + 1);
}

}  // namespace

// clang-format off
constexpr auto type_def = nested(Reader<read_type, Ref>{"a type"});

constexpr auto column_definition_def = (peek<at_macro_column> >> lone_macro) | node<ColumnDef>(
    step<read_defined_column> >> -(!peek<at_column_option> >> into<&ColumnDef::type>(type)) >> column_options);

constexpr auto column_alias_def = (peek<at_macro_column> >> lone_macro) | node<ColumnDef>(
    into<&ColumnDef::name>(any_name) >> -(!peek<at_column_option> >> !t<kIN> >> into<&ColumnDef::type>(type)) >> column_options);
// clang-format on

SQLREWRITE_DEFINE(type, column_definition, column_alias)

}  // namespace sqlrewrite::detail::grammar
