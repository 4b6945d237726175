// Inside the library, and in a `Files` of your own, an error unwinds as a Failure. At the edge `guarded` turns it into
// a value.
#pragma once

#include <sqlrewrite/code.hpp>

#include <exception>
#include <utility>

namespace sqlrewrite {

struct Failure : std::exception {
  Diagnostic diagnostic;
  explicit Failure(Diagnostic cause) : diagnostic(std::move(cause)) {}
  const char* what() const noexcept override { return diagnostic.message.c_str(); }
};

/// The judge has refused: the input is sound, and the change must not happen.
struct Refusal : Failure {
  using Failure::Failure;
};

[[noreturn]] void fail(Span span, std::string message, std::string hint = {});
[[noreturn]] void fail_in(const std::shared_ptr<const SourceFile>& file, Span span, std::string message,
                          std::string hint = {});

/// Gives `file` to each diagnostic that has none yet, and `code` to each whose own is `Code::Input`.
void attribute(Diagnostics& diagnostics, const std::shared_ptr<const SourceFile>& file, Code code = Code::Input);

/// Runs `work(warnings)`, which returns the value or fails, and attributes its diagnostics.
template <class Work>
auto guarded(Code code, Work&& work, const std::shared_ptr<const SourceFile>& file = nullptr) {
  Result<decltype(work(std::declval<Diagnostics&>()))> result;
  try {
    result.value.emplace(work(result.diagnostics));
  } catch (Failure& failure) {
    result.diagnostics.push_back(std::move(failure.diagnostic));
  }
  attribute(result.diagnostics, file, code);
  return result;
}

/// The inverse of `guarded`: gives the value and appends its warnings, or fails with the last error.
template <class T>
T unwrap(Result<T> result, Diagnostics& warnings) {
  if (!result) throw Failure(std::move(result.diagnostics.back()));
  for (Diagnostic& warning : result.diagnostics) warnings.push_back(std::move(warning));
  return std::move(*result);
}

}  // namespace sqlrewrite
