// The aliases of a query block, and where their names occur in it.
#pragma once

#include <unordered_map>

#include "translate/blocks.hpp"

namespace sqlrewrite::detail::translation {

/// Of a block, in the order of evaluation after `Item`.
enum class Part : std::uint8_t { Item, Join, Where, GroupBy, Having, Qualify, Order };

AliasRank rank_in(const Scoping& engine, Part part);

struct DefinedAlias {
  Ref node{};
  bool aggregates = false;
  bool has_window = false;
  /// `t.a AS a`
  bool only_renames = false;
  /// ClickHouse's `WITH 1 AS a`.
  bool in_with = false;
  /// `* REPLACE (1 AS a)`
  bool in_star = false;
};

/// A bare name that some alias has. A whole key of ORDER BY that names a select item is none: it means that item.
struct AliasUse {
  Ref column{};
  std::string key;
  Part part = Part::Item;
  /// The select item that it is in, if any.
  Ref item{};
  std::size_t aliases_before = SIZE_MAX;
  bool in_aggregate = false;
  bool in_window = false;
  bool in_grouping = false;
  bool is_window_key = false;
  bool is_group_key = false;
};

/// The same in a subquery of the block.
struct InnerUse {
  Ref column{};
  Ref select{};
};

/// Names are known by `Dialect::name_key`.
struct AliasUses {
  std::vector<DefinedAlias> aliases;
  std::unordered_map<std::string, std::vector<std::size_t>> by_name;
  std::vector<AliasUse> uses;
  std::vector<InnerUse> in_subqueries;
  /// The columns that are whole keys of GROUP BY.
  std::unordered_set<std::string> keys;
  bool is_grouped = false;
  bool in_with = false;
  /// Emulating DISTINCT ON or WITH TIES will copy select items into a window.
  bool order_becomes_window = false;
};

/// Lambdas are not looked into.
AliasUses find_alias_uses(const Context& context, const QueryBlock& block);

}  // namespace sqlrewrite::detail::translation
