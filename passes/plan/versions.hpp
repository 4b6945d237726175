// Two versions of a project side by side: which models match, which were edited, and the columns of those that an
// edit can reach.
#pragma once

#include <sqlrewrite/plan.hpp>

#include "infer/model_columns.hpp"
#include "schema/canonical.hpp"

namespace sqlrewrite::detail {

/// A model's named columns; of two with one name, the first.
class ColumnsByName {
 public:
  ColumnsByName(const InferredColumns& columns, const Dialect& dialect);
  const InferredColumn* find(const Name& name) const;

 private:
  const Dialect& dialect_;
  std::unordered_map<std::string, const InferredColumn*> by_key_;
};

/// Whether the columns that two lists leave out, if any, are the same.
bool hide_the_same(const InferredColumns& a, const InferredColumns& b);

/// The tables that a model reads.
std::vector<Ref> reads_of(const Model& model);

class Versions {
 public:
  using Index = ModelGraph::Index;
  static constexpr Index absent = ~Index{0};

  Versions(const ModelGraph& before, const ModelGraph& after, const Catalog& old_catalog, const Catalog& new_catalog,
           const PlanOptions& options);

  /// Indices are the new version's, unless they are called old.
  Index old_index(Index model) const { return old_of_[model]; }
  Index new_index(Index old) const { return new_of_[old]; }
  bool edited(Index model) const { return states_[model] == State::Edited; }
  /// Only such a model can have changed, and its columns are inferred in both versions.
  bool reached(Index model) const { return states_[model] != State::Same; }
  /// Its old columns are those of its deployed table.
  bool deployed(Index model) const { return old_of_[model] != absent && inferred_old_[old_of_[model]] != nullptr; }

  /// The changes that cannot be read and may reach it, as indices into `PlanOptions::unread_changes`.
  const std::vector<std::size_t>& unread(Index model) const { return unread_[model]; }

  const GraphColumns& before() const { return before_; }
  const GraphColumns& after() const { return after_; }

 private:
  enum class State : std::uint8_t { Same, Reached, Edited };

  void match();
  void follow_unread_changes();
  State compare(Index model) const;
  bool reads_the_same(const Model& old, const Model& model) const;
  const CatalogTable* deployed_table(const Model& old) const;
  void infer();
  void take_deployed(Index old, InferredColumns& columns);
  void amend_new(Index model, InferredColumns& columns) const;

  const PlanOptions& options_;
  GraphColumns before_;
  GraphColumns after_;
  std::vector<Index> old_of_;
  std::vector<Index> new_of_;
  std::vector<State> states_;
  std::vector<std::vector<std::size_t>> unread_;
  /// By old index: what was inferred for a model whose deployed table took its place.
  std::vector<GraphColumns::Shared> inferred_old_;
};

}  // namespace sqlrewrite::detail
