#include "facts/inspection.hpp"
#include "engines.hpp"

namespace sqlrewrite::detail::bigquery {

const Inspection& inspection() {
  static const Inspection facts = [] {
    Inspection engine;
    engine.catalog_in_schema = true;
    engine.view_definition = "SELECT view_definition FROM @views WHERE table_name = @name";
    engine.table_names_have_case = true;
    engine.columns =
        "SELECT t.table_type, c.column_name, c.data_type, c.is_nullable, NULLIF(c.column_default, 'NULL') FROM @tables "
        "AS t JOIN @columns AS c USING (table_name) WHERE table_name = @name AND c.is_hidden = 'NO' ORDER BY "
        "c.ordinal_position";
    engine.missing_error = "Not found: Dataset";
    return engine;
  }();
  return facts;
}

}  // namespace sqlrewrite::detail::bigquery
