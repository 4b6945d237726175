// What may change a dbt model in ways that its SQL, as we have it, does not show.
#pragma once

#include <sqlrewrite/project/project.hpp>

#include "project/dbt/artifacts.hpp"

namespace sqlrewrite::project::dbt {

struct UnreadCode {
  const Node* node = nullptr;
  /// All or part of its template.
  std::string_view code;
};

/// That code, the macros and variables that it may use, and a manifest's seeds.
std::vector<UnreadSource> unread_sources(const Manifest& manifest, std::span<const UnreadCode> unread);

}  // namespace sqlrewrite::project::dbt
