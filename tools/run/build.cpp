#include "run/build.hpp"

#include <failure.hpp>
#include <sqlrewrite/build.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_set>

#include "cli/parallel.hpp"
#include "cli/printable.hpp"
#include "facts/syntax.hpp"
#include "run/load_record.hpp"
#include "text.hpp"

namespace sqlrewrite::tool {
namespace {

std::vector<bool> matching(const ModelGraph& graph, std::span<const std::string> selectors) {
  Diagnostics warnings;
  return detail::unwrap(select_models(graph, selectors), warnings);
}

void append(Diagnostics& all, const Diagnostics& more) { all.insert(all.end(), more.begin(), more.end()); }

/// A table that must exist before its query can run needs a type for each column, if only one that holds the values:
/// a cast's will do, also where the engine might choose a narrower one.
void trust_casts(InferredColumns& inferred, const Dialect& dialect) {
  for (InferredColumn& column : inferred.columns) {
    const auto* alias = as<Alias>(column.item);
    const auto* cast = alias != nullptr ? as<Cast>(without_parens(alias->value)) : nullptr;
    if (cast != nullptr && !column.type.known()) column.type = resolve_cast_type(cast->type, dialect);
  }
}

/// A table or view needs a name of its own for each column.
void check_names(BuildItem& item) {
  const Model& model = item.model;
  std::unordered_set<std::string> seen;
  for (const InferredColumn& column : item.inferred.columns) {
    if (column.name.text.empty()) {
      item.findings.push_back(about(model, Severity::Error, fmt::format("this column of {} has no name", model.label),
                                    "give it one with AS", column.item));
    } else if (!seen.insert(model.dialect->name_key(column.name)).second) {
      item.findings.push_back(about(model, Severity::Error,
                                    fmt::format("{} has a duplicate column '{}'", model.label, column.name.text),
                                    "give one of them another name with AS", column.item));
    }
  }
}

}  // namespace

Load load_options(const Options& options) {
  const auto strategy = !options.strategy                ? Strategy::Default
                        : *options.strategy == "rebuild" ? Strategy::Rebuild
                                                         : Strategy::Incremental;
  return {.strategy = strategy,
          .execution_time = instant_of("--execution-time", options.execution_time),
          .restate_from = instant_of("--restate-from", options.restate_from),
          .full_refresh = options.full_refresh};
}

std::optional<Inputs> read_build_input(const Options& options, const Dialect* target,
                                       std::optional<Instant> execution_time, Console& console) {
  ProjectOptions reading = project_options(options);
  if (reading.dialect == nullptr) reading.dialect = target;
  reading.times.execution = execution_time;
  reading.seed_rows = true;
  if (reading.times.start && reading.times.end && *reading.times.start > *reading.times.end) {
    detail::fail({}, fmt::format("--start {} is after --end {}", *options.start, *options.end));
  }
  return read_inputs(options.arguments, std::move(reading), options.schemas, console);
}

Build::Build(Inputs input, const Dialect* target, const Options& options, const TableLookup& lookup)
    : input_(std::move(input)),
      graph_(input_.project.models),
      target_(target),
      start_(instant_of("--start", options.start)),
      end_(instant_of("--end", options.end, DayEdge::End)) {
  select(options);
  if (lookup) look_up_tables(lookup);
  retarget_models(options.jobs);
  embed_models();
  infer_queries(options.jobs);
}

void Build::select(const Options& options) {
  const std::vector<bool> selected = input_.selected(graph_, options.selectors);
  const std::vector<bool> destructive = matching(graph_, options.allow_destructive_models);
  const std::vector<bool> additive = matching(graph_, options.allow_additive_models);
  const std::vector<bool> through_view = matching(graph_, options.through_views);
  for (std::size_t i = 0; i < graph_.models().size(); ++i) {
    items_.push_back({graph_.models()[i], selected[i], {destructive[i], additive[i]}, through_view[i]});
  }
  for (const std::vector<ModelGraph::Index>& cycle : graph_.cycles()) {
    const auto first =
        std::find_if(cycle.begin(), cycle.end(), [&](ModelGraph::Index i) { return items_[i].selected; });
    if (first != cycle.end()) items_[*first].findings.push_back(graph_.cycle_error(*first));
  }
  for (const ModelGraph::Index i : graph_.order()) {
    Model& model = items_[i].model;
    if (items_[i].selected && !items_[i].stores_nothing()) order_.push_back(i);
    if (!model.opaque && (model.kind == ModelKind::Managed || model.kind == ModelKind::Custom)) {
      model.opaque =
          about(model, Severity::Warning,
                fmt::format("{} is of the kind {}, which its own tool must build", model.label, to_string(model.kind)));
    }
  }
  if (target_ != nullptr) return;
  target_ = order_.empty() ? input_.project.dialect : items_[order_[0]].model.dialect;
  const auto differs = [&](ModelGraph::Index i) { return items_[i].model.dialect != target_; };
  if (target_ == nullptr || std::any_of(order_.begin(), order_.end(), differs)) target_ = input_.project.dialect;
}

void Build::look_up_tables(const TableLookup& lookup) {
  Arena arena;
  std::unordered_set<std::string> seen;
  for (const BuildItem& item : items_) {
    if (!item.selected && item.model.kind != ModelKind::Embedded) continue;
    const Dialect& dialect = *item.model.dialect;
    for (const Ref table : tables_read(item.model)) {
      const Path name = as<Table>(table)->path;
      const auto model = graph_.find(name, dialect);
      if ((model && items_[*model].model.query != nullptr) || !seen.insert(model_id(name, dialect)).second) continue;
      const Result<Path> stored = retarget(arena, name, dialect, *target_);
      if (auto columns = stored ? lookup(*stored) : std::nullopt) {
        input_.catalog.add({{name.begin(), name.end()}, std::move(*columns), target_});
      }
    }
  }
}

void Build::retarget_models(unsigned jobs) {
  const auto looks_at_tables = [&](const BuildItem& item) {
    return item.model.dialect != target_ || (item.model.expanded_from_catalog && item.model.reads_range);
  };
  if (std::ranges::any_of(items_, looks_at_tables)) catalog_ = with_models(input_.catalog, graph_, on_threads(jobs));
  parallel_for(items_.size(), jobs, [&](std::size_t i) {
    BuildItem& item = items_[i];
    Result<Model> model = retarget(item.model, *target_, &catalog_);
    append(item.findings, model.diagnostics);
    if (model) {
      item.model = std::move(*model);
    } else {
      item.model.opaque = model.diagnostics.back();
      item.model.query = nullptr;
    }
  });
  // Names that differ in the models' dialect can be one on the target.
  std::unordered_map<std::string, const Model*> writers;
  for (const ModelGraph::Index i : order_) {
    const Model& model = items_[i].model;
    std::vector<Name> name(model.name.begin(), model.name.end());
    for (Name& part : name) {
      if (target_->syntax().cuts_long_names)
        part.text = detail::leading_bytes(part.text, target_->syntax().max_name_length);
    }
    if (!name.empty() && detail::equal_ignoring_case(name.back().text, record_table_name))
      items_[i].findings.push_back(
          about(model, Severity::Error, fmt::format("{} is the name of the record of loads", record_table_name)));
    const auto [other, is_new] = writers.emplace(model_id(name, *target_), &model);
    if (is_new || model.opaque) continue;
    items_[i].findings.push_back(
        about(model, Severity::Error,
              fmt::format("{} and {} would be one table on {}", other->second->label, model.label, target_->name)));
  }
}

void Build::embed_models() {
  constexpr int most_levels = 100;
  std::vector<int> levels(items_.size());
  for (const ModelGraph::Index i : graph_.order()) {
    BuildItem& item = items_[i];
    for (const ModelGraph::Index parent : graph_.parents(i)) {
      const BuildItem& part = items_[parent];
      // dbt has already pasted its ephemeral models into their readers.
      if (part.model.kind != ModelKind::Embedded || part.model.from_dbt || item.model.opaque) continue;
      append(item.findings, part.findings);
      if (part.model.opaque) {
        item.model.opaque = part.model.opaque;
        continue;
      }
      levels[i] = std::max(levels[i], levels[parent] + 1);
      Result<Model> whole = embed(item.model, part.model);
      if (levels[i] > most_levels) {
        whole = {std::nullopt,
                 {about(item.model, Severity::Error,
                        fmt::format("EMBEDDED models nest deeper than the limit of {} levels", most_levels),
                        "make one of them a VIEW")}};
      }
      append(item.findings, whole.diagnostics);
      if (whole) {
        item.model = std::move(*whole);
      } else {
        item.model.opaque = whole.diagnostics.back();
      }
    }
  }
}

Model Build::for_range(ModelGraph::Index model, const LoadRange& range) const {
  Diagnostics repeated;
  std::unordered_map<ModelGraph::Index, Model> expanded;
  const std::function<Model(ModelGraph::Index)> expand = [&](ModelGraph::Index i) {
    if (!items_[i].model.reads_range) return items_[i].model;
    if (const auto found = expanded.find(i); found != expanded.end()) return found->second;
    const Model own = detail::unwrap(with_range(graph_.models()[i], range, &catalog_), repeated);
    Model whole = detail::unwrap(retarget(own, *target_, &catalog_), repeated);
    for (const ModelGraph::Index parent : graph_.parents(i)) {
      if (items_[parent].model.kind == ModelKind::Embedded)
        whole = detail::unwrap(embed(whole, expand(parent)), repeated);
    }
    return expanded.emplace(i, std::move(whole)).first->second;
  };
  Model result = expand(model);
  result.range = range;
  return result;
}

void Build::infer_queries(unsigned jobs) {
  Arena arena;
  Catalog catalog;
  input_.catalog.for_each([&](CatalogTable table) {
    const std::vector<Name> name(table.name.begin(), table.name.end());
    if (const Result<Path> stored = retarget(arena, name, *input_.project.dialect, *target_))
      table.name = TableName(stored->begin(), stored->end());
    catalog.add(std::move(table));
  });
  std::vector<Model> models;
  for (const BuildItem& item : items_) {
    if (item.model.dialect == target_) models.push_back(item.model);
  }
  catalog = with_models(std::move(catalog), ModelGraph(models), on_threads(jobs));
  parallel_for(items_.size(), jobs, [&](std::size_t i) {
    BuildItem& item = items_[i];
    if (!item.is_loaded() || item.model.query == nullptr) return;
    item.inferred = infer_columns(item.model.query, *target_, catalog);
    detail::attribute(item.inferred.errors, item.model.file);
    check_names(item);
    if (reads_itself(item.model)) trust_casts(item.inferred, *target_);
  });
}

bool Build::report(Console& console) const {
  bool sound = true;
  // Each reader of an EMBEDDED model has that one's findings too.
  std::set<std::tuple<const SourceFile*, std::uint32_t, std::string_view>> reported;
  for (const ModelGraph::Index i : graph_.order()) {
    if (!items_[i].selected) continue;
    for (const Diagnostic& finding : items_[i].findings) {
      if (reported.emplace(finding.file.get(), finding.span.begin, finding.message).second) console.report(finding);
    }
    sound = sound && !has_error(items_[i].findings);
  }
  if (!sound) return false;
  const bool loads_any =
      std::any_of(items_.begin(), items_.end(), [](const BuildItem& item) { return item.is_loaded(); });
  for (const ModelGraph::Index i : order_) {
    if (!items_[i].model.opaque) continue;
    const std::string& label = items_[i].model.label;
    Diagnostic why = *items_[i].model.opaque;
    why.severity = loads_any ? Severity::Warning : Severity::Error;
    why.message = why.message.find(label) != std::string::npos ? why.message + "; it is left out"
                                                               : fmt::format("{} is left out: {}", label, why.message);
    console.report(why);
  }
  return loads_any || order_.empty();
}

Diagnostic about(const Model& model, Severity severity, std::string message, std::string hint, Ref node) {
  const Ref place = node != nullptr && !node->span.empty() ? node : model.header;
  return {severity, std::move(message), place != nullptr ? place->span : Span{}, std::move(hint), model.file};
}

std::vector<std::string> print_script(std::span<const Step> steps, const Dialect& dialect, Layout layout) {
  std::vector<std::string> statements;
  for (const Step& step : steps) {
    if (step.role == Role::Count) continue;
    statements.push_back(print(step.statement, dialect, {.layout = layout, .terminate = layout == Layout::Pretty}));
  }
  return statements;
}

std::string comment_line(std::string_view text) {
  // In Spark a backslash at its end would carry the comment over the next line.
  return fmt::format("-- {}{}\n", printable(text), text.ends_with('\\') ? " " : "");
}

}  // namespace sqlrewrite::tool
