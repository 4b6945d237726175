#include "function_tables.hpp"

namespace sqlrewrite::detail::athena {

// Athena's engine version 3 is Trino, and has its functions.
Translation translation() { return trino::translation(); }

}  // namespace sqlrewrite::detail::athena
