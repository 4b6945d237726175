// The tables that a model's trees read.
#pragma once

#include "model/trees.hpp"

namespace sqlrewrite::detail {

/// The tree with a Table or Subquery wherever it reads the table called `name`.
Ref with_relation(Arena& arena, Ref tree, Path name, Ref relation, const Dialect& dialect);

/// The model with the query of the EMBEDDED model `part` wherever one of its audits reads that.
Model embed_in_audits(Model model, const Model& part);

/// Whether two names are one table's: equal, or equal but for a catalog that only one has.
bool same_table(Path a, Path b, const Dialect& dialect);

}  // namespace sqlrewrite::detail
