// The tables that a statement reads. Any Table in it counts, unless its place is known to be a target.
#include <sqlrewrite/build.hpp>
#include <sqlrewrite/graph.hpp>
#include <sqlrewrite/tree.hpp>

#include <algorithm>

#include "infer/table_names.hpp"

namespace sqlrewrite {
namespace {

/// Whether the Tables directly under the node are written, locked or no tables at all.
bool holds_targets(Ref node, Ref statement) {
  if (!is<Clause>(node))
    return is<Insert, Update, Delete, Merge, CreateTable, CreateView, Drop, AlterTable, RenameTable>(node);
  const auto starts = [&](std::string_view word) { return starts_with(node, word); };
  using Words = std::initializer_list<std::string_view>;
  if (node == statement) return std::ranges::none_of(Words{"TABLE", "DESCRIBE", "SUMMARIZE"}, starts);
  return std::ranges::any_of(Words{"INTO", "OUTPUT", "FOR", "NEXT", "EXEC", "EXECUTE", "MODEL", "CONNECTION"}, starts);
}

class TableSearch {
 public:
  explicit TableSearch(const Dialect& dialect) : dialect_(dialect), ctes_(dialect) {}

  void search(Ref root, Ref statement) {
    if (root == nullptr) return;
    walk(root, [&](Ref node) {
      if (is<Table>(node) && ctes_.find(node) == nullptr) add(node);
      const auto* query = as<Query>(node);
      const bool has_with = query != nullptr && !query->with.empty();
      if (!has_with && !holds_targets(node, statement)) return true;
      const auto search_rest = [&] {
        for_each_child(node, [&](Ref child) {
          if (has_with ? !is<Cte, Alias>(child) : !is<Table>(child)) search(child, statement);
        });
      };
      has_with ? ctes_.enter(
                     *query, [&](Ref item) { search(item, statement); }, search_rest)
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
  tables.search(statement, statement);
  return tables.take();
}

std::vector<Ref> tables_read(const Model& model) {
  TableSearch tables(*model.dialect);
  tables.search(model.query, model.query);
  for (Ref statement : model.statements_before) tables.search(statement, statement);
  for (Ref table : model.depends_on) tables.add(table);
  return tables.take();
}

bool reads_unknown_table(const Model& model) {
  bool found = false;
  if (model.query == nullptr) return found;
  walk(model.query, [&](Ref node) {
    const auto* source = as<Source>(node);
    found = found || (source != nullptr && detail::hides_table(source->relation, *model.dialect));
    return !found;
  });
  return found;
}

}  // namespace sqlrewrite
