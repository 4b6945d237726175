// The aliases of a select list, and which of them a name may mean at each place in the query.
#pragma once

#include <sqlrewrite/scope.hpp>

#include <unordered_set>

#include "facts/scoping.hpp"
#include "infer/relation.hpp"

namespace sqlrewrite::detail {

/// Of a Select. From `Join` to `Order` they are in the order of evaluation.
enum class Part : std::uint8_t { DerivedTable, Item, Join, Where, GroupBy, Having, Qualify, Order, Clause };

/// Where in a Select an expression stands.
struct Position {
  Part part = Part::Clause;
  /// The select item or derived table that it is in, if any.
  Ref item{};
  std::size_t aliases_before = SIZE_MAX;
  bool in_aggregate = false;
  bool in_window = false;
  bool in_grouping = false;
  bool in_lambda = false;
  /// It is a bare name, and a whole key of its part or its window.
  bool is_key = false;

  bool is_window_key() const { return is_key && in_window; }
  bool is_key_of(Part keyed) const { return is_key && !in_window && part == keyed; }
};

AliasRank rank_at(const Scoping& engine, const Position& at);

struct DefinedAlias {
  /// `WITH 1 AS a`, `1 AS a`, `* REPLACE (1 AS a)`, and `(1 AS a) + 2`.
  enum class Kind : std::uint8_t { With, Item, Replacement, Nested };
  Ref node{};
  Kind kind = Kind::Item;
  /// `t.a AS a`
  bool only_renames = false;
  /// Once it is resolved. For the Resolver alone, which owns what it points to.
  std::optional<Attribute> value;
  /// Whether it has an aggregate, and a window call. Found on first need.
  mutable std::optional<std::pair<bool, bool>> calls;

  /// Whether its name could be mistaken for a column with another value.
  bool hides_column() const { return !only_renames && kind != Kind::With; }
};

/// A bare name that some alias has. A whole key of ORDER BY that names a select item is none: it means that item.
struct AliasUse {
  Ref node{};
  Name name;
  Position at;
  /// The alias that it means; none for a column.
  std::optional<std::size_t> alias;
  /// What it means, or would mean, as a column.
  Referent column;
  /// A column of its name would come first, and it is not known whether there is one.
  bool is_guess = false;
  /// It is an alias and a key of GROUP BY ALL. Engines differ on whether those keys are known by then.
  bool is_disputed = false;
};

class SelectAliases {
 public:
  SelectAliases() = default;
  SelectAliases(const Select& select, Refs with, const Dialect& dialect);

  /// The indices in `all` of those with this name, but for nested ones.
  std::vector<std::size_t> called(const Name& name) const;
  /// Whether any alias but `own` has the name.
  bool defines(const Name& name, Ref own = nullptr) const;
  /// The one that the name may mean here.
  std::optional<std::size_t> visible(const Name& name, const Position& at) const;
  /// Whether at this rank such an alias is meant even if a table has a column of that name.
  bool comes_first(const Name& name, const Position& at, AliasRank rank) const;
  /// Whether it has an aggregate, and a window call.
  std::pair<bool, bool> calls(std::size_t index) const;

  std::vector<DefinedAlias> all;
  std::vector<AliasUse> uses;
  /// The names in its subqueries that their own tables lack, and that an alias of this Select has.
  std::vector<Ref> uses_in_subqueries;

 private:
  void define(Ref node, DefinedAlias::Kind kind);
  std::span<const std::pair<Key, std::size_t>> candidates(const Name& name) const;
  bool is_called(std::size_t index, const Name& name) const;
  void find_keys() const;

  const Select* select_ = nullptr;
  const Dialect* dialect_ = nullptr;
  /// Sorted, by `folded_key`.
  std::vector<std::pair<Key, std::size_t>> by_name_;
  /// The columns that are whole keys of GROUP BY, and whether rows are grouped at all. Found on first need.
  mutable std::optional<std::unordered_set<std::string>> keys_;
  mutable bool is_grouped_ = false;
};

}  // namespace sqlrewrite::detail
