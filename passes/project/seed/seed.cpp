#include "project/seed/seed.hpp"

#include <sqlrewrite/type_system.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <filesystem>

#include <sqlrewrite/project/files.hpp>
#include "facts/types.hpp"
#include "model/options.hpp"
#include "project/io/csv.hpp"
#include "project/seed/seed_time.hpp"
#include "text.hpp"

namespace sqlrewrite::project {
namespace {

std::string_view without_spaces(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

template <class Number>
bool spells_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() &&
         text.find_first_of("0123456789") != std::string_view::npos;
}

/// The narrowest kind that keeps the value. `007`, and an integer too long for 64 bits, are codes and stay text.
TypeKind kind_of_field(std::string_view text) {
  if (detail::equal_ignoring_case(text, "true") || detail::equal_ignoring_case(text, "false")) return TypeKind::Boolean;
  const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
  if (text.starts_with('+') || (digits.size() > 1 && digits[0] == '0' && detail::is_digit(digits[1])))
    return TypeKind::Text;
  if (spells_number<std::int64_t>(text)) return TypeKind::Int64;
  return text.find_first_of(".eE") != std::string_view::npos && spells_number<double>(text) ? TypeKind::Float64
                                                                                            : TypeKind::Text;
}

/// As a spreadsheet shows one: `1,234.50`, `1.234,5`, `$12`, `(20.25)`, `5%`, or with the minus sign U+2212.
bool is_dressed_number(std::string_view text) {
  constexpr std::array<std::string_view, 10> marks{",", "(", ")", "%", "$", "€", "£", "\u2212", "\u00A0", "\u202F"};
  bool marked = false;
  bool has_digit = false;
  for (text.remove_prefix(text.starts_with('-') ? 1 : 0); !text.empty();) {
    const auto* mark = std::ranges::find_if(marks, [&](std::string_view one) { return text.starts_with(one); });
    if (mark == marks.end() && !detail::is_digit(text[0]) && text[0] != '.') return false;
    marked = marked || mark != marks.end();
    has_digit = has_digit || detail::is_digit(text[0]);
    text.remove_prefix(mark != marks.end() ? mark->size() : 1);
  }
  return marked && has_digit;
}

std::string spelling_of(TypeKind kind) {
  if (is_integer(kind)) return "write a whole number as -1234, with no separators or units";
  if (is_number(kind)) return "write a number as -1234.5, with no other separators or units";
  if (kind == TypeKind::Boolean) return "write true or false";
  return is_text(kind) ? "it is too long" : "write a date as 2024-01-31, and a time as 2024-01-31 13:30:00";
}

class SeedLoader {
 public:
  SeedLoader(Model& model, Arena& arena, std::shared_ptr<const SourceFile> csv, bool with_rows, Diagnostics& warnings)
      : model_(model),
        seed_(*model.seed),
        dialect_(*model.dialect),
        arena_(arena),
        build_(arena),
        csv_(std::move(csv)),
        with_rows_(with_rows),
        warnings_(warnings) {
    CsvOptions options{.quote = seed_.quote, .skip_initial_space = seed_.skip_initial_space};
    if (seed_.delimiter != 0) options.separator = seed_.delimiter;
    if (seed_.escape != 0) options.escape = seed_.escape;
    const std::size_t all_rows = std::exchange(options.max_rows, 0);
    table_ = read_csv(csv_, options);
    if (!with_rows && !seed_.infer_types) return;
    options.skip_initial_space |= is_spaced_out();
    options.max_rows = all_rows;
    table_ = read_csv(csv_, options);
  }

  void infer_columns() {
    std::vector<Ref> columns;
    std::unordered_set<std::string> seen;
    for (const CsvField& heading : table_.header) {
      const Name name = detail::name_of(arena_, heading.text);
      if (heading.text.empty()) fail_in(csv_, heading.span, "this column has no name");
      if (!seen.insert(dialect_.name_key(name)).second)
        fail_in(csv_, heading.span, fmt::format("the column '{}' appears twice", heading.text));
      const TypeKind kind = kind_of_column(columns.size());
      if (kind == TypeKind::Text && with_rows_) warn_of_numbers_as_text(columns.size());
      Ref type = type_node(arena_, make_type(kind, dialect_), dialect_);
      columns.push_back(arena_.make(ColumnDef{name, type}, seed_.span));
    }
    model_.declared_columns = arena_.list(columns);
  }

