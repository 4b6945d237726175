// Numbers as they are written, and the types that hold them exactly.
#pragma once

#include <sqlrewrite/data_type.hpp>

#include <compare>

namespace sqlrewrite::project {

/// Two spellings of one value are equal.
struct WrittenNumber {
  bool is_negative = false;
  /// With no zero at either end, so none for 0.
  std::string digits;
  /// How many of them stand before the point. It may be negative, or more than there are.
  std::int64_t point = 0;

  std::int64_t whole_digits() const { return std::max<std::int64_t>(point, 0); }
  std::int64_t fraction_digits() const {
    return std::max<std::int64_t>(static_cast<std::int64_t>(digits.size()) - point, 0);
  }
  /// Whether a column of the type gives it back, to as many digits as it has.
  bool fits(TypeKind kind, std::optional<std::int64_t> size = {}, std::optional<std::int64_t> scale = {}) const;
  auto operator<=>(const WrittenNumber&) const = default;
};

/// Reads `-12`, `+.50` and `1.5e-3`.
std::optional<WrittenNumber> read_number(std::string_view text);

/// As a spreadsheet shows one: `1,234.50`, `1.234,5`, `$12`, `(20.25)`, `5%`, or with the minus sign U+2212.
bool is_dressed_number(std::string_view text);

}  // namespace sqlrewrite::project
