#include "infer/aggregates.hpp"

#include "infer/type_rules.hpp"

namespace sqlrewrite {
namespace detail {

constexpr std::string_view standard_aggregates =
    "any_value approx_count_distinct array_agg avg bit_and bit_or bit_xor bool_and bool_or corr count count_if "
    "covar_pop covar_samp every grouping grouping_id listagg max max_by median min min_by mode percentile_cont "
    "percentile_disc regr_* stddev stddev_pop stddev_samp string_agg sum var_pop var_samp variance";

bool has_window(Ref expression) {
  const auto is_window = [](Ref node) { return member_of(node, &Call::over) != nullptr; };
  return contains(expression, is_window, false);
}

bool combines_rows(Ref node, const Dialect& dialect) {
  const auto* call = as<Call>(node);
  if (call == nullptr || call->over != nullptr) return false;
  return call->distinct || call->filter != nullptr || !call->within_group.empty() || is_aggregate(node, dialect);
}

bool has_aggregate(Ref expression, const Dialect& dialect) {
  const auto aggregates = [&](Ref node) { return combines_rows(node, dialect); };
  return !is_query(expression) && contains(expression, aggregates, false);
}

bool is_grouped(const Select& select, const Dialect& dialect) {
  return !select.group_by.empty() || select.having != nullptr ||
         std::ranges::any_of(select.items, [&](Ref item) { return has_aggregate(item, dialect); });
}

}  // namespace detail

bool is_aggregate(Ref node, const Dialect& dialect) {
  const auto* call = as<Call>(node);
  if (call == nullptr || call->name.empty()) return false;
  const std::string_view name = call->name.back().text;
  if (call->arguments.size() > 1 && detail::is_listed(name, dialect.typing().scalar_with_several)) return false;
  return detail::is_listed(name, detail::standard_aggregates) || detail::is_listed(name, dialect.typing().aggregates);
}

}  // namespace sqlrewrite
