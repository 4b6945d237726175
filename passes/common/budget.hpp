// What bounds macros and Jinja, and how they give up.
#pragma once

#include <sqlrewrite/failure.hpp>

#include <fmt/core.h>

namespace sqlrewrite::detail {

/// Templating that may be right but that we cannot expand faithfully. It makes a model opaque, not broken.
struct Unresolved : Failure {
  using Failure::Failure;
};
[[noreturn]] inline void unresolved(Span span, std::string message, std::string hint = {}, Code code = Code::Macro) {
  throw Unresolved({Severity::Error, std::move(message), span, std::move(hint), nullptr, code});
}

/// How deep macros, and the values that they make, may nest.
constexpr unsigned max_macro_depth = 100;
/// The nodes that one model's macros, or the steps that its Jinja, may make. Sixteen bytes of text count as one.
constexpr std::size_t max_expansion = 5'000'000;

/// Stops an expansion that grows or nests without bound.
class Budget {
 public:
  void spend(std::size_t units, Span span) {
    spent_ += std::min(units, max_expansion + 1);
    if (spent_ > max_expansion) fail(span, fmt::format("the expansion exceeds the limit of {} nodes", max_expansion));
  }
  void spend_text(std::size_t bytes, Span span) { spend(1 + bytes / 16, span); }

  /// One level of nesting, for as long as it lives.
  class Level {
   public:
    Level(Budget& budget, Span span) : budget_(&budget) {
      if (budget.depth_ == max_macro_depth)
        fail(span, fmt::format("the expansion nests deeper than the limit of {} levels", max_macro_depth));
      ++budget.depth_;
    }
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

}  // namespace sqlrewrite::detail
