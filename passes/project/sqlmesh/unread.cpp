#include "project/sqlmesh/unread.hpp"

#include <sqlrewrite/print.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include <sqlrewrite/failure.hpp>
#include "project/sqlmesh/layout.hpp"
#include "text.hpp"

namespace sqlrewrite::project {
namespace {

using ModelIds = std::shared_ptr<const std::vector<std::string>>;

template <class Test>
ModelIds ids_where(std::span<const Model> models, const Test& test) {
  std::vector<std::string> ids;
  for (const Model& model : models) {
    if (test(model)) ids.push_back(model.id);
  }
  return std::make_shared<const std::vector<std::string>>(std::move(ids));
}

/// Every module that the `import` statements could name: `from a import b` gives `a`, `b` and `a.b`.
std::set<std::string> imported_modules(std::string code) {
  std::set<std::string> modules;
  std::erase(code, '\r');
  bool continues = false;
  std::string package;
  for (const std::string_view line : detail::split(code, '\n')) {
    std::string plain(line.substr(0, line.find('#')));
    std::ranges::replace_if(
        plain, [](char c) { return std::string_view("(),;\\\t").find(c) != std::string_view::npos; }, ' ');
    const std::vector<std::string_view> words = detail::split(plain);
    if (!continues && std::ranges::find(words, "import") == words.end()) continue;
    if (!continues) package = words.size() > 1 && words[0] == "from" ? words[1] : "";
    for (const std::string_view word : words) {
      modules.emplace(word);
      modules.insert(fmt::format("{}{}{}", package, package.empty() || package.ends_with('.') ? "" : ".", word));
    }
    const bool in_brackets = continues || line.find('(') != std::string_view::npos;
    continues = line.ends_with('\\') || (in_brackets && line.find(')') == std::string_view::npos);
  }
  return modules;
}

std::string variable_text(const Variable& value) {
  std::string text = value.text + '\n';
  for (const std::string& key : value.keys) text += key + ':';
  for (const Variable& item : value.items) text += '[' + variable_text(item) + ']';
  return text;
}

class UnreadLister {
 public:
  UnreadLister(const Files& files, std::string root) : files_(files), root_(std::move(root)) {}

  /// Also adds what a Python file imports from the project.
  void add(const std::string& path, const ModelIds& users, bool is_import = false) {
    std::string key = std::filesystem::absolute(path).lexically_normal().lexically_relative(
        std::filesystem::absolute(root_).lexically_normal());
    if (!seen_.emplace(key, users.get()).second) return;
    if (files_.kind(path) != PathKind::File || files_.withholds(path)) {
      sources.push_back({key, key, std::nullopt, users, is_import});
      return;
    }
    // A link that leads nowhere, or out of a commit, counts as empty.
    std::string text = guarded(Code::Input, [&](Diagnostics&) { return files_.bytes(path); }).value.value_or("");
    std::erase(text, '\r');
    if (has_extension(path, ".py")) add_imports(path, text, users);
    sources.push_back({key, key, std::move(text), users, is_import});
  }

  void add_imports(const std::string& path, const std::string& code, const ModelIds& users) {
    for (const std::string& module : imported_modules(code)) {
      const std::size_t dots = std::min(module.find_first_not_of('.'), module.size());
      std::filesystem::path at = dots == 0 ? root_ : folder_of(path);
      for (std::size_t up = 1; up < dots; ++up) at /= "..";
      for (const std::string_view part : detail::split(module, '.')) {
        if (part.find('/') != std::string_view::npos) break;
        at = (at / part).lexically_normal();
        add(at.string() + ".py", users, true);
        add(at / "__init__.py", users, true);
      }
    }
  }

  std::vector<UnreadSource> sources;

 private:
  const Files& files_;
  std::string root_;
  std::set<std::pair<std::string, const void*>> seen_;
};

}  // namespace

std::vector<UnreadSource> unread_sources(const Files& files, const std::string& root, const ModelContext& context,
                                         const Project& project, std::span<const SourceFile> python_models) {
  const std::span<const Model> models = project.models;
  const ModelIds all = ids_where(models, [](const Model&) { return true; });
  UnreadLister lister(files, root);
  if (const std::string config = path_in(root, "config.py"); files.kind(config) == PathKind::File)
    lister.add(config, all);
  std::string hooks;
  for (const std::vector<Model>* stage : {&project.before_all, &project.after_all}) {
    for (const Model& hook : *stage) {
      for (const Ref statement : hook.statements_before) hooks += print(statement, *hook.dialect) + ';';
    }
  }
  if (!hooks.empty()) lister.sources.push_back({"hooks", "before_all or after_all", std::move(hooks), all});
  const ModelIds signalled = ids_where(models, [](const Model& model) {
    return std::ranges::count(model.blocking, "signals", &BlockingSetting::name) > 0;
  });
  for (const std::string& path : files_below(files, path_in(root, "signals"), {".py"})) lister.add(path, signalled);
  const ModelIds custom = ids_where(models, [](const Model& model) { return model.kind == ModelKind::Custom; });
  for (const std::string& path : files_below(files, path_in(root, "materializations"), {".py"}))
    lister.add(path, custom);

  // A model that was read in full calls no Python, and shows what its Jinja and its variables do.
  const auto is_opaque = [](const Model& model) { return model.opaque && !model.broken; };
  const ModelIds opaque = ids_where(models, is_opaque);
  const ModelIds templated = ids_where(models, [&](const Model& model) {
    return is_opaque(model) && detail::upper(model.file->text).find("JINJA") != std::string::npos;
  });
  const ModelIds callers =
      ids_where(models, [&](const Model& model) { return is_opaque(model) || model.stands_in_for_python; });
  for (const std::string& path : files_below(files, path_in(root, "macros"), {".py", ".sql"}))
    lister.add(path, has_extension(path, ".py") ? callers : templated);
  for (const SourceFile& model : python_models) lister.add_imports(model.path, model.text, opaque);
  if (const std::string config = yaml_config_in(files, root); !config.empty() && !context.variables.empty()) {
    std::string text;
    for (const auto& [name, value] : context.variables) text += name + '=' + variable_text(value);
    lister.sources.push_back({"variables", config.substr(config.rfind('/') + 1), std::move(text), opaque});
  }
  return std::move(lister.sources);
}

std::vector<UnreadChange> unread_changes(const Project& before, const Project& after) {
  std::map<std::string, std::set<std::string>> users;
  const auto add_those_not_in = [&](const Project& other, const Project& project) {
    std::map<std::string_view, const UnreadSource*> by_key;
    for (const UnreadSource& source : other.unread) by_key.emplace(source.key, &source);
    for (const UnreadSource& source : project.unread) {
      const auto twin = by_key.find(source.key);
      if (twin == by_key.end() ? !source.is_dependency : twin->second->text != source.text)
        users[source.file].insert(source.users->begin(), source.users->end());
    }
  };
  add_those_not_in(before, after);
  add_those_not_in(after, before);
  std::vector<UnreadChange> changes;
  changes.reserve(users.size());
  for (const auto& [file, ids] : users) changes.push_back({file, {ids.begin(), ids.end()}});
  return changes;
}

}  // namespace sqlrewrite::project
