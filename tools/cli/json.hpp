// The JSON that commands print.
#pragma once

#include <sqlrewrite/locator.hpp>

#include <nlohmann/json.hpp>

#include "library.hpp"

namespace sqlrewrite::tool {

using Json = nlohmann::ordered_json;

/// Indented, with a newline at its end. Bytes that are not UTF-8 become U+FFFD.
inline std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

/// The same on one line, with no newline.
inline std::string json_line(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

inline Json or_null(const std::optional<std::string>& text) { return text ? Json(*text) : Json(); }
inline Json null_if_empty(std::string_view text) { return text.empty() ? Json() : Json(text); }

/// Adds `file` and `line`, as far as they are known.
void add_place(Json& object, const std::shared_ptr<const SourceFile>& file, Span span, Locator& locator);
Json json_of(const Diagnostic& diagnostic, Locator& locator);
Json json_of(const Diagnostics& diagnostics, Locator& locator);

}  // namespace sqlrewrite::tool
