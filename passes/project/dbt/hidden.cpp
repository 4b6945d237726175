#include "project/dbt/hidden.hpp"

#include <sqlrewrite/failure.hpp>

#include "text.hpp"

namespace sqlrewrite::project::dbt {
namespace {

using detail::JinjaNode;

bool has(std::string_view code, std::string_view word) { return code.find(word) != std::string_view::npos; }
std::string_view name_of(std::string_view macro_id) { return macro_id.substr(macro_id.rfind('.') + 1); }

Hidden hidden_by(const Manifest& manifest, const Node& node, std::string_view code) {
  Hidden hidden;
  const auto look_at = [&](std::string_view text) {
    hidden.branch =
        hidden.branch || (node.is_incremental() && (has(text, "is_incremental") || has(text, "load_relation")));
    hidden.warehouse =
        hidden.warehouse || has(text, "run_query") || has(text, "call statement") || has(text, "adapter.get_");
  };
  look_at(code);
  for (const MacroIndex::Reached& macro : macros_of(manifest, node, code)) look_at(macro.code);
  // A manifest may have been stripped of its macros.
  for (const std::string_view id : node.macros) {
    const std::string_view name = name_of(id);
    const bool asks = name.starts_with("get_") || detail::is_listed(name, "star union_relations unpivot date_spine");
    hidden.warehouse = hidden.warehouse || (asks && id.starts_with("macro.dbt_utils.") && has(code, name));
  }
  return hidden;
}

void add_names(const JinjaNode& node, std::set<std::string_view>& names, bool only_assigned) {
  if (node.kind == JinjaNode::Kind::Name && !only_assigned) names.insert(node.word);
  if (node.kind == JinjaNode::Kind::Macro) names.insert(node.word);
  for (const JinjaNode& part : node.parts) {
    const bool is_target =
        node.kind == JinjaNode::Kind::Do || (node.kind == JinjaNode::Kind::Set && &part == node.parts.data());
    add_names(part, names, only_assigned && !is_target);
  }
}

}  // namespace

bool Hidden::names_own_table() const {
  std::string tight = code;
  std::erase_if(tight, [](char c) { return c == ' ' || c == '-'; });
  return has(tight, "{{this}}");
}

std::vector<MacroIndex::Reached> macros_of(const Manifest& manifest, const Node& node, std::string_view code) {
  Texts ids = node.macros;
  if (code.size() < node.file->text.size())
    std::erase_if(ids, [&](std::string_view id) { return !has(code, name_of(id)); });
  return manifest.macros.reached_from(code, ids);
}

Hidden hidden_in(const Manifest& manifest, const Node& node) {
  const std::string_view whole = node.file->text;
  Hidden hidden = has(whole, "{") ? hidden_by(manifest, node, whole) : Hidden{};
  if (!hidden.branch && !hidden.warehouse) return hidden;
  const auto body = guarded(Code::Macro, [&](Diagnostics&) { return detail::parse_jinja(whole); });
  if (!body) return hidden.code = whole, hidden;
  // What a hidden part assigns is hidden too, and a value that is assigned anywhere may be used in one.
  std::set<std::string_view> tainted;
  const std::vector<JinjaNode>& parts = body->parts;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (parts[i].kind == JinjaNode::Kind::Text) continue;
    const std::size_t begin = std::min<std::size_t>(whole.rfind('{', parts[i].span.begin), parts[i].span.begin);
    const std::string_view code =
        whole.substr(begin, (i + 1 < parts.size() ? parts[i + 1].span.begin : whole.size()) - begin);
    std::set<std::string_view> used;
    std::set<std::string_view> assigned;
    add_names(parts[i], used, false);
    add_names(parts[i], assigned, true);
    const Hidden own = hidden_by(manifest, node, code);
    const bool is_hidden = own.branch || own.warehouse ||
                           std::ranges::any_of(used, [&](std::string_view name) { return tainted.contains(name); });
    if (is_hidden || !assigned.empty()) hidden.code += code;
    if (is_hidden) tainted.merge(assigned);
  }
  return hidden;
}

}  // namespace sqlrewrite::project::dbt
