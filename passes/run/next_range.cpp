#include "run/next_range.hpp"

#include <sqlrewrite/table_ruling.hpp>
#include <sqlrewrite/translate.hpp>

#include <fmt/core.h>

#include <sqlrewrite/project/build.hpp>
#include "load/model_load.hpp"

namespace sqlrewrite::project {
namespace {

/// With no record, a time-range table tells by its own rows how far it was loaded.
std::optional<Instant> latest_stored_time(Connection& connection, Model model, const Load& load, const Times& times) {
  const Dialect& dialect = *model.dialect;
  const TypedColumn* column = detail::column_called(load.stored.columns, output_name(model.time_column), dialect);
  // The table is read before it is altered.
  for (const ColumnRename& rename : model.renamed_columns) {
    if (column == nullptr && dialect.same_name(rename.to, output_name(model.time_column)))
      column = detail::column_called(load.stored.columns, rename.from, dialect);
  }
  if (column == nullptr) return std::nullopt;
  model.range = range_of({.allow_partials = true, .first = model.range_options.first}, {.execution = times.execution});
  Arena arena;
  model.time_column = Builder(arena).column(column->name);
  Diagnostics ignored;
  const Ref query = detail::latest_time_query(detail::EngineSql(Quoter(arena, dialect)), model, column->type);
  const Cell latest =
      connection.execute(print(unwrap(lower(arena, query, dialect), ignored), dialect)).rows.at(0).at(0);
  if (!latest) return std::nullopt;
  if (const std::optional<Instant> time = detail::latest_time(model, *latest))
    return unit_start(*time, model.range_options.unit);
  if (times.start) return std::nullopt;
  throw Refusal(about(model, Severity::Error,
                      fmt::format("the latest time in {} is '{}', which is not understood", model.label, *latest),
                      "give --start once", model.time_column));
}

std::optional<Instant> loaded_so_far(Connection& connection, const Model& model, const Load& load, const LastLoad* last,
                                     const Times& times) {
  if (load.full_refresh || (last != nullptr && last->model.kind != model.kind && starts_anew(last->model, model)))
    return std::nullopt;
  if (last != nullptr && last->loaded_until && last->model.is_incremental() == model.is_incremental())
    return last->loaded_until;
  if (model.kind != ModelKind::IncrementalByTimeRange || load.stored.kind != Stored::Table) return std::nullopt;
  return latest_stored_time(connection, model, load, times);
}

}  // namespace

NextRange next_range(Connection& connection, const Model& model, const Load& load, const LastLoad* last,
                     const Times& times, const std::optional<LoadRange>& rest) {
  const RangeOptions& options = model.range_options;
  const bool appends = model.kind == ModelKind::IncrementalUnmanaged;
  NextRange next{.loaded_until = loaded_so_far(connection, model, load, last, times)};
  // A unit that was loaded in part is loaded again, unless that would store its rows twice.
  std::optional<Instant> resume = next.loaded_until;
  if (resume && !appends) resume = unit_start(*resume, options.unit);
  if (resume && load.restate_from && model.is_history())
    resume = std::min(*resume, unit_start(*load.restate_from, options.unit));
  next.range = rest ? *rest : range_of(options, times, resume);
  // Another run may have loaded some of the batches meanwhile.
  if (rest && appends && !times.start && options.lookback == 0 && resume)
    next.range.start = std::max(next.range.start, *resume);

  // A view or a full table whose text has changed does not wait for the next unit.
  if (next.range.empty() && !model.is_incremental() && last != nullptr && last->range &&
      last->model_digest != model_digest(model))
    next.range = *last->range;
  if (next.range.empty()) return next;
  detail::check_batches(model, next.range);
  // A restatement needs all of its range in one batch.
  if (!load.restate_from || !model.is_history()) next.rest = split_off_batch(next.range, options);
  // What lies after the execution time has not happened yet, whatever was asked for.
  const Instant end = std::min(Instant{next.range.end->microseconds + 1}, std::max(*times.execution, next.range.start));
  next.loaded_until = std::max(next.loaded_until.value_or(end), end);
  return next;
}

}  // namespace sqlrewrite::project
