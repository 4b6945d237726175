// How an engine converts values and alters a table's columns. Templates and shapes are as in `loading.hpp`.
#pragma once

#include <sqlrewrite/data_type.hpp>

#include <span>
#include <string_view>

namespace sqlrewrite::detail {

/// Sets of TypeKinds.
namespace type_family {
enum : unsigned {
  Booleans = 1U << 0U,
  Integers = 1U << 1U,
  Decimals = 1U << 2U,
  Floats = 1U << 3U,
  Texts = 1U << 4U,
  Bytes = 1U << 5U,
  Dates = 1U << 6U,
  Times = 1U << 7U,
  ZonedTimes = 1U << 8U,
  Timestamps = 1U << 9U,
  Instants = 1U << 10U,  ///< Zoned timestamps.
  Uuids = 1U << 11U,
  Jsons = 1U << 12U,
  Variants = 1U << 13U,
  Enums = 1U << 14U,
  Nests = 1U << 15U,
  Others = 1U << 16U,
  Numbers = Integers | Decimals | Floats,
  Moments = Dates | Timestamps | Instants,
  Scalars = Booleans | Numbers | Texts | Moments | Times | ZonedTimes | Uuids,
  Anything = ~0U,
};
}  // namespace type_family

unsigned family_of(TypeKind kind);

enum class Casting : std::uint8_t {
  Works,
  /// It also keeps every value, given room, which the facts of the two types alone do not show.
  Keeps,
  Refused,
};

/// A conversion that differs from what standard SQL has.
struct CastRule {
  unsigned from = 0;
  unsigned to = 0;
  Casting casting = Casting::Works;
  /// Template of `@value`, the target `@type` and the source's `@digits`, where a plain CAST would not do. Unless it
  /// uses `@type` or is `@value` alone, its result is cast.
  std::string_view form;
  /// The same, giving NULL for a value that does not convert, where `Altering::try_cast` would not do.
  std::string_view safe_form;
  /// Where given, the names, separated by `|`, of the only source and target types that it is for.
  std::string_view from_names;
  std::string_view to_names;
};

/// Shapes of statements that put the session in a state, separated by `;`, and of one that puts it back.
struct SessionState {
  std::string_view enter;
  std::string_view leave;
};

/// What `try_cast` takes.
enum class TryCast : std::uint8_t { Nothing, Text, Anything };

/// How a change gets past a key that partitions, clusters or sorts the table.
enum class KeyedChange : std::uint8_t { Rebuild, DropKey, Refused };

/// How an engine whose columns refer to a user's type changes that type. Empty where a column copies its definition.
struct NamedTypes {
  /// Shapes: give enum `{}` the label `{}`, at its end or before the label `{}`.
  std::string_view append_label;
  std::string_view insert_label;
  /// Blocks for `Loading::run_text`, of `{type}`, and of the text `{name}` that names it. Tables share a type, so each
  /// does nothing if another table's migration has done it, or has yet to.
  /// The first runs `{statements}` if there is no such type. The second renames it to `{aside}` if the table that the
  /// text `{table}` names still uses it. The third drops it if no column uses it.
  std::string_view create_if_missing;
  std::string_view set_aside_if_used;
  std::string_view drop_if_unused;
  /// Such a type converts to and from any other by way of its text.
  bool cast_by_text = false;
};

struct Altering {
  /// The first that matches counts.
  std::span<const CastRule> casts;
  TryCast tries = TryCast::Anything;
  /// Template: `@value` as `@type`, whose text is `@name`, or NULL.
  std::string_view try_cast = "TRY_CAST(@value AS @type)";
  /// Shape: a statement that `try_cast` needs once in a session.
  std::string_view define_try_cast;
  /// For conversions that follow the session's zone; that print floats; and that must not stop at a bad value.
  SessionState in_utc;
  SessionState full_floats;
  SessionState lenient;
  /// The text of a zoned timestamp ends with its offset.
  bool prints_offsets = true;
  /// Templates: a text's length.
  std::string_view characters = "LENGTH(@value)";
  std::string_view bytes = "OCTET_LENGTH(@value)";

  /// Template, where a type with strings for arguments holds a set of them: whether `@value` has `@label`.
  std::string_view has_label;

  /// Template: the number whose text is `@value`, with `@scale` digits after the point, where a literal is a float.
  std::string_view exact_limit;

  NamedTypes named_types;

