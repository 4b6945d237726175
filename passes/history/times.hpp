// The times of a history. A *stamp* says when a row became true: it has microseconds, and a zone if the validity
// columns have one. A *validity time* is a stamp as `valid_from` or `valid_to` holds it, which may be with fewer
// digits.
#pragma once

#include "history/columns.hpp"

namespace sqlrewrite::detail::history {

/// The type of the validity columns: the stored one, else the model's, else the engine's.
DataType validity_type_of(const EngineSql& sql, const Model& model, TypedColumns own, TypedColumns stored);

class Times {
 public:
  /// Fails if the stamp cannot be written into the validity columns.
  Times(const EngineSql& sql, const Model& model, const Columns& columns);

  bool is_zoned() const { return form_ == Form::Zoned; }
  /// The microseconds between two times that the validity columns tell apart.
  std::int64_t unit() const;

  Ref stamp_of(Row row = this_row) const;
  /// A stored version's stamp; its start where it has none.
  Ref stored_stamp(Row row = this_row) const;
  Ref stamp_from_utc(Ref time) const { return is_zoned() ? sql_.apply(sql_.engine().time.utc_to_zoned, time) : time; }
  Ref stamp_at(Instant time) const { return stamp_from_utc(sql_.time_literal(to_string(time))); }
  Ref validity(Ref stamp) const { return unit() > 1 ? as_validity_type(stamp) : stamp; }

  Ref valid_from(Row row = this_row) const { return columns_.at(Managed::ValidFrom, row); }
  Ref valid_to(Row row = this_row) const { return columns_.at(Managed::ValidTo, row); }
  /// The `valid_to` of an open version.
  Ref open_end() const;
  Ref is_open(Row row = this_row) const;
  Ref is_closed(Row row = this_row) const;
  /// For a condition that a NULL `valid_to` fails anyway: null unless open versions have `valid_to_current`.
  Ref is_not_open_end() const { return options_.valid_to_current != nullptr ? is_closed() : nullptr; }
  Ref null_of(const DataType& type) const;
  /// A query with a row if the session's zone would shift the times of a table that nobody has seen, because its
  /// validity columns have a zone and the model's have none, or the reverse. Null where no zone can.
  Ref shifted_times(Ref table) const;

 private:
  /// How the validity columns hold a time. Only a dbt snapshot has numbers.
  enum class Form : std::uint8_t { Zoneless, Zoned, Text, Number };
  Ref as_validity_type(Ref value) const;

  const EngineSql& sql_;
  const HistoryOptions& options_;
  const Columns& columns_;
  DataType type_;
  DataType stamp_type_;
  Form form_ = Form::Zoneless;
};

}  // namespace sqlrewrite::detail::history
