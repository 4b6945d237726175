// Jinja templates as trees. Python's expressions are nearly Jinja's, so a Python file's assignments are read here too.
#pragma once

#include <sqlrewrite/diagnostic.hpp>

namespace sqlrewrite::detail {

/// It points into the text that it was parsed from.
struct JinjaNode {
  /// Each says what its `parts` are.
  enum class Kind : std::uint8_t {
    Empty,      ///< Holds the place of a part that is left out.
    Body,       ///< Statements.
    Text,       ///< None; `word` is the text.
    Print,      ///< The value.
    Do,         ///< The value, which is dropped.
    If,         ///< The condition, then a Body or value for true, and perhaps one for false. Also `a if c else b`.
    For,        ///< The target, the items, the condition, the Body, and the Body for no items.
    Jump,       ///< None; `word` is `break` or `continue`.
    Set,        ///< The target and the value.
    With,       ///< Sets, and a Body.
    Capture,    ///< Filters over a Captured, and the Body that gives its text.
    Captured,   ///< None.
    Macro,      ///< A List of Names and Keywords, and the Body.
    CallBlock,  ///< The caller's parameters as for a Macro, the Call, and the Body.
    Snapshot,   ///< The Body of dbt's snapshot `word`.
    Skipped,    ///< None; dbt's tests, docs and materializations. `word` is the opening tag's text.
    Name,       ///< None.
    Number,     ///< None.
    String,     ///< None; `text` is its value.
    List,       ///< The items.
    Tuple,      ///< The items.
    Dict,       ///< Keys and values in turn. In Python a Spread stands for both.
    Operator,   ///< The one or two operands of `word`.
    Attribute,  ///< The object that has `word`.
    Index,      ///< The container, and the key or a Slice.
    Slice,      ///< The start, the end and the step.
    Call,       ///< The function, then the arguments.
    Filter,     ///< The value, then the arguments of `word`.
    Test,       ///< The same for `is word`.
    Keyword,    ///< The value of `word=value`.
    Spread,     ///< The value after `*` or `**`, which is `word`.
    Format,     ///< None; Python's f-string, whose `text` still has the braces.
    Unread,     ///< None; Python that is beyond this grammar. `word` is its text.
  };
  Kind kind = Kind::Empty;
  /// The levels of nodes below it.
  std::uint16_t height = 0;
  Span span;
  std::string_view word;
  std::vector<JinjaNode> parts;
  std::string text;
};

constexpr unsigned max_jinja_nesting = 100;

/// A Body. `offset` is the place of `text` in its file. A syntax error is a `Failure`.
JinjaNode parse_jinja(std::string_view text, std::uint32_t offset = 0);

/// A Body with a Set for each `name = value` at the top level, and an Unread for each other statement.
JinjaNode parse_python_assignments(std::string_view text);

}  // namespace sqlrewrite::detail
