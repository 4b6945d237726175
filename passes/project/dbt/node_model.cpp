#include "project/dbt/node_model.hpp"

#include <sqlrewrite/failure.hpp>
#include <sqlrewrite/quote.hpp>
#include <sqlrewrite/tree.hpp>
#include "text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace sqlrewrite::project::dbt {
namespace {

constexpr std::array adapters{
    Adapter{"athena", "athena", "insert_overwrite"},
    Adapter{"bigquery", "bigquery"},
    Adapter{"clickhouse", "clickhouse", "delete+insert"},
    Adapter{"databricks", "databricks"},
    Adapter{"duckdb", "duckdb", "delete+insert"},
    Adapter{"fabric", "fabric", "delete+insert"},
    Adapter{"glue", "spark", "append", false},
    Adapter{"mariadb", "mysql", "delete+insert"},
    Adapter{"mysql", "mysql", "delete+insert"},
    Adapter{"postgres", "postgres", "delete+insert"},
    Adapter{"redshift", "redshift", "delete+insert"},
    Adapter{"risingwave", "risingwave", "delete+insert"},
    Adapter{"snowflake", "snowflake", "merge", false},
    Adapter{"spark", "spark", "append", false},
    Adapter{"sqlite", "sqlite", "delete+insert"},
    Adapter{"sqlserver", "tsql", "delete+insert"},
    Adapter{"synapse", "tsql", "delete+insert"},
    Adapter{"trino", "trino", "append"},
};

constexpr ParseOptions plain_sql{.macros = MacroMode::Off};

/// The text with `relation` for each `{{ this }}`; nothing if other Jinja is left.
std::optional<std::string> without_jinja(std::string text, std::string_view relation) {
  for (std::size_t open = 0; (open = text.find("{{", open)) != std::string::npos; open += relation.size()) {
    const std::size_t close = text.find("}}", open);
    if (close == std::string::npos) return std::nullopt;
    const auto words = detail::split(std::string_view(text).substr(open + 2, close - open - 2));
    if (words.size() != 1 || words[0] != "this") return std::nullopt;
    text.replace(open, close + 2 - open, relation);
  }
  if (text.find("{%") != std::string::npos || text.find("{#") != std::string::npos) return std::nullopt;
  return text;
}

class NodeReader {
 public:
  NodeReader(const Node& node, const Adapter& adapter, Arena& arena, Model& model)
      : node_(node), adapter_(adapter), arena_(arena), build_(arena), model_(model) {}

  /// What is known even of a node whose SQL is not.
  void read_identity(const NodeIndex& nodes) {
    model_.name = relation(node_);
    std::vector<Ref> parents;
    for (const std::string& id : node_.depends_on) {
      if (const auto found = nodes.find(id); found != nodes.end())
        parents.push_back(build_.table(relation(*found->second)));
    }
    model_.depends_on = arena_.list(parents);
    model_.kind = kind();
    if (!model_.is_incremental()) return;
    model_.forward_only = true;
    model_.disable_restatement = node_.is_snapshot || node_.incremental.full_refresh == false;
    read_policy();
  }

  void read_config() {
    model_.partitioned_by = partitions();
    model_.clustered_by = expressions("cluster_by", node_.cluster_by);
    model_.declared_columns = contract();
    model_.statements_before = hooks(node_.pre_hooks);
    model_.statements_after = hooks(node_.post_hooks);
    if (model_.is_history()) read_snapshot();
    if (model_.kind == ModelKind::IncrementalByUniqueKey) read_keyed();
    if (model_.kind == ModelKind::IncrementalByTimeRange) {
      model_.time_column = fragment(Fragment::Expression, "event_time", node_.incremental.event_time);
    }
  }

