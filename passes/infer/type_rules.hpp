// Applies a dialect's signatures to the types of arguments.
#pragma once

#include <sqlrewrite/type_system.hpp>

#include <deque>

#include "facts/typing.hpp"
#include "inspect.hpp"

namespace sqlrewrite::detail {

extern const DataType unknown_type;
extern const DataType null_type;
/// Of a column that a model reads from its own table: unknown, but it gives way to any type that it meets.
extern const DataType own_type;

enum class Constant : std::uint8_t { None, String, Integer, Word };

/// An expression as the type rules see it. Its type lives as long as the TypeRules, or the catalog, that it came from.
struct Value {
  const DataType* type = &unknown_type;
  Constant constant = Constant::None;
  /// Of a constant, without its sign.
  std::string_view text;
  bool negative = false;
  /// What it is called as a field of a struct.
  Name name;

  bool known() const { return type->known(); }
};

/// Whether the type has no Unknown or Null part, so that a column can have it.
bool is_storable(const DataType& type);

/// The type on `to`, if that engine has one that holds the same values; else Unknown. With no `from` it is as it is.
DataType in_dialect(const DataType& type, const Dialect* from, const Dialect& to);

/// A class of a Signature that is a run of kinds.
struct KindClass {
  std::string_view name;
  TypeKind first;
  TypeKind last = first;

  bool has(TypeKind kind) const { return kind >= first && kind <= last; }
};
/// Null for any other word.
const KindClass* kind_class(std::string_view name);

class TypeRules {
 public:
  explicit TypeRules(const Dialect& dialect) : dialect_(dialect), typing_(dialect.typing()) {}

  /// `name` is in lower case.
  Value call(std::string_view name, std::span<const Value> arguments);
  Value call(std::string_view name, std::initializer_list<Value> arguments) {
    return call(name, std::span(arguments.begin(), arguments.size()));
  }
  /// What `<cast>`, `<stored>` or `<subquery>` makes of a value.
  Value adjust(std::string_view name, const Value& value);
  /// A table function's columns, named as in its signature; none if they are not known.
  std::vector<Value> table_call(std::string_view name, std::span<const Value> arguments);

  Value literal(const Literal& literal, bool negative = false);
  /// Stays a constant where the engine would still adapt it.
  Value common(const Value& a, const Value& b);
  Value common(std::span<const Value> values);
  Value struct_of(std::span<const Value> fields);
  Value map_of(const Value& key, const Value& value);
  Value keep(DataType type);

 private:
  enum class Fit : std::uint8_t { No, Maybe, Yes };
  using Arguments = std::span<const Value>;

  Fit fit(const Signature& signature, Arguments arguments) const;
  bool is_in_class(std::string_view name, Arguments arguments, std::size_t index) const;
  std::optional<Value> first_fit(std::string_view name, Arguments arguments);
  /// Nothing if the result needs a parameter that its argument lacks.
  std::optional<Value> result(std::string_view text, Arguments arguments);
  std::optional<Value> derived(std::string_view function, std::string_view inner, Arguments arguments);
  std::optional<Value> written_type(std::string_view text, Arguments arguments);
  std::optional<std::int64_t> sum(std::string_view& text, Arguments arguments) const;
  std::optional<std::int64_t> term(std::string_view& text, Arguments arguments) const;
  std::optional<std::int64_t> measure(char letter, const Value& value) const;
  Value named_type(const std::string& text);
  Value number(std::string_view text, bool negative);
  Value wider(const Value& a, const Value& b);

  const Dialect& dialect_;
  const Typing& typing_;
  std::deque<DataType> kept_;
  std::unordered_map<std::string, const DataType*> by_text_;
};

}  // namespace sqlrewrite::detail
