// How an engine's SQL is read and written.
#pragma once

#include <sqlrewrite/extend.hpp>

#include <memory>
#include <mutex>
#include <vector>

#include "facts/enum_set.hpp"

namespace sqlrewrite::detail {

/// A piece of syntax that an engine has or lacks. The parser also takes harmless syntax that the engine lacks, such as
/// QUALIFY or `::`, because model files are often written that way; `lower` and the printer then write the engine's
/// own.
enum class Feature : std::uint8_t {
  HashComments,          ///< `# comment`
  SlashComments,         ///< `// comment`
  NestedComments,        ///< `/* a /* b */ c */`
  SpacedDashComments,    ///< `--` starts a comment only before white space, and `/*! ... */` holds code.
  BackslashEscapes,      ///< `'a\n'`
  DoubledQuotes,         ///< `'it''s'`
  EscapeStrings,         ///< `E'a\n'`
  UnicodeStrings,        ///< `U&'\00e9'`
  RawStrings,            ///< `r'a\d'`
  ByteStrings,           ///< `b'abc'` is bytes, not bits.
  TripleQuotes,          ///< `'''a'''`
  DollarStrings,         ///< `$$a$$`
  NationalStrings,       ///< `N'a'`
  AdjacentStrings,       ///< `'a' 'b'` is one string; elsewhere only across a line break.
  NameEscapes,           ///< A backslash escapes in a quoted name.
  DigitNames,            ///< `1st_name`
  HashNames,             ///< `#temp`
  DashedTables,          ///< `my-project.data.t`, and `` `a.b.c` `` is three names.
  NumberSuffixes,        ///< `10L`, `1.5BD`
  AtVariables,           ///< `@x`, `@@x`
  Stages,                ///< `@stage/path`
  BraceParameters,       ///< `{name:Type}`
  OpenOperators,         ///< Any run of signs is an operator.
  GoSeparator,           ///< A line `GO` ends a statement.
  PsqlScripts,           ///< `\command` lines, and the rows after `COPY ... FROM stdin`, are not SQL.
  ColonCast,             ///< `x::T`
  AnyTypedLiteral,       ///< `any_type 'text'`
  SuffixArrays,          ///< `INT[3]`
  CaseSensitiveTypes,    ///< `Int32`
  ColonFields,           ///< `STRUCT<a: INT>`
  ColonPaths,            ///< `doc:key.inner`
  Lambdas,               ///< `x -> x + 1`
  StringFields,          ///< `tuple.'field'`
  TightIs,               ///< `a || b IS NULL` tests only `b`.
  IsCompares,            ///< `a IS b`
  MethodCalls,           ///< `(x).lower()` is `lower(x)`.
  IntervalExpressions,   ///< `INTERVAL n + 1 DAY`
  NullsInsideCall,       ///< `LAG(x IGNORE NULLS)`, not `LAG(x) IGNORE NULLS`.
  NullsAfterOrder,       ///< `f(x ORDER BY y IGNORE NULLS)`
  NestedAliases,         ///< `(a AS x) + 1`
  StringAliases,         ///< `a AS 'x'`
  PrefixAliases,         ///< `x: a`
  AssignedAliases,       ///< `SELECT x = a`
  TrailingCommas,        ///< `SELECT a, FROM t`
  EmptySelect,           ///< `SELECT FROM t`
  FromFirst,             ///< `FROM t SELECT a`
  Top,                   ///< `SELECT TOP 3`
  BareSemiJoin,          ///< `SEMI JOIN`, not `LEFT SEMI JOIN`.
  QualifyBeforeWindow,   ///< The order of those two clauses.
  FlatSetOperators,      ///< INTERSECT binds no tighter than UNION.
  ExplicitSetDistinct,   ///< `UNION DISTINCT` must be spelt out.
  ModifiersPerSelect,    ///< ORDER BY and LIMIT belong to one SELECT of a union, not to the whole.
  TablesAfterIn,         ///< `x IN t`
  RowValues,             ///< `VALUES ROW(1), ROW(2)` as a query.
  LimitWithTies,         ///< `LIMIT 3 WITH TIES`, not FETCH.
  TerminatedMerge,       ///< MERGE must end in `;`.
  DefaultBeforeNotNull,  ///< The order of those two in a column definition.
  SignedIntervals,       ///< `INTERVAL -1 DAY`
  ImplicitSetAll,        ///< INTERSECT and EXCEPT keep duplicates unless DISTINCT is said.
  KeptColumns,           ///< `LEFT UNION ALL BY NAME ON (a)`, and `CORRESPONDING`.
  GroupQuantifiers,      ///< `GROUP BY DISTINCT ROLLUP (a), ROLLUP (b)`
  AliasedValues,         ///< `VALUES (1) AS t (a)` is a query.
  MoneyLiterals,         ///< `$1.50`
  Count,
};

/// Upper-case words, added and removed as literals with spaces between them.
class WordSet {
 public:
  void add(std::string_view words);
  void remove(std::string_view words);
  /// In any letter case.
  bool contains(std::string_view word) const;
  const std::vector<std::string_view>& words() const { return words_; }

