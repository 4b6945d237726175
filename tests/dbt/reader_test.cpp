#include <sqlrewrite/print.hpp>

#include "dbt/project.hpp"
#include "project/dbt/project.hpp"

namespace sqlrewrite::test {
namespace {

Result<project::DbtProject> read_manifest(const std::string& path) {
  project::DiskFiles disk;
  return project::read_dbt_manifest(path, {.files = &disk});
}

Model read_one(const Json& node, const std::string& adapter = "postgres") {
  const TempFolder folder;
  const auto project = read_manifest(folder.write("manifest.json", dbt_manifest(adapter, {node}).dump()));
  REQUIRE(project);
  return project->models.at(0);
}

Model configured(const std::string& config, const std::string& adapter = "postgres") {
  return read_one(dbt_node("m", "select 1 as id", config), adapter);
}

std::string sql_of(const Model& model, Refs nodes) {
  std::string text;
  for (const Ref node : nodes) text += print(node, *model.dialect) + ";";
  return text;
}

std::string error_of(const std::string& text) {
  const TempFolder folder;
  const auto project = read_manifest(folder.write("manifest.json", text));
  REQUIRE_FALSE(project);
  return describe(project.diagnostics.back());
}

}  // namespace

TEST_CASE("a manifest may hold what Python writes and JSON lacks") {
  const TempFolder folder;
  const std::string whole = dbt_manifest("postgres", {dbt_node("m", "select 'é€😀' as id", "{}")}).dump(-1, ' ', true);
  const auto read = read_manifest(folder.write("manifest.json", R"({"odd": [NaN, -Infinity], )" + whole.substr(1)));
  REQUIRE(read);
  CHECK(print(read->models.at(0).query, *read->dialect) == "SELECT 'é€😀' AS id");
  CHECK(mentions(error_of(std::string(100000, '[')), "this is not JSON"));
}

TEST_CASE("a cut or foreign file is named for what it is") {
  const std::string whole = dbt_manifest("postgres", {dbt_node("m", "select 1", "{}")}).dump();
  CHECK(mentions(error_of(whole.substr(0, whole.size() - 30)), "the file is cut short"));
  CHECK(mentions(error_of("{\n  nodes: 1}"), "manifest.json:2:3: error: this is not JSON"));
  CHECK(mentions(error_of("[1, 2]"), "not a dbt manifest"));
  CHECK(mentions(error_of(R"({"name": "a-package"})"), "no metadata.dbt_schema_version"));
  const auto with_schema = [](const std::string& end) {
    return R"({"metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/)" + end + R"("}, "nodes": {}})";
  };
  CHECK(mentions(error_of(with_schema("run-results/v6.json")), "this is dbt's run-results file"));
  CHECK(mentions(error_of(with_schema("manifest/v3.json")), "only v4 to v12 and v20"));
  CHECK(mentions(error_of(dbt_manifest("oracle", {}).dump()), "--from"));
}

TEST_CASE("materializations and strategies become kinds") {
  CHECK(configured(R"({"materialized": "table"})").kind == ModelKind::Full);
  CHECK(configured(R"({"materialized": "ephemeral"})").kind == ModelKind::Embedded);
  CHECK(configured(R"({"materialized": "our_own"})").kind == ModelKind::Custom);
  CHECK(configured(R"({"materialized": "incremental"})").kind == ModelKind::IncrementalUnmanaged);
  CHECK(configured(R"({"materialized": "incremental", "full_refresh": true})").kind == ModelKind::Full);
  CHECK(configured(R"({"materialized": "incremental", "full_refresh": false})").disable_restatement);
  const std::string keyed = R"({"materialized": "incremental", "unique_key": ["a", "b || c"]})";
  CHECK(configured(keyed).replaces_by_key);
  CHECK_FALSE(configured(keyed, "snowflake").replaces_by_key);
  CHECK(configured(keyed, "trino").kind == ModelKind::IncrementalUnmanaged);
  const Model model = configured(keyed);
  CHECK(sql_of(model, model.unique_key) == "a;b || c;");
  const Model monthly = configured(R"({"materialized": "incremental", "incremental_strategy": "insert_overwrite",
      "partition_by": {"field": "seen", "data_type": "timestamp", "granularity": "month"}})",
                                   "bigquery");
  CHECK(monthly.kind == ModelKind::IncrementalByPartition);
  CHECK(sql_of(monthly, monthly.partitioned_by) == "TIMESTAMP_TRUNC(seen, MONTH);");
}

