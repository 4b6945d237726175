#include "translate/functions/patterns.hpp"

#include <stdexcept>

namespace sqlrewrite::detail::translation {
namespace {

// Each date part, and then its other names.
constexpr std::array<std::string_view, 16> part_spellings{"year years yr yrs yy yyy yyyy",
                                                          "quarter quarters qtr qtrs q qq",
                                                          "month months mon mons mm",
                                                          "week weeks wk ww woy weekofyear",
                                                          "day days d dd dayofmonth",
                                                          "hour hours h hh hr hrs",
                                                          "minute minutes min mins mi",
                                                          "second seconds s ss sec secs",
                                                          "millisecond milliseconds ms msec msecs",
                                                          "microsecond microseconds us usec usecs mcs",
                                                          "dow dayofweek weekday dw day_of_week",
                                                          "isodow dow_iso dayofweekiso dayofweek_iso",
                                                          "doy dayofyear dy day_of_year",
                                                          "isoweek iso_week isowk isoww weekiso",
                                                          "epoch",
                                                          "epoch_second epoch_seconds"};

/// A node as something applied to operands, so that `EXTRACT(DAY FROM d)` and `DATE_PART('day', d)` look alike.
struct Application {
  std::string head;
  /// What else two applications must agree in: the operator, or the form of a call.
  std::string variant;
  std::vector<Ref> operands;
};

template <class Enum>
std::string variant_of(std::string_view kind, Enum value, std::string_view symbol = {}) {
  return std::string(kind).append(std::to_string(static_cast<int>(value))).append(symbol);
}

Application call_application(const Call& call) {
  Application result{detail::lower(call.name.back().text), {}, to_vector(call.arguments)};
  // POSITION(a IN b) and POSITION(b, a) take their operands in opposite orders.
  if (call.form == CallForm::Keywords && result.head == "position") result.variant = "in";
  if (call.parameters != nullptr) result.variant = "parametric";
  result.operands.insert(result.operands.end(), call.clauses.begin(), call.clauses.end());
  return result;
}

Application trim_application(const Trim& trim) {
  if (trim.characters != nullptr) return {"trim", variant_of("side", trim.side), {trim.operand, trim.characters}};
  return {trim.side == TrimSide::Both      ? "trim"
          : trim.side == TrimSide::Leading ? "ltrim"
                                           : "rtrim",
          {},
          {trim.operand}};
}

std::optional<Application> application(Ref node) {
  if (const auto* call = as<Call>(node)) return call_application(*call);
  if (const auto* trim = as<Trim>(node)) return trim_application(*trim);
  if (const auto* extract = as<Extract>(node)) return {{"extract", {}, {extract->part, extract->operand}}};
  if (const auto* cast = as<Cast>(node)) return {{"cast", cast->safe ? "safe" : "", {cast->operand, cast->type}}};
  if (const auto* binary = as<Binary>(node)) {
    return {{{}, variant_of("binary", binary->op, binary->symbol), {binary->left, binary->right}}};
  }
  if (const auto* unary = as<Unary>(node))
    return {{{}, variant_of("unary", unary->op, unary->symbol), {unary->operand}}};
  if (const auto* like = as<Like>(node); like != nullptr && like->escape == nullptr) {
    return {{{}, variant_of("like", like->op), {like->operand, like->pattern}}};
  }
  if (const auto* array = as<Array>(node)) return {{{}, "array", to_vector(array->items)}};
  if (const auto* subscript = as<Subscript>(node)) return {{{}, "subscript", {subscript->operand, subscript->index}}};
  if (const auto* clause = as<Clause>(node)) return {{{}, "clause", to_vector(clause->parts)}};
  if (const auto* order = as<Order>(node)) {
    return {{{}, order->direction == Direction::Descending ? "descending" : "ascending", {order->key}}};
  }
  return std::nullopt;
}

/// The text of a Keyword, a bare name or a string.
std::optional<std::string_view> word_of(Ref node) {
  if (const auto* keyword = as<Keyword>(node)) return keyword->text;
  if (const Name* name = bare_name(node)) return name->text;
  return string_value(node);
}

class Matcher {
 public:
  Matcher(std::string_view part_names, Bindings& bindings) : part_names_(part_names), bindings_(bindings) {}

