// A Python model, as far as its text shows without running it.
#pragma once

#include <sqlrewrite/read_model.hpp>

namespace sqlrewrite::project {

/// An opaque Model for each `@model(...)` of the file, with the name and kind that the decorator spells out.
std::vector<Model> read_python_models(const std::shared_ptr<const SourceFile>& file, const ModelContext& context,
                                      const std::shared_ptr<Arena>& arena);

}  // namespace sqlrewrite::project
