// `columns (...)`: the table's columns, whatever the query gives.
#include <fmt/core.h>

#include "load/model_load.hpp"
#include "load/table_load.hpp"

namespace sqlrewrite {
namespace detail {
namespace {

/// A cast would cut a long text in silence, so a length is left to the table to enforce.
Ref as_declared(const EngineSql& sql, Ref value, const DataType& given, DataType declared) {
  const bool by_affinity = sql.dialect().types().loose_columns;
  if (by_affinity || given == declared || (is_text(given.kind) && is_text(declared.kind))) return value;
  if (is_text(declared.kind) && declared.size) declared = make_type(TypeKind::Text, sql.dialect());
  const Ref type = cast_type_node(sql.arena(), declared, sql.dialect());
  return type != nullptr ? sql.cast(value, type) : value;
}

}  // namespace

Model with_declared_columns(const EngineSql& sql, Model model, std::span<const TypedColumn> given) {
  if (model.declared_columns.empty() || model.seed) return model;
  std::vector<Ref> items;
  bool same = given.size() == model.declared_columns.size();
  for (const Ref definition : model.declared_columns) {
    const Name& name = as<ColumnDef>(definition)->name;
    const TypedColumn* found = column_called(given, name, sql.dialect());
    if (found == nullptr && !given.empty()) {
      fail(definition->span, fmt::format("the query of {} has no column '{}'", model.label, name.text),
           nearest_column(given, name));
    }
    const DataType declared = resolve_type(definition, sql.dialect());
    if (model.from_dbt && found != nullptr && found->type.kind > TypeKind::Null && declared.known() &&
        (family_of(found->type.kind) != family_of(declared.kind) ||
         is_integer(found->type.kind) < is_integer(declared.kind)))
      fail(definition->span,
           fmt::format("the column '{}' of {} is not of its contract's type", name.text, model.label));
    const Ref column = sql.column(name);
    const Ref value = as_declared(sql, column, found != nullptr ? found->type : DataType{}, declared);
    same = same && value == column && found == &given[items.size()];
    items.push_back(value == column ? column : sql.alias(value, name));
  }
  if (model.from_dbt && given.size() > items.size())
    fail(place_of(model), fmt::format("the query of {} has columns that its contract lacks", model.label));
  if (!same)
    model.query = sql.statement("SELECT @items FROM (@query) AS declared", {{"items", items}, {"query", model.query}});
  return model;
}

}  // namespace detail

std::vector<TypedColumn> table_columns(const Model& model, std::span<const TypedColumn> query_columns) {
  if (model.declared_columns.empty()) return {query_columns.begin(), query_columns.end()};
  std::vector<TypedColumn> columns;
  for (const Ref definition : model.declared_columns)
    columns.push_back({as<ColumnDef>(definition)->name, resolve_type(definition, *model.dialect)});
  return columns;
}

}  // namespace sqlrewrite
