// JSON as Python writes it, NaN included.
#pragma once

#include <sqlrewrite/diagnostic.hpp>

#include <rapidjson/fwd.h>

namespace sqlrewrite::project {

/// A value that may be missing. Asking it for what it does not have gives another missing one.
class JsonValue {
 public:
  JsonValue() = default;
  explicit JsonValue(const rapidjson::Value* value) : value_(value) {}

  bool is_object() const;
  bool is_array() const;
  /// A number is one too: that of its digits.
  bool is_string() const;
  std::optional<bool> flag() const;
  /// Empty unless it is a string.
  std::string text() const;

  JsonValue operator[](std::string_view key) const;
  std::vector<JsonValue> items() const;
  std::vector<std::pair<std::string, JsonValue>> members() const;

 private:
  const rapidjson::Value* value_ = nullptr;
};

class JsonDocument {
 public:
  /// What is not JSON is a `Failure` at its place.
  explicit JsonDocument(const std::shared_ptr<const SourceFile>& file);
  JsonValue root() const;

 private:
  std::shared_ptr<rapidjson::Document> document_;
};

}  // namespace sqlrewrite::project
