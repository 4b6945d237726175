// Tables, and what depends on them, from the statements of a dump. Statements of other kinds are passed over unparsed.
#include <sqlrewrite/build.hpp>
#include <sqlrewrite/graph.hpp>
#include <sqlrewrite/infer.hpp>
#include <sqlrewrite/parse.hpp>
#include <sqlrewrite/tree.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include <sqlrewrite/failure.hpp>
#include <sqlrewrite/project/definitions.hpp>
#include <sqlrewrite/project/files.hpp>
#include "facts/syntax.hpp"
#include "facts/types.hpp"
#include "project/ddl/attachment_statements.hpp"
#include "project/ddl/type_statements.hpp"
#include "schema/columns.hpp"
#include "text.hpp"

namespace sqlrewrite::project {
namespace {

using detail::columns_named_in;
using detail::equal_ignoring_case;

bool has_keyword(Ref clause, std::initializer_list<std::string_view> wanted) {
  const auto* words = as<Clause>(clause);
  return words != nullptr && std::any_of(words->parts.begin(), words->parts.end(), [&](Ref part) {
           return std::any_of(wanted.begin(), wanted.end(),
                              [&](std::string_view word) { return starts_with(part, word); });
         });
}

bool agree(Path a, const TableName& b, const Dialect& dialect) {
  for (std::size_t i = 1; i <= std::min(a.size(), b.size()); ++i) {
    if (!dialect.same_name(a[a.size() - i], b[b.size() - i])) return false;
  }
  return true;
}

class DdlReader {
 public:
  DdlReader(Arena& arena, const std::shared_ptr<const SourceFile>& file, const Dialect& dialect)
      : arena_(arena), dialect_(dialect), types_(arena, dialect, false) {
    std::string text = without_client_text(file->text);
    file_ = text == file->text ? file : std::make_shared<const SourceFile>(SourceFile{file->path, std::move(text)});
  }

  Definitions read() {
    const std::string_view script = arena_.text(file_->text);
    for (StatementReader reader(script, dialect_, {.macros = MacroMode::Off}); reader.next();) {
      const Span span = reader.span();
      std::string_view text = script.substr(span.begin, span.end - span.begin);
      if (text.ends_with(';')) text.remove_suffix(1);
      if (types_.read(text) || read_attachment(text, tables(), dialect_, arena_)) continue;
      if (reader.starts_with("CREATE")) {
        read_create(reader, text);
      } else if (reader.starts_with("ALTER TABLE")) {
        read_alter(reader, text);
      }
    }
    for (const auto& [view, text] : views_)
      view != nullptr ? attach_view(*view) : attach_text(Dependent::Kind::View, text, nullptr);
    for (TableSchema& table : result_.tables) {
      for (TableColumn& column : table.columns) types_.rename(column.type);
    }
    attribute(result_.warnings, file_);
    return std::move(result_);
  }

 private:
  DumpedTables tables() {
    return {result_.tables, [this](Path name) { return find_table(name); }};
  }

  DataType type_of(Ref definition) const {
    DataType type = resolve_type(definition, dialect_);
    types_.define(type);
    return type;
  }

  Ref parsed(StatementReader& reader) {
    Result<Ref> statement = reader.parse(arena_);
    if (statement) return *statement;
    const Diagnostic& error = statement.diagnostics.front();
    fail_in(file_, error.span, error.message, error.hint);
  }

