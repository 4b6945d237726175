// Tables from the rows of `information_schema.columns`, whose columns differ a little from engine to engine.
#include <sqlrewrite/build.hpp>
#include <sqlrewrite/parse.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <map>

#include <sqlrewrite/project/definitions.hpp>
#include <sqlrewrite/project/files.hpp>
#include "facts/types.hpp"
#include "project/io/csv.hpp"
#include "schema/columns.hpp"
#include "text.hpp"
#include "types/rows.hpp"

namespace sqlrewrite::project {
namespace {

/// A column of the dump, under any of the names that engines give it.
class DumpField {
 public:
  DumpField(const CsvTable& csv, std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) {
      std::string words(name);
      std::replace(words.begin(), words.end(), '_', ' ');
      if (!index_) index_ = csv.column(name);
      if (!index_) index_ = csv.column(words);
    }
  }

  bool present() const { return index_.has_value(); }
  Span span(const CsvRow& row) const { return row[*index_].span; }

  /// The text as it is, for a field that is never NULL.
  std::string_view raw(const CsvRow& row) const { return index_ ? std::string_view(row[*index_].text) : ""; }

  /// Without spaces around it; empty for NULL, however the client wrote that.
  std::string_view text(const CsvRow& row) const {
    std::string_view value = raw(row);
    while (value.starts_with(' ')) value.remove_prefix(1);
    while (value.ends_with(' ')) value.remove_suffix(1);
    for (const std::string_view null : {"NULL", "\\N", "[NULL]", "(null)"}) {
      if (detail::equal_ignoring_case(value, null)) return {};
    }
    return value;
  }

  /// A name: exactly as it is if it was quoted.
  std::string name(const CsvRow& row) const {
    if (!index_) return {};
    const std::string& value = row[*index_].text;
    const std::size_t first = value.find_first_not_of(' ');
    if (first == std::string::npos) return {};
    return row[*index_].quoted ? value : value.substr(first, value.find_last_not_of(' ') + 1 - first);
  }

 private:
  std::optional<std::size_t> index_;
};

/// The file with any lines above its header emptied, as a report's title.
std::shared_ptr<const SourceFile> without_title(const std::shared_ptr<const SourceFile>& file) {
  constexpr std::size_t longest_title = 4096;
  const std::size_t header = detail::lower(file->text.substr(0, longest_title)).find("column_name");
  const std::size_t end = header == std::string::npos ? header : file->text.find_last_of("\r\n", header);
  if (end == std::string::npos || file->text.starts_with("sep=")) return file;
  SourceFile rest{file->path,
                  std::string(static_cast<std::size_t>(std::count(
                                  file->text.begin(), file->text.begin() + static_cast<std::ptrdiff_t>(end) + 1, '\n')),
                              '\n')};
  rest.text.append(file->text, end + 1);
  return std::make_shared<const SourceFile>(std::move(rest));
}

class DumpReader {
 public:
  DumpReader(Arena& arena, const std::shared_ptr<const SourceFile>& file, const Dialect& dialect)
      : arena_(arena), dialect_(dialect), file_(without_title(file)), csv_(read_csv(file_)) {}

  Definitions read() {
    if (!name_.present() || !type_.present()) {
      fail_in(file_, csv_.header.front().span,
              fmt::format("expected a column called {}", name_.present() ? "data_type" : "column_name"),
              "the file should hold the rows of information_schema.columns, under a header");
    }
    const bool one_catalog = std::all_of(csv_.rows.begin(), csv_.rows.end(), [&](const CsvRow& row) {
      return catalog_.text(row) == catalog_.text(csv_.rows.front());
    });
    std::map<std::vector<std::string>, std::vector<const CsvRow*>> tables;
    for (const CsvRow& row : csv_.rows) {
      // The header again, where several exports were joined.
      if (name_.name(row) == name_.name(csv_.header) && type_.text(row) == type_.text(csv_.header)) continue;
      if (table_.present() && table_.name(row).empty()) fail_in(file_, table_.span(row), "expected a table's name");
      std::vector<std::string> name{one_catalog ? "" : catalog_.name(row), std::string(schema_.text(row)),
                                    table_.name(row)};
      if (!table_.present())
        name.back() = dialect_.stored_name(Name{std::filesystem::path(file_->path).stem().string()});
      std::erase(name, "");
      tables[std::move(name)].push_back(&row);
    }
    for (auto& [name, rows] : tables) add_table(name, rows);
    return std::move(result_);
  }

