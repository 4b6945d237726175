// Reading a project without what a report may not show: the environment's values, and files outside the project.
#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <vector>

namespace sqlrewrite::tool {

/// While one lives, the projects and schema files that its thread reads get a stand-in for each value of the
/// environment, and cannot read files outside the project. What was never read cannot be shown, whatever a macro does.
class Withheld {
 public:
  struct Value {
    std::string variable;
    std::string stand_in;
    std::string text;
  };

  Withheld();
  Withheld(const Withheld&) = delete;
  Withheld& operator=(const Withheld&) = delete;
  ~Withheld();

  /// Null if the thread withholds nothing.
  static Withheld* current();

  std::vector<Value> values;
  std::atomic<bool> any_file = false;
};

/// A variable of the environment, or its stand-in; nothing if it is not set.
std::optional<std::string> environment_value(const std::string& variable);

/// `text` with the values in place of their stand-ins, which match in any letter case.
std::string revealed(std::string text, const std::vector<Withheld::Value>& values);
/// The same for what is being withheld now. It is for choosing a gateway or a dialect, never for a message.
std::string revealed(std::string text);

}  // namespace sqlrewrite::tool
