// A dbt project, from the artifacts that dbt writes.
#pragma once

#include <sqlrewrite/model.hpp>

#include <sqlrewrite/project/project.hpp>

namespace sqlrewrite::project {

struct DbtProject {
  /// The adapter's.
  const Dialect* dialect = nullptr;
  /// Models and snapshots, in the manifest's order. `id` is the unique_id and `label` the dbt name. One whose SQL or
  /// configuration cannot be read is opaque.
  std::vector<Model> models;
  /// Sources and seeds, with the columns that a catalog.json beside the manifest gives them.
  std::vector<CatalogTable> tables;
  /// The templates of the nodes that have no compiled SQL, and the macros that those call.
  std::vector<UnreadSource> uncompiled;
};

/// `fallback` is the dialect for an adapter that we do not know; it may be null.
Result<DbtProject> read_dbt_manifest(const Files& files, const std::string& path, const Dialect* fallback = nullptr,
                                     const ParallelFor& parallel = {});

/// Every table of a catalog.json, which does not say what engine it describes.
Result<std::vector<CatalogTable>> read_dbt_catalog(const std::shared_ptr<const SourceFile>& file,
                                                   const Dialect& dialect);

}  // namespace sqlrewrite::project
