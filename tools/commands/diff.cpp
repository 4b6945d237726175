// `sql-rewrite diff OLD NEW`: the statements between two definitions of a table, or of several.
#include <sqlrewrite/graph.hpp>
#include <sqlrewrite/table_ruling.hpp>

#include <fmt/core.h>

#include <algorithm>

#include "cli/json_writer.hpp"
#include "cli/printable.hpp"
#include "commands/commands.hpp"
#include "failure.hpp"
#include "schema/columns.hpp"
#include "schema/version.hpp"
#include "script/table_script.hpp"

namespace sqlrewrite::tool {
namespace {

struct TableDiff {
  std::string name;
  SchemaDiff diff;
  bool refused = false;
  std::vector<Ref> script;
};

class DiffCommand {
 public:
  DiffCommand(const Options& options, Console& console) : options_(options), console_(console) {}

  ExitCode run() {
    const VersionPair versions = read_versions(arena_, options_, console_);
    dialect_ = versions.dialect;
    std::vector<TableDiff> tables;
    const std::vector<bool> lifted = allowed_tables(versions);
    for (const auto& [before, after] : versions.tables) {
      const bool is_lifted = lifted[tables.size()];
      tables.push_back(compare(
          before, after,
          {is_lifted ? Policy::Allow : *find_policy(options_.on_destructive_change), Policy::Allow, is_lifted}));
    }
    const bool refused =
        std::any_of(tables.begin(), tables.end(), [](const TableDiff& table) { return table.refused; });
    // Half a script would pass for a whole one in a pipe.
    for (TableDiff& table : tables) {
      if (refused) table.script.clear();
    }
    options_.format == OutputFormat::Json ? print_json(tables) : print_sql(tables);
    return refused ? ExitCode::Refused : ExitCode::Done;
  }

 private:
  /// Those that `--allow-destructive-model` selects, as if each were a model.
  std::vector<bool> allowed_tables(const VersionPair& versions) {
    std::vector<Model> models;
    for (const auto& [before, after] : versions.tables) {
      const Path name = name_of(before.schema);
      models.push_back({.dialect = dialect_,
                        .name = name,
                        .id = model_id(name, *dialect_),
                        .label = detail::table_label(before.schema.name)});
    }
    Diagnostics warnings;
    return detail::unwrap(select_models(ModelGraph(models), options_.allow_destructive_models), warnings);
  }

  Path name_of(const TableSchema& table) {
    return as<Table>(Builder(arena_).table(std::vector<Name>(table.name.begin(), table.name.end())))->path;
  }

  TableDiff compare(const TableVersion& before, const TableVersion& after, const ChangePolicy& policy) {
    TableDiff table{detail::table_label(before.schema.name)};
    Diagnostics findings;
    detail::TableScript script(Quoter(arena_, *dialect_), name_of(before.schema), table.name, findings);
    script.meet({.kind = Stored::Table}, policy);
    try {
      // A definition that is no model wants just the columns that it lists.
      const Model model = after.model.value_or(Model{.dialect = dialect_});
      const Model* old = before.model && after.model ? &*before.model : nullptr;
      TableRuling ruling =
          rule_on_columns(model, before.schema, after.schema, *dialect_, {old, policy, options_.in_place_only});
      table.diff = std::move(ruling.diff);
      table.refused = !report_columns(table, ruling.columns);
      if (old != nullptr) script.rule(meaning_changes(*old, model));
      script.rule(ruling.obstacles);
      if (!table.refused) write_script(table, before.schema, ruling.columns.applied, script, findings);
    } catch (detail::Refusal& refusal) {
      findings.push_back(std::move(refusal.diagnostic));
      table.refused = true;
    }
    console_.report(findings);
    return table;
  }