  void read_create(StatementReader& reader, std::string_view text) {
    const std::vector<std::string_view> words = words_in(text, 16);
    const std::size_t at =
        find_word(words, {"TABLE", "VIEW", "INDEX", "TRIGGER", "FUNCTION", "PROCEDURE", "TYPE", "SCHEMA", "DATABASE",
                          "PUBLICATION", "STREAM", "POLICY", "RULE", "TASK", "PIPE", "SEQUENCE"});
    const std::string object = at < words.size() ? detail::upper(words[at]) : "";
    if (object == "TABLE" && !has_word(std::span(words).first(at), {"VIRTUAL"})) {
      const bool is_function = at + 1 < words.size() && equal_ignoring_case(words[at + 1], "FUNCTION");
      // A foreign table stores nothing here, and its options are its wrapper's own.
      const bool is_unread = reader.starts_with("CREATE FOREIGN") && !reader.parse(arena_);
      if (!is_function && !is_unread) create_table(parsed(reader));
      return;
    }
    if (object != "VIEW" && object != "INDEX" && object != "TRIGGER") return;
    if (object == "TRIGGER") return read_trigger(reader, text);
    const Result<Ref> statement = reader.parse(arena_);
    if (object == "VIEW") {
      // Redshift's late-binding views depend on nothing.
      if (detail::upper(text).find("WITH NO SCHEMA BINDING") != std::string::npos) return;
      views_.emplace_back(statement ? as<CreateView>(*statement) : nullptr, text);
      return;
    }
    // What does not parse is still the engine's own text for putting the object back.
    Ref definition = statement ? *statement : arena_.make(Keyword{text});
    attach_text(Dependent::Kind::Index, text, definition);
  }

  /// A trigger's body may be several statements, between BEGIN and END.
  void read_trigger(StatementReader& reader, std::string_view text) {
    const std::vector<std::string_view> words = words_in(text);
    if (has_word(words, {"BEGIN"}) && dialect_.types().altering.triggers_have_bodies) {
      const std::uint32_t begin = reader.span().begin;
      while (!reader.starts_with("END")) {
        if (!reader.next()) fail_in(file_, {begin, begin + 1}, "the trigger has no END");
      }
      text = {text.data(), reader.span().begin - begin + std::string_view("END").size()};
    }
    attach_text(Dependent::Kind::Trigger, text, arena_.make(Keyword{text}));
  }

  void create_table(Ref statement) {
    const auto* create = as<CreateTable>(statement);
    const auto* name = create != nullptr ? as<Table>(create->table) : nullptr;
    if (name == nullptr) fail_in(file_, statement->span, "expected a table's name and columns");
    // SQLite lists its own tables with the user's.
    const std::string_view reserved = dialect_.syntax().system_table_prefix;
    if (!reserved.empty() && name->path.back().text.starts_with(reserved)) return;
    TableSchema table{.name = {name->path.begin(), name->path.end()}, .definition = statement};
    for (Ref clause : create->clauses) inherit(table, clause);
    for (Ref element : create->elements) is<ColumnDef>(element) ? add_column(table, element) : inherit(table, element);
    for (Ref clause : create->clauses) read_option(table, clause);
    for (Ref element : create->elements) {
      if (!is<ColumnDef>(element)) add_constraint(table, element);
    }
    if (table.columns.empty() && create->query != nullptr) {
      const InferredColumns inferred = infer_columns(create->query, dialect_, catalog_);
      if (!inferred.complete()) fail_in(file_, statement->span, inferred.gaps[0].reason.message);
      for (const InferredColumn& column : inferred.columns) table.columns.push_back({column.name, column.type});
      table.definition = nullptr;
    }
    if (table.columns.empty()) {
      result_.warnings.push_back(
          {Severity::Warning, "the table lists no columns, and is passed over", create->table->span});
      return;
    }
    check_names(table, statement);
    publish(table);
    const auto [position, is_new] = positions_.emplace(model_id(name->path, dialect_), result_.tables.size());
    if (is_new) {
      by_last_name_.emplace(detail::lower(name->path.back().text), position->second);
      result_.tables.push_back(std::move(table));
    } else if (!create->if_not_exists) {
      result_.tables[position->second] = std::move(table);
    }
  }

