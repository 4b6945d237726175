#include "facts/inspection.hpp"
#include "engines.hpp"

namespace sqlrewrite::detail::databricks {

const Inspection& inspection() {
  static const Inspection facts = [] {
    Inspection engine = spark::inspection();
    engine.may_drop_unseen = false;
    return engine;
  }();
  return facts;
}

}  // namespace sqlrewrite::detail::databricks
