// Words that only tell the source's planner how to work, and that other engines do not read.
#include <algorithm>

#include "text.hpp"
#include "translate/steps.hpp"

namespace sqlrewrite::detail::translation {
namespace {

bool is_hint(const Translation& engine, Ref node) {
  const Place place = is<Clause>(node) ? as<Clause>(node)->place : Place::Other;
  if (place != Place::AfterSelect && place != Place::AfterLimit && place != Place::AfterAlias) return false;
  const std::vector<std::string_view> binding = split(engine.binding_hints);
  const bool binds = any_node(node, [&](Ref part) {
    return is<Keyword>(part) && std::ranges::count(binding, upper(as<Keyword>(part)->text)) > 0;
  });
  return !binds &&
         std::ranges::any_of(split(engine.hints), [&](std::string_view word) { return starts_with(node, word); });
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
