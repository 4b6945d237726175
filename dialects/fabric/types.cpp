#include "types/rows.hpp"

namespace sqlrewrite::detail::fabric {
namespace {

using namespace type_rows;

// https://learn.microsoft.com/fabric/data-warehouse/data-types: text is UTF-8, and the avoided types are for queries
// only
constexpr TypeFacts rows[]{
    {"BIT", Boolean},
    {"TINYINT", UInt8, Avoided},
    {"SMALLINT", Int16},
    {"INT|INTEGER", Int32},
    {"BIGINT", Int64},
    decimal("DECIMAL|NUMERIC|DEC", 18, 0, 38, 38),
    {"REAL", Float32},
    float_bits("FLOAT|DOUBLE PRECISION", Float64),
    {"MONEY", Decimal, Avoided, TypeParameters::None, 19, 19, 4},
    sized("VARCHAR|CHARACTER VARYING", Text, 1, 8000, TakesMax | CountsBytes),
    sized("CHAR|CHARACTER", Char, 1, 8000, Avoided | CountsBytes),
    sized("NVARCHAR", Text, 1, 4000, Avoided | TakesMax | CountsUtf16),
    sized("NCHAR", Char, 1, 4000, Avoided | CountsUtf16),
    sized("VARBINARY", TypeKind::Binary, 1, 8000, TakesMax),
    sized("BINARY", TypeKind::Binary, 1, 8000, Avoided | Fixed),
    {"DATE", Date},
    sized("TIME", Time, 6, 6),
    sized("DATETIME2", Timestamp, 6, 6),
    spanning("1753-01-01 00:00:00", "9999-12-31 23:59:59", fixed("DATETIME", Timestamp, 3, Avoided | Coarse)),
    sized("DATETIMEOFFSET", TimestampTz, 6, 6, Avoided | KeepsOffset),
    {"UNIQUEIDENTIFIER", Uuid},
};

}  // namespace

TypeSystem types() {
  // https://learn.microsoft.com/fabric/data-warehouse/tsql-surface-area: nullable columns are added, and none is
  // altered.
  TypeSystem system{.types = rows, .cast_targets = tsql::types().cast_targets, .altering = tsql::types().altering};
  Altering& engine = system.altering;
  engine.retypes = nullptr;
  engine.retyping = Retyping::TypeOnly;
  engine.adding = Adding::TypeOnly;
  return system;
}

}  // namespace sqlrewrite::detail::fabric
