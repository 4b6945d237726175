// Filling the result of a rule. Beyond the holes of a quasi-quote, a template has:
// - `agg.f(x)`: the call that takes the DISTINCT, ORDER BY, FILTER and OVER of the original; by default the outermost;
// - `scope.f(x)`: one that takes only its FILTER and OVER;
// - `each(e)`: `e` for each `@item` of `@rest`; `joined`, `summed` and `either` put `||`, `+` and OR between arguments.
#include <sqlrewrite/type_system.hpp>

#include "translate/mapper.hpp"

namespace sqlrewrite::detail::translation {
namespace {

bool has_modifiers(const Call& call) {
  return call.distinct || !call.order_by.empty() || call.filter != nullptr || call.over != nullptr ||
         call.nulls != NullTreatment::Default;
}

/// The meaning of `name(x IGNORE NULLS)`; empty where the clause stays.
std::string_view meaning_without_nulls(std::string_view name, bool has_clause) {
  if (name == "array_agg") return "array_agg_values";
  if (name == "any_value") return name;
  if (has_clause) return {};
  return name == "first_value" ? "first_known_value" : name == "last_value" ? "last_known_value" : "";
}

/// `3 || ' days'` as one literal; null for any other node.
Ref fold_concatenation(const Builder& build, const Binary& binary) {
  const std::optional<std::string_view> right = string_value(binary.right);
  if (binary.op != BinaryOp::Concat || !right) return nullptr;
  if (const std::optional<std::int64_t> number = integer_value(binary.left)) {
    return build.string(std::to_string(*number).append(*right));
  }
  const std::optional<std::string_view> left = string_value(binary.left);
  return left ? build.string(std::string(*left).append(*right)) : nullptr;
}

/// `each(e)` as a Sequence, with each of `items` in the place of `placeholder`.
Ref expand_each(const Context& context, Ref tree, Ref placeholder, Refs items, const std::unordered_set<Ref>& given) {
  const auto outside_holes = [&](Ref node) { return !given.contains(node); };
  const auto expand = [&](Ref node) {
    if (given.contains(node) || !is_call(node, "each")) return node;
    std::vector<Ref> copies;
    for (const Ref item : items) {
      const auto fill = [&](Ref part) { return part == placeholder ? item : part; };
      copies.push_back(rewrite(context.arena, as<Call>(node)->arguments[0], fill, outside_holes));
    }
    return context.sql.sequence(copies);
  };
  return rewrite(context.arena, tree, expand, outside_holes);
}

}  // namespace

const Dialect& neutral_dialect() {
  static const Dialect& dialect = *find_dialect("duckdb");
  return dialect;
}

// No SQL can spell a function whose name starts with an empty part.
std::string_view meaning_of(Ref node) {
  const auto* call = as<Call>(node);
  return call != nullptr && call->name.size() == 2 && call->name[0].empty() ? call->name[1].text : std::string_view{};
}

Ref Mapper::meaning(std::string_view name, Refs arguments, Ref origin) {
  std::vector<Ref> operands = to_vector(arguments);
  if (const Ref result = computed(name, operands, origin)) return result;
  const Path path = context_.arena.path({Name{}, Name{context_.arena.text(name)}});
  const Ref node = context_.make(Call{path, context_.arena.list(operands)}, origin->span);
  const auto parent = descents_.find(origin);
  descents_[node] =
      parent == descents_.end() ? Descent{origin} : Descent{parent->second.source, parent->second.definitions + 1};
  return node;
}

Ref Mapper::neutral(Ref origin, std::string_view text, std::initializer_list<std::pair<std::string_view, Ref>> holes) {
  std::vector<Hole> filled;
  for (const auto& [name, node] : holes) filled.emplace_back(name, node);
  return instantiate(text, filled, {origin, {}, Side::Defining});
}

Ref Mapper::instantiate(std::string_view text, std::span<const Hole> holes, const Origin& origin) {
  std::vector<Hole> filled(holes.begin(), holes.end());
  std::unordered_set<Ref> given;
  Refs rest;
  for (const Hole& hole : holes) {
    given.insert(hole.node);
    given.insert(hole.list.begin(), hole.list.end());
    if (hole.name == "rest") rest = hole.list;
  }
  const Ref item = text.find("each(") != std::string_view::npos ? context_.sql.null() : nullptr;
  if (item != nullptr) filled.emplace_back("item", item);
  const Quoter quoter(context_.arena, origin.side == Side::Writing ? context_.to : neutral_dialect());
  Ref tree = quoter.quote(Fragment::Expression, text, filled);
  if (item != nullptr) tree = expand_each(context_, tree, item, rest, given);

  const bool marked = text.find("agg.") != std::string_view::npos;
  const bool is_hole = given.contains(tree);
  tree = finish(tree, given, origin);
  if (marked || !has_modifiers(origin.modifiers)) return tree;
  if (is_hole || !is<Call>(tree))
    context_.refuse(origin.node, construct_name(origin.node), "not with DISTINCT, ORDER BY, FILTER or OVER");
  return with_modifiers(tree, origin, true);
}

Ref Mapper::finish(Ref node, const std::unordered_set<Ref>& given, const Origin& origin) {
  if (given.contains(node) || is<Type>(node)) return node;
  node = map_children(context_.arena, node, [&](Ref child) { return finish(child, given, origin); });
  if (is<Call>(node)) return finish_call(node, origin);
  if (const auto* paren = as<Paren>(node); paren != nullptr && is<Literal>(paren->operand)) return paren->operand;
  if (const auto* sign = as<Unary>(node); sign != nullptr && sign->op == UnaryOp::Negate && integer_value(node)) {
    return fold_arithmetic(context_.sql, node, BinaryOp::Add, context_.sql.number(0));
  }
  if (const auto* binary = as<Binary>(node)) {
    if (integer_value(binary->left) && integer_value(binary->right)) {
      if (const Ref folded = fold_arithmetic(context_.sql, binary->left, binary->op, binary->right)) return folded;
    }
    if (const Ref folded = fold_concatenation(context_.sql, *binary)) return folded;
    if (origin.side == Side::Reading) {
      if (const Ref shifted = arithmetic(binary->left, binary->op, binary->right, origin.node)) return shifted;
    }
  }
  if (origin.side == Side::Writing) return node;
  if (const auto* conversion = as<Cast>(node)) {
    const DataType type = resolve_cast_type(conversion->type, neutral_dialect());
    const Sort wanted = sort_of(type);
    const bool is_plain = wanted == Sort::Text || is_temporal(wanted);
    if (is_plain && sort(conversion->operand) == wanted) return conversion->operand;
    return cast(conversion->operand, type, neutral_dialect(), conversion->safe, origin.node);
  }
  return is<Case>(node) ? coerce(node) : node;
}

Ref Mapper::finish_call(Ref node, const Origin& origin) {
  Call call = *as<Call>(node);
  for (const auto& [name, op] :
       {std::pair{"joined", BinaryOp::Concat}, {"summed", BinaryOp::Add}, {"either", BinaryOp::Or}}) {
    if (is_call(node, name)) return context_.sql.chain(op, call.arguments);
  }
  const std::string_view marker = call.name.size() == 2 ? call.name[0].text : std::string_view{};
  const bool is_marked = marker == "agg" || marker == "scope";
  if (is_marked) call.name = call.name.subspan(1);
  if (origin.side == Side::Writing) {
    node = context_.make(call, origin.node->span);
  } else {
    node = meaning(call.name[0].text, call.arguments, origin.node);
    if (has_modifiers(call)) node = with_modifiers(node, {origin.node, call}, true);
  }
  return is_marked ? with_modifiers(node, origin, marker == "agg") : node;
}

Ref Mapper::with_modifiers(Ref node, const Origin& origin, bool all) {
  const Call& given = origin.modifiers;
  if (!has_modifiers(given)) return node;
  Call call = *as<Call>(node);
  call.filter = context_.sql.chain(BinaryOp::And, {call.filter, given.filter});
  if (given.over != nullptr) call.over = given.over;
  if (all) {
    call.distinct = call.distinct || given.distinct;
    if (!given.order_by.empty()) call.order_by = given.order_by;
    if (given.nulls != NullTreatment::Default) call.nulls = given.nulls;
  }
  const std::string_view skipping = meaning_without_nulls(meaning_of(node), context_.has(Ability::IgnoreNulls));
  if (call.nulls == NullTreatment::Ignore && !skipping.empty()) {
    call.name = context_.arena.path({Name{}, Name{skipping}});
    call.nulls = NullTreatment::Default;
  }
  const Ref result = context_.make(call, node->span);
  if (const auto descent = descents_.find(node); descent != descents_.end()) descents_.emplace(result, descent->second);
  return result;
}

}  // namespace sqlrewrite::detail::translation
