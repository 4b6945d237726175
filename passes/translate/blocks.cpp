#include "translate/blocks.hpp"

#include <algorithm>

namespace sqlrewrite::detail::translation {
namespace {

bool reads_name(const Dialect& dialect, Ref expression, const Name& name) {
  bool found = false;
  std::unordered_set<Ref> seen;
  walk(expression, [&](Ref node) {
    found = found || (is<Column>(node) && dialect.same_name(as<Column>(node)->path.back(), name));
    return !found && !is_query(node) && seen.insert(node).second;
  });
  return found;
}

Ref inline_aliases_in(const Context& context, Refs items, Ref expression, bool in_aggregate) {
  const auto change = [&](Ref node) {
    if (!in_aggregate && combines_rows(node, context.from)) return inline_aliases_in(context, items, node, true);
    const Name* name = bare_name(node);
    if (name == nullptr || context.shadowed_columns.contains(node->span.begin)) return node;
    const auto names_it = [&](Ref item) { return is<Alias>(item) && context.from.same_name(item_name(item), *name); };
    const auto item = std::ranges::find_if(items, names_it);
    if (item == items.end()) return node;
    const Ref value = without_alias(*item);
    if (context.source_scoping.aliases.select != AliasRank::First && reads_name(context.from, value, *name)) {
      if (in_aggregate || (!has_aggregate(value, context.from) && !has_window(value))) return node;
    }
    if (is_volatile(value)) context.refuse(node, "this use of an alias", "its random value would be computed again");
    return value;
  };
  const auto enter = [&](Ref node) {
    return !is_query(node) && !is<Lambda, Exists>(node) && (in_aggregate || !combines_rows(node, context.from));
  };
  return rewrite(context.arena, expression, change, enter);
}

}  // namespace

Ref block_select(Ref node) {
  const auto* query = as<Query>(node);
  const Ref body = query != nullptr ? query->body : node;
  return is<Select>(body) ? body : nullptr;
}

Ref make_block(const Context& context, const QueryBlock& block) {
  Query query = block.query;
  const Span span = block.node != nullptr ? block.node->span : Span{};
  query.body = context.make(block.select, block.node != nullptr ? block_select(block.node)->span : span);
  const bool is_bare = query.with.empty() && query.order_by.empty() && query.limit == nullptr && query.clauses.empty();
  return is_bare ? query.body : context.make(query, span);
}

Ref rewrite_blocks(const Context& context, Ref tree, const std::function<Ref(QueryBlock&)>& change) {
  const auto inner = [&](Ref child) {
    return contains(child, is<Select>) ? rewrite_blocks(context, child, change) : child;
  };
  const auto visit = [&](Ref node) {
    const Ref body = block_select(node);
    if (body == nullptr) return node;
    const Ref select = map_children(context.arena, body, inner);
    node = node == body
               ? select
               : map_children(context.arena, node, [&](Ref child) { return child == body ? select : inner(child); });
    QueryBlock block{*as<Select>(select), is<Query>(node) ? *as<Query>(node) : Query{}, node, body};
    const Ref changed = change(block);
    return changed != nullptr ? changed : node;
  };
  return rewrite(context.arena, tree, visit, [](Ref node) { return block_select(node) == nullptr; });
}

Ref rewrite_expression(const Context& context, Ref expression, const std::function<Ref(Ref)>& change) {
  if (expression == nullptr) return nullptr;
  return rewrite(context.arena, expression, change,
                 [](Ref node) { return !is_query(node) && !is<Lambda, Exists>(node); });
}

Refs map_list(const Context& context, Refs nodes, const std::function<Ref(Ref)>& change) {
  std::vector<Ref> changed;
  for (const Ref node : nodes) {
    if (const Ref result = change(node)) changed.push_back(result);
  }
  return std::equal(nodes.begin(), nodes.end(), changed.begin(), changed.end()) ? nodes : context.arena.list(changed);
}

Refs appended(const Context& context, Refs nodes, Ref last) {
  std::vector<Ref> longer = to_vector(nodes);
  longer.push_back(last);
  return context.arena.list(longer);
}

Ref with_key(const Context& context, Ref order, Ref key) {
  if (key == order_key(order)) return order;
  Order changed = is<Order>(order) ? *as<Order>(order) : Order{};
  changed.key = key;
  return context.make(changed, order->span);
}

std::vector<Ref> conjuncts(Ref condition) {
  std::vector<Ref> found;
  if (condition == nullptr) return found;
  walk(condition, [&](Ref node) {
    const auto* binary = as<Binary>(without_parens(node));
    const bool splits = binary != nullptr && binary->op == BinaryOp::And;
    if (!splits) found.push_back(without_parens(node));
    return splits;
  });
  return found;
}

bool has_star(Refs items) { return std::ranges::any_of(items, is<Star>); }

std::optional<std::size_t> item_index(const Context& context, Refs items, Ref key) {
  if (const std::optional<std::int64_t> position = is<Literal>(key) ? integer_value(key) : std::nullopt) {
    const auto count = static_cast<std::size_t>(*position);
    return count >= 1 && count <= items.size() && !has_star(items.first(count)) ? std::optional(count - 1)
                                                                                : std::nullopt;
  }
  const Name* name = bare_name(key);
  auto found = std::ranges::find_if(
      items, [&](Ref item) { return name != nullptr && context.from.same_name(item_name(item), *name); });
  if (found == items.end())
    found = std::ranges::find_if(items, [&](Ref item) { return equal(without_alias(item), key); });
  return found != items.end() ? std::optional(static_cast<std::size_t>(found - items.begin())) : std::nullopt;
}

Ref inline_aliases(const Context& context, Refs items, Ref expression) {
  return expression != nullptr ? inline_aliases_in(context, items, expression, false) : nullptr;
}

Ref key_value(const Context& context, Refs items, Ref key) {
  if (const std::optional<std::size_t> index = item_index(context, items, key)) return without_alias(items[*index]);
  if (is<Literal>(key) && integer_value(key)) context.refuse(key, "a position among the columns of *", {}, schema_hint);
  return inline_aliases(context, items, key);
}

Ref derived_table(Context& context, Ref query, Refs columns) {
  return context.make(Source{is<Subquery>(query) ? query : context.make(Subquery{query}), context.fresh("q"), columns});
}

Ref select_all_from(Context& context, Ref query) {
  return context.make(
      Select{context.arena.list({context.make(Star{})}), context.arena.list({derived_table(context, query)})});
}

Ref with_first_items(const Context& context, Ref query, Refs items) {
  const Select* first = first_select(query);
  const auto change = [&](Ref node) {
    if (as<Select>(node) != first) return node;
    return context.with(node, &Select::items, items);
  };
  return rewrite(context.arena, query, change, [](Ref node) { return is<Query, Subquery, SetOperation>(node); });
}

std::optional<std::vector<Name>> name_columns(Context& context, Ref& query) {
  const Select* select = first_select(query);
  if (select == nullptr || has_star(select->items)) return std::nullopt;
  std::vector<Name> names;
  std::unordered_set<std::string> seen;
  const Refs items = map_list(context, select->items, [&](Ref item) {
    const Name name = item_name(item);
    names.push_back(!name.empty() && seen.insert(context.to.name_key(name)).second ? name : context.fresh("c"));
    return names.back() == name ? item : context.sql.alias(without_alias(item), names.back());
  });
  if (items.data() != select->items.data()) query = with_first_items(context, query, items);
  return names;
}

Ref named(const Context& context, Ref value, const Name& name) {
  return name.empty() || item_name(value) == name ? value : context.sql.alias(value, name);
}

Ref table_of(Context& context, Ref subquery, std::size_t width, std::vector<Ref>& columns) {
  const Select* select = first_select(subquery);
  // BigQuery writes `(a, b) IN (SELECT (c, d) ...)`.
  if (const auto* whole = as<Subquery>(subquery); whole != nullptr && is<Select>(whole->query) &&
                                                  select->group_by.empty() && select->items.size() == 1 &&
                                                  is<Tuple>(select->items[0]) && width > 1) {
    subquery = with_first_items(context, subquery, as<Tuple>(select->items[0])->items);
    select = first_select(subquery);
  }
  if (select != nullptr && !has_star(select->items) && select->items.size() != width)
    context.refuse(subquery, "a comparison with a subquery of another number of columns");
  std::vector<Ref> definitions;
  for (std::size_t i = 0; i < width; ++i) {
    const Name name = context.fresh("c");
    definitions.push_back(context.make(ColumnDef{name}));
    columns.push_back(context.sql.column(name));
  }
  return derived_table(context, subquery, context.arena.list(definitions));
}

std::unordered_set<Ref> filters_in(Ref tree) {
  std::unordered_set<Ref> filters;
  walk(tree, [&](Ref node) {
    const Ref where = is<Select>(node)   ? as<Select>(node)->where
                      : is<Delete>(node) ? as<Delete>(node)->where
                      : is<Update>(node) ? as<Update>(node)->where
                                         : nullptr;
    std::vector<Ref> tests{where};
    while (!tests.empty()) {
      const Ref test = without_parens(tests.back());
      tests.pop_back();
      const auto* binary = as<Binary>(test);
      if (binary != nullptr && (binary->op == BinaryOp::And || binary->op == BinaryOp::Or))
        tests.insert(tests.end(), {binary->left, binary->right});
      if (test != nullptr) filters.insert(test);
    }
    return true;
  });
  return filters;
}

}  // namespace sqlrewrite::detail::translation
