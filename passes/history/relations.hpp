// The relations that a load computes. Each is defined once, and is a CTE of the statements that read it, or a work
// table.
#pragma once

#include "history/table.hpp"

namespace sqlrewrite::detail::history {

struct Storage {
  /// Computed once, where the engine has a place to keep it.
  bool staged = false;
  /// The columns that it is joined by. Where a join needs an index, it is staged with one on them.
  std::optional<RefList> joined_by;
};
inline const Storage staged{true};

/// To define a relation twice, or to read one that is not defined yet, is a `std::logic_error`.
class Relations {
 public:
  Relations(const HistoryTable& table, TableScript& script) : table_(table), script_(script) {}

  void define(std::string_view relation, Ref rows, const Storage& storage = {});
  void define(std::string_view relation, std::string_view text, Holes holes = {}, const Storage& storage = {}) {
    define(relation, table_.query(text, holes), storage);
  }
  /// Defines it as a table or view that is there already.
  void bind(std::string_view relation, Ref table) { add(relation, nullptr, table); }

  /// The statement with the relations that it reads. The model's table is read from `stand_in`, if that is given.
  Ref complete(Ref statement, Ref stand_in = nullptr) const;
  /// Refuses the load if the query has a row.
  void guard(std::string_view message, std::string_view text, Holes holes = {}, Code code = Code::Guard) {
    script_.guard(complete(table_.query(text, holes)), message, code);
  }
  void count(std::string_view text, Holes holes = {}) {
    script_.add(Role::Count, table_.sql.standard(complete(table_.query(text, holes))));
  }

 private:
  /// A CTE has `rows`, and any other a `table`.
  struct Relation {
    Name name;
    Ref rows;
    Ref table;
  };
  void add(std::string_view relation, Ref rows, Ref table);

  const HistoryTable& table_;
  TableScript& script_;
  std::vector<Relation> relations_;
};

}  // namespace sqlrewrite::detail::history
