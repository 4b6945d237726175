#include "macro/jinja.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <deque>

#include "macro/jinja_syntax.hpp"
#include "text.hpp"

namespace sqlrewrite::detail {
namespace {

using Values = std::vector<Variable>;

constexpr std::array<std::pair<std::string_view, BinaryOp>, 13> jinja_operators{{{"==", BinaryOp::Equal},
                                                                                 {"!=", BinaryOp::NotEqual},
                                                                                 {"<", BinaryOp::Less},
                                                                                 {"<=", BinaryOp::LessEqual},
                                                                                 {">", BinaryOp::Greater},
                                                                                 {">=", BinaryOp::GreaterEqual},
                                                                                 {"+", BinaryOp::Add},
                                                                                 {"-", BinaryOp::Subtract},
                                                                                 {"*", BinaryOp::Multiply},
                                                                                 {"/", BinaryOp::Divide},
                                                                                 {"//", BinaryOp::IntegerDivide},
                                                                                 {"%", BinaryOp::Modulo},
                                                                                 {"~", BinaryOp::Concat}}};

std::vector<std::string_view> pieces_between(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t at = 0; (at = text.find(separator)) != std::string_view::npos;
       text.remove_prefix(at + separator.size())) {
    pieces.push_back(text.substr(0, at));
  }
  pieces.push_back(text);
  return pieces;
}

/// What a loop over `value` goes through.
Values iterated(const Variable& value, Span span) {
  if (value.kind == Variable::Kind::List) return value.items;
  if (value.kind != Variable::Kind::Map) unresolved(span, "expected a list or a mapping");
  Values keys;
  for (const std::string& key : value.keys) keys.push_back(text_value(key));
  return keys;
}

class JinjaRenderer {
 public:
  explicit JinjaRenderer(const JinjaScope& scope) : scope_(scope) {}

  std::string render(const JinjaNode& body) {
    std::string text;
    run(body, text);
    return text;
  }

 private:
  using Kind = JinjaNode::Kind;

  /// Values are copied, where Python shares them. So only a list that one name alone holds can be changed.
  struct Slot {
    std::string_view name;
    Variable value;
    bool shared = true;
  };

  void run(const JinjaNode& node, std::string& out) {
    const Budget::Level level(budget_, node.span);
    const std::size_t before = out.size();
    switch (node.kind) {
      case Kind::Body:
        for (const JinjaNode& part : node.parts) run(part, out);
        return;
      case Kind::If:
        if (const std::size_t branch = is_true(evaluate(node.parts[0])) ? 1 : 2; branch < node.parts.size())
          run(node.parts[branch], out);
        return;
      case Kind::For: return run_loop(node, out);
      case Kind::Text: out += node.word; break;
      case Kind::Print: out += scope_.print(evaluate(node.parts[0]), node.span); break;
      case Kind::Set: set(node); break;
      case Kind::Macro: macros_[node.word] = {&node, false}; break;
      default: evaluate(node.parts[0]); break;
    }
    budget_.spend_text(out.size() - before, node.span);
  }

  void set(const JinjaNode& node) {
    const JinjaNode& source = node.parts[0];
    Variable value = source.kind == Kind::Body ? text_value(render(source)) : evaluate_shared(source);
    slots_.push_back({node.word, std::move(value), source.kind != Kind::List});
  }

  void run_loop(const JinjaNode& node, std::string& out) {
    const Values items = iterated(evaluate(node.parts[1]), node.parts[1].span);
    if (items.empty()) return run(node.parts[3], out);
    const std::vector<JinjaNode>& names = node.parts[0].parts;
    const auto count = static_cast<std::int64_t>(items.size());
    const std::size_t outer = slots_.size();
    std::int64_t index = 0;
    for (const Variable& item : items) {
      if (names.size() > 1 && item.items.size() != names.size())
        unresolved(node.span, "the loop's names do not fit its items");
      for (std::size_t i = 0; i < names.size(); ++i)
        slots_.push_back({names[i].word, names.size() > 1 ? item.items[i] : item});
      slots_.push_back({"loop",
                        {Variable::Kind::Map,
                         {},
                         {integer_value(index + 1), integer_value(index), boolean_value(index == 0),
                          boolean_value(index + 1 == count), integer_value(count)},
                         {"index", "index0", "first", "last", "length"}}});
      budget_.spend(slots_.back().value, node.span);
      run(node.parts[2], out);
      slots_.resize(outer);
      ++index;
    }
  }

