#include "types/rows.hpp"

namespace sqlrewrite::detail::risingwave {
namespace {

using namespace type_rows;

// https://docs.risingwave.com/sql/data-types/overview: no type takes a length or a precision
constexpr TypeFacts rows[]{
    {"BOOLEAN|BOOL", Boolean},
    {"SMALLINT|INT2", Int16},
    {"INT|INTEGER|INT4", Int32},
    {"BIGINT|INT8", Int64},
    {"RW_INT256", Int256, Avoided},
    {"DECIMAL|NUMERIC", Decimal, HoldsNaN, TypeParameters::None, unlimited, 28},
    {"REAL|FLOAT4", Float32},
    float_bits("DOUBLE PRECISION|DOUBLE|FLOAT8|FLOAT", Float64),
    {"VARCHAR|CHARACTER VARYING|STRING|TEXT", Text},
    {"BYTEA", TypeKind::Binary},
    {"DATE", Date},
    fixed("TIME|TIME WITHOUT TIME ZONE", Time, 6),
    fixed("TIMESTAMP|TIMESTAMP WITHOUT TIME ZONE", Timestamp, 6),
    fixed("TIMESTAMPTZ|TIMESTAMP WITH TIME ZONE", TimestampTz, 6),
    {"INTERVAL", TypeKind::Interval},
    {"JSONB", Json, Normalises},
    {"ARRAY", TypeKind::Array},
    {"MAP", Map},
    {"STRUCT", Struct},
    {"VECTOR"},
};

// https://docs.risingwave.com/sql/data-types/casting
constexpr CastRule casts[]{
    only_to("INT", keeps(Booleans, Integers)),
    refused(Booleans, Numbers),
    works(Numbers, Booleans, "@value <> 0", "@value <> 0"),
    works(Timestamps, Instants, "@value AT TIME ZONE 'UTC'"),
    works(Instants, Timestamps, "@value AT TIME ZONE 'UTC'"),
    keeps(Bytes, Texts),
    works(Nests, Texts),
};

}  // namespace

TypeSystem types() {
  TypeSystem system{.types = rows};
  Altering& engine = system.altering;
  // https://docs.risingwave.com/sql/commands/sql-alter-table: only a struct is retyped, to add or remove fields.
  engine.casts = casts;
  engine.tries = TryCast::Nothing;
  engine.make_struct = "ROW(@fields)";
  engine.renaming = Renaming::None;
  engine.copies_columns = false;
  engine.adding = Adding::Default;
  engine.field_changes = FieldChanges::RestatingType;
  engine.views_block = Blocking::AnyChange;
  engine.indexes_block = Blocking::Drop;
  return system;
}

}  // namespace sqlrewrite::detail::risingwave
