// A name that is also an alias of the select list. It is read by the source's rules, and then written so that the
// target cannot read it otherwise: an alias as its value, a column with its table.
//
//     SELECT a + 1 AS b, b * 2 FROM t WHERE b > 0    becomes    SELECT a + 1 AS b, (a + 1) * 2 FROM t WHERE a + 1 > 0
//     SELECT SUM(a) AS a FROM t WHERE a > 0          becomes    SELECT SUM(t.a) AS a FROM t WHERE t.a > 0
#include "translate/names/steps.hpp"

namespace sqlrewrite::detail::translation {
namespace {

constexpr std::string_view alias_hint = "qualify it with its table, or rename the alias";

/// Whether the block spells the name of one of its aliases at all. Most do not, and then no names need resolving.
bool mentions_alias(const Context& context, const QueryBlock& block, bool in_subqueries) {
  const SelectAliases aliases(block.select, block.query.with, context.from);
  if (aliases.all.empty()) return false;
  bool found = std::ranges::any_of(block.query.with, is<Alias>);
  const auto search = [&](Ref node) {
    const Name* name = is<Table>(node) ? &as<Table>(node)->path.back() : bare_name(node);
    found = found || (name != nullptr && aliases.defines(*name));
    return !found && (in_subqueries || !is_query(node));
  };
  for_each_child(block_select(block.node), [&](Ref part) { walk(part, search); });
  for (const Ref order : block.query.order_by) walk(bare_name(order_key(order)) != nullptr ? nullptr : order, search);
  return found;
}

class AliasWriter {
 public:
  AliasWriter(Context& context, const QueryBlock& block, const SelectAliases& found)
      : context_(context),
        block_(block),
        found_(found),
        current_(block.select, block.query.with, context.from),
        values_(found.all.size()) {}

  Ref write() {
    for (const AliasUse& use : found_.uses) {
      if (use.is_disputed) {
        context_.refuse(use.node, fmt::format("'{}'", use.name.text), "it is both an alias and a key of GROUP BY ALL",
                        alias_hint);
      }
      readings_.try_emplace(use.node, Reading{&use});
      if (!use.alias) columns_.insert(key_of(use));
    }
    // An earlier step may have put one node in several places, and a column needs protecting in each.
    for (const AliasUse& use : found_.uses) choose_spelling(use.alias ? *readings_.at(use.node).use : use);
    for (std::size_t i = 0; i < values_.size(); ++i) value_of(i, 0);
    return rewritten();
  }

 private:
  struct Reading {
    const AliasUse* use = nullptr;
    bool is_inlined = false;
  };
  /// An alias's value with no aliases in it.
  struct Value {
    Ref node{};
    /// Uses of other aliases that went into it.
    Ref guess{};
    Ref random{};
  };

  std::string key_of(const AliasUse& use) const { return context_.from.name_key(use.name); }

  bool any_called(const Name& name, const std::function<bool(const DefinedAlias&)>& matches) const {
    return std::ranges::any_of(found_.called(name), [&](std::size_t index) { return matches(found_.all[index]); });
  }
  static bool is_in_with(const DefinedAlias& alias) { return alias.kind == DefinedAlias::Kind::With; }

  void choose_spelling(const AliasUse& use) {
    Reading& reading = readings_.at(use.node);
    const Position& at = use.at;
    const Scoping& target = context_.target_scoping;
    const AliasRank rank = rank_at(target, at);
    if (!use.alias) return protect(use, rank);
    // Only a window's key can see an alias in a part that hides it.
    const AliasRank source_rank = std::max(rank_at(context_.source_scoping, at), AliasRank::BehindColumns);
    // Even the engines that take an alias as a whole key may not take it inside one.
    const bool nested = at.in_window || at.in_aggregate || (at.part == Part::GroupBy && !at.is_key);
    const bool is_seen = rank >= source_rank && (!nested || target.aliases.where != AliasRank::Hidden) &&
                         (at.part != Part::Qualify || context_.has(Ability::Qualify));
    reading.is_inlined = !is_seen || at.in_grouping || is_in_with(found_.all[*use.alias]) ||
                         (columns_.contains(key_of(use)) && rank != AliasRank::First);
    if (use.is_guess && !reading.is_inlined && rank != source_rank) warn_of_guess(use.node);
    // The columns of its value come to stand where aliases hide them.
    if (reading.is_inlined && (rank == AliasRank::First || (at.in_window && target.window_keys_see_aliases)))
      qualifies_all_ = true;
  }

