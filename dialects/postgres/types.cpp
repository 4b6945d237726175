#include "types/rows.hpp"

namespace sqlrewrite::detail::postgres {
namespace {

using namespace type_rows;

// https://www.postgresql.org/docs/15/datatype.html
constexpr TypeFacts rows[]{
    {"BOOLEAN|BOOL", Boolean},
    {"SMALLINT|INT2|SMALLSERIAL|SERIAL2", Int16},
    {"INT|INTEGER|INT4|SERIAL|SERIAL4", Int32},
    {"BIGINT|INT8|BIGSERIAL|SERIAL8", Int64},
    decimal("DECIMAL|NUMERIC|DEC", unlimited, 0, 1000, 1000, HoldsNaN),
    {"REAL|FLOAT4", Float32},
    float_bits("DOUBLE PRECISION|FLOAT8|FLOAT", Float64),
    {"TEXT", Text},
    sized("VARCHAR|CHARACTER VARYING|CHAR VARYING|NATIONAL CHARACTER VARYING|NCHAR VARYING", Text, unlimited, 10485760),
    sized("CHAR|CHARACTER|NCHAR|NATIONAL CHARACTER", Char, 1, 10485760),
    sized("BPCHAR", Char, unlimited, 10485760, Avoided),
    fixed("NAME", Text, 63, Avoided | CountsBytes),
    {"CITEXT", Text, Avoided},
    {"BYTEA", TypeKind::Binary},
    sized("VARBIT|BIT VARYING", Bit, unlimited, 83886080),
    sized("BIT", Bit, 1, 83886080, Fixed),
    {"DATE", Date},
    sized("TIME|TIME WITHOUT TIME ZONE", Time, 6, 6, Bare),
    sized("TIMETZ|TIME WITH TIME ZONE", TimeTz, 6, 6, Bare),
    sized("TIMESTAMP|TIMESTAMP WITHOUT TIME ZONE", Timestamp, 6, 6, Bare),
    sized("TIMESTAMPTZ|TIMESTAMP WITH TIME ZONE", TimestampTz, 6, 6, Bare),
    sized("INTERVAL", TypeKind::Interval, 6, 6, Bare),
    {"UUID", Uuid},
    {"JSON", Json, NoEquality},
    {"JSONB", Json, Normalises},
    {"ARRAY", TypeKind::Array},
    {"XML", Other, NoEquality},
    {"POINT", Other, NoEquality},
    {"POLYGON", Other, NoEquality},
    {"JSONPATH", Other, NoEquality},
    {"MONEY"},
    {"INET"},
    {"CIDR"},
    {"MACADDR"},
    {"MACADDR8"},
    {"TSVECTOR"},
    {"TSQUERY"},
    {"OID"},
    {"REGCLASS"},
    {"INT4RANGE"},
    {"INT8RANGE"},
    {"NUMRANGE"},
    {"DATERANGE"},
    {"TSRANGE"},
    {"TSTZRANGE"},
};

// The casts are those of pg_cast, measured on 15.
constexpr CastRule casts[]{
    only_to("INT", keeps(Booleans, Integers, "CAST(@value AS @type)")),

    refused(Booleans, Numbers),
    works(Numbers, Booleans, "@value <> 0", "@value <> 0"),
    works(Timestamps, Instants, "@value AT TIME ZONE 'UTC'"),
    works(Instants, Timestamps, "@value AT TIME ZONE 'UTC'"),
    works(Times, ZonedTimes, "CAST(@value AS TEXT) || '+00'"),
    keeps(Bytes | Nests | Others, Texts),
    only_from("JSONB", works(Jsons, Numbers | Booleans)),
};

// "ALTER TABLE", notes: there is no rewrite where the old type is binary coercible to the new.
bool rewrites(const DataType& from, const DataType& to) {
  const bool longer_text = from.kind == Text && to.kind == Text && (!to.size || (from.size && *from.size <= *to.size));
  return !longer_text && (!only_grows(from, to) || from.kind == Char);
}

// Only an enum's labels can be added to. For any other change a new type takes the name.
constexpr NamedTypes named_types{
    .append_label = "ALTER TYPE {} ADD VALUE IF NOT EXISTS {}",
    .insert_label = "ALTER TYPE {} ADD VALUE IF NOT EXISTS {} BEFORE {}",
    .create_if_missing = "BEGIN IF to_regtype({name}) IS NULL THEN {statements} END IF; END",
    .set_aside_if_used =
        "BEGIN IF EXISTS (SELECT FROM pg_attribute, pg_type AS t WHERE t.oid = to_regtype({name}) AND atttypid IN "
        "(t.oid, t.typarray) AND attrelid = to_regclass({table})) THEN ALTER TYPE {type} RENAME TO {aside}; END IF; "
        "END",
    .drop_if_unused =
        "BEGIN IF NOT EXISTS (SELECT FROM pg_attribute, pg_type AS t WHERE t.oid = to_regtype({name}) AND atttypid IN "
        "(t.oid, t.typarray)) THEN DROP TYPE IF EXISTS {type}; END IF; END",
    .cast_by_text = true};

}  // namespace

TypeSystem types() {
  TypeSystem system{.types = rows, .loose_arrays = true};
  Altering& engine = system.altering;
  engine.named_types = named_types;
  engine.casts = casts;
  // Before 16 only an exception handler can tell whether a text is a date, JSON or an array.
  engine.define_try_cast =
      "CREATE OR REPLACE FUNCTION pg_temp.try_cast(source anyelement, target text, INOUT result anycompatible) "
      "LANGUAGE plpgsql AS 'BEGIN EXECUTE format(''SELECT CAST($1 AS %s)'', target) INTO result USING source; "
      "EXCEPTION WHEN data_exception OR check_violation THEN result := NULL; END'";
  engine.try_cast = "pg_temp.try_cast(@value, @name, CAST(NULL AS @type))";
  engine.in_utc.enter = "SET LOCAL TIME ZONE 'UTC'";
  engine.retypes = always;
  engine.rewrites = rewrites;
  engine.retyping = Retyping::WithUsing;
  engine.adding = Adding::DefaultAndNotNull;
  engine.locks = engine.retypes_elements = engine.sets_not_null = true;
  engine.views_block = Blocking::AnyChange;
  engine.keys.partition_change = KeyedChange::Refused;
  return system;
}

}  // namespace sqlrewrite::detail::postgres
