#include <sqlrewrite/project/build.hpp>

#include <sqlrewrite/build.hpp>
#include <sqlrewrite/failure.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_set>

#include "facts/syntax.hpp"
#include <sqlrewrite/text.hpp>
#include "infer/model_columns.hpp"
#include "run/load_record.hpp"
#include "text.hpp"

namespace sqlrewrite::project {
namespace {

std::vector<bool> matching(const ModelGraph& graph, std::span<const std::string> selectors) {
  Diagnostics warnings;
  return unwrap(select_models(graph, selectors), warnings);
}

void append(Diagnostics& all, const Diagnostics& more) { all.insert(all.end(), more.begin(), more.end()); }

/// A table that must exist before its query can run needs a type for each column, if only one that holds the values:
/// a cast's will do, also where the engine might choose a narrower one.
void trust_casts(InferredColumns& inferred, const Dialect& dialect) {
  for (InferredColumn& column : inferred.columns) {
    const auto* alias = as<Alias>(column.item);
    const auto* cast = alias != nullptr ? as<Cast>(without_parens(alias->value)) : nullptr;
    if (cast != nullptr && !column.type.known()) column.type = resolve_cast_type(cast->type, dialect);
  }
}

}  // namespace

Build::Build(Project project, BuildOptions options)
    : project_(std::move(project)),
      options_(std::move(options)),
      graph_(project_.models),
      target_(options_.database != nullptr ? &options_.database->dialect() : options_.target) {
  select();
  if (options_.database != nullptr && options_.database->exists()) look_up_tables();
  retarget_models();
  embed_models();
  infer_queries();
}

void Build::select() {
  const std::vector<bool> selected = project_.selected(graph_, options_.select);
  const std::vector<bool> destructive = matching(graph_, options_.allow_destructive);
  const std::vector<bool> additive = matching(graph_, options_.allow_additive);
  const std::vector<bool> through_view = matching(graph_, options_.through_view);
  for (std::size_t i = 0; i < graph_.models().size(); ++i) {
    items_.push_back({graph_.models()[i], selected[i], {destructive[i], additive[i]}, through_view[i]});
  }
  for (const std::vector<ModelGraph::Index>& cycle : graph_.cycles()) {
    const auto first =
        std::find_if(cycle.begin(), cycle.end(), [&](ModelGraph::Index i) { return items_[i].selected; });
    if (first != cycle.end()) items_[*first].findings.push_back(graph_.cycle_error(*first));
  }
  for (const ModelGraph::Index i : graph_.order()) {
    Model& model = items_[i].model;
    if (items_[i].selected && !items_[i].stores_nothing()) order_.push_back(i);
    if (!model.opaque && (model.kind == ModelKind::Managed || model.kind == ModelKind::Custom)) {
      model.opaque =
          about(model, Severity::Warning,
                fmt::format("{} is of the kind {}, which its own tool must build", model.label, to_string(model.kind)));
    }
  }
  if (target_ != nullptr) return;
  target_ = order_.empty() ? project_.dialect : items_[order_[0]].model.dialect;
  const auto differs = [&](ModelGraph::Index i) { return items_[i].model.dialect != target_; };
  if (target_ == nullptr || std::any_of(order_.begin(), order_.end(), differs)) target_ = project_.dialect;
}

void Build::look_up_tables() {
  Arena arena;
  std::unordered_set<std::string> seen;
  for (const BuildItem& item : items_) {
    if (!item.selected && item.model.kind != ModelKind::Embedded) continue;
    const Dialect& dialect = *item.model.dialect;
    for (const Ref table : tables_read(item.model)) {
      const Path name = as<Table>(table)->path;
      const auto model = graph_.find(name, dialect);
      if ((model && items_[*model].model.query != nullptr) || !seen.insert(model_id(name, dialect)).second) continue;
      const Result<Path> stored = retarget(arena, name, dialect, *target_);
      if (const auto found = stored ? options_.database->find_table(*stored) : std::nullopt) {
        project_.catalog.add({{name.begin(), name.end()}, typed_columns(found->columns, *target_), target_});
      }
    }
  }
}

void Build::retarget_models() {
  const auto looks_at_tables = [&](const BuildItem& item) {
    return item.model.dialect != target_ || (item.model.expanded_from_catalog && item.model.reads_range);
  };
  if (std::ranges::any_of(items_, looks_at_tables)) catalog_ = with_models(project_.catalog, graph_, options_.parallel);
  detail::run_all(options_.parallel, items_.size(), [&](std::size_t i) {
    BuildItem& item = items_[i];
    Result<Model> model = retarget(item.model, *target_, &catalog_);
    append(item.findings, model.diagnostics);
    if (model) {
      item.model = std::move(*model);
    } else {
      item.model.opaque = model.diagnostics.back();
      item.model.query = nullptr;
    }
  });
  // Names that differ in the models' dialect can be one on the target.
  std::unordered_map<std::string, const Model*> writers;
  for (const ModelGraph::Index i : order_) {
    const Model& model = items_[i].model;
    std::vector<Name> name(model.name.begin(), model.name.end());
    for (Name& part : name) {
      if (target_->syntax().cuts_long_names)
        part.text = detail::leading_bytes(part.text, target_->syntax().max_name_length);
    }
    if (!name.empty() && detail::equal_ignoring_case(name.back().text, record_table_name))
      items_[i].findings.push_back(
          about(model, Severity::Error, fmt::format("{} is the name of the record of loads", record_table_name)));
    const auto [other, is_new] = writers.emplace(model_id(name, *target_), &model);
    if (is_new || model.opaque) continue;
    items_[i].findings.push_back(
        about(model, Severity::Error,
              fmt::format("{} and {} would be one table on {}", other->second->label, model.label, target_->name)));
  }
}

void Build::embed_models() {
  constexpr int most_levels = 100;
  std::vector<int> levels(items_.size());
  for (const ModelGraph::Index i : graph_.order()) {
    BuildItem& item = items_[i];
    for (const ModelGraph::Index parent : graph_.parents(i)) {
      const BuildItem& part = items_[parent];
      // dbt has already pasted its ephemeral models into their readers.
      if (part.model.kind != ModelKind::Embedded || part.model.from_dbt || item.model.opaque) continue;
      append(item.findings, part.findings);
      if (part.model.opaque) {
        item.model.opaque = part.model.opaque;
        continue;
      }
      levels[i] = std::max(levels[i], levels[parent] + 1);
      Result<Model> whole = embed(item.model, part.model);
      if (levels[i] > most_levels) {
        whole = {std::nullopt,
                 {about(item.model, Severity::Error,
                        fmt::format("EMBEDDED models nest deeper than the limit of {} levels", most_levels),
                        "make one of them a VIEW")}};
      }
      append(item.findings, whole.diagnostics);
      if (whole) {
        item.model = std::move(*whole);
      } else {
        item.model.opaque = whole.diagnostics.back();
      }
    }
  }
}

Model Build::for_range(ModelGraph::Index model, const LoadRange& range) const {
  Diagnostics repeated;
  std::unordered_map<ModelGraph::Index, Model> expanded;
  const std::function<Model(ModelGraph::Index)> expand = [&](ModelGraph::Index i) {
    if (!items_[i].model.reads_range) return items_[i].model;
    if (const auto found = expanded.find(i); found != expanded.end()) return found->second;
    const Model own = unwrap(with_range(graph_.models()[i], range, &catalog_), repeated);
    Model whole = unwrap(retarget(own, *target_, &catalog_), repeated);
    for (const ModelGraph::Index parent : graph_.parents(i)) {
      if (items_[parent].model.kind == ModelKind::Embedded) whole = unwrap(embed(whole, expand(parent)), repeated);
    }
    return expanded.emplace(i, std::move(whole)).first->second;
  };
  Model result = expand(model);
  result.range = range;
  return result;
}

void Build::infer_queries() {
  Arena arena;
  Catalog catalog;
  project_.catalog.for_each([&](CatalogTable table) {
    const std::vector<Name> name(table.name.begin(), table.name.end());
    if (const Result<Path> stored = retarget(arena, name, *project_.dialect, *target_))
      table.name = TableName(stored->begin(), stored->end());
    catalog.add(std::move(table));
  });
  std::vector<Model> models;
  for (const BuildItem& item : items_) {
    if (item.model.dialect == target_) models.push_back(item.model);
  }
  catalog = with_models(std::move(catalog), ModelGraph(models), options_.parallel);
  detail::run_all(options_.parallel, items_.size(), [&](std::size_t i) {
    BuildItem& item = items_[i];
    if (!item.is_loaded() || item.model.query == nullptr) return;
    item.inferred = infer_columns(item.model.query, *target_, catalog);
    attribute(item.inferred.errors, item.model.file);
    append(item.findings, detail::name_errors(item.model, item.inferred));
    if (reads_itself(item.model)) trust_casts(item.inferred, *target_);
  });
}

Diagnostics Build::findings() const {
  Diagnostics found;
  // Each reader of an EMBEDDED model has that one's findings too.
  std::set<std::tuple<const SourceFile*, std::uint32_t, std::string_view>> seen;
  for (const ModelGraph::Index i : graph_.order()) {
    if (!items_[i].selected) continue;
    for (const Diagnostic& finding : items_[i].findings) {
      if (seen.emplace(finding.file.get(), finding.span.begin, finding.message).second) found.push_back(finding);
    }
  }
  if (has_error(found)) return found;
  const bool loads_any = std::ranges::any_of(items_, &BuildItem::is_loaded);
  for (const ModelGraph::Index i : order_) {
    if (!items_[i].model.opaque) continue;
    Diagnostic& why = found.emplace_back(*items_[i].model.opaque);
    why.severity = loads_any ? Severity::Warning : Severity::Error;
    why.message = fmt::format("{} is left out: {}", items_[i].model.label, why.message);
  }
  return found;
}

}  // namespace sqlrewrite::project
