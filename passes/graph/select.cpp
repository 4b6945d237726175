#include <sqlrewrite/graph.hpp>

#include <fmt/core.h>

#include <algorithm>

#include <sqlrewrite/failure.hpp>
#include "selector.hpp"
#include "text.hpp"

namespace sqlrewrite {
namespace detail {
namespace {

using Selection = std::vector<bool>;

/// With `*` for any run of characters, in any letter case.
bool matches_pattern(std::string_view pattern, std::string_view text) {
  std::size_t at = 0;
  std::size_t star = std::string_view::npos;
  std::size_t resume = 0;
  for (std::size_t i = 0; i < text.size();) {
    if (at < pattern.size() && pattern[at] == '*') {
      star = ++at;
      resume = i;
    } else if (at < pattern.size() && to_lower(pattern[at]) == to_lower(text[i])) {
      ++at;
      ++i;
    } else if (star != std::string_view::npos) {
      at = star;
      i = ++resume;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', at) == std::string_view::npos;
}

/// Inside quotes, a doubled quote is the quote itself.
std::string without_quotes(std::string_view pattern) {
  std::string text;
  char open = 0;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    const char c = pattern[i];
    if (open == 0 ? c != '"' && c != '`' : c != open) {
      text += c;
    } else if (open != 0 && pattern.substr(i + 1).starts_with(open)) {
      text += pattern[++i];
    } else {
      open = open == 0 ? c : '\0';
    }
  }
  return text;
}

class Selector {
 public:
  explicit Selector(const ModelGraph& graph) : graph_(graph) {}

  Selection select(std::string_view text) {
    std::vector<Selection> stack;
    for (const SelectorStep& step : parse_selector(text)) {
      if (step.kind == Kind::Name || step.kind == Kind::Tag) {
        stack.push_back(match(step));
      } else if (step.kind == Kind::And || step.kind == Kind::Or) {
        const Selection right = std::move(stack.back());
        stack.pop_back();
        combine(stack.back(), step.kind, right);
      } else if (step.kind == Kind::Not) {
        stack.back().flip();
      } else {
        const Selection origin = stack.back();
        if (step.kind != Kind::Descendants) stack.back() = spread(origin, &ModelGraph::parents);
        if (step.kind != Kind::Ancestors) combine(stack.back(), Kind::Or, spread(origin, &ModelGraph::children));
      }
    }
    if (is_empty(stack.back())) {
      fail({0, static_cast<std::uint32_t>(text.size())}, fmt::format("the selector '{}' matches no model", text),
           hint_);
    }
    return std::move(stack.back());
  }

  static void combine(Selection& left, SelectorStep::Kind op, const Selection& right) {
    for (std::size_t i = 0; i < left.size(); ++i) left[i] = op == Kind::And ? left[i] && right[i] : left[i] || right[i];
  }

 private:
  using Kind = SelectorStep::Kind;

  static bool is_empty(const Selection& selection) { return std::ranges::find(selection, true) == selection.end(); }

  Selection match(const SelectorStep& step) {
    if (step.pattern.starts_with("git:"))
      fail({}, "the selector 'git:' is not supported", "plan --base REF reports the changed models");
    const std::string pattern = without_quotes(step.pattern);
    const std::span<const Model> models = graph_.models();
    const auto select_if = [&](const auto& test) {
      Selection selection(models.size());
      std::transform(models.begin(), models.end(), selection.begin(), test);
      return selection;
    };
    const auto fits = [&](std::string_view text) { return matches_pattern(pattern, text); };

    // Where two names differ only in letter case, the one that is spelt out is meant.
    Selection selection = select_if([&](const Model& model) {
      if (step.kind == Kind::Name && pattern.starts_with("gateway:"))
        return equal_ignoring_case(pattern.substr(8), model.gateway);
      return step.kind == Kind::Tag ? std::ranges::any_of(model.tags, fits)
                                    : model.label == pattern || model.id == pattern;
    });
    if (is_empty(selection) && step.kind == Kind::Name) {
      selection = select_if([&](const Model& model) {
        return fits(model.label) || (model.name.size() > 1 && fits(dotted(Path(model.name).last(2))));
      });
    }
    if (is_empty(selection)) suggest(step.kind, pattern);
    return selection;
  }

  void suggest(Kind kind, std::string_view pattern) {
    std::vector<std::string_view> known;
    for (const Model& model : graph_.models()) {
      if (kind == Kind::Tag) {
        known.insert(known.end(), model.tags.begin(), model.tags.end());
      } else if (!model.name.empty() && equal_ignoring_case(model.name.back().text, pattern)) {
        hint_ = fmt::format("did you mean '{}'?", model.label);
        return;
      } else {
        known.push_back(model.label);
      }
    }
    hint_ = suggestion(pattern, known);
  }

  Selection spread(Selection selection, ModelGraph::Indices (ModelGraph::*neighbours)(ModelGraph::Index) const) const {
    std::vector<ModelGraph::Index> pending;
    for (ModelGraph::Index model = 0; model < selection.size(); ++model) {
      if (selection[model]) pending.push_back(model);
    }
    while (!pending.empty()) {
      const ModelGraph::Index model = pending.back();
      pending.pop_back();
      for (const ModelGraph::Index next : (graph_.*neighbours)(model)) {
        if (!selection[next]) pending.push_back(next);
        selection[next] = true;
      }
    }
    return selection;
  }

  const ModelGraph& graph_;
  std::string hint_;
};

}  // namespace
}  // namespace detail

Result<std::vector<bool>> select_models(const ModelGraph& graph, std::span<const std::string> selectors) {
  std::vector<bool> selected(graph.models().size());
  for (const std::string& text : selectors) {
    auto one = guarded(
        Code::Selector, [&](Diagnostics&) { return detail::Selector(graph).select(text); },
        std::make_shared<const SourceFile>(SourceFile{"<selector>", text}));
    if (!one) return one;
    detail::Selector::combine(selected, detail::SelectorStep::Kind::Or, *one);
  }
  return {std::move(selected)};
}

}  // namespace sqlrewrite
