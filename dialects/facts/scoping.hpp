// Which names an engine lets each part of a query see. The resolver and translation both go by these.
#pragma once

#include <cstdint>
#include <string_view>

namespace sqlrewrite::detail {

/// What a bare name means in a clause, if an alias of the select list has it.
enum class AliasRank : std::uint8_t {
  Hidden,
  BehindColumns,  ///< The alias, unless a table has such a column.
  BehindKeys,     ///< The alias, unless the query groups by such a column.
  First,
};
struct AliasRanks {
  AliasRank select = AliasRank::Hidden;  ///< In the items after it.
  AliasRank where = AliasRank::Hidden;
  AliasRank group_by = AliasRank::BehindColumns;
  AliasRank having = AliasRank::BehindKeys;
  AliasRank qualify = AliasRank::BehindKeys;
  AliasRank order_by = AliasRank::BehindColumns;  ///< Inside a key. A whole key is always the alias.
};

/// Whether a CTE needs the word RECURSIVE to read itself.
enum class RecursiveWord : std::uint8_t { Required, Optional, Absent };
/// When a CTE sees those after it.
enum class LaterCtes : std::uint8_t { Never, UnderRecursive, Always };
/// Whether a subquery in FROM needs the word LATERAL to see the tables before it.
enum class LateralWord : std::uint8_t { Required, Implied, Unverified };

/// What `JOIN ... USING (k)` makes of `k`.
enum class UsingColumn : std::uint8_t {
  First,        ///< It comes first; its type is known only if both sides agree.
  FirstCommon,  ///< It comes first, and has the common type of both sides.
  InPlace,      ///< It keeps the left side's place, and the type of the side whose rows are all kept.
};

/// Lists of words have spaces between them.
struct Scoping {
  AliasRanks aliases;
  /// A whole key of a window may be read as an alias: MariaDB does so, and MySQL does not.
  bool window_keys_see_aliases = false;
  RecursiveWord recursive_word = RecursiveWord::Required;
  LaterCtes later_ctes = LaterCtes::UnderRecursive;
  LateralWord lateral_word = LateralWord::Unverified;
  /// `FROM t, t.tags` unnests an array, even if there is a schema `t`.
  bool paths_start_at_tables = false;
  /// `SELECT CAST(a AS INT), MAX(b)` has columns called `a` and `max`. In turn, `f.max` may call a function on `f`.
  bool names_items_implicitly = false;
  /// The name of the first column of VALUES, such as `column1`; empty if it has none.
  std::string_view first_values_column;
  /// Functions that read the table which their arguments name or compute.
  std::string_view table_readers;
  /// Names that resolve though no table lists them. A last `*` stands for any ending.
  std::string_view pseudo_columns;
  UsingColumn using_column = UsingColumn::First;
  /// More names resolve than the standard allows: an ambiguous or dotted one, a table's own beside its alias, and the
  /// far side's after a semi join.
  bool loose_names = false;
  /// A quoted name that resolves to nothing is a string.
  bool quoted_names_may_be_strings = false;
  /// An error in a CTE counts even if nothing reads it.
  bool checks_unused_ctes = false;
  /// A derived table calls its second `a` `a_1`.
  bool numbers_duplicate_names = false;
  /// In `UNNEST(a) AS x`, `x` is the element.
  bool alias_names_element = false;
  /// A name that is both a table's and a column's means the table's whole row.
  bool rows_hide_columns = false;

  /// Any expression may define an alias, which hides a column of its name in the whole query.
  bool aliases_anywhere() const { return aliases.select == AliasRank::First; }
  bool sees_later_ctes(bool recursive) const {
    return later_ctes == LaterCtes::Always || (recursive && later_ctes == LaterCtes::UnderRecursive);
  }
};

}  // namespace sqlrewrite::detail
