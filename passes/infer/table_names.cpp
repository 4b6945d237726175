#include "infer/table_names.hpp"

#include <sqlrewrite/build.hpp>
#include <sqlrewrite/tree.hpp>

#include <algorithm>

#include "infer/type_rules.hpp"

namespace sqlrewrite::detail {
namespace {

/// The Tables in a CTE's recursive part: the operands of its set operation, but for the first.
std::unordered_set<Ref> tables_after_anchor(Ref query) {
  while (is<Query, Subquery>(query)) query = is<Query>(query) ? as<Query>(query)->body : as<Subquery>(query)->query;
  std::unordered_set<Ref> tables;
  for (; is<SetOperation>(query); query = as<SetOperation>(query)->left) {
    walk(as<SetOperation>(query)->right, [&](Ref node) { return !is<Table>(node) || tables.insert(node).second; });
  }
  return tables;
}

}  // namespace

bool end_alike(Path a, Path b, const Dialect& dialect) {
  const std::size_t shared = std::min(a.size(), b.size());
  const auto same = [&](const Name& one, const Name& other) { return dialect.same_name(one, other); };
  return shared > 0 && std::ranges::equal(a.last(shared), b.last(shared), same);
}

Ref named_table(Ref relation) {
  if (const auto* call = as<Call>(relation); call != nullptr && call->arguments.size() == 1)
    return starts_with(call->arguments[0], "'") ? named_table(call->arguments[0]) : nullptr;
  const bool is_wrapped =
      starts_with(relation, "ONLY") || starts_with(relation, "STREAM") || starts_with(relation, "'");
  if (const auto* clause = as<Clause>(relation); is_wrapped && clause != nullptr && clause->parts.size() == 2)
    relation = is<Tuple>(clause->parts[1]) ? as<Tuple>(clause->parts[1])->items.front() : clause->parts[1];
  return is<Table>(relation) ? relation : nullptr;
}

bool hides_table(Ref relation, const Dialect& dialect) {
  // `@name` is a stage's files, or a variable that holds rows.
  if (const auto* parameter = as<Parameter>(relation)) return !parameter->text.starts_with('@');
  const auto* call = as<Call>(relation);
  if (call == nullptr || call->arguments.empty()) return false;
  const Ref first = call->arguments.front();
  if (is_call(relation, "table") && is<Call>(first)) return hides_table(first, dialect);
  return !starts_with(first, "'") && is_listed(call->name.back().text, dialect.typing().scoping.table_readers);
}

void CteScope::enter(const Query& query, const std::function<void(Ref)>& define, const std::function<void()>& body) {
  const Scoping& scoping = dialect_.typing().scoping;
  const bool sees_later = scoping.sees_later_ctes(query.recursive);
  const bool may_recurse = query.recursive || scoping.recursive_word != RecursiveWord::Required;
  std::vector<std::pair<std::vector<Entry>*, std::size_t>> places;
  const auto declare = [&](Ref item) {
    if (!is<Cte>(item)) return;
    std::vector<Entry>& entries = by_name_[dialect_.name_key(as<Cte>(item)->name)];
    places.emplace_back(&entries, entries.size());
    entries.push_back({.cte = item, .may_recurse = may_recurse});
  };
  for (const Ref item : sees_later ? query.with : Refs{}) declare(item);
  std::size_t defined = 0;
  for (const Ref item : query.with) {
    if (!is<Cte>(item)) {
      define(item);
      continue;
    }
    if (!sees_later) declare(item);
    const auto [entries, index] = places[defined++];
    (*entries)[index].is_open = true;
    define(item);
    (*entries)[index].is_open = false;
  }
  body();
  for (const auto& place : places) place.first->pop_back();
}

Ref CteScope::find(Ref table) {
  const Path path = as<Table>(table)->path;
  const auto named = path.size() == 1 && !by_name_.empty() ? by_name_.find(dialect_.name_key(path[0])) : by_name_.end();
  if (named == by_name_.end()) return nullptr;
  for (std::size_t i = named->second.size(); i-- > 0;) {
    Entry& entry = named->second[i];
    if (!entry.is_open) return entry.cte;
    if (!entry.may_recurse) continue;
    if (!entry.recursive_reads) entry.recursive_reads = tables_after_anchor(as<Cte>(entry.cte)->query);
    if (entry.recursive_reads->contains(table)) return entry.cte;
  }
  return nullptr;
}

}  // namespace sqlrewrite::detail