  /// For each of the model's columns, its place in the file.
  std::vector<std::size_t> match_columns() const {
    std::unordered_map<std::string, std::size_t> by_name;
    for (std::size_t i = 0; i < table_.header.size(); ++i) by_name.emplace(detail::lower(table_.header[i].text), i);
    std::vector<std::size_t> places;
    for (Ref node : model_.declared_columns) {
      const std::string_view name = as<ColumnDef>(node)->name.text;
      const std::size_t next = places.size();
      const bool is_next = next < table_.header.size() && table_.header[next].text == name;
      const auto place = by_name.find(detail::lower(name));
      if (place == by_name.end()) {
        std::vector<std::string_view> headings;
        for (const CsvField& heading : table_.header) headings.push_back(heading.text);
        const std::string near = detail::suggestion(name, headings);
        fail_in(model_.file, node->span, fmt::format("{} has no column '{}'", csv_->path, name),
                near.empty() ? fmt::format("its first row must name the columns, and starts with '{}'", headings[0])
                             : near);
      }
      places.push_back(is_next ? next : place->second);
    }
    return places;
  }

  /// `SELECT CAST(a AS INT) AS a FROM (VALUES (1), (2)) AS seed (a)`
  Ref query(std::span<const std::size_t> places) const {
    // VALUES needs a row, so an empty seed has one of NULLs and filters it out.
    std::vector<std::vector<Ref>> rows(std::max<std::size_t>(table_.rows.size(), 1));
    std::vector<Ref> items;
    std::vector<Ref> names;
    for (std::size_t i = 0; i < places.size(); ++i) {
      const ColumnDef& column = *as<ColumnDef>(model_.declared_columns[i]);
      const DataType stored = resolve_type(column.type, dialect_);
      const DataType type = meant_type(column.type, stored);
      const DateOrder order = date_order(type, places[i]);
      for (std::size_t row = 0; row < rows.size(); ++row) {
        rows[row].push_back(table_.rows.empty() ? build_.null()
                                                : value(table_.rows[row][places[i]], column, type, order));
      }
      Ref target = cast_type_node(arena_, type == stored ? type : make_type(type.kind, dialect_), dialect_);
      items.push_back(
          build_.alias(build_.cast(build_.column(column.name), target != nullptr ? target : column.type), column.name));
      names.push_back(arena_.make(ColumnDef{column.name}));
    }
    std::vector<Ref> tuples;
    tuples.reserve(rows.size());
    for (const std::vector<Ref>& row : rows) tuples.push_back(build_.tuple(row));
    Ref source = arena_.make(
        Source{arena_.make(Subquery{arena_.make(Values{arena_.list(tuples)})}), {"seed"}, arena_.list(names)});
    Ref filter = table_.rows.empty() ? build_.binary(build_.number(1), BinaryOp::Equal, build_.number(0)) : nullptr;
    return arena_.make(Select{arena_.list(items), arena_.list({source}), filter}, seed_.span);
  }

 private:
  /// An engine that has only affinities takes DATE, TIMESTAMP and BOOLEAN for decimals.
  DataType meant_type(Ref written, const DataType& stored) const {
    if (stored.kind != TypeKind::Decimal || !dialect_.types().times_as_text) return stored;
    const DataType meant = resolve_type(written, *find_dialect("duckdb"));
    const bool is_time = meant.kind == TypeKind::Date || meant.kind == TypeKind::Time || is_timestamp(meant.kind);
    return is_time || meant.kind == TypeKind::Boolean ? meant : stored;
  }

  /// Whether the header has a space after each separator, as in `id, name`. The rows then have one too.
  bool is_spaced_out() const {
    return table_.header.size() > 1 &&
           std::all_of(table_.header.begin() + 1, table_.header.end(), [&](const CsvField& heading) {
             return csv_->text[heading.span.begin] == ' ' || csv_->text[heading.span.begin - 1] == ' ';
           });
  }

