// How an engine resolves names in a query, and the types of its literals, operators and functions.
#pragma once

#include <sqlrewrite/extend.hpp>

#include <cstdint>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engines.hpp"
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

/// The digits that an integer has when it meets a decimal.
enum class IntegerDigits : std::uint8_t {
  OfType,
  OfLiteral,          ///< A literal has its own.
  OfLiteralOrTwenty,  ///< The same, and BIGINT has 20.
};

/// How long a literal stays free to take the type of what it meets.
enum class LiteralTyping : std::uint8_t {
  AsWritten,
  ThroughSigns,       ///< `-(-1)` is still a literal.
  UntilSetOperation,  ///< The same, but the branches of a set operation or VALUES see a value of its type.
};

/// Lists of words are in lower case, with spaces between.
struct Typing {
  Scoping scoping;
  Signatures functions;
  Signatures table_functions;
  /// Built-in functions that have no signature.
  std::string_view untyped_functions;
  /// Beyond the standard ones.
  std::string_view aggregates;
  /// Qualifiers that leave a built-in function's type as it is: `pg_catalog`.
  std::string_view function_qualifiers;
  /// Functions that, as a select item with no alias, may give several columns.
  std::string_view generators;
  /// A function that repeats its select item for several columns: `COLUMNS('regex')`.
  std::string_view column_matcher;
  /// Aggregates that are scalar functions when they have several arguments.
  std::string_view scalar_with_several;
  IntegerDigits integer_digits = IntegerDigits::OfType;
  LiteralTyping literals = LiteralTyping::AsWritten;
  /// CASE starts from its ELSE when it looks for a common type.
  bool else_comes_first = false;
  PivotNames pivot_names = PivotNames::Unknown;
};

}  // namespace sqlrewrite::detail
