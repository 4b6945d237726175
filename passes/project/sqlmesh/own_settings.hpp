// `sql-rewrite.yaml`: what SQLMesh and dbt would reject in their own files.
#pragma once

#include <sqlrewrite/graph.hpp>

#include "project/io/yaml.hpp"

namespace sqlrewrite::project {

/// A Null if the project has no such file.
Yaml read_own_settings(const Files& files, const std::string& root, const Environment& environment);

/// Its `macros` and `ignore_settings`.
void add_own_settings(const Yaml& own, ProjectSettings& settings);

/// What its selectors say of each model, by `id`.
struct SelectedSettings {
  std::map<std::string, std::vector<KindOption>, std::less<>> options;
  std::vector<std::string> built_elsewhere;
};
bool has_selectors(const Yaml& own);
/// `models` are all of the project's, read without these.
SelectedSettings select_settings(const Yaml& own, std::span<const Model> models, Diagnostics& warnings);

/// An option's value as a header would have it.
std::string option_text(std::string_view name, const Yaml& value);

}  // namespace sqlrewrite::project
