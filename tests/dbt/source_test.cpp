// Reading a dbt project from its own files.
#include <sqlrewrite/print.hpp>
#include <sqlrewrite/project/project.hpp>

#include "dbt/folder.hpp"

namespace sqlrewrite::test {
namespace {

project::Project read(const DbtFolder& folder, project::ProjectOptions options = {}, const std::string& part = "") {
  const std::string path = folder.path(part);
  options.keep_broken = true;
  Result<project::Project> project = project::read_project({&path, 1}, options);
  REQUIRE_MESSAGE(project, describe(project.diagnostics.back()));
  return std::move(*project);
}

const Model& model_in(const project::Project& project, std::string_view label) {
  const auto found = std::ranges::find(project.models, label, &Model::label);
  REQUIRE(found != project.models.end());
  return *found;
}

/// Without quotes; or why there is none.
std::string sql_in(const project::Project& project, std::string_view label, Ref Model::*query = &Model::query) {
  const Model& model = model_in(project, label);
  std::string sql = model.opaque ? model.opaque->message : print(model.*query, *model.dialect);
  std::erase(sql, '"');
  return sql;
}

std::string rendered(const std::string& text, const std::string& adapter = "postgres") {
  return sql_in(read(DbtFolder({{"models/m.sql", text}}, adapter)), "m");
}

}  // namespace

TEST_CASE("a model's own config wins over its YAML, and that over the project's") {
  const DbtFolder folder(
      {{"models/marts/a.sql", "select 1 as n"},
       {"models/marts/b.sql", "select 1 as n"},
       {"models/marts/c.sql", "{{ config(materialized='view', alias='other', tags='own') }} select 1 as n"},
       {"models/marts/off.sql", "{{ config(enabled=var('on', false)) }} select 1 as n"},
       {"models/marts/p.yml",
        "models: [{name: b, config: {materialized: incremental}}, {name: c, config: {materialized: incremental}}]"}},
      "postgres", "models: {shop: {+tags: all, marts: {+materialized: table, +schema: marts}}}");
  const project::Project project = read(folder);
  CHECK(project.models.size() == 3);
  CHECK(model_in(project, "a").kind == ModelKind::Full);
  CHECK(model_in(project, "b").kind == ModelKind::IncrementalUnmanaged);
  const Model& own = model_in(project, "c");
  CHECK(own.kind == ModelKind::View);
  CHECK(print(own.name, *own.dialect) == R"("main_marts"."other")");
  CHECK(own.tags == std::vector<std::string>{"all", "own"});
  CHECK(read(folder, {.variables = {{"on", "true"}}}).models.size() == 4);
}

TEST_CASE("versions, snapshots in both forms, and the project's own schema names") {
  const DbtFolder folder(
      {{"models/t_v1.sql", "select 1 as n"},
       {"models/t_v2.sql", "select 2 as n"},
       {"models/m.sql", "select * from {{ ref('t') }}, {{ ref('t', v=2) }}, {{ ref('old') }}, {{ ref('new') }}"},
       {"models/p.yml",
        "models: [{name: t, latest_version: 1, versions: [{v: 1}, {v: 2}]}]\nsnapshots:\n"
        "  - {name: new, relation: \"source('raw', 'events')\", config: {schema: past, unique_key: id, strategy: "
        "check, check_cols: all}}"},
       {"snapshots/s.sql",
        "{% snapshot old %}{{ config(target_schema='kept', unique_key='id', strategy='timestamp', updated_at='seen') "
        "}} select 1 as id {% endsnapshot %}"},
       {"macros/names.sql", "{% macro generate_schema_name(name, node) %}{{ name or target.schema }}{% endmacro %}"}},
      "postgres");
  const project::Project project = read(folder);
  CHECK(sql_in(project, "m") == "SELECT * FROM main.t_v1, main.t_v2, kept.old, past.new");
  CHECK(model_in(project, "old").kind == ModelKind::HistoryByTime);
  CHECK(sql_in(project, "new") == "SELECT * FROM main.events");
}

TEST_CASE("dispatch takes the project's form of a package's macro, and then the adapter's") {
  const DbtFolder folder(
      {{"packages.yml", "packages: [{package: some/tools}]"},
       {"dbt_packages/tools/dbt_project.yml", "name: tools\nvars: {step: 1, own: 5}"},
       {"dbt_packages/tools/models/theirs.sql", "select {{ var('step') }} + {{ var('own') }} as n"},
       {"dbt_packages/tools/macros/m.sql",
        "{% macro a() %}{{ adapter.dispatch('a', 'tools')() }}{% endmacro %}{% macro default__a() %}1{% endmacro %}{% "
        "macro postgres__a() %}2{% endmacro %}"
        "{% macro b() %}{{ adapter.dispatch('b', 'tools')() }}{% endmacro %}{% macro postgres__b() %}3{% endmacro %}"},
       {"macros/m.sql", "{% macro default__b() %}4{% endmacro %}"},
       {"models/m.sql", "select {{ tools.a() }} as a, {{ tools.b() }} as b"}},
      "postgres", "vars: {tools: {step: 7}}");
  const project::Project project = read(folder);
  CHECK(sql_in(project, "m") == "SELECT 2 AS a, 4 AS b");
  CHECK(sql_in(project, "theirs") == "SELECT 7 + 5 AS n");
}

TEST_CASE("a package that is not installed makes opaque the models that may use it") {
  const DbtFolder folder({{"packages.yml", "packages: [{package: some/tools}]"},
                          {"models/m.sql", "select 1 as a {% if tools is defined %}, 2 as b{% endif %}"},
                          {"models/plain.sql", "select 1 as a"}},
                         "postgres");
  CHECK(mentions(sql_in(read(folder), "m"), "dbt deps"));
  CHECK(sql_in(read(folder), "plain") == "SELECT 1 AS a");
}

TEST_CASE("dbt's own macros follow the adapter") {
  const std::string model = "select {{ dbt.hash('a') }} as h, cast(a as {{ dbt.type_string() }}) as t";
  CHECK(rendered(model) == "SELECT md5(CAST(a AS TEXT)) AS h, CAST(a AS TEXT) AS t");
  CHECK(rendered(model, "bigquery") == "SELECT to_hex(md5(CAST(a AS STRING))) AS h, CAST(a AS STRING) AS t");
  CHECK(mentions(rendered("select {{ dbt.listagg('a') }} as n", "spark"), "is not known here"));
}

TEST_CASE("is_incremental() is rendered both ways, and ephemeral parents come first") {
  const DbtFolder folder({{"models/a.sql", "{{ config(materialized='ephemeral') }} select 1 as n"},
                          {"models/b.sql", "{{ config(materialized='ephemeral') }} select n from {{ ref('a') }}"},
                          {"models/m.sql",
                           "{{ config(materialized='incremental') }} with own as (select n from {{ ref('b') }}) "
                           "select n from own {% if is_incremental() %} where n > 1 {% endif %}"}},
                         "postgres");
  const project::Project project = read(folder);
  const std::string first =
      "WITH __dbt__cte__a AS (SELECT 1 AS n), __dbt__cte__b AS (SELECT n FROM __dbt__cte__a), "
      "own AS (SELECT n FROM __dbt__cte__b) SELECT n FROM own";
  CHECK(sql_in(project, "m", &Model::creating_query) == first);
  CHECK(sql_in(project, "m") == first + " WHERE n > 1");
}

TEST_CASE("a macro gets a table's columns by inference, and never rows") {
  const std::string names =
      "select {{ adapter.get_columns_in_relation(@) | map(attribute='name') | reject('eq', 'fax') | join(', ') }} from "
      "t";
  const auto of = [&](const std::string& table) { return std::string(names).replace(names.find('@'), 1, table); };
  const DbtFolder folder({{"seeds/rates.csv", "id,fax,day\n1,2,2024-01-01\n"},
                          {"models/a.sql", "select *, 1 as more from {{ ref('rates') }}"},
                          {"models/b.sql", of("ref('a')")},
                          {"models/c.sql", of("source('raw', 'events')")},
                          {"models/d.sql", "select {{ run_query('select 1').rows[0][0] if execute }} as n"}},
                         "postgres");
  const project::Project project = read(folder);
  CHECK(sql_in(project, "b") == "SELECT id, day, more FROM t");
  CHECK(mentions(sql_in(project, "c"), "columns of main.events, which are not known"));
  CHECK(mentions(sql_in(project, "d"), "needs rows"));
  const auto tables =
      std::make_shared<const SourceFile>(SourceFile{"tables.sql", "CREATE TABLE main.events (x INT, fax TEXT);"});
  CHECK(sql_in(read(folder, {.schemas = {tables}}), "c") == "SELECT x FROM t");
}

TEST_CASE("an error is placed in the model's own file") {
  const auto error_in = [](const std::string& text) {
    const DbtFolder folder({{"models/m.sql", text},
                            {"models/a.sql", "select 1 as n"},
                            {"macros/m.sql", "{% macro long() %}1\n\n\n{% endmacro %}"}},
                           "postgres");
    const Outcome outcome = folder("render");
    CHECK(outcome.code == 2);
    return outcome.err;
  };
  CHECK(mentions(error_in("{{ config(tags='a') }}\r\nselect {{ long() }} as a,\r\n  nope from {{ ref('a') }}"),
                 "models/m.sql:3:3: error"));
  CHECK(mentions(error_in("select 1 as n\nfrom {{ ref('nope') }}"), "models/m.sql:2:9: error"));
}

TEST_CASE("a path inside the project names its models, and the rest is read for them") {
  const DbtFolder folder({{"models/a.sql", "select 1 as n"}, {"models/marts/b.sql", "select * from {{ ref('a') }}"}},
                         "postgres");
  const project::Project project = read(folder, {}, "models/marts");
  CHECK(project.named == 1);
  CHECK(project.models.at(0).label == "b");
  CHECK(project.models.size() == 2);
}

TEST_CASE("a profile that is named and not there stops a load") {
  const DbtFolder folder({{"models/m.sql", "select 1 as n"}, {"dbt_project.yml", "name: shop\nprofile: shopp"}},
                         "postgres");
  CHECK(mentions(folder("render", {"--from", "postgres"}).err, "has no profile 'shopp'"));
  CHECK(folder("columns", {"--from", "postgres"}).code == 0);
}

TEST_CASE("diff compares a table with one model of a project") {
  const DbtFolder folder(
      {{"models/a.sql", "select 1 as n, 2 as more"}, {"models/m.sql", "select * from {{ ref('a') }}"}}, "postgres");
  const Outcome outcome = run_cli(
      {"diff", folder.write("m.ddl", "CREATE TABLE main.m (n INT)"), folder.path("models/m.sql"), "--to", "postgres"});
  CHECK_MESSAGE(mentions(outcome.out, "ADD COLUMN more INT"), outcome.err);
}

TEST_CASE("a setting is obeyed, harmless, or stops the load") {
  const auto refusal = [](const std::string& config, const std::string& adapter, DbtFolder::Files more = {}) {
    more.push_back({"models/m.sql", "{{ config(" + config + ") }} select 1 as id"});
    const project::Project project = read(DbtFolder(more, adapter));
    const Diagnostic* reason = model_in(project, "m").blocked();
    return reason != nullptr ? reason->message : "";
  };
  CHECK(refusal("query_tag='a', meta={'owner': 'b'}, file_format='delta'", "snowflake").empty());
  CHECK(mentions(refusal("secure=true", "snowflake"), "'secure' is not obeyed"));
  CHECK(refusal("secure=true", "postgres").empty());
  CHECK(mentions(refusal("our_own=1", "postgres"), "'our_own' is not known"));
  CHECK(refusal("our_own=1", "postgres", {{"sql-rewrite.yaml", "ignore_settings: [our_own]"}}).empty());
  CHECK(mentions(refusal("materialized='incremental', incremental_strategy='insert_new'", "postgres"),
                 "not known on postgres"));
  CHECK(mentions(refusal("post_hook='{{ graph.nodes }}'", "postgres"), "'post-hook' cannot be run"));
  CHECK(mentions(refusal("grants={'select': ['a']}", "snowflake"), "'grants'"));
  CHECK(mentions(refusal("materialized='table'", "postgres",
                         {{"macros/t.sql", "{% materialization table, default %}{% endmaterialization %}"}}),
                 "its own materialization table"));
}

TEST_CASE("insert_overwrite means what each adapter takes it for") {
  const auto script = [](const std::string& adapter, const std::string& more) {
    return DbtFolder({{"models/m.sql", "{{ config(materialized='incremental', incremental_strategy='insert_overwrite'" +
                                           more + ") }} select 1 as n"}},
                     adapter)("render");
  };
  CHECK(mentions(script("athena", "").out, "INCREMENTAL_UNMANAGED"));
  CHECK(script("bigquery", "").code == 2);
  CHECK(mentions(
      script("bigquery",
             ", partition_by={'field': 'n', 'data_type': 'int64', 'range': {'start': 0, 'end': 9, 'interval': 3}}")
          .out,
      "PARTITION BY RANGE_BUCKET(n, GENERATE_ARRAY(0, 9, 3))"));
}

}  // namespace sqlrewrite::test