  void read_query() {
    if (node_.language == "python") fail({}, fmt::format("{} is a Python model, which is never run", node_.name));
    if (!node_.compiled_sql) {
      fail({}, fmt::format("the manifest has no compiled SQL for {}", node_.name),
           "run `dbt compile`, and pass the manifest.json that it writes");
    }
    Diagnostics warnings;
    const Script script = unwrap(parse(model_.file->text, *model_.dialect, arena_, plain_sql), warnings);
    if (script.statements.size() != 1 || !is_query(script.statements[0])) {
      fail({}, fmt::format("the compiled SQL of {} is not one query", node_.name));
    }
    model_.query = script.statements[0];
  }

 private:
  std::string_view strategy() const {
    const std::string& given = node_.incremental.strategy;
    return given.empty() || given == "default" ? adapter_.default_strategy : given;
  }

  ModelKind kind() const {
    if (node_.is_snapshot)
      return node_.snapshot.strategy == "timestamp" ? ModelKind::HistoryByTime : ModelKind::HistoryByColumn;
    const std::string& materialized = node_.materialized;
    if (materialized == "view" || materialized.empty()) return ModelKind::View;
    if (materialized == "table") return ModelKind::Full;
    if (materialized == "ephemeral") return ModelKind::Embedded;
    if (materialized == "materialized_view" || materialized == "dynamic_table") return ModelKind::Managed;
    if (materialized != "incremental") return ModelKind::Custom;
    if (node_.incremental.full_refresh == true) return ModelKind::Full;
    if (strategy() == "microbatch") return ModelKind::IncrementalByTimeRange;
    if (strategy() == "insert_overwrite") return ModelKind::IncrementalByPartition;
    return strategy() == "append" || node_.unique_key.empty() ? ModelKind::IncrementalUnmanaged
                                                              : ModelKind::IncrementalByUniqueKey;
  }

  void read_policy() {
    // A snapshot gains new columns and keeps removed ones, whatever its own setting says.
    const std::string_view given =
        node_.is_snapshot ? std::string_view("append_new_columns") : node_.incremental.on_schema_change;
    constexpr std::array<std::pair<std::string_view, Policy>, 3> policies{
        {{"append_new_columns", Policy::Warn}, {"fail", Policy::Error}, {"sync_all_columns", Policy::Allow}}};
    const auto* found =
        std::find_if(policies.begin(), policies.end(), [&](const auto& entry) { return entry.first == given; });
    model_.dbt_on_schema_change = found != policies.end() ? found->first : "ignore";
    model_.on_destructive_change = found != policies.end() ? found->second : Policy::Warn;
  }

  Path relation(const Node& node) const { return to_path(arena_, node.relation, adapter_, *model_.dialect); }

  /// SQL from the node's configuration. It gets no spans, since those would be taken for places in the compiled SQL.
  Ref fragment(Fragment kind, std::string_view option, std::string_view sql) const {
    const std::string_view kept = arena_.text(sql);
    const Result<Ref> parsed = parse(kind, kept, *model_.dialect, arena_, plain_sql);
    if (!parsed)
      fail({},
           fmt::format("cannot read {} '{}' of {}: {}", option, sql, node_.name, parsed.diagnostics.back().message));
    return kept.find('@') == std::string_view::npos ? Quoter(arena_, *model_.dialect).quote(kind, kept, {}) : *parsed;
  }

  Refs expressions(std::string_view option, const Texts& texts) const {
    std::vector<Ref> nodes;
    for (const std::string& text : texts) {
      // Several adapters also take a list as one text: 'a, b'.
      const Ref list = fragment(Fragment::Expression, option, "(" + text + "\n)");
      if (const auto* tuple = as<Tuple>(list)) {
        nodes.insert(nodes.end(), tuple->items.begin(), tuple->items.end());
      } else {
        nodes.push_back(without_parens(list));
      }
    }
    return arena_.list(nodes);
  }

  /// BigQuery's form names a field and the length of a partition, by default a day.
  Refs partitions() const {
    const Partitioning& by = node_.partition_by;
    const std::string type = detail::upper(by.data_type);
    const std::string length = by.granularity.empty() ? "DAY" : detail::upper(by.granularity);
    const bool truncated =
        type == "TIMESTAMP" || type == "DATETIME" || ((type == "DATE" || type.empty()) && length != "DAY");
    if (by.fields.size() != 1 || !truncated || adapter_.name != "bigquery")
      return expressions("partition_by", by.fields);
    return expressions("partition_by",
                       {fmt::format("{}_TRUNC({}, {})", type.empty() ? "DATE" : type, by.fields[0], length)});
  }

