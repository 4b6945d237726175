// The FROM clause: tables, their aliases, and joins.
#include "rules.hpp"

namespace sqlrewrite::detail::grammar {

SQLREWRITE_RULE(join, "a join")

namespace {

bool is_join_modifier(It at, const State& state) {
  return among<kGLOBAL, kANY, kALL, kMERGE>(at) || state.is_any_word(at, "ASOF HASH LOOP REMOTE DIRECTED PASTE");
}

// Engines put the words before JOIN in many orders, so they are read as a set.
bool read_join_words(It& at, State& state, Join& join_node) {
  constexpr std::ptrdiff_t most_words = 6;
  if (!state[at].ends_item && !among<kANY, kALL>(at) && at[1].id != kJOIN) return false;
  It word = at;
  Tok side = End;
  Tok manner = End;
  std::vector<Ref> modifiers;
  for (; !among<kJOIN, kAPPLY, kSTRAIGHT_JOIN>(word); ++word) {
    if (word - at == most_words) return false;
    if (among<kLEFT, kRIGHT, kFULL, kCROSS, kPOSITIONAL>(word) && side == End) {
      side = word->id;
    } else if (among<kSEMI, kANTI, kARRAY>(word) && manner == End) {
      manner = word->id;
    } else if (word->id == kNATURAL) {
      join_node.natural = true;
    } else if (is_join_modifier(word, state)) {
      modifiers.push_back(state.make(Keyword{state.upper_text(word)}, word->offset, word + 1));
    } else if (word->id != kINNER && !(word->id == kOUTER && (side != End || word[1].id == kAPPLY))) {
      return false;
    }
  }
  if (word->id == kAPPLY && word == at) return false;
  if (word->id == kSTRAIGHT_JOIN) modifiers.push_back(state.make(Keyword{"STRAIGHT_JOIN"}, word->offset, word + 1));
  using Kind = JoinKind;
  join_node.kind = word->id == kAPPLY    ? (side == kCROSS ? Kind::CrossApply : Kind::OuterApply)
                   : manner == kARRAY    ? (side == kLEFT ? Kind::LeftArray : Kind::Array)
                   : manner == kSEMI     ? (side == kRIGHT ? Kind::RightSemi : Kind::Semi)
                   : manner == kANTI     ? (side == kRIGHT ? Kind::RightAnti : Kind::Anti)
                   : side == kLEFT       ? Kind::Left
                   : side == kRIGHT      ? Kind::Right
                   : side == kFULL       ? Kind::Full
                   : side == kCROSS      ? Kind::Cross
                   : side == kPOSITIONAL ? Kind::Positional
                                         : Kind::Inner;
  join_node.modifiers = state.arena.list(modifiers);
  at = word + 1;
  return true;
}

bool joins_arrays(It& /*at*/, State& /*state*/, Join& join_node) {
  return join_node.kind == JoinKind::Array || join_node.kind == JoinKind::LeftArray;
}

bool at_condition(It at, const State& state) {
  return (at->id == kON && !state.is_word(at + 1, "CONFLICT") && !state.is_word(at + 1, "DUPLICATE")) ||
         (at->id == kUSING && !state.is_word(at + 1, "SAMPLE"));
}

// `(a, b)` is `(a CROSS JOIN b)`.
bool read_table_list(It& at, State& state, Ref& node) {
  Refs items;
  if (!run(list<Commas::Between>(from_item), at, state, items)) return false;
  node = items.front();
  if (items.size() == 1) return true;
  std::vector<Ref> joins;
  for (const Ref next : items.subspan(1)) joins.push_back(state.arena.make(Join{JoinKind::Cross, next}, next->span));
  node = state.make(Joined{node, state.arena.list(joins)}, node->span.begin, at);
  return true;
}

bool at_bare_hint(It at, const State& state) {
  return at->id == LParen && at->length == 2 && state.syntax.bare_hints.contains(state.text(at + 1));
}
bool at_table_call(It at, const State& state) {
  return at_call(at, state) && !at_bare_hint(after_path(at, state), state);
}

// `t (NOLOCK)` is `t WITH (NOLOCK)`.
bool read_bare_hint(It& at, State& state, Source& item) {
  if (!at_bare_hint(at, state) || !item.clauses.empty()) return false;
  const Ref hint = state.make(Keyword{state.text(at + 1)}, at[1].offset, at + 2);
  const Refs parts =
      state.arena.list({state.arena.make(Keyword{"WITH"}), state.arena.make(Tuple{state.arena.list({hint})})});
  item.clauses =
      state.arena.list({state.make(Clause{parts, Place::AfterAlias, ClauseEffect::Hint}, at->offset, at + 3)});
  at += 3;
  return true;
}

// `FROM 'orders'` names a table, and `FROM 'orders.csv'` a file.
bool read_plain_string(It& at, State& state, Ref& node) {
  return state.text(at).find('.') == std::string_view::npos && read_table_string(at, state, node);
}

bool at_bare_column(It at, const State& state) { return state[at].name && !state[at].ends_item; }
bool at_prefix_alias(It at, const State& state) { return at[1].id == Colon && state.has(Feature::PrefixAliases); }
bool at_table_alias(It at, const State& state) {
  return !(among<kANY, kALL>(at) && state[at + 1].ends_item) && !(at->id == kAS && among<kSELECT, kWITH>(at + 1));
}

// clang-format off
constexpr auto join_condition = peek<at_condition> >>
    ( (t<kON> > into<&Join::on>(expression))
    | (t<kUSING> > (in_parens<&Join::using_columns>(column) | into<&Join::using_columns>(list(column)))));

constexpr auto source_alias = -(peek<at_table_alias> >>
    ( (t<kAS> >> in_parens<&Source::columns>(column_alias))
    | (into<&Source::alias>(alias) >> -(!peek<at_subquery> >> !peek<at_bare_hint> >> in_parens<&Source::columns>(column_alias)))))
    >> -step<read_bare_hint> >> clauses<&Source::clauses, Slot::AfterAlias>;

constexpr auto relation =
      (peek<at_subquery> >> subquery)
    | node<Paren>(t<LParen> > into<&Paren::operand>(Reader<read_table_list, Ref>{"a table"}) > t<RParen>)
    | own<Slot::Relation>
    | lone_macro
    | (&t<kVALUES> >> peek<at_bare_query> >> values)
    | (peek<at_table_call> >> call)
    | table
    | (&t<String> >> (Reader<read_plain_string, Ref>{"a table"} | literal))
    | parameter;

constexpr auto plain_source = node<Source>(-(peek<at_prefix_alias> >> into<&Source::alias>(identifier) >> t<Colon>)
    >> -means<kLATERAL, &Source::lateral> >> into<&Source::relation>(relation)
    >> clauses<&Source::clauses, Slot::BeforeAlias> >> -step<read_bare_hint>
    >> -(t<kWITH> >> means<kORDINALITY, &Source::ordinality>) >> source_alias);

constexpr auto operated_source = infix<Source>(into<&Source::relation>(
    infix<TableOperator>(left<&TableOperator::input> >> into<&TableOperator::clause>(own<Slot::TableOperator>))) >> source_alias);

constexpr auto lateral_view = t<kLATERAL> >> t<kVIEW>
    > (means<kOUTER, &Join::kind, JoinKind::OuterLateralView> | set<&Join::kind, JoinKind::LateralView>)
    > into<&Join::source>(node<Source>(into<&Source::relation>(call) > -(!t<kAS> >> into<&Source::alias>(alias))
        > -((t<kAS> | peek<at_bare_column>) > into<&Source::columns>(list(node<ColumnDef>(into<&ColumnDef::name>(identifier)))))));
// clang-format on

bool read_source(It& at, State& state, Ref& node) {
  if (!run(plain_source, at, state, node)) return false;
  for (std::uint32_t depth = state.depth; state[at].starts(Slot::TableOperator); depth += 2) {
    if (depth > state.max_depth) state.too_deep(at);
    state.left = node;
    if (!run(operated_source, at, state, node)) break;
  }
  return true;
}

bool lacks_condition(Ref join_node) {
  const auto* found = as<Join>(join_node);
  return found != nullptr && found->on == nullptr && found->using_columns.empty() && !found->natural &&
         found->kind <= JoinKind::Full;
}

// In `a JOIN b JOIN c ON x ON y` the second condition shows that `b JOIN c` is one operand.
bool nest_joins(It& at, State& state, std::size_t mark) {
  std::size_t open = state.stack.size();
  while (open > mark && !lacks_condition(state.stack[open - 1])) --open;
  if (open == mark || !at_condition(at, state)) return false;
  const std::uint32_t begin = state.stack[open - 1]->span.begin;
  Join outer = *as<Join>(state.stack[open - 1]);
  const Ref inner = state.make(Joined{outer.source, state.take(open)}, outer.source->span.begin, at);
  outer.source = state.arena.make(Source{state.arena.make(Paren{inner}, inner->span)}, inner->span);
  fill(join_condition, at, state, outer);
  state.stack.back() = state.make(outer, begin, at);
  return true;
}

bool read_from_item(It& at, State& state, Ref& node) {
  if (!run(source, at, state, node)) return false;
  const std::size_t mark = state.stack.size();
  std::uint32_t depth = state.depth;
  for (Ref next{}; !among<Comma, kWHERE, RParen>(at);) {
    if (run(join, at, state, next)) {
      state.stack.push_back(next);
      continue;
    }
    if (state.stack.size() > mark && state[at].starts(Slot::TableOperator)) {
      // A PIVOT after a join takes all that is joined so far.
      node = state.left = state.make(Joined{node, state.take(mark)}, node->span.begin, at);
      if (!run(operated_source, at, state, node)) break;
    } else if (!nest_joins(at, state, mark)) {
      break;
    }
    if (depth += 4; depth > state.max_depth) state.too_deep(at);
  }
  if (state.stack.size() > mark) node = state.make(Joined{node, state.take(mark)}, node->span.begin, at);
  return true;
}

// clang-format off
constexpr auto plain_join = node<Join>(lateral_view
    | (step<read_join_words>
        > ((step<joins_arrays> > into<&Join::source>(node<Sequence>(into<&Sequence::items>(list(item))))) | into<&Join::source>(source))
        > clauses<&Join::clauses, Slot::AfterJoin> > -join_condition));

// `LEFT @JOIN(condition) t ON ...`: the words before the macro say which join it guards.
bool read_join_macro(It& at, State& state, Ref& node) {
  if (!state.macros) return false;
  It word = at;
  while (among<kLEFT, kRIGHT, kFULL, kCROSS, kINNER, kOUTER>(word)) ++word;
  const JoinKind kind = at->id == kLEFT ? JoinKind::Left : at->id == kRIGHT ? JoinKind::Right
                      : at->id == kFULL ? JoinKind::Full : at->id == kCROSS ? JoinKind::Cross : JoinKind::Inner;
  constexpr auto guarded = ClauseMacro("@JOIN", single(grammar::node<Join>(into<&Join::source>(source) >> -join_condition)));
  if (!run(guarded, word, state, node)) return false;
  Macro guard = *as<Macro>(node);
  Join joined = *as<Join>(guard.body.front());
  joined.kind = kind;
  guard.body = state.arena.list({state.arena.make(joined, guard.body.front()->span)});
  node = state.make(guard, at->offset, word);
  at = word;
  return true;
}

bool at_join_hole(It at, const State& /*state*/) { return at->id == MacroWord && at[1].id != LParen; }

}  // namespace

constexpr auto join_def = plain_join | Reader<read_join_macro, Ref>{"a join"} | (peek<at_join_hole> >> lone_macro);
constexpr auto table_def = lone_macro | node<Table>(into<&Table::path>(table_path));
constexpr auto source_def = nested(Reader<read_source, Ref>{"a table"});
constexpr auto from_item_def = Reader<read_from_item, Ref>{"a table"};
// clang-format on

SQLREWRITE_DEFINE(join, table, source, from_item)

}  // namespace sqlrewrite::detail::grammar
