#include "project/ddl/type_statements.hpp"

#include <sqlrewrite/build.hpp>
#include <sqlrewrite/parse.hpp>
#include <sqlrewrite/tree.hpp>

#include <algorithm>

#include <sqlrewrite/project/definitions.hpp>
#include "facts/types.hpp"
#include "schema/user_types.hpp"
#include "text.hpp"

namespace sqlrewrite::project {
namespace {

using TypeForm = TypeDefinition::Form;

bool is_made_of(const DataType& type, const TypeDefinition& part) {
  if (type.definition != nullptr) return type.definition.get() == &part || is_made_of(type.definition->base, part);
  return std::ranges::any_of(type.fields, [&](const TypedColumn& field) { return is_made_of(field.type, part); });
}

TypedColumn label_called(std::string text) { return {{std::move(text), true}, {}}; }

bool accept_type_word(StatementCursor& words) { return words.accept("TYPE") || words.accept("DOMAIN"); }

}  // namespace

bool TypeStatements::read(std::string_view statement) {
  StatementCursor words(statement, dialect_, arena_);
  const std::string_view whole = words.rest();
  const bool creates = words.accept("CREATE OR REPLACE") || words.accept("CREATE");
  const bool alters = !creates && words.accept("ALTER");
  const bool attaches = !creates && !alters &&
                        (words.accept("COMMENT") || words.accept("GRANT") || words.accept("REVOKE")) &&
                        words.pass("ON");
  const bool is_domain = StatementCursor(words).accept("DOMAIN");
  if (!(creates || alters || attaches) || !accept_type_word(words)) return false;
  const bool if_missing = words.accept("IF NOT EXISTS");
  const DataType name = named(words.name());
  if (!detail::is_user_type(name, dialect_)) return true;

  const Entry* found = find(name);
  if (found != nullptr && creates && found->name != name) found = nullptr;
  if (found != nullptr ? if_missing : attaches) return true;
  if (found == nullptr) found = &entries_.emplace_back(Entry{name, std::make_shared<TypeDefinition>()});
  Entry& entry = entries_[static_cast<std::size_t>(found - entries_.data())];
  if (attaches || words.accept("OWNER TO")) {
    entry.definition->attachments.push_back(StatementCursor(whole, dialect_, arena_).tidy_rest());
    return true;
  }
  const std::string said = words.tidy_rest();
  TypeDefinition created;
  const bool understood = creates ? create(words, created, is_domain) : alter(words, entry);
  if (creates) entry = {name, std::make_shared<TypeDefinition>(std::move(created))};
  entry.said += said;
  if (!understood) *entry.definition = {.rules = {{{}, entry.said}}};
  entry.definition->stored = stored_;
  return true;
}

void TypeStatements::define(DataType& type) const {
  for (TypedColumn& field : type.fields) define(field.type);
  if (const Entry* entry = type.kind == TypeKind::Other ? find(type) : nullptr) type.definition = entry->definition;
}

void TypeStatements::rename(DataType& type) const {
  for (TypedColumn& field : type.fields) rename(field.type);
  if (type.definition == nullptr) return;
  for (const Entry& entry : entries_) {
    if (entry.definition != type.definition || detail::are_namesakes(entry.name, type, dialect_)) continue;
    type.name = entry.name.name;
    type.qualifier = entry.name.qualifier;
  }
}

DataType TypeStatements::named(Path name) const {
  return name.empty() ? DataType{} : resolve_type(arena_.make(Type{.user_type = name}), dialect_);
}

/// A name with no schema is that of the default one, before any other's.
const TypeStatements::Entry* TypeStatements::find(const DataType& name) const {
  const Entry* best = nullptr;
  for (const Entry& entry : entries_) {
    if (!detail::are_namesakes(entry.name, name, dialect_)) continue;
    if (entry.name.qualifier == name.qualifier) return &entry;
    if (best == nullptr || detail::equal_ignoring_case(entry.name.qualifier, "public")) best = &entry;
  }
  return best;
}

bool TypeStatements::create(StatementCursor& words, TypeDefinition& definition, bool is_domain) const {
  const bool has_meaning = words.accept("AS") || words.accept("FROM") || is_domain;
  // Where a column copies a type's definition, each type is another name for one of the engine's.
  const bool is_alias = dialect_.types().altering.named_types.create_if_missing.empty();
  if (is_domain || (is_alias && has_meaning)) {
    const std::vector<const ColumnDef*> value = columns("(v " + words.tidy_rest() + ")");
    if (value.size() != 1) return false;
    definition.form = TypeForm::Domain;
    definition.base = typed(*value[0]).type;
    return definition.base.known() && add_rules(words.tidy_rest(), definition);
  }
  if (words.accept("ENUM (")) {
    definition.form = TypeForm::Enum;
    definition.base = {TypeKind::Enum, "ENUM"};
    while (std::optional<std::string> label = words.string()) {
      definition.base.fields.push_back(label_called(std::move(*label)));
      words.accept(",");
    }
    return words.accept(")") && words.at_end();
  }
  if (!has_meaning || !words.rest().starts_with('(')) return false;
  definition.form = TypeForm::Composite;
  definition.base = {TypeKind::Struct, "STRUCT"};
  for (const ColumnDef* field : columns(words.tidy_rest())) definition.base.fields.push_back(typed(*field));
  return !definition.base.fields.empty();
}

bool TypeStatements::alter(StatementCursor& words, Entry& entry) const {
  TypeDefinition& definition = *entry.definition;
  const bool moves = words.accept("SET SCHEMA");
  if (moves || words.accept("RENAME TO")) {
    const Path name = words.name();
    if (name.size() == 1) (moves ? entry.name.qualifier : entry.name.name) = dialect_.name_key(name[0]);
    return name.size() == 1;
  }
  switch (definition.form) {
    case TypeForm::Enum: return alter_labels(words, definition.base.fields) && words.at_end();
    case TypeForm::Composite: return alter_fields(words, definition);
    case TypeForm::Domain: return alter_domain(words, definition);
    case TypeForm::Opaque: break;
  }
  return false;
}

bool TypeStatements::alter_labels(StatementCursor& words, std::vector<TypedColumn>& labels) const {
  const auto position = [&] { return std::ranges::find(labels, label_called(words.string().value_or(""))); };
  if (words.accept("RENAME VALUE")) {
    const auto label = position();
    const std::optional<std::string> text = words.accept("TO") ? words.string() : std::nullopt;
    if (label == labels.end() || !text) return false;
    *label = label_called(*text);
    return true;
  }
  if (!words.accept("ADD VALUE")) return false;
  words.accept("IF NOT EXISTS");
  const std::optional<std::string> text = words.string();
  const bool after = words.accept("AFTER");
  const bool is_placed = after || words.accept("BEFORE");
  const auto place = is_placed ? position() : labels.end();
  if (!text || (is_placed && place == labels.end())) return false;
  if (std::ranges::count(labels, label_called(*text)) == 0) labels.insert(place + (after ? 1 : 0), label_called(*text));
  return true;
}

bool TypeStatements::alter_fields(StatementCursor& words, TypeDefinition& definition) const {
  std::vector<TypedColumn>& fields = definition.base.fields;
  const auto take_field = [&] {
    const Path name = words.name();
    return std::ranges::find_if(
        fields, [&](const TypedColumn& field) { return name.size() == 1 && dialect_.same_name(field.name, name[0]); });
  };
  const auto take_column = [&](std::string_view start) {
    const std::vector<const ColumnDef*> column = columns(std::string(start) + words.tidy_rest() + ")");
    const TypedColumn field = column.size() == 1 ? typed(*column[0]) : TypedColumn{};
    return is_made_of(field.type, definition) ? TypedColumn{} : field;
  };
  if (words.accept("ADD ATTRIBUTE")) return fields.emplace_back(take_column("(")).type.known();
  const bool drops = words.accept("DROP ATTRIBUTE IF EXISTS") || words.accept("DROP ATTRIBUTE");
  const bool renames = !drops && words.accept("RENAME ATTRIBUTE");
  const auto field = drops || renames || words.accept("ALTER ATTRIBUTE") ? take_field() : fields.end();
  if (field == fields.end()) return false;
  if (drops) {
    fields.erase(field);
  } else if (renames) {
    const Path name = words.accept("TO") ? words.name() : Path{};
    if (name.size() != 1) return false;
    field->name = name[0];
  } else {
    field->type = words.pass("TYPE") ? take_column("(v ").type : DataType{};
    return field->type.known();
  }
  return words.at_end();
}

bool TypeStatements::alter_domain(StatementCursor& words, TypeDefinition& definition) const {
  using Rule = TypeDefinition::Rule;
  if (words.accept("SET") || words.accept("ADD")) return add_rules("INT " + words.tidy_rest(), definition);
  if (words.accept("DROP DEFAULT")) {
    definition.default_value.clear();
  } else if (words.accept("DROP NOT NULL")) {
    std::erase_if(definition.rules, [](const Rule& rule) { return rule.text == "NOT NULL"; });
  } else if (words.accept("DROP CONSTRAINT IF EXISTS") || words.accept("DROP CONSTRAINT")) {
    const Path name = words.name();
    const auto is_it = [&](const Rule& rule) { return name.size() == 1 && dialect_.same_name(rule.name, name[0]); };
    return std::erase_if(definition.rules, is_it) == 1;
  } else {
    return words.accept("VALIDATE CONSTRAINT");
  }
  return true;
}

/// Of a list in parentheses, as CREATE TABLE has; none if anything else is in it.
std::vector<const ColumnDef*> TypeStatements::columns(const std::string& list) const {
  const Result<Ref> statement =
      parse(Fragment::Statement, arena_.text("CREATE TABLE t " + list), dialect_, arena_, {.macros = MacroMode::Off});
  const auto* create = statement ? as<CreateTable>(*statement) : nullptr;
  if (create == nullptr || !std::ranges::all_of(create->elements, is<ColumnDef>)) return {};
  std::vector<const ColumnDef*> result;
  for (Ref element : create->elements) result.push_back(as<ColumnDef>(element));
  return result;
}

TypedColumn TypeStatements::typed(const ColumnDef& column) const {
  TypedColumn result{column.name, resolve_type(arena_.make(column), dialect_)};
  define(result.type);
  return result;
}

/// `text` is a type and what may follow it in a column's definition.
bool TypeStatements::add_rules(const std::string& text, TypeDefinition& definition) const {
  const std::vector<const ColumnDef*> value = columns("(v " + text + ")");
  if (value.size() != 1) return false;
  if (value[0]->default_value != nullptr) definition.default_value = print(value[0]->default_value, dialect_);
  if (value[0]->not_null) definition.rules.push_back({{}, "NOT NULL"});
  // Engines add parentheses when they print a rule.
  const auto plainly = [&](Ref node) {
    const auto* column = as<Column>(node);
    if (column != nullptr && detail::equal_ignoring_case(column->path.back().text, "VALUE")) {
      return Builder(arena_).keyword("VALUE");
    }
    const auto* tuple = as<Tuple>(node);
    return tuple != nullptr && tuple->items.size() == 1 ? tuple->items[0] : without_parens(node);
  };
  OwnedName name;
  for (Ref clause : value[0]->clauses) {
    const Refs parts = as<Clause>(clause)->parts;
    if (starts_with(clause, "CONSTRAINT")) {
      name = as<Column>(parts.back())->path.back();
    } else if (starts_with(clause, "CHECK")) {
      const std::string condition = print(rewrite(arena_, parts[1], plainly), dialect_);
      definition.rules.push_back({std::exchange(name, {}), "CHECK (" + condition + ")"});
    } else if (!starts_with(clause, "NULL")) {
      return false;
    }
  }
  return true;
}

DataType stored_type(const std::string& text, const std::string& definitions, const Dialect& dialect) {
  DataType type = text.empty() ? DataType{} : read_type(text, dialect).value.value_or(DataType{});
  if (definitions.empty()) return type;
  Arena arena;
  TypeStatements types(arena, dialect, true);
  for (StatementReader reader(definitions, dialect, {.macros = MacroMode::Off}); reader.next();) {
    types.read(std::string_view(definitions).substr(reader.span().begin, reader.span().end - reader.span().begin - 1));
  }
  types.define(type);
  return type;
}

}  // namespace sqlrewrite::project
