// `partitioned_by` and `clustered_by`, on the engines where a statement can lay out any table.
#include <algorithm>

#include "load/table_load.hpp"

namespace sqlrewrite::detail {

void lay_out(const EngineSql& sql, const Model& model, std::span<const TypedColumn> columns, CreateTable& create) {
  std::vector<Ref> clauses(create.clauses.begin(), create.clauses.end());
  const Loading& engine = sql.engine();
  const TableKeys& keys = sql.dialect().types().altering.keys;
  if (!keys.follow_model) return;
  // A lake table is partitioned by plain columns, or else clustered; any other by one date or one expression.
  const auto fits = [&](Ref part) {
    const auto* column = as<Column>(part);
    if (engine.tables.partition_transforms) return column != nullptr;
    const TypedColumn* typed = column != nullptr ? column_called(columns, column->path.back(), sql.dialect()) : nullptr;
    return model.partitioned_by.size() == 1 &&
           (typed == nullptr || !typed->type.known() || typed->type.kind == TypeKind::Date);
  };
  const bool partitioned =
      !keys.partition_by.empty() && !model.partitioned_by.empty() && std::ranges::all_of(model.partitioned_by, fits);
  if (partitioned) clauses.push_back(sql.clause(keys.partition_by, {sql.sequence(model.partitioned_by)}));
  if (!keys.cluster_by.empty() && !model.clustered_by.empty() && !(partitioned && engine.tables.partition_transforms))
    clauses.push_back(sql.clause(keys.cluster_by, {sql.sequence(model.clustered_by)}));
  if (engine.tables.clusters_listed_columns && !model.clustered_by.empty() && create.elements.empty()) {
    if (columns.empty()) return;
    std::vector<Ref> names;
    for (const TypedColumn& column : columns) names.push_back(sql.arena().make(ColumnDef{sql.name(column.name)}));
    create.elements = sql.arena().list(names);
  }
  create.clauses = sql.arena().list(clauses);
}

}  // namespace sqlrewrite::detail
