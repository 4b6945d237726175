#include <sqlrewrite/code.hpp>
#include <sqlrewrite/effect.hpp>

namespace sqlrewrite {
namespace {

Treatment under(Policy policy, Treatment if_ignored) {
  switch (policy) {
    case Policy::Allow: return Treatment::Applied;
    case Policy::Warn: return Treatment::Warned;
    case Policy::Ignore: return if_ignored;
    case Policy::Error: break;
  }
  return Treatment::Refused;
}

}  // namespace

Code code_of(Effect effect) {
  switch (effect) {
    case Effect::None:
    case Effect::ReplacesRows: return Code::Load;
    case Effect::KeepsValues: return Code::Migration;
    case Effect::AddsColumn: return Code::AddsColumn;
    case Effect::LosesValues: return Code::LosesValues;
    case Effect::EmptiesUnit: return Code::EmptiesUnit;
    case Effect::DiscardsTable: return Code::DiscardsTable;
    case Effect::ChangesMeaning: return Code::ChangesMeaning;
    case Effect::ReplacesForeignObject: return Code::ReplacesForeignObject;
    case Effect::LosesAttachment: return Code::LosesAttachment;
    case Effect::ReachesOtherTable: return Code::ReachesOtherTable;
    case Effect::AltersValue: return Code::AltersValue;
    case Effect::Unstated: break;
  }
  return Code::Unstated;
}

ChangePolicy policy_of(const Model& model, const PolicyOverrides& overrides, const Model* old) {
  const Model& ruler = !model.is_incremental() && old != nullptr ? *old : model;
  if (!ruler.is_incremental()) return {Policy::Allow, Policy::Allow, overrides.allow_destructive};
  return {overrides.allow_destructive ? Policy::Allow : ruler.on_destructive_change,
          overrides.allow_additive ? Policy::Allow : ruler.on_additive_change, overrides.allow_destructive};
}

Treatment judge(Effect effect, const ChangePolicy& policy) {
  switch (effect) {
    case Effect::None:
    case Effect::ReplacesRows:
    case Effect::KeepsValues: return Treatment::Applied;
    case Effect::AddsColumn: return under(policy.additive, Treatment::Ignored);
    case Effect::LosesValues:
    case Effect::EmptiesUnit: return under(policy.destructive, Treatment::Ignored);
    // No load can leave these out.
    case Effect::DiscardsTable:
    case Effect::ChangesMeaning: return under(policy.destructive, Treatment::Refused);
    case Effect::ReplacesForeignObject:
    case Effect::LosesAttachment:
    case Effect::ReachesOtherTable:
    case Effect::AltersValue: return policy.lifted ? Treatment::Warned : Treatment::Refused;
    case Effect::Unstated: break;
  }
  return Treatment::Refused;
}

}  // namespace sqlrewrite
