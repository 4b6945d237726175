// What a join or a correlated count gives for a row that nothing matches.
#include <algorithm>

#include "translate/steps.hpp"

namespace sqlrewrite::detail::translation {
namespace {

/// MySQL, SQLite and Spark take a JOIN with no condition, and a CROSS JOIN with one.
Ref with_stated_condition(const Context& context, Ref node) {
  if (!is<Join>(node)) return node;
  Join join = *as<Join>(node);
  const bool has_condition = join.on != nullptr || !join.using_columns.empty() || join.natural;
  if (join.kind > JoinKind::Cross || has_condition == (join.kind != JoinKind::Cross)) return node;
  if (join.kind == JoinKind::Inner || join.kind == JoinKind::Cross) {
    join.kind = has_condition ? JoinKind::Inner : JoinKind::Cross;
  } else {
    join.on = context.sql.boolean(true);
  }
  return context.make(join, node->span);
}

bool is_outer_join(Ref node) {
  const auto* join = as<Join>(node);
  return join != nullptr &&
         (join->kind == JoinKind::Left || join->kind == JoinKind::Right || join->kind == JoinKind::Full);
}

/// `(SELECT COUNT(*) ...)` as a value becomes `COALESCE((SELECT COUNT(*) ...), 0)`.
Ref with_zero_counts(const Context& context, Ref parent) {
  if (is<Source, In, Quantified, SetOperation, Query, Cte, Subquery, Exists, Insert, CreateTable, CreateView>(parent))
    return parent;
  return map_children(context.arena, parent, [&](Ref node) {
    const auto* select = is<Subquery>(node) ? as<Select>(as<Subquery>(node)->query) : nullptr;
    if (select == nullptr || select->items.size() != 1 || select->where == nullptr || !select->group_by.empty() ||
        select->having != nullptr)
      return node;
    const Ref value = without_alias(select->items[0]);
    return is_call(value, "count") && combines_rows(value, context.from)
               ? context.sql.call("COALESCE", {node, context.sql.number(0)})
               : node;
  });
}

}  // namespace

Ref state_empty_counts(Context& context, Ref tree) {
  if (!context.target.subqueries_lose_counts) return tree;
  return context.rewrite(tree, [&](Ref node) { return with_zero_counts(context, node); });
}

Ref state_null_padding(Context& context, Ref tree) {
  tree = context.rewrite(tree, [&](Ref node) { return with_stated_condition(context, node); });
  const std::string_view setting = context.target.null_padding_query;
  if (setting == context.source.null_padding_query) return tree;
  return rewrite_blocks(context, tree, [&](QueryBlock& block) -> Ref {
    const auto pads = [](Ref item) { return contains(item, is_outer_join, false); };
    const auto item = std::ranges::find_if(block.select.from, pads);
    if (item == block.select.from.end()) return nullptr;
    if (setting.empty()) {
      context.warn(*item, "this outer join will pad with NULL, where by default it pads with zeros and empty texts");
      return nullptr;
    }
    block.query.clauses = appended(context, block.query.clauses, as<Query>(context.sql.statement(setting))->clauses[0]);
    return make_block(context, block);
  });
}

}  // namespace sqlrewrite::detail::translation
