// Python's methods, and Jinja's filters, tests and functions.
#pragma once

#include "jinja/value.hpp"

namespace sqlrewrite::detail::jinja {

/// `object.name(arguments)`
Value call_method(Heap& heap, const Value& object, std::string_view name, const Arguments& arguments);
/// The same for a text; nothing if it has no such method.
std::optional<Value> text_method(Heap& heap, std::string_view text, std::string_view name, const Arguments& arguments);
/// `format % values`
Value percent_format(Heap& heap, std::string_view format, const Value& values);

Value apply_filter(Heap& heap, const Value& value, std::string_view name, const Arguments& arguments);
bool apply_test(Heap& heap, const Value& value, std::string_view name, const Arguments& arguments);

/// `range`, `dict`, `namespace` and `joiner`; nothing for any other name.
std::optional<Value> built_in_function(Heap& heap, std::string_view name);

/// The items without those that equal an earlier one.
Values distinct(Heap& heap, const Values& items);

}  // namespace sqlrewrite::detail::jinja
