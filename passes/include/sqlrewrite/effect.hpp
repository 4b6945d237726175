// What a statement does to stored data, and the one function that rules on it.
#pragma once

#include <sqlrewrite/model.hpp>

namespace sqlrewrite {

enum class Effect : std::uint8_t {
  None,          ///< It reads, adds rows, creates what is missing, or touches only a work table.
  ReplacesRows,  ///< By the kind's own rule: by key, range or partition, a closed version, a refill, a view's new text.
  AddsColumn,
  KeepsValues,     ///< It alters the table, and every value survives.
  LosesValues,     ///< It drops or narrows a column.
  EmptiesUnit,     ///< A range load has no rows for a unit of time that has some.
  DiscardsTable,   ///< Rows that cannot be computed again go with their table.
  ChangesMeaning,  ///< Another key, time column, partitioning or validity columns; a history becomes another kind.
  ReplacesForeignObject,
  LosesAttachment,  ///< A grant, policy, trigger, index, constraint, comment, option or the like.
  ReachesOtherTable,
  AltersValue,  ///< A column would round or cut what is stored in it.
  Unstated,     ///< It may destroy something, and nobody has said what.
};

/// That of a message about a ruling on the effect.
Code code_of(Effect effect);

/// An effect on one table, in words.
struct Consequence {
  Effect effect = Effect::Unstated;
  /// Follows the table's name and a colon: "its unique_key changes from (id, day) to (id)".
  std::string text;
  /// A way on that loses nothing. May be empty.
  std::string hint;
};

struct ChangePolicy {
  Policy destructive = Policy::Error;
  Policy additive = Policy::Allow;
  /// The user allows every loss of this model, for one command.
  bool lifted = false;
};

/// Whether `--allow-destructive-model` and `--allow-additive-model` select a model.
struct PolicyOverrides {
  bool allow_destructive = false;
  bool allow_additive = false;
};

/// The policy over a model's table. A model that leaves an incremental kind is judged under that of its `old` version.
ChangePolicy policy_of(const Model& model, const PolicyOverrides& overrides = {}, const Model* old = nullptr);

enum class Treatment : std::uint8_t { Applied, Warned, Ignored, Refused };

/// The judge of `plan`, `diff`, `render` and `run`.
Treatment judge(Effect effect, const ChangePolicy& policy);

}  // namespace sqlrewrite
