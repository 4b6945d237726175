#include "facts/typing.hpp"

namespace sqlrewrite::detail::trino {
namespace {

// A sample was compared with Trino 434.
constexpr Signature signatures[]{
    {"<literal>", "i32", "INTEGER"},
    {"<literal>", "i64", "BIGINT"},
    {"<literal>", "dec", "DECIMAL(p1,s1)", "0<i1"},
    {"<literal>", "f64", "DOUBLE"},
    {"<literal>", "text", "VARCHAR(p1)"},
    {"<literal>", "bool", "BOOLEAN"},
    {"<predicate>", "...", "BOOLEAN"},
    {"<array>", "any ...", "array(common)"},
    {"<subscript>", "array", "element($1)"},
    {"<subscript>", "map", "value($1)"},

    {"<common>", "null any", "$2"},
    {"<common>", "int int", "wider"},
    {"<common>", "dec exact", "DECIMAL(min(38,max(i1,i2)+max(s1,s2)),max(s1,s2))"},
    {"<common>", "f64 num", "DOUBLE"},
    {"<common>", "f32 exact", "REAL"},
    {"<common>", "VARCHAR VARCHAR", "VARCHAR(max(p1,p2))"},
    {"<common>", "VARCHAR VARCHAR", "VARCHAR"},
    {"<common>", "date ts", "$2"},

    {"+ - abs", "num", "$1"},
    {"+ - * / % mod", "int int", "wider"},
    {"+ - * / % mod", "f64 num", "DOUBLE"},
    {"+ - * / % mod", "num f64", "DOUBLE"},
    // Later releases keep other digits of a product or quotient, and of a sum beyond 38.
    {"+ -", "exact exact", "DECIMAL(max(i1,i2)+max(s1,s2)+1,max(s1,s2))", "max(i1,i2)+max(s1,s2)<38"},
    {"|| concat", "VARCHAR VARCHAR ...", "VARCHAR"},

    {"coalesce greatest least", "any ...", "common"},
    {"if", "any any any", "common(2,3)"},
    {"if", "any any", "$2"},
    {"min max arbitrary any_value first_value last_value lag lead", "any", "$1"},
    {"min_by max_by nth_value lag lead nullif", "any any", "$1"},
    {"sum", "int", "BIGINT"},
    {"sum", "dec", "DECIMAL(38,s1)"},
    {"sum avg", "float", "$1"},
    {"avg", "int", "DOUBLE"},
    {"avg", "dec", "$1"},
    {"round ceil ceiling floor", "int|float ...", "$1"},
    {"array_agg", "any", "array($1)"},
    {"element_at", "array any", "element($1)"},
    {"array_max array_min", "array", "element($1)"},
    {"array_distinct array_sort filter slice shuffle", "array ...", "$1"},
    {"map_keys", "map", "array(key($1))"},
    {"map_values", "map", "array(value($1))"},
    {"element_at", "map any", "value($1)"},
    {"lower upper trim ltrim rtrim substr substring", "VARCHAR ...", "$1"},
    {"date_trunc", "any date|ts|tstz", "$2"},
    {"date_add", "any any date|ts|tstz", "$3"},

    {"count count_if approx_distinct row_number rank dense_rank ntile length strpos cardinality date_diff extract year "
     "quarter month week day day_of_week day_of_year hour minute second millisecond day_of_month week_of_year "
     "year_of_week position levenshtein_distance hamming_distance "
     "regexp_count json_array_length json_size array_position crc32 bit_count bitwise_and bitwise_or bitwise_xor "
     "bitwise_not width_bucket",
     "...", "BIGINT"},
    {"sqrt exp ln log2 log10 pow power pi sin cos tan stddev stddev_pop stddev_samp variance var_pop var_samp "
     "cume_dist percent_rank to_unixtime cbrt asin acos atan atan2 sinh cosh tanh degrees radians e log nan infinity "
     "kurtosis skewness",
     "...", "DOUBLE"},
    {"concat_ws format date_format format_datetime array_join to_hex json_format to_base64 from_utf8 typeof normalize "
     "lpad rpad",
     "...", "VARCHAR"},
    {"bool_and bool_or starts_with regexp_like contains is_nan is_finite is_infinite arrays_overlap any_match "
     "all_match none_match",
     "...", "BOOLEAN"},
    {"current_date date from_iso8601_date last_day_of_month", "...", "DATE"},
    {"now current_timestamp", "", "TIMESTAMP(3) WITH TIME ZONE"},
    {"md5 sha1 sha256 sha512 to_utf8 from_hex from_base64 xxhash64", "...", "VARBINARY"},
    {"json_parse json_extract", "...", "JSON"},
};

constexpr Signature table_signatures[]{
    {"unnest", "array", "** element($1)"},
    {"unnest", "map", "key key($1);value value($1)"},
};

}  // namespace

Typing typing() {
  Typing rules;
  rules.functions.define(signatures);
  rules.table_functions.define(table_signatures);
  rules.aggregates =
      "approx_distinct approx_percentile arbitrary bitwise_and_agg bitwise_or_agg checksum geometric_mean histogram "
      "kurtosis map_agg map_union multimap_agg reduce_agg skewness";
  rules.scoping = {
      .aliases = {.group_by = AliasRank::Hidden, .having = AliasRank::Hidden, .order_by = AliasRank::First}};
  rules.scoping.pseudo_columns = "$*";
  rules.scoping.checks_unused_ctes = true;
  return rules;
}

}  // namespace sqlrewrite::detail::trino
