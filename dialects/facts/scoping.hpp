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

struct Scoping {
  AliasRanks aliases;
  /// A whole key of a window may be read as an alias: MariaDB does so, and MySQL does not.
  bool window_keys_see_aliases = false;
  RecursiveWord recursive_word = RecursiveWord::Required;
  LaterCtes later_ctes = LaterCtes::UnderRecursive;
  LateralWord lateral_word = LateralWord::Unverified;
  /// `FROM t, t.tags` unnests an array, even if there is a schema `t`.
  bool paths_start_at_tables = false;
  /// `SELECT CAST(a AS INT), MAX(b)` has columns called `a` and `max`.
  bool names_items_implicitly = false;
  /// The name of the first column of VALUES, such as `column1`; empty if it has none.
  std::string_view first_values_column;
  /// Functions that read the table which their arguments name or compute. In lower case, with spaces between.
  std::string_view table_readers;

  /// Any expression may define an alias, which hides a column of its name in the whole query.
  bool aliases_anywhere() const { return aliases.select == AliasRank::First; }
  bool sees_later_ctes(bool recursive) const {
    return later_ctes == LaterCtes::Always || (recursive && later_ctes == LaterCtes::UnderRecursive);
  }
};

}  // namespace sqlrewrite::detail
