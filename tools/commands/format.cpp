// `sql-rewrite format`: prints, checks or rewrites the layout of SQL and model files.
#include <sqlrewrite/format.hpp>

#include <sqlrewrite/failure.hpp>
#include <sqlrewrite/text.hpp>
#include "cli/parallel.hpp"
#include "commands/commands.hpp"
#include "commands/inputs.hpp"
#include "io/write.hpp"

namespace sqlrewrite::tool {
namespace {

struct FormattedFile {
  SqlFile file;
  std::string text;
};

std::string with_crlf(std::string_view text) {
  std::string converted;
  for (const char c : text) converted.append(c == '\n' && !converted.ends_with('\r') ? "\r" : "").push_back(c);
  return converted;
}

Result<FormattedFile> format_file(const std::string& path, const Options& options) {
  return guarded(Code::Input, [&](Diagnostics& warnings) {
    const SqlFile file = read_sql_file(path, options);
    Result<std::string> result = format_sql(file.source->text, *file.dialect);
    attribute(result.diagnostics, file.source);
    std::string text = unwrap(std::move(result), warnings);
    // A file keeps its CRLF line ends, unless that would change a string that holds a line break.
    if (const std::size_t first = file.source->text.find('\n');
        first != std::string::npos && first > 0 && file.source->text[first - 1] == '\r') {
      std::string converted = with_crlf(text);
      if (const Result<std::string> again = format_sql(converted, *file.dialect); again && *again == text)
        text = std::move(converted);
    }
    return FormattedFile{file, std::move(text)};
  });
}

}  // namespace

ExitCode format_command(const Options& options, Console& console) {
  const std::vector<std::string> paths = sql_paths(options);
  const auto results =
      parallel_map(paths.size(), options.jobs, [&](std::size_t i) { return format_file(paths[i], options); });
  bool bad_input = false;
  bool unformatted = false;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const Result<FormattedFile>& result = results[i];
    console.report(result.diagnostics);
    bad_input = bad_input || !result;
    if (!result) continue;
    const bool differs = result->text != result->file.source->text;
    if (options.check) {
      if (differs) console.print(text::printable(result->file.source->path) + " is not formatted\n");
      unformatted = unformatted || differs;
    } else if (!options.write || paths[i] == "-") {
      console.print(result->text);
    } else if (differs) {
      replace_file(paths[i], encode(result->text, result->file.mark));
    }
  }
  return bad_input ? ExitCode::BadInput : unformatted ? ExitCode::Refused : ExitCode::Done;
}

}  // namespace sqlrewrite::tool
