// Short ways to make common nodes, and to look into them.
#pragma once

#include <sqlrewrite/arena.hpp>

#include <concepts>
#include <cstdint>
#include <functional>

namespace sqlrewrite {
namespace detail {
struct Template;
}

/// Makes nodes in an arena, copying every text that it is given.
class Builder {
 public:
  explicit Builder(Arena& arena) : arena_(&arena) {}
  Arena& arena() const { return *arena_; }

  Ref null() const;
  Ref boolean(bool value) const;
  Ref number(std::int64_t value) const;
  Ref string(std::string_view value) const;
  Ref keyword(std::string_view text) const;

  Name name(const Name& name) const;
  Ref column(const Name& name) const;
  Ref column(const Name& table, const Name& name) const;
  Ref table(Path path) const;
  Ref table(const Name& name) const;
  Ref alias(Ref value, const Name& name) const;
  Ref type(std::string_view name, std::initializer_list<Ref> arguments = {}) const;

  Ref call(std::string_view function, Refs arguments) const;
  Ref call(std::string_view function, std::initializer_list<Ref> arguments) const;
  Ref cast(Ref operand, Ref type) const;
  Ref binary(Ref left, BinaryOp op, Ref right) const;
  Ref negate(Ref condition) const;
  Ref is_null(Ref operand) const;
  Ref is_not_null(Ref operand) const;
  /// `CASE WHEN condition THEN result ELSE otherwise END`; `otherwise` may be null.
  Ref when(Ref condition, Ref result, Ref otherwise) const;

  /// The operands joined by `op`, skipping nulls; null if none is left.
  Ref chain(BinaryOp op, Refs operands) const;
  Ref chain(BinaryOp op, std::initializer_list<Ref> operands) const;

  Ref tuple(Refs items) const;
  Ref sequence(Refs items) const;
  /// An engine's own statement or clause: the words of `shape` as Keywords, with a node for each `{}`.
  ///
  ///     build.clause("EXCHANGE TABLES {} AND {}", {staged, table})
  Ref clause(std::string_view shape, std::initializer_list<Ref> nodes = {}, Place place = Place::Other,
             ClauseEffect effect = ClauseEffect::Unknown) const;
  Ref clause(const std::same_as<detail::Template> auto&, std::initializer_list<Ref> = {}) const = delete;

 private:
  Arena* arena_;
};

/// The node inside any Parens.
Ref without_parens(Ref node);

/// Whether the node is a Select, SetOperation, Values, Query or Subquery.
bool is_query(Ref node);

/// Whether `node` calls this unqualified function, in any letter case.
bool is_call(Ref node, std::string_view function);

/// Whether `node` is this Keyword, or a Clause whose first Keywords are these upper-case words, as in "FOR UPDATE".
bool starts_with(Ref node, std::string_view keywords);

/// Whether `node` is a Clause that is known to have this effect.
bool has_effect(Ref node, ClauseEffect effect);

/// Whether any node under `root`, itself included, matches; looking into subqueries only if `deep`.
bool contains(Ref root, const std::function<bool(Ref)>& matches, bool deep = true);

}  // namespace sqlrewrite
