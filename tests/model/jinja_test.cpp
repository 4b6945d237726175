#include <doctest/doctest.h>

#include "jinja/interpreter.hpp"
#include "support/golden.hpp"
#include "text.hpp"

namespace sqlrewrite::test {
namespace {

std::string rendered_jinja(std::string_view text) {
  try {
    const detail::JinjaNode body = detail::parse_jinja(text);
    detail::jinja::Heap heap;
    return detail::jinja::Interpreter(heap, {[](std::string_view) { return std::nullopt; }}).render(body);
  } catch (const Failure& failure) {
    return "error: " + failure.diagnostic.message;
  }
}

}  // namespace

TEST_CASE("each template gives the text that Jinja gives") {
  for (const Golden& golden : read_goldens("jinja")) {
    std::string outputs;
    for (const std::string_view line : detail::split(golden.input, '\n')) outputs += rendered_jinja(line) + '\n';
    check_golden(golden, {{"rendered", outputs}});
  }
}

TEST_CASE("Jinja is bounded in depth, time and memory") {
  const auto is_stopped = [](const std::string& text) {
    return rendered_jinja(text).find("the limit of") != std::string::npos;
  };
  const auto times = [](int count, std::string_view piece) {
    std::string text;
    while (count-- > 0) text += piece;
    return text;
  };
  CHECK(is_stopped("{{ " + times(5000, "(") + " }}"));
  CHECK(is_stopped("{{ " + times(5000, "not ") + "1 }}"));
  CHECK(is_stopped("{{ 1" + times(5000, " + 1") + " }}"));
  CHECK(is_stopped(times(5000, "{% if 1 %}")));
  CHECK(is_stopped("{{ 'x' * 99999999999 }}"));
  CHECK(is_stopped("{% set a = [] %}{% do a.append(a) %}{{ a }}"));
  CHECK(is_stopped(
      "{% set n = namespace(a=[1]) %}{% for i in range(99) %}{% set n.a = [n.a, n.a] %}{% endfor %}{{ n.a }}"));
  CHECK(is_stopped("{% for i in range(9999) %}{% for j in range(9999) %}{% endfor %}{% endfor %}"));
}

TEST_CASE("Jinja gives every line the same end") { CHECK(rendered_jinja("a\r\nb\rc\r\n{{- 'd' }}") == "a\nb\ncd"); }

}  // namespace sqlrewrite::test