TEST_CASE("on_schema_change gives the policy") {
  const auto policy = [](const std::string& value) {
    return configured(R"({"materialized": "incremental", "on_schema_change": )" + value + "}").on_destructive_change;
  };
  for (const std::string value : {R"("ignore")", R"("append_new_columns")", R"("misspelt")", "null"})
    CHECK(policy(value) == Policy::Warn);
  CHECK(policy(R"("fail")") == Policy::Error);
  CHECK(policy(R"("sync_all_columns")") == Policy::Allow);
}

TEST_CASE("a snapshot's configuration becomes history options") {
  const std::string start = R"({"materialized": "snapshot", "unique_key": "id", "strategy": "check", )";
  const Model all = configured(
      start + R"("check_cols": "all", "hard_deletes": "new_record", "dbt_valid_to_current": "date '9999-12-31'",
      "snapshot_meta_column_names": {"dbt_valid_to": "ends", "dbt_scd_id": null}})");
  CHECK(all.kind == ModelKind::HistoryByColumn);
  CHECK(sql_of(all, all.history.tracked) == "*;");
  CHECK(all.history.invalidate_hard_deletes);
  CHECK(all.history.dbt->deletion_markers);
  CHECK(all.history.valid_to_name.text == "ends");
  CHECK(all.history.dbt->scd_id.text == "dbt_scd_id");
  CHECK(all.history.valid_to_current != nullptr);
  CHECK(all.history.close_mode == CloseMode::Strict);
  CHECK(configured(start + R"("check_cols": ["v"], "invalidate_hard_deletes": true})").history.invalidate_hard_deletes);

  const Model both =
      configured(start + R"("check_cols": ["v"], "invalidate_hard_deletes": true, "hard_deletes": "ignore"})");
  REQUIRE(both.opaque);
  CHECK(mentions(both.opaque->message, "sets both"));
}

TEST_CASE("a node that is not compiled, or is Python, is opaque and keeps its kind") {
  Json node = dbt_node("m", "", R"({"materialized": "incremental"})");
  node["compiled_code"] = nullptr;
  const Model parsed = read_one(node);
  REQUIRE(parsed.opaque);
  CHECK(mentions(parsed.opaque->hint, "dbt compile"));
  CHECK(parsed.is_incremental());
  node["language"] = "python";
  CHECK(mentions(read_one(node).opaque->message, "Python"));
}

TEST_CASE("only an enforced contract declares the columns") {
  Json node = dbt_node("m", "select 1 as id", R"({"materialized": "table", "contract": {"enforced": false}})");
  node["columns"] = parse_json(R"({"id": {"data_type": "bigint"}, "Note": {"data_type": "string", "quote": true}})");
  CHECK(read_one(node).declared_columns.empty());
  node["config"]["contract"]["enforced"] = true;
  const Model model = read_one(node);
  CHECK(sql_of(model, model.declared_columns) == R"(id BIGINT;"Note" TEXT;)");
}

TEST_CASE("a catalog gives columns in their order, and no type that it does not know") {
  const TempFolder folder;
  const auto columns = [&](const std::string& dialect, const std::string& json) {
    const std::string path = folder.write(
        "catalog.json", R"({"metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/catalog/v1.json"},
        "nodes": {}, "sources": {"source.a.b.t": {"metadata": {"schema": "s", "name": "t"}, "columns": )" +
                            json + "}}}");
    return project::read_dbt_catalog(project::DiskFiles().source(path), *find_dialect(dialect))->at(0).columns;
  };
  const auto nested = columns(
      "bigquery",
      R"({"a": {"type": "STRUCT<b INT64>", "index": 2}, "a.b": {"type": "INT64", "index": 3}, "z": {"type": "DATE", "index": 1}})");
  REQUIRE(nested.size() == 2);
  CHECK(nested[0].type.kind == TypeKind::Date);
  CHECK(nested[1].type.kind == TypeKind::Struct);
  const auto bare =
      columns("snowflake", R"({"AMOUNT": {"type": "NUMBER", "index": 1}, "note": {"type": "TEXT", "index": 2}})");
  CHECK_FALSE(bare[0].type.known());
  CHECK_FALSE(bare[0].name.quoted);
  CHECK(bare[1].name.quoted);
}

TEST_CASE("every real manifest loads, with all of its compiled SQL") {
  const auto folder = shared_path("dbt");
  if (!folder) return;
  int manifests = 0;
  for (const std::string& path : list_files(*folder, ".json")) {
    if (path.ends_with("catalog.json") || path.ends_with("expected.json")) continue;
    CAPTURE(path);
    const auto project = read_manifest(path);
    REQUIRE(project);
    CHECK(project->models.size() >= 3);
    for (const Model& model : project->models) {
      if (model.opaque) CHECK_MESSAGE(mentions(model.opaque->hint, "dbt compile"), describe(*model.opaque));
    }
    ++manifests;
  }
  CHECK(manifests >= 17);
}

}  // namespace sqlrewrite::test
