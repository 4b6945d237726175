// A SELECT together with its WITH, ORDER BY and LIMIT, and the ways in which lowerings take one apart.
#pragma once

#include "translate/context.hpp"

namespace sqlrewrite::detail::translation {

struct QueryBlock {
  Select select;
  /// Its `body` is not used.
  Query query;
  /// The Select or Query that it was taken from.
  Ref node{};
  /// Its Select before `rewrite_blocks` changed the blocks inside it.
  Ref original{};
};

/// A Select itself, or the one that a Query wraps; else null.
Ref block_select(Ref node);

/// A Query, or the bare Select if nothing wraps it.
Ref make_block(const Context& context, const QueryBlock& block);

/// Passes each block to `change`, innermost first. It returns a replacement, or null to leave the block as it is.
Ref rewrite_blocks(const Context& context, Ref tree, const std::function<Ref(QueryBlock&)>& change);

/// Rewrites an expression without going into its subqueries and lambdas.
Ref rewrite_expression(const Context& context, Ref expression, const std::function<Ref(Ref)>& change);

Refs map_list(const Context& context, Refs nodes, const std::function<Ref(Ref)>& change);
Refs appended(const Context& context, Refs nodes, Ref last);

/// The Order with another key.
Ref with_key(const Context& context, Ref order, Ref key);

/// The operands of a chain of ANDs, with parentheses taken apart; none for null.
std::vector<Ref> conjuncts(Ref condition);

bool has_star(Refs items);

/// The index of the select item that a key of ORDER BY stands for: by position, by name, or by being the same.
std::optional<std::size_t> item_index(const Context& context, Refs items, Ref key);

/// The expression with each name that means an alias of `items` replaced by what the alias names. A name that the
/// alias's own value reads is a column, unless that value is an aggregate or a window.
Ref inline_aliases(const Context& context, Refs items, Ref expression);

/// What a key of ORDER BY or DISTINCT ON computes, in terms of the block's inputs.
Ref key_value(const Context& context, Refs items, Ref key);

/// `(query) AS _q1`
Ref derived_table(Context& context, Ref query, Refs columns = {});
/// `SELECT * FROM (query) AS _q1`
Ref select_all_from(Context& context, Ref query);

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
