// The statements that give a user's types the definitions that the migrated columns need.
#include <fmt/core.h>

#include <algorithm>

#include <sqlrewrite/failure.hpp>
#include "schema/migration_writer.hpp"
#include "schema/user_types.hpp"

namespace sqlrewrite::detail {
namespace {

/// The types with a definition in `type`, each after those that it is made of.
void gather_defined(const DataType& type, std::vector<const DataType*>& found) {
  for (const TypedColumn& field : type.fields) gather_defined(field.type, found);
  if (type.definition == nullptr) return;
  gather_defined(type.definition->base, found);
  if (std::ranges::none_of(found, [&](const DataType* other) { return *other == type; })) found.push_back(&type);
}

std::string creation_of(const DataType& type, const Quoter& sql) {
  const Dialect& dialect = sql.dialect();
  const TypeDefinition& definition = *type.definition;
  const std::string name = type_text(type, dialect);
  if (definition.form == TypeDefinition::Form::Domain) {
    std::string text = fmt::format("CREATE DOMAIN {} AS {}", name, type_text(definition.base, dialect));
    if (!definition.base.collation.empty()) {
      text += " COLLATE " + print(sql.column(Name{definition.base.collation, true}), dialect);
    }
    if (!definition.default_value.empty()) text += " DEFAULT " + definition.default_value;
    for (const TypeDefinition::Rule& rule : definition.rules) {
      if (!rule.name.text.empty()) text += " CONSTRAINT " + print(sql.column(rule.name), dialect);
      text += " " + rule.text;
    }
    return text;
  }
  const bool is_enum = definition.form == TypeDefinition::Form::Enum;
  std::vector<Ref> parts;
  for (const TypedColumn& field : definition.base.fields) {
    const std::string& collation = field.type.collation;
    parts.push_back(is_enum ? sql.string(field.name.text)
                            : sql.arena().make(ColumnDef{
                                  .name = sql.name(field.name),
                                  .type = type_node(sql.arena(), field.type, dialect),
                                  .collation = collation.empty() ? nullptr : sql.column(Name{collation, true})}));
  }
  return fmt::format("CREATE TYPE {} AS {}{}", name, is_enum ? "ENUM " : "", print(sql.tuple(parts), dialect));
}

}  // namespace

std::vector<Ref> MigrationWriter::define_types() {
  std::vector<Ref> afterwards;
  if (engine_.named_types.create_if_missing.empty()) return afterwards;
  std::vector<const DataType*> had;
  std::vector<const DataType*> wanted;
  for (const ColumnFate& fate : fates_) {
    gather_defined(fate.old->type, had);
    if (!fate.retypes.empty()) gather_defined(fate.result.type, wanted);
  }
  for (const ColumnChange* change : adds_) gather_defined(change->to, wanted);
  for (const DataType* type : wanted) {
    if (type->definition->stored) continue;
    const auto old = std::ranges::find_if(had, [&](const DataType* t) { return are_namesakes(*t, *type, dialect_); });
    if (old == had.end()) {
      create_type(*type, {});
    } else if (only_gains_labels(**old, *type, dialect_)) {
      add_labels(**old, *type);
    } else {
      afterwards.insert(afterwards.begin(), replace_type(**old, *type));
    }
  }
  return afterwards;
}

void MigrationWriter::add_labels(const DataType& old, const DataType& type) {
  if (!is_defined_as(type, TypeDefinition::Form::Enum)) return;
  const std::vector<TypedColumn>& had = old.definition->base.fields;
  Ref name = type_node(sql_.arena(), type, dialect_);
  auto next = had.begin();
  for (const TypedColumn& label : type.definition->base.fields) {
    Ref text = sql_.string(label.name.text);
    if (next == had.end()) {
      statements_.push_back(sql_.clause(engine_.named_types.append_label, {name, text}));
    } else if (*next == label) {
      ++next;
    } else {
      statements_.push_back(sql_.clause(engine_.named_types.insert_label, {name, text, sql_.string(next->name.text)}));
    }
  }
}

void MigrationWriter::create_type(const DataType& type, std::span<const std::string> attachments) {
  if (is_defined_as(type, TypeDefinition::Form::Opaque)) return;
  std::string statements = creation_of(type, sql_) + ";";
  for (const std::string& attachment : attachments) statements += " " + attachment + ";";
  statements_.push_back(type_block(engine_.named_types.create_if_missing, type, statements));
}

/// Gives the statement that drops the old type, once the columns have left it.
Ref MigrationWriter::replace_type(const DataType& old, const DataType& type) {
  const auto is_its_type = [&](const ColumnFate& fate) { return innermost_element(fate.old->type) == old; };
  // A column that the migration leaves alone would stay behind with the old type.
  const auto stays_behind = [&](const ColumnFate& fate) {
    return is_its_type(fate) && fate.drop == nullptr && fate.retypes.empty();
  };
  if (is_defined_as(type, TypeDefinition::Form::Opaque) || std::ranges::none_of(fates_, is_its_type) ||
      std::ranges::any_of(fates_, stays_behind)) {
    fail({},
         fmt::format("{} needs the type {} defined anew, which no statement on the table can do",
                     table_label(before_.name), type_text(type, dialect_)),
         "give the new definition a name of its own");
  }
  statements_.push_back(type_block(engine_.named_types.set_aside_if_used, old, {}));
  create_type(type, old.definition->attachments);
  DataType aside = old;
  aside.name = work_name({old.name, true}, "old", dialect_).text;
  return type_block(engine_.named_types.drop_if_unused, aside, {});
}

Ref MigrationWriter::type_block(std::string_view block, const DataType& type, std::string_view statements) const {
  const auto literal = [&](std::string_view text) { return print(sql_.string(text), dialect_); };
  const std::string name = type_text(type, dialect_);
  const std::string text =
      fmt::format(fmt::runtime(block), fmt::arg("type", name), fmt::arg("name", literal(name)),
                  fmt::arg("statements", statements), fmt::arg("table", literal(print(table_, dialect_))),
                  fmt::arg("aside", print(sql_.column(work_name({type.name, true}, "old", dialect_)), dialect_)));
  return sql_.clause(dialect_.loading().blocks.run_text, {sql_.string(text)});
}

}  // namespace sqlrewrite::detail
