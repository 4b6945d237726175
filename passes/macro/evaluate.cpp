// Between trees and values: the conditions of `@IF` and its like, and variables as literals.
#include <sqlrewrite/tree.hpp>

#include "macro/expander.hpp"
#include "text.hpp"

namespace sqlrewrite::detail {
namespace {

[[noreturn]] void not_constant(Ref node) {
  unresolved(node->span, "this cannot be evaluated before the query runs",
             "a macro's condition may hold variables, literals, comparisons, arithmetic, AND, OR, NOT and IN");
}

Variable value_of_literal(Ref node) {
  if (const auto text = string_of(node)) return text_value(std::string(*text));
  switch (const Literal& literal = *as<Literal>(node); literal.kind) {
    case LiteralKind::Null: return {};
    case LiteralKind::True: return boolean_value(true);
    case LiteralKind::False: return boolean_value(false);
    case LiteralKind::Number: return {Variable::Kind::Number, std::string(literal.text)};
    default: not_constant(node);
  }
}

}  // namespace

Variable Expander::evaluate_chain(Ref node) {
  const std::vector<Ref> spine = left_spine(node);
  Variable value = evaluate(as<Binary>(spine.front())->left);
  for (Ref link : spine) {
    const Binary& binary = *as<Binary>(link);
    if (binary.op != BinaryOp::And && binary.op != BinaryOp::Or) {
      value = operate(value, binary.op, evaluate(binary.right), link->span);
      budget_.spend(1 + value.text.size() / 16 + value.items.size(), link->span);
    } else if (is_true(value) == (binary.op == BinaryOp::And)) {
      value = evaluate(binary.right);
    }
  }
  return value;
}

Variable Expander::evaluate(Ref node) {
  const Budget::Level level(budget_, node->span);
  budget_.spend_text(string_of(node).value_or("").size(), node->span);
  node = without_parens(node);
  if (is<Literal>(node)) return value_of_literal(node);
  if (is<Binary>(node)) return evaluate_chain(node);
  if (is<Array, Tuple, Sequence>(node)) {
    Variable list = list_value({});
    for (Ref item : items_of(node)) list.items.push_back(evaluate(item));
    return list;
  }
  if (const auto* unary = as<Unary>(node)) {
    if (unary->op == UnaryOp::Not) return boolean_value(!is_true(evaluate(unary->operand)));
    if (unary->op == UnaryOp::Negate) {
      return operate(integer_value(0), BinaryOp::Subtract, evaluate(unary->operand), node->span);
    }
  }
  if (const auto* test = as<Is>(node)) {
    const bool wants_null = test->value == Truth::Null || test->value == Truth::Unknown;
    const Variable wanted = wants_null ? Variable{} : boolean_value(test->value == Truth::True);
    return boolean_value((evaluate(test->operand) == wanted) != test->negated);
  }
  if (const auto* in = as<In>(node)) {
    return boolean_value(holds(evaluate(in->set), evaluate(in->operand), node->span) != in->negated);
  }
  if (const auto* range = as<Between>(node)) {
    const Variable value = evaluate(range->operand);
    const bool inside = is_true(operate(value, BinaryOp::GreaterEqual, evaluate(range->low), node->span)) &&
                        is_true(operate(value, BinaryOp::LessEqual, evaluate(range->high), node->span));
    return boolean_value(inside != range->negated);
  }
  // Times in ISO form compare as their texts do.
  if (const auto* cast = as<Cast>(node); cast && parse_instant(string_of(cast->operand).value_or(""))) {
    return evaluate(cast->operand);
  }
  if (const auto* call = as<Call>(node); call != nullptr && call->arguments.size() == 1) {
    const Variable value = evaluate(call->arguments[0]);
    if (value.kind == Variable::Kind::Text && is_call(node, "UPPER")) return text_value(upper(value.text));
    if (value.kind == Variable::Kind::Text && is_call(node, "LOWER")) return text_value(lower(value.text));
  }
  // As in SQLMesh, a condition may name a variable without its `@`.
  if (const Path path = path_of(node); path.size() == 1) {
    if (Ref value = variable(path[0].text, node->span)) return evaluate(value);
  }
  not_constant(node);
}

Ref Expander::literal(const Variable& value, Span span) {
  Arena& arena = build_.arena();
  budget_.spend_text(value.text.size(), span);
  std::vector<Ref> items;
  for (const Variable& item : value.items) items.push_back(literal(item, span));
  switch (value.kind) {
    case Variable::Kind::Null: return arena.make(Literal{LiteralKind::Null}, span);
    case Variable::Kind::Boolean: return place(build_.boolean(is_true(value)), span);
    case Variable::Kind::Text: return arena.make(Literal{LiteralKind::String, arena.text(value.text)}, span);
    case Variable::Kind::List: return arena.make(Tuple{arena.list(items)}, span);
    case Variable::Kind::Map:
      for (std::size_t i = 0; i < items.size(); ++i)
        items[i] = arena.make(Entry{build_.string(value.keys[i]), items[i]});
      return arena.make(Braces{arena.list(items), true}, span);
    case Variable::Kind::Unknown: unresolved(span, value.text);
    case Variable::Kind::Number: break;
  }
  const bool negative = value.text.starts_with('-');
  Ref number = arena.make(Literal{LiteralKind::Number, arena.text(value.text).substr(negative ? 1 : 0)}, span);
  return negative ? arena.make(Unary{UnaryOp::Negate, number}, span) : number;
}

}  // namespace sqlrewrite::detail
