#include <sqlrewrite/catalog.hpp>

#include <algorithm>

#include "text.hpp"

namespace sqlrewrite {
namespace {

/// Compares from the last part back, as far as both names go.
template <class Parts>
bool names_agree(const TableName& known, const Parts& name, const Dialect* dialect) {
  const std::size_t shared = std::min(known.size(), name.size());
  for (std::size_t i = 1; i <= shared; ++i) {
    const Name a = known[known.size() - i];
    const Name b = name[name.size() - i];
    if (dialect != nullptr ? !dialect->same_name(a, b) : a.text != b.text) return false;
  }
  return true;
}

/// Of the last `count` parts.
template <class Parts>
std::string catalog_key(const Parts& name, std::size_t count) {
  std::string key;
  for (std::size_t i = 1; i <= count; ++i) (key += detail::lower(name[name.size() - i].text)) += '\0';
  return key;
}

}  // namespace

void Catalog::add(CatalogTable table) {
  if (table.name.empty()) return;
  std::string key = catalog_key(table.name, table.name.size());
  for (auto [entry, end] = by_key_.equal_range(key); entry != end; ++entry) {
    const TableName& known = entry->second.name;
    if (known.size() == table.name.size() && names_agree(known, table.name, table.dialect)) {
      entry->second = std::move(table);
      return;
    }
  }
  by_key_.emplace(std::move(key), std::move(table));
}

void Catalog::for_each(const std::function<void(const CatalogTable&)>& visit) const {
  for (const auto& entry : by_key_) visit(entry.second);
}

const CatalogTable* Catalog::find(Path name, const Dialect& dialect) const {
  if (name.empty() || empty()) return nullptr;
  const CatalogTable* found = nullptr;
  std::size_t matches = 0;
  const auto consider = [&](const CatalogTable& table) {
    if (!names_agree(table.name, name, &dialect)) return;
    found = &table;
    ++matches;
  };
  // The names as long as this one come first, then the longer ones.
  const std::string key = catalog_key(name, name.size());
  for (auto entry = by_key_.lower_bound(key); entry != by_key_.end() && entry->first.starts_with(key) && matches < 2;
       ++entry) {
    consider(entry->second);
    if (found != nullptr && found->name.size() == name.size()) return found;
  }
  // A shorter name agrees in fewer parts, so it counts only if no other does.
  for (std::size_t parts = name.size() - 1; parts > 0 && matches == 0; --parts) {
    for (auto [entry, end] = by_key_.equal_range(catalog_key(name, parts)); entry != end; ++entry)
      consider(entry->second);
  }
  return matches == 1 ? found : nullptr;
}

Catalog with_declared_tables(Catalog known, const Catalog& declared, const Dialect& dialect) {
  std::vector<CatalogTable> tables;
  std::unordered_map<std::string_view, const CatalogTable*> by_id;
  known.for_each([&](const CatalogTable& table) { by_id.emplace(table.id, &table); });
  declared.for_each([&](CatalogTable table) {
    const std::vector<Name> name(table.name.begin(), table.name.end());
    const CatalogTable* given = known.find(name, table.dialect != nullptr ? *table.dialect : dialect);
    if (given == nullptr && !table.id.empty() && by_id.contains(table.id)) given = by_id.at(table.id);
    if (given != nullptr)
      table = {std::move(table.name), given->columns, given->dialect, given->complete, std::move(table.id)};
    tables.push_back(std::move(table));
  });
  for (CatalogTable& table : tables) known.add(std::move(table));
  return known;
}

}  // namespace sqlrewrite
