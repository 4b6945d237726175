// One dbt node as a Model.
#pragma once

#include "project/dbt/node_query.hpp"

namespace sqlrewrite::project::dbt {

/// A node, and the model that is being made of it.
struct NodeReading {
  const Surroundings& around;
  const Node& node;
  Arena& arena;
  Model& model;
  /// `ignore_settings`, with spaces between them.
  std::string_view ignored;

  const Adapter& adapter() const { return around.manifest.adapter; }
  const Variable& setting(std::string_view key) const { return at(node.config, key); }
  /// An incremental model's, with the adapter's default.
  std::string_view strategy() const;
  Ref fragment(Fragment kind, std::string_view what, std::string_view sql) const {
    return parse_fragment(arena, kind, sql, around.dialect, what);
  }
  /// Several adapters also take a list as one text: 'a, b'.
  Refs expressions(std::string_view what, const Texts& list) const;
  Refs expressions(std::string_view key) const { return expressions(key, texts(setting(key))); }
  /// The model gets no load, unless the setting is ignored. `problem` ends the sentence "the setting 'x' ...".
  void block(std::string_view key, std::string_view problem) const;
};

/// The kind and the policies, which are known even of a node whose SQL is not.
void read_kind(const NodeReading& reading);
/// The options of that kind. It fails on one that dbt would refuse too.
void read_options(const NodeReading& reading);
/// Blocks the load for each setting that is neither obeyed nor harmless.
void classify_settings(const NodeReading& reading);
/// An enforced contract's columns and constraints.
void read_contract(const NodeReading& reading);
/// Hooks, indexes and grants. The model has its queries by now.
void read_statements(const NodeReading& reading, const NodeText& text);

}  // namespace sqlrewrite::project::dbt