  void check_names(const TableSchema& table, Ref statement) const {
    const detail::ColumnIndex index = detail::index_columns(table.columns, dialect_);
    for (std::size_t i = 0; index.size() != table.columns.size() && i < table.columns.size(); ++i) {
      const TableColumn& column = table.columns[i];
      if (index.at(dialect_.name_key(column.name)) == i) continue;
      fail_in(file_, (column.definition != nullptr ? column.definition : statement)->span,
              fmt::format("{} has two columns called {}", detail::table_label(table.name), column.name.text));
    }
  }

  void publish(const TableSchema& table) {
    CatalogTable entry{table.name, {}, &dialect_};
    for (const TableColumn& column : table.columns) entry.columns.push_back({column.name, column.type});
    catalog_.add(std::move(entry));
  }

  void add_column(TableSchema& table, Ref definition) const {
    const ColumnDef& column = *as<ColumnDef>(definition);
    if (inherited_ > 0) {
      std::erase_if(table.columns, [&](const TableColumn& c) { return dialect_.same_name(c.name, column.name); });
    }
    table.columns.push_back({column.name, type_of(definition), definition});
    for (Ref clause : column.clauses) {
      if (has_keyword(clause, {"SORTKEY", "DISTKEY"})) table.clustered_by.push_back(column_node(column.name));
      if (!has_keyword(clause, {"PRIMARY", "UNIQUE", "REFERENCES", "CHECK"})) continue;
      table.dependents.push_back({Dependent::Kind::Constraint, {print(clause, dialect_)}, {column.name}});
    }
  }

  Ref column_node(const Name& name) const { return Builder(arena_).column(name); }

  /// `INHERITS (parent)`, `LIKE other` and `PARTITION OF parent` bring that table's columns.
  void inherit(TableSchema& table, Ref clause) {
    if (table.columns.empty()) inherited_ = 0;
    if (!starts_with(clause, "INHERITS") && !starts_with(clause, "LIKE") && !starts_with(clause, "PARTITION OF"))
      return;
    walk(clause, [&](Ref node) {
      const auto* named = as<Table>(node);
      if (named == nullptr) return true;
      const TableSchema* parent = find_table(named->path);
      if (parent == nullptr) fail_in(file_, clause->span, "this table's columns are not defined before it");
      table.columns.insert(table.columns.end(), parent->columns.begin(), parent->columns.end());
      ++inherited_;
      return false;
    });
  }

  void read_option(TableSchema& table, Ref clause) {
    const auto* option = as<Clause>(clause);
    if (option == nullptr) return;
    const bool partitions = starts_with(clause, "PARTITION BY") || starts_with(clause, "PARTITIONED BY");
    if (partitions || has_keyword(clause, {"CLUSTER", "CLUSTERED", "SORTKEY", "DISTKEY", "ORDER", "PRIMARY"})) {
      std::vector<Ref>& keys = partitions ? table.partitioned_by : table.clustered_by;
      for (Ref part : option->parts) add_keys(table, part, keys);
    }
    if (starts_with(clause, "WITH")) read_partitioning_property(table, print(clause, dialect_));
    if (has_keyword(clause, {"CHARSET", "CHARACTER"})) {
      const std::string charset = detail::lower(std::string(words_in(print(option->parts.back(), dialect_)).at(0)));
      for (TableColumn& column : table.columns) {
        if (is_text(column.type.kind) && column.type.qualifier.empty()) column.type.qualifier = charset;
      }
    }
  }

  /// Trino names the columns in strings: `partitioning = ARRAY['day', 'bucket(id, 4)']`.
  void read_partitioning_property(TableSchema& table, std::string properties) const {
    const std::size_t start = std::min(properties.find("partitioning ="), properties.find("partitioned_by ="));
    const std::size_t open = properties.find('[', start);
    if (open == std::string::npos) return;
    properties = properties.substr(open + 1, properties.find(']', open) - open - 1);
    std::replace(properties.begin(), properties.end(), '\'', ' ');
    for (const OwnedName& column : columns_among(table, words_in(properties)))
      table.partitioned_by.push_back(column_node(column));
  }

