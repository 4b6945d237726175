#include "facts/inspection.hpp"
#include "engines.hpp"

namespace sqlrewrite::detail::snowflake {

const Inspection& inspection() {
  static const Inspection facts = [] {
    Inspection engine;
    engine.view_definition = "SELECT GET_DDL('VIEW', @path)";
    engine.session_setup = "ALTER SESSION SET TIMEZONE = 'UTC'";
    engine.definition = "SELECT GET_DDL('TABLE', @path)";
    return engine;
  }();
  return facts;
}

}  // namespace sqlrewrite::detail::snowflake
