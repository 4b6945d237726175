// Matches a dialect's own patterns, and builds their Clauses.
#include "inspect.hpp"
#include "rules.hpp"

namespace sqlrewrite::detail::grammar {
namespace {

// Matched parts collect on the shared stack.
class PatternMatcher {
 public:
  PatternMatcher(It at, State& state) : at_(at), state_(state) {}
  It position() const { return at_; }

  bool match(std::uint16_t index) {
    const Piece& piece = state_.lexicon.piece(index);
    switch (piece.kind) {
      case Piece::Kind::Word: return state_.is_word(at_, piece.text) && take_keyword(piece.text);
      case Piece::Kind::Sign: return !state_[at_].word && state_.text(at_) == piece.text && take_keyword(piece.text);
      case Piece::Kind::Hole: return hole(static_cast<HoleKind>(piece.hole));
      case Piece::Kind::Named: {
        const Level level(state_, at_);
        return match(piece.child);
      }
      case Piece::Kind::Sequence: return attempt([&] { return all_from(piece.child); });
      case Piece::Kind::Choice:
        for (std::uint16_t option = piece.child; option != 0; option = state_.lexicon.piece(option).next) {
          if (match(option)) return true;
        }
        return false;
      case Piece::Kind::Optional: match(piece.child); return true;
      case Piece::Kind::Repeat:
        for (It before = at_; match(piece.child) && at_ != before;) before = at_;
        return true;
      case Piece::Kind::List:
        if (!match(piece.child)) return false;
        while (at_->id == Comma && attempt([&] { return take_keyword(",") && match(piece.child); })) {
        }
        if (at_->id == Comma && among<RParen, kFOR>(at_ + 1) && state_.allows_trailing_commas()) ++at_;
        return true;
      case Piece::Kind::Parens: return attempt([&] { return parens(piece); });
      case Piece::Kind::Call: return state_.is_word(at_, piece.text) && attempt([&] { return parens(piece); });
    }
    return false;
  }

 private:
  bool take_keyword(std::string_view text) {
    state_.stack.push_back(state_.make(Keyword{text}, at_->offset, at_ + 1));
    ++at_;
    return true;
  }

  // Undoes a failed match, unless it had already parsed something that could be large.
  template <class Try>
  bool attempt(Try try_match) {
    const It start = at_;
    const std::size_t mark = state_.stack.size();
    const std::size_t commits = commits_;
    if (try_match()) return true;
    if (commits_ != commits) state_.expected(at_, wanted_);
    at_ = start;
    state_.stack.resize(mark);
    return false;
  }

  bool all_from(std::uint16_t index) {
    for (; index != 0; index = state_.lexicon.piece(index).next) {
      if (match(index)) continue;
      const Piece* first = &state_.lexicon.piece(index);
      while (first->text.empty() && first->kind != Piece::Kind::Parens && first->child != 0)
        first = &state_.lexicon.piece(first->child);
      wanted_ = first->kind == Piece::Kind::Parens ? "'('" : first->kind == Piece::Kind::Hole ? "a value" : first->text;
      return false;
    }
    return true;
  }

  bool parens(const Piece& piece) {
    const It start = at_;
    if (piece.kind == Piece::Kind::Call) ++at_;
    if (at_->id != LParen) return false;
    ++at_;
    const std::size_t mark = state_.stack.size();
    if (!match(piece.child)) return false;
    wanted_ = "')'";
    if (at_->id != RParen) return false;
    ++at_;
    const Refs items = between_commas(state_.take(mark));
    state_.stack.push_back(piece.kind == Piece::Kind::Call
                               ? state_.make(Call{state_.arena.path({state_.name(start)}), items}, start->offset, at_)
                               : state_.make(Tuple{items}, start->offset, at_));
    return true;
  }

