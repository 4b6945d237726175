// The library as a compiler uses it: through its public headers alone.
#include <doctest/doctest.h>
#include <sqlrewrite/sqlrewrite.hpp>

#include <thread>

namespace sqlrewrite::test {
namespace {

const Dialect& derived_dialect() {
  static const Dialect& mine = extend(
      *find_dialect("postgres"),
      {.name = "mine",
       .reserved_words = "TENANT",
       .patterns = {{Slot::AfterLimit, "FOR TENANT <string>"},
                    {.slot = Slot::AfterLimit, .text = "FOR REGION <string>", .effect = ClauseEffect::KeepsColumns}},
       .functions = {{"risk_score", "text", "DECIMAL(5,2)"}, {"worst", "any", "$1"}},
       .aggregates = "worst"});
  return mine;
}

}  // namespace

TEST_CASE("a derived dialect adds syntax and signatures, and leaves its base alone") {
  constexpr std::string_view sql = "SELECT risk_score(a::TEXT) AS r FROM t FOR TENANT 'x'";
  const Dialect& mine = derived_dialect();
  Arena arena;
  CHECK(print(*parse(Fragment::Statement, sql, mine, arena), mine) == sql);
  CHECK_FALSE(bool(parse(Fragment::Statement, sql, *find_dialect("postgres"), arena)));

  const Ref query = *parse(Fragment::Statement, "SELECT risk_score(a::TEXT) AS r FROM t", mine, arena);
  const DataType type = infer_columns(query, mine).columns.at(0).type;
  CHECK((type.kind == TypeKind::Decimal && type.size == 5 && type.scale == 2));
  CHECK_FALSE(infer_columns(query, *find_dialect("postgres")).columns.at(0).type.known());
  for (const std::string_view call : {"worst(a)", "sum(a)", "regr_slope(a, b)"})
    CHECK(is_aggregate(*parse(Fragment::Expression, call, mine, arena), mine));
}

TEST_CASE("a pattern's effect says whether the columns stay known") {
  const auto is_known = [](std::string_view sql) {
    Arena arena;
    return infer_columns(*parse(Fragment::Statement, sql, derived_dialect(), arena), derived_dialect()).complete();
  };
  CHECK(is_known("SELECT 1 AS a FROM t FOR REGION 'x'"));
  CHECK_FALSE(is_known("SELECT 1 AS a FROM t FOR TENANT 'x'"));
}

TEST_CASE("threads that share a model get the script that one thread gets") {
  const Model model = *read_model(
      {"m.sql", "MODEL (name m, kind SCD_TYPE_2_BY_COLUMN (unique_key id, columns *)); SELECT id::INT, v::INT FROM t"});
  const auto script_for = [&](std::string_view engine) {
    const Dialect& dialect = *find_dialect(engine);
    const Model ready = *retarget(model, dialect);
    Arena arena;
    const Result<std::vector<Step>> steps =
        load_model(arena, ready, {.columns = infer_columns(ready.query, dialect).typed()});
    std::string script;
    for (const Step& step : *steps) script += print(step.statement, dialect);
    return script;
  };
  // Each dialect is first used by two threads at once.
  constexpr std::array<std::string_view, 6> targets{"snowflake", "snowflake", "mysql", "mysql", "sqlite", "sqlite"};
  std::array<std::string, targets.size()> scripts;
  std::vector<std::thread> threads;
  for (std::size_t i = 0; i < targets.size(); ++i)
    threads.emplace_back([&, i] { scripts[i] = script_for(targets[i]); });
  for (std::thread& thread : threads) thread.join();
  for (std::size_t i = 0; i < targets.size(); ++i) CHECK(scripts[i] == script_for(targets[i]));
}

}  // namespace sqlrewrite::test
