// What `render` and `run` share: the selected models in dependency order, in the target's dialect.
#pragma once

#include <sqlrewrite/infer.hpp>
#include <sqlrewrite/load.hpp>
#include <sqlrewrite/print.hpp>

#include "project/inputs.hpp"

namespace sqlrewrite::tool {

/// The times and the strategy of the command line. A time that cannot be read is a `detail::Failure`.
Load load_options(const Options& options);

/// The project that the command line names, with the rows of its seeds. Reports what it finds; nothing if that was an
/// error. `target` may be null.
std::optional<Inputs> read_build_input(const Options& options, const Dialect* target,
                                       std::optional<Instant> execution_time, Console& console);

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

/// The columns that a table has in the database, by its name there.
using TableLookup = std::function<std::optional<std::vector<TypedColumn>>(Path name)>;

class Build {
 public:
  /// With no `target`, that is the models' own dialect. A bad selector is a `detail::Failure`.
  Build(Inputs input, const Dialect* target, const Options& options, const TableLookup& lookup = {});
  Build(const Build&) = delete;
  Build& operator=(const Build&) = delete;
  ~Build() = default;

  const Dialect& target() const { return *target_; }
  /// Over the models as they were read, with the indices of `items`.
  const ModelGraph& graph() const { return graph_; }
  const std::vector<BuildItem>& items() const { return items_; }
  /// The selected models that store something, each after those that it reads.
  const std::vector<ModelGraph::Index>& order() const { return order_; }

  /// `--start` and `--end`, at this execution time.
  Times times(Instant execution) const { return {execution, start_, end_}; }
  /// An item's model as it is for another range. What fails in it is a `detail::Failure`.
  Model for_range(ModelGraph::Index model, const LoadRange& range) const;

  /// Reports the findings of the selected models. False if one is an error, or if no model can be loaded.
  bool report(Console& console) const;

 private:
  void select(const Options& options);
  void look_up_tables(const TableLookup& lookup);
  void retarget_models(unsigned jobs);
  void embed_models();
  void infer_queries(unsigned jobs);

  Inputs input_;
  ModelGraph graph_;
  const Dialect* target_;
  std::optional<Instant> start_;
  std::optional<Instant> end_;
  /// With the models in their own dialects, where translating or expanding one needs that.
  Catalog catalog_;
  std::vector<BuildItem> items_;
  std::vector<ModelGraph::Index> order_;
};

/// A message about a model, placed at `node` or else at its header.
Diagnostic about(const Model& model, Severity severity, std::string message, std::string hint = {}, Ref node = nullptr);

/// The statements of a script, without those that only a runner has use for. With `Layout::Pretty` each ends in `;`.
std::vector<std::string> print_script(std::span<const Step> steps, const Dialect& dialect, Layout layout);

/// A line of SQL comment, whatever the text holds.
std::string comment_line(std::string_view text);

}  // namespace sqlrewrite::tool
