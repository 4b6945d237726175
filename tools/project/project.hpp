// The models that a command's PATH arguments name: files, SQLMesh projects, dbt manifests, standard input.
#pragma once

#include <sqlrewrite/read_model.hpp>

namespace sqlrewrite::tool {

/// Something that models may depend on, and whose effect on them cannot be read: Python, or SQL that was not compiled.
struct UnreadSource {
  /// What matches it with its other version.
  std::string key;
  /// What reports call it.
  std::string file;
  /// Nothing for a file that an import could name, and that is not there.
  std::optional<std::string> text;
  /// The `id`s of the models that may use it.
  std::shared_ptr<const std::vector<std::string>> users;
  /// It is listed because another source imports or calls it. If only one version does, that other one changed.
  bool is_dependency = false;
};

struct Project {
  /// The enabled ones, in the order of their paths. No two have one `id`. `ModelGraph` gives the order to build them
  /// in.
  std::vector<Model> models;
  /// Tables that are not models: `external_models.yaml`, dbt's sources and seeds.
  std::vector<CatalogTable> tables;
  /// The project's own, else the one that the options gave. Never null.
  const Dialect* dialect = nullptr;

  /// The `id` of each model in `ProjectOptions::part`.
  std::vector<std::string> part;

  /// Only with `ProjectOptions::list_unread`.
  std::vector<UnreadSource> unread;

  /// What `ProjectOptions::other_version` needs.
  struct Sources;
  std::shared_ptr<const Sources> sources;
};

struct ProjectOptions {
  /// `--from`, else the target's: for models whose header and project name none. Null for DuckDB.
  const Dialect* dialect = nullptr;
  /// `--var NAME=VALUE`; they win over the project's.
  std::vector<std::pair<std::string, std::string>> variables;
  /// The default, 1970, is for commands that load nothing.
  Times times;
  /// `--schema`, for macros that look into tables. May be null.
  const Catalog* catalog = nullptr;
  /// Give seeds their rows as a query, and not only their columns.
  bool seed_rows = false;
  /// A model with an error is kept, as `broken`, instead of failing the whole read.
  bool keep_broken = false;
  /// For `read_inputs`: with a path that is part of a project, also the models that its own read.
  bool with_ancestors = true;
  /// Read the paths as they are in this commit of their git repository. The work tree is not looked at.
  std::string git_ref;
  /// A file or folder, relative to `models`, whose models `Project::part` is to list.
  std::string part;
  /// A project read before with the same options. A file with the same text in both is not parsed again: the two
  /// Models then share `file` (which has the other version's path) and all their trees.
  const Project* other_version = nullptr;
  unsigned jobs = 1;
  bool list_unread = false;
};

/// No paths, or `-`, is standard input. A model file inside a project gets that project's configuration. Opaque models
/// raise no diagnostic here: a command reports `Model::opaque` for those that it meets.
Result<Project> read_project(std::span<const std::string> paths, const ProjectOptions& options);

/// A model whose Jinja renders bad SQL is only opaque, since deployed projects have them. This makes it `broken` where
/// the error is new.
void break_new_template_errors(Project& after, const Project& before);

}  // namespace sqlrewrite::tool
