#include "io/withheld.hpp"

#include <sqlrewrite/read_model.hpp>

#include <fmt/core.h>

#include <algorithm>

#include "io/git.hpp"

namespace sqlrewrite::tool {
namespace {

/// Empty if it leads nowhere.
std::filesystem::path real_path(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::canonical(path, ignored);
}

/// Of the same kind as the value, so that it is valid in the same places.
std::string stand_in_for(std::string variable, const std::string& value, std::size_t number) {
  const Variable::Kind kind = Variable::scalar(value).kind;
  if (kind == Variable::Kind::Boolean) return "true";
  if (kind == Variable::Kind::Number)
    return fmt::format("{}{}", 990001 + number, value.find('.') != std::string::npos ? ".5" : "");
  if (parse_instant(value, DayEdge::Start)) return fmt::format("{}-01-01", 1971 + number);
  std::ranges::replace_if(
      variable, [](char c) { return !text::is_letter(c) && !text::is_digit(c); }, '_');
  return fmt::format("env_{}_", variable);
}

}  // namespace

std::optional<std::string> StandIns::value(const std::string& name) const {
  std::optional<std::string> real = Environment::value(name);
  if (!real || real->empty()) return real;
  const auto known = std::ranges::find(values_, name, &Value::variable);
  if (known != values_.end()) return known->stand_in;
  values_.push_back({name, stand_in_for(name, *real, values_.size()), *real});
  return values_.back().stand_in;
}

std::string StandIns::revealed(std::string text) const {
  for (std::size_t at = 0; at < text.size();) {
    // Of env_DB_ and env_DB_USER_, the longer is meant.
    const Value* found = nullptr;
    for (const Value& value : values_) {
      if (text::equal_ignoring_case(std::string_view(text).substr(at, value.stand_in.size()), value.stand_in) &&
          (found == nullptr || value.stand_in.size() > found->stand_in.size()))
        found = &value;
    }
    if (found != nullptr) text.replace(at, found->stand_in.size(), found->text);
    at += found != nullptr ? found->text.size() : 1;
  }
  return text;
}

void ConfinedFiles::enter(const std::string& folder) { folder_ = real_path(folder) / ""; }

std::string ConfinedFiles::bytes(const std::string& path) const {
  if (withholds(path)) fail({}, fmt::format("{} lies outside the project, and is not shown", path));
  return DiskFiles::bytes(path);
}

bool ConfinedFiles::withholds(const std::string& path) const {
  std::error_code ignored;
  const bool is_link = std::filesystem::is_symlink(path, ignored);
  const bool is_pipe = path.starts_with("/dev/") || path.starts_with("/proc/self/fd/");
  if (folder_.empty() || (path == named_ && (is_pipe || !is_link))) return false;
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
  has_withheld_ = true;
  return true;
}

}  // namespace sqlrewrite::tool
