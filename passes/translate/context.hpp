// What every step of a translation has at hand, and small questions about trees that several of them ask.
#pragma once

#include <sqlrewrite/catalog.hpp>
#include <sqlrewrite/quote.hpp>
#include <sqlrewrite/tree.hpp>

#include <optional>
#include <unordered_set>

#include "facts/syntax.hpp"
#include "facts/translation.hpp"
#include "facts/types.hpp"
#include "facts/typing.hpp"
#include "infer/aggregates.hpp"
#include "infer/annotations.hpp"
#include "infer/table_names.hpp"

namespace sqlrewrite::detail::translation {

/// The hint for whatever fails for want of a table's columns.
inline constexpr std::string_view schema_hint = "give the tables' columns with --schema";

class Context {
 public:
  Context(Arena& nodes, Ref tree, const Dialect& source_dialect, const Dialect& target_dialect, const Catalog& tables,
          Diagnostics& warnings);

  Arena& arena;
  const Dialect& from;
  const Dialect& to;
  const Translation& source;
  const Translation& target;
  const Scoping& source_scoping;
  const Scoping& target_scoping;
  const Catalog& catalog;
  /// Reads templates in the target's dialect.
  const Quoter sql;
  /// Where the bare names begin that mean a column, though an alias has the same name.
  std::unordered_set<std::uint32_t> shadowed_columns;

  bool has(Ability ability) const { return target.has(ability); }
  bool lacks(Ability ability) const { return !has(ability); }
  bool has_limit() const { return to.syntax().limit_form != LimitForm::Top; }
  bool times_become_text() const { return to.types().times_as_text; }

  template <class Kind>
  Ref make(const Kind& kind, Span span = {}) const {
    return arena.make(kind, span);
  }
  /// The node with another value for one of its members.
  template <class Kind, class Member>
  Ref with(Ref node, Member Kind::*member, const std::type_identity_t<Member>& value) const {
    Kind changed = *as<Kind>(node);
    changed.*member = value;
    return make(changed, node->span);
  }
  Ref rewrite(Ref root, const std::function<Ref(Ref)>& change) const {
    return sqlrewrite::rewrite(arena, root, change);
  }

  /// What the names of a tree in the source's dialect mean. Valid until it is asked about another tree.
  const Annotations& names_in(Ref tree);

  /// A name such as `_q1` that the tree does not use.
  Name fresh(std::string_view stem);

  /// "QUALIFY cannot be translated to postgres: ...", at the node's place.
  [[noreturn]] void refuse(Ref node, std::string_view construct, std::string_view reason = {},
                           std::string_view hint = {}) const;
  /// Once for each message.
  void warn(Ref node, std::string message, std::string_view hint = {});

 private:
  Ref tree_;
  Ref resolved_{};
  Annotations names_;
  Diagnostics& warnings_;
  std::unordered_set<std::string> taken_;
  bool taken_is_filled_ = false;
};

/// The span of the node, or of the first one below it that has one.
Span place_of(Ref node);

/// A Literal, perhaps signed or in parentheses.
bool is_constant(Ref node);
/// The name that every engine gives a select item: its alias, or a column's own. Else empty.
Name item_name(Ref item);
/// The name that qualifies the columns of a Source or Table; empty if it has none.
Name source_name(Ref source);
/// The Sources of a FROM list, with joins and parentheses taken apart.
std::vector<Ref> sources_of(Refs from);
/// The Select that names a query's columns; null for VALUES.
const Select* first_select(Ref query);

/// A Join with USING or NATURAL.
bool merges_columns(Ref node);
/// Whether a bound of the frame is some distance from the current row.
bool has_offset(const Frame& frame);

bool is_comparison(BinaryOp op);
/// A condition by its form, such as `a < b` or `NOT x`.
bool is_predicate(Ref node);
/// A call of a window function that goes by order alone and has no frame, such as RANK or LAG.
bool is_ranking(Ref node);
/// Whether two evaluations may differ, as with RANDOM().
bool is_volatile(Ref expression);

std::vector<Ref> to_vector(Refs nodes);

}  // namespace sqlrewrite::detail::translation
