#include "types/rows.hpp"

namespace sqlrewrite::detail::snowflake {
namespace {

using namespace type_rows;

// https://docs.snowflake.com/en/sql-reference/intro-summary-data-types
constexpr TypeFacts rows[]{
    {"BOOLEAN|BOOL", Boolean},
    decimal("NUMBER|DECIMAL|NUMERIC|DEC|INT|INTEGER|BIGINT|SMALLINT|TINYINT|BYTEINT|FIXED", 38, 0, 38, 37),
    {"FLOAT|FLOAT4|FLOAT8|DOUBLE|DOUBLE PRECISION|REAL", Float64},
    sized("VARCHAR|STRING|TEXT|VARCHAR2|NVARCHAR|NVARCHAR2|CHAR VARYING|NCHAR VARYING|CHARACTER VARYING", Text,
          16777216, 134217728, Bare),
    sized("VARCHAR|CHAR|CHARACTER|NCHAR", Text, 1, 134217728, Avoided),
    sized("BINARY|VARBINARY", TypeKind::Binary, 8388608, 67108864, Bare),
    {"DATE", Date},
    sized("TIME", Time, 9, 9, Bare),
    sized("TIMESTAMP_NTZ|TIMESTAMP|DATETIME|TIMESTAMPNTZ|TIMESTAMP WITHOUT TIME ZONE", Timestamp, 9, 9, Bare),
    sized("TIMESTAMP_TZ|TIMESTAMPTZ|TIMESTAMP WITH TIME ZONE", TimestampTz, 9, 9, Bare | KeepsOffset),
    sized("TIMESTAMP_LTZ|TIMESTAMPLTZ|TIMESTAMP WITH LOCAL TIME ZONE", TimestampTz, 9, 9, Bare),
    {"VARIANT", Variant, HoldsJson},
    {"OBJECT", Variant},
    {"UUID", Uuid, Avoided},
    {"ARRAY", TypeKind::Array},
    {"MAP", Map},
    {"STRUCT", Struct},
    {"GEOGRAPHY", Other, NoEquality},
    {"GEOMETRY", Other, NoEquality},
    {"VECTOR"},
    {"DECFLOAT"},
};

// https://docs.snowflake.com/en/sql-reference/data-type-conversion. The default output formats leave digits out.
constexpr CastRule casts[]{
    works(Floats, Texts, "TRIM(TO_VARCHAR(@value, 'S9.9999999999999999EEEE'))"),
    works(Times, Texts, "TO_VARCHAR(@value, 'HH24:MI:SS.FF' || @digits)"),
    works(Timestamps, Texts, "TO_VARCHAR(@value, 'YYYY-MM-DD HH24:MI:SS.FF' || @digits)"),
    works(Instants, Texts, "TO_VARCHAR(@value, 'YYYY-MM-DD HH24:MI:SS.FF' || @digits || 'TZH:TZM')"),
    works(Dates, Texts, "TO_VARCHAR(@value, 'YYYY-MM-DD')"),
    works(Timestamps, Instants,
          "TO_TIMESTAMP_TZ(TO_VARCHAR(@value, 'YYYY-MM-DD HH24:MI:SS.FF9') || ' +00:00', "
          "'YYYY-MM-DD HH24:MI:SS.FF9 TZH:TZM')"),
    works(Instants, Timestamps, "CONVERT_TIMEZONE('UTC', @value)"),
    only_from("TIMESTAMP_LTZ", works(Instants, Instants, "CONVERT_TIMEZONE('UTC', @value)")),
    refused(Booleans, Floats),
    works(Texts, Variants, "PARSE_JSON(@value)", "TRY_PARSE_JSON(@value)"),
    works(Variants, Scalars, "", "TRY_CAST(CAST(@value AS VARCHAR) AS @type)"),
    works(Anything, Variants),
    refused(Texts, Nests),
};

// "ALTER TABLE" shows that a cast to VARCHAR has the greatest length, and not that of a column.
constexpr TypeFacts cast_targets[]{sized("VARCHAR|STRING|TEXT", Text, 134217728, 134217728, Bare)};

// https://docs.snowflake.com/en/sql-reference/sql/alter-table-column: a longer text, or another precision.
bool retypes(const DataType& from, const DataType& to) {
  return (from.kind == Text || from.kind == Decimal) && only_grows(from, to);
}

}  // namespace

TypeSystem types() {
  TypeSystem system{.types = rows, .cast_targets = cast_targets};
  Altering& engine = system.altering;
  engine.casts = casts;
  engine.tries = TryCast::Text;
  engine.collation_is_string = true;
  engine.retypes = retypes;
  engine.adding = Adding::DefaultAndNotNull;
  engine.sets_not_null = engine.adds_only_constants = true;
  engine.keys = {.cluster_by = "CLUSTER BY ( {} )", .drop_clustering = "DROP CLUSTERING KEY", .alters_columns = true};
  engine.keys.partition_change = engine.keys.cluster_change = KeyedChange::DropKey;
  return system;
}

}  // namespace sqlrewrite::detail::snowflake
