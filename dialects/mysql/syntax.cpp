// Words that only some versions of MySQL or MariaDB reserve are `awkward`.
#include "standard_syntax.hpp"

namespace sqlrewrite::detail::mysql {

Syntax syntax() {
  using enum Feature;
  Syntax sql = standard_syntax();
  sql.features.add({HashComments, SpacedDashComments, BackslashEscapes, NationalStrings, AdjacentStrings, DigitNames,
                    AtVariables, IntervalExpressions, StringAliases, RowValues});
  sql.name_quotes = "`";
  sql.escape_letters = "0bnrtZ";
  sql.kept_escapes = "%_";
  sql.max_name_length = 64;
  sql.reserved.remove("END FULL");
  sql.reserved.add(
      "ADD ALTER ANALYZE ASC BEFORE BIGINT BINARY BLOB BOTH BY CALL CASCADE CHANGE CHAR CHARACTER CHECK COLLATE COLUMN "
      "CONSTRAINT CONTINUE CONVERT CURSOR DATABASE DATABASES DEC DECIMAL DECLARE DEFAULT DELAYED DELETE DESC DESCRIBE "
      "DISTINCTROW DIV DOUBLE DROP EACH ELSEIF ESCAPED EXISTS EXIT EXPLAIN FETCH FLOAT FORCE FOREIGN FULLTEXT GRANT IF "
      "IGNORE INDEX INOUT INSERT INT INTEGER INTERVAL KEY KEYS KILL LEADING LEAVE LINEAR LINES LOAD LOCK LONG LOOP "
      "MATCH MAXVALUE MOD NUMERIC OPTIMIZE OPTION OUT OUTFILE PARTITION PRECISION PRIMARY PROCEDURE PURGE RANGE READ "
      "REAL REFERENCES REGEXP RELEASE RENAME REPEAT REPLACE REQUIRE RESTRICT RETURN REVOKE RLIKE SCHEMA SCHEMAS "
      "SEPARATOR SET SHOW SIGNAL SMALLINT SPATIAL SQL SSL STARTING STRAIGHT_JOIN TABLE TINYINT TO TRAILING TRIGGER "
      "UNDO UNIQUE UNLOCK UNSIGNED UPDATE USAGE USE VALUES VARCHAR VARYING WHILE WRITE XOR ZEROFILL");
  sql.awkward.add(
      "CONDITION CUBE CUME_DIST DENSE_RANK EMPTY FIRST_VALUE FULL FUNCTION GENERATED GET GROUPING GROUPS LAG "
      "LAST_VALUE LATERAL LEAD MANUAL NTH_VALUE NTILE OF OFFSET OVER PARALLEL PERCENT_RANK QUALIFY RANK RECURSIVE "
      "RETURNING ROW ROWS ROW_NUMBER STORED SYSTEM TABLESAMPLE VIRTUAL WINDOW YEAR_MONTH");
  sql.awkward.add(
      "ACCESSIBLE ASENSITIVE DAY_HOUR DAY_MICROSECOND DAY_MINUTE DAY_SECOND DELETE_DOMAIN_ID DETERMINISTIC "
      "DO_DOMAIN_IDS ENCLOSED FLOAT4 FLOAT8 HIGH_PRIORITY HOUR_MICROSECOND HOUR_MINUTE HOUR_SECOND IGNORE_DOMAIN_IDS "
      "INFILE INSENSITIVE INT1 INT2 INT3 INT4 INT8 ITERATE LONGBLOB LONGTEXT LOW_PRIORITY MASTER_DEMOTE_TO_REPLICA "
      "MASTER_DEMOTE_TO_SLAVE MASTER_SSL_VERIFY_SERVER_CERT MEDIUMBLOB MEDIUMINT MEDIUMTEXT MIDDLEINT "
      "MINUTE_MICROSECOND MINUTE_SECOND MODIFIES NO_WRITE_TO_BINLOG OPTIONALLY PAGE_CHECKSUM PARSE_VCOL_EXPR PORTION "
      "READ_WRITE READS REF_SYSTEM_ID RESIGNAL ROLLUP SECOND_MICROSECOND SENSITIVE SPECIFIC SQL_BIG_RESULT "
      "SQL_BUFFER_RESULT SQL_CACHE SQL_CALC_FOUND_ROWS SQL_NO_CACHE SQL_SMALL_RESULT SQLEXCEPTION SQLSTATE SQLWARNING "
      "STATS_AUTO_RECALC STATS_PERSISTENT STATS_SAMPLE_PAGES TERMINATED TINYBLOB TINYTEXT VARBINARY VARCHARACTER");
  sql.bare_functions.add("CURRENT_ROLE LOCALTIME LOCALTIMESTAMP UTC_DATE UTC_TIME UTC_TIMESTAMP");
  sql.interval_units.add(
      "SECOND_MICROSECOND MINUTE_MICROSECOND MINUTE_SECOND HOUR_MICROSECOND HOUR_SECOND HOUR_MINUTE DAY_MICROSECOND "
      "DAY_SECOND DAY_MINUTE DAY_HOUR YEAR_MONTH");
  sql.literal_types = {};
  sql.literal_types.add("DATE TIME TIMESTAMP");
  sql.date_parts = {{"TIMESTAMPADD TIMESTAMPDIFF GET_FORMAT"}};
  sql.no_limit = "18446744073709551615";
  sql.retype_form = RetypeForm::Modify;
  sql.begin = "START TRANSACTION";
  sql.is_precedence = Precedence::Comparison;
  sql.set_operator("OR ||", BinaryOp::Or, Precedence::Or);
  sql.set_operator("AND &&", BinaryOp::And, Precedence::And);
  sql.set_operator("XOR", BinaryOp::Xor, Precedence::Xor);
  sql.set_operator(":=", BinaryOp::Other, Precedence::Assignment);
  sql.set_operator("<=>", BinaryOp::NotDistinct, Precedence::Comparison);
  sql.set_operator("DIV", BinaryOp::IntegerDivide, Precedence::Multiply);
  sql.set_operator("% MOD", BinaryOp::Modulo, Precedence::Multiply);
  sql.set_operator("^", BinaryOp::BitXor, Precedence::Power);
  sql.set_operator("->", BinaryOp::JsonGet, Precedence::Suffix);
  sql.set_operator("->>", BinaryOp::JsonGetText, Precedence::Suffix);
  sql.prefix_operators.push_back({"!", UnaryOp::Not, Precedence::Sign});
  sql.prefix_operators.push_back({"BINARY", UnaryOp::Other, Precedence::Collate});
  add_sql_json(sql);
  sql.add(Slot::Definition, {"into: INTO {OUTFILE <string> [CHARACTER SET <label>] {FIELDS | COLUMNS | LINES | "
                             "[OPTIONALLY] <word> BY <string>}* | DUMPFILE <string> | <operand>...}",
                             "key: [<name>] [USING <word>] ( <order>... ) {USING <word> | COMMENT <string> | VISIBLE "
                             "| INVISIBLE | KEY_BLOCK_SIZE [=] <number> | WITH PARSER <label>}*"});
  sql.add(Slot::AfterSelect, {"DISTINCTROW | SQL_CALC_FOUND_ROWS"}, KeepsColumns);
  sql.add(Slot::AfterSelect,
          {"HIGH_PRIORITY | STRAIGHT_JOIN | SQL_SMALL_RESULT | SQL_BIG_RESULT | SQL_BUFFER_RESULT | SQL_NO_CACHE | "
           "SQL_CACHE"},
          Hint);
  sql.add(Slot::AfterItems, {"<into>"}, KeepsColumns);
  sql.add(Slot::AfterGroup, {"WITH ROLLUP"}, KeepsColumns);
  sql.add(Slot::AfterOrder, {"WITH ROLLUP"}, KeepsColumns);
  sql.add(Slot::AfterLimit,
          {"<into>", "FOR {UPDATE | SHARE} [OF <table>...] [NOWAIT | SKIP LOCKED]", "LOCK IN SHARE MODE"},
          KeepsColumns | ReadsNoTable);
  sql.add(Slot::BeforeAlias, {"PARTITION ( <name>... )"}, KeepsColumns);
  sql.add(Slot::AfterAlias,
          {"{USE | FORCE | IGNORE} {INDEX | KEY} [FOR {JOIN | ORDER BY | GROUP BY}] ( [<label>...] )"}, Hint);
  sql.add(Slot::Expression, {"{MATCH( <column>... ) | MATCH <column>...} AGAINST( <operand> [IN {NATURAL LANGUAGE | "
                             "BOOLEAN} MODE] [WITH QUERY EXPANSION] )",
                             "CONVERT( <expr> {USING <label> | , <type>} )",
                             "{_UTF8MB4 | _UTF8MB3 | _UTF8 | _LATIN1 | _LATIN2 | _BINARY | _ASCII | _UCS2 | _UTF16 | "
                             "_UTF32 | _CP1251 | _KOI8R | _GBK | _SJIS} {<string> | <number>}"});
  sql.add(Slot::AfterOperand, {"SOUNDS LIKE <operand>", "MEMBER [OF] ( <expr> )"});
  sql.add(Slot::InCall, {"USING <label>"});
  sql.add(Slot::InCall, {"SEPARATOR <string>", "LIMIT <number> [{, | OFFSET} <number>]"}, KeepsColumns);
  sql.add(Slot::AfterType, {"{CHARACTER SET | CHARSET} <label>", "BINARY"});
  sql.add(Slot::Constraint, {"[CONSTRAINT [<name>]] {PRIMARY KEY | UNIQUE [KEY | INDEX]} <key>",
                             "{KEY | INDEX | {FULLTEXT | SPATIAL} [KEY | INDEX]} <key>"});
  sql.add(Slot::ColumnOption, {"VISIBLE | INVISIBLE | FIRST", "ON UPDATE <operand>", "AFTER <name>", "SRID <number>"});
  sql.add(Slot::ColumnOption, {"UNIQUE KEY"}, Constrains);
  sql.add(Slot::ColumnOption, {"AUTO_INCREMENT"}, Counts);
  sql.add(Slot::TableOption,
          {"[,] [DEFAULT] {CHARACTER SET | CHARSET | COLLATE | ENGINE} [=] <label>",
           "PARTITION BY [LINEAR] <word> [COLUMNS] ( [<expr>...] ) [PARTITIONS <number>] [( {PARTITION <name> "
           "[VALUES {LESS THAN | IN} {MAXVALUE | ( {MAXVALUE | <expr>}... )}] [ENGINE = <label>]}... )]"});
  sql.add(Slot::AfterChange, {"ON DUPLICATE KEY UPDATE <assignment>...", "ORDER BY <order>...", "LIMIT <number>",
                              "RETURNING <item>...", "SET <assignment>..."});
  sql.add(Slot::Statement, {"DROP TEMPORARY TABLE [IF EXISTS] <table>...", "DO <expr>...",
                            "LOCK {TABLE | TABLES} {<table> {READ | WRITE}}...", "UNLOCK TABLES",
                            "DELETE <table>... FROM <source>... [WHERE <expr>]"});
  sql.add(Slot::AfterVerb, {"LOW_PRIORITY | HIGH_PRIORITY | DELAYED | IGNORE"});
  sql.add(Slot::Statement, {"REPLACE [INTO] <table> [( <column>... )] <query>"});
  sql.add(Slot::AlterAction, {"CHANGE [COLUMN] <name> <definition>"});
  return sql;
}

}  // namespace sqlrewrite::detail::mysql
