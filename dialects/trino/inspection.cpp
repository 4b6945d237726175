#include "facts/inspection.hpp"
#include "engines.hpp"

namespace sqlrewrite::detail::trino {

const Inspection& inspection() {
  static const Inspection facts = [] {
    Inspection engine;
    engine.cascades = {};
    return engine;
  }();
  return facts;
}

}  // namespace sqlrewrite::detail::trino
