// One load of a history table while it is being written, and its parts.
//
// Every kind of load works out one relation, `changes`, and both strategies apply that. Its columns are the model's,
// the key's, and:
//   updates     1 if the row changes a stored version: the key's open one, or in a replay by time the one at `stamp`
//   closes_at   when that version ends, if the row ends it
//   starts_at   in a replay by time, its new start, if that moves
//   overwrites  1 if it takes the row's untracked values
//   opens_at    when a new version with the row's values starts, if the row adds one
//   ends_at     in a replay, when the new version ends, if it does
//   ordinal     sets the new version apart from a stored one that may have the same stamp
#pragma once

#include <sqlrewrite/load.hpp>

#include "history/history_table.hpp"

namespace sqlrewrite::detail {

class HistoryLoad : public HistoryTable {
 public:
  HistoryLoad(TableScript& script, const Model& history, const Load& wanted, Effect discarding);

  const Load& request() const { return *request_; }
  TableScript& script() { return *script_; }
  /// What the load does to the versions that are stored.
  Effect effect() const { return effect_; }
  bool replays_by_time() const { return options().replay && by_time(); }
  /// No row of the batch gives way to another of its key: a key's rows are identical, or the load is refused.
  bool takes_every_row() const { return !has_stamp() && options().on_duplicate_key == OnDuplicateKey::Error; }

  /// Whether the engine has no room for two of the table's rows side by side.
  bool is_wide() const { return engine().max_columns > 0 && 2 * columns().size() + 50 > engine().max_columns; }

  /// The execution time, as a stamp.
  Ref now() const { return now_; }
  void set_now(Ref time) { now_ = time; }
  Ref epoch() const { return stamp_literal("1970-01-01 00:00:00"); }
  /// That a row of `batch` takes part in the load; null if every row does.
  Ref is_usable() const;

  /// Makes `@relation` a CTE of each query that reads it.
  void define(std::string_view relation, Ref rows);
  /// Makes `@relation` this Table.
  void bind(std::string_view relation, Ref stored);
  /// Computes a defined relation once, where the engine has a place to keep it.
  void materialize(std::string_view relation);
  /// Where joins need an index, keeps the relation in a table with one on its key.
  void index(std::string_view relation, RowAt row, Ref further = nullptr);
  /// The statement with the relations that it reads.
  Ref complete(Ref tree) const;

  void guard(Ref offenders, std::string_view message, Code code = Code::Guard) {
    script_->guard(complete(offenders), message, code);
  }
  void count(Ref counts) { script_->add(Role::Count, standard(complete(counts))); }

 private:
  struct Relation {
    Name name;
    Ref rows{};
    Ref table{};
  };
  Relation& relation_called(std::string_view relation);
  Ref resolve(Ref tree, std::vector<bool>& needed) const;

  const Load* request_;
  TableScript* script_;
  Effect effect_;
  std::vector<Relation> relations_;
  Ref now_{};
};

/// `latest`: the stored versions that the load may change, under their t_ names.
void define_latest(HistoryLoad& load);
/// `past`: for each key in `keys_of` (all keys if empty), the last time that it `reached`, the last at which a version
/// was `stamped` or started, and its number of `versions`.
void define_past(HistoryLoad& load, std::string_view keys_of);
/// Each row's place in its group, by this order.
Ref row_number(const HistoryLoad& load, const RefList& group, RefList order);
/// `ranked`: the batch, with `place` 1 for the row to keep of each key, or of each key and stamp.
void define_ranked(HistoryLoad& load, bool per_stamp);

/// `joined`: the rows of the batch and the open versions that may change something, for a load that is no replay.
/// `sifts`: stages it with the rows that a guard must see, which are `sifted`.
void define_joined(HistoryLoad& load, bool sifts);

/// Each defines `changes`.
void define_single_load(HistoryLoad& load);
void define_replay_by_column(HistoryLoad& load);
void define_replay_by_time(HistoryLoad& load);

/// The refusals that need only the batch, those that also need the table, and the one that needs `changes`.
void guard_batch(HistoryLoad& load, std::string_view relation);
void guard_times(HistoryLoad& load);
void guard_deletions(HistoryLoad& load);

/// `stored`, as the table stood just before `restate_from`.
void define_rolled_back(HistoryLoad& load);
/// That `restate_from` removes a stored version.
Ref is_rolled_back(const HistoryLoad& load);
void write_changes(HistoryLoad& load);
void write_rebuilt_table(HistoryLoad& load);

}  // namespace sqlrewrite::detail
