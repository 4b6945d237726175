#include "facts/inspection.hpp"
#include "engines.hpp"

namespace sqlrewrite::detail::spark {

const Inspection& inspection() {
  static const Inspection facts = [] {
    Inspection engine;
    engine.may_drop_unseen = true;
    engine.show_view = "SHOW CREATE TABLE {}";
    engine.session_setup = "SET TIME ZONE 'UTC'";
    engine.show_columns = "DESCRIBE TABLE EXTENDED {}";
    engine.missing_error = "TABLE_OR_VIEW_NOT_FOUND";
    engine.describing = Describing::Statement;
    engine.describe = "DESCRIBE QUERY {0}";
    engine.show_table = "SHOW CREATE TABLE {}";
    return engine;
  }();
  return facts;
}

}  // namespace sqlrewrite::detail::spark
