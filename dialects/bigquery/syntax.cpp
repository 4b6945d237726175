#include "standard_syntax.hpp"

namespace sqlrewrite::detail::bigquery {

Syntax syntax() {
  using enum Feature;
  Syntax sql = standard_syntax();
  sql.features.add({HashComments, BackslashEscapes, RawStrings, ByteStrings, TripleQuotes, AdjacentStrings, NameEscapes,
                    DashedTables, AtVariables, Lambdas, IntervalExpressions, NullsInsideCall, TrailingCommas,
                    QualifyBeforeWindow, ExplicitSetDistinct, DefaultBeforeNotNull, KeptColumns});
  sql.features.remove({DoubledQuotes});
  sql.name_quotes = "`";
  sql.escape_letters = "abfnrtvXuUO";
  sql.max_name_length = 300;
  sql.reserved.add(
      "ANY ARRAY ASC AT BY CAST COLLATE CONTAINS CUBE CURRENT DEFAULT DEFINE DESC ENUM ESCAPE EXCLUDE EXISTS EXTRACT "
      "FETCH FOLLOWING GROUPING GROUPS HASH IF IGNORE INTERVAL LATERAL LOOKUP MERGE NEW NO NULLS OF OVER PARTITION "
      "PRECEDING PROTO QUALIFY RANGE RECURSIVE RESPECT ROLLUP ROWS SET SOME STRUCT TABLESAMPLE TO TREAT UNBOUNDED "
      "UNNEST WINDOW WITHIN");
  sql.bare_functions.remove("CURRENT_USER");
  sql.bare_functions.add("CURRENT_DATETIME");
  sql.literal_types.add("BIGNUMERIC BIGDECIMAL");
  sql.date_parts = {
      {"DATE_TRUNC DATETIME_TRUNC TIME_TRUNC TIMESTAMP_TRUNC LAST_DAY NORMALIZE NORMALIZE_AND_CASEFOLD", 1},
      {"DATE_DIFF DATETIME_DIFF TIME_DIFF TIMESTAMP_DIFF", 2}};
  sql.safe_cast = "SAFE_CAST";
  sql.star_except = "EXCEPT";
  sql.array_type = "ARRAY<";
  sql.struct_type = "STRUCT<";
  sql.no_limit = "9223372036854775807";
  sql.retype_form = RetypeForm::SetDataType;
  sql.begin = "BEGIN TRANSACTION";
  sql.is_precedence = sql.range_precedence = Precedence::Comparison;
  sql.remove_operators("%");
  sql.set_operator("||", BinaryOp::Concat, Precedence::Multiply);
  add_pivots(sql);
  add_match_recognize(sql);
  sql.add(Slot::AfterSelect,
          {"AS VALUE", "WITH {DIFFERENTIAL_PRIVACY | AGGREGATION_THRESHOLD} [OPTIONS ( <expr>... )]"});
  sql.add(Slot::AfterSelect, {"AS STRUCT"}, KeepsColumns);
  sql.add(Slot::BeforeAlias, {"FOR {SYSTEM_TIME | SYSTEM TIME} AS OF <operand>"}, KeepsColumns);
  sql.add(Slot::AfterAlias, {"WITH OFFSET [[AS] <name>]", "FOR SYSTEM_TIME AS OF <operand>"}, KeepsColumns);
  sql.add(Slot::Argument, {"TABLE <table>"});
  sql.add(Slot::Argument, {"{MODEL | CONNECTION} <table>"}, ReadsNoTable);
  sql.add(Slot::AfterArgument, {"HAVING {MAX | MIN} <expr>"});
  sql.add(Slot::InCall, {"WHERE <expr>", "GROUP BY <expr>... [HAVING <expr>]"});
  sql.add(Slot::InCall, {"LIMIT <expr>"}, KeepsColumns);
  sql.add(Slot::InCast, {"FORMAT <expr>"});
  sql.add(Slot::ColumnOption, {"OPTIONS ( [<expr>...] )"});
  sql.add(Slot::TableOption, {"DEFAULT COLLATE <string>", "{COPY | CLONE} <table> [FOR SYSTEM_TIME AS OF <operand>]",
                              "WITH {CONNECTION {DEFAULT | <table>} | PARTITION COLUMNS [( <definition>... )]}"});
  sql.add(Slot::CreateModifier, {"SNAPSHOT"});
  sql.add(
      Slot::Statement,
      {"ASSERT <expr> [AS <string>]", "DECLARE <name>... [DEFAULT <expr> | <type> [DEFAULT <expr>]]",
       "RAISE [USING MESSAGE = <expr>]",
       "CREATE [OR REPLACE] [TEMP | TEMPORARY] FUNCTION [IF NOT EXISTS] <table> ( [{<name> {ANY TYPE | "
       "<type>}}...] ) [RETURNS <type>] [[NOT] DETERMINISTIC] [LANGUAGE <label>] [OPTIONS <options>] "
       "AS {<string> | ( <expr> )} [OPTIONS <options>]",
       "CREATE [OR REPLACE] TABLE FUNCTION [IF NOT EXISTS] <table> ( [{<name> {ANY TYPE | <type>}}...] ) "
       "[RETURNS TABLE '<' <definition>... '>'] [OPTIONS <options>] AS <query>",
       "ALTER {[MATERIALIZED] VIEW | SCHEMA} [IF EXISTS] <table> SET OPTIONS <options>", "SET ( <name>... ) = <expr>",
       "EXECUTE IMMEDIATE <expr> [INTO <name>...] [USING <item>...]",
       "EXPORT DATA [WITH CONNECTION <table>] OPTIONS <options> AS <query>",
       "{GRANT | REVOKE} <name>... ON {SCHEMA | [EXTERNAL] TABLE | VIEW} <table> {TO | FROM} <string>...",
       "CREATE [OR REPLACE] ROW ACCESS POLICY [IF NOT EXISTS] <name> ON <table> [GRANT TO ( <string>... )] "
       "FILTER USING ( <expr> )",
       "CREATE SEARCH INDEX [IF NOT EXISTS] <name> ON <table> ( {ALL COLUMNS | <column>...} ) [OPTIONS <options>]"});
  add_pipes(sql);
  sql.add(Slot::Expression, {"WITH( <argument>... )"});
  return sql;
}

}  // namespace sqlrewrite::detail::bigquery
