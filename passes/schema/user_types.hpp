// Looking through a user's named types: enums, domains and composites.
#pragma once

#include "schema/values.hpp"

namespace sqlrewrite::detail {

/// Whether the engine does not have the type by itself; and whether that holds for the type or a part of it.
bool is_user_type(const DataType& type, const Dialect& dialect);
bool holds_user_type(const DataType& type, const Dialect& dialect);

bool is_defined_as(const DataType& type, TypeDefinition::Form form);

/// Whether two types of a user's have one name. A schema that only one states is no difference.
bool are_namesakes(const DataType& a, const DataType& b, const Dialect& dialect);

/// The type with each domain's base in its place.
DataType without_domains(DataType type);

/// A rule of the domains of `to` that those of `from` lack; empty if there is none.
std::string added_rule(const DataType& from, const DataType& to);
bool domain_excludes_null(const DataType& type);

/// Whether the types differ at most in labels that a user's enum gains, which changes no stored value.
bool only_gains_labels(const DataType& from, const DataType& to, const Dialect& dialect);

/// Whether the composites in two types have the same fields in the same order, so that one reads the other's text.
bool same_layout(const DataType& from, const DataType& to, const Dialect& dialect);

/// The verdict that the definitions of two types give; nothing if they have no say.
std::optional<ValueVerdict> judge_definitions(const DataType& from, const DataType& to, const Dialect& dialect);

}  // namespace sqlrewrite::detail
