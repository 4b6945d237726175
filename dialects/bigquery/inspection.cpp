#include "facts/inspection.hpp"
#include "engines.hpp"

namespace sqlrewrite::detail::bigquery {

const Inspection& inspection() {
  static const Inspection facts = [] {
    Inspection engine;
    // Each dataset has its own INFORMATION_SCHEMA.
    engine.view_definition = "SELECT view_definition FROM @schema_views WHERE table_name = @name";
    engine.table_names_have_case = true;
    return engine;
  }();
  return facts;
}

}  // namespace sqlrewrite::detail::bigquery
