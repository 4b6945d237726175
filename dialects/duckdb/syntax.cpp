#include "standard_syntax.hpp"

namespace sqlrewrite::detail::duckdb {

Syntax syntax() {
  using enum Feature;
  Syntax sql = standard_syntax();
  sql.features.add({NestedComments, EscapeStrings, DollarStrings, ColonCast, AnyTypedLiteral, SuffixArrays, Lambdas,
                    MethodCalls, NullsInsideCall, NullsAfterOrder, PrefixAliases, TrailingCommas, FromFirst,
                    BareSemiJoin});
  sql.max_name_length = 255;
  sql.reserved.add(
      "ANALYSE ANALYZE ANTI ANY ARRAY ASC ASOF ASYMMETRIC AT AUTHORIZATION BINARY BOTH BY CAST CHECK COLLATE COLLATION "
      "COLUMN CONCURRENTLY CONSTRAINT DEFAULT DEFERRABLE DESC DESCRIBE DO FETCH FOREIGN FREEZE GLOB ILIKE INITIALLY "
      "ISNULL LAMBDA LATERAL LEADING NOTNULL OFFSET ONLY OVERLAPS PIVOT PIVOT_LONGER PIVOT_WIDER PLACING POSITIONAL "
      "PRIMARY QUALIFY REFERENCES RETURNING SEMI SHOW SIMILAR SOME SUMMARIZE SYMMETRIC TABLE TABLESAMPLE TO TRAILING "
      "UNIQUE UNPACK UNPIVOT VARIADIC VERBOSE WINDOW");
  sql.literal_types.add("DOUBLE TIMETZ");
  sql.interval_units.add("DECADE DECADES CENTURY CENTURIES MILLENNIUM MILLENNIA");
  sql.array_type = "";
  add_postgres_operators(sql);
  sql.remove_operators("# #> #>>");
  sql.set_operator("==", BinaryOp::Equal, Precedence::Comparison);
  sql.set_operator("//", BinaryOp::IntegerDivide, Precedence::Multiply);
  sql.set_operator("^ **", BinaryOp::Power, Precedence::Power);
  sql.set_operator("~~~ <=>", BinaryOp::Other, Precedence::Other);

  sql.prefix_operators.push_back({"@-", UnaryOp::Other, Precedence::Other});
  add_pivots(sql);
  sql.add(Slot::Definition,
          {"moment: AT ( {VERSION | TIMESTAMP} '=>' <expr> )", "amount: <number> [% | PERCENT | ROWS]",
           "sample: {<word> ( <amount> ) | ( <amount> ) | <amount>} [( <word> [, <number>] )] "
           "[REPEATABLE ( <number> )]"});
  sql.add(Slot::AfterQualify, {"USING SAMPLE <sample>"}, KeepsColumns);
  sql.add(Slot::AfterAlias, {"TABLESAMPLE <sample>", "<moment>"}, KeepsColumns);
  sql.add(Slot::BeforeAlias, {"<moment>"}, KeepsColumns);
  sql.add(Slot::BeforeCte, {"USING KEY ( <expr>... )"}, KeepsColumns);
  sql.add(Slot::AfterStar, {"[NOT] {LIKE | ILIKE | GLOB | SIMILAR TO} <string>"});
  sql.add(Slot::Expression, {"# <number>", "'*' COLUMNS( <argument> )"});
  sql.patterns.push_back({Slot::AfterOperand, "!", Precedence::Other});
  sql.add(Slot::Query,
          {"{PIVOT | PIVOT_WIDER} <source> [ON <item>...] [USING <item>...] [GROUP BY <expr>...]",
           "{UNPIVOT | PIVOT_LONGER} <source> ON <item>... [INTO NAME <label> {VALUE | VALUES} <label>...]",
           "{DESCRIBE | SUMMARIZE} {<query> | <table> | <string>}"});
  sql.add(Slot::BeforeRows, {"BY {NAME | POSITION}"});
  sql.add(Slot::Statement,
          {"[FORCE] INSTALL {<string> | <label>} [FROM {<string> | <label>}]", "LOAD {<string> | <label>}",
           "[FORCE] CHECKPOINT [<name>]",
           "CREATE [OR REPLACE] [TEMP | TEMPORARY] {MACRO | FUNCTION} [IF NOT EXISTS] <table> ( [<argument>...] ) AS "
           "{TABLE <query> | <expr>}",
           "CREATE [OR REPLACE] [PERSISTENT | TEMPORARY] SECRET [IF NOT EXISTS] [<name>] <options>"});
  add_upserts(sql);
  sql.add(Slot::AfterFrame, {"EXCLUDE {CURRENT ROW | GROUP | TIES | NO OTHERS}"});
  sql.add(Slot::AfterVerb, {"OR {REPLACE | IGNORE}"});
  sql.add(Slot::Relation, {"QUERY_TABLE( <table_string> )"});
  return sql;
}

}  // namespace sqlrewrite::detail::duckdb
