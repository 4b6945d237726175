#include "facts/syntax.hpp"

#include "text.hpp"

namespace sqlrewrite::detail {
namespace {

// By length first, which settles most comparisons without reading a letter.
bool sorts_before(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return a.size() < b.size();
  return std::ranges::lexicographical_compare(a, b, {}, to_upper, to_upper);
}

template <class Operator, class Op>
const Operator* find_in(const std::vector<Operator>& operators, Op op, std::string_view symbol) {
  const auto found = std::ranges::find_if(operators, [&](const Operator& candidate) {
    return candidate.op == op && (op != Op::Other || equal_ignoring_case(candidate.spelling, symbol));
  });
  return found != operators.end() ? &*found : nullptr;
}

}  // namespace

void WordSet::add(std::string_view words) {
  for (const std::string_view word : split(words)) {
    const auto place = std::ranges::lower_bound(words_, word, sorts_before);
    if (place == words_.end() || *place != word) words_.insert(place, word);
  }
}

void WordSet::remove(std::string_view words) {
  for (const std::string_view word : split(words)) std::erase(words_, word);
}

bool WordSet::contains(std::string_view word) const { return std::ranges::binary_search(words_, word, sorts_before); }

const InfixOperator* Syntax::find_operator(BinaryOp op, std::string_view symbol) const {
  return find_in(infix_operators, op, symbol);
}

const PrefixOperator* Syntax::find_operator(UnaryOp op, std::string_view symbol) const {
  return find_in(prefix_operators, op, symbol);
}

void Syntax::set_operator(std::string_view spellings, BinaryOp op, Precedence precedence) {
  remove_operators(spellings);
  for (const std::string_view spelling : split(spellings)) infix_operators.push_back({spelling, op, precedence});
}

void Syntax::remove_operators(std::string_view spellings) {
  for (const std::string_view spelling : split(spellings)) {
    std::erase_if(infix_operators, [&](const InfixOperator& known) { return known.spelling == spelling; });
  }
}

void Syntax::add(Slot slot, std::initializer_list<std::string_view> texts, ClauseEffect effect) {
  for (const std::string_view text : texts) patterns.push_back({.slot = slot, .text = text, .effect = effect});
}

}  // namespace sqlrewrite::detail
