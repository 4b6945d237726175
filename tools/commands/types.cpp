// `sql-rewrite types FROM TO`: one type change on one engine.
#include <sqlrewrite/schema_change.hpp>

#include <fmt/core.h>

#include <sqlrewrite/failure.hpp>
#include "cli/json.hpp"
#include "commands/commands.hpp"

namespace sqlrewrite::tool {
namespace {

DataType type_argument(const std::string& text, const char* role, const Options& options, Console& console) {
  const Dialect& source = options.default_dialect();
  const Dialect& target = options.to != nullptr ? *options.to : source;
  Result<DataType> read = read_column_type(text, source, target);
  if (!read) attribute(read.diagnostics, std::make_shared<const SourceFile>(SourceFile{role, text}));
  return console.take(std::move(read));
}

std::string type_change_json(const std::string& from, const std::string& to, const TypeChange& change) {
  return json_text({{"from", from},
                    {"to", to},
                    {"values", to_string(change.values)},
                    {"method", to_string(change.method)},
                    {"destructive", change.destructive()},
                    {"witness", null_if_empty(change.witness)},
                    {"reason", null_if_empty(change.reason)},
                    {"hazards", to_strings(change.hazards)}});
}

}  // namespace

ExitCode types_command(const Options& options, Console& console) {
  const Dialect& dialect = options.to != nullptr ? *options.to : options.default_dialect();
  const DataType from = type_argument(options.arguments.at(0), "<from>", options, console);
  const DataType to = type_argument(options.arguments.at(1), "<to>", options, console);
  const TypeChange change = judge_type_change(from, to, dialect, options.in_place_only);
  const std::string from_text = type_text(from, dialect);
  const std::string to_text = type_text(to, dialect);
  if (options.format == OutputFormat::Json) {
    console.print(type_change_json(from_text, to_text, change));
    return ExitCode::Done;
  }
  const std::string verdict =
      change.destructive() ? console.paint(Color::Red, "destructive") : console.paint(Color::Green, "safe");
  console.print(fmt::format("{} to {} on {}: {}\n", from_text, to_text, dialect.name, verdict));
  console.print(fmt::format("  values:  {}{}{}\n", to_string(change.values), change.reason.empty() ? "" : ": it ",
                            change.reason));
  if (!change.witness.empty()) console.print(fmt::format("  witness: {}\n", change.witness));
  console.print(fmt::format("  method:  {}\n", to_string(change.method)));
  std::string hazards;
  for (const std::string_view hazard : to_strings(change.hazards))
    hazards.append(hazards.empty() ? "" : ", ").append(hazard);
  if (!hazards.empty()) console.print(fmt::format("  hazards: {}\n", hazards));
  return ExitCode::Done;
}

}  // namespace sqlrewrite::tool
