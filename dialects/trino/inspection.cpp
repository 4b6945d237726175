#include "facts/inspection.hpp"
#include "engines.hpp"

namespace sqlrewrite::detail::trino {

const Inspection& inspection() {
  static const Inspection facts = [] {
    Inspection engine;
    engine.may_drop_unseen = true;
    engine.show_view = "SHOW CREATE VIEW {}";
    engine.session_setup = "SET TIME ZONE 'UTC'";
    engine.columns =
        "SELECT t.table_type, c.column_name, c.data_type, c.is_nullable, c.column_default FROM @tables AS t JOIN "
        "@columns AS c ON c.table_schema = t.table_schema AND c.table_name = t.table_name WHERE t.table_schema = "
        "LOWER(COALESCE(@schema, CURRENT_SCHEMA)) AND t.table_name = LOWER(@name) ORDER BY c.ordinal_position";
    engine.describing = Describing::Prepared;
    engine.describe = "DESCRIBE OUTPUT described";
    engine.described_type = 4;
    engine.show_table = "SHOW CREATE TABLE {}";
    return engine;
  }();
  return facts;
}

}  // namespace sqlrewrite::detail::trino
