// The changes of a batch that holds several states of a key.
#include "history/load.hpp"

namespace sqlrewrite::detail {
namespace {

/// The windows over one key's rows in order of time.
class Timeline {
 public:
  /// Nulls in `order` are left out.
  Timeline(const HistoryLoad& load, const RefList& order) : load_(&load) {
    RefList items;
    for (const Ref key : order) {
      if (key != nullptr) items.push_back(is<Order>(key) ? key : load.arena().make(Order{key}));
    }
    RefList group = load.key_columns(plain_row);
    window_ = load.arena().make(Window{load.arena().list(group), load.arena().list(items)});
  }

  Ref over(std::string_view function, Ref value) const {
    Call call = *as<Call>(load_->call(function, {value}));
    call.over = window_;
    return load_->arena().make(call);
  }
  /// With its frame spelt out, which Redshift demands.
  Ref so_far(std::string_view function, Ref value) const {
    Arena& arena = load_->arena();
    Window window = *as<Window>(window_);
    window.frame = arena.make(Frame{FrameUnit::Rows, arena.make(FrameBound{BoundKind::Preceding}),
                                    arena.make(FrameBound{BoundKind::CurrentRow})});
    Call call = *as<Call>(over(function, value));
    call.over = arena.make(window);
    return arena.make(call);
  }
  Ref before(std::string_view column, std::string_view name) const {
    return load_->named(over("LAG", load_->column(load_->word(column))), name);
  }
  Ref after(std::string_view column, std::string_view name) const {
    return load_->named(over("LEAD", load_->column(load_->word(column))), name);
  }
  /// The row before, under t_ names.
  RefList previous_row() const {
    RefList items;
    for (const StoredColumn& column : load_->columns()) {
      if (column.in_model && !load_->is_key(column)) {
        items.push_back(load_->alias(over("LAG", load_->at(column, plain_row)), column.t_name));
      } else if (column.in_model) {
        items.push_back(load_->alias(load_->at(column, plain_row), column.t_name));
      }
    }
    return items;
  }

