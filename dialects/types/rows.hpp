// Short ways to write the rows of an engine's table of types.
#pragma once

#include "engines.hpp"
#include "facts/types.hpp"

namespace sqlrewrite::detail::type_rows {

using enum TypeKind;
using namespace type_family;
using namespace type_trait;

/// A type with a length or with digits after the second.
constexpr TypeFacts sized(std::string_view spellings, TypeKind kind, std::int64_t size, std::int64_t max_size,
                          unsigned traits = 0) {
  return {spellings, kind, traits, TypeParameters::Size, size, max_size};
}

/// A type whose name settles its size.
constexpr TypeFacts fixed(std::string_view spellings, TypeKind kind, std::int64_t size, unsigned traits = 0) {
  return {spellings, kind, traits, TypeParameters::None, size, size};
}

/// The same, where a parameter picks one of a family.
constexpr TypeFacts picked(std::string_view spellings, TypeKind kind, std::int64_t size, unsigned traits = 0) {
  return {spellings, kind, traits, TypeParameters::Picks, size, size};
}

constexpr TypeFacts decimal(std::string_view spellings, std::int64_t size, std::int64_t scale, std::int64_t max_size,
                            std::int64_t max_scale, unsigned traits = 0) {
  return {spellings, Decimal, traits, TypeParameters::SizeAndScale, size, max_size, scale, max_scale};
}

/// `FLOAT(p)`, which is of this kind when it has no parameter.
constexpr TypeFacts float_bits(std::string_view spellings, TypeKind kind, unsigned traits = 0) {
  return {spellings, kind, traits, TypeParameters::FloatBits};
}

constexpr TypeFacts spanning(std::string_view first, std::string_view last, TypeFacts facts) {
  facts.first = first;
  facts.last = last;
  return facts;
}

constexpr CastRule refused(unsigned from, unsigned to) { return {from, to, Casting::Refused}; }
constexpr CastRule keeps(unsigned from, unsigned to, Template form = {}) { return {from, to, Casting::Keeps, form}; }
constexpr CastRule works(unsigned from, unsigned to, Template form = {}, Template safe_form = {}) {
  return {from, to, Casting::Works, form, safe_form};
}
constexpr CastRule only_from(std::string_view names, CastRule rule) {
  rule.from_names = names;
  return rule;
}
constexpr CastRule only_to(std::string_view names, CastRule rule) {
  rule.to_names = names;
  return rule;
}

inline bool always(const DataType& /*from*/, const DataType& /*to*/) { return true; }

/// Whether the types differ at most in a size that does not shrink.
inline bool only_grows(const DataType& from, const DataType& to) {
  return from.name == to.name && from.scale == to.scale && (!to.size || (from.size && *from.size <= *to.size));
}

/// The digits before the point of a decimal that has a size.
inline std::int64_t whole_digits(const DataType& type) { return type.size.value_or(0) - type.scale.value_or(0); }

}  // namespace sqlrewrite::detail::type_rows
