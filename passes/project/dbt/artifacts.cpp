#include "project/dbt/artifacts.hpp"

#include "project/io/json.hpp"

#include <sqlrewrite/failure.hpp>
#include "text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace sqlrewrite::project::dbt {
namespace {

constexpr int oldest_manifest = 4;
constexpr int newest_manifest = 12;

/// One text or a list of them. `member` names the text inside items that are objects.
Texts texts(JsonValue value, std::string_view member = {}) {
  Texts found;
  for (const JsonValue item : value.is_array() ? value.items() : std::vector{value}) {
    if (std::string one = (item.is_object() ? item[member] : item).text(); !one.empty())
      found.push_back(std::move(one));
  }
  return found;
}

Texts present(std::initializer_list<JsonValue> parts) {
  Texts found;
  for (const JsonValue part : parts) {
    if (std::string name = part.text(); !name.empty()) found.push_back(std::move(name));
  }
  return found;
}

int leading_number(std::string_view digits) {
  int number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return number;
}

/// The 12 of `https://schemas.getdbt.com/dbt/manifest/v12.json`.
int schema_version(JsonValue artifact, std::string_view kind) {
  const std::string address = artifact["metadata"]["dbt_schema_version"].text();
  const std::size_t mark = address.rfind("/v");
  if (mark == std::string::npos || mark == 0) {
    fail({}, fmt::format("not a dbt {}: this JSON has no metadata.dbt_schema_version", kind),
         fmt::format("dbt writes target/{}.json", kind));
  }
  const std::size_t start = address.rfind('/', mark - 1) + 1;
  if (const std::string found = address.substr(start, mark - start); found != kind) {
    fail({}, fmt::format("not a dbt {}: this is dbt's {} file", kind, found),
         "manifest.json holds the models, and catalog.json goes to --schema");
  }
  if (!artifact["nodes"].is_object()) fail({}, fmt::format("not a whole dbt {}: it has no 'nodes' object", kind));
  return leading_number(std::string_view(address).substr(mark + 2));
}

std::vector<std::pair<std::string, JsonValue>> nodes_and_sources(JsonValue artifact) {
  std::vector<std::pair<std::string, JsonValue>> all = artifact["nodes"].members();
  std::ranges::move(artifact["sources"].members(), std::back_inserter(all));
  return all;
}

SnapshotConfig snapshot_config(JsonValue config) {
  SnapshotConfig snapshot{.strategy = config["strategy"].text(),
                          .updated_at = config["updated_at"].text(),
                          .check_cols = texts(config["check_cols"]),
                          .checks_all = config["check_cols"].text() == "all",
                          .hard_deletes = config["hard_deletes"].text(),
                          .invalidate_hard_deletes = config["invalidate_hard_deletes"].flag(),
                          .valid_to_current = config["dbt_valid_to_current"].text()};
  for (const auto& [key, name] : config["snapshot_meta_column_names"].members()) {
    if (name.is_string()) snapshot.meta_names.emplace_back(key, name.text());
  }
  return snapshot;
}

IncrementalConfig incremental_config(JsonValue config) {
  Texts predicates = texts(config["incremental_predicates"]);
  return {.strategy = config["incremental_strategy"].text(),
          .on_schema_change = config["on_schema_change"].text(),
          .full_refresh = config["full_refresh"].flag(),
          .predicates = predicates.empty() ? texts(config["predicates"]) : std::move(predicates),
          .merge_update_columns = texts(config["merge_update_columns"]),
          .merge_exclude_columns = texts(config["merge_exclude_columns"]),
          .event_time = config["event_time"].text()};
}

Relation read_relation(JsonValue json) {
  const std::string_view last = json["alias"].is_string()        ? "alias"
                                : json["identifier"].is_string() ? "identifier"
                                                                 : "name";
  return {json["relation_name"].text(), present({json["database"], json["schema"], json[last]})};
}

Node read_node(std::string_view unique_id, JsonValue json, bool is_snapshot) {
  Node node{.unique_id = std::string(unique_id),
            .is_snapshot = is_snapshot,
            .name = json["name"].text(),
            .version = json["version"].text(),
            .package = json["package_name"].text(),
            .path = json["original_file_path"].text(),
            .relation = read_relation(json),
            .language = json["language"].text(),
            .tags = texts(json["tags"]),
            .depends_on = texts(json["depends_on"]["nodes"])};
  for (const std::string_view key : {"compiled_code", "compiled_sql"}) {
    if (const JsonValue sql = json[key]; sql.is_string()) {
      node.compiled_sql = sql.text();
      break;
    }
  }
  if (!node.compiled_sql) {
    node.raw_code = json["raw_code"].text() + json["raw_sql"].text();
    node.macros = texts(json["depends_on"]["macros"]);
  }

  const JsonValue config = json["config"];
  node.materialized = config["materialized"].text();
  node.pre_hooks = texts(config["pre-hook"], "sql");
  node.post_hooks = texts(config["post-hook"], "sql");
  node.unique_key = texts(config["unique_key"]);
  node.cluster_by = texts(config["cluster_by"]);
  const JsonValue partition = config["partition_by"];
  node.partition_by = {texts(partition, "field"), partition["data_type"].text(), partition["granularity"].text()};
  if (node.partition_by.fields.empty()) node.partition_by.fields = texts(config["partitioned_by"]);
  if (is_snapshot) node.snapshot = snapshot_config(config);
  if (node.materialized == "incremental") node.incremental = incremental_config(config);
  if (config["contract"]["enforced"].flag().value_or(false)) {
    for (const auto& [name, column] : json["columns"].members()) {
      node.contract.push_back({name, column["data_type"].text(), column["quote"].flag().value_or(false)});
    }
  }
  return node;
}

CatalogEntry read_entry(std::string_view unique_id, JsonValue json) {
  std::vector<std::pair<int, ColumnEntry>> indexed;
  for (const auto& [name, column] : json["columns"].members()) {
    indexed.emplace_back(leading_number(column["index"].text()), ColumnEntry{name, column["type"].text()});
  }
  std::stable_sort(indexed.begin(), indexed.end(), [](const auto& a, const auto& b) { return a.first < b.first; });

  const JsonValue metadata = json["metadata"];
  CatalogEntry entry{std::string(unique_id), present({metadata["database"], metadata["schema"], metadata["name"]})};
  for (auto& [index, column] : indexed) entry.columns.push_back(std::move(column));
  return entry;
}

}  // namespace

