

#include "print/printer.hpp"

namespace sqlrewrite::detail {

void Printer::use_ddl_quotes() {
  if (syntax_.ddl_name_quote != 0) name_quote_ = syntax_.ddl_name_quote;
}

void Printer::column_name(const ColumnDef& column) {
  path(column.parents);
  text_if(!column.parents.empty(), ".");
  name(column.name);
}

void Printer::write(const ColumnDef& column) {
  column_name(column);
  optional(column.name.empty() ? "" : " ", column.type);
  collation(column.collation);
  // In `CONSTRAINT d DEFAULT 0` the name belongs to the default.
  Ref default_name = nullptr;
  for (const Ref clause : column.default_value != nullptr ? column.clauses : Refs()) {
    if (clause->span.begin >= column.default_value->span.begin) break;
    default_name = starts_with(clause, "CONSTRAINT") && as<Clause>(clause)->parts.size() == 2 ? clause : nullptr;
  }
  // What generates a value stands before NOT NULL and COMMENT, and other clauses after them.
  const auto clauses = [&](bool generating) {
    for (const Ref clause : column.clauses) {
      const bool generates = starts_with(clause, "GENERATED") || starts_with(clause, "AS") ||
                             starts_with(clause, "MATERIALIZED") || starts_with(clause, "ALIAS");
      if (generates == generating && clause != default_name) optional(" ", clause);
    }
  };
  clauses(true);
  text_if(column.not_null && !syntax_.has(Feature::DefaultBeforeNotNull), " NOT NULL");
  if (column.default_value != nullptr) {
    optional(" ", default_name);
    text(" DEFAULT ");
    operand(column.default_value, Precedence::Range);
  }
  text_if(column.not_null && syntax_.has(Feature::DefaultBeforeNotNull), " NOT NULL");
  optional(" COMMENT ", column.comment);
  clauses(false);
}

void Printer::write(const CreateTable& create) {
  if (create.query == nullptr) use_ddl_quotes();
  text(create.replace ? "CREATE OR REPLACE" : "CREATE");
  text_if(create.temporary, " TEMPORARY");
  spaced(create.modifiers);
  optional(create.if_not_exists ? " TABLE IF NOT EXISTS " : " TABLE ", create.table);
  clauses_at(create.clauses, Place::BeforeAlias, false);
  if (!create.elements.empty()) bracketed(" (", create.elements, ")", true);
  clauses_at(create.clauses, Place::Other, !create.elements.empty());
  if (create.query == nullptr) return;
  text(" AS");
  on_line(create.query);
  clauses_at(create.clauses, Place::AfterLimit, true);
}

void Printer::write(const CreateView& create) {
  text(create.replace ? "CREATE " : "CREATE");
  text_if(create.replace, syntax_.replace_view);
  spaced(create.modifiers);
  optional(create.if_not_exists ? " VIEW IF NOT EXISTS " : " VIEW ", create.table);
  if (!create.columns.empty()) bracketed(" (", create.columns, ")");
  clauses_at(create.clauses, Place::Other, false);
  text(" AS");
  on_line(create.query);
  clauses_at(create.clauses, Place::AfterLimit, true);
}

void Printer::write(const CreateSchema& create) {
  use_ddl_quotes();
  text(create.if_not_exists ? "CREATE SCHEMA IF NOT EXISTS " : "CREATE SCHEMA ");
  path(create.name);
}

void Printer::write(const Drop& drop) {
  if (drop.kind != ObjectKind::View) use_ddl_quotes();
  text(spelling(drop.kind, {"DROP TABLE ", "DROP VIEW ", "DROP MATERIALIZED VIEW ", "DROP SCHEMA ", "DROP INDEX "}));
  text_if(drop.if_exists, "IF EXISTS ");
  inline_list(drop.objects);
  text_if(drop.cascade, " CASCADE");
}

void Printer::write(const AddColumn& add) {
  text(syntax_.add_column);
  optional(add.if_not_exists ? "IF NOT EXISTS " : "", add.column);
  text_if(syntax_.add_column.ends_with('('), ")");
}

void Printer::write(const DropColumn& drop) {
  text(drop.if_exists ? "DROP COLUMN IF EXISTS " : "DROP COLUMN ");
  path(drop.column);
}

void Printer::write(const RenameColumn& rename) {
  text("RENAME COLUMN ");
  path(rename.column);
  text(" TO ");
  name(rename.to);
}

void Printer::write(const RetypeColumn& retype) {
  const RetypeForm form = syntax_.retype_form;
  text(spelling(form, {"ALTER COLUMN ", "ALTER COLUMN ", "ALTER COLUMN ", "MODIFY COLUMN ", "CHANGE COLUMN "}));
  const auto* column = as<ColumnDef>(retype.column);
  if (column != nullptr && (form == RetypeForm::Type || form == RetypeForm::SetDataType)) {
    column_name(*column);
    text(form == RetypeForm::Type ? " TYPE " : " SET DATA TYPE ");
    write(ColumnDef{.type = column->type, .collation = column->collation});
  } else {
    if (column != nullptr && form == RetypeForm::Change) column_name(*column);
    optional(form == RetypeForm::Change ? " " : "", retype.column);
  }
  optional(" USING ", retype.using_value);
}

void Printer::write(const RenameTable& rename) { optional("RENAME TO ", rename.to); }

void Printer::write(const AlterTable& alter) {
  use_ddl_quotes();
  text(alter.if_exists ? "ALTER TABLE IF EXISTS " : "ALTER TABLE ");
  optional(alter.only ? "ONLY " : "", alter.table);
  if (alter.actions.size() == 1) return optional(" ", alter.actions.front());
  // T-SQL says ADD or DROP COLUMN once.
  const auto is_plain_drop = [](Ref action) { return is<DropColumn>(action) && !as<DropColumn>(action)->if_exists; };
  if (syntax_.retype_form == RetypeForm::Restate && !alter.actions.empty() &&
      (std::ranges::all_of(alter.actions, is<AddColumn>) || std::ranges::all_of(alter.actions, is_plain_drop))) {
    optional(" ", alter.actions.front());
    for (const Ref action : alter.actions.subspan(1)) {
      text(", ");
      is<AddColumn>(action) ? node(as<AddColumn>(action)->column) : path(as<DropColumn>(action)->column);
    }
    return;
  }
  indented([&] { lines(alter.actions, " "); });
}

void Printer::verb(std::string_view word, Refs clauses) {
  text(word);
  clauses_at(clauses, Place::AfterVerb, false);
}

void Printer::write(const Insert& insert) {
  verb("INSERT", insert.clauses);
  optional(insert.overwrite ? syntax_.insert_overwrite : " INTO ", insert.table);
  // `PARTITION (...)`, `WITH (hints)` and an alias stand before the columns, and the other clauses of that place after.
  const auto leading = std::ranges::find_if(insert.clauses, [](Ref clause) {
    return starts_with(clause, "PARTITION") || starts_with(clause, "WITH") || starts_with(clause, "AS");
  });
  const bool leads = leading != insert.clauses.end() && as<Clause>(*leading)->place != Place::AfterVerb;
  if (leads) optional(" ", *leading);
  std::vector<Ref> clauses(insert.clauses.begin(), insert.clauses.end());
  if (leads) std::erase(clauses, *leading);
  if (!insert.columns.empty()) bracketed(" (", insert.columns, ")");
  clauses_at(clauses, Place::BeforeAlias, false);
  inserted_rows_ = insert.query;
  on_line(insert.query);
  clauses_at(clauses, Place::Other, true);
}

void Printer::write(const Assignment& assignment) {
  node(assignment.column);
  optional(" = ", assignment.value);
}

void Printer::write(const Update& update) {
  verb("UPDATE", update.clauses);
  optional(" ", update.target);
  section("SET", update.assignments);
  clauses_at(update.clauses, Place::BeforeSources, true);
  section("FROM", update.from);
  section("WHERE", update.where);
  clauses_at(update.clauses, Place::Other, true);
}

void Printer::write(const Delete& removal) {
  verb("DELETE", removal.clauses);
  optional(syntax_.delete_using == "FROM" && !removal.using_sources.empty() ? " " : " FROM ", removal.target);
  clauses_at(removal.clauses, Place::BeforeSources, true);
  section(syntax_.delete_using, removal.using_sources);
  section("WHERE", removal.where);
  clauses_at(removal.clauses, Place::Other, true);
}

void Printer::write(const MergeWhen& when) {
  text(spelling(when.match, {"WHEN MATCHED", "WHEN NOT MATCHED", "WHEN NOT MATCHED BY SOURCE"}));
  optional(" AND ", when.condition);
  text(spelling(when.action, {" THEN UPDATE", " THEN INSERT", " THEN DELETE", " THEN DO NOTHING"}));
  indented([&] {
    section("SET", when.assignments);
    if (!when.columns.empty()) bracketed(" (", when.columns, ")");
    if (when.values.empty()) return;
    if (is<Star, Keyword>(when.values.front()) && when.columns.empty()) return optional(" ", when.values.front());
    line(when.values.front());
    bracketed("VALUES (", when.values, ")");
  });
}

void Printer::write(const Merge& merge) {
  verb("MERGE", merge.clauses);
  optional(" INTO ", merge.target);
  on_line(merge.source, "USING ");
  section("ON", merge.on);
  for (const Ref when : merge.whens) on_line(when);
  clauses_at(merge.clauses, Place::Other, true);
}

void Printer::write(const Transaction& transaction) {
  text(spelling(transaction.step, {syntax_.begin, "COMMIT", "ROLLBACK"}));
  spaced(transaction.clauses);
}

void Printer::write(const Property& property) {
  name(property.name, true);
  const auto* list = as<Tuple>(property.value);
  if (list == nullptr || list->items.empty() || !is<MergeWhen>(list->items.front()))
    return optional(" ", property.value);
  text(" (");
  indented([&] {
    for (const Ref& when : list->items) {
      line(when, &when == list->items.data() ? "" : " ");
      node(when);
    }
  });
  closing_line(list->items.back());
  text(")");
}

void Printer::write(const Block& block) {
  name(block.name, true);
  if (!block.properties.empty()) bracketed(" (", block.properties, ")", true);
}

void Printer::write(const Jinja& jinja) {
  text(jinja.kind == JinjaKind::Query ? "JINJA_QUERY_BEGIN;" : "JINJA_STATEMENT_BEGIN;");
  text(jinja.text);
  text("JINJA_END");
}

}  // namespace sqlrewrite::detail
