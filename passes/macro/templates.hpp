// Jinja as SQLMesh uses it, in models, audits and YAML.
#pragma once

#include <functional>

#include "macro/value.hpp"

namespace sqlrewrite::detail {

/// What a template can see.
struct JinjaScope {
  /// Nothing for a name that it does not know.
  std::function<std::optional<Variable>(std::string_view name, Span span)> variable;
  /// The names that `call` takes, with spaces between them. Each may have a key, and then a default.
  std::string_view functions;
  std::function<Variable(std::string_view function, std::string_view key, const Variable& otherwise, Span span)> call;
  /// The text of a `{{ }}`.
  std::function<std::string(const Variable& value, Span span)> print;
  /// Templates whose macros it may call.
  std::span<const std::string> libraries;
};

/// `offset` is the place of `text` in its file. Throws Unresolved for anything that is not supported or not known.
std::string render_jinja(std::string_view text, std::uint32_t offset, const JinjaScope& scope);

}  // namespace sqlrewrite::detail
