// The values that macros and Jinja compute with. Both follow Python, as they do in SQLMesh.
#pragma once

#include <sqlrewrite/read_model.hpp>

#include <sqlrewrite/failure.hpp>

namespace sqlrewrite::detail {

/// Templating that may be right but that we cannot expand faithfully. It makes a model opaque, not broken.
struct Unresolved : Failure {
  using Failure::Failure;
};
[[noreturn]] void unresolved(Span span, std::string message, std::string hint = {});

/// How deep macros, and a template's blocks and expressions, may nest.
constexpr unsigned max_macro_depth = 100;
/// The nodes that one model's macros, or the steps that its Jinja, may make. Sixteen bytes of text count as one.
constexpr std::size_t max_expansion = 5'000'000;

/// Stops an expansion that grows or nests without bound.
class Budget {
 public:
  void spend(std::size_t units, Span span);
  void spend_text(std::size_t bytes, Span span) { spend(1 + bytes / 16, span); }
  void spend(const Variable& value, Span span);

  /// One level of nesting, for as long as it lives.
  class Level {
   public:
    Level(Budget& budget, Span span);
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() { --budget_->depth_; }

   private:
    Budget* budget_;
  };

 private:
  std::size_t spent_ = 0;
  unsigned depth_ = 0;
};

Variable boolean_value(bool value);
Variable integer_value(std::int64_t value);
Variable text_value(std::string text);
Variable list_value(std::vector<Variable> items);

bool is_true(const Variable& value);
std::optional<std::int64_t> integer_of(const Variable& value);
/// Python's `str`.
std::string text_of(const Variable& value);
/// A Map's value for `key`, or null.
const Variable* member_of(const Variable& map, std::string_view key);
/// Python's `in`.
bool holds(const Variable& container, const Variable& item, Span span);
/// A comparison or arithmetic. Unresolved for any other operator, and for operands that Python would refuse.
Variable operate(const Variable& left, BinaryOp op, const Variable& right, Span span);

}  // namespace sqlrewrite::detail
