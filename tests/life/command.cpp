#include "life/command.hpp"

#include <fmt/core.h>

#include <csignal>
#include <filesystem>
#include <iostream>

#include "support/cli.hpp"
#include "support/jsonl.hpp"
#include "support/watched.hpp"

namespace sqlrewrite::test::life {
namespace {

/// Finds the statement at which a command is cut.
struct Countdown {
  int left = 0;
  bool ends_at(std::string_view statement) {
    const bool counts = !statement.starts_with("SELECT") && !statement.starts_with("ROLLBACK");
    return counts && --left == 0;
  }
};

Names lifting_flags(const Command& command) {
  Names flags;
  for (const std::string& name : command.lifted) flags.insert(flags.end(), {"--allow-destructive-model", name});
  return flags;
}

Names load_flags(const Command& command) {
  Names flags = lifting_flags(command);
  flags.push_back("--execution-time=" + replaced(command.time, " ", "T"));
  if (command.start) flags.push_back("--start=" + date_of(*command.start));
  return flags;
}

Names command_line(Names words, const Names& flags) {
  words.insert(words.end(), flags.begin(), flags.end());
  words.insert(words.end(), {"--jobs=1", "--format=json"});
  return words;
}

Json models_in(const Outcome& outcome) {
  return outcome.out.empty() ? Json::array() : parse_json(outcome.out)["models"];
}

void log_cut(World& world, const Command& command, std::string_view statement) {
  world.log(fmt::format("# ... {} at: {}", command.cut == Cut::Kill ? "killed" : "made to fail",
                        replaced(std::string(statement.substr(0, 200)), "\n", " ")));
}

Outcome run_until_cut(World& world, const Command& command, Names arguments, Report& report) {
  std::string url = world.database.url();
  if (command.cut == Cut::Kill) {
    world.lend_file();
    arguments.insert(arguments.begin(), {world.project.engine, url, std::to_string(command.cut_at)});
    const Outcome outcome = run_process(
        {std::filesystem::read_symlink("/proc/self/exe"), "--no-skip", std::string("--test-case=") + killed_case},
        {joined(arguments, "\n")});
    report.is_silent = report.was_cut = outcome.code == 128 + SIGKILL;
    if (report.was_cut) log_cut(world, command, outcome.err);
    if (report.was_cut) return {};
    const Json said = parse_json(outcome.err);
    return {0, said["out"], said["err"]};
  }
  Countdown countdown{command.cut_at};
  if (command.cut == Cut::Error) {
    url = watched_url(world.project.engine, url, [&](std::string_view statement) {
      if (!countdown.ends_at(statement)) return false;
      log_cut(world, command, statement);
      return report.was_cut = true;
    });
  }
  arguments.insert(arguments.end(), {"--db", url});
  return run_cli(arguments);
}

Report run(World& world, const Command& command, const std::string& folder) {
  world.log("sql-rewrite run project " + joined(load_flags(command), " "));
  std::map<std::string, int> earlier_loads = world.contents().loads;
  Report report;
  const Outcome outcome = run_until_cut(world, command, command_line({"run", folder}, load_flags(command)), report);
  world.touch();
  report.messages = outcome.err;
  for (const Definition& model : world.project.definitions()) report.models[model.name].status = Status::Failed;
  for (const auto& [name, loads] : world.contents().loads) report.models[name].commits = loads - earlier_loads[name];
  for (const Json& said : models_in(outcome)) {
    ModelReport& model = report.models[said["name"]];
    const std::string status = said["status"];
    model.status = status == "refused"   ? Status::Refused
                   : status == "failed"  ? Status::Failed
                   : status == "skipped" ? Status::Skipped
                                         : Status::Done;
    if (said.contains("inserted")) model.growth = said.value("inserted", 0) - said.value("deleted", 0);
    if (said.contains("changes")) model.changes = said["changes"].dump();
  }
  return report;
}

Report render(World& world, const Command& command, const std::string& folder) {
  world.log(fmt::format("sql-rewrite render project {} | sql -", joined(load_flags(command), " ")));
  const Outcome outcome = run_cli(command_line({"render", folder}, load_flags(command)));
  Report report{.messages = outcome.err, .is_silent = true};
  if (outcome.code != 0) {
    for (const Definition& model : world.project.definitions()) report.models[model.name].status = Status::Failed;
  }
  world.touch();
  const std::unique_ptr<tool::Connection> client = tool::connect(world.database.url());
  if (world.is("sqlite")) client->execute("PRAGMA foreign_keys = ON");
  Countdown countdown{command.cut != Cut::None ? command.cut_at : 0};
  for (const Json& script : models_in(outcome)) {
    ModelReport& model = report.models[script["name"]] = {Status::Failed};
    for (const std::string statement : script["statements"]) {
      report.was_cut = countdown.ends_at(statement);
      if (report.was_cut) return log_cut(world, command, statement), report;
      try {
        client->execute(statement);
      } catch (const tool::DatabaseError& error) {
        report.messages += fmt::format("{}\nin: {}\n", error.what(), statement);
        return report;
      }
      if (statement.starts_with("COMMIT")) ++model.commits;
    }
    model.status = Status::Done;
  }
  return report;
}

}  // namespace

Report load(World& world, const Command& command) {
  const std::string folder = world.save("project", world.files());
  return command.renders ? render(world, command, folder) : run(world, command, folder);
}

void be_killed() {
  Names words;
  for (std::string line; std::getline(std::cin, line);) words.push_back(line);
  if (words.size() < 3) return;
  Countdown countdown{std::stoi(words[2])};
  const std::string url = watched_url(words[0], words[1], [&](std::string_view statement) {
    if (!countdown.ends_at(statement)) return false;
    std::cerr << statement << std::flush;
    return std::raise(SIGKILL) == 0;
  });
  words.erase(words.begin(), words.begin() + 3);
  words.insert(words.end(), {"--db", url});
  const Outcome outcome = run_cli(words);
  std::cerr << Json{{"out", outcome.out}, {"err", outcome.err}};
}

std::map<std::string, Forecast> plan(World& world, const Command& command) {
  const std::string before = world.save("deployed", world.deployed);
  const std::string after = world.save("project", world.files());
  world.log("sql-rewrite plan deployed project --forward-only " + joined(lifting_flags(command), " "));
  std::map<std::string, Forecast> forecasts;
  const Outcome outcome = run_cli(command_line({"plan", before, after, "--forward-only"}, lifting_flags(command)));
  for (const Json& model : models_in(outcome)) forecasts[model["name"]] = {model["verdict"], model["status"] != 0};
  return forecasts;
}

}  // namespace sqlrewrite::test::life
