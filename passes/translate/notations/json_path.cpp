// Paths into JSON values.
#include "translate/notations/notations.hpp"

namespace sqlrewrite::detail::translation {

std::optional<std::vector<JsonStep>> read_json_path(std::string_view path) {
  if (!path.starts_with('$')) return std::nullopt;
  path.remove_prefix(1);
  std::vector<JsonStep> steps;
  while (!path.empty()) {
    const bool bracketed = path.front() == '[';
    if ((!bracketed && path.front() != '.') || path.size() < 2) return std::nullopt;
    path.remove_prefix(1);
    const bool quoted = path.front() == '"' || path.front() == '\'';
    const std::size_t end = quoted ? path.find(path.front(), 1) : std::min(path.find_first_of(".[]"), path.size());
    if (end == std::string_view::npos) return std::nullopt;
    const std::string_view key = quoted ? path.substr(1, end - 1) : path.substr(0, end);
    path.remove_prefix(quoted ? end + 1 : end);
    const bool is_index = bracketed && !quoted;
    if (bracketed && !path.starts_with(']')) return std::nullopt;
    if (bracketed) path.remove_prefix(1);
    if (key.empty() || key.find_first_of(quoted ? "\\" : "*?()@") != std::string_view::npos) return std::nullopt;
    if (is_index && !std::ranges::all_of(key, is_digit)) return std::nullopt;
    steps.push_back({std::string(key), is_index});
  }
  return steps;
}

Text write_json_path(const std::vector<JsonStep>& steps) {
  std::string path = "$";
  for (const JsonStep& step : steps) {
    if (step.key.empty() || step.key.find_first_of("\"\\") != std::string::npos) return std::nullopt;
    if (step.is_index) {
      path += "[" + step.key + "]";
    } else {
      path += is_word(step.key) && !is_digit(step.key.front()) ? "." + step.key : ".\"" + step.key + "\"";
    }
  }
  return path;
}

}  // namespace sqlrewrite::detail::translation
