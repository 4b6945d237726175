#include "history/plain_history.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace sqlrewrite::test {
namespace {

constexpr const char* start_of_time = "1970-01-01 00:00:00";

}  // namespace

std::vector<tool::Row> rows_of(const Batch& batch) {
  std::vector<tool::Row> rows;
  for (const State& state : batch) rows.push_back({state.id, state.plan, state.phone, state.updated_at});
  return rows;
}

std::string Rules::kind() const {
  std::string text =
      by_time ? "SCD_TYPE_2_BY_TIME (unique_key id" : "SCD_TYPE_2_BY_COLUMN (unique_key id, columns [plan]";
  const auto add = [&](bool wanted, std::string_view option) {
    text.append(wanted ? ", " : "").append(wanted ? option : "");
  };
  add(has_stamp, "updated_at_name updated_at");
  add(coalesce_null, "scd_attribute_close_mode coalesce_null");
  add(hard_deletes, "invalidate_hard_deletes true");
  add(stamp_as_start, by_time ? "updated_at_as_valid_from true" : "execution_time_as_valid_from true");
  add(replay, "replay true, disable_restatement false");
  add(change_feed, "delete_when plan = 'gone'");
  add(overwrite, "untracked_changes overwrite");
  add(further_columns, "valid_to_current '9999-12-31', is_current_name is_current, version_key_name version_key");
  add(limits_deletes, "max_deleted_fraction 0.5");
  add(on_null_key == OnNullKey::Skip, "on_null_key skip");
  add(on_null_key == OnNullKey::Match, "on_null_key match");
  return text + ")";
}

std::string Rules::columns() const {
  return std::string("id, plan, phone, updated_at, valid_from, valid_to") + (further_columns ? ", is_current" : "");
}

std::vector<tool::Row> PlainHistory::rows() const {
  std::vector<tool::Row> rows;
  for (const auto& [state, from, to] : versions_) {
    tool::Row& row = rows.emplace_back(tool::Row{state.id, state.plan, state.phone, state.updated_at, from, to});
    if (!rules_.further_columns) continue;
    row.back() = to.value_or("9999-12-31 00:00:00");
    row.emplace_back(to ? "0" : "1");
  }
  return rows;
}

PlainHistory::Version* PlainHistory::open_version(const tool::Cell& id) {
  const auto found =
      std::ranges::find_if(versions_, [&](const Version& each) { return each.state.id == id && !each.to; });
  return found != versions_.end() ? &*found : nullptr;
}

void PlainHistory::load_row(const State& row, const std::string& time, bool was_empty) {
  const std::string stamp = rules_.has_stamp ? *row.updated_at : time;
  Version* open = open_version(row.id);
  if (open == nullptr) {
    tool::Cell last_end;
    for (const Version& each : versions_) {
      if (each.state.id == row.id) last_end = std::max(last_end, each.to);
    }
    const bool reaches_back = !last_end && !rules_.stamp_as_start && (rules_.by_time || was_empty);
    versions_.push_back({row, reaches_back ? start_of_time : std::max(stamp, last_end.value_or(stamp)), {}});
    return;
  }
  State& stored = open->state;
  const bool stale = rules_.has_stamp && row.updated_at < stored.updated_at;
  const bool differs = !stale && (rules_.by_time ? row.updated_at > stored.updated_at : row.plan != stored.plan);
  for (tool::Cell State::*attribute : {&State::plan, &State::phone, &State::updated_at}) {
    if (rules_.coalesce_null && !(stored.*attribute)) stored.*attribute = row.*attribute;
  }
  if (differs) {
    open->to = std::max(stamp, open->from);
    versions_.push_back({row, *open->to, {}});
  } else if (rules_.overwrite && !stale) {
    stored.phone = row.phone;
    if (!rules_.has_stamp) stored.updated_at = row.updated_at;
  }
}

