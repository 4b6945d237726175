// LIMIT and TOP in each other's place, and WITH TIES as a rank.
#include <utility>

#include "translate/steps.hpp"

namespace sqlrewrite::detail::translation {
namespace {

/// `LIMIT ALL` and `LIMIT NULL`; on SQLite also a negative count.
bool is_no_limit(Ref count) {
  return count == nullptr || (is<Literal>(count) && as<Literal>(count)->kind == LiteralKind::Null) ||
         integer_value(count).value_or(0) < 0;
}

Ref from_top_and_ties(Context& context, QueryBlock& block) {
  const bool moves = block.select.top != nullptr && context.has_limit();
  if (moves) {
    const Ref top = std::exchange(block.select.top, nullptr);
    block.query.limit = context.with(top, &Limit::count, without_parens(as<Limit>(top)->count));
  }
  const auto* limit = as<Limit>(block.query.limit);
  if (limit != nullptr && limit->with_ties && context.lacks(Ability::LimitWithTies) && limit->offset == nullptr &&
      !limit->percent && !block.select.distinct && block.select.distinct_on.empty() &&
      block.select.qualify == nullptr) {
    const Refs order = map_list(context, block.query.order_by, [&](Ref key) {
      return with_key(context, key, key_value(context, block.select.items, order_key(key)));
    });
    block.select.qualify =
        context.sql.expression("RANK() OVER (ORDER BY @order) <= @count", {{"order", order}, {"count", limit->count}});
    block.query.limit = nullptr;
    return make_block(context, block);
  }
  return moves ? make_block(context, block) : nullptr;
}

Ref without_empty_limit(const Context& context, Ref node) {
  const auto* query = as<Query>(node);
  const auto* limit = query != nullptr ? as<Limit>(query->limit) : nullptr;
  if (limit == nullptr || !is_no_limit(limit->count)) return node;
  return context.with(node, &Query::limit,
                      limit->offset != nullptr ? context.make(Limit{nullptr, limit->offset}) : nullptr);
}

Ref to_top(Context& context, Ref node) {
  if (!is<Query>(node) || !is<Limit>(as<Query>(node)->limit)) return node;
  Query query = *as<Query>(node);
  if (!is<Select>(query.body)) query.body = select_all_from(context, query.body);
  if (as<Limit>(query.limit)->offset == nullptr) {
    query.body = context.with(query.body, &Select::top, std::exchange(query.limit, nullptr));
  } else if (query.order_by.empty()) {
    query.order_by = context.arena.list({context.make(Order{context.sql.expression("(SELECT NULL)")})});
  } else if (query.body == as<Query>(node)->body) {
    return node;
  }
  return context.make(query, node->span);
}

/// The rows of a subquery have no order, so an ORDER BY with no limit says nothing there.
Ref without_idle_order(const Context& context, Ref node) {
  const auto* query = as<Query>(node);
  if (query == nullptr || query->order_by.empty() || query->limit != nullptr || !query->clauses.empty()) return node;
  if (is<Select>(query->body) && as<Select>(query->body)->top != nullptr) return node;
  Query changed = *query;
  changed.order_by = {};
  return changed.with.empty() ? changed.body : context.make(changed, node->span);
}

}  // namespace

Ref lower_limits(Context& context, Ref tree) {
  if (!contains(tree, is<Limit>)) return tree;
  tree = context.rewrite(tree, [&](Ref node) { return without_empty_limit(context, node); });
  return rewrite_blocks(context, tree, [&](QueryBlock& block) { return from_top_and_ties(context, block); });
}

Ref lower_top(Context& context, Ref tree) {
  if (context.has_limit() && context.has(Ability::LimitInSubqueryOfIn)) return tree;
  return context.rewrite(tree, [&](Ref node) {
    if (const auto* in = as<In>(node);
        in != nullptr && is<Subquery>(in->set) && context.lacks(Ability::LimitInSubqueryOfIn)) {
      const auto* query = as<Query>(as<Subquery>(in->set)->query);
      if (query == nullptr || query->limit == nullptr) return node;
      return context.make(In{in->operand, in->negated, context.make(Subquery{select_all_from(context, in->set)})},
                          node->span);
    }
    if (!context.has_limit() && is<Subquery, Exists, Cte, CreateView>(node)) {
      return map_children(context.arena, node, [&](Ref child) { return without_idle_order(context, child); });
    }
    return !context.has_limit() ? to_top(context, node) : node;
  });
}

}  // namespace sqlrewrite::detail::translation
