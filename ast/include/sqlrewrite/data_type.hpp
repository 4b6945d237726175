// What a type means, and a column that has one.
#pragma once

#include <sqlrewrite/name.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace sqlrewrite {

/// What a type holds, in terms that all engines share. Its exact limits on an engine are in that dialect's TypeSystem.
enum class TypeKind : std::uint8_t {
  Unknown,
  Null,  ///< Of the literal NULL.
  Boolean,
  Int8,
  Int16,
  Int24,
  Int32,
  Int64,
  Int128,
  Int256,
  UInt8,
  UInt16,
  UInt24,
  UInt32,
  UInt64,
  UInt128,
  UInt256,
  Decimal,
  Float32,
  Float64,
  Char,  ///< Padded to its length.
  Text,
  Binary,
  Bit,
  Date,
  Time,
  TimeTz,
  Timestamp,
  TimestampTz,
  Interval,
  Uuid,
  Json,
  Variant,
  Enum,
  Array,
  Map,
  Struct,
  Other,  ///< Known by `name` alone.
};

struct TypedColumn;
struct TypeDefinition;

/// A type on one engine, with aliases and default parameters resolved, so that one type has one value.
struct DataType {
  TypeKind kind = TypeKind::Unknown;
  /// The engine's own name for it, which tells apart types of one kind: `VARCHAR` and `TEXT`, `JSON` and `JSONB`.
  std::string name;
  /// A Decimal's digits; a text's, binary's or fixed array's length; a time's digits after the second. None: no limit.
  std::optional<std::int64_t> size;
  std::optional<std::int64_t> scale;
  /// An Array's element; a Map's key and value; a Struct's fields; an Enum's labels; an Other's arguments.
  std::vector<TypedColumn> fields;
  /// Where stated: a text's character set, a timestamp's display zone, an interval's fields, a user type's schema.
  std::string qualifier;
  /// Where stated.
  std::string collation;
  /// False only where the type itself excludes NULL, as on ClickHouse. NOT NULL belongs to a column.
  bool nullable = true;
  /// Stored with a dictionary: ClickHouse's `LowCardinality`.
  bool low_cardinality = false;
  /// What a user's type, of kind Other, stands for, where that is known. `==` goes by the name alone.
  std::shared_ptr<const TypeDefinition> definition;
  /// What a column is declared as, where the engine keeps a date, a time or a boolean as some number. `==` leaves it
  /// out.
  TypeKind meant = TypeKind::Unknown;

  bool known() const { return kind != TypeKind::Unknown; }
  bool operator==(const DataType& other) const;
};

/// A name that owns its text, for keeping outside any tree.
struct OwnedName {
  std::string text;
  bool quoted = false;

  OwnedName() = default;
  OwnedName(std::string name, bool is_quoted = false) : text(std::move(name)), quoted(is_quoted) {}
  OwnedName(const Name& name) : text(name.text), quoted(name.quoted) {}
  /// A view, valid while this is; `Builder::name` copies it into an arena.
  operator Name() const { return {text, quoted}; }
  bool operator==(const OwnedName&) const = default;
};

struct TypedColumn {
  OwnedName name;
  DataType type;
  // Not defaulted: clang 14 crashes on two defaulted comparisons that call each other.
  bool operator==(const TypedColumn& other) const { return name == other.name && type == other.type; }
};

inline bool DataType::operator==(const DataType& other) const {
  const auto identity = [](const DataType& type) {
    return std::tie(type.kind, type.name, type.size, type.scale, type.fields, type.qualifier, type.collation,
                    type.nullable, type.low_cardinality);
  };
  return identity(*this) == identity(other);
}

/// What CREATE TYPE or CREATE DOMAIN says of a user's type.
struct TypeDefinition {
  /// A Domain is any other name for a type. An Opaque one is known by its `rules` alone.
  enum class Form : std::uint8_t { Enum, Composite, Domain, Opaque };
  struct Rule {
    OwnedName name;
    /// `NOT NULL`, `CHECK (VALUE > 0)`
    std::string text;
  };
  Form form = Form::Opaque;
  /// An Enum with the labels, a Struct with the fields, or a domain's type.
  DataType base;
  std::vector<Rule> rules;
  std::string default_value;
  /// The statements that give it its owner, grants and comment.
  std::vector<std::string> attachments;
  /// It was read from the database, so no migration has to create it.
  bool stored = false;
};

}  // namespace sqlrewrite
