// What the name of a table means. The resolver and `tables_read` share these rules.
#pragma once

#include <sqlrewrite/dialect.hpp>

#include <unordered_map>
#include <unordered_set>

#include "inspect.hpp"

namespace sqlrewrite::detail {

/// Whether two dotted names agree in all the last parts that both have: `t` and `a.t` do, `a.t` and `b.t` do not.
bool end_alike(Path a, Path b, const Dialect& dialect);

/// The Table whose columns a relation has: the `t` of `t`, `ONLY t`, `STREAM(t)` or `IDENTIFIER('t')`. Else null.
Ref named_table(Ref relation);

/// Whether the relation reads some table whose name the text does not give, as `IDENTIFIER($name)` does.
bool hides_table(Ref relation, const Dialect& dialect);

/// The name of the table that a Table is, or that a Source reads directly; else empty.
inline Path table_path(Ref node) {
  return member_of(is<Source>(node) ? as<Source>(node)->relation : node, &Table::path);
}

/// The Sources of a FROM list, with joins and parentheses taken apart.
std::vector<Ref> sources_of(Refs from);

/// The tables that an UPDATE, DELETE or MERGE writes or joins, whose columns its expressions may use.
std::vector<Ref> statement_sources(Ref node);

/// The first node under `root`, itself included, that matches; else null.
Ref find_node(Ref root, const std::function<bool(Ref)>& matches);

/// Hands out names such as `_q1` that a tree does not use.
class FreshNames {
 public:
  FreshNames(Arena& arena, Ref tree) : arena_(arena), unread_(tree) {}
  Name next(std::string_view stem);

 private:
  Arena& arena_;
  Ref unread_;
  std::unordered_set<std::string> taken_;
};

/// The CTEs that are in scope at one point of a walk through a statement.
class CteScope {
 public:
  explicit CteScope(const Dialect& dialect) : dialect_(dialect) {}

  /// Calls `define` for each entry of the query's WITH and then `body`, each with the CTEs in scope that it sees.
  void enter(const Query& query, const std::function<void(Ref)>& define, const std::function<void()>& body);

  /// The Cte that a Table means; null for a table of the database.
  Ref find(Ref table);

 private:
  struct Entry {
    Ref cte{};
    /// While it is being defined, only these Tables may mean it. They are listed on first need.
    bool is_open = false;
    bool may_recurse = false;
    std::optional<std::unordered_set<Ref>> recursive_reads;
  };

  const Dialect& dialect_;
  /// By `name_key`, innermost last.
  std::unordered_map<std::string, std::vector<Entry>> by_name_;
};

}  // namespace sqlrewrite::detail
