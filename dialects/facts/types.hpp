// An engine's types, as data. `type_system.hpp` has the questions that these facts answer.
#pragma once

#include <sqlrewrite/type_system.hpp>

#include "facts/altering.hpp"

namespace sqlrewrite::detail {

/// What the numbers in a type's parentheses mean.
enum class TypeParameters : std::uint8_t {
  None,          ///< It takes none, or they change no value: `INT(11)`, DuckDB's `VARCHAR(10)`.
  Size,          ///< `VARCHAR(10)`, `TIMESTAMP(3)`
  SizeAndScale,  ///< `DECIMAL(10, 2)`
  Scale,         ///< `Decimal32(2)`
  Picks,         ///< The smallest such type of the kind that is as large: MySQL's `TEXT(100)` is `TINYTEXT`.
  FloatBits,     ///< `FLOAT(24)` is the 4-byte type and `FLOAT(25)` the 8-byte one.
};

namespace type_trait {
enum : unsigned {
  Avoided = 1U << 0U,           ///< Read, but never chosen to stand for its kind.
  Bare = 1U << 1U,              ///< Written with no parameters when they have their defaults.
  TakesMax = 1U << 2U,          ///< Unlimited as `VARCHAR(MAX)`.
  CountsBytes = 1U << 3U,       ///< A text's length is in bytes.
  CountsUtf16 = 1U << 4U,       ///< A text's length is in UTF-16 units.
  CodePage = 1U << 5U,          ///< Holds only the characters of its collation's code page.
  Fixed = 1U << 6U,             ///< A binary or bit string of exactly its length; a text padded with zero bytes.
  NoEquality = 1U << 7U,        ///< `=` does not take it.
  HoldsNaN = 1U << 8U,          ///< A decimal that does. Floats always do.
  SplitDigits = 1U << 9U,       ///< At most `max_size - max_scale` digits before the point, whatever the scale.
  KeepsOffset = 1U << 10U,      ///< A zoned timestamp that also stores the offset that it came with.
  Ticks = 1U << 11U,            ///< A 64-bit count of its last digit from 1970, so more digits span fewer years.
  Coarse = 1U << 12U,           ///< Rounds to steps larger than its last digit.
  Normalises = 1U << 13U,       ///< JSON that forgets spacing, the order of keys, and repeated keys.
  HoldsJson = 1U << 14U,        ///< The engine's usual place for JSON.
  ShortText = 1U << 15U,        ///< A float that the engine turns into text with too few digits.
  Duration = 1U << 16U,         ///< A time that may be negative, or of hundreds of hours.
  UncheckedDigits = 1U << 17U,  ///< A decimal that takes any integer that its 32, 64, 128 or 256 bits hold.
  QueryOnly = 1U << 20U,        ///< A query can compute it, but no column can be created with it.
};
}  // namespace type_trait

inline constexpr std::int64_t unlimited = -1;

struct TypeFacts {
  /// Its names, separated by `|`; the first is printed. A later row with the same first name gives other spellings of
  /// that type with other default parameters.
  std::string_view spellings;
  TypeKind kind = TypeKind::Other;
  unsigned traits = 0;
  TypeParameters parameters = TypeParameters::None;
  /// `DataType::size` where none is written, and its limit.
  std::int64_t size = unlimited;
  std::int64_t max_size = unlimited;
  std::int64_t scale = 0;
  std::int64_t max_scale = unlimited;
  /// A date's or timestamp's range, as far as it lies in the years 1 to 9999.
  std::string_view first = "0001-01-01 00:00:00";
  std::string_view last = "9999-12-31 23:59:59";

  constexpr std::string_view name() const { return spellings.substr(0, spellings.find('|')); }
  constexpr bool has(unsigned trait) const { return (traits & trait) != 0; }
};

/// How a CAST spells a type, where a column definition spells it otherwise.
struct CastSpelling {
  /// Names of types, separated by `|`.
  std::string_view types;
  std::string_view spelling;
  bool keeps_parameters = false;
};

struct TypeSystem {
  /// Of the types of one kind, the first that is large enough is chosen.
  std::span<const TypeFacts> types;
  /// Names that mean something else as the target of a CAST.
  std::span<const TypeFacts> cast_targets;
  std::span<const CastSpelling> cast_spellings;
  /// Where any name is a type: the one that an upper-case name stands for.
  std::string_view (*type_of_any_name)(std::string_view name) = nullptr;
  /// A column converts a value where it can, and keeps any other as it came.
  bool loose_columns = false;
  /// Dates and times are ISO 8601 text, and compare as such.
  bool times_as_text = false;
  /// A type holds NULL only inside `Nullable(...)`.
  bool explicit_nulls = false;
  /// A timestamp is an instant, and a string argument only names the zone that it is shown in.
  bool zone_argument = false;
  /// An array's length and dimensions are no part of its type.
  bool loose_arrays = false;
  bool arrays_of_arrays = true;
  Altering altering;

  bool takes_any_name() const { return type_of_any_name != nullptr; }
};

/// The row of a resolved type; null for a type that the engine does not have.
const TypeFacts* facts_of(const DataType& type, const Dialect& dialect);

}  // namespace sqlrewrite::detail
