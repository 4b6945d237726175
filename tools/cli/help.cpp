#include "cli/help.hpp"

#include <fmt/core.h>
#include <array>

#include <sqlrewrite/text.hpp>

namespace sqlrewrite::tool {
namespace {

constexpr std::string_view tagline =
    "history tables that tell the truth, and schema changes that lose nothing unannounced";
constexpr std::string_view about_paths =
    "A PATH is a model file, a project folder or a dbt manifest.json. '-' or no file is standard input.";
constexpr std::string_view about_exit_codes =
    "Exit 0: done. 1: refused by a policy or a guard, or a check found something. 2: bad input or usage. 3: the "
    "database failed.";

template <class Words>
std::string spaced(const Words& words) {
  std::string text;
  for (const std::string_view word : words) text.append(text.empty() ? "" : " ").append(word);
  return text;
}

template <class Specs>
std::string spec_names(const Specs& specs) {
  std::vector<std::string_view> names;
  names.reserve(specs.size());
  for (const auto& spec : specs) names.push_back(spec.name);
  return spaced(names);
}

std::vector<FlagSpec> flags_of(const CommandSpec& command) {
  std::vector<FlagSpec> flags;
  for (const FlagSpec& flag : flag_specs()) {
    if (flag.applies_to(command)) flags.push_back(flag);
  }
  return flags;
}

// `label`, then `text` filled into the columns from `indent` on.
std::string help_entry(std::string_view label, std::size_t indent, std::string_view text) {
  constexpr std::size_t width = 100;
  std::string lines;
  std::string line(label);
  const auto end_line = [&] {
    lines.append(line).append("\n");
    line.clear();
  };
  if (!label.empty() && label.size() + 2 > indent) end_line();
  for (const std::string_view word : text::split(text)) {
    if (line.size() + 1 + word.size() > width) end_line();
    line.append(line.size() <= indent ? indent - line.size() : 1, ' ').append(word);
  }
  end_line();
  return lines;
}

std::string backslashed(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string roff(std::string_view text) { return backslashed(text, "-"); }

std::string bash_completions() {
  std::string cases;
  std::string flag_lists;
  for (const CommandSpec& command : command_specs()) {
    const std::vector<FlagSpec> flags = flags_of(command);
    for (const FlagSpec& flag : flags) {
      const std::string choices = spaced(flag.choices());
      if (!choices.empty()) cases += fmt::format("    '{} {}') words='{}' ;;\n", command.name, flag.name, choices);
    }
    flag_lists += fmt::format("    '{} '*) [[ $2 == -* ]] && words='{} --help' ;;\n", command.name, spec_names(flags));
  }
  return fmt::format(R"(_sql_rewrite() {{
  local words=
  ((COMP_CWORD == 1)) && words='{} help completions --version'
  ((COMP_CWORD > 1)) && case "${{COMP_WORDS[1]}} $3" in
{}{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _sql_rewrite sql-rewrite
)",
                     spec_names(command_specs()), cases, flag_lists);
}

std::string fish_completions() {
  std::string script;
  for (const CommandSpec& command : command_specs()) {
    script += fmt::format("complete -c sql-rewrite -n __fish_use_subcommand -f -a {} -d '{}'\n", command.name,
                          backslashed(command.summary, "'"));
    for (const FlagSpec& flag : flags_of(command)) {
      std::string value = flag.value.empty() ? "" : " -r";
      if (!flag.choices().empty()) value = fmt::format(" -x -a '{}'", spaced(flag.choices()));
      script += fmt::format("complete -c sql-rewrite -n '__fish_seen_subcommand_from {}' -l {}{} -d '{}'\n",
                            command.name, flag.name.substr(2), value, backslashed(flag.help, "'"));
    }
  }
  return script;
}

std::string zsh_completions() {
  std::string script = fmt::format(R"(#compdef sql-rewrite
if ((CURRENT == 2)); then
  compadd {} help completions
  return
fi
shift words
((CURRENT--))
case $words[1] in
)",
                                   spec_names(command_specs()));
  for (const CommandSpec& command : command_specs()) {
    script += fmt::format("  {}) _arguments \\\n", command.name);
    for (const FlagSpec& flag : flags_of(command)) {
      std::string value = flag.value.empty() ? "" : ":value:_files";
      if (!flag.choices().empty()) value = fmt::format(":value:({})", spaced(flag.choices()));
      script += fmt::format("    \"*{}[{}]{}\" \\\n", flag.name, flag.help, value);
    }
    script += "    '*:path:_files' ;;\n";
  }
  return script + "esac\n";
}

}  // namespace

std::string version_line() { return "sql-rewrite " SQLREWRITE_VERSION "\n"; }

std::string program_help() {
  std::string text =
      fmt::format("sql-rewrite: {}\n\nUsage: sql-rewrite COMMAND [ARGUMENTS] [FLAGS]\n\nCommands:\n", tagline);
  for (const CommandSpec& command : command_specs()) {
    text += help_entry(fmt::format("  {}", command.name), 16, command.summary);
  }
  text += help_entry("  help", 16, "Print this, or with a COMMAND its flags.");
  text += help_entry("  completions", 16, "Print the completion script for bash, fish or zsh.");
  text += help_entry("  manual", 16, "Print the manual page.");
  text += help_entry("  --version", 16, "Print the version.");
  return text + '\n' + help_entry("", 0, about_paths) + help_entry("Dialects:", 11, spec_names(dialects())) +
         help_entry("", 0, about_exit_codes);
}

std::string command_help(const CommandSpec& command) {
  std::string text =
      fmt::format("{}\n\nUsage: sql-rewrite {} {}\n\nFlags:\n", command.summary, command.name, command.usage);
  for (const FlagSpec& flag : flags_of(command)) {
    text += help_entry(fmt::format("  {}{}{}", flag.name, flag.value.empty() ? "" : " ", flag.value), 26, flag.help);
  }
  text += '\n';
  if (command.usage.find("PATH") != std::string_view::npos) text += help_entry("", 0, about_paths);
  return text + help_entry("Dialects:", 11, spec_names(dialects()));
}

std::string manual_page() {
  std::string text = fmt::format(
      ".TH SQL-REWRITE 1 \"\" \"sql-rewrite {}\"\n.SH NAME\nsql\\-rewrite \\- {}\n"
      ".SH SYNOPSIS\n.B sql\\-rewrite\nCOMMAND [ARGUMENTS] [FLAGS]\n.SH DESCRIPTION\n{}\n.SH COMMANDS\n",
      SQLREWRITE_VERSION, tagline, roff(about_paths));
  for (const CommandSpec& command : command_specs()) {
    text += fmt::format(".TP\n\\fB{}\\fR {}\n{}\n", command.name, roff(command.usage), command.summary);
  }
  text += ".SH FLAGS\n";
  for (const FlagSpec& flag : flag_specs()) {
    text += fmt::format(".TP\n\\fB{}\\fR {}\n{}\n", roff(flag.name), flag.value, flag.help);
    if (!flag.commands.empty()) text += fmt::format(".br\nCommands: {}\n", flag.commands);
  }
  return text + fmt::format(R"(.SH DIALECTS
{}
.SH ENVIRONMENT
.TP
.B SQL_REWRITE_DB
The default for \-\-db.
.TP
.B SQL_REWRITE_DUCKDB_LIBRARY
The path of libduckdb.so.
.TP
.B SQL_REWRITE_DUCKDB_SETTINGS
DuckDB settings, as NAME=VALUE with commas between them.
.TP
.B NO_COLOR
Turns colour and progress off.
.SH EXIT STATUS
{}
)",
                            spec_names(dialects()), about_exit_codes);
}

std::string completions(std::string_view shell) {
  if (shell == "bash") return bash_completions();
  if (shell == "fish") return fish_completions();
  if (shell == "zsh") return zsh_completions();
  fail_unknown("shell", shell, std::array<std::string_view, 3>{"bash", "fish", "zsh"});
}

}  // namespace sqlrewrite::tool
