// How an engine resolves names in a query, and the types of its literals, operators and functions.
#pragma once

#include <sqlrewrite/extend.hpp>

#include <cstdint>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "facts/scoping.hpp"

namespace sqlrewrite::detail {

/// Signatures by name. The tables that it is given must outlive it.
class Signatures {
 public:
  /// Replaces all the signatures of each name that `table` has.
  void define(std::span<const Signature> table);
  std::span<const Signature* const> of(std::string_view name) const;
  /// Sorted.
  std::vector<std::string_view> names() const;

 private:
  std::unordered_map<std::string_view, std::vector<const Signature*>> by_name_;
};

/// What PIVOT calls the column of a value.
enum class PivotNames : std::uint8_t {
  Unknown,     ///< So the columns of PIVOT and UNPIVOT are not known.
  Value,       ///< `IN ('a')` gives `a`.
  Literal,     ///< `IN ('a')` gives `"'a'"`.
  Identifier,  ///< `IN (a)` gives `a`, for the value `'a'`. UNPIVOT puts its values before their names.
};

/// What `JOIN ... USING (k)` makes of `k`.
enum class UsingColumn : std::uint8_t {
  First,        ///< It comes first; its type is known only if both sides agree.
  FirstCommon,  ///< It comes first, and has the common type of both sides.
  InPlace,      ///< It keeps the left side's place, and the type of the side whose rows are all kept.
};

/// Lists of words are in lower case, with spaces between.
struct Typing {
  Scoping scoping;
  Signatures functions;
  Signatures table_functions;
  /// Beyond the standard ones.
  std::string_view aggregates;
  /// Qualifiers that leave a built-in function's type as it is: `pg_catalog`.
  std::string_view function_qualifiers;
  /// Functions that, as a select item with no alias, may give several columns.
  std::string_view generators;
  /// A function that repeats its select item for several columns: `COLUMNS('regex')`.
  std::string_view column_matcher;
  /// Names that resolve though no table lists them. A last `*` stands for any ending.
  std::string_view pseudo_columns;

  UsingColumn using_column = UsingColumn::First;
  /// The digits that BIGINT has when it meets a decimal.
  int bigint_digits = 19;
  /// An integer literal that meets a decimal has its own digits, not its type's.
  bool sized_integer_literals = false;
  /// A type says whether it holds NULL. One that does, or has a dictionary, is in no class but `any`.
  bool types_state_nullability = false;
  /// `-(-1)` is still a literal.
  bool folds_negation = false;
  /// CASE starts from its ELSE when it looks for a common type.
  bool else_comes_first = false;
  /// The branches of a set operation or VALUES see a literal as a value of its type, and do not adapt it.
  bool set_operations_fix_literals = false;

  PivotNames pivot_names = PivotNames::Unknown;

  /// A date part may be a bare word: `DATEADD(day, 1, d)`.
  bool bare_date_parts = false;
  /// A quoted name that resolves to nothing is a string.
  bool quoted_names_may_be_strings = false;
  /// An error in a CTE counts even if nothing reads it.
  bool checks_unused_ctes = false;
  /// A derived table calls its second `a` `a_1`.
  bool numbers_duplicate_names = false;
};

}  // namespace sqlrewrite::detail
