// What a statement can be, and the header of a model file.
#include "rules.hpp"

namespace sqlrewrite::detail::grammar {

SQLREWRITE_RULE(model_property, "a property")
SQLREWRITE_RULE(kind_option, "an option")

namespace {

bool ends_value(It at) { return among<Comma, RParen>(at); }

// A header's values need not obey the engine's reserved words: `kind full`, `name sales.order`, `dialect default`.
bool read_words(It& at, State& state, Ref& node) {
  if (!state[at].word || among<kTRUE, kFALSE, kNULL>(at) || at_macro(at, state) || !ends_value(after_path(at, state)))
    return false;
  const std::uint32_t begin = at->offset;
  std::vector<Name> names{state.name(at++)};
  for (; at->id == Dot; at += 2) names.push_back(state.name(at + 1));
  node = state.make(Column{state.arena.path(names)}, begin, at);
  return true;
}

bool at_dashed_name(It at, const State& state) {
  return at->id == kNAME && state.has(Feature::DashedTables) && !at_macro(at + 1, state);
}

bool read_header(It& at, State& state, Block& block);

bool read_jinja(It& at, State& state, Jinja& jinja) {
  if (at->id != JinjaText) return false;
  const std::string_view text = state.text(at++);
  const std::size_t opening = std::min(text.find(';'), text.size() - sizeof("JINJA_END")) + 1;
  jinja = {to_upper(text[sizeof("JINJA")]) == 'Q' ? JinjaKind::Query : JinjaKind::Statement,
           text.substr(opening, text.size() - opening - (sizeof("JINJA_END") - 1))};
  return true;
}

// With no parentheses around them, the assignments' list takes the comma before the next option.
bool give_back_comma(It& at, State& /*state*/, Tuple& /*whens*/) {
  if (at[-1].id == Comma) --at;
  return true;
}

bool at_header(It at, const State& state) { return among<kMODEL, kAUDIT>(at) && at[1].id == LParen && state.macros; }

// clang-format off
constexpr auto property_name = into<&Property::name>(any_name) >> -t<Colon>;
constexpr auto property_value = into<&Property::value>(Reader<read_words, Ref>{"a value"} | argument);

constexpr auto kind = lone_macro | (&t<String> >> literal) | node<Block>(into<&Block::name>(any_name)
    >> -(t<LParen> > -into<&Block::properties>(list(kind_option)) > t<RParen>));

constexpr auto merge_whens = node<Tuple>(
      (t<LParen> >> &t<kWHEN> > into<&Tuple::items>(many(-t<Comma> >> merge_when)) > t<RParen>)
    | (&t<kWHEN> >> into<&Tuple::items>(many(-t<Comma> >> &t<kWHEN> >> merge_when)) >> step<give_back_comma>));

constexpr auto header = t<LParen> > -into<&Block::properties>(list(model_property)) > t<RParen>;

constexpr auto transaction = node<Transaction>(
    ( (t<kBEGIN> >> clauses<&Transaction::clauses, Slot::AfterBegin>) | (t<kSTART> >> &t<kTRANSACTION>)
    | means<kCOMMIT, &Transaction::step, TransactionStep::Commit> | means<kROLLBACK, &Transaction::step, TransactionStep::Rollback>)
    >> -t<kTRANSACTION, kTRAN, kWORK> >> clauses<&Transaction::clauses, Slot::AfterBegin> >> &t<End>);
// clang-format on

bool read_header(It& at, State& state, Block& block) {
  block.name = {state.upper_text(at++)};
  ++state.in_macro;
  fill(header, at, state, block);
  --state.in_macro;
  return true;
}

}  // namespace

// clang-format off
constexpr auto kind_option_def = node<Property>(
      (&t<kTIME_DATA_TYPE> >> property_name > into<&Property::value>((&t<String> >> literal) | type))
    | (&t<kWHEN_MATCHED> >> property_name > into<&Property::value>(merge_whens | argument))
    | (property_name > property_value));

constexpr auto model_property_def = (&(t<MacroWord> >> t<LParen>) >> lone_macro) | node<Property>(
      (&t<kKIND> >> property_name > into<&Property::value>(kind))
    | (&(t<kCOLUMNS> >> t<LParen>) >> property_name > into<&Property::value>(node<Tuple>(in_parens<&Tuple::items>(column_alias))))
    | (peek<at_dashed_name> >> property_name >> into<&Property::value>(node<Column>(into<&Column::path>(table_path))))
    | (property_name > property_value));

constexpr auto statement_def =
      (&t<kSELECT, kWITH> >> query)
    | (peek<at_header> >> node<Block>(step<read_header>))
    | change
    | definition
    | transaction
    | own<Slot::Statement>
    | node<Jinja>(step<read_jinja>)
    | query;
// clang-format on

SQLREWRITE_DEFINE(kind_option, model_property, statement)

}  // namespace sqlrewrite::detail::grammar
