#include "jinja_kit.hpp"

namespace sqlrewrite::detail {
namespace jinja_grammar {

const x3::rule<struct Expression> expression = "expression";
const x3::rule<struct Either> either = "either";
const x3::rule<struct Negation> negation = "negation";
const x3::rule<struct Sum> sum = "sum";
const x3::rule<struct Joined> joined = "joined";
const x3::rule<struct Product> product = "product";
const x3::rule<struct Filtered> filtered = "filtered";
const x3::rule<struct Signed> with_sign = "sign";
const x3::rule<struct Postfix> postfix = "postfix";
const x3::rule<struct Item> item = "item";
const x3::rule<struct Arguments> arguments = "arguments";
const x3::rule<struct Filter> filter = "filter";
const x3::rule<struct Values> values = "values";
const x3::rule<struct Target> target = "target";
const x3::rule<struct Parameters> parameters = "parameters";
const x3::rule<struct Body> body = "body";
const x3::rule<struct Block> block = "block";
const x3::rule<struct Branches> branches = "branches";

// Expressions.

const auto any_name =
    Step([](State& state, Place& at, auto /*parse*/) { return (at = state.after_name(at)) != nullptr; });
const auto plain_name = Step([](State& state, Place& at, auto /*parse*/) {
  const Place begin = state.skip(at);
  constexpr std::array<std::string_view, 7> keywords{"if", "else", "in", "is", "not", "and", "or"};
  return (at = state.after_name(at)) != nullptr && std::ranges::count(keywords, std::string_view(begin, at)) == 0;
});
const auto name = node(Kind::Name, word(plain_name));
const auto nothing = node(Kind::Empty, x3::eps);
const auto comma = token(",");

auto expect(std::string_view text) { return must(token(text), text); }
auto operand(auto parser) { return must(parser, "a value"); }
auto list_of(auto element) { return -(element >> *(comma >> element) >> -comma); }
auto tuple_of(auto element) { return node(Kind::Tuple, element >> *(word(comma) >> -element)); }
auto chain_of(auto element, auto signs) { return element >> *around(Kind::Operator, word(signs) >> operand(element)); }

/// Python up to one of `stops`, as it stands.
auto unread(std::string_view stops) {
  return node(Kind::Unread, word(Step([stops](State& state, Place& at, auto /*parse*/) {
                const Place begin = state.skip(at);
                return state.is_python && (at = state.after_python(begin, stops)) != begin;
              })));
}
const auto at_item_end = Step([](State& state, Place& at, auto /*parse*/) {
  const Place next = state.skip(at);
  return !state.is_python || next == state.end || text::is_one_of(*next, ",)]}");
});

const auto item_def = attempt(expression >> at_item_end) | unread(",)]}");
const auto spread = node(Kind::Spread, word(token("**") | token("*")) >> operand(item));
const auto keyword = node(Kind::Keyword, word(any_name) >> token("=") >> operand(item));
const auto arguments_def = token("(") >> list_of(spread | keyword | item) >> expect(")");
const auto entry = attempt(expression >> expect(":") >> operand(item)) | spread;

const auto primary = taking(&State::take_string) | taking(&State::take_number) | name |
                     attempt(token("(") >> (tuple_of(item) | node(Kind::Tuple, x3::eps)) >> expect(")")) |
                     node(Kind::List, token("[") >> list_of(item) >> expect("]")) |
                     node(Kind::Dict, token("{") >> list_of(entry) >> expect("}"));

const auto bound = expression | nothing;
const auto rest_of_slice = around(Kind::Slice, token(":") >> bound >> ((token(":") >> bound) | nothing));
const auto subscript = (expression >> -rest_of_slice) | attempt(nothing >> rest_of_slice);
const auto call = around(Kind::Call, arguments);
const auto postfix_def = primary >>
                         *(around(Kind::Attribute, token(".") >> word(any_name)) |
                           around(Kind::Index,
                                  token(".") >> must(node(Kind::Number, word(+x3::char_('0', '9'))), "a name")) |
                           around(Kind::Index, token("[") >> operand(subscript) >> expect("]")) | call);
const auto with_sign_def = postfix | node(Kind::Operator, word(token("-") | token("+")) >> operand(nested(with_sign)));

const auto filter_def = around(Kind::Filter, must(word(any_name), "a filter") >> -arguments);
const auto test = around(Kind::Test, must(word(any_name), "a test") >> -(arguments | nested(postfix)));
const auto negated = around(Kind::Operator, Step([](State& state, Place& /*at*/, auto /*parse*/) {
                              return state.stack.push_back({.word = "not"}), true;
                            }));
const auto filtered_def = with_sign >> *((token("|") >> filter) | call |
                                         (token("is") >> ((token("not") >> test >> negated) | test)));

const auto power = chain_of(filtered, token("**"));
const auto product_def = chain_of(power, token("*") | token("//") | token("/") | token("%"));
const auto joined_def = chain_of(product, token("~"));
const auto sum_def = chain_of(joined, token("+") | token("-"));
const auto comparing =
    word(token("==") | token("!=") | token("<=") | token(">=") | token("<") | token(">") | token("in")) |
    word(token("not") >> token("in"));
// `a < b < c` would be two comparisons, and is left a syntax error.
const auto comparison = sum >> -around(Kind::Operator, comparing >> operand(sum));
const auto negation_def = node(Kind::Operator, word(token("not")) >> operand(nested(negation))) | comparison;
const auto either_def = chain_of(chain_of(negation, token("and")), token("or"));
const auto expression_def = nested(
    either >> *around(Kind::If, word(token("if")) >> operand(either) >> -(token("else") >> operand(expression))));
const auto values_def = operand(tuple_of(expression));

// Statements. Each ends just before the `%}` of its last tag.

const auto opener = "{%" >> -x3::char_("-+");
auto tag(std::string_view text) { return opener >> token(text); }
auto end_tag(std::string_view text) { return must(tag(text), text); }

const auto block_def = must(closer("%}"), "%}") >> body;
const auto target_def = tuple_of((name >> -around(Kind::Attribute, token(".") >> word(any_name))) |
                                 (token("(") >> nested(target) >> expect(")")));
const auto parameters_def = node(Kind::List, -(token("(") >> list_of(keyword | name) >> expect(")")));
const auto branches_def =
    node(Kind::If, values >> -token(":") >> block >> ((tag("elif") >> nested(branches)) |
                                                      (-(tag("else") >> -token(":") >> block) >> end_tag("endif"))));
const auto loop = must(target, "a name") >> expect("in") >> operand(tuple_of(either)) >>
                  ((token("if") >> operand(expression)) | nothing) >> -token(":") >> block >>
                  ((tag("else") >> block) | nothing) >> end_tag("endfor");
const auto captured = node(Kind::Captured, x3::eps);
const auto assignment = must(target, "a name") >>
                        ((token("=") >> values) |
                         node(Kind::Capture, captured >> *(token("|") >> filter) >> block >> end_tag("endset")));
const auto statement =
    (token("if") >> branches) | node(Kind::For, token("for") >> loop) | node(Kind::Set, token("set") >> assignment) |
    node(Kind::Do, token("do") >> values) |
    node(Kind::Macro, token("macro") >> must(word(any_name), "a name") >> parameters >> -token(":") >> block >>
                          end_tag("endmacro") >> -any_name) |
    node(Kind::CallBlock, token("call") >> parameters >> operand(expression) >> block >> end_tag("endcall")) |
    node(Kind::Print,
         node(Kind::Capture, token("filter") >> captured >> filter % token("|") >> block >> end_tag("endfilter"))) |
    node(Kind::With, token("with") >> list_of(node(Kind::Set, name >> expect("=") >> operand(expression))) >> block >>
                         end_tag("endwith")) |
    node(Kind::Snapshot, token("snapshot") >> must(word(any_name), "a name") >> block >> end_tag("endsnapshot")) |
    node(Kind::Jump, word(token("break") | token("continue")));
const auto printing = node(Kind::Print, "{{" >> -x3::char_("-+") >> values >> must(closer("}}"), "}}"));
const auto body_def = nested(
    node(Kind::Body, *(taking(&State::take_text) | printing | (opener >> statement >> must(closer("%}"), "%}")))));

BOOST_SPIRIT_DEFINE(expression, either, negation, sum, joined, product, filtered, with_sign, postfix, item, arguments,
                    filter, values, target, parameters, body, block, branches)

const auto at_end = Step([](State& state, Place& at, auto /*parse*/) { return state.skip(at) == state.end; });
const auto annotation = token(":") >> Step([](State& state, Place& at, auto /*parse*/) {
                          return (at = state.after_python(at, "=")) != nullptr;
                        });
const auto python_statement = node(Kind::Set, name >> -annotation >> token("=") >> item >> at_end) | unread("");

}  // namespace jinja_grammar

JinjaNode parse_jinja(std::string_view text, std::uint32_t offset) {
  using namespace jinja_grammar;
  State state{text, offset};
  Place at = text.data();
  x3::parse(at, state.end, x3::with<State>(state)[body >> must(x3::eoi, "a tag")]);
  return std::move(state.stack.back());
}

JinjaNode parse_python_assignments(std::string_view text) {
  using namespace jinja_grammar;
  State state{text, 0, true};
  const Place end = state.end;
  for (Place at = state.skip(text.data()); at != end; at = state.skip(at)) {
    const Place line_end = state.end = state.after_python(at, "\r\n");
    const bool is_indented = at != text.data() && at[-1] != '\n' && at[-1] != '\r';
    if (is_indented) state.stack.push_back({Kind::Unread, 0, state.span(at, line_end), {at, line_end}});
    if (!is_indented) x3::parse(at, line_end, x3::with<State>(state)[python_statement]);
    at = line_end;
    state.end = end;
  }
  return {.kind = Kind::Body, .parts = std::move(state.stack)};
}

}  // namespace sqlrewrite::detail
