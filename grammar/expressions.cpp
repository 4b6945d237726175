// Operands: everything in an expression that is no operator and no call.
#include "rules.hpp"

namespace sqlrewrite::detail::grammar {

SQLREWRITE_RULE(special_form, "an expression")
SQLREWRITE_RULE(array_literal, "'['")

namespace {

bool at_star(It at, const State& state) {
  if (at->id == Asterisk) return true;
  const It next = state[at].word ? after_path(at, state) : at;
  return next != at && next->id == Dot && next[1].id == Asterisk;
}

// `* EXCEPT (a)`, but not the set operation `* EXCEPT (SELECT ...)`.
bool at_star_except(It at, const State& state) {
  return at->id == kEXCLUDE || (at->id == kEXCEPT && !at_subquery(at + 1, state) &&
                                (at[1].id == LParen || (state[at + 1].name && !among<kALL, kDISTINCT>(at + 1))));
}

bool at_special(It at, const State& state) { return state[at].special; }

bool at_typed_literal(It at, const State& state) {
  if (!state[at].literal_type) return at[1].id == String && state[at].name && state.has(Feature::AnyTypedLiteral);
  It next = at[1].id == LParen && at[2].id == Number ? after_parens(at + 1) : at + 1;
  if (state.is_word(next, "PRECISION") || state.is_word(next, "VARYING")) ++next;
  if ((next->id == kWITH || state.is_word(next, "WITHOUT")) && next[1].id == kTIME) next += 3;
  return next->id == String || (next->id == MacroWord);
}

bool at_constructor(It at, const State& state) {
  return among<kARRAY, kSTRUCT, kRANGE>(at) && at[1].id == Less && !state[at].name &&
         state.syntax.array_type.ends_with('<');
}

// ClickHouse also has the function `CAST(x, 'T')`.
bool at_cast(It at, const State& /*state*/) {
  return at[1].id == LParen && !(after_parens(at + 1)[-2].id == String && after_parens(at + 1)[-3].id == Comma);
}

// INTERVAL is also a name or a function on some engines, so a computed value counts only if a unit follows it.
bool at_interval(It at, const State& state) {
  if (at->id != kINTERVAL) return false;
  if (among<String, Number, MacroWord, Variable, Question>(++at)) return true;
  if (at->id == kCASE) return state.has(Feature::IntervalExpressions);
  if (state[at].infix != nullptr && state[at].prefix == nullptr) return false;
  constexpr int longest_value = 32;
  for (int count = 0; count < longest_value && !among<End, Comma, RParen, kFROM, kAS, kAND, kTHEN>(at); ++count) {
    if (count > 0 && state[at].infix != nullptr && !state.has(Feature::IntervalExpressions)) return false;
    at = at->id == LParen ? after_parens(at) : at + 1;
    if (state[at].interval_unit && at[1].id != LParen && at[-1].id != Dot &&
        (count > 0 || state[at - 1].prefix == nullptr))
      return true;
  }
  return false;
}

bool read_interval_value(It& at, State& state, Ref& node) {
  const bool whole = at->id == String || (at->id == Number && !state.has(Feature::IntervalExpressions));
  if (whole) {
    // Only the first string: in `INTERVAL '1' DAY '2' HOUR` others follow.
    if (at->id == Number || at[1].id != String) return read_literal(at, state, node);
  }
  return read_operand(at, state, state.has(Feature::IntervalExpressions) ? Precedence::Add : Precedence::Sign, node);
}

bool read_interval_unit(It& at, State& state, Interval& interval) {
  if (!state[at].interval_unit) {
    if (!is<Literal, Macro, Parameter>(interval.value)) state.expected(at, "a unit of time");
    return true;
  }
  interval.unit = state.upper_text(at++);
  append_clauses(at, state, Slot::AfterInterval, Place::Other, interval.rest);
  return true;
}

bool read_bare_function(It& at, State& state, Ref& node) {
  if (!state[at].bare_function || among<LParen, Dot>(at + 1)) return false;
  node = state.make(Call{.name = state.arena.path({Name{state.upper_text(at)}}), .form = CallForm::Bare}, at->offset,
                    at + 1);
  ++at;
  return true;
}

bool read_prefixed(It& at, State& state, Ref& node) {
  const PrefixOperator* known = state[at].prefix;
  if (known == nullptr ||
      (state[at].name && (!state[at + 1].name || state[at + 1].ends_item) && !among<String, LParen>(at + 1)))
    return false;
  const std::uint32_t begin = at++->offset;
  Unary unary{known->op, nullptr, known->op == UnaryOp::Other ? known->spelling : ""};
  // At the level of other operators a prefix groups to the left like them: `~a & b` is `(~a) & b`.
  const Precedence loosest = known->precedence == Precedence::Other ? Precedence::BitOr : known->precedence;
  if (!read_operand(at, state, loosest, unary.operand)) state.expected(at, "an expression");
  node = state.make(unary, begin, at);
  return true;
}

bool read_in_parens(It& at, State& state, Ref& node, const auto& items) {
  const std::uint32_t begin = at->offset;
  if (at->id != LParen) return false;
  Refs inside;
  run(items, ++at, state, inside);
  const bool single = inside.size() == 1;
  const bool row_of_one = single && at[-1].id == Comma && state.in_macro == 0;
  if (at->id != RParen) state.expected(at, RParen);
  ++at;
  if (row_of_one) {
    // `(1,)` must not print as `(1)`.
    node = state.make(Call{state.arena.path({Name{state.has(Feature::NestedAliases) ? "tuple" : "row"}}), inside},
                      begin, at);
    return true;
  }
  node = single ? state.make(Paren{inside.front()}, begin, at) : state.make(Tuple{inside}, begin, at);
  return true;
}

bool read_paren_or_tuple(It& at, State& state, Ref& node) {
  return state.in_macro > 0 || state.has(Feature::NestedAliases) ? read_in_parens(at, state, node, list(argument))
                                                                 : read_in_parens(at, state, node, list(expression));
}

// After `[element`, FOR makes it a comprehension.
bool read_array_rest(It& at, State& state, Ref& node);

// Where `:` leads into semi-structured data, a key can have no operators.
bool read_key(It& at, State& state, Ref& node) {
  return read_operand(at, state, state.has(Feature::ColonPaths) ? Precedence::Atom : Precedence::Or, node);
}

bool read_macro_name(It& at, State& state, Macro& macro_node) {
  if (at->id != MacroWord) return false;
  const std::string_view text = state.text(at++);
  macro_node.braced = text[1] == '{';
  macro_node.name = macro_node.braced ? text.substr(2, text.size() - 3) : text.substr(1);
  return true;
}

bool at_inner_statement(It at, const State& state) {
  if (among<kCREATE, kALTER, kDROP, kINSERT, kUPDATE, kDELETE, kMERGE>(at) || state[at].starts(Slot::Statement)) {
    return (state[at + 1].word && state[at + 1].power == Precedence::None && at[1].id != kAS) || at[1].id == String;
  }
  return false;
}

bool read_macro_arguments(It& at, State& state, Refs& arguments) {
  ++state.in_macro;
  const bool found = run(list((peek<at_inner_statement> >> nested(statement)) | argument), at, state, arguments);
  --state.in_macro;
  return found;
}

bool read_named_item(It& at, State& state, Ref& node) {
  if (!run(item, at, state, node)) return false;
  if (!is<Alias, Macro>(node)) state.expected(at, kAS);
  return true;
}

constexpr Reader<read_named_item, Ref> named_item{"an expression"};
constexpr Reader<read_paren_or_tuple, Ref> paren_or_tuple{"'('"};
constexpr Reader<read_prefixed, Ref> prefixed{"an expression"};
constexpr Reader<read_bare_function, Ref> bare_function{"an expression"};
constexpr Reader<read_interval_value, Ref> interval_value{"an expression"};
constexpr Reader<read_array_rest, Ref> array_or_comprehension{"'['"};
constexpr Reader<read_key, Ref> entry_key{"a key"};
constexpr Reader<read_macro_arguments, Refs> macro_arguments{"an argument"};

// clang-format off
template <auto Member, class Subject>
constexpr auto one_or_list(const Subject& subject) {
  return in_parens<Member>(subject) | into<Member>(single(subject));
}

constexpr auto star_modifiers = clauses<&Star::clauses, Slot::AfterStar>
    >> -(peek<at_star_except> >> t<kEXCLUDE, kEXCEPT> > one_or_list<&Star::except>(column))
    >> -(t<kREPLACE> >> one_or_list<&Star::replace>(named_item))
    >> -(t<kRENAME> >> one_or_list<&Star::rename>(named_item))
    >> clauses<&Star::clauses, Slot::AfterStar>;

constexpr auto star = peek<at_star> >> node<Star>(
    -(into<&Star::qualifier>(dotted_name) >> t<Dot>) >> t<Asterisk> >> step<read_star_modifiers>);

constexpr auto case_of = node<Case>(t<kCASE> > -(!t<kWHEN> >> into<&Case::subject>(expression))
    > into<&Case::whens>(many(node<When>(t<kWHEN> > into<&When::condition>(expression) > t<kTHEN> > into<&When::result>(expression))
                              | lone_macro))
    > -(t<kELSE> > into<&Case::otherwise>(expression)) > t<kEND>);

constexpr auto cast = &t<kCAST, kTRY_CAST, kSAFE_CAST> >> peek<at_cast> >> node<Cast>(
    (t<kCAST> | (t<kTRY_CAST, kSAFE_CAST> >> set<&Cast::safe>)) > t<LParen> > into<&Cast::operand>(expression)
    > t<kAS> > into<&Cast::type>(type) > clauses<&Cast::clauses, Slot::InCast> > t<RParen>);

constexpr auto typed_literal = peek<at_typed_literal> >> node<Cast>(
    into<&Cast::type>(type) > into<&Cast::operand>(literal | lone_macro) > set<&Cast::form, CastForm::Prefix>);

constexpr auto interval = peek<at_interval> >> node<Interval>(
    t<kINTERVAL> > into<&Interval::value>(interval_value) > step<read_interval_unit>);

constexpr auto braces = node<Braces>(-means<kMAP, &Braces::map> >> t<LBrace>
    > -into<&Braces::entries>(list(node<Entry>(into<&Entry::key>(entry_key) > -(t<Colon> > into<&Entry::value>(expression)))))
    > t<RBrace>);

constexpr auto constructor = peek<at_constructor> >> node<Construct>(into<&Construct::type>(type)
    > into<&Construct::values>(array_literal | literal | node<Tuple>(t<LParen> > -into<&Tuple::items>(list(argument)) > t<RParen>)));

constexpr auto comprehension_rest = t<kFOR> > into<&Comprehension::variables>(list(column_alias))
    > t<kIN> > into<&Comprehension::source>(expression) > -(t<kIF> > into<&Comprehension::condition>(expression));
// clang-format on

bool read_array_rest(It& at, State& state, Ref& node) {
  const std::uint32_t begin = at->offset;
  Array array{.keyword = at->id == kARRAY};
  if (at[array.keyword ? 1 : 0].id != LBracket) return false;
  at += array.keyword ? 2 : 1;
  state.in_macro > 0 ? run(list(argument), at, state, array.items) : run(list(expression), at, state, array.items);
  Comprehension comprehension;
  const bool comprehends = array.items.size() == 1 && fill(comprehension_rest, at, state, comprehension);
  if (at->id != RBracket) state.expected(at, RBracket);
  comprehension.element = comprehends ? array.items.front() : nullptr;
  ++at;
  node = comprehends ? state.make(comprehension, begin, at) : state.make(array, begin, at);
  return true;
}

}  // namespace

bool read_star_modifiers(It& at, State& state, Star& star_node) { return fill(star_modifiers, at, state, star_node); }

bool read_lone_macro(It& at, State& state, Ref& node) {
  if (!at_macro(at, state)) return false;
  if (at[1].id == LParen && state.touches(at + 1)) return run(macro, at, state, node);
  return run(grammar::node<Macro>(step<read_macro_name>), at, state, node);
}

// clang-format off
constexpr auto macro_def = node<Macro>(step<read_macro_name>
    >> -(means<LParen, &Macro::called> > -into<&Macro::arguments>(macro_arguments) > t<RParen>));

constexpr auto parenthesized_def = (peek<at_subquery> >> subquery) | paren_or_tuple;

constexpr auto array_literal_def = array_or_comprehension;

constexpr auto column_def = lone_macro | node<Column>(into<&Column::path>(dotted_name));

constexpr auto collation_def = (&t<String> >> literal)
    | node<Column>(into<&Column::path>(dotted_name)) | keyword;

constexpr auto special_form_def =
      own<Slot::Expression>
    | case_of
    | cast
    | prefixed
    | (peek<at_macro> >> macro)
    | interval
    | node<Exists>(t<kEXISTS> >> (peek<at_subquery> | &(t<LParen> >> t<MacroWord>)) >> t<LParen> > into<&Exists::query>(query) > t<RParen>)
    | bare_function
    | constructor
    | array_literal
    | braces
    | (&t<kDEFAULT> >> !(t<kDEFAULT> >> t<LParen, Dot>) >> keyword);

constexpr auto primary_def =
      literal
    | (&t<LParen> >> parenthesized)
    | (peek<at_special> >> special_form)
    | typed_literal
    | (peek<at_call> >> call)
    | star
    | node<Column>(into<&Column::path>(dotted_name))
    | array_literal
    | braces
    | parameter;
// clang-format on

SQLREWRITE_DEFINE(macro, parenthesized, array_literal, column, collation, special_form, primary)

}  // namespace sqlrewrite::detail::grammar
