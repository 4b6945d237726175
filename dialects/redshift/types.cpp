#include "types/rows.hpp"

namespace sqlrewrite::detail::redshift {
namespace {

using namespace type_rows;

// https://docs.aws.amazon.com/redshift/latest/dg/c_Supported_data_types.html
constexpr TypeFacts rows[]{
    {"BOOLEAN|BOOL", Boolean},
    {"SMALLINT|INT2", Int16},
    {"INTEGER|INT|INT4", Int32},
    {"BIGINT|INT8", Int64},
    decimal("DECIMAL|NUMERIC", 18, 0, 38, 37),
    {"REAL|FLOAT4", Float32},
    float_bits("DOUBLE PRECISION|FLOAT8|FLOAT", Float64),
    sized("VARCHAR|CHARACTER VARYING|NVARCHAR|TEXT", Text, 256, 65535, CountsBytes),
    sized("CHAR|CHARACTER|NCHAR", Char, 1, 4096, Avoided | CountsBytes | CodePage),
    sized("CHAR|BPCHAR", Char, 256, 4096, Avoided),
    sized("VARBYTE|VARBINARY|BINARY VARYING", TypeKind::Binary, 64000, 16777216),
    {"DATE", Date},
    fixed("TIME|TIME WITHOUT TIME ZONE", Time, 6),
    fixed("TIMETZ|TIME WITH TIME ZONE", TimeTz, 6),
    fixed("TIMESTAMP|TIMESTAMP WITHOUT TIME ZONE|DATETIME", Timestamp, 6),
    fixed("TIMESTAMPTZ|TIMESTAMP WITH TIME ZONE", TimestampTz, 6),
    {"INTERVAL", TypeKind::Interval},
    {"SUPER", Variant, HoldsJson},
    {"GEOMETRY", Other, NoEquality},
    {"GEOGRAPHY", Other, NoEquality},
    {"HLLSKETCH", Other, NoEquality},
};

// https://docs.aws.amazon.com/redshift/latest/dg/c_Supported_data_types.html, "Type compatibility and conversion"
constexpr CastRule casts[]{
    works(Booleans, Texts, "CASE WHEN @value THEN 'true' WHEN NOT @value THEN 'false' END"),
    refused(Booleans, Decimals | Floats),
    works(Texts, Booleans, "",
          "CASE WHEN LOWER(TRIM(@value)) IN ('t', 'true', 'y', 'yes', '1') THEN TRUE "
          "WHEN LOWER(TRIM(@value)) IN ('f', 'false', 'n', 'no', '0') THEN FALSE END"),
    works(Timestamps, Instants, "@value AT TIME ZONE 'UTC'"),
    works(Instants, Timestamps, "@value AT TIME ZONE 'UTC'"),
    works(Times, ZonedTimes, "CAST(@value AS VARCHAR) || '+00'"),
    works(Texts, Variants, "JSON_PARSE(@value)", "CASE WHEN CAN_JSON_PARSE(@value) THEN JSON_PARSE(@value) END"),
    works(Variants, Texts, "JSON_SERIALIZE(@value)"),
    works(Scalars, Variants),
};

// https://docs.aws.amazon.com/redshift/latest/dg/r_ALTER_TABLE.html: only the size of a VARCHAR.
bool retypes(const DataType& from, const DataType& to) { return from.kind == Text && only_grows(from, to); }

}  // namespace

TypeSystem types() {
  TypeSystem system{.types = rows};
  Altering& engine = system.altering;
  engine.casts = casts;
  engine.tries = TryCast::Text;
  engine.full_floats = {"SET extra_float_digits TO 2", "RESET extra_float_digits"};
  engine.retypes = retypes;
  engine.retyping = Retyping::PlainColumnsOnly;
  engine.adding = Adding::DefaultAndNotNull;
  engine.locks = true;
  engine.views_block = Blocking::AnyChange;
  engine.fixed_encodings = "BYTEDICT RUNLENGTH TEXT255 TEXT32K";
  engine.keys = {.cluster_by = "SORTKEY ( {} )", .follow_model = false, .alters_columns = true};
  return system;
}

}  // namespace sqlrewrite::detail::redshift
