// The columns of tables, by name.
#pragma once

#include <sqlrewrite/data_type.hpp>
#include <sqlrewrite/dialect.hpp>

#include <functional>
#include <map>
#include <unordered_map>

namespace sqlrewrite {

/// `catalog.schema.table`, outermost part first.
using TableName = std::vector<OwnedName>;

struct CatalogTable {
  TableName name;
  std::vector<TypedColumn> columns;
  /// The dialect that the types are resolved in.
  const Dialect* dialect = nullptr;
  /// False if it may have further columns. One with no columns at all counts as such.
  bool complete = true;
  /// What identifies it in two versions of a project that spell its name differently, such as dbt's `unique_id`.
  std::string id;
  /// It was written down once, and the table may have gained columns since.
  bool may_be_outdated = false;
};

class Catalog {
 public:
  /// Replaces a table of the same name.
  void add(CatalogTable table);

  /// The table that `name` refers to: the one with that very name, else, of those that agree with it in all
  /// the parts that both have, the one that shares the most. Null if there is none, or more than one.
  const CatalogTable* find(Path name, const Dialect& dialect) const;

  /// In no particular order.
  void for_each(const std::function<void(const CatalogTable&)>& visit) const;
  bool empty() const { return by_key_.empty(); }

 private:
  /// A key is a name's parts from the last one back, so that the names which end alike lie together.
  std::multimap<std::string, CatalogTable> by_key_;
};

/// Adds the project's own tables to `known`, which has the last word on their columns.
Catalog with_declared_tables(Catalog known, const Catalog& declared, const Dialect& dialect);

}  // namespace sqlrewrite
