#include <sqlrewrite/graph.hpp>

#include <fmt/core.h>

#include <algorithm>

#include <sqlrewrite/text.hpp>

namespace sqlrewrite {

std::string selector_argument(std::string_view label) {
  const auto is_plain = [](char c) {
    return text::is_letter(c) || text::is_digit(c) || c == '_' || c == '.' || c == '-';
  };
  if (std::ranges::all_of(label, is_plain) && !label.starts_with('-')) return std::string(label);
  std::string word = "'\"";
  for (const char c : label) {
    if (static_cast<unsigned char>(c) < ' ' || c == '\x7f') {
      word += fmt::format(R"('$'\x{:02x}'')", int{c});
    } else if (c == '\'') {
      // With no backslash, which some reports must escape.
      word += R"('"'"')";
    } else {
      word.append(c == '"' ? 2 : 1, c);
    }
  }
  return word + "\"'";
}

}  // namespace sqlrewrite
