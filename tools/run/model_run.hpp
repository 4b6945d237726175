// One model against a database: its loads, and what came of them.
#pragma once

#include "commands/commands.hpp"
#include "run/bound_views.hpp"
#include "run/load_record.hpp"

namespace sqlrewrite::tool {

enum class RunStatus : std::uint8_t { Loaded, UpToDate, Checked, Refused, Failed, Skipped };

struct RunOutcome {
  RunStatus status = RunStatus::Loaded;
  ExitCode code = ExitCode::Done;
  Diagnostics findings;
  /// Why it was refused, failed or was skipped.
  std::string reason;
  std::vector<std::string> offenders;
  /// Over all its batches: what the loads counted under their own names, and the same as rows.
  Counts counts;
  std::optional<RowCounts> rows;
  std::optional<LoadRange> range;
  /// How many loads were committed.
  std::size_t loads = 0;
  /// The alterations of its table, a line each.
  std::vector<std::string> changes;
  /// Of a dry run: what would be executed.
  std::vector<std::string> statements;
  /// The connection is of no further use.
  bool disconnected = false;

  void add(const Counts& more, const RowCounts& more_rows);
};

struct RunSettings {
  /// The options of every load; no execution time means `now`.
  Load load;
  Instant now;
  bool in_place_only = false;
  /// Only reads: checks, and gives the statements.
  bool dry_run = false;
  /// For a dry run: it also runs the guards and counts where it can.
  bool counts_rows = true;
  /// For a dry run: a model that this one reads would be loaded first, so the database cannot tell what it will see.
  bool inputs_pending = false;
  Layout layout = Layout::Pretty;
  /// Is given what the checks found before the load starts, so that a warning of a loss comes while it can be stopped.
  /// The outcome then leaves that out.
  std::function<void(const Diagnostic&)> announce;
};

Instant current_instant();

/// What the loads of one run share.
struct RunContext {
  const Build& build;
  Session& session;
  BoundViews& views;

  /// Before a script's COMMIT: puts back the views that can be. While any stays aside, the transaction is held open.
  void restore_views(detail::TableScript& script, Diagnostics& notes) const;
};

/// Unless views are still aside, the connection is left outside any transaction. A failure rolls back all of it.
RunOutcome run_model(const RunContext& context, ModelGraph::Index model, const RunSettings& settings);

}  // namespace sqlrewrite::tool