/// What `settled` has for a key, up to its last time, is not changed by a load at an earlier one.
bool PlainHistory::load_once(const Batch& batch, const std::string& time, const std::vector<Version>& settled) {
  const auto is_settled = [&](const tool::Cell& id) {
    return std::ranges::any_of(settled, [&](const Version& each) {
      return each.state.id == id && (each.from >= time || each.to >= time || each.state.updated_at > time);
    });
  };
  std::map<tool::Cell, State> winners;
  for (const State& row : batch) {
    const auto [entry, is_new] = winners.emplace(row.id, row);
    if (rules_.has_stamp && row.updated_at > entry->second.updated_at) entry->second = row;
  }
  for (const State& row : batch) {
    const State& winner = winners.at(row.id);
    if (row != winner && (!rules_.has_stamp || row.updated_at == winner.updated_at)) return false;
  }
  const auto deletes = [&](const State& row) { return rules_.change_feed && row.plan == "gone"; };
  int open_keys = 0;
  int deleted_keys = 0;
  for (Version& each : versions_) {
    if (each.to) continue;
    ++open_keys;
    const auto row = winners.find(each.state.id);
    if (is_settled(each.state.id) || !(row == winners.end() ? rules_.hard_deletes : deletes(row->second))) continue;
    ++deleted_keys;
    each.to = std::max(time, each.from);
  }
  const bool was_empty = versions_.empty();
  for (const auto& [id, row] : winners) {
    if (!is_settled(id) && !deletes(row)) load_row(row, time, was_empty);
  }
  return !rules_.limits_deletes || 2 * deleted_keys <= open_keys;
}

bool PlainHistory::replay_by_column(const Batch& batch) {
  std::map<std::string, Batch> extracts;
  for (const State& row : batch) {
    if (!row.updated_at) continue;
    Batch& extract = extracts[*row.updated_at];
    if (row.id || rules_.on_null_key == OnNullKey::Match) extract.push_back(row);
  }
  if (extracts.empty()) return true;
  const std::vector<Version> settled = versions_;
  const std::string& last = extracts.rbegin()->first;
  const auto is_later = [&](const Version& each) {
    return each.from > last || each.to > last || each.state.updated_at > last;
  };
  return std::ranges::none_of(settled, is_later) && std::ranges::all_of(extracts, [&](const auto& extract) {
           return load_once(extract.second, extract.first, settled);
         });
}

void PlainHistory::replay_by_time(const Batch& batch) {
  std::map<tool::Cell, std::map<std::string, State>> keys;
  for (const Version& each : versions_) keys[each.state.id].emplace(*each.state.updated_at, each.state);
  for (const State& row : batch) keys[row.id].emplace(*row.updated_at, row);
  versions_.clear();
  for (const auto& [id, states] : keys) {
    for (const auto& [stamp, state] : states) {
      const bool is_first = stamp == states.begin()->first;
      if (!is_first) versions_.back().to = stamp;
      versions_.push_back({state, is_first && !rules_.stamp_as_start ? start_of_time : stamp, {}});
    }
  }
}

bool PlainHistory::load(Batch batch, const std::string& time) {
  const Batch whole = batch;
  const auto has_no_key = [](const State& row) { return !row.id; };
  if (rules_.on_null_key == OnNullKey::Error && std::ranges::any_of(batch, has_no_key)) return false;
  if (rules_.on_null_key == OnNullKey::Skip) std::erase_if(batch, has_no_key);
  if (rules_.has_stamp && std::ranges::any_of(batch, [](const State& row) { return !row.updated_at; })) return false;
  const auto is_later = [&](const Version& each) { return each.from > time || each.to > time; };
  if (!rules_.has_stamp && std::ranges::any_of(versions_, is_later)) return false;

  if (rules_.replay && rules_.by_time) {
    for (const State& row : batch) {
      const auto clashes = [&](const State& other) {
        return other.id == row.id && other.updated_at == row.updated_at && other != row;
      };
      if (std::ranges::any_of(batch, clashes)) return false;
    }
    replay_by_time(batch);
    return true;
  }
  const std::vector<Version> before = versions_;
  const bool accepted = rules_.replay ? replay_by_column(whole) : load_once(batch, time, {});
  if (!accepted) versions_ = before;
  return accepted;
}

}  // namespace sqlrewrite::test
