// A name that is also an alias of the select list. It is read by the source's rules, and then written so that the
// target cannot read it otherwise: an alias as its value, a column with its table.
//
//     SELECT a + 1 AS b, b * 2 FROM t WHERE b > 0    becomes    SELECT a + 1 AS b, (a + 1) * 2 FROM t WHERE a + 1 > 0
//     SELECT SUM(a) AS a FROM t WHERE a > 0          becomes    SELECT SUM(t.a) AS a FROM t WHERE t.a > 0
#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "infer/annotations.hpp"
#include "translate/alias_uses.hpp"
#include "translate/steps.hpp"

namespace sqlrewrite::detail::translation {
namespace {

/// The columns that each SELECT of a tree reads from, worked out only if one is asked for.
class KnownInputs {
 public:
  KnownInputs(const Context& context, Ref tree) : context_(context), tree_(tree) {}

  /// By its place, since the blocks inside it may have been rewritten by now.
  const SelectInputs& of(Ref block) {
    if (!by_place_) {
      by_place_.emplace();
      for (auto& [node, inputs] : annotate(tree_, context_.from, context_.catalog).inputs) {
        if (!is<Select>(node) || node->span.empty()) continue;
        if (const auto [entry, is_new] = by_place_->try_emplace(node->span.begin, inputs); !is_new)
          entry->second = unknown_;
      }
    }
    const Span span = (is<Query>(block) ? as<Query>(block)->body : block)->span;
    const auto found = by_place_->find(span.begin);
    return found != by_place_->end() && !span.empty() ? found->second : unknown_;
  }

 private:
  const Context& context_;
  Ref tree_;
  SelectInputs unknown_{{}, false};
  std::optional<std::unordered_map<std::uint32_t, SelectInputs>> by_place_;
};

class AliasResolver {
 public:
  AliasResolver(Context& context, QueryBlock& block, KnownInputs& inputs)
      : context_(context), block_(block), inputs_(inputs), found_(find_alias_uses(context, block)) {}

  Ref resolve() {
    if ((context_.source_scoping.aliases.where == AliasRank::First) !=
        (context_.target_scoping.aliases.where == AliasRank::First))
      std::ranges::for_each(found_.in_subqueries, [&](const InnerUse& use) { check_correlated(use); });
    if (found_.uses.empty() && !found_.in_with) return nullptr;
    values_.resize(found_.aliases.size());
    for (const AliasUse& use : found_.uses) {
      const std::optional<std::size_t> alias = visible_alias(use);
      readings_.try_emplace(use.column, Reading{&use, alias});
      if (!alias) columns_.insert(use.key);
    }
    for (const AliasUse& use : found_.uses) choose_meaning(readings_.at(use.column));
    for (const AliasUse& use : found_.uses) choose_spelling(readings_.at(use.column));
    for (std::size_t i = 0; i < values_.size(); ++i) value_of(i, 0);
    return rewritten();
  }

 private:
  struct Reading {
    const AliasUse* use = nullptr;
    /// None for a column.
    std::optional<std::size_t> alias;
    /// A column of its name would come first, and it is not known whether there is one.
    bool is_guess = false;
    bool is_inlined = false;
  };
  /// An alias's value with no aliases in it.
  struct Value {
    Ref node{};
    /// Uses of other aliases that went into it.
    Ref guess{};
    Ref random{};
  };

  AliasRank source_rank(const AliasUse& use) const {
    const AliasRank rank = rank_in(context_.source_scoping, use.part);
    const bool sees_more = use.is_window_key && context_.source_scoping.window_keys_see_aliases;
    return sees_more ? std::max(rank, AliasRank::BehindColumns) : rank;
  }

  /// The alias that the source could mean here.
  std::optional<std::size_t> visible_alias(const AliasUse& use) const {
    const AliasRank rank = source_rank(use);
    const bool looks_ahead = rank == AliasRank::First || use.is_window_key;
    for (const std::size_t index : found_.by_name.at(use.key)) {
      const DefinedAlias& alias = found_.aliases[index];
      const bool before_grouping = use.in_aggregate || (use.part >= Part::Join && use.part <= Part::GroupBy);
      if (rank == AliasRank::Hidden || (alias.in_star && rank != AliasRank::First) || alias.node == use.item ||
          (index >= use.aliases_before && !looks_ahead) || (alias.aggregates && before_grouping) ||
          (alias.has_window && (before_grouping || use.in_window || use.part == Part::Having))) {
        continue;
      }
      return index;
    }
    return std::nullopt;
  }

  /// Whether only a key of GROUP BY could be a column here, and this name is none.
  bool is_ungrouped(const AliasUse& use) const {
    return (found_.is_grouped || use.part == Part::Having) && !use.in_aggregate && !found_.keys.contains(use.key);
  }

