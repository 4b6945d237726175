// A time-range model's column: the condition that picks a range from it, and the unit of time that a value is in.
#include <fmt/core.h>

#include <algorithm>

#include <sqlrewrite/failure.hpp>
#include "load/model_audits.hpp"
#include "load/model_load.hpp"
#include "load/table_load.hpp"
#include "text.hpp"

namespace sqlrewrite::detail {
namespace {

constexpr std::int64_t day = std::int64_t{86'400} * 1'000'000;
constexpr std::string_view iso_date = "%Y-%m-%d";

bool is_midnight(Instant time) { return time.microseconds % day == 0; }

Instant next_midnight(Instant time) { return {time.microseconds + (day - time.microseconds % day) % day}; }

std::string date_text(Instant time) { return format_instant(time, iso_date).value_or(""); }

/// Whether texts in the format sort as their times do: its fields must run from the year downward.
bool sorts_by_time(std::string_view format) {
  std::string fields;
  for (std::size_t i = 0; i + 1 < format.size(); ++i) {
    if (format[i] != '%') continue;
    const char field = format[++i];
    fields += field == 'F'   ? "Ymd"
              : field == 'T' ? "HMS"
              : field == 'j' ? "md"
              : field == '%' ? ""
                             : std::string(1, field);
  }
  return !fields.empty() && std::string_view("YmdHMSf").starts_with(fields);
}

class TimeRange {
 public:
  /// `clock` is the end of a range that has none.
  TimeRange(const EngineSql& sql, const Model& model, const DataType& type, Ref clock)
      : sql_(sql), model_(model), column_(model.time_column), type_(type), end_(model.range.end), clock_(clock) {}

  /// That the column is between `start` and the range's end.
  Ref from(Instant start) const {
    if (has_own_format()) return formatted(start);
    // Half open, and by dates where it can be, so that one condition is right for dates, times and ISO texts alike.
    const Ref lower = sql_.binary(column_, BinaryOp::GreaterEqual, bound(start));
    if (!end_) return sql_.binary(lower, BinaryOp::And, until_now());
    const Instant after{end_->microseconds + 1};
    const bool ends_time = after > parse_instant("9999-12-31");
    return ends_time ? lower : sql_.binary(lower, BinaryOp::And, sql_.binary(column_, BinaryOp::Less, bound(after)));
  }

  /// That the column holds a number where a time was taken to be text; null if it cannot. Numbers sort before texts.
  Ref holds_number() const {
    const std::string example = format_instant({}, model_.time_format).value_or("");
    if (!may_hold_text() || (has_own_format() && std::ranges::all_of(example, is_digit))) return nullptr;
    return sql_.binary(column_, BinaryOp::Less, sql_.string(""));
  }

  /// The column as text that sorts by time.
  Ref text() const {
    return sql_.as_text(type_.kind == TypeKind::TimestampTz ? sql_.utc_time(column_, type_) : column_);
  }

  /// A text that is equal for the values of one unit: the start of `text`.
  Ref unit() const {
    const TimeUnit unit = model_.range_options.unit;
    const std::string_view format = has_own_format() ? model_.time_format : "%F %T";
    // These two differ first in the field that follows the unit's own.
    const Instant start = *parse_instant("2001-01-01");
    const std::string first = format_instant(start, format).value_or("");
    const std::string last = format_instant(*parse_instant(late_in(unit)), format).value_or("");
    auto length = std::ranges::mismatch(first, last).in1 - first.begin();
    const auto minutes = length;
    while (length > 0 && length < std::ssize(first) && !is_digit(first[static_cast<std::size_t>(length - 1)])) --length;
    const auto part = [&](std::int64_t place, std::int64_t size) {
      return sql_.call("SUBSTRING", {text(), sql_.number(place), sql_.number(size)});
    };
    if (unit >= TimeUnit::Hour) return part(1, length);
    std::vector<Ref> whens;
    for (Instant next = unit_start(start, unit, 1); next < unit_start(start, TimeUnit::Hour, 1);
         next = unit_start(next, unit, 1)) {
      whens.push_back(sql_.arena().make(
          When{sql_.binary(part(minutes + 1, 2), BinaryOp::Less, sql_.string(*format_instant(next, "%M"))),
               sql_.string(*format_instant(next, " before minute %M"))}));
    }
    return sql_.concatenate(std::vector{
        part(1, length),
        sql_.arena().make(Case{.whens = sql_.arena().list(whens), .otherwise = sql_.string(" at its end")})});
  }

 private:
  /// A time whose fields below the unit, or below an hour, all start with other digits than those of 2001-01-01.
  static std::string_view late_in(TimeUnit unit) {
    return unit == TimeUnit::Year    ? "2001-12-31 23:59:59.9"
           : unit == TimeUnit::Month ? "2001-01-31 23:59:59.9"
           : unit == TimeUnit::Day   ? "2001-01-01 23:59:59.9"
                                     : "2001-01-01 00:59:59.9";
  }

  /// Where times are texts, a column that is declared DATE or TIMESTAMP has the affinity of decimals.
  bool may_hold_text() const {
    return (type_.kind == TypeKind::Decimal || !type_.known()) && !sql_.engine().time.any_to_utc.empty();
  }

  bool has_own_format() const {
    const bool is_iso = model_.time_format.empty() || model_.time_format == iso_date;
    const bool holds_numbers = is_number(type_.kind) && !may_hold_text();
    return type_.kind != TypeKind::Date && !is_timestamp(type_.kind) && (!is_iso || holds_numbers);
  }

  Ref bound(Instant time) const {
    if (type_.kind == TypeKind::Date) return sql_.cast(sql_.string(date_text(next_midnight(time))), sql_.type("DATE"));
    if (type_.kind == TypeKind::TimestampTz)
      return sql_.apply(sql_.engine().time.utc_to_zoned, sql_.time_literal(to_string(time)));
    if (type_.kind == TypeKind::Timestamp || (!type_.known() && !sql_.engine().comparison.text_with_time))
      return sql_.time_literal(to_string(time));
    if (is_midnight(time)) return sql_.string(date_text(time));
    return !sql_.times_as_text() ? sql_.string(to_string(time)) : sql_.time_literal(to_string(time));
  }

  Ref until_now() const {
    const Ref clock = clock_;
    if (type_.kind == TypeKind::TimestampTz)
      return sql_.binary(column_, BinaryOp::LessEqual, sql_.apply(sql_.engine().time.utc_to_zoned, clock));
    if (type_.kind == TypeKind::Date)
      return sql_.binary(column_, BinaryOp::LessEqual, sql_.cast(clock, sql_.type("DATE")));
    return sql_.binary(type_.kind == TypeKind::Timestamp ? column_ : sql_.utc_time(column_, type_), BinaryOp::LessEqual,
                       clock);
  }

  /// For a column that holds times as texts or numbers in a format of its own.
  Ref formatted(Instant start) const {
    const Span place = model_.time_column->span;
    const std::string_view format = model_.time_format.empty() ? iso_date : model_.time_format;
    const std::optional<std::string> first = format_instant(start, format);
    if (!first || !sorts_by_time(format)) {
      fail(place,
           fmt::format("times in the format '{}' do not sort in order, so a range of them cannot be replaced", format),
           "use a format that runs from the year downward, such as '%Y%m%d', or select a date");
    }
    const bool has_digits = std::ranges::all_of(*first, is_digit);
    if (is_number(type_.kind) && !has_digits && !may_hold_text()) {
      fail(place, "a time column of numbers needs a format of digits", "as in time_column (day, '%Y%m%d')");
    }
    if (!end_) fail(place, "a time column with a format of its own needs --end or --execution-time");
    const auto literal = [&](const std::string& text) {
      return is_number(type_.kind) && has_digits
                 ? sql_.arena().make(Literal{LiteralKind::Number, sql_.arena().text(text)})
                 : sql_.string(text);
    };
    return sql_.arena().make(Between{
        .operand = column_, .low = literal(*first), .high = literal(format_instant(*end_, format).value_or(""))});
  }

  const EngineSql& sql_;
  const Model& model_;
  Ref column_;
  const DataType& type_;
  /// Inclusive. None for the engine's clock.
  std::optional<Instant> end_;
  Ref clock_;
};

TimeRange time_range_of(TableLoad& table, const DataType& type) {
  const Model& model = table.model;
  if (model.range.end) return {table.sql, model, type, nullptr};
  return {table.sql, model, type, model.end_by_clock != nullptr ? model.end_by_clock : table.clock()};
}

}  // namespace

Ref stage_time_range(TableLoad& table, const DataType& type) {
  const TimeRange times = time_range_of(table, type);
  const Ref is_number = times.holds_number();
  const Ref batch = table.stage(
      "batch", table.rows_of(table.sql.arena().make(Subquery{table.model.query}),
                             table.sql.chain(BinaryOp::Or, {times.from(table.model.range.start), is_number})));
  if (is_number != nullptr)
    table.script.guard(table.rows_of(batch, is_number), "a time column of numbers needs a format of digits");
  return batch;
}

Ref superseded_times(TableLoad& table, const DataType& type, Ref batch) {
  const LoadRange& range = table.model.range;
  const TimeRange times = time_range_of(table, type);
  const Ref within = times.from(range.start);
  if (!table.has_stored_rows()) return within;
  // A unit within the lookback may become empty.
  const Ref emptied = table.sql.expression(
      "@settled AND @unit NOT IN (SELECT @unit FROM @batch AS batch)",
      {{"settled", times.from(std::max(range.start, range.after_lookback))}, {"unit", times.unit()}, {"batch", batch}});
  if (judge(Effect::EmptiesUnit, table.script.policy()) == Treatment::Ignored)
    return table.sql.binary(within, BinaryOp::And, table.sql.negate(emptied));
  table.script.guard(
      Effect::EmptiesUnit,
      table.sql.statement(
          "SELECT @unit AS @name, COUNT(*) AS stored_rows FROM @table WHERE @emptied GROUP BY @unit ORDER BY 1",
          {{"unit", times.unit()},
           {"name", table.fresh_column("unit")},
           {"table", table.target},
           {"emptied", emptied}}),
      "the batch has no rows for a unit of time that has some and the load would empty it");
  return within;
}

Ref within_range(const EngineSql& sql, const Model& model, const DataType& time_type) {
  return TimeRange(sql, model, time_type, model.end_by_clock).from(model.range.start);
}

Ref latest_time_query(const EngineSql& sql, const Model& model, const DataType& time_type) {
  const TimeRange times(sql, model, time_type, nullptr);
  return sql.statement(
      "SELECT MAX(@text) FROM @table WHERE @within",
      {{"text", times.text()}, {"table", sql.table(model.name)}, {"within", times.from(model.range.start)}});
}

std::optional<Instant> latest_time(const Model& model, std::string_view answer) {
  if (model.time_format.empty() || model.time_format == iso_date) return parse_instant(answer);
  // Texts in the format sort by time, so the first time that gives this one can be found by halving.
  Instant low = model.range.start;
  for (Instant high = model.range.end.value_or(low); low < high;) {
    const Instant middle{low.microseconds + (high.microseconds - low.microseconds) / 2};
    if (format_instant(middle, model.time_format).value_or("") < answer) {
      low = {middle.microseconds + 1};
    } else {
      high = middle;
    }
  }
  return format_instant(low, model.time_format) == answer ? low : parse_instant(answer);
}

}  // namespace sqlrewrite::detail
