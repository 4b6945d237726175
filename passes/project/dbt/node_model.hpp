// One dbt node as a Model.
#pragma once

#include "project/dbt/artifacts.hpp"

#include <sqlrewrite/model.hpp>

namespace sqlrewrite::project::dbt {

/// How one of dbt's adapters behaves where a project says nothing.
struct Adapter {
  std::string_view name;
  std::string_view dialect;
  /// Of an incremental model that has a `unique_key`.
  std::string_view default_strategy = "merge";
  bool quotes_relations = true;
};

/// Null for an adapter that we do not know.
const Adapter* find_adapter(std::string_view name);

Path to_path(Arena& arena, const Relation& relation, const Adapter& adapter, const Dialect& dialect);

using NodeIndex = std::unordered_map<std::string_view, const Node*>;

/// The model is opaque if its SQL or its configuration cannot be read.
Model to_model(const Node& node, const NodeIndex& nodes, const Adapter& adapter, const Dialect& dialect);

}  // namespace sqlrewrite::project::dbt
