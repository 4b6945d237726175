#include "facts/inspection.hpp"
#include "engines.hpp"

namespace sqlrewrite::detail::athena {

const Inspection& inspection() { return trino::inspection(); }

}  // namespace sqlrewrite::detail::athena
