// A SELECT together with its WITH, ORDER BY and LIMIT, and the ways in which lowerings take one apart.
#pragma once

#include "translate/base/context.hpp"

namespace sqlrewrite::detail::translation {

struct QueryBlock {
  Select select;
  /// Its `body` is not used.
  Query query;
  /// The Select or Query that it was taken from.
  Ref node{};
  /// Its Select before `rewrite_blocks` changed the blocks inside it.
  Ref original{};
  /// The value of each name in it that means an alias. Found on first need.
  mutable std::optional<std::unordered_map<Ref, Ref>> alias_values;
};

/// A Select itself, or the one that a Query wraps; else null.
inline Ref block_select(Ref node) { return is<Select>(body_of(node)) ? body_of(node) : nullptr; }

/// The bare body or item if nothing wraps or joins it.
Ref make_query(const Context& context, const Query& query, Span span = {});
Ref make_chain(const Context& context, Ref first, Refs joins, Span span = {});
Ref make_block(const Context& context, const QueryBlock& block);

/// Passes each block to `change`, innermost first. It returns a replacement, or null to leave the block as it is.
Ref rewrite_blocks(const Context& context, Ref tree, const std::function<Ref(QueryBlock&)>& change);

/// Rewrites an expression without going into its subqueries and lambdas.
Ref rewrite_expression(const Context& context, Ref expression, const std::function<Ref(Ref)>& change);

Refs map_list(const Context& context, Refs nodes, const std::function<Ref(Ref)>& change);
Refs concatenated(const Context& context, Refs first, Refs second);
inline Refs appended(const Context& context, Refs nodes, Ref last) { return concatenated(context, nodes, {&last, 1}); }
/// A Column or Star that `table` qualifies, with `other` in its place; any other node as it is.
Ref requalified(const Context& context, Ref node, const Dialect& dialect, const Name& table, const Name& other);

Ref union_all(const Context& context, Refs queries);
Refs columns_called(const Context& context, Path names);
Refs definitions_called(const Context& context, Path names);
bool has_name(const Dialect& dialect, Path names, const Name& name);
/// The Order with another key, and each Order with its key passed through `change`.
Refs map_keys(const Context& context, Refs orders, const std::function<Ref(Ref)>& change);
Ref with_key(const Context& context, Ref order, Ref key);

/// The operands of a chain of ANDs, with parentheses taken apart; none for null.
std::vector<Ref> conjuncts(Ref condition);

inline bool has_star(Refs items) { return std::ranges::any_of(items, is<Star>); }

/// The index of the select item that a key of ORDER BY stands for: by position, by name, or by being the same.
std::optional<std::size_t> item_index(const Context& context, Refs items, Ref key);

/// The value of the select item whose position a Literal gives; any other key as it is.
Ref without_position(const Context& context, Refs items, Ref key);
/// An expression of the block, with each name that means an alias replaced by what the alias names.
Ref inline_aliases(const Context& context, const QueryBlock& block, Ref expression);
/// What a key of ORDER BY or DISTINCT ON computes, in terms of the block's inputs.
Ref key_value(const Context& context, const QueryBlock& block, Ref key);

/// `(SELECT 1)` as an item of FROM.
Ref one_row(const Context& context);
/// `(query) AS _q1`
Ref derived_table(Context& context, Ref query, Refs columns = {});
/// `SELECT items FROM (query) AS _q1`, by default with `*`.
Ref select_from(Context& context, Ref query, Refs items = {});

/// The subquery as a table whose columns have new names, so that they hide nothing of the outer query.
Ref table_of(Context& context, Ref subquery, std::size_t width, std::vector<Ref>& columns);

/// The conditions of which it only counts whether they are true.
std::unordered_set<Ref> filters_in(Ref tree);

/// The query with other items in the Select that names its columns.
Ref with_first_items(const Context& context, Ref query, Refs items);

/// Gives each column of the query a name of its own, and lists them. None if it has a star.
std::optional<std::vector<Name>> name_columns(Context& context, Ref& query);

/// `value AS name`, or `value` where that has the name already or the name is empty.
Ref named(const Context& context, Ref value, const Name& name);

}  // namespace sqlrewrite::detail::translation
