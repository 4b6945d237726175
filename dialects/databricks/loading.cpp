#include "facts/loading.hpp"
#include "engines.hpp"

namespace sqlrewrite::detail::databricks {

const Loading& loading() {
  static const Loading facts = [] {
    Loading engine = spark::loading();
    // Tables are Delta, where each statement is atomic: "MERGE INTO" and "INSERT" in the SQL language reference.
    engine.create_or_replace_table = true;
    engine.rebuilds_by_default = false;
    engine.replacement = Replacement::Overwrite;
    // "CREATE VIEW": OR REPLACE drops the view, and its grants with it.
    engine.alter_view = "ALTER VIEW {} AS {}";
    return engine;
  }();
  return facts;
}

}  // namespace sqlrewrite::detail::databricks
