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
    if (!run_hook(false, report)) return Status::DatabaseFailed;
    Status code = Status::Done;
    for (const ModelGraph::Index first : build_.graph().order()) {
      if (done_[first]) continue;
      for (const auto& [model, outcome] : run_together(first)) {
        report(build_.items()[model].model, outcome);
        code = std::max(code, outcome.code);
      }
    }
    // As in SQLMesh, also after a failure.
    return disconnected_ || run_hook(true, report) ? code : Status::DatabaseFailed;
  }

 private:
  using Outcomes = std::vector<std::pair<ModelGraph::Index, RunOutcome>>;

  /// `before_all` or `after_all`, outside any transaction. It is reported only if it fails, or in a dry run.
  bool run_hook(bool after, const OnOutcome& report) {
    RunOutcome outcome{.status = RunStatus::Checked, .statements = after ? after_all_ : before_all_};
    if (outcome.statements.empty()) return true;
    const Model& hook = (after ? build_.project().after_all : build_.project().before_all).front();
    if (settings_.dry_run) {
      pending_.assign(pending_.size(), true);
      return report(hook, outcome), true;
    }
    try {
      if (!database_.exists()) database_.create();
      for (const std::string& statement : outcome.statements) database_.execute(statement);
      return true;
    } catch (const DatabaseError& error) {
      const std::string message = fmt::format("{} failed: {}", hook.label, error.what());
      report(hook,
             {RunStatus::Failed, Status::DatabaseFailed, {{.message = message, .code = Code::Database}}, message});
      return false;
    }
  }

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
    if (model.opaque) return {.status = RunStatus::Skipped, .code = Status::BadInput, .reason = model.opaque->message};
    if (stopped_by_[i] != nullptr)
      return {.status = RunStatus::Skipped, .reason = fmt::format("it depends on {}", stopped_by_[i]->label)};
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
  std::vector<std::string> before_all_ = build_.statements_around(false, settings_.layout);
  std::vector<std::string> after_all_ = build_.statements_around(true, settings_.layout);
  std::size_t started_ = 0;
  bool disconnected_ = false;
};

}  // namespace

Status run(const Build& build, Connection& database, const RunSettings& settings, const OnOutcome& report) {
  const auto is_history = [&](ModelGraph::Index i) { return build.items()[i].model.is_history(); };
  if (settings.load.restate_from && std::ranges::none_of(build.order(), is_history)) {
    fail({}, "--restate-from is for history models with `replay true`, and none is selected",
         "other kinds load a range again with --start and --end");
  }
  return ProjectRun(database, build, settings).run(report);
}

}  // namespace sqlrewrite::project
