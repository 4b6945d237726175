#include "model/csv_settings.hpp"

#include <fmt/core.h>

#include "common/wording.hpp"
#include "model/settings.hpp"

namespace sqlrewrite::detail {
namespace {

/// A list of values, or of `column = values`.
void read_null_words(SeedOptions& seed, Ref value, std::string_view column) {
  for (const Ref item : items_of(value)) {
    const auto* sign = as<Unary>(item);
    const bool is_negative = sign != nullptr && sign->op == UnaryOp::Negate;
    const auto* literal = as<Literal>(is_negative ? sign->operand : item);
    if (column.empty() && is<Binary, NamedArgument>(item)) {
      read_null_words(seed, setting_of(item).second, setting_of(item).first);
    } else if (literal != nullptr && (string_of(item) || literal->kind == LiteralKind::Number)) {
      seed.nulls.emplace_back(column, fmt::format("{}{}", is_negative ? "-" : "", literal->text));
    } else if (literal == nullptr || literal->kind != LiteralKind::Null) {
      fail(item->span, "'na_values' takes texts and numbers", "as in: na_values = ('NA', -1)");
    }
  }
}

}  // namespace

void read_csv_setting(SeedOptions& seed, Ref setting, Arena& arena) {
  const std::string key = lower(setting_of(setting).first);
  const Ref value = setting_of(setting).second;
  const std::string_view text = string_of(value).value_or("");
  const auto character = [&] {
    if (text.size() != 1 && text != "\\t") fail(setting->span, fmt::format("'{}' must be one character", key));
    return text.size() == 1 ? text[0] : '\t';
  };
  const Ref property = arena.make(Property{{key}, value}, setting->span);
  const BlockOptions given(arena, nullptr, {&property, 1});
  if (key == "delimiter") {
    seed.delimiter = character();
  } else if (key == "quotechar") {
    seed.quote = character();
  } else if (key == "escapechar") {
    seed.escape = character();
  } else if (key == "doublequote") {
    seed.doubled_quotes = given.flag(key);
  } else if (key == "skipinitialspace") {
    seed.skip_initial_space = given.flag(key);
  } else if (key == "keep_default_na") {
    seed.default_nulls = given.flag(key);
  } else if (key == "na_values") {
    seed.nulls.clear();
    read_null_words(seed, value, "");
  } else if (key == "encoding") {
    seed.encoding = given.word(key);
  } else if (key == "date_order") {
    seed.date_order = split("dmy mdy ymd").at(given.choice(key, "dmy mdy ymd").value_or(0));
  } else if (key != "lineterminator") {
    fail(setting->span, fmt::format("unknown CSV setting '{}'", key),
         suggestion_or_list(key, setting_names(place::csv)));
  } else if (!is_listed(text, "\n \r \r\n \\n \\r \\r\\n")) {
    fail(setting->span, "a seed's rows must end in line breaks");
  }
}

}  // namespace sqlrewrite::detail
