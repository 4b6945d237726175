// The type of each meaning, and what it is in terms of others, for a target that has no spelling of its own for it.
#include "translate/functions/neutral.hpp"
#include "translate/notations/notations.hpp"

namespace sqlrewrite::detail::translation {
namespace {

// A line with `:` gives the type of the meanings that it lists and of those defined below it: a class of a Signature,
// the `first` argument's, the `common` one of all arguments, or for a `ratio` one with a fraction.
constexpr std::string_view definition_table = R"sql(
:bool regex_match array_contains array_contains_or_null
bool_and(@c) --> agg.min(CASE WHEN @c THEN 1 WHEN NOT @c THEN 0 END) = 1
bool_or(@c) --> agg.max(CASE WHEN @c THEN 1 WHEN NOT @c THEN 0 END) = 1
contains(@s, @part) --> find(@s, @part) > 0
starts_with(@s, @part) --> find(@s, @part) = 1
ends_with(@s, @part) --> find(last_chars(@s, length(@part)), @part) = 1

:int count row_number rank dense_rank ntile length byte_length find ascii part_$unit diff_$unit elapsed_$unit
    reached_$unit iso_week day_of_year weekday quotient array_length json_length
count_if(@c) --> count(CASE WHEN @c THEN 1 END)
count_if_or_null(@c) --> sum(CASE WHEN @c THEN 1 WHEN NOT @c THEN 0 END)
approx_count_distinct(@x) --> count(DISTINCT @x)
mirrored_bucket(@x, @low, @high, @n) --> CASE WHEN @low < @high THEN width_bucket(@x, @low, @high, @n)
    ELSE @n + 1 - width_bucket(@x, @high, @low, @n) END
width_bucket(@x, @low, @high, @n) --> CASE WHEN divide_float(@x - @low, @high - @low) < 0 THEN 0
    WHEN divide_float(@x - @low, @high - @low) >= 1 THEN @n + 1
    ELSE CAST(floor(divide_float(@n * (@x - @low), @high - @low)) AS INTEGER) + 1 END
find_from(@s, @part, @i) --> find(substring(@s, @i), @part) + sign(find(substring(@s, @i), @part)) * (@i - 1)
iso_year(@x) --> part_year(add_day(CAST(@x AS DATE), 4 - weekday(@x)))
days_since_sunday(@x) --> modulo(weekday(@x), 7)
whole_epoch(@x) --> CAST(floor(epoch(@x)) AS BIGINT)
# `diff` counts the boundaries between two times, and `elapsed` the whole units. From 31 January to 28 February a month
# is `reached`, but has not elapsed.
diff_year(@a, @b) --> part_year(@b) - part_year(@a)
diff_quarter(@a, @b) --> diff_year(@a, @b) * 4 + part_quarter(@b) - part_quarter(@a)
diff_month(@a, @b) --> diff_year(@a, @b) * 12 + part_month(@b) - part_month(@a)
diff_week(@a, @b) --> quotient(diff_day(@a, @b) - weekday(@b) + weekday(@a), 7)
diff_hour(@a, @b) --> quotient(whole_epoch(trunc_hour(@b)) - whole_epoch(trunc_hour(@a)), 3600)
diff_minute(@a, @b) --> quotient(whole_epoch(trunc_minute(@b)) - whole_epoch(trunc_minute(@a)), 60)
diff_second(@a, @b) --> whole_epoch(@b) - whole_epoch(@a)
diff_millisecond(@a, @b) --> CAST(floor(epoch(@b) * 1000) - floor(epoch(@a) * 1000) AS BIGINT)
diff_microsecond(@a, @b) --> elapsed_microsecond(@a, @b)
elapsed_microsecond(@a, @b) --> CAST(round((epoch(@b) - epoch(@a)) * 1000000) AS BIGINT)
elapsed_millisecond(@a, @b) --> quotient(elapsed_microsecond(@a, @b), 1000)
elapsed_second(@a, @b) --> CAST(truncate(epoch(@b) - epoch(@a)) AS BIGINT)
elapsed_minute(@a, @b) --> quotient(elapsed_second(@a, @b), 60)
elapsed_hour(@a, @b) --> quotient(elapsed_second(@a, @b), 3600)
elapsed_day(@a, @b) --> diff_day(@a_date, @b_date)
elapsed_day(@a, @b) --> quotient(elapsed_second(@a, @b), 86400)
elapsed_week(@a, @b) --> quotient(elapsed_day(@a, @b), 7)
elapsed_month(@a, @b) --> diff_month(@a, @b) - CASE WHEN diff_month(@a, @b) * (into_month(@b) - into_month(@a)) < 0
    THEN CAST(sign(diff_month(@a, @b)) AS INTEGER) ELSE 0 END
reached_month(@a, @b) --> diff_month(@a, @b) - CASE
    WHEN epoch(@a) <= epoch(@b) AND epoch(add_month(@a, diff_month(@a, @b))) > epoch(@b) THEN 1
    WHEN epoch(@a) > epoch(@b) AND epoch(add_month(@b, diff_month(@b, @a))) > epoch(@a) THEN -1 ELSE 0 END
elapsed_quarter(@a, @b) --> quotient(elapsed_month(@a, @b), 3)
elapsed_year(@a, @b) --> quotient(elapsed_month(@a, @b), 12)
reached_quarter(@a, @b) --> quotient(reached_month(@a, @b), 3)
reached_year(@a, @b) --> quotient(reached_month(@a, @b), 12)

:dec number_or_null
fractional_second(@x) --> part_second(@x) + (epoch(@x) - whole_epoch(@x))

:int gcd lcm
:float power sqrt exp ln log10 random epoch percent_rank cume_dist
divide_float(@a, @b) --> divide(@a_float, @b)
divide_float(@a, @b) --> divide(CAST(@a AS DOUBLE), @b)
logarithm(@b, @x) --> divide(ln(@x), ln(@b))
pi() --> acos(-1)

:text lower upper substring concat_or_null replace strip lstrip rstrip repeat reverse chr md5 sha256 format_time
    regex_replace regex_replace_first regex_extract json_text string_agg array_join
concat(@rest) --> concat_or_null(each(coalesce(CAST(@item AS VARCHAR), '')))
concat_ws(@d, @rest) -->
    substring(concat_or_null(each(coalesce(concat_or_null(@d, CAST(@item AS VARCHAR)), ''))), length(@d) + 1)
substring_clipped(@s, @i) --> substring(@s, CASE WHEN @i < 1 THEN 1 ELSE @i END)
substring_clipped(@s, 0, @n) --> substring(@s, 1, @n_positive - 1)
substring_clipped(@s, @i, @n) --> substring(@s, CASE WHEN @i < 1 THEN 1 ELSE @i END,
    CASE WHEN @i >= 1 THEN @n WHEN @i + @n > 1 THEN @i + @n - 1 WHEN @i + @n <= 1 THEN 0 END)
substring_bounded(@s, @i) --> CASE WHEN @i = 0 OR @i < -length(@s) THEN first_chars(@s, 0) ELSE substring_signed(@s, @i) END
substring_bounded(@s, @i, @n) -->
    CASE WHEN @i = 0 OR @i < -length(@s) THEN first_chars(@s, 0 * @n) ELSE substring_signed(@s, @i, @n) END
substring_signed(@s, -@n) --> last_chars(@s, @n_positive)
substring_signed(@s, @i) --> substring_clipped(@s, CASE WHEN @i < 0 THEN length(@s) + @i + 1 ELSE @i END)
substring_signed(@s, @i, @n) --> substring_clipped(@s, CASE WHEN @i < 0 THEN length(@s) + @i + 1 ELSE @i END, @n)
first_chars(@s, @n) --> substring(@s, 1, @n)
last_chars(@s, @n) --> substring(@s, CASE WHEN length(@s) <= @n THEN 1 ELSE length(@s) - @n + 1 END)
first_chars_signed(@s, @n) -->
    first_chars(@s, CASE WHEN @n >= 0 THEN @n WHEN length(@s) + @n < 0 THEN 0 ELSE length(@s) + @n END)
last_chars_signed(@s, @n) -->
    last_chars(@s, CASE WHEN @n >= 0 THEN @n WHEN length(@s) + @n < 0 THEN 0 ELSE length(@s) + @n END)
lpad(@s, @n, @pad) --> CASE WHEN length(@s) >= @n THEN first_chars(@s, @n)
    ELSE concat_or_null(first_chars(repeat(@pad, @n), @n - length(@s)), @s) END
rpad(@s, @n, @pad) --> first_chars(concat_or_null(@s, repeat(@pad, @n)), @n)
split_part(@s, @d, 1) --> substring_index(@s, @d, 1)
split_part(@s, @d, @n) -->
    split_part(substring(@s, find(concat_or_null(@s, @d), @d) + length(@d)), @d, @n_positive - 1)
substring_index(@s, @d, 1) --> first_chars(@s, find(concat_or_null(@s, @d), @d) - 1)
substring_index(@s, @d, -1) --> reverse(substring_index(reverse(@s), @d_char, 1))
regex_extract_or_empty(@s, @p, @g) --> CASE WHEN @s IS NOT NULL THEN coalesce(regex_extract(@s, @p, @g), '') END
json_scalar(@j, @p) --> CASE WHEN first_chars(CAST(json_get(@j, @p) AS VARCHAR), 1) NOT IN ('{', '[') THEN json_text(@j, @p) END

:date today make_date
last_day(@x) --> add_day(add_month(trunc_month(CAST(@x AS DATE)), 1), -1)
:ts make_timestamp from_epoch parse_time try_parse_time convert_zone
:tstz now

:interval interval_$unit
interval_quarter(@n) --> interval_month(@n * 3)
interval_week(@n) --> interval_day(@n * 7)

:array array_of array_of_query array_agg split sequence array_concat array_append array_sort json_elements
array_agg_values(@x) --> array_agg(@x) FILTER (WHERE @x IS NOT NULL)
:json json_get parse_json

:common coalesce modulo
greatest(@rest) --> greatest_or_null(each(coalesce(@item, @rest)))
least(@rest) --> least_or_null(each(coalesce(@item, @rest)))
greatest_or_null(@rest) --> CASE WHEN either(each(@item IS NULL)) THEN NULL ELSE greatest(@rest) END
least_or_null(@rest) --> CASE WHEN either(each(@item IS NULL)) THEN NULL ELSE least(@rest) END

:ratio avg
divide(@a, @b) --> divide_float(@a, @b)

:first add_$unit trunc_$unit nullif abs round floor ceil sum min max
any_value(@x) --> min(@x)
first_in_group(@x) --> element(agg.array_agg(@x), 1)
last_in_group(@x) --> element_signed(agg.array_agg(@x), -1)
truncate(@x) --> CASE WHEN @x < 0 THEN ceil(@x) ELSE floor(@x) END
truncate(@x, @n) --> divide(truncate(@x * power(10, @n)), power(10, @n))
round_even(@x) --> CASE WHEN @x - floor(@x) = 0.5 THEN 2 * round(@x * 0.5) ELSE round(@x) END
whole_rounded(@x) --> round(@x_num)
whole_rounded(@x) --> round(CAST(@x AS DECIMAL(38, 18)))
whole_truncated(@x) --> @x_int
whole_truncated(@x) --> truncate(@x_num)
whole_truncated(@x) --> truncate(CAST(@x AS DECIMAL(38, 18)))
add_quarter(@x, @n) --> add_month(@x, @n * 3)
add_week(@x, @n) --> add_day(@x, @n * 7)
add_year(@x, @n) --> add_month(@x, @n * 12)
add_$unit(@x, -@n) --> CAST(@x_date - interval_$unit(@n) AS DATE) ; month day
add_$unit(@x, @n) --> CAST(@x_date + interval_$unit(@n) AS DATE) ; month day
add_$unit(@x, -@n) --> @x - interval_$unit(@n) ; month day..microsecond
add_$unit(@x, @n) --> @x + interval_$unit(@n) ; month day..microsecond
add_month_from_end(@x, @n) --> CASE WHEN part_day(add_day(@x, 1)) = 1 THEN add_day(add_month(add_day(@x, 1), @n), -1)
    ELSE add_month(@x, @n) END
trunc_day(@x) --> @x_date
trunc_day(@x) --> CAST(CAST(@x AS DATE) AS TIMESTAMP)
trunc_week(@x) --> add_day(trunc_day(@x), 1 - weekday(@x))
trunc_month(@x) --> add_day(trunc_day(@x), 1 - part_day(@x))
trunc_quarter(@x) --> add_month(trunc_year(@x), 3 * part_quarter(@x) - 3)
trunc_year(@x) --> add_day(trunc_day(@x), 1 - day_of_year(@x))
safe_operand(@x) --> @x

:unknown
grouping(@a, @b) --> grouping(@a) * 2 + grouping(@b)
grouping(@a, @b, @c) --> grouping(@a, @b) * 2 + grouping(@c)
first_known_value(@x) --> element(agg.array_agg_values(@x), 1)
last_known_value(@x) --> element_signed(agg.array_agg_values(@x), -1)
max_by(@x, @by) --> max_by_keeping_null(@x, CASE WHEN @x IS NOT NULL THEN @by END)
min_by(@x, @by) --> min_by_keeping_null(@x, CASE WHEN @x IS NOT NULL THEN @by END)
max_by_keeping_null(@x, @by) --> element(array_agg(@x ORDER BY @by DESC) FILTER (WHERE @by IS NOT NULL), 1)
min_by_keeping_null(@x, @by) --> element(array_agg(@x ORDER BY @by) FILTER (WHERE @by IS NOT NULL), 1)
divide_by_type(@a, @b) --> !type
cbrt(@x) --> sign(@x) * power(abs(@x), divide_float(1, 3))
degrees(@x) --> divide(@x * 180, pi())
radians(@x) --> divide(@x * pi(), 180)
bit_xor(@a, @b) --> bit_or(@a, @b) - bit_and(@a, @b)
split_part_or_null(@s, @d, @n) -->
    CASE WHEN length(@s) - length(replace(@s, @d, '')) >= (@n - 1) * length(@d) THEN split_part(@s, @d, @n) END
convert_zone_from_utc(@to, @x) --> convert_zone(CAST(@x AS TIMESTAMP), 'UTC', @to)
at_zone(@x, @zone) --> convert_zone(CAST(@x_tstz AS TIMESTAMP), 'UTC', @zone)
at_zone(@x, @zone) --> CAST(convert_zone(@x_ts, @zone, 'UTC') AS TIMESTAMPTZ)
into_month(@x) --> part_day(@x_date) * 86400
into_month(@x) --> part_day(@x) * 86400 + (epoch(@x) - epoch(trunc_day(@x)))
date_text_or_null(@x) --> CASE WHEN regex_match(CAST(@x AS VARCHAR), concat_or_null(
    '^ *([0-9]{4}-((0?[1-9]|1[0-2])-(0?[1-9]|1[0-9]|2[0-8])|(0?[13-9]|1[0-2])-(29|30)|(0?[13578]|1[02])-31)',
    '|([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-0?2-29)',
    '([ T]([01]?[0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]+)?)?(Z|[+-][01][0-9](:?[0-5][0-9])?)?)? *$'))
    THEN CAST(@x AS VARCHAR) END
boolean_or_null(@x) --> CASE WHEN lower(CAST(@x AS VARCHAR)) IN ('true', 't', 'yes', 'y', '1') THEN TRUE
    WHEN lower(CAST(@x AS VARCHAR)) IN ('false', 'f', 'no', 'n', '0') THEN FALSE END
unless_blank(@x) --> @x
element_signed(@a, @i) --> element(@a, CASE WHEN @i < 0 THEN array_length(@a) + @i + 1 ELSE @i END)
json_unquoted(@j, @p) --> CASE WHEN json_get(@j, @p) IS NOT NULL THEN coalesce(json_text(@j, @p), 'null') END
json_value(@j, @p) --> CASE CAST(json_get(@j, @p) AS VARCHAR) WHEN 'true' THEN '1' WHEN 'false' THEN '0' ELSE json_text(@j, @p) END
)sql";

/// A decimal literal as an integer and its digits after the point.
struct Scaled {
  std::int64_t digits = 0;
  std::size_t scale = 0;
};

std::optional<Scaled> scaled_value(Ref node) {
  node = without_parens(node);
  if (is_any(node, &Unary::op, UnaryOp::Negate)) {
    const std::optional<Scaled> value = scaled_value(as<Unary>(node)->operand);
    return value ? std::optional(Scaled{-value->digits, value->scale}) : std::nullopt;
  }
  if (!is_any(node, &Literal::kind, LiteralKind::Number)) return std::nullopt;
  std::string text(as<Literal>(node)->text);
  const std::size_t point = std::min(text.find('.'), text.size());
  const std::optional<std::int64_t> digits = parse_integer(text.erase(point, 1));
  return digits ? std::optional(Scaled{*digits, text.size() - point}) : std::nullopt;
}

bool rescale(Scaled& value, std::size_t scale) {
  for (; value.scale < scale; ++value.scale) {
    if (__builtin_mul_overflow(value.digits, 10, &value.digits)) return false;
  }
  return true;
}

constexpr std::string_view of_two_times = "diff_* elapsed_* reached_*";
constexpr std::string_view of_one_time =
    "add_* trunc_* part_* iso_week iso_year day_of_year weekday days_since* last_day format_time epoch* whole_epoch "
    "convert_zone";

/// `CASE` from pairs of a test and a result, and perhaps a last value. With a subject, NULL matches NULL.
Ref case_of_pairs(const Context& context, Ref subject, Refs pairs) {
  std::vector<Ref> whens;
  for (; pairs.size() >= 2; pairs = pairs.subspan(2)) {
    const BinaryOp op = is<Literal>(pairs[0]) && !is_null_literal(pairs[0]) ? BinaryOp::Equal : BinaryOp::NotDistinct;
    whens.push_back(
        context.make(When{subject != nullptr ? context.sql.binary(subject, op, pairs[0]) : pairs[0], pairs[1]}));
  }
  return context.make(Case{nullptr, context.list(whens), pairs.empty() ? nullptr : pairs[0]});
}

/// Whether an operand may come from a function that gives an integer on one engine and a fraction on another.
bool may_change_class(const Context& context, Refs operands) {
  constexpr std::string_view functions = "sum round floor ceil ceiling trunc truncate sign";
  const auto has_one = [&](Ref tree) {
    return contains(tree,
                    [&](Ref node) { return calls_any(node, functions) || is_listed(meaning_of(node), functions); });
  };
  const auto is_alias_of_one = [&](Ref column) {
    return is<Column>(column) && contains(context.statement, [&](Ref node) {
             return is<Alias>(node) && context.from.same_name(item_name(node), item_name(column)) && has_one(node);
           });
  };
  return std::ranges::any_of(operands,
                             [&](Ref operand) { return has_one(operand) || contains(operand, is_alias_of_one); });
}

/// Joins neighbouring literals, and takes apart operands that are short concatenations themselves.
std::vector<Ref> flat_concatenation(const Builder& build, Refs operands) {
  std::vector<Ref> flat;
  for (const Ref& operand : operands) {
    const bool opens = meaning_of(operand) == "concat_or_null" && as<Call>(operand)->arguments.size() < 256;
    for (const Ref part : opens ? as<Call>(operand)->arguments : Refs(&operand, 1)) {
      const std::optional<std::string_view> text = string_value(part);
      if (text && !flat.empty() && string_value(flat.back()) && string_value(flat.back())->size() < 1024) {
        flat.back() = build.string(std::string(*string_value(flat.back())).append(*text));
      } else {
        flat.push_back(part);
      }
    }
  }
  return flat;
}

}  // namespace

