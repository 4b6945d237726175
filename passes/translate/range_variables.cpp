// Where a bare name means a table's whole row even if a column has that name, the table gets another.
//
//     SELECT model FROM cars AS model    becomes    SELECT model FROM cars AS _t1
#include <algorithm>

#include "translate/steps.hpp"

namespace sqlrewrite::detail::translation {
namespace {

/// The Sources, or a statement's bare Table, whose names the node's own expressions see.
std::vector<Ref> tables_in_scope(Ref node) {
  if (const auto* query = as<Query>(node)) node = query->body;
  if (const auto* select = as<Select>(node)) return sources_of(select->from);
  if (const auto* merge = as<Merge>(node)) return {merge->target, merge->source};
  const auto* update = as<Update>(node);
  const auto* removal = as<Delete>(node);
  if (update == nullptr && removal == nullptr) return {};
  std::vector<Ref> tables = sources_of(update != nullptr ? update->from : removal->using_sources);
  tables.push_back(update != nullptr ? update->target : removal->target);
  return tables;
}

class RangeVariable {
 public:
  RangeVariable(Context& context, Ref scope, Ref table)
      : context_(context), scope_(scope), table_(table), name_(source_name(table)), tables_(tables_in_scope(scope)) {}

  bool hides_column() const {
    bool found = false;
    walk(scope_, [&](Ref node) {
      found = found || (bare_name(node) != nullptr && is_mine(*bare_name(node)));
      return !found && is_seen_in(node);
    });
    return found;
  }

  Ref renamed() const {
    const Name alias = context_.fresh("t");
    const auto requalified = [&](Path path) {
      std::vector<Name> names(path.begin(), path.end());
      names[0] = alias;
      return context_.arena.path(names);
    };
    const auto rename = [&](Ref node) {
      if (node == table_ && is<Source>(node)) {
        return context_.with(node, &Source::alias, alias);
      }
      if (const auto* column = as<Column>(node);
          column != nullptr && column->path.size() > 1 && is_mine(column->path[0]))
        return context_.make(Column{requalified(column->path)}, node->span);
      if (!is<Star>(node) || as<Star>(node)->qualifier.empty() || !is_mine(as<Star>(node)->qualifier[0])) return node;
      Star star = *as<Star>(node);
      star.qualifier = requalified(star.qualifier);
      return context_.make(star, node->span);
    };
    const Ref result = rewrite(context_.arena, scope_, rename, [&](Ref node) { return is_seen_in(node); });
    return map_children(context_.arena, result, [&](Ref child) {
      return child == table_ ? context_.make(Source{child, alias}) : child;
    });
  }

 private:
  bool is_mine(const Name& name) const { return context_.to.same_name(name, name_); }

  bool is_seen_in(Ref node) const {
    if (node == scope_ || (is<Query>(scope_) && node == as<Query>(scope_)->body)) return true;
    if (std::ranges::find(tables_, node) != tables_.end())
      return is<Source>(node) && is<Call>(as<Source>(node)->relation);
    const std::vector<Ref> inner = tables_in_scope(node);
    return !is<Cte>(node) && std::ranges::none_of(inner, [&](Ref table) { return is_mine(source_name(table)); });
  }

  Context& context_;
  Ref scope_;
  Ref table_;
  Name name_;
  std::vector<Ref> tables_;
};

Ref unhide_columns(Context& context, Ref tree, bool (*may_rename)(Ref table)) {
  if (!context.target_scoping.rows_hide_columns) return tree;
  const auto unhide = [&](Ref scope) {
    std::vector<Ref> tables = tables_in_scope(scope);
    for (std::size_t i = 0; i < tables.size(); ++i) {
      const Ref table = tables[i];
      // The alias of UNNEST is meant to be read bare.
      const bool has_rows = is<Table, Subquery>(is<Source>(table) ? as<Source>(table)->relation : table);
      if (!has_rows || source_name(table).empty() || !may_rename(table)) continue;
      const RangeVariable variable(context, scope, table);
      if (!variable.hides_column()) continue;
      scope = variable.renamed();
      tables = tables_in_scope(scope);
    }
    return scope;
  };
  tree = rewrite_blocks(context, tree, [&](QueryBlock& block) { return unhide(block.node); });
  return context.rewrite(tree, [&](Ref node) { return is<Update, Delete, Merge>(node) ? unhide(node) : node; });
}

}  // namespace

Ref rename_range_variables(Context& context, Ref tree) {
  return unhide_columns(context, tree, [](Ref) { return true; });
}

Ref lower_range_variables(Context& context, Ref tree) {
  // A table with a place is the user's, who may mean its row. One with none comes from a template.
  return unhide_columns(context, tree, [](Ref table) { return table->span.empty(); });
}

}  // namespace sqlrewrite::detail::translation
