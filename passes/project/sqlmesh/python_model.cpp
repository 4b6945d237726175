#include "project/sqlmesh/python_model.hpp"

#include <algorithm>

#include "model/header.hpp"
#include "text.hpp"

namespace sqlrewrite::project {
namespace {

std::string_view after_spaces(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
}

/// The text of the Python string that `text` starts with; empty if it starts with none.
std::string_view leading_string(std::string_view text) {
  text = after_spaces(text);
  return text.find_first_of("'\"") == 0 ? text.substr(1, text.find(text[0], 1) - 1) : "";
}

Path decorated_name(std::string_view arguments, Model& model, const ModelContext& context, Arena& arena) {
  arguments = after_spaces(arguments);
  const std::string_view written = leading_string(arguments.starts_with("name=") ? arguments.substr(5) : arguments);
  const auto name = guarded(Code::Model, [&](Diagnostics&) {
    detail::Expander expander(arena, context, model);
    return detail::path_of(expander.table(expander.build().string(expander.substitute(written, {}, true))));
  });
  return name ? *name : detail::name_from_path(arena, model.file->path);
}

ModelKind decorated_kind(std::string_view arguments) {
  const std::string text = detail::upper(arguments);
  for (auto kind = static_cast<int>(ModelKind::HistoryByColumn);
       kind >= static_cast<int>(ModelKind::IncrementalByTimeRange); --kind) {
    if (text.find(to_string(static_cast<ModelKind>(kind))) != std::string::npos) return static_cast<ModelKind>(kind);
  }
  return text.find("SCD_TYPE_2") != std::string::npos ? ModelKind::HistoryByTime : ModelKind::Full;
}

/// The tables that a model's code names in `depends_on`, in `resolve_table(...)` or after FROM or JOIN. A change to
/// one of them reaches the model, and is then reported as unchecked.
Refs named_tables(std::string_view code, Arena& arena) {
  const auto in_name = [](char c) { return detail::is_letter(c) || detail::is_digit(c) || c == '_' || c == '.'; };
  std::vector<Ref> tables;
  std::string_view previous;
  std::size_t list_end = 0;
  for (std::size_t at = 0, end = 0; at < code.size(); at = std::max(end, at + 1)) {
    for (end = at; end < code.size() && in_name(code[end]);) ++end;
    const std::string_view word = code.substr(at, end - at);
    if (word.empty()) continue;
    const bool quoted = at > 0 && (code[at - 1] == '"' || code[at - 1] == '\'');
    const bool in_sql = detail::equal_ignoring_case(previous, "from") || detail::equal_ignoring_case(previous, "join");
    if ((quoted && (at < list_end || previous.ends_with("table"))) ||
        (in_sql && word.find('.') != std::string_view::npos)) {
      std::vector<Name> path;
      for (const std::string_view part : detail::split(word, '.')) path.push_back({part});
      if (!path.empty()) tables.push_back(arena.make(Table{arena.path(path)}));
    }
    if (word == "depends_on") list_end = code.find_first_of("]})", end);
    previous = word;
  }
  return arena.list(tables);
}

}  // namespace

std::vector<Model> read_python_models(const std::shared_ptr<const SourceFile>& file, const ModelContext& context,
                                      const std::shared_ptr<Arena>& arena) {
  constexpr std::string_view decorator = "@model(";
  const std::string_view text = file->text;
  std::vector<Model> models;
  for (std::size_t at = 0; (at = text.find(decorator, at)) != std::string_view::npos; at += decorator.size()) {
    if (at > 0 && text[at - 1] != '\n') continue;
    const std::size_t begin = at + decorator.size();
    const std::string_view arguments = text.substr(begin, text.find("\ndef ", begin) - begin);
    if (arguments.find("enabled=False") != std::string_view::npos) continue;
    Model& model = models.emplace_back(Model{.file = file, .arena = arena, .dialect = context.dialect});
    detail::set_name(model, decorated_name(arguments, model, context, *arena));
    model.kind = decorated_kind(arguments);
    model.depends_on = named_tables(text.substr(begin, text.find("\n@model(", begin) - begin), *arena);
    model.opaque = {Severity::Error,
                    "this is a Python model, and Python is never run",
                    {static_cast<std::uint32_t>(at), static_cast<std::uint32_t>(begin - 1)},
                    "its columns can be given with --schema",
                    file};
  }
  return models;
}

}  // namespace sqlrewrite::project
