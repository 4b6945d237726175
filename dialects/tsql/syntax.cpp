#include "standard_syntax.hpp"

namespace sqlrewrite::detail::tsql {
namespace {

void add_definitions(Syntax& sql) {
  sql.add(Slot::Constraint, {"[CONSTRAINT <name>] {PRIMARY KEY | UNIQUE} <index>", "INDEX <name> <index>",
                             "PERIOD FOR SYSTEM_TIME ( <name>... )"});
  sql.add(Slot::ColumnOption, {"SPARSE | ROWGUIDCOL | PERSISTED | NOT FOR REPLICATION",
                               "MASKED WITH ( FUNCTION = <string> )", "WITH VALUES"});
  sql.add(Slot::ColumnOption, {"AS <operand>", "GENERATED ALWAYS AS ROW {START | END} [HIDDEN]"}, Computes);
  sql.add(Slot::ColumnOption, {"[CONSTRAINT <name>] {PRIMARY KEY | UNIQUE} <index>"}, Constrains);
  sql.add(Slot::TableOption, {"{ON | TEXTIMAGE_ON} <name>", "WITH {SCHEMABINDING | ENCRYPTION | VIEW_METADATA}...",
                              "WITH ( SYSTEM_VERSIONING = {ON | OFF} [<options>] )"});
  sql.add(Slot::AlterAction,
          {"[WITH {CHECK | NOCHECK}] {ADD [CONSTRAINT <name>] {DEFAULT <operand> FOR <name> | {PRIMARY KEY | UNIQUE} "
           "<index>} | ADD <constraint> | {CHECK | NOCHECK} CONSTRAINT {ALL | <name>}}",
           "SWITCH [PARTITION <operand>] TO <table> [PARTITION <operand>]"});
}

void add_statements(Syntax& sql) {
  sql.add(Slot::BeforeRows, {"<hints>", "<output>"}, ReadsNoTable);
  sql.add(Slot::Definition, {"output: OUTPUT <item>... [INTO {<number> | <table>} [( <name>... )]]"});
  sql.add(Slot::AfterVerb, {"TOP ( <expr> ) [PERCENT]"});
  sql.add(Slot::BeforeSources, {"<output>"}, ReadsNoTable);
  sql.add(Slot::AfterChange,
          {"<query_hints>", "<output>", "DEFAULT VALUES", "{EXEC | EXECUTE} {( <expr> ) | <table> [<expr>...]}"},
          ReadsNoTable);
  sql.add(
      Slot::Statement,
      {"DECLARE {<number> [AS] {TABLE ( <definition>... ) | <type> [= <expr>]}}...",
       "{EXEC | EXECUTE} {( <expr> ) | [<number> =] <table> [{<expr> [OUTPUT | OUT]}...]}",
       "IF <expr> <statement> [ELSE <statement>]", "THROW [<expr>...]", "RAISERROR( <expr>... )", "PRINT <expr>",
       "SET IDENTITY_INSERT <table> {ON | OFF}", "SET <word> , <word>... {ON | OFF}",
       "CREATE [UNIQUE] [CLUSTERED | NONCLUSTERED] [COLUMNSTORE] INDEX <name> ON <table> [<names>] [INCLUDE <names>] "
       "[WHERE <expr>] [WITH <options>] [ON <name>]",
       "ALTER INDEX {ALL | <name>} ON <table> {REBUILD | REORGANIZE | DISABLE} [WITH <options>]",
       "ALTER SCHEMA <name> TRANSFER <table>", "CREATE STATISTICS <name> ON <table> <names> [WITH FULLSCAN]",
       "TRUNCATE TABLE <table> WITH ( PARTITIONS ( {<number> [TO <number>]}... ) )"});
}

}  // namespace

Syntax syntax() {
  using enum Feature;
  Syntax sql = standard_syntax();
  sql.features.add({NestedComments, NationalStrings, HashNames, AtVariables, GoSeparator, StringAliases,
                    AssignedAliases, Top, TerminatedMerge, MoneyLiterals});
  sql.name_quotes = "[\"";
  sql.max_name_length = 116;
  sql.reserved.remove("LIMIT NATURAL USING TRUE FALSE");
  sql.reserved.add(
      "ADD ALTER ANY ASC AUTHORIZATION BACKUP BEGIN BREAK BROWSE BULK BY CASCADE CHECK CHECKPOINT CLOSE CLUSTERED "
      "COLLATE COLUMN COMMIT COMPUTE CONSTRAINT CONTAINS CONTINUE CONVERT CURRENT CURSOR DATABASE DBCC DEALLOCATE "
      "DECLARE DEFAULT DELETE DENY DESC DISTRIBUTED DOUBLE DROP ESCAPE EXEC EXECUTE EXISTS EXIT EXTERNAL FETCH FILE "
      "FILLFACTOR FOREIGN FUNCTION GOTO GRANT HOLDLOCK IDENTITY IF INDEX INSERT KEY KILL LINENO MERGE NATIONAL NOCHECK "
      "NONCLUSTERED OF OFF OFFSETS OPEN OPTION OVER PERCENT PIVOT PLAN PRIMARY PRINT PROC PROCEDURE PUBLIC RAISERROR "
      "READ REFERENCES REPLICATION RESTORE RESTRICT RETURN REVERT REVOKE ROLLBACK ROWCOUNT RULE SAVE SCHEMA SET "
      "SHUTDOWN SOME STATISTICS TABLE TABLESAMPLE TO TOP TRAN TRANSACTION TRIGGER TRUNCATE UNIQUE UNPIVOT UPDATE USE "
      "VALUES VARYING VIEW WAITFOR WHILE");
  sql.awkward.add(
      "COALESCE CONTAINSTABLE CURRENT_TIME DISK DUMP ERRLVL FREETEXT FREETEXTTABLE IDENTITY_INSERT LOAD NULLIF "
      "OPENDATASOURCE OPENQUERY OPENROWSET OPENXML PRECISION READTEXT RECONFIGURE SECURITYAUDIT SEMANTICKEYPHRASETABLE "
      "SEMANTICSIMILARITYDETAILSTABLE SEMANTICSIMILARITYTABLE SETUSER TEXTSIZE TRY_CONVERT TSEQUAL UPDATETEXT "
      "WRITETEXT");
  sql.bare_functions.remove("CURRENT_TIME");
  sql.bare_functions.add("SESSION_USER SYSTEM_USER USER");
  sql.bare_hints.add(
      "HOLDLOCK NOEXPAND NOLOCK NOWAIT PAGLOCK READCOMMITTED READPAST READUNCOMMITTED REPEATABLEREAD ROWLOCK "
      "SERIALIZABLE TABLOCK TABLOCKX UPDLOCK XLOCK");
  sql.literal_types = {};
  sql.date_parts = {{"DATEADD DATEDIFF DATEDIFF_BIG DATENAME DATEPART DATETRUNC DATE_BUCKET"}};
  sql.limit_form = LimitForm::Top;
  sql.retype_form = RetypeForm::Restate;
  sql.add_column = "ADD ";
  sql.replace_view = "OR ALTER";
  sql.delete_using = "FROM";
  sql.begin = "BEGIN TRANSACTION";
  for (InfixOperator& infix : sql.infix_operators) {
    if (infix.op == BinaryOp::Concat || infix.op >= BinaryOp::BitOr) infix.precedence = Precedence::Add;
  }
  sql.set_operator("!< !>", BinaryOp::Other, Precedence::Comparison);
  sql.set_operator("+= -= *= /= %= &= |= ^=", BinaryOp::Other, Precedence::Assignment);
  add_pivots(sql);
  add_sql_json(sql);
  sql.add(Slot::Definition,
          {"hints: WITH ( {<label> [= <operand> | ( <expr>... )] [,]}* )",
           "columns: WITH ( {<name> <type> [COLLATE <label>] [<string> | <number>] [AS JSON]}... )",
           "query_hints: OPTION ( {{<word> | <number> | <string> | = | ( {<number> {UNKNOWN | = <expr>} | <expr>}... "
           ")}*}... )",
           "index: [CLUSTERED | NONCLUSTERED] [( <order>... )] [WITH <options>] [ON <name>] [NOT ENFORCED]"});
  sql.add(Slot::AfterItems, {"INTO <table>"}, KeepsColumns | ReadsNoTable);
  sql.add(Slot::AfterGroup, {"WITH {ROLLUP | CUBE}"}, KeepsColumns);
  sql.add(Slot::AfterLimit, {"FOR {XML | JSON} {<word> [BASE64 | XSINIL | ABSENT] [( <string> )]}..."});
  sql.add(Slot::AfterLimit, {"<query_hints>"}, Hint);
  sql.add(Slot::AfterLimit, {"FOR BROWSE"}, KeepsColumns);
  sql.add(Slot::BeforeAlias, {"FOR PATH"});
  sql.add(Slot::BeforeAlias,
          {"FOR SYSTEM_TIME {AS OF <operand> | FROM <operand> TO <operand> | BETWEEN <operand> "
           "AND <operand> | CONTAINED IN ( <expr>... ) | ALL}",
           "<columns>"},
          KeepsColumns);
  sql.add(Slot::AfterAlias, {"TABLESAMPLE [SYSTEM] ( <operand> [PERCENT | ROWS] ) [REPEATABLE ( <operand> )]"},
          KeepsColumns);
  sql.add(Slot::AfterAlias, {"<hints>"}, Hint);
  sql.add(Slot::Relation, {"<number> . <label> ( <expr>... )", "CHANGETABLE( <word> <table> , <expr>... )",
                           "CONTAINSTABLE( <table> , <argument>... )", "FREETEXTTABLE( <table> , <argument>... )"});
  sql.add(Slot::Argument, {"BULK <expr>"});
  sql.add(Slot::Expression,
          {"CONVERT( <type> , <expr>... )", "TRY_CONVERT( <type> , <expr>... )",
           "PARSE( <expr> AS <type> [USING <expr>] )", "TRY_PARSE( <expr> AS <type> [USING <expr>] )",
           "IDENTITY( <type> [, <expr>...] )", "{GEOGRAPHY | GEOMETRY | HIERARCHYID} '::' <label> [( [<expr>...] )]"});
  sql.add(Slot::Expression, {"NEXT VALUE FOR <table> [OVER ( ORDER BY <order>... )]"}, ReadsNoTable);
  add_definitions(sql);
  add_statements(sql);
  sql.add(Slot::Expression, {"MATCH( {<label> | ( <label> ) | - | '->' | '<'}* )"});
  sql.add(Slot::Expression, {"XMLNAMESPACES( {DEFAULT <string> | <string> AS <label>}... )"});
  return sql;
}

}  // namespace sqlrewrite::detail::tsql
