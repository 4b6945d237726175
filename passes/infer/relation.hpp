// The columns of a query, table or FROM item while it is being resolved.
#pragma once

#include <sqlrewrite/infer.hpp>

#include "infer/type_rules.hpp"

namespace sqlrewrite::detail {

using Key = std::uint64_t;

constexpr Key mix(Key a, Key b) {
  const Key spread = (a ^ (b + 0x9e3779b97f4a7c15U + (a << 12U) + (a >> 4U))) * 0xbf58476d1ce4e5b9U;
  return spread ^ (spread >> 31U);
}
Key text_key(std::string_view text);
/// Ignores letter case.
Key folded_key(std::string_view text);
Key type_key(const DataType& type);

/// Which columns feed which, as a graph whose leaves are the columns of tables. Sets would be copied at each step.
class Lineage {
 public:
  using Id = std::uint32_t;
  static constexpr Id none = 0;

  /// The texts must outlive this.
  Id leaf(std::string_view table, const Name& column);
  Id join(Id a, Id b);
  /// Each once, in order of first use.
  std::vector<ColumnSource> sources(Id root);

 private:
  struct Entry {
    Id left = none;
    Id right = none;
    Id seen_in = 0;
    std::string_view table;
    Name column;
  };
  std::vector<Entry> entries_{1};
  Id searches_ = 0;
};

/// Where a value comes from. The keys are those of InferredColumn.
struct Origin {
  Key type_key = 0;
  Key definition = 0;
  Lineage::Id lineage = Lineage::none;
  /// Why its type is unknown.
  const Diagnostic* cause = nullptr;
};

struct Attribute {
  Name name;
  Value value;
  Origin origin;
  Ref item{};
};

class Relation {
 public:
  void add(const Attribute& attribute);
  /// The first of that name. Valid until the next `add`.
  const Attribute* find(const Name& name, const Dialect& dialect) const;
  std::span<const Attribute> columns() const { return columns_; }
  /// For changing anything but the name.
  Attribute& at(std::size_t index) { return columns_[index]; }

  /// Each is kept once, and only the first few: their keys are all in `gap_key`.
  void add_gap(const ColumnGap* gap);
  void add_gaps(const Relation& other);
  std::span<const ColumnGap* const> gaps() const { return gaps_; }
  bool complete() const { return gaps_.empty(); }
  Key gap_key() const { return gap_key_; }
  /// All that is known of its columns, whatever their order.
  Key contents_key() const;

  /// As in InferredColumns.
  Key hidden_key = 0;
  /// A name that it does not list may still resolve, so that is no error.
  bool lenient = false;
  /// As a value, its row is one struct.
  bool as_struct = false;

 private:
  void keep_gap(const ColumnGap* gap);

  std::vector<Attribute> columns_;
  /// Only for wide relations.
  std::unordered_multimap<Key, std::size_t> by_name_;
  std::vector<const ColumnGap*> gaps_;
  Key gap_key_ = 0;
};

}  // namespace sqlrewrite::detail
