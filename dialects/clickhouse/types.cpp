#include "types/rows.hpp"

namespace sqlrewrite::detail::clickhouse {
namespace {

using namespace type_rows;

// https://clickhouse.com/docs/sql-reference/data-types; the range of DateTime64 was measured on 26.7
constexpr TypeFacts rows[]{
    {"Bool|BOOLEAN", Boolean},
    {"Int8|TINYINT|INT1|BYTE", Int8},
    {"Int16|SMALLINT", Int16},
    {"Int32|INT|INTEGER|MEDIUMINT", Int32},
    {"Int64|BIGINT|SIGNED", Int64},
    {"Int128", Int128},
    {"Int256", Int256},
    {"UInt8|TINYINT UNSIGNED", UInt8},
    {"UInt16|SMALLINT UNSIGNED|YEAR", UInt16},
    {"UInt32|INT UNSIGNED|INTEGER UNSIGNED|MEDIUMINT UNSIGNED", UInt32},
    {"UInt64|BIGINT UNSIGNED|UNSIGNED", UInt64},
    {"UInt128", UInt128},
    {"UInt256", UInt256},
    decimal("Decimal|NUMERIC|DEC|FIXED", 10, 0, 76, 76, UncheckedDigits),
    {"Decimal|Decimal32", Decimal, Avoided, TypeParameters::Scale, 9},
    {"Decimal|Decimal64", Decimal, Avoided, TypeParameters::Scale, 18},
    {"Decimal|Decimal128", Decimal, Avoided, TypeParameters::Scale, 38},
    {"Decimal|Decimal256", Decimal, Avoided, TypeParameters::Scale, 76},
    {"Float32|FLOAT|REAL|SINGLE", Float32},
    {"Float64|DOUBLE|DOUBLE PRECISION", Float64},
    {"String|TEXT|VARCHAR|CHAR|CHARACTER|CHARACTER VARYING|NVARCHAR|NCHAR|LONGTEXT|MEDIUMTEXT|TINYTEXT|CLOB", Text},
    {"String|BLOB|BYTEA|VARBINARY|LONGBLOB|MEDIUMBLOB|TINYBLOB", Text},
    sized("FixedString|BINARY", Char, 1, 16777215, Avoided | Fixed | CountsBytes),
    spanning("1900-01-01 00:00:00", "2299-12-31 23:59:59", {"Date32", Date}),
    spanning("1970-01-01 00:00:00", "2149-06-06 23:59:59", {"Date", Date}),
    sized("DateTime64", Timestamp, 3, 9, Ticks),
    spanning("1970-01-01 00:00:00", "2106-02-07 06:28:15",
             fixed("DateTime|TIMESTAMP|DateTime32", Timestamp, 0, Avoided)),
    sized("Time64", Time, 3, 9, Avoided | Duration),
    fixed("Time", Time, 0, Avoided | Duration),
    {"UUID", Uuid},
    {"JSON", Json, Avoided | Normalises},
    {"Dynamic", Variant, Avoided},
    {"Enum8|Enum", Enum},
    {"Enum16", Enum},
    {"ARRAY", TypeKind::Array},
    {"MAP", Map},
    {"STRUCT|Tuple", Struct},
    {"IPv4"},
    {"IPv6"},
    {"Variant"},
    {"Nested"},
    {"Nothing"},
    {"Point"},
    {"AggregateFunction"},
    {"SimpleAggregateFunction"},
};

// Measured on 26.7. A cast to a Nullable type gives NULL for a text that does not parse, but wraps a large integer.
constexpr CastRule casts[]{
    works(Texts, Integers, "", "toInt256OrNull(@value)"),
    works(Texts, Decimals, "", "toDecimal256OrNull(@value, 30)"),
    works(Texts, Floats, "", "toFloat64OrNull(@value)"),
    works(Texts, Booleans | Moments | Uuids, "", "accurateCastOrNull(@value, @name)"),
    works(Enums, Integers),
    keeps(Nests, Texts),
    only_from("IPv4|IPv6", keeps(Others, Texts)),
};

}  // namespace

TypeSystem types() {
  TypeSystem system{.types = rows, .explicit_nulls = true, .zone_argument = true};
  Altering& engine = system.altering;
  // A MODIFY that meets a bad value leaves the column unreadable, so a change that may meet one rebuilds the table.
  engine.casts = casts;
  engine.prints_offsets = false;
  engine.tries = TryCast::Nothing;
  engine.characters = "lengthUTF8(@value)";
  engine.bytes = "length(@value)";
  engine.casts_fields_by_name = true;
  engine.make_struct = "tuple(@fields)";
  engine.map_elements = "arrayMap(@item -> @body, @value)";
  engine.retypes = engine.rewrites = always;
  engine.copies_columns = false;
  engine.rebuilding = Rebuilding::CopyDefinition;
  engine.exact_limit = "toDecimal256(@value, @scale)";
  engine.adding = Adding::Default;
  engine.field_changes = FieldChanges::RestatingType;
  engine.retypes_fields = engine.retypes_elements = true;
  return system;
}

}  // namespace sqlrewrite::detail::clickhouse