 private:
  const HistoryLoad* load_;
  Ref window_;
};

/// Defines `name`: the relation's rows with the stamps on both sides and the `further` item. For each list of
/// expressions, gives the condition that one of them differs from the row before.
RefList define_neighbours(HistoryLoad& load, std::string_view name, std::string_view relation, const Timeline& timeline,
                          Ref further, const std::vector<RefList>& compared) {
  RefList items{timeline.before("stamp", "last_stamp"), timeline.after("stamp", "next_stamp")};
  if (load.options().delete_when != nullptr) items.push_back(timeline.before("deletes", "last_deletes"));
  const RefList previous =
      load.is_wide() ? RefList{load.named(timeline.so_far("COUNT", load.number(1)), "line")} : timeline.previous_row();
  const Ref rows =
      load.query("SELECT @rows.*, @items, @previous, @further FROM @rows",
                 {{"rows", load.word(relation)}, {"items", items}, {"previous", previous}, {"further", further}});
  RefList conditions;
  if (!load.is_wide()) {
    load.define(name, rows);
    for (const RefList& written : compared) conditions.push_back(load.differs(written));
    return conditions;
  }
  const std::string lines = std::string(name) + "_lines";
  load.define(lines, rows);
  load.materialize(lines);
  load.index(lines, plain_row, load.value("@line"));
  const RowAt row{load.word("this_row")};
  const RowAt before{load.word("row_before")};
  RefList flags;
  for (const RefList& written : compared) {
    const std::string flag = "differs_" + std::to_string(conditions.size() + 1);
    conditions.push_back(written.empty() ? nullptr : load.value("@flag = 1", {{"flag", load.word(flag)}}));
    if (!written.empty()) flags.push_back(load.named(load.flag(load.differs(written, row, before)), flag));
  }
  load.define(name, load.query("SELECT @this_row.*, @flags FROM @lines AS @this_row LEFT JOIN @lines AS @row_before "
                               "ON @same_key AND @row_before.@line = @this_row.@line - 1",
                               {{"flags", flags},
                                {"lines", load.word(lines)},
                                {"same_key", load.same_key(load.key_columns(row), load.key_columns(before))}}));
  load.materialize(name);
  return conditions;
}

Ref if_extracts(const HistoryLoad& load, std::string_view sql) {
  return load.options().invalidate_hard_deletes ? load.value(sql) : nullptr;
}

Ref if_change_feed(const HistoryLoad& load, std::string_view sql) {
  return load.options().delete_when != nullptr ? load.value(sql) : nullptr;
}

/// A row's `due` is the stamp of the next extract, in which its key must be again.
constexpr std::string_view key_goes_missing = "@due IS NOT NULL AND (@next_stamp IS NULL OR @next_stamp > @due)";

/// That what the batch says of a key at this time is newer than what `past` has for it.
Ref counts_at(const HistoryLoad& load, std::string_view time) {
  return load.value("@reached IS NULL OR @time > @reached AND @time >= @stamped", {{"time", load.word(time)}});
}

/// `states`: the batch's rows. `extracts`: its stamps, each with the one before and the one that is `due` next.
void define_states(HistoryLoad& load) {
  const bool picks = load.options().on_duplicate_key == OnDuplicateKey::Any;
  if (picks) define_ranked(load, true);
  load.define("extracts",
              load.query("SELECT @taken_at, LAG(@taken_at) OVER (ORDER BY @taken_at) AS @taken_before, "
                         "LEAD(@taken_at) OVER (ORDER BY @taken_at) AS @due "
                         "FROM (SELECT DISTINCT @stamp AS @taken_at FROM @batch WHERE @stamp IS NOT NULL) AS @stamps"));
  const Ref deletes = load.options().delete_when;
  load.define(
      "states",
      load.query("SELECT @columns, @keys, @stamp, @deleting FROM @rows WHERE @usable",
                 {{"deleting",
                   deletes != nullptr ? load.named(load.flag(load.evaluate(deletes, plain_row)), "deletes") : nullptr},
                  {"rows", load.word(picks ? "ranked" : "batch")},
                  {"usable", picks ? load.value("@place = 1") : load.is_usable()}}));
}

/// `events`: the few states that start or end a run of equal ones. This is the only sort of the whole batch, so it also
/// finds the rows that contradict each other, and the joins come after it to keep its rows narrow.
void stage_events(HistoryLoad& load) {
  const Timeline timeline(load, {load.value("@stamp")});
  RefList values;
  for (const StoredColumn& column : load.columns()) {
    if (column.in_model && !load.is_key(column) && !load.is_stamp(column)) values.push_back(load.at(column, plain_row));
  }
  const RefList differs =
      define_neighbours(load, "runs", "states", timeline, nullptr, {values, load.tracked(), load.overwritten()});
  const Ref clashes =
      values.empty() ? load.value("1 = 0") : load.value("@last_stamp = @stamp AND @differs", {{"differs", differs[0]}});
  const Ref ends_run = if_extracts(load, key_goes_missing);
  const Ref is_edge =
      load.chain(BinaryOp::Or, {load.value("@last_stamp IS NULL"), load.negate(counts_at(load, "last_stamp")),
                                if_extracts(load, "@last_stamp < @taken_before"), ends_run,
                                if_change_feed(load, "@deletes <> @last_deletes"), differs[1], differs[2]});
  load.define("events",
              load.query(ends_run != nullptr ? "SELECT @columns, @keys, @stamp, @missed, @deleting, @clashing FROM "
                                               "@runs JOIN @extracts ON @taken_at = @stamp "
                                               "LEFT JOIN @past ON @same_key WHERE @counts AND @is_edge OR @clashes"
                                             : "SELECT @columns, @keys, @stamp, @deleting, @clashing FROM @runs "
                                               "LEFT JOIN @past ON @same_key WHERE @counts AND @is_edge OR @clashes",
                         {{"missed", ends_run != nullptr
                                         ? load.named(load.when(ends_run, load.value("@due"), nullptr), "missed_at")
                                         : nullptr},
                          {"deleting", if_change_feed(load, "@deletes")},
                          {"clashing", load.named(load.flag(clashes), "clash")},
                          {"same_key", load.same_stored_key()},
                          {"counts", counts_at(load, "stamp")},
                          {"is_edge", is_edge},
                          {"clashes", clashes}}));
  load.materialize("events");
  if (load.options().on_duplicate_key == OnDuplicateKey::Any) return;
  load.guard(load.query("SELECT DISTINCT @key, @stamp FROM @events WHERE @clash = 1 ORDER BY 1",
                        {{"key", load.labelled_key(load.key_columns(plain_row))}}),
             "duplicate key: different rows have one key and stamp (on_duplicate_key)");
}

/// `resumed`: for each stored key, the first extract that counts. One sort of keys and extracts, in place of a join of
/// every key with every extract.
void define_resumed(HistoryLoad& load) {
  const RefList no_key(load.key_columns(t_row).size(), load.null());
  load.define(
      "marks",
      load.query("SELECT @t_keys, @last AS @mark, CASE WHEN @stamped > @reached THEN 0 ELSE 2 END AS @side FROM @past "
                 "UNION ALL SELECT @no_key, @taken_at, 1 FROM @extracts",
                 {{"last", load.later(load.value("@reached"), load.value("@stamped"))}, {"no_key", no_key}}));
  std::string_view sql =
      "SELECT @key, @resumes_at FROM (SELECT @t_keys, @side, MIN(CASE WHEN @side = 1 THEN @mark END) "
      "OVER (ORDER BY @mark DESC, @side DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS @resumes_at "
      "FROM @marks) AS @sorted WHERE @side <> 1";
  // MariaDB, which needs indexes, also reads the whole frame of a MIN again for each row. A count it carries along.
  if (!load.engine().index_digest.empty()) {
    sql =
        "SELECT @key, @taken_at AS @resumes_at FROM (SELECT @t_keys, @side, COUNT(CASE WHEN @side = 1 THEN 1 END) "
        "OVER (ORDER BY @mark DESC, @side DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS @to_come "
        "FROM @marks) AS @sorted LEFT JOIN (SELECT @taken_at, ROW_NUMBER() OVER (ORDER BY @taken_at DESC) AS @place "
        "FROM @extracts) AS @backwards ON @place = @to_come WHERE @side <> 1";
  }
  load.define("resumed", load.query(sql, {{"key", load.named(load.key_columns(t_row), load.key_columns(plain_row))}}));
}

/// `timeline`: each key's open version, then its events.
void define_timeline(HistoryLoad& load) {
  const bool extracts = load.options().invalidate_hard_deletes;
  const Ref start = load.at(Managed::ValidFrom, t_row);
  if (extracts) define_resumed(load);
  const Ref number =
      row_number(load, load.key_columns(t_row), {load.arena().make(Order{start, Direction::Descending})});
  load.define("newest", load.query("SELECT * FROM (SELECT @latest.*, @number AS @pick FROM @latest WHERE @whole) "
                                   "AS @candidates WHERE @pick = 1",
                                   {{"number", number}, {"whole", load.key_is_whole(load.key_columns(t_row))}}));
  const Ref open_versions = load.query(
      extracts ? "SELECT @values, @t_keys, @start, @resumes_at, @no_delete, 1 FROM @newest JOIN @resumed ON @same_key"
               : "SELECT @values, @t_keys, @start, @no_delete, 1 FROM @newest",
      {{"values", load.model_columns(t_row)},
       {"start", start},
       {"no_delete", if_change_feed(load, "0")},
       {"same_key", load.same_stored_key()}});
  const Ref events = load.query(
      "SELECT @columns, @keys, @stamp, @missed, @deleting, 0 AS @is_stored FROM @events",
      {{"missed", load.named(if_extracts(load, "@missed_at"), "due")}, {"deleting", if_change_feed(load, "@deletes")}});
  load.define("timeline", load.arena().make(SetOperation{events, SetOp::Union, true, open_versions}));
}

/// `spans`: each row with the number of its version (0 for the stored one), and when that version ends.
void define_spans(HistoryLoad& load) {
  // Of two identical rows, the one that knows of a gap comes last.
  RefList order{load.value("@stamp")};
  if (const Ref ends_run = if_extracts(load, "@due IS NOT NULL")) order.push_back(load.flag(ends_run));
  const Timeline timeline(load, order);
  const Ref due_before = load.options().invalidate_hard_deletes ? timeline.before("due", "last_due") : nullptr;
  const Ref differs = define_neighbours(load, "paired", "timeline", timeline, due_before, {load.tracked()}).front();

  const Ref is_new =
      load.chain(BinaryOp::Or, {load.value("@last_stamp IS NULL"), if_extracts(load, "@last_due < @stamp"),
                                if_change_feed(load, "@last_deletes = 1"), differs});
  const Ref starts =
      load.chain(BinaryOp::And, {load.value("@is_stored = 0"), if_change_feed(load, "@deletes = 0"), is_new});
  const Ref missed = if_extracts(load, key_goes_missing);
  // The second is a NULL of the stamp's type.
  Ref gone_at =
      missed != nullptr ? load.when(missed, load.value("@due"), nullptr) : load.value("NULLIF(@stamp, @stamp)");
  if (const Ref deletes = if_change_feed(load, "@deletes = 1"))
    gone_at = load.when(deletes, load.value("@stamp"), gone_at);
  load.define("marked",
              load.query("SELECT @columns, @keys, @stamp, @missed, @deleting, @is_stored, @last_stamp, @next_stamp, "
                         "@starting AS @starts, @gone AS @gone_at FROM @paired",
                         {{"missed", if_extracts(load, "@due")},
                          {"deleting", if_change_feed(load, "@deletes")},
                          {"starting", load.flag(starts)},
                          {"gone", gone_at}}));
  load.define("numbered", load.query("SELECT @marked.*, @number AS @version, "
                                     "CASE WHEN @gone_at IS NOT NULL THEN @gone_at WHEN @next_starts = 1 THEN "
                                     "@next_stamp END AS @stops_at FROM @marked",
                                     {{"number", timeline.so_far("SUM", load.value("@starts"))},
                                      {"next_starts", timeline.over("LEAD", load.value("@starts"))}}));

  load.define("spans",
              load.query("SELECT @numbered.*, MIN(@stops_at) OVER (PARTITION BY @keys, @version) AS @ended_at, "
                         "MIN(@gone_at) OVER (PARTITION BY @keys, @version) AS @removed_at FROM @numbered"));
}

/// `last_states`: the untracked values that each version has in the end, under t_ names.
void define_last_states(HistoryLoad& load) {
  RefList group = load.key_columns(plain_row);
  group.push_back(load.value("@version"));
  RefList order{load.arena().make(Order{load.value("@stamp"), Direction::Descending})};
  // A row that deletes its key has no values to give.
  if (const Ref deletes = if_change_feed(load, "@deletes")) order.insert(order.begin(), deletes);
  RefList values = load.named(load.key_columns(plain_row), load.key_columns(t_row));
  for (const StoredColumn& column : load.columns()) {
    if (load.is_overwritten(column)) values.push_back(load.alias(load.at(column, plain_row), column.t_name));
  }
  load.define("last_states",
              load.query("SELECT @values, @version AS @t_version FROM (SELECT @numbered.*, @number AS @pick "
                         "FROM @numbered) AS @candidates WHERE @pick = 1",
                         {{"values", values}, {"number", row_number(load, group, order)}}));
}

/// A first version reaches back to 1970, unless it is older.
Ref reaching_back(const HistoryLoad& load, Ref is_first) {
  if (load.options().stamp_as_valid_from) return load.value("@stamp");
  return load.value("CASE WHEN @is_first AND @stamp > @epoch THEN @epoch ELSE @stamp END",
                    {{"is_first", is_first}, {"epoch", load.epoch()}});
}

}  // namespace

void define_replay_by_column(HistoryLoad& load) {
  define_past(load, {});
  define_states(load);
  stage_events(load);
  load.count(load.query("SELECT COUNT(*) AS skipped FROM @states JOIN @past ON @same_key WHERE NOT @counts",
                        {{"same_key", load.same_stored_key()}, {"counts", counts_at(load, "stamp")}}));
  define_timeline(load);
  define_spans(load);

  RefList values;
  for (const StoredColumn& column : load.columns()) {
    if (column.in_model) values.push_back(load.at(column, load.is_overwritten(column) ? t_row : plain_row));
  }
  // With a WHERE that leaves no rows, DuckDB 1.5 fails to plan the MIN of a column.
  const Ref first_stamp = load.query(load.options().delete_when != nullptr
                                         ? "SELECT MIN(CASE WHEN @deletes = 0 THEN @stamp END) FROM @events"
                                         : "SELECT MIN(@stamp) FROM @events");
  const Ref is_first = load.value("@stamp = (@first) AND NOT EXISTS (SELECT 1 FROM @stored)", {{"first", first_stamp}});
  const Ref overwrites = load.differs(load.overwritten());
  const bool has_version_key = load.managed(Managed::VersionKey) != nullptr;
  const bool is_coarse = load.validity_unit() > 1;
  if (overwrites != nullptr) define_last_states(load);
  const Ref versions =
      load.query(overwrites != nullptr ? "SELECT * FROM @spans JOIN @last_states ON @same_key AND @version = @t_version"
                                       : "SELECT * FROM @spans",
                 {{"same_key", load.same_stored_key()}});
  load.define(
      "decided",
      load.query(
          "SELECT @values, @keys, @stamp, @is_stored AS @updates, CASE WHEN @is_stored = 1 THEN @ended_at END AS "
          "@closes_at, "
          "CASE WHEN @starts = 1 THEN @start END AS @opens_at, CASE WHEN @starts = 1 THEN @ended_at END AS @ends_at, "
          "@removed_at, @overwriting, @before FROM @versions WHERE @starts = 1 OR @is_stored = 1 AND @touched",
          {{"values", load.named(values, load.model_columns(plain_row))},
           {"versions", as<Select>(versions)->from},
           {"before", is_coarse ? load.value("@last_stamp") : nullptr},
           {"start", reaching_back(load, is_first)},
           {"overwriting", overwrites != nullptr ? load.named(load.flag(overwrites), "overwrites") : nullptr},
           {"touched", load.chain(BinaryOp::Or, {load.value("@ended_at IS NOT NULL"), overwrites})}}));
  if (overwrites != nullptr && load.is_wide()) load.materialize("decided");
  // A coarse `valid_to` does not say which rows of its day came before the delete, and those must not return.
  const Ref is_news = load.value(
      "@updates = 1 OR @last_stamp IS NOT NULL OR @reached IS NULL OR @removed_at IS NULL OR @end > @reached",
      {{"end", load.validity(load.value("@removed_at"))}});
  const Ref ordinal = load.named(load.value("CASE WHEN @stamp <= @stamped THEN @versions END"), "ordinal");
  load.define("changes",
              load.query(has_version_key || is_coarse
                             ? "SELECT @decided.*, @number FROM @decided LEFT JOIN @past ON @same_key WHERE @is_news"
                             : "SELECT * FROM @decided",
                         {{"same_key", load.same_stored_key()},
                          {"number", has_version_key ? ordinal : nullptr},
                          {"is_news", is_coarse ? is_news : nullptr}}));
}

void define_replay_by_time(HistoryLoad& load) {
  const Hole same_key{"same_key", load.same_stored_key()};
  define_ranked(load, true);
  load.define("source", load.query("SELECT @columns, @keys, @stamp, @in_table FROM @ranked "
                                   "LEFT JOIN @latest ON @same_key AND @t_stamp = @stamp WHERE @place = 1",
                                   {same_key}));
  load.count(load.query("SELECT COUNT(@in_table) AS skipped FROM @source"));
  load.define(
      "timeline",
      load.query(
          "SELECT @columns, @keys, @stamp, 0 AS @is_stored, @stamp AS @was_from, @stamp AS @was_to FROM @source WHERE "
          "@in_table IS NULL "
          "UNION ALL SELECT @values, @t_keys, @t_stamp, 1, @start, CASE WHEN @closed THEN @finish END FROM @latest "
          "JOIN (SELECT DISTINCT @keys FROM @source WHERE @in_table IS NULL) AS @growing ON @same_key",
          {{"values", load.model_columns(t_row)},
           {"start", load.at(Managed::ValidFrom, t_row)},
           {"closed", load.is_closed(t_row)},
           {"finish", load.at(Managed::ValidTo, t_row)},
           same_key}));
  const Timeline timeline(load, {load.value("@stamp"), load.value("@was_from")});
  // Past the end of a key ClickHouse gives 0 for a flag, not NULL, so these two must read 0 as "no".
  const Ref is_new = load.value("1 - @is_stored");
  const RefList neighbours{load.named(timeline.over("LAG", is_new), "last_is_new"),
                           load.named(timeline.over("LEAD", is_new), "next_is_new"),
                           timeline.before("stamp", "last_stamp"), timeline.after("stamp", "next_stamp")};
  load.define("paired", load.query("SELECT @timeline.*, @neighbours FROM @timeline", {{"neighbours", neighbours}}));
  // A stored version changes only where a new row lands beside it, so gaps from earlier loads stay.
  const Ref moves = load.value("@is_stored = 1 AND @last_is_new = 1 AND @was_from < @stamp");
  const Ref closes = load.value("@is_stored = 1 AND @next_is_new = 1 AND (@was_to IS NULL OR @was_to > @next_stamp)");
  load.define(
      "changes",
      load.query("SELECT @columns, @keys, @stamp, @was_from, @was_to, @is_stored AS @updates, "
                 "CASE WHEN @moves THEN @stamp END AS @starts_at, CASE WHEN @closes THEN @finish END AS @closes_at, "
                 "CASE WHEN @is_stored = 0 THEN @start END AS @opens_at, CASE WHEN @is_stored = 0 THEN @next_stamp END "
                 "AS @ends_at "
                 "FROM @paired WHERE @is_stored = 0 OR @moves OR @closes",
                 {{"moves", moves},
                  {"closes", closes},
                  {"finish", load.later(load.value("@next_stamp"), load.value("@was_from"))},
                  {"start", reaching_back(load, load.value("@last_stamp IS NULL"))}}));
}

}  // namespace sqlrewrite::detail
