// Seeded lives of a project's tables on real engines. docs/contributing.md describes the simulator.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cstdlib>

#include "life/life.hpp"

namespace sqlrewrite::test::life {
namespace {

std::uint32_t setting(const char* name, std::uint32_t otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? static_cast<std::uint32_t>(std::stoul(value)) : otherwise;
}

}  // namespace

TEST_CASE("nothing stored is lost without a ruling, in any life") {
  // The others have no transactions to cut, and little to attach.
  Names served = engines();
  std::erase_if(served, [](const std::string& engine) { return !mentions("duckdb postgres sqlite mysql", engine); });
  // The tables are tiny, and DuckDB's threads would only wait for each other.
  setenv("SQL_REWRITE_DUCKDB_SETTINGS", "autoinstall_known_extensions=false,threads=1", 1);
  const std::uint32_t first = setting("SQL_REWRITE_FIRST_SEED", 1);
  const std::uint32_t lives = setting("SQL_REWRITE_LIVES", 20 * static_cast<std::uint32_t>(served.size()));
  std::map<std::string, ScratchDatabase> databases;
  Tally tally;
  bool may_shrink = setting("SQL_REWRITE_SHRINK", 1) != 0;
  for (std::uint32_t seed = first; seed - first < lives && !served.empty(); ++seed) {
    const std::string& engine = served[seed % served.size()];
    const std::string again =
        fmt::format("SQL_REWRITE_ENGINES={} SQL_REWRITE_FIRST_SEED={} SQL_REWRITE_LIVES=1", engine, seed);
    INFO(again);
    const ScratchDatabase& database = databases.try_emplace(engine, engine).first->second;
    const Life life = draw_life(seed);
    Ending ending = live(database, life, tally);
    ++tally["lives on " + engine];
    CHECK_MESSAGE(!ending.finding, ending.finding->rule, ": ", ending.finding->detail);
    // That takes many lives' time.
    if (!ending.finding || !std::exchange(may_shrink, false)) continue;
    ending = shrink(database, life, ending);
    fmt::print("{}\n# It ends with: {}: {}\n", ending.script, ending.finding->rule, ending.finding->detail);
  }
  for (const auto& [what, count] : tally) fmt::print("{:7} {}\n", count, what);
}

TEST_CASE(killed_case* doctest::skip()) { be_killed(); }

}  // namespace sqlrewrite::test::life
