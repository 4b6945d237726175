#include "facts/typing.hpp"

namespace sqlrewrite::detail::spark {
namespace {

// Source: Spark's DecimalPrecision rules and function reference, in ANSI mode. A sample was compared with Spark 4.1.
constexpr Signature signatures[]{
    {"<literal>", "i32", "INT"},
    {"<literal>", "i64", "BIGINT"},
    {"<literal>", "dec|i128", "DECIMAL(p1,s1)"},
    {"<literal>", "f64", "DOUBLE"},
    {"<literal>", "text", "STRING"},
    {"<literal>", "bool", "BOOLEAN"},
    {"<cast>", "text", "STRING"},
    {"<predicate>", "...", "BOOLEAN"},
    {"<subscript>", "array", "element($1)"},
    {"<subscript>", "map", "value($1)"},

    {"<common>", "null any", "$2"},
    {"<common>", "int int", "wider"},
    {"<common>", "dec dec", "DECIMAL(min(38,max(i1,i2)+max(s1,s2)),min(max(s1,s2),38-max(i1,i2)))"},
    {"<common>", "f64 num", "DOUBLE"},
    {"<common>", "text text", "STRING"},
    {"<common>", "date ts|tstz", "$2"},

    {"+ - abs", "num", "$1"},
    {"+ - * % mod & |", "int int", "wider"},
    {"/", "int int", "DOUBLE"},
    {"//", "exact exact", "BIGINT"},
    {"+ - * / % mod", "f64 num", "DOUBLE"},
    {"+ - * / % mod", "num f64", "DOUBLE"},
    // Beyond 38 digits the scale gives way, but not below 6.
    {"+ -", "exact exact", "DECIMAL(min(38,max(i1,i2)+1+max(s1,s2)),min(max(s1,s2),max(38-max(i1,i2)-1,6)))"},
    {"*", "exact exact", "DECIMAL(min(38,i1+i2+1+s1+s2),min(s1+s2,max(38-i1-i2-1,6)))"},
    {"/", "exact exact", "DECIMAL(min(38,i1+s2+max(6,s1+p2+1)),min(max(6,s1+p2+1),max(38-i1-s2,6)))"},
    {"+ -", "date i8|i16|i32", "DATE"},
    {"|| concat", "text ...", "STRING"},

    {"coalesce ifnull nvl greatest least", "any ...", "common"},
    {"if", "any any any", "common(2,3)"},
    {"min max first last any_value first_value last_value lag lead mode", "num|bool|STRING|date|ts|tstz|array", "$1"},
    {"min_by max_by nth_value lag lead nullif", "num|bool|STRING|date|ts|tstz|array any", "$1"},
    {"sum", "int", "BIGINT"},
    {"sum", "dec", "DECIMAL(min(38,p1+10),s1)"},
    {"avg mean", "dec", "DECIMAL(min(38,p1+4),min(38,s1+4))"},
    {"sum avg mean", "int|float", "DOUBLE"},
    {"ceil ceiling floor", "int|float", "BIGINT"},
    {"round", "int|float ...", "$1"},
    {"round", "dec lit", "DECIMAL(min(38,i1+1+min(s1,v2)),min(s1,v2))", "0<v2+1"},
    {"collect_list collect_set array_agg", "num|bool|STRING|date|ts|tstz", "array($1)"},
    {"array", "num|bool|STRING|date|ts|tstz ...", "array(common)"},
    {"struct", "any ...", "struct"},
    {"explode explode_outer", "array", "element($1)"},
    {"element_at", "array any", "element($1)"},
    {"substr substring left right lpad rpad trim ltrim rtrim reverse", "text ...", "STRING"},
    {"datediff", "any any", "INT"},
    {"date_add date_sub", "any any", "DATE"},

    {"count count_if approx_count_distinct unix_timestamp xxhash64", "...", "BIGINT"},
    {"row_number rank dense_rank ntile length char_length instr locate ascii size year quarter month day dayofmonth "
     "dayofweek dayofyear weekofyear hour minute second hash",
     "...", "INT"},
    {"sqrt exp ln log log2 log10 pow power pi rand sin cos tan sign stddev stddev_pop stddev_samp variance var_pop "
     "var_samp corr covar_pop covar_samp cume_dist percent_rank months_between",
     "...", "DOUBLE"},
    {"lower upper initcap replace translate repeat concat_ws regexp_replace regexp_extract split_part md5 sha1 sha2 "
     "hex uuid date_format from_unixtime get_json_object",
     "...", "STRING"},
    {"split", "...", "ARRAY<STRING>"},
    {"bool_and bool_or contains startswith endswith isnull isnotnull isnan array_contains", "...", "BOOLEAN"},
    {"current_date to_date make_date last_day add_months trunc", "...", "DATE"},
    {"current_timestamp now to_timestamp date_trunc from_utc_timestamp to_utc_timestamp timestamp_seconds", "...",
     "TIMESTAMP"},
};

constexpr Signature table_signatures[]{
    {"explode explode_outer", "array", "col element($1)"},
    {"explode explode_outer", "map", "key key($1);value value($1)"},
    {"posexplode posexplode_outer", "array", "pos INT;col element($1)"},
    {"range", "...", "id BIGINT"},
};

}  // namespace

Typing typing() {
  Typing rules;
  rules.functions.define(signatures);
  rules.table_functions.define(table_signatures);
  rules.aggregates =
      "any approx_percentile collect_list collect_set first kurtosis last mean percentile percentile_approx skewness "
      "some std try_avg try_sum";
  rules.generators = "explode* posexplode* inline* json_tuple stack";
  rules.integer_digits = IntegerDigits::OfLiteralOrTwenty;
  rules.scoping = {.aliases = {.select = AliasRank::BehindColumns, .order_by = AliasRank::First},
                   .first_values_column = "col1",
                   .table_readers = "identifier table_changes"};
  rules.scoping.pseudo_columns = "_metadata grouping__id window session_window";
  return rules;
}

}  // namespace sqlrewrite::detail::spark
