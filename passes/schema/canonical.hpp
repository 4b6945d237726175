// Comparing expressions across two versions of a model.
#pragma once

#include <sqlrewrite/arena.hpp>
#include <sqlrewrite/dialect.hpp>

namespace sqlrewrite::detail {

/// The tree with what does not change its meaning left out: parentheses, and the spelling of names.
Ref canonical(Arena& arena, Ref tree, const Dialect& dialect);

}  // namespace sqlrewrite::detail
