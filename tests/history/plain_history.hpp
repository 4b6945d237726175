// The rules of docs/scd2.md as loops over rows, to check the generated SQL against.
#pragma once

#include <sqlrewrite/model.hpp>

#include "db/connect.hpp"

namespace sqlrewrite::test {

/// A row of `src`. Times are `YYYY-MM-DD HH:MM:SS`, so they compare as text.
struct State {
  tool::Cell id;
  tool::Cell plan;
  tool::Cell phone;
  tool::Cell updated_at;
  bool operator==(const State&) const = default;
};
using Batch = std::vector<State>;
std::vector<tool::Row> rows_of(const Batch& batch);

/// The options of a model with the key `id` that tracks `plan`.
struct Rules {
  bool by_time = false;
  bool has_stamp = false;
  bool coalesce_null = false;
  bool hard_deletes = false;
  bool stamp_as_start = false;
  bool replay = false;
  /// `delete_when plan = 'gone'`
  bool change_feed = false;
  bool overwrite = false;
  /// `valid_to_current`, `is_current_name` and `version_key_name`.
  bool further_columns = false;
  /// `max_deleted_fraction 0.5`
  bool limits_deletes = false;
  OnNullKey on_null_key = OnNullKey::Error;

  std::string kind() const;
  /// The columns that `PlainHistory::rows` gives.
  std::string columns() const;
};

class PlainHistory {
 public:
  explicit PlainHistory(const Rules& rules) : rules_(rules) {}

  /// False, with nothing changed, if the load is refused.
  bool load(Batch batch, const std::string& time);
  std::vector<tool::Row> rows() const;

 private:
  struct Version {
    State state;
    std::string from;
    tool::Cell to;
  };

  bool load_once(const Batch& batch, const std::string& time, const std::vector<Version>& settled);
  void load_row(const State& row, const std::string& time, bool was_empty);
  bool replay_by_column(const Batch& batch);
  void replay_by_time(const Batch& batch);
  Version* open_version(const tool::Cell& id);

  Rules rules_;
  std::vector<Version> versions_;
};

}  // namespace sqlrewrite::test
