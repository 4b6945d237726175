#include <doctest/doctest.h>
#include <fcntl.h>
#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>

#include "cli/command_line.hpp"
#include "cli/json.hpp"
#include "cli/parallel.hpp"
#include "cli/program.hpp"
#include "io/descriptor.hpp"
#include "support/cli.hpp"
#include "support/files.hpp"

namespace sqlrewrite::test {
namespace {

using Words = std::vector<std::string>;

tool::Options options_of(std::string_view command, const Words& words) {
  return tool::read_options(*std::ranges::find(tool::command_specs(), command, &tool::CommandSpec::name), words)
      .value();
}

std::string usage_error(const Words& words) {
  const Outcome outcome = run_cli(words);
  CHECK(outcome.code == 2);
  CHECK(outcome.out.empty());
  return outcome.err;
}

TEST_CASE("flags and arguments mix in any order") {
  const tool::Options options = options_of(
      "run", {"a.sql",    "--schema", "s.csv",  "b", "--to=MSSQL", "--var", "x=1=2",    "--schema", "[t]", "--dry-run",
              "--format", "JSON",     "--jobs", "3", "--start=",   "-",     "--select", "-x",       "--",  "--odd"});
  CHECK(options.arguments == Words{"a.sql", "b", "-", "--odd"});
  CHECK(options.schemas == Words{"s.csv", "[t]"});
  CHECK(options.selectors == Words{"-x"});
  CHECK(options.default_dialect().name == "tsql");
  CHECK(options.variables.at(0).second == "1=2");
  CHECK(options.dry_run);
  CHECK(options.format == tool::OutputFormat::Json);
  CHECK(options.jobs == 3);
  CHECK(options.start == "");
  CHECK(options_of("types", {"[int]", "[a,b]"}).arguments == Words{"[int]", "[a,b]"});
  CHECK_FALSE(options_of("transpile", {"--compact", "--pretty"}).compact);
  CHECK(options_of("transpile", {"--pretty", "--compact"}).compact);
}

TEST_CASE("what is not given has its default") {
  const tool::Options options = options_of("run", {});
  CHECK(options.arguments == Words{"-"});
  CHECK(options.database == "duckdb:warehouse.duckdb");
  CHECK(options.default_dialect().name == "duckdb");
  CHECK(options_of("plan", {"--base", "main"}).arguments.empty());
  setenv("SQL_REWRITE_DB", "sqlite:x", 1);
  CHECK(options_of("run", {}).database == "sqlite:x");
  CHECK(options_of("run", {"--db", "sqlite:y"}).database == "sqlite:y");
  unsetenv("SQL_REWRITE_DB");
}

TEST_CASE("a misspelling gets a suggestion") {
  CHECK(usage_error({"rendr"}) == "error: unknown command 'rendr'\n  hint: did you mean 'render'?\n");
  CHECK(usage_error({"render", "--to", "postgers"}) ==
        "error: unknown dialect 'postgers'\n  hint: did you mean 'postgres'?\n");
  CHECK(usage_error({"run", "--dryrun"}) == "error: unknown flag '--dryrun'\n  hint: did you mean '--dry-run'?\n");
  CHECK(usage_error({"render", "--format", "sarif"}) ==
        "error: unknown --format 'sarif'\n  hint: choose from text, json\n");
}

TEST_CASE("bad usage names its cause") {
  CHECK(usage_error({}).starts_with("error: no command was given"));
  CHECK(usage_error({"--to", "duckdb", "render"}).starts_with("error: a command must come before '--to'"));
  CHECK(usage_error({"parse", "--dry-run"}).starts_with("error: 'parse' does not take --dry-run"));
  CHECK(usage_error({"diff", "a"}).starts_with("error: 'diff' takes OLD NEW, but was given 1 argument\n"));
  CHECK(usage_error({"render", "--to"}).starts_with("error: --to"));
  CHECK(usage_error({"render", "--jobs", "0"}).starts_with("error: --jobs takes a whole number"));
  CHECK(usage_error({"render", "--var", "x"}).starts_with("error: --var takes NAME=VALUE"));
  CHECK(usage_error({"format", "--check", "--write"}).starts_with("error: --check and --write exclude"));
  CHECK(usage_error({"completions", "csh"}).starts_with("error: unknown shell"));
}

TEST_CASE("a misplaced URL does not show its password") {
  const std::string url = "postgresql://ada:hunter2@127.0.0.1/db";
  for (const Words& words : {Words{"run", url}, Words{"run", "--bd=" + url}, Words{url}, Words{"--db=" + url, "run"}}) {
    CHECK(usage_error(words).find("hunter2") == std::string::npos);
  }
}

TEST_CASE("help, the manual, the completions and the docs name every command and flag") {
  const std::string docs = read_file(repository_path("docs/cli.md"));
  CHECK(run_cli({"--version"}).out.starts_with("sql-rewrite 0."));
  for (const tool::CommandSpec& command : tool::command_specs()) {
    const std::string name(command.name);
    CAPTURE(name);
    const std::string help = run_cli({name, "--help"}).out;
    CHECK(help == run_cli({"help", name}).out);
    for (const std::string& text : {run_cli({"--help"}).out, run_cli({"manual"}).out, docs}) {
      CHECK(text.find(name) != std::string::npos);
    }
    for (const tool::FlagSpec& flag : tool::flag_specs()) {
      CAPTURE(flag.name);
      CHECK((!flag.applies_to(command) || help.find(flag.name) != std::string::npos));
      CHECK(docs.find(flag.name) != std::string::npos);
    }
  }
  for (const std::string shell : {"fish", "zsh"}) {
    CHECK(run_cli({"completions", shell}).out.find("allow-destructive-model") != std::string::npos);
  }
}

TEST_CASE("bash completes commands, flags and dialects") {
  const std::string script = run_cli({"completions", "bash"}).out + R"(
    try() { COMP_WORDS=(sql-rewrite "$@"); COMP_CWORD=$#; _sql_rewrite x "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}"; }
    try re; try plan --fail; try render --to sp; try render mod)";
  CHECK(run_process({"bash", "-c", script}).out == "render\n--fail-on-unknown --fail-on-rebuild\nspark\n\n");
}

TEST_CASE("a full disk and a closed pipe end cleanly") {
  const Outcome full = run_process({"sh", "-c", R"("$0" --help >/dev/full)", tool_path()});
  CHECK(full.code == 2);
  CHECK(full.err == "error: cannot write the results: No space left on device\n");

  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  close(ends[0]);
  const tool::Descriptor writer(ends[1]);
  const Outcome closed = run_process({"bash", "-c", R"("$0" --help >&$1)", tool_path(), std::to_string(writer.get())});
  CHECK(closed.code == 141);
  CHECK(closed.err.empty());

  const TempFolder folder;
  const std::string text = "select '" + std::string(5000, 'x') + "'";
  const std::string path = folder.write("a.sql", text);
  // A coverage build must not write its counts under this limit, which would cut them too.
  const Outcome cut = run_process(
      {"bash", "-c", R"(ulimit -f 2; GCOV_PREFIX=/dev/null exec "$0" format --write "$1")", tool_path(), path});
  CHECK(cut.code == 2);
  CHECK(read_file(path) == text);
  CHECK(list_files(folder.path()).size() == 1);
}

TEST_CASE("colour needs a terminal, and yields to NO_COLOR") {
  const tool::Descriptor terminal(posix_openpt(O_RDWR | O_NOCTTY));
  const tool::Descriptor file(open("/dev/null", O_WRONLY));
  const auto red = [](const tool::Descriptor& to) {
    return tool::Console(to.get(), to.get()).paint(tool::Color::Red, "x");
  };
  setenv("TERM", "xterm", 1);
  unsetenv("NO_COLOR");
  CHECK(red(terminal) == "\033[1;31mx\033[0m");
  CHECK(red(file) == "x");
  setenv("NO_COLOR", "1", 1);
  CHECK(red(terminal) == "x");
}

TEST_CASE("parallel work finishes in order, and the first failure wins") {
  for (const unsigned jobs : {1U, 2U, 8U}) {
    std::vector<std::size_t> expected(500);
    std::iota(expected.begin(), expected.end(), 0);
    CHECK(tool::parallel_map(expected.size(), jobs, [](std::size_t i) { return i; }) == expected);

    std::vector<std::size_t> finished;
    const auto work = [](std::size_t i) {
      if (i >= 500) throw std::runtime_error(std::to_string(i));
    };
    CHECK_THROWS_WITH(tool::parallel_for(1000, jobs, work, [&](std::size_t i) { finished.push_back(i); }), "500");
    CHECK(finished == expected);
  }
}

TEST_CASE("any bytes stay one string in JSON") {
  CHECK(tool::json_text("\\\n\x01é\xFF") == "\"\\\\\\n\\u0001é\uFFFD\"\n");
}

}  // namespace
}  // namespace sqlrewrite::test
