#include "translate/context.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include <sqlrewrite/failure.hpp>
#include "text.hpp"

namespace sqlrewrite::detail::translation {
namespace {

/// Whether the node calls one of these functions, which are in lower case and between spaces.
bool calls_one_of(Ref node, std::string_view names) {
  const auto* call = as<Call>(node);
  if (call == nullptr || call->name.empty()) return false;
  return names.find(" " + detail::lower(call->name.back().text) + " ") != std::string_view::npos;
}

void collect_sources(Ref item, std::vector<Ref>& sources) {
  if (const auto* joined = as<Joined>(item)) {
    collect_sources(joined->first, sources);
    for (const Ref join : joined->joins)
      collect_sources(as<Join>(join) != nullptr ? as<Join>(join)->source : join, sources);
    return;
  }
  const auto* source = as<Source>(item);
  if (source != nullptr && source->alias.empty() && is<Paren>(source->relation)) {
    collect_sources(without_parens(source->relation), sources);
  } else {
    sources.push_back(item);
  }
}

}  // namespace

Context::Context(Arena& nodes, Ref tree, const Dialect& source_dialect, const Dialect& target_dialect,
                 const Catalog& tables, Diagnostics& warnings)
    : arena(nodes),
      from(source_dialect),
      to(target_dialect),
      source(from.translation()),
      target(to.translation()),
      source_scoping(from.typing().scoping),
      target_scoping(to.typing().scoping),
      catalog(tables),
      sql(nodes, to),
      tree_(tree),
      warnings_(warnings) {}

const Annotations& Context::names_in(Ref tree) {
  if (std::exchange(resolved_, tree) != tree) names_ = annotate(tree, from, catalog, Notes::Names);
  return names_;
}

Name Context::fresh(std::string_view stem) {
  if (!std::exchange(taken_is_filled_, true)) {
    walk(tree_, [&](Ref node) {
      map_names(arena, node, [&](const Name& name) {
        if (name.text.starts_with('_')) taken_.insert(detail::lower(name.text));
        return name;
      });
      return true;
    });
  }
  for (std::size_t number = taken_.size() < 64 ? 1 : taken_.size();; ++number) {
    const std::string text = fmt::format("_{}{}", stem, number);
    if (taken_.insert(text).second) return {arena.text(text)};
  }
}

void Context::refuse(Ref node, std::string_view construct, std::string_view reason, std::string_view hint) const {
  const Span span = place_of(node);
  fail(span.empty() ? place_of(tree_) : span,
       fmt::format("{} cannot be translated to {}{}{}", construct, to.name, reason.empty() ? "" : ": ", reason),
       std::string(hint));
}

void Context::warn(Ref node, std::string message, std::string_view hint) {
  const auto same = [&](const Diagnostic& earlier) { return earlier.message == message; };
  if (std::ranges::any_of(warnings_, same)) return;
  warnings_.push_back({Severity::Warning, std::move(message), place_of(node), std::string(hint)});
}

Span place_of(Ref node) {
  Span span;
  if (node == nullptr) return span;
  walk(node, [&](Ref below) {
    if (span.empty()) span = below->span;
    return span.empty();
  });
  return span;
}

bool is_constant(Ref node) {
  node = without_parens(node);
  const auto* sign = as<Unary>(node);
  return is<Literal>(sign != nullptr && sign->op == UnaryOp::Negate ? sign->operand : node);
}

Name item_name(Ref item) {
  if (const auto* alias = as<Alias>(item)) return alias->name;
  const auto* column = as<Column>(item);
  return column != nullptr ? column->path.back() : Name{};
}

Name source_name(Ref source) {
  const auto* item = as<Source>(source);
  if (item != nullptr && !item->alias.empty()) return item->alias;
  const auto* table = as<Table>(item != nullptr ? item->relation : source);
  return table != nullptr ? table->path.back() : Name{};
}

std::vector<Ref> sources_of(Refs from) {
  std::vector<Ref> sources;
  for (const Ref item : from) collect_sources(item, sources);
  return sources;
}

const Select* first_select(Ref query) {
  for (;;) {
    if (const auto* wrapper = as<Query>(query)) {
      query = wrapper->body;
    } else if (const auto* subquery = as<Subquery>(query)) {
      query = subquery->query;
    } else if (const auto* operation = as<SetOperation>(query)) {
      query = operation->left;
    } else {
      return as<Select>(query);
    }
  }
}

bool merges_columns(Ref node) {
  return is<Join>(node) && (as<Join>(node)->natural || !as<Join>(node)->using_columns.empty());
}

bool has_offset(const Frame& frame) {
  const auto is_offset = [](Ref bound) { return is<FrameBound>(bound) && as<FrameBound>(bound)->offset != nullptr; };
  return is_offset(frame.start) || is_offset(frame.end);
}

bool is_comparison(BinaryOp op) { return op >= BinaryOp::Equal && op <= BinaryOp::NotDistinct; }

bool is_predicate(Ref node) {
  node = without_parens(node);
  if (const auto* binary = as<Binary>(node)) return binary->op <= BinaryOp::NotDistinct;
  if (const auto* unary = as<Unary>(node)) return unary->op == UnaryOp::Not;
  return is<Is, Between, In, Like, Exists>(node);
}

bool is_volatile(Ref expression) {
  bool found = false;
  std::unordered_set<Ref> seen;
  walk(expression, [&](Ref node) {
    found = found || calls_one_of(node,
                                  " random rand uuid gen_random_uuid generate_uuid uuid_string newid nextval "
                                  "generateuuidv4 randcanonical ");
    return !found && seen.insert(node).second;
  });
  return found;
}

std::vector<Ref> to_vector(Refs nodes) { return {nodes.begin(), nodes.end()}; }

}  // namespace sqlrewrite::detail::translation
