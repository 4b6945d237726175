#include <sqlrewrite/graph.hpp>

#include "reading.hpp"

namespace sqlrewrite::test {
namespace {

std::vector<Model> models_of(std::initializer_list<std::pair<std::string, std::string>> headers_and_sources) {
  std::vector<Model> models;
  for (const auto& [header, from] : headers_and_sources)
    models.push_back(model_of("MODEL (name " + header + "); SELECT * FROM " + from));
  return models;
}

std::string labels_of(const ModelGraph& graph, ModelGraph::Indices indices) {
  std::string labels;
  for (const auto index : indices) labels += (labels.empty() ? "" : " ") + graph.models()[index].label;
  return labels;
}

/// The labels that it selects, or the error with its column.
std::string selected_by(const std::string& selector) {
  const std::vector<Model> models = models_of({{"s.a, tags core", "raw"},
                                               {"s.b", "s.a"},
                                               {"s.c, tags (core, pii)", "s.b"},
                                               {"t.d", "s.a"},
                                               {R"(t."e ""&")", "raw"}});
  const ModelGraph graph(models);
  const auto selected = select_models(graph, {&selector, 1});
  if (!selected) {
    const Diagnostic& error = selected.diagnostics.back();
    return std::to_string(error.span.begin + 1) + ": " + error.message + (error.hint.empty() ? "" : "; " + error.hint);
  }
  std::vector<ModelGraph::Index> indices;
  for (const auto index : graph.order()) {
    if ((*selected)[index]) indices.push_back(index);
  }
  return labels_of(graph, indices);
}

}  // namespace

TEST_CASE("a CTE hides a table only where it is in scope") {
  const auto reads = [](const std::string& query) {
    const Model model = model_of(query);
    return sql_of(model, model.reads);
  };
  CHECK(reads("WITH a AS (SELECT * FROM a), b AS (SELECT * FROM A) SELECT * FROM b, s.b") == "a; s.b");
  CHECK(reads("WITH RECURSIVE a AS (SELECT 1 FROM t UNION ALL SELECT 1 FROM a) SELECT * FROM a") == "t");
  CHECK(reads("SELECT (WITH c AS (SELECT 1) SELECT * FROM c) FROM c WHERE x IN (SELECT x FROM d, D)") == "c; d");
}

TEST_CASE("a table is read wherever it is named") {
  const auto reads = [](const std::string& engine, const std::string& query) {
    const Model model = model_of("MODEL (name m, dialect " + engine + "); " + query);
    return sql_of(model, model.reads) + (reads_unknown_table(model) ? "?" : "");
  };
  constexpr const char* cases[][3]{
      {"postgres", "SELECT * FROM ONLY s.a, ONLY (s.b) AS x FOR UPDATE OF x", "s.a; s.b"},
      {"postgres", "SELECT * FROM (TABLE s.a) AS x UNION TABLE s.b", "s.a; s.b"},
      {"tsql", "SELECT NEXT VALUE FOR n FROM s.a (NOLOCK), s.b x (NOLOCK), f(y), CONTAINSTABLE(s.c, *, 'x')",
       "s.a; s.b; s.c"},
      {"databricks", "SELECT * FROM STREAM s.a, STREAM(s.b), table_changes('s.c', 1), f(TABLE(s.d))",
       "s.a; s.b; s.c; s.d"},
      {"snowflake", "SELECT * FROM IDENTIFIER('s.a'), TABLE('s.\"b c\"'), @stage", "s.a; s.\"b c\""},
      {"bigquery", "SELECT * FROM ML.PREDICT(MODEL s.m, TABLE s.a)", "s.a"},
      {"trino", "SELECT * FROM TABLE(exclude_columns(input => TABLE(s.a), columns => DESCRIPTOR(x)))", "s.a"},
      {"risingwave", "SELECT * FROM TUMBLE(s.a, t, INTERVAL '1' DAY)", "s.a"},
      {"duckdb", "WITH c AS (SELECT 1) SELECT * FROM query_table('s.a'), query_table('c'), 'b', 'b.csv'", "s.a; b"},
      {"clickhouse", "SELECT joinGet('s.a', 'v', 1) WHERE 1 IN s.b", "s.a; s.b"},
      {"sqlite", "WITH c AS (SELECT 1) SELECT 1 IN a, 1 IN c", "a"},
      {"snowflake", "SELECT * FROM s.a, IDENTIFIER($name)", "s.a?"},
      {"snowflake", "SELECT * FROM TABLE(TO_QUERY('SELECT 1'))", "?"},
      {"snowflake", "SELECT * FROM TABLE(FLATTEN(x))", ""},
      {"spark", "SELECT * FROM IDENTIFIER('s' || '.a')", "?"},
      {"duckdb", "SELECT * FROM query('FROM s.a')", "?"},
      {"clickhouse", "SELECT * FROM merge('s', '^a')", "?"},
      // A CTE's first operand cannot read that CTE, and engines differ on the other two rules.
      {"duckdb", "WITH RECURSIVE a AS (FROM a UNION ALL FROM a) FROM a", "a"},
      {"tsql", "WITH a AS (SELECT 1 AS n UNION ALL SELECT n FROM a) SELECT * FROM a", ""},
      {"postgres", "WITH a AS (SELECT 1 AS n UNION ALL SELECT n FROM a) SELECT * FROM a", "a"},
      {"sqlite", "WITH a AS (SELECT * FROM b), b AS (SELECT 1) SELECT * FROM a", ""},
      {"duckdb", "WITH RECURSIVE a AS (FROM b), b AS (SELECT 1) FROM a", "b"},
  };
  for (const auto& [engine, query, expected] : cases) {
    const std::string text = query;
    CAPTURE(text);
    CHECK(reads(engine, text) == expected);
  }
}

TEST_CASE("parents come first, and otherwise the order is kept") {
  const auto models = models_of(
      {{"s.c", "lake.s.B, s.c"}, {"s.x, depends_on (s.z)", "a"}, {"s.b", "s.a"}, {"s.a", "raw.a"}, {"s.z", "z"}});
  const ModelGraph graph(models);
  CHECK(labels_of(graph, graph.order()) == "s.a s.b s.c s.z s.x");
  CHECK(labels_of(graph, graph.parents(1)) == "s.z");
  CHECK(labels_of(graph, graph.children(2)) == "s.c");
  CHECK(graph.cycles().empty());
}

TEST_CASE("a cycle is named, and the models around it are still ordered") {
  const auto models = models_of({{"after", "b"}, {"a", "c, before"}, {"b", "a"}, {"c", "b"}, {"before", "raw"}});
  const ModelGraph graph(models);
  REQUIRE(graph.cycles().size() == 1);
  CHECK(labels_of(graph, graph.cycles()[0]) == "a b c");
  CHECK(labels_of(graph, graph.order()) == "before a b c after");
  CHECK(describe(graph.cycle_error(1))
            .starts_with("m.sql:1:31: error: dependency cycle: a reads c, which reads b, which reads a\n"));
}

TEST_CASE("a long chain of models needs no deep stack") {
  constexpr std::size_t length = 50'000;
  Arena arena;
  std::vector<Model> models(length, Model{.dialect = find_dialect("duckdb")});
  for (std::size_t i = 0; i < length; ++i) {
    models[i].name = arena.path({{arena.text("m" + std::to_string(i))}});
    if (i > 0) models[i - 1].reads = arena.list({arena.make(Table{models[i].name})});
  }
  CHECK(ModelGraph(models).order().front() == length - 1);
}

TEST_CASE("selectors") {
  CHECK(selected_by("S.B") == "s.b");
  CHECK(selected_by("s.*") == "s.a s.b s.c");
  CHECK(selected_by("+s.b") == "s.a s.b");
  CHECK(selected_by("s.b+") == "s.b s.c");
  CHECK(selected_by("+s.b+") == "s.a s.b s.c");
  CHECK(selected_by("tag:p*") == "s.c");
  CHECK(selected_by("s.a+ & ^tag:core") == "s.b t.d");
  CHECK(selected_by("t.d | s.* & tag:pii") == "s.c t.d");
  CHECK(selected_by("+((t.d | s.*) & tag:pii)") == "s.a s.b s.c");
  CHECK(selected_by(R"("t.e ""&")") == "t.e \"&");
}

TEST_CASE("a selector that is malformed or matches nothing is an error") {
  CHECK(selected_by("") == "1: expected a model's name, 'tag:' or '(' in this selector");
  CHECK(selected_by("s.a &") == "6: expected a model's name, 'tag:' or '(' in this selector");
  CHECK(selected_by("(s.a") == "5: expected ')' in this selector");
  CHECK(selected_by("s.a s.b") == "5: expected '&', '|' or the end in this selector");
  CHECK(selected_by("d") == "1: the selector 'd' matches no model; did you mean 't.d'?");
  CHECK(selected_by("tag:cor") == "1: the selector 'tag:cor' matches no model; did you mean 'core'?");
  for (const char opener : {'(', '^'}) {
    CHECK(selected_by(std::string(100'000, opener)) == "102: this selector nests deeper than the limit of 100 levels");
  }
}

}  // namespace sqlrewrite::test
