#include "types/rows.hpp"

namespace sqlrewrite::detail::spark {
namespace {

using namespace type_rows;

// https://spark.apache.org/docs/latest/sql-ref-datatypes.html
constexpr TypeFacts rows[]{
    {"BOOLEAN", Boolean},
    {"TINYINT|BYTE", Int8},
    {"SMALLINT|SHORT", Int16},
    {"INT|INTEGER", Int32},
    {"BIGINT|LONG", Int64},
    decimal("DECIMAL|NUMERIC|DEC", 10, 0, 38, 38),
    {"FLOAT|REAL", Float32},
    {"DOUBLE", Float64},
    {"STRING", Text},
    sized("VARCHAR", Text, unlimited, 2147483647),
    sized("CHAR|CHARACTER", Char, 1, 2147483647),
    {"BINARY", TypeKind::Binary},
    {"DATE", Date},
    fixed("TIMESTAMP_NTZ|TIMESTAMP WITHOUT TIME ZONE", Timestamp, 6),
    fixed("TIMESTAMP|TIMESTAMP_LTZ|TIMESTAMP WITH LOCAL TIME ZONE", TimestampTz, 6),
    {"INTERVAL", TypeKind::Interval},
    {"VARIANT", Variant, NoEquality},
    {"ARRAY", TypeKind::Array},
    {"MAP", Map, NoEquality},
    {"STRUCT", Struct},
    {"VOID"},
    {"GEOGRAPHY", Other, NoEquality},
    {"GEOMETRY", Other, NoEquality},
};

// A TIMESTAMP becomes text, and a TIMESTAMP_NTZ, in the session's zone unless the form says otherwise.
constexpr CastRule casts[]{
    works(Timestamps, Instants, "CAST(@value AS STRING) || 'Z'"),
    works(Instants, Timestamps | Texts,
          "CAST('1970-01-01' AS TIMESTAMP_NTZ) + "
          "INTERVAL '0.000001' SECOND * UNIX_MICROS(@value)"),
    keeps(Texts, Bytes),
    refused(Texts, Nests),
    works(Nests | Variants, Texts),
    works(Variants, Anything),
    works(Scalars, Variants),
};

}  // namespace

TypeSystem types() {
  TypeSystem system{.types = rows};
  Altering& engine = system.altering;
  // Measured on 4.1 with Parquet tables, which only take new columns.
  engine.casts = casts;
  engine.prints_offsets = false;
  engine.make_struct = "STRUCT(@fields)";
  engine.map_elements = "TRANSFORM(@value, @item -> @body)";
  engine.map_values = "TRANSFORM_VALUES(@value, (k, @item) -> @body)";
  engine.drops_columns = engine.copies_columns = false;
  engine.renaming = Renaming::None;
  engine.renames_qualified = true;
  engine.keys = {.partition_by = "PARTITIONED BY ( {} )", .follow_model = false};
  return system;
}

}  // namespace sqlrewrite::detail::spark
