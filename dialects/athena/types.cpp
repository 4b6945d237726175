#include "types/rows.hpp"

namespace sqlrewrite::detail::athena {
namespace {

using namespace type_rows;

// https://docs.aws.amazon.com/athena/latest/ug/data-types.html: DDL has Hive's names, and queries have Trino's
constexpr TypeFacts rows[]{
    {"BOOLEAN", Boolean},
    // "Supported data types for Iceberg tables in Athena": they have neither, nor CHAR.
    {"TINYINT", Int8, Avoided},
    {"SMALLINT", Int16, Avoided},
    {"INT|INTEGER", Int32},
    {"BIGINT", Int64},
    decimal("DECIMAL|NUMERIC", 10, 0, 38, 38),
    {"FLOAT|REAL", Float32},
    {"DOUBLE|DOUBLE PRECISION", Float64},
    {"STRING", Text},
    sized("VARCHAR", Text, unlimited, 65535, Avoided),
    sized("CHAR", Char, 1, 255, Avoided),
    {"BINARY|VARBINARY", TypeKind::Binary},
    {"DATE", Date},
    sized("TIME|TIME WITHOUT TIME ZONE", Time, 3, 12, Bare | QueryOnly),
    fixed("TIMESTAMP|TIMESTAMP WITHOUT TIME ZONE", Timestamp, 6),
    sized("TIMESTAMP WITH TIME ZONE", TimestampTz, 3, 12, QueryOnly),
    {"INTERVAL", TypeKind::Interval, QueryOnly},
    {"UUID", Uuid, Avoided | QueryOnly},
    {"JSON", Json, Normalises | QueryOnly},
    {"ARRAY", TypeKind::Array},
    {"MAP", Map},
    {"STRUCT|ROW", Struct},
    {"IPADDRESS", Other, QueryOnly},
};

constexpr TypeFacts cast_targets[]{decimal("DECIMAL|NUMERIC", 38, 0, 38, 38)};
constexpr CastSpelling cast_spellings[]{
    {"INT", "INTEGER"},
    {"FLOAT", "REAL"},
    {"STRING", "VARCHAR"},
    {"BINARY", "VARBINARY"},
    {"TIMESTAMP", "TIMESTAMP", true},
};

// https://docs.aws.amazon.com/athena/latest/ug/querying-iceberg-evolving-table-schema.html
bool retypes(const DataType& from, const DataType& to) {
  return from.kind != Text && trino::types().altering.retypes(from, to);
}

}  // namespace

TypeSystem types() {
  TypeSystem system{.types = rows,
                    .cast_targets = cast_targets,
                    .cast_spellings = cast_spellings,
                    .altering = trino::types().altering};
  Altering& engine = system.altering;
  engine.retypes = retypes;
  engine.renaming = Renaming::Change;
  // "Handle schema updates": Parquet, JSON and Avro are read by name, and ORC and CSV by position.
  engine.external_tables_only_grow = true;
  engine.field_changes = FieldChanges::None;
  engine.retypes_fields = false;
  return system;
}

}  // namespace sqlrewrite::detail::athena
