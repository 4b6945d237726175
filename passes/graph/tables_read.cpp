// The tables that a statement reads. Any Table in it counts, unless its place is known to be a target.
#include <sqlrewrite/build.hpp>
#include <sqlrewrite/graph.hpp>
#include <sqlrewrite/tree.hpp>

#include "infer/table_names.hpp"

namespace sqlrewrite {
namespace {

/// Whether the Tables directly under the node are written, locked or no tables at all.
bool holds_targets(Ref node) {
  return is<Insert, Update, Delete, Merge, CreateTable, CreateView, Drop, AlterTable, RenameTable>(node) ||
         has_effect(node, ClauseEffect::ReadsNoTable);
}

class TableSearch {
 public:
  explicit TableSearch(const Dialect& dialect) : dialect_(dialect), ctes_(dialect) {}

  void search(Ref root) {
    walk(root, [&](Ref node) {
      if (is<Table>(node) && ctes_.find(node) == nullptr) add(node);
      const auto* query = as<Query>(node);
      const bool has_with = query != nullptr && !query->with.empty();
      if (!has_with && !holds_targets(node)) return true;
      const auto search_rest = [&] {
        for_each_child(node, [&](Ref child) {
          if (has_with ? !is<Cte, Alias>(child) : !is<Table>(child)) search(child);
        });
      };
      has_with ? ctes_.enter(
                     *query, [&](Ref item) { search(item); }, search_rest)
               : search_rest();
      return false;
    });
  }

  void add(Ref table) {
    if (seen_.insert(model_id(as<Table>(table)->path, dialect_)).second) tables_.push_back(table);
  }

  std::vector<Ref> take() { return std::move(tables_); }

 private:
  const Dialect& dialect_;
  detail::CteScope ctes_;
  std::unordered_set<std::string> seen_;
  std::vector<Ref> tables_;
};

}  // namespace

std::vector<Ref> tables_read(Ref statement, const Dialect& dialect) {
  TableSearch tables(dialect);
  tables.search(statement);
  return tables.take();
}

std::vector<Ref> tables_read(const Model& model) {
  TableSearch tables(*model.dialect);
  tables.search(model.query);
  for (Ref statement : model.statements_before) tables.search(statement);
  for (Ref table : model.depends_on) tables.add(table);
  return tables.take();
}

bool reads_unknown_table(const Model& model) {
  return contains(model.query, [&](Ref node) {
    return is<Source>(node) && detail::hides_table(as<Source>(node)->relation, *model.dialect);
  });
}

}  // namespace sqlrewrite