const FunctionMap& definitions() {
  static const FunctionMap map({definition_table});
  return map;
}

Ref fold_arithmetic(const Builder& build, Ref left, BinaryOp op, Ref right) {
  std::optional<Scaled> a = scaled_value(left);
  std::optional<Scaled> b = scaled_value(right);
  if (!a || !b) return nullptr;
  Scaled result{0, op == BinaryOp::Multiply ? a->scale + b->scale : std::max(a->scale, b->scale)};
  if (op == BinaryOp::Multiply) {
    if (__builtin_mul_overflow(a->digits, b->digits, &result.digits)) return nullptr;
  } else if ((op != BinaryOp::Add && op != BinaryOp::Subtract) || !rescale(*a, result.scale) ||
             !rescale(*b, result.scale) ||
             __builtin_add_overflow(a->digits, op == BinaryOp::Add ? b->digits : -b->digits, &result.digits)) {
    return nullptr;
  }
  std::string text = std::to_string(result.digits).substr(result.digits < 0 ? 1 : 0);
  if (result.scale > 0) {
    if (text.size() <= result.scale) text.insert(0, result.scale + 1 - text.size(), '0');
    text.insert(text.size() - result.scale, ".");
  }
  const Ref magnitude = build.arena().make(Literal{LiteralKind::Number, build.arena().text(text)});
  return result.digits < 0 ? build.arena().make(Unary{UnaryOp::Negate, magnitude}) : magnitude;
}

