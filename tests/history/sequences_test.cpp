// Load sequences, each with the table that every load must leave. The tables are worked out by hand from docs/scd2.md.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <filesystem>

#include "history/warehouse.hpp"
#include "support/jsonl.hpp"
#include "text.hpp"

namespace sqlrewrite::test {
namespace {

struct PlannedLoad {
  std::string time;
  std::vector<tool::Row> batch;
  /// The columns of `src`, then the validity times.
  std::vector<tool::Row> table;
  /// Words of the refusal; empty if the load succeeds.
  std::string refusal;
};

struct LoadSequence {
  std::string name;
  std::string columns;
  std::string model;
  std::vector<PlannedLoad> loads;
};

/// The format is described at the head of sequences.txt.
std::vector<LoadSequence> own_sequences() {
  const std::string text = read_file(repository_path("tests/history/sequences.txt"));
  std::vector<LoadSequence> sequences;
  for (const std::string_view line : detail::split(text, '\n')) {
    const std::string_view word = line.substr(0, line.find(' '));
    const std::string rest(line.substr(std::min(line.size(), word.size() + 1)));
    if (word == "#") continue;
    if (word == "sequence") {
      sequences.push_back({rest});
    } else if (word == "src") {
      sequences.back().columns = rest;
    } else if (word == "kind") {
      sequences.back().model = rest;
    } else if (word == "load") {
      sequences.back().loads.push_back(
          {rest.substr(0, 10), rows_in(rest.substr(std::min<std::size_t>(11, rest.size())))});
    } else if (word == "refused" || word == "same") {
      std::vector<PlannedLoad>& loads = sequences.back().loads;
      loads.back().table = loads.at(loads.size() - 2).table;
      loads.back().refusal = rest;
    } else {
      REQUIRE(word == "=");
      sequences.back().loads.back().table.push_back(rows_in(rest).at(0));
    }
  }
  return sequences;
}

std::vector<tool::Row> rows_from_json(const Json& rows) {
  std::vector<tool::Row> table;
  for (const Json& row : rows) {
    tool::Row& cells = table.emplace_back();
    for (const Json& cell : row)
      cells.push_back(cell.is_null() ? tool::Cell() : cell.is_string() ? cell.get<std::string>() : cell.dump());
  }
  return table;
}

LoadSequence sequence_from_json(const Json& given) {
  LoadSequence sequence{given.at("id"), {}, given.at("model")};
  for (const Json& column : given.at("src"))
    sequence.columns += fmt::format("{} {},", column[0].get<std::string>(), column[1].get<std::string>());
  for (const Json& load : given.at("loads")) {
    const std::string refusal = load.at("refused").is_null() ? "" : load.at("refused");
    sequence.loads.push_back({load.at("at"), rows_from_json(load.at("batch")), rows_from_json(load.at("table")),
                              refusal == "null updated_at" ? "null stamp" : refusal});
  }
  return sequence;
}

void play(const LoadSequence& sequence, const std::string& engine, Way way) {
  INFO(sequence.name, " on ", engine, " by ", way.name());
  Warehouse warehouse(engine, sequence.columns, way);
  if (sequence.model.starts_with("SCD_TYPE_2")) {
    warehouse.use(sequence.model);
  } else {
    warehouse.use_file(sequence.model);
  }
  for (const PlannedLoad& load : sequence.loads) {
    warehouse.fill(load.batch);
    const Outcome outcome = warehouse.load(load.time);
    INFO("at ", load.time, ": ", outcome.err, outcome.out);
    REQUIRE(outcome.code == (load.refusal.empty() ? 0 : 1));
    CHECK((outcome.err + outcome.out).find(load.refusal) != std::string::npos);
    REQUIRE(warehouse.history() == sorted_lines(load.table));
  }
}

/// A sample takes every `stride`th sequence, other ones on each engine, and the ways in turn.
void play_all(const std::vector<LoadSequence>& sequences, std::size_t stride) {
  std::size_t shift = 0;
  for (const std::string& engine : engines()) {
    const std::size_t step = is_exhaustive() ? 1 : stride * (is_sampled(engine) ? 3 : 1);
    for (std::size_t i = shift % step; i < sequences.size(); i += step) {
      const std::span<const Way> ways(all_ways);
      for (const Way way :
           is_exhaustive() && is_quick(engine) ? ways : ways.subspan((i / step + shift) % ways.size(), 1))
        play(sequences[i], engine, way);
    }
    ++shift;
  }
}

TEST_CASE("load sequences give their tables") { play_all(own_sequences(), 1); }

// An extra, for a checkout that has the shared data beside it. Its `coalesce_null` tables are SQLMesh's.
TEST_CASE("shared load sequences give their tables") {
  const char* chosen = std::getenv("SQL_REWRITE_SHARED");
  const std::string folder = (chosen != nullptr ? chosen : repository_path("../shared")) + "/scd2";
  if (!std::filesystem::exists(folder)) return;
  std::vector<LoadSequence> sequences;
  for (const std::string& file : list_files(folder, ".jsonl")) {
    for (const Json& sequence : read_jsonl(file)) sequences.push_back(sequence_from_json(sequence));
  }
  play_all(sequences, 65);
}

}  // namespace
}  // namespace sqlrewrite::test
