// CREATE, ALTER and DROP.
#include "inspect.hpp"
#include "rules.hpp"

namespace sqlrewrite::detail::grammar {

SQLREWRITE_RULE(alter_action, "an alteration")

namespace {

bool at_table_function(It at, const State& state) {
  return state.is_word(at, "FUNCTION") && (at[1].id == kIF || (state[at + 1].name && among<Dot, LParen>(at + 2)));
}

// `ADD COLUMNS (a INT, b INT)` is two actions.
bool read_actions(It& at, State& state, Refs& actions) {
  if (!run(list<Commas::Between>(alter_action), at, state, actions)) return false;
  const std::size_t mark = state.stack.size();
  for (const Ref& action : actions) {
    const Refs items = items_of<Sequence>(action);
    state.stack.insert(state.stack.end(), items.begin(), items.end());
  }
  actions = state.take(mark);
  return true;
}

// `CHANGE COLUMN c c T` with one name twice is a retype.
bool at_same_name_twice(It at, const State& state) { return state[at].word && state.text(at) == state.text(at + 1); }
bool at_retype_by_change(It at, const State& state) {
  return at->id == kCHANGE && at_same_name_twice(at + (at[1].id == kCOLUMN ? 2 : 1), state);
}
bool skip_token(It& at, State& /*state*/, RetypeColumn& /*retype*/) { return ++at, true; }

bool require_type(It& at, State& state, RetypeColumn& retype) {
  if (const auto* retyped = as<ColumnDef>(retype.column); retyped != nullptr && retyped->type == nullptr)
    state.expected(at, "a type");
  return true;
}

bool restates_columns(It /*at*/, const State& state) { return state.syntax.retype_form == RetypeForm::Restate; }

// In T-SQL's `ADD a INT, b INT`, one verb serves several columns. The action before the comma is on the stack.
template <class Action>
bool repeats_action(It at, const State& state) {
  return restates_columns(at, state) && at[-1].id == Comma && state[at].name && is<Action>(state.stack.back());
}

// clang-format off
template <auto Member>
constexpr auto if_not_exists = -(t<kIF> >> t<kNOT> > means<kEXISTS, Member>);
template <auto Member>
constexpr auto if_exists = -(t<kIF> >> means<kEXISTS, Member>);

constexpr auto create_table = node<CreateTable>(t<kCREATE> >> -(t<kOR> >> means<kREPLACE, &CreateTable::replace>)
    >> repeat((t<kTEMP, kTEMPORARY> >> set<&CreateTable::temporary>) | some_clauses<&CreateTable::modifiers, Slot::CreateModifier>)
    >> t<kTABLE> >> !peek<at_table_function> > if_not_exists<&CreateTable::if_not_exists> > into<&CreateTable::table>(table)
    > clauses<&CreateTable::clauses, Slot::BeforeColumns, Place::BeforeAlias>
    > -(peek<at_list> >> t<LParen> > -into<&CreateTable::elements>(list(own<Slot::Constraint> | column_definition)) > t<RParen>)
    > clauses<&CreateTable::clauses, Slot::TableOption>
    > -(((t<kAS> > into<&CreateTable::query>(query)) | (&t<kSELECT> >> into<&CreateTable::query>(query)))
        > clauses<&CreateTable::clauses, Slot::TableOption, Place::AfterLimit>));

constexpr auto create_view = node<CreateView>(t<kCREATE> >> -(t<kOR> >> t<kREPLACE, kALTER> >> set<&CreateView::replace>)
    >> clauses<&CreateView::modifiers, Slot::CreateModifier>
    >> t<kVIEW> > if_not_exists<&CreateView::if_not_exists> > into<&CreateView::table>(table)
    > -in_parens<&CreateView::columns>(column_alias) > clauses<&CreateView::clauses, Slot::TableOption>
    > t<kAS> > into<&CreateView::query>(query) > clauses<&CreateView::clauses, Slot::TableOption, Place::AfterLimit>);

constexpr auto create_schema = node<CreateSchema>(t<kCREATE> >> t<kSCHEMA> >> if_not_exists<&CreateSchema::if_not_exists>
    >> into<&CreateSchema::name>(table_path) >> &t<End, RParen, Comma>);

constexpr auto drop_objects = node<Drop>(t<kDROP>
    >> (t<kTABLE> | means<kVIEW, &Drop::kind, ObjectKind::View> | (t<kMATERIALIZED> >> means<kVIEW, &Drop::kind, ObjectKind::MaterializedView>)
        | means<kSCHEMA, &Drop::kind, ObjectKind::Schema> | means<kINDEX, &Drop::kind, ObjectKind::Index>)
    >> if_exists<&Drop::if_exists> >> into<&Drop::objects>(list<Commas::Between>(table))
    >> -(means<kCASCADE, &Drop::cascade> | t<kRESTRICT>) >> &t<End, RParen, Comma>);

constexpr auto alter_table = node<AlterTable>(t<kALTER> >> t<kTABLE> > if_exists<&AlterTable::if_exists> > -means<kONLY, &AlterTable::only>
    > into<&AlterTable::table>(table) > into<&AlterTable::actions>(Reader<read_actions, Refs>{"an alteration"}));

constexpr auto added_column = node<AddColumn>(if_not_exists<&AddColumn::if_not_exists> >> into<&AddColumn::column>(column_definition));

constexpr auto retyped_column = node<ColumnDef>(step<read_column_path> >> -(t<kSET> >> t<kDATA>) >> t<kTYPE>
    > into<&ColumnDef::type>(type) > -(t<kCOLLATE> > into<&ColumnDef::collation>(collation)));

}  // namespace

constexpr auto alter_action_def =
      (peek<repeats_action<AddColumn>> >> added_column)
    | (peek<repeats_action<DropColumn>> >> node<DropColumn>(into<&DropColumn::column>(dotted_name)))
    | (!peek<at_retype_by_change> >> own<Slot::AlterAction>)
    | node<Sequence>(t<kADD> >> -t<kCOLUMNS, kCOLUMN> >> in_parens<&Sequence::items>(added_column))
    | (t<kADD> >> -t<kCOLUMN> >> added_column)
    | node<Sequence>(t<kDROP> >> t<kCOLUMNS, kCOLUMN> >> in_parens<&Sequence::items>(node<DropColumn>(into<&DropColumn::column>(dotted_name))))
    | node<DropColumn>(t<kDROP> > -t<kCOLUMN> > if_exists<&DropColumn::if_exists> > into<&DropColumn::column>(dotted_name) > -t<kRESTRICT>)
    | node<RenameTable>(t<kRENAME> >> t<kTO> > into<&RenameTable::to>(table))
    | node<RenameColumn>(t<kRENAME> > -t<kCOLUMN> > into<&RenameColumn::column>(dotted_name) > t<kTO> > into<&RenameColumn::to>(identifier))
    | node<RetypeColumn>(
        ( (t<kALTER> >> -t<kCOLUMN> >> into<&RetypeColumn::column>(retyped_column | (peek<restates_columns> >> column_definition)))
        | (t<kMODIFY> > -t<kCOLUMN> > into<&RetypeColumn::column>(column_definition))
        | (t<kCHANGE> >> -t<kCOLUMN> >> peek<at_same_name_twice> >> step<skip_token> > into<&RetypeColumn::column>(column_definition)))
        >> step<require_type> >> -(t<kUSING> > into<&RetypeColumn::using_value>(expression)))
    | lone_macro;

constexpr auto definition_def = create_table | create_view | create_schema | drop_objects | alter_table;
// clang-format on

SQLREWRITE_DEFINE(alter_action, definition)

}  // namespace sqlrewrite::detail::grammar
