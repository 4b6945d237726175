// Running the product's commands on a world, and what they report.
#pragma once

#include "life/world.hpp"

namespace sqlrewrite::test::life {

enum class Cut : std::uint8_t { None, Error, Kill };

/// One `run`; or one `render`, whose script is executed up to its first error.
struct Command {
  std::string time;
  bool renders = false;
  Names lifted;  ///< For `--allow-destructive-model`.
  std::optional<int> start;
  Cut cut = Cut::None;
  int cut_at = 0;  ///< Counted among the statements that are no queries.
};

enum class Status : std::uint8_t { Done, Refused, Failed, Skipped };

struct ModelReport {
  Status status = Status::Skipped;
  int commits = 0;
  std::optional<std::int64_t> growth;  ///< The rows that it says it inserted, less those that it says it deleted.
  std::string changes;
};

struct Report {
  std::map<std::string, ModelReport> models;
  std::string messages;
  bool was_cut = false;
  /// A script or a killed process has no report of its own.
  bool is_silent = false;
};

Report load(World& world, const Command& command);

/// The other side of `Cut::Kill`: it runs the command that is on standard input, and dies at the chosen statement.
void be_killed();
inline constexpr const char* killed_case = "the process that a life kills";

struct Forecast {
  std::string verdict = "safe";
  bool stops = false;
};

/// What `plan` says of the step from the deployed files to the present ones, by model.
std::map<std::string, Forecast> plan(World& world, const Command& command);

}  // namespace sqlrewrite::test::life
