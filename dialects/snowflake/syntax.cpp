#include "standard_syntax.hpp"

namespace sqlrewrite::detail::snowflake {

Syntax syntax() {
  using enum Feature;
  Syntax sql = standard_syntax();
  sql.features.add(
      {SlashComments, BackslashEscapes, DollarStrings, Stages, ColonCast, ColonPaths, Lambdas, TrailingCommas, Top});
  sql.escape_letters = "0bfnrtXuO";
  sql.max_name_length = 255;
  sql.reserved.remove("END LIMIT");
  sql.reserved.add(
      "ALTER ANY BY CHECK COLUMN CONNECT CURRENT DELETE DROP EXISTS FOLLOWING GRANT ILIKE INCREMENT INSERT LATERAL "
      "MINUS OF QUALIFY REGEXP REVOKE RLIKE ROW ROWS SAMPLE SET SOME START TABLE TABLESAMPLE TO TRIGGER UNIQUE UPDATE "
      "VALUES WHENEVER");
  sql.awkward.add("END LIMIT ASOF CONSTRAINT MATCH_CONDITION TRY_CAST WINDOW");
  sql.bare_functions.add("LOCALTIME LOCALTIMESTAMP");
  sql.literal_types.add("TIMESTAMP_NTZ TIMESTAMP_LTZ TIMESTAMP_TZ");
  sql.date_parts = {{"DATEADD DATEDIFF DATE_PART DATE_TRUNC TIMEADD TIMEDIFF TIMESTAMPADD TIMESTAMPDIFF EXTRACT"},
                    {"LAST_DAY", 1}};
  sql.struct_type = "OBJECT(";
  sql.no_limit = "NULL";
  sql.retype_form = RetypeForm::SetDataType;
  sql.insert_overwrite = " OVERWRITE INTO ";
  sql.remove_operators("| ^ & << >>");
  sql.set_operator("||", BinaryOp::Concat, Precedence::Add);
  add_pivots(sql);
  add_match_recognize(sql);
  add_connect_by(sql);
  sql.add(Slot::Definition,
          {"moment: {AT | BEFORE | END} ( <argument>... )",
           "sample: {SAMPLE | TABLESAMPLE} [<word>] ( <operand> [ROWS] ) [{REPEATABLE | SEED} ( <operand> )]",
           "counter: [( <number>... )] {START [WITH] <number> | INCREMENT [BY] <number> | ORDER | NOORDER}*",
           "policy: [WITH] {{MASKING | PROJECTION | AGGREGATION} POLICY <table> [USING ( <name>... )] | ROW ACCESS "
           "POLICY <table> ON ( <name>... ) | TAG ( <expr>... )}"});
  sql.add(Slot::BeforeAlias, {"CHANGES ( <argument> )", "( {<label> '=>' <expr>}... )"});
  sql.add(Slot::BeforeAlias, {"<moment>", "<sample>"}, KeepsColumns);
  sql.add(Slot::AfterAlias, {"<moment>", "<sample>"}, KeepsColumns);
  sql.add(Slot::AfterJoin, {"MATCH_CONDITION ( <expr> )"});
  sql.add(Slot::AfterItems, {"INTO <operand>..."}, KeepsColumns);
  sql.add(Slot::AfterLimit, {"FOR UPDATE [NOWAIT | WAIT <number>]"}, KeepsColumns);
  sql.add(Slot::Relation, {"SEMANTIC_VIEW( <table> {{METRICS | DIMENSIONS | FACTS} <argument>... | WHERE <expr>}* )",
                           "IDENTIFIER( <table_string> )", "TABLE( <table_string> )"});
  sql.add(Slot::AfterStar, {"ILIKE <string>"});
  sql.add(Slot::InCast, {"{RENAME | ADD} FIELDS"});
  sql.add(Slot::Argument, {"TABLE <table>"});
  sql.add(Slot::Expression, {"'**' <operand>"});
  sql.add(Slot::BeforeColumns, {"CLUSTER BY <operand>"});
  sql.add(Slot::ColumnOption, {"<policy>"});
  sql.add(Slot::ColumnOption, {"IDENTITY <counter>"}, Constrains | Counts);
  sql.add(Slot::ColumnOption, {"AUTOINCREMENT <counter>"}, Counts);
  sql.add(Slot::TableOption, {"<policy>", "<moment>", "COPY GRANTS"});
  sql.add(Slot::AlterAction, {"SWAP WITH <table>", "DROP CLUSTERING KEY",
                              "{ALTER | MODIFY} [COLUMN] <name> {SET {MASKING | PROJECTION} POLICY <table> [USING ( "
                              "<name>... )] [FORCE] | UNSET {MASKING | PROJECTION} POLICY}"});
  sql.add(Slot::Statement, {"UNDROP {TABLE | SCHEMA | DATABASE} <table>"});
  sql.add(Slot::Expression, {"DATE_PART( {<word> | <string>} FROM <expr> )", "'{' FN <expr> '}'"});
  sql.reserved.remove("LEFT RIGHT FULL CROSS INNER");
  sql.awkward.add("LEFT RIGHT FULL CROSS INNER");
  sql.patterns.push_back({Slot::AfterOperand, "! <label> [( [<argument>...] )]", Precedence::Suffix});
  return sql;
}

}  // namespace sqlrewrite::detail::snowflake
