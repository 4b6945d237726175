// The last step: whatever no lowering has replaced, and the target lacks, is refused.
#include "translate/clauses/steps.hpp"

namespace sqlrewrite::detail::translation {
namespace {

/// The first words of a Clause, such as `FOR UPDATE`.
std::string clause_name(Ref clause) {
  std::string name;
  const Refs parts = member_of(clause, &Clause::parts);
  for (const Ref part : parts.first(std::min<std::size_t>(parts.size(), 3))) {
    const std::string_view word = is<Keyword>(part)                ? as<Keyword>(part)->text
                                  : name.empty() && is<Call>(part) ? as<Call>(part)->name[0].text
                                                                   : "";
    if (word.empty()) break;
    name.append(name.empty() ? "" : " ").append(word);
  }
  return name.empty() ? "this clause" : name;
}

class SupportCheck {
 public:
  explicit SupportCheck(const Context& context) : context_(context) {}

  void check(Ref node) {
    node_ = node;
    if (const auto* clause = as<Clause>(node)) {
      // One with no place comes from the target's own templates, and a table in quotes is a string anywhere.
      if (!node->span.empty() && !starts_with(node, "'") && (!accepts(context_.to, node) || !fits_place(node)))
        context_.refuse(node, clause_name(node));
      // SQLite's OR REPLACE deletes the row, and DuckDB's updates it.
      need_relative(clause->place == Place::AfterVerb, clause_name(node));
    } else if (const auto* join = as<Join>(node)) {
      check_join(*join);
    } else if (const auto* source = as<Source>(node)) {
      check_source(*source);
    } else if (const auto* call = as<Call>(node)) {
      need(call->filter != nullptr, Ability::AggregateFilter, "FILTER on this aggregate");
      need(!call->order_by.empty(), Ability::AggregateOrder, "ORDER BY in an aggregate");
      need(call->nulls == NullTreatment::Ignore, Ability::IgnoreNulls, "IGNORE NULLS");
      need(call->distinct && call->over != nullptr, Ability::DistinctWindows, "DISTINCT in a window function");
      need_relative(is_call(node, "any_value") && !call->order_by.empty(), "ANY_VALUE in an order");
      need_relative(
          std::ranges::any_of(call->arguments,
                              [](Ref one) { return !one->span.empty() && !member_of(one, &Star::qualifier).empty(); }),
          "a table's whole row in a function");
      need(call->distinct && is_call(node, "string_agg"), Ability::AggregateOrder, "DISTINCT in STRING_AGG");
      const bool counts_tuples = is_call(node, "count") && std::ranges::any_of(call->arguments, is<Tuple>);
      need(counts_tuples && context_.lacks(Ability::WholeRows), Ability::Structs, "a count of tuples");
      check_call_clauses(*call);
    } else if (const auto* select = as<Select>(node)) {
      if (select->items.empty() && !context_.to.syntax().has(Feature::EmptySelect))
        context_.refuse(node, "a SELECT with no columns");
    } else if (const auto* table = as<Table>(node)) {
      need_relative(std::ranges::any_of(table->path, &Name::empty), "a table's name with no schema between its dots");
    } else if (const auto* frame = as<Frame>(node)) {
      need(frame->unit == FrameUnit::Groups, Ability::GroupsFrames, "a GROUPS frame");
      need(frame->unit == FrameUnit::Range && has_offset(*frame), Ability::RangeOffsets,
           "a RANGE frame with an offset");
    } else if (const auto* limit = as<Limit>(node)) {
      need(limit->with_ties, Ability::LimitWithTies, "WITH TIES");
      const auto is_computed = [](Ref count) { return count != nullptr && !is<Literal, Parameter, Macro>(count); };
      need(is_computed(limit->count) || is_computed(limit->offset), Ability::ComputedLimits,
           "a limit that is computed");
      need_relative(limit->percent, "a limit in percent");
    } else if (const auto* operation = as<SetOperation>(node)) {
      need(operation->all && operation->op != SetOp::Union, Ability::IntersectAll, "INTERSECT ALL or EXCEPT ALL");
    } else if (const auto* query = as<Query>(node)) {
      need_relative(!std::ranges::all_of(query->with, is<Cte, Macro>), "an expression in WITH");
      if (query->recursive && context_.target.recursion == Recursion::None) context_.refuse(node, "a recursive query");
    } else if (const auto* cte = as<Cte>(node)) {
      need(!cte->columns.empty(), Ability::CteColumnLists, "a list of names for the columns of *");
      need_relative(!is_query(cte->query) && !is<Macro>(cte->query), "a CTE that is no query");
    } else if (const auto* star = as<Star>(node)) {
      need(star->operand != nullptr && context_.lacks(Ability::WholeRows), Ability::Structs, "the fields of a struct");
    } else if (const auto* update = as<Update>(node)) {
      const UpdateForm form = context_.target.update;
      if (!update->from.empty() && form != UpdateForm::From && form != UpdateForm::TargetInFrom)
        context_.refuse(node, "UPDATE with FROM");
    } else if (const auto* assignment = as<Assignment>(node)) {
      need_relative(!is<Column, Tuple, Paren, Macro, Parameter>(assignment->column), "an assignment to an element");
    } else if (const auto* insert = as<Insert>(node)) {
      need_relative(insert->overwrite, "INSERT OVERWRITE");
      need_relative(!std::ranges::all_of(insert->columns, is<Column, Macro>), "an INSERT into an element");
    } else {
      check_other(node);
    }
  }

