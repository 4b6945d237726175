// Words that only tell the source's planner how to work, and that other engines do not read.
#include <algorithm>

#include "text.hpp"
#include "translate/steps.hpp"

namespace sqlrewrite::detail::translation {
namespace {

bool is_hint(const Translation& engine, Ref node) {
  const auto binds = [&](Ref part) { return is_listed(member_of(part, &Keyword::text), engine.binding_hints); };
  return has_effect(node, ClauseEffect::Hint) && !contains(node, binds);
}

}  // namespace

Ref drop_hints(Context& context, Ref tree) {
  if (context.source.functions == context.target.functions) return tree;
  return context.rewrite(tree, [&](Ref node) -> Ref {
    if (is_hint(context.source, node)) return nullptr;
    if (const auto* cte = as<Cte>(node); cte != nullptr && cte->materialized != Materialization::Default) {
      return context.with(node, &Cte::materialized, Materialization::Default);
    }
    const auto* in = as<In>(node);
    return in != nullptr && in->global ? context.make(In{in->operand, in->negated, in->set}, node->span) : node;
  });
}

}  // namespace sqlrewrite::detail::translation
