// A set of up to 64 enumerators.
#pragma once

#include <cstdint>
#include <initializer_list>

namespace sqlrewrite::detail {

template <class Enum>
class EnumSet {
 public:
  constexpr bool has(Enum member) const { return (bits_ & bit(member)) != 0; }
  constexpr void add(std::initializer_list<Enum> members) {
    for (const Enum member : members) bits_ |= bit(member);
  }
  constexpr void remove(std::initializer_list<Enum> members) {
    for (const Enum member : members) bits_ &= ~bit(member);
  }

 private:
  static_assert(static_cast<unsigned>(Enum::Count) <= 64);
  static constexpr std::uint64_t bit(Enum member) { return std::uint64_t{1} << static_cast<unsigned>(member); }
  std::uint64_t bits_ = 0;
};

}  // namespace sqlrewrite::detail
