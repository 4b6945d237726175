// What a change of a column's type does to its values, and how an engine makes it.
#pragma once

#include <sqlrewrite/type_system.hpp>

namespace sqlrewrite {

/// In order of harm.
enum class ValueFate : std::uint8_t {
  Same,      ///< One type under two spellings.
  Lossless,  ///< Every legal value survives, and would convert back.
  Unknown,   ///< There is no rule for the pair.
  Lossy,     ///< Some legal value changes or cannot convert.
};

/// In order of cost.
enum class ChangeMethod : std::uint8_t {
  None,
  InPlace,  ///< The engine's own ALTER.
  Copy,     ///< Add a column, fill it by cast, drop the old one, rename.
  Rebuild,  ///< Create a new table by cast and swap it in.
  DropAdd,  ///< The engine offers nothing that keeps the values.
};

struct Hazards {
  bool assumes_utc = false;
  bool rewrites_table = false;
  bool locks_table = false;
  bool not_atomic = false;
  bool partition_column = false;
};

struct TypeChange {
  ValueFate values = ValueFate::Same;
  ChangeMethod method = ChangeMethod::None;
  /// For a lossy change, a value of the old type that it loses, as SQL.
  std::string witness;
  /// For a lossy or unknown change, why: "leaves 6 digits before the point, of 8".
  std::string reason;
  Hazards hazards;

  bool destructive() const { return values > ValueFate::Lossless || method == ChangeMethod::DropAdd; }
};

/// Both types are the dialect's. With `in_place_only`, a copy or a rebuild counts as DropAdd.
TypeChange judge_type_change(const DataType& from, const DataType& to, const Dialect& dialect,
                             bool in_place_only = false);

/// The type that a text such as `numeric(10,2)` names, be it from a user or from the engine's catalog.
Result<DataType> read_type(std::string_view text, const Dialect& dialect);

/// The words of reports: `lossless`, `in_place`, `rewrites_table`.
std::string_view to_string(ValueFate values);
std::string_view to_string(ChangeMethod method);
std::vector<std::string_view> to_strings(const Hazards& hazards);

/// `read_type` as a column of `target`, with a warning for whatever either engine would not take.
Result<DataType> read_column_type(std::string_view text, const Dialect& source, const Dialect& target);

}  // namespace sqlrewrite