/// The meanings that are worked out during translation. For the others it adjusts the arguments, and gives null.
Ref NeutralTree::computed(std::string_view name, std::vector<Ref>& arguments, Ref origin) {
  if (arguments.empty()) return nullptr;
  const Quoter& sql = context.sql;
  const Ref first = arguments[0];
  if (name == "modified") return modified_time(arguments, origin);
  if (name == "first_case" && arguments.size() > 1) return coerce(case_of_pairs(context, nullptr, arguments));
  if (name == "decode" && arguments.size() > 2) return case_of_pairs(context, first, Refs(arguments).subspan(1));
  if (name == "first_group" && string_value(first)) return sql.number(has_groups(*string_value(first)) ? 1 : 0);
  if (name == "similar_to_regex") return sql.string(similar_to_regex(string_value(first).value_or("")).value_or(""));
  if (name == "glob_to_regex") {
    if (const Text regex = glob_to_regex(string_value(first).value_or(""))) return sql.string(*regex);
  }
  if (name == "length" && string_value(first) && (origin->span.empty() || provenance.contains(origin)))
    return sql.number(static_cast<std::int64_t>(character_count(*string_value(first))));
  if (name == "nullif" && scaled_value(first).value_or(Scaled{}).digits != 0 && integer_value(arguments[1]) == 0)
    return first;
  if (name == "nullif" && meaning_of(first) == name && equal(as<Call>(first)->arguments[1], arguments[1])) return first;
  if (name == "coalesce" && arguments.size() > 1) {
    if (string_value(first) && provenance.contains(origin)) return first;
    arguments.erase(std::remove(arguments.begin() + 1, arguments.end(), first), arguments.end());
  }
  if (name == "coalesce" && context.target.strict_comparisons &&
      (context.times_become_text() ? kind_of(first) == TypeKind::Boolean : is_temporal(kind_of(first))))
    align(arguments, origin);
  if (name == "nullif" && is_temporal(kind_of(first)) && string_value(arguments[1]) && context.times_become_text())
    arguments[1] = cast(arguments[1], kind_of(first), origin);
  const std::string_view second = arguments.size() > 1 ? string_value(arguments[1]).value_or("") : "";
  if (name == "at_zone" && second.find('/') == second.npos && std::ranges::any_of(second, is_digit))
    refuse(origin, {"engines differ on which way an offset counts"});
  if (name.ends_with("parse_time") && second.find("%y") != second.npos)
    refuse(origin, {"engines differ on the century of a year with two digits"});
  if (name == "divide_by_type" && may_change_class(context, arguments)) refuse(origin, {{}, true});
  for (Ref& operand : arguments) {
    if ((name != "concat" && name != "concat_ws") || kind_of(operand) != TypeKind::Boolean) continue;
    if (context.target.concat_shortens_booleans) operand = cast(operand, TypeKind::Text, origin);
    if (context.source.concat_shortens_booleans)
      operand = neutral(origin, "CASE WHEN @x THEN 't' WHEN NOT @x THEN 'f' END", {{"x", operand}});
  }
  // Where values have no fixed types, a text function takes any as its text.
  if (context.from.types().loose_columns && is_listed(name, "length substring* lower upper *strip replace find") &&
      (is_number(kind_of(first)) || is_temporal(kind_of(first))))
    arguments[0] = cast(first, TypeKind::Text, origin);
  if (name == "concat_or_null") {
    for (Ref& operand : arguments) {
      const TypeKind found = kind_of(operand);
      if (found != TypeKind::Unknown && found != TypeKind::Text && found <= TypeKind::Interval)
        operand = cast(found == TypeKind::Boolean && context.source.booleans_are_numbers ? as_number(operand) : operand,
                       TypeKind::Text, origin);
    }
    arguments = flat_concatenation(sql, arguments);
  }
  if (is_listed(name, "coalesce concat_or_null greatest* least*") && arguments.size() == 1) return arguments[0];
  if (name == "sum" || name == "avg") arguments[0] = as_number(first);
  if (name.starts_with("json_") && arguments.size() == 2 && name != "json_object") {
    // One path from the document itself, which every engine also takes as a text.
    const Ref document = without_parens(first);
    if (meaning_of(document) == "json_get") {
      const Refs inner = as<Call>(document)->arguments;
      const std::string_view rest = string_value(arguments[1]).value_or("$").substr(1);
      arguments = {inner[0], sql.string(std::string(string_value(inner[1]).value_or("$")).append(rest))};
    } else if (meaning_of(document) == "parse_json" || (is<Cast>(document) && kind_of(document) == TypeKind::Json)) {
      const Ref text = is<Cast>(document) ? as<Cast>(document)->operand : as<Call>(document)->arguments[0];
      if (kind_of(text) == TypeKind::Text) arguments[0] = text;
    }
  }
  const std::size_t times = is_listed(name, of_two_times) ? 2 : is_listed(name, of_one_time) ? 1 : 0;
  for (std::size_t i = 0; i < times; ++i) {
    const auto* difference = as<Binary>(without_parens(arguments[i]));
    const bool is_interval =
        kind_of(arguments[i]) == TypeKind::Interval ||
        (difference != nullptr && difference->op == BinaryOp::Subtract &&
         kind_of(difference->right) != TypeKind::Int64 && kind_of(difference->right) != TypeKind::Interval);
    if (is_interval && !(context.source.date_arithmetic_widens && context.target.date_arithmetic_widens)) {
      refuse(origin, {"the difference of two times is not the same kind of value there"});
    }
    arguments[i] = as_temporal(arguments[i]);
    const bool of_clock = name.ends_with("hour") || name.ends_with("minute") || name.ends_with("second");
    if (of_clock && kind_of(arguments[i]) == TypeKind::Date)
      arguments[i] = cast(arguments[i], TypeKind::Timestamp, origin);
  }
  return nullptr;
}

}  // namespace sqlrewrite::detail::translation
