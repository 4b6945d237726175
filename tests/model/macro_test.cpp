#include <sqlrewrite/build.hpp>
#include <sqlrewrite/type_system.hpp>

#include "reading.hpp"
#include "support/golden.hpp"

namespace sqlrewrite::test {
namespace {

ModelContext macro_context() {
  ModelContext context{.times = {parse_instant("2024-03-05 14:30:00.5")}};
  for (const auto& [name, value] : {std::pair{"schema", "shop"},
                                    {"region", "eu"},
                                    {"kind", "FULL"},
                                    {"size", "10"},
                                    {"debt", "-5"},
                                    {"source", "lake.raw"},
                                    {"source_table", "raw.items"},
                                    {"quote", "it's -- fine"}}) {
    context.variables[name] = Variable::scalar(value);
  }
  context.variables["kinds"] = {Variable::Kind::List, {}, {Variable::scalar("web"), Variable::scalar("shop")}};
  context.jinja_macros.emplace_back("{% macro shout(text) -%} UPPER('{{ text }}') {%- endmacro %}");
  return context;
}

Model with_macros(const std::string& body) { return model_of("MODEL (name t); " + body, macro_context()); }
std::string in_jinja(const std::string& body) { return "JINJA_QUERY_BEGIN; " + body + " JINJA_END;"; }
std::string why_opaque(const std::string& body) { return with_macros(body).opaque.value().message; }

}  // namespace

TEST_CASE("macros expand") {
  const Dialect& duckdb = *find_dialect("duckdb");
  const DataType number = make_type(TypeKind::Int32, duckdb);
  const DataType text = make_type(TypeKind::Text, duckdb);
  Catalog catalog;
  catalog.add({{{"raw"}, {"a"}}, {{{"id"}, number}, {{"name"}, text}, {{"code"}, text}}, &duckdb});
  catalog.add({{{"raw"}, {"b"}}, {{{"code"}, number}, {{"name"}, text}, {{"id"}, number}}, &duckdb});
  ModelContext context = macro_context();
  context.catalog = &catalog;

  for (const Golden& golden : read_goldens("macro")) {
    const auto models = read_models(std::make_shared<const SourceFile>(SourceFile{golden.path, golden.input}), context);
    const std::string problem = models ? "" : describe(models.diagnostics.back());
    REQUIRE_MESSAGE(models.value.has_value(), problem);
    std::vector<GoldenSection> outputs;
    for (const Model& model : *models) {
      const std::string opaque = model.opaque ? describe(*model.opaque) : "";
      REQUIRE(opaque == "");
      std::string script;
      for (const Refs part : {model.statements_before, Refs(&model.query, 1), model.statements_after}) {
        for (Ref statement : part) script += print(statement, *model.dialect, {Layout::Pretty, {}, true}) + '\n';
      }
      outputs.push_back({model.label + ' ' + std::string(to_string(model.kind)), script});
    }
    check_golden(golden, outputs);
  }
}

TEST_CASE("macros work in every dialect") {
  for (const Dialect& dialect : dialects()) {
    INFO(dialect.name);
    const Model model = model_of(
        "MODEL (name t, kind SCD_TYPE_2 (unique_key [a, b])); SELECT @EACH([a, b], x -> x AS c_@x), @start_date AS d,"
        " @end_dt AS e, @SAFE_DIV(a, b) AS k FROM s WHERE ds <= @end_ds",
        {.dialect = &dialect, .times = {std::nullopt}});
    const std::string opaque = model.opaque ? describe(*model.opaque) : "";
    REQUIRE(opaque == "");
    CHECK(print(model.query, dialect).starts_with("SELECT a AS c_a, b AS c_b, "));
    CHECK(model.uses_clock);
    CHECK(contains(model.query, is_execution_clock));
  }
}

TEST_CASE("a variable's value stays a value or a name") {
  ModelContext context;
  context.variables["x"] = Variable::scalar("a\"; DROP TABLE t --'");
  const Model model = model_of("MODEL (name t); SELECT @x AS c_@x FROM @x", context);
  CHECK(print(model.query, *model.dialect) ==
        R"(SELECT 'a"; DROP TABLE t --''' AS "c_a""; DROP TABLE t --'" FROM "a""; DROP TABLE t --'")");
}

TEST_CASE("a value is fitted to its place") {
  const Model model = with_macros("@DEF(money, 'DECIMAL(9, 2)'); SELECT CAST(a AS @money) FROM t WHERE b IN (@kinds)");
  CHECK(print(model.query, *model.dialect) == "SELECT CAST(a AS DECIMAL(9, 2)) FROM t WHERE b IN ('web', 'shop')");
  CHECK(is<Type>(model_of_kind("SCD_TYPE_2 (unique_key id, time_data_type 'TIMESTAMPTZ')").history.time_data_type));
}

TEST_CASE("what needs Python, or a value that is not given, makes a model opaque") {
  CHECK(why_opaque("SELECT @mine(1)") == "@mine is not a built-in macro, and Python macros are never run");
  CHECK(why_opaque("SELECT @regoin") == "the variable @regoin has no value");
  CHECK(with_macros("SELECT @regoin").opaque->hint == "did you mean 'region'?");
  CHECK(why_opaque("SELECT @IF(a > 1, 1, 2)") == "this cannot be evaluated before the query runs");
  CHECK(why_opaque("@UNION(raw.a, raw.b)") == "@UNION needs the columns of raw.a");
  CHECK(why_opaque(in_jinja("SELECT {{ ref('a') }}")) == "the Jinja name 'ref' is not known, and Python is never run");
  CHECK(why_opaque(in_jinja("SELECT {{ var('missing') }}")) == "this has no value");
  CHECK(why_opaque(in_jinja("{% include 'a' %}")) == "the Jinja tag 'include' is not supported here");
  CHECK_FALSE(with_macros("SELECT @IF(FALSE, @mine(1), 2)").opaque.has_value());
}

TEST_CASE("an opaque model keeps an outline only if its columns are certain") {
  CHECK(with_macros("SELECT a, @mine(a) AS b FROM s WHERE @other(a)").outline != nullptr);
  CHECK(with_macros("SELECT a FROM s; @grant(t)").outline != nullptr);
  CHECK(with_macros("SELECT a, @mine(a) FROM s").outline == nullptr);
  CHECK(with_macros("SELECT * FROM @mine(a)").outline == nullptr);
  CHECK(with_macros("SELECT 1 AS a_@missing").outline == nullptr);
  CHECK(with_macros("SELECT @mine(a) FROM s").reads.size() == 1);
}

TEST_CASE("an unknown variable in the header does not hide that a model keeps rows") {
  const Model model = model_of("MODEL (name @where.t, kind SCD_TYPE_2 (unique_key id)); SELECT id FROM s");
  CHECK(model.opaque.value().message == "the variable @where has no value");
  CHECK((model.is_history() && model.forward_only));
  CHECK(model.query == nullptr);
  CHECK(model.outline != nullptr);
  CHECK(model_of("MODEL (kind @which); SELECT 1").kind == ModelKind::Custom);
}

TEST_CASE("a macro that is used wrongly is an error") {
  const auto error = [](const std::string& body) { return error_of("MODEL (name t); " + body); };
  CHECK(error("SELECT @SAFE_DIV(1)") == "@SAFE_DIV needs the argument 'denominator'");
  CHECK(error("SELECT @STAR(t, exclud := [a])") == "@STAR has no argument 'exclud'");
  CHECK(error("SELECT @EACH([1], 2)") == "expected a function, such as x -> x + 1");
  CHECK(error("SELECT 1 + @EACH([1, 2], x -> x)") == "this macro gives a list, where one value must stand");
  CHECK(error("SELECT 1 + @IF(FALSE, 1)") == "this macro gives nothing, where a value must stand");
  CHECK(error("SELECT @IF(FALSE, 1)") == "its macros leave this SELECT with no columns");
  CHECK(error("SELECT @EVAL(1 % 0)") == "this macro arithmetic overflows or divides by zero");
}

TEST_CASE("expansion has limits") {
  const std::string too_deep = "the expansion nests deeper than the limit of 100 levels";
  const std::string too_large = "the expansion exceeds the limit of 5000000 nodes";
  CHECK(error_of("MODEL (name t); @DEF(f, x -> @f(x)); SELECT @f(1)") == too_deep);
  CHECK(error_of("MODEL (name t); " + in_jinja("{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}")) == too_deep);
  CHECK(error_of("MODEL (name t); " + in_jinja("{{ range(99999999999) }}")) == too_large);
  std::string texts = "MODEL (name t); @DEF(a, 'text');";
  for (int i = 0; i < 64; ++i) texts += "@DEF(a, @'@a@a');";
  CHECK(error_of(texts + "SELECT @a") == too_large);
  std::string trees = "MODEL (name t); @DEF(a, '" + std::string(1000, 'x') + "');";
  for (int i = 0; i < 64; ++i) trees += "@DEF(a, @a || @a);";
  CHECK(error_of(trees + "SELECT @a") == too_large);
}

}  // namespace sqlrewrite::test
