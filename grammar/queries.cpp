// SELECT, set operations, and what wraps them.
#include "rules.hpp"

namespace sqlrewrite::detail::grammar {

SQLREWRITE_RULE(select_core, "SELECT")
SQLREWRITE_RULE(group_item, "an expression")
SQLREWRITE_RULE(cte, "a name")
SQLREWRITE_RULE(limit, "LIMIT")

namespace {

bool at_prefixed_item(It at, const State& state) {
  if (at[1].id == Colon) return state.has(Feature::PrefixAliases) && (state[at].name || at->id == String);
  return at[1].id == Equals && state.has(Feature::AssignedAliases) && at->id != MacroWord &&
         (state[at].name || at->id == String);
}

bool read_prefix_alias(It& at, State& state, Alias& aliased) {
  aliased.name =
      at->id == String ? Name{string_value(state.text(at), state.syntax, state.arena).text, true} : state.name(at);
  at += 2;
  return true;
}

bool at_top(It at, const State& state) {
  return at->id == kTOP && state.has(Feature::Top) && among<Number, LParen, Variable, MacroWord>(at + 1);
}

// After a trailing comma, or where the list may be empty, a word that starts a clause is no column.
bool at_clause(It at, const State& state) {
  return state[at].ends_item && among<kLIMIT, kQUALIFY, kWINDOW, kOFFSET>(at) &&
         state[at + 1].power == Precedence::None &&
         !among<Comma, kFROM, kAS, kASC, kDESC, kHAVING, kORDER, kLIMIT, kUNION, RParen, End>(at + 1);
}

bool at_group_quantifier(It at, const State& state) {
  return among<kDISTINCT, kALL>(at) && state.has(Feature::GroupQuantifiers) &&
         (among<LParen, kROLLUP, kCUBE, kGROUPING>(at + 1) || (state[at + 1].name && !state[at + 1].ends_item));
}

// `CORRESPONDING` is `INNER ... BY NAME`, and with STRICT the plain `BY NAME`.
bool read_corresponding(It& at, State& state, SetOperation& operation) {
  const bool strict = state.is_word(at, "STRICT");
  if (!state.is_word(strict ? at + 1 : at, "CORRESPONDING")) return false;
  at += strict ? 2 : 1;
  if (!strict && operation.kept == KeptColumns::Default) operation.kept = KeptColumns::Common;
  return operation.by_name = true;
}

bool at_cte(It at, const State& state) {
  if (!state.has(Feature::NestedAliases)) return true;
  const It next = at[1].id == LParen ? after_parens(at + 1) : at + 1;
  return next->id == kAS && among<LParen, kMATERIALIZED>(next + 1);
}

bool at_declaration(It at, const State& state) { return state.is_word(at, "XMLNAMESPACES"); }

bool at_cte_hole(It at, const State& state) {
  return at_macro(at, state) && (at[1].id == LParen ? after_parens(at + 1)->id != kAS : at[1].id != kAS);
}

bool select_everything(It& /*at*/, State& state, Select& select_node) {
  select_node.items = state.arena.list({state.arena.make(Star{})});
  return true;
}

// `VALUES (1), (2) AS t (a)` is read as a FROM item.
bool at_aliased_values(It at, const State& state) {
  if (at->id != kVALUES || !state.has(Feature::AliasedValues)) return false;
  do {
    at = at[1].id == LParen ? after_parens(at + 1) : at[1].id == End ? at + 1 : at + 2;
  } while (at->id == Comma);
  return at->id == kAS;
}

// In `LIMIT 10%` the sign is no operator.
bool at_percentage(It at, const State& /*state*/) { return at[1].id == Percent && among<End, RParen, kOFFSET>(at + 2); }
bool swap_count(It& /*at*/, State& /*state*/, Limit& limit_node) {
  limit_node.offset = std::exchange(limit_node.count, nullptr);
  return true;
}
bool count_one(It& /*at*/, State& state, Limit& limit_node) {
  limit_node.count = state.arena.make(Literal{LiteralKind::Number, "1"});
  return true;
}

bool read_row(It& at, State& state, Ref& row) {
  if (at->id == kROW && state.has(Feature::RowValues)) ++at;
  if (run(lone_macro | node<Tuple>(t < LParen >> -into<&Tuple::items>(list(argument)) > t<RParen>), at, state, row))
    return true;
  return run(node<Tuple>(into<&Tuple::items>(single(expression))), at, state, row);
}

// clang-format off
constexpr auto with_ties = -(t<kWITH> >> means<kTIES, &Limit::with_ties>);
constexpr auto percent = -(t<kPERCENT, Percent> >> set<&Limit::percent>);
constexpr auto limit_count = t<kLIMIT> > (t<kALL> | (into<&Limit::count>((peek<at_percentage> >> literal) | expression) >> percent
    >> -(t<Comma> >> step<swap_count> > into<&Limit::count>(expression)) >> with_ties));
constexpr auto fetch_count = t<kFETCH> > -t<kFIRST, kNEXT>
    > ((&t<kROW, kROWS> >> step<count_one>) | into<&Limit::count>(term)) > percent > -t<kROW, kROWS> > -t<kONLY> > with_ties;
constexpr auto limit_offset = t<kOFFSET> > into<&Limit::offset>(expression) > -t<kROW, kROWS> > with_ties;

constexpr auto select_list = into<&Select::items>(list(!peek<at_clause> >> item));

constexpr auto select_head = t<kSELECT> > clauses<&Select::clauses, Slot::AfterSelect>
    > -((means<kDISTINCT, &Select::distinct> > -(t<kON> > in_parens<&Select::distinct_on>(expression))) | (t<kALL> >> !t<Comma, kFROM>))
    > -(peek<at_top> >> into<&Select::top>(node<Limit>(t<kTOP> > into<&Limit::count>(literal | parenthesized | parameter | lone_macro)
        > -means<kPERCENT, &Limit::percent> > with_ties)))
    > clauses<&Select::clauses, Slot::AfterSelect>
    > (select_list | (dialect<Feature::EmptySelect> >> &t<kFROM, End, RParen, kWHERE, kUNION>))
    > clauses<&Select::clauses, Slot::AfterItems>;

constexpr auto from_clause = t<kFROM> > into<&Select::from>(list(from_item));

constexpr auto window_clause = t<kWINDOW> >> into<&Select::windows>(list(
    node<NamedWindow>(into<&NamedWindow::name>(identifier) >> t<kAS> > into<&NamedWindow::window>(window))));

constexpr auto group_items = list(!peek<at_clause> >> group_item);
constexpr auto group_keys =
      (peek<at_group_quantifier> >> into<&Select::group_by>(single(node<Grouping>(
        means<kDISTINCT, &Grouping::kind, GroupingKind::Distinct> > into<&Grouping::items>(group_items)))))
    | (-(peek<at_group_quantifier> >> t<kALL>) >> into<&Select::group_by>(group_items));

constexpr auto select_tail = clauses<&Select::clauses, Slot::AfterFrom>
    >> -((t<kWHERE> > into<&Select::where>(expression)) | into<&Select::where>(ClauseMacro("@WHERE", single(expression))))
    >> clauses<&Select::clauses, Slot::AfterWhere>
    >> -( (t<kGROUP> > t<kBY> > group_keys)
        | into<&Select::group_by>(single(ClauseMacro("@GROUP_BY", list(group_item)))))
    >> clauses<&Select::clauses, Slot::AfterGroup>
    >> -((t<kHAVING> > into<&Select::having>(expression)) | into<&Select::having>(ClauseMacro("@HAVING", single(expression))))
    >> -window_clause >> -(t<kQUALIFY> > into<&Select::qualify>(expression) > -window_clause)
    >> clauses<&Select::clauses, Slot::AfterQualify>;

constexpr auto with_clause =
      (t<kWITH> > -(!(t<kRECURSIVE> >> t<kAS>) >> means<kRECURSIVE, &Query::recursive>) > into<&Query::with>(list(cte)))
    | into<&Query::with>(single(ClauseMacro("@WITH", list(cte))));

constexpr auto query_modifiers =
       -( (t<kORDER> > t<kBY> > into<&Query::order_by>(list(!peek<at_clause> >> order)))
        | into<&Query::order_by>(single(ClauseMacro("@ORDER_BY", list(order)))))
    >> clauses<&Query::clauses, Slot::AfterOrder>
    >> -into<&Query::limit>(limit | ClauseMacro("@LIMIT", single(node<Limit>(into<&Limit::count>(expression)))))
    >> -(some_clauses<&Query::clauses, Slot::AfterLimit> >> -into<&Query::limit>(limit));

constexpr auto set_operator =
    -(means<kFULL, &SetOperation::kept, KeptColumns::Full> | means<kLEFT, &SetOperation::kept, KeptColumns::Left>
      | means<kINNER, &SetOperation::kept, KeptColumns::Common>) >> -t<kOUTER>
    >> (t<kUNION> | means<kINTERSECT, &SetOperation::op, SetOp::Intersect> | (t<kEXCEPT, kMINUS> >> set<&SetOperation::op, SetOp::Except>))
    >> -(means<kALL, &SetOperation::all> | t<kDISTINCT>) >> -(t<kBY> > means<kNAME, &SetOperation::by_name>);
constexpr auto matched_columns = -step<read_corresponding> >> -(t<kON, kBY> > in_parens<&SetOperation::columns>(node<ColumnDef>(into<&ColumnDef::name>(identifier))));

constexpr auto aliased_values = peek<at_aliased_values> >> node<Select>(into<&Select::from>(single(source)) >> step<select_everything>);

constexpr auto query_term = select_core | subquery | aliased_values | values | own<Slot::Query> | lone_macro;
// clang-format on

// Reads ORDER BY, LIMIT and the like, and wraps the body if it has any of them or a WITH.
Ref wrapped(It& at, State& state, Query& query_node, std::uint32_t begin) {
  const It body_end = at;
  if (!among<End, RParen>(at)) fill(query_modifiers, at, state, query_node);
  return at == body_end && query_node.with.empty() ? query_node.body : state.make(query_node, begin, at);
}

bool read_set_operations(It& at, State& state, int weakest, Ref& node) {
  const std::uint32_t begin = at->offset;
  const bool own_modifiers = state.has(Feature::ModifiersPerSelect);
  Query term_node;
  if (own_modifiers) fill(with_clause, at, state, term_node);
  if (!run(query_term, at, state, term_node.body)) return false;
  node = own_modifiers ? wrapped(at, state, term_node, begin) : term_node.body;
  while (const It verb = set_operator_at(at, state)) {
    const int strength = verb->id == kINTERSECT && !state.has(Feature::FlatSetOperators) ? 1 : 0;
    if (strength < weakest) break;
    SetOperation operation{node};
    fill(set_operator, at, state, operation);
    if (operation.op != SetOp::Union && at[-1].id != kDISTINCT && state.has(Feature::ImplicitSetAll))
      operation.all = true;
    if (state.has(Feature::KeptColumns)) fill(matched_columns, at, state, operation);
    if (!operation.by_name && (operation.kept != KeptColumns::Default || !operation.columns.empty()))
      state.expected(at, "BY NAME");
    if (!read_set_operations(at, state, strength + 1, operation.right)) state.expected(at, "a query");
    node = state.make(operation, begin, at);
  }
  return true;
}

bool read_query(It& at, State& state, Ref& node) {
  const std::uint32_t begin = at->offset;
  Query query_node;
  const bool has_with = fill(with_clause, at, state, query_node);
  if (!(has_with && run(change, at, state, query_node.body)) && !read_set_operations(at, state, 0, query_node.body)) {
    if (has_with) state.expected(at, "a query");
    return false;
  }
  if (const auto* inner = as<Query>(query_node.body); inner != nullptr && has_with && inner->with.empty()) {
    const Query outer = std::exchange(query_node, *inner);
    query_node.with = outer.with;
    query_node.recursive = outer.recursive;
  }
  node = wrapped(at, state, query_node, begin);
  return true;
}

bool read_item(It& at, State& state, Ref& node) {
  if (!run(expression, at, state, node)) return false;
  if (among<Comma, kFROM>(at)) return true;
  state.left = node;
  // clang-format off
  run(infix<Alias>(left<&Alias::value> >> (into<&Alias::name>(alias) | (t<kAS> >> in_parens<&Alias::columns>(column_alias)))), at, state, node);
  // clang-format on
  return true;
}

}  // namespace

// clang-format off
constexpr auto item_def = (peek<at_prefixed_item> >> node<Alias>(step<read_prefix_alias> > into<&Alias::value>((dialect<Feature::AssignedAliases> >> !t<kALL> >> term) | (dialect<Feature::PrefixAliases> >> expression))))
    | Reader<read_item, Ref>{"an expression"};

constexpr auto group_item_def =
      (&t<kROLLUP, kCUBE, kGROUPING> >> nested(node<Grouping>(
        (t<kROLLUP> | means<kCUBE, &Grouping::kind, GroupingKind::Cube> | (t<kGROUPING> >> means<kSETS, &Grouping::kind, GroupingKind::Sets>))
        >> in_parens<&Grouping::items>(group_item))))
    | (&t<kALL> >> keyword)
    | (dialect<Feature::NestedAliases> >> argument)
    | expression;

constexpr auto select_core_def = &t<kSELECT, kFROM> >> node<Select>(
    ( (select_head >> -from_clause)
    | (dialect<Feature::FromFirst> >> from_clause >> (select_head | step<select_everything>)))
    >> select_tail);

constexpr auto values_def = node<Values>(t<kVALUES> > into<&Values::rows>(list(Reader<read_row, Ref>{"a row"})));

constexpr auto limit_def = &t<kLIMIT, kOFFSET, kFETCH> >> node<Limit>(
    ((limit_count | fetch_count) >> -limit_offset) | (limit_offset >> -(limit_count | fetch_count)));

constexpr auto cte_def = (peek<at_cte_hole> >> lone_macro)
    | (peek<at_declaration> >> own<Slot::Expression>)
    | (peek<at_cte> >> node<Cte>(into<&Cte::name>(identifier) > -(!peek<at_subquery> >> in_parens<&Cte::columns>(column_alias))
        > clauses<&Cte::clauses, Slot::BeforeCte, Place::BeforeAlias> > -t<kAS>
        > -(means<kMATERIALIZED, &Cte::materialized, Materialization::Always>
            | (t<kNOT> > means<kMATERIALIZED, &Cte::materialized, Materialization::Never>))
        > t<LParen> > into<&Cte::query>(nested(change) | query) > t<RParen> > clauses<&Cte::clauses, Slot::AfterCte>))
    | (dialect<Feature::NestedAliases> >> !t<kSELECT> >> argument);

constexpr auto subquery_def = node<Subquery>(t<LParen> > into<&Subquery::query>(query) > t<RParen>);

constexpr auto query_def = nested(Reader<read_query, Ref>{"a query"});
// clang-format on

SQLREWRITE_DEFINE(item, group_item, select_core, values, limit, cte, subquery, query)

}  // namespace sqlrewrite::detail::grammar
