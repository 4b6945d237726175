// The aliases that a derived table must have, its list of column names, and VALUES.
//
//     FROM (VALUES (1), (2)) AS t (a)    becomes    FROM (SELECT 1 AS a UNION ALL SELECT 2) AS t
#include <fmt/core.h>

#include <algorithm>

#include "translate/steps.hpp"

namespace sqlrewrite::detail::translation {
namespace {

Refs row_items(Ref const& row) { return is<Tuple>(row) ? as<Tuple>(row)->items : Refs(&row, 1); }

const Values* values_in(Ref relation) {
  return as<Values>(is<Subquery>(relation) ? as<Subquery>(relation)->query : relation);
}

/// `columns`, and after them the names that `engine` gives the other columns of VALUES.
Refs all_values_columns(Context& context, const Scoping& engine, const Values& values, Refs columns) {
  std::vector<Ref> all = to_vector(columns);
  for (std::size_t i = all.size(); i < row_items(values.rows[0]).size(); ++i) {
    const std::string name = values_column(engine, i);
    all.push_back(context.make(ColumnDef{name.empty() ? context.fresh("c") : Name{context.arena.text(name)}}));
  }
  return context.arena.list(all);
}

Refs renamed_items(const Context& context, Refs items, Refs columns) {
  std::size_t index = 0;
  return map_list(context, items, [&](Ref item) {
    return index < columns.size() ? named(context, without_alias(item), as<ColumnDef>(columns[index++])->name) : item;
  });
}

/// A query that gives the rows of VALUES under these names.
Ref values_query(Context& context, Ref node, Refs columns) {
  const Values& values = *as<Values>(node);
  columns = all_values_columns(context, context.target_scoping, values, columns);
  if (context.has(Ability::ValuesInFrom)) {
    const bool takes_list = context.has(Ability::DerivedColumnLists);
    const Refs own = takes_list ? columns : all_values_columns(context, context.target_scoping, values, {});
    const Refs items =
        map_list(context, own, [&](Ref column) { return context.sql.column(as<ColumnDef>(column)->name); });
    return context.make(Select{renamed_items(context, items, columns),
                               context.arena.list({derived_table(context, node, takes_list ? columns : Refs{})})});
  }
  Ref all = context.make(Select{renamed_items(context, row_items(values.rows[0]), columns)});
  for (const Ref& row : values.rows.subspan(1))
    all = context.make(SetOperation{all, SetOp::Union, true, context.make(Select{row_items(row)})});
  return all;
}

/// Whether the engine may read a name in the select list or in WHERE as an alias.
bool may_read_aliases(const Scoping& engine, const Select& select) {
  return engine.aliases.select == AliasRank::First ||
         (engine.aliases.select != AliasRank::Hidden && select.items.size() > 1) ||
         (engine.aliases.where != AliasRank::Hidden && select.where != nullptr) ||
         (engine.window_keys_see_aliases && std::ranges::any_of(select.items, has_window));
}

/// The query with its first columns called so; null if its columns cannot be named one by one.
Ref with_column_names(Context& context, Ref query, Refs columns) {
  if (is<Values>(query)) return values_query(context, query, columns);
  const Select* first = first_select(query);
  if (first == nullptr || has_star(first->items)) return nullptr;
  const bool old_names_are_read = !first->group_by.empty() || first->having != nullptr || first->qualify != nullptr ||
                                  (is<Query>(query) && !as<Query>(query)->order_by.empty()) ||
                                  may_read_aliases(context.target_scoping, *first);
  if (!old_names_are_read || (is<SetOperation>(query) && first->from.empty())) {
    return with_first_items(context, query, renamed_items(context, first->items, columns));
  }
  std::vector<Ref> items;
  for (const Name& name : name_columns(context, query).value_or(std::vector<Name>{}))
    items.push_back(context.sql.column(name));
  return context.make(Select{renamed_items(context, context.arena.list(items), columns),
                             context.arena.list({derived_table(context, query)})});
}

bool needs_renaming(const Context& context, Ref query, Refs columns, Ability list) {
  if (columns.empty()) return false;
  const Select* first = first_select(query);
  const bool is_partial = first != nullptr && first->items.size() > columns.size();
  return context.lacks(list) || (is_partial && context.lacks(Ability::PartialColumnLists));
}

bool has_unnamed_item(Ref query) {
  const Select* first = first_select(query);
  return first != nullptr &&
         std::ranges::any_of(first->items, [](Ref item) { return !is<Star, Macro>(item) && item_name(item).empty(); });
}

Ref with_named_items(Context& context, Ref query) {
  if (context.has(Ability::UnnamedDerivedColumns) || !has_unnamed_item(query)) return query;
  return with_first_items(
      context, query, map_list(context, first_select(query)->items, [&](Ref item) {
        return is<Star, Macro>(item) || !item_name(item).empty() ? item : context.sql.alias(item, context.fresh("c"));
      }));
}

Ref lower_source(Context& context, Ref node) {
  Source source = *as<Source>(node);
  if (!is<Subquery, Values>(source.relation)) return node;
  const Ref original = is<Subquery>(source.relation) ? as<Subquery>(source.relation)->query : source.relation;
  Ref query = original;
  if ((is<Values>(query) && context.lacks(Ability::ValuesInFrom)) ||
      needs_renaming(context, query, source.columns, Ability::DerivedColumnLists)) {
    if (const Ref renamed = with_column_names(context, query, source.columns)) {
      query = renamed;
      source.columns = {};
    } else if (context.lacks(Ability::DerivedColumnLists) && context.has(Ability::CteColumnLists)) {
      const Name name = context.fresh("q");
      query = context.make(Query{context.arena.list({context.make(Cte{name, query, source.columns})}),
                                 context.sql.statement("SELECT * FROM @name", {{"name", name}})});
      source.columns = {};
    }
  }
  if (source.columns.empty()) query = with_named_items(context, query);
  const bool needs_alias = source.alias.empty() && context.lacks(Ability::UnnamedDerivedTables);
  if (query == original && !needs_alias) return node;
  if (needs_alias) source.alias = context.fresh("q");
  source.relation = context.make(Subquery{query}, source.relation->span);
  return context.make(source, node->span);
}

Ref lower_cte_columns(Context& context, Ref node) {
  Cte cte = *as<Cte>(node);
  const bool is_missing_values = is<Values>(cte.query) && context.lacks(Ability::ValuesAsQuery);
  if (is_missing_values || needs_renaming(context, cte.query, cte.columns, Ability::CteColumnLists)) {
    const Ref renamed = with_column_names(context, cte.query, cte.columns);
    if (renamed == nullptr) return node;
    cte.query = renamed;
    cte.columns = {};
  }
  if (cte.columns.empty()) cte.query = with_named_items(context, cte.query);
  return cte.query == as<Cte>(node)->query ? node : context.make(cte, node->span);
}

/// VALUES anywhere but directly in FROM, a CTE or INSERT.
Ref lower_bare_values(Context& context, Ref node) {
  if (context.has(Ability::ValuesAsQuery) || values_in(node) == nullptr) return node;
  return is<Values>(node) ? values_query(context, node, {})
                          : context.make(Subquery{values_query(context, as<Subquery>(node)->query, {})});
}

/// `SELECT 1 WHERE c` becomes `SELECT 1 FROM (SELECT 1) WHERE c`.
Ref with_one_row(const Context& context, Ref node) {
  Select select = *as<Select>(node);
  if (!select.from.empty() || (select.where == nullptr && !is_grouped(select, context.from) &&
                               std::ranges::none_of(select.items, has_window))) {
    return node;
  }
  select.from = context.arena.list({context.make(Source{context.make(Subquery{context.sql.statement("SELECT 1")})})});
  return context.make(select, node->span);
}

}  // namespace

Ref state_values_columns(Context& context, Ref tree) {
  if (context.source_scoping.first_values_column == context.target_scoping.first_values_column) return tree;
  return context.rewrite(tree, [&](Ref node) {
    if (const auto* original = as<Cte>(node); original != nullptr && is<Values>(original->query)) {
      Cte cte = *original;
      cte.columns = all_values_columns(context, context.source_scoping, *as<Values>(cte.query), cte.columns);
      return context.make(cte, node->span);
    }
    if (!is<Source>(node) || values_in(as<Source>(node)->relation) == nullptr) return node;
    Source source = *as<Source>(node);
    source.columns = all_values_columns(context, context.source_scoping, *values_in(source.relation), source.columns);
    if (source.alias.empty()) source.alias = context.fresh("q");
    return context.make(source, node->span);
  });
}

Ref lower_derived_tables(Context& context, Ref tree) {
  return lower_bare_values(context, context.rewrite(tree, [&](Ref node) {
    if (is<Source>(node)) return lower_source(context, node);
    if (is<Cte>(node)) return lower_cte_columns(context, node);
    if (is<Select>(node) && context.target.clauses_need_from) node = with_one_row(context, node);
    if (context.has(Ability::ValuesAsQuery) || is<Insert, Subquery, Clause>(node)) return node;
    return map_children(context.arena, node, [&](Ref child) { return lower_bare_values(context, child); });
  }));
}

}  // namespace sqlrewrite::detail::translation
