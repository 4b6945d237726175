#include <utility>

#include "print/printer.hpp"

namespace sqlrewrite {
namespace detail {

Printer::Printer(const Dialect& dialect, const PrintOptions& options)
    : dialect_(dialect),
      syntax_(dialect.syntax()),
      name_quote_(syntax_.name_quotes.front()),
      source_(options.source),
      flat_(options.layout == Layout::Compact) {
  if (!flat_) comments_ = options.comments;
}

std::string Printer::print(Ref root, bool terminate) && {
  if (root != nullptr) {
    write_comments(root->span.begin);
    if (!out_.empty()) start_line();
    node(root);
    text_if(terminate || (is<Merge>(root) && syntax_.has(Feature::TerminatedMerge)), ";");
  }
  write_comments(std::numeric_limits<std::uint32_t>::max());
  return std::move(out_);
}

std::string Printer::print(Path names) && {
  path(names);
  return std::move(out_);
}

void Printer::start_line() {
  // Past this depth indentation would make the output quadratic and no easier to read.
  constexpr std::size_t deepest_indent = 40;
  out_ += '\n';
  line_start_ = out_.size();
  out_.append(2 * std::min(depth_, deepest_indent), ' ');
}

void Printer::write_comments(std::uint32_t before) {
  bool line_is_open = true;
  for (; !comments_.empty() && comments_.front().span.begin < before; comments_ = comments_.subspan(1)) {
    const Comment& comment = comments_.front();
    if (!out_.empty()) comment.trailing&& line_is_open ? text(" ") : start_line();
    const bool block = comment.text.starts_with("/*");
    if (!source_.empty()) {
      std::ranges::copy_if(comment.text, std::back_inserter(out_), [](char c) { return c != '\r'; });
      line_is_open = block && comment.trailing && line_is_open;
      continue;
    }
    // `--` is the line comment that every engine has.
    const std::size_t mark = comment.text.starts_with('#') ? 1 : 2;
    const bool spaced = comment.text.size() == mark || comment.text[mark] == ' ';
    text_if(!block, spaced || !syntax_.has(Feature::SpacedDashComments) ? "--" : "-- ");
    block ? block_comment(comment.text) : text(comment.text.substr(mark));
    line_is_open = block && comment.trailing && line_is_open;
  }
}

// Engines differ on whether comments nest, so inner marks are taken apart to keep all of the text a comment.
void Printer::block_comment(std::string_view comment) {
  const std::string_view inside = comment.substr(2, comment.size() - 4);
  text(inside.starts_with('!') ? "/* " : "/*");
  for (std::size_t i = 0; i < inside.size(); ++i) {
    if (inside[i] != '\r') out_ += inside[i];
    const char next = i + 1 < inside.size() ? inside[i + 1] : '*';
    text_if((inside[i] == '/' && next == '*') || (inside[i] == '*' && next == '/'), " ");
  }
  text("*/");
}

void Printer::line(std::uint32_t next, std::string_view flat) {
  if (flat_) return text(flat);
  write_comments(next);
  start_line();
}

void Printer::node(Ref child) {
  if (child == nullptr || overflowed()) return;
  const Ref outer = std::exchange(current_, child);
  visit([this](const auto* kind) { write(*kind); }, child->value);
  current_ = outer;
}

void Printer::optional(std::string_view prefix, Ref child) {
  text_if(child != nullptr, prefix);
  node(child);
}

void Printer::on_line(Ref child, std::string_view prefix) {
  if (child != nullptr) line(child);
  optional(prefix, child);
}

void Printer::inline_list(Refs items) {
  for (std::size_t i = 0; i < items.size() && !overflowed(); ++i) optional(i > 0 ? ", " : "", items[i]);
}

void Printer::lines(Refs items, std::string_view before_first) {
  for (std::size_t i = 0; i < items.size() && !overflowed(); ++i) {
    text_if(i > 0, ",");
    line(items[i], i > 0 ? " " : before_first);
    node(items[i]);
  }
}

void Printer::bracketed(std::string_view open, Refs items, std::string_view close, bool always_break) {
  const auto content = [&] {
    text(open);
    indented([&] { lines(items, ""); });
    if (!items.empty()) closing_line(items.back());
    text(close);
  };
  always_break || items.empty() ? content() : group(items.back()->span.end, content);
}

void Printer::closing_line(Ref last) {
  if (flat_) return;
  // A comment on the line of the last item stays there, and the rest wait for the next line of code.
  const bool follows =
      !comments_.empty() && comments_.front().trailing && comments_.front().span.end < current_->span.end;
  indented([&] { write_comments(follows ? comments_.front().span.end : last->span.end); });
  start_line();
}

void Printer::section(std::string_view keyword, Refs items) {
  if (items.empty()) return;
  line(items.front());
  // A clause macro, such as `@WHERE(condition) x`, brings its own keyword.
  if (!member_of(items.front(), &Macro::body).empty()) return inline_list(items);
  text(keyword);
  group(items.back()->span.end, [&] { indented([&] { lines(items, " "); }); });
}

void Printer::section(std::string_view keyword, Ref item) {
  if (item != nullptr) section(keyword, Refs(&item, 1));
}

void Printer::spaced(Refs parts) {
  for (const Ref part : parts) optional(" ", part);
}

void Printer::clauses_at(Refs clauses, Place place, bool own_line) {
  for (const Ref candidate : clauses) {
    const auto* clause = as<Clause>(candidate);
    if ((clause != nullptr ? clause->place : Place::Other) != place) continue;
    own_line ? line(candidate) : text_if(!is_tight(candidate), " ");
    node(candidate);
  }
}

}  // namespace detail

std::string print(Ref node, const Dialect& dialect, const PrintOptions& options) {
  return detail::Printer(dialect, options).print(node, options.terminate);
}

std::string print(Path path, const Dialect& dialect) { return detail::Printer(dialect, {}).print(path); }

}  // namespace sqlrewrite
