// Writes down what the Resolver finds of names, for `resolve_names` and the passes.
#include "infer/resolver.hpp"

namespace sqlrewrite::detail {

void Resolver::note_referent(Ref node, const Referent& referent) {
  if (!notes_names()) return;
  // A node that is shared between places may mean something else in each.
  const auto [entry, added] = annotations_->referents.try_emplace(node, referent);
  if (!added && (entry->second.kind != referent.kind || entry->second.definition != referent.definition))
    entry->second = {};
}

void Resolver::note_scope(Ref node, const Scope& scope) {
  if (annotations_ == nullptr) return;
  QueryScope& noted = annotations_->scopes[node] = {};
  for (const Scope* level = scope.outer; level != nullptr && noted.outer == nullptr; level = level->outer)
    noted.outer = level->select;
  for (const Visible& column : scope.visible) noted.columns.push_back({column.qualifier, column.attribute->name});
  for (const Binding& binding : scope.sources) {
    if (binding.node != nullptr) noted.sources.push_back(binding.node);
    noted.complete &= binding.relation->complete();
  }
}

Referent Resolver::column_referent(const Lookup& lookup, const Scope& scope) const {
  Referent referent = lookup.referent;
  const Binding* source = lookup.source;
  if (source == nullptr) return referent;
  referent.definition = source->node;
  if (nearest_binding({&source->alias, 1}, scope) == source && !source->is_anonymous)
    referent.qualifier = source->alias;
  return referent;
}

void Resolver::note_column(Ref node, Path path, const Lookup& lookup, Scope& scope) {
  Referent referent = column_referent(lookup, scope);
  const bool is_known = lookup.attribute != nullptr || referent.kind != Referent::Kind::Column || referent.length > 1;
  if (!is_known || lookup.found() == nullptr) {
    const bool is_word = is_niladic(path) || is_listed(path[0].text, scoping_.pseudo_columns);
    // In syntax that is not understood, a name that no table lists need not be a column.
    if (is_word || (quiet_ > 0 && lookup.found() == nullptr))
      referent = {Referent::Kind::Other};
    else if (quiet_ > 0)
      referent = {};
  }
  if (referent.kind != Referent::Kind::Other && (lookup.in_doubt || lookup.ambiguous)) referent = {};
  note_referent(node, referent);
  if (referent.kind == Referent::Kind::Column && lookup.level->at.part == Part::DerivedTable)
    annotations_->lateral.insert(lookup.level->at.item);
  if (path.size() == 1 && !scope.at.in_lambda) note_alias_use(node, path[0], lookup, scope);
}

void Resolver::note_alias_use(Ref node, const Name& name, const Lookup& lookup, Scope& scope) {
  for (Scope* level = &scope; level != lookup.level && level->outer != nullptr;) {
    level = level->outer;
    const auto hides = [&](std::size_t i) {
      return level->aliases.all[i].hides_column() && level->aliases.all[i].node != level->at.item;
    };
    if (level->at.part != Part::DerivedTable && !scope.aliases.defines(name) &&
        std::ranges::any_of(level->aliases.called(name), hides))
      level->aliases.uses_in_subqueries.push_back(node);
  }
  SelectAliases& aliases = scope.aliases;
  const Position& at = scope.at;
  const std::vector<std::size_t> called = aliases.called(name);
  if (called.empty() || at.part == Part::Clause) return;
  if (at.is_key_of(Part::Order) && aliases.all[called.back()].kind != DefinedAlias::Kind::With) return;
  AliasUse& use = aliases.uses.emplace_back(AliasUse{node, name, at});
  if (lookup.level == &scope) use.alias = lookup.alias;
  use.is_guess = use.alias && lookup.in_doubt;
  if (lookup.referent.kind != Referent::Kind::Item) use.column = column_referent(lookup, scope);
  for (const Visible& column : scope.merged.empty() ? std::span<const Visible>() : scope.visible) {
    if (column.attribute == lookup.attribute) use.column.qualifier = column.qualifier;
  }
  const std::optional<std::size_t> alias = aliases.visible(name, at);
  use.is_disputed = alias && rank_at(scoping_, at) == AliasRank::BehindKeys && !at.in_aggregate &&
                    !aliases.comes_first(name, at, AliasRank::BehindKeys) && !aliases.all[*alias].only_renames &&
                    std::ranges::any_of(as<Select>(scope.select)->group_by, is<Keyword>);
}

void Resolver::note_aliases(Scope& scope) {
  SelectAliases& aliases = scope.aliases;
  if (!notes_names() || aliases.all.empty()) return;
  // A name that can only be a column at one place shows that there is such a column.
  std::unordered_set<std::string> columns;
  for (const AliasUse& use : aliases.uses) {
    if (!use.alias) columns.insert(dialect_.name_key(use.name));
  }
  for (AliasUse& use : aliases.uses) {
    if (!use.is_guess) continue;
    const DefinedAlias& alias = aliases.all[*use.alias];
    if (columns.contains(dialect_.name_key(use.name))) {
      use.alias.reset();
      if (use.column.definition != nullptr) annotations_->referents[use.node] = use.column;
    } else if (alias.only_renames || aliases.calls(*use.alias) != std::pair{false, false}) {
      annotations_->referents[use.node] = {Referent::Kind::Item, alias.node};
    } else {
      continue;
    }
    use.is_guess = false;
  }
  annotations_->aliases[scope.select] = std::move(aliases);
}

}  // namespace sqlrewrite::detail
