// Reading a project without what a report may not show: the environment's values, and files outside the project.
// What was never read cannot be shown, whatever a macro does.
#pragma once

#include <atomic>
#include <filesystem>
#include <map>
#include <mutex>
#include <set>

#include "library.hpp"

namespace sqlrewrite::tool {

/// Gives a stand-in for each value of the process's environment. For one thread at a time.
class StandIns final : public Environment {
 public:
  struct Value {
    std::string variable;
    std::string stand_in;
    std::string text;
  };

  std::optional<std::string> value(const std::string& name) const override;
  /// Stand-ins match in any letter case.
  std::string revealed(std::string text) const override;
  /// Those that were asked for.
  const std::vector<Value>& values() const { return values_; }

 private:
  mutable std::vector<Value> values_;
};

/// The disk, less the files that are neither in the project's folder and not hidden, nor tracked by its git repository.
/// Symbolic links count as what they lead to.
class ConfinedFiles final : public DiskFiles {
 public:
  /// A file or a pipe that the user has `named` is theirs to show, unless it is a link that a commit may have put
  /// there.
  explicit ConfinedFiles(std::string named) : named_(std::move(named)) {}

  void enter(const std::string& folder) override;
  std::string bytes(const std::string& path) const override;
  bool withholds(const std::string& path) const override;
  bool has_withheld() const { return has_withheld_; }

 private:
  std::string named_;
  /// Empty until a project is entered.
  std::string folder_;
  mutable std::atomic<bool> has_withheld_ = false;
  mutable std::mutex mutex_;
  mutable std::map<std::string, std::string> real_folders_;
  mutable std::optional<std::set<std::string>> tracked_;
};

}  // namespace sqlrewrite::tool
