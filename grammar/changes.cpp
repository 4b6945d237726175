// INSERT, UPDATE, DELETE and MERGE.
#include "rules.hpp"

namespace sqlrewrite::detail::grammar {
namespace {

bool at_assignment_hole(It at, const State& state) { return at_macro(at, state) && at[1].id != Equals; }

/// Past the table's name, with any dashes in it; `at` itself if there is no name.
It after_table(It at, const State& state) {
  if (!state[at].name) return at;
  for (++at; among<Dot, Minus>(at) && at[1].id != End;) at += 2;
  return at;
}

// INTO and FROM may be left out, where what follows the table leaves no doubt.
bool at_inserted_table(It at, const State& state) {
  const It next = after_table(at, state);
  return next != at && among<LParen, kSELECT, kVALUES, kWITH, kSET>(next);
}

bool at_deleted_table(It at, const State& state) {
  It next = after_table(at, state);
  if (next == at) return false;
  if (state.syntax.delete_using == "FROM") return true;
  if (next->id == kAS) ++next;
  return (state[next].name ? next + 1 : next)->id == kWHERE;
}

// A plain table stays a Table, as passes make it.
bool read_target(It& at, State& state, Ref& target) {
  if (!run(from_item, at, state, target)) return false;
  const auto* plain = as<Source>(target);
  if (plain != nullptr && plain->alias.empty() && plain->clauses.empty() && is<Table, Macro>(plain->relation))
    target = plain->relation;
  return true;
}
constexpr Reader<read_target, Ref> change_target{"a table"};

// PostgreSQL assigns to elements and slices too.
bool at_element(It at, const State& state) { return state[at].name && after_path(at, state)->id == LBracket; }

// clang-format off
template <auto Member>
constexpr auto after_verb = clauses<Member, Slot::AfterVerb, Place::AfterVerb>;
template <auto Member>
constexpr auto before_sources = clauses<Member, Slot::BeforeSources, Place::BeforeSources>;

constexpr auto assigned = (peek<at_element> >> operand<Precedence::Suffix>) | column;

constexpr auto insert_statement = node<Insert>(t<kINSERT> >> after_verb<&Insert::clauses> >> (means<kOVERWRITE, &Insert::overwrite> | &t<kINTO> | peek<at_inserted_table>) > -t<kINTO> > -t<kTABLE>
    > into<&Insert::table>(table) > clauses<&Insert::clauses, Slot::BeforeRows, Place::BeforeAlias>
    > -(peek<at_list> >> in_parens<&Insert::columns>(assigned))
    > clauses<&Insert::clauses, Slot::BeforeRows, Place::BeforeAlias>
    > (some_clauses<&Insert::clauses, Slot::AfterChange> | into<&Insert::query>(query)) > clauses<&Insert::clauses, Slot::AfterChange>);

constexpr auto update_statement = node<Update>(t<kUPDATE> > after_verb<&Update::clauses> > into<&Update::target>(change_target)
    > t<kSET> > into<&Update::assignments>(list(assignment)) > before_sources<&Update::clauses>
    > -(t<kFROM> > into<&Update::from>(list(from_item))) > -(t<kWHERE> > into<&Update::where>(expression))
    > clauses<&Update::clauses, Slot::AfterChange>);

constexpr auto delete_statement = node<Delete>(t<kDELETE> >> after_verb<&Delete::clauses> >> (t<kFROM> | peek<at_deleted_table>)
    > into<&Delete::target>(change_target) > before_sources<&Delete::clauses>
    > -(t<kUSING, kFROM> > into<&Delete::using_sources>(list(from_item))) > -(t<kWHERE> > into<&Delete::where>(expression))
    > clauses<&Delete::clauses, Slot::AfterChange>);

constexpr auto merge_statement = node<Merge>(t<kMERGE> > after_verb<&Merge::clauses> > -t<kINTO> > into<&Merge::target>(change_target)
    > t<kUSING> > into<&Merge::source>(from_item) > t<kON> > into<&Merge::on>(expression)
    > into<&Merge::whens>(many(merge_when)) > clauses<&Merge::clauses, Slot::AfterChange>);

constexpr auto whole_row = single((&t<Asterisk> >> primary) | (&t<kROW> >> keyword));

}  // namespace

constexpr auto assignment_def = (peek<at_assignment_hole> >> lone_macro) | node<Assignment>(
    into<&Assignment::column>(assigned | parenthesized | parameter) >> t<Equals, Walrus> > into<&Assignment::value>(expression));

constexpr auto merge_when_def = lone_macro | node<MergeWhen>(t<kWHEN>
    > (t<kMATCHED> | (t<kNOT> > means<kMATCHED, &MergeWhen::match, MergeMatch::NotMatched>
        > -(t<kBY> > (t<kTARGET> | means<kSOURCE, &MergeWhen::match, MergeMatch::NotMatchedBySource>))))
    > -(t<kAND> > into<&MergeWhen::condition>(expression)) > t<kTHEN>
    > ( (t<kUPDATE> > t<kSET> > (into<&MergeWhen::assignments>(whole_row) | into<&MergeWhen::assignments>(list(assignment))))
      | (means<kINSERT, &MergeWhen::action, MergeAction::Insert> > -in_parens<&MergeWhen::columns>(column)
          > ((t<kVALUES> > in_parens<&MergeWhen::values>(expression)) | into<&MergeWhen::values>(whole_row)))
      | means<kDELETE, &MergeWhen::action, MergeAction::Delete>
      | (t<kDO> > means<kNOTHING, &MergeWhen::action, MergeAction::Nothing>)));

constexpr auto change_def = insert_statement | update_statement | delete_statement | merge_statement;
// clang-format on

SQLREWRITE_DEFINE(assignment, merge_when, change)

}  // namespace sqlrewrite::detail::grammar
