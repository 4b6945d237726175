#include "facts/loading.hpp"
#include "engines.hpp"

namespace sqlrewrite::detail::athena {

const Loading& loading() {
  static const Loading facts = [] {
    Loading engine = trino::loading();
    // "MERGE INTO" and "Create Iceberg tables" in the user guide: MERGE needs Iceberg, and such a table needs a
    // LOCATION.
    engine.tables.cannot_create = "an Iceberg table needs a LOCATION";
    engine.tables.create_or_replace = false;
    engine.work_tables.staging = Staging::Nowhere;
    engine.writes.replacement = Replacement::None;
    return engine;
  }();
  return facts;
}

}  // namespace sqlrewrite::detail::athena
