#include <fmt/core.h>

#include <cstdlib>
#include <sstream>

#include <sqlrewrite/project/files.hpp>
#include "facts/types.hpp"
#include "io/write.hpp"
#include "schema/helpers.hpp"
#include "support/golden.hpp"

namespace sqlrewrite::test {
namespace {

TypeChange judged(std::string_view engine, std::string_view from, std::string_view to) {
  const Dialect& dialect = engine_named(engine);
  return judge_type_change(type_named(from, dialect), type_named(to, dialect), dialect);
}

std::string verdict_of(const TypeChange& change) {
  return fmt::format("{} {}", to_string(change.values), to_string(change.method));
}

TEST_CASE("a type change has an answer for its values and one for the engine") {
  struct Pair {
    std::string_view engine;
    std::string_view from;
    std::string_view to;
    std::string_view verdict;
    std::string_view witness;
  };
  for (const Pair& pair : std::initializer_list<Pair>{
           // One type under two spellings.
           {"postgres", "int4", "INTEGER", "same none"},
           {"postgres", "timestamp", "timestamp without time zone", "same none"},
           {"postgres", "int[][]", "int[3]", "same none"},
           {"duckdb", "TEXT", "VARCHAR", "same none"},
           {"duckdb", "STRUCT(a INT, b INT)", "STRUCT(B INT, a INT)", "same none"},
           {"bigquery", "INTEGER", "INT64", "same none"},
           {"snowflake", "INT", "NUMBER(38,0)", "same none"},
           // Default parameters.
           {"postgres", "VARCHAR(500)", "VARCHAR", "lossless in_place"},
           {"snowflake", "VARCHAR(500)", "VARCHAR", "lossless in_place"},
           {"redshift", "VARCHAR(500)", "VARCHAR", "lossy copy", "REPEAT('x', 257)"},
           {"snowflake", "DECIMAL", "DECIMAL(38,0)", "same none"},
           {"redshift", "DECIMAL", "DECIMAL(18,0)", "same none"},
           {"duckdb", "DECIMAL", "DECIMAL(18,3)", "same none"},
           {"postgres", "DECIMAL(38,9)", "DECIMAL", "lossless in_place"},
           // Whether the values fit, and whether the engine takes the change.
           {"postgres", "DECIMAL(10,2)", "DECIMAL(14,2)", "lossless in_place"},
           {"snowflake", "DECIMAL(10,2)", "DECIMAL(14,2)", "lossless in_place"},
           {"redshift", "DECIMAL(10,2)", "DECIMAL(14,2)", "lossless copy"},
           {"redshift", "VARCHAR(10)", "VARCHAR(20)", "lossless in_place"},
           {"snowflake", "NUMBER(12,2)", "NUMBER(12,0)", "lossy copy", "0.1"},
           {"snowflake", "NUMBER(12,2)", "NUMBER(14,4)", "lossless copy"},
           {"postgres", "DECIMAL(10,2)", "DECIMAL(10,4)", "lossy in_place", "99999999.99"},
           {"postgres", "DECIMAL(18,0)", "BIGINT", "lossy in_place", "'NaN'"},
           {"postgres", "INT", "DATE", "unknown drop_add"},
           {"bigquery", "INT64", "FLOAT64", "lossy in_place", "9007199254740993"},
           {"bigquery", "INT64", "NUMERIC", "lossless in_place"},
           {"bigquery", "DATE", "DATETIME", "lossless copy"},
           {"databricks", "INT", "DECIMAL(10,0)", "lossless in_place"},
           {"databricks", "BIGINT", "DECIMAL(19,0)", "lossless copy"},
           {"spark", "INT", "BIGINT", "lossless rebuild"},
           {"trino", "INT", "BIGINT", "lossless in_place"},
           {"trino", "ARRAY(INT)", "ARRAY(BIGINT)", "lossless copy"},
           {"sqlite", "INTEGER", "TEXT", "lossless rebuild"},
           {"fabric", "INT", "BIGINT", "lossless copy"},
           {"risingwave", "INT", "BIGINT", "lossless rebuild"},
           // Characters, bytes and repertoires.
           {"mysql", "VARCHAR(100)", "TINYTEXT", "lossy copy", "REPEAT('😀', 64)"},
           {"mysql", "VARCHAR(9) CHARACTER SET utf8mb4", "VARCHAR(9) CHARACTER SET latin1", "lossy copy", "'😀'"},
           {"mysql", "VARCHAR(9) CHARACTER SET latin1", "VARCHAR(9) CHARACTER SET utf8mb4", "lossless in_place"},
           {"tsql", "NVARCHAR(10)", "VARCHAR(100)", "lossy copy", "'😀'"},
           {"tsql", "VARCHAR(10)", "NVARCHAR(10)", "lossless in_place"},
           {"tsql", "DECIMAL(19,4)", "MONEY", "lossy copy", "999999999999999.9999"},
           {"postgres", "INT", "VARCHAR(11)", "lossless in_place"},
           {"postgres", "INT", "VARCHAR(10)", "lossy in_place", "-2147483648"},
           // Times.
           {"postgres", "DATE", "TIMESTAMP", "lossless in_place"},
           {"duckdb", "DATE", "TIMESTAMP_NS", "lossy in_place", "'9999-12-31'"},
           {"mysql", "YEAR(4)", "YEAR", "same none"},
           {"mysql", "SET('a')", "SET('a', 'b')", "lossless in_place"},
           {"mysql", "DATETIME", "TIMESTAMP", "lossy copy", "'9999-12-31 23:59:59'"},
           {"tsql", "DATE", "DATETIME", "lossy copy", "'0001-01-01'"},
           {"snowflake", "TIMESTAMP_TZ", "TIMESTAMP_NTZ", "lossy copy", "'2024-01-02 03:04:05+05:30'"},
           {"clickhouse", "Nullable(Int32)", "Int64", "lossy rebuild", "NULL"},
           {"duckdb", "ENUM('a', 'b')", "ENUM('a', 'c', 'b')", "lossless in_place"},
           {"duckdb", "ENUM('a', 'b')", "ENUM('a')", "lossy in_place", "'b'"},
       }) {
    INFO(pair.engine, ": ", pair.from, " to ", pair.to);
    const TypeChange change = judged(pair.engine, pair.from, pair.to);
    CHECK(verdict_of(change) == pair.verdict);
    CHECK(change.witness == pair.witness);
  }
}

TEST_CASE("a change names its hazards") {
  using Words = std::vector<std::string_view>;
  CHECK(to_strings(judged("postgres", "TIMESTAMP", "TIMESTAMPTZ").hazards) ==
        Words{"assumes_utc", "rewrites_table", "locks_table"});
  CHECK(to_strings(judged("postgres", "VARCHAR(5)", "TEXT").hazards) == Words{"locks_table"});
  CHECK(to_strings(judged("snowflake", "DATE", "TIMESTAMP").hazards) == Words{"rewrites_table", "not_atomic"});
}

TEST_CASE("on every engine, widening and a scalar to a long text are safe, and the way back is not") {
  for (const Dialect& dialect : dialects()) {
    const DataType text = make_type(TypeKind::Text, dialect);
    for (const detail::TypeFacts& row : dialect.types().types) {
      const bool scalar =
          (detail::family_of(row.kind) & detail::type_family::Scalars & ~detail::type_family::Texts) != 0;
      if (!scalar || row.has(detail::type_trait::ShortText)) continue;
      INFO(dialect.name, " ", row.name());
      const DataType type = type_named(row.name(), dialect);
      CHECK_FALSE(judge_type_change(type, text, dialect).destructive());
      CHECK(judge_type_change(text, type, dialect).destructive());
    }
    CAPTURE(dialect.name);
    CHECK_FALSE(judge_type_change(make_type(TypeKind::Int16, dialect), make_type(TypeKind::Int64, dialect), dialect)
                    .destructive());
    CHECK_FALSE(judge_type_change(make_type(TypeKind::Date, dialect), make_type(TypeKind::Timestamp, dialect), dialect)
                    .destructive());
  }
}

TEST_CASE("`types` explains one change") {
  const Outcome json = run_cli({"types", "DECIMAL(10,2)", "DECIMAL(10,4)", "--to", "postgres", "--format", "json"});
  CHECK(json.code == 0);
  for (const char* field : {R"x("from": "DECIMAL(10, 2)")x", R"("values": "lossy")", R"("method": "in_place")",
                            R"("destructive": true)", R"("witness": "99999999.99")"}) {
    CHECK(holds(json.out, field));
  }
  CHECK(
      run_cli({"types", "INT", "BIGINT", "--to", "redshift", "--in-place-only"}).out ==
      "INTEGER to BIGINT on redshift: destructive\n  values:  lossless\n  method:  drop_add\n  hazards: locks_table\n");
  CHECK(holds(run_cli({"types", "INTEGR", "BIGINT"}).err, "did you mean 'INTEGER'?"));
  CHECK(run_cli({"types", "DECIMAL(10,", "INT"}).code == 2);
  CHECK(holds(run_cli({"types", "DECIMAL(10,x)", "BIGINT"}).out, "values:  unknown"));
  CHECK(holds(run_cli({"types", "DECIMAL(50,2)", "INT"}).err, "at most 38"));
  CHECK(holds(run_cli({"types", "VARCHAR", "UUID", "--to", "athena"}).err, "athena cannot store UUID"));
}

// An extra: the proof on the engines themselves is every_pair_test.cpp.
TEST_CASE("the verdicts agree with recorded measurements of many more pairs") {
  std::vector<std::string> too_cautious;
  for (const std::string_view engine : {"duckdb", "postgres", "mysql", "clickhouse"}) {
    const std::optional<std::string> path = shared_path(fmt::format("types/{}.tsv", engine));
    if (!path) return;
    const Dialect& dialect = engine_named(engine);
    std::istringstream lines(read_file(*path));
    std::string line;
    std::getline(lines, line);
    while (std::getline(lines, line)) {
      std::istringstream cells(line);
      std::array<std::string, 5> cell;
      for (std::string& text : cell) std::getline(cells, text, '\t');
      const auto& [from_text, to_text, alter, values, witness] = cell;
      INFO(engine, ": ", line);
      const DataType from = type_named(from_text, dialect);
      const DataType to = type_named(to_text, dialect);
      const TypeChange change = judge_type_change(from, to, dialect);
      if (values != "lossless") {
        const bool far_date =
            from.kind == TypeKind::Date && (holds(witness, " BC") || witness.find('-') > 5) && !witness.empty();
        if (!far_date) CHECK(change.destructive());
        continue;
      }
      const auto within = [&](unsigned set) {
        return (detail::family_of(from.kind) & set) != 0 && (detail::family_of(to.kind) & set) != 0;
      };
      if (within(detail::type_family::Numbers) || within(detail::type_family::Moments | detail::type_family::Times) ||
          is_text(to.kind)) {
        if (change.destructive()) too_cautious.push_back(fmt::format("{}: {} to {}", engine, from_text, to_text));
      }
    }
  }
  check_known_failures("lossless_called_destructive", too_cautious);
}

/// One engine's table for the docs: a row for each old type, with the new types that are safe by each method.
std::string change_table(const Dialect& dialect) {
  std::vector<DataType> types;
  const auto add = [&](TypeKind kind, std::optional<std::int64_t> size = {}, std::optional<std::int64_t> scale = {}) {
    DataType type = make_type(kind, dialect, size, scale);
    type.nullable = !dialect.types().explicit_nulls;
    if (type.known() && std::find(types.begin(), types.end(), type) == types.end()) types.push_back(type);
  };
  add(TypeKind::Int32);
  add(TypeKind::Int64);
  add(TypeKind::Decimal, 10, 2);
  add(TypeKind::Decimal, 14, 2);
  add(TypeKind::Decimal, 14, 4);
  add(TypeKind::Float64);
  add(TypeKind::Text, 10);
  add(TypeKind::Text);
  add(TypeKind::Date);
  add(TypeKind::Timestamp, 6);
  add(TypeKind::TimestampTz, 6);
  std::vector<std::string> lines{"| from |", "|---|"};
  for (const DataType& from : types) lines.push_back(fmt::format("| `{}` |", type_text(from, dialect)));
  for (const auto& [method, heading] :
       {std::pair{ChangeMethod::InPlace, "in place"}, std::pair{ChangeMethod::Copy, "by a copy"},
        std::pair{ChangeMethod::Rebuild, "by a rebuild"}}) {
    std::vector<std::string> cells(types.size());
    for (std::size_t i = 0; i < types.size(); ++i) {
      for (const DataType& to : types) {
        const TypeChange change = judge_type_change(types[i], to, dialect);
        const ChangeMethod made = change.method == ChangeMethod::None ? ChangeMethod::InPlace : change.method;
        if (to != types[i] && made == method && !change.destructive())
          cells[i] += fmt::format("{} `{}`", cells[i].empty() ? "" : ",", type_text(to, dialect));
      }
    }
    if (cells == std::vector<std::string>(types.size())) continue;
    lines[0] += fmt::format(" {} |", heading);
    lines[1] += "---|";
    for (std::size_t i = 0; i < types.size(); ++i) lines[i + 2] += cells[i] + " |";
  }
  std::string table;
  for (const std::string& line : lines) table += line + "\n";
  return table;
}

TEST_CASE("the docs' table of type changes is what the rules give") {
  std::string page = R"(# Safe type changes

Find your engine, then the column's present type. Its row lists the types that it can become without losing a value, by
[how the change is made](schema-changes.md#changing-a-type). Any other change between the types in a table is destructive.

`sql-rewrite types FROM TO --to ENGINE` explains any pair. `tools/dev test --update` generates this page from the rules.
)";
  for (const Dialect& dialect : dialects()) page += fmt::format("\n## {}\n\n{}", dialect.name, change_table(dialect));
  const std::string path = repository_path("docs/type-changes.md");
  if (std::getenv("SQL_REWRITE_UPDATE_GOLDEN") != nullptr) tool::replace_file(path, page);
  CHECK(read_file(path) == page);
}

}  // namespace
}  // namespace sqlrewrite::test
