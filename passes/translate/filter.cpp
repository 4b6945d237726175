// `SUM(x) FILTER (WHERE c)` becomes `SUM(CASE WHEN c THEN x END)`.
#include "translate/steps.hpp"

namespace sqlrewrite::detail::translation {

Ref lower_filters(Context& context, Ref tree) {
  const bool has_filter = context.has(Ability::AggregateFilter);
  if (has_filter && &context.from == &context.to) return tree;
  return context.rewrite(tree, [&](Ref node) {
    if (!is<Call>(node) || as<Call>(node)->filter == nullptr) return node;
    Call call = *as<Call>(node);
    // Not every engine with FILTER takes it on a window, and for these five the CASE costs nothing.
    const bool is_plain = is_call(node, "count") || is_call(node, "sum") || is_call(node, "avg") ||
                          is_call(node, "min") || is_call(node, "max");
    if (has_filter && (call.over == nullptr || !is_plain)) return node;
    if (is_call(node, context.target.null_keeping_aggregate) && call.nulls != NullTreatment::Ignore) return node;
    const Ref filter = call.filter;
    const auto guarded = [&](Ref value) {
      return context.sql.when(filter, is<Star>(value) ? context.sql.number(1) : value, nullptr);
    };
    // An ordered-set aggregate has its values in WITHIN GROUP, and only parameters between the parentheses.
    if (is_call(node, "percentile_cont") || is_call(node, "percentile_disc")) {
      call.within_group = map_list(context, call.within_group,
                                   [&](Ref order) { return with_key(context, order, guarded(order_key(order))); });
    } else {
      bool is_first = true;
      call.arguments = map_list(context, call.arguments, [&](Ref argument) {
        const bool is_value = is_first || !is_constant(argument);
        is_first = false;
        return is_value ? guarded(argument) : argument;
      });
    }
    call.filter = nullptr;
    return context.make(call, node->span);
  });
}

}  // namespace sqlrewrite::detail::translation
