#include "run/stored_table.hpp"

#include <sqlrewrite/parse.hpp>
#include <sqlrewrite/quote.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include <sqlrewrite/failure.hpp>
#include <sqlrewrite/project/connection.hpp>
#include <sqlrewrite/project/definitions.hpp>
#include "facts/inspection.hpp"
#include "run/stored_object.hpp"
#include "schema/columns.hpp"
#include "text.hpp"

namespace sqlrewrite::project {
namespace {

/// How to ask an engine about a table. `{0}` is its name as SQL; `{1}`, `{2}` and `{3}` are strings: that name, its
/// last part, and its schema or else nothing.
struct Introspection {
  std::string_view engine;
  /// Each row ends with a CREATE statement: of the table first, then of whatever may use it.
  std::string_view statements;
  /// Rows of a kind (a letter of `vitc`, `p` for the partition key or `l` for a collation), a name and a column.
  std::string_view uses;
};

constexpr std::array introspections{
    Introspection{
        "duckdb",
        "SELECT sql FROM (SELECT 0 AS place, sql, database_name, schema_name, table_name FROM duckdb_tables() "
        "UNION ALL SELECT 1, sql, database_name, schema_name, table_name FROM duckdb_indexes() "
        "UNION ALL SELECT 2, sql, database_name, NULL, NULL FROM duckdb_views() WHERE NOT internal) "
        "WHERE database_name = current_database() AND sql IS NOT NULL AND IF(place = 2, "
        "contains(lower(sql), lower({2})), lower(table_name) = lower({2}) AND (lower(schema_name) = lower({3}) "
        "OR schema_name = current_schema() AND lower({3}) IN ('', lower(database_name)))) ORDER BY place, sql"},
    Introspection{"sqlite",
                  "SELECT sql FROM sqlite_master WHERE sql IS NOT NULL AND (lower(tbl_name) = lower({2}) OR "
                  "type = 'view' AND instr(lower(sql), lower({2}))) ORDER BY type <> 'table', rowid"},
    Introspection{"postgres", "",
                  "SELECT CASE WHEN r.oid IS NOT NULL THEN 'v' WHEN g.oid IS NOT NULL THEN 't' WHEN k.oid IS NOT NULL "
                  "THEN 'c' ELSE 'i' END, COALESCE(r.ev_class::regclass::text, g.tgname, k.conname, "
                  "i.indexrelid::regclass::text), a.attname FROM pg_depend AS d "
                  "JOIN pg_attribute AS a ON a.attrelid = d.refobjid AND a.attnum = d.refobjsubid "
                  "LEFT JOIN pg_rewrite AS r ON d.classid = 'pg_rewrite'::regclass AND r.oid = d.objid "
                  "LEFT JOIN pg_trigger AS g ON d.classid = 'pg_trigger'::regclass AND g.oid = d.objid "
                  "LEFT JOIN pg_constraint AS k ON d.classid = 'pg_constraint'::regclass AND k.oid = d.objid "
                  "LEFT JOIN pg_index AS i ON d.classid = 'pg_class'::regclass AND i.indexrelid = d.objid "
                  "WHERE d.refobjid = to_regclass({1}) AND COALESCE(r.oid, g.oid, k.oid, i.indexrelid) IS NOT NULL "
                  "UNION SELECT 'p', '', a.attname FROM pg_partitioned_table AS p JOIN pg_attribute AS a "
                  "ON a.attrelid = p.partrelid AND a.attnum = ANY (p.partattrs) WHERE p.partrelid = to_regclass({1}) "
                  "UNION SELECT 'l', c.collname, a.attname FROM pg_attribute AS a JOIN pg_collation AS c "
                  "ON c.oid = a.attcollation WHERE a.attrelid = to_regclass({1}) AND c.collname <> 'default' "
                  "ORDER BY 1, 2, 3"},
    Introspection{"mysql", "SHOW CREATE TABLE {0}"},
    Introspection{"clickhouse", "SHOW CREATE TABLE {0}"},
    Introspection{"spark", "SHOW CREATE TABLE {0}"},
    Introspection{"databricks", "SHOW CREATE TABLE {0}"},
    Introspection{"trino", "SHOW CREATE TABLE {0}"},
    Introspection{"redshift", "SHOW TABLE {0}"},
    Introspection{"snowflake", "SELECT GET_DDL('TABLE', {1})"},
};

/// Reads a stored table. All its trees are in `arena`.
class TableReader {
 public:
  TableReader(Connection& connection, Arena& arena, Path name)
      : connection_(connection), dialect_(connection.dialect()), build_(arena), name_(name) {}

  TableSchema read_columns() {
    const std::optional<DatabaseTable> stored = connection_.find_table(name_);
    if (!stored) fail({}, fmt::format("the table {} is gone", print(name_, dialect_)));
    TableSchema table{.name = {name_.begin(), name_.end()}};
    for (const DatabaseColumn& column : stored->columns) {
      ColumnDef definition{build_.name(catalog_name(column.name, dialect_)), fragment(Fragment::Type, column.type),
                           column.not_null, fragment(Fragment::Expression, column.default_value.value_or(""))};
      table.columns.push_back({definition.name, stored_type(column.type, column.type_definitions, dialect_),
                               build_.arena().make(definition)});
    }
    return table;
  }

  /// Adds the definition and what depends on the table. Gives the error if the definition does not parse.
  std::optional<Diagnostic> complete(TableSchema& table) {
    std::optional<Diagnostic> unread = add_definition(table);
    add_attachments(table);
    return unread;
  }

