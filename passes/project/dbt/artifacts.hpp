// What the product uses of dbt's manifest.json and catalog.json, as plain values. No SQL is parsed here.
#pragma once

#include <sqlrewrite/diagnostic.hpp>

#include <map>

namespace sqlrewrite::project::dbt {

using Texts = std::vector<std::string>;

struct ColumnEntry {
  std::string name;
  /// Free text; empty if nobody declared it.
  std::string type;
  bool quoted = false;
};

struct SnapshotConfig {
  std::string strategy;
  std::string updated_at;
  Texts check_cols;
  /// `check_cols` is the bare string `all`; in a list that is a column's name.
  bool checks_all = false;
  std::string hard_deletes;
  std::optional<bool> invalidate_hard_deletes;
  std::string valid_to_current;
  /// `snapshot_meta_column_names`: each default name with its replacement.
  std::vector<std::pair<std::string, std::string>> meta_names;
};

struct IncrementalConfig {
  std::string strategy;
  std::string on_schema_change;
  std::optional<bool> full_refresh;
  Texts predicates;
  Texts merge_update_columns;
  Texts merge_exclude_columns;
  std::string event_time;
};

struct Partitioning {
  Texts fields;
  /// BigQuery's form also has these.
  std::string data_type;
  std::string granularity;
};

/// The table or view of a node or a source.
struct Relation {
  /// As it stands in compiled SQL. Empty for an ephemeral model, and in some manifests for a node that is not compiled.
  std::string text;
  /// The database, schema and identifier, less those that the adapter does not have.
  Texts parts;
};

/// A source or a seed: a table that models read, and that others fill.
struct Input {
  std::string unique_id;
  Relation relation;
};

/// A model or a snapshot.
struct Node {
  std::string unique_id;
  bool is_snapshot = false;
  std::string name;
  std::string version;
  std::string package;
  std::string path;
  Relation relation;
  std::string language;
  std::optional<std::string> compiled_sql;
  /// Of a node that is not compiled: its template, and the unique_ids of the macros that it calls.
  std::string raw_code;
  Texts macros;
  Texts tags;
  Texts depends_on;

  std::string materialized;
  Texts unique_key;
  Partitioning partition_by;
  Texts cluster_by;
  Texts pre_hooks;
  Texts post_hooks;
  /// The columns of an enforced contract. Those that are merely documented are not a whole list.
  std::vector<ColumnEntry> contract;
  IncrementalConfig incremental;
  SnapshotConfig snapshot;
};

struct MacroEntry {
  std::string path;
  std::string code;
  Texts macros;
};

struct Manifest {
  std::string adapter;
  std::vector<Node> nodes;
  std::vector<Input> inputs;
  /// By unique_id.
  std::map<std::string, MacroEntry> macros;
};

struct CatalogEntry {
  std::string unique_id;
  /// As the warehouse stores them, and the columns in the table's order.
  Texts name;
  std::vector<ColumnEntry> columns;
};

/// These fail on anything but a whole artifact of their kind.
Manifest load_manifest(const std::shared_ptr<const SourceFile>& file);
std::vector<CatalogEntry> load_catalog(const std::shared_ptr<const SourceFile>& file);

}  // namespace sqlrewrite::project::dbt