  Refs between_commas(Refs parts) {
    const std::size_t mark = state_.stack.size();
    while (!parts.empty()) {
      const auto comma = std::ranges::find_if(parts, [](Ref part) { return is_any(part, &Keyword::text, ","); });
      const Refs group(parts.begin(), comma);
      if (group.size() == 1) state_.stack.push_back(group.front());
      if (group.size() > 1)
        state_.stack.push_back(state_.arena.make(Clause{group}, {group.front()->span.begin, group.back()->span.end}));
      parts = parts.subspan(std::min(group.size() + 1, parts.size()));
    }
    return state_.take(mark);
  }

  bool read(HoleKind kind, Ref& part) {
    const auto by = [&](const auto& parser) { return run(parser, at_, state_, part); };
    const auto token_as = [&](const auto& leaf) {
      part = state_.make(leaf, at_->offset, at_ + 1);
      return ++at_, true;
    };
    const auto one_name = [&] { return token_as(Column{state_.arena.path({state_.name(at_)})}); };
    const auto as_written = [&] { return token_as(Keyword{state_.text(at_)}); };
    switch (kind) {
      case HoleKind::Word: return by(keyword);
      case HoleKind::Label:
        return at_->id == Quoted ? one_name() : state_[at_].word && (by(lone_macro) || as_written());
      case HoleKind::Name: return by(lone_macro) || (state_[at_].name && one_name());
      case HoleKind::String: return by(lone_macro) || (at_->id == String && by(literal));
      case HoleKind::Number: return by(lone_macro) || by(parameter) || (at_->id == Number && by(literal));
      case HoleKind::Sign:
        return !state_[at_].word && (state_[at_].infix != nullptr || at_->id == Operator) && as_written();
      case HoleKind::Table: return by(table);
      case HoleKind::TableString: return read_table_string(at_, state_, part);
      case HoleKind::Column: return by(column);
      case HoleKind::Type: return by(type);
      case HoleKind::Expr: return by(expression);
      case HoleKind::Operand: return by(term);
      case HoleKind::Item: return by(item);
      case HoleKind::Argument: return by(argument);
      case HoleKind::Order: return by(order);
      case HoleKind::Query:
        return (at_bare_query(at_, state_) || at_subquery(at_, state_) || at_macro(at_, state_)) && by(query);
      case HoleKind::Source: return by(from_item);
      case HoleKind::Statement: return by(statement);
      case HoleKind::Assignment: return by(assignment);
      case HoleKind::Definition: return by(column_definition);
    }
    return false;
  }

  bool hole(HoleKind kind) {
    Ref part{};
    if (!read(kind, part)) return false;
    state_.stack.push_back(part);
    if (kind >= HoleKind::Expr) ++commits_;
    return true;
  }

  It at_;
  State& state_;
  std::size_t commits_ = 0;
  std::string_view wanted_;
};

}  // namespace

bool match_pattern(It& at, State& state, Slot slot, Place place, Ref& node) {
  const Level level(state, at);
  const std::size_t mark = state.stack.size();
  for (const Lexicon::Alternative& pattern : state.lexicon.alternatives()) {
    if (pattern.slot != slot) continue;
    PatternMatcher matcher(at, state);
    if (!matcher.match(pattern.piece) || matcher.position() == at) continue;
    const Refs parts = state.take(mark);
    // A function with its own syntax for arguments is still a Call.
    const bool stands_alone =
        (slot == Slot::Expression || slot == Slot::Relation || slot == Slot::TypeArgument) && parts.size() == 1;
    node =
        stands_alone ? parts.front() : state.make(Clause{parts, place, pattern.effect}, at->offset, matcher.position());
    at = matcher.position();
    return true;
  }
  return false;
}

bool append_clauses(It& at, State& state, Slot slot, Place place, Refs& clauses) {
  Ref clause{};
  if (!match_pattern(at, state, slot, place, clause)) return false;
  const std::size_t mark = state.stack.size();
  state.stack.insert(state.stack.end(), clauses.begin(), clauses.end());
  do {
    state.stack.push_back(clause);
  } while (state[at].starts(slot) && match_pattern(at, state, slot, place, clause));
  clauses = state.take(mark);
  return true;
}

}  // namespace sqlrewrite::detail::grammar
