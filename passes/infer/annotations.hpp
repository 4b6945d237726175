// What inference knows of the nodes of a statement, for the passes that rewrite it.
#pragma once

#include <sqlrewrite/infer.hpp>

#include "facts/scoping.hpp"

namespace sqlrewrite::detail {

/// One column that a star stands for.
struct StarColumn {
  /// The alias or table name to qualify it with. Empty if its source has none, or if USING merges it in a full join.
  Name qualifier;
  OwnedName name;
};

/// The columns that the FROM of a Select provides, as `*` would list them.
struct SelectInputs {
  std::vector<StarColumn> columns;
  bool complete = true;
};

/// What is known of the nodes of one statement. Valid as long as its tree is.
struct Annotations {
  /// Of expressions. One that is missing is Unknown.
  std::unordered_map<Ref, DataType> types;
  /// Of each Star in a select list whose columns are all known and named: those, before its own EXCLUDE, REPLACE and
  /// RENAME.
  std::unordered_map<Ref, std::vector<StarColumn>> stars;
  /// Of each Select and TableOperator.
  std::unordered_map<Ref, SelectInputs> inputs;
  /// Of each Column that is certain to mean an alias of its select list, and no source's column: that Alias.
  std::unordered_map<Ref, Ref> aliases;
  /// Of each query node whose columns are all known: those.
  std::unordered_map<Ref, std::vector<TypedColumn>> queries;

  const DataType& type_of(Ref expression) const;
};

/// What an engine that `names_items_implicitly` calls a select item that is no Column and has no alias.
Name implicit_name(Ref item);

/// What the engine calls a column of VALUES; empty if it gives no name.
std::string values_column(const Scoping& scoping, std::size_t index);

/// For a query, an expression, or any statement that holds them.
Annotations annotate(Ref statement, const Dialect& dialect, const Catalog& catalog = {});

}  // namespace sqlrewrite::detail
