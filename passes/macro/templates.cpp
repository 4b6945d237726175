#include "macro/templates.hpp"

#include <deque>

#include "jinja/interpreter.hpp"
#include "text.hpp"

namespace sqlrewrite::detail {
namespace {

class TemplateRenderer {
 public:
  explicit TemplateRenderer(const JinjaScope& scope)
      : scope_(scope),
        interpreter_(heap_,
                     {std::bind_front(&TemplateRenderer::global, this), std::bind_front(&TemplateRenderer::print, this),
                      "is not known, and Python is never run"}) {}

  std::string render(const JinjaNode& body) { return interpreter_.render(body); }

 private:
  jinja::Value kept(Variable variable) { return heap_.view(variables_.emplace_back(std::move(variable))); }

  std::optional<jinja::Value> global(std::string_view name) {
    if (auto variable = scope_.variable(name, heap_.place)) return kept(std::move(*variable));
    if (std::ranges::count(split(scope_.functions), name) != 0) {
      return heap_.function([this, name](const jinja::Arguments& arguments) {
        return kept(
            scope_.call(name, heap_.str(arguments.get(0)), heap_.variable(arguments.get(1, "default")), heap_.place));
      });
    }
    for (std::size_t i = 0; i < scope_.libraries.size(); ++i) {
      // One that cannot be read defines nothing; only the models that call it are opaque.
      if (i == libraries_.size())
        libraries_.push_back(guarded(Code::Macro, [&](Diagnostics&) {
                               return parse_jinja(scope_.libraries[i]);
                             }).value.value_or(JinjaNode{}));
      for (const JinjaNode& node : libraries_[i].parts) {
        if (node.kind == JinjaNode::Kind::Macro && node.word == name) return interpreter_.library_macro(node);
      }
    }
    return {};
  }

  std::string print(const jinja::Value& value) {
    if (const auto* missing = value.get<jinja::Undefined>(); missing != nullptr && missing->name.empty()) return {};
    heap_.require_defined(value);
    const bool is_container = value.list() != nullptr || value.dict() != nullptr;
    return scope_.print(heap_.variable(is_container ? heap_.str(value) : value), heap_.place);
  }

  const JinjaScope& scope_;
  std::deque<JinjaNode> libraries_;
  std::deque<Variable> variables_;
  jinja::Heap heap_;
  jinja::Interpreter interpreter_;
};

}  // namespace

std::string render_jinja(std::string_view text, std::uint32_t offset, const JinjaScope& scope) {
  const Result<JinjaNode> body = guarded(Code::Macro, [&](Diagnostics&) { return parse_jinja(text, offset); });
  if (!body) throw Unresolved(body.diagnostics.back());
  return TemplateRenderer(scope).render(*body);
}

}  // namespace sqlrewrite::detail
