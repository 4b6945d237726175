// A model's trees as one list, so that a pass over the whole model is one rewrite.
#pragma once

#include <sqlrewrite/model.hpp>

#include <functional>

namespace sqlrewrite::detail {

/// Gives `change` a Sequence of all the model's trees, with its name as a Table and the names of columns as Columns.
/// The Sequence that it returns must have them in the same places.
Model map_trees(Arena& arena, Model model, const std::function<Ref(Ref)>& change);

/// The name as SQLMesh would write it under a `normalization_strategy`.
Name folded(Arena& arena, const Name& name, NameFolding folding, const Dialect& dialect);
/// The same for each name in the model.
void fold_names(Arena& arena, Model& model);

/// In a dbt microbatch, these strings stand for the start of a batch and for that of the next.
constexpr std::string_view batch_start_marker = "0001-01-01 00:00:00+00:00";
constexpr std::string_view batch_end_marker = "0001-01-02 00:00:00+00:00";
/// The model with its range, which has an end, in their place.
Model with_batch(Model model);

}  // namespace sqlrewrite::detail
