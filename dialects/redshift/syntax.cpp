#include "standard_syntax.hpp"

namespace sqlrewrite::detail::redshift {

Syntax syntax() {
  using enum Feature;
  Syntax sql = postgres::syntax();
  sql.features.add({BackslashEscapes, HashNames, Top, NullsInsideCall, TightIs});
  sql.features.remove({EmptySelect, OpenOperators, GroupQuantifiers});
  sql.max_name_length = 127;
  sql.reserved.remove("FETCH WINDOW LATERAL RETURNING");
  sql.reserved.add("MINUS TOP");
  sql.awkward.add(
      "AES128 AES256 ALLOWOVERWRITE AZ64 BACKUP BLANKSASNULL BYTEDICT BZIP2 CREDENTIALS DEFLATE DEFRAG DELTA DELTA32K "
      "DISABLE EMPTYASNULL ENABLE ENCODE ENCRYPT ENCRYPTION EXPLICIT GLOBALDICT256 GLOBALDICT64K GZIP IDENTITY IGNORE "
      "INTERVAL LANGUAGE LUN LUNS LZO LZOP MOSTLY13 MOSTLY16 MOSTLY32 MOSTLY8 NEW NULLS OFF OFFLINE OID OLD OPEN "
      "PARALLEL PARTITION PERCENT PERMISSIONS PIVOT RAW READRATIO RECOVER REJECTLOG RESORT RESPECT RESTORE SNAPSHOT "
      "SYSTEM TAG TDES TEXT255 TEXT32K TIMESTAMP TRUNCATECOLUMNS UNLOAD UNNEST UNPIVOT WALLET WITHOUT");
  sql.bare_functions.add("SYSDATE CURRENT_USER_ID");
  sql.interval_units.add("WEEK QUARTER");
  sql.date_parts = {{"DATEADD DATEDIFF DATE_PART DATEPART PGDATE_PART DATE_ADD DATE_DIFF"}};
  add_pivots(sql);
  add_connect_by(sql);
  sql.add(Slot::Expression,
          {"CONVERT( <type> , <expr> )",
           "APPROXIMATE {COUNT( DISTINCT <expr> ) | PERCENTILE_DISC( <expr> ) WITHIN GROUP ( ORDER BY <order> )}"});
  sql.add(Slot::AfterItems, {"EXCLUDE {( <column>... ) | <column>...}"});
  sql.add(Slot::Relation, {"UNPIVOT <column> AS <name> [AT <name>]"});
  sql.add(Slot::AfterAlias, {"AT <name>"});
  sql.add(Slot::AfterAlias, {"WITH OFFSET [AS <label> [( <name>... )]]"}, KeepsColumns);
  sql.add(Slot::ColumnOption, {"ENCODE <label>"});
  sql.add(Slot::ColumnOption, {"DISTKEY | SORTKEY"}, Constrains);
  sql.add(Slot::TableOption,
          {"{DISTSTYLE | BACKUP | ENCODE} <word>", "DISTKEY ( <operand> )", "AUTO REFRESH {YES | NO}",
           "[COMPOUND | INTERLEAVED] SORTKEY {AUTO | ( <operand>... )}", "WITH NO SCHEMA BINDING"});
  sql.add(Slot::AlterAction, {"ALTER [COMPOUND] SORTKEY {AUTO | NONE | ( <name>... )}",
                              "ALTER [DISTSTYLE KEY] DISTKEY <name>", "ALTER DISTSTYLE {ALL | EVEN | AUTO}",
                              "ALTER COLUMN <name> ENCODE <label>", "APPEND FROM <table> [IGNOREEXTRA | FILLTARGET]"});
  sql.add(Slot::Statement,
          {"VACUUM {{SORT | DELETE} ONLY | FULL | REINDEX | RECLUSTER} [<table>] [TO <number> PERCENT] [BOOST]",
           "ANALYZE <table> {PREDICATE | ALL} COLUMNS"});
  return sql;
}

}  // namespace sqlrewrite::detail::redshift
