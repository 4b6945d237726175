#include "infer/table_names.hpp"

#include <fmt/core.h>
#include <utility>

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
  if (const Refs arguments = member_of(relation, &Call::arguments); arguments.size() == 1)
    return starts_with(arguments[0], "'") ? named_table(arguments[0]) : nullptr;
  const bool is_wrapped =
      starts_with(relation, "ONLY") || starts_with(relation, "STREAM") || starts_with(relation, "'");
  if (const auto* clause = as<Clause>(relation); is_wrapped && clause != nullptr && clause->parts.size() == 2)
    relation = items_of<Tuple>(clause->parts[1]).front();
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

std::vector<Ref> sources_of(Refs from) {
  std::vector<Ref> sources;
  const std::function<void(Ref)> add = [&](Ref item) {
    const Ref relation = member_of(item, &Source::relation);
    if (is<Paren>(relation) && as<Source>(item)->alias.empty()) return add(without_parens(relation));
    if (!is<Joined>(item)) return sources.push_back(item);
    add(as<Joined>(item)->first);
    for (const Ref join : as<Joined>(item)->joins) add(is<Join>(join) ? as<Join>(join)->source : join);
  };
  std::ranges::for_each(from, add);
  return sources;
}

std::vector<Ref> statement_sources(Ref node) {
  if (const auto* merge = as<Merge>(node)) return {merge->target, merge->source};
  if (!is<Update, Delete>(node)) return {};
  const Refs others = is<Update>(node) ? as<Update>(node)->from : as<Delete>(node)->using_sources;
  std::vector<Ref> sources{is<Update>(node) ? as<Update>(node)->target : as<Delete>(node)->target};
  sources.insert(sources.end(), others.begin(), others.end());
  return sources;
}

Ref find_node(Ref root, const std::function<bool(Ref)>& matches) {
  Ref last = nullptr;
  return contains(root, [&](Ref node) { return matches(last = node); }) ? last : nullptr;
}

Name FreshNames::next(std::string_view stem) {
  walk(std::exchange(unread_, nullptr), [&](Ref node) {
    return map_names(arena_, node, [&](const Name& name) {
      if (name.text.starts_with('_')) taken_.insert(lower(name.text));
      return name;
    });
  });
  for (std::size_t number = taken_.size() < 64 ? 1 : taken_.size();; ++number) {
    const std::string text = fmt::format("_{}{}", stem, number);
    if (taken_.insert(text).second) return {arena_.text(text)};
  }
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
