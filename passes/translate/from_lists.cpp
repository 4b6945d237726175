// What a list of tables means by default: how tightly its commas bind, and whether DUAL is a table.
//
//     FROM a, b RIGHT JOIN c ON x    is, on SQLite,    FROM a CROSS JOIN b RIGHT JOIN c ON x
#include <algorithm>

#include "text.hpp"
#include "translate/steps.hpp"

namespace sqlrewrite::detail::translation {
namespace {

/// The items up to the last one that has joins, as one chain.
Refs commas_as_joins(const Context& context, Refs from) {
  std::size_t length = from.size();
  while (length > 1 && !is<Joined>(from[length - 1])) --length;
  if (length < 2) return from;
  Ref first = nullptr;
  std::vector<Ref> joins;
  for (const Ref item : from.first(length)) {
    const Joined chain = is<Joined>(item) ? *as<Joined>(item) : Joined{item};
    if (first != nullptr) joins.push_back(context.make(Join{JoinKind::Cross, chain.first}));
    if (first == nullptr) first = chain.first;
    joins.insert(joins.end(), chain.joins.begin(), chain.joins.end());
  }
  std::vector<Ref> items = to_vector(from.subspan(length - 1));
  items[0] = context.make(Joined{first, context.arena.list(joins)});
  return context.arena.list(items);
}

bool keeps_right_rows(Ref item) {
  const auto keeps = [](Ref link) {
    return is<Join>(link) && (as<Join>(link)->kind == JoinKind::Right || as<Join>(link)->kind == JoinKind::Full);
  };
  return is<Joined>(item) && std::ranges::any_of(as<Joined>(item)->joins, keeps);
}

/// A right or full join must not take in the items before its own, so that one goes first.
Refs right_join_first(const Context& context, const Select& select) {
  std::vector<Ref> items = to_vector(select.from);
  const auto moved = std::find_if(items.begin() + 1, items.end(), keeps_right_rows);
  if (moved == items.end()) return select.from;
  if (std::ranges::count_if(items, keeps_right_rows) > 1 || has_star(select.items))
    context.refuse(*moved, "a right or full join after a comma", "there the comma would bind first");
  std::rotate(items.begin(), moved, moved + 1);
  return context.arena.list(items);
}

bool is_table_of_one_row(const Translation& engine, Refs from) {
  const auto* table = from.size() == 1 && is<Source>(from[0]) ? as<Table>(as<Source>(from[0])->relation) : nullptr;
  return table != nullptr && table->path.size() == 1 && !table->path[0].quoted && engine.has_dual &&
         equal_ignoring_case(table->path[0].text, "dual");
}

}  // namespace

Ref state_from_lists(Context& context, Ref tree) {
  const Translation& source = context.source;
  const Translation& target = context.target;
  return context.rewrite(tree, [&](Ref node) {
    if (!is<Select>(node) || as<Select>(node)->from.empty()) return node;
    Select select = *as<Select>(node);
    if (source.commas_are_joins && !target.commas_are_joins) select.from = commas_as_joins(context, select.from);
    if (target.commas_are_joins && !source.commas_are_joins) select.from = right_join_first(context, select);
    if (is_table_of_one_row(source, select.from) && !target.has_dual) select.from = {};
    return select.from.data() == as<Select>(node)->from.data() ? node : context.make(select, node->span);
  });
}

}  // namespace sqlrewrite::detail::translation