  std::vector<Name> tables_with(Ref column, Ref block) const {
    std::vector<Name> tables;
    for (const StarColumn& input : inputs_.of(block).columns) {
      if (context_.from.same_name(input.name, *bare_name(column))) tables.push_back(input.qualifier);
    }
    return tables;
  }

  /// One of the two engines would read the outer column here, and the other the outer alias.
  void check_correlated(const InnerUse& use) const {
    if (!inputs_.of(use.select).complete || !tables_with(use.column, use.select).empty()) return;
    context_.refuse(use.column, fmt::format("'{}' in a subquery", bare_name(use.column)->text),
                    "an alias of the outer query has that name", "qualify it with its table, or rename the alias");
  }

  void choose_meaning(Reading& reading) {
    const AliasUse& use = *reading.use;
    const AliasRank rank = source_rank(use);
    if (!reading.alias || rank == AliasRank::First || (rank == AliasRank::BehindKeys && is_ungrouped(use))) return;
    const DefinedAlias& alias = found_.aliases[*reading.alias];
    // Engines differ on whether the keys that ALL stands for are known by then.
    if (rank == AliasRank::BehindKeys && !use.in_aggregate && !alias.only_renames &&
        std::ranges::any_of(block_.select.group_by, is<Keyword>)) {
      context_.refuse(use.column, fmt::format("'{}'", bare_name(use.column)->text),
                      "it is both an alias and a key of GROUP BY ALL",
                      "qualify it with its table, or rename the alias");
    }
    if (columns_.contains(use.key) || tables_with(use.column, block_.node).size() == 1) {
      columns_.insert(use.key);
      reading.alias.reset();
      return;
    }
    reading.is_guess =
        !inputs_.of(block_.node).complete && !alias.aggregates && !alias.has_window && !alias.only_renames;
  }

  void choose_spelling(Reading& reading) {
    const AliasUse& use = *reading.use;
    const Scoping& target = context_.target_scoping;
    const AliasRank rank = rank_in(target, use.part);
    if (!reading.alias) return protect(use, rank);
    // Even the engines that take an alias as a whole key may not take it inside one.
    const bool nested = use.in_window || use.in_aggregate || (use.part == Part::GroupBy && !use.is_group_key);
    const bool is_seen = rank >= source_rank(use) && (!nested || target.aliases.where != AliasRank::Hidden) &&
                         (use.part != Part::Qualify || context_.target.has(Ability::Qualify));
    reading.is_inlined = !is_seen || use.in_grouping || found_.aliases[*reading.alias].in_with ||
                         (columns_.contains(use.key) && rank != AliasRank::First);
    if (reading.is_guess && !reading.is_inlined && rank != source_rank(use)) warn_of_guess(use.column);
    // The columns of its value come to stand where aliases hide them.
    if (reading.is_inlined && (rank == AliasRank::First || (use.in_window && target.window_keys_see_aliases)))
      qualifies_all_ = true;
  }

  /// Marks the name of a column to be qualified, if the target or a later step might take it for the alias.
  void protect(const AliasUse& use, AliasRank rank) {
    const Scoping& target = context_.target_scoping;
    if (!use.column->span.empty()) context_.shadowed_columns.insert(use.column->span.begin);
    const auto hides = [&](std::size_t index) {
      const DefinedAlias& alias = found_.aliases[index];
      return !alias.only_renames && !alias.in_with && (alias.node != use.item || use.is_window_key);
    };
    const bool becomes_window_key = target.window_keys_see_aliases && found_.order_becomes_window;
    if (becomes_window_key || (use.part >= Part::Having && (!use.in_aggregate || rank == AliasRank::First)))
      qualified_.insert(use.key);
    if (std::ranges::none_of(found_.by_name.at(use.key), hides)) return;
    if (use.is_window_key && context_.source_scoping.window_keys_see_aliases) {
      context_.warn(use.column,
                    fmt::format("'{}' is taken to be the column, though some servers read it as the alias",
                                bare_name(use.column)->text),
                    "qualify it with its table");
    }
    const bool is_hidden = (rank == AliasRank::First && (!use.in_aggregate || target.aliases.having == rank)) ||
                           (rank == AliasRank::BehindKeys && is_ungrouped(use)) ||
                           (use.is_window_key && target.window_keys_see_aliases);
    if (!is_hidden) return;
    if (table_for(use).empty()) {
      context_.refuse(use.column, fmt::format("the column '{}'", bare_name(use.column)->text),
                      "the alias of that name would hide it", "qualify it with its table");
    }
    qualified_.insert(use.key);
  }

  Name table_for(const AliasUse& use) const {
    const std::vector<Name> tables = tables_with(use.column, block_.node);
    if (!tables.empty()) return tables[0];
    const std::vector<Ref> sources = sources_of(block_.select.from);
    return sources.size() == 1 && !inputs_.of(block_.node).complete ? source_name(sources[0]) : Name{};
  }