  /// In quotes, a word is itself.
  bool is_null(const CsvField& field) const {
    static constexpr std::array<std::string_view, 11> words{"",     "NULL", "null", "NA",  "N/A", "n/a",
                                                            "#N/A", "<NA>", "NaN",  "nan", "None"};
    if (seed_.default_nulls && !field.quoted && std::find(words.begin(), words.end(), field.text) != words.end())
      return true;
    return std::any_of(seed_.nulls.begin(), seed_.nulls.end(),
                       [&](Ref word) { return is<Literal>(word) && as<Literal>(word)->text == field.text; });
  }

  /// As in SQLMesh, a column is BIGINT, DOUBLE, BOOLEAN or text; a date is text unless it is declared.
  TypeKind kind_of_column(std::size_t place) const {
    TypeKind kind = TypeKind::Null;
    for (const CsvRow& row : table_.rows) {
      const std::string_view text = without_spaces(row[place].text);
      if (is_null(row[place]) || text.empty()) continue;
      const TypeKind own = kind_of_field(text);
      if (own == TypeKind::Text || (kind != TypeKind::Null && is_number(kind) != is_number(own))) return TypeKind::Text;
      kind = std::max(kind, own);
    }
    return kind == TypeKind::Null ? TypeKind::Text : kind;
  }

  /// One stray cell, or a way to write numbers, makes a whole column text, which then sorts and compares otherwise.
  void warn_of_numbers_as_text(std::size_t place) const {
    std::size_t values = 0;
    std::size_t numbers = 0;
    const CsvField* stray = nullptr;
    for (const CsvRow& row : table_.rows) {
      const std::string_view text = without_spaces(row[place].text);
      if (is_null(row[place]) || text.empty()) continue;
      const bool is_plain = spells_number<double>(text);
      ++values;
      if (is_plain || is_dressed_number(text)) ++numbers;
      if (!is_plain && stray == nullptr) stray = &row[place];
    }
    if (stray == nullptr || 2 * numbers < values) return;
    warnings_.push_back(
        {Severity::Warning,
         fmt::format("the column '{}' is read as text, since this is no plain number", table_.header[place].text),
         stray->span, spelling_of(TypeKind::Float64) + "; or declare the seed's columns (...)", csv_});
  }

  /// One date such as `25/12/2024` settles its whole column.
  DateOrder date_order(const DataType& type, std::size_t place) const {
    if (type.kind != TypeKind::Date && !is_timestamp(type.kind)) return DateOrder::Unknown;
    const CsvField* ambiguous = nullptr;
    for (const CsvRow& row : table_.rows) {
      const std::string_view text = without_spaces(row[place].text);
      if (const DateOrder order = evident_order(text); order != DateOrder::Unknown) return order;
      if (ambiguous == nullptr &&
          parse_seed_time(text, DateOrder::DayFirst) != parse_seed_time(text, DateOrder::MonthFirst))
        ambiguous = &row[place];
    }
    if (ambiguous != nullptr) {
      const Instant time = parse_seed_time(without_spaces(ambiguous->text), DateOrder::Unknown).value_or(Instant{});
      warnings_.push_back({Severity::Warning,
                           fmt::format("nothing in this column tells its days from its months; this is read as {}",
                                       to_string(time).substr(0, 10)),
                           ambiguous->span, "write dates as YYYY-MM-DD", csv_});
    }
    return DateOrder::Unknown;
  }

  Ref value(const CsvField& field, const ColumnDef& column, const DataType& type, DateOrder order) const {
    const std::string_view text = without_spaces(field.text);
    if (is_null(field) || (text.empty() && !is_text(type.kind))) return build_.null();
    Ref result = is_text(type.kind) ? text_value(field.text, type) : typed_value(text, type, order);
    if (result != nullptr) return result;
    fail_in(
        csv_, field.span,
        fmt::format("this value does not fit the column '{}', of type {}", column.name.text, type_text(type, dialect_)),
        spelling_of(type.kind));
  }

  /// Null for one that a cast would cut short.
  Ref text_value(std::string_view text, const DataType& type) const {
    return type.size && std::cmp_greater(text::character_count(text), *type.size) ? nullptr : build_.string(text);
  }

