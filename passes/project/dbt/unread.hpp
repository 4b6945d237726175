// What may change a dbt model in ways that its SQL, as we have it, does not show.
#pragma once

#include <sqlrewrite/project/project.hpp>

#include "project/dbt/artifacts.hpp"

namespace sqlrewrite::project::dbt {

/// The templates of these nodes, the macros and variables that they may use, and a manifest's seeds.
std::vector<UnreadSource> unread_sources(const Manifest& manifest, std::span<const Node* const> nodes);

}  // namespace sqlrewrite::project::dbt
