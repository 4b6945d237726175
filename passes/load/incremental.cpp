// Loads that add a batch to a table, in the place of the rows that it supersedes.
#include <sqlrewrite/infer.hpp>
#include <sqlrewrite/tree.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include <sqlrewrite/failure.hpp>
#include "load/model_audits.hpp"
#include "load/table_load.hpp"
#include "text.hpp"

namespace sqlrewrite::detail {
namespace {

constexpr Name stored_side{"target"};

Ref select_from(const TableLoad& table, Refs items, Ref source, Ref where = nullptr) {
  Arena& arena = table.sql.arena();
  return arena.make(Select{.items = arena.list(items), .from = arena.list({source}), .where = where});
}

Ref union_all(const TableLoad& table, Ref left, Ref right) {
  return table.sql.arena().make(SetOperation{left, SetOp::Union, true, right});
}

std::vector<Ref> column_nodes(const TableLoad& table, std::span<const TypedColumn> columns, const Name& side = {}) {
  std::vector<Ref> nodes;
  for (const TypedColumn& column : columns)
    nodes.push_back(side.empty() ? table.sql.column(column.name) : table.sql.column(side, column.name));
  return nodes;
}

/// The outgoing rows, as a condition on the table under its own name: not every engine lets DELETE have an alias.
Ref is_outgoing(const TableLoad& table, const Outgoing& outgoing) {
  if (outgoing.condition != nullptr) return outgoing.condition;
  const Name& mark = table.source_alias;
  return table.sql.arena().make(
      Exists{select_from(table, std::array{table.sql.number(1)}, table.source(outgoing.marks(), mark),
                         outgoing.matches(table.model.name.back(), mark))});
}

void delete_and_insert(TableLoad& table, const Outgoing& outgoing, Ref incoming, Refs columns) {
  Arena& arena = table.sql.arena();
  table.script.remove_rows(is_outgoing(table, outgoing), Effect::ReplacesRows);
  const Ref rows = select_from(table, columns, table.source(incoming, {"batch"}), table.script.guards_passed());
  table.script.add(Role::Write, arena.make(Insert{table.target, arena.list(columns), rows}));
}

void count_outgoing(TableLoad& table, const Outgoing& outgoing) {
  if (!table.has_stored_rows()) return;
  if (outgoing.condition != nullptr) return table.count("superseded", table.target, outgoing.condition);
  table.count("superseded", table.sql.standard(table.sql.statement(
                                "SELECT 1 AS found FROM @table AS target JOIN @marks AS @source ON @matches",
                                {{"table", table.target},
                                 {"marks", outgoing.marks()},
                                 {"source", table.source_alias},
                                 {"matches", outgoing.matches(stored_side, table.source_alias)}})));
}

/// One MERGE of the marks, which match and delete, and of the incoming rows, which match nothing and are inserted.
void merge_out_and_in(TableLoad& table, const Outgoing& outgoing, Ref incoming, std::span<const TypedColumn> columns) {
  const EngineSql& sql = table.sql;
  Arena& arena = sql.arena();
  const Name removes = table.fresh_column("removes");
  std::vector<Ref> rows{sql.alias(sql.number(0), removes)};
  std::vector<Ref> marks{sql.number(1)};
  const auto is_mark = [&](const Name& name) {
    return std::find(outgoing.mark_columns.begin(), outgoing.mark_columns.end(), name) != outgoing.mark_columns.end();
  };
  for (const TypedColumn& column : columns) {
    rows.push_back(sql.column(column.name));
    marks.push_back(is_mark(column.name) ? sql.column(column.name) : sql.null());
  }
  for (const Name& name : outgoing.mark_columns) {
    if (std::any_of(columns.begin(), columns.end(),
                    [&](const TypedColumn& column) { return Name(column.name) == name; }))
      continue;
    rows.push_back(sql.alias(sql.null(), name));
    marks.push_back(sql.column(name));
  }
  const Ref both = union_all(table, select_from(table, rows, table.source(incoming, {"batch"})),
                             select_from(table, marks, table.source(outgoing.marks(), {"marks"})));
  const auto flagged = [&](int value) {
    return sql.binary(sql.column(table.source_alias, removes), BinaryOp::Equal, sql.number(value));
  };
  const Refs whens =
      arena.list({arena.make(MergeWhen{.match = MergeMatch::Matched, .action = MergeAction::Delete}),
                  arena.make(MergeWhen{.match = MergeMatch::NotMatched,
                                       .condition = flagged(0),
                                       .action = MergeAction::Insert,
                                       .columns = arena.list(column_nodes(table, columns)),
                                       .values = arena.list(column_nodes(table, columns, table.source_alias))})});
  table.script.guard_cascades(nullptr);
  table.script.add(
      Role::Write,
      arena.make(
          Merge{table.source(table.target, stored_side), table.source(arena.make(Subquery{both}), table.source_alias),
                sql.binary(flagged(1), BinaryOp::And, outgoing.matches(stored_side, table.source_alias)), whens}),
      Effect::ReplacesRows);
}

void rebuild_with(TableLoad& table, const Outgoing& outgoing, Ref incoming,
                  std::span<const TypedColumn> incoming_columns) {
  const EngineSql& sql = table.sql;
  const std::span<const TypedColumn> columns = carried_columns(table);
  std::vector<Ref> added;
  for (const TypedColumn& column : columns) {
    const auto brings = [&](const TypedColumn& other) { return sql.dialect().same_name(other.name, column.name); };
    added.push_back(std::any_of(incoming_columns.begin(), incoming_columns.end(), brings)
                        ? sql.column(column.name)
                        : sql.alias(sql.null(), column.name));
  }
  std::vector<Ref> kept;
  for (const TypedColumn& column : columns)
    kept.push_back(sql.alias(sql.column(stored_side, column.name), column.name));
  const Ref marks = outgoing.condition == nullptr ? outgoing.marks() : nullptr;
  const Name found = table.fresh_column("found");
  if (table.engine.writes.replacement == Replacement::OverwriteFromCopy) table.warn_not_atomic();
  table.script.replace(
      column_nodes(table, columns),
      [&](Ref current) {
        const Ref staying =
            marks == nullptr ? select_from(table, kept, table.source(current, stored_side),
                                           sql.binary(sql.flag(outgoing.condition), BinaryOp::Equal, sql.number(0)))
                             : sql.statement(
                                   "SELECT @kept FROM @current AS target LEFT JOIN (SELECT marks.*, 1 AS @found FROM "
                                   "@marks AS marks) AS @source ON @matches WHERE @source.@found IS NULL",
                                   {{"kept", kept},
                                    {"current", current},
                                    {"marks", marks},
                                    {"found", found},
                                    {"source", table.source_alias},
                                    {"matches", outgoing.matches(stored_side, table.source_alias)}});
        return table.sql.standard(
            union_all(table, staying, select_from(table, added, table.source(incoming, {"batch"}))));
      },
      Effect::ReplacesRows);
}

/// The stored rows whose key is among those of some rows of `relation`.
Outgoing sharing_a_key(TableLoad& table, const RowKey& key, Ref relation, Ref where = nullptr) {
  const EngineSql& sql = table.sql;
  std::vector<Name> names;
  const std::size_t width = key.comparable(key.of({})).size();
  for (std::size_t i = 1; i <= width; ++i) names.push_back(table.fresh_column(fmt::format("part_{}", i)));
  const auto marks = [&table, &sql, &key, relation, where, names, staged = std::make_shared<Ref>()] {
    if (*staged != nullptr) return *staged;
    std::vector<Ref> items = key.comparable(key.of({"batch"}));
    for (std::size_t i = 0; i < items.size(); ++i) items[i] = sql.alias(items[i], names[i]);
    Select distinct = *as<Select>(select_from(table, items, table.source(relation, {"batch"}), where));
    distinct.distinct = true;
    const Ref parts = table.stage("parts", sql.arena().make(distinct));
    for (std::size_t i = 0; i < items.size(); ++i) items[i] = sql.column(names[i]);
    table.script.index(parts, key.indexable(items));
    return *staged = parts;
  };
  const auto matches = [&sql, &key, names](const Name& stored, const Name& mark) {
    std::vector<Ref> marked;
    for (const Name& name : names) marked.push_back(sql.column(mark, name));
    return sql.keys_match(key.comparable(key.of(stored)), marked, key.matches_nulls());
  };
  return {marks, names, matches};
}

/// Iceberg's `day(ts)` and the like stand for a span of time, and not for the number that the function gives.
Refs partition_values(const TableLoad& table) {
  std::vector<Ref> values;
  for (Ref part : table.model.partitioned_by) {
    if (is_call(part, "bucket") || (is_call(part, "truncate") && table.engine.tables.partition_transforms)) {
      fail(part->span, "the rows of such a partition cannot be told by a query, so a load cannot replace them",
           "partition by a column or by a span of time");
    }
    for (const std::string_view unit : {"year", "month", "day", "hour"}) {
      if (table.engine.tables.partition_transforms && (is_call(part, unit) || is_call(part, std::string(unit) + "s")) &&
          as<Call>(part)->arguments.size() == 1) {
        part = table.sql.call("DATE_TRUNC", {table.sql.string(unit), as<Call>(part)->arguments[0]});
      }
    }
    values.push_back(part);
  }
  return table.sql.arena().list(values);
}

/// The definitions for a table that must exist before its query can run. None if a type is not known.
Refs own_definitions(const TableLoad& table) {
  if (!table.model.declared_columns.empty()) return table.model.declared_columns;
  std::vector<Ref> definitions;
  for (const TypedColumn& column : table.load.columns) {
    const Ref type = type_node(table.sql.arena(), column.type, table.sql.dialect());
    // An engine that keeps times as text has no need of types.
    if (type == nullptr && !table.sql.dialect().types().loose_columns) return {};
    definitions.push_back(table.sql.arena().make(ColumnDef{table.sql.name(column.name), type}));
  }
  return table.sql.arena().list(definitions);
}

/// Creates the table of a model that reads itself. dbt compiles such SQL only for a table that is there and has rows.
void create_before_query(TableLoad& table) {
  const Model& model = table.model;
  const Stored stored = table.script.stored().kind;
  table.script.finish_migration();
  const Refs definitions = model.from_dbt ? Refs() : own_definitions(table);
  if (!definitions.empty()) {
    if (table.takeover.starts_anew && table.keeps_table) {
      table.count("superseded", table.target);
      table.script.remove_rows(nullptr, table.takeover.discarding);
    } else if (table.takeover.starts_anew && stored != Stored::Nothing) {
      table.count("superseded", table.target);
      table.script.drop_target(Stored::Table, table.takeover.discarding);
    }
    return table.script.create(definitions, nullptr);
  }
  const bool needs_new = !table.has_stored_rows();
  if (!needs_new && (stored == Stored::Table || model.from_dbt)) return;
  const std::string message = fmt::format("{} reads its own table, which cannot be created for it", model.label);
  const std::string hint =
      model.from_dbt ? "for a first load, give the project's folder, or the manifest of `dbt compile --full-refresh`"
                     : "give each column's type, by a cast or in `columns (...)`";
  if (needs_new) fail(place_of(model), message, hint);
  table.warnings.push_back({Severity::Warning, message, place_of(model), hint});
}

/// The guards read only the table's key, time or partition. Where DDL commits at once, they go first if they can.
bool guards_need_migration(const TableLoad& table, const RowKey& key) {
  const auto is_changed = [&](Ref node) {
    return is<Column>(node) && std::ranges::any_of(table.load.changes, [&](const ColumnChange& change) {
             return table.sql.dialect().same_name(change.column, as<Column>(node)->path[0]);
           });
  };
  return table.model.merge_filter != nullptr || !table.model.when_matched.empty() ||
         std::ranges::any_of(key.of({}), [&](Ref part) { return contains(part, is_changed); });
}

void create_like_batch(TableLoad& table, Ref batch) {
  const Refs declared = table.model.declared_columns;
  if (table.engine.tables.cannot_create.empty()) {
    return table.script.create(declared,
                               declared.empty() ? table.rows_of(batch, table.sql.expression("1 = 0")) : nullptr);
  }
  if (table.load.stored.kind == Stored::Table) return;
  table.warnings.push_back({Severity::Warning, fmt::format("create {} before its first load: {}", table.model.label,
                                                           table.engine.tables.cannot_create)});
}

}  // namespace

RowKey::RowKey(const TableLoad& table, Refs parts, std::string_view use) : table_(&table), parts_(parts) {
  for (const Ref part : parts) {
    walk(part, [&](Ref node) {
      if (const auto* column = as<Column>(node)) table.column(column->path[0], node, use);
      return !is<Subquery, Lambda>(node);
    });
    const auto* column = as<Column>(without_parens(part));
    types_.push_back(column != nullptr && column->path.size() == 1 ? table.column(column->path[0], part, use).type
                                                                   : DataType{});
  }
}

std::vector<Ref> RowKey::of(const Name& alias) const {
  Arena& arena = table_->sql.arena();
  const auto qualify = [&](Ref node) {
    const auto* column = as<Column>(node);
    if (column == nullptr || alias.empty()) return node;
    std::vector<Name> path{alias};
    path.insert(path.end(), column->path.begin(), column->path.end());
    return arena.make(Column{arena.path(path)}, node->span);
  };
  std::vector<Ref> values;
  for (const Ref part : parts_)
    values.push_back(rewrite(arena, part, qualify, [](Ref node) { return !is<Subquery, Lambda>(node); }));
  return values;
}

std::span<const TypedColumn> carried_columns(TableLoad& table) {
  if (table.load.stored.kind == Stored::Table) return table.load.stored.columns;
  if (!std::exchange(table.columns_guarded, true)) table.script.guard_columns(table.columns);
  return table.load.columns;
}

void replace_rows(TableLoad& table, const Outgoing& outgoing, Ref incoming,
                  std::span<const TypedColumn> incoming_columns) {
  // Where MERGE is the engine's usual write, it also takes any join condition, which a subquery of DELETE may not.
  const bool merges =
      table.sql.merges() && table.engine.writes.row_changes == RowChanges::Merge && outgoing.condition == nullptr;
  if (table.engine.transactions.scope != Transactions::None && !merges)
    return delete_and_insert(table, outgoing, incoming, column_nodes(table, incoming_columns));
  if (table.sql.merges()) return merge_out_and_in(table, outgoing, incoming, incoming_columns);
  rebuild_with(table, outgoing, incoming, incoming_columns);
}

void load_incremental(TableLoad& table) {
  const Model& model = table.model;
  const EngineSql& sql = table.sql;
  const bool by_time = model.kind == ModelKind::IncrementalByTimeRange;
  const bool by_key = model.kind == ModelKind::IncrementalByUniqueKey;
  const bool by_partition = model.kind == ModelKind::IncrementalByPartition;
  const RowKey key(table,
                   by_time        ? Refs(&model.time_column, 1)
                   : by_key       ? model.unique_key
                   : by_partition ? partition_values(table)
                                  : Refs(),
                   by_time  ? "time_column"
                   : by_key ? "unique_key"
                            : "partitioned_by");
  const DataType time_type =
      by_time ? table.column(output_name(model.time_column), model.time_column, "time_column").type : DataType{};
  const bool self_reading = reads_itself(model);
  if (self_reading) create_before_query(table);
  Ref batch = by_time ? stage_time_range(table, time_type) : table.stage("batch", model.query);
  if (by_key && !model.replaces_by_key) batch = one_row_a_key(table, key, batch);
  audit_batch(table.script, model, table.load, batch, table.warnings);
  const bool replaces_all = by_partition && key.size() == 0;
  if ((table.takeover.starts_anew && !self_reading && table.script.stored().kind != Stored::Nothing) || replaces_all)
    return replace_table(table, is<Table>(batch) ? batch : table.rows_of(batch));
  table.count("rows", batch);
  if (!table.has_stored_rows() || guards_need_migration(table, key)) table.script.finish_migration();
  if (!self_reading && model.creating_query == nullptr) create_like_batch(table, batch);
  table.script.guard_values(table.rows_of(batch), table.load.columns);

  if (model.kind == ModelKind::IncrementalUnmanaged) {
    if (table.has_stored_rows()) table.script.guard_start(model);
    table.script.begin_writes();
    return table.insert(table.rows_of(batch, table.script.guards_passed()));
  }
  if (by_key && !model.replaces_by_key) return merge_by_key(table, key, batch);
  const Ref range = by_time ? superseded_times(table, time_type, batch) : nullptr;
  Outgoing outgoing = by_time ? sharing_a_key(table, key, table.target, range) : sharing_a_key(table, key, batch);
  outgoing.condition = range;
  if (by_key && model.merge_filter != nullptr) {
    outgoing.matches = [&, same_key = outgoing.matches](const Name& stored, const Name& mark) {
      return sql.binary(same_key(stored, mark), BinaryOp::And, with_sides(table, model.merge_filter, stored, mark));
    };
  }
  count_outgoing(table, outgoing);
  if (table.script.rehearses() && !table.has_stored_rows()) return;
  replace_rows(table, outgoing, batch, table.load.columns);
}

}  // namespace sqlrewrite::detail
