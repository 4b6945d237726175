#include "project/dbt/config.hpp"

#include <fmt/core.h>

#include "text.hpp"

namespace sqlrewrite::project::dbt {
namespace {

void add_items(Variable& list, const Variable& more) {
  Variable all{Variable::Kind::List};
  for (const auto part : {items_in(list), items_in(more)}) all.items.insert(all.items.end(), part.begin(), part.end());
  list = std::move(all);
}

}  // namespace

const Variable& at(const Variable& map, std::string_view key) {
  static const Variable none;
  const auto found = std::ranges::find(map.keys, key);
  if (found != map.keys.end()) return map.items[static_cast<std::size_t>(found - map.keys.begin())];
  return map.kind == Variable::Kind::Unknown ? map : none;
}

Variable& slot(Variable& map, std::string_view key) {
  if (map.kind != Variable::Kind::Map) map = {Variable::Kind::Map};
  const auto found = std::ranges::find(map.keys, key);
  if (found != map.keys.end()) return map.items[static_cast<std::size_t>(found - map.keys.begin())];
  map.keys.emplace_back(key);
  return map.items.emplace_back();
}

std::span<const Variable> items_in(const Variable& value) {
  if (value.kind == Variable::Kind::List) return value.items;
  return {&value, value.kind == Variable::Kind::Null ? 0U : 1U};
}

Texts texts(const Variable& value, std::string_view member) {
  Texts found;
  for (const Variable& item : items_in(value)) {
    const Variable& one = item.kind == Variable::Kind::Map ? at(item, member) : item;
    if (!one.text.empty() && one.kind != Variable::Kind::Unknown) found.push_back(one.text);
  }
  return found;
}

std::optional<bool> flag(const Variable& value) {
  if (!detail::is_listed(value.text, "true false yes no")) return std::nullopt;
  return detail::is_listed(value.text, "true yes");
}

bool is_set(const Variable& value) {
  return flag(value).value_or(!value.text.empty() || std::ranges::any_of(value.items, is_set));
}

std::string digest(const Variable& value) {
  std::string text = value.text;
  for (std::size_t i = 0; i < value.items.size(); ++i)
    text += fmt::format("({}:{})", value.keys.empty() ? "" : value.keys[i], digest(value.items[i]));
  return text;
}

void merge_config(Variable& config, const Variable& more) {
  for (std::size_t i = 0; i < more.keys.size(); ++i) {
    std::string key = more.keys[i];
    if (key == "pre_hook" || key == "post_hook") key[key.size() - 5] = '-';
    const Variable& value = more.items[i];
    Variable& present = slot(config, key);
    if (detail::is_listed(key, "tags pre-hook post-hook packages")) {
      add_items(present, value);
    } else if (value.kind == Variable::Kind::Map &&
               detail::is_listed(key, "meta quoting column_types grants contract docs snapshot_meta_column_names")) {
      for (std::size_t k = 0; k < value.keys.size(); ++k) {
        const bool adds = key == "grants" && value.keys[k].starts_with('+');
        Variable& part = slot(present, value.keys[k].substr(adds ? 1 : 0));
        adds ? add_items(part, value.items[k]) : void(part = value.items[k]);
      }
    } else {
      present = value;
    }
  }
}

}  // namespace sqlrewrite::project::dbt
