// `translate` for many statements in a row.
#pragma once

#include "translate/functions/patterns.hpp"

namespace sqlrewrite::detail::translation {

/// Reads each function rule that it needs once. For one thread at a time; its results do not depend on its life.
class Translator {
 public:
  Result<Ref> translate(Arena& arena, Ref tree, const Dialect& from, const Dialect& to, const Catalog* catalog);
  RuleCache& rules() { return rules_; }

 private:
  RuleCache rules_;
};

}  // namespace sqlrewrite::detail::translation
