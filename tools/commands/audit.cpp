#include <sqlrewrite/history.hpp>

#include <fmt/core.h>

#include <algorithm>

#include <sqlrewrite/failure.hpp>
#include "cli/json.hpp"
#include "cli/table.hpp"
#include "commands/commands.hpp"
#include "commands/inputs.hpp"
#include "report/timeline.hpp"

namespace sqlrewrite::tool {
namespace {

/// Audits one table after another; with no connection it prints the queries instead.
class Audit {
 public:
  Audit(const Options& options, Console& console, Connection* connection)
      : key_(options.key),
        console_(&console),
        connection_(connection),
        as_json_(options.format == OutputFormat::Json) {}

  ExitCode examine(const BuildItem& item) {
    const Model& model = item.model;
    Arena arena;
    Diagnostics warnings;
    const std::vector<TypedColumn> columns = connection_ != nullptr ? stored_columns(model) : inferred_columns(item);
    Json& entry = models_.emplace_back(Json{{"name", model.label}});
    return key_.empty() ? run_checks(entry, model, unwrap(audit_history(arena, model, columns), warnings))
                        : show_key(entry, model, unwrap(history_of_key(arena, model, columns, key_), warnings));
  }

  void finish() {
    if (as_json_) console_->print(json_text({{"models", models_}}));
  }

 private:
  void say(std::string_view text) const {
    if (!as_json_) console_->print(text);
  }

  std::vector<TypedColumn> stored_columns(const Model& model) const {
    const std::optional<DatabaseTable> table = connection_->find_table(model.name);
    if (!table) throw DatabaseError(fmt::format("the database has no table {}", model.label));
    std::vector<TypedColumn> columns = typed_columns(table->columns, *model.dialect);
    const Name& start = model.history.valid_from_name;
    if (std::ranges::none_of(columns,
                             [&](const TypedColumn& each) { return model.dialect->same_name(each.name, start); })) {
      throw Failure(about(model, Severity::Error, fmt::format("table {} has no column '{}'", model.label, start.text),
                          "name its validity columns with valid_from_name and valid_to_name"));
    }
    return columns;
  }

  static std::vector<TypedColumn> inferred_columns(const BuildItem& item) {
    const Model& model = item.model;
    if (!model.declared_columns.empty()) return infer_columns(model).typed();
    if (item.inferred.complete()) return item.inferred.typed();
    throw Failure(about(model, Severity::Error, fmt::format("the columns of {} are not known", model.label),
                        "list them in the query, or pass --schema or --db"));
  }

  void print_query(Json& field, const Model& model, std::string_view title, Ref query) {
    field = print(query, *model.dialect);
    say(comment_line(fmt::format("{}: {}", model.label, title)));
    say(print(query, *model.dialect, {.layout = Layout::Pretty, .terminate = true}) + "\n\n");
  }

  QueryResult fetch(Ref query) const { return connection_->execute(print(query, connection_->dialect())); }

  static Json rows_as_objects(const QueryResult& result) {
    Json rows = Json::array();
    for (const Row& row : result.rows) {
      Json& object = rows.emplace_back();
      for (std::size_t i = 0; i < row.size(); ++i) object[result.columns[i]] = or_null(row[i]);
    }
    return rows;
  }

  /// The check's lines of the report; none if it finds nothing.
  std::string run_check(Json& entry, const HistoryCheck& check) {
    const std::int64_t count = std::stoll(fetch(check.count).rows.at(0).at(0).value_or("0"));
    const QueryResult examples = count > 0 ? fetch(check.examples) : QueryResult{};
    entry["count"] = count;
    entry["examples"] = rows_as_objects(examples);
    if (count == 0) return {};
    std::string text = fmt::format("  {} {}: {}\n", console_->paint(Color::Red, check.name), count, check.description);
    for (const Row& row : examples.rows) {
      for (std::size_t i = 0; i < row.size(); ++i) {
        text += fmt::format("{}{} = {}", i == 0 ? "    " : ", ", shown_cell(examples.columns[i]), shown_cell(row[i]));
      }
      text += '\n';
    }
    return text;
  }

