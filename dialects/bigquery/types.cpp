#include "types/rows.hpp"

namespace sqlrewrite::detail::bigquery {
namespace {

using namespace type_rows;

// https://cloud.google.com/bigquery/docs/reference/standard-sql/data-types
constexpr TypeFacts rows[]{
    {"BOOL|BOOLEAN", Boolean},
    {"INT64|INT|INTEGER|SMALLINT|BIGINT|TINYINT|BYTEINT", Int64},
    decimal("NUMERIC|DECIMAL", 38, 9, 38, 9, Bare | SplitDigits),
    // With no parameters it has a part of a 77th digit.
    decimal("BIGNUMERIC|BIGDECIMAL", 77, 38, 76, 38, Bare | SplitDigits),
    {"FLOAT64|FLOAT", Float64},
    sized("STRING", Text, unlimited, 9223372036854775807),
    sized("BYTES", TypeKind::Binary, unlimited, 9223372036854775807),
    {"DATE", Date},
    fixed("TIME", Time, 6),
    fixed("DATETIME", Timestamp, 6),
    fixed("TIMESTAMP", TimestampTz, 6),
    {"INTERVAL", TypeKind::Interval},
    {"JSON", Json, NoEquality | Normalises},
    {"ARRAY", TypeKind::Array, NoEquality},
    {"STRUCT|RECORD", Struct},
    {"GEOGRAPHY", Other, NoEquality},
    {"RANGE"},
};

// "Parameterized types are not allowed in CAST expressions."
constexpr CastSpelling cast_spellings[]{
    {"NUMERIC", "NUMERIC"}, {"BIGNUMERIC", "BIGNUMERIC"}, {"STRING", "STRING"}, {"BYTES", "BYTES"}};

// https://cloud.google.com/bigquery/docs/reference/standard-sql/conversion_rules. Casts are in UTC.
constexpr CastRule casts[]{
    works(Timestamps, Instants, "TIMESTAMP(@value, 'UTC')"),
    works(Instants, Timestamps, "DATETIME(@value, 'UTC')"),
    refused(Booleans, Decimals | Floats),
    works(Decimals | Floats, Booleans, "@value <> 0", "@value <> 0"),
    works(Jsons, Texts, "NULLIF(TO_JSON_STRING(@value), IF(@value IS NULL, 'null', ''))"),
    works(Texts, Jsons, "PARSE_JSON(@value)", "SAFE.PARSE_JSON(@value)"),
    keeps(Texts, Bytes),
    refused(Texts, Nests | Others),
};

// "ALTER COLUMN SET DATA TYPE": the new type must be assignable from the old, and its parameters no narrower.
bool retypes(const DataType& from, const DataType& to) {
  if (to.kind == Float64) return is_exact_number(from.kind);
  if (to.kind != Decimal) return only_grows(from, to);
  if (from.kind == Int64) return whole_digits(to) >= integer_digits(Int64);
  return from.kind == Decimal && (from.name == "NUMERIC" || to.name == "BIGNUMERIC") && from.scale <= to.scale &&
         whole_digits(from) <= whole_digits(to);
}

}  // namespace

TypeSystem types() {
  TypeSystem system{.types = rows, .cast_spellings = cast_spellings, .arrays_of_arrays = false};
  Altering& engine = system.altering;
  engine.casts = casts;
  engine.adds_together = true;
  engine.make_struct = "STRUCT(@fields)";
  engine.map_elements = "ARRAY(SELECT @body FROM UNNEST(@value) AS @item WITH OFFSET AS place ORDER BY place)";
  engine.casts_arrays = false;
  engine.sets_default = engine.collation_is_string = true;
  engine.retypes = retypes;
  // "Modifying table schemas": DDL neither adds nor drops a nested field.
  engine.retypes_fields = true;
  engine.rebuilding = Rebuilding::Replace;
  engine.keys = {.partition_by = "PARTITION BY {}", .cluster_by = "CLUSTER BY {}"};
  return system;
}

}  // namespace sqlrewrite::detail::bigquery
