#include "facts/inspection.hpp"
#include "engines.hpp"

namespace sqlrewrite::detail::risingwave {

const Inspection& inspection() {
  static const Inspection facts = [] {
    Inspection engine;
    engine.may_drop_unseen = true;
    engine.show_view = "SHOW CREATE VIEW {}";
    engine.session_setup = "SET timezone = 'UTC'";
    return engine;
  }();
  return facts;
}

}  // namespace sqlrewrite::detail::risingwave
