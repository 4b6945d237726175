// Function calls, their arguments, and windows.
#include "rules.hpp"

namespace sqlrewrite::detail::grammar {

SQLREWRITE_RULE(frame_bound, "a frame bound")
SQLREWRITE_RULE(keyword_call, "a function call")

namespace {

// Whether one of the tokens stands in the call's first argument, outside inner parentheses.
template <Tok... Ids>
bool has_separator(It at, const State& /*state*/) {
  for (at += 2; !among<Comma, RParen, End>(at); at = at->id == LParen ? after_parens(at) : at + 1) {
    if (among<Ids...>(at) && at[-1].id != kDISTINCT) return true;
  }
  return false;
}

bool at_lambda(It at, const State& state) {
  if (!state.has(Feature::Lambdas) && state.in_macro == 0) return false;
  const It typed = state.has(Feature::ColonPaths) && state[at].name && state[at + 1].name ? at + 2 : at + 1;
  const It arrow = at->id == LParen ? after_parens(at) : typed;
  if (arrow->id != Arrow ||
      !(at->id == LParen ? state[at + 1].name && !among<Dot, LParen, Colons, Arrow>(at + 2) : state[at].name))
    return false;
  // Where `->` also reads JSON, that is what `x -> 'key'` means.
  const bool json = state[arrow].infix != nullptr && state.in_macro == 0 &&
                    (arrow[1].id == String || arrow[1].id == Number) &&
                    (among<Comma, RParen, Arrow>(arrow + 2) || state.text(arrow + 2) == "->>");
  return !json;
}

bool at_query_argument(It at, const State& state) {
  return at_bare_query(at, state) || (at->id == LParen && among<kUNION, kINTERSECT, kEXCEPT>(after_parens(at)));
}

bool read_symbol(It& at, State& state, NamedArgument& argument_node) {
  if (!among<FatArrow, Walrus, Equals>(at)) return false;
  argument_node.symbol = state[at++].spelling;
  return true;
}

// `x AS name`, or `x` with the dialect's own words after it.
bool read_plain_argument(It& at, State& state, Ref& node) {
  if (!run(expression, at, state, node)) return false;
  for (std::uint32_t wraps = 0; !among<Comma, RParen>(at); ++wraps) {
    if (state.depth + wraps > state.max_depth) state.too_deep(at);
    state.left = node;
    // clang-format off
    constexpr auto rest = infix<Postfix>(left<&Postfix::operand> >> into<&Postfix::clause>(own<Slot::AfterArgument>))
                        | (&t<kAS> >> infix<Alias>(left<&Alias::value> >> into<&Alias::name>(alias)));
    // clang-format on
    if (!run(rest, at, state, node)) break;
  }
  return true;
}

Ref as_date_part(Ref part, const State& state) {
  if (const auto* word = as<Column>(part);
      word != nullptr && word->path.size() == 1 && !word->path[0].quoted && !word->path[0].templated) {
    return state.arena.make(Keyword{state.arena.text(upper(word->path[0].text))}, part->span);
  }
  // `WEEK(MONDAY)`
  const auto* week = as<Call>(part);
  if (week == nullptr || week->arguments.size() != 1 || !equal_ignoring_case(week->name.back().text, "WEEK"))
    return part;
  return state.arena.make(Call{week->name, state.arena.list({as_date_part(week->arguments[0], state)})}, part->span);
}

bool mark_date_part(It& /*at*/, State& state, Call& function) {
  if (function.name.size() != 1 || function.name[0].text.empty()) return true;
  const DatePartArgument* rule = state.lexicon[state.lexicon.find_word(function.name[0].text)].date_part;
  if (rule == nullptr || function.arguments.size() <= rule->index || function.arguments.size() < rule->fewest_arguments)
    return true;
  std::vector<Ref> arguments(function.arguments.begin(), function.arguments.end());
  arguments[rule->index] = as_date_part(arguments[rule->index], state);
  function.arguments = state.arena.list(arguments);
  return true;
}

bool read_date_part(It& at, State& state, Ref& node) {
  if (at[1].id == kFROM && read_keyword(at, state, node)) return true;
  if (!run(term, at, state, node)) return false;
  node = as_date_part(node, state);
  return true;
}

// In `quantile(0.5)(x)` the first list holds parameters.
bool at_second_list(It at, const State& state) { return at->id == LParen && state.has(Feature::NestedAliases); }
bool shift_to_parameters(It& /*at*/, State& state, Call& function) {
  function.parameters = state.arena.make(Tuple{std::exchange(function.arguments, {})});
  return true;
}

// `SUBSTRING(x FOR n FROM m)` in the order of `SUBSTRING(x, m, n)`.
bool read_separated_arguments(It& at, State& state, Call& function) {
  std::array<Ref, 4> slots{};
  const bool position = at[-2].id == kPOSITION;
  const bool overlay = at[-2].id == kOVERLAY;
  if (!read_operand(at, state, position ? Precedence::Other : Precedence::Or, slots[0]))
    state.expected(at, "an expression");
  if (overlay && at->id != kPLACING) state.expected(at, kPLACING);
  while (position ? at->id == kIN : among<kFROM, kFOR>(at) || (overlay && at->id == kPLACING)) {
    Ref& slot = slots[at->id == kFOR ? 3 : at->id == kFROM ? 2 : 1];
    if (slot != nullptr) state.expected(at, RParen);
    if (!run(expression, ++at, state, slot)) state.expected(at, "an expression");
  }
  if (slots[3] != nullptr && slots[2] == nullptr) {
    // This is how PostgreSQL reads FOR with no FROM.
    slots[2] = state.arena.make(Literal{LiteralKind::Number, "1"});
    slots[3] = state.arena.make(Cast{slots[3], state.arena.make(Type{"INT"})}, slots[3]->span);
  }
  const std::size_t mark = state.stack.size();
  for (const Ref slot : slots) {
    if (slot != nullptr) state.stack.push_back(slot);
  }
  function.arguments = state.take(mark);
  return true;
}

// `TRIM(LEADING x)` has no characters.
bool settle_trim(It& /*at*/, State& /*state*/, Trim& trim) {
  if (trim.operand == nullptr) std::swap(trim.operand, trim.characters);
  return trim.operand != nullptr;
}

bool at_window_base(It at, const State& state) {
  return state[at].name && (at[1].id == RParen || !among<kPARTITION, kORDER, kROWS, kRANGE, kGROUPS>(at)) &&
         at[1].id != kBY;
}

constexpr Reader<read_plain_argument, Ref> plain_argument{"an expression"};
constexpr Reader<read_date_part, Ref> date_part{"a date part"};

// clang-format off
constexpr auto lambda_parameter = node<ColumnDef>(into<&ColumnDef::name>(identifier)
    >> -(dialect<Feature::ColonPaths> >> into<&ColumnDef::type>(type)));

constexpr auto lambda = node<Lambda>(
    ( (peek<at_lambda> >> (in_parens<&Lambda::parameters>(lambda_parameter) | into<&Lambda::parameters>(single(lambda_parameter))) > t<Arrow>)
    | (dialect<Feature::PrefixAliases> >> &(t<kLAMBDA> >> !t<Colon, Comma, RParen>) >> means<kLAMBDA, &Lambda::keyword>
        >> into<&Lambda::parameters>(list(lambda_parameter)) > t<Colon>))
    > into<&Lambda::body>(nested(argument)));

constexpr auto named_argument = node<NamedArgument>(
    into<&NamedArgument::name>(any_name) >> step<read_symbol> > into<&NamedArgument::value>(nested(argument)));
bool at_named_argument(It at, const State& state) {
  // SQLMesh's audits take `column = id`, which is no comparison where the word is reserved.
  if (at[1].id == Equals) return !state[at].name && state.is_word(at, "COLUMN");
  return among<FatArrow, Walrus>(at + 1) && at->id != Variable;
}

constexpr auto null_treatment = (t<kIGNORE> >> means<kNULLS, &Call::nulls, NullTreatment::Ignore>)
                              | (t<kRESPECT> >> means<kNULLS, &Call::nulls, NullTreatment::Respect>);

constexpr auto argument_list = t<LParen>
    > -(means<kDISTINCT, &Call::distinct> | (t<kALL> >> !t<RParen, Comma>))
    > -(!(t<kORDER> >> t<kBY>) >> into<&Call::arguments>(list(argument)) >> -null_treatment)
    > (t<RParen> | (-(t<kORDER> > t<kBY> > into<&Call::order_by>(list(order)) > -null_treatment)
                    >> clauses<&Call::clauses, Slot::InCall> > t<RParen>));

constexpr auto plain_call = node<Call>(into<&Call::name>(dotted_name) >> argument_list
    > -(peek<at_second_list> >> step<shift_to_parameters> >> argument_list) > step<mark_date_part>
    > repeat( (t<kWITHIN> >> t<kGROUP> > t<LParen> > t<kORDER> > t<kBY> > into<&Call::within_group>(list(order)) > t<RParen>)
            | (t<kFILTER> >> t<LParen> > -t<kWHERE> > into<&Call::filter>(expression) > t<RParen>)
            | null_treatment
            | (t<kFROM> >> t<kFIRST> >> &t<kOVER, kIGNORE, kRESPECT>))
    > -(t<kOVER> >> into<&Call::over>(window)));

constexpr auto frame = node<Frame>(
    (t<kROWS> | means<kRANGE, &Frame::unit, FrameUnit::Range> | means<kGROUPS, &Frame::unit, FrameUnit::Groups>)
    > ((t<kBETWEEN> > into<&Frame::start>(frame_bound) > t<kAND> > into<&Frame::end>(frame_bound)) | into<&Frame::start>(frame_bound))
    > clauses<&Frame::clauses, Slot::AfterFrame>);

}  // namespace

constexpr auto frame_bound_def = node<FrameBound>(
      (t<kCURRENT> >> means<kROW, &FrameBound::kind, BoundKind::CurrentRow>)
    | ((t<kUNBOUNDED> | into<&FrameBound::offset>(term))
        > (t<kPRECEDING> | means<kFOLLOWING, &FrameBound::kind, BoundKind::Following>)));

constexpr auto window_def = node<Window>(
      (t<LParen> > -(peek<at_window_base> >> into<&Window::base>(identifier))
        > -(t<kPARTITION> > t<kBY> > into<&Window::partition_by>(list(expression)))
        > -(t<kORDER> > t<kBY> > into<&Window::order_by>(list(order)))
        > -into<&Window::frame>(frame | (&t<MacroWord> >> lone_macro)) > t<RParen>)
    | (into<&Window::base>(identifier) >> set<&Window::bare>));

constexpr auto order_def = node<Order>(into<&Order::key>((&t<kALL> >> !(t<kALL> >> t<LParen>) >> keyword) | expression)
    >> -(means<kASC, &Order::direction, Direction::Ascending> | means<kDESC, &Order::direction, Direction::Descending>)
    >> clauses<&Order::clauses, Slot::AfterOrderKey>
    >> -(t<kNULLS> > (means<kFIRST, &Order::nulls, NullOrder::First> | means<kLAST, &Order::nulls, NullOrder::Last>)
         > clauses<&Order::clauses, Slot::AfterOrderKey>));

constexpr auto argument_def =
      (peek<at_query_argument> >> query)
    | (peek<at_named_argument> >> named_argument)
    | lambda
    | own<Slot::Argument>
    | plain_argument;

constexpr auto keyword_call_def =
      (&t<kEXTRACT> >> peek<has_separator<kFROM>> >> node<Extract>(t<kEXTRACT> > t<LParen> > into<&Extract::part>(date_part)
        > t<kFROM> > into<&Extract::operand>(expression) > t<RParen>))
    | (&t<kTRIM> >> peek<has_separator<kFROM, kBOTH, kLEADING, kTRAILING>> >> node<Trim>(t<kTRIM> > t<LParen>
        > -(t<kBOTH> | means<kLEADING, &Trim::side, TrimSide::Leading> | means<kTRAILING, &Trim::side, TrimSide::Trailing>)
        > -into<&Trim::characters>(expression) > -(t<kFROM, Comma> > into<&Trim::operand>(expression))
        > step<settle_trim> > t<RParen>))
    | (((&t<kPOSITION> >> peek<has_separator<kIN>>) | (&t<kSUBSTRING, kSUBSTR, kOVERLAY> >> peek<has_separator<kFROM, kFOR>>))
        >> node<Call>(into<&Call::name>(dotted_name) > t<LParen> > step<read_separated_arguments>
                      > means<RParen, &Call::form, CallForm::Keywords>));

constexpr auto call_def =
      (&(t<kEXTRACT, kTRIM, kPOSITION, kSUBSTRING, kSUBSTR, kOVERLAY> >> t<LParen>) >> keyword_call)
    | plain_call;
// clang-format on

SQLREWRITE_DEFINE(frame_bound, window, order, argument, keyword_call, call)

}  // namespace sqlrewrite::detail::grammar