  void add_keys(TableSchema& table, Ref part, std::vector<Ref>& keys) {
    const auto* clause = as<Clause>(part);
    if (clause != nullptr && clause->parts.size() > 1 && is<Column>(clause->parts[0]) && is<Type>(clause->parts[1])) {
      // Hive's form defines the column there.
      add_column(table, arena_.make(ColumnDef{as<Column>(clause->parts[0])->path.back(), clause->parts[1]}));
      keys.push_back(clause->parts[0]);
    } else if (is<Tuple, Sequence, Paren, Clause>(part) || is_call(part, "LINEAR")) {
      for_each_child(part, [&](Ref item) { add_keys(table, item, keys); });
    } else if (!columns_named_in(part).empty()) {
      keys.push_back(part);
    }
  }

  void add_constraint(TableSchema& table, Ref clause, Ref statement = nullptr) const {
    const std::string text = print(clause, dialect_);
    const std::vector<std::string_view> words = words_in(text);
    const bool named = words.size() > 1 && has_word(std::span(words).first(1), {"CONSTRAINT", "KEY", "INDEX"});
    const std::size_t open = text.find('(');
    const std::string rest = open != std::string::npos ? text.substr(open) : text;
    const std::vector<std::string_view> inside = words_in(rest);
    std::vector<OwnedName> columns = columns_among(table, std::span(inside).first(find_word(inside, {"REFERENCES"})));
    if (columns.empty() && statement == nullptr) return;
    table.dependents.push_back(
        {Dependent::Kind::Constraint, {named ? std::string(words[1]) : text}, std::move(columns), statement});
  }

  TableSchema* find_table(Path name) {
    if (const auto exact = positions_.find(model_id(name, dialect_)); exact != positions_.end()) {
      return &result_.tables[exact->second];
    }
    for (auto [it, end] = by_last_name_.equal_range(detail::lower(name.back().text)); it != end; ++it) {
      if (agree(name, result_.tables[it->second].name, dialect_)) return &result_.tables[it->second];
    }
    return nullptr;
  }

  void read_alter(StatementReader& reader, std::string_view text) {
    const Result<Ref> statement = reader.parse(arena_);
    if (!statement) {
      // Only a statement that may change the columns has to be understood.
      const std::vector<std::string_view> words = words_in(text);
      const bool harmless = has_word(words, {"CONSTRAINT", "OWNER", "GENERATED", "ATTACH", "POLICY", "TAG", "FOR"}) ||
                            !has_word(words, {"ADD", "DROP", "RENAME", "MODIFY", "CHANGE", "TYPE"});
      if (!harmless) parsed(reader);
      return read_table_setting(text, arena_.make(Keyword{text}), tables(), dialect_, arena_);
    }
    const auto* alter = as<AlterTable>(*statement);
    const auto* name = alter != nullptr ? as<Table>(alter->table) : nullptr;
    TableSchema* table = name != nullptr ? find_table(name->path) : nullptr;
    if (table == nullptr) return;
    inherited_ = 0;
    for (Ref action : alter->actions) apply(*table, alter->table, action);
    check_names(*table, *statement);
    publish(*table);
  }

