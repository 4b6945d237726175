// Matching a call or an operator against the pattern of a FunctionRule.
#pragma once

#include "translate/base/blocks.hpp"

namespace sqlrewrite::detail::translation {

/// What a hole matched: one node, or for `@rest` any number.
struct Binding {
  std::string_view name;  ///< Without its guards.
  std::vector<Ref> nodes;
  bool is_list = false;
};
using Bindings = std::vector<Binding>;

/// `@x_int_positive`: the hole `x`, with its guards.
struct HoleName {
  std::string_view whole;
  std::string_view name;
  std::vector<std::string_view> guards;
};

/// A pattern or template, read once.
struct RuleText {
  Ref tree{};
  /// That of `tree`: several dialects share a table.
  const Dialect* dialect = nullptr;
  /// Each hole as often as it occurs.
  std::vector<HoleName> holes;
};

/// The texts of rules that have been needed so far. Their nodes never get into a translated tree.
class RuleCache {
 public:
  const RuleText& pattern(std::string_view text, const Dialect& dialect);
  const std::vector<HoleName>& holes(std::string_view text);

  /// Where set, it is told of each rule that is applied. Tests use it to find the rules that none of them runs.
  std::function<void(const FunctionRule&)> on_use;

 private:
  RuleText& entry(std::string_view text);

  Arena arena_;
  std::unordered_map<const char*, RuleText> texts_;
};

/// The lower-case name under which a FunctionMap has rules for the node; empty for an operator. None: it has none.
std::optional<std::string> rule_head(Ref node);

/// Whether `node` has the pattern's form, apart from guards and the outermost function's name.
bool match(Ref pattern, Ref node, std::string_view part_names, Bindings& bindings);

/// `day` for `DAYS`, `dd` and so on; empty if the word is no date part. `part_names` has the engine's own
/// abbreviations.
std::string_view date_part(std::string_view word, std::string_view part_names);

}  // namespace sqlrewrite::detail::translation
