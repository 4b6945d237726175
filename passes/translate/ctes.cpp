// Where WITH may stand, and when a CTE is recursive.
//
//     SELECT * FROM (WITH c AS (...) SELECT * FROM c) AS t    becomes    WITH c AS (...) SELECT * FROM (SELECT * FROM
//     c) AS t
#include <utility>

#include "translate/steps.hpp"

namespace sqlrewrite::detail::translation {
namespace {

bool is_table_called(const Context& context, Ref node, const Name& name) {
  const auto* table = as<Table>(node);
  return table != nullptr && table->path.size() == 1 && context.from.same_name(table->path[0], name);
}

/// How often a CTE of this name is defined or read.
std::size_t uses_of(const Context& context, Ref tree, const Name& name) {
  std::size_t count = 0;
  walk(tree, [&](Ref node) {
    if (is_table_called(context, node, name) || (is<Cte>(node) && context.from.same_name(as<Cte>(node)->name, name)))
      ++count;
    return true;
  });
  return count;
}

/// Gives the CTE at `index` a new name. Those who read it keep the old one as an alias.
Ref with_cte_renamed(Context& context, Ref node, std::size_t index) {
  Query query = *as<Query>(node);
  std::vector<Ref> with = to_vector(query.with);
  Cte cte = *as<Cte>(with[index]);
  const Name old = std::exchange(cte.name, context.fresh("t"));
  const auto redirect = [&](Ref part) {
    if (!is<Source>(part) || !is_table_called(context, as<Source>(part)->relation, old)) return part;
    Source source = *as<Source>(part);
    source.alias = source_name(part);
    source.relation = context.sql.table(cte.name);
    return context.make(source, part->span);
  };
  with[index] = context.make(cte, with[index]->span);
  const std::size_t first_reader = !query.recursive                               ? index + 1
                                   : context.source_scoping.sees_later_ctes(true) ? 0
                                                                                  : index;
  for (std::size_t i = first_reader; i < with.size(); ++i) with[i] = context.rewrite(with[i], redirect);
  query.with = {};
  query = *as<Query>(context.rewrite(context.make(query), redirect));
  query.with = context.arena.list(with);
  return context.make(query, node->span);
}

bool implies_recursion(const Scoping& engine) { return engine.recursive_word != RecursiveWord::Required; }

bool has_with(Ref node) { return is<Query>(node) && !as<Query>(node)->with.empty(); }

bool is_recursive(Ref node) { return has_with(node) && as<Query>(node)->recursive; }

/// Renames each CTE that RECURSIVE would put in the place of a table, for itself or for an earlier CTE.
Ref safe_from_recursion(Context& context, Ref node) {
  for (std::size_t i = 0; has_with(node) && !is_recursive(node) && i < as<Query>(node)->with.size(); ++i) {
    const Refs with = as<Query>(node)->with.first(i + 1);
    const auto* cte = as<Cte>(with[i]);
    const auto reads_name = [&](Ref other) {
      return is<Cte>(other) && uses_of(context, as<Cte>(other)->query, cte->name) > 0;
    };
    if (cte != nullptr && std::ranges::any_of(with, reads_name)) node = with_cte_renamed(context, node, i);
  }
  return node;
}

/// Where one engine's CTEs see the later ones and the other's do not, no CTE may read the name of a later one.
Ref without_forward_names(Context& context, Ref node) {
  const bool sees_later = context.source_scoping.sees_later_ctes(is_recursive(node));
  if (!has_with(node) || sees_later == context.target_scoping.sees_later_ctes(is_recursive(node))) return node;
  std::unordered_set<std::string> read;
  for (std::size_t i = 0; i < as<Query>(node)->with.size(); ++i) {
    const Ref entry = as<Query>(node)->with[i];
    if (is<Cte>(entry) && read.contains(context.from.name_key(as<Cte>(entry)->name))) {
      if (sees_later) context.refuse(entry, "a CTE that an earlier one reads", {}, "define it first");
      node = with_cte_renamed(context, node, i);
    }
    walk(entry, [&](Ref part) {
      if (is<Table>(part) && as<Table>(part)->path.size() == 1)
        read.insert(context.from.name_key(as<Table>(part)->path[0]));
      return true;
    });
  }
  return node;
}

void refuse_distinct_recursion(const Context& context, Ref node) {
  for (const Ref item : is_recursive(node) ? as<Query>(node)->with : Refs{}) {
    const auto* cte = as<Cte>(item);
    if (cte == nullptr) continue;
    const auto* steps = as<SetOperation>(is<Query>(cte->query) ? as<Query>(cte->query)->body : cte->query);
    if (steps != nullptr && !steps->all && uses_of(context, steps->right, cte->name) > 0)
      context.refuse(item, "recursion by UNION", "it has only UNION ALL, which does not stop at a cycle");
  }
}

class CteHoister {
 public:
  explicit CteHoister(Context& context) : context_(context) {}

