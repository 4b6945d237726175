// The part of Jinja that can be rendered faithfully without Python.
#pragma once

#include <functional>

#include "macro/value.hpp"

namespace sqlrewrite::detail {

/// What a template can see. A function gives nothing for a name that it does not know.
struct JinjaScope {
  std::function<std::optional<Variable>(std::string_view name, Span span)> variable;
  std::function<std::optional<Variable>(std::string_view function, std::span<const Variable> arguments)> call;
  /// The text of a `{{ }}`.
  std::function<std::string(const Variable& value, Span span)> print;
  /// Templates whose macros it may call.
  std::span<const std::string> libraries;
};

/// `offset` is the place of `text` in its file. Throws Unresolved for anything that is not supported or not known.
std::string render_jinja(std::string_view text, std::uint32_t offset, const JinjaScope& scope);

}  // namespace sqlrewrite::detail
