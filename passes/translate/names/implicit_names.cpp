// PostgreSQL names a select item that has no alias after its column or function. Others can read that name, and it
// hides a column from ORDER BY.
#include "translate/names/steps.hpp"

namespace sqlrewrite::detail::translation {
namespace {

bool is_order_key(const Dialect& dialect, const QueryBlock& block, const Name& name) {
  const auto reads_it = [&](Ref order) {
    return bare_name(order_key(order)) != nullptr && dialect.same_name(*bare_name(order_key(order)), name);
  };
  return std::ranges::any_of(block.query.order_by, reads_it) || std::ranges::any_of(block.select.distinct_on, reads_it);
}

/// Gives each item that has an implicit name the alias that `alias_for` has for it, if any.
Ref with_aliases(const Context& context, Ref tree,
                 const std::function<Name(const QueryBlock&, Ref, const Name&)>& alias_for) {
  return rewrite_blocks(context, tree, [&](QueryBlock& block) {
    const Refs before = block.select.items;
    block.select.items = map_list(context, before, [&](Ref item) {
      const Name name = implicit_name(item);
      return name.empty() ? item : named(context, item, alias_for(block, item, name));
    });
    return block.select.items.data() != before.data() ? make_block(context, block) : nullptr;
  });
}

}  // namespace

Ref write_out_implicit_names(Context& context, Ref tree) {
  if (!context.source_scoping.names_items_implicitly || context.target_scoping.names_items_implicitly) return tree;
  std::unordered_set<std::string> read;
  walk(tree, [&](Ref node) {
    if (is<Column>(node)) read.insert(context.from.name_key(item_name(node)));
    return true;
  });
  return with_aliases(context, tree, [&](const QueryBlock& block, Ref item, const Name& name) {
    const bool is_read =
        is<Call>(item) ? read.contains(context.from.name_key(name))
                       : (is<Cast>(item) && !output_name(item).empty()) || is_order_key(context.from, block, name);
    return is_read ? name : Name{};
  });
}

Ref hide_implicit_names(Context& context, Ref tree) {
  if (context.source_scoping.names_items_implicitly || !context.target_scoping.names_items_implicitly) return tree;
  return with_aliases(context, tree, [&](const QueryBlock& block, Ref /*item*/, const Name& name) {
    return is_order_key(context.to, block, name) ? context.fresh("c") : Name{};
  });
}

}  // namespace sqlrewrite::detail::translation
