// Finding a column by its name, and generating names.
#pragma once

#include <sqlrewrite/arena.hpp>
#include <sqlrewrite/data_type.hpp>
#include <sqlrewrite/dialect.hpp>

#include <string>
#include <unordered_set>

namespace sqlrewrite::detail {

/// At most `bytes` of the text, cut between characters.
std::string_view leading_bytes(std::string_view text, std::size_t bytes);

/// FNV-1a, which is the same on every platform.
std::uint32_t text_digest(std::string_view text);

/// Null if there is none.
const TypedColumn* column_called(std::span<const TypedColumn> columns, const Name& name, const Dialect& dialect);

/// Hands out names that differ, in any letter case, from each other and from all that are reserved.
class Namer {
 public:
  Namer(Arena& arena, std::size_t max_length) : arena_(&arena), max_length_(max_length) {}

  void reserve(const Name& name);
  /// Reserves the name of every table and CTE under `root`.
  void reserve_tables(Ref root);
  Name fresh(std::string_view wanted, bool quoted = false);

 private:
  Arena* arena_;
  std::size_t max_length_;
  std::unordered_set<std::string> taken_;
};

}  // namespace sqlrewrite::detail