  ExitCode run_checks(Json& audited, const Model& model, const std::vector<HistoryCheck>& checks) {
    std::string findings;
    for (const HistoryCheck& check : checks) {
      Json& entry = audited["checks"].emplace_back(Json{{"name", check.name}, {"description", check.description}});
      if (connection_ != nullptr) {
        findings += run_check(entry, check);
      } else {
        print_query(entry["count_query"], model, fmt::format("number of {}", check.description), check.count);
        print_query(entry["examples_query"], model, "the first of them", check.examples);
      }
    }
    if (connection_ == nullptr) return ExitCode::Done;
    const std::string verdict =
        findings.empty() ? console_->paint(Color::Green, "sound") : console_->paint(Color::Red, "damaged");
    say(fmt::format("{}: {}\n{}", shown_cell(model.label), verdict, findings));
    return findings.empty() ? ExitCode::Done : ExitCode::Refused;
  }

  ExitCode show_key(Json& entry, const Model& model, Ref query) {
    if (connection_ == nullptr) {
      print_query(entry["query"], model, "the versions of one key", query);
      return ExitCode::Done;
    }
    QueryResult versions = fetch(query);
    versions.columns.at(1) = model.history.valid_to_name.text;
    entry["versions"] = rows_as_objects(versions);
    std::string key;
    for (const std::string& part : key_) key += (key.empty() ? "" : ", ") + shown_cell(part);
    const std::size_t count = versions.rows.size();
    say(fmt::format("{}, key {}: {} version{}\n", shown_cell(model.label), key, count, count == 1 ? "" : "s"));
    if (count > 0) say("\n" + draw_timeline(versions, *console_));
    return ExitCode::Done;
  }

  std::vector<std::string> key_;
  Console* console_;
  Connection* connection_;
  bool as_json_;
  Json models_ = Json::array();
};

}  // namespace

ExitCode audit_command(const Options& options, Console& console) {
  const Destination destination = destination_of(options, Access::ReadOnly, console);
  const std::unique_ptr<Connection> connection =
      options.database_is_default && !options.names_gateway ? nullptr : connect(destination.url, destination.options);
  const Dialect* target = connection ? &connection->dialect() : options.to;
  if (connection) check_target(options, *target);
  BuildOptions building = build_options(options, target);
  building.database = connection.get();
  building.only_inspects = true;
  const Build build(read_to_build(options, target, Instant{}, console), building);

  ExitCode code = ExitCode::Done;
  std::vector<const BuildItem*> histories;
  for (const ModelGraph::Index index : build.order()) {
    const BuildItem& item = build.items()[index];
    // One whose header is not understood may be a history too.
    const bool is_unread = !item.model.header_is_read && (item.model.broken || item.model.header != nullptr);
    if (!item.model.is_history() && !is_unread) continue;
    if (report_findings(item.findings, console) != Status::Done) code = ExitCode::BadInput;
    if (item.is_loaded() && item.model.is_history()) histories.push_back(&item);
  }
  if (histories.empty() && code != ExitCode::Done) return code;
  if (histories.empty()) fail({}, "there is no history model to audit", "audit reads models of the SCD_TYPE_2 kinds");
  if (!options.key.empty() && histories.size() > 1) {
    fail({}, fmt::format("--key is for one model, but there are {}", histories.size()), "pick one with --select");
  }
  if (!connection && !names_missing_file(options.database))
    console.note(fmt::format("these are only the queries; to run them, pass --db {}", options.database));
  Audit audit(options, console, connection.get());
  for (const BuildItem* item : histories) {
    try {
      code = std::max(code, audit.examine(*item));
    } catch (const Failure& failure) {
      console.report(failure.diagnostic);
      code = std::max(code, ExitCode::BadInput);
    } catch (const DatabaseError& error) {
      if (error.kind != DatabaseError::Kind::Statement) throw;
      console.error(error.what());
      code = ExitCode::DatabaseFailed;
    }
  }
  audit.finish();
  return code;
}

}  // namespace sqlrewrite::tool
