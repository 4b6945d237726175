#include "macro/value.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "text.hpp"

namespace sqlrewrite {
namespace {
using Kind = Variable::Kind;

template <class Number>
std::optional<Number> whole_number(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::optional<double> real_of(const Variable& value) {
  if (value.kind == Kind::Boolean) return value.text == "true" ? 1 : 0;
  return value.kind == Kind::Number ? whole_number<double>(value.text) : std::nullopt;
}

Variable real_value(double value, Span span) {
  if (!std::isfinite(value)) fail(span, "this macro arithmetic overflows or divides by zero");
  std::string text = fmt::format("{}", value);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return {Kind::Number, std::move(text)};
}

/// Nothing where Python has no order for the two.
std::optional<std::partial_ordering> order_of(const Variable& left, const Variable& right) {
  if (const auto a = detail::integer_of(left), b = detail::integer_of(right); a && b) return *a <=> *b;
  if (const auto a = real_of(left), b = real_of(right); a && b) return *a <=> *b;
  if (left.kind == Kind::Text && right.kind == Kind::Text) return left.text <=> right.text;
  return {};
}

bool same_value(const Variable& left, const Variable& right) {
  const auto order = order_of(left, right);
  return order ? std::is_eq(*order) : left == right;
}

std::optional<Variable> compare_values(const Variable& left, BinaryOp op, const Variable& right) {
  using detail::boolean_value;
  if (op == BinaryOp::Equal || op == BinaryOp::NotDistinct) return boolean_value(same_value(left, right));
  if (op == BinaryOp::NotEqual || op == BinaryOp::Distinct) return boolean_value(!same_value(left, right));
  const auto order = order_of(left, right);
  if (!order) return {};
  switch (op) {
    case BinaryOp::Less: return boolean_value(std::is_lt(*order));
    case BinaryOp::LessEqual: return boolean_value(std::is_lteq(*order));
    case BinaryOp::Greater: return boolean_value(std::is_gt(*order));
    case BinaryOp::GreaterEqual: return boolean_value(std::is_gteq(*order));
    default: return {};
  }
}

std::optional<Variable> integer_arithmetic(std::int64_t a, BinaryOp op, std::int64_t b, Span span) {
  std::int64_t result = 0;
  bool failed = false;
  switch (op) {
    case BinaryOp::Add: failed = __builtin_add_overflow(a, b, &result); break;
    case BinaryOp::Subtract: failed = __builtin_sub_overflow(a, b, &result); break;
    case BinaryOp::Multiply: failed = __builtin_mul_overflow(a, b, &result); break;
    case BinaryOp::IntegerDivide:
    case BinaryOp::Modulo: {
      failed = b == 0 || (b == -1 && a == INT64_MIN);
      if (failed) break;
      // Python rounds a quotient down, not toward zero.
      const std::int64_t down = a % b != 0 && (a < 0) != (b < 0) ? 1 : 0;
      result = op == BinaryOp::Modulo ? a % b + down * b : a / b - down;
      break;
    }
    default: return {};
  }
  if (failed) fail(span, "this macro arithmetic overflows or divides by zero");
  return detail::integer_value(result);
}

std::optional<Variable> arithmetic(const Variable& left, BinaryOp op, const Variable& right, Span span) {
  if (const auto a = detail::integer_of(left), b = detail::integer_of(right); a && b && op != BinaryOp::Divide) {
    return integer_arithmetic(*a, op, *b, span);
  }
  const auto a = real_of(left);
  const auto b = real_of(right);
  if (!a || !b) return {};
  switch (op) {
    case BinaryOp::Add: return real_value(*a + *b, span);
    case BinaryOp::Subtract: return real_value(*a - *b, span);
    case BinaryOp::Multiply: return real_value(*a * *b, span);
    case BinaryOp::Divide: return real_value(*a / *b, span);
    default: return {};
  }
}

/// Python's `repr`.
std::string quoted_text_of(const Variable& value) {
  if (value.kind != Kind::Text) return detail::text_of(value);
  const bool has_single_only = value.text.find('\'') != std::string::npos && value.text.find('"') == std::string::npos;
  const char quote = has_single_only ? '"' : '\'';
  std::string text(1, quote);
  for (const char c : value.text) {
    if (c == quote || c == '\\' || c == '\n') text += '\\';
    text += c == '\n' ? 'n' : c;
  }
  return text + quote;
}

}  // namespace

Variable Variable::scalar(std::string text) {
  if (detail::equal_ignoring_case(text, "true") || detail::equal_ignoring_case(text, "false")) {
    return {Kind::Boolean, detail::lower(text)};
  }
  const std::string_view digits = std::string_view(text).substr(text.starts_with('-') ? 1 : 0);
  // `007` is a code, and would lose its zeros as a number.
  const bool padded = digits.size() > 1 && digits[0] == '0' && detail::is_digit(digits[1]);
  const bool number = !digits.empty() && detail::is_digit(digits[0]) && !padded && whole_number<double>(text);
  return {number ? Kind::Number : Kind::Text, std::move(text)};
}

namespace detail {

void unresolved(Span span, std::string message, std::string hint) {
  throw Unresolved({Severity::Error, std::move(message), span, std::move(hint), nullptr, Code::Macro});
}

void Budget::spend(std::size_t units, Span span) {
  spent_ += units;
  if (spent_ > max_expansion) fail(span, fmt::format("the expansion exceeds the limit of {} nodes", max_expansion));
}

void Budget::spend(const Variable& value, Span span) {
  const Level level(*this, span);
  spend_text(value.text.size(), span);
  for (const std::string& key : value.keys) spend_text(key.size(), span);
  for (const Variable& item : value.items) spend(item, span);
}

Budget::Level::Level(Budget& budget, Span span) : budget_(&budget) {
  if (budget.depth_ == max_macro_depth) {
    fail(span, fmt::format("the expansion nests deeper than the limit of {} levels", max_macro_depth));
  }
  ++budget.depth_;
}

Variable boolean_value(bool value) { return {Kind::Boolean, value ? "true" : "false"}; }
Variable integer_value(std::int64_t value) { return {Kind::Number, std::to_string(value)}; }
Variable text_value(std::string text) { return {Kind::Text, std::move(text)}; }
Variable list_value(std::vector<Variable> items) { return {Kind::List, {}, std::move(items)}; }

bool is_true(const Variable& value) {
  if (const auto number = real_of(value)) return *number != 0;
  return !value.text.empty() || !value.items.empty();
}

std::optional<std::int64_t> integer_of(const Variable& value) {
  return value.kind == Kind::Number ? whole_number<std::int64_t>(value.text) : std::nullopt;
}

std::string text_of(const Variable& value) {
  if (value.kind == Kind::Null) return "None";
  if (value.kind == Kind::Boolean) return is_true(value) ? "True" : "False";
  if (value.kind == Kind::Number || value.kind == Kind::Text) return value.text;
  std::string text;
  for (std::size_t i = 0; i < value.items.size(); ++i) {
    if (i > 0) text += ", ";
    if (value.kind == Kind::Map) text += quoted_text_of(text_value(value.keys[i])) + ": ";
    text += quoted_text_of(value.items[i]);
  }
  return value.kind == Kind::Map ? '{' + text + '}' : '[' + text + ']';
}

const Variable* member_of(const Variable& map, std::string_view key) {
  const auto found = std::find(map.keys.begin(), map.keys.end(), key);
  return found == map.keys.end() ? nullptr : &map.items[static_cast<std::size_t>(found - map.keys.begin())];
}

bool holds(const Variable& container, const Variable& item, Span span) {
  if (container.kind == Kind::Map) return member_of(container, item.text) != nullptr;
  if (container.kind == Kind::Text && item.kind == Kind::Text)
    return container.text.find(item.text) != std::string::npos;
  if (container.kind != Kind::List) unresolved(span, "'in' needs a list, a mapping or a text");
  return std::any_of(container.items.begin(), container.items.end(),
                     [&](const Variable& candidate) { return same_value(candidate, item); });
}

Variable operate(const Variable& left, BinaryOp op, const Variable& right, Span span) {
  if (auto result = compare_values(left, op, right)) return std::move(*result);
  if (auto result = arithmetic(left, op, right, span)) return std::move(*result);
  if (op == BinaryOp::Concat) return text_value(text_of(left) + text_of(right));
  if (op != BinaryOp::Add || left.kind != right.kind || (left.kind != Kind::Text && left.kind != Kind::List)) {
    unresolved(span, "this operator cannot be evaluated for these values");
  }
  Variable sum = left;
  sum.text += right.text;
  sum.items.insert(sum.items.end(), right.items.begin(), right.items.end());
  return sum;
}

}  // namespace detail
}  // namespace sqlrewrite
