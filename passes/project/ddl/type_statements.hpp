// A user's types, from the statements that create and alter them.
#pragma once

#include "project/ddl/statement_text.hpp"

namespace sqlrewrite::project {

class TypeStatements {
 public:
  /// `stored` says that the statements describe what the database has.
  TypeStatements(Arena& arena, const Dialect& dialect, bool stored)
      : arena_(arena), dialect_(dialect), stored_(stored) {}

  /// False if the statement is not about a type. A type of which something is not understood becomes opaque.
  bool read(std::string_view statement);

  /// Gives the user's types in `type` their definitions, which later statements go on to alter.
  void define(DataType& type) const;
  /// Gives them the names that they have after the last statement.
  void rename(DataType& type) const;

 private:
  struct Entry {
    DataType name;
    std::shared_ptr<TypeDefinition> definition;
    /// All that was said of it, less its name.
    std::string said;
  };

  DataType named(Path name) const;
  const Entry* find(const DataType& name) const;
  bool create(StatementCursor& words, TypeDefinition& definition, bool is_domain) const;
  bool alter(StatementCursor& words, Entry& entry) const;
  bool alter_labels(StatementCursor& words, std::vector<TypedColumn>& labels) const;
  bool alter_fields(StatementCursor& words, TypeDefinition& definition) const;
  bool alter_domain(StatementCursor& words, TypeDefinition& definition) const;
  std::vector<const ColumnDef*> columns(const std::string& list) const;
  TypedColumn typed(const ColumnDef& column) const;
  bool add_rules(const std::string& text, TypeDefinition& definition) const;

  Arena& arena_;
  const Dialect& dialect_;
  bool stored_;
  std::vector<Entry> entries_;
};

}  // namespace sqlrewrite::project
