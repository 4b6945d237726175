#include "load/table_load.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "text.hpp"

namespace sqlrewrite::detail {

Span place_of(const Model& model) { return model.header != nullptr ? model.header->span : Span{}; }

std::string nearest_column(std::span<const TypedColumn> columns, const Name& name) {
  std::vector<std::string_view> names;
  for (const TypedColumn& column : columns) names.push_back(column.name.text);
  return suggestion(name.text, names);
}

bool extends(std::span<const TypedColumn> columns, std::span<const TypedColumn> stored, const Dialect& dialect) {
  const auto is_same = [&](const TypedColumn& a, const TypedColumn& b) {
    return dialect.same_name(a.name, b.name) && a.type.known() && a.type == b.type;
  };
  return stored.size() <= columns.size() && std::ranges::equal(stored, columns.first(stored.size()), is_same);
}

TableLoad::TableLoad(TableScript& steps, const Model& loaded, const Load& options, const Takeover& terms,
                     Diagnostics& findings)
    : model(loaded),
      load(options),
      takeover(terms),
      warnings(findings),
      sql(steps.sql()),
      engine(sql.engine()),
      script(steps),
      target(sql.table(loaded.name)),
      column_names_(sql.arena(), sql.max_name_length()) {
  std::vector<Ref> names;
  for (const TypedColumn& one : load.columns) {
    names.push_back(sql.column(one.name));
    column_names_.reserve(one.name);
  }
  for (const TypedColumn& one : load.stored.columns) column_names_.reserve(one.name);
  columns = sql.arena().list(names);
  if (equal_ignoring_case(model.name.back().text, source_alias.text)) source_alias = {"incoming"};
}

Ref TableLoad::stage(std::string_view purpose, Ref query) {
  return script.can_stage() ? script.stage(purpose, query) : sql.arena().make(Subquery{query});
}

Ref TableLoad::clock() {
  if (load.execution_time) return sql.time_literal(to_string(*load.execution_time));
  if (clock_ == nullptr)
    clock_ = model.kind == ModelKind::View ? sql.expression(engine.time.clock) : script.read_clock(engine.time.clock);
  return clock_;
}

Ref TableLoad::source(Ref relation, const Name& alias) const { return sql.arena().make(Source{relation, alias}); }

Ref TableLoad::rows_of(Ref relation, Ref condition) const {
  Arena& arena = sql.arena();
  return arena.make(Select{.items = columns.empty() ? arena.list({arena.make(Star{})}) : columns,
                           .from = arena.list({source(relation, is<Table>(relation) ? Name{} : Name{"batch"})}),
                           .where = condition});
}

void TableLoad::insert(Ref query) { script.add(Role::Write, sql.arena().make(Insert{target, columns, query})); }

void TableLoad::count(std::string_view name, Ref rows, Ref condition) {
  script.add(Role::Count,
             sql.statement(is<Table>(rows) ? "SELECT COUNT(*) AS @name FROM @rows WHERE @condition"
                                           : "SELECT COUNT(*) AS @name FROM (@rows) AS counted WHERE @condition",
                           {{"name", Name{name, true}}, {"rows", rows}, {"condition", condition}}));
}

const TypedColumn& TableLoad::column(const Name& name, Ref place, std::string_view use) const {
  const TypedColumn* found = column_called(load.columns, name, sql.dialect());
  if (found == nullptr) {
    fail(place->span, fmt::format("{} names '{}', which is not a column of {}", use, name.text, model.label),
         nearest_column(load.columns, name));
  }
  return *found;
}

void TableLoad::warn_not_atomic() {
  warnings.push_back({Severity::Warning,
                      fmt::format("not_atomic: {} loads {} in several steps", sql.dialect().name, model.label),
                      place_of(model), "if the load is cut short, run it again"});
}

}  // namespace sqlrewrite::detail