  bool casts_arrays = true;
  /// CAST matches the fields of structs by name, not by position.
  bool casts_fields_by_name = false;
  /// Templates: a struct of `@fields`; an array with `@body` for each `@item`; a map with `@body` for each value.
  std::string_view make_struct;
  std::string_view map_elements;
  std::string_view map_values;

  /// Whether ALTER takes a scalar from one type to the other. Null: never.
  bool (*retypes)(const DataType& from, const DataType& to) = nullptr;
  /// It takes `USING expression`.
  bool takes_using = false;
  /// It forgets NOT NULL and the column's other attributes unless they are stated again.
  bool restates_column = false;
  bool restates_default = false;
  /// It does not take a column with a default or a key, nor run in a transaction.
  bool retypes_only_plain_columns = false;
  /// Nor a column whose ENCODE is one of these words.
  std::string_view fixed_encodings;
  /// Whether it writes the column's values anew. Null: never.
  bool (*rewrites)(const DataType& from, const DataType& to) = nullptr;
  /// ALTER keeps readers and writers out while it runs.
  bool locks = false;

  /// COLLATE takes a string, not a name.
  bool collation_is_string = false;

  bool drops_columns = true;
  bool renames_columns = true;
  /// A column can be added, filled by UPDATE and renamed. Otherwise the table is rebuilt.
  bool copies_columns = true;
  bool update_needs_where = false;
  /// With no definition at hand, a rebuild starts from `Loading::create_like`.
  bool rebuilds_like = false;
  /// CREATE OR REPLACE rebuilds a table in one step while its keys stay, and is the way to change a nested type.
  bool rebuilds_by_replacing = false;
  /// One ALTER drops a column and gives its name to another.
  bool swaps_columns = false;
  /// ADD COLUMN takes a DEFAULT, and with that NOT NULL.
  bool adds_default = false;
  bool adds_not_null = false;
  /// It takes a generated column.
  bool adds_generated = true;
  /// It takes `ALTER COLUMN c SET NOT NULL`; and, where ADD COLUMN takes no default, `SET DEFAULT`.
  bool sets_not_null = false;
  bool sets_default = false;

  /// What ALTER does inside a nested type: by a dotted path, or else by restating the whole type.
  bool adds_fields = false;
  bool drops_fields = false;
  bool retypes_fields = false;
  bool retypes_elements = false;
  bool alters_by_path = false;

  /// Shapes of actions that a table needs before it takes a retype, and a drop or rename.
  std::string_view enable_retype;
  std::string_view enable_drop;
  /// The same before it takes a column with a part of this kind. Null: never.
  std::string_view (*enable_type)(TypeKind kind) = nullptr;
  /// ALTER only relabels the files of an EXTERNAL table, so any change but a new column may hide or mix up values.
  bool external_tables_only_grow = false;
  /// A column is renamed by the procedure `sp_rename`, or by `CHANGE COLUMN old new type`.
  bool renames_by_procedure = false;
  bool renames_by_change = false;
  /// A script is compiled whole, so a statement that uses a new column runs through `EXEC ('...')`.
  bool compiles_ahead = false;
  /// RENAME TO takes the table's schema too.
  bool renames_qualified = false;
  /// A rebuild first moves the old table aside, in a state in which views and triggers do not follow it.
  SessionState detached_rename;
  /// Template: true if the last INSERT copied all rows of `@table`, called `@name`, it has `@columns` columns, and
  /// dropping it would touch no other table.
  std::string_view copied_whole;
  /// Template: gives the table called `@name` the key counter of the one called `@old`.
  std::string_view carry_counter;

  /// A trigger holds statements with their own `;`, between BEGIN and END.
  bool triggers_have_bodies = false;

  /// What the engine refuses while a view, or an index or constraint, uses the column.
  bool views_block_retype = false;
  bool views_block_drop = false;
  bool indexes_block_drop = false;
  /// An index on any column stops a retype, drop or rename, so the table is rebuilt.
  bool indexes_force_rebuild = false;
  /// So does an enum inside the column's type.
  bool nested_enums_force_rebuild = false;

  KeyedChange partition_change = KeyedChange::Rebuild;
  KeyedChange cluster_change = KeyedChange::Rebuild;
  /// A key's column can be retyped in place and renamed like any other.
  bool alters_key_columns = false;
  /// Shapes of CREATE TABLE's clauses, for a list `{}` of expressions; and the action that drops the clustering.
  std::string_view partition_by;
  std::string_view cluster_by;
  std::string_view drop_clustering;
  bool keys_in_parentheses = true;
};

}  // namespace sqlrewrite::detail
