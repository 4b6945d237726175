// What `run` prints about each model.
#pragma once

#include <sqlrewrite/project/run.hpp>

#include "cli/console.hpp"
#include "cli/json.hpp"
#include "cli/options.hpp"

namespace sqlrewrite::tool {

/// Text goes out model by model; JSON is one document, printed by `finish`.
class RunReport {
 public:
  RunReport(Console& console, OutputFormat format, bool dry_run);

  void add(const Model& model, const RunOutcome& outcome);
  void finish();

 private:
  void add_text(const Model& model, const RunOutcome& outcome);
  void add_json(const Model& model, const RunOutcome& outcome);

  Console* console_;
  bool as_json_;
  bool dry_run_;
  Json models_ = Json::array();
  std::vector<RunStatus> statuses_;
};

}  // namespace sqlrewrite::tool
