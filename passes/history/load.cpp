// The order of a history load: lock, create, stage, guard, count, write.
#include "history/load.hpp"

#include <fmt/core.h>
#include <sqlrewrite/tree.hpp>
#include <sqlrewrite/type_system.hpp>

#include <algorithm>

#include "history/load_history.hpp"

namespace sqlrewrite::detail {
namespace {

Strategy choose_strategy(const HistoryLoad& load, Diagnostics& warnings) {
  const Loading& engine = load.engine();
  const Load& request = load.request();
  const std::string_view name = load.dialect().name;
  // Rolling back takes statements of its own, which only a transaction joins to the load.
  const bool can_change_rows =
      engine.row_changes != RowChanges::None && (!request.restate_from || engine.transactions != Transactions::None);
  if (request.strategy == Strategy::Incremental && !can_change_rows) {
    fail({}, fmt::format("{} cannot make this load's changes to rows in one atomic step", name),
         "use --strategy rebuild");
  }
  const bool changes_rows = request.strategy == Strategy::Incremental ||
                            (request.strategy == Strategy::Default && can_change_rows && !engine.rebuilds_by_default);
  if (changes_rows && !request.full_refresh) return Strategy::Incremental;
  if (engine.replacement == Replacement::None) {
    fail({}, fmt::format("{} cannot replace the rows of a table in one step, as this load needs", name),
         "load it incrementally, without --full-refresh and --restate-from");
  }
  if (engine.replacement == Replacement::OverwriteFromCopy) {
    warnings.push_back({Severity::Warning,
                        fmt::format("not_atomic: {} overwrites {} from a staged copy", name, load.model().label),
                        {},
                        "if the load is interrupted, run it again to complete it"});
  }
  return Strategy::Rebuild;
}

/// Sets the execution time, and gives the model's query with that time in it.
Ref start_clock(HistoryLoad& load) {
  const Loading& engine = load.engine();
  const Model& model = load.model();
  const bool needed =
      model.uses_clock || (!load.options().replay && (!load.has_stamp() || load.options().invalidate_hard_deletes));
  if (!needed) return model.query;
  const bool as_dbt = load.options().dbt && !load.is_zoned() && !engine.snapshot_clock.empty();
  const std::optional<Instant> given = load.request().execution_time;
  const Ref time = !given ? load.script().read_clock(as_dbt ? engine.snapshot_clock : engine.clock)
                          : load.time_literal(to_string(*given));
  load.set_now(load.validity(load.stamp_from_utc(time)));
  if (!model.uses_clock) return model.query;
  return rewrite(load.arena(), model.query, [&](Ref node) { return is_execution_clock(node) ? time : node; });
}

/// Whether the query only picks and casts from one table, so that reading it again is cheaper than copying its rows.
bool is_plain_projection(Ref query) {
  const auto* select = as<Select>(query);
  if (select == nullptr || select->from.size() != 1 || select->distinct || !select->distinct_on.empty() ||
      !select->group_by.empty() || !select->clauses.empty()) {
    return false;
  }
  const auto* source = as<Source>(select->from.front());
  return source != nullptr && is<Table>(source->relation) && source->clauses.empty() &&
         !contains(query, [](Ref node) { return is<Call, Subquery, Exists>(node); });
}

/// Whether one statement reads the batch and keeps only the rows that may matter, in place of a copy of them all.
bool sifts_batch(const HistoryLoad& load, Strategy strategy) {
  return load.engine().saves_scans && strategy == Strategy::Incremental && load.takes_every_row() &&
         is_plain_projection(load.model().query) && !load.model().uses_clock;
}

void stage_batch(HistoryLoad& load, Ref query, Strategy strategy) {
  const Ref rows = load.query("SELECT @columns, @key, @stamped FROM (@query) AS @model",
                              {{"key", load.named(load.key_of(plain_row), load.key_columns(plain_row))},
                               {"stamped", load.has_stamp() ? load.named(load.stamp_of(plain_row), "stamp") : nullptr},
                               {"query", query}});
  if (!load.script().can_stage()) {
    load.define("batch", rows);
  } else if (sifts_batch(load, strategy) ||
             (strategy == Strategy::Incremental && load.engine().temporary_views && is_plain_projection(query))) {
    load.bind("batch", load.script().stage_view("batch", rows));
  } else {
    load.bind("batch", load.script().stage("batch", rows));
  }
  if (!load.engine().tuning.empty()) load.script().add(Role::Stage, load.statement(load.engine().tuning));
}

/// The table's ColumnDefs; none unless every type is known.
RefList column_definitions(const HistoryLoad& load) {
  const DataType standard_time = resolve_type(load.time_type(), load.dialect());
  RefList definitions;
  for (const StoredColumn& column : load.columns()) {
    DataType type = column.type;
    if (!is_nested(type.kind)) type.nullable = true;
    const bool is_time = column.managed == Managed::ValidFrom || column.managed == Managed::ValidTo;
    const Ref node =
        is_time && type == standard_time ? load.time_type() : type_node(load.arena(), type, load.dialect());
    if (node == nullptr) return {};
    definitions.push_back(load.arena().make(ColumnDef{column.name, node}));
  }
  return definitions;
}

Ref empty_table_like_batch(const HistoryLoad& load) {
  constexpr std::int64_t md5_digits = 32;
  RefList items;
  for (const StoredColumn& column : load.columns()) {
    if (column.in_model) items.push_back(load.at(column, plain_row));
    if (!column.managed) continue;
    // MySQL makes a column of no length from a NULL text of no stated length.
    const bool is_short_text = is_text(column.type.kind) && !load.engine().md5.empty();
    const DataType type = is_short_text ? make_type(TypeKind::Text, load.dialect(), md5_digits) : column.type;
    items.push_back(load.alias(load.null_of(type), column.name));
  }
  return load.complete(load.query("SELECT @items FROM @batch WHERE 1 = 0", {{"items", items}}));
}

void create_and_stage(HistoryLoad& load, Strategy strategy, Diagnostics& warnings) {
  const std::string_view obstacle = load.engine().cannot_create;
  if (!obstacle.empty() && load.request().stored.kind != Stored::Table) {
    warnings.push_back({Severity::Warning,
                        fmt::format("the script does not create {}: {}", load.model().label, obstacle),
                        {},
                        "create it first, with the model's columns and the managed ones"});
  }
  // First where it can be, since the query may read the table.
  const RefList definitions = column_definitions(load);
  if (obstacle.empty() && !definitions.empty()) load.script().create(definitions, nullptr);
  stage_batch(load, start_clock(load), strategy);
  if (obstacle.empty() && definitions.empty()) load.script().create({}, empty_table_like_batch(load));
}

void define_stored(HistoryLoad& load) {
  const Ref table = load.table(load.model().name);
  load.bind("actual", table);
  if (load.request().full_refresh) {
    load.define("stored", load.query("SELECT * FROM @actual WHERE 1 = 0"));
  } else if (load.request().restate_from) {
    define_rolled_back(load);
  } else {
    load.bind("stored", table);
  }
}

void count_changes(HistoryLoad& load) {
  const auto rows_with = [&](Ref condition, std::string_view label) {
    const Ref rows = load.expression("COUNT(CASE WHEN @condition THEN 1 END)", {{"condition", condition}});
    return load.alias(rows, {label});
  };
  const Ref ends_open =
      load.value(load.replays_by_time() ? "@closes_at IS NOT NULL AND @was_to IS NULL" : "@closes_at IS NOT NULL");
  const Ref ends_new = load.options().replay ? load.value("@ends_at IS NOT NULL") : nullptr;
  const Ref in_place = load.value("@updates = 1 AND NOT @ends_open", {{"ends_open", ends_open}});
  const Ref was_open = load.value(load.replays_by_time() ? "@updates = 1 AND @was_to IS NULL" : "@updates = 1");
  const bool may_be_stale = load.has_stamp() && !load.options().replay && !load.options().dbt;
  const Ref stale = may_be_stale ? rows_with(load.value("@any_stale = 1"), "stale") : nullptr;
  load.define("counted", load.query("SELECT @opened, @closed, @updated, @touched, @replaced, @stale FROM @changes",
                                    {{"opened", rows_with(load.value("@opens_at IS NOT NULL"), "opened")},
                                     {"closed", rows_with(load.chain(BinaryOp::Or, {ends_open, ends_new}), "closed")},
                                     {"updated", rows_with(in_place, "updated")},
                                     {"touched", rows_with(was_open, "touched")},
                                     {"replaced", rows_with(load.value("@updates = 1"), "changed")},
                                     {"stale", stale}}));
  load.count(load.query(
      "SELECT opened, closed, updated, open_before - touched AS unchanged, changed AS replaced, @stale FROM @counted "
      "CROSS JOIN @at_first",
      {{"stale", may_be_stale ? load.column({"stale"}) : nullptr}}));
  const Load& request = load.request();
  if (request.stored.kind != Stored::Nothing && (request.full_refresh || request.restate_from)) {
    load.count(load.query("SELECT COUNT(*) AS deleted FROM @actual WHERE @removed",
                          {{"removed", request.full_refresh ? nullptr : is_rolled_back(load)}}));
  }
}

/// Only the rows that the load would write need to fit the table.
void guard_values(HistoryLoad& load, Strategy strategy) {
  const bool has_changes = strategy == Strategy::Incremental;
  const Ref from_batch = has_changes && !load.options().replay ? load.value("@in_batch = 1") : nullptr;
  const Ref rows = load.query("SELECT @columns FROM @rows WHERE @from_batch",
                              {{"rows", load.word(has_changes ? "changes" : "batch")}, {"from_batch", from_batch}});
  load.script().guard_values(load.standard(load.complete(rows)), load.request().columns);
}

}  // namespace

void load_history(TableScript& script, const Model& model, const Load& request, Effect discarding,
                  Diagnostics& warnings) {
  if (request.restate_from && !model.history.replay) {
    fail({}, fmt::format("{} cannot be restated from a time without 'replay true'", model.label));
  }
  HistoryLoad load(script, model, request, discarding);
  if (request.restate_from && request.restate_from->microseconds % load.validity_unit() != 0) {
    fail({}, fmt::format("the validity columns of {} cannot hold the time of --restate-from", model.label),
         "give a time with no more digits than they have");
  }
  const Strategy strategy = choose_strategy(load, warnings);
  const TypeKind stamp = load.has_stamp() ? load.stamp_type().kind : TypeKind::Timestamp;
  if (load.is_zoned() || stamp == TypeKind::TimestampTz || stamp == TypeKind::Unknown) script.read_times_in_utc();
  create_and_stage(load, strategy, warnings);
  const bool sifts = sifts_batch(load, strategy);
  if (!sifts) guard_batch(load, "batch");
  script.finish_migration();
  define_stored(load);
  if (strategy == Strategy::Rebuild) script.guard_columns(load.all_columns());
  define_latest(load);
  // Also because MySQL 9.6 takes `in_table` for never NULL where it can see through two subqueries to the constant.
  load.index("latest", t_row);
  if (!load.options().replay) define_joined(load, sifts);
  if (sifts) guard_batch(load, "sifted");
  load.define("at_first", load.query("SELECT COUNT(*) AS open_before FROM @stored WHERE @open",
                                     {{"open", load.is_open(plain_row)}}));
  guard_times(load);
  if (model.range_options.batch_size > 0 && !model.history.replay && !request.full_refresh) script.guard_start(model);

  if (!load.options().replay) {
    define_single_load(load);
  } else if (load.by_time()) {
    define_replay_by_time(load);
  } else {
    define_replay_by_column(load);
  }
  if (strategy == Strategy::Incremental) load.materialize("changes");
  load.index("changes", plain_row);
  guard_deletions(load);
  guard_values(load, strategy);
  count_changes(load);
  if (script.rehearses()) return;

  if (strategy == Strategy::Incremental) {
    write_changes(load);
  } else {
    write_rebuilt_table(load);
  }
}

HistoryLoad::HistoryLoad(TableScript& script, const Model& history, const Load& wanted, Effect discarding)
    : HistoryTable(script.sql().arena(), history, wanted.columns, wanted.stored.columns),
      request_(&wanted),
      script_(&script),
      effect_(wanted.full_refresh ? discarding : Effect::ReplacesRows) {}

Ref HistoryLoad::is_usable() const {
  return options().on_null_key == OnNullKey::Skip ? key_is_whole(key_columns(plain_row)) : nullptr;
}

HistoryLoad::Relation& HistoryLoad::relation_called(std::string_view relation) {
  const Name wanted = word(relation);
  const auto found =
      std::find_if(relations_.begin(), relations_.end(), [&](const Relation& each) { return each.name == wanted; });
  return found != relations_.end() ? *found : relations_.emplace_back(Relation{wanted});
}

void HistoryLoad::define(std::string_view relation, Ref rows) {
  Relation& defined = relation_called(relation);
  defined = {defined.name, rows};
}

void HistoryLoad::bind(std::string_view relation, Ref stored) { relation_called(relation).table = stored; }

void HistoryLoad::materialize(std::string_view relation) {
  if (!script_->can_stage()) return;
  bind(relation, script_->stage(relation, standard(complete(relation_called(relation).rows))));
}

void HistoryLoad::index(std::string_view relation, RowAt row, Ref further) {
  if (engine().index_digest.empty()) return;
  if (relation_called(relation).table == nullptr) materialize(relation);
  RefList parts = index_columns(row);
  if (further != nullptr) parts.push_back(further);
  script_->index(relation_called(relation).table, parts);
}

Ref HistoryLoad::resolve(Ref tree, std::vector<bool>& needed) const {
  return rewrite(arena(), tree, [&](Ref node) {
    const auto* source = as<Source>(node);
    const auto* read = source != nullptr ? as<Table>(source->relation) : nullptr;
    if (read == nullptr || read->path.size() != 1) return node;
    for (std::size_t i = 0; i < relations_.size(); ++i) {
      const Relation& each = relations_[i];
      if (each.name != read->path.front()) continue;
      if (each.table != nullptr)
        return arena().make(Source{each.table, source->alias.empty() ? each.name : source->alias});
      needed[i] = true;
    }
    return node;
  });
}

Ref HistoryLoad::complete(Ref tree) const {
  std::vector<bool> needed(relations_.size());
  tree = resolve(tree, needed);
  // A relation reads only those before it.
  RefList ctes;
  for (std::size_t i = relations_.size(); i-- > 0;) {
    if (needed[i]) ctes.push_back(arena().make(Cte{relations_[i].name, resolve(relations_[i].rows, needed)}));
  }
  if (ctes.empty()) return tree;
  std::reverse(ctes.begin(), ctes.end());
  Query whole{.body = tree};
  if (const auto* ordered = as<Query>(tree)) whole = *ordered;
  whole.with = arena().list(ctes);
  return arena().make(whole);
}

}  // namespace sqlrewrite::detail

namespace sqlrewrite {

Result<std::vector<TypedColumn>> managed_columns(const Model& model) {
  const auto work = [&](Diagnostics&) {
    Arena arena;
    const DataType time_type =
        detail::validity_type_of(detail::EngineSql(Quoter(arena, *model.dialect)), model, {}, {});
    std::vector<TypedColumn> columns;
    for (const detail::StoredColumn& column : detail::managed_columns_of(model, time_type)) {
      columns.push_back({column.name, column.type});
    }
    return columns;
  };
  return guarded(Code::Load, work, model.file);
}

}  // namespace sqlrewrite
