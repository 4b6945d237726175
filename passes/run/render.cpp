#include <fmt/core.h>

#include "load/model_load.hpp"
#include "run/model_run.hpp"

namespace sqlrewrite::project {
namespace {

/// A model's range as its `batch_size` cuts it up.
std::vector<LoadRange> batches_of(const Model& model) {
  constexpr std::size_t most_batches = 10'000;
  detail::check_batches(model, model.range);
  std::vector<LoadRange> batches{model.range};
  while (const auto rest = model.has_range() ? split_off_batch(batches.back(), model.range_options) : std::nullopt) {
    batches.push_back(*rest);
    if (batches.size() <= most_batches) continue;
    throw Failure(about(model, Severity::Error,
                        fmt::format("the range of {} exceeds the limit of {} batches", model.label, most_batches),
                        "pass a later --start, or use `run`"));
  }
  return batches;
}

}  // namespace

std::vector<std::string> print_script(std::span<const Step> steps, const Dialect& dialect, Layout layout) {
  std::vector<std::string> statements;
  for (const Step& step : steps) {
    if (step.role == Role::Count) continue;
    statements.push_back(print(step.statement, dialect, {.layout = layout, .terminate = layout == Layout::Pretty}));
  }
  return statements;
}

Rendered render(const Build& build, ModelGraph::Index index, Load load, Layout layout) {
  const BuildItem& item = build.items()[index];
  const Model& model = item.model;
  if (!item.is_loaded()) return {};
  if (!item.inferred.errors.empty()) return {{}, item.inferred.errors, Status::BadInput};
  load.overrides = item.overrides;
  if (item.inferred.complete()) {
    load.columns = item.inferred.typed();
  } else if (model.is_incremental() && model.declared_columns.empty()) {
    const Diagnostic& gap = item.inferred.gaps.front().reason;
    return {{},
            {{Severity::Error, fmt::format("the load of {} must name its columns, but {}", model.label, gap.message),
              gap.span,
              "list them in the query or in `columns (...)`, pass --schema, or use `run`, which asks the database",
              model.file, Code::UnknownColumns}},
            Status::BadInput};
  }
  Rendered rendered;
  try {
    for (const LoadRange& range : batches_of(model)) {
      // An EMBEDDED model in it was expanded for its own range.
      const Model batch = range.end ? build.for_range(index, range) : model;
      Arena arena;
      rendered.findings.clear();
      std::ranges::move(print_script(detail::whole_load(arena, batch, load, rendered.findings), *model.dialect, layout),
                        std::back_inserter(rendered.statements));
    }
  } catch (Failure& failure) {
    rendered.status = dynamic_cast<const Refusal*>(&failure) != nullptr ? Status::Refused : Status::BadInput;
    rendered.findings.push_back(std::move(failure.diagnostic));
  }
  attribute(rendered.findings, model.file, Code::Load);
  return rendered;
}

}  // namespace sqlrewrite::project
