// Its queries are Trino's, and its DDL is Hive's.
#include "standard_syntax.hpp"

namespace sqlrewrite::detail::athena {

Syntax syntax() {
  Syntax sql = trino::syntax();
  sql.name_quotes = "\"`";
  sql.ddl_name_quote = '`';
  sql.add_column = "ADD COLUMNS (";
  sql.retype_form = RetypeForm::Change;
  add_hive_tables(sql);
  sql.add(Slot::Statement,
          {"USING EXTERNAL FUNCTION <name> ( [<definition>...] ) RETURNS <type> <word> <string> <query>",
           "UNLOAD ( <query> ) TO <string> WITH <options>", "MSCK REPAIR TABLE <table>",
           "OPTIMIZE <table> REWRITE DATA USING BIN_PACK [WHERE <expr>]", "PREPARE <name> FROM <statement>",
           "EXECUTE <name> [USING <expr>...]",
           "CREATE {SCHEMA | DATABASE} [IF NOT EXISTS] <table> <schema_option> <schema_option>*"});
  sql.add(Slot::AlterAction,
          {"ADD [IF NOT EXISTS] PARTITION ( <expr>... ) {LOCATION <string> | PARTITION ( <expr>... )}*",
           "DROP [IF EXISTS] {PARTITION ( <expr>... )}...", "[PARTITION ( <expr>... )] SET LOCATION <string>"});
  sql.add(Slot::Definition, {"schema_option: COMMENT <string> | LOCATION <string> | WITH DBPROPERTIES <options>"});
  sql.add(Slot::AlterAction, {"CHANGE [COLUMN] <name> <definition>", "REPLACE COLUMNS ( <definition>... )"});
  return sql;
}

}  // namespace sqlrewrite::detail::athena