 private:
  /// Those that the definition does not hold.
  void add_attachments(TableSchema& table) const {
    const std::optional<std::vector<Attachment>> attachments = attachments_of(connection_, name_);
    table.lists_all_dependents = attachments || dialect_.inspection().may_drop_unseen;
    for (const Attachment& one : attachments.value_or(std::vector<Attachment>())) {
      if (table.definition != nullptr && one.restore.empty()) continue;
      Dependent other{Dependent::Kind::Other, {one.kind + ' ' + one.name}};
      if (!one.column.text.empty()) other.columns.push_back(one.column);
      if (!one.restore.empty()) other.definition = build_.keyword(one.restore);
      table.dependents.push_back(std::move(other));
    }
  }

  std::optional<Diagnostic> add_definition(TableSchema& table) {
    const auto* engine = std::find_if(introspections.begin(), introspections.end(),
                                      [&](const Introspection& entry) { return entry.engine == dialect_.name; });
    if (engine == introspections.end()) return {};
    if (!engine->uses.empty()) add_uses(table, ask(engine->uses));
    if (engine->statements.empty()) return {};
    std::string script;
    for (const Row& row : ask(engine->statements)) script += row.back().value_or("") + "\n;\n";
    try {
      adopt(table, read_ddl(build_.arena(),
                            std::make_shared<const SourceFile>(SourceFile{print(name_, dialect_), script}), dialect_));
    } catch (const Failure& failure) {
      return failure.diagnostic;
    }
    return {};
  }

  Ref fragment(Fragment kind, const std::string& text) const {
    if (text.empty()) return nullptr;
    const Result<Ref> node =
        parse(kind, build_.arena().text(text), dialect_, build_.arena(), {.macros = MacroMode::Off});
    return node ? *node : nullptr;
  }

  std::vector<Row> ask(std::string_view query) {
    const auto string = [&](std::string_view text) { return print(build_.string(text), dialect_); };
    const std::string name = print(name_, dialect_);
    const std::string schema = name_.size() > 1 ? dialect_.stored_name(name_[name_.size() - 2]) : "";
    return connection_
        .execute(fmt::format(fmt::runtime(query), name, string(name), string(dialect_.stored_name(name_.back())),
                             string(schema)))
        .rows;
  }

  void add_uses(TableSchema& table, const std::vector<Row>& rows) const {
    const detail::ColumnIndex index = detail::index_columns(table.columns, dialect_);
    for (const Row& row : rows) {
      const char kind = row[0].value_or("i").front();
      const OwnedName column = catalog_name(row[2].value_or(""), dialect_);
      const TableName name{row[1].value_or("")};
      if (kind == 'p') {
        table.partitioned_by.push_back(build_.column(column));
      } else if (kind == 'l') {
        const auto found = index.find(dialect_.name_key(column));
        if (found != index.end()) table.columns[found->second].type.collation = name[0].text;
      } else {
        table.dependents.push_back({static_cast<Dependent::Kind>(std::string_view("vitc").find(kind)), name, {column}});
      }
    }
  }

  void adopt(TableSchema& table, const Definitions& definitions) const {
    if (definitions.tables.size() != 1) return;
    const TableSchema& defined = definitions.tables.front();
    const detail::ColumnIndex index = detail::index_columns(defined.columns, dialect_);
    for (TableColumn& column : table.columns) {
      const auto found = index.find(dialect_.name_key(column.name));
      if (found == index.end()) continue;
      const TableColumn& twin = defined.columns[found->second];
      column.definition = twin.definition;
      if (is_text(twin.type.kind)) column.type = twin.type;
    }
    table.partitioned_by = defined.partitioned_by;
    table.clustered_by = defined.clustered_by;
    table.dependents = defined.dependents;
    table.definition = defined.definition;
  }

  Connection& connection_;
  const Dialect& dialect_;
  Builder build_;
  Path name_;
};

/// The table, with its definition and all that depends on it only if the model would alter it.
TableSchema read_for(Connection& connection, Arena& arena, const Model& model, std::span<const TypedColumn> columns,
                     std::optional<Diagnostic>& unread) {
  TableReader reader(connection, arena, model.name);
  TableSchema table = reader.read_columns();
  TableSchema selected;
  for (const TypedColumn& column : columns) selected.columns.push_back({column.name, column.type});
  if (!diff_tables(table, wanted_table(model, table, selected, *model.dialect), *model.dialect).changes.empty())
    unread = reader.complete(table);
  return table;
}

}  // namespace

TableSchema read_stored_table(Connection& connection, Arena& arena, const Model& model,
                              std::span<const TypedColumn> columns) {
  std::optional<Diagnostic> unread;
  TableSchema table = read_for(connection, arena, model, columns, unread);
  if (unread) throw Failure(*unread);
  return table;
}

TableCheck check_stored_table(Connection& connection, Arena& arena, const Model& model,
                              std::span<const TypedColumn> columns, const CheckOptions& options) {
  std::optional<Diagnostic> unread;
  const TableSchema table = read_for(connection, arena, model, columns, unread);
  const QueryRunner run = [&](const std::string& sql) { return connection.execute(sql).rows; };
  Diagnostics warnings;
  TableCheck check = unwrap(check_table(arena, model, table, columns, run, options), warnings);
  // Adding a column is the one change that cannot lose what the definition says.
  const auto needs_definition = [](const ColumnChange& change) { return change.action != ChangeAction::Add; };
  if (unread && !check.refused &&
      std::any_of(check.ruling.applied.begin(), check.ruling.applied.end(), needs_definition)) {
    throw Failure(*unread);
  }
  check.findings.insert(check.findings.begin(), warnings.begin(), warnings.end());
  return check;
}

}  // namespace sqlrewrite::project
