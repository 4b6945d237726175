#include <sqlrewrite/tree.hpp>

#include "members.hpp"
#include "text.hpp"

namespace sqlrewrite {
namespace {

// Writes all that counts of one node, apart from its children, as bytes. Equality and the hash both read this.
struct Signer {
  std::string& bytes;
  bool case_counts;

  void count(std::size_t number) const {
    constexpr std::size_t base = 128;
    for (; number >= base; number /= base) bytes += static_cast<char>(base + number % base);
    bytes += static_cast<char>(number);
  }
  void text(std::string_view characters, bool exact) const {
    count(characters.size());
    for (const char c : characters) bytes += exact ? c : detail::to_lower(c);
  }
  void operator()(const Ref& child) const { count(child != nullptr ? 1 : 0); }
  void operator()(const Refs& list) const { count(list.size()); }
  void operator()(const std::string_view& characters) const { text(characters, case_counts); }
  void operator()(const Name& name) const {
    count(name.quoted ? 1 : 0);
    text(name.text, name.quoted);
  }
  void operator()(const Path& path) const {
    count(path.size());
    for (const Name& part : path) (*this)(part);
  }
  void operator()(const CastForm& form) const { count(form == CastForm::Prefix ? 1 : 0); }
  void operator()(const ClauseEffect& /*effect*/) const {}
  template <class Scalar>
  void operator()(const Scalar& value) const {
    count(static_cast<std::size_t>(value));
  }
};

void sign(Ref node, std::string& bytes) {
  bytes.assign(1, static_cast<char>(node->value.index()));
  const Signer signer{bytes, !is<Type>(node)};
  visit(
      [&]<class Kind>(const Kind* kind) {
        detail::for_each_member<Kind>([&](const char* /*name*/, auto member) { signer(kind->*member); });
      },
      node->value);
}

}  // namespace

bool equal(Ref a, Ref b) {
  if (a == nullptr || b == nullptr || a == b) return a == b;
  std::vector<Ref> lefts{a};
  std::vector<Ref> rights{b};
  std::string left_bytes;
  std::string right_bytes;
  while (!lefts.empty()) {
    const Ref left = lefts.back();
    const Ref right = rights.back();
    lefts.pop_back();
    rights.pop_back();
    if (left == right) continue;
    sign(left, left_bytes);
    sign(right, right_bytes);
    if (left_bytes != right_bytes) return false;
    detail::append_children(left, lefts);
    detail::append_children(right, rights);
  }
  return true;
}

std::size_t hash(Ref root) {
  constexpr std::size_t odd_multiplier = 0x9E3779B97F4A7C15;
  std::size_t result = 0;
  std::string bytes;
  walk(root, [&](Ref node) {
    sign(node, bytes);
    result = result * odd_multiplier + std::hash<std::string>{}(bytes);
    return true;
  });
  return result;
}

}  // namespace sqlrewrite
