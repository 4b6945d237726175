#include "history/times.hpp"

#include <sqlrewrite/type_system.hpp>

#include "text.hpp"

namespace sqlrewrite::detail::history {
namespace {

constexpr std::int64_t stamp_digits = 6;

bool holds_times(const DataType& type) { return is_timestamp(type.kind) || type.kind == TypeKind::Date; }

}  // namespace

DataType validity_type_of(const EngineSql& sql, const Model& model, TypedColumns own, TypedColumns stored) {
  const HistoryOptions& options = model.history;
  const Dialect& dialect = sql.dialect();
  DataType standard = resolve_type(sql.time_type(), dialect);
  if (sql.times_as_text()) return standard;
  if (const TypedColumn* existing = column_called(stored, options.valid_from_name, dialect)) {
    DataType type = underlying_type(existing->type, dialect);
    if (holds_times(type) || (options.dbt && is_number(type.kind))) return type;
  }
  DataType type = resolve_type(options.time_data_type, dialect);
  if (options.dbt) {
    // dbt gives them the type of the stamp, which may be a count of seconds.
    const auto* stamp = as<Column>(options.updated_at);
    const TypedColumn* source = stamp != nullptr ? column_called(own, stamp->path.front(), dialect) : nullptr;
    type = underlying_type(source != nullptr ? source->type : DataType{}, dialect);
    const bool zoned =
        source != nullptr ? type.kind == TypeKind::TimestampTz : sql.engine().time.snapshot_clock_is_zoned;
    if (!is_number(type.kind) && type.kind != TypeKind::Date)
      return zoned ? make_type(TypeKind::TimestampTz, dialect, stamp_digits) : standard;
  } else {
    const auto* written = as<Type>(options.time_data_type);
    if (written == nullptr) return standard;
    const bool is_plain = equal_ignoring_case(written->name, "timestamp") && written->suffix.empty();
    if (is_plain && sql.engine().time.timestamp_is_unfit) return standard;
    if (!holds_times(type)) fail(options.time_data_type->span, "time_data_type must be a timestamp or a date");
  }
  type.nullable = true;
  return type;
}

Times::Times(const EngineSql& sql, const Model& model, const Columns& columns)
    : sql_(sql),
      options_(model.history),
      columns_(columns),
      type_(columns.managed(Managed::ValidFrom)->type),
      stamp_type_(underlying_type(columns.type_of(options_.updated_at), sql.dialect())) {
  if (type_.kind == TypeKind::TimestampTz) form_ = Form::Zoned;
  if (is_number(type_.kind)) form_ = Form::Number;
  if (sql.times_as_text()) form_ = Form::Text;

  const Span place = place_in(model, options_.updated_at);
  const std::string hint = "convert it to a timestamp in the query";
  if (form_ == Form::Number && options_.invalidate_hard_deletes)
    fail(place, "the stamp is a number, so the time of a hard delete cannot be written in its unit", hint);
  if (form_ != Form::Number && form_ != Form::Text && is_number(stamp_type_.kind))
    fail(place, "the stamp is a number, and the validity columns hold times", hint);
}

std::int64_t Times::unit() const {
  if (form_ == Form::Text || form_ == Form::Number) return 1;
  if (type_.kind == TypeKind::Date) return 86'400'000'000;
  std::int64_t microseconds = 1;
  for (std::int64_t digits = type_.size.value_or(stamp_digits); digits < stamp_digits; ++digits) microseconds *= 10;
  return microseconds;
}

Ref Times::stamp_of(Row row) const {
  const Ref stamp = columns_.evaluate(options_.updated_at, row);
  const bool fits = stamp_type_.kind == (is_zoned() ? TypeKind::TimestampTz : TypeKind::Timestamp) &&
                    stamp_type_.size == stamp_digits && stamp_type_.nullable;
  return fits || form_ == Form::Number ? stamp : stamp_from_utc(sql_.utc_time(stamp, stamp_type_));
}

Ref Times::stored_stamp(Row row) const {
  if (options_.updated_at == nullptr) return valid_from(row);
  const auto or_start = [&](Ref source, Ref stamp) { return sql_.when(sql_.is_null(source), valid_from(row), stamp); };
  if (!options_.dbt) return or_start(columns_.evaluate(options_.updated_at, row), stamp_of(row));
  const Ref column = columns_.at(Managed::SnapshotStamp, row);
  const Ref recorded = or_start(column, column);
  // dbt's column may have fewer digits than the stamp.
  return is<Column>(options_.updated_at) ? sql_.later(recorded, stamp_of(row)) : recorded;
}

Ref Times::as_validity_type(Ref value) const {
  return sql_.cast(value, cast_type_node(sql_.arena(), type_, sql_.dialect()));
}

Ref Times::null_of(const DataType& type) const {
  const bool is_standard = type == type_ && type == resolve_type(sql_.time_type(), sql_.dialect());
  return sql_.cast(sql_.null(), is_standard ? sql_.time_type() : cast_type_node(sql_.arena(), type, sql_.dialect()));
}

Ref Times::shifted_times(Ref table) const {
  const TimeFacts& engine = sql_.engine().time;
  if (engine.zones != Zones::Converted || form_ == Form::Text || form_ == Form::Number) return nullptr;
  const Ref stored = sql_.statement("SELECT @from AS probe FROM @table", {{"from", valid_from()}, {"table", table}});
  // A zone may be at UTC for half of the year.
  const Ref times =
      is_zoned()
          ? sql_.first_rows(stored)
          : sql_.statement(
                "SELECT @from AS probe FROM @table WHERE 1 = 0 UNION ALL SELECT @winter UNION ALL SELECT @summer",
                {{"from", valid_from()},
                 {"table", table},
                 {"winter", sql_.time_literal("2020-01-01 00:00:00")},
                 {"summer", sql_.time_literal("2020-07-01 00:00:00")}});
  const Ref probe = sql_.column({"probe"});
  return sql_.statement(
      "SELECT probe FROM (@times) AS probes WHERE @as_read <> @as_stored",
      {{"times", times},
       {"as_read", is_zoned() ? sql_.apply(engine.zoned_to_utc, probe) : sql_.cast(probe, sql_.time_type())},
       {"as_stored", sql_.apply(engine.any_to_utc, probe)}});
}

Ref Times::open_end() const {
  const Ref end = options_.valid_to_current;
  if (end == nullptr) return null_of(type_);
  const auto* text = as<Literal>(end);
  // dbt reads its own text in the session's zone.
  if (text != nullptr && text->kind == LiteralKind::String && !options_.dbt) {
    if (const std::optional<Instant> time = parse_instant(text->text)) return validity(stamp_at(*time));
  }
  return form_ == Form::Text ? sql_.utc_time(end, {}) : as_validity_type(end);
}

Ref Times::is_open(Row row) const {
  if (options_.valid_to_current == nullptr) return sql_.is_null(valid_to(row));
  return sql_.expression("@to IS NULL OR @to = @open_end", {{"to", valid_to(row)}, {"open_end", open_end()}});
}

Ref Times::is_closed(Row row) const {
  if (options_.valid_to_current == nullptr) return sql_.is_not_null(valid_to(row));
  return sql_.binary(valid_to(row), BinaryOp::NotEqual, open_end());
}

}  // namespace sqlrewrite::detail::history