  Refs contract() const {
    std::vector<Ref> columns;
    for (const ColumnEntry& column : node_.contract) {
      // A contract lists BigQuery's nested fields as dotted names; the query then gives the columns.
      if (column.type.empty() || (!column.quoted && column.name.find('.') != std::string::npos)) return {};
      // dbt reads `string` as the adapter's own text type.
      const bool portable = detail::equal_ignoring_case(column.type, "string") &&
                            (adapter_.name == "postgres" || adapter_.name == "redshift");
      const Ref type = fragment(Fragment::Type, "data_type", portable ? std::string_view("text") : column.type);
      columns.push_back(arena_.make(ColumnDef{.name = build_.name({column.name, column.quoted}), .type = type}));
    }
    return arena_.list(columns);
  }

  /// The manifest holds hooks uncompiled. One that is not plain SQL stays a template, which a load reports and skips.
  Refs hooks(const Texts& texts) const {
    std::vector<Ref> statements;
    for (const std::string& text : texts) {
      const std::optional<std::string> sql = without_jinja(text, print(model_.name, *model_.dialect));
      if (const auto script = sql ? parse(arena_.text(*sql), *model_.dialect, arena_, plain_sql) : Result<Script>{}) {
        statements.insert(statements.end(), script->statements.begin(), script->statements.end());
      } else {
        statements.push_back(arena_.make(Jinja{JinjaKind::Statement, arena_.text(text)}));
      }
    }
    return arena_.list(statements);
  }

  void read_keyed() {
    const IncrementalConfig& config = node_.incremental;
    model_.unique_key = expressions("unique_key", node_.unique_key);
    model_.replaces_by_key = strategy() != "merge";
    const Ref filter = build_.chain(BinaryOp::And, expressions("incremental_predicates", config.predicates));
    model_.merge_filter = filter == nullptr ? nullptr : rewrite(arena_, filter, [&](Ref part) {
      const auto* column = as<Column>(part);
      if (column == nullptr || column->path.size() != 2) return part;
      const std::string side = detail::upper(column->path[0].text);
      if (side != "DBT_INTERNAL_DEST" && side != "DBT_INTERNAL_SOURCE") return part;
      return build_.column({side == "DBT_INTERNAL_DEST" ? "target" : "source"}, column->path[1]);
    });
    if (model_.replaces_by_key) return;

    std::vector<Ref> assignments;
    for (const Ref column : expressions("merge_update_columns", config.merge_update_columns)) {
      assignments.push_back(
          arena_.make(Assignment{column, build_.column({"source"}, column_name("merge_update_columns", column))}));
    }
    if (assignments.empty() && !config.merge_exclude_columns.empty()) {
      assignments.push_back(
          arena_.make(Star{.except = expressions("merge_exclude_columns", config.merge_exclude_columns)}));
    }
    if (assignments.empty()) return;
    model_.when_matched = arena_.list({arena_.make(MergeWhen{
        .match = MergeMatch::Matched, .action = MergeAction::Update, .assignments = arena_.list(assignments)})});
  }

  Name column_name(std::string_view option, Ref expression) const {
    const auto* column = as<Column>(expression);
    if (column == nullptr) fail({}, fmt::format("{} of {} must name a column", option, node_.name));
    return column->path.back();
  }

