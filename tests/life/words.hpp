// Small helpers for text.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace sqlrewrite::test::life {

using Names = std::vector<std::string>;

inline bool mentions(std::string_view text, std::string_view part) { return text.find(part) != std::string::npos; }
inline bool lists(const Names& names, std::string_view name) { return std::ranges::count(names, name) != 0; }

inline std::string joined(const Names& parts, std::string_view separator = ", ") {
  std::string text;
  for (const std::string& part : parts) text.append(&part == parts.data() ? "" : separator).append(part);
  return text;
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

}  // namespace sqlrewrite::test::life
