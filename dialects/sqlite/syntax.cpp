#include "standard_syntax.hpp"

namespace sqlrewrite::detail::sqlite {

Syntax syntax() {
  using enum Feature;
  Syntax sql = standard_syntax();
  sql.features.add({TablesAfterIn, AtVariables, IsCompares, StringAliases, FlatSetOperators});
  sql.name_quotes = "\"`[";
  sql.max_name_length = 255;
  sql.system_table_prefix = "sqlite_";
  sql.reserved.remove("FOR WITH");
  sql.reserved.add(
      "ADD ALTER AUTOINCREMENT CHECK COLLATE COMMIT CONSTRAINT DEFAULT DEFERRABLE DELETE DROP ESCAPE EXISTS FOREIGN "
      "INDEX INSERT ISNULL NOTHING NOTNULL PRIMARY REFERENCES RETURNING SET TABLE TO TRANSACTION UNIQUE UPDATE VALUES");
  sql.bare_functions.remove("CURRENT_USER");
  sql.literal_types = {};
  sql.no_limit = "-1";
  sql.is_precedence = sql.range_precedence = Precedence::Comparison;
  sql.set_operator("= ==", BinaryOp::Equal, Precedence::Comparison);
  sql.remove_operators("^");
  for (InfixOperator& infix : sql.infix_operators) {
    if (infix.op >= BinaryOp::Less && infix.op <= BinaryOp::GreaterEqual) infix.precedence = Precedence::Range;
    if (infix.op >= BinaryOp::BitOr && infix.op <= BinaryOp::ShiftRight) infix.precedence = Precedence::BitOr;
  }
  sql.set_operator("||", BinaryOp::Concat, Precedence::Power);
  sql.set_operator("->", BinaryOp::JsonGet, Precedence::Power);
  sql.set_operator("->>", BinaryOp::JsonGetText, Precedence::Power);
  sql.add(Slot::AfterAlias, {"INDEXED BY <name>", "NOT INDEXED"}, Hint);
  sql.add(Slot::Expression, {"RAISE( <word> [, <expr>] )"});
  sql.add(Slot::TableOption, {"[,] {WITHOUT ROWID | STRICT}"});
  sql.add(Slot::ColumnOption, {"ON CONFLICT <word>", "ASC", "DESC"});
  sql.add(Slot::AfterBegin, {"DEFERRED", "IMMEDIATE", "EXCLUSIVE"});
  sql.reserved.remove("END LEFT RIGHT FULL CROSS INNER OUTER NATURAL");
  sql.awkward.add("CAST RAISE RECURSIVE END LEFT RIGHT FULL CROSS INNER OUTER NATURAL");
  add_upserts(sql);
  sql.add(Slot::AfterFrame, {"EXCLUDE {CURRENT ROW | GROUP | TIES | NO OTHERS}"});
  sql.add(Slot::AfterVerb, {"OR <word>"});
  sql.add(Slot::Statement, {"REPLACE INTO <table> [( <column>... )] <query>"});
  return sql;
}

}  // namespace sqlrewrite::detail::sqlite
