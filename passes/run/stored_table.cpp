#include "run/stored_table.hpp"

#include <sqlrewrite/parse.hpp>
#include <sqlrewrite/quote.hpp>

#include <fmt/core.h>

#include <algorithm>

#include <sqlrewrite/failure.hpp>
#include <sqlrewrite/project/connection.hpp>
#include <sqlrewrite/project/definitions.hpp>
#include "facts/inspection.hpp"
#include "run/stored_object.hpp"
#include "schema/columns.hpp"
#include "text.hpp"

namespace sqlrewrite::project {
namespace {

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
    const detail::Inspection& engine = dialect_.inspection();
    add_uses(table, ask_catalog(connection_, name_, engine.uses));
    std::string script;
    for (const Row& row : ask_catalog(connection_, name_, engine.definition, engine.show_table))
      script += row.back().value_or("") + "\n;\n";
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

  void add_uses(TableSchema& table, const std::vector<Row>& rows) const {
    const detail::ColumnIndex index = detail::index_columns(table.columns, dialect_);
    for (const Row& row : rows) {
      const std::string kind = row[0].value_or("");
      const OwnedName column = catalog_name(row[2].value_or(""), dialect_);
      const TableName name{row[1].value_or("")};
      if (kind == "partition") {
        table.partitioned_by.push_back(build_.column(column));
      } else if (kind == "collation") {
        const auto found = index.find(dialect_.name_key(column));
        if (found != index.end()) table.columns[found->second].type.collation = name[0].text;
      } else {
        using enum Dependent::Kind;
        table.dependents.push_back({kind == "view"      ? View
                                    : kind == "index"   ? Index
                                    : kind == "trigger" ? Trigger
                                                        : Constraint,
                                    name,
                                    {column}});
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
