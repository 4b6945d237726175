// The order of the steps.
#include <sqlrewrite/translate.hpp>
#include <sqlrewrite/type_system.hpp>

#include <algorithm>

#include <sqlrewrite/failure.hpp>
#include "model/tree_size.hpp"
#include "translate/mapper.hpp"
#include "translate/steps.hpp"
#include "translate/translator.hpp"

namespace sqlrewrite::detail::translation {
namespace {

/// A translation may repeat an operand, so nested ones can double the text at each level.
class GrowthCheck {
 public:
  explicit GrowthCheck(Ref tree) : limit_(100'000 + 100 * printed_nodes(tree, SIZE_MAX)) {}

  Ref operator()(const Context& context, Ref tree) const {
    if (printed_nodes(tree, limit_) < limit_) return tree;
    context.refuse(nullptr, "this statement", "its translation would repeat nested expressions too often",
                   "give the inner expressions names in a subquery");
  }

 private:
  std::size_t limit_;
};

Ref lower_safe_casts(Context& context, Ref tree) {
  if (context.has(Ability::SafeCast)) return tree;
  return context.rewrite(tree, [&](Ref node) {
    if (!is<Cast>(node) || !as<Cast>(node)->safe) return node;
    RuleCache rules;
    return Mapper(context, rules).emulate_safe_cast(node);
  });
}

/// `TEXT DEFAULT 'a'` becomes `TEXT DEFAULT ('a')`: MySQL takes only an expression for a TEXT, BLOB or JSON column.
Ref lower_defaults(Context& context, Ref tree) {
  if (context.has(Ability::LiteralDefaults) || is_query(tree)) return tree;
  return context.rewrite(tree, [&](Ref node) {
    const auto* column = as<ColumnDef>(node);
    const auto* value = column != nullptr ? as<Literal>(column->default_value) : nullptr;
    if (value == nullptr || value->kind == LiteralKind::Null) return node;
    const std::string type = resolve_type(column->type, context.to).name;
    if (!type.ends_with("TEXT") && !type.ends_with("BLOB") && type != "JSON") return node;
    return context.with(node, &ColumnDef::default_value,
                        context.make(Paren{column->default_value}, column->default_value->span));
  });
}

/// Writes `N'...'` where the engine would put a text of ours, such as a seed's value, through its code page.
Ref lower_texts(Context& context, Ref tree) {
  if (!context.target.texts_need_national_mark) return tree;
  return context.rewrite(tree, [&](Ref node) {
    const auto* literal = as<Literal>(node);
    if (literal == nullptr || literal->kind != LiteralKind::String || !node->span.empty()) return node;
    const bool is_ascii = std::ranges::all_of(literal->text, [](char c) { return (c & 0x80) == 0; });
    return is_ascii ? node : context.make(Literal{LiteralKind::NationalString, literal->text});
  });
}

Ref lower_tree(Context& context, Ref tree) {
  const GrowthCheck bounded(tree);
  for (const auto step : {
           expand_stars,  // First, since most of the others need a block's columns.
           lower_range_variables,
           lower_set_operations,  // BY NAME adds columns, which the steps below must see.
           lower_grouping,
           lower_grouping_sets,
           lower_safe_casts,
           lower_defaults,
           lower_texts,
           lower_limits,   // WITH TIES becomes QUALIFY.
           lower_qualify,  // And DISTINCT ON.
           lower_windows,  // After the steps that make window calls.
           lower_changes,
           lower_joins,  // Before FULL JOIN, which copies the block.
           lower_full_joins,
           lower_filters,
           lower_comparisons,
           lower_null_order,  // After every step that moves an ORDER BY.
           lower_top,
           lower_set_operations,  // Again, for the operands that the steps above have made.
           lower_derived_tables,  // After every step that makes one.
           lower_late_stars,      // Now that each table has a name.
           lower_ctes,
           lower_booleans,  // Last, since the others use conditions freely.
       }) {
    const Ref lowered = step(context, tree);
    if (lowered != tree) tree = bounded(context, lowered);
  }
  return tree;
}

const Catalog& or_empty(const Catalog* catalog) {
  static const Catalog empty;
  return catalog != nullptr ? *catalog : empty;
}

}  // namespace

Result<Ref> Translator::translate(Arena& arena, Ref tree, const Dialect& from, const Dialect& to,
                                  const Catalog* catalog) {
  return guarded(Code::Translation, [&](Diagnostics& warnings) {
    if (tree == nullptr || &from == &to) return tree;
    Context context(arena, tree, from, to, or_empty(catalog), warnings);
    const GrowthCheck bounded(tree);
    // While the tree is still the source's, and inference can read it.
    for (const auto step :
         {drop_hints, write_out_shorthands, expand_pivots, state_frames, rename_range_variables, state_recursion,
          state_values_columns, state_tuple_nulls, state_set_nulls, state_empty_counts, untangle_update,
          state_implicit_names, expand_stars, state_from_lists, resolve_aliases, state_row_filters, unnest_flattens}) {
      tree = step(context, tree);
    }
    tree = lower_grouping_sets(context, lower_grouping(context, bounded(context, tree)));
    tree = state_null_order(context, bounded(context, tree));
    tree = bounded(context, Mapper(context, rules_).translate(tree));
    tree = fit_frames(context, tree);
    tree = translate_names(context, state_null_padding(context, lower_filters(context, tree)));
    tree = drop_catalogs(context, tree);

    Context lowering(arena, tree, to, to, or_empty(nullptr), warnings);
    lowering.shadowed_columns = context.shadowed_columns;
    tree = hide_implicit_names(context, lower_tree(lowering, tree));
    check_support(context, tree);
    return tree;
  });
}

}  // namespace sqlrewrite::detail::translation

namespace sqlrewrite {

Result<Ref> translate(Arena& arena, Ref tree, const Dialect& from, const Dialect& to, const Catalog* catalog) {
  return detail::translation::Translator().translate(arena, tree, from, to, catalog);
}

Result<Ref> lower(Arena& arena, Ref tree, const Dialect& to, const Catalog* catalog) {
  return guarded(Code::Translation, [&](Diagnostics& warnings) {
    if (tree == nullptr) return tree;
    detail::translation::Context context(arena, tree, to, to, detail::translation::or_empty(catalog), warnings);
    return detail::translation::lower_tree(context, tree);
  });
}

}  // namespace sqlrewrite