  /// A macro sees its own names, and not those of its caller.
  Slot* find(const JinjaNode& name) {
    budget_.spend((slots_.size() - visible_from_) / 16, name.span);
    for (std::size_t i = slots_.size(); i > visible_from_; --i) {
      if (slots_[i - 1].name == name.word) return &slots_[i - 1];
    }
    return nullptr;
  }

  Variable evaluate(const JinjaNode& node) {
    const Budget::Level level(budget_, node.span);
    Variable value = compute(node);
    budget_.spend(value, node.span);
    return value;
  }

  /// For a value that is kept under another name or in a container.
  Variable evaluate_shared(const JinjaNode& node) {
    if (Slot* slot = node.kind == Kind::Name ? find(node) : nullptr) slot->shared = true;
    return evaluate(node);
  }

  Values evaluate_parts(const JinjaNode& node) {
    Values values;
    for (const JinjaNode& part : node.parts) values.push_back(evaluate(part));
    return values;
  }

  Variable compute(const JinjaNode& node) {
    switch (node.kind) {
      case Kind::Constant: return node.constant;
      case Kind::Name:
        if (const Slot* slot = find(node)) return slot->value;
        if (auto value = scope_.variable(node.word, node.span)) return std::move(*value);
        unresolved(node.span, fmt::format("the Jinja name '{}' is not defined", node.word));
      case Kind::List: {
        Values items;
        for (const JinjaNode& part : node.parts) items.push_back(evaluate_shared(part));
        return list_value(std::move(items));
      }
      case Kind::Map: {
        Variable map{Variable::Kind::Map};
        for (std::size_t i = 0; i < node.parts.size(); i += 2) {
          map.keys.push_back(evaluate(node.parts[i]).text);
          map.items.push_back(evaluate_shared(node.parts[i + 1]));
        }
        return map;
      }
      case Kind::If: return evaluate_shared(node.parts[is_true(evaluate(node.parts[0])) ? 1 : 2]);
      case Kind::Operator: return compute_operator(node);
      case Kind::Index: return element(evaluate(node.parts[0]), evaluate(node.parts[1]), node.span);
      case Kind::Test: return boolean_value(test(node));
      case Kind::Call: return call(node);
      case Kind::Method: return method(node);
      default: unresolved(node.span, "a named Jinja argument is supported only in calls of macros and var()");
    }
  }

  Variable compute_operator(const JinjaNode& node) {
    Variable left = evaluate(node.parts[0]);
    if (node.word == "not") return boolean_value(!is_true(left));
    if (node.word == "and" || node.word == "or")
      return is_true(left) == (node.word == "and") ? evaluate(node.parts[1]) : left;
    const Variable right = evaluate(node.parts[1]);
    for (const auto& [sign, op] : jinja_operators) {
      if (sign == node.word) return operate(left, op, right, node.span);
    }
    return boolean_value(holds(right, left, node.span) == (node.word == "in"));
  }

  static Variable element(const Variable& container, const Variable& key, Span span) {
    if (const Variable* member = member_of(container, key.text)) return *member;
    const auto size = static_cast<std::int64_t>(container.items.size());
    const auto index = integer_of(key);
    if (container.kind != Variable::Kind::List || !index || *index < -size || *index >= size) {
      unresolved(span, fmt::format("this Jinja value has no '{}'", key.text));
    }
    return container.items[static_cast<std::size_t>(*index < 0 ? *index + size : *index)];
  }

