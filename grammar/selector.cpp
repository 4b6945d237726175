#include "selector.hpp"

#include <fmt/core.h>
#include <boost/spirit/home/x3.hpp>

#include <sqlrewrite/failure.hpp>

namespace sqlrewrite::detail {
namespace selector_grammar {
namespace x3 = boost::spirit::x3;
using Kind = SelectorStep::Kind;

struct State {
  std::string_view text;
  std::vector<SelectorStep> steps;
  unsigned depth = 0;

  [[noreturn]] void refuse(const char* place, std::string message) const {
    const auto offset = static_cast<std::uint32_t>(place - text.data());
    fail({offset, offset + 1}, std::move(message));
  }
};

template <class Context>
State& state_of(const Context& context) {
  return x3::get<State>(context);
}

auto emit(Kind kind) {
  return [kind](auto& context) { state_of(context).steps.push_back({kind}); };
}
auto emit_pattern(Kind kind) {
  return [kind](auto& context) {
    state_of(context).steps.push_back({kind, {x3::_attr(context).begin(), x3::_attr(context).end()}});
  };
}
auto expected(const char* what) {
  const auto refuse = [what](auto& context) {
    state_of(context).refuse(x3::_where(context).begin(), fmt::format("expected {} in this selector", what));
  };
  return x3::eps[refuse];
}
const auto descend = [](auto& context) {
  State& state = state_of(context);
  if (++state.depth > max_selector_depth) {
    state.refuse(x3::_where(context).begin(),
                 fmt::format("this selector nests deeper than the limit of {} levels", max_selector_depth));
  }
};
const auto ascend = [](auto& context) { --state_of(context).depth; };

auto quoted_by(char quote) { return quote >> *~x3::char_(quote) >> quote; }

const x3::rule<struct Either> either = "selector";
const x3::rule<struct Negation> negation = "negation";
const x3::rule<struct Atom> atom = "atom";

const auto pattern = x3::raw[x3::lexeme[+(quoted_by('"') | quoted_by('`') | ~x3::char_("&|^+()\"` \t\r\n"))]];
const auto tag = "tag:" >> (pattern[emit_pattern(Kind::Tag)] | expected("a tag"));
const auto group = x3::lit('(')[descend] >> either >> (x3::lit(')')[ascend] | expected("')'"));
const auto atom_def = tag | group | pattern[emit_pattern(Kind::Name)] | expected("a model's name, 'tag:' or '('");
// `+a+` goes both ways from `a`; it is not the descendants of its ancestors.
const auto operand = ('+' >> atom >> (x3::lit('+')[emit(Kind::Relatives)] | x3::eps[emit(Kind::Ancestors)])) |
                     (atom >> -x3::lit('+')[emit(Kind::Descendants)]);
const auto negation_def = (x3::lit('^')[descend] >> negation >> x3::eps[emit(Kind::Not)][ascend]) | operand;
const auto both = negation >> *('&' >> negation >> x3::eps[emit(Kind::And)]);
const auto either_def = both >> *('|' >> both >> x3::eps[emit(Kind::Or)]);

BOOST_SPIRIT_DEFINE(either, negation, atom)

}  // namespace selector_grammar

std::vector<SelectorStep> parse_selector(std::string_view text) {
  using namespace selector_grammar;
  State state{text};
  const char* first = text.data();
  const auto whole = either >> (x3::eoi | expected("'&', '|' or the end"));
  x3::phrase_parse(first, text.data() + text.size(), x3::with<State>(state)[whole], x3::char_(" \t\r\n"));
  return std::move(state.steps);
}

}  // namespace sqlrewrite::detail
