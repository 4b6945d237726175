// Expression nodes. An operator or function means what it means in the dialect that the tree was parsed in.
#pragma once

#include <sqlrewrite/name.hpp>

#include <cstdint>

namespace sqlrewrite {

enum class LiteralKind : std::uint8_t {
  Null,
  True,
  False,
  Number,          ///< As written, with any suffix: `1.5e3`, `0x1F`, `10L`.
  String,          ///< The value, with escapes resolved.
  NationalString,  ///< `N'...'`
  MacroString,     ///< `@'...'`, in which macro variables are replaced.
  Bytes,           ///< `b'...'` where that is a byte string; the value.
  Hex,             ///< `x'1F'`; the digits.
  Bits,            ///< `b'0101'` where that is a bit string; the digits.
};
struct Literal {
  LiteralKind kind{};
  std::string_view text;
};

/// `a`, `t.a`, or `t.a.field`: only name resolution can tell which part is the column.
struct Column {
  Path path;
};

/// `t.* EXCLUDE (a) REPLACE (x AS b) RENAME (c AS d)`.
struct Star {
  Path qualifier;
  Refs except;   ///< Columns.
  Refs replace;  ///< Aliases.
  Refs rename;   ///< Aliases of Columns.
  Refs clauses;
  Ref operand{};  ///< In place of a qualifier: `(expression).*`.
};

/// An engine's own parameter or variable, with its sigil: `?`, `$1`, `:x`, `@x`, `@@x`.
struct Parameter {
  std::string_view text;
};

/// `@name`, `@{name}` or `@NAME(arguments)`, where macros are read.
struct Macro {
  std::string_view name;
  bool called = false;
  bool braced = false;
  Refs arguments;
  /// What a clause macro guards: the `x` of `@WHERE(condition) x`. The macro stands alone in that clause's place.
  Refs body;
};

/// A word of syntax in upper case: a date part, the `ALL` of `GROUP BY ALL`, `DEFAULT`, or a word or sign of a Clause.
struct Keyword {
  std::string_view text;
};

/// Where in a statement a Clause stands. Elsewhere the node that holds it decides.
enum class Place : std::uint8_t {
  Other,
  AfterSelect,
  AfterItems,
  AfterFrom,
  AfterWhere,
  AfterGroup,
  AfterQualify,
  AfterOrder,
  AfterLimit,
  BeforeAlias,
  AfterAlias,
  AfterVerb,      ///< Straight after INSERT, UPDATE, DELETE or MERGE.
  BeforeSources,  ///< Of an UPDATE or DELETE.
};
/// What a Clause is known to do, as its Pattern says. Join several with `|`.
enum class ClauseEffect : std::uint8_t {
  Unknown = 0,
  KeepsColumns = 1,         ///< The columns or the value of what it stands in, and their types, are as without it.
  Hint = KeepsColumns | 2,  ///< So are the rows, and translation drops it.
  ReadsNoTable = 4,         ///< A Table directly in it is written, locked, or no table at all.
  Constrains = 8,           ///< Of a column: it makes a constraint, which lives on by itself.
  Computes = 16,            ///< Of a column: its values come from a formula.
  Counts = 32,              ///< Of a column: its values come from a counter.
};

constexpr ClauseEffect operator|(ClauseEffect a, ClauseEffect b) {
  return static_cast<ClauseEffect>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}

/// Syntax that only some engines have, such as `FOR UPDATE OF t`: Keywords and other nodes in the order written.
/// A dialect declares its clauses as patterns. A pass assumes nothing of one beyond its `effect`.
struct Clause {
  Refs parts;
  Place place = Place::Other;
  ClauseEffect effect = ClauseEffect::Unknown;  ///< It follows from the words, so equality and JSON leave it out.
};

/// `a, b, c` with no brackets. Returned from a rewrite in a list's place, its items are spliced into that list.
struct Sequence {
  Refs items;
};

/// Parentheses that the source had. The printer adds any others that precedence needs.
struct Paren {
  Ref operand{};
};

/// `(a, b)`; also the list of `IN (a)` and a row of VALUES.
struct Tuple {
  Refs items;
};

enum class UnaryOp : std::uint8_t { Not, Negate, Plus, BitNot, Other };
struct Unary {
  UnaryOp op{};
  Ref operand{};
  std::string_view symbol;  ///< For `Other`: `PRIOR`, `BINARY`, `|/`.
};

enum class BinaryOp : std::uint8_t {
  Or,
  Xor,
  And,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Distinct,
  NotDistinct,
  Concat,
  Add,
  Subtract,
  Multiply,
  Divide,
  IntegerDivide,
  Modulo,
  Power,
  BitOr,
  BitXor,
  BitAnd,
  ShiftLeft,
  ShiftRight,
  JsonGet,
  JsonGetText,
  AtTimeZone,
  Other,
};
/// Chains lean left and may be 200,000 deep: follow `left` with a loop (see `left_spine`), never by recursion.
struct Binary {
  Ref left{};
  BinaryOp op{};
  Ref right{};
  std::string_view symbol;  ///< For `Other`: `@>`, `~*`, `OVERLAPS`. Also `**`, where that spells Power.
};

enum class Truth : std::uint8_t { Null, True, False, Unknown };
struct Is {
  Ref operand{};
  bool negated = false;
  Truth value = Truth::Null;
};

struct Between {
  Ref operand{};
  bool negated = false;
  Ref low{};
  Ref high{};
  bool symmetric = false;
};

struct In {
  Ref operand{};
  bool negated = false;
  Ref set{};  ///< A Tuple, a Subquery, or on some engines any expression.
  bool global = false;
};

enum class LikeOp : std::uint8_t { Like, ILike, Similar, Regexp, Glob, Match };
struct Like {
  Ref operand{};
  bool negated = false;
  LikeOp op{};
  Ref pattern{};
  Ref escape{};
};

/// `ANY (...)` or `ALL (...)` on the right of a comparison or LIKE; `operand` is a Subquery or a Tuple.
struct Quantified {
  bool all = false;
  Ref operand{};
};

struct Collate {
  Ref operand{};
  Ref collation{};  ///< A Column holding the name, or a string.
};

/// An operand followed by an engine's own Clause: `x IS JSON`, `x (+)`.
struct Postfix {
  Ref operand{};
  Ref clause{};
};

struct When {
  Ref condition{};
  Ref result{};
};
struct Case {
  Ref subject{};
  Refs whens;
  Ref otherwise{};
};

/// `CAST(x AS T)`, `x::T` or `T 'x'`. Trees that differ only in the first two are equal.
enum class CastForm : std::uint8_t { Function, Colons, Prefix };
struct Cast {
  Ref operand{};
  Ref type{};
  bool safe = false;  ///< TRY_CAST: NULL in place of an error.
  CastForm form = CastForm::Function;
  Refs clauses;
};

/// A type as written; `resolve_type` gives its meaning. Arrays are `ARRAY` with the element type and any length,
/// structs are `STRUCT` with ColumnDefs and maps are `MAP` with two types, whatever brackets the engine uses.
struct Type {
  std::string_view name;    ///< Words joined by one space: `double precision`. Empty for a user's type.
  Refs arguments;           ///< Literals, Keywords (`MAX`), Types or ColumnDefs.
  std::string_view suffix;  ///< Upper-case words after the arguments: `WITH TIME ZONE`, `UNSIGNED`, `DAY TO SECOND`.
  Path user_type;           ///< A quoted or qualified name.
  Refs clauses;             ///< `CHARACTER SET utf8mb4`
};

enum class CallForm : std::uint8_t {
  Plain,
  Bare,      ///< No parentheses: `CURRENT_DATE`.
  Keywords,  ///< `SUBSTRING(x FROM a FOR b)`, `POSITION(a IN x)`, `OVERLAY(x PLACING y FROM a FOR b)`; in that order.
};
enum class NullTreatment : std::uint8_t { Default, Ignore, Respect };
/// Any function, aggregate or table function. An argument may also be a Star, a query, an Alias or a Clause.
struct Call {
  Path name;
  Refs arguments;
  bool distinct = false;
  CallForm form = CallForm::Plain;
  NullTreatment nulls = NullTreatment::Default;
  Refs order_by;      ///< Inside the parentheses.
  Refs clauses;       ///< Inside the parentheses, last: `SEPARATOR ','`, `LIMIT 3`.
  Refs within_group;  ///< Orders.
  Ref filter{};
  Ref over{};        ///< A Window.
  Ref parameters{};  ///< The Tuple `(0.5)` of `quantile(0.5)(x)`.
};

/// `name => value`
struct NamedArgument {
  Name name;
  Ref value{};
  std::string_view symbol = "=>";
};

struct Lambda {
  Refs parameters;  ///< ColumnDefs.
  Ref body{};
  bool keyword = false;  ///< `lambda x: body`
};

struct Extract {
  Ref part{};  ///< A Keyword, or rarely an expression.
  Ref operand{};
};

enum class TrimSide : std::uint8_t { Both, Leading, Trailing };
/// `TRIM(LEADING characters FROM operand)`. With commas TRIM is a Call.
struct Trim {
  TrimSide side = TrimSide::Both;
  Ref characters{};
  Ref operand{};
};

/// `INTERVAL 3 DAY`; `INTERVAL '3 days'` has no unit.
struct Interval {
  Ref value{};
  std::string_view unit;  ///< Upper case, as written: `DAY`, `DAYS`, `DAY_HOUR`.
  Refs rest;              ///< Clauses after the unit: `TO SECOND`, `2 HOURS`.
};

/// `[a, b]`, or with `keyword` `ARRAY[a, b]`. `ARRAY(a, b)` and `ARRAY(SELECT ...)` are Calls.
struct Array {
  Refs items;
  bool keyword = false;
};

/// `key: value`
struct Entry {
  Ref key{};
  Ref value{};
};
/// `{'a': 1}` or `MAP {'a': 1}`.
struct Braces {
  Refs entries;
  bool map = false;
};

/// `STRUCT<a INT64>(1)` or `ARRAY<INT64>[1]`; `values` is the Tuple or Array.
struct Construct {
  Ref type{};
  Ref values{};
};

/// `[element FOR variables IN source IF condition]`
struct Comprehension {
  Ref element{};
  Refs variables;  ///< ColumnDefs.
  Ref source{};
  Ref condition{};
};

struct Slice {
  Ref from{};
  Ref to{};
  Ref step{};
};
struct Subscript {
  Ref operand{};
  Ref index{};  ///< An expression or a Slice.
};

/// `(operand).name`, or with `colon` the step `operand:name` into semi-structured data.
struct Field {
  Ref operand{};
  Name name;
  bool colon = false;
};

/// A query in parentheses, as a value, a table or an operand of a set operation.
struct Subquery {
  Ref query{};
};
struct Exists {
  Ref query{};
};

/// `value AS name`, or `value AS (columns)` for a generator.
struct Alias {
  Ref value{};
  Name name;
  Refs columns;  ///< ColumnDefs.
};

enum class Direction : std::uint8_t { Default, Ascending, Descending };
enum class NullOrder : std::uint8_t { Default, First, Last };
struct Order {
  Ref key{};
  Direction direction = Direction::Default;
  NullOrder nulls = NullOrder::Default;
  Refs clauses;
};

enum class BoundKind : std::uint8_t { Preceding, CurrentRow, Following };
struct FrameBound {
  BoundKind kind{};
  Ref offset{};  ///< Null for UNBOUNDED.
};
enum class FrameUnit : std::uint8_t { Rows, Range, Groups };
struct Frame {
  FrameUnit unit{};
  Ref start{};
  Ref end{};
  Refs clauses;  ///< `EXCLUDE TIES`
};
/// `(base PARTITION BY ... ORDER BY ... frame)`, or with `bare` the `w` of `OVER w`.
struct Window {
  Refs partition_by;
  Refs order_by;
  Ref frame{};
  Name base;
  bool bare = false;
};

}  // namespace sqlrewrite
