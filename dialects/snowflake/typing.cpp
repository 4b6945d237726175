#include "facts/typing.hpp"

namespace sqlrewrite::detail::snowflake {
namespace {

// Not executed. Arithmetic follows docs.snowflake.com/sql-reference/operators-arithmetic; the functions are unverified.
// One whose precision or length is in doubt has no signature.
constexpr Signature signatures[]{
    {"<literal>", "int", "NUMBER(p1,0)"},
    {"<literal>", "f64", "FLOAT"},
    {"<literal>", "text", "VARCHAR(p1)", "0<p1"},
    {"<literal>", "bool", "BOOLEAN"},
    {"<predicate>", "...", "BOOLEAN"},
    {"<path>", "any", "VARIANT"},
    {"<subscript>", "variant", "VARIANT"},

    {"<common>", "null num|bool|date|time|ts|tstz|variant", "$2"},
    {"<common>", "dec dec", "NUMBER(min(38,max(i1,i2)+max(s1,s2)),max(s1,s2))"},
    {"<common>", "f64 num", "FLOAT"},
    {"<common>", "text text", "VARCHAR(max(p1,p2))"},

    {"+ -", "num", "$1"},
    {"+ - * / %", "f64 num", "FLOAT"},
    {"+ - * / %", "num f64", "FLOAT"},
    {"+ -", "dec dec", "NUMBER(min(38,max(i1,i2)+max(s1,s2)+1),max(s1,s2))"},
    {"*", "dec dec", "NUMBER(min(38,i1+i2+min(s1+s2,max(max(s1,s2),12))),min(s1+s2,max(max(s1,s2),12)))"},
    {"/", "dec dec", "NUMBER(min(38,i1+s2+max(s1,min(s1+6,12))),max(s1,min(s1+6,12)))"},
    {"+ -", "date dec", "DATE"},

    {"coalesce ifnull nvl greatest least", "any ...", "common"},
    {"iff", "any any any", "common(2,3)"},
    {"min max any_value first_value last_value lag lead", "any", "$1"},
    {"min_by max_by nth_value lag lead nullif", "any any", "$1"},
    {"sum avg abs round ceil floor", "f64 ...", "FLOAT"},
    {"date_trunc", "any date|time|ts|tstz", "$2"},
    {"dateadd timeadd timestampadd", "any any time|ts|tstz", "$3"},
    {"dateadd timeadd timestampadd", "'year|'quarter|'month|'week|'day any date", "DATE"},

    {"count row_number rank dense_rank", "...", "NUMBER(18, 0)"},
    {"sqrt exp ln log pow power pi sin cos tan corr percent_rank cume_dist to_double try_to_double", "...", "FLOAT"},
    {"to_date try_to_date date current_date date_from_parts last_day next_day previous_day", "...", "DATE"},
    {"current_timestamp", "", "TIMESTAMP_LTZ"},
    {"sysdate", "", "TIMESTAMP_NTZ"},
    {"to_boolean try_to_boolean contains startswith endswith equal_null regexp_like booland_agg boolor_agg "
     "array_contains is_null_value",
     "...", "BOOLEAN"},
    {"md5 md5_hex", "...", "VARCHAR(32)"},
    {"parse_json try_parse_json to_variant get_path", "...", "VARIANT"},
    {"object_construct object_construct_keep_null object_agg", "...", "OBJECT"},
    {"array_construct array_construct_compact split", "...", "ARRAY"},
};

constexpr Signature table_signatures[]{
    {"flatten", "...", "seq NUMBER(38, 0);key VARCHAR;path VARCHAR;index NUMBER(38, 0);value VARIANT;this VARIANT"},
};

}  // namespace

Typing typing() {
  Typing rules;
  rules.functions.define(signatures);
  rules.table_functions.define(table_signatures);
  rules.aggregates =
      "approx_percentile approx_top_k array_union_agg array_unique_agg arrayagg bitand_agg bitor_agg booland_agg "
      "boolor_agg boolxor_agg hash_agg hll kurtosis object_agg skew";
  rules.pivot_names = PivotNames::Literal;
  rules.scoping = {.aliases = {.select = AliasRank::BehindColumns, .where = AliasRank::BehindColumns},
                   .recursive_word = RecursiveWord::Optional,
                   .first_values_column = "column1",
                   .table_readers = "identifier table to_query"};
  rules.scoping.pseudo_columns = "$* metadata$* level nextval";
  return rules;
}

}  // namespace sqlrewrite::detail::snowflake
