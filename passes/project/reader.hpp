// The models of paths, without what lies around them.
#pragma once

#include <sqlrewrite/project/project.hpp>

namespace sqlrewrite::project {

/// `options.files` is not null. `known` has the tables of the schema files, for macros that look into tables.
Result<Project> read_paths(std::span<const std::string> paths, const ProjectOptions& options, const Catalog& known);

}  // namespace sqlrewrite::project
