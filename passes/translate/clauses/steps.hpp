// The steps for conditions, grouping, windows, order, limits and set operations. translate.cpp has their order.
#pragma once

#include "translate/base/blocks.hpp"

namespace sqlrewrite::detail::translation {

Ref lower_booleans(Context& context, Ref tree);
Ref match_tuple_nulls(Context& context, Ref tree);
Ref lower_comparisons(Context& context, Ref tree);
Ref lower_filters(Context& context, Ref tree);
Ref write_out_frames(Context& context, Ref tree);
Ref fit_frames(Context& context, Ref tree);
Ref having_as_where(Context& context, Ref tree);
Ref lower_grouping(Context& context, Ref tree);
Ref lower_grouping_sets(Context& context, Ref tree);
Ref drop_hints(Context& context, Ref tree);
Ref lower_limits(Context& context, Ref tree);
Ref lower_top(Context& context, Ref tree);
Ref match_set_nulls(Context& context, Ref tree);
Ref write_out_null_order(Context& context, Ref tree);
Ref lower_null_order(Context& context, Ref tree);
Ref lower_qualify(Context& context, Ref tree);
Ref lower_set_operations(Context& context, Ref tree);
/// Whether it matches columns by name in a way that the target has no words for.
bool goes_by_position(const Context& context, const SetOperation& operation);
/// Refuses whatever is left that the target lacks.
void check_support(const Context& context, Ref tree);
Ref lower_windows(Context& context, Ref tree);
/// Each use of a named window as its definition.
Ref write_out_windows(const Context& context, Ref tree);

}  // namespace sqlrewrite::detail::translation
