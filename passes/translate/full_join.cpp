// FULL JOIN as a left join and the right side's other rows.
//
//     FROM a FULL JOIN b ON c
//     FROM a LEFT JOIN b ON c  UNION ALL  FROM a RIGHT JOIN b ON c WHERE NOT EXISTS (SELECT 1 FROM a WHERE c)
#include <algorithm>

#include "translate/steps.hpp"

namespace sqlrewrite::detail::translation {
namespace {

bool has_kind(Ref join, JoinKind kind) { return is<Join>(join) && as<Join>(join)->kind == kind; }
bool is_full_join(Ref node) { return has_kind(node, JoinKind::Full); }

bool has_full_join(Ref item) { return is<Joined>(item) && std::ranges::any_of(as<Joined>(item)->joins, is_full_join); }

/// The condition under which a row of the left side matches, for use inside a subquery on that side.
Ref match_condition(const Context& context, Ref node) {
  const Join& join = *as<Join>(node);
  if (join.natural || (join.on == nullptr && source_name(join.source).empty())) context.refuse(node, "this FULL JOIN");
  if (join.on != nullptr) return join.on;
  const Refs tests = map_list(context, join.using_columns, [&](Ref column) {
    return context.sql.binary(column, BinaryOp::Equal, context.sql.column(source_name(join.source), item_name(column)));
  });
  return context.sql.chain(BinaryOp::And, tests);
}

/// Selects with no FULL JOIN that together give the rows of `select`, which has no grouping.
void split_full_joins(const Context& context, const Select& select, std::vector<Ref>& branches) {
  const auto item = std::ranges::find_if(select.from, has_full_join);
  if (item == select.from.end()) {
    branches.push_back(context.make(select));
    return;
  }
  if (branches.size() > 64) context.refuse(*item, "so many FULL JOINs in one query");
  const Joined& joined = *as<Joined>(*item);
  std::size_t last = joined.joins.size() - 1;
  while (!is_full_join(joined.joins[last]) && !has_kind(joined.joins[last], JoinKind::Right)) --last;
  const Ref join = joined.joins[last];
  const auto with_joins = [&](const std::vector<Ref>& joins) {
    Select changed = select;
    const Ref chain = context.make(Joined{joined.first, context.arena.list(joins)});
    changed.from = map_list(context, select.from, [&](Ref other) { return other == *item ? chain : other; });
    return changed;
  };
  std::vector<Ref> joins = to_vector(joined.joins);
  joins[last] = context.with(join, &Join::kind, is_full_join(join) ? JoinKind::Left : JoinKind::Inner);
  split_full_joins(context, with_joins(joins), branches);

  // In the other rows the whole left side is NULL, so any part of its rows will do there.
  joins[last] = context.with(join, &Join::kind, JoinKind::Right);
  for (std::size_t i = 0; i < last; ++i) {
    if (is_full_join(joins[i])) joins[i] = context.with(joins[i], &Join::kind, JoinKind::Left);
  }
  const Ref left = last == 0 ? joined.first : context.make(Joined{joined.first, joined.joins.first(last)});
  std::vector<Ref> matches;
  split_full_joins(
      context,
      {context.arena.list({context.sql.number(1)}), context.arena.list({left}), match_condition(context, join)},
      matches);
  Select unmatched = with_joins(joins);
  for (const Ref match : matches) {
    unmatched.where =
        context.sql.chain(BinaryOp::And, {unmatched.where, context.sql.negate(context.make(Exists{match}))});
  }
  split_full_joins(context, unmatched, branches);
}

Ref union_of_branches(const Context& context, const Select& select) {
  std::vector<Ref> branches;
  split_full_joins(context, select, branches);
  Ref all = branches[0];
  for (const Ref branch : Refs(branches).subspan(1)) all = context.make(SetOperation{all, SetOp::Union, true, branch});
  return all;
}

/// The union selects each input column that the block reads, and the block then reads the union.
Ref over_union(Context& context, QueryBlock& block) {
  Select& select = block.select;
  const std::vector<Ref> sources = sources_of(select.from);
  std::vector<Ref> inputs;
  const auto input = [&](Ref column) {
    auto found = std::ranges::find_if(inputs, [&](Ref item) { return equal(without_alias(item), column); });
    if (found == inputs.end()) found = inputs.insert(inputs.end(), context.sql.alias(column, context.fresh("c")));
    return context.sql.column(item_name(*found));
  };
  const auto is_own = [&](Ref node) {
    const auto* column = as<Column>(node);
    const auto qualifies = [&](Ref source) {
      return context.to.same_name(source_name(source), column->path[column->path.size() - 2]);
    };
    return column != nullptr && column->path.size() > 1 && std::ranges::any_of(sources, qualifies);
  };
  const auto outside = [&](Ref expression) {
    return rewrite_expression(context, expression, [&](Ref node) {
      if (is<Subquery, Exists>(node))
        return context.rewrite(node, [&](Ref part) { return is_own(part) ? input(part) : part; });
      return is<Column>(node) ? input(node) : node;
    });
  };
  const Refs items = select.items;
  const auto resolved = [&](Ref expression) { return outside(inline_aliases(context, items, expression)); };
  select.items = map_list(context, items, [&](Ref item) { return named(context, outside(item), item_name(item)); });
  select.group_by = map_list(context, select.group_by, resolved);
  select.having = resolved(select.having);
  select.windows = map_list(context, select.windows, outside);
  block.query.order_by = map_list(context, block.query.order_by, [&](Ref order) {
    const Ref key = order_key(order);
    return is<Literal>(key) ? order : with_key(context, order, outside(key_value(context, items, key)));
  });
  if (inputs.empty()) inputs.push_back(context.sql.alias(context.sql.number(1), context.fresh("c")));
  const Ref rows = union_of_branches(context, {context.arena.list(inputs), select.from, select.where});
  select.from = context.arena.list({derived_table(context, rows)});
  select.where = nullptr;
  return make_block(context, block);
}

Ref without_full_joins(Context& context, QueryBlock& block) {
  Select& select = block.select;
  if (std::ranges::none_of(select.from, has_full_join)) return nullptr;
  const auto merges = [](Ref node) { return is<Join>(node) && !as<Join>(node)->using_columns.empty(); };
  const bool is_plain = !is_grouped(select, context.from) && !select.distinct && block.query.order_by.empty() &&
                        std::ranges::none_of(select.items, has_window);
  // With USING, a right join lists the columns of * in another order.
  if (has_star(select.items) &&
      (!is_plain || std::ranges::any_of(select.from, [&](Ref item) { return contains(item, +merges, false); }))) {
    context.refuse(select.from[0], "FULL JOIN with *", "the columns are not known", schema_hint);
  }
  if (!is_plain) return over_union(context, block);
  block.query.body = union_of_branches(context, select);
  return is<Query>(block.node) ? context.make(block.query, block.node->span) : block.query.body;
}

/// PostgreSQL needs a condition that it can hash or merge. Arrays compare NULLs as equal, but only arrays of one type:
/// each CASE gives its side the common type, and is gone before the join is planned.
Ref with_hashable_condition(const Context& context, Ref node) {
  if (!is_full_join(node)) return node;
  Join join = *as<Join>(node);
  std::vector<Ref> tests = conjuncts(join.on);
  bool changed = false;
  for (Ref& test : tests) {
    const auto* binary = as<Binary>(test);
    if (binary == nullptr || binary->op != BinaryOp::NotDistinct) continue;
    test =
        context.sql.expression("ARRAY[CASE WHEN TRUE THEN @a ELSE @b END] = ARRAY[CASE WHEN TRUE THEN @b ELSE @a END]",
                               {{"a", binary->left}, {"b", binary->right}});
    changed = true;
  }
  join.on = context.sql.chain(BinaryOp::And, tests);
  return changed ? context.make(join, node->span) : node;
}

bool has_plain_equality(Ref node) {
  const std::vector<Ref> tests = conjuncts(is<Join>(node) ? as<Join>(node)->on : nullptr);
  return std::ranges::any_of(tests, [](Ref test) {
    const auto* binary = as<Binary>(test);
    return binary != nullptr && binary->op == BinaryOp::Equal && !is_constant(binary->left) &&
           !is_constant(binary->right);
  });
}

}  // namespace

Ref lower_full_joins(Context& context, Ref tree) {
  const bool is_native = context.has(Ability::FullJoin);
  if ((is_native && context.has(Ability::FullJoinOnNullSafeEquality)) || !contains(tree, is_full_join)) return tree;
  if (is_native) {
    tree = context.rewrite(
        tree, [&](Ref node) { return has_plain_equality(node) ? node : with_hashable_condition(context, node); });
    return rewrite_blocks(context, tree, [&](QueryBlock& block) {
      const auto is_unplannable = [](Ref node) {
        const Ref on = is_full_join(node) ? as<Join>(node)->on : nullptr;
        return on != nullptr && contains(on, is<Column>) && !contains(on, is<Macro>) && !has_plain_equality(node);
      };
      const auto has_one = [&](Ref item) {
        return is<Joined>(item) && std::ranges::any_of(as<Joined>(item)->joins, is_unplannable);
      };
      return std::ranges::any_of(block.select.from, has_one) ? without_full_joins(context, block) : nullptr;
    });
  }
  tree = rewrite_blocks(context, tree, [&](QueryBlock& block) { return without_full_joins(context, block); });
  // MySQL would read FULL as an alias, and run an inner join.
  walk(tree, [&](Ref node) {
    if (is_full_join(node)) context.refuse(node, "a FULL JOIN in parentheses");
    return true;
  });
  return tree;
}

}  // namespace sqlrewrite::detail::translation