  void apply(TableSchema& table, Ref name, Ref action) {
    const auto find = [&](const Name& wanted) {
      return std::find_if(table.columns.begin(), table.columns.end(),
                          [&](const TableColumn& column) { return dialect_.same_name(column.name, wanted); });
    };
    const auto existing = [&](const Name& wanted) {
      const auto column = find(wanted);
      if (column == table.columns.end())
        fail_in(file_, action->span, fmt::format("there is no column {}", wanted.text));
      return column;
    };
    if (const auto* add = as<AddColumn>(action)) {
      if (!add->if_not_exists || find(as<ColumnDef>(add->column)->name) == table.columns.end())
        add_column(table, add->column);
    } else if (const auto* drop = as<DropColumn>(action)) {
      if (!drop->if_exists || find(drop->column[0]) != table.columns.end())
        table.columns.erase(existing(drop->column[0]));
    } else if (const auto* rename = as<RenameColumn>(action)) {
      existing(rename->column[0])->name = rename->to;
      for (Dependent& dependent : table.dependents) {
        const auto is_old = [&](const OwnedName& used) { return dialect_.same_name(used, rename->column[0]); };
        std::ranges::replace_if(dependent.columns, is_old, OwnedName(rename->to));
      }
    } else if (const auto* retype = as<RetypeColumn>(action)) {
      retype_column(*existing(as<ColumnDef>(retype->column)->name), retype->column);
    } else if (starts_with(action, "ADD")) {
      const Refs parts = as<Clause>(action)->parts.subspan(1);
      add_constraint(table, arena_.make(Clause{parts}), arena_.make(AlterTable{name, arena_.list({action})}));
    } else if (is<Clause>(action)) {
      const std::vector<OwnedName> named = columns_named_in(action);
      const auto column = starts_with(action, "ALTER") && !named.empty() ? find(named[0]) : table.columns.end();
      if (column != table.columns.end() && set_attribute(*column, action)) return;
      Ref statement = arena_.make(AlterTable{name, arena_.list({action})});
      read_table_setting(arena_.text(print(statement, dialect_)), statement, tables(), dialect_, arena_);
    }
  }

  void retype_column(TableColumn& column, Ref definition) const {
    column.type = type_of(definition);
    const auto* old = as<ColumnDef>(column.definition);
    if (old == nullptr) return;
    const detail::Altering& engine = dialect_.types().altering;
    const ColumnDef& stated = *as<ColumnDef>(definition);
    ColumnDef changed = engine.restates_column() ? stated : *old;
    changed.type = stated.type;
    changed.collation = stated.collation;
    if (engine.restates_not_null()) changed.not_null = stated.not_null;
    column.definition = arena_.make(changed);
  }

  /// A dump may state a column's default, NOT NULL or comment apart from it.
  bool set_attribute(TableColumn& column, Ref action) const {
    const auto* old = as<ColumnDef>(column.definition);
    if (old == nullptr) return false;
    ColumnDef changed = *old;
    Ref last = as<Clause>(action)->parts.back();
    const bool sets = has_keyword(action, {"SET"});
    if (has_keyword(action, {"DEFAULT"})) {
      changed.default_value = sets ? last : nullptr;
    } else if (has_keyword(action, {"NOT"})) {
      changed.not_null = sets;
    } else if (has_keyword(action, {"COMMENT"})) {
      changed.comment = last;
    } else {
      return false;
    }
    column.definition = arena_.make(changed);
    return true;
  }

  /// For an index, a trigger, or a view that does not parse: it uses the columns whose names are among its words.
  void attach_text(Dependent::Kind kind, std::string_view text, Ref definition) {
    const std::vector<std::string_view> words = words_in(text);
    const bool is_view = kind == Dependent::Kind::View;
    const std::size_t start = find_word(words, {is_view ? "AS" : "ON"});
    std::size_t name = find_word(words, {"VIEW", "INDEX", "TRIGGER"}) + 1;
    if (name < start && equal_ignoring_case(words[name], "IF")) name += 3;
    if (name >= words.size()) return;
    if (name + 1 < start && *(words[name + 1].data() - 1) == '.') ++name;
    // An index or trigger is on the table that follows ON, past ONLY and the schema.
    const std::size_t end = is_view ? words.size() : std::min(words.size(), start + 5);
    for (std::size_t i = start + 1; i < end; ++i) {
      const std::string_view between(words[i - 1].data() + words[i - 1].size(), words[i].data());
      const bool qualified = between.find('.') != std::string_view::npos;
      const std::string_view after =
          text.substr(static_cast<std::size_t>(words[i].data() - text.data()) + words[i].size(), 2);
      if (after.find('.') != std::string_view::npos) continue;
      for (auto [it, last] = by_last_name_.equal_range(detail::lower(words[i])); it != last; ++it) {
        TableSchema& table = result_.tables[it->second];
        const std::size_t parts = table.name.size();
        if (qualified && parts > 1 && !equal_ignoring_case(table.name[parts - 2].text, words[i - 1])) continue;
        const auto used = std::span(words).subspan(is_view ? start : i + 1);
        table.dependents.push_back({kind, {std::string(words[name])}, columns_among(table, used), definition});
      }
      if (!is_view && !equal_ignoring_case(words[i], "ONLY")) return;
    }
  }

