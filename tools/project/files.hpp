// The files that a project is read from: those on disk, or those of a git commit.
#pragma once

#include <sqlrewrite/diagnostic.hpp>

#include <atomic>
#include <set>
#include <span>

namespace sqlrewrite::tool {

enum class PathKind : std::uint8_t { Missing, File, Folder };

/// Paths are those of the disk in both cases. Any number of threads may read. Errors are `detail::Failure`s.
class Files {
 public:
  Files() = default;
  Files(const Files&) = delete;
  Files& operator=(const Files&) = delete;
  virtual ~Files() = default;

  virtual PathKind kind(const std::string& path) const = 0;
  /// The files in and below a folder, relative to it and sorted. Hidden ones are left out.
  virtual std::vector<std::string> list(const std::string& folder) const = 0;
  /// Says which files are about to be read.
  virtual void prefetch(std::span<const std::string> /*paths*/) {}
  virtual std::string bytes(const std::string& path) const = 0;
  /// What messages call the file.
  virtual std::string label(const std::string& path) const = 0;

  /// Whether the file is one that may not be shown, and so cannot be read.
  virtual bool withholds(const std::string& /*path*/) const { return false; }

  std::shared_ptr<const SourceFile> source(const std::string& path) const;
};

std::unique_ptr<Files> disk_files();

/// The disk, less the files that are neither in `folder` and not hidden, nor tracked by its git repository. Symbolic
/// links count as what they lead to. Sets `withheld` on meeting another file.
std::unique_ptr<Files> confined_files(const std::string& folder, std::atomic<bool>& withheld);

/// The absolute paths of the files that the repository around `folder` tracks; none if there is no repository.
std::set<std::string> tracked_files(const std::string& folder);

/// The commit `ref` of the repository that holds `path`. It runs `git` with no shell, and only reads.
std::unique_ptr<Files> git_files(const std::string& path, const std::string& ref);

/// The files below `folder`, if there is one, that end in one of the extensions.
std::vector<std::string> files_below(const Files& files, const std::string& folder,
                                     std::initializer_list<std::string_view> extensions);

/// `folder/name`, or `name` alone in the working directory.
std::string path_in(std::string_view folder, std::string_view name);
std::string folder_of(const std::string& path);
/// In any letter case.
bool has_extension(std::string_view path, std::string_view extension);

}  // namespace sqlrewrite::tool
