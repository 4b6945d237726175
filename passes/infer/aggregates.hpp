// Which calls and queries combine rows.
#pragma once

#include <sqlrewrite/infer.hpp>

namespace sqlrewrite::detail {

/// Whether the expression has a call with OVER, outside its subqueries.
bool has_window(Ref expression);
/// A call with no OVER that is an aggregate, by its name or by a form that only aggregates have.
bool combines_rows(Ref node, const Dialect& dialect);
/// Whether the expression has such a call, outside its subqueries.
bool has_aggregate(Ref expression, const Dialect& dialect);
bool is_grouped(const Select& select, const Dialect& dialect);

}  // namespace sqlrewrite::detail
