// Operators, by precedence climbing over the dialect's table.
#include <algorithm>

#include "rules.hpp"

namespace sqlrewrite::detail::grammar {
namespace {

constexpr Precedence tighter(Precedence level) { return static_cast<Precedence>(static_cast<int>(level) + 1); }

bool read_above_range(It& at, State& state, Ref& node) {
  return read_operand(at, state, tighter(state.syntax.range_precedence), node);
}
bool read_bare_set(It& at, State& state, Ref& node) {
  if (!read_above_range(at, state, node)) return false;
  if (is<Column>(node) && state.has(Feature::TablesAfterIn))
    node = state.arena.make(Table{as<Column>(node)->path}, node->span);
  return true;
}
bool read_above_is(It& at, State& state, Ref& node) {
  return read_operand(at, state, tighter(state.syntax.is_precedence), node);
}
bool at_quantifier(It at, const State& state) {
  return among<kANY, kSOME, kALL>(at) &&
         (at[1].id == LParen || (state.is_word(at + 1, "UNNEST") && at[2].id == LParen));
}
bool at_slice(It at, const State& /*state*/) { return among<Colon, Colons>(at); }

bool read_position(It& at, State& state, Name& name) {
  if (at->id == String && state.has(Feature::StringFields)) {
    name = {string_value(state.text(at++), state.syntax, state.arena).text, true};
    return true;
  }
  if (at->id != Number) return false;
  name = {state.text(at++)};
  return true;
}

// `[a]` or `[a:b:c]`: which one is known only after the first expression.
bool read_index(It& at, State& state, Ref& node) {
  const std::uint32_t begin = at->offset;
  Slice slice;
  if (!at_slice(at, state) && !run(expression, at, state, slice.from)) return false;
  node = slice.from;
  if (!at_slice(at, state)) return true;
  if (at++->id == Colon) {
    if (at->id == Minus && at[1].id == Colon) ++at;
    if (at->id != Colon) run(expression, at, state, slice.to);
    if (at->id == Colon) run(expression, ++at, state, slice.step);
  } else {
    run(expression, at, state, slice.step);
  }
  node = state.make(slice, begin, at);
  return true;
}

// `(x).f(y)` is `f(x, y)` where functions chain; elsewhere it is the engine's own method.
bool read_method(It& at, State& state, Ref& node) {
  if (at->id != Dot || !state[at + 1].word || at[2].id != LParen) return false;
  const Ref receiver = state.left;
  const It dot = at++;
  if (!run(call, at, state, node)) state.expected(at, "a name");
  if (!is<Call>(node) || as<Call>(node)->form == CallForm::Keywords) state.expected(dot + 1, "a method");
  if (state.has(Feature::MethodCalls)) {
    Call method = *as<Call>(node);
    std::vector<Ref> arguments{receiver};
    arguments.insert(arguments.end(), method.arguments.begin(), method.arguments.end());
    method.arguments = state.arena.list(arguments);
    node = state.make(method, receiver->span.begin, at);
  } else {
    const Refs parts = state.arena.list({state.make(Keyword{"."}, dot->offset, dot + 1), node});
    node = state.make(Postfix{receiver, state.make(Clause{parts}, dot->offset, at)}, receiver->span.begin, at);
  }
  return true;
}

constexpr Reader<read_above_range, Ref> range_operand{"an expression"};
constexpr Reader<read_above_is, Ref> is_operand{"an expression"};
constexpr Reader<read_index, Ref> subscript_index{"an index"};
constexpr Reader<read_position, Name> field_position{"a name"};
constexpr Reader<read_method, Ref> method{"a method"};

// clang-format off
constexpr auto value_list = (peek<at_subquery> >> subquery)
    | node<Tuple>(t<LParen> > -into<&Tuple::items>(list(expression)) > t<RParen>);

constexpr auto quantified = peek<at_quantifier> >> node<Quantified>(
    (means<kALL, &Quantified::all> | t<kANY, kSOME>) > into<&Quantified::operand>(value_list | call));

constexpr auto is_test = infix<Is>(left<&Is::operand> >>
    ( t<kISNULL>
    | means<kNOTNULL, &Is::negated>
    | (t<kNOT> >> means<kNULL, &Is::negated>)
    | (t<kIS> >> -means<kNOT, &Is::negated> >>
        (t<kNULL> | means<kTRUE, &Is::value, Truth::True> | means<kFALSE, &Is::value, Truth::False>
         | means<kUNKNOWN, &Is::value, Truth::Unknown>))));

// SQLite's `a IS b` is `a IS NOT DISTINCT FROM b`.
constexpr auto distinct_test = infix<Binary>(left<&Binary::left> >> t<kIS> >
    ( (t<kNOT> >> means<kDISTINCT, &Binary::op, BinaryOp::NotDistinct> > t<kFROM>)
    | (means<kDISTINCT, &Binary::op, BinaryOp::Distinct> > t<kFROM>)
    | (dialect<Feature::IsCompares> >> (means<kNOT, &Binary::op, BinaryOp::Distinct> | set<&Binary::op, BinaryOp::NotDistinct>)))
    > into<&Binary::right>(is_operand));

constexpr auto between = infix<Between>(left<&Between::operand> >> -means<kNOT, &Between::negated> >> t<kBETWEEN>
    > -means<kSYMMETRIC, &Between::symmetric> > into<&Between::low>(range_operand)
    > t<kAND> > into<&Between::high>(range_operand));

constexpr auto membership = infix<In>(left<&In::operand> >> -means<kGLOBAL, &In::global> >> -means<kNOT, &In::negated>
    >> t<kIN> > into<&In::set>(value_list | Reader<read_bare_set, Ref>{"an expression"}));

constexpr auto like = infix<Like>(left<&Like::operand> >> -means<kNOT, &Like::negated> >>
    ( t<kLIKE> | means<kILIKE, &Like::op, LikeOp::ILike> | (t<kSIMILAR> >> means<kTO, &Like::op, LikeOp::Similar>)
    | (t<kREGEXP, kRLIKE> >> set<&Like::op, LikeOp::Regexp>) | means<kGLOB, &Like::op, LikeOp::Glob>
    | means<kMATCH, &Like::op, LikeOp::Match>)
    >> into<&Like::pattern>(quantified | range_operand) > -(t<kESCAPE> > into<&Like::escape>(range_operand)));

constexpr auto suffix =
      (&t<Colons> >> infix<Cast>(left<&Cast::operand> >> means<Colons, &Cast::form, CastForm::Colons> > into<&Cast::type>(type)))
    | infix<Subscript>(left<&Subscript::operand> >> t<LBracket> > into<&Subscript::index>(subscript_index) > t<RBracket>)
    | method
    | infix<Star>(left<&Star::operand> >> t<Dot> >> t<Asterisk> >> step<read_star_modifiers>)
    | infix<Field>(left<&Field::operand> >> t<Dot> > (into<&Field::name>(any_name) | into<&Field::name>(field_position)))
    | infix<Field>(left<&Field::operand> >> means<Colon, &Field::colon> >> into<&Field::name>(any_name))
    | infix<Collate>(left<&Collate::operand> >> t<kCOLLATE> > into<&Collate::collation>(collation))
    | infix<Binary>(left<&Binary::left> >> t<kAT> >> t<kTIME> >> means<kZONE, &Binary::op, BinaryOp::AtTimeZone>
        > into<&Binary::right>(operand<Precedence::Collate>));

constexpr auto own_postfix = infix<Postfix>(left<&Postfix::operand> >> into<&Postfix::clause>(own<Slot::AfterOperand>));

constexpr auto predicate = between | membership | is_test | like | (&t<kIS> >> own_postfix) | distinct_test;
// clang-format on

[[gnu::noinline]] bool read_binary(It& at, State& state, Ref& node) {
  const InfixOperator* known = state[at].infix;
  if (known == nullptr && at->id != Operator) return false;
  const Precedence level = state[at].power;
  Binary binary{node, known != nullptr ? known->op : BinaryOp::Other};
  // `**` and `^` are one operator, but give an unnamed column different names.
  if (binary.op == BinaryOp::Other || state.text(at) == "**")
    binary.symbol = known != nullptr ? known->spelling : state.text(at);
  const bool may_be_alias = state[at].name;
  It right = at + (at->id == Shift ? 2 : 1);
  if (!(among<kANY, kSOME, kALL>(right) && run(quantified, right, state, binary.right)) &&
      !read_operand(right, state, tighter(level), binary.right)) {
    if (may_be_alias) return false;
    state.expected(right, "an expression");
  }
  at = right;
  node = state.make(binary, node->span.begin, at);
  return true;
}

[[gnu::noinline]] bool read_other_operator(It& at, State& state, Ref& node) {
  // A number has no fields, and its dot would print as a decimal point.
  if (at->id == Dot && (at[-1].id == Number || at[1].id == Number) && !is<Field>(node) && !state[at - 1].name &&
      !among<RParen, RBracket>(at - 1)) {
    return false;
  }
  state.left = node;
  if (state[at].power <= Precedence::Range) return run(predicate, at, state, node) || run(own_postfix, at, state, node);
  return run(own_postfix, at, state, node) || run(suffix, at, state, node);
}

}  // namespace

bool read_operand(It& at, State& state, Precedence loosest, Ref& node) {
  const std::uint32_t deepest_outside = std::exchange(state.deepest, 0);
  const Level level(state, at);
  // Most operands are plain columns.
  bool found = true;
  if (state[at].name && !state[at].special && !among<Dot, LParen, String>(at + 1)) {
    const Name* name = new (state.arena.allocate(sizeof(Name))) Name(state.name(at));
    node = state.make(Column{{name, 1}}, at->offset, at + 1);
    ++at;
  } else if (state[at].name && at[1].id == Dot && state[at + 2].word && !among<Dot, LParen>(at + 3)) {
    const std::uint32_t begin = at->offset;
    Column qualified;
    read_path(at, state, qualified.path);
    node = state.make(qualified, begin, at);
  } else {
    found = run(primary, at, state, node);
  }
  for (bool chained = false; found && state[at].power >= loosest;) {
    if (read_binary(at, state, node)) {
      if (std::exchange(chained, true)) continue;
    } else if (chained = false; !read_other_operator(at, state, node)) {
      break;
    }
    // Only chains of Binary nodes are walked with a loop; anything else that wraps an operand is nesting.
    if (++state.deepest > state.max_depth) state.too_deep(at);
  }
  state.deepest = std::max(state.deepest, deepest_outside);
  return found;
}

}  // namespace sqlrewrite::detail::grammar
