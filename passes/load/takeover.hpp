// Whose table it is: what it takes for a model to load into what is stored under its name.
#pragma once

#include <sqlrewrite/load.hpp>

namespace sqlrewrite::detail {

struct Takeover {
  ChangePolicy policy;
  std::vector<Consequence> consequences;
  /// None of the stored rows stay.
  bool starts_anew = false;
  /// Then, what removing them is.
  Effect discarding = Effect::ReplacesRows;
  /// Nothing says that the table is this model's, so the load may not leave it with fewer rows.
  bool must_not_shrink = false;
};

Takeover take_over(const Model& model, const Load& load);

}  // namespace sqlrewrite::detail
