#include "history/key.hpp"

#include <fmt/core.h>
#include <sqlrewrite/tree.hpp>

#include <algorithm>

namespace sqlrewrite::detail::history {

RefList named_like(const Builder& sql, Refs items, Refs columns) {
  RefList named;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const Name& wanted = as<Column>(columns[i])->path.back();
    const auto* use = as<Column>(items[i]);
    named.push_back(use != nullptr && use->path.back() == wanted ? items[i] : sql.alias(items[i], wanted));
  }
  return named;
}

Key::Key(const EngineSql& sql, const Model& model, const Columns& columns, Namer& namer)
    : sql_(sql),
      source_(columns),
      written_(model.unique_key),
      nulls_match_(model.history.on_null_key == OnNullKey::Match) {
  for (const Ref part : written_) types_.push_back(columns.type_of(part));
  for (std::size_t i = 1, width = computed_from().size(); i <= width; ++i) {
    names_.push_back(namer.fresh(fmt::format("key_{}", i)));
    other_names_.push_back(namer.fresh(fmt::format("t_key_{}", i)));
  }
}

RefList Key::computed_from(Row row) const {
  RefList parts;
  for (const Ref part : written_) parts.push_back(source_.evaluate(part, row));
  return sql_.join_key(parts, types_);
}

RefList Key::columns(Row row) const {
  RefList parts;
  for (const Name& name : row.is_other ? other_names_ : names_) parts.push_back(row.at(sql_, name));
  return parts;
}

RefList Key::labelled(Refs parts) const {
  RefList labels = columns();
  for (std::size_t i = 0; i < written_.size(); ++i) {
    const Ref part = without_parens(written_[i]);
    const auto repeats = [&](Ref label) { return equal(label, part); };
    if (is<Column>(part) && as<Column>(part)->path.size() == 1 && std::ranges::none_of(labels, repeats))
      labels[i] = part;
  }
  return named_like(sql_, parts.first(written_.size()), labels);
}

Ref Key::is_whole(Row row) const {
  RefList tests = columns(row);
  tests.resize(nulls_match_ ? 0 : written_.size());
  for (Ref& part : tests) part = sql_.is_not_null(part);
  return sql_.chain(BinaryOp::And, tests);
}

}  // namespace sqlrewrite::detail::history
