// Hints for a word that is not among its choices.
#pragma once

#include "text.hpp"

namespace sqlrewrite::detail {

/// The nearest of `choices` to `word`, or else all of them.
inline std::string suggestion_or_list(std::string_view word, std::span<const std::string_view> choices) {
  std::string hint = suggestion(word, choices);
  if (!hint.empty()) return hint;
  for (const std::string_view choice : choices) (hint += hint.empty() ? "expected one of: " : ", ") += choice;
  return hint;
}

}  // namespace sqlrewrite::detail
