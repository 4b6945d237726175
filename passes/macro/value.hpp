// The values that SQLMesh's macros compute with. They follow Python.
#pragma once

#include <sqlrewrite/read_model.hpp>

#include "common/budget.hpp"

namespace sqlrewrite::detail {

Variable boolean_value(bool value);
Variable integer_value(std::int64_t value);
Variable text_value(std::string text);
Variable list_value(std::vector<Variable> items);

bool is_true(const Variable& value);
std::optional<std::int64_t> integer_of(const Variable& value);
/// Python's `str`.
std::string text_of(const Variable& value);
/// Python's `in`.
bool holds(const Variable& container, const Variable& item, Span span);
/// A comparison or arithmetic. Unresolved for any other operator, and for operands that Python would refuse.
Variable operate(const Variable& left, BinaryOp op, const Variable& right, Span span);

/// The project's variable as a model sees it, or null. Unresolved if its value cannot be read.
const Variable* find_variable(const ModelContext& context, const Model& model, std::string_view name, Span span);
/// How to give a variable a value.
std::string variable_hint(std::string_view name);

}  // namespace sqlrewrite::detail