  /// Marks the name of a column to be qualified, if the target or a later step might take it for the alias.
  void protect(const AliasUse& use, AliasRank rank) {
    const Position& at = use.at;
    const Scoping& target = context_.target_scoping;
    if (!use.node->span.empty()) context_.known_columns.insert(use.node->span.begin);
    // Emulating DISTINCT ON or WITH TIES will copy select items into a window.
    const Ref limit = block_.select.top != nullptr ? block_.select.top : block_.query.limit;
    const bool becomes_window_key = !block_.select.distinct_on.empty() || member_of(limit, &Limit::with_ties);
    if ((becomes_window_key && target.window_keys_see_aliases) ||
        (at.part >= Part::Having && (!at.in_aggregate || rank == AliasRank::First)))
      qualified_.insert(key_of(use));
    const auto hides = [&](const DefinedAlias& alias) {
      return alias.hides_column() && (alias.node != at.item || at.is_window_key());
    };
    if (!any_called(use.name, hides)) return;
    if (at.is_window_key() && context_.source_scoping.window_keys_see_aliases) {
      context_.warn(
          use.node,
          fmt::format("'{}' is taken to be the column, though some servers read it as the alias", use.name.text),
          "qualify it with its table");
    }
    const bool is_hidden =
        (found_.comes_first(use.name, at, rank) && (!at.in_aggregate || target.aliases.having == rank)) ||
        (at.is_window_key() && target.window_keys_see_aliases);
    if (!is_hidden) return;
    if (use.column.qualifier.empty()) {
      context_.refuse(use.node, fmt::format("the column '{}'", use.name.text), "the alias of that name would hide it",
                      "qualify it with its table");
    }
    qualified_.insert(key_of(use));
  }

  Ref as_column(const AliasUse& use) const {
    const bool differs = any_called(use.name, [](const DefinedAlias& alias) { return !alias.only_renames; });
    if (!differs || use.column.qualifier.empty() || !(qualifies_all_ || qualified_.contains(key_of(use))))
      return use.node;
    return context_.make(Column{context_.arena.path({use.column.qualifier, use.name})}, use.node->span);
  }

  const Value& value_of(std::size_t index, int depth) {
    constexpr int longest_chain = 100;
    if (values_[index].node != nullptr) return values_[index];
    const Ref definition = current_.all[index].node;
    if (depth > longest_chain)
      context_.refuse(definition, "this alias", "it depends on itself, or on too many later ones");
    const Ref own = without_alias(definition);
    Value value{.random = is_volatile(own) ? own : nullptr};
    value.node = rewrite_expression(context_, own, [&](Ref node) {
      const auto reading = readings_.find(node);
      if (reading == readings_.end()) return node;
      const AliasUse& use = *reading->second.use;
      if (!use.alias) return as_column(use);
      const Value& part = value_of(*use.alias, depth + 1);
      if (value.guess == nullptr) value.guess = use.is_guess ? node : part.guess;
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
    const AliasUse& use = *found->second.use;
    if (!use.alias) return as_column(use);
    if (!found->second.is_inlined) return node;
    const Value& value = values_[*use.alias];
    if (value.random != nullptr)
      context_.refuse(node, "this use of an alias", "its random value would be computed again");
    if (const Ref guess = use.is_guess ? node : value.guess) warn_of_guess(guess);
    // As a key, a number would be read as a position.
    if (!use.at.is_key_of(Part::GroupBy) || !is_constant(value.node)) return value.node;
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
    if (is_in_with(found_.all[0])) drop_with_aliases(block);
    return make_block(context_, block);
  }

  void drop_with_aliases(QueryBlock& block) const {
    block.query.with =
        map_list(context_, block.query.with, [](Ref entry) { return is<Alias>(entry) ? nullptr : entry; });
    walk(make_block(context_, block), [&](Ref node) {
      const Name* name = is<Call>(node) ? &as<Call>(node)->name.back() : bare_name(node);
      if (name != nullptr && !readings_.contains(node) && any_called(*name, is_in_with))
        context_.refuse(node, "this use of an expression in WITH");
      return true;
    });
  }

  Context& context_;
  const QueryBlock& block_;
  const SelectAliases& found_;
  /// The same aliases, with the blocks inside them rewritten.
  const SelectAliases current_;
  std::unordered_map<Ref, Reading> readings_;
  std::vector<Value> values_;
  /// Keys of names: those that are known to be columns too, and those whose columns get their table.
  std::unordered_set<std::string> columns_;
  std::unordered_set<std::string> qualified_;
  bool qualifies_all_ = false;
};

}  // namespace

Ref resolve_aliases(Context& context, Ref tree) {
  // One of the two engines would read a name in a subquery as the outer column, and the other as the outer alias.
  const bool subqueries_differ = context.source_scoping.aliases_anywhere() != context.target_scoping.aliases_anywhere();
  return rewrite_blocks(context, tree, [&](QueryBlock& block) -> Ref {
    if (!mentions_alias(context, block, subqueries_differ)) return nullptr;
    const auto& resolved = context.names_in(tree).aliases;
    // A block inside a macro, or other syntax that the resolver passes over, is resolved by itself.
    const bool is_alone = !resolved.contains(block.original);
    const Annotations alone = is_alone ? annotate(block.node, context.from, {}, Notes::Names) : Annotations{};
    const SelectAliases& found = is_alone ? alone.aliases.at(block_select(block.node)) : resolved.at(block.original);
    if (subqueries_differ && !found.uses_in_subqueries.empty()) {
      const Ref use = found.uses_in_subqueries.front();
      context.refuse(use, fmt::format("'{}' in a subquery", print(use, context.from)),
                     "an alias of the outer query has that name", alias_hint);
    }
    return AliasWriter(context, block, found).write();
  });
}

}  // namespace sqlrewrite::detail::translation
