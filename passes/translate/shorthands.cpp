// Short forms that few engines share, written out.
//
//     TABLE t                becomes    SELECT * FROM t
//     FROM IDENTIFIER('t')   becomes    FROM t
//     FROM t, t.tags AS x    becomes    FROM t, UNNEST(t.tags) AS x
#include <algorithm>

#include "infer/table_names.hpp"
#include "translate/steps.hpp"

namespace sqlrewrite::detail::translation {
namespace {

bool is_table_query(Ref node) {
  const auto* clause = as<Clause>(node);
  return clause != nullptr && clause->parts.size() == 2 && starts_with(node, "TABLE") && is<Table>(clause->parts[1]);
}

Ref quoted_table(Ref node) {
  const Ref relation = is<Source>(node) ? as<Source>(node)->relation : nullptr;
  return relation != nullptr && (is<Call>(relation) || starts_with(relation, "'")) ? named_table(relation) : nullptr;
}

Ref with_table_queries_written_out(const Context& context, Ref tree) {
  if (!contains(tree, [](Ref node) { return is_table_query(node) || quoted_table(node) != nullptr; })) return tree;
  const auto written_out = [&](Ref node) {
    if (const Ref table = quoted_table(node)) {
      Source source = *as<Source>(node);
      source.relation = table;
      return context.make(source, node->span);
    }
    if (!is_table_query(node)) return node;
    const Ref source = context.make(Source{as<Clause>(node)->parts[1]}, node->span);
    return context.make(Select{context.arena.list({context.make(Star{}, node->span)}), context.arena.list({source})},
                        node->span);
  };
  // As a function's argument, `TABLE t` is no query.
  return written_out(context.rewrite(tree, [&](Ref node) {
    return is<Call, NamedArgument>(node) ? node : map_children(context.arena, node, written_out);
  }));
}

/// A path in FROM that starts with the name of an earlier table is an array in that table.
class ArrayPaths {
 public:
  explicit ArrayPaths(const Context& context) : context_(context) {}

  Ref unnest(Ref tree) {
    return rewrite(
        context_.arena, tree, [&](Ref node) { return is<Select>(node) ? in_select(node) : node; },
        [](Ref node) { return !is<Select>(node); });
  }

 private:
  Ref in_select(Ref node) {
    Select select = *as<Select>(node);
    std::vector<Name> own;
    const Refs from = map_list(context_, select.from, [&](Ref item) {
      return rewrite(
          context_.arena, item, [&](Ref part) { return is<Source>(part) ? in_source(part, own) : part; },
          [](Ref part) { return is<Joined, Join, Paren>(part); });
    });
    visible_.insert(visible_.end(), own.begin(), own.end());
    select.from = from;
    const Ref result = map_children(context_.arena, context_.make(select, node->span), [&](Ref child) {
      if (std::find(from.begin(), from.end(), child) == from.end()) return unnest(child);
      return rewrite(
          context_.arena, child, [&](Ref part) { return is<Select>(part) ? in_select(part) : part; },
          [](Ref part) {
            return !is<Select>(part) && !(is<Source>(part) && is<Subquery>(as<Source>(part)->relation));
          });
    });
    visible_.resize(visible_.size() - own.size());
    return result;
  }

  Ref in_source(Ref node, std::vector<Name>& own) {
    Source source = *as<Source>(node);
    const auto* table = as<Table>(source.relation);
    const auto starts_path = [&](const Name& name) { return context_.from.same_name(name, table->path[0]); };
    if (is<Subquery>(source.relation)) {
      source.relation = unnest(source.relation);
    } else if (table != nullptr && table->path.size() > 1 && !table->path[0].quoted &&
               (std::ranges::any_of(own, starts_path) || std::ranges::any_of(visible_, starts_path))) {
      const Span span = source.relation->span;
      const Refs array = context_.arena.list({context_.make(Column{table->path}, span)});
      source.alias = source_name(node);
      source.relation = context_.make(Call{context_.arena.path({Name{"UNNEST"}}), array}, span);
    }
    own.push_back(source_name(node));
    return source.relation == as<Source>(node)->relation ? node : context_.make(source, node->span);
  }

  const Context& context_;
  /// The tables of the queries around the one at hand.
  std::vector<Name> visible_;
};

}  // namespace

Ref write_out_shorthands(Context& context, Ref tree) {
  tree = with_table_queries_written_out(context, tree);
  return context.source.unnest == UnnestForm::ValueAlias ? ArrayPaths(context).unnest(tree) : tree;
}

}  // namespace sqlrewrite::detail::translation
