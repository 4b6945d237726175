#include "types/rows.hpp"

namespace sqlrewrite::detail::tsql {
namespace {

using namespace type_rows;

// https://learn.microsoft.com/sql/t-sql/data-types/data-types-transact-sql
constexpr TypeFacts rows[]{
    {"BIT", Boolean},
    {"TINYINT", UInt8},
    {"SMALLINT", Int16},
    {"INT|INTEGER", Int32},
    {"BIGINT", Int64},
    decimal("DECIMAL|NUMERIC|DEC", 18, 0, 38, 38),
    {"REAL", Float32},
    float_bits("FLOAT|DOUBLE PRECISION", Float64),
    {"MONEY", Decimal, Avoided, TypeParameters::None, 19, 19, 4},
    {"SMALLMONEY", Decimal, Avoided, TypeParameters::None, 10, 10, 4},
    sized("NVARCHAR|NATIONAL CHARACTER VARYING|NATIONAL CHAR VARYING", Text, 1, 4000, TakesMax | CountsUtf16),
    sized("NVARCHAR|SYSNAME", Text, 128, 4000, Avoided),
    sized("VARCHAR|CHARACTER VARYING|CHAR VARYING", Text, 1, 8000, Avoided | TakesMax | CodePage),
    sized("NCHAR|NATIONAL CHARACTER|NATIONAL CHAR", Char, 1, 4000, CountsUtf16),
    sized("CHAR|CHARACTER", Char, 1, 8000, Avoided | CodePage),
    {"NTEXT", Text, Avoided | NoEquality | CountsUtf16},
    {"TEXT", Text, Avoided | NoEquality | CodePage},
    sized("VARBINARY|BINARY VARYING", TypeKind::Binary, 1, 8000, TakesMax),
    sized("BINARY", TypeKind::Binary, 1, 8000, Avoided | Fixed),
    {"IMAGE", TypeKind::Binary, Avoided | NoEquality},
    {"DATE", Date},
    sized("TIME", Time, 7, 7, Bare),
    sized("DATETIME2", Timestamp, 7, 7, Bare),
    spanning("1753-01-01 00:00:00", "9999-12-31 23:59:59", fixed("DATETIME", Timestamp, 3, Avoided | Coarse)),
    spanning("1900-01-01 00:00:00", "2079-06-06 23:59:00", fixed("SMALLDATETIME", Timestamp, 0, Avoided | Coarse)),
    sized("DATETIMEOFFSET", TimestampTz, 7, 7, Bare | KeepsOffset),
    {"UNIQUEIDENTIFIER", Uuid},
    {"JSON", Json, Avoided | NoEquality | Normalises},
    {"XML", Other, NoEquality},
    {"GEOGRAPHY", Other, NoEquality},
    {"GEOMETRY", Other, NoEquality},
    {"SQL_VARIANT"},
    {"HIERARCHYID"},
    {"ROWVERSION|TIMESTAMP"},
    {"VECTOR", Other, NoEquality},
};

// In a CAST the default length is 30.
constexpr TypeFacts cast_targets[]{
    sized("NVARCHAR", Text, 30, 4000, TakesMax),
    sized("VARCHAR", Text, 30, 8000, TakesMax),
    sized("NCHAR", Char, 30, 4000),
    sized("CHAR", Char, 30, 8000),
    sized("VARBINARY", TypeKind::Binary, 30, 8000, TakesMax),
    sized("BINARY", TypeKind::Binary, 30, 8000),
};

// https://learn.microsoft.com/sql/t-sql/functions/cast-and-convert-transact-sql: the default styles leave digits out.
constexpr CastRule casts[]{
    works(Floats, Texts, "CONVERT(VARCHAR(30), @value, 3)"),
    only_from("MONEY|SMALLMONEY", works(Decimals, Texts, "CONVERT(VARCHAR(30), @value, 2)")),
    only_from("DATETIME", works(Timestamps, Texts, "CONVERT(VARCHAR(30), @value, 121)")),
    only_from("SMALLDATETIME", works(Timestamps, Texts, "CONVERT(VARCHAR(30), @value, 120)")),
    works(Instants, Timestamps, "SWITCHOFFSET(@value, '+00:00')"),
    // A blank text would become 0 or 1900-01-01.
    works(Texts, Booleans | Numbers | Moments | Times, "", "TRY_CAST(NULLIF(@value, '') AS @type)"),
    only_from("XML", works(Others, Texts)),
};

// https://learn.microsoft.com/sql/t-sql/statements/alter-table-transact-sql: any implicit conversion.
bool retypes(const DataType& from, const DataType& to) {
  return (family_of(from.kind) & Scalars) != 0 || from.kind == to.kind;
}

bool rewrites(const DataType& from, const DataType& to) {
  return from.kind != Text || !to.size || !only_grows(from, to);
}

}  // namespace

TypeSystem types() {
  TypeSystem system{.types = rows, .cast_targets = cast_targets};
  Altering& engine = system.altering;
  engine.casts = casts;
  engine.defaults_block = true;
  engine.characters = "LEN(@value + 'x') - 1";
  engine.bytes = "DATALENGTH(@value)";
  engine.retypes = retypes;
  engine.rewrites = rewrites;
  engine.retyping = Retyping::RestatingNotNull;
  engine.renaming = Renaming::Procedure;
  engine.adding = Adding::DefaultAndNotNull;
  engine.locks = engine.compiles_ahead = true;
  engine.indexes_block = Blocking::Drop;
  engine.keys.partition_change = KeyedChange::Refused;
  return system;
}

}  // namespace sqlrewrite::detail::tsql
