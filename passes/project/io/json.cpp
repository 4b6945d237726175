#include "project/io/json.hpp"

#include <sqlrewrite/failure.hpp>

#include <fmt/core.h>
#include <rapidjson/document.h>
#include <rapidjson/error/en.h>

namespace sqlrewrite::project {

bool JsonValue::is_object() const { return value_ != nullptr && value_->IsObject(); }
bool JsonValue::is_array() const { return value_ != nullptr && value_->IsArray(); }
bool JsonValue::is_string() const { return value_ != nullptr && value_->IsString(); }

std::optional<bool> JsonValue::flag() const {
  return value_ != nullptr && value_->IsBool() ? std::optional(value_->GetBool()) : std::nullopt;
}

std::string JsonValue::text() const {
  return is_string() ? std::string(value_->GetString(), value_->GetStringLength()) : "";
}

JsonValue JsonValue::operator[](std::string_view key) const {
  if (!is_object()) return {};
  for (const auto& member : value_->GetObject()) {
    if (key == std::string_view(member.name.GetString(), member.name.GetStringLength()))
      return JsonValue(&member.value);
  }
  return {};
}

std::vector<JsonValue> JsonValue::items() const {
  std::vector<JsonValue> found;
  for (rapidjson::SizeType i = 0; is_array() && i < value_->Size(); ++i) found.emplace_back(&(*value_)[i]);
  return found;
}

std::vector<std::pair<std::string, JsonValue>> JsonValue::members() const {
  std::vector<std::pair<std::string, JsonValue>> found;
  if (!is_object()) return found;
  for (const auto& member : value_->GetObject()) found.emplace_back(JsonValue(&member.name).text(), &member.value);
  return found;
}

JsonDocument::JsonDocument(const std::shared_ptr<const SourceFile>& file)
    : document_(std::make_shared<rapidjson::Document>()) {
  using namespace rapidjson;
  document_->Parse<kParseIterativeFlag | kParseNanAndInfFlag | kParseNumbersAsStringsFlag>(file->text.c_str());
  if (!document_->HasParseError()) return;
  const auto at = static_cast<std::uint32_t>(document_->GetErrorOffset());
  fail_in(file, {at, at + 1}, fmt::format("this is not JSON: {}", GetParseError_En(document_->GetParseError())),
          file->text.find('}', at) == std::string::npos && file->text.starts_with('{') ? "the file is cut short" : "");
}

JsonValue JsonDocument::root() const { return JsonValue(document_.get()); }

}  // namespace sqlrewrite::project
