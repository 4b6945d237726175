// For a target on which a condition is no value, and a value no condition.
//
//     SELECT a < b WHERE flag    becomes    SELECT CASE WHEN a < b THEN 1 WHEN NOT a < b THEN 0 END WHERE flag <> 0
#include "translate/clauses/steps.hpp"

namespace sqlrewrite::detail::translation {
namespace {

std::optional<bool> truth_of(Ref node) {
  if (!is_any(without_parens(node), &Literal::kind, LiteralKind::True, LiteralKind::False)) return std::nullopt;
  return as<Literal>(without_parens(node))->kind == LiteralKind::True;
}

class BooleanLowering {
 public:
  explicit BooleanLowering(const Context& context) : context_(context), sql_(context.sql) {}

  /// Each node fits its children to the places that it has for them.
  Ref lower(Ref node) const {
    if (is_any(node, &Binary::op, BinaryOp::Or, BinaryOp::Xor, BinaryOp::And) || is_any(node, &Unary::op, UnaryOp::Not))
      return map_children(context_.arena, node, [&](Ref child) { return condition(child); });
    if (const auto* select = as<Select>(node)) {
      Select stored = *select;
      stored.items = map_list(context_, stored.items, [&](Ref item) { return stored_value(item); });
      return with_conditions(node, stored, {&Select::where, &Select::having});
    }
    if (const auto* join = as<Join>(node)) return with_conditions(node, *join, {&Join::on});
    if (const auto* update = as<Update>(node)) return with_conditions(node, *update, {&Update::where});
    if (const auto* removal = as<Delete>(node)) return with_conditions(node, *removal, {&Delete::where});
    if (const auto* merge = as<Merge>(node)) return with_conditions(node, *merge, {&Merge::on});
    if (const auto* when = as<MergeWhen>(node)) return with_conditions(node, *when, {&MergeWhen::condition});
    if (const auto* choice = as<Case>(node)) {
      return map_children(context_.arena, node, [&](Ref child) {
        if (!is<When>(child)) return value(child);
        return choice->subject != nullptr ? all_values(child)
                                          : with_conditions(child, *as<When>(child), {&When::condition});
      });
    }
    // An engine's own clause, and IIF, are as the engine wants them. A Select sees to its Aliases.
    return is<Paren, When, Alias, Clause, Sequence>(node) || is_call(node, "iif") ? node : all_values(node);
  }

 private:
  Ref value(Ref node) const {
    if (const std::optional<bool> truth = truth_of(node)) return sql_.number(*truth ? 1 : 0);
    if (!is_predicate(node)) return node;
    const Ref test = without_parens(node);
    if (is<Is, Exists>(test) || is_volatile(test))
      return sql_.expression("CASE WHEN @c THEN 1 ELSE 0 END", {{"c", test}});
    return sql_.expression("CASE WHEN @c THEN 1 WHEN NOT @c THEN 0 END", {{"c", test}});
  }

  Ref stored_value(Ref item) const {
    const Ref given = without_alias(item);
    const Ref number = value(given);
    return number == given ? item
                           : named(context_, sql_.expression("CAST(@x AS BIT)", {{"x", number}}), item_name(item));
  }

  Ref condition(Ref node) const {
    // A call may be one of the engine's own predicates.
    if (node == nullptr || is_predicate(node) || is<Clause, Postfix, Macro>(node) ||
        calls_any(node, "contains freetext match"))
      return node;
    if (const std::optional<bool> truth = truth_of(node))
      return sql_.binary(sql_.number(1), BinaryOp::Equal, sql_.number(*truth ? 1 : 0));
    return sql_.binary(node, BinaryOp::NotEqual, sql_.number(0));
  }

  Ref all_values(Ref node) const {
    return map_children(context_.arena, node, [&](Ref child) { return value(child); });
  }

  template <class Kind>
  Ref with_conditions(Ref node, const Kind& kind, std::initializer_list<Ref Kind::*> places) const {
    Kind bare = kind;
    for (const auto place : places) bare.*place = nullptr;
    Kind result = *as<Kind>(all_values(context_.make(bare)));
    for (const auto place : places) result.*place = condition(kind.*place);
    return context_.make(result, node->span);
  }

  const Context& context_;
  const Quoter& sql_;
};

}  // namespace

Ref lower_booleans(Context& context, Ref tree) {
  if (context.has(Ability::Booleans)) return tree;
  const BooleanLowering lowering(context);
  return context.rewrite(tree, [&](Ref node) { return lowering.lower(node); });
}

}  // namespace sqlrewrite::detail::translation
