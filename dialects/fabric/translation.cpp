#include "function_tables.hpp"

namespace sqlrewrite::detail::fabric {

// Taken to have SQL Server's queries and functions.
Translation translation() {
  Translation facts = tsql::translation();
  // Its collations are UTF-8, and no table can hold the NVARCHAR that `N'...'` would make.
  facts.texts_need_national_mark = false;
  facts.recursion = Recursion::None;
  return facts;
}

}  // namespace sqlrewrite::detail::fabric
