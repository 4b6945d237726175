// What the name of a table means. The resolver and `tables_read` share these rules.
#pragma once

#include <sqlrewrite/dialect.hpp>
#include <sqlrewrite/node.hpp>

#include <functional>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace sqlrewrite::detail {

/// Whether two dotted names agree in all the last parts that both have: `t` and `a.t` do, `a.t` and `b.t` do not.
bool end_alike(Path a, Path b, const Dialect& dialect);

/// The Table whose columns a relation has: the `t` of `t`, `ONLY t`, `STREAM(t)` or `IDENTIFIER('t')`. Else null.
Ref named_table(Ref relation);

/// Whether the relation reads some table whose name the text does not give, as `IDENTIFIER($name)` does.
bool hides_table(Ref relation, const Dialect& dialect);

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
