#include "standard_syntax.hpp"

namespace sqlrewrite::detail::fabric {

Syntax syntax() {
  Syntax sql = tsql::syntax();
  sql.awkward.add("LABEL");
  sql.add(Slot::TableOption, {"AS CLONE OF <table> [AT <string>]"});
  sql.add(Slot::Statement, {"COPY INTO <table> [( <name>... )] FROM <string>... [WITH <options>]"});
  return sql;
}

}  // namespace sqlrewrite::detail::fabric