  Ref as_column(const AliasUse& use) const {
    const bool is_plain = std::ranges::all_of(found_.by_name.at(use.key),
                                              [&](std::size_t index) { return found_.aliases[index].only_renames; });
    const Name table = !is_plain && (qualifies_all_ || qualified_.contains(use.key)) ? table_for(use) : Name{};
    if (table.empty()) return use.column;
    return context_.make(Column{context_.arena.path({table, *bare_name(use.column)})}, use.column->span);
  }

  const Value& value_of(std::size_t index, int depth) {
    constexpr int longest_chain = 100;
    if (values_[index].node != nullptr) return values_[index];
    const Ref definition = found_.aliases[index].node;
    if (depth > longest_chain)
      context_.refuse(definition, "this alias", "it depends on itself, or on too many later ones");
    const Ref own = without_alias(definition);
    Value value{.random = is_volatile(own) ? own : nullptr};
    value.node = rewrite_expression(context_, own, [&](Ref node) {
      const auto reading = readings_.find(node);
      if (reading == readings_.end()) return node;
      if (!reading->second.alias) return as_column(*reading->second.use);
      const Value& part = value_of(*reading->second.alias, depth + 1);
      if (value.guess == nullptr) value.guess = reading->second.is_guess ? node : part.guess;
      if (value.random == nullptr) value.random = part.random;
      return part.node;
    });
    return values_[index] = value;
  }

  void warn_of_guess(Ref column) {
    context_.warn(column,
                  fmt::format("'{}' is taken to be the alias, though a table's column of that name would come first",
                              bare_name(column)->text),
                  schema_hint);
  }

  Ref spelt(Ref node) {
    const auto found = readings_.find(node);
    if (found == readings_.end()) return node;
    const Reading& reading = found->second;
    if (!reading.alias) return as_column(*reading.use);
    if (!reading.is_inlined) return node;
    const Value& value = values_[*reading.alias];
    if (value.random != nullptr)
      context_.refuse(node, "this use of an alias", "its random value would be computed again");
    if (const Ref guess = reading.is_guess ? node : value.guess) warn_of_guess(guess);
    // As a key, a number would be read as a position.
    if (!reading.use->is_group_key || !is_constant(value.node)) return value.node;
    const std::optional<std::size_t> index = item_index(context_, block_.select.items, node);
    if (!index) context_.refuse(node, "a constant as a key of GROUP BY");
    return context_.sql.number(static_cast<std::int64_t>(*index + 1));
  }

  Ref rewritten() {
    const auto change = [&](Ref expression) {
      return rewrite_expression(context_, expression, [&](Ref node) { return spelt(node); });
    };
    QueryBlock block = block_;
    Select& select = block.select;
    select.items = map_list(context_, select.items, [&](Ref item) {
      return bare_name(item) != nullptr ? named(context_, change(item), *bare_name(item)) : change(item);
    });
    for (Refs* list : {&select.from, &select.group_by, &select.windows, &select.distinct_on})
      *list = map_list(context_, *list, change);
    for (Ref* condition : {&select.where, &select.having, &select.qualify}) *condition = change(*condition);
    block.query.order_by = map_list(context_, block.query.order_by, [&](Ref order) {
      const Ref key = without_parens(order_key(order));
      if (bare_name(key) == nullptr) return change(order);
      const Ref value = change(key);
      return value != key && is_constant(value) ? nullptr : with_key(context_, order, value);
    });
    if (found_.in_with) drop_with_aliases(block);
    return make_block(context_, block);
  }

  void drop_with_aliases(QueryBlock& block) const {
    block.query.with =
        map_list(context_, block.query.with, [](Ref entry) { return is<Alias>(entry) ? nullptr : entry; });
    const auto is_in_with = [&](std::size_t index) { return found_.aliases[index].in_with; };
    walk(make_block(context_, block), [&](Ref node) {
      const Name* name = is<Call>(node) ? &as<Call>(node)->name.back() : bare_name(node);
      const auto entry = name != nullptr ? found_.by_name.find(context_.from.name_key(*name)) : found_.by_name.end();
      if (entry != found_.by_name.end() && !readings_.contains(node) && std::ranges::any_of(entry->second, is_in_with))
        context_.refuse(node, "this use of an expression in WITH");
      return true;
    });
  }

  Context& context_;
  const QueryBlock& block_;
  KnownInputs& inputs_;
  AliasUses found_;
  std::unordered_map<Ref, Reading> readings_;
  std::vector<Value> values_;
  /// Keys of names: those that are known to be columns too, and those whose columns get their table.
  std::unordered_set<std::string> columns_;
  std::unordered_set<std::string> qualified_;
  bool qualifies_all_ = false;
};

}  // namespace

Ref resolve_aliases(Context& context, Ref tree) {
  KnownInputs inputs(context, tree);
  return rewrite_blocks(context, tree,
                        [&](QueryBlock& block) { return AliasResolver(context, block, inputs).resolve(); });
}

}  // namespace sqlrewrite::detail::translation
