#include "facts/loading.hpp"
#include "engines.hpp"

namespace sqlrewrite::detail::databricks {

const Loading& loading() {
  static const Loading facts = [] {
    Loading engine = spark::loading();
    // Tables are Delta, where each statement is atomic: "MERGE INTO" and "INSERT" in the SQL language reference.
    engine.tables.create_or_replace = true;
    // "CREATE VIEW": OR REPLACE drops the view, and its grants with it.
    engine.views.replacement = ViewReplacement::Alter;
    engine.writes.rebuilds_by_default = false;
    engine.writes.replacement = Replacement::Overwrite;
    return engine;
  }();
  return facts;
}

}  // namespace sqlrewrite::detail::databricks
