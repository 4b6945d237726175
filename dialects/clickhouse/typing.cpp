#include "facts/typing.hpp"

namespace sqlrewrite::detail::clickhouse {
namespace {

// Source: ClickHouse 26.7. tests/infer/signature_tests.cpp compares each with it. A Nullable or LowCardinality argument
// changes the result of most functions, and only a signature that takes anything fits one.
constexpr Signature signatures[]{
    {"<literal>", "text", "String"},
    {"<literal>", "dec|f64", "Float64"},
    {"<literal>", "bool", "Bool"},
    {"<literal>", "i32|i64", "UInt8", "0<min(v1+1,256-v1)"},
    {"<literal>", "i32|i64", "UInt16", "0<min(v1+1,65536-v1)"},

    {"count countif row_number rank dense_rank", "...", "UInt64"},
    {"today yesterday", "", "Date"},
    {"now", "", "DateTime"},

    {"min max any anylast", "num|text|date|ts|tstz", "$1"},
    {"argmin argmax", "num|text|date|ts|tstz num|text|date|ts|tstz", "$1"},
    {"grouparray", "num|text|date|ts|tstz", "array($1)"},

    {"sum", "i8|i16|i32|i64", "Int64"},
    {"sum", "u8|u16|u32|u64", "UInt64"},
    {"sum", "float", "Float64"},
    {"avg", "num", "Float64"},
    {"+ - * /", "f64 int|float", "Float64"},
    {"+ - * /", "int|float f64", "Float64"},
    {"/", "int int", "Float64"},
    {"+ - *", "i32|i64 i8|i16|i32|i64|u8|u16|u32|u64", "Int64"},
    {"tostring", "num|text|date|ts|tstz", "String"},
    {"lower upper", "String", "String"},
    {"length", "text|array", "UInt64"},
    {"todate", "int|text|date|ts|tstz", "Date"},
    {"toyear", "date|ts|tstz", "UInt16"},
    {"tomonth todayofmonth", "date|ts|tstz", "UInt8"},
    {"toint32", "num|text", "Int32"},
    {"toint64", "num|text", "Int64"},
    {"touint32", "num|text", "UInt32"},
    {"touint64", "num|text", "UInt64"},
    {"tofloat64", "num|text", "Float64"},
};

constexpr Signature table_signatures[]{
    {"numbers", "...", "number UInt64"},
};

}  // namespace

Typing typing() {
  Typing rules;
  rules.functions.define(signatures);
  rules.table_functions.define(table_signatures);
  rules.aggregates =
      "any* approx_top_* argand* argmax* argmin* array_concat_agg avgif avgornull avgweighted corr* countdistinct "
      "countif covar* deltasum* entropy first_value group* histogram kurt* last_value maxif maxmap maxornull median* "
      "minif minmap minornull quantile* retention sequence* skew* std* sum* topk* uniq* varpop* varsamp* "
      "windowfunnel";
  rules.generators = "untuple";
  rules.column_matcher = "columns";
  constexpr AliasRank first = AliasRank::First;
  rules.scoping = {.aliases = {first, first, first, first, first, first},
                   .later_ctes = LaterCtes::Always,
                   .table_readers = "cluster* loop merge remote*"};
  rules.scoping.pseudo_columns = "_* inf nan";
  rules.scoping.loose_names = true;
  return rules;
}

}  // namespace sqlrewrite::detail::clickhouse
