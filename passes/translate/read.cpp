// From the source's functions, operators and literals to a neutral tree.
#include <fmt/core.h>
#include <sqlrewrite/model.hpp>

#include <algorithm>
#include <charconv>

#include "text.hpp"
#include "translate/mapper.hpp"
#include "translate/notations.hpp"

namespace sqlrewrite::detail::translation {
namespace {

bool is_concatenation(Ref node) { return is<Binary>(node) && as<Binary>(node)->op == BinaryOp::Concat; }

/// The number with no separators, base or suffix; none if its value does not fit in 64 bits.
Text plain_number(std::string_view written) {
  std::string text = detail::lower(written);
  std::erase(text, '_');
  const int base = text.starts_with("0x")                    ? 16
                   : text.starts_with("0b") && text != "0bd" ? 2
                   : text.starts_with("0o")                  ? 8
                                                             : 10;
  if (base != 10) {
    std::uint64_t value = 0;
    const bool fits = std::from_chars(text.data() + 2, text.data() + text.size(), value, base).ec == std::errc{};
    return fits ? Text(std::to_string(value)) : std::nullopt;
  }
  const std::size_t end = text.find_last_of("0123456789.") + 1;
  const std::string suffix = text.substr(end);
  text.resize(end);
  if ((suffix == "d" || suffix == "f") && text.find('e') == std::string::npos) text += "e0";
  if (suffix == "bd" && text.find_first_of(".e") == std::string::npos) text += ".0";
  return text;
}

bool is_value_window(Ref node) {
  return is_call(node, "first_value") || is_call(node, "last_value") || is_call(node, "nth_value");
}

}  // namespace

Ref Mapper::translate(Ref tree) {
  if (context_.source.functions == context_.target.functions) {
    // Relatives may still differ in the types that a column can have.
    const auto column_type = [&](Ref node) { return is<ColumnDef>(node) ? read_type(node) : node; };
    return is<Type>(tree) ? read_type(tree) : context_.rewrite(tree, column_type);
  }
  annotations_ = annotate(tree, context_.from, context_.catalog);
  return write(read(tree));
}

Ref Mapper::read(Ref node) {
  if (node == nullptr) return nullptr;
  if (const auto done = read_.find(node); done != read_.end()) return done->second;
  if (is<Binary, SetOperation>(node)) read_spine(node);
  const Ref result = read_node(node);
  note_sort(node, result);
  return read_[node] = result;
}

/// Reads a chain from its innermost link, so that no link has to recurse. A run of `||` is read as a whole.
void Mapper::read_spine(Ref node) {
  const Ref left = is<Binary>(node) ? as<Binary>(node)->left : as<SetOperation>(node)->left;
  if (read_.contains(left) || (is_concatenation(node) && is_concatenation(left))) return;
  const std::vector<Ref> spine = left_spine(node);
  for (std::size_t i = 0; i + 1 < spine.size(); ++i) {
    if (read_.contains(spine[i]) || (is_concatenation(spine[i]) && is_concatenation(spine[i + 1]))) continue;
    const Ref result = read_node(spine[i]);
    note_sort(spine[i], result);
    read_[spine[i]] = result;
  }
}

Ref Mapper::read_children(Ref node) {
  return map_children(context_.arena, node, [&](Ref child) { return read(child); });
}

Ref Mapper::read_node(Ref node) {
  if (is<Literal, Parameter>(node)) return read_literal(node);
  if (is<Call, Extract, Trim>(node)) return read_call(node);
  if (is<Binary>(node)) return read_binary(node);
  if (is<Like>(node)) return read_like(node);
  if (const auto* conversion = as<Cast>(node)) {
    if (!conversion->clauses.empty()) context_.refuse(conversion->clauses[0], "this form of CAST");
    return read_cast(node, conversion->operand, conversion->type, conversion->safe);
  }
  if (is<Type, ColumnDef>(node)) return read_type(node);
  if (const auto* interval = as<Interval>(node)) {
    if (!interval->rest.empty())
      context_.refuse(node, "an interval of several fields", {}, "add one interval for each field");
    return read_interval(node, interval->value, interval->unit);
  }
  if (is<Field, Subscript>(node)) {
    if (const Ref path = read_path(node)) return path;
  }
  if (const auto* unary = as<Unary>(node);
      is<Array, Subscript>(node) || (unary != nullptr && unary->op > UnaryOp::Plus)) {
    return read_operator(node);
  }
  if (const auto* typed = as<Construct>(node); typed != nullptr && is<Array>(typed->values)) {
    return read_cast(node, typed->values, typed->type, false);
  }
  if (const auto* braces = as<Braces>(node); braces != nullptr && !braces->map) {
    std::vector<Ref> pairs;
    for (const Ref field : braces->entries) {
      if (!is<Entry>(field) || as<Entry>(field)->key == nullptr || as<Entry>(field)->value == nullptr)
        context_.refuse(node, "a struct with an unnamed field");
      const Entry& entry = *as<Entry>(field);
      pairs.insert(pairs.end(), {is<Column>(entry.key) ? context_.sql.string(item_name(entry.key).text) : entry.key,
                                 read(entry.value)});
    }
    return meaning("struct_of", pairs, node);
  }
  if (is<Braces, Construct, Comprehension, Collate>(node)) {
    context_.refuse(node, is<Collate>(node)         ? "COLLATE"
                          : is<Comprehension>(node) ? "a list comprehension"
                                                    : "a map or typed struct literal");
  }
  if (const auto* lambda = as<Lambda>(node))
    return context_.make(Lambda{lambda->parameters, read(lambda->body)}, node->span);
  const Ref result = coerce(read_children(node));
  return is<Select>(node) ? place_generators(result, *as<Select>(node)) : result;
}

Ref Mapper::read_by_rule(Ref node, Miss& miss) {
  const std::optional<std::string> head = rule_head(node);
  if (!head) return nullptr;
  Bindings bindings;
  for (const FunctionRule& rule : context_.source.functions().reads(*head)) {
    const RuleText& pattern = rules_.pattern(rule.pattern, context_.from);
    if (!match(pattern.tree, node, context_.source.part_names, bindings)) continue;
    const auto holds = [&](const HoleName& hole) {
      Binding& binding = *std::ranges::find_if(bindings, [&](const Binding& b) { return b.name == hole.name; });
      // A lambda's second parameter is a position, which engines count from 0 or from 1.
      const auto counts = [](Ref operand) { return is<Lambda>(operand) && as<Lambda>(operand)->parameters.size() > 1; };
      if (std::ranges::any_of(binding.nodes, counts)) return false;
      for (Ref& operand : binding.nodes) operand = read(operand);
      return apply_guards(hole, binding.nodes, Side::Reading, miss);
    };
    if (!std::ranges::all_of(pattern.holes, holds)) continue;
    if (rule.result.starts_with('!'))
      refuse(node, rule.result == "!type" ? Miss{{}, true} : Miss{std::string(rule.result.substr(1))});
    if (rules_.on_use) rules_.on_use(rule);
    std::vector<Hole> holes;
    for (const Binding& binding : bindings) {
      holes.push_back(binding.name == "rest" ? Hole(binding.name, Refs(binding.nodes))
                                             : Hole(binding.name, binding.nodes[0]));
    }
    const bool order_is_operand = is<Call>(pattern.tree) && !as<Call>(pattern.tree)->within_group.empty();
    return instantiate(rule.result, holes, {node, read_modifiers(node, !order_is_operand), Side::Reading});
  }
  return nullptr;
}

Call Mapper::read_modifiers(Ref node, bool keep_order) {
  const auto* call = as<Call>(node);
  if (call == nullptr) return {};
  Call modifiers{.distinct = call->distinct, .filter = as_condition(read(call->filter)), .over = read(call->over)};
  if (call->nulls == NullTreatment::Ignore) modifiers.nulls = call->nulls;
  std::vector<Ref> order;
  for (const Ref key : call->order_by.empty() ? call->within_group : call->order_by) order.push_back(read(key));
  if (keep_order) modifiers.order_by = context_.arena.list(order);

  const auto* window = as<Window>(modifiers.over);
  const bool whole = context_.source.default_frame == DefaultFrame::RangeOrWholeForValues;
  if (window != nullptr && is_value_window(node) && window->frame == nullptr && !window->order_by.empty() &&
      whole != (context_.target.default_frame == DefaultFrame::RangeOrWholeForValues)) {
    modifiers.over = context_.with(
        modifiers.over, &Window::frame,
        context_.make(Frame{whole ? FrameUnit::Rows : FrameUnit::Range, context_.make(FrameBound{BoundKind::Preceding}),
                            context_.make(FrameBound{whole ? BoundKind::Following : BoundKind::CurrentRow})}));
  }
  return modifiers;
}

Ref Mapper::read_call(Ref node) {
  const auto* call = as<Call>(node);
  if (call != nullptr && std::ranges::any_of(call->arguments, is<Type>)) {
    if (is_call(node, "convert") && call->arguments.size() == 3 && is<Type>(call->arguments[0]))
      return read_styled_cast(node);
    // CONVERT(type, x) and CONVERT(x, type).
    if (call->arguments.size() != 2 || (!is_call(node, "convert") && !is_call(node, "try_convert"))) refuse(node, {});
    const std::size_t type = is<Type>(call->arguments[0]) ? 0 : 1;
    return read_cast(node, call->arguments[1 - type], call->arguments[type], is_call(node, "try_convert"));
  }
  if (const auto* tried = is_call(node, "try") && call->arguments.size() == 1 ? as<Cast>(call->arguments[0]) : nullptr;
      tried != nullptr && is<Column, Literal>(tried->operand) && !context_.source.functions().reads("try").empty()) {
    return read_cast(node, tried->operand, tried->type, true);
  }
  if (call != nullptr && is_call(node, "count") && call->arguments.empty()) {
    return read_call(context_.with(node, &Call::arguments, context_.arena.list({context_.make(Star{})})));
  }
  Miss miss;
  if (const Ref result = read_by_rule(node, miss)) return result;
  const std::optional<std::string> head = rule_head(node);
  if (call == nullptr || (head && !context_.source.functions().reads(*head).empty())) {
    if (miss.reason.empty() && !miss.needs_type) miss.reason = "not with these arguments";
    refuse(node, miss);
  }
  if (call->form == CallForm::Bare && !context_.to.syntax().bare_functions.contains(call->name[0].text))
    refuse(node, {});
  // With syntax of its own among its arguments, it is no function that a user could have defined on the target.
  const bool has_syntax = std::ranges::any_of(call->arguments, is<Alias, Keyword, Select, Query, SetOperation>);
  const bool is_syntax =
      call->name.size() == 1 && !call->name[0].quoted && (is_call(node, "table") || is_call(node, "cast"));
  if (call->parameters != nullptr || has_syntax || is_syntax || call->form == CallForm::Keywords) refuse(node, {});
  context_.warn(node,
                fmt::format("{} is not a function that is known in {}, so it is left as it is", construct_name(node),
                            context_.from.name),
                fmt::format("check that it means the same in {}", context_.to.name));
  return read_children(node);
}

Ref Mapper::read_operator(Ref node) {
  Miss miss;
  if (const Ref result = read_by_rule(node, miss)) return result;
  refuse(node, miss);
}

Ref Mapper::read_binary(Ref node) {
  const Binary& binary = *as<Binary>(node);
  if (binary.op == BinaryOp::Concat) return read_concatenation(node);
  if (binary.op <= BinaryOp::NotDistinct) return coerce(read_children(node));
  if (binary.op > BinaryOp::Multiply) return read_operator(node);
  const Ref left = read(binary.left);
  const Ref right = read(binary.right);
  if (const Ref shifted = arithmetic(left, binary.op, right, node)) return shifted;
  if (binary.op != BinaryOp::Multiply && (sort(left) != Sort::Unknown || sort(right) != Sort::Unknown)) {
    Miss miss;
    if (const Ref result = read_by_rule(node, miss)) return result;
  }
  if (is_temporal(sort(left)) || is_temporal(sort(right))) {
    const bool with_interval = sort(left) == Sort::Interval || sort(right) == Sort::Interval;
    const bool alike = context_.source.date_arithmetic_widens && context_.target.date_arithmetic_widens;
    if (!alike && (!with_interval || context_.times_become_text())) {
      refuse(node, {"arithmetic on dates and times differs between the engines",
                    sort(left) == Sort::Unknown || sort(right) == Sort::Unknown});
    }
  }
  // As floats, 0.06 + 0.01 is less than 0.07.
  if (context_.target.float_literals && !context_.source.float_literals &&
      (!integer_value(left) || !integer_value(right))) {
    if (const Ref folded = fold_arithmetic(context_.sql, left, binary.op, right)) return folded;
  }
  return context_.make(Binary{as_number(left), binary.op, as_number(right)}, node->span);
}

Ref Mapper::read_concatenation(Ref node) {
  std::vector<Ref> originals;
  Ref link = node;
  for (; is_concatenation(link); link = as<Binary>(link)->left) originals.push_back(as<Binary>(link)->right);
  originals.push_back(link);
  std::vector<Ref> operands;
  std::transform(originals.rbegin(), originals.rend(), std::back_inserter(operands),
                 [&](Ref part) { return read(part); });
  const auto has_sort = [&](Sort wanted) { return [this, wanted](Ref part) { return sort(part) == wanted; }; };
  if (std::ranges::any_of(operands, has_sort(Sort::Json))) refuse(node, {"it merges JSON values"});
  if (std::ranges::none_of(operands, has_sort(Sort::Array))) return meaning("concat_or_null", operands, node);
  Ref result = operands[0];
  for (const Ref operand : Refs(operands).subspan(1)) {
    const bool is_element = sort(operand) != Sort::Array && sort(operand) != Sort::Unknown;
    result = meaning(is_element ? "array_append" : "array_concat", {result, operand}, node);
  }
  return result;
}

Ref Mapper::read_literal(Ref node) {
  const Syntax& syntax = context_.to.syntax();
  if (const auto* parameter = as<Parameter>(node)) {
    if (is_execution_clock(node)) return node;
    const Result<Ref> there =
        parse(Fragment::Expression, parameter->text, context_.to, context_.arena, {MacroMode::Off});
    if (!there || !is<Parameter>(*there)) context_.refuse(node, fmt::format("the parameter {}", parameter->text));
    return node;
  }
  Literal literal = *as<Literal>(node);
  const bool is_binary = annotations_.type_of(node).kind == TypeKind::Binary;
  if (literal.kind >= LiteralKind::Bytes || is_binary) {
    if (!is_binary || annotate(node, context_.to).type_of(node).kind != TypeKind::Binary ||
        (literal.kind == LiteralKind::Bytes && !syntax.has(Feature::ByteStrings))) {
      context_.refuse(node, "a literal of bits or bytes");
    }
    return node;
  }
  if (literal.kind == LiteralKind::Number) {
    // After a word, ClickHouse reads `.5` as a field.
    if (literal.text.starts_with('.')) literal.text = context_.arena.text("0" + std::string(literal.text));
    if (literal.text.find_first_not_of("0123456789.eE+-") == std::string_view::npos)
      return literal.text == as<Literal>(node)->text ? node : context_.make(literal, node->span);
    const Text number = plain_number(literal.text);
    if (!number) context_.refuse(node, "this number");
    literal.text = context_.arena.text(*number);
  } else if (string_value(node)) {
    const bool is_ascii = std::ranges::all_of(literal.text, [](char c) { return (c & 0x80) == 0; });
    literal.kind =
        context_.target.texts_need_national_mark && !is_ascii ? LiteralKind::NationalString : LiteralKind::String;
  }
  return literal.kind == as<Literal>(node)->kind && literal.text == as<Literal>(node)->text
             ? node
             : context_.make(literal, node->span);
}

/// `doc:a.b[0]` as a step into JSON; null for a field or a subscript of anything else.
Ref Mapper::read_path(Ref node) {
  std::vector<JsonStep> steps;
  for (Ref step = node;;) {
    if (const auto* field = as<Field>(step)) {
      steps.insert(steps.begin(), {std::string(field->name.text)});
      step = field->operand;
      if (!field->colon) continue;
      const Text path = write_json_path(steps);
      if (!path) context_.refuse(node, "this path");
      return meaning(context_.source.paths_give_text ? "json_text" : "json_get",
                     {read(step), context_.sql.string(*path)}, node);
    }
    const auto* subscript = as<Subscript>(step);
    if (subscript == nullptr) break;
    const std::optional<std::string_view> key = string_value(subscript->index);
    if (!key && integer_value(subscript->index).value_or(-1) < 0) break;
    steps.insert(steps.begin(),
                 {key ? std::string(*key) : std::to_string(integer_value(subscript->index).value_or(0)), !key});
    step = subscript->operand;
  }
  if (is<Field>(node) && context_.lacks(Ability::Structs) && context_.lacks(Ability::WholeRows))
    context_.refuse(node, "a field of a struct");
  return nullptr;
}

}  // namespace sqlrewrite::detail::translation
