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
    {"<common>", "dec int", "DECIMAL(min(38,max(i1,i2)+s1),min(s1,38-max(i1,i2)))"},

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
    {"|| concat lpad rpad", "bin bin", "BINARY"},
    {"lpad rpad", "bin any", "BINARY"},
    {"lpad rpad", "bin any bin", "BINARY"},
    {"substr substring overlay", "bin ...", "BINARY"},
    {"|| concat", "text ...", "STRING"},
    {"|| concat", "num|bool|date|ts|tstz|bin text ...", "STRING"},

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
    {"element_at try_element_at get", "array any", "element($1)"},
    {"element_at try_element_at", "map any", "value($1)"},
    {"array_max array_min", "array", "element($1)"},
    {"reverse filter array_compact array_distinct array_remove array_sort sort_array shuffle slice", "array ...", "$1"},
    {"array_intersect array_except array_union", "array array", "common"},
    {"array_insert", "array any any", "array(element($1))"},
    {"map_keys", "map", "array(key($1))"},
    {"map_values", "map", "array(value($1))"},
    {"bit_and bit_or bit_xor", "int", "$1"},
    {"percentile", "num array ...", "ARRAY<DOUBLE>"},
    {"percentile percentile_cont percentile_disc", "num num ...", "DOUBLE"},
    {"median", "num", "DOUBLE"},
    {"percentile_approx approx_percentile", "num|date|ts|tstz array ...", "array($1)"},
    {"percentile_approx approx_percentile", "num|date|ts|tstz num ...", "$1"},
    {"nvl2", "any any any", "common(2,3)"},
    {"substr substring left right lpad rpad trim ltrim rtrim reverse overlay", "text ...", "STRING"},
    {"datediff", "any any", "INT"},
    {"date_add date_sub", "any any", "DATE"},
    {"date_add dateadd timestampadd", "any any date|tstz", "TIMESTAMP"},
    {"date_add dateadd timestampadd", "any any ts", "TIMESTAMP_NTZ"},
    {"datediff date_diff timestampdiff", "any any any", "BIGINT"},
    {"encode to_binary try_to_binary unhex unbase64 aes_encrypt aes_decrypt bitmap_construct_agg bitmap_or_agg", "...",
     "BINARY"},
    {"localtimestamp to_timestamp_ntz make_timestamp_ntz", "...", "TIMESTAMP_NTZ"},
    {"str_to_map", "...", "MAP<STRING, STRING>"},
    {"grouping", "...", "TINYINT"},

    {"count count_if approx_count_distinct unix_timestamp xxhash64 factorial bitmap_count bitmap_bit_position "
     "bitmap_bucket_number regr_count crc32 "
     "grouping_id to_unix_timestamp unix_seconds unix_millis unix_micros monotonically_increasing_id",
     "...", "BIGINT"},
    {"row_number rank dense_rank ntile length char_length instr locate ascii size year quarter month day dayofmonth "
     "dayofweek dayofyear weekofyear hour minute second hash bit_length octet_length character_length array_size "
     "cardinality unix_date weekday levenshtein "
     "position find_in_set regexp_count regexp_instr json_array_length bit_count",
     "...", "INT"},
    {"sqrt exp ln log log2 log10 pow power pi rand sin cos tan sign stddev stddev_pop stddev_samp variance var_pop "
     "var_samp corr covar_pop covar_samp cume_dist percent_rank months_between asin acos atan atan2 sinh cosh tanh "
     "asinh acosh atanh cot sec csc "
     "cbrt degrees radians e expm1 log1p hypot rint signum randn random kurtosis skewness std regr_intercept regr_r2 "
     "regr_slope regr_sxx regr_sxy regr_syy",
     "...", "DOUBLE"},
    {"lower upper initcap replace translate repeat concat_ws regexp_replace regexp_extract split_part md5 sha1 sha2 "
     "hex uuid date_format from_unixtime get_json_object sha space soundex typeof chr char base64 lcase ucase btrim "
     "substring_index regexp_substr "
     "format_string printf format_number to_char to_varchar to_json to_csv array_join randstr collation monthname "
     "dayname url_encode url_decode parse_url conv bin "
     "current_timezone current_catalog current_database current_schema current_user session_user user version",
     "...", "STRING"},
    {"regr_avgx regr_avgy", "int|float int|float", "DOUBLE"},
    {"split regexp_extract_all json_object_keys", "...", "ARRAY<STRING>"},
    {"bool_and bool_or contains startswith endswith isnull isnotnull isnan array_contains arrays_overlap "
     "map_contains_key regexp_like regexp rlike like ilike equal_null every some",
     "...", "BOOLEAN"},
    {"current_date to_date make_date last_day add_months trunc date next_day date_from_unix_date", "...", "DATE"},
    {"current_timestamp now to_timestamp date_trunc from_utc_timestamp to_utc_timestamp timestamp_seconds "
     "timestamp_millis timestamp_micros try_to_timestamp make_timestamp",
     "...", "TIMESTAMP"},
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
