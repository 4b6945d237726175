#include "support/files.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>

#include <sqlrewrite/project/files.hpp>

namespace sqlrewrite::test {

TempFolder::TempFolder() : path_(std::filesystem::temp_directory_path() / "sql-rewrite-test-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) throw std::system_error(errno, std::generic_category(), path_);
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string TempFolder::path(std::string_view relative) const { return (path_ + '/').append(relative); }

std::string TempFolder::write(std::string_view relative, std::string_view bytes) const {
  const std::filesystem::path file = path(relative);
  std::filesystem::create_directories(file.parent_path());
  if (!(std::ofstream(file, std::ios::binary) << bytes << std::flush)) {
    throw std::runtime_error("cannot write " + file.string());
  }
  return file;
}

std::string read_file(const std::string& path) { return project::DiskFiles().bytes(path); }

std::vector<std::string> list_files(const std::string& folder, std::string_view suffix) {
  std::vector<std::string> paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file() && entry.path().native().ends_with(suffix)) paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

std::optional<std::string> shared_path(std::string_view relative) {
  const char* chosen = std::getenv("SQL_REWRITE_SHARED");
  const std::string path = (chosen != nullptr ? chosen : repository_path("../shared")).append("/").append(relative);
  if (std::filesystem::exists(path)) return path;
  return std::nullopt;
}

}  // namespace sqlrewrite::test
