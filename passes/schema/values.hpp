// The one rule for what a type change does to values, from the facts of the two types.
#pragma once

#include <sqlrewrite/schema_change.hpp>

#include "facts/types.hpp"

namespace sqlrewrite::detail {

struct ValueVerdict {
  ValueFate fate = ValueFate::Same;
  std::string witness;
  std::string reason;
  /// Every value converts, if not always to itself: a cast rounds, but never fails.
  bool total = true;
  bool assumes_utc = false;
};

/// For two types that are not nested in the same way.
ValueVerdict judge_values(const DataType& from, const DataType& to, const Dialect& dialect);

/// The engine's cast between two such types, or else the standard's; null if it has none.
const CastRule* find_cast(const DataType& from, const DataType& to, const Dialect& dialect);

/// Whether two types are arrays, maps or structs of which the parts can be paired.
bool nested_alike(const DataType& from, const DataType& to);

/// The type itself, unless it is an array.
const DataType& innermost_element(const DataType& type);

/// The field of a struct that answers to `name`, or to `position` if it has no name.
const TypedColumn* find_field(const DataType& type, const OwnedName& name, std::size_t position,
                              const Dialect& dialect);

/// A part that one nested type has and the other lacks, or that both have.
struct TypePart {
  std::vector<FieldStep> path;
  const DataType* from = nullptr;
  const DataType* to = nullptr;
};

enum class Depth : std::uint8_t { ToFields, ToScalars };
/// The parts of two types that differ or are unknown. `Depth::ToFields` keeps an array or map of scalars whole.
std::vector<TypePart> differing_parts(const DataType& from, const DataType& to, const Dialect& dialect, Depth depth);

/// The verdict over all parts of any two types.
ValueVerdict judge_all_values(const DataType& from, const DataType& to, const Dialect& dialect);

/// What adding, dropping or retyping that part of a column takes, hazards aside.
ChangeMethod method_for(const TypePart& part, const Dialect& dialect);

/// Whether the engine's ALTER writes every value anew.
bool rewrites_values(const DataType& from, const DataType& to, const Dialect& dialect);

/// Sets the hazards that follow from the method.
void add_hazards(TypeChange& change, bool rewrites_in_place, const Dialect& dialect);

/// The least and greatest values of a type, as SQL; empty where it has no limit.
struct Limits {
  std::string least;
  std::string greatest;
};
Limits number_limits(const DataType& type, const Dialect& dialect);
/// Within the years 1 to 9999, and without quotes.
Limits moment_limits(const DataType& type, const Dialect& dialect);

bool has_trait(const DataType& type, const Dialect& dialect, unsigned trait);

/// Whether a value is any number of the labels that are the type's arguments, as in MySQL's SET.
bool is_label_set(const DataType& type, const Dialect& dialect);

/// Whether `to` lacks characters that `from` holds.
bool narrows_characters(const DataType& from, const DataType& to, const Dialect& dialect);

}  // namespace sqlrewrite::detail
