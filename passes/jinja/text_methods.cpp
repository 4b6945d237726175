#include <fmt/format.h>

#include "jinja/library.hpp"
#include "text.hpp"

namespace sqlrewrite::detail::jinja {
namespace {

constexpr std::string_view white_space = " \t\r\n\f\v";
constexpr std::size_t not_found = std::string_view::npos;

/// fmt's specifications are Python's, as far as templates go.
std::string formatted(Heap& heap, const Value& value, std::string_view specification) {
  if (specification.empty()) return std::string(heap.str(value));
  if (std::ranges::count_if(specification, is_digit) > 4) heap.raise("this format is too wide");
  const std::string format = fmt::format("{{:{}}}", specification);
  try {
    if (value.number() && (!value.integer() || is_one_of(specification.back(), "efg")))
      return fmt::format(fmt::runtime(format), *value.number());
    return value.integer() ? fmt::format(fmt::runtime(format), *value.integer())
                           : fmt::format(fmt::runtime(format), heap.str(value));
  } catch (const fmt::format_error&) {
    heap.raise(fmt::format("the format '{}' is not supported for this value", specification));
  }
}

Value brace_format(Heap& heap, std::string_view format, const Arguments& arguments) {
  std::string text;
  std::size_t next = 0;
  while (!format.empty()) {
    if (format.starts_with("{{") || format.starts_with("}}") || format[0] != '{') {
      text += format[0];
      format.remove_prefix(format.starts_with("{{") || format.starts_with("}}") ? 2 : 1);
      continue;
    }
    std::string_view field = take_until(format, '}').substr(1);
    const std::string_view name = take_until(field, ':');
    const Value value =
        arguments.get(name.empty() ? next++ : parse_integer<std::size_t>(name).value_or(SIZE_MAX), name);
    if (!value.is_defined()) heap.raise(fmt::format("this format has no value for '{{{}}}'", name));
    const std::string piece = formatted(heap, value, field);
    heap.budget.spend_text(piece.size(), heap.place);
    text += piece;
  }
  return heap.text(std::move(text));
}

std::string_view stripped(Heap& heap, std::string_view text, std::string_view name, const Value& characters) {
  const std::string_view set = characters.is_given() ? heap.str(characters) : white_space;
  if (!is_ascii(set)) heap.raise("only ASCII characters can be stripped");
  if (name != "rstrip") text.remove_prefix(std::min(text.find_first_not_of(set), text.size()));
  return name == "lstrip" ? text : text.substr(0, text.find_last_not_of(set) + 1);
}

Values pieces_of(Heap& heap, std::string_view text, const Value& separator, std::int64_t most, bool from_end) {
  const std::string_view mark = separator.is_given() ? heap.str(separator) : "";
  if (separator.is_given() && mark.empty()) heap.raise("a separator cannot be empty");
  Values pieces;
  for (;; --most) {
    heap.spend(1);
    if (mark.empty()) text = stripped(heap, text, from_end ? "rstrip" : "lstrip", {});
    const std::size_t at = most == 0       ? not_found
                           : !mark.empty() ? (from_end ? text.rfind(mark) : text.find(mark))
                           : from_end      ? text.find_last_of(white_space)
                                           : text.find_first_of(white_space);
    if (at == not_found) break;
    const std::string_view after = text.substr(at + std::max<std::size_t>(mark.size(), 1));
    pieces.emplace_back(from_end ? after : text.substr(0, at));
    text = from_end ? text.substr(0, at) : after;
  }
  if (!mark.empty() || !text.empty()) pieces.emplace_back(text);
  if (from_end) std::ranges::reverse(pieces);
  return pieces;
}

Value joined(Heap& heap, std::string_view separator, const Values& items) {
  std::string text;
  for (const Value& item : items) {
    const std::string_view piece = heap.str(item);
    heap.budget.spend_text(separator.size() + piece.size(), heap.place);
    text.append(&item == items.data() ? "" : separator).append(piece);
  }
  return heap.text(std::move(text));
}

/// Beyond ASCII these would need Unicode's tables.
std::optional<Value> letter_method(Heap& heap, std::string_view text, std::string_view name) {
  if (!is_listed(name,
                 "lower casefold upper capitalize title isdigit isnumeric isalpha isalnum islower isupper isspace"))
    return {};
  if (!is_ascii(text)) heap.raise(fmt::format("'{}' is supported only for ASCII text", name));
  const auto all = [&](const auto& test) { return !text.empty() && std::ranges::all_of(text, test); };
  if (name == "isdigit" || name == "isnumeric") return all(is_digit);
  if (name == "isalpha") return all(is_letter);
  if (name == "isalnum") return all([](char c) { return is_letter(c) || is_digit(c); });
  if (name == "isspace") return all([](char c) { return is_one_of(c, white_space); });
  if (name.starts_with("is"))
    return lower(text) != upper(text) && text == (name == "islower" ? lower(text) : upper(text));
  std::string result = name == "upper" ? upper(text) : lower(text);
  for (std::size_t i = 0; i < result.size(); ++i) {
    if (name == "title" ? i == 0 || !is_letter(text[i - 1]) : name == "capitalize" && i == 0)
      result[i] = to_upper(text[i]);
  }
  return heap.text(std::move(result));
}

std::optional<Value> search_method(Heap& heap, std::string_view text, std::string_view name, const Value& wanted) {
  if (name == "startswith" || name == "endswith") {
    return std::ranges::any_of(wanted.list() != nullptr ? wanted.list()->items : Values{wanted}, [&](const Value& one) {
      return name == "startswith" ? text.starts_with(heap.str(one)) : text.ends_with(heap.str(one));
    });
  }
  if (wanted.text() == nullptr) return {};
  const std::string_view part = *wanted.text();
  if (name == "removeprefix") return text.substr(text.starts_with(part) ? part.size() : 0);
  if (name == "removesuffix") return text.substr(0, text.size() - (text.ends_with(part) ? part.size() : 0));
  if (name == "count") return static_cast<std::int64_t>(pieces_of(heap, text, wanted, -1, false).size()) - 1;
  const std::size_t at = name[0] == 'r' ? text.rfind(part) : text.find(part);
  if (name == "partition" || name == "rpartition") {
    if (at == not_found) return heap.tuple(name[0] == 'r' ? Values{"", "", text} : Values{text, "", ""});
    return heap.tuple({text.substr(0, at), part, text.substr(at + part.size())});
  }
  if (name != "find" && name != "rfind" && (name != "index" || at == not_found)) return {};
  return at == not_found ? -1 : static_cast<std::int64_t>(character_count(text.substr(0, at)));
}

}  // namespace

Value percent_format(Heap& heap, std::string_view format, const Value& values) {
  const Values given =
      values.list() != nullptr && values.list()->form == List::Form::Tuple ? values.list()->items : Values{values};
  std::size_t next = 0;
  std::string text;
  for (std::size_t at = 0; (at = format.find('%')) != not_found;) {
    text += format.substr(0, at);
    format.remove_prefix(at + 1);
    const std::string_view key = format.starts_with('(') ? take_until(format, ')').substr(1) : "";
    const std::size_t end = format.find_first_not_of("0123456789.");
    if (end == not_found || !is_one_of(format[end], "%sdif") ||
        (format[end] != '%' && key.empty() && next == given.size()))
      heap.raise("this format with % is not supported for these values");
    const char kind = format[end];
    Value value = kind == '%' ? "%" : key.empty() ? given[next++] : heap.member(values, key);
    if (is_one_of(kind, "di") && value.number()) value = apply_filter(heap, value, "int", {});
    const std::string_view width = format.substr(0, end);
    const std::string piece = is_one_of(kind, "%s")
                                  ? formatted(heap, heap.str(value), width.empty() ? "" : fmt::format(">{}", width))
                                  : formatted(heap, value, fmt::format("{}{}", width, kind == 'f' ? 'f' : 'd'));
    heap.budget.spend_text(piece.size(), heap.place);
    text += piece;
    format.remove_prefix(end + 1);
  }
  return heap.text(text.append(format));
}

std::optional<Value> text_method(Heap& heap, std::string_view text, std::string_view name, const Arguments& arguments) {
  heap.budget.spend_text(text.size(), heap.place);
  const Value first = arguments.get(0, "sep");
  if (name == "strip" || name == "lstrip" || name == "rstrip") return stripped(heap, text, name, first);
  if (name == "format") return brace_format(heap, text, arguments);
  if (name == "join") return joined(heap, text, heap.items(first));
  if (name == "split" || name == "rsplit")
    return heap.list(
        pieces_of(heap, text, first, heap.integer(arguments.get(1, "maxsplit", std::int64_t{-1})), name[0] == 'r'));
  if (name == "splitlines") {
    Values lines = pieces_of(heap, text, "\n", -1, false);
    if (!lines.back().is_true()) lines.pop_back();
    return heap.list(std::move(lines));
  }
  if (name == "replace") {
    const Value most = arguments.get(2, "count");
    return joined(heap, heap.str(arguments.get(1)),
                  pieces_of(heap, text, heap.str(first), most.is_given() ? heap.integer(most) : -1, false));
  }
  if (name == "ljust" || name == "rjust" || (name == "zfill" && !text.starts_with('-'))) {
    const std::int64_t lacking =
        std::max<std::int64_t>(heap.integer(first), 0) - static_cast<std::int64_t>(character_count(text));
    const Value padding = heap.operate(arguments.get(1, "", name == "zfill" ? "0" : " "), "*", lacking);
    return name == "ljust" ? heap.operate(text, "+", padding) : heap.operate(padding, "+", text);
  }
  if (arguments.positional.size() > 1) return {};
  return arguments.positional.empty() ? letter_method(heap, text, name) : search_method(heap, text, name, first);
}

}  // namespace sqlrewrite::detail::jinja