Manifest load_manifest(const std::shared_ptr<const SourceFile>& file) {
  const JsonDocument document(file);
  if (const int version = schema_version(document.root(), "manifest");
      version < oldest_manifest || version > newest_manifest) {
    fail({},
         fmt::format("this manifest has schema v{}, and only v{} to v{} can be read", version, oldest_manifest,
                     newest_manifest),
         "dbt 1.0 to 1.12 write those");
  }
  Manifest manifest{document.root()["metadata"]["adapter_type"].text()};
  for (const auto& [unique_id, json] : nodes_and_sources(document.root())) {
    const std::string type = json["resource_type"].text();
    if ((type == "model" || type == "snapshot") && json["config"]["enabled"].flag().value_or(true)) {
      manifest.nodes.push_back(read_node(unique_id, json, type == "snapshot"));
    } else if (type == "source" || type == "seed") {
      manifest.inputs.push_back({unique_id, read_relation(json)});
    }
  }
  for (const Node& node : manifest.nodes) {
    if (node.name.empty()) fail({}, fmt::format("the node '{}' has no name", node.unique_id));
  }
  for (const auto& [unique_id, json] : document.root()["macros"].members()) {
    manifest.macros[unique_id] = {json["original_file_path"].text(), json["macro_sql"].text(),
                                  texts(json["depends_on"]["macros"])};
  }
  return manifest;
}

std::vector<CatalogEntry> load_catalog(const std::shared_ptr<const SourceFile>& file) {
  const JsonDocument document(file);
  schema_version(document.root(), "catalog");
  std::vector<CatalogEntry> entries;
  for (const auto& [unique_id, json] : nodes_and_sources(document.root()))
    entries.push_back(read_entry(unique_id, json));
  for (const CatalogEntry& entry : entries) {
    if (entry.name.empty()) fail({}, fmt::format("the entry '{}' has no metadata.name", entry.unique_id));
  }
  return entries;
}

}  // namespace sqlrewrite::project::dbt