  /// False if a change is refused.
  bool report_columns(const TableDiff& table, const Ruling& ruling) const {
    for (const std::string& column : table.diff.unchecked) {
      console_.warn(fmt::format("{}: {} is not checked, since its type is not known", table.name, column),
                    "cast it, or give the tables that it reads with --schema");
    }
    if (!ruling.refused.empty()) {
      std::string lines;
      for (const ColumnChange& change : ruling.refused) lines += "\n  " + printable(describe(change, *dialect_));
      console_.error(fmt::format("{} needs a destructive change:{}", table.name, lines),
                     "to go on, pass --on-destructive-change with warn, allow or ignore");
      return false;
    }
    for (const ColumnChange& change : ruling.applied) {
      const bool warns = change.destructive() && !ruling.warned.empty();
      const std::string message = fmt::format("{}: {}", table.name, describe(change, *dialect_));
      if (warns || (change.action != ChangeAction::Retype && !change.used_by.empty())) {
        console_.warn(message);
      } else if (!change.used_by.empty()) {
        console_.note(message);
      }
    }
    for (const ColumnChange& change : ruling.ignored) {
      console_.note(fmt::format("{}: left out: {}", table.name, describe(change, *dialect_)));
    }
    return true;
  }

  void write_script(TableDiff& table, const TableSchema& before, const std::vector<ColumnChange>& changes,
                    detail::TableScript& script, Diagnostics& findings) {
    const Migration migration = detail::unwrap(migrate(arena_, before, changes, *dialect_), findings);
    table.script = script.of_migration(migration, changes);
    report_hazards(table.name, changes);
    if (std::ranges::any_of(changes, [&](const ColumnChange& change) {
          return change.effect.hazards.not_atomic ||
                 (!migration.transactional && change.effect.method == ChangeMethod::Copy);
        })) {
      console_.note(fmt::format("{}: run these with a client that stops at the first error", table.name));
    }
  }

  void report_hazards(const std::string& table, const std::vector<ColumnChange>& changes) const {
    for (const ColumnChange& change : changes) {
      Hazards hazards = change.effect.hazards;
      // On an engine that locks, every ALTER does; that matters while rows are rewritten.
      hazards.locks_table = hazards.locks_table && hazards.rewrites_table;
      std::string words;
      for (const std::string_view word : to_strings(hazards)) words.append(", ").append(word);
      if (words.empty()) continue;
      console_.note(fmt::format("{}: {} {}: {}{}", table, to_string(change.action), change.label(),
                                to_string(change.effect.method), words));
    }
  }

  void print_sql(const std::vector<TableDiff>& tables) const {
    for (const TableDiff& table : tables) {
      for (Ref statement : table.script) {
        const Layout layout = is<CreateTable>(statement) ? Layout::Pretty : Layout::Compact;
        console_.print(print(statement, *dialect_, {.layout = layout, .terminate = true}) + "\n");
      }
    }
  }

  void print_json(const std::vector<TableDiff>& tables) const {
    JsonWriter json;
    json.begin_object().key("tables").begin_array();
    for (const TableDiff& table : tables) {
      if (table.diff.changes.empty() && table.diff.unchecked.empty()) continue;
      json.begin_object().key("name").string(table.name).key("refused").boolean(table.refused);
      json.key("columns").begin_array();
      for (const ColumnChange& change : table.diff.changes) {
        json.begin_object().key("name").string(change.label()).key("action").string(to_string(change.action));
        if (change.action == ChangeAction::Rename) json.key("old_name").string(change.other_name.text);
        json.key("from").string_unless_empty(type_text(change.from, *dialect_));
        json.key("to").string_unless_empty(type_text(change.to, *dialect_));
        json.key("values").string(to_string(change.effect.values));
        json.key("method").string(to_string(change.effect.method));
        json.key("destructive").boolean(change.destructive());
        json.key("witness").string_unless_empty(change.effect.witness);
        json.key("hazards").strings(to_strings(change.effect.hazards));
        json.key("used_by").strings(change.used_by).end_object();
      }
      json.end_array().key("unchecked").strings(table.diff.unchecked).key("statements").begin_array();
      for (Ref statement : table.script) json.string(print(statement, *dialect_));
      json.end_array().end_object();
    }
    console_.print(json.end_array().end_object().text());
  }

  const Options& options_;
  Console& console_;
  Arena arena_;
  const Dialect* dialect_ = nullptr;
};

}  // namespace

ExitCode diff_command(const Options& options, Console& console) { return DiffCommand(options, console).run(); }

}  // namespace sqlrewrite::tool