  void attach_view(const CreateView& view) {
    const auto* name = as<Table>(view.table);
    if (name == nullptr) return;
    const TableName view_name(name->path.begin(), name->path.end());
    std::unordered_map<TableSchema*, std::vector<Name>> aliases;
    std::vector<Ref> uses;
    walk(view.query, [&](Ref node) {
      const auto* source = as<Source>(node);
      const auto* read = source != nullptr ? as<Table>(source->relation) : nullptr;
      if (TableSchema* table = read != nullptr ? find_table(read->path) : nullptr) {
        aliases[table].push_back(source->alias.empty() ? read->path.back() : source->alias);
      }
      if (is<Column>(node)) uses.push_back(node);
      if (const auto* select = as<Select>(node)) {
        std::copy_if(select->items.begin(), select->items.end(), std::back_inserter(uses), is<Star>);
      }
      return true;
    });
    for (const auto& [table, names] : aliases) {
      Dependent dependent{Dependent::Kind::View, view_name};
      for (Ref use : uses) add_used_columns(*table, names, use, dependent.columns);
      table->dependents.push_back(std::move(dependent));
    }
    const InferredColumns inferred = infer_columns(view.query, dialect_, catalog_);
    CatalogTable entry{view_name, inferred.typed(), &dialect_, inferred.complete()};
    if (!entry.complete && !view.columns.empty()) entry.columns.clear();
    entry.columns.resize(std::max(entry.columns.size(), view.columns.size()));
    for (std::size_t i = 0; i < view.columns.size(); ++i) entry.columns[i].name = as<ColumnDef>(view.columns[i])->name;
    catalog_.add(entry);
    result_.views.push_back(std::move(entry));
  }

  void add_used_columns(const TableSchema& table, const std::vector<Name>& aliases, Ref use,
                        std::vector<OwnedName>& used) const {
    const auto is_ours = [&](const Name& qualifier) {
      return std::any_of(aliases.begin(), aliases.end(),
                         [&](const Name& a) { return dialect_.same_name(a, qualifier); });
    };
    if (const auto* star = as<Star>(use)) {
      // Unless the engine binds a view to its columns, a star follows the table.
      if (dialect_.types().altering.views_block != detail::Blocking::AnyChange) return;
      if (!star->qualifier.empty() && !is_ours(star->qualifier.back())) return;
      for (const TableColumn& column : table.columns) used.push_back(column.name);
      return;
    }
    const Path path = as<Column>(use)->path;
    const auto qualifier = std::find_if(path.begin(), path.end() - 1, is_ours);
    used.emplace_back(qualifier != path.end() - 1 ? *(qualifier + 1) : path.front());
  }

  Arena& arena_;
  const Dialect& dialect_;
  TypeStatements types_;
  std::shared_ptr<const SourceFile> file_;
  Definitions result_;
  Catalog catalog_;
  std::unordered_map<std::string, std::size_t> positions_;
  std::unordered_multimap<std::string, std::size_t> by_last_name_;
  /// They are read last, since a dump may list a view before its tables.
  std::vector<std::pair<const CreateView*, std::string_view>> views_;
  /// How many tables the one being read takes columns from.
  int inherited_ = 0;
};

}  // namespace

Definitions read_ddl(Arena& arena, const std::shared_ptr<const SourceFile>& file, const Dialect& dialect) {
  return DdlReader(arena, file, dialect).read();
}

}  // namespace sqlrewrite::project
