#include "schema/columns.hpp"

#include <sqlrewrite/build.hpp>
#include <sqlrewrite/tree.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace sqlrewrite::detail {
namespace {

/// What a column is computed from, less the parentheses and quotes that engines add; null if it is stored as given.
Ref formula_of(Ref definition, Arena& arena, const Dialect& dialect) {
  const auto* column = as<ColumnDef>(definition);
  const Refs clauses = column != nullptr ? column->clauses : Refs{};
  const auto clause = std::ranges::find_if(clauses, computes_value);
  if (clause == clauses.end()) return nullptr;
  const Refs parts = as<Clause>(*clause)->parts;
  const auto formula = std::ranges::find_if_not(parts, is<Keyword>);
  return rewrite(arena, formula != parts.end() ? *formula : *clause, [&](Ref node) {
    if (const auto* name = as<Column>(node)) return Builder(arena).column({dialect.name_key(name->path.back()), true});
    const auto* tuple = as<Tuple>(node);
    return tuple != nullptr && tuple->items.size() == 1 ? tuple->items[0] : without_parens(node);
  });
}

}  // namespace

std::vector<Ref> column_nodes_in(Ref root) {
  std::vector<Ref> columns;
  // What follows REFERENCES in a constraint is another table's.
  bool is_foreign = false;
  if (root == nullptr) return columns;
  walk(root, [&](Ref node) {
    is_foreign = is_foreign || (is<Keyword>(node) && starts_with(node, "REFERENCES") && !starts_with(root, "GRANT"));
    if (is<Column>(node) && !is_foreign) columns.push_back(node);
    return true;
  });
  return columns;
}

std::vector<OwnedName> columns_named_in(Ref root) {
  std::vector<OwnedName> names;
  for (Ref column : column_nodes_in(root)) names.emplace_back(as<Column>(column)->path.back());
  return names;
}

bool numbers_rows(Ref clause) { return has_effect(clause, ClauseEffect::Counts); }

bool computes_value(Ref clause) { return has_effect(clause, ClauseEffect::Computes); }

bool gains_formula(Ref old_definition, Ref definition, const Dialect& dialect) {
  const auto* column = as<ColumnDef>(definition);
  if (column == nullptr || std::ranges::none_of(column->clauses, computes_value)) return false;
  Arena arena;
  Ref old = formula_of(old_definition, arena, dialect);
  return old == nullptr || !equal(old, formula_of(definition, arena, dialect));
}

bool has_default(const ColumnDef& column) {
  const auto* literal = as<Literal>(column.default_value);
  return column.default_value != nullptr && (literal == nullptr || literal->kind != LiteralKind::Null);
}

std::string dependent_label(const Dependent& dependent) {
  constexpr std::array<std::string_view, 5> kinds{"view ", "index ", "trigger ", "constraint ", ""};
  return fmt::format("{}{}", kinds.at(static_cast<std::size_t>(dependent.kind)), table_label(dependent.name));
}

}  // namespace sqlrewrite::detail
