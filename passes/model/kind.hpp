// `kind NAME (options)`.
#pragma once

#include "model/options.hpp"

namespace sqlrewrite::detail {

/// Sets the model's kind and all that follows from it and its options. `kind` is a Block, or a word that a macro gave.
void read_kind(Model& model, Ref kind, Arena& arena, Expander* expander, const ModelContext& context);

/// `renamed_columns`, which may stand in the kind or beside it.
void read_renames(Model& model, const BlockOptions& options);

/// Whether some kind has this option.
bool is_kind_option(std::string_view name);

}  // namespace sqlrewrite::detail
