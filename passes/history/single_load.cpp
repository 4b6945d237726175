// The changes of a batch that holds one state of each key.
#include <algorithm>

#include "history/load.hpp"

namespace sqlrewrite::detail {
namespace {

/// How a row of `joined` stands to its open version. Each is a condition, or null where it cannot arise.
struct Comparison {
  Ref differs{};
  Ref stale{};
  Ref fills{};
  Ref overwrites{};
};

/// dbt takes every row for changed on the run that adds a check column.
bool tracks_added_column(const HistoryLoad& load) {
  const auto is_tracked = [&](const ColumnChange& change) {
    return change.action == ChangeAction::Add && change.path.empty() &&
           std::ranges::any_of(load.tracked(), [&](Ref tracked) {
             const auto* column = as<Column>(tracked);
             return column != nullptr && load.dialect().same_name(column->path.front(), change.column);
           });
  };
  return std::ranges::any_of(load.request().changes, is_tracked);
}

Comparison compare_with_open_version(const HistoryLoad& load) {
  const HistoryOptions& options = load.options();
  Comparison row;
  row.differs = load.by_time() ? load.value("@stamp > @t_stamp") : load.differs(load.tracked());
  if (row.differs == nullptr) row.differs = load.value("1 = 0");
  if (options.dbt && tracks_added_column(load)) row.differs = load.value("1 = 1");
  if (load.has_markers()) {
    row.differs = load.value("@differs OR @marker = 'True'",
                             {{"differs", row.differs}, {"marker", load.at(Managed::IsDeleted, t_row)}});
  }
  if (load.has_stamp() && !options.dbt) row.stale = load.value("@stamp < @t_stamp");
  if (options.close_mode == CloseMode::CoalesceNull) {
    RefList gaps;
    for (const StoredColumn& column : load.columns()) {
      if (!column.in_model || load.is_key(column)) continue;
      gaps.push_back(load.binary(load.is_null(load.at(column, t_row)), BinaryOp::And,
                                 load.is_not_null(load.at(column, plain_row))));
    }
    row.fills = load.any_of(gaps);
  }
  row.overwrites = load.differs(load.overwritten());
  return row;
}

void define_source(HistoryLoad& load) {
  // Of identical rows, `picked` takes one of the few that change something.
  if (load.takes_every_row()) {
    load.define("source", load.query("SELECT @columns, @keys, 1 AS @in_batch FROM @batch WHERE @usable",
                                     {{"usable", load.is_usable()}}));
    return;
  }
  define_ranked(load, false);
  load.define("source", load.query("SELECT @columns, @keys, @stamped, 1 AS @in_batch FROM @ranked WHERE @place = 1",
                                   {{"stamped", load.has_stamp() ? load.value("@stamp") : nullptr}}));
}

/// What a row of `changes` holds. For a key that is gone the batch has nothing, and a marker copies the stored row.
RefList carried_values(const HistoryLoad& load) {
  const Ref gone = load.value("@in_batch IS NULL");
  RefList items = load.key_columns(plain_row);
  if (load.options().invalidate_hard_deletes) {
    const RefList stored = load.key_columns(t_row);
    for (std::size_t i = 0; i < items.size(); ++i) items[i] = load.when(gone, stored[i], items[i]);
    items = load.named(items, load.key_columns(plain_row));
  }
  for (const StoredColumn& column : load.columns()) {
    const Ref own = column.in_model ? load.at(column, plain_row) : nullptr;
    if (load.has_markers() && !column.managed) {
      items.push_back(load.alias(load.when(gone, load.at(column, t_row), own), column.name));
    } else if (own != nullptr) {
      items.push_back(own);
    }
  }
  if (load.has_stamp()) items.push_back(load.value("@stamp"));
  if (load.has_markers()) {
    items.push_back(load.named(load.at(Managed::VersionKey, t_row), "closed_id"));
    items.push_back(load.named(load.at(Managed::ValidTo, t_row), "closed_end"));
  }
  return items;
}

Ref is_deleted(const HistoryLoad& load) {
  if (!load.options().invalidate_hard_deletes) return nullptr;
  const Ref no_marker = load.has_markers()
                            ? load.binary(load.at(Managed::IsDeleted, t_row), BinaryOp::Distinct, load.string("True"))
                            : nullptr;
  return load.chain(BinaryOp::And,
                    {load.value("@in_batch IS NULL"), load.key_is_whole(load.key_columns(t_row)), no_marker});
}

struct Flag {
  Ref condition;
  std::string_view of_row;
  std::string_view of_key;
};

std::vector<Flag> flags_of(const Comparison& row) {
  std::vector<Flag> flags{{row.differs, "differs", "any_differs"},
                          {row.stale, "is_stale", "any_stale"},
                          {row.fills, "fills", "any_fills"},
                          {row.overwrites, "untracked_differs", "any_untracked"}};
  std::erase_if(flags, [](const Flag& flag) { return flag.condition == nullptr; });
  return flags;
}

/// `picked`: one row for each key of `joined`, though it may have several open versions.
void define_picked(HistoryLoad& load, const Comparison& row) {
  RefList totals;
  for (const Flag& flag : flags_of(row)) {
    totals.push_back(load.named(load.value("MAX(@flag) OVER (PARTITION BY @keys)", {{"flag", load.word(flag.of_row)}}),
                                flag.of_key));
  }
  const Ref newest = load.arena().make(Order{load.value("@since"), Direction::Descending});
  load.define("picked",
              load.query("SELECT * FROM (SELECT @joined.*, @totals, @number AS @pick FROM @joined) AS @candidates "
                         "WHERE @pick = 1",
                         {{"totals", totals}, {"number", row_number(load, load.key_columns(plain_row), {newest})}}));
}

Ref start_of_new_key(const HistoryLoad& load, Ref stamp) {
  if (load.options().stamp_as_valid_from || load.options().dbt) return stamp;
  if (load.by_time()) return load.epoch();
  return load.value("CASE WHEN EXISTS (SELECT 1 FROM @stored) THEN @stamp ELSE @epoch END",
                    {{"stamp", stamp}, {"epoch", load.epoch()}});
}

void define_decisions(HistoryLoad& load, const Comparison& row) {
  const bool has_version_key = load.managed(Managed::VersionKey) != nullptr;
  // With no stamp, a guard has shown that no stored time is later than the execution time.
  const bool needs_past = load.has_stamp() || has_version_key;
  const auto not_before_past = [&](Ref time) {
    return load.has_stamp() ? load.later(time, load.value("@reached")) : time;
  };
  const Ref stamp = load.has_stamp() ? load.value("@stamp") : load.now();
  const Ref fresh = row.stale != nullptr ? load.value("@any_stale = 0") : nullptr;
  const Ref changed =
      load.chain(BinaryOp::And, {load.value("@in_table = 1 AND @in_batch = 1 AND @any_differs = 1"), fresh});
  const Ref gone = load.options().invalidate_hard_deletes ? load.value("@in_batch IS NULL") : nullptr;

  Ref closes_at = load.when(changed, not_before_past(stamp), nullptr);
  if (gone != nullptr) closes_at = load.when(gone, not_before_past(load.now()), closes_at);
  Ref first_start = start_of_new_key(load, stamp);
  if (load.has_stamp()) first_start = load.when(load.value("@reached IS NULL"), first_start, not_before_past(stamp));
  Ref opens_at = load.value("CASE WHEN @in_table IS NULL THEN @first WHEN @changed THEN @next END",
                            {{"first", first_start}, {"changed", changed}, {"next", not_before_past(stamp)}});
  if (load.has_markers()) opens_at = load.when(gone, not_before_past(load.now()), opens_at);

  const Ref stays = load.value("@in_table = 1 AND @in_batch = 1 AND @any_differs = 0");
  const Ref overwrites =
      row.overwrites != nullptr ? load.chain(BinaryOp::And, {stays, fresh, load.value("@any_untracked = 1")}) : nullptr;
  const Ref fills = row.fills != nullptr ? load.value("@any_fills = 1") : nullptr;
  const Ref updates =
      load.value("@in_table = 1 AND @any", {{"any", load.chain(BinaryOp::Or, {gone, changed, fills, overwrites})}});
  const Ref ordinal =
      has_version_key ? load.value("CASE WHEN @stamp <= @stamped THEN @versions END", {{"stamp", stamp}}) : nullptr;

  const RefList decisions{load.named(load.flag(updates), "updates"), load.named(closes_at, "closes_at"),
                          load.named(opens_at, "opens_at")};
  RefList carried = carried_values(load);
  for (Ref& item : carried) item = is<Alias>(item) ? load.column(as<Alias>(item)->name) : item;
  carried.push_back(load.value("@in_batch"));
  if (row.stale != nullptr) carried.push_back(load.value("@any_stale"));
  if (needs_past) define_past(load, "picked");
  load.define(
      "changes",
      load.query(needs_past
                     ? "SELECT @carried, @decisions, @overwrites, @ordinal FROM @picked LEFT JOIN @past ON @same_key"
                     : "SELECT @carried, @decisions, @overwrites FROM @picked",
                 {{"carried", carried},
                  {"decisions", decisions},
                  {"overwrites", overwrites != nullptr ? load.named(load.flag(overwrites), "overwrites") : nullptr},
                  {"ordinal", load.named(ordinal, "ordinal")},
                  {"same_key", load.same_stored_key()}}));
}

}  // namespace

void define_joined(HistoryLoad& load, bool sifts) {
  define_source(load);
  const Comparison row = compare_with_open_version(load);
  RefList items = carried_values(load);
  items.insert(items.end(), {load.value("@in_batch"), load.value("@in_table"),
                             load.named(load.at(Managed::ValidFrom, t_row), "since")});
  for (const Flag& flag : flags_of(row)) items.push_back(load.named(load.flag(flag.condition), flag.of_row));
  // In one statement, so that the guards and the changes see one state of the source. A repeated key keeps every row.
  const Ref repeats = sifts
                          ? load.value("EXISTS (SELECT 1 FROM @batch WHERE @usable GROUP BY @keys HAVING COUNT(*) > 1)",
                                       {{"usable", load.is_usable()}})
                          : nullptr;
  const Ref any = load.chain(BinaryOp::Or, {row.differs, row.stale, row.fills, row.overwrites, repeats});
  std::string_view sql = "SELECT @items FROM @source LEFT JOIN @latest ON @same_key WHERE @in_table IS NULL OR @any";
  if (load.options().invalidate_hard_deletes) {
    load.index("source", plain_row);
    sql = load.engine().fast_full_join
              ? "SELECT @items FROM @source FULL JOIN @latest ON @same_key "
                "WHERE @in_table IS NULL OR @gone OR @in_batch IS NOT NULL AND @any"
              : "SELECT @items FROM @source LEFT JOIN @latest ON @same_key WHERE @in_table IS NULL OR @any "
                "UNION ALL SELECT @items FROM @latest LEFT JOIN @source ON @same_key WHERE @gone";
  }
  load.define(
      "joined",
      load.query(sql,
                 {{"items", items}, {"same_key", load.same_stored_key()}, {"gone", is_deleted(load)}, {"any", any}}));
  if (sifts || load.is_wide()) load.materialize("joined");
  if (sifts) load.define("sifted", load.query("SELECT @columns, @keys FROM @joined WHERE @in_batch = 1"));
}

void define_single_load(HistoryLoad& load) {
  const Comparison row = compare_with_open_version(load);
  define_picked(load, row);
  define_decisions(load, row);
}

void define_latest(HistoryLoad& load) {
  RefList items;
  for (const StoredColumn& column : load.columns())
    items.push_back(load.alias(load.at(column, plain_row), column.t_name));
  load.define("latest",
              load.query("SELECT @items, @key, @stamped, 1 AS @in_table FROM @stored WHERE @open",
                         {{"items", items},
                          {"key", load.named(load.key_of(plain_row), load.key_columns(t_row))},
                          {"stamped", load.has_stamp() ? load.named(load.stored_stamp(plain_row), "t_stamp") : nullptr},
                          {"open", load.replays_by_time() ? nullptr : load.is_open(plain_row)}}));
}

void define_past(HistoryLoad& load, std::string_view keys_of) {
  const RowAt version{load.word("stored")};
  const Ref start = load.at(Managed::ValidFrom, version);
  const Ref reach = load.when(load.is_open(version), start, load.later(load.at(Managed::ValidTo, version), start));
  const Ref stamp = load.has_stamp() ? load.later(load.stored_stamp(version), start) : start;
  const RefList key = load.key_of(version);
  const RefList items = load.named(key, load.key_columns(t_row));
  const Ref versions = keys_of.empty()
                           ? load.query("SELECT @key, @reach AS @version_reach, @stamp AS @version_stamp FROM @stored",
                                        {{"key", items}, {"reach", reach}, {"stamp", stamp}})
                           : load.query(
                                 "SELECT @key, @reach AS @version_reach, @stamp AS @version_stamp FROM @stored JOIN "
                                 "@wanted ON @same_key",
                                 {{"key", items},
                                  {"reach", reach},
                                  {"stamp", stamp},
                                  {"wanted", load.word(keys_of)},
                                  {"same_key", load.same_key(key, load.key_columns({load.word(keys_of)}))}});
  load.define(
      "past",
      load.query(
          "SELECT @t_keys, MAX(@version_reach) AS @reached, MAX(@version_stamp) AS @stamped, COUNT(*) AS @versions "
          "FROM (@rows) AS @each_version GROUP BY @t_keys",
          {{"rows", versions}}));
}

Ref row_number(const HistoryLoad& load, const RefList& group, RefList order) {
  // Given one sort key, DuckDB 1.5 finds each first row by a short cut that loses the expressions beneath it.
  if (order.size() == 1) order.push_back(group.front());
  return load.value("ROW_NUMBER() OVER (PARTITION BY @group ORDER BY @order)", {{"group", group}, {"order", order}});
}

void define_ranked(HistoryLoad& load, bool per_stamp) {
  RefList order;
  if (load.has_stamp()) order.push_back(load.arena().make(Order{load.value("@stamp"), Direction::Descending}));
  // By the values too, so that a rerun keeps the same row.
  const bool by_values = load.options().on_duplicate_key == OnDuplicateKey::Any;
  if (by_values) {
    for (const Ref value : load.comparables(load.model_columns(plain_row), plain_row))
      order.push_back(load.arena().make(Order{value}));
  }
  RefList group = load.key_columns(plain_row);
  if (per_stamp) group.push_back(load.value("@stamp"));
  const Hole number{"number", row_number(load, group, order)};
  const Hole usable{"usable", load.is_usable()};
  if (!by_values || !load.is_wide()) {
    load.define("ranked", load.query("SELECT @batch.*, @number AS @place FROM @batch WHERE @usable", {number, usable}));
    return;
  }
  load.define(
      "listed",
      load.query("SELECT @batch.*, ROW_NUMBER() OVER (ORDER BY @keys) AS @line FROM @batch WHERE @usable", {usable}));
  load.materialize("listed");
  load.define("ranked", load.query("SELECT @listed.*, @place FROM @listed JOIN (SELECT @line, @number AS @place "
                                   "FROM @listed) AS @places ON @places.@line = @listed.@line",
                                   {number}));
}

}  // namespace sqlrewrite::detail
