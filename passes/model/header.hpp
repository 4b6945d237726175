// `MODEL (...)`.
#pragma once

#include "model/options.hpp"

namespace sqlrewrite::detail {

/// Sets the model's `name`, `id` and `label`.
void set_name(Model& model, Path name);

/// The name of a model that gives none: `orders` for `orders.sql`, and `shop.orders` for `models/shop/orders.sql`.
Path name_from_path(Arena& arena, std::string_view path);

/// Reads `model.header`, which may be null, and the defaults into the model. `expander` is null if it has no macros.
void read_header(Model& model, Arena& arena, Expander* expander, const ModelContext& context,
                 Diagnostics& range_problems);

/// Adds the project's blocking settings that bear on a model which has been read.
void add_project_blocks(Model& model, const ProjectSettings& settings);

}  // namespace sqlrewrite::detail
