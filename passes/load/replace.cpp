// Tables that each load fills anew. One with something attached stays the same object, and is refilled.
#include <fmt/core.h>

#include "facts/inspection.hpp"
#include "load/table_load.hpp"

namespace sqlrewrite::detail {
namespace {

/// Creates `name` with the query's rows, and with the declared columns if there are any.
void create_filled(TableLoad& table, Role role, Ref name, Ref query) {
  const Refs declared = table.model.declared_columns;
  table.script.add(role, table.script.create_table(
                             {.table = name, .elements = declared, .query = declared.empty() ? query : nullptr}));
  if (!declared.empty()) table.script.add(role, table.sql.arena().make(Insert{name, table.columns, query}));
}

/// `rows` is a query, or the work table that holds its rows.
Ref staged(TableLoad& table, Ref rows) { return is<Table>(rows) ? rows : table.stage("next", rows); }
Ref query_of(const TableLoad& table, Ref rows) { return is<Table>(rows) ? table.rows_of(rows) : rows; }

void refill_seen(TableLoad& table, Ref rows) {
  TableScript& script = table.script;
  rows = staged(table, rows);
  script.guard_values(query_of(table, rows), table.load.columns);
  script.refill(table.columns, rows, table.takeover.discarding);
}

/// Where the script cannot see the table, it keeps it for as long as its columns stay the same.
void refill_unseen(TableLoad& table, Ref rows) {
  TableScript& script = table.script;
  const Refs declared = table.model.declared_columns;
  const Ref next = staged(table, rows);
  const bool can_drop = !table.engine.blocks.drop_if_different.empty();
  if (can_drop) {
    const Ref like = declared.empty() ? next : script.table_beside("like");
    if (like != next) script.add(Role::Stage, script.create_table({like, declared}));
    script.drop_if_needed(table.engine.blocks.drop_if_different, table.takeover.discarding, like,
                          table.columns.empty());
    if (like != next) script.add(Role::Stage, script.drop_table(like));
  }
  script.create(declared, declared.empty() ? table.rows_of(next, table.sql.expression("1 = 0")) : nullptr);
  if (!can_drop) {
    script.guard_columns(table.columns);
    script.guard_values(table.rows_of(next), table.load.columns);
  }
  script.refill(table.columns, next, table.takeover.discarding);
}

void drop_and_create(TableLoad& table, Ref rows) {
  table.script.drop_target(Stored::Table, table.takeover.discarding);
  create_filled(table, Role::Write, table.target, query_of(table, rows));
}

/// Where a load has no work tables, this one still gets one, so that a query that fails leaves the table.
void copy_and_create(TableLoad& table, Ref query) {
  TableScript& script = table.script;
  const Ref next = script.table_beside("next");
  script.add(Role::Stage, script.drop_table(next));
  script.add(Role::Stage, script.create_table({.table = next, .query = query}));
  drop_and_create(table, next);
  script.add(Role::Write, script.drop_table(next));
}

void create_and_swap(TableLoad& table, Ref query) {
  TableScript& script = table.script;
  const Ref next = script.table_beside("fresh");
  script.add(Role::Stage, script.drop_table(next));
  script.drop_at_close(next);
  create_filled(table, Role::Stage, next, query);
  script.flush();
  script.let_go_of_attachments(Stored::Table, next);
  script.create({}, table.rows_of(next, table.sql.expression("1 = 0")));
  script.swap_in(next, table.takeover.discarding);
}

void recreate(TableLoad& table, Ref rows) {
  const Loading& engine = table.engine;
  const bool transactional = engine.transactions.scope == Transactions::RowsAndDdl;
  if (engine.tables.create_or_replace && (table.model.declared_columns.empty() || !transactional)) {
    table.script.let_go_of_attachments(Stored::Table);
    table.script.add(
        Role::Write,
        table.script.create_table({.table = table.target, .query = query_of(table, rows), .replace = true}),
        table.takeover.discarding);
  } else if (transactional) {
    drop_and_create(
        table, reads_itself(table.model) || engine.transactions.goes_on_after_error() ? staged(table, rows) : rows);
  } else if (engine.tables.swapping != Swapping::None) {
    create_and_swap(table, query_of(table, rows));
  } else {
    table.warn_not_atomic();
    table.script.can_stage() ? drop_and_create(table, staged(table, rows))
                             : copy_and_create(table, query_of(table, rows));
  }
}

}  // namespace

void replace_table(TableLoad& table, Ref rows) {
  TableScript& script = table.script;
  const Stored stored = script.stored().kind;
  if (table.takeover.must_not_shrink) {
    rows = staged(table, rows);
    script.guard(
        Effect::ReplacesForeignObject,
        table.sql.statement("SELECT stored_rows, new_rows FROM (SELECT COUNT(*) AS stored_rows FROM @table) AS was "
                            "CROSS JOIN (SELECT COUNT(*) AS new_rows FROM (@rows) AS batch) AS will "
                            "WHERE new_rows < stored_rows",
                            {{"table", table.target}, {"rows", query_of(table, rows)}}),
        "no load on record made the table and this one would leave it with fewer rows");
  }
  if (stored == Stored::Table) table.count("superseded", table.target);
  if (script.rehearses()) {
    if (table.keeps_table)
      script.guard_cascades(table.sql.expression("EXISTS (SELECT 1 FROM @t)", {{"t", table.target}}));
    return table.count("rows", rows);
  }
  const bool lists_attachments = !table.sql.dialect().inspection().attachments.empty();
  const bool may_replace = lists_attachments || table.columns.empty() ||
                           judge(Effect::LosesAttachment, script.policy()) != Treatment::Refused;
  if (table.keeps_table) {
    refill_seen(table, rows);
  } else if (stored == Stored::Unknown && script.can_refill() &&
             (!may_replace || !table.engine.blocks.drop_if_different.empty())) {
    refill_unseen(table, rows);
  } else {
    recreate(table, rows);
  }
  table.count("rows", table.target);
}

}  // namespace sqlrewrite::detail
