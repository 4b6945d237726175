// The members of every node, listed once. Walking, rewriting, equality, hashing and JSON all follow from this list.
#pragma once

#include <sqlrewrite/node.hpp>

#include <boost/describe/class.hpp>
#include <boost/describe/members.hpp>

#define SQLREWRITE_NODES(NODE)                                                                                  \
  NODE(Literal, kind, text)                                                                                     \
  NODE(Column, path)                                                                                            \
  NODE(Star, qualifier, except, replace, rename, clauses, operand)                                              \
  NODE(Parameter, text)                                                                                         \
  NODE(Macro, name, called, braced, arguments, body)                                                            \
  NODE(Keyword, text)                                                                                           \
  NODE(Clause, parts, place, effect)                                                                            \
  NODE(Sequence, items)                                                                                         \
  NODE(Paren, operand)                                                                                          \
  NODE(Tuple, items)                                                                                            \
  NODE(Unary, op, operand, symbol)                                                                              \
  NODE(Binary, left, op, right, symbol)                                                                         \
  NODE(Is, operand, negated, value)                                                                             \
  NODE(Between, operand, negated, low, high, symmetric)                                                         \
  NODE(In, operand, negated, set, global)                                                                       \
  NODE(Like, operand, negated, op, pattern, escape)                                                             \
  NODE(Quantified, all, operand)                                                                                \
  NODE(Collate, operand, collation)                                                                             \
  NODE(Postfix, operand, clause)                                                                                \
  NODE(When, condition, result)                                                                                 \
  NODE(Case, subject, whens, otherwise)                                                                         \
  NODE(Cast, operand, type, safe, form, clauses)                                                                \
  NODE(Type, name, arguments, suffix, user_type, clauses)                                                       \
  NODE(Call, name, arguments, distinct, form, nulls, order_by, clauses, within_group, filter, over, parameters) \
  NODE(NamedArgument, name, value, symbol)                                                                      \
  NODE(Lambda, parameters, body, keyword)                                                                       \
  NODE(Extract, part, operand)                                                                                  \
  NODE(Trim, side, characters, operand)                                                                         \
  NODE(Interval, value, unit, rest)                                                                             \
  NODE(Array, items, keyword)                                                                                   \
  NODE(Entry, key, value)                                                                                       \
  NODE(Braces, entries, map)                                                                                    \
  NODE(Construct, type, values)                                                                                 \
  NODE(Comprehension, element, variables, source, condition)                                                    \
  NODE(Slice, from, to, step)                                                                                   \
  NODE(Subscript, operand, index)                                                                               \
  NODE(Field, operand, name, colon)                                                                             \
  NODE(Subquery, query)                                                                                         \
  NODE(Exists, query)                                                                                           \
  NODE(Alias, value, name, columns)                                                                             \
  NODE(Order, key, direction, nulls, clauses)                                                                   \
  NODE(FrameBound, kind, offset)                                                                                \
  NODE(Frame, unit, start, end, clauses)                                                                        \
  NODE(Window, partition_by, order_by, frame, base, bare)                                                       \
  NODE(Table, path)                                                                                             \
  NODE(Source, relation, alias, columns, lateral, ordinality, clauses)                                          \
  NODE(TableOperator, input, clause)                                                                            \
  NODE(Join, kind, source, on, using_columns, natural, modifiers, clauses)                                      \
  NODE(Joined, first, joins)                                                                                    \
  NODE(Grouping, kind, items)                                                                                   \
  NODE(NamedWindow, name, window)                                                                               \
  NODE(Limit, count, offset, percent, with_ties)                                                                \
  NODE(Select, items, from, where, group_by, having, windows, qualify, distinct, distinct_on, top, clauses)     \
  NODE(SetOperation, left, op, all, right, by_name, kept, columns)                                              \
  NODE(Values, rows)                                                                                            \
  NODE(Cte, name, query, columns, materialized, clauses)                                                        \
  NODE(Query, with, body, order_by, limit, recursive, clauses)                                                  \
  NODE(ColumnDef, name, type, not_null, default_value, collation, comment, clauses, parents)                    \
  NODE(CreateTable, table, elements, query, if_not_exists, replace, temporary, modifiers, clauses)              \
  NODE(CreateView, table, query, columns, if_not_exists, replace, modifiers, clauses)                           \
  NODE(CreateSchema, name, if_not_exists)                                                                       \
  NODE(Drop, kind, objects, if_exists, cascade)                                                                 \
  NODE(AddColumn, column, if_not_exists)                                                                        \
  NODE(DropColumn, column, if_exists)                                                                           \
  NODE(RenameColumn, column, to)                                                                                \
  NODE(RetypeColumn, column, using_value)                                                                       \
  NODE(RenameTable, to)                                                                                         \
  NODE(AlterTable, table, actions, if_exists, only)                                                             \
  NODE(Insert, table, columns, query, overwrite, clauses)                                                       \
  NODE(Assignment, column, value)                                                                               \
  NODE(Update, target, assignments, from, where, clauses)                                                       \
  NODE(Delete, target, where, using_sources, clauses)                                                           \
  NODE(MergeWhen, match, condition, action, assignments, columns, values)                                       \
  NODE(Merge, target, source, on, whens, clauses)                                                               \
  NODE(Transaction, step, clauses)                                                                              \
  NODE(Property, name, value)                                                                                   \
  NODE(Block, name, properties)                                                                                 \
  NODE(Jinja, kind, text)

namespace sqlrewrite {

#define SQLREWRITE_DESCRIBE(Kind, ...) BOOST_DESCRIBE_STRUCT(Kind, (), (__VA_ARGS__))
SQLREWRITE_NODES(SQLREWRITE_DESCRIBE)
#undef SQLREWRITE_DESCRIBE

namespace detail {

template <template <class...> class List, class... Member, class Visit>
void for_each_described(List<Member...> /*members*/, Visit& visit) {
  (visit(Member::name, Member::pointer), ...);
}

/// Calls `visit(name, member_pointer)` for each member of a node's struct.
template <class Kind, class Visit>
void for_each_member(Visit visit) {
  for_each_described(boost::describe::describe_members<Kind, boost::describe::mod_public>(), visit);
}

/// Appends the node's children that are not null, in the order of its struct.
void append_children(Ref node, std::vector<Ref>& children);

}  // namespace detail
}  // namespace sqlrewrite
