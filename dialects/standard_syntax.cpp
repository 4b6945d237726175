#include "standard_syntax.hpp"

namespace sqlrewrite::detail {
namespace {

void add_standard_operators(Syntax& sql) {
  using Op = BinaryOp;
  using Level = Precedence;
  sql.infix_operators = {{"AND", Op::And, Level::And},
                         {"OR", Op::Or, Level::Or},
                         {"=", Op::Equal, Level::Comparison},
                         {"<>", Op::NotEqual, Level::Comparison},
                         {"!=", Op::NotEqual, Level::Comparison},
                         {"<", Op::Less, Level::Comparison},
                         {"<=", Op::LessEqual, Level::Comparison},
                         {">", Op::Greater, Level::Comparison},
                         {">=", Op::GreaterEqual, Level::Comparison},
                         {"+", Op::Add, Level::Add},
                         {"-", Op::Subtract, Level::Add},
                         {"*", Op::Multiply, Level::Multiply},
                         {"/", Op::Divide, Level::Multiply},
                         {"%", Op::Modulo, Level::Multiply},
                         {"||", Op::Concat, Level::Other},
                         {"|", Op::BitOr, Level::BitOr},
                         {"^", Op::BitXor, Level::BitXor},
                         {"&", Op::BitAnd, Level::BitAnd},
                         {"<<", Op::ShiftLeft, Level::Shift},
                         {">>", Op::ShiftRight, Level::Shift}};
  sql.prefix_operators = {{"NOT", UnaryOp::Not, Level::Not},
                          {"-", UnaryOp::Negate, Level::Sign},
                          {"+", UnaryOp::Plus, Level::Sign},
                          {"~", UnaryOp::BitNot, Level::Sign}};
}

void add_table_definitions(Syntax& sql) {
  sql.add(Slot::Definition,
          {"options: ( [{{<string> | <label> {. <label>}*} [=] [ON | OFF | <expr>]}...] )", "names: ( <order>... )",
           "action: CASCADE | RESTRICT | NO ACTION | SET {NULL | DEFAULT}",
           "state: {[NOT] {DEFERRABLE | ENFORCED | VALID} | INITIALLY <word> | RELY | NORELY | NO INHERIT}*",
           "references: REFERENCES <table> [<names>] [MATCH <word>] {ON {DELETE | UPDATE} <action>}*",
           "constraint: [CONSTRAINT <name>] {{PRIMARY KEY | UNIQUE [NULLS [NOT] DISTINCT]} <names> [INCLUDE <names>] | "
           "FOREIGN KEY <names> <references> | CHECK ( <expr> )} <state>"});
  sql.add(Slot::Constraint, {"<constraint>", "LIKE <table> {{INCLUDING | EXCLUDING} <word>}*"});
  sql.add(Slot::ColumnOption, {"NULL"});
  sql.add(Slot::ColumnOption, {"[GENERATED ALWAYS] AS ( <expr> ) [STORED | VIRTUAL]"}, Computes);
  sql.add(Slot::ColumnOption,
          {"AUTOINCREMENT", "GENERATED {ALWAYS | BY DEFAULT} AS IDENTITY [( {<word> | <operand> | ,}* )]"}, Counts);
  sql.add(Slot::ColumnOption, {"IDENTITY [( <expr>... )]"}, Constrains | Counts);
  sql.add(Slot::ColumnOption, {"CONSTRAINT <name>", "{PRIMARY KEY | UNIQUE | CHECK ( <expr> ) | <references>} <state>"},
          Constrains);
  sql.add(Slot::CreateModifier,
          {"GLOBAL | LOCAL | TEMP | TEMPORARY | UNLOGGED | TRANSIENT | VOLATILE | EXTERNAL | FOREIGN | "
           "MATERIALIZED | SECURE | RECURSIVE | DYNAMIC | ICEBERG | HYBRID"});
  sql.add(Slot::TableOption,
          {"<word> = <operand>", "COMMENT [=] <string>", "{WITH | OPTIONS} <options>", "WITH [NO] DATA",
           "WITH [CASCADED | LOCAL] CHECK OPTION", "{USING | TABLESPACE} <label>", "{LIKE | CLONE} <table>",
           "{PARTITION | CLUSTER} BY <expr>...", "ON COMMIT {PRESERVE ROWS | DELETE ROWS | DROP}"});
  sql.add(Slot::AlterAction,
          {"ADD <constraint>", "DROP CONSTRAINT [IF EXISTS] <name> [CASCADE]", "OWNER TO <label>", "SET SCHEMA <name>",
           "SET {[OPTIONS | TBLPROPERTIES] <options> | [PROPERTIES] <assignment>...}", "CLUSTER BY <expr>...",
           "DROP [COLUMN] [IF EXISTS] <column> CASCADE", "{ENABLE | DISABLE | [NO] FORCE} ROW LEVEL SECURITY",
           "ALTER [COLUMN] <column> {{SET | DROP} NOT NULL | SET DEFAULT <expr> | DROP DEFAULT | COMMENT <string> | "
           "SET OPTIONS <options>}"});
}

// What models run before and after their query.
void add_utility_statements(Syntax& sql) {
  sql.add(
      Slot::Definition,
      {"object: TABLE | [MATERIALIZED] VIEW | COLUMN | SCHEMA | DATABASE | INDEX | SEQUENCE | FUNCTION | MACRO | TYPE",
       "privileges: {<word> [PRIVILEGES] [<names>]}... ON [{ALL | FUTURE} <word> IN] [<object>] {<table> | "
       "<string>}...",
       "grantees: {[ROLE | GROUP | USER] {<string> | <label>}}..."});
  sql.add(Slot::Statement,
          {"ON_VIRTUAL_UPDATE_BEGIN | ON_VIRTUAL_UPDATE_END",
           "SET [SESSION | LOCAL | GLOBAL | VARIABLE] {TIME ZONE <expr> | TRANSACTION {<word> | ,}* | "
           "{<label> {. <label>}* | <number>} [= | TO] {ON | OFF | <expr>}...}",
           "RESET <label>",
           "USE [DATABASE | SCHEMA | WAREHOUSE | ROLE | CATALOG] <table>",
           "ALTER SESSION SET <assignment>...",
           "PRAGMA <table> [= {ON | OFF | <expr>} | ( <expr>... )]",
           "CALL <expr>",
           "EXECUTE IMMEDIATE <expr>",
           "{ANALYZE | VACUUM [FULL] [ANALYZE]} [TABLE] [<table> [<names>]] [COMPUTE STATISTICS [FOR ALL COLUMNS]]",
           "TRUNCATE [TABLE] [IF EXISTS] <table>... [CASCADE]",
           "REFRESH {MATERIALIZED VIEW [CONCURRENTLY] | TABLE} <table>",
           "LOCK [TABLE] <table>... [IN {ACCESS | ROW | SHARE | UPDATE | EXCLUSIVE}* MODE] [NOWAIT]",
           "COMMENT ON <object> <table> IS <expr>",
           "GRANT <privileges> TO <grantees> [WITH GRANT OPTION]",
           "REVOKE <privileges> FROM <grantees> [CASCADE]",
           "RENAME TABLE {<table> TO <table>}...",
           "CREATE [UNIQUE] [CLUSTERED | NONCLUSTERED] INDEX [CONCURRENTLY] [IF NOT EXISTS] [<table>] ON [ONLY] "
           "<table> [USING <label>] ( {<order> [<label>]}... ) [INCLUDE <names>] [WITH <options>] [WHERE <expr>]",
           "CREATE [OR REPLACE] {DATABASE | SCHEMA} [IF NOT EXISTS] <table> [AUTHORIZATION <label> | {WITH | OPTIONS} "
           "<options>]",
           "CREATE [OR REPLACE] SEQUENCE [IF NOT EXISTS] <table> {<word> | <number>}*",
           "CREATE TYPE <table> AS {ENUM ( <string>... ) | ( <definition>... ) | <type>}",
           "CREATE EXTENSION [IF NOT EXISTS] <label>",
           "DROP <object> [IF EXISTS] <table> [ON <table>] [CASCADE | PURGE | SYNC]",
           "ALTER {[MATERIALIZED] VIEW | INDEX | SCHEMA} [IF EXISTS] <table> {RENAME TO <table> | OWNER TO <label>}",
           "ATTACH [DATABASE] [IF NOT EXISTS] <string> [AS <name>] [<options>]",
           "DETACH [DATABASE] [IF EXISTS] <name>",
           "COPY {( <query> ) | <table> [<names>]} {FROM | TO} {<string> | <word>} [WITH] [<options>]",
           "EXPLAIN [ANALYZE] <statement>",
           "{SAVEPOINT | RELEASE [SAVEPOINT] | ROLLBACK TO [SAVEPOINT]} <name>"});
  sql.add(Slot::AfterBegin,
          {"ISOLATION LEVEL {SERIALIZABLE | SNAPSHOT | REPEATABLE READ | READ <word>}", "READ {ONLY | WRITE}"});
}

}  // namespace

Syntax standard_syntax() {
  Syntax sql;
  sql.features.add({Feature::DoubledQuotes});
  sql.reserved.add(
      "ALL AND AS BETWEEN CASE CREATE CROSS DISTINCT ELSE END EXCEPT FALSE FOR FROM FULL GROUP HAVING IN INNER "
      "INTERSECT INTO IS JOIN LEFT LIKE LIMIT NATURAL NOT NULL ON OR ORDER OUTER RIGHT SELECT THEN TRUE UNION USING "
      "WHEN WHERE WITH");
  sql.bare_functions.add("CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP CURRENT_USER");
  sql.interval_units.add(
      "YEAR YEARS QUARTER QUARTERS MONTH MONTHS WEEK WEEKS DAY DAYS HOUR HOURS MINUTE MINUTES SECOND SECONDS "
      "MILLISECOND MILLISECONDS MICROSECOND MICROSECONDS");
  sql.literal_types.add("DATE DATETIME DECIMAL JSON NUMERIC TIME TIMESTAMP TIMESTAMPTZ");
  add_standard_operators(sql);
  sql.add(Slot::Query, {"TABLE <table>"});
  sql.add(Slot::AfterAlias, {"TABLESAMPLE <word> ( <operand> [PERCENT] ) [REPEATABLE ( <operand> )]"}, KeepsColumns);
  sql.add(Slot::AfterInterval, {"( <number>... )", "TO {MONTH | HOUR | MINUTE | SECOND}"});
  sql.add(Slot::TypeArgument, {"MAX", "<number> {CHAR | BYTE}"});
  add_table_definitions(sql);
  add_utility_statements(sql);
  return sql;
}

void add_postgres_operators(Syntax& sql) {
  for (InfixOperator& infix : sql.infix_operators) {
    if (infix.op >= BinaryOp::BitOr) infix.precedence = Precedence::Other;
  }
  sql.set_operator("^", BinaryOp::Power, Precedence::Power);
  sql.set_operator("#", BinaryOp::BitXor, Precedence::Other);
  sql.set_operator("->", BinaryOp::JsonGet, Precedence::Other);
  sql.set_operator("->>", BinaryOp::JsonGetText, Precedence::Other);
  sql.set_operator("~ ~* !~ !~* ~~ ~~* !~~ !~~* @> <@ && ^@ <-> #> #>> @@", BinaryOp::Other, Precedence::Other);
  sql.set_operator("OVERLAPS", BinaryOp::Other, Precedence::Range);
  sql.prefix_operators.back().precedence = Precedence::Other;
  for (const std::string_view sign : {"@", "|/", "||/"})
    sql.prefix_operators.push_back({sign, UnaryOp::Other, Precedence::Other});
}

void add_upserts(Syntax& sql) {
  sql.add(Slot::BeforeRows, {"AS <name>"});
  sql.add(Slot::AfterChange, {"DEFAULT VALUES", "RETURNING <item>...",
                              "ON CONFLICT [( {<order> [<label>]}... ) [WHERE <expr>] | ON CONSTRAINT <name>] DO "
                              "{NOTHING | UPDATE SET <assignment>... [WHERE <expr>]}"});
}

void add_sql_json(Syntax& sql) {
  sql.add(Slot::Definition,
          {"behaviour: {NULL | ERROR | TRUE | FALSE | UNKNOWN | EMPTY [ARRAY | OBJECT] | DEFAULT <operand>} "
           "ON {EMPTY | ERROR}",
           "json_option: <behaviour> | FORMAT JSON [ENCODING <word>] | {WITH [CONDITIONAL | UNCONDITIONAL] | WITHOUT} "
           "[ARRAY] WRAPPER | {KEEP | OMIT} QUOTES [ON SCALAR STRING] | {NULL | ABSENT} ON NULL | "
           "{WITH | WITHOUT} UNIQUE [KEYS] | RETURNING <type> | PASSING {<expr> [FORMAT JSON] AS <label>}...",
           "json_columns: COLUMNS ( {NESTED [PATH] <string> [AS <label>] <json_columns> | "
           "<label> {FOR ORDINALITY | <type> {EXISTS | PATH <string> | <json_option>}*}}... )"});
  sql.add(Slot::Relation, {"JSON_TABLE( <expr> , <expr> [AS <label>] <json_option>* <json_columns> <json_option>* )"});
  sql.add(Slot::Argument, {"{NULL | ABSENT} ON NULL", "KEY <string> VALUE <expr>"});
  sql.add(Slot::AfterArgument, {"{VALUE | :} <expr>", "<json_option>"});
  sql.add(Slot::InCall, {"<json_option>"});
}

void add_pivots(Syntax& sql) {
  sql.add(Slot::Definition, {"pivot_values: ( {ANY [ORDER BY <order>...] | <query> | {<expr> [[AS] {<string> | "
                             "<number> | <label>}]}...} ) | <name>"});
  sql.add(
      Slot::TableOperator,
      {"PIVOT ( <item>... FOR {DEFAULT ON NULL ( <expr> ) | <operand>... IN <pivot_values>}* [GROUP BY <expr>...] )",
       "UNPIVOT [{INCLUDE | EXCLUDE} NULLS] ( <operand> FOR <operand> IN <pivot_values> )"});
}

void add_match_recognize(Syntax& sql) {
  sql.add(Slot::Definition,
          {"row_pattern: {<label> | <number> | ( <row_pattern> ) | '+' | '*' | ? | '|' | ^ | '{' | '}' | , | -}*"});
  sql.add(Slot::TableOperator,
          {"MATCH_RECOGNIZE ( [PARTITION BY <expr>...] [ORDER BY <order>...] [MEASURES {[FINAL | RUNNING] <item>}...] "
           "[{ONE ROW | ALL ROWS} PER MATCH [{SHOW | OMIT} EMPTY MATCHES | WITH UNMATCHED ROWS]] "
           "[AFTER MATCH SKIP {PAST LAST ROW | TO NEXT ROW | TO [FIRST | LAST] <label>}] PATTERN( <row_pattern> ) "
           "[SUBSET {<label> = ( <label>... )}...] DEFINE {<label> AS <expr>}... [OPTIONS <options>] )"});
}

void add_pipes(Syntax& sql) {
  sql.features.add({Feature::FromFirst});
  sql.add(Slot::AfterLimit,
          {"'|>' {WHERE <expr> | SELECT [DISTINCT] <item>... | {EXTEND | RENAME} <item>... | SET <assignment>... | "
           "DROP <column>... | AS <name> | AGGREGATE [GROUP BY <item>... | <item>... [GROUP BY <item>...]] | "
           "DISTINCT | ORDER BY <order>... | LIMIT <expr> [OFFSET <expr>] | CALL <item> | "
           "{UNION | INTERSECT | EXCEPT} [ALL | DISTINCT] [BY NAME] {( <query> )}... | "
           "[INNER | CROSS | {LEFT | RIGHT | FULL} [OUTER]] JOIN <source> [ON <expr> | USING ( <column>... )]}"});
}

void add_connect_by(Syntax& sql) {
  sql.prefix_operators.push_back({"PRIOR", UnaryOp::Other, Precedence::Sign});
  sql.prefix_operators.push_back({"CONNECT_BY_ROOT", UnaryOp::Other, Precedence::Sign});
  for (const Slot slot : {Slot::AfterFrom, Slot::AfterWhere})
    sql.add(slot, {"START WITH <expr>", "CONNECT BY <expr>..."}, KeepsColumns);
  sql.patterns.push_back({Slot::AfterOperand, "( '+' )", Precedence::Suffix});
}

void add_hive_tables(Syntax& sql) {
  sql.add(Slot::Definition, {"row_format: ROW FORMAT {SERDE <string> [WITH SERDEPROPERTIES <options>] | DELIMITED "
                             "{FIELDS | LINES | COLLECTION ITEMS | MAP KEYS | {TERMINATED | ESCAPED} BY <string> | "
                             "NULL DEFINED AS <string>}*}"});
  sql.add(Slot::TableOption, {"<row_format>", "LOCATION <string>", "TBLPROPERTIES <options>",
                              "PARTITIONED BY ( {<expr> [<type> [COMMENT <string>]]}... )",
                              "CLUSTERED BY <names> [SORTED BY <names>] INTO <number> BUCKETS",
                              "STORED AS {INPUTFORMAT <string> OUTPUTFORMAT <string> | <label>}"});
  sql.add(Slot::ColumnOption, {"FIRST", "AFTER <name>"});
}

}  // namespace sqlrewrite::detail