  /// Null if the text is no value of the type.
  Ref typed_value(std::string_view text, const DataType& type, DateOrder order) const {
    if (type.kind == TypeKind::Boolean || (is_integer(type.kind) && kind_of_field(text) == TypeKind::Boolean)) {
      const bool truth = detail::lists_word(" true t yes y 1 ", text);
      if (!truth && !detail::lists_word(" false f no n 0 ", text)) return nullptr;
      return type.kind == TypeKind::Boolean ? build_.boolean(truth) : build_.number(truth ? 1 : 0);
    }
    if (is_integer(type.kind)) return integer_value(text);
    // Other numbers go in as text, which no engine rounds before the cast.
    if (is_number(type.kind)) return spells_number<long double>(text) ? build_.string(text) : nullptr;
    if (type.kind != TypeKind::Date && !is_timestamp(type.kind)) return build_.string(text);
    if (text == "infinity" || text == "-infinity") return build_.string(text);
    const std::optional<Instant> time = parse_seed_time(text, order);
    if (!time) return nullptr;
    // A date is the one written, whatever zone follows it.
    if (type.kind == TypeKind::Date)
      return build_.string(to_string(parse_instant(text.substr(0, 10)).value_or(*time)).substr(0, 10));
    return build_.string(to_string(*time) + (type.kind == TypeKind::TimestampTz ? "+00:00" : ""));
  }

  /// A spreadsheet writes `12.0` in a column that has gaps.
  Ref integer_value(std::string_view text) const {
    const bool negative = text.starts_with('-');
    text.remove_prefix(negative || text.starts_with('+') ? 1 : 0);
    const std::size_t point = std::min(text.find('.'), text.size());
    const std::string_view digits = text.substr(0, point);
    if (digits.empty() || !std::all_of(digits.begin(), digits.end(), detail::is_digit) ||
        text.find_first_not_of('0', point + 1) != std::string_view::npos) {
      return nullptr;
    }
    Ref number = arena_.make(Literal{LiteralKind::Number, arena_.text(digits)});
    return negative ? arena_.make(Unary{UnaryOp::Negate, number}) : number;
  }

  Model& model_;
  const SeedOptions& seed_;
  const Dialect& dialect_;
  Arena& arena_;
  Builder build_;
  std::shared_ptr<const SourceFile> csv_;
  bool with_rows_;
  Diagnostics& warnings_;
  CsvTable table_;
};

}  // namespace

std::shared_ptr<const SourceFile> read_seed_file(const Files& files, const Model& model, const std::string& model_path,
                                                 const std::string& root) {
  const SeedOptions& seed = *model.seed;
  constexpr std::string_view root_marker = "$root/";
  const bool from_root = seed.path.starts_with(root_marker);
  const std::string folder = from_root && !root.empty() ? root : folder_of(model_path);
  const std::string path =
      std::filesystem::path(path_in(folder, seed.path.substr(from_root ? root_marker.size() : 0))).lexically_normal();
  if (files.kind(path) != PathKind::File || path == "-") {
    fail_in(model.file, seed.span, fmt::format("the seed's file {} does not exist", path),
            "a path starts at the model's file, or with $root/ at the project's folder");
  }
  if (files.withholds(path)) return nullptr;
  // Python calls them latin-1 and cp1252. Latin-1 differs only in control characters that no text holds.
  const bool is_western =
      detail::lists_word(" latin1 latin-1 latin_1 iso-8859-1 iso8859-1 cp1252 windows-1252 ", seed.encoding);
  return decode_source(files.label(path), files.bytes(path), is_western ? "WINDOWS-1252" : "UTF-8");
}

void load_seed(Model& model, Arena& arena, const std::shared_ptr<const SourceFile>& csv, bool with_rows,
               Diagnostics& warnings) {
  SeedLoader loader(model, arena, csv, with_rows, warnings);
  if (model.seed->infer_types) loader.infer_columns();
  const std::vector<std::size_t> places = loader.match_columns();
  if (with_rows) model.query = loader.query(places);
}

}  // namespace sqlrewrite::project
