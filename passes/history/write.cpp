// Applies `changes`: row by row, or by computing the whole next table. Both take every value from the same functions.
#include <fmt/core.h>

#include <sqlrewrite/failure.hpp>
#include "history/load.hpp"

namespace sqlrewrite::detail {
namespace {

Ref field_of_change(const HistoryLoad& load, RowAt change, std::string_view word) {
  return change.table.empty() ? load.column(load.word(word)) : load.column(change.table, load.word(word));
}

/// The column's next value in a stored version that a change meets; null if no change can alter it.
Ref updated_value(const HistoryLoad& load, const StoredColumn& column, RowAt version, RowAt change) {
  const auto field = [&](std::string_view word) { return field_of_change(load, change, word); };
  const Ref old = load.at(column, version);
  const auto replaced_by = [&](std::string_view time) {
    return load.when(load.is_null(field(time)), old, load.validity(field(time)));
  };
  if (column.managed == Managed::ValidTo) return replaced_by("closes_at");
  if (column.managed == Managed::ValidFrom) return load.replays_by_time() ? replaced_by("starts_at") : nullptr;
  if (column.managed == Managed::IsCurrent)
    return load.when(load.is_null(field("closes_at")), old, load.boolean(false));
  if (!column.in_model || load.is_key(column)) return nullptr;

  const Ref incoming = load.at(column, change);
  const Ref kept =
      load.options().close_mode == CloseMode::CoalesceNull ? load.call("COALESCE", {old, incoming}) : nullptr;
  if (!load.is_overwritten(column)) return kept;
  return load.when(load.binary(field("overwrites"), BinaryOp::Equal, load.number(1)), incoming,
                   kept != nullptr ? kept : old);
}

/// dbt's hash: the parts as text, with nothing for NULL and `|` between them.
Ref snapshot_hash(const HistoryLoad& load, const RefList& parts, Ref suffix) {
  if (load.engine().md5.empty()) fail({}, fmt::format("{} has no MD5, which dbt_scd_id needs", load.dialect().name));
  RefList texts;
  for (const Ref part : parts) {
    if (!texts.empty()) texts.push_back(load.string("|"));
    texts.push_back(load.when(load.is_null(part), load.string(""), load.as_text(part)));
  }
  if (suffix != nullptr) texts.push_back(suffix);
  return load.apply(load.engine().md5, load.concatenate(texts));
}

/// A zoned time is written in UTC, whatever the session's zone.
Ref steady_text(const HistoryLoad& load, Ref value, bool is_zoned) {
  if (!is_zoned) return load.as_text(value);
  const RefList texts{load.as_text(load.utc_time(value, {TypeKind::TimestampTz})), load.string("+00")};
  return load.concatenate(texts);
}

/// A digest of the key and the stamp, so that the same loads give the same keys however they are batched.
Ref version_key_of(const HistoryLoad& load, RowAt change) {
  const auto field = [&](std::string_view word) { return field_of_change(load, change, word); };
  Ref suffix = nullptr;
  if (!load.replays_by_time()) {
    const RefList numbered{load.string("|"), load.as_text(field("ordinal"))};
    suffix = load.when(load.is_null(field("ordinal")), load.string(""), load.concatenate(numbered));
  }
  RefList parts;
  for (const Ref part : load.model().unique_key) parts.push_back(load.evaluate(part, change));
  if (load.options().dbt) {
    parts.push_back(load.has_stamp() ? load.evaluate(load.options().updated_at, change) : field("opens_at"));
    const Ref own = snapshot_hash(load, parts, suffix);
    if (!load.has_markers()) return own;
    return load.when(load.is_null(field("in_batch")), snapshot_hash(load, {field("closed_id"), load.now()}, nullptr),
                     own);
  }
  // A bar in a value is doubled, so no two keys give one text.
  RefList texts;
  for (const Ref written : load.model().unique_key) {
    const Ref part = load.evaluate(written, change);
    const bool is_zoned = underlying_type(load.type_of(written), load.dialect()).kind == TypeKind::TimestampTz;
    const Ref escaped = load.call("REPLACE", {steady_text(load, part, is_zoned), load.string("|"), load.string("||")});
    texts.insert(texts.end(), {load.when(load.is_null(part), load.string("|-"), escaped), load.string("|/")});
  }
  texts.push_back(steady_text(load, field(load.has_stamp() ? "stamp" : "opens_at"), load.is_zoned()));
  if (suffix != nullptr) texts.push_back(suffix);
  return load.apply(load.engine().md5, load.concatenate(texts));
}

/// The column's value in the version that a change adds; null for a column that the model no longer has.
Ref inserted_value(const HistoryLoad& load, const StoredColumn& column, RowAt change) {
  const auto field = [&](std::string_view word) { return field_of_change(load, change, word); };
  if (!column.managed) return column.in_model || load.has_markers() ? load.at(column, change) : nullptr;
  const Ref is_marker = load.has_markers() ? load.is_null(field("in_batch")) : nullptr;
  const Ref stays_open = load.options().replay ? load.is_null(field("ends_at")) : nullptr;
  switch (*column.managed) {
    case Managed::ValidFrom: return load.validity(field("opens_at"));
    case Managed::ValidTo:
      if (stays_open != nullptr) return load.when(stays_open, load.open_end(), load.validity(field("ends_at")));
      return is_marker != nullptr ? load.when(is_marker, field("closed_end"), load.open_end()) : load.open_end();
    case Managed::IsCurrent:
      return stays_open != nullptr ? load.when(stays_open, load.boolean(true), load.boolean(false))
                                   : load.boolean(true);
    case Managed::VersionKey: return version_key_of(load, change);
    case Managed::SnapshotStamp: {
      const Ref stamp = load.has_stamp() ? load.validity(field("stamp")) : load.now();
      return is_marker != nullptr && load.has_stamp() ? load.when(is_marker, load.now(), stamp) : stamp;
    }
    case Managed::IsDeleted: return load.when(is_marker, load.string("True"), load.string("False"));
  }
  return nullptr;
}

RefList inserted_values(const HistoryLoad& load, RowAt change) {
  RefList values;
  for (const StoredColumn& column : load.columns()) {
    const Ref value = inserted_value(load, column, change);
    values.push_back(value != nullptr ? value : load.null());
  }
  return values;
}

/// That the change is meant for this version, which is in the table or, under t_ names, in `latest`.
Ref meets_version(const HistoryLoad& load, RowAt version, RowAt change) {
  const bool in_latest = version.t_names;
  const Ref same_key =
      load.same_key(in_latest ? load.key_columns(version) : load.key_of(version), load.key_columns(change));
  if (!load.replays_by_time())
    return load.chain(BinaryOp::And, {same_key, in_latest ? nullptr : load.is_open(version)});
  const Ref stamp = in_latest ? load.value("@t_stamp") : load.stored_stamp(version);
  return load.chain(
      BinaryOp::And,
      {same_key, load.binary(stamp, BinaryOp::Equal, field_of_change(load, change, "stamp")),
       load.binary(load.at(Managed::ValidFrom, version), BinaryOp::Equal, field_of_change(load, change, "was_from"))});
}

/// What `restate_from` does to a stored version.
struct Rollback {
  Ref removes;
  Ref reopens;
};

Rollback rollback_of(const HistoryLoad& load) {
  const Ref time = load.stamp_literal(to_string(*load.request().restate_from));
  const auto is_undone = [&](Ref value) { return load.binary(value, BinaryOp::GreaterEqual, time); };
  return {is_undone(load.later(load.stored_stamp(plain_row), load.at(Managed::ValidFrom, plain_row))),
          is_undone(load.at(Managed::ValidTo, plain_row))};
}

/// The column's value in a version that is open again; null if it stays.
Ref reopened_value(const HistoryLoad& load, const StoredColumn& column) {
  if (column.managed == Managed::ValidTo) return load.open_end();
  return column.managed == Managed::IsCurrent ? load.boolean(true) : nullptr;
}

RefList assignments_by(const HistoryLoad& load, const std::function<Ref(const StoredColumn&)>& value_of) {
  RefList assignments;
  for (const StoredColumn& column : load.columns()) {
    if (const Ref value = value_of(column))
      assignments.push_back(load.arena().make(Assignment{load.column(column.name), value}));
  }
  return assignments;
}

void write_rollback(HistoryLoad& load) {
  const Rollback rollback = rollback_of(load);
  const Ref table = load.table(load.model().name);
  // A shell that goes on after an error must not roll back what it cannot load again.
  const Ref staged = load.complete(load.value("(SELECT COUNT(*) FROM @changes) >= 0"));
  const RefList reopened =
      assignments_by(load, [&](const StoredColumn& column) { return reopened_value(load, column); });
  const Ref closed = load.options().valid_to_current != nullptr ? load.is_closed(plain_row) : nullptr;
  load.script().remove_rows(load.chain(BinaryOp::And, {rollback.removes, staged}), load.effect());
  const Ref where = load.chain(BinaryOp::And, {rollback.reopens, closed, load.script().guards_passed(), staged});
  load.script().add(Role::Write, load.arena().make(Update{table, load.arena().list(reopened), {}, where}),
                    load.effect());
}

}  // namespace

Ref is_rolled_back(const HistoryLoad& load) { return rollback_of(load).removes; }

void define_rolled_back(HistoryLoad& load) {
  const Rollback rollback = rollback_of(load);
  RefList values;
  for (const StoredColumn& column : load.columns()) {
    const Ref reopened = reopened_value(load, column);
    const Ref old = load.at(column, plain_row);
    values.push_back(reopened != nullptr ? load.when(rollback.reopens, reopened, old) : old);
  }
  load.define("stored",
              load.query("SELECT @values FROM @actual WHERE NOT @removes",
                         {{"values", load.named(values, load.all_columns())}, {"removes", rollback.removes}}));
}

void write_changes(HistoryLoad& load) {
  Arena& arena = load.arena();
  const RowAt version{load.word("target")};
  const RowAt change{load.word("changes")};
  const Ref table = load.table(load.model().name);
  const Ref target = arena.make(Source{table, version.table});
  const Refs assignments = arena.list(
      assignments_by(load, [&](const StoredColumn& column) { return updated_value(load, column, version, change); }));
  const Refs columns = arena.list(load.all_columns());
  const Refs values = arena.list(inserted_values(load, change));
  const Ref meets = meets_version(load, version, change);

  if (load.request().restate_from) write_rollback(load);
  load.script().begin_writes();
  const Hole passed{"passed", load.script().guards_passed()};
  if (load.engine().row_changes == RowChanges::Merge) {
    // A change that ends one version and starts another stands twice, once to match and once not to.
    const Ref rows =
        load.complete(load.query("SELECT @changes.*, 1 AS @for_update FROM @changes WHERE @updates = 1 AND @passed "
                                 "UNION ALL SELECT @changes.*, 0 FROM @changes WHERE @opens_at IS NOT NULL AND @passed",
                                 {passed}));
    const Refs whens =
        arena.list({arena.make(MergeWhen{MergeMatch::Matched, nullptr, MergeAction::Update, assignments}),
                    arena.make(MergeWhen{MergeMatch::NotMatched,
                                         load.value("@changes.@for_update = 0"),
                                         MergeAction::Insert,
                                         {},
                                         columns,
                                         values})});
    load.script().add(Role::Write,
                      arena.make(Merge{target, arena.make(Source{arena.make(Subquery{rows}), change.table}),
                                       load.value("@meets AND @changes.@for_update = 1", {{"meets", meets}}), whens}),
                      load.effect());
    return;
  }
  const Ref where = load.value("@meets AND @changes.@updates = 1 AND @passed", {{"meets", meets}, passed});
  load.script().add(Role::Write,
                    load.complete(arena.make(Update{
                        target, assignments, arena.list({arena.make(Source{load.table(change.table)})}), where})),
                    load.effect());
  const Ref rows =
      load.query("SELECT @values FROM @changes WHERE @opens_at IS NOT NULL AND @passed", {{"values", values}, passed});
  load.script().add(Role::Write, arena.make(Insert{table, columns, load.complete(rows)}));
}

void write_rebuilt_table(HistoryLoad& load) {
  const RefList columns = load.all_columns();
  RefList updated;
  RefList inserted;
  RefList from_inserted;
  for (const StoredColumn& column : load.columns()) {
    const Ref next = updated_value(load, column, t_row, plain_row);
    updated.push_back(load.alias(next != nullptr ? next : load.at(column, t_row), column.name));
    // A bare NULL gets its type only in the union itself.
    const Ref first = inserted_value(load, column, plain_row);
    if (first != nullptr) inserted.push_back(column.managed ? load.alias(first, column.name) : first);
    from_inserted.push_back(first != nullptr ? load.column(column.name) : load.null());
  }
  load.define("static",
              load.query("SELECT @all FROM @stored WHERE @closed",
                         {{"all", columns},
                          {"closed", load.replays_by_time() ? load.value("1 = 0") : load.is_closed(plain_row)}}));
  load.define("updated_rows", load.query("SELECT @values FROM @latest LEFT JOIN @changes ON @meets AND @updates = 1",
                                         {{"values", updated}, {"meets", meets_version(load, t_row, plain_row)}}));
  load.define("inserted_rows",
              load.query("SELECT @values FROM @changes WHERE @opens_at IS NOT NULL", {{"values", inserted}}));
  const Ref whole = load.query(
      "SELECT @all FROM @static UNION ALL SELECT @all FROM @updated_rows UNION ALL SELECT @new_values FROM "
      "@inserted_rows",
      {{"all", columns}, {"new_values", from_inserted}});
  load.script().replace(
      columns,
      [&](Ref current) {
        load.bind("actual", current);
        if (!load.request().full_refresh && !load.request().restate_from) load.bind("stored", current);
        return load.standard(load.complete(whole));
      },
      load.effect());
}

}  // namespace sqlrewrite::detail
