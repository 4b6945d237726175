// The columns of models that read one another.
#pragma once

#include <sqlrewrite/infer.hpp>

#include <memory>
#include <mutex>

#include "infer/relation.hpp"

namespace sqlrewrite::detail {

/// Equal for lists with the same names and types, known or not, in the same order.
Key columns_key(const InferredColumns& columns);

/// Runs `parallel`, or a plain loop where that is empty or `count` is below what is `worth_threads`.
void run_all(const ParallelFor& parallel, std::size_t count, const std::function<void(std::size_t)>& work,
             std::size_t worth_threads = 16);

/// The columns of some of a graph's models.
class GraphColumns {
 public:
  using Index = ModelGraph::Index;
  using Shared = std::shared_ptr<InferredColumns>;
  /// May change a model's columns before its children see them. Called on any thread.
  using Amend = std::function<void(Index, InferredColumns&)>;

  GraphColumns(const ModelGraph& graph, const Catalog& catalog);

  /// Infers the models marked in `wanted` and their ancestors, but for those that already have columns.
  void infer(std::vector<bool> wanted, const ParallelFor& parallel, const Amend& amend = {});

  /// Null for a model that has not been inferred.
  const Shared& of(Index model) const { return columns_[model]; }
  void set(Index model, Shared columns) { columns_[model] = std::move(columns); }
  const ModelGraph& graph() const { return graph_; }
  const Catalog& catalog() const { return catalog_; }

 private:
  InferredColumns infer_one(Index index) const;
  /// Differs between two versions if any model or declared table does.
  Key any_table_key() const;

  const ModelGraph& graph_;
  const Catalog& catalog_;
  std::vector<Shared> columns_;
  mutable std::once_flag any_table_known_;
  mutable Key any_table_key_ = 0;
};

/// A table or view needs a name of its own for each column.
Diagnostics name_errors(const Model& model, const InferredColumns& columns);

}  // namespace sqlrewrite::detail
