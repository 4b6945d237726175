#include "script/names.hpp"

#include <sqlrewrite/tree.hpp>

#include <fmt/core.h>

#include <algorithm>

#include "text.hpp"

namespace sqlrewrite::detail {

std::string_view leading_bytes(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return text;
  while (bytes > 0 && !starts_character(text[bytes])) --bytes;
  return text.substr(0, bytes);
}

std::uint32_t text_digest(std::string_view text) {
  std::uint32_t digest = 2166136261U;
  for (const char c : text) digest = (digest ^ static_cast<unsigned char>(c)) * 16777619U;
  return digest;
}

const TypedColumn* column_called(std::span<const TypedColumn> columns, const Name& name, const Dialect& dialect) {
  const auto found = std::find_if(columns.begin(), columns.end(),
                                  [&](const TypedColumn& column) { return dialect.same_name(column.name, name); });
  return found != columns.end() ? &*found : nullptr;
}

void Namer::reserve(const Name& name) { taken_.insert(lower(leading_bytes(name.text, max_length_))); }

void Namer::reserve_tables(Ref root) {
  if (root == nullptr) return;
  walk(root, [&](Ref node) {
    if (const auto* table = as<Table>(node)) reserve(table->path.back());
    if (const auto* cte = as<Cte>(node)) reserve(cte->name);
    return true;
  });
}

Name Namer::fresh(std::string_view wanted, bool quoted) {
  for (int attempt = 1;; ++attempt) {
    std::string suffix = attempt == 1 ? std::string() : fmt::format("_{}", attempt);
    // Two long names that start alike must stay apart, also across loads.
    if (wanted.size() + suffix.size() > max_length_) suffix = fmt::format("_{:08x}{}", text_digest(wanted), suffix);
    const std::string text = std::string(leading_bytes(wanted, max_length_ - suffix.size())) + suffix;
    if (taken_.insert(lower(text)).second) return {arena_->text(text), quoted};
  }
}

}  // namespace sqlrewrite::detail
