// The two ways in which a fact gives SQL. Either is empty where the engine has no such thing.
#pragma once

#include <string_view>

namespace sqlrewrite::detail {

/// For a `Quoter`: SQL that the engine's grammar reads, with the `@holes` that the fact's comment names.
struct Template : std::string_view {
  using std::string_view::string_view;
};

/// For `Builder::clause`: words that need no grammar, with `{}` for each node in turn.
struct Shape : std::string_view {
  using std::string_view::string_view;
};

}  // namespace sqlrewrite::detail
