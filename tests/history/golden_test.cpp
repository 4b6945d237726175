// The scripts of a few models: whole for DuckDB, and for each other engine the lines that differ from a near relative.
#include <doctest/doctest.h>

#include "support/cli.hpp"
#include "support/golden.hpp"

namespace sqlrewrite::test {
namespace {

/// A golden named `*_rebuild` asks for that strategy.
std::string script_of(const Golden& golden, std::string_view engine) {
  std::vector<std::string> command{"render", "-", "--to", std::string(engine)};
  if (golden.name.ends_with("_rebuild")) command.insert(command.end(), {"--strategy", "rebuild"});
  const Outcome outcome = run_cli(command, golden.input);
  return outcome.code == 0 ? outcome.out : outcome.err;
}

TEST_CASE("history scripts equal their goldens") {
  for (const Golden& golden : read_goldens("history")) {
    const auto script = [&](std::string_view engine) { return script_of(golden, engine); };
    golden.name.starts_with("replay") ? check_golden(golden, {{"duckdb", script("duckdb")}})
                                      : check_golden_by_engine(golden, script);
  }
}

TEST_CASE("a rebuild has COALESCE in updated_rows alone, and under strict nowhere") {
  for (const std::string mode : {"strict", "coalesce_null"}) {
    const Outcome outcome = run_cli({"render", "-", "--strategy", "rebuild"},
                                    "MODEL (name h, kind SCD_TYPE_2_BY_TIME (unique_key id, invalidate_hard_deletes "
                                    "true, scd_attribute_close_mode " +
                                        mode + ")); SELECT id, phone, updated_at FROM the_source");
    const std::string& sql = outcome.out;
    CHECK(sql.find("UPDATE ") == std::string::npos);
    CHECK(sql.find("the_source") == sql.rfind("the_source"));
    if (mode == "strict") {
      CHECK(sql.find("COALESCE(t_") == std::string::npos);
    } else {
      CHECK(sql.find("COALESCE(t_phone, phone)") != std::string::npos);
      CHECK(sql.find("updated_rows AS") < sql.find("COALESCE(t_"));
      CHECK(sql.rfind("COALESCE(t_") < sql.find("inserted_rows AS"));
    }
  }
}

}  // namespace
}  // namespace sqlrewrite::test
