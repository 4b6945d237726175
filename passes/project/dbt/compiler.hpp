// All of a project's nodes as Models, each after the tables that its macros ask about.
#pragma once

#include "project/dbt/node_model.hpp"
#include "project/dbt/project.hpp"

namespace sqlrewrite::project::dbt {

/// Fills the project's models, their paths, its run hooks and what could not be read. It has its `tables` already.
void compile(const Manifest& manifest, const ProjectOptions& options, const Catalog& known, std::string_view ignored,
             DbtProject& project, Diagnostics& warnings);

}  // namespace sqlrewrite::project::dbt
