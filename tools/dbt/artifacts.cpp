#include "dbt/artifacts.hpp"

#include "dbt/json.hpp"

#include <failure.hpp>
#include <text.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace sqlrewrite::tool::dbt {
namespace {

using detail::fail;

constexpr int oldest_manifest = 4;
constexpr int newest_manifest = 12;

/// One text or a list of them. `member` names the text inside items that are objects.
Texts texts(Json value, std::string_view member = {}) {
  Texts found;
  const auto add = [&](Json item) {
    std::string one = (item.is_object() ? item[member] : item).text();
    if (!one.empty()) found.push_back(std::move(one));
  };
  value.is_array() ? value.for_each_item(add) : add(value);
  return found;
}

Texts present(std::initializer_list<Json> parts) {
  Texts found;
  for (const Json part : parts) {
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
int schema_version(const std::string& address, std::string_view kind) {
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
  return leading_number(std::string_view(address).substr(mark + 2));
}

struct Metadata {
  int version = 0;
  std::string adapter;
};

/// Checks the whole text, and shows `visit` each member of the sections `wanted`.
Metadata scan(std::string_view text, std::string_view kind, const std::function<void(std::string, Json)>& visit,
              std::string_view wanted = "nodes sources") {
  if (text.empty()) fail({}, fmt::format("not a dbt {}: the file is empty", kind));
  std::string schema;
  std::string adapter;
  bool has_nodes = false;
  try {
    JsonReader reader(text);
    reader.members([&](const std::string& section) {
      if (section == "metadata") {
        const Json metadata = reader.read();
        schema = metadata["dbt_schema_version"].text();
        adapter = metadata["adapter_type"].text();
        return;
      }
      has_nodes = has_nodes || (section == "nodes" && reader.at_object());
      if (std::ranges::count(detail::split(wanted), section) == 0 || !reader.at_object()) return reader.skip();
      reader.members([&](std::string unique_id) { visit(std::move(unique_id), reader.read()); });
    });
    reader.finish();
  } catch (const JsonError& error) {
    // No span: its line, which would be shown, is the whole file.
    const Position place = locate(text, static_cast<std::uint32_t>(error.offset));
    fail({}, text.find('}', error.offset) == std::string_view::npos && text.starts_with('{')
                 ? fmt::format("not a whole dbt {}: the file is cut short, after {} bytes", kind, text.size())
                 : fmt::format("not a dbt {}: the JSON needs {} at line {}, column {}", kind, error.expected,
                               place.line, place.column));
  }
  const int version = schema_version(schema, kind);
  if (!has_nodes) fail({}, fmt::format("not a whole dbt {}: it has no 'nodes' object", kind));
  return {version, adapter};
}

SnapshotConfig snapshot_config(Json config) {
  SnapshotConfig snapshot{.strategy = config["strategy"].text(),
                          .updated_at = config["updated_at"].text(),
                          .check_cols = texts(config["check_cols"]),
                          .checks_all = config["check_cols"].text() == "all",
                          .hard_deletes = config["hard_deletes"].text(),
                          .invalidate_hard_deletes = config["invalidate_hard_deletes"].flag(),
                          .valid_to_current = config["dbt_valid_to_current"].text()};
  config["snapshot_meta_column_names"].for_each_member([&](const std::string& key, Json name) {
    if (name.is_string()) snapshot.meta_names.emplace_back(key, name.text());
  });
  return snapshot;
}

IncrementalConfig incremental_config(Json config) {
  Texts predicates = texts(config["incremental_predicates"]);
  return {.strategy = config["incremental_strategy"].text(),
          .on_schema_change = config["on_schema_change"].text(),
          .full_refresh = config["full_refresh"].flag(),
          .predicates = predicates.empty() ? texts(config["predicates"]) : std::move(predicates),
          .merge_update_columns = texts(config["merge_update_columns"]),
          .merge_exclude_columns = texts(config["merge_exclude_columns"]),
          .event_time = config["event_time"].text()};
}

Relation read_relation(Json json) {
  const std::string_view last = json["alias"].is_string()        ? "alias"
                                : json["identifier"].is_string() ? "identifier"
                                                                 : "name";
  return {json["relation_name"].text(), present({json["database"], json["schema"], json[last]})};
}

Node read_node(std::string_view unique_id, Json json, bool is_snapshot) {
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
    if (const Json sql = json[key]; sql.is_string()) {
      node.compiled_sql = sql.text();
      break;
    }
  }
  if (!node.compiled_sql) {
    node.raw_code = json["raw_code"].text() + json["raw_sql"].text();
    node.macros = texts(json["depends_on"]["macros"]);
  }

  const Json config = json["config"];
  node.materialized = config["materialized"].text();
  node.pre_hooks = texts(config["pre-hook"], "sql");
  node.post_hooks = texts(config["post-hook"], "sql");
  node.unique_key = texts(config["unique_key"]);
  node.cluster_by = texts(config["cluster_by"]);
  const Json partition = config["partition_by"];
  node.partition_by = {texts(partition, "field"), partition["data_type"].text(), partition["granularity"].text()};
  if (node.partition_by.fields.empty()) node.partition_by.fields = texts(config["partitioned_by"]);
  if (is_snapshot) node.snapshot = snapshot_config(config);
  if (node.materialized == "incremental") node.incremental = incremental_config(config);
  if (config["contract"]["enforced"].flag().value_or(false)) {
    json["columns"].for_each_member([&](const std::string& name, Json column) {
      node.contract.push_back({name, column["data_type"].text(), column["quote"].flag().value_or(false)});
    });
  }
  return node;
}

CatalogEntry read_entry(std::string_view unique_id, Json json) {
  std::vector<std::pair<int, ColumnEntry>> indexed;
  json["columns"].for_each_member([&](const std::string& name, Json column) {
    indexed.emplace_back(leading_number(column["index"].text()), ColumnEntry{name, column["type"].text()});
  });
  std::stable_sort(indexed.begin(), indexed.end(), [](const auto& a, const auto& b) { return a.first < b.first; });

  const Json metadata = json["metadata"];
  CatalogEntry entry{std::string(unique_id), present({metadata["database"], metadata["schema"], metadata["name"]})};
  for (auto& [index, column] : indexed) entry.columns.push_back(std::move(column));
  return entry;
}

}  // namespace

Manifest load_manifest(std::string_view text) {
  Manifest manifest;
  const Metadata metadata = scan(text, "manifest", [&](const std::string& unique_id, Json json) {
    const std::string type = json["resource_type"].text();
    if ((type == "model" || type == "snapshot") && json["config"]["enabled"].flag().value_or(true)) {
      manifest.nodes.push_back(read_node(unique_id, json, type == "snapshot"));
    } else if (type == "source" || type == "seed") {
      manifest.inputs.push_back({unique_id, read_relation(json)});
    }
  });
  if (metadata.version < oldest_manifest || metadata.version > newest_manifest) {
    fail({},
         fmt::format("this manifest has schema v{}, and only v{} to v{} can be read", metadata.version, oldest_manifest,
                     newest_manifest),
         "dbt 1.0 to 1.12 write those");
  }
  for (const Node& node : manifest.nodes) {
    if (node.name.empty()) fail({}, fmt::format("the node '{}' has no name", node.unique_id));
  }
  manifest.adapter = metadata.adapter;
  return manifest;
}

std::map<std::string, MacroEntry> load_macros(std::string_view manifest) {
  std::map<std::string, MacroEntry> macros;
  scan(
      manifest, "manifest",
      [&](const std::string& unique_id, Json json) {
        macros[unique_id] = {json["original_file_path"].text(), json["macro_sql"].text(),
                             texts(json["depends_on"]["macros"])};
      },
      "macros");
  return macros;
}

std::vector<CatalogEntry> load_catalog(std::string_view text) {
  std::vector<CatalogEntry> entries;
  scan(text, "catalog",
       [&](const std::string& unique_id, Json json) { entries.push_back(read_entry(unique_id, json)); });
  for (const CatalogEntry& entry : entries) {
    if (entry.name.empty()) fail({}, fmt::format("the entry '{}' has no metadata.name", entry.unique_id));
  }
  return entries;
}

}  // namespace sqlrewrite::tool::dbt
