#include "project/seed/seed_column.hpp"

#include <sqlrewrite/failure.hpp>
#include <sqlrewrite/type_system.hpp>

#include <fmt/core.h>

#include <array>

#include "facts/types.hpp"
#include "project/seed/seed_number.hpp"
#include "project/seed/seed_time.hpp"
#include "text.hpp"

namespace sqlrewrite::project {
namespace {

std::string_view trimmed(const CsvField& field) {
  std::string_view text = field.text;
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

/// `007`, `+44` and `12E3` could be numbers, but no program writes one so.
bool is_code(std::string_view text) {
  const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
  const bool has_bare_exponent =
      digits.find_first_of("eE") != std::string_view::npos && digits.find_first_of(".+-") == std::string_view::npos;
  return text.starts_with('+') || has_bare_exponent ||
         (digits.size() > 1 && digits[0] == '0' && detail::is_digit(digits[1]));
}

std::string advice_on(std::string_view text, TypeKind kind) {
  if (is_text(kind)) return "it is too long";
  if (text.find_first_of("0123456789") == std::string_view::npos && kind != TypeKind::Boolean)
    return fmt::format("if it stands for no value, add csv_settings (na_values = ('{}'))",
                       text.size() < 20 ? text : "...");
  if (is_number(kind) && read_number(text))
    return "the column would round it, or cannot reach it; declare a type with more digits";
  if (is_integer(kind)) return "write a whole number as -1234, with no separators or units";
  if (is_number(kind)) return "write a number as -1234.5, with no other separators or units";
  if (kind == TypeKind::Boolean) return "write true or false";
  if (second_digits(text) > 0) return "the column would cut its fraction of a second";
  if (kind == TypeKind::Date && detail::is_one_of(':', text))
    return "the column would lose its time of day; declare it TIMESTAMP";
  return "write a date as 2024-01-31, and a time as 2024-01-31 13:30:00";
}

}  // namespace

SeedColumn::SeedColumn(const Model& model, std::shared_ptr<const SourceFile> csv, const CsvTable& table,
                       std::size_t place)
    : seed_(*model.seed),
      dialect_(*model.dialect),
      csv_(std::move(csv)),
      table_(table),
      place_(place),
      heading_(table.header[place].text) {}

/// In quotes, a word is itself. `NA` is a country and `None` an answer, so in a text column they are too.
bool SeedColumn::is_null(const CsvField& field, bool in_text) const {
  static constexpr std::array<std::string_view, 11> words{"",     "NULL", "null", "NA",  "N/A", "n/a",
                                                          "#N/A", "<NA>", "NaN",  "nan", "None"};
  const auto usual = std::span(words).first(in_text ? 3 : words.size());
  if (!in_text && trimmed(field).empty()) return true;
  if (seed_.as_dbt)
    return trimmed(field).empty() ||
           ((seed_.default_nulls || !in_text) && detail::equal_ignoring_case(trimmed(field), "null"));
  if (seed_.default_nulls && !field.quoted && std::ranges::find(usual, field.text) != usual.end()) return true;
  return std::ranges::any_of(seed_.nulls, [&](const auto& word) {
    return word.second == field.text && (word.first.empty() || detail::equal_ignoring_case(word.first, heading_));
  });
}

std::vector<const CsvField*> SeedColumn::filled() const {
  std::vector<const CsvField*> cells;
  for (const CsvRow& row : table_.rows) {
    if (!is_null(row[place_], false)) cells.push_back(&row[place_]);
  }
  return cells;
}

/// A column of numbers that becomes text sorts and compares otherwise, so that is said.
DataType SeedColumn::as_text(const CsvField& cell, std::string_view why, Diagnostics& warnings) const {
  warnings.push_back(
      {Severity::Warning, fmt::format("the column '{}' is read as text, since {}", heading_, why), cell.span,
       "write a number as -1234.5, with no other separators or units; or declare the seed's columns (...)", csv_});
  return make_type(TypeKind::Text, dialect_);
}

DataType SeedColumn::inferred_type(Diagnostics& warnings) const {
  const std::vector<const CsvField*> cells = filled();
  const auto count = [&](const auto& test) {
    return static_cast<std::size_t>(
        std::ranges::count_if(cells, [&](const CsvField* cell) { return test(trimmed(*cell)); }));
  };
  if (!cells.empty() &&
      count([](std::string_view text) { return detail::is_listed(text, "true false"); }) == cells.size())
    return make_type(TypeKind::Boolean, dialect_);
  if (seed_.as_dbt) {
    const auto is_small = [](std::string_view text) {
      const std::optional<WrittenNumber> number = read_number(text);
      return number && !is_code(text) && text.find_first_of(".eE") == std::string_view::npos &&
             number->fits(TypeKind::Int32);
    };
    if (count(is_small) == cells.size()) return make_type(TypeKind::Int32, dialect_);
    // All must be written alike after the date.
    const std::string_view sample = trimmed(*cells[0]);
    const auto is_time = [&](std::string_view text) {
      return text.size() >= 10 && sample.size() >= 10 && text.substr(10, 1) == sample.substr(10, 1) &&
             parse_instant(text);
    };
    if (count(is_time) == cells.size())
      return make_type(sample.size() == 10 ? TypeKind::Date : TypeKind::Timestamp, dialect_);
  }
  const auto stray = std::ranges::find_if(cells, [](const CsvField* cell) { return !read_number(trimmed(*cell)); });
  if (stray == cells.end() && !cells.empty() && count(is_code) == 0) return number_type(cells, warnings);
  if (stray != cells.end() &&
      2 * count([](std::string_view text) { return read_number(text) || is_dressed_number(text); }) >= cells.size())
    return as_text(**stray, "this is no plain number", warnings);
  return make_type(TypeKind::Text, dialect_);
}

DataType SeedColumn::number_type(std::span<const CsvField* const> cells, Diagnostics& warnings) const {
  const bool is_whole = std::ranges::none_of(
      cells, [](const CsvField* cell) { return cell->text.find_first_of(".eE") != std::string::npos; });
  std::unordered_map<std::string, std::string_view> spellings;
  const CsvField* too_long = nullptr;
  std::int64_t whole_digits = 1;
  std::int64_t fraction_digits = 0;
  for (const CsvField* cell : cells) {
    const std::string_view text = trimmed(*cell);
    const WrittenNumber number = read_number(text).value_or(WrittenNumber{});
    if (too_long == nullptr && !number.fits(is_whole ? TypeKind::Int64 : TypeKind::Float64)) too_long = cell;
    whole_digits = std::max(whole_digits, number.whole_digits());
    fraction_digits = std::max(fraction_digits, number.fraction_digits());
    // Releases 1.1 and 1.10 are two, while 1 and 1.0 are one.
    if (number.fraction_digits() == 0) continue;
    const std::string_view first =
        spellings.try_emplace(fmt::format("{}{}e{}", number.is_negative, number.digits, number.point), text)
            .first->second;
    if (first != text) return as_text(*cell, fmt::format("as a number this would be the same as {}", first), warnings);
  }
  if (too_long == nullptr) return make_type(is_whole ? TypeKind::Int64 : TypeKind::Float64, dialect_);
  // A whole number of that length is a code.
  if (is_whole) return make_type(TypeKind::Text, dialect_);
  constexpr std::int64_t most_on_every_engine = 38;
  const std::int64_t digits = whole_digits + fraction_digits;
  const DataType exact = make_type(TypeKind::Decimal, dialect_, digits, fraction_digits);
  if (digits <= most_on_every_engine && exact.size == digits && exact.scale == fraction_digits &&
      !dialect_.types().loose_columns)
    return exact;
  return as_text(*too_long, "no type of number holds all these digits", warnings);
}

/// One date such as `25/12/2024` settles its whole column.
std::string_view SeedColumn::date_order() const {
  if (!seed_.date_order.empty()) return seed_.date_order;
  std::vector<std::string_view> orders{"mdy", "dmy", "ymd"};
  const std::vector<const CsvField*> cells = filled();
  for (const CsvField* cell : cells) {
    std::vector<std::string_view> left = orders;
    std::erase_if(left, [&](std::string_view order) { return !parse_seed_time(trimmed(*cell), order); });
    // A cell that fits none is refused in its turn.
    if (!left.empty()) orders = std::move(left);
    if (orders.size() == 1) return orders[0];
  }
  for (const CsvField* cell : cells) {
    const auto differs = [&](std::string_view order) {
      return parse_seed_time(trimmed(*cell), order) != parse_seed_time(trimmed(*cell), orders[0]);
    };
    if (std::ranges::none_of(orders, differs)) continue;
    fail_in(csv_, cell->span, fmt::format("nothing in the column '{}' tells its days from its months", heading_),
            "add csv_settings (date_order = 'dmy') or 'mdy' to the kind; or in sql-rewrite.yaml, under the model, "
            "csv_settings: {date_order: dmy}");
  }
  return orders[0];
}

std::vector<Ref> SeedColumn::values(const Builder& build, const DataType& type, Diagnostics& warnings) const {
  const std::string_view order = type.kind == TypeKind::Date || is_timestamp(type.kind) ? date_order() : "";
  std::vector<Ref> literals;
  const CsvField* rounded = nullptr;
  for (const CsvRow& row : table_.rows) {
    const CsvField& field = row[place_];
    literals.push_back(is_null(field, is_text(type.kind)) ? build.null() : value(build, field, type, order, rounded));
    if (literals.back() == nullptr) refuse(field, type);
  }
  if (rounded != nullptr) {
    warnings.push_back({Severity::Warning, fmt::format("the column '{}' is a float, and rounds this value", heading_),
                        rounded->span, "to keep every digit, declare it DECIMAL", csv_});
  }
  return literals;
}

void SeedColumn::refuse(const CsvField& field, const DataType& type) const {
  fail_in(csv_, field.span,
          fmt::format("this value does not fit the column '{}', of type {}", heading_, type_text(type, dialect_)),
          advice_on(trimmed(field), type.kind));
}

Ref SeedColumn::value(const Builder& build, const CsvField& field, const DataType& type, std::string_view order,
                      const CsvField*& rounded) const {
  const std::string_view text = trimmed(field);
  if (is_text(type.kind))
    return type.size && std::cmp_greater(detail::character_count(field.text), *type.size) ? nullptr
                                                                                          : build.string(field.text);
  if (type.kind == TypeKind::Boolean || (is_integer(type.kind) && detail::is_listed(text, "true false"))) {
    const bool truth = detail::is_listed(text, "true t yes y 1");
    if (!truth && !detail::is_listed(text, "false f no n 0")) return nullptr;
    return type.kind == TypeKind::Boolean ? build.boolean(truth) : build.number(truth ? 1 : 0);
  }
  if (is_number(type.kind)) {
    const std::optional<WrittenNumber> number = read_number(text);
    // Where a decimal is only an affinity, it is an integer or a float.
    const bool is_loose = type.kind == TypeKind::Decimal && dialect_.types().loose_columns;
    if (!number) return nullptr;
    const bool fits = number->fits(type.kind, type.size, type.scale) &&
                      (!is_loose || number->fits(TypeKind::Int64) || number->fits(TypeKind::Float64));
    // A float holds hardly any fraction exactly, so to declare one is to ask for the nearest.
    const bool is_measure = (type.kind == TypeKind::Float32 || type.kind == TypeKind::Float64) &&
                            text.find_first_of(".eE") != std::string_view::npos;
    if (!fits && (!is_measure || !WrittenNumber{false, "1", number->point}.fits(type.kind))) return nullptr;
    if (!fits && rounded == nullptr) rounded = &field;
    // As text, no engine rounds it before the cast.
    if (!is_integer(type.kind)) return build.string(text);
    // A spreadsheet writes `12.0` in a column that has gaps, and `1.2E+11` where it has dropped digits.
    if (text.find_first_of("eE") != std::string_view::npos) return nullptr;
    std::string digits = number->digits;
    digits.resize(static_cast<std::size_t>(std::max<std::int64_t>(number->point, 1)), '0');
    const Ref literal = build.arena().make(Literal{LiteralKind::Number, build.arena().text(digits)});
    return number->is_negative ? build.arena().make(Unary{UnaryOp::Negate, literal}) : literal;
  }
  constexpr std::int64_t microseconds = 6;
  const std::int64_t fraction = is_time(type.kind) || is_timestamp(type.kind) ? second_digits(text) : 0;
  if (fraction > type.size.value_or(microseconds)) return nullptr;
  if ((type.kind != TypeKind::Date && !is_timestamp(type.kind)) || text == "infinity" || text == "-infinity")
    return build.string(text);
  if (fraction > microseconds)
    return parse_instant(text) && text.find_first_of("+Zz") == std::string_view::npos ? build.string(text) : nullptr;
  // A date is the one written, whatever zone follows it.
  const std::size_t zone =
      type.kind == TypeKind::Date ? text.find_first_of("+-Z", text.find(':')) : std::string_view::npos;
  const std::optional<Instant> time = parse_seed_time(text.substr(0, zone), order);
  if (!time) return nullptr;
  const std::string written = to_string(*time);
  if (type.kind == TypeKind::Date)
    return written.ends_with(" 00:00:00") ? build.string(written.substr(0, 10)) : nullptr;
  return build.string(written + (type.kind == TypeKind::TimestampTz ? "+00:00" : ""));
}

}  // namespace sqlrewrite::project
