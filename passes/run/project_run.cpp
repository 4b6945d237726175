#include <fmt/core.h>

#include <algorithm>

#include "load/model_load.hpp"
#include "run/model_run.hpp"

namespace sqlrewrite::project {
namespace {

class ProjectRun {
 public:
  ProjectRun(Connection& database, const Build& build, const RunSettings& settings)
      : database_(database),
        build_(build),
        settings_{settings},
        session_(database),
        views_(build),
        done_(build.items().size()),
        stopped_by_(build.items().size()),
        pending_(build.items().size()) {}

  Status run(const OnOutcome& report) {
    Status code = Status::Done;
    for (const ModelGraph::Index first : build_.graph().order()) {
      if (done_[first]) continue;
      for (const auto& [model, outcome] : run_together(first)) {
        report(build_.items()[model].model, outcome);
        code = std::max(code, outcome.code);
      }
    }
    return code;
  }

 private:
  using Outcomes = std::vector<std::pair<ModelGraph::Index, RunOutcome>>;

  /// One model. If it leaves a view that needs other models first, also those: they all commit together, or none does.
  Outcomes run_together(ModelGraph::Index first) {
    Outcomes outcomes;
    visit(first, outcomes);
    while (views_.any_aside()) {
      const std::string obstacle = views_.obstacle();
      const std::size_t loaded = outcomes.size();
      const std::optional<ModelGraph::Index> next = views_.next_awaited(done_);
      if (next) visit(*next, outcomes);
      if (next && (outcomes.size() == loaded || outcomes.back().second.code == Status::Done)) continue;
      session_.abandon();
      views_.forget();
      for (auto& [model, outcome] : std::span(outcomes).first(loaded)) {
        if (outcome.status != RunStatus::Loaded) continue;
        const std::string message =
            fmt::format("{} is left as it was: {}", build_.items()[model].model.label,
                        model == first ? obstacle : "it was to commit with " + build_.items()[first].model.label);
        outcome = {RunStatus::Failed,
                   next ? outcomes.back().second.code : Status::DatabaseFailed,
                   {{.message = message, .code = Code::Database}},
                   message};
        stopped_by_[model] = &build_.items()[model].model;
      }
      // The models between them that were not selected must pass that on.
      for (const ModelGraph::Index model : build_.graph().order()) inherit(model);
    }
    return outcomes;
  }

  void visit(ModelGraph::Index model, Outcomes& outcomes) {
    const BuildItem& item = build_.items()[model];
    done_[model] = true;
    inherit(model);
    if (!item.selected || item.stores_nothing()) return;
    if (settings_.starting) settings_.starting(item.model, ++started_);
    const RunOutcome& outcome = outcomes.emplace_back(model, outcome_of(model)).second;
    disconnected_ = disconnected_ || outcome.disconnected;
    if (outcome.code != Status::Done) stopped_by_[model] = &item.model;
    pending_[model] =
        pending_[model] || (settings_.dry_run && item.is_loaded() && outcome.status != RunStatus::UpToDate);
  }

  /// What happened to its ancestors reaches a model also through those that are not selected.
  void inherit(ModelGraph::Index model) {
    for (const ModelGraph::Index parent : build_.graph().parents(model)) {
      if (stopped_by_[model] == nullptr) stopped_by_[model] = stopped_by_[parent];
      pending_[model] = pending_[model] || pending_[parent];
    }
  }

  RunOutcome load(ModelGraph::Index model, const ModelSettings& settings) {
    return run_model({build_, session_, views_}, model, settings);
  }

  RunOutcome outcome_of(ModelGraph::Index i) {
    const Model& model = build_.items()[i].model;
    if (disconnected_) return {.status = RunStatus::Skipped, .reason = "the connection was lost"};
    if (stopped_by_[i] != nullptr)
      return {.status = RunStatus::Skipped, .reason = fmt::format("it depends on {}", stopped_by_[i]->label)};
    if (model.opaque) {
      // Another tool builds it, such as the one that runs its Python.
      if (database_.find_table(model.name))
        return {.status = RunStatus::Skipped, .reason = "it cannot be read, and its table is used as it is"};
      return {.status = RunStatus::Skipped,
              .code = Status::BadInput,
              .reason = "it cannot be read, and the database does not have it"};
    }
    settings_.inputs_pending = pending_[i];
    if (!database_.exists() && !settings_.dry_run) {
      ModelSettings rehearsal = settings_;
      rehearsal.dry_run = true;
      rehearsal.counts_rows = false;
      RunOutcome outcome = load(i, rehearsal);
      if (outcome.code != Status::Done) return outcome;
      database_.create();
    }
    return load(i, settings_);
  }

  Connection& database_;
  const Build& build_;
  ModelSettings settings_;
  Session session_;
  BoundViews views_;
  std::vector<bool> done_;
  /// For each model, the one among it and its ancestors that was not loaded.
  std::vector<const Model*> stopped_by_;
  std::vector<bool> pending_;
  std::size_t started_ = 0;
  bool disconnected_ = false;
};

}  // namespace

Diagnostics check_run(const Build& build, const Load& given) {
  Diagnostics errors;
  bool restates = false;
  for (const ModelGraph::Index i : build.order()) {
    const BuildItem& item = build.items()[i];
    restates = restates || item.model.is_history();
    if (!item.is_loaded() || !item.inferred.complete()) continue;
    Load load = given;
    load.columns = item.inferred.typed();
    load.stored.kind = reads_itself(item.model) ? Stored::Unknown : Stored::Nothing;
    Arena arena;
    Diagnostics warnings;
    detail::TableScript script(Quoter(arena, build.target()), item.model.name, item.model.label, warnings);
    try {
      detail::prepare_load(script, item.model, warnings);
      detail::write_load(script, item.model, load, warnings);
      detail::finish_load(script, item.model, warnings);
    } catch (const Refusal&) {
      // That stops this model alone, in its turn.
      continue;
    } catch (Failure& failure) {
      if (failure.diagnostic.file == nullptr) failure.diagnostic.file = item.model.file;
      errors.push_back(std::move(failure.diagnostic));
    }
  }
  if (given.restate_from && !restates) {
    errors.push_back({Severity::Error,
                      "--restate-from is for history models with `replay true`, and none is selected",
                      {},
                      "other kinds load a range again with --start and --end"});
  }
  attribute(errors, nullptr, Code::Load);
  return errors;
}

Status run(const Build& build, Connection& database, const RunSettings& settings, const OnOutcome& report) {
  return ProjectRun(database, build, settings).run(report);
}

}  // namespace sqlrewrite::project
