#include "infer/relation.hpp"

#include <unordered_set>

namespace sqlrewrite::detail {
namespace {
constexpr std::size_t indexed_from = 24;
constexpr std::size_t most_gaps = 8;
}  // namespace

Key text_key(std::string_view text) { return std::hash<std::string_view>{}(text); }

Key folded_key(std::string_view text) {
  Key key = 0xcbf29ce484222325U;
  for (const char c : text) key = (key ^ static_cast<unsigned char>(to_lower(c))) * 0x100000001b3U;
  return key;
}

Key type_key(const DataType& type) {
  Key key = mix(static_cast<Key>(type.kind) * 2 + (type.nullable ? 1 : 0), text_key(type.name));
  key = mix(mix(key, static_cast<Key>(type.size.value_or(-1))), static_cast<Key>(type.scale.value_or(-1)));
  key = mix(mix(key, text_key(type.qualifier)), text_key(type.collation));
  for (const TypedColumn& field : type.fields) key = mix(mix(key, text_key(field.name.text)), type_key(field.type));
  return key;
}

Lineage::Id Lineage::leaf(std::string_view table, const Name& column) {
  entries_.push_back({.table = table, .column = column});
  return static_cast<Id>(entries_.size() - 1);
}

Lineage::Id Lineage::join(Id a, Id b) {
  if (a == none || a == b) return b;
  if (b == none) return a;
  entries_.push_back({a, b});
  return static_cast<Id>(entries_.size() - 1);
}

std::vector<ColumnSource> Lineage::sources(Id root) {
  std::vector<ColumnSource> found;
  if (root == none) return found;
  if (entries_[root].left == none) return {{std::string(entries_[root].table), entries_[root].column}};
  // A column of an unknown table gets a leaf at each mention.
  std::unordered_set<Key> listed;
  ++searches_;
  for (std::vector<Id> pending{root}; !pending.empty();) {
    Entry& entry = entries_[pending.back()];
    pending.pop_back();
    if (std::exchange(entry.seen_in, searches_) == searches_) continue;
    if (entry.left != none) {
      pending.insert(pending.end(), {entry.right, entry.left});
    } else if (listed.insert(mix(text_key(entry.table), text_key(entry.column.text))).second) {
      found.push_back({std::string(entry.table), entry.column});
    }
  }
  return found;
}

void Relation::add(const Attribute& attribute) {
  columns_.push_back(attribute);
  if (columns_.size() < indexed_from) return;
  for (std::size_t i = columns_.size() == indexed_from ? 0 : columns_.size() - 1; i < columns_.size(); ++i) {
    // Only the first of one spelling can be found, and many of one would make the index quadratic.
    const Name& name = columns_[i].name;
    const Key key = folded_key(name.text);
    const auto [first, last] = by_name_.equal_range(key);
    if (std::none_of(first, last, [&](const auto& entry) { return columns_[entry.second].name == name; })) {
      by_name_.emplace(key, i);
    }
  }
}

const Attribute* Relation::find(const Name& name, const Dialect& dialect) const {
  if (name.empty()) return nullptr;
  if (by_name_.empty()) {
    const auto found =
        std::ranges::find_if(columns_, [&](const Attribute& column) { return dialect.same_name(column.name, name); });
    return found != columns_.end() ? &*found : nullptr;
  }
  const Attribute* first = nullptr;
  for (auto [entry, end] = by_name_.equal_range(folded_key(name.text)); entry != end; ++entry) {
    const Attribute* column = &columns_[entry->second];
    if ((first == nullptr || column < first) && dialect.same_name(column->name, name)) first = column;
  }
  return first;
}

Key Relation::contents_key() const {
  Key key = mix(hidden_key, gap_key_);
  for (const Attribute& column : columns_) key += mix(folded_key(column.name.text), column.origin.type_key);
  return key;
}

void Relation::keep_gap(const ColumnGap* gap) {
  const auto same = [&](const ColumnGap* kept) { return kept->key == gap->key; };
  if (gaps_.size() < most_gaps && std::ranges::none_of(gaps_, same)) gaps_.push_back(gap);
}

void Relation::add_gap(const ColumnGap* gap) {
  gap_key_ += gap->key;
  keep_gap(gap);
}

void Relation::add_gaps(const Relation& other) {
  gap_key_ += other.gap_key_;
  for (const ColumnGap* gap : other.gaps_) keep_gap(gap);
}

}  // namespace sqlrewrite::detail
