// What a model's audit says of a load.
#include "life/rules.hpp"

namespace sqlrewrite::test::life {
namespace {

bool breaks(const Audit& audit, const Rows& rows) {
  if (audit.check == Check::Unique) return has_repeats(rows, {audit.column});
  return std::ranges::any_of(rows, [&](const Row& row) {
    const std::string& value = value_of(row, audit.column);
    return audit.check == Check::NotNull ? value == null : value != null && std::stoi(value) > audit.most;
  });
}

bool is_audited(const Load& load) {
  return load.model.audit.check != Check::None && !(load.model.has_range() && load.range.empty());
}

/// Each batch of a range is audited by itself, so a value may repeat between them.
bool is_cut_up(const Load& load) { return load.model.audit.check == Check::Unique && load.model.batch_size > 0; }

/// The rows that the audit is about, where the engine cannot roll back.
Rows staged_rows(const Load& load) {
  Rows rows = load.batch->rows;
  if (load.model.kind == Kind::UniqueKey) rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
  return rows;
}

}  // namespace

std::optional<Concern> concern_of_audit(const Load& load) {
  const Audit& audit = load.model.audit;
  if (!is_audited(load)) return std::nullopt;
  Rows rows = load.batch->rows;
  if (load.continues()) {
    const Relation stored = load.stored();
    if (!stored.has(audit.column) && load.model.on_additive == "ignore") return Concern{"its audit lacks a column"};
    rows.insert(rows.end(), stored.rows.begin(), stored.rows.end());
  }
  if (!audit.blocking || !breaks(audit, rows)) return std::nullopt;
  // A history need not store each row of its batch.
  const bool is_certain = !load.model.is_history() && !is_cut_up(load) && breaks(audit, staged_rows(load));
  return is_certain ? Concern{"its audit fails", Ruling::Forbidden} : Concern{"its audit may fail"};
}

bool check_audit(const Load& load) {
  if (!is_audited(load) || is_cut_up(load)) return false;
  Rows rows = load.engine == "mysql" ? staged_rows(load) : load.after->rows;
  std::erase_if(rows, [&](const Row& row) {
    const int day = day_of(value_of(row, load.model.time_column));
    return load.model.kind == Kind::TimeRange && (day < load.range.first || day > load.range.last);
  });
  if (!breaks(load.model.audit, rows)) return false;
  if (load.model.audit.blocking) throw Finding{"a load went through that breaks its audit"};
  return true;
}

}  // namespace sqlrewrite::test::life
