// The words of a statement that may not parse.
#pragma once

#include <sqlrewrite/schema_change.hpp>

namespace sqlrewrite::project {

/// Its names and words, without quotes.
std::vector<std::string_view> words_in(std::string_view text, std::size_t most = std::string_view::npos);
/// The position of the first of `wanted`, in any letter case; else the number of words.
std::size_t find_word(std::span<const std::string_view> words, std::initializer_list<std::string_view> wanted);
bool has_word(std::span<const std::string_view> words, std::initializer_list<std::string_view> wanted);

/// The table's columns whose names are among the words.
std::vector<OwnedName> columns_among(const TableSchema& table, std::span<const std::string_view> words);

/// Reads a statement from the left. A step that does not find what it wants stays where it is.
class StatementCursor {
 public:
  StatementCursor(std::string_view text, const Dialect& dialect, Arena& arena);

  /// Takes these words or signs, which spaces separate.
  bool accept(std::string_view words);
  /// Takes all up to the word, and the word.
  bool pass(std::string_view word);
  /// A dotted name; empty if there is none.
  Path name();
  std::optional<std::string> string();

  bool at_end() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }
  /// The rest with no comments, and one space wherever it has any.
  std::string tidy_rest() const;

 private:
  std::string_view take();
  void skip_space();

  std::string_view rest_;
  const Dialect* dialect_;
  Arena* arena_;
};

}  // namespace sqlrewrite::project
