#include "translate/alias_uses.hpp"

#include <sqlrewrite/infer.hpp>

#include <algorithm>

namespace sqlrewrite::detail::translation {
namespace {

class AliasFinder {
 public:
  AliasFinder(const Context& context, const QueryBlock& block) : context_(context), block_(block) {}

  AliasUses find() {
    const Select& select = block_.select;
    for (const Ref entry : block_.query.with) define(entry, true);
    found_.in_with = !found_.aliases.empty();
    for (const Ref item : select.items) define(item, false);
    for (const Ref item : select.items) {
      for (const Ref replacement : is<Star>(item) ? as<Star>(item)->replace : Refs()) {
        define(replacement, false);
        if (is<Alias>(replacement)) found_.aliases.back().in_star = true;
      }
    }
    if (found_.aliases.empty()) return {};

    std::size_t defined = 0;
    for (const Refs list : {block_.query.with, select.items}) {
      for (const Ref item : list) {
        if (!is<Cte, Star>(item)) collect(item, {.item = item, .aliases_before = defined});
        if (defined < found_.aliases.size() && found_.aliases[defined].node == item) ++defined;
      }
    }
    for (const Ref window : select.windows) collect(window, {.aliases_before = 0});
    for (const Ref item : select.from) {
      for (const Ref join : is<Joined>(item) ? as<Joined>(item)->joins : Refs()) {
        if (is<Join>(join)) collect(as<Join>(join)->on, {.part = Part::Join});
      }
    }
    collect(select.where, {.part = Part::Where});
    for (const Ref key : select.group_by) group_key(key);
    collect(select.having, {.part = Part::Having});
    collect(select.qualify, {.part = Part::Qualify});
    for (const Refs list : {select.distinct_on, block_.query.order_by}) {
      for (const Ref order : list) {
        const Name* name = bare_name(without_parens(order_key(order)));
        if (name == nullptr || !names_item(*name)) collect(order, {.part = Part::Order});
      }
    }
    if (found_.uses.empty()) return std::move(found_);
    found_.is_grouped = is_grouped(select, context_.from);
    const auto* limit = as<Limit>(select.top != nullptr ? select.top : block_.query.limit);
    found_.order_becomes_window = !select.distinct_on.empty() || (limit != nullptr && limit->with_ties);
    return std::move(found_);
  }

 private:
  void define(Ref item, bool in_with) {
    const auto* alias = as<Alias>(item);
    if (alias == nullptr) return;
    found_.by_name[context_.from.name_key(alias->name)].push_back(found_.aliases.size());
    found_.aliases.push_back(
        {item, has_aggregate(alias->value, context_.from), contains(alias->value, is_window_call, false),
         is<Column>(alias->value) && context_.from.same_name(item_name(alias->value), alias->name), in_with});
  }

  bool names_item(const Name& name) const {
    const auto entry = found_.by_name.find(context_.from.name_key(name));
    return entry != found_.by_name.end() && !found_.aliases[entry->second.back()].in_with;
  }

  void group_key(Ref key) {
    const Refs items = block_.select.items;
    const auto note = [&](Ref node) {
      if (is<Column>(node)) found_.keys.insert(context_.from.name_key(item_name(node)));
      return is<Grouping, Tuple, Paren, Alias>(node);
    };
    const std::optional<std::size_t> position = is<Literal>(key) ? item_index(context_, items, key) : std::nullopt;
    for (const Ref one : is<Keyword>(key) ? items : position ? items.subspan(*position, 1) : Refs(&key, 1))
      walk(one, note);
    collect(key, {.part = Part::GroupBy, .in_grouping = is<Grouping>(key), .is_group_key = bare_name(key) != nullptr});
  }

  void collect(Ref root, const AliasUse& place) {
    if (root == nullptr) return;
    walk(root, [&](Ref node) {
      if (const Name* name = bare_name(node)) {
        if (std::string key = context_.from.name_key(*name); found_.by_name.contains(key)) {
          AliasUse& use = found_.uses.emplace_back(place);
          use.column = node;
          use.key = std::move(key);
        }
      }
      if (is_query(node) || is<Exists>(node)) {
        collect_inner(node, place.item);
        return false;
      }
      const bool aggregates = combines_rows(node, context_.from) ||
                              (!is_window_call(node) && sqlrewrite::is_aggregate(node, context_.from));
      if (!is<Window>(node) && !aggregates && !is_window_call(node)) return !is<Lambda>(node);
      AliasUse inner = place;
      (aggregates ? inner.in_aggregate : inner.in_window) = true;
      for_each_child(node, [&](Ref child) {
        inner.is_window_key = is<Window>(node) && bare_name(without_parens(order_key(child))) != nullptr;
        collect(child, inner);
      });
      return false;
    });
  }

  /// Only the subquery's own WHERE and items: deeper ones have more scopes between them and this block.
  void collect_inner(Ref subquery, Ref item) {
    const auto hides = [&](std::size_t index) {
      const DefinedAlias& alias = found_.aliases[index];
      return !alias.only_renames && !alias.in_with && alias.node != item;
    };
    walk(subquery, [&](Ref select) {
      if (!is<Select>(select)) return true;
      const Refs items = as<Select>(select)->items;
      const auto note = [&](Ref node) {
        const Name* name = bare_name(node);
        const auto entry = name != nullptr ? found_.by_name.find(context_.from.name_key(*name)) : found_.by_name.end();
        const auto is_its_own = [&](Ref own) {
          return is<Alias>(own) && context_.from.same_name(item_name(own), *name);
        };
        if (entry != found_.by_name.end() && std::ranges::any_of(entry->second, hides) &&
            std::ranges::none_of(items, is_its_own)) {
          found_.in_subqueries.push_back({node, select});
        }
        return !is_query(node) && !is<Lambda, Exists>(node);
      };
      for (const Ref part : items) walk(part, note);
      if (const Ref where = as<Select>(select)->where) walk(where, note);
      return false;
    });
  }

  const Context& context_;
  const QueryBlock& block_;
  AliasUses found_;
};

}  // namespace

AliasRank rank_in(const Scoping& engine, Part part) {
  const AliasRanks& ranks = engine.aliases;
  switch (part) {
    case Part::Item: return ranks.select;
    case Part::Join: return ranks.where == AliasRank::First ? AliasRank::First : AliasRank::Hidden;
    case Part::Where: return ranks.where;
    case Part::GroupBy: return ranks.group_by;
    case Part::Having: return ranks.having;
    case Part::Qualify: return ranks.qualify;
    case Part::Order: break;
  }
  return ranks.order_by;
}

AliasUses find_alias_uses(const Context& context, const QueryBlock& block) {
  return AliasFinder(context, block).find();
}

}  // namespace sqlrewrite::detail::translation
