#include "standard_syntax.hpp"

namespace sqlrewrite::detail::clickhouse {

Syntax syntax() {
  using enum Feature;
  Syntax sql = standard_syntax();
  sql.features.add({StringFields, HashComments,        NestedComments,  BackslashEscapes,   DollarStrings,
                    NameEscapes,  DigitNames,          BraceParameters, ColonCast,          CaseSensitiveTypes,
                    Lambdas,      IntervalExpressions, NestedAliases,   TrailingCommas,     FromFirst,
                    Top,          ExplicitSetDistinct, ImplicitSetAll,  ModifiersPerSelect, LimitWithTies,
                    TablesAfterIn});
  sql.name_quotes = "\"`";
  sql.escape_letters = "0abefnrtvx";
  sql.kept_escapes = "*";
  sql.reserved.remove("ALL END FULL LEFT RIGHT CROSS INNER OUTER NATURAL CREATE GROUP ORDER LIMIT FOR");
  sql.awkward.add(
      "ALL END FULL LEFT RIGHT CROSS INNER OUTER NATURAL GROUP ORDER LIMIT FOR ANY ARRAY FINAL FORMAT INTERVAL "
      "RECURSIVE SETTINGS TOP");
  sql.bare_functions.add("INF INFINITY NAN");
  sql.bare_functions.remove("CURRENT_TIME CURRENT_USER");
  sql.interval_units.add("NANOSECOND NANOSECONDS");
  sql.literal_types = {};
  sql.literal_types.add("DATE TIMESTAMP");
  sql.date_parts = {
      {"DATEADD DATE_ADD DATESUB DATE_SUB DATEDIFF DATE_DIFF TIMESTAMPADD TIMESTAMP_ADD TIMESTAMPSUB TIMESTAMP_SUB "
       "TIMESTAMPDIFF TIMESTAMP_DIFF",
       0, 3}};
  // With DISTINCT, an OFFSET that has no LIMIT loses rows.
  sql.no_limit = "9223372036854775807";
  sql.star_except = "EXCEPT";
  sql.array_type = "Array(";
  sql.struct_type = "Tuple(";
  sql.map_type = "Map(";
  sql.retype_form = RetypeForm::Modify;
  sql.range_precedence = Precedence::Comparison;
  sql.remove_operators("| ^ & << >>");
  sql.set_operator("= ==", BinaryOp::Equal, Precedence::Comparison);
  sql.set_operator("<=>", BinaryOp::NotDistinct, Precedence::Comparison);
  sql.set_operator("DIV", BinaryOp::IntegerDivide, Precedence::Multiply);
  sql.set_operator("% MOD", BinaryOp::Modulo, Precedence::Multiply);
  sql.patterns.push_back({Slot::AfterOperand, "? <expr> : <expr>", Precedence::Assignment});
  sql.add(Slot::Definition, {"settings: SETTINGS {<label> = <operand>}...", "fraction: <number> [/ <number>]",
                             "sample: SAMPLE <fraction> [OFFSET <fraction>]"});
  sql.add(Slot::BeforeAlias, {"FINAL", "<sample>"}, KeepsColumns);
  sql.add(Slot::AfterAlias, {"FINAL", "<sample>"}, KeepsColumns);
  sql.add(Slot::AfterFrom, {"PREWHERE <expr>"}, KeepsColumns);
  sql.add(Slot::AfterGroup, {"WITH {ROLLUP | CUBE | TOTALS}"}, KeepsColumns);
  sql.add(Slot::AfterOrderKey, {"WITH FILL {{FROM | TO | STEP | STALENESS} <operand>}*"});
  sql.add(Slot::AfterOrder,
          {"INTERPOLATE [( {<name> [AS <expr>]}... )]", "LIMIT <number> [{, | OFFSET} <number>] BY {ALL | <expr>...}"},
          KeepsColumns);
  sql.add(
      Slot::AfterLimit,
      {"<settings>", "INTO OUTFILE <string> {AND STDOUT | APPEND | TRUNCATE | COMPRESSION <string> [LEVEL <number>]}*"},
      KeepsColumns);
  sql.add(Slot::AfterLimit, {"FORMAT <label>"}, Hint);
  sql.add(Slot::AfterStar, {"APPLY {( <argument> ) | <argument>}", "EXCEPT {<string> | ( <string> )}"});
  sql.add(Slot::AfterOperand, {"APPLY {( <argument> ) | <argument>}"});
  sql.add(Slot::TypeArgument, {"SKIP {REGEXP <string> | <column>}", "<label> = <operand>"});
  sql.add(Slot::BeforeColumns, {"ON CLUSTER {<string> | <label>}", "UUID <string>", "AS <table>"});
  sql.add(Slot::Constraint, {"INDEX <name> <operand> TYPE <operand> [GRANULARITY <number>]",
                             "PROJECTION <name> ( <query> )", "CONSTRAINT <name> {CHECK | ASSUME} <expr>"});
  sql.add(Slot::ColumnOption, {"TTL <expr>", "EPHEMERAL [<operand>]", "CODEC( <type>... )"});
  sql.add(Slot::ColumnOption, {"{MATERIALIZED | ALIAS} <expr>"}, Computes);
  sql.add(Slot::TableOption,
          {"ENGINE [=] <label> [( [<expr>...] )]", "{ORDER BY | PRIMARY KEY | SAMPLE BY} <expr>", "<settings>",
           "TTL {<expr> [DELETE | TO <word> <string>]}...", "TO <table>", "POPULATE", "EMPTY"});
  sql.add(Slot::AlterAction, {"UPDATE <assignment>... WHERE <expr> [<settings>]", "DELETE WHERE <expr> [<settings>]"});
  sql.add(Slot::BeforeRows, {"<settings>"});
  sql.add(Slot::AfterChange, {"<settings>"});
  sql.add(Slot::Statement, {"EXCHANGE TABLES <table> AND <table>", "OPTIMIZE TABLE <table> [FINAL] [DEDUPLICATE]"});
  sql.add(Slot::Expression, {"AND( <argument>... )", "OR( <argument>... )", "JOINGET( <table_string> , <argument>... )",
                             "JOINGETORNULL( <table_string> , <argument>... )"});
  for (const std::string_view subcolumn : {". ^ <label>", ". : <type>", "'[' ']'"})
    sql.patterns.push_back({Slot::AfterOperand, subcolumn, Precedence::Suffix});
  return sql;
}

}  // namespace sqlrewrite::detail::clickhouse
