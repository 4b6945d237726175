#include "facts/typing.hpp"

namespace sqlrewrite::detail::tsql {
namespace {

// Not executed. Arithmetic follows the reference's "Precision, scale, and length"; the functions are unverified.
// Where a length is in doubt, the one here is a bound.
constexpr Signature signatures[]{
    {"<literal>", "i32", "INT"},
    {"<literal>", "int", "DECIMAL(p1,0)"},
    {"<literal>", "dec", "DECIMAL(p1,s1)"},
    {"<literal>", "f64", "FLOAT"},
    {"<literal>", "text", "VARCHAR(p1)", "0<min(p1,8001-p1)"},
    {"<stored> <subquery>", "null", "INT"},

    {"<common>", "null any", "$2"},
    {"<common>", "int int", "wider"},
    {"<common>", "dec dec", "DECIMAL(max(i1,i2)+max(s1,s2),max(s1,s2))", "max(i1,i2)+max(s1,s2)<39"},
    {"<common>", "f64 num", "FLOAT"},
    {"<common>", "VARCHAR VARCHAR", "VARCHAR(max(p1,p2))"},
    {"<common>", "NVARCHAR NVARCHAR", "NVARCHAR(max(p1,p2))"},

    {"+ -", "signed|dec|float", "$1"},
    {"+ - * / %", "int int", "wider"},
    {"+ - * /", "f64 num", "FLOAT"},
    {"+ - * /", "num f64", "FLOAT"},
    {"+ -", "dec dec", "DECIMAL(min(38,max(i1,i2)+max(s1,s2)+1),min(max(s1,s2),38-max(i1,i2)))"},
    {"*", "dec dec", "DECIMAL(min(38,i1+i2+1+s1+s2),min(s1+s2,max(38-i1-i2-1,6)))"},
    {"/", "dec dec", "DECIMAL(min(38,i1+s2+max(6,s1+p2+1)),min(max(6,s1+p2+1),max(38-i1-s2,6)))"},
    {"+", "VARCHAR VARCHAR", "VARCHAR(min(8000,p1+p2))"},
    {"+", "NVARCHAR NVARCHAR", "NVARCHAR(min(4000,p1+p2))"},

    {"coalesce greatest least", "any ...", "common"},
    {"iif", "any any any", "common(2,3)"},
    {"isnull nullif", "num|text|bool|date|ts|tstz|uuid any", "$1"},
    {"min max first_value last_value lag lead", "any ...", "$1"},
    {"sum avg", "u8|i16|i32", "INT"},
    {"sum avg", "i64", "BIGINT"},
    {"sum avg", "float", "FLOAT"},
    {"sum", "dec", "DECIMAL(38,s1)"},
    {"avg", "dec", "DECIMAL(38,max(s1,6))"},
    {"dateadd", "any any date|ts|tstz", "$3"},
    {"lower upper ltrim rtrim trim reverse", "VARCHAR|NVARCHAR ...", "$1"},
    {"left right", "VARCHAR|NVARCHAR lit", "$1"},
    {"substring", "VARCHAR|NVARCHAR ...", "$1"},
    {"replace stuff replicate", "VARCHAR ...", "VARCHAR(8000)", "p1<8001"},
    {"replace stuff replicate", "NVARCHAR ...", "NVARCHAR(4000)", "p1<4001"},
    {"abs sign ceiling floor round degrees radians power", "i32|i64|f64 ...", "$1"},
    {"ceiling floor", "dec", "DECIMAL(38,0)"},
    {"datetrunc", "any date|time|ts|tstz", "$2"},
    {"format", "...", "NVARCHAR(4000)"},
    {"datename", "...", "NVARCHAR(30)"},
    {"json_value", "any any", "NVARCHAR(4000)"},
    {"current_timezone", "...", "NVARCHAR(256)"},
    {"soundex", "...", "VARCHAR(5)"},
    {"hashbytes", "...", "VARBINARY(8000)"},
    {"len datalength", "VARCHAR|NVARCHAR", "INT", "p1<8001"},
    {"charindex patindex", "any VARCHAR|NVARCHAR", "INT", "p2<8001"},
    {"sysdatetimeoffset", "...", "DATETIMEOFFSET(7)"},

    {"count datediff datepart year month day checksum binary_checksum checksum_agg ascii unicode isdate isnumeric "
     "isjson difference",
     "...", "INT"},
    {"count_big datediff_big row_number rank dense_rank ntile", "...", "BIGINT"},
    {"sqrt exp log log10 pi rand sin cos tan cot asin acos atan atn2 square percentile_cont stdev stdevp var varp "
     "cume_dist percent_rank",
     "...", "FLOAT"},
    {"datefromparts eomonth", "...", "DATE"},
    {"getdate getutcdate current_timestamp", "...", "DATETIME"},
    {"sysdatetime sysutcdatetime", "...", "DATETIME2(7)"},
    {"newid", "...", "UNIQUEIDENTIFIER"},
};

}  // namespace

Typing typing() {
  Typing rules;
  rules.functions.define(signatures);
  rules.aggregates = "checksum_agg count_big stdev stdevp var varp";
  rules.scoping = {
      .aliases = {.group_by = AliasRank::Hidden, .having = AliasRank::Hidden, .order_by = AliasRank::Hidden},
      .recursive_word = RecursiveWord::Absent};
  rules.scoping.pseudo_columns = "$*";
  return rules;
}

}  // namespace sqlrewrite::detail::tsql
