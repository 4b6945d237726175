#include "project/ddl/attachment_statements.hpp"

#include <algorithm>

#include "schema/columns.hpp"

namespace sqlrewrite::project {
namespace {

class AttachmentReader {
 public:
  AttachmentReader(std::string_view text, Ref definition, const DumpedTables& tables, const Dialect& dialect,
                   Arena& arena)
      : words_(text, dialect, arena), start_(words_), definition_(definition), tables_(tables), dialect_(dialect) {}

  bool read() {
    if (words_.accept("COMMENT ON")) {
      comment();
    } else if (words_.accept("GRANT") || words_.accept("REVOKE") || words_.accept("DENY")) {
      grant();
    } else if (accept_policy()) {
      words_.accept("IF NOT EXISTS");
      const Path name = words_.name();
      if (words_.pass("ON")) attach_to_each("policy " + detail::table_label({name.begin(), name.end()}), {});
    } else {
      return false;
    }
    return true;
  }

  void setting() {
    for (const std::string_view words : {"ALTER TABLE", "IF EXISTS", "ONLY"}) words_.accept(words);
    TableSchema* table = take_table();
    if (table == nullptr) return;
    const std::string action = words_.tidy_rest();
    Dependent dependent{Dependent::Kind::Other, {action}, {}, definition_};
    if (words_.accept("ALTER COLUMN") || words_.accept("ALTER") || words_.accept("MODIFY COLUMN")) {
      const Path column = words_.name();
      dependent.columns.assign(column.begin(), column.end());
    } else if (words_.accept("ADD") || words_.pass("ADD")) {
      const std::vector<std::string_view> words = words_in(words_.rest());
      dependent.columns = columns_among(*table, std::span(words).first(find_word(words, {"REFERENCES"})));
      if (has_word(words, {"CONSTRAINT"})) dependent.kind = Dependent::Kind::Constraint;
    }
    table->dependents.push_back(std::move(dependent));
  }

 private:
  bool accept_policy() {
    if (words_.accept("ATTACH RLS POLICY") || words_.accept("ATTACH MASKING POLICY")) return true;
    if (!words_.accept("CREATE OR REPLACE") && !words_.accept("CREATE")) return false;
    return words_.accept("POLICY") || words_.accept("ROW ACCESS POLICY");
  }

  TableSchema* take_table() {
    const Path name = words_.name();
    return name.empty() ? nullptr : tables_.find(name);
  }

  void attach(TableSchema* table, std::string label, std::vector<OwnedName> columns) const {
    if (table == nullptr) return;
    table->dependents.push_back({Dependent::Kind::Other, {std::move(label)}, std::move(columns), definition_});
  }

  /// To the tables that are listed next. It uses the columns in parentheses, in `before` or after the list.
  void attach_to_each(const std::string& label, std::string_view before) {
    words_.accept("TABLE");
    words_.accept("OBJECT : :");
    std::vector<TableSchema*> listed{take_table()};
    while (words_.accept(",")) listed.push_back(take_table());
    std::vector<std::string_view> names;
    for (const std::string_view text : {before, words_.rest()}) {
      const std::size_t open = std::min(text.find('('), text.size());
      const std::vector<std::string_view> inside = words_in(text.substr(open, text.rfind(')') - open));
      names.insert(names.end(), inside.begin(), inside.end());
    }
    for (TableSchema* table : listed) {
      if (table != nullptr) attach(table, label, columns_among(*table, names));
    }
  }

  void grant() {
    const std::string_view privileges = words_.rest();
    if (!words_.pass("ON")) return;
    const std::string label = start_.tidy_rest();
    if (!words_.accept("ALL TABLES IN SCHEMA")) {
      return attach_to_each(label, privileges.substr(0, privileges.size() - words_.rest().size()));
    }
    // To repeat it would reach the schema's other tables too.
    definition_ = nullptr;
    const Path schema = words_.name();
    for (TableSchema& table : tables_.all) {
      const std::size_t parts = table.name.size();
      if (parts == 1 || schema.empty() || dialect_.same_name(table.name[parts - 2], schema.back())) {
        attach(&table, label, {});
      }
    }
  }

  void comment() {
    if (words_.accept("TABLE")) return attach(take_table(), "the table's comment", {});
    const bool on_column = words_.accept("COLUMN");
    const bool on_index = !on_column && words_.accept("INDEX");
    if (!on_column && !on_index && !words_.accept("CONSTRAINT") && !words_.accept("TRIGGER") &&
        !words_.accept("POLICY"))
      return;
    const Path name = words_.name();
    if (name.empty()) return;
    const std::string label = "the comment on " + std::string(name.back().text);
    if (on_column) {
      return attach(name.size() > 1 ? tables_.find(name.first(name.size() - 1)) : nullptr, label, {name.back()});
    }
    // The comment on an object goes where that goes.
    const TableSchema* stated = words_.accept("ON") ? take_table() : nullptr;
    for (TableSchema& table : tables_.all) {
      if (!on_index && &table != stated) continue;
      const auto object = std::ranges::find_if(table.dependents, [&](const Dependent& dependent) {
        return dialect_.same_name(Name{dependent.name.back().text}, Name{name.back().text});
      });
      const bool is_known = object != table.dependents.end();
      if (is_known || !on_index) attach(&table, label, is_known ? object->columns : std::vector<OwnedName>{});
    }
  }

  StatementCursor words_;
  StatementCursor start_;
  Ref definition_;
  const DumpedTables& tables_;
  const Dialect& dialect_;
};

}  // namespace

bool read_attachment(std::string_view text, const DumpedTables& tables, const Dialect& dialect, Arena& arena) {
  return AttachmentReader(text, arena.make(Keyword{text}), tables, dialect, arena).read();
}

void read_table_setting(std::string_view text, Ref definition, const DumpedTables& tables, const Dialect& dialect,
                        Arena& arena) {
  AttachmentReader(text, definition, tables, dialect, arena).setting();
}

}  // namespace sqlrewrite::project
