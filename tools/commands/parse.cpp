// `sql-rewrite parse`: checks syntax a statement at a time, and can print the trees.
#include <sqlrewrite/tree.hpp>

#include <fmt/core.h>

#include <sqlrewrite/failure.hpp>
#include "cli/json.hpp"
#include "cli/parallel.hpp"
#include "commands/commands.hpp"
#include "commands/inputs.hpp"

namespace sqlrewrite::tool {
namespace {

/// The file as one JSON object if `json` is set, else an empty text.
Result<std::string> parse_file(const std::string& path, const Options& options, bool json) {
  constexpr std::size_t most_errors = 20;
  return guarded(Code::Input, [&](Diagnostics& errors) {
    const SqlFile file = read_sql_file(path, options);
    std::string trees;
    std::vector<Comment> comments;
    Arena arena;
    StatementReader reader(file.source->text, *file.dialect);
    for (bool more = true; more && errors.size() < most_errors; arena.clear()) {
      more = reader.next();
      if (json) comments.insert(comments.end(), reader.comments().begin(), reader.comments().end());
      if (!more) break;
      const Result<Ref> statement = reader.parse(arena);
      if (!statement) errors.push_back(statement.diagnostics.back());
      if (statement && json) trees += (trees.empty() ? "\n" : ",\n") + to_json(*statement);
    }
    attribute(errors, file.source);
    Json listed = Json::array();
    for (const Comment& comment : comments) listed.push_back({{"text", comment.text}, {"offset", comment.span.begin}});
    return json ? fmt::format(R"({{"path": {}, "dialect": "{}", "statements": [{}], "comments": {}}})",
                              json_line(file.source->path), file.dialect->name, trees + '\n', json_line(listed))
                : std::string();
  });
}

}  // namespace

ExitCode parse_command(const Options& options, Console& console) {
  const bool json = options.format == OutputFormat::Json;
  const std::vector<std::string> paths = sql_paths(options);
  const auto results =
      parallel_map(paths.size(), options.jobs, [&](std::size_t i) { return parse_file(paths[i], options, json); });
  bool sound = true;
  for (const Result<std::string>& result : results) {
    console.report(result.diagnostics);
    sound = sound && result.diagnostics.empty();
  }
  if (!sound) return ExitCode::BadInput;
  if (json) {
    console.print("{\"files\": [\n");
    for (const Result<std::string>& result : results) console.print((&result == results.data() ? "" : ",\n") + *result);
    console.print("\n]}\n");
  }
  return ExitCode::Done;
}

}  // namespace sqlrewrite::tool
