#include "facts/typing.hpp"

#include "text.hpp"

namespace sqlrewrite::detail {

void Signatures::define(std::span<const Signature> table) {
  Signatures fresh;
  for (const Signature& signature : table) {
    for (const std::string_view name : split(signature.names)) fresh.by_name_[name].push_back(&signature);
  }
  fresh.by_name_.merge(by_name_);
  by_name_ = std::move(fresh.by_name_);
}

std::span<const Signature* const> Signatures::of(std::string_view name) const {
  const auto found = by_name_.find(name);
  if (found == by_name_.end()) return {};
  return found->second;
}

std::vector<std::string_view> Signatures::names() const {
  std::vector<std::string_view> all;
  all.reserve(by_name_.size());
  for (const auto& entry : by_name_) all.push_back(entry.first);
  std::ranges::sort(all);
  return all;
}

}  // namespace sqlrewrite::detail