  bool applications(Ref pattern, Ref node, bool outermost) {
    std::optional<Application> wanted = application(pattern);
    std::optional<Application> found = application(node);
    if (!wanted || !found || wanted->variant != found->variant) return false;
    if (!outermost && wanted->head != found->head) return false;
    if (const auto* call = as<Call>(pattern); call != nullptr && !call->within_group.empty()) {
      if (!is<Call>(node) || !lists(call->within_group, as<Call>(node)->within_group)) return false;
    }
    return lists(wanted->operands, found->operands);
  }

 private:
  bool lists(Refs patterns, Refs nodes) {
    for (std::size_t i = 0; i < patterns.size(); ++i) {
      const auto* hole = as<Macro>(patterns[i]);
      if (hole != nullptr && (hole->name.starts_with("rest") || hole->name.ends_with("_keys"))) {
        bindings_.push_back({hole->name.substr(0, hole->name.find('_')), to_vector(nodes.subspan(i)), true});
        return hole->name != "rest" || std::ranges::none_of(nodes, is<Clause, NamedArgument, Alias>);
      }
      if (i == nodes.size() || !one(patterns[i], nodes[i])) return false;
    }
    return patterns.size() == nodes.size();
  }

  bool one(Ref pattern, Ref node) {
    if (const auto* hole = as<Macro>(pattern)) {
      bindings_.push_back({hole->name.substr(0, hole->name.find('_')), {node}});
      return !is<Clause, NamedArgument, Slice, Keyword, Type>(node);
    }
    node = without_parens(node);
    if (const std::optional<std::string_view> word = word_of(pattern)) return words(pattern, *word, node);
    return is<Literal, Type>(pattern) ? equal(pattern, node) : applications(pattern, node, false);
  }

  bool words(Ref pattern, std::string_view wanted, Ref node) const {
    const std::optional<std::string_view> found = word_of(node);
    if (!found || (is<Literal>(pattern) && is<Column>(node))) return false;
    if (const std::string_view part = date_part(wanted, {}); wanted.size() > 2 && !part.empty()) {
      return part == date_part(*found, part_names_);
    }
    return is<Literal>(pattern) ? wanted == *found : equal_ignoring_case(wanted, *found);
  }

  std::string_view part_names_;
  Bindings& bindings_;
};

}  // namespace

RuleText& RuleCache::entry(std::string_view text) {
  const auto [place, is_new] = texts_.try_emplace(text.data());
  for (std::size_t at = text.find('@'); is_new && at != std::string_view::npos; at = text.find('@', at + 1)) {
    std::size_t end = at + 1;
    while (end < text.size() && (is_letter(text[end]) || text[end] == '_')) ++end;
    const std::string_view whole = text.substr(at + 1, end - at - 1);
    const std::vector<std::string_view> words = split(whole, '_');
    if (!words.empty()) place->second.holes.push_back({whole, words.front(), {words.begin() + 1, words.end()}});
  }
  return place->second;
}

const std::vector<HoleName>& RuleCache::holes(std::string_view text) { return entry(text).holes; }

const RuleText& RuleCache::pattern(std::string_view text, const Dialect& dialect) {
  RuleText& rule = entry(text);
  if (rule.dialect != &dialect) {
    const Result<Ref> tree = parse(Fragment::Expression, text, dialect, arena_, {MacroMode::On});
    if (!tree) throw std::logic_error(std::string(text) + ": " + tree.diagnostics.back().message);
    rule.tree = *tree;
    rule.dialect = &dialect;
  }
  return rule;
}

std::optional<std::string> rule_head(Ref node) {
  if (const auto* call = as<Call>(node); call != nullptr && call->name.size() != 1) return std::nullopt;
  const std::optional<Application> found = application(node);
  return found ? std::optional(found->head) : std::nullopt;
}

bool match(Ref pattern, Ref node, std::string_view part_names, Bindings& bindings) {
  bindings.clear();
  if (is<Binary>(pattern) && (!is<Binary>(node) || as<Binary>(pattern)->op != as<Binary>(node)->op)) return false;
  return Matcher(part_names, bindings).applications(pattern, node, true);
}

std::string_view date_part(std::string_view word, std::string_view part_names) {
  const std::string wanted = detail::lower(word);
  for (const std::string_view entry : split(part_names)) {
    if (entry.starts_with(wanted + "=")) return entry.substr(wanted.size() + 1);
  }
  for (std::string_view spellings : part_spellings) {
    if (is_listed(wanted, spellings)) return take_until(spellings, ' ');
  }
  return {};
}

}  // namespace sqlrewrite::detail::translation