  bool test(const JinjaNode& node) {
    const Variable::Kind kind = evaluate(node.parts[0]).kind;
    if (node.word == "defined") return true;  // A name that we do not know might be one of SQLMesh's or Python's.
    if (node.word == "none") return kind == Variable::Kind::Null;
    if (node.word == "string") return kind == Variable::Kind::Text;
    if (node.word == "mapping") return kind == Variable::Kind::Map;
    unresolved(node.span, fmt::format("the Jinja test '{}' is not supported", node.word));
  }

  Variable call(const JinjaNode& node) {
    if (!macros_.contains(node.word) && node.word != "var") load_libraries();
    if (const auto macro = macros_.find(node.word); macro != macros_.end()) {
      const auto [definition, in_library] = macro->second;
      try {
        return call_macro(*definition, node);
      } catch (Failure& failure) {
        if (in_library) failure.diagnostic.span = node.span;
        throw;
      }
    }
    Values arguments;
    for (const JinjaNode& part : node.parts) {
      const bool is_default = part.kind == Kind::Argument && part.word == "default" && arguments.size() == 1;
      arguments.push_back(evaluate(is_default ? part.parts[0] : part));
    }
    if (auto value = scope_.call(node.word, arguments)) return std::move(*value);
    if (node.word == "range" && !arguments.empty() && arguments.size() <= 2 &&
        std::all_of(arguments.begin(), arguments.end(), integer_of)) {
      Values numbers;
      for (std::int64_t i = arguments.size() == 2 ? *integer_of(arguments[0]) : 0; i < *integer_of(arguments.back());
           ++i) {
        budget_.spend(8, node.span);
        numbers.push_back(integer_value(i));
      }
      return list_value(std::move(numbers));
    }
    unresolved(node.span, fmt::format("the Jinja function '{}' is not known, and Python is never run", node.word));
  }

  void load_libraries() {
    for (const std::string& text : scope_.libraries.subspan(libraries_.size())) {
      libraries_.emplace_back();
      // One that cannot be read defines nothing; only the models that call it are opaque.
      const auto parsed = guarded(Code::Macro, [&](Diagnostics&) { return parse_jinja(text, 0); });
      if (parsed) libraries_.back() = *parsed;
      for (const JinjaNode& node : libraries_.back().parts) {
        if (node.kind == Kind::Macro) macros_.try_emplace(node.word, &node, true);
      }
    }
  }

  Variable call_macro(const JinjaNode& macro, const JinjaNode& call) {
    const std::vector<JinjaNode>& parameters = macro.parts[0].parts;
    std::vector<Slot> arguments;
    for (const JinjaNode& argument : call.parts) {
      if (arguments.size() == parameters.size())
        unresolved(argument.span, fmt::format("'{}' takes fewer arguments", macro.word));
      const bool named = argument.kind == Kind::Argument;
      arguments.push_back(
          {named ? argument.word : parameters[arguments.size()].word, evaluate(named ? argument.parts[0] : argument)});
    }
    const std::size_t caller = std::exchange(visible_from_, slots_.size());
    slots_.insert(slots_.end(), arguments.begin(), arguments.end());
    for (const JinjaNode& parameter : parameters) {
      if (parameter.kind == Kind::Argument && find(parameter) == nullptr)
        slots_.push_back({parameter.word, evaluate(parameter.parts[0])});
    }
    Variable result = text_value(render(macro.parts[1]));
    slots_.resize(std::exchange(visible_from_, caller));
    return result;
  }

  Variable method(const JinjaNode& node) {
    if (node.word == "append" && node.parts.size() == 2) {
      Variable item = evaluate_shared(node.parts[1]);
      Slot* slot = node.parts[0].kind == Kind::Name ? find(node.parts[0]) : nullptr;
      if (slot == nullptr || slot->shared)
        unresolved(node.span, "'append' is supported only on a list that one name holds");
      slot->value.items.push_back(std::move(item));
      return {};
    }
    const Values values = evaluate_parts(node);
    const Values arguments(values.begin() + 1, values.end());
    std::optional<Variable> result = values[0].kind == Variable::Kind::List || values[0].kind == Variable::Kind::Map
                                         ? container_method(node, values[0], arguments)
                                         : text_method(node, values[0], arguments);
    if (node.word == "default" && arguments.size() == 1) result = values[0];
    if (!result)
      unresolved(node.span, fmt::format("the Jinja filter or method '{}' is not supported for this value", node.word));
    return std::move(*result);
  }

