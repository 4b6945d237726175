#include "facts/inspection.hpp"
#include "engines.hpp"

namespace sqlrewrite::detail::redshift {

const Inspection& inspection() {
  static const Inspection facts = [] {
    Inspection engine;
    engine.view_definition = "SELECT PG_GET_VIEWDEF(CAST(CAST(@path AS REGCLASS) AS OID))";
    engine.session_setup = engine.back_to_utc = "SET timezone = 'UTC'";
    engine.own_zone = "RESET timezone";
    engine.show_table = "SHOW TABLE {}";
    return engine;
  }();
  return facts;
}

}  // namespace sqlrewrite::detail::redshift
