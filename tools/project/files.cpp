#include "project/files.hpp"

#include <dirent.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <map>
#include <mutex>
#include <set>
#include <system_error>

#include "failure.hpp"
#include "io/file.hpp"
#include "text.hpp"

namespace sqlrewrite::tool {
namespace {

class DiskFiles : public Files {
 public:
  PathKind kind(const std::string& path) const override {
    struct stat status {};
    if (path == "-") return PathKind::File;
    if (::stat(path.c_str(), &status) != 0) return PathKind::Missing;
    return S_ISDIR(status.st_mode) ? PathKind::Folder : PathKind::File;
  }

  std::vector<std::string> list(const std::string& folder) const override {
    std::vector<std::string> files;
    Visited visited;
    for (std::vector<std::string> pending{""}; !pending.empty();) {
      const std::string below = std::move(pending.back());
      pending.pop_back();
      list_one(folder, below, visited, files, pending);
    }
    std::sort(files.begin(), files.end());
    return files;
  }

  std::string bytes(const std::string& path) const override { return read_bytes(path); }
  std::string label(const std::string& path) const override { return path == "-" ? "<stdin>" : path; }

 private:
  /// A symbolic link may lead back to a folder above it.
  using Visited = std::set<std::pair<dev_t, ino_t>>;

  void list_one(const std::string& root, const std::string& below, Visited& visited, std::vector<std::string>& files,
                std::vector<std::string>& folders) const {
    const std::string path = below.empty() ? root : path_in(root, below);
    const std::unique_ptr<DIR, int (*)(DIR*)> folder(::opendir(path.c_str()), ::closedir);
    struct stat status {};
    if (folder == nullptr || ::fstat(::dirfd(folder.get()), &status) != 0) {
      detail::fail({}, fmt::format("cannot read the folder {}: {}", path, std::generic_category().message(errno)));
    }
    if (!visited.emplace(status.st_dev, status.st_ino).second) return;
    while (const dirent* entry = ::readdir(folder.get())) {
      if (entry->d_name[0] == '.') continue;
      std::string name = below + entry->d_name;
      const bool is_folder = entry->d_type != DT_REG && kind(path_in(root, name)) == PathKind::Folder;
      (is_folder ? folders : files).push_back(is_folder ? name + '/' : std::move(name));
    }
  }
};

class ConfinedFiles final : public DiskFiles {
 public:
  ConfinedFiles(const std::string& folder, std::atomic<bool>& withheld)
      : folder_(real_path(folder) / ""), withheld_(withheld) {}

  std::string bytes(const std::string& path) const override {
    if (withholds(path)) detail::fail({}, fmt::format("{} lies outside the project, and is not shown", path));
    return DiskFiles::bytes(path);
  }

  bool withholds(const std::string& path) const override {
    std::error_code ignored;
    const bool is_link = std::filesystem::is_symlink(path, ignored);
    const std::scoped_lock lock(mutex_);
    // Resolving a path costs a system call for each of its parts.
    const auto [parent, is_new] = real_folders_.try_emplace(folder_of(path));
    if (is_new) parent->second = real_path(parent->first) / "";
    const std::string real = is_link ? real_path(path).string() : parent->second + path.substr(path.rfind('/') + 1);
    // Hidden files, such as .env and those of .git, are where a checkout keeps its secrets.
    if (real.starts_with(folder_) && real.find("/.", folder_.size() - 1) == std::string::npos) return false;
    if (kind(path) == PathKind::Missing) return false;
    if (!tracked_) tracked_ = tracked_files(folder_);
    if (tracked_->contains(real)) return false;
    withheld_ = true;
    return true;
  }

 private:
  /// Empty if it leads nowhere.
  static std::filesystem::path real_path(const std::string& path) {
    std::error_code ignored;
    return std::filesystem::canonical(path, ignored);
  }

  std::string folder_;
  std::atomic<bool>& withheld_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, std::string> real_folders_;
  mutable std::optional<std::set<std::string>> tracked_;
};

}  // namespace

std::shared_ptr<const SourceFile> Files::source(const std::string& path) const {
  return decode_source(label(path), bytes(path));
}

std::unique_ptr<Files> disk_files() { return std::make_unique<DiskFiles>(); }

std::unique_ptr<Files> confined_files(const std::string& folder, std::atomic<bool>& withheld) {
  return std::make_unique<ConfinedFiles>(folder, withheld);
}

std::vector<std::string> files_below(const Files& files, const std::string& folder,
                                     std::initializer_list<std::string_view> extensions) {
  std::vector<std::string> found;
  for (const std::string& name :
       files.kind(folder) == PathKind::Folder ? files.list(folder) : std::vector<std::string>()) {
    if (std::any_of(extensions.begin(), extensions.end(),
                    [&](std::string_view end) { return has_extension(name, end); })) {
      found.push_back(path_in(folder, name));
    }
  }
  return found;
}

std::string path_in(std::string_view folder, std::string_view name) {
  std::string path(folder == "." || name.starts_with('/') ? "" : folder);
  if (!path.empty() && path.back() != '/') path += '/';
  return path += name;
}

std::string folder_of(const std::string& path) {
  const std::size_t slash = path.rfind('/');
  return slash == std::string::npos ? "." : path.substr(0, std::max<std::size_t>(slash, 1));
}

bool has_extension(std::string_view path, std::string_view extension) {
  return path.size() >= extension.size() &&
         detail::equal_ignoring_case(path.substr(path.size() - extension.size()), extension);
}

}  // namespace sqlrewrite::tool
