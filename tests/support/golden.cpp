#include "support/golden.hpp"

#include <doctest/doctest.h>
#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include <sqlrewrite/project/files.hpp>
#include "io/write.hpp"
#include "support/files.hpp"
#include "text.hpp"

namespace sqlrewrite::test {
namespace {

constexpr std::string_view heading = "\n-- ==== ";

std::string with_one_newline(std::string_view text) {
  return std::string(text.substr(0, text.find_last_not_of('\n') + 1)) + '\n';
}

Golden read_golden(const std::string& path) {
  const std::string content = read_file(path);
  std::size_t at = content.find(heading);
  Golden golden{path, std::filesystem::path(path).stem(), with_one_newline(content.substr(0, at))};
  while (at != std::string::npos) {
    const std::size_t labels = at + heading.size();
    const std::size_t body = content.find('\n', labels);
    at = content.find(heading, body);
    const std::string text = with_one_newline(content.substr(body + 1, at - body));
    for (const std::string_view label : detail::split(std::string_view(content).substr(labels, body - labels), ',')) {
      golden.sections.push_back({std::string(label.substr(label.find_first_not_of(' '))), text});
    }
  }
  return golden;
}

void compare_or_refresh(const std::string& path, std::string_view actual) {
  const std::string expected = std::filesystem::exists(path) ? read_file(path) : "";
  if (std::getenv("SQL_REWRITE_UPDATE_GOLDEN") != nullptr) {
    std::filesystem::create_directories(std::filesystem::path(path).parent_path());
    if (expected != actual) tool::replace_file(path, actual);
    return;
  }
  const auto same = static_cast<std::size_t>(std::ranges::mismatch(expected, actual).in1 - expected.begin());
  const std::size_t line = actual.substr(0, same).rfind('\n') + 1;
  const auto rest_of_line = [&](std::string_view text) {
    return std::string(text.substr(line, text.find('\n', line) - line));
  };
  const bool matches = expected == actual;
  CHECK_MESSAGE(matches, path, ":", locate(expected, static_cast<std::uint32_t>(same)).line,
                ": differs; 'tools/dev test --update' refreshes it\n  stored: ", rest_of_line(expected),
                "\n  actual: ", rest_of_line(actual));
}

}  // namespace

const std::string* Golden::section(std::string_view label) const {
  const auto found = std::ranges::find(sections, label, &GoldenSection::name);
  return found == sections.end() ? nullptr : &found->text;
}

std::vector<Golden> read_goldens(std::string_view folder) {
  std::vector<Golden> goldens;
  for (const std::string& path : list_files(repository_path("tests/golden/").append(folder), ".sql")) {
    goldens.push_back(read_golden(path));
  }
  REQUIRE_FALSE(goldens.empty());
  return goldens;
}

void check_golden(const Golden& golden, const std::vector<GoldenSection>& outputs) {
  std::vector<GoldenSection> groups;
  for (const GoldenSection& output : outputs) {
    const std::string text = with_one_newline(output.text);
    if (const auto same = std::ranges::find(groups, text, &GoldenSection::text); same != groups.end()) {
      same->name += ", " + output.name;
    } else {
      groups.push_back({output.name, text});
    }
  }
  std::string content = golden.input;
  for (const GoldenSection& group : groups) content.append(heading).append(group.name + '\n' + group.text);
  compare_or_refresh(golden.path, content);
}

void check_golden_text(std::string_view relative, std::string_view text) {
  compare_or_refresh(repository_path("tests/golden/").append(relative), text);
}

void check_known_failures(std::string_view list, std::vector<std::string> names) {
  std::ranges::sort(names);
  std::string text;
  for (const std::string& name : names) text += name + '\n';
  check_golden_text("known_failures/" + std::string(list) + ".txt", text);
}

}  // namespace sqlrewrite::test
