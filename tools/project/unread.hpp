// The files of a SQLMesh project whose effect on its models cannot be read, and the changes to them.
#pragma once

#include <sqlrewrite/plan.hpp>

#include "project/files.hpp"
#include "project/project.hpp"

namespace sqlrewrite::tool {

/// The project's Python with the files that it imports, and what only its opaque models would read: macros and
/// variables.
std::vector<UnreadSource> unread_sources(const Files& files, const std::string& root, const ModelContext& context,
                                         std::span<const Model> models, std::span<const SourceFile> python_models);

/// The sources that were edited, added or removed.
std::vector<UnreadChange> unread_changes(const Project& before, const Project& after);

}  // namespace sqlrewrite::tool
