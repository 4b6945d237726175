#include <sqlrewrite/format.hpp>

#include <sqlrewrite/failure.hpp>
#include "facts/syntax.hpp"
#include "scan.hpp"

namespace sqlrewrite {
namespace {

bool is_go(std::string_view text) { return detail::equal_ignoring_case(text, "GO"); }

// The reader passes over what is not SQL. Between statements only `;` and GO may stand; gives whether GO did.
bool check_gap(std::string_view text, std::uint32_t from, std::uint32_t to, std::span<const Comment> comments) {
  bool go = false;
  for (std::uint32_t at = from; at < to; ++at) {
    while (!comments.empty() && comments.front().span.end <= at) comments = comments.subspan(1);
    if (!comments.empty() && comments.front().span.begin <= at) continue;
    if (static_cast<unsigned char>(text[at]) <= ' ' || text[at] == ';') continue;
    const auto space = static_cast<std::uint32_t>(detail::grammar::wide_space(text.substr(at)));
    if (space == 0 && !is_go(text.substr(at, 2))) fail({at, at + 1}, "this is not SQL, and formatting would lose it");
    go = go || space == 0;
    at += space == 0 ? 1 : space - 1;
  }
  return go;
}

std::string format_once(std::string_view text, const Dialect& dialect, const ParseOptions& options) {
  std::string formatted;
  Arena arena;
  Diagnostics none;
  std::uint32_t done = text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  StatementReader reader(text, dialect, options);
  for (bool more = true; more; arena.clear()) {
    more = reader.next();
    const Ref statement = more ? unwrap(reader.parse(arena), none) : nullptr;
    const auto begin = more ? reader.span().begin : static_cast<std::uint32_t>(text.size());
    if (check_gap(text, done, begin, reader.comments()) && !formatted.empty()) formatted += "GO\n";
    const std::string printed = print(statement, dialect, {Layout::Pretty, reader.comments(), more, text});
    if (!printed.empty()) formatted.append(formatted.empty() ? "" : "\n").append(printed).append("\n");
    if (!more) break;
    done = reader.span().end;
    if (dialect.syntax().has(detail::Feature::GoSeparator) && done > statement->span.end &&
        is_go(text.substr(done - 2, 2))) {
      formatted += "GO\n";
    }
    if (!reader.comments().empty()) done = std::max(done, reader.comments().back().span.end);
  }
  return formatted;
}

}  // namespace

Result<std::string> format_sql(std::string_view text, const Dialect& dialect, const ParseOptions& options) {
  return guarded(Code::Syntax, [&](Diagnostics& /*warnings*/) {
    // A comment that moves to the end of its line can let that line be laid out otherwise, so this runs until it
    // settles.
    constexpr int most_rounds = 8;
    std::string formatted = format_once(text, dialect, options);
    for (int round = 0; round < most_rounds && formatted != text; ++round) {
      const auto again =
          guarded(Code::Syntax, [&](Diagnostics& /*warnings*/) { return format_once(formatted, dialect, options); });
      if (!again) fail({}, "the formatted text would not parse: " + again.diagnostics.back().message);
      if (*again == formatted) break;
      formatted = *again;
    }
    return formatted;
  });
}

}  // namespace sqlrewrite
