// Format strings for dates and times.
#include "translate/notations/notations.hpp"

namespace sqlrewrite::detail::translation {
namespace {

struct FormatCode {
  std::string_view neutral;
  std::string_view native;
};

/// The first of the longest codes whose `side` starts `text`.
std::optional<FormatCode> code_at(std::string_view text, const TimeFormat& style, std::string_view FormatCode::*side) {
  std::optional<FormatCode> best;
  for (const std::string_view entry : split(style.codes)) {
    const FormatCode code{entry.substr(0, entry.find('=')), entry.substr(entry.find('=') + 1)};
    if (code.neutral == "?" && side == &FormatCode::neutral) continue;
    if (text.starts_with(code.*side) && (!best || (code.*side).size() > ((*best).*side).size())) best = code;
  }
  return best;
}

void append_plain(std::string& format, std::string_view text) {
  for (const char c : text) format.append(c == '%' ? 2 : 1, c);
}

/// Where codes are runs of one letter, as in Java, a longer run than the code is another code.
bool run_goes_on(std::string_view rest, std::string_view code, const TimeFormat& style) {
  return style.quote == '\'' && rest.size() > code.size() && rest[code.size()] == code.back();
}

}  // namespace

Text read_time_format(std::string_view format, const TimeFormat& style) {
  std::string neutral;
  while (!format.empty()) {
    const char c = format.front();
    std::size_t length = 1;
    if (const std::optional<FormatCode> code = code_at(format, style, &FormatCode::native)) {
      if (code->neutral == "?" || run_goes_on(format, code->native, style)) return std::nullopt;
      neutral += code->neutral;
      length = code->native.size();
    } else if (style.quote == 0) {
      if (c == '%' && !format.starts_with("%%")) return std::nullopt;
      length = c == '%' ? 2 : 1;
      neutral += format.substr(0, length);
    } else if (c == style.quote) {
      const std::size_t end = format.find(c, 1);
      if (end == std::string_view::npos || end == 1) return std::nullopt;
      append_plain(neutral, format.substr(1, end - 1));
      length = end + 1;
    } else if (is_letter(c) || is_digit(c) || c == '\\' || c == '#' || c == '[') {
      return std::nullopt;
    } else {
      append_plain(neutral, format.substr(0, 1));
    }
    format.remove_prefix(length);
  }
  return neutral;
}

Text write_time_format(std::string_view format, const TimeFormat& style) {
  const std::string_view whole = format;
  std::string native;
  while (!format.empty()) {
    std::size_t length = 1;
    if (const std::optional<FormatCode> code = code_at(format, style, &FormatCode::neutral)) {
      native += code->native;
      length = code->neutral.size();
    } else if (format.starts_with("%%")) {
      native += style.quote == 0 ? "%%" : std::string{style.quote, '%', style.quote};
      length = 2;
    } else if (format.front() == '%' || format.front() == style.quote || format.front() == '\\') {
      return std::nullopt;
    } else if (style.quote != 0 && std::string_view(" -/:.,_").find(format.front()) == std::string_view::npos) {
      length = std::min(format.find_first_of(std::string{'%', '\\', style.quote}), format.size());
      native.append(1, style.quote).append(format.substr(0, length)).append(1, style.quote);
    } else {
      native += format.front();
    }
    format.remove_prefix(length);
  }
  // Two codes side by side may read as a third.
  return read_time_format(native, style) == whole ? Text(native) : std::nullopt;
}

Text iso_time(std::string_view literal, bool time) {
  constexpr std::string_view separators = "-- ::";
  std::string text;
  for (std::size_t field = 0; field <= separators.size(); ++field) {
    const std::size_t width = field == 0 ? 4 : 2;
    if (field > 0) text += separators[field - 1];
    if (literal.empty() && field >= 3) {
      text += "00";
      continue;
    }
    if (field > 0) {
      if (!literal.starts_with(separators[field - 1]) && !(field == 3 && literal.starts_with('T'))) return std::nullopt;
      literal.remove_prefix(1);
    }
    const std::size_t digits = std::min(literal.find_first_not_of("0123456789"), literal.size());
    if (digits == 0 || digits > width || (field == 0 && digits != width)) return std::nullopt;
    text.append(width - digits, '0').append(literal.substr(0, digits));
    literal.remove_prefix(digits);
  }
  if (!literal.empty()) {
    if (literal.front() != '.' || !std::all_of(literal.begin() + 1, literal.end(), is_digit)) return std::nullopt;
    text += literal.substr(0, literal.find_last_not_of(".0") + 1);
  }
  return time ? text : text.substr(0, 10);
}

}  // namespace sqlrewrite::detail::translation
