#include "facts/inspection.hpp"
#include "engines.hpp"

namespace sqlrewrite::detail::fabric {

const Inspection& inspection() {
  static const Inspection facts = [] {
    Inspection engine = tsql::inspection();
    // Its foreign keys are never enforced.
    engine.cascades = {};
    return engine;
  }();
  return facts;
}

}  // namespace sqlrewrite::detail::fabric
