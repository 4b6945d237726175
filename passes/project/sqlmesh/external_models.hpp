// SQLMesh's `external_models.yaml`, once called `schema.yaml`: the columns of tables that are not models.
#pragma once

#include <sqlrewrite/catalog.hpp>
#include <sqlrewrite/project/files.hpp>

namespace sqlrewrite::project {

/// `dialect` is for the tables that name none. Those of the gateway come last, and so replace those that name none;
/// with no `gateway`, every one is taken. Fails with a `Failure`.
std::vector<CatalogTable> read_external_models(std::shared_ptr<const SourceFile> file, const Dialect& dialect,
                                               const Environment& environment, std::string_view gateway = {});

}  // namespace sqlrewrite::project
