// A dialect's Syntax, turned into the tables that the lexer and the rules look things up in.
#pragma once

#include <array>

#include "facts/syntax.hpp"
#include "text.hpp"
#include "token.hpp"

namespace sqlrewrite::detail::grammar {

/// What a token can be in the dialect.
struct Traits {
  /// Bit `Slot`: some pattern of that slot starts with it.
  std::uint64_t slots = 0;
  std::string_view spelling;
  const InfixOperator* infix = nullptr;
  const PrefixOperator* prefix = nullptr;
  const DatePartArgument* date_part = nullptr;
  /// How tightly it binds to an operand before it.
  Precedence power = Precedence::None;
  bool word = false;
  bool name = false;
  bool callable = false;
  /// It starts a clause, so it is no alias without AS.
  bool ends_item = false;
  /// It may start an expression that is no column or call.
  bool special = false;
  bool bare_function = false;
  bool literal_type = false;
  bool interval_unit = false;

  bool starts(Slot slot) const { return ((slots >> static_cast<unsigned>(slot)) & 1U) != 0; }
};

/// One piece of a compiled Pattern. Pieces refer to each other by index, and 0 is none.
struct Piece {
  enum class Kind : std::uint8_t { Word, Sign, Hole, Named, Sequence, Choice, Optional, List, Repeat, Parens, Call };
  Kind kind{};
  std::uint8_t hole = 0;
  std::uint16_t child = 0;
  std::uint16_t next = 0;
  std::string_view text;
};

/// In the order of the names in `hole_names`. From `Expr` on a hole commits its pattern.
enum class HoleKind : std::uint8_t {
  Word,
  Label,
  Name,
  String,
  Number,
  Sign,
  Table,
  TableString,  ///< `'s.t'`, read as a Clause of a quote and a Table.
  Column,
  Type,
  Expr,
  Operand,
  Item,
  Argument,
  Order,
  Query,
  Source,
  Statement,
  Assignment,
  Definition,
};

class Lexicon {
 public:
  static const Lexicon& of(const Syntax& syntax);
  explicit Lexicon(const Syntax& syntax);

  const Traits& operator[](Tok id) const { return traits_[static_cast<std::size_t>(id)]; }

  /// `Tok::Word` if the dialect gives the word no meaning.
  Tok find_word(std::string_view word) const {
    for (std::size_t slot = hash(word); words_[slot] != Tok::End; slot = (slot + 1) % words_.size()) {
      if (matches((*this)[words_[slot]].spelling, word)) return words_[slot];
    }
    return Tok::Word;
  }
  /// The dialect's signs that start with `first`, longest first.
  const std::vector<Tok>& signs(char first) const { return signs_[static_cast<unsigned char>(first) % signs_.size()]; }

  struct Alternative {
    Slot slot;
    std::uint16_t piece;
    ClauseEffect effect;
  };
  const std::vector<Alternative>& alternatives() const { return alternatives_; }
  const Piece& piece(std::uint16_t index) const { return pieces_[index]; }

 private:
  static constexpr unsigned hash_bits = 12;
  static std::size_t hash(std::string_view word) {
    const auto folded = [&](std::size_t i) { return static_cast<unsigned char>(word[i]) | 0x20U; };
    const std::uint32_t sample = folded(0) | folded(word.size() / 2) << 8U | folded(word.size() - 1) << 16U |
                                 static_cast<std::uint32_t>(word.size()) << 24U;
    return (sample * 0x9E3779B1U) >> (32 - hash_bits);
  }
  // Words hold only letters, digits and `_`, which one bit folds without a clash.
  static bool matches(std::string_view keyword, std::string_view word) {
    if (keyword.size() != word.size()) return false;
    for (std::size_t i = 0; i < word.size(); ++i) {
      if (((keyword[i] ^ word[i]) & ~0x20) != 0) return false;
    }
    return true;
  }

  Traits& intern(std::string_view spelling);
  template <class Member>
  void mark(std::string_view words, Member Traits::*trait, std::type_identity_t<Member> value);
  void add_operators(const Syntax& syntax);
  void add_patterns(const Syntax& syntax);
  bool mark_first(std::uint16_t index, const Pattern& pattern);

  std::vector<Traits> traits_;
  std::array<Tok, std::size_t{1} << hash_bits> words_{};
  std::array<std::vector<Tok>, 128> signs_;
  std::vector<Piece> pieces_;
  std::vector<Alternative> alternatives_;
};

}  // namespace sqlrewrite::detail::grammar
