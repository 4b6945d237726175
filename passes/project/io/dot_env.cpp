#include "project/io/dot_env.hpp"

#include <fmt/core.h>

#include "text.hpp"

namespace sqlrewrite::project {
namespace {

void skip_any(std::string_view& text, std::string_view characters) {
  text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
}

std::string_view take_before(std::string_view& text, std::string_view stops) {
  const std::string_view taken = text.substr(0, text.find_first_of(stops));
  text.remove_prefix(taken.size());
  return taken;
}

/// Nothing if its quote is not closed.
std::optional<std::string> take_setting_value(std::string_view& text) {
  if (text.find_first_of("'\"") != 0) {
    std::string_view value = take_before(text, "\r\n");
    value = value.substr(0, std::min(value.find(" #"), value.find("\t#")));
    return std::string(value.substr(0, value.find_last_not_of(" \t") + 1));
  }
  const std::string_view escapes = text[0] == '"' ? "\\'\"nrt" : "\\'";
  std::string value;
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (text[at] == text[0]) return text.remove_prefix(at + 1), value;
    const std::size_t escape =
        text[at] == '\\' && at + 1 < text.size() ? escapes.find(text[at + 1]) : std::string_view::npos;
    if (escape != std::string_view::npos) ++at;
    value += escape != std::string_view::npos ? std::string_view("\\'\"\n\r\t")[escape] : text[at];
  }
  return std::nullopt;
}

}  // namespace

void DotEnv::read(const SourceFile& file) {
  std::string_view rest = file.text;
  for (skip_any(rest, " \t\r\n"); !rest.empty(); skip_any(rest, " \t\r\n")) {
    const auto begin = static_cast<std::uint32_t>(file.text.size() - rest.size());
    if (rest.starts_with("export ")) rest.remove_prefix(7);
    skip_any(rest, " \t");
    const std::string name(take_before(rest, "=# \t\r\n"));
    skip_any(rest, " \t");
    std::optional<std::string> given = "";
    if (rest.starts_with('=')) {
      rest.remove_prefix(1);
      skip_any(rest, " \t");
      given = take_setting_value(rest);
      if (given) set(name, interpolated(*given));
      skip_any(rest, " \t");
    }
    const std::string_view left = take_before(rest, "\r\n");
    if (given && detail::is_ascii(name) && (left.empty() || left[0] == '#')) continue;
    // The line may hold a password, so it is not shown.
    const Position place = locate(file.text, begin);
    fail({}, fmt::format("{}:{}:{}: expected NAME=value{}", file.path, place.line, place.column,
                         given ? "" : ", but a quote is never closed"));
  }
}

std::string DotEnv::interpolated(std::string_view text) const {
  constexpr std::size_t longest = std::size_t{1} << 20U;
  std::string result;
  for (std::size_t at = 0;
       (at = text.find("${")) != std::string_view::npos && text.find('}', at) != std::string_view::npos;) {
    result += text.substr(0, at);
    text.remove_prefix(at + 2);
    const std::string_view reference = detail::take_until(text, '}');
    const std::size_t mark = reference.find(":-");
    result += value(std::string(reference.substr(0, mark)))
                  .value_or(std::string(mark != std::string_view::npos ? reference.substr(mark + 2) : ""));
    if (result.size() > longest) fail({}, fmt::format("a value in .env exceeds the limit of {} bytes", longest));
  }
  return result.append(text);
}

std::optional<std::string> DotEnv::value(const std::string& name) const {
  const auto found = values_.find(name);
  return found != values_.end() ? found->second : outer_.value(name);
}

std::vector<std::string> DotEnv::names() const {
  std::vector<std::string> all = outer_.names();
  for (const auto& entry : values_) all.push_back(entry.first);
  return all;
}

}  // namespace sqlrewrite::project
