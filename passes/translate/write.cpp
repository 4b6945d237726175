// From a neutral tree to the target's functions and operators.
#include <fmt/core.h>
#include <sqlrewrite/print.hpp>

#include <algorithm>

#include "text.hpp"
#include "translate/mapper.hpp"

namespace sqlrewrite::detail::translation {
namespace {

/// Two definitions may each rest on the other, for a target that has one of the two. Past this many it has neither.
constexpr int most_definitions = 12;
/// `a / b / c / ...` is a flat chain that becomes nested calls.
constexpr int deepest_meanings = 2000;

std::string operator_name(Ref node, const Syntax& syntax) {
  if (const auto* binary = as<Binary>(node)) {
    if (binary->op == BinaryOp::AtTimeZone) return "AT TIME ZONE";
    const InfixOperator* found = syntax.find_operator(binary->op, binary->symbol);
    return fmt::format("the operator {}", found != nullptr ? found->spelling : binary->symbol);
  }
  const Unary& unary = *as<Unary>(node);
  const PrefixOperator* found = syntax.find_operator(unary.op, unary.symbol);
  return fmt::format("the operator {}", found != nullptr ? found->spelling : unary.symbol);
}

}  // namespace

Ref Mapper::write(Ref node) {
  if (node == nullptr) return nullptr;
  if (const auto done = written_.find(node); done != written_.end()) return done->second;
  const auto children = [&](Ref parent) {
    return map_children(context_.arena, parent, [&](Ref child) { return write(child); });
  };
  if (is<Binary, SetOperation>(node)) {
    for (const Ref link : left_spine(node)) {
      const Ref result = children(link);
      written_[link] = result;
    }
    return written_[node];
  }
  const Ref result = is<Cast>(node)              ? write_cast(node)
                     : !meaning_of(node).empty() ? write_meaning(node)
                                                 : children(node);
  return written_[node] = result;
}

Ref Mapper::write_meaning(Ref node) {
  if (++depth_ > deepest_meanings) refuse(node, {"its translation is nested too deeply"});
  Miss miss;
  Ref result = write_by_rule(node, context_.target.functions(), Side::Writing, miss);
  if (result == nullptr && descents_[node].definitions < most_definitions) {
    result = write(write_by_rule(node, definitions(), Side::Defining, miss));
  }
  if (result == nullptr) refuse(node, miss);
  --depth_;
  return result;
}

Ref Mapper::write_by_rule(Ref node, const FunctionMap& map, Side side, Miss& miss) {
  Bindings bindings;
  for (const FunctionRule& rule : map.writes(meaning_of(node))) {
    if (rule.pattern.empty()) break;
    if (!match(rules_.pattern(rule.pattern, neutral_dialect()).tree, node, {}, bindings)) continue;
    if (rule.result == "!type") refuse(node, {{}, true});
    if (rule.result == "!") break;

    Origin origin{node, *as<Call>(node), side};
    bindings.push_back({"order", to_vector(origin.modifiers.order_by), true});
    const std::vector<HoleName>& names = rules_.holes(rule.result);
    const bool repeats_list = rule.result.find("each(") != std::string_view::npos;
    std::vector<std::pair<HoleName, Binding>> operands;
    const auto holds = [&](const HoleName& hole) {
      const std::string_view wanted = hole.name == "item" ? "rest" : hole.name;
      Binding binding = *std::ranges::find_if(bindings, [&](const Binding& b) { return b.name == wanted; });
      if (!apply_guards(hole, binding.nodes, side, miss)) return false;
      operands.emplace_back(hole.name == "item" ? HoleName{wanted, wanted} : hole, std::move(binding));
      return true;
    };
    if (!std::ranges::all_of(names, holds)) continue;
    if (rules_.on_use) rules_.on_use(rule);

    std::vector<Hole> holes;
    for (auto& [hole, binding] : operands) {
      const auto same = [name = hole.name](const auto& other) { return other.first.name == name; };
      if (std::ranges::count_if(operands, same) > 1 || (repeats_list && operands.size() > 1)) {
        if (std::ranges::any_of(binding.nodes, is_volatile)) {
          refuse(node, {"its translation would compute a random operand more than once"});
        }
      }
      if (side == Side::Writing)
        std::transform(binding.nodes.begin(), binding.nodes.end(), binding.nodes.begin(),
                       [&](Ref part) { return write(part); });
      if (hole.name == "order") origin.modifiers.order_by = {};
      const bool is_list = binding.is_list || binding.nodes.size() != 1;
      holes.push_back(is_list ? Hole(hole.whole, Refs(binding.nodes)) : Hole(hole.whole, binding.nodes[0]));
    }
    if (side == Side::Writing) {
      std::vector<Ref> order;
      for (const Ref key : origin.modifiers.order_by) order.push_back(write(key));
      origin.modifiers.order_by = context_.arena.list(order);
      origin.modifiers.filter = write(origin.modifiers.filter);
      origin.modifiers.over = write(origin.modifiers.over);
    }
    return instantiate(rule.result, holes, origin);
  }
  return nullptr;
}

void Mapper::refuse(Ref node, const Miss& miss) const {
  if (miss.reason.empty() && miss.needs_type) {
    context_.refuse(node, construct_name(node), "what it does depends on a type that is not known",
                    fmt::format("cast its operands, or {}", schema_hint));
  }
  context_.refuse(node, construct_name(node), miss.reason, miss.needs_type ? schema_hint : "");
}

/// What the source called the thing that `node` comes from.
std::string Mapper::construct_name(Ref node) const {
  if (const auto descent = descents_.find(node); descent != descents_.end() && descent->second.source != nullptr) {
    node = descent->second.source;
  }
  if (const auto* call = as<Call>(node)) {
    std::string name;
    for (const Name& part : call->name) name.append(name.empty() ? "" : ".").append(upper(part.text));
    return name;
  }
  if (is<Binary, Unary>(node)) return operator_name(node, context_.from.syntax());
  if (const auto* conversion = as<Cast>(node)) return conversion->safe ? "TRY_CAST" : "CAST";
  if (const auto* extract = as<Extract>(node)) return fmt::format("EXTRACT of {}", print(extract->part, context_.from));
  if (is<Like>(node)) return "this pattern match";
  if (is<Array, Braces>(node)) return is<Array>(node) ? "an array" : "a struct";
  if (is<Subscript>(node)) return "this subscript";
  if (is<Field>(node)) return "this path";
  return is<Trim, Interval>(node) ? upper(kind_name(node)) : "this expression";
}

}  // namespace sqlrewrite::detail::translation
