// The printer: one `write` for each kind of node, over a few layout primitives.
#pragma once

#include <sqlrewrite/print.hpp>

#include <limits>

#include "facts/syntax.hpp"
#include "inspect.hpp"

namespace sqlrewrite::detail {

/// A Clause with no spaces in it or before it: `.f()`, `.:Int64`, `[]`, `!f()`, `@v1`.
bool is_tight(Ref clause);

class Printer {
 public:
  Printer(const Dialect& dialect, const PrintOptions& options);
  std::string print(Ref root, bool terminate) &&;
  std::string print(Path names) &&;

 private:
  static constexpr std::size_t unbounded = std::numeric_limits<std::size_t>::max();

  // Layout (layout.cpp).
  void text(std::string_view characters) { out_ += characters; }
  void text_if(bool condition, std::string_view characters) {
    if (condition) out_ += characters;
  }
  /// A line break if the group is broken, else `flat`. Comments from before the source offset `next` go here.
  void line(std::uint32_t next, std::string_view flat = " ");
  void line(Ref next, std::string_view flat = " ") { line(next->span.begin, flat); }
  void write_comments(std::uint32_t before);
  void block_comment(std::string_view comment);
  /// The line of the bracket that closes after `last`.
  void closing_line(Ref last);
  void start_line();
  bool overflowed() const { return out_.size() > limit_; }

  /// Writes on one line if that fits and no comment lies before the source offset `end`; else with its lines broken.
  template <class Write>
  void group(std::uint32_t end, Write write_content) {
    if (!flat_ && (comments_.empty() || comments_.front().span.begin >= end)) {
      const std::size_t start = out_.size();
      flat_ = true;
      limit_ = std::max(line_start_ + line_width, start + shortest_broken);
      write_content();
      const bool fits = !overflowed();
      flat_ = false;
      limit_ = unbounded;
      if (fits) return;
      out_.resize(start);
    }
    write_content();
  }
  template <class Write>
  void indented(Write write_content) {
    ++depth_;
    write_content();
    --depth_;
  }

  void node(Ref child);
  /// `prefix` and the node, if there is one.
  void optional(std::string_view prefix, Ref child);
  /// The same after a `line`.
  void on_line(Ref child, std::string_view prefix = {});
  void in_parens(Ref child, bool always_break = false) { bracketed("(", Refs(&child, 1), ")", always_break); }
  /// With commas, on the current line.
  void inline_list(Refs items);
  /// With commas, each after a `line`.
  void lines(Refs items, std::string_view before_first);
  /// A list in brackets: on one line, or one item to a line.
  void bracketed(std::string_view open, Refs items, std::string_view close, bool always_break = false);
  /// A new line with `keyword` and its list, which moves below it if it does not fit.
  void section(std::string_view keyword, Refs items);
  void section(std::string_view keyword, Ref item);
  /// Each after a space.
  void spaced(Refs parts);
  /// The Clauses that stand in `place`, each after a space or on a new line.
  void clauses_at(Refs clauses, Place place, bool own_line);

  // Names and literals (tokens.cpp).
  bool is_plain(std::string_view word) const;
  void name(const Name& identifier, bool keywords_allowed = false);
  void path(Path names, bool keywords_allowed = false);
  void string(std::string_view value, bool bytes = false);
  void write(const Literal&);

  // Expressions (expressions.cpp).
  Precedence precedence(Ref expression) const;
  Precedence precedence(const Binary& binary) const;
  bool needs_parens(Ref expression, Precedence loosest) const;
  void operand(Ref expression, Precedence loosest);
  void infix(const Binary& binary);
  void collation(Ref named);
  bool has_nulls_inside(const Call& call) const;
  void call_arguments(const Call& call);
  void type_arguments(const Type& type, std::string_view opening);
  void write(const Column&);
  void write(const Star&);
  void write(const Parameter&);
  void write(const Macro&);
  void write(const Keyword&);
  void write(const Clause&);
  void write(const Sequence&);
  void write(const Paren&);
  void write(const Tuple&);
  void write(const Unary&);
  void write(const Binary&);
  void write(const Is&);
  void write(const Between&);
  void write(const In&);
  void write(const Like&);
  void write(const Quantified&);
  void write(const Collate&);
  void write(const Postfix&);
  void write(const When&);
  void write(const Case&);
  void write(const Cast&);
  void write(const Type&);
  void write(const Call&);
  void write(const NamedArgument&);
  void write(const Lambda&);
  void write(const Extract&);
  void write(const Trim&);
  void write(const Interval&);
  void write(const Array&);
  void write(const Entry&);
  void write(const Braces&);
  void write(const Construct&);
  void write(const Comprehension&);
  void write(const Slice&);
  void write(const Subscript&);
  void write(const Field&);
  void write(const Alias&);

  // Queries (queries.cpp).
  void set_operand(Ref query, bool binds_too_loosely);
  void join_keywords(const Join& join);
  void top(Ref limit);
  void write(const Subquery&);
  void write(const Exists&);
  void write(const Order&);
  void write(const FrameBound&);
  void write(const Frame&);
  void write(const Window&);
  void write(const Table&);
  void write(const Source&);
  void write(const TableOperator&);
  void write(const Join&);
  void write(const Joined&);
  void write(const Grouping&);
  void write(const NamedWindow&);
  void write(const Limit&);
  void write(const Select&);
  void write(const SetOperation&);
  void write(const Values&);
  void write(const Cte&);
  void write(const Query&);

  // Statements (statements.cpp).
  void use_ddl_quotes();
  void verb(std::string_view word, Refs clauses);
  void column_name(const ColumnDef& column);
  void write(const ColumnDef&);
  void write(const CreateTable&);
  void write(const CreateView&);
  void write(const CreateSchema&);
  void write(const Drop&);
  void write(const AddColumn&);
  void write(const DropColumn&);
  void write(const RenameColumn&);
  void write(const RetypeColumn&);
  void write(const RenameTable&);
  void write(const AlterTable&);
  void write(const Insert&);
  void write(const Assignment&);
  void write(const Update&);
  void write(const Delete&);
  void write(const MergeWhen&);
  void write(const Merge&);
  void write(const Transaction&);
  void write(const Property&);
  void write(const Block&);
  void write(const Jinja&);

  static constexpr std::size_t line_width = 100;
  /// So that deep indentation does not put every argument on its own line.
  static constexpr std::size_t shortest_broken = 24;

  const Dialect& dialect_;
  const Syntax& syntax_;
  std::span<const Comment> comments_;
  std::string out_;
  Ref current_{};
  /// The rows of an INSERT, which take no ROW keyword.
  Ref inserted_rows_{};
  char name_quote_;
  std::string_view source_;
  bool flat_;
  std::size_t limit_ = unbounded;
  std::size_t line_start_ = 0;
  std::size_t depth_ = 0;
};

/// The entry of `words` for an enumerator.
template <class Enum>
constexpr std::string_view spelling(Enum value, std::initializer_list<std::string_view> words) {
  return words.begin()[static_cast<std::size_t>(value)];
}

}  // namespace sqlrewrite::detail
