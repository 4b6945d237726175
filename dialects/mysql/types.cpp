#include "types/rows.hpp"

namespace sqlrewrite::detail::mysql {
namespace {

using namespace type_rows;

// https://dev.mysql.com/doc/refman/8.4/en/data-types.html
constexpr TypeFacts rows[]{
    {"TINYINT|BOOLEAN|BOOL|INT1", Int8},
    {"SMALLINT|INT2", Int16},
    {"MEDIUMINT|INT3|MIDDLEINT", Int24},
    {"INT|INTEGER|INT4", Int32},
    {"BIGINT|INT8|SIGNED|SIGNED INTEGER|SIGNED INT", Int64},
    {"TINYINT UNSIGNED", UInt8},
    {"SMALLINT UNSIGNED", UInt16},
    {"MEDIUMINT UNSIGNED", UInt24},
    {"INT UNSIGNED|INTEGER UNSIGNED", UInt32},
    {"BIGINT UNSIGNED|SERIAL|UNSIGNED|UNSIGNED INTEGER|UNSIGNED INT", UInt64},
    decimal("DECIMAL|NUMERIC|DEC|FIXED", 10, 0, 65, 30),
    float_bits("FLOAT|FLOAT4", Float32, ShortText),
    {"DOUBLE|DOUBLE PRECISION|REAL|FLOAT8", Float64},
    sized("VARCHAR|CHARACTER VARYING|CHAR VARYING|NVARCHAR|NATIONAL VARCHAR", Text, 16383, 16383),
    sized("CHAR|CHARACTER|NCHAR|NATIONAL CHAR", Char, 1, 255),
    picked("TINYTEXT", Text, 255, CountsBytes),
    picked("TEXT", Text, 65535, CountsBytes),
    picked("MEDIUMTEXT|LONG|LONG VARCHAR", Text, 16777215, CountsBytes),
    picked("LONGTEXT", Text, 4294967295, CountsBytes),
    sized("VARBINARY", TypeKind::Binary, 65535, 65535),
    sized("BINARY", TypeKind::Binary, 1, 255, Fixed | Avoided),
    picked("TINYBLOB", TypeKind::Binary, 255),
    picked("BLOB", TypeKind::Binary, 65535),
    picked("MEDIUMBLOB|LONG VARBINARY", TypeKind::Binary, 16777215),
    picked("LONGBLOB", TypeKind::Binary, 4294967295),
    sized("BIT", Bit, 1, 64),
    {"DATE", Date},
    sized("TIME", Time, 0, 6, Bare | Duration),
    sized("DATETIME", Timestamp, 0, 6, Bare),
    spanning("1970-01-01 00:00:01", "2038-01-19 03:14:07", sized("TIMESTAMP", TimestampTz, 0, 6, Bare | Avoided)),
    {"JSON", Json, Normalises},
    {"ENUM", Enum},
    {"UUID", Uuid, Avoided},
    fixed("YEAR", Other, 4),
    {"SET"},
    {"GEOMETRY"},
    {"POINT"},
    {"LINESTRING"},
    {"POLYGON"},
    {"VECTOR"},
};

// https://dev.mysql.com/doc/refman/8.4/en/cast-functions.html
constexpr TypeFacts cast_targets[]{
    sized("VARCHAR|CHAR|CHARACTER|NCHAR", Text, unlimited, 16383),
    sized("VARBINARY|BINARY", TypeKind::Binary, unlimited, 65535),
};
constexpr CastSpelling cast_spellings[]{
    {"TINYINT|SMALLINT|MEDIUMINT|INT|BIGINT", "SIGNED"},
    {"TINYINT UNSIGNED|SMALLINT UNSIGNED|MEDIUMINT UNSIGNED|INT UNSIGNED|BIGINT UNSIGNED|BIT", "UNSIGNED"},
    {"VARCHAR", "CHAR", true},
    {"TINYTEXT|TEXT|MEDIUMTEXT|LONGTEXT|ENUM|SET", "CHAR"},
    {"VARBINARY|TINYBLOB|BLOB|MEDIUMBLOB|LONGBLOB", "BINARY"},
    {"TIMESTAMP", "DATETIME", true},
};

// Measured on MySQL 9.6. A cast gives 0 for a text that is no number, and NULL for one that is no date.
constexpr CastRule casts[]{
    works(Texts, Integers | Decimals, "",
          "CASE WHEN @value REGEXP '^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]{1,2})? *$' "
          "THEN CAST(TRIM(@value) AS DECIMAL(65, 25)) END"),
    works(Texts, Floats, "",
          "CASE WHEN @value REGEXP '^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)? *$' "
          "THEN CAST(TRIM(@value) AS DOUBLE) END"),
    works(Texts, Jsons, "", "CASE WHEN JSON_VALID(@value) THEN @value END"),
    works(Texts, Times, "", "CASE WHEN @value REGEXP '^-?[0-9]{1,3}:[0-5][0-9]' THEN CAST(@value AS @type) END"),

    keeps(Texts, Bytes),
    only_from("SET|YEAR", keeps(Others, Texts)),
    works(Moments | Times, Numbers),
    works(Numbers, Moments | Times | Bytes),
};

}  // namespace

TypeSystem types() {
  TypeSystem system{.types = rows, .cast_targets = cast_targets, .cast_spellings = cast_spellings};
  Altering& engine = system.altering;
  // https://dev.mysql.com/doc/refman/8.4/en/alter-table.html
  engine.casts = casts;
  engine.prints_offsets = false;
  engine.tries = TryCast::Nothing;
  engine.in_utc = {"SET @sql_rewrite_zone = @@time_zone, time_zone = '+00:00'", "SET time_zone = @sql_rewrite_zone"};
  engine.lenient = {"SET @sql_rewrite_mode = @@sql_mode, sql_mode = 'NO_ZERO_DATE,NO_ZERO_IN_DATE'",
                    "SET sql_mode = @sql_rewrite_mode"};
  engine.characters = "CHAR_LENGTH(@value)";
  engine.has_label = "FIND_IN_SET(@label, @value) > 0";
  engine.retypes = engine.rewrites = always;
  engine.retyping = Retyping::RestatingColumn;
  engine.adding = Adding::DefaultAndNotNull;
  engine.locks = true;
  engine.keys = {.partition_change = KeyedChange::Refused, .alters_columns = true};
  return system;
}

}  // namespace sqlrewrite::detail::mysql
