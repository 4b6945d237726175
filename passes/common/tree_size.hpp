// For the limits on trees that share their parts.
#pragma once

#include <sqlrewrite/tree.hpp>

namespace sqlrewrite::detail {

/// Counts a shared node as often as it will be printed, but no further than `limit`.
inline std::size_t printed_nodes(Ref tree, std::size_t limit) {
  std::size_t count = 0;
  walk(tree, [&](Ref) { return ++count < limit; });
  return count;
}

}  // namespace sqlrewrite::detail