  std::string join(const Values& items, std::string_view separator, Span span) {
    std::string text;
    for (const Variable& item : items) {
      budget_.spend_text(separator.size(), span);
      (text += &item == items.data() ? "" : separator) += text_of(item);
    }
    return text;
  }

  std::optional<Variable> container_method(const JinjaNode& node, const Variable& container, const Values& arguments) {
    const std::string_view name = node.word;
    Values items = iterated(container, node.span);
    if (name == "join" && arguments.size() <= 1)
      return text_value(join(items, arguments.empty() ? "" : arguments[0].text, node.span));
    if (name == "get" && container.kind == Variable::Kind::Map && !arguments.empty()) {
      const Variable* member = member_of(container, arguments[0].text);
      if (member != nullptr) return *member;
      return arguments.size() > 1 ? arguments[1] : Variable{};
    }
    if (!arguments.empty()) return {};
    if (name == "length" || name == "count") return integer_value(static_cast<std::int64_t>(items.size()));
    if (name == "first" && !items.empty()) return items.front();
    if (name == "last" && !items.empty()) return items.back();
    if (name == "list" || name == "keys") return list_value(std::move(items));
    if (name == "values") return list_value(container.items);
    if (name != "items") return {};
    for (std::size_t i = 0; i < items.size(); ++i) items[i] = list_value({items[i], container.items[i]});
    return list_value(std::move(items));
  }

  std::optional<Variable> text_method(const JinjaNode& node, const Variable& value, const Values& arguments) {
    const std::string_view name = node.word;
    if (value.kind == Variable::Kind::Null) return {};
    const std::string text = text_of(value);
    if (arguments.empty()) {
      if (name == "string" || name == "safe") return text_value(text);
      if (name == "int" && integer_of(Variable::scalar(text))) return Variable::scalar(text);
      if (name == "trim" || name == "strip") {
        const std::size_t first = std::min(text.find_first_not_of(" \t\r\n"), text.size());
        return text_value(text.substr(first, text.find_last_not_of(" \t\r\n") + 1 - first));
      }
      // Beyond ASCII these need Unicode's tables.
      if (!is_ascii(text)) return {};
      if (name == "upper") return text_value(upper(text));
      if (name == "lower") return text_value(lower(text));
      if (name == "length") return integer_value(static_cast<std::int64_t>(text.size()));
      return {};
    }
    const std::string& first = arguments[0].text;
    if (name == "join" && arguments.size() == 1)
      return text_value(join(iterated(arguments[0], node.span), text, node.span));
    if (first.empty()) return {};
    if (name == "startswith" && arguments.size() == 1) return boolean_value(text.starts_with(first));
    if (name == "endswith" && arguments.size() == 1) return boolean_value(text.ends_with(first));
    Values pieces;
    for (const std::string_view piece : pieces_between(text, first)) {
      budget_.spend(1, node.span);
      pieces.push_back(text_value(std::string(piece)));
    }
    if (name == "split" && arguments.size() == 1) return list_value(std::move(pieces));
    if (name == "replace" && arguments.size() == 2) return text_value(join(pieces, arguments[1].text, node.span));
    return {};
  }

  const JinjaScope& scope_;
  Budget budget_;
  std::vector<Slot> slots_;
  std::size_t visible_from_ = 0;
  /// Each with whether it is in a library, whose places are not those of the model's file.
  std::map<std::string_view, std::pair<const JinjaNode*, bool>> macros_;
  std::deque<JinjaNode> libraries_;
};

}  // namespace

std::string render_jinja(std::string_view text, std::uint32_t offset, const JinjaScope& scope) {
  const JinjaNode body = parse_jinja(text, offset);
  return JinjaRenderer(scope).render(body);
}

}  // namespace sqlrewrite::detail
