// What each name in a statement means. Inference, lineage and translation go by the same answers.
#pragma once

#include <sqlrewrite/arena.hpp>
#include <sqlrewrite/catalog.hpp>
#include <sqlrewrite/diagnostic.hpp>

namespace sqlrewrite {

struct ScopeColumn {
  /// The alias or table name to qualify it with. Empty if its source has none, or if USING merges it in a full join.
  Name qualifier;
  OwnedName name;
};

/// What the FROM of a Select, or the input of a TableOperator, provides.
struct QueryScope {
  /// The nearest Select around it whose names it sees; null if there is none.
  Ref outer{};
  std::vector<Ref> sources;
  /// As `*` would list them.
  std::vector<ScopeColumn> columns;
  /// False if the sources may have further columns.
  bool complete = true;
};

/// What a Column or a Table refers to.
struct Referent {
  enum class Kind : std::uint8_t {
    Unknown,  ///< It is nowhere, or could be in several places.
    Column,   ///< `definition` is its Source; null for one that USING merges.
    Item,     ///< `definition` is a select item, or an expression in WITH.
    Cte,      ///< `definition` is the Cte.
    Table,    ///< A table or view of the database.
    Other,    ///< A lambda's parameter, a whole row, an array's element, or a word of the engine's such as `sysdate`.
  };
  Kind kind = Kind::Unknown;
  Ref definition{};
  /// For a column: what its source is called at this place. Empty if it has no name, or a nearer source has the same.
  Name qualifier;
  /// How many parts of the path name the column, with its table. The rest are fields.
  std::size_t length = 1;
};

/// Valid as long as the statement's tree is. A node inside syntax that is not understood may have no entry.
struct ResolvedNames {
  std::unordered_map<Ref, QueryScope> scopes;
  std::unordered_map<Ref, Referent> referents;
  /// References that are certain to fail, as in InferredColumns.
  Diagnostics errors;
  /// Holds the nodes that stand for short forms, such as the Select of `TABLE t`.
  std::shared_ptr<const Arena> implied;
};

ResolvedNames resolve_names(Ref statement, const Dialect& dialect, const Catalog& catalog = {});

/// The query with each column after its table's name, and a name for each subquery in FROM. It is an error if a
/// column's table is not known. Stars stay, and so do names in an engine's own Clauses and those that have no
/// qualifier.
Result<Ref> qualify_columns(Arena& arena, Ref query, const Dialect& dialect, const Catalog& catalog = {});

}  // namespace sqlrewrite
