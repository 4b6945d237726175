// GROUP BY ALL, ORDER BY ALL, positions in GROUP BY, WITH ROLLUP, and HAVING with no groups.
#include "translate/clauses/steps.hpp"

namespace sqlrewrite::detail::translation {
namespace {

bool is_all(Refs keys) { return keys.size() == 1 && starts_with(order_key(keys[0]), "ALL"); }

/// `GROUP BY ()`
bool is_whole_table(Refs keys) { return keys.size() == 1 && is<Tuple>(keys[0]) && as<Tuple>(keys[0])->items.empty(); }

Ref position_of(const Context& context, std::size_t index) {
  return context.sql.number(static_cast<std::int64_t>(index + 1));
}

Refs all_group_keys(const Context& context, const Select& select) {
  if (has_star(select.items)) context.refuse(select.group_by[0], "GROUP BY ALL with *", {}, schema_hint);
  std::vector<Ref> keys;
  for (std::size_t i = 0; i < select.items.size(); ++i) {
    const Ref value = without_alias(select.items[i]);
    if (has_aggregate(value, context.from) || has_window(value) || !contains(value, is<Column>)) continue;
    keys.push_back(is<Column>(value) ? value : position_of(context, i));
  }
  return context.list(keys);
}

/// Always spelt out between dialects, since each key may need its own NULLS FIRST or LAST.
Refs all_order_keys(const Context& context, const Query& query) {
  const Select* select = first_select(query.body);
  if (select == nullptr || has_star(select->items))
    context.refuse(query.order_by[0], "ORDER BY ALL with *", {}, schema_hint);
  if (member_of(query.body, &SetOperation::by_name)) context.refuse(query.body, "ORDER BY ALL of a UNION BY NAME");
  std::vector<Ref> keys;
  for (std::size_t i = 0; i < select->items.size(); ++i)
    keys.push_back(with_key(context, query.order_by[0], position_of(context, i)));
  return context.list(keys);
}

/// A constant is no key on these engines, and changes only the case of no rows.
void replace_positions(const Context& context, Select& select) {
  const bool had_keys = !select.group_by.empty();
  select.group_by = map_list(context, select.group_by, [&](Ref key) -> Ref {
    const Ref value = without_position(context, select.items, key);
    return is<Literal>(key) && !contains(value, is<Column>) ? nullptr : value;
  });
  if (had_keys && select.group_by.empty())
    select.having = context.both(select.having, context.sql.expression("COUNT(*) > 0"));
}

void respell_rollup(const Context& context, Select& select) {
  select.clauses = map_list(context, select.clauses, [&](Ref clause) -> Ref {
    const bool is_cube = starts_with(clause, "WITH CUBE");
    if (!is_cube && !starts_with(clause, "WITH ROLLUP")) return clause;
    const Refs keys =
        map_list(context, select.group_by, [&](Ref key) { return without_position(context, select.items, key); });
    select.group_by = context.list({context.make(Grouping{is_cube ? GroupingKind::Cube : GroupingKind::Rollup, keys})});
    return nullptr;
  });
}

}  // namespace

Ref having_as_where(Context& context, Ref tree) {
  if (!context.source.having_filters_rows) return tree;
  return rewrite_blocks(context, tree, [&](QueryBlock& block) -> Ref {
    const Ref test = std::exchange(block.select.having, nullptr);
    if (test == nullptr || is_grouped(block.select, context.from) || has_aggregate(test, context.from)) return nullptr;
    block.select.where = context.both(block.select.where, inline_aliases(context, block, test));
    return make_block(context, block);
  });
}

Ref lower_grouping(Context& context, Ref tree) {
  const bool translating = context.translates();
  tree = context.edit<Query>(tree, [&](Query& query, Ref) {
    if (is_all(query.order_by) && (translating || context.lacks(Ability::OrderByAll)))
      query.order_by = all_order_keys(context, query);
  });
  return context.edit<Select>(tree, [&](Select& select, Ref) {
    if (select.group_by.empty()) return;
    const auto aggregates = [&](Ref item) { return has_aggregate(item, context.from); };
    // Engines disagree on whether a constant is a key.
    const auto is_fixed = [&](Ref item) { return !contains(item, is<Column, Star>) && !aggregates(item); };
    if (is_all(select.group_by) &&
        (context.lacks(Ability::GroupByAll) ||
         (translating && !has_star(select.items) && std::ranges::any_of(select.items, is_fixed))))
      select.group_by = all_group_keys(context, select);
    if (context.lacks(Ability::GroupByPosition)) replace_positions(context, select);
    if (is_whole_table(select.group_by) && translating && std::ranges::any_of(select.items, aggregates))
      select.group_by = {};
    if (translating) respell_rollup(context, select);
  });
}

}  // namespace sqlrewrite::detail::translation
