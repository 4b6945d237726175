// Files for tests: scratch folders, the repository's own, and the optional shared data.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sqlrewrite::test {

/// A new folder, removed with this object.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  const std::string& path() const { return path_; }
  std::string path(std::string_view relative) const;
  /// Writes a file, with any folders above it, and gives its path.
  std::string write(std::string_view relative, std::string_view bytes) const;

 private:
  std::string path_;
};

std::string read_file(const std::string& path);

/// The paths of the files in a folder and below it that end in `suffix`, sorted.
std::vector<std::string> list_files(const std::string& folder, std::string_view suffix = {});

/// A path in this repository, such as `tests/golden/history`.
std::string repository_path(std::string_view relative);

/// A path in the shared data: `SQL_REWRITE_SHARED`, else `../shared` beside the repository.
/// Nothing where it is missing. That is no skip: tests over it are extras, and the others must be proof enough.
std::optional<std::string> shared_path(std::string_view relative);

/// Says that the running test left something out, and why. The test run lists these at its end, and under
/// `SQL_REWRITE_NO_SKIPS` it fails.
void skip(std::string_view reason);

}  // namespace sqlrewrite::test
