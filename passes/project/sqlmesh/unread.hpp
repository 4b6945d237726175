// The files of a SQLMesh project whose effect on its models cannot be read, and the changes to them.
#pragma once

#include <sqlrewrite/plan.hpp>

#include <sqlrewrite/project/files.hpp>
#include <sqlrewrite/project/project.hpp>

namespace sqlrewrite::project {

/// The project's Python with the files that it imports, and what only its opaque models would read: macros and
/// variables.
std::vector<UnreadSource> unread_sources(const Files& files, const std::string& root, const ModelContext& context,
                                         const Project& project, std::span<const SourceFile> python_models);

}  // namespace sqlrewrite::project