 private:
  void add_table(const std::vector<std::string>& name, std::vector<const CsvRow*>& rows) {
    std::stable_sort(rows.begin(), rows.end(),
                     [&](const CsvRow* a, const CsvRow* b) { return number(position_, *a) < number(position_, *b); });
    TableSchema table{.lists_all_dependents = false};
    for (const std::string& part : name) table.name.push_back(catalog_name(part, dialect_));
    detail::ColumnIndex seen;
    for (const CsvRow* row : rows) {
      if (name_.name(*row).empty()) fail_in(file_, name_.span(*row), "expected a column's name");
      TableColumn column{catalog_name(name_.name(*row), dialect_), type_of(*row)};
      const auto [earlier, is_new] = seen.emplace(dialect_.name_key(column.name), table.columns.size());
      if (!is_new && table.columns[earlier->second].type == column.type) continue;
      if (!is_new) {
        fail_in(file_, name_.span(*row),
                fmt::format("{} has two columns called {}", detail::table_label(table.name), column.name.text));
      }
      column.definition = definition_of(*row, column);
      Ref key = Builder(arena_).column(column.name);
      if (is_yes(partitions_, *row) || !partition_index_.text(*row).empty()) table.partitioned_by.push_back(key);
      if (is_yes(sorts_, *row) || !cluster_index_.text(*row).empty()) table.clustered_by.push_back(key);
      if (!key_.text(*row).empty()) table.dependents.push_back({Dependent::Kind::Constraint, {{"KEY"}}, {column.name}});
      table.columns.push_back(std::move(column));
    }
    result_.tables.push_back(std::move(table));
  }

  static bool is_yes(const DumpField& field, const CsvRow& row) {
    const std::string value = detail::upper(field.text(row));
    return value == "YES" || value == "TRUE" || value == "1";
  }

  /// Spreadsheets and data frames write 10 as `10.0`, and 16777216 as `16,777,216`.
  std::optional<std::int64_t> number(const DumpField& field, const CsvRow& row) const {
    std::string text(field.text(row));
    if (text.empty() || detail::is_listed(text, "None|NaN|NA|N/A|#N/A|-", '|')) return {};
    if (text.ends_with(".0") || text.ends_with(",0")) text.resize(text.size() - 2);
    std::erase_if(text, [](char c) { return c == ',' || c == ' '; });
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size()) {
      fail_in(file_, field.span(row), "expected a whole number",
              "write it in digits alone; a spreadsheet may have rounded it, so export the file again");
    }
    return value;
  }

  DataType type_of(const CsvRow& row) {
    std::string text(type_.text(row));
    // PostgreSQL names an array's element, after an underscore, and a user's type in a column of their own.
    const std::string_view element = udt_.text(row);
    if (text == "USER-DEFINED")
      text = element.empty() ? "" : print(std::vector<Name>{catalog_name(std::string(element), dialect_)}, dialect_);
    if (text == "ARRAY" && dialect_.types().loose_arrays)
      text = element.empty() ? "" : std::string(element.substr(1)) + "[]";
    if (text.empty()) return {};
    Result<DataType> type = read_type(text, dialect_);
    if (!type) {
      fail_in(file_, type_.span(row), fmt::format("'{}' is no type of {}", text, dialect_.name),
              "name the engine that the dump is from, with --from");
    }
    if (text.find('(') == std::string::npos) apply_sizes(row, *type);
    // PostgreSQL gives an interval's fields with its digits: `DAY TO SECOND(2)`.
    const std::string_view fields = interval_.text(row);
    if (type->kind == TypeKind::Interval && !fields.empty()) type->qualifier = fields.substr(0, fields.find('('));
    if (is_text(type->kind)) {
      if (dialect_.types().altering.restates_column()) type->qualifier = detail::lower(charset_.text(row));
      type->collation = collation_.text(row);
    }
    return std::move(*type);
  }

  void apply_sizes(const CsvRow& row, DataType& type) {
    const detail::TypeFacts* facts = detail::facts_of(type, dialect_);
    const bool is_decimal = facts != nullptr && facts->parameters == detail::TypeParameters::SizeAndScale;
    if (facts == nullptr || (facts->parameters != detail::TypeParameters::Size && !is_decimal)) return;
    const bool is_length = is_text(type.kind) || type.kind == TypeKind::Binary || type.kind == TypeKind::Bit;
    const DumpField& field = is_decimal ? precision_ : is_length ? length_ : time_digits_;
    if (!field.present() && (is_decimal || is_length) && !warned_ && !type_is_whole_) {
      warned_ = true;
      result_.warnings.push_back({Severity::Warning, "the dump gives no length or precision, so the default is assumed",
                                  type_.span(row),
                                  "add character_maximum_length, numeric_precision and numeric_scale to it", file_});
    }
    const std::optional<std::int64_t> size = number(field, row);
    if (!size) return;
    // SQL Server writes MAX as -1.
    type.size = *size < 0 ? std::nullopt : size;
    if (is_decimal) type.scale = number(scale_, row).value_or(0);
  }

