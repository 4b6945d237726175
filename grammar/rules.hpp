// The rules that more than one file of the grammar uses.
#pragma once

#include "kit.hpp"

#define SQLREWRITE_RULE(rule_name, label)                        \
  using rule_name##_type = x3::rule<struct rule_name##_id, Ref>; \
  constexpr rule_name##_type rule_name{label};                   \
  BOOST_SPIRIT_DECLARE(rule_name##_type)
#define SQLREWRITE_INSTANTIATE_RULE(r, data, rule_name) \
  BOOST_SPIRIT_INSTANTIATE(BOOST_PP_CAT(rule_name, _type), It, Context)
/// Defines each rule by its `_def`, for every file that declares it.
#define SQLREWRITE_DEFINE(...)     \
  BOOST_SPIRIT_DEFINE(__VA_ARGS__) \
  BOOST_PP_SEQ_FOR_EACH(SQLREWRITE_INSTANTIATE_RULE, _, BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__))

namespace sqlrewrite::detail::grammar {

SQLREWRITE_RULE(primary, "an expression")
SQLREWRITE_RULE(parenthesized, "'('")
SQLREWRITE_RULE(macro, "a macro")
SQLREWRITE_RULE(call, "a function call")
SQLREWRITE_RULE(argument, "an expression")
SQLREWRITE_RULE(window, "a window")
SQLREWRITE_RULE(order, "an expression")
SQLREWRITE_RULE(item, "an expression")
SQLREWRITE_RULE(type, "a type")
SQLREWRITE_RULE(collation, "a collation")
SQLREWRITE_RULE(query, "a query")
SQLREWRITE_RULE(subquery, "a query in parentheses")
SQLREWRITE_RULE(values, "VALUES")
SQLREWRITE_RULE(table, "a table name")
SQLREWRITE_RULE(source, "a table")
SQLREWRITE_RULE(from_item, "a table")
SQLREWRITE_RULE(column, "a column name")
SQLREWRITE_RULE(column_alias, "a column name")
SQLREWRITE_RULE(column_definition, "a column name")
SQLREWRITE_RULE(assignment, "a column name")
SQLREWRITE_RULE(merge_when, "WHEN")
SQLREWRITE_RULE(change, "INSERT, UPDATE, DELETE or MERGE")
SQLREWRITE_RULE(definition, "CREATE, ALTER or DROP")
SQLREWRITE_RULE(statement, "a statement")

template <Precedence Loosest>
bool read_operand_at(It& at, State& state, Ref& node) {
  return read_operand(at, state, Loosest, node);
}
template <Precedence Loosest>
constexpr Reader<read_operand_at<Loosest>, Ref> operand{"an expression"};
constexpr auto expression = operand<Precedence::Assignment>;
/// An expression that holds no comparison, IN or LIKE outside parentheses.
constexpr auto term = operand<Precedence::Other>;

constexpr Reader<read_name, Name> identifier{"a name"};
constexpr Reader<read_label, Name> any_name{"a name"};
constexpr Reader<read_alias, Name> alias{"an alias"};
constexpr Reader<read_path, Path> dotted_name{"a name"};
constexpr Reader<read_table_path, Path> table_path{"a table name"};
constexpr Reader<read_keyword, Ref> keyword{"a keyword"};
constexpr Reader<read_literal, Ref> literal{"a literal"};
constexpr Reader<read_parameter, Ref> parameter{"a parameter"};

/// A macro standing alone, where parentheses after it are its arguments only if they touch it.
bool read_lone_macro(It& at, State& state, Ref& node);
constexpr Reader<read_lone_macro, Ref> lone_macro{"a macro"};

bool read_star_modifiers(It& at, State& state, Star& star);

/// `( subject, ... )` into a list member.
template <auto Member, class Subject>
constexpr auto in_parens(const Subject& subject) {
  return t<LParen> > into<Member>(list(subject)) > t<RParen>;
}

/// `@WHERE(condition) body` and its kin: a macro in the place of a clause's keyword.
template <class Body>
struct ClauseMacro : Primitive<ClauseMacro<Body>, Ref> {
  std::string_view word;
  Body body;
  constexpr ClauseMacro(std::string_view macro_word, const Body& guarded) : word(macro_word), body(guarded) {}
  bool parse(It& at, It last, const Context& context, Unused /*target*/, Ref& value) const {
    State& state = state_of(context);
    if (at->id != MacroWord || at[1].id != LParen || !equal_ignoring_case(state.text(at), word)) return false;
    macro.parse(at, last, context, x3::unused, value);
    Macro guard = *as<Macro>(value);
    const std::uint32_t begin = value->span.begin;
    if (!body.parse(at, last, context, x3::unused, guard.body)) state.expected(at, label(body));
    value = state.make(guard, begin, at);
    return true;
  }
};

}  // namespace sqlrewrite::detail::grammar
