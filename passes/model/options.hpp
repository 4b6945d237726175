// The properties of a Block, read as typed values. Each error is placed at the option.
#pragma once

#include "macro/expander.hpp"

namespace sqlrewrite::detail {

/// A value's macros are expanded when it is asked for, so those in properties that nothing uses do no harm.
class BlockOptions {
 public:
  /// `expander` is null for a text with no macros.
  BlockOptions(Arena& arena, Expander* expander, Refs properties)
      : arena_(&arena), expander_(expander), properties_(properties) {}

  /// Puts each property that is neither obeyed nor harmless among the model's blocking ones. `misplaced` gives the hint
  /// for a name that belongs elsewhere, which is then an error.
  void classify(std::string_view where, Model& model, std::string_view ignored,
                const std::function<std::string(std::string_view)>& misplaced = {}) const;

  Refs properties() const { return properties_; }
  BlockOptions only(const Ref& property) const { return {*arena_, expander_, {&property, 1}}; }
  /// The Property; null if it is not given. As in SQLMesh, the last of two counts.
  Ref find(std::string_view name) const;
  /// As written; null if it is not given.
  Ref raw(std::string_view name) const;
  Ref value(std::string_view name) const;
  /// The items of a list, or the one value.
  Refs list(std::string_view name) const;
  /// The same, with a string taken as a column's name. A list that is given cannot be empty.
  Refs expressions(std::string_view name) const;
  bool flag(std::string_view name, bool otherwise = false) const;
  /// A word or a string.
  std::string_view word(std::string_view name) const;
  /// The index of its word among `choices`.
  std::optional<std::size_t> choice(std::string_view name, std::string_view choices) const;
  std::optional<Policy> policy(std::string_view name) const;
  Name column_name(std::string_view name, const Name& otherwise = {}) const;
  std::optional<double> number(std::string_view name) const;
  /// A whole number of at least `least`; 0 if it is not given.
  std::int64_t count(std::string_view name, int least) const;

  Ref as_column(Ref value) const;
  /// An error at the option, which must be given.
  [[noreturn]] void refuse(std::string_view name, std::string message, std::string hint = {}) const;

 private:
  std::vector<Ref> expanded(Ref value) const;

  Arena* arena_;
  Expander* expander_;
  Refs properties_;
};

/// The text of a string or of a plain name; nothing for any other node.
std::optional<std::string_view> word_of(Ref node);
/// The key and value of `key = value` or `key := value`.
std::pair<std::string_view, Ref> setting_of(Ref node);

}  // namespace sqlrewrite::detail
