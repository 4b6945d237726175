#include "types/rows.hpp"

namespace sqlrewrite::detail::trino {
namespace {

using namespace type_rows;

// https://trino.io/docs/current/language/types.html
constexpr TypeFacts rows[]{
    {"BOOLEAN", Boolean},
    {"TINYINT", Int8},
    {"SMALLINT", Int16},
    {"INTEGER|INT", Int32},
    {"BIGINT", Int64},
    decimal("DECIMAL|NUMERIC", 38, 0, 38, 38),
    {"REAL", Float32},
    {"DOUBLE|DOUBLE PRECISION", Float64},
    sized("VARCHAR|CHARACTER VARYING", Text, unlimited, 2147483646),
    sized("CHAR|CHARACTER", Char, 1, 65536),
    {"VARBINARY", TypeKind::Binary},
    {"DATE", Date},
    sized("TIME|TIME WITHOUT TIME ZONE", Time, 3, 12),
    sized("TIME WITH TIME ZONE", TimeTz, 3, 12),
    sized("TIMESTAMP|TIMESTAMP WITHOUT TIME ZONE", Timestamp, 3, 12),
    sized("TIMESTAMP WITH TIME ZONE", TimestampTz, 3, 12),
    {"INTERVAL", TypeKind::Interval},
    {"UUID", Uuid},
    {"JSON", Json, Normalises},
    {"ARRAY", TypeKind::Array},
    {"MAP", Map},
    {"STRUCT|ROW", Struct},
    {"IPADDRESS"},
    {"HYPERLOGLOG", Other, NoEquality},
    {"QDIGEST", Other, NoEquality},
    {"TDIGEST", Other, NoEquality},
};

// https://trino.io/docs/current/functions/conversion.html
constexpr CastRule casts[]{
    works(Timestamps, Instants, "WITH_TIMEZONE(@value, 'UTC')"),
    works(Instants, Timestamps, "AT_TIMEZONE(@value, 'UTC')"),
    works(Times, ZonedTimes, "CAST(@value AS VARCHAR) || '+00:00'"),
    works(Jsons, Texts, "JSON_FORMAT(@value)"),
    works(Texts, Jsons, "JSON_PARSE(@value)", "TRY(JSON_PARSE(@value))"),
    keeps(Texts, Bytes, "TO_UTF8(@value)"),
    works(Bytes, Texts, "FROM_UTF8(@value)"),
    refused(Texts, Nests),
};

// Measured on 434 with Iceberg tables, whose texts have no length.
bool retypes(const DataType& from, const DataType& to) {
  return (from.kind == Int32 && to.kind == Int64) || (from.kind == Float32 && to.kind == Float64) ||
         ((from.kind == Decimal || from.kind == Text) && only_grows(from, to));
}

}  // namespace

TypeSystem types() {
  TypeSystem system{.types = rows};
  Altering& engine = system.altering;
  engine.casts = casts;
  engine.make_struct = "ROW(@fields)";
  engine.map_elements = "TRANSFORM(@value, @item -> @body)";
  engine.map_values = "TRANSFORM_VALUES(@value, (k, @item) -> @body)";
  engine.retypes = retypes;
  engine.field_changes = FieldChanges::ByPath;
  engine.retypes_fields = engine.keys.alters_columns = true;
  engine.keys.partition_change = engine.keys.cluster_change = KeyedChange::Refused;
  return system;
}

}  // namespace sqlrewrite::detail::trino