  Ref hoist(Ref statement) {
    const auto is_nested = [&](Ref node) { return node != statement && has_with(node); };
    if (!contains(statement, is_nested)) return statement;
    if (contains(statement, is_recursive))
      statement = context_.rewrite(statement, [&](Ref node) { return safe_from_recursion(context_, node); });
    // At the top, a CTE is seen by everything after it, so its name must mean nothing else in the statement.
    const Ref whole = statement;
    statement = map_children(context_.arena, statement, [&](Ref child) {
      return context_.rewrite(child, [&](Ref node) {
        for (std::size_t i = 0; has_with(node) && i < as<Query>(node)->with.size(); ++i) {
          const auto* cte = as<Cte>(as<Query>(node)->with[i]);
          if (cte != nullptr && uses_of(context_, whole, cte->name) != uses_of(context_, node, cte->name))
            node = with_cte_renamed(context_, node, i);
        }
        return node;
      });
    });
    const Ref body = take_ctes(statement);
    Query query = is<Query>(body) ? *as<Query>(body) : Query{.body = body};
    query.with = context_.arena.list(ctes_);
    query.recursive = recursive_;
    return context_.make(query, statement->span);
  }

 private:
  /// Each CTE is listed after those that it may read: the earlier ones around it, and the ones inside it.
  Ref take_ctes(Ref tree) {
    const auto take = [&](Ref node) {
      if (!has_with(node)) return node;
      Query query = *as<Query>(node);
      recursive_ = recursive_ || query.recursive;
      for (const Ref cte : std::exchange(query.with, {})) {
        const Ref flat = take_ctes(cte);
        ctes_.push_back(flat);
      }
      query.recursive = false;
      const bool is_bare = query.order_by.empty() && query.limit == nullptr && query.clauses.empty();
      return take_ctes(is_bare ? query.body : context_.make(query, node->span));
    };
    return rewrite(context_.arena, tree, take, [](Ref node) { return !has_with(node); });
  }

  Context& context_;
  std::vector<Ref> ctes_;
  bool recursive_ = false;
};

Ref hoist_in_statement(Context& context, Ref node) {
  if (is<Insert, Update, Delete, Merge>(node) || (is_query(node) && !is<Subquery>(node)))
    return CteHoister(context).hoist(node);
  if (!is<Sequence, CreateView, CreateTable, Clause>(node)) return node;
  return map_children(context.arena, node, [&](Ref child) { return hoist_in_statement(context, child); });
}

/// `WITH ... INSERT INTO t query` becomes `INSERT INTO t WITH ... query`.
Ref with_after_insert(const Context& context, Ref node) {
  if (!has_with(node) || !is<Insert>(as<Query>(node)->body)) return node;
  const Query& outer = *as<Query>(node);
  Insert insert = *as<Insert>(outer.body);
  Query query = is<Query>(insert.query) ? *as<Query>(insert.query) : Query{.body = insert.query};
  std::vector<Ref> with = to_vector(outer.with);
  with.insert(with.end(), query.with.begin(), query.with.end());
  query.with = context.arena.list(with);
  query.recursive = query.recursive || outer.recursive;
  insert.query = context.make(query);
  return context.make(insert, node->span);
}

}  // namespace

Ref state_recursion(Context& context, Ref tree) {
  if (!contains(tree, is<Cte>)) return tree;
  return context.rewrite(tree, [&](Ref node) {
    node = without_forward_names(context, node);
    for (std::size_t i = 0; has_with(node) && !as<Query>(node)->recursive && i < as<Query>(node)->with.size(); ++i) {
      const auto* cte = as<Cte>(as<Query>(node)->with[i]);
      if (cte == nullptr || uses_of(context, cte->query, cte->name) == 0) continue;
      const auto* steps = as<SetOperation>(is<Query>(cte->query) ? as<Query>(cte->query)->body : cte->query);
      if (!implies_recursion(context.source_scoping) || steps == nullptr ||
          uses_of(context, steps->right, cte->name) == 0) {
        // It reads a table or an outer CTE of its own name.
        if (implies_recursion(context.target_scoping)) node = with_cte_renamed(context, node, i);
      } else {
        node = context.with(node, &Query::recursive, true);
      }
    }
    return node;
  });
}

Ref lower_ctes(Context& context, Ref tree) {
  if (context.lacks(Ability::NestedWith)) return hoist_in_statement(context, tree);
  if (context.target.recursion == Recursion::Plain && contains(tree, is_recursive)) {
    walk(tree, [&](Ref node) {
      refuse_distinct_recursion(context, node);
      return true;
    });
    tree = hoist_in_statement(context, tree);
  }
  if (context.has(Ability::WithBeforeInsert) || !contains(tree, is<Insert>)) return tree;
  return context.rewrite(tree, [&](Ref node) { return with_after_insert(context, node); });
}

}  // namespace sqlrewrite::detail::translation