 private:
  void need(bool used, Ability ability, std::string_view construct) const {
    if (used && context_.lacks(ability)) context_.refuse(node_, construct);
  }
  /// For what only engines of one family have in common.
  void need_relative(bool used, std::string_view construct) const {
    if (used && !context_.between_relatives()) context_.refuse(node_, construct);
  }

  /// A clause of a query may read like one that the target has elsewhere, as FORMAT does.
  bool fits_place(Ref clause) const {
    const Place place = as<Clause>(clause)->place;
    if (place == Place::Other || place > Place::AfterAlias) return true;
    Source source{context_.sql.table(Name{"t"}), Name{"a"}};
    Select select{.items = context_.list({context_.sql.number(1)}),
                  .group_by = context_.list({context_.sql.number(1)})};
    Query query;
    (place >= Place::BeforeAlias  ? source.clauses
     : place >= Place::AfterOrder ? query.clauses
                                  : select.clauses) = context_.list({clause});
    select.from = context_.list({context_.make(source)});
    query.body = context_.make(select);
    return target_reads(context_.make(query));
  }

  bool target_reads(Ref query) const {
    Arena scratch;
    return parse(print(query, context_.to), context_.to, scratch, {MacroMode::Off}).value.has_value();
  }

  void check_call_clauses(const Call& call) const {
    for (const Ref& clause : call.clauses) {
      if (!is<Clause>(clause) || clause->span.empty()) continue;
      Call plain = *as<Call>(context_.sql.call("f", {context_.sql.number(1)}));
      plain.clauses = Refs(&clause, 1);
      if (!target_reads(context_.make(Select{.items = context_.list({context_.make(plain)})})))
        context_.refuse(clause, clause_name(clause));
    }
  }

  void check_join(const Join& join) const {
    need(join.natural, Ability::NaturalJoin, "NATURAL JOIN");
    need(!join.using_columns.empty(), Ability::JoinUsing, "USING");
    need(join.kind == JoinKind::Semi || join.kind == JoinKind::Anti, Ability::SemiJoin, "this semi join");
    need(join.kind == JoinKind::CrossApply || join.kind == JoinKind::OuterApply, Ability::Apply, "APPLY");
    need_relative(join.kind == JoinKind::RightSemi || join.kind == JoinKind::RightAnti, "a right semi join");
    need_relative(join.kind == JoinKind::Positional, "POSITIONAL JOIN");
    need_relative(join.kind == JoinKind::LateralView || join.kind == JoinKind::OuterLateralView, "this LATERAL VIEW");
    for (const Ref modifier : join.modifiers) need_relative(true, print(modifier, context_.from) + " JOIN");
  }

  void check_source(const Source& source) const {
    need(source.lateral, Ability::Lateral, "LATERAL");
    // Its number counts rows on one engine and percent on another.
    need_relative(std::ranges::any_of(source.clauses, [](Ref clause) { return starts_with(clause, "TABLESAMPLE"); }),
                  "TABLESAMPLE");
    need(!source.columns.empty() && is<Table>(source.relation), Ability::TableColumnLists,
         "a list of names for a table's columns");
    need(!source.columns.empty(), Ability::DerivedColumnLists, "this list of column names");
    need_relative(is<Literal, Parameter>(source.relation), "a file or variable as a table");
    need_relative(source.ordinality && context_.target.unnest != UnnestForm::ColumnList, "WITH ORDINALITY");
  }

  void check_other(Ref node) const {
    need(is<Grouping>(node), Ability::GroupingSets, "ROLLUP, CUBE or GROUPING SETS");
    if (is<Merge>(node) && context_.target.merge == MergeSupport::None) context_.refuse(node, "MERGE");
    need_relative(!member_of(node, &Alias::columns).empty(), "an alias of several columns");
    if (is<TableOperator>(node)) need_relative(true, clause_name(as<TableOperator>(node)->clause));
    const Syntax& syntax = context_.to.syntax();
    if (member_of(node, &Field::colon) && !syntax.has(Feature::ColonPaths))
      context_.refuse(node, "a path with a colon");
    if (is<Paren, Binary, When, Array>(node) && !syntax.has(Feature::NestedAliases)) {
      for_each_child(node, [&](Ref part) { need_relative(is<Alias>(part), "an alias inside an expression"); });
    }
    const Name last = member_of(node, &Column::path).size() > 1 ? item_name(node) : member_of(node, &Field::name);
    need_relative(!last.quoted && is_digits(last.text), "a tuple's field by position");
    if (is<Jinja>(node)) context_.refuse(node, "a Jinja template", {}, "render the model, which expands it");
    if (is<Lambda>(node) && !context_.to.syntax().has(Feature::Lambdas)) context_.refuse(node, "a lambda");
  }

  const Context& context_;
  Ref node_{};
};

}  // namespace

void check_support(const Context& context, Ref tree) {
  SupportCheck support(context);
  std::unordered_set<Ref> inner_clauses;
  walk(tree, [&](Ref node) {
    if (!inner_clauses.contains(node)) support.check(node);
    // A clause is accepted as a whole, with the clauses in its lists.
    if (is<Clause>(node) || inner_clauses.contains(node)) {
      for_each_child(node, [&](Ref part) {
        if (is<Clause, Tuple, Sequence, Call>(part)) inner_clauses.insert(part);
      });
    }
    return true;
  });
}

}  // namespace sqlrewrite::detail::translation
