// `SUM(x) FILTER (WHERE c)` becomes `SUM(CASE WHEN c THEN x END)`.
#include "translate/clauses/steps.hpp"

namespace sqlrewrite::detail::translation {

Ref lower_filters(Context& context, Ref tree) {
  const bool has_filter = context.has(Ability::AggregateFilter);
  if (has_filter && !context.translates()) return tree;
  return context.edit<Call>(tree, [&](Call& call, Ref node) {
    // Not every engine with FILTER takes it on a window, and for a plain aggregate the CASE costs nothing.
    if (call.filter == nullptr || (has_filter && (call.over == nullptr || !is_plain_aggregate(node)))) return;
    if (is_call(node, context.target.null_keeping_aggregate) && call.nulls != NullTreatment::Ignore) return;
    const Ref filter = std::exchange(call.filter, nullptr);
    const auto guarded = [&](Ref value) {
      return context.sql.when(filter, is<Star>(value) ? context.sql.number(1) : value, nullptr);
    };
    // An ordered-set aggregate has its values in WITHIN GROUP, and only parameters between the parentheses.
    if (calls_any(node, "percentile_cont percentile_disc")) {
      call.within_group = map_keys(context, call.within_group, guarded);
    } else {
      bool is_first = true;
      call.arguments = map_list(context, call.arguments, [&](Ref argument) {
        return std::exchange(is_first, false) || !is_constant(argument) ? guarded(argument) : argument;
      });
    }
  });
}

}  // namespace sqlrewrite::detail::translation