 private:
  std::vector<std::string_view> words_;
};

struct InfixOperator {
  std::string_view spelling;  ///< Signs, or one upper-case word.
  BinaryOp op;
  Precedence precedence;
};
struct PrefixOperator {
  std::string_view spelling;
  UnaryOp op;
  Precedence precedence;
};

/// Functions that take a date part as a bare word, as in `DATEADD(day, 1, d)`.
struct DatePartArgument {
  std::string_view functions;
  std::uint8_t index = 0;
  std::uint8_t fewest_arguments = 0;
};

/// With `Top` there is no LIMIT: OFFSET and FETCH stand only after ORDER BY, and a subquery's ORDER BY needs a limit.
enum class LimitForm : std::uint8_t { LimitOffset, OffsetLimit, Top };
enum class RetypeForm : std::uint8_t {
  Type,         ///< `ALTER COLUMN c TYPE T`
  SetDataType,  ///< `ALTER COLUMN c SET DATA TYPE T`
  Restate,      ///< `ALTER COLUMN c T NOT NULL`
  Modify,       ///< `MODIFY COLUMN c T NOT NULL`
  Change,       ///< `CHANGE COLUMN c c T`, which also renames.
};

/// Holds the parser's tables for one Syntax, made on first use. A copy starts empty, since it is about to differ.
struct SyntaxCache {
  SyntaxCache() = default;
  SyntaxCache(const SyntaxCache& /*other*/) noexcept {}
  SyntaxCache& operator=(const SyntaxCache&) = delete;
  std::once_flag made;
  std::shared_ptr<const void> tables;
};

struct Syntax {
  EnumSet<Feature> features;
  /// The characters that open a quoted name; the first is printed. Where `"` is not among them, it opens a string.
  std::string_view name_quotes = "\"";
  /// Where ALTER, DROP and a CREATE with no query quote names otherwise.
  char ddl_name_quote = 0;
  /// The longest name in bytes, and whether a longer one is cut short in silence.
  std::size_t max_name_length = 128;
  bool cuts_long_names = false;
  /// The engine's own tables start with this.
  std::string_view system_table_prefix;
  /// The letters that mean something after a backslash. `x` is a byte and `X` a code point in hex; `o` and `O` in
  /// octal.
  std::string_view escape_letters = "bfnrtxuUo";
  /// Other characters before which the backslash is kept; `*` for all.
  std::string_view kept_escapes;

  /// Words that are names only in quotes.
  WordSet reserved;
  /// Words that are read as names, but printed in quotes because some version or place would not take them bare.
  WordSet awkward;
  WordSet bare_functions;
  /// Table hints that need no WITH: `FROM t (NOLOCK)`.
  WordSet bare_hints;
  WordSet interval_units;
  /// Types that may stand before a string, as in `DATE '2024-01-01'`.
  WordSet literal_types;
  std::vector<DatePartArgument> date_parts;

  /// Of several spellings of one operator, the first is printed.
  std::vector<InfixOperator> infix_operators;
  std::vector<PrefixOperator> prefix_operators;
  Precedence is_precedence = Precedence::Is;
  Precedence range_precedence = Precedence::Range;  ///< Of BETWEEN, IN and LIKE.
  /// In each Slot, later ones are tried first.
  std::vector<Pattern> patterns;

  std::string_view safe_cast = "TRY_CAST";
  std::string_view star_except = "EXCLUDE";
  std::string_view regexp_operator = "REGEXP";
  /// How each nested type opens. An array with no opening is written `T[]`.
  std::string_view array_type = "ARRAY(";
  std::string_view struct_type = "STRUCT(";
  std::string_view map_type = "MAP(";
  LimitForm limit_form = LimitForm::LimitOffset;
  /// The count to write where OFFSET needs a LIMIT.
  std::string_view no_limit;
  RetypeForm retype_form = RetypeForm::Type;
  std::string_view add_column = "ADD COLUMN ";  ///< Or with a parenthesis: `ADD COLUMNS (`.
  std::string_view replace_view = "OR REPLACE";
  std::string_view insert_overwrite = " OVERWRITE TABLE ";
  std::string_view delete_using = "USING";
  std::string_view begin = "BEGIN";

  mutable SyntaxCache cache;

  bool has(Feature feature) const { return features.has(feature); }
  /// The engine's operator with this meaning, or for `Other` with this spelling; null if it has none.
  const InfixOperator* find_operator(BinaryOp op, std::string_view symbol = {}) const;
  const PrefixOperator* find_operator(UnaryOp op, std::string_view symbol = {}) const;

  /// Adds operators, replacing any with the same spelling. `spellings` has spaces between them.
  void set_operator(std::string_view spellings, BinaryOp op, Precedence precedence);
  void remove_operators(std::string_view spellings);
  void add(Slot slot, std::initializer_list<std::string_view> texts, ClauseEffect effect = ClauseEffect::Unknown);
};

}  // namespace sqlrewrite::detail
