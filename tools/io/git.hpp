// Files as a git repository has them. It runs `git` with no shell, and only reads.
#pragma once

#include <set>

#include "library.hpp"

namespace sqlrewrite::tool {

/// The absolute paths of the files that the repository around `folder` tracks; none if there is no repository.
std::set<std::string> tracked_files(const std::string& folder);

/// The commit `ref` of the repository that holds `path`, under the paths of the disk.
std::unique_ptr<Files> git_files(const std::string& path, const std::string& ref);

}  // namespace sqlrewrite::tool
