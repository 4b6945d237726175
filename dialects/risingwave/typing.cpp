#include "facts/typing.hpp"

namespace sqlrewrite::detail::risingwave {
namespace {

// Not executed, and unverified. Its texts and decimals have no parameters.
constexpr Signature signatures[]{
    {"<literal>", "i32", "INTEGER"},
    {"<literal>", "i64", "BIGINT"},
    {"<literal>", "num", "NUMERIC"},
    {"<literal>", "text", "VARCHAR"},
    {"<literal>", "bool", "BOOLEAN"},
    {"<predicate>", "...", "BOOLEAN"},
    {"<interval>", "...", "INTERVAL"},
    {"<common>", "null|str any", "$2"},
    {"<common>", "int int", "wider"},
    {"<common>", "dec int", "NUMERIC"},
    {"<common>", "f64 num", "DOUBLE PRECISION"},

    {"+ - abs", "num", "$1"},
    {"+ - * / %", "int int", "wider"},
    {"+ - * / %", "exact exact", "NUMERIC"},
    {"+ - * /", "f64 num", "DOUBLE PRECISION"},
    {"+ - * /", "num f64", "DOUBLE PRECISION"},
    {"+ -", "ts|tstz interval", "$1"},
    {"|| lower upper trim substr substring", "text ...", "VARCHAR"},
    {"coalesce greatest least", "any ...", "common"},
    {"min max first_value last_value lag lead", "any", "$1"},
    {"sum", "i16|i32", "BIGINT"},
    {"sum avg", "exact", "NUMERIC"},
    {"sum avg", "f64", "DOUBLE PRECISION"},
    {"date_trunc", "any ts|tstz", "$2"},

    {"count row_number rank dense_rank", "...", "BIGINT"},
    {"length char_length", "...", "INTEGER"},
    {"concat concat_ws md5 replace split_part to_char string_agg ->>", "...", "VARCHAR"},
    {"bool_and bool_or", "...", "BOOLEAN"},
    {"now proctime to_timestamp", "...", "TIMESTAMPTZ"},
};

}  // namespace

Typing typing() {
  Typing rules = postgres::typing();
  rules.functions = {};
  rules.table_functions = {};
  rules.functions.define(signatures);
  rules.scoping.pseudo_columns = "_row_id _rw_*";
  return rules;
}

}  // namespace sqlrewrite::detail::risingwave
