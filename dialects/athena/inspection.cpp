#include "facts/inspection.hpp"
#include "engines.hpp"

namespace sqlrewrite::detail::athena {

const Inspection& inspection() {
  static const Inspection facts = [] {
    Inspection engine = trino::inspection();
    engine.session_setup = engine.show_table = {};
    engine.describing = Describing::ByDriver;
    return engine;
  }();
  return facts;
}

}  // namespace sqlrewrite::detail::athena
