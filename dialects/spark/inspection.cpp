#include "facts/inspection.hpp"
#include "engines.hpp"

namespace sqlrewrite::detail::spark {

const Inspection& inspection() {
  static const Inspection facts = [] {
    Inspection engine;
    engine.may_drop_unseen = true;
    engine.show_view = "SHOW CREATE TABLE {}";
    return engine;
  }();
  return facts;
}

}  // namespace sqlrewrite::detail::spark