  void read_snapshot() {
    const SnapshotConfig& config = node_.snapshot;
    const auto require = [&](bool holds, std::string_view problem) {
      if (!holds) fail({}, fmt::format("the snapshot {} {}", node_.name, problem));
    };
    require(config.strategy == "timestamp" || config.strategy == "check",
            fmt::format("has the strategy '{}', and only 'timestamp' and 'check' are known", config.strategy));
    require(!node_.unique_key.empty(), "has no unique_key");
    require(config.strategy == "check" || !config.updated_at.empty(), "has the timestamp strategy and no updated_at");
    require(config.strategy == "timestamp" || !config.check_cols.empty(), "has the check strategy and no check_cols");
    require(config.hard_deletes.empty() || !config.invalidate_hard_deletes,
            "sets both hard_deletes and invalidate_hard_deletes");
    const bool markers = config.hard_deletes == "new_record";
    const bool invalidates = markers || config.hard_deletes == "invalidate" || config.invalidate_hard_deletes == true;
    require(invalidates || config.hard_deletes.empty() || config.hard_deletes == "ignore",
            fmt::format("has hard_deletes '{}', which is not ignore, invalidate or new_record", config.hard_deletes));

    model_.unique_key = expressions("unique_key", node_.unique_key);
    HistoryOptions& history = model_.history;
    history.valid_from_name = meta_column("dbt_valid_from");
    history.valid_to_name = meta_column("dbt_valid_to");
    history.dbt =
        DbtSnapshot{meta_column("dbt_scd_id"), meta_column("dbt_updated_at"), meta_column("dbt_is_deleted"), markers};
    history.close_mode = CloseMode::Strict;
    history.stamp_as_valid_from = true;
    history.invalidate_hard_deletes = invalidates;
    if (!config.updated_at.empty())
      history.updated_at = fragment(Fragment::Expression, "updated_at", config.updated_at);
    if (config.strategy == "check") {
      history.tracked =
          config.checks_all ? arena_.list({arena_.make(Star{})}) : expressions("check_cols", config.check_cols);
    }
    if (!config.valid_to_current.empty()) {
      history.valid_to_current = fragment(Fragment::Expression, "dbt_valid_to_current", config.valid_to_current);
    }
  }

  Name meta_column(std::string_view standard) const {
    for (const auto& [key, name] : node_.snapshot.meta_names) {
      if (key == standard) return column_name(key, fragment(Fragment::Expression, key, name));
    }
    return {standard};
  }

  const Node& node_;
  const Adapter& adapter_;
  Arena& arena_;
  Builder build_;
  Model& model_;
};

}  // namespace

const Adapter* find_adapter(std::string_view name) {
  const auto* found =
      std::find_if(adapters.begin(), adapters.end(), [&](const Adapter& one) { return one.name == name; });
  return found != adapters.end() ? found : nullptr;
}

Path to_path(Arena& arena, const Relation& relation, const Adapter& adapter, const Dialect& dialect) {
  if (!relation.text.empty()) {
    const auto parsed = parse(Fragment::Table, arena.text(relation.text), dialect, arena, plain_sql);
    if (const auto* table = parsed ? as<Table>(*parsed) : nullptr) return table->path;
  }
  std::vector<Name> parts;
  for (const std::string& part : relation.parts) parts.push_back({arena.text(part), adapter.quotes_relations});
  if (parts.empty()) fail({}, "a node or source of the manifest has no name");
  return arena.path(parts);
}

Model to_model(const Node& node, const NodeIndex& nodes, const Adapter& adapter, const Dialect& dialect) {
  const auto arena = std::make_shared<Arena>();
  // Places are in the compiled text, which dbt keeps under target/.
  const std::string path =
      node.compiled_sql ? fmt::format("target/compiled/{}/{}", node.package, node.path) : node.path;
  Model model{.file = std::make_shared<SourceFile>(SourceFile{path, node.compiled_sql.value_or(node.raw_code)}),
              .arena = arena,
              .dialect = &dialect,
              .id = node.unique_id,
              .label = node.version.empty() ? node.name : fmt::format("{}.v{}", node.name, node.version),
              .tags = node.tags};
  model.from_dbt = true;
  NodeReader reader(node, adapter, *arena, model);
  reader.read_identity(nodes);
  try {
    reader.read_config();
    reader.read_query();
  } catch (Failure& failure) {
    failure.diagnostic.file = model.file;
    model.opaque = std::move(failure.diagnostic);
  }
  return model;
}

}  // namespace sqlrewrite::project::dbt
