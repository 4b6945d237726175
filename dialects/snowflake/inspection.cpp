#include "facts/inspection.hpp"
#include "engines.hpp"

namespace sqlrewrite::detail::snowflake {

const Inspection& inspection() {
  static const Inspection facts = [] {
    Inspection engine;
    engine.view_definition = "SELECT GET_DDL('VIEW', @path)";
    return engine;
  }();
  return facts;
}

}  // namespace sqlrewrite::detail::snowflake
