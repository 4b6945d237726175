// Small questions about a node. Each takes a node of any kind, or null.
#pragma once

#include <sqlrewrite/build.hpp>
#include <sqlrewrite/tree.hpp>

#include "text.hpp"

namespace sqlrewrite::detail {

/// That member of the node; null, false or empty for a node of another kind.
template <class Kind, class Member>
Member member_of(Ref node, Member Kind::*member) {
  static_assert(!std::is_enum_v<Member>, "the first enumerator would pass for an answer");
  const auto* kind = as<Kind>(node);
  return kind != nullptr ? kind->*member : Member{};
}

/// Whether that member of the node has one of the values: `is_any(node, &Join::kind, JoinKind::Left)`.
template <class Kind, class Member, class... Values>
bool is_any(Ref node, Member Kind::*member, Values... values) {
  const auto* kind = as<Kind>(node);
  return kind != nullptr && ((kind->*member == values) || ...);
}

inline bool is_null_literal(Ref node) { return is_any(node, &Literal::kind, LiteralKind::Null); }

/// Whether the node calls an unqualified function that is in the list.
inline bool calls_any(Ref node, std::string_view functions) {
  const Path name = member_of(node, &Call::name);
  return name.size() == 1 && is_listed(name[0].text, functions);
}

/// The name of a Column with no qualifier; else null.
inline const Name* bare_name(Ref node) {
  const Path path = member_of(node, &Column::path);
  return path.size() == 1 ? path.data() : nullptr;
}

/// What an Alias names, and an Order's key; any other node itself.
inline Ref without_alias(Ref item) { return is<Alias>(item) ? as<Alias>(item)->value : item; }
inline Ref order_key(Ref order) { return is<Order>(order) ? as<Order>(order)->key : order; }

/// The items of a Tuple or Sequence; any other node as a list of one, which lives as long as the reference.
template <class List>
Refs items_of(const Ref& node) {
  return is<List>(node) ? as<List>(node)->items : Refs(&node, 1);
}

/// Of a literal, which may be signed or in parentheses.
inline std::optional<std::int64_t> integer_value(Ref node) {
  node = without_parens(node);
  if (is_any(node, &Literal::kind, LiteralKind::Number)) return parse_integer(as<Literal>(node)->text);
  if (!is_any(node, &Unary::op, UnaryOp::Negate)) return std::nullopt;
  const std::optional<std::int64_t> value = integer_value(as<Unary>(node)->operand);
  return value ? std::optional(-*value) : value;
}

inline std::optional<std::string_view> string_value(Ref node) {
  node = without_parens(node);
  if (!is_any(node, &Literal::kind, LiteralKind::String, LiteralKind::NationalString)) return std::nullopt;
  return as<Literal>(node)->text;
}

/// The operator's sign or words where an engine has none of its own.
inline std::string_view symbol_of(const Binary& binary) {
  static const std::vector<std::string_view> in_order = split(
      "OR,XOR,AND,=,<>,<,<=,>,>=,IS DISTINCT FROM,IS NOT DISTINCT FROM,||,+,-,*,/,DIV,%,**,|,^,&,<<,>>,->,->>,"
      "AT TIME ZONE",
      ',');
  return binary.op == BinaryOp::Other ? binary.symbol : in_order.at(static_cast<std::size_t>(binary.op));
}

}  // namespace sqlrewrite::detail
