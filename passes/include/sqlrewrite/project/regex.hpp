// Regular expressions in Perl's syntax over UTF-8, for dbt's macros and for a SQLite connection's REGEXP.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace sqlrewrite::project {

/// A pattern that cannot be read, or a search that would take too long, is a `Failure`.
class Regex {
 public:
  struct Match {
    /// The text since the match before it.
    std::string before;
    /// The whole match, then its groups; nothing for one that took no part.
    std::vector<std::optional<std::string>> groups;
  };

  explicit Regex(std::string_view pattern);
  bool finds(std::string_view text) const { return !matches(text, 1).empty(); }
  /// The first `most` of them, which do not overlap.
  std::vector<Match> matches(std::string_view text, std::size_t most = SIZE_MAX) const;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace sqlrewrite::project