  Ref definition_of(const CsvRow& row, const TableColumn& column) {
    if (!nullable_.present()) return nullptr;
    const Builder build(arena_);
    ColumnDef definition{build.name(column.name), type_node(arena_, column.type, dialect_)};
    definition.not_null = !nullable_.text(row).empty() && !is_yes(nullable_, row);
    const std::string extra = detail::upper(extra_.text(row));
    definition.default_value = default_of(row, column.type, extra.find("DEFAULT_GENERATED") != std::string::npos);
    if (dialect_.types().altering.restates_column() && !comment_.text(row).empty()) {
      definition.comment = build.string(comment_.raw(row));
    }
    std::vector<Ref> clauses;
    if (extra.find("AUTO_INCREMENT") != std::string::npos)
      clauses.push_back(build.clause("AUTO_INCREMENT", {}, Place::Other, ClauseEffect::Counts));
    constexpr std::string_view on_update = "ON UPDATE ";
    if (const std::size_t at = extra.find(on_update); at != std::string::npos) {
      if (Ref value = expression(extra.substr(at + on_update.size())))
        clauses.push_back(build.clause("ON UPDATE {}", {value}));
    }
    if (Ref formula = formula_.text(row).empty() ? nullptr : expression(formula_.text(row))) {
      const bool is_virtual = extra.find("VIRTUAL") != std::string::npos;
      clauses.push_back(build.clause(is_virtual ? "GENERATED ALWAYS AS {} VIRTUAL" : "GENERATED ALWAYS AS {} STORED",
                                     {build.tuple(std::vector{formula})}, Place::Other, ClauseEffect::Computes));
    }
    definition.clauses = arena_.list(clauses);
    return arena_.make(definition);
  }

  Ref default_of(const CsvRow& row, const DataType& type, bool is_expression) {
    const std::string_view text = default_.text(row);
    if (text.empty()) return nullptr;
    // MySQL gives a constant without its quotes.
    const bool is_bare = dialect_.types().altering.restates_column() && !is_expression && !is_number(type.kind) &&
                         !text.starts_with('\'') && !detail::upper(text).starts_with("CURRENT_TIMESTAMP");
    return is_bare ? Builder(arena_).string(default_.raw(row)) : expression(text);
  }

  Ref expression(std::string_view text) {
    const Result<Ref> value = parse(Fragment::Expression, arena_.text(text), dialect_, arena_);
    return value ? *value : nullptr;
  }

  Arena& arena_;
  const Dialect& dialect_;
  std::shared_ptr<const SourceFile> file_;
  Definitions result_;
  CsvTable csv_;
  bool warned_ = false;
  DumpField catalog_{csv_, {"table_catalog"}};
  DumpField schema_{csv_, {"table_schema", "schema_name"}};
  DumpField table_{csv_, {"table_name"}};
  DumpField name_{csv_, {"column_name"}};
  DumpField position_{csv_, {"ordinal_position"}};
  DumpField type_{csv_, {"column_type", "full_data_type", "data_type"}};
  bool type_is_whole_ = DumpField(csv_, {"column_type", "full_data_type", "is_partitioning_column"}).present();
  DumpField udt_{csv_, {"udt_name"}};
  DumpField length_{csv_, {"character_maximum_length"}};
  DumpField precision_{csv_, {"numeric_precision"}};
  DumpField scale_{csv_, {"numeric_scale"}};
  DumpField time_digits_{csv_, {"datetime_precision"}};
  DumpField interval_{csv_, {"interval_type"}};
  DumpField charset_{csv_, {"character_set_name"}};
  DumpField collation_{csv_, {"collation_name"}};
  DumpField nullable_{csv_, {"is_nullable"}};
  DumpField default_{csv_, {"column_default"}};
  DumpField comment_{csv_, {"column_comment"}};
  DumpField extra_{csv_, {"extra"}};
  DumpField formula_{csv_, {"generation_expression"}};
  DumpField key_{csv_, {"column_key"}};
  DumpField partitions_{csv_, {"is_partitioning_column", "is_in_partition_key"}};
  DumpField partition_index_{csv_, {"partition_index"}};
  DumpField sorts_{csv_, {"is_in_sorting_key"}};
  DumpField cluster_index_{csv_, {"clustering_ordinal_position"}};
};

}  // namespace

Definitions read_column_dump(Arena& arena, const std::shared_ptr<const SourceFile>& file, const Dialect& dialect) {
  return DumpReader(arena, file, dialect).read();
}

bool is_column_dump(const SourceFile& file) {
  const std::string path = detail::lower(file.path);
  if (path.ends_with(".csv") || path.ends_with(".tsv")) {
    // A client also saves the one cell of SHOW CREATE TABLE as CSV.
    const std::string text = detail::lower(file.text.substr(0, 4096));
    return text.find("\"create ") == std::string::npos || text.find("column_name") < text.find("\"create ");
  }
  const std::size_t start = file.text.find_first_not_of(" \t\r\n");
  if (start == std::string::npos) return false;
  const std::size_t header = file.text.compare(start, 4, "sep=") == 0 ? file.text.find('\n', start) + 1 : start;
  const std::string line = detail::lower(file.text.substr(header, file.text.find_first_of("\r\n", header) - header));
  return line.find("column_name") != std::string::npos && line.find("_type") != std::string::npos &&
         line.find('(') == std::string::npos && !line.starts_with("--");
}

OwnedName catalog_name(std::string text, const Dialect& dialect) {
  const bool quoted = dialect.stored_name(Name{text}) != text;
  return {std::move(text), quoted};
}

}  // namespace sqlrewrite::project
