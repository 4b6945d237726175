// `SELECT id, total FROM orders, (SELECT 1 AS total)` becomes
// `SELECT orders.id, _q1.total FROM orders, (SELECT 1 AS total) AS _q1`.
#include <sqlrewrite/scope.hpp>

#include <fmt/core.h>

#include <sqlrewrite/failure.hpp>
#include "infer/annotations.hpp"
#include "infer/table_names.hpp"

namespace sqlrewrite {
namespace detail {
namespace {

/// A name for each Source that has none which every engine would know it by.
std::unordered_map<Ref, Name> missing_aliases(Arena& arena, Ref query) {
  FreshNames unused(arena, query);
  std::unordered_map<Ref, Name> aliases;
  walk(query, [&](Ref node) {
    if (!is<Source>(node) || !as<Source>(node)->alias.empty()) return true;
    const Ref relation = as<Source>(node)->relation;
    if (is<Call>(relation) && named_table(relation) != nullptr)
      aliases[node] = table_path(named_table(relation)).back();
    if (is<Subquery>(relation) && !aliases.contains(node)) aliases[node] = unused.next("q");
    return true;
  });
  return aliases;
}

Ref qualified(Arena& arena, Ref query, const ResolvedNames& names) {
  const std::unordered_map<Ref, Name> aliases = missing_aliases(arena, query);
  std::unordered_set<Ref> in_clauses;
  walk(query, [&](Ref node) {
    if (is<Clause>(node) || (in_clauses.contains(node) && !is_query(node)))
      for_each_child(node, [&](Ref child) { in_clauses.insert(child); });
    return true;
  });
  return rewrite_annotated(arena, query, [&](Ref original, Ref node) {
    if (const auto alias = aliases.find(original); alias != aliases.end()) {
      Source source = *as<Source>(node);
      source.alias = alias->second;
      return arena.make(source, node->span);
    }
    const auto found = names.referents.find(node);
    if (!is<Column>(node) || found == names.referents.end() || in_clauses.contains(node)) return node;
    const Referent& referent = found->second;
    const Path path = as<Column>(node)->path;
    if (referent.kind == Referent::Kind::Unknown)
      fail(node->span, fmt::format("the table of '{}' is not known", path[0].text),
           "qualify it, or give the tables' columns");
    const auto alias = aliases.find(referent.definition);
    const Name table =
        alias != aliases.end() && is<Subquery>(as<Source>(alias->first)->relation) ? alias->second : referent.qualifier;
    if (table.empty() || referent.length > 1) return node;
    std::vector<Name> longer{table};
    longer.insert(longer.end(), path.begin(), path.end());
    return arena.make(Column{arena.path(longer)}, node->span);
  });
}

}  // namespace

std::unordered_map<Ref, Ref> alias_values(Ref block, const Dialect& dialect) {
  const Ref select = is<Query>(block) ? as<Query>(block)->body : block;
  std::unordered_map<Ref, Ref> values;
  if (std::ranges::none_of(member_of(select, &Select::items), is<Alias>)) return values;
  const SelectAliases aliases = annotate(block, dialect, {}, Notes::Names).aliases.at(select);
  for (const AliasUse& use : aliases.uses) {
    if (use.alias) values[use.node] = without_alias(aliases.all[*use.alias].node);
  }
  return values;
}

Ref rewrite_annotated(Arena& arena, Ref tree, const std::function<Ref(Ref, Ref)>& change) {
  std::vector<Ref> open;
  const auto leave = [&](Ref node) {
    const Ref original = open.back();
    open.pop_back();
    return change(original, node);
  };
  return rewrite(arena, tree, leave, [&](Ref node) { return open.emplace_back(node) != nullptr; });
}

}  // namespace detail

ResolvedNames resolve_names(Ref statement, const Dialect& dialect, const Catalog& catalog) {
  detail::Annotations all = detail::annotate(statement, dialect, catalog, detail::Notes::Names);
  return std::move(static_cast<ResolvedNames&>(all));
}

Result<Ref> qualify_columns(Arena& arena, Ref query, const Dialect& dialect, const Catalog& catalog) {
  ResolvedNames names = resolve_names(query, dialect, catalog);
  if (!names.errors.empty()) return {std::nullopt, std::move(names.errors)};
  return guarded(Code::Name, [&](Diagnostics&) {
    if (!is_query(query) || contains(query, is<Insert, Update, Delete, Merge>))
      fail(query != nullptr ? query->span : Span{}, "only the columns of a query can be qualified");
    return detail::qualified(arena, query, names);
  });
}

}  // namespace sqlrewrite
