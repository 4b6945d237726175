#include "project/withheld.hpp"

#include <sqlrewrite/read_model.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "text.hpp"

namespace sqlrewrite::tool {
namespace {

Withheld*& withheld_on_this_thread() {
  // NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): it must reach every reader of YAML.
  thread_local Withheld* withheld = nullptr;
  return withheld;
}

/// Of the same kind as the value, so that it is valid in the same places.
std::string stand_in_for(std::string variable, const std::string& value, std::size_t number) {
  const Variable::Kind kind = Variable::scalar(value).kind;
  if (kind == Variable::Kind::Boolean) return "true";
  if (kind == Variable::Kind::Number)
    return fmt::format("{}{}", 990001 + number, value.find('.') != std::string::npos ? ".5" : "");
  if (parse_instant(value, DayEdge::Start)) return fmt::format("{}-01-01", 1971 + number);
  std::ranges::replace_if(
      variable, [](char c) { return !detail::is_letter(c) && !detail::is_digit(c); }, '_');
  return fmt::format("env_{}_", variable);
}

}  // namespace

Withheld::Withheld() { withheld_on_this_thread() = this; }
Withheld::~Withheld() { withheld_on_this_thread() = nullptr; }
Withheld* Withheld::current() { return withheld_on_this_thread(); }

std::optional<std::string> environment_value(const std::string& variable) {
  const char* value = std::getenv(variable.c_str());
  if (value == nullptr) return std::nullopt;
  if (Withheld::current() == nullptr || *value == '\0') return value;
  std::vector<Withheld::Value>& values = Withheld::current()->values;
  const auto known = std::ranges::find(values, variable, &Withheld::Value::variable);
  if (known != values.end()) return known->stand_in;
  values.push_back({variable, stand_in_for(variable, value, values.size()), value});
  return values.back().stand_in;
}

std::string revealed(std::string text, const std::vector<Withheld::Value>& values) {
  for (std::size_t at = 0; at < text.size();) {
    // Of env_DB_ and env_DB_USER_, the longer is meant.
    const Withheld::Value* found = nullptr;
    for (const Withheld::Value& value : values) {
      if (detail::equal_ignoring_case(std::string_view(text).substr(at, value.stand_in.size()), value.stand_in) &&
          (found == nullptr || value.stand_in.size() > found->stand_in.size()))
        found = &value;
    }
    if (found != nullptr) text.replace(at, found->stand_in.size(), found->text);
    at += found != nullptr ? found->text.size() : 1;
  }
  return text;
}

std::string revealed(std::string text) {
  return Withheld::current() != nullptr ? revealed(std::move(text), Withheld::current()->values) : text;
}

}  // namespace sqlrewrite::tool
