// The conversions that the source makes unasked and the target does not: text to date, number to condition and back.
#include <algorithm>

#include "translate/mapper.hpp"
#include "translate/notations.hpp"

namespace sqlrewrite::detail::translation {

Ref Mapper::as_condition(Ref node) {
  if (!is_numeric(sort(node))) return node;
  return context_.sql.binary(node, BinaryOp::NotEqual, context_.sql.number(0));
}

Ref Mapper::as_number(Ref node) {
  // SQLite's STRFTIME('%s', a) - STRFTIME('%s', b) is a difference of numbers.
  if (is<Cast>(node) && sort(node) == Sort::Text && is_numeric(sort(as<Cast>(node)->operand)))
    return as<Cast>(node)->operand;
  if (context_.target.booleans_are_numbers || sort(node) != Sort::Bool) return node;
  return cast(node, TypeKind::Int32, node);
}

Ref Mapper::as_temporal(Ref node) {
  if (sort(node) != Sort::Text) return node;
  const std::string_view text = string_value(node).value_or("");
  return cast(node, text.size() <= 10 && iso_time(text, false) ? TypeKind::Date : TypeKind::Timestamp, node);
}

/// Makes values that are compared with each other comparable on the target.
void Mapper::align(std::vector<Ref>& operands, Ref origin) {
  const Translation& target = context_.target;
  const auto any_of_sort = [&](const auto& test) {
    return std::ranges::any_of(operands, [&](Ref operand) { return test(sort(operand)); });
  };
  const auto has = [&](Sort wanted) { return any_of_sort([&](Sort found) { return found == wanted; }); };
  if (!has(Sort::Text)) {
    for (Ref& operand : operands) {
      if (const auto date = as_date_.find(without_parens(operand)); date != as_date_.end()) operand = date->second;
    }
  }
  const auto may_be_time = [&](Ref operand) {
    const std::string_view text = string_value(operand).value_or("");
    return (is<Column>(operand) && sort(operand) == Sort::Unknown) || (text.size() >= 10 && iso_time(text, true));
  };
  if (has(Sort::Text) && has(Sort::Unknown) && std::ranges::all_of(operands, may_be_time) &&
      !target.functions().writes("as_time").empty()) {
    for (Ref& operand : operands) operand = meaning("as_time", {operand}, origin);
  } else if (any_of_sort(is_temporal) && target.strict_comparisons) {
    const TypeKind kind = has(Sort::Instant) ? TypeKind::TimestampTz
                          : has(Sort::Naive) ? TypeKind::Timestamp
                                             : TypeKind::Date;
    for (Ref& operand : operands) {
      if (sort(operand) == Sort::Text) operand = cast(operand, kind, origin);
    }
    // As texts, a date is less than its own midnight.
    const bool is_mixed = any_of_sort([&](Sort found) { return found != sort(operands[0]); });
    if (context_.times_become_text() && is_mixed && std::ranges::none_of(operands, is<Quantified>)) {
      for (Ref& operand : operands) operand = meaning("comparable_time", {operand}, origin);
    }
  } else if (has(Sort::Bool) && any_of_sort(is_numeric)) {
    for (Ref& operand : operands) operand = as_number(operand);
  } else if (has(Sort::Text) && any_of_sort(is_numeric) && target.strict_comparisons) {
    for (Ref& operand : operands) {
      if (sort(operand) != Sort::Text) continue;
      const std::string_view text = string_value(operand).value_or("");
      const bool is_digits = !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
      operand =
          is_digits ? context_.make(Literal{LiteralKind::Number, text}) : cast(operand, TypeKind::Float64, origin);
    }
  }
}

Ref Mapper::coerce(Ref node) {
  const auto with_condition = [&]<class Kind>(const Kind& kind, Ref Kind::*member) {
    Kind changed = kind;
    changed.*member = as_condition(kind.*member);
    return changed.*member == kind.*member ? node : context_.make(changed, node->span);
  };
  if (const auto* binary = as<Binary>(node)) {
    if (const auto* each = as<Quantified>(binary->right); each != nullptr && !is<Subquery>(each->operand)) {
      const auto* list = as<Tuple>(each->operand);
      const bool is_membership = binary->op == (each->all ? BinaryOp::NotEqual : BinaryOp::Equal);
      if (!is_membership || list == nullptr || list->items.size() != 1 || sort(list->items[0]) == Sort::Text) {
        context_.refuse(binary->right, "this ANY or ALL of an array");
      }
      return coerce(context_.make(In{binary->left, each->all, meaning("unnest", list->items, node)}, node->span));
    }
    std::vector<Ref> sides{binary->left, binary->right};
    if (is_comparison(binary->op)) {
      align(sides, node);
    } else {
      sides = {as_condition(sides[0]), as_condition(sides[1])};
    }
    if (binary->op == BinaryOp::Xor) return neutral(node, "(@a) <> (@b)", {{"a", sides[0]}, {"b", sides[1]}});
    return context_.make(Binary{sides[0], binary->op, sides[1]}, node->span);
  }
  if (const auto* between = as<Between>(node)) {
    std::vector<Ref> parts{between->operand, between->low, between->high};
    align(parts, node);
    const Ref rising = context_.make(Between{parts[0], between->negated, parts[1], parts[2]}, node->span);
    if (!between->symmetric) return rising;
    const Ref falling = context_.make(Between{parts[0], between->negated, parts[2], parts[1]});
    return context_.sql.binary(rising, between->negated ? BinaryOp::And : BinaryOp::Or, falling);
  }
  if (const auto* in = as<In>(node)) {
    if (is<Subquery, Macro>(in->set)) return node;
    const bool is_array = meaning_of(in->set) == "unnest" || sort(in->set) == Sort::Array;
    const Ref set = meaning_of(in->set) == "unnest" ? as<Call>(in->set)->arguments[0] : in->set;
    // Unlike a list, an array may hold a NULL that does not count.
    const bool is_list = meaning_of(set) == "array_of" &&
                         (context_.source.unnest == UnnestForm::ValueAlias || meaning_of(in->set) == "unnest" ||
                          std::ranges::all_of(as<Call>(set)->arguments, is_constant));
    if (is_array && !is_list) {
      // `IN UNNEST` is IN a subquery of the elements, and a NULL array has none.
      const Ref found =
          context_.source.unnest == UnnestForm::ValueAlias
              ? neutral(node, "CASE WHEN array_length(@a) > 0 THEN array_contains_or_null(@a, @x) ELSE FALSE END",
                        {{"a", set}, {"x", in->operand}})
              : meaning("array_contains", {set, in->operand}, node);
      return in->negated ? context_.sql.negate(found) : found;
    }
    if (!is_array && !is<Tuple>(set)) context_.refuse(node, "IN with no list or subquery");
    std::vector<Ref> parts = to_vector(is_array ? as<Call>(set)->arguments : as<Tuple>(set)->items);
    if (parts.empty()) return context_.sql.boolean(in->negated);
    parts.push_back(in->operand);
    align(parts, node);
    return context_.make(In{parts.back(), in->negated, context_.sql.tuple(Refs(parts).first(parts.size() - 1))},
                         node->span);
  }
  if (const auto* choice = as<Case>(node); choice != nullptr && choice->subject == nullptr) {
    return map_children(context_.arena, node, [&](Ref child) {
      const auto* when = as<When>(child);
      return when != nullptr ? context_.make(When{as_condition(when->condition), when->result}, child->span) : child;
    });
  }
  if (const auto* unary = as<Unary>(node); unary != nullptr && unary->op == UnaryOp::Not)
    return with_condition(*unary, &Unary::operand);
  if (const auto* join = as<Join>(node)) return with_condition(*join, &Join::on);
  if (const auto* select = as<Select>(node)) {
    node = with_condition(*select, &Select::where);
    return with_condition(*as<Select>(node), &Select::having);
  }
  return node;
}

}  // namespace sqlrewrite::detail::translation
