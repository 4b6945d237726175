// What `render` and `run` share: the selected models in dependency order, in the target's dialect.
#pragma once

#include <sqlrewrite/infer.hpp>
#include <sqlrewrite/load.hpp>
#include <sqlrewrite/print.hpp>
#include <sqlrewrite/project/connection.hpp>

#include <sqlrewrite/project/project.hpp>

namespace sqlrewrite::project {

/// In order of gravity, so that `std::max` gives that of several results. Each is the command's exit status.
enum class Status : std::uint8_t { Done, Refused, BadInput, DatabaseFailed };

/// Each list is of selectors.
struct BuildOptions {
  /// Null for the database's dialect, else the models' own.
  const Dialect* target = nullptr;
  /// Is asked for the columns of the tables that the models read. May be null.
  Connection* database = nullptr;
  std::vector<std::string> select;
  std::vector<std::string> allow_destructive;
  std::vector<std::string> allow_additive;
  std::vector<std::string> through_view;
  std::optional<Instant> start;
  std::optional<Instant> end;
  ParallelFor parallel;
};

struct BuildItem {
  /// In the target's dialect, with the EMBEDDED models that it reads in place. Opaque if it cannot be loaded.
  Model model;
  bool selected = false;
  PolicyOverrides overrides;
  bool through_view = false;
  /// Of its query; only for a model that is to be loaded.
  InferredColumns inferred;
  Diagnostics findings;

  bool stores_nothing() const { return model.kind == ModelKind::Embedded || model.kind == ModelKind::External; }
  bool is_loaded() const { return selected && !stores_nothing() && !model.opaque; }
};

class Build {
 public:
  /// The project was read with `seed_rows`. A bad selector is a `Failure`.
  Build(Project project, BuildOptions options);
  Build(const Build&) = delete;
  Build& operator=(const Build&) = delete;
  ~Build() = default;

  const Dialect& target() const { return *target_; }
  /// Over the models as they were read, with the indices of `items`.
  const ModelGraph& graph() const { return graph_; }
  const std::vector<BuildItem>& items() const { return items_; }
  /// The selected models that store something, each after those that it reads.
  const std::vector<ModelGraph::Index>& order() const { return order_; }

  /// The start and the end that were asked for, at this execution time.
  Times times(Instant execution) const { return {execution, options_.start, options_.end}; }
  /// An item's model as it is for another range. What fails in it is a `Failure`.
  Model for_range(ModelGraph::Index model, const LoadRange& range) const;

  /// Of the selected models. Nothing may be loaded if one is an error.
  Diagnostics findings() const;

 private:
  void select();
  void look_up_tables();
  void retarget_models();
  void embed_models();
  void infer_queries();

  Project project_;
  BuildOptions options_;
  ModelGraph graph_;
  const Dialect* target_;
  /// With the models in their own dialects, where translating or expanding one needs that.
  Catalog catalog_;
  std::vector<BuildItem> items_;
  std::vector<ModelGraph::Index> order_;
};

struct Rendered {
  /// With `Layout::Pretty` each ends in `;`.
  std::vector<std::string> statements;
  Diagnostics findings;
  Status status = Status::Done;
};

/// The script that loads one of the build's models, for a database that nobody has looked at.
Rendered render(const Build& build, ModelGraph::Index model, Load load = {}, Layout layout = Layout::Pretty);

}  // namespace sqlrewrite::project
