#include "infer/select_aliases.hpp"

#include "infer/aggregates.hpp"

namespace sqlrewrite::detail {

AliasRank rank_at(const Scoping& engine, const Position& at) {
  const AliasRanks& ranks = engine.aliases;
  switch (at.part) {
    case Part::DerivedTable: return AliasRank::Hidden;
    case Part::Item: return ranks.select;
    case Part::Join: return ranks.where == AliasRank::First ? AliasRank::First : AliasRank::Hidden;
    case Part::Where: return ranks.where;
    case Part::GroupBy: return ranks.group_by;
    case Part::Having: return ranks.having;
    case Part::Qualify: return ranks.qualify;
    case Part::Order: return ranks.order_by;
    case Part::Clause: break;
  }
  return std::max(ranks.where, AliasRank::BehindColumns);
}

SelectAliases::SelectAliases(const Select& select, Refs with, const Dialect& dialect)
    : select_(&select), dialect_(&dialect) {
  using enum DefinedAlias::Kind;
  for (const Ref entry : with) define(entry, With);
  for (const Ref item : select.items) define(item, Item);
  for (const Ref item : select.items) {
    for (const Ref entry : member_of(item, &Star::replace)) define(entry, Replacement);
  }
  for (const Refs list : {select.items, select.group_by, Refs(&select.where, 1), Refs(&select.having, 1)}) {
    for (const Ref part : dialect.typing().scoping.aliases_anywhere() ? list : Refs()) {
      walk(part, [&](Ref node) {
        if (node != part || list.data() != select.items.data()) define(node, Nested);
        return !is<Subquery>(node) && !is<Star>(node);
      });
    }
  }
  std::ranges::sort(by_name_);
}

void SelectAliases::define(Ref node, DefinedAlias::Kind kind) {
  const auto* alias = as<Alias>(node);
  if (alias == nullptr) return;
  by_name_.emplace_back(folded_key(alias->name.text), all.size());
  all.push_back({node, kind, is<Column>(alias->value) && dialect_->same_name(output_name(alias->value), alias->name)});
}

std::span<const std::pair<Key, std::size_t>> SelectAliases::candidates(const Name& name) const {
  if (by_name_.empty()) return {};
  const auto [first, last] =
      std::equal_range(by_name_.begin(), by_name_.end(), std::pair{folded_key(name.text), std::size_t{}},
                       [](const auto& a, const auto& b) { return a.first < b.first; });
  return {first, last};
}

bool SelectAliases::is_called(std::size_t index, const Name& name) const {
  return dialect_->same_name(as<Alias>(all[index].node)->name, name);
}

std::vector<std::size_t> SelectAliases::called(const Name& name) const {
  std::vector<std::size_t> found;
  for (const auto& [key, index] : candidates(name)) {
    if (all[index].kind != DefinedAlias::Kind::Nested && is_called(index, name)) found.push_back(index);
  }
  return found;
}

bool SelectAliases::defines(const Name& name, Ref own) const {
  return std::ranges::any_of(candidates(name), [&](const auto& entry) {
    return all[entry.second].node != own && is_called(entry.second, name);
  });
}

std::pair<bool, bool> SelectAliases::calls(std::size_t index) const {
  const DefinedAlias& alias = all[index];
  if (!alias.calls) alias.calls = {has_aggregate(alias.node, *dialect_), has_window(alias.node)};
  return *alias.calls;
}

std::optional<std::size_t> SelectAliases::visible(const Name& name, const Position& at) const {
  if (all.empty()) return std::nullopt;
  const Scoping& engine = dialect_->typing().scoping;
  const AliasRank rank = rank_at(engine, at);
  if (rank == AliasRank::Hidden && !(at.is_window_key() && engine.window_keys_see_aliases)) return std::nullopt;
  const bool before_grouping = at.in_aggregate || (at.part >= Part::Join && at.part <= Part::GroupBy);
  for (const auto& [key, index] : candidates(name)) {
    const DefinedAlias& alias = all[index];
    if (alias.node == at.item || alias.kind == DefinedAlias::Kind::Nested || !is_called(index, name)) continue;
    const bool is_later = index >= at.aliases_before && !at.is_window_key();
    if (rank != AliasRank::First && (is_later || alias.kind == DefinedAlias::Kind::Replacement)) continue;
    // An aggregate or a window is seen only once it has been computed.
    const auto [aggregates, windows] = calls(index);
    if (!(aggregates && before_grouping) && !(windows && (before_grouping || at.in_window || at.part == Part::Having)))
      return index;
  }
  return std::nullopt;
}

bool SelectAliases::comes_first(const Name& name, const Position& at, AliasRank rank) const {
  if (rank != AliasRank::BehindKeys || at.in_aggregate) return rank == AliasRank::First;
  // After grouping, only a key of GROUP BY could be a column.
  if (!keys_) find_keys();
  return (is_grouped_ || at.part == Part::Having) && !keys_->contains(dialect_->name_key(name));
}

void SelectAliases::find_keys() const {
  is_grouped_ = is_grouped(*select_, *dialect_);
  keys_.emplace();
  const auto note = [&](Ref node) {
    if (is<Column>(node)) keys_->insert(dialect_->name_key(output_name(node)));
    return is<Grouping, Tuple, Paren, Alias>(node);
  };
  const Refs items = select_->items;
  for (const Ref& key : select_->group_by) {
    const auto place = parse_integer<std::size_t>(member_of(key, &Literal::text)).value_or(0);
    const bool is_place = place >= 1 && place <= items.size();
    for (const Ref one : is<Keyword>(key) ? items : is_place ? items.subspan(place - 1, 1) : Refs(&key, 1))
      walk(one, note);
  }
}

}  // namespace sqlrewrite::detail
