// A project's `.env` file.
#pragma once

#include <sqlrewrite/project/files.hpp>

#include <map>

namespace sqlrewrite::project {

/// An environment in which some variables have other values.
class DotEnv final : public Environment {
 public:
  explicit DotEnv(const Environment& outer) : outer_(outer) {}

  /// Takes the lines `NAME=value`, as python-dotenv reads them. Any other line is a `Failure` that shows no text.
  void read(const SourceFile& file);
  void set(const std::string& name, std::string text) { values_[name] = std::move(text); }

  std::optional<std::string> value(const std::string& name) const override;
  std::vector<std::string> names() const override;
  std::string revealed(std::string text) const override { return outer_.revealed(std::move(text)); }

 private:
  /// With `${NAME}` and `${NAME:-default}` replaced.
  std::string interpolated(std::string_view text) const;

  const Environment& outer_;
  std::map<std::string, std::string> values_;
};

}  // namespace sqlrewrite::project
