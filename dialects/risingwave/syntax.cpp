#include "standard_syntax.hpp"

namespace sqlrewrite::detail::risingwave {

Syntax syntax() {
  Syntax sql = postgres::syntax();
  sql.struct_type = "STRUCT<";
  sql.max_name_length = 63;
  sql.cuts_long_names = false;
  sql.reserved.add("EMIT");
  sql.star_except = "EXCEPT";
  sql.add(Slot::BeforeAlias, {"FOR SYSTEM_TIME AS OF <operand>"}, KeepsColumns);
  sql.add(Slot::AfterAlias, {"FOR SYSTEM_TIME AS OF <operand>"}, KeepsColumns);
  sql.add(Slot::AfterLimit, {"EMIT ON WINDOW CLOSE"}, KeepsColumns);
  sql.add(Slot::Expression, {"'|' <name>... '|' <expr>"});
  sql.add(Slot::Constraint, {"WATERMARK FOR <name> AS <expr>"});
  sql.add(Slot::TableOption, {"APPEND ONLY", "ON CONFLICT {OVERWRITE | IGNORE | DO <word> [FULL | IF NOT NULL]}",
                              "WITH VERSION COLUMN ( <name>... )", "INCLUDE <word> [<string> [<type>]] [AS <name>]",
                              "FORMAT <word> ENCODE <word> [<options>]", "FROM <table> TABLE <string>"});
  sql.add(Slot::ColumnOption, {"AS <expr>"}, Computes);
  sql.add(Slot::AlterAction, {"SWAP WITH <table>", "REFRESH SCHEMA"});
  sql.add(Slot::Statement, {"FLUSH"});
  sql.add(Slot::Relation, {"TUMBLE( <table> , <expr>... )", "HOP( <table> , <expr>... )"});
  return sql;
}

}  // namespace sqlrewrite::detail::risingwave
