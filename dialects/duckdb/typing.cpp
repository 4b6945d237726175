#include "facts/typing.hpp"

namespace sqlrewrite::detail::duckdb {
namespace {

// Source: DuckDB 1.5.1 itself. tests/infer/signature_tests.cpp compares each with it.
constexpr Signature signatures[]{
    {"<literal>", "i32", "INTEGER", "0<v1+2147483648"},
    {"<literal>", "i32|i64", "BIGINT"},
    {"<literal>", "i128", "HUGEINT"},
    {"<literal>", "dec", "DECIMAL(w1,s1)", "w1<39"},
    {"<literal>", "dec|f64", "DOUBLE"},
    {"<literal>", "text", "VARCHAR"},
    {"<literal>", "bool", "BOOLEAN"},
    {"<stored>", "null", "INTEGER"},
    {"<unpivot>", "", "VARCHAR"},
    {"<predicate>", "...", "BOOLEAN"},
    {"<interval>", "...", "INTERVAL"},
    {"<array> list_value list_pack", "any ...", "array(common)"},
    {"<subscript>", "array", "element($1)"},
    {"<subscript>", "map", "value($1)"},
    {"<subscript> <slice>", "text", "VARCHAR"},
    {"<subscript>", "json", "JSON"},
    {"<slice>", "array", "array(element($1))"},
    {"<at_time_zone>", "ts text", "TIMESTAMPTZ"},
    {"<at_time_zone>", "tstz text", "TIMESTAMP"},

    {"<common>", "null str", "VARCHAR"},
    {"<common>", "null lit", "bare($2)"},
    {"<common>", "null any", "$2"},
    {"<common>", "str str", "VARCHAR"},
    {"<common>", "str lit", "bare($2)"},
    {"<common>", "ENUM text", "VARCHAR"},
    {"<common>", "str any", "$2"},
    {"<common>", "int fits", "$1"},
    {"<common>", "int int", "wider"},
    {"<common>", "dec dec", "DECIMAL(min(38,max(i1,i2)+max(s1,s2)),min(max(s1,s2),38-max(i1,i2)))"},
    {"<common>", "dec int", "DECIMAL(min(38,max(i1,p2)+s1),s1)"},
    {"<common>", "f64 num", "DOUBLE"},
    {"<common>", "f32 exact", "FLOAT"},
    {"<common>", "date ts|tstz", "$2"},
    {"<common>", "TIMESTAMP tstz", "$2"},
    {"<common>", "bool int", "bare($2)"},
    // Only a set operation accepts these.
    {"<common>", "text num|bool|date|time|ts|tstz", "VARCHAR"},

    {"+ - abs @", "num", "$1"},
    {"-", "interval", "INTERVAL"},
    {"~", "int", "$1"},
    {"~ !~", "text text", "BOOLEAN"},
    {"+ - * // % mod & | xor", "int fits", "$1"},
    {"+ - * // % mod & | xor", "fits int", "$2"},
    {"+ - * // % mod & | xor", "int int", "wider"},
    {"<< >>", "int fits", "$1"},
    {"+ - * / // % mod", "f64 num", "DOUBLE"},
    {"+ - * / // % mod", "num f64", "DOUBLE"},
    {"+ - * / // % mod", "f32 num", "FLOAT"},
    {"+ - * / // % mod", "num f32", "FLOAT"},
    // A result stays within 18 digits, which fit 64 bits, if both operands do.
    {"+ -", "exact exact", "DECIMAL(min(18,max(i1,i2)+max(s1,s2)+1),max(s1,s2))", "max(p1,p2)<19"},
    {"+ -", "exact exact", "DECIMAL(min(38,max(i1,i2)+max(s1,s2)+1),max(s1,s2))"},
    {"*", "exact exact", "DECIMAL(min(18,p1+p2),s1+s2)", "max(max(p1,p2),s1+s2+1)<19"},
    {"*", "exact exact", "DECIMAL(min(38,p1+p2),s1+s2)"},
    {"% mod", "exact exact", "DECIMAL(max(i1,i2)+max(s1,s2),max(s1,s2))", "max(i1,i2)+max(s1,s2)<39"},
    {"/ // % mod", "exact exact", "DOUBLE"},
    {"+ - date_add", "date int", "DATE"},
    {"+", "int date", "DATE"},
    {"-", "date date", "BIGINT"},
    {"+ - date_add", "date|ts interval", "TIMESTAMP"},
    {"+", "interval date|ts", "TIMESTAMP"},
    {"+ - date_add", "tstz|TIME|timetz|interval interval", "$1"},
    {"+", "interval tstz|TIME|timetz", "$2"},
    {"+", "date TIME", "TIMESTAMP"},
    {"-", "date|ts|tstz date|ts|tstz", "INTERVAL"},
    {"* /", "interval num", "INTERVAL"},
    {"*", "num interval", "INTERVAL"},
    // Concatenating the literal NULL gives NULL with no type.
    {"||", "null any", "?"},
    {"||", "any null", "?"},
    {"||", "bin bin", "BLOB"},
    {"|| list_concat list_cat array_concat array_cat", "array array", "array(element(common))"},
    {"||", "text text|num|bool|date|time|ts|tstz|interval|uuid|json", "VARCHAR"},
    {"||", "num|bool|date|time|ts|tstz|interval|uuid|json text|num|date", "VARCHAR"},
    {"concat", "text|num|bool|date|time|ts|tstz|interval|uuid|json ...", "VARCHAR"},

    {"coalesce ifnull", "any ...", "common"},
    {"greatest least", "any ...", "common"},
    {"if", "any any any", "common(3,2)"},
    {"nullif", "any any", "$1"},
    {"min max first last any_value arbitrary mode first_value last_value fill", "any", "$1"},
    {"lag lead nth_value arg_min arg_max argmin argmax min_by max_by", "any any", "$1"},
    {"lag lead", "any", "$1"},
    {"lag lead", "any any any", "$1"},
    {"quantile quantile_disc", "any num", "$1"},
    {"percentile_disc", "num any", "$2"},
    {"sum", "bool|signed|u8|u16|u32|u64", "HUGEINT"},
    {"sum", "dec", "DECIMAL(38,s1)"},
    {"sum", "float", "DOUBLE"},
    {"avg mean", "num", "DOUBLE"},
    {"avg mean", "interval|TIMESTAMP|tstz|TIME", "$1"},
    {"avg mean median", "date", "TIMESTAMP"},
    {"median", "int", "DOUBLE"},
    {"median", "dec|float|text|TIMESTAMP|tstz|interval", "$1"},
    {"quantile_cont", "int num", "DOUBLE"},
    {"quantile_cont", "dec|float|TIMESTAMP num", "$1"},
    {"percentile_cont", "num int", "DOUBLE"},
    {"percentile_cont", "num dec|float|TIMESTAMP", "$2"},
    {"bit_and bit_or bit_xor", "int", "$1"},
    {"list array_agg", "any", "array($1)"},
    {"histogram", "int|text|bool|date", "map($1,UBIGINT)"},

    {"ceil ceiling floor round trunc", "dec", "DECIMAL(p1,0)"},
    {"ceil ceiling floor round trunc", "float", "$1"},
    {"ceil ceiling floor", "int", "DOUBLE"},
    {"round trunc", "signed", "$1"},
    {"round trunc", "signed|float int", "$1"},
    {"round trunc", "dec lit", "DECIMAL(p1,max(0,min(s1,v2)))"},
    {"gcd lcm", "i8|i16|i32|i64 i8|i16|i32|i64", "BIGINT"},

    {"extract date_part datepart", "'epoch|'julian any", "DOUBLE"},
    {"extract date_part datepart",
     "'year|'years|'quarter|'month|'months|'week|'day|'days|'hour|'hours|'minute|'minutes|'second|'seconds any",
     "BIGINT"},
    {"extract date_part datepart",
     "'millisecond|'microsecond|'dow|'dayofweek|'isodow|'doy|'dayofyear|'isoyear|'decade|'century|'yearweek any",
     "BIGINT"},
    {"date_trunc datetrunc", "text date|ts", "TIMESTAMP"},
    {"date_trunc datetrunc", "text tstz|interval", "$2"},
    {"time_bucket", "interval date|TIMESTAMP|tstz", "$2"},
    {"timezone", "text ts", "TIMESTAMPTZ"},
    {"timezone", "text tstz", "TIMESTAMP"},
    {"epoch_ms", "int", "TIMESTAMP"},
    {"epoch_ms", "date|ts|tstz", "BIGINT"},
    // A format with a zone or with nanoseconds gives another type.
    {"strptime try_strptime", "any !%z!%n", "TIMESTAMP"},
    {"generate_series range", "signed ...", "BIGINT[]"},
    {"generate_series range", "date|TIMESTAMP date|TIMESTAMP interval", "TIMESTAMP[]"},

    {"array", "any", "array($1)"},
    {"struct_pack", "any ...", "struct"},
    {"unnest", "array", "element($1)"},
    {"list_extract list_element array_extract", "array int", "element($1)"},
    {"list_min list_max list_first list_last list_any_value", "array", "element($1)"},
    {"list_distinct array_distinct list_sort array_sort list_reverse_sort list_reverse array_reverse", "array",
     "array(element($1))"},
    {"list_filter array_filter", "array any", "array(element($1))"},
    {"list_slice array_slice", "array int int", "array(element($1))"},
    {"flatten", "array", "array(element(element($1)))"},
    {"map", "array array", "map(element($1),element($2))"},
    {"map_keys", "map", "array(key($1))"},
    {"map_values", "map", "array(value($1))"},
    // A path with a wildcard gives a list.
    {"-> json_extract json_extract_path", "text|json !*|int", "JSON"},
    {"->> json_extract_string json_extract_path_text", "text|json !*|int", "VARCHAR"},
    {"json_type", "any", "VARCHAR"},
    {"json_array_length", "any", "UBIGINT"},
    {"json_keys", "any", "VARCHAR[]"},
    {"regexp_extract", "any any", "VARCHAR"},
    {"regexp_extract", "any any int ...", "VARCHAR"},
    {"regexp_extract_all", "any any", "VARCHAR[]"},
    {"regexp_extract_all", "any any int ...", "VARCHAR[]"},
    {"repeat", "text any", "VARCHAR"},

    {"count count_star approx_count_distinct row_number rank dense_rank ntile grouping grouping_id length len "
     "char_length character_length strlen octet_length bit_length array_length instr strpos position levenshtein "
     "damerau_levenshtein hamming date_diff datediff date_sub datesub year quarter month week weekofyear yearweek "
     "isoyear day dayofmonth dayofweek dayofyear weekday isodow hour minute second millisecond microsecond decade "
     "century millennium epoch_us epoch_ns",
     "...", "BIGINT"},
    {"count_if countif factorial", "...", "HUGEINT"},
    {"ascii ord unicode list_position list_indexof array_position", "...", "INTEGER"},
    {"sign", "...", "TINYINT"},
    {"hash cardinality list_unique md5_number_lower md5_number_upper", "...", "UBIGINT"},
    {"regr_count", "...", "UINTEGER"},
    {"^ pow power sqrt cbrt exp ln log log2 log10 pi random degrees radians sin cos tan cot asin acos atan atan2 sinh "
     "cosh tanh even gamma lgamma epoch julian stddev stddev_pop stddev_samp variance var_pop var_samp corr covar_pop "
     "covar_samp regr_avgx regr_avgy regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy skewness kurtosis "
     "entropy product geomean fsum favg cume_dist percent_rank jaccard jaro_similarity jaro_winkler_similarity",
     "...", "DOUBLE"},
    {"lower upper lcase ucase trim ltrim rtrim lpad rpad left right substr substring replace translate reverse chr "
     "concat_ws format printf regexp_replace regexp_escape split_part strip_accents nfc_normalize md5 sha1 sha256 hex "
     "to_hex bin base64 to_base64 decode url_encode url_decode strftime dayname monthname typeof version string_agg "
     "group_concat listagg array_to_string current_database current_schema current_user parse_filename",
     "...", "VARCHAR"},
    {"split str_split string_split string_to_array str_split_regex string_split_regex regexp_split_to_array", "...",
     "VARCHAR[]"},
    {"bool_and bool_or contains starts_with ends_with prefix suffix regexp_matches regexp_full_match isfinite isinf "
     "isnan list_contains list_has list_has_all list_has_any array_contains array_has map_contains json_valid "
     "json_contains && @> <@ ^@ ~~ ~~* !~~ !~~*",
     "...", "BOOLEAN"},
    {"current_date today make_date last_day", "...", "DATE"},
    {"make_time localtime", "...", "TIME"},
    {"current_time get_current_time", "...", "TIMETZ"},
    {"make_timestamp localtimestamp current_localtimestamp", "...", "TIMESTAMP"},
    {"now current_timestamp get_current_timestamp transaction_timestamp to_timestamp make_timestamptz", "...",
     "TIMESTAMPTZ"},
    {"age to_years to_months to_weeks to_days to_hours to_minutes to_seconds to_milliseconds to_microseconds", "...",
     "INTERVAL"},
    {"uuid gen_random_uuid uuidv4 uuidv7", "...", "UUID"},
    {"encode unhex from_hex from_base64", "...", "BLOB"},
    {"json to_json json_object json_array json_quote json_merge_patch json_group_array json_group_object", "...",
     "JSON"},
};

constexpr Signature table_signatures[]{
    {"unnest", "array", "unnest element($1)"},
    {"range", "signed ...", "range BIGINT"},
    {"range", "date|TIMESTAMP date|TIMESTAMP interval", "range TIMESTAMP"},
    {"generate_series", "signed ...", "generate_series BIGINT"},
    {"generate_series", "date|TIMESTAMP date|TIMESTAMP interval", "generate_series TIMESTAMP"},
};

// From the engine's own list of functions.
constexpr std::string_view untyped_functions =
    "acosh add aggregate ago alias apply approx_* arg_m* array_* asinh atanh bar bit_* bitstring bitstring_agg "
    "can_cast_implicitly cast_to_type col_description combine constant_or_null create_sort_key current_* currval "
    "days_in_month divide duckdb_* editdist3 element_at enum_* equi_width_bins era error fdiv filter finalize fmod "
    "format_bytes format_pg_type format_type formatreadabledecimalsize formatreadablesize from_binary from_json "
    "from_json_strict generate_subscripts geometric_mean get_bit get_block_size get_type getvariable grade_up "
    "greatest_common_divisor has_* histogram* icu_* ilike_escape in_search_path inet_client_addr inet_client_port "
    "inet_server_addr inet_server_port is_histogram_other_bin json_* kahan_sum kurtosis_pop least_common_multiple "
    "left_grapheme length_grapheme like_escape list_* mad make_* map_* md5_number mismatches multiply nanosecond "
    "nextafter nextval normalized_interval not_ilike_escape not_like_escape obj_description parse_dirname "
    "parse_dirpath parse_duckdb_log_message parse_formatted_bytes parse_path pg_* rank_dense reduce regexp_* regr_* "
    "remap_struct replace_type reservoir_quantile right_grapheme round_even roundbankers row row_to_json sem "
    "session_user set_bit setseed shobj_description signbit sleep_ms st_* stats struct_* substring_grapheme subtract "
    "sum_no_overflow sumkahan switch timetz_byte_comparable timezone_hour timezone_minute to_base to_binary "
    "to_centuries to_decades to_millennia to_quarters txid_current unbin union_* unpivot_list user "
    "uuid_extract_timestamp uuid_extract_version variant_* vector_type wavg weighted_avg write_log";

}  // namespace

Typing typing() {
  Typing rules;
  rules.functions.define(signatures);
  rules.untyped_functions = untyped_functions;
  rules.table_functions.define(table_signatures);
  rules.aggregates =
      "approx_quantile approx_top_k arbitrary arg_max* arg_min* argmax argmin bitstring_agg count_star countif "
      "entropy favg first fsum geomean group_concat histogram* json_group_* kahan_sum kurtosis* last list mad mean "
      "product quantile* reservoir_quantile sem skewness sum_no_overflow sumkahan wavg weighted_avg";
  rules.function_qualifiers = "main system";
  rules.generators = "unnest unlist";
  rules.column_matcher = "columns";
  rules.literals = LiteralTyping::UntilSetOperation;
  rules.else_comes_first = true;
  rules.pivot_names = PivotNames::Value;
  rules.scoping = {.aliases = {.select = AliasRank::BehindColumns, .where = AliasRank::BehindColumns},
                   .later_ctes = LaterCtes::Never,
                   .lateral_word = LateralWord::Implied,
                   .first_values_column = "col0",
                   .table_readers = "histogram* query query_table"};
  rules.scoping.pseudo_columns = "rowid filename file_row_number";
  rules.scoping.using_column = UsingColumn::InPlace;
  rules.scoping.numbers_duplicate_names = true;
  return rules;
}

}  // namespace sqlrewrite::detail::duckdb
