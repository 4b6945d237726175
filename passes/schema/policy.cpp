// The policy over changes, and the words for them.
#include <fmt/core.h>

#include "schema/columns.hpp"

namespace sqlrewrite {

Effect effect_of(const ColumnChange& change) {
  if (change.destructive()) return Effect::LosesValues;
  return change.action == ChangeAction::Add ? Effect::AddsColumn : Effect::KeepsValues;
}

Ruling apply_policy(std::span<const ColumnChange> changes, const ChangePolicy& policy) {
  Ruling ruling;
  for (const ColumnChange& change : changes) {
    switch (judge(effect_of(change), policy)) {
      case Treatment::Refused: ruling.refused.push_back(change); break;
      case Treatment::Ignored: ruling.ignored.push_back(change); break;
      case Treatment::Warned: ruling.warned.push_back(change); [[fallthrough]];
      case Treatment::Applied: ruling.applied.push_back(change); break;
    }
  }
  return ruling;
}

std::string describe(const ColumnChange& change, const Dialect& dialect) {
  const TypeChange& effect = change.effect;
  const std::string to = type_text(change.to, dialect);
  std::string text = change.label() + ": ";
  switch (change.action) {
    case ChangeAction::Add: text += to.empty() ? "added" : "added as " + to; break;
    case ChangeAction::Rename: text += "renamed from " + change.other_name.text; break;
    case ChangeAction::Drop:
      text += change.destructive() ? "dropped, with its values" : "left by an interrupted migration, and dropped";
      if (!change.other_name.text.empty()) {
        text += fmt::format("; if it is now called {1}, state renamed_columns ({0} AS {1})", change.column.text,
                            change.other_name.text);
      }
      break;
    case ChangeAction::Retype:
      text += fmt::format("{} to {} {}", type_text(change.from, dialect), to,
                          effect.reason.empty() ? "keeps every value" : effect.reason);
      if (!effect.witness.empty()) text += fmt::format(" (it loses {})", effect.witness);
      break;
  }
  if (effect.method == ChangeMethod::DropAdd) {
    text += effect.values <= ValueFate::Lossless ? ", but not in place, so the column would be dropped and added"
                                                 : "; the column would be dropped and added";
  }
  for (const std::string& user : change.used_by) text += (&user == change.used_by.data() ? "; used by " : ", ") + user;
  return text;
}

}  // namespace sqlrewrite
