// Seeded choices that are the same with every standard library.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <random>

namespace sqlrewrite::test::life {

class Dice {
 public:
  explicit Dice(std::uint32_t seed) : numbers_(seed) {}

  std::uint32_t seed() { return static_cast<std::uint32_t>(numbers_()); }
  /// Both ends included.
  int between(int low, int high) { return low + static_cast<int>(seed() % static_cast<std::uint32_t>(high - low + 1)); }
  bool one_in(int times) { return between(1, times) == 1; }

  template <class Choices>
  auto& among(Choices& choices) {
    return *std::next(std::begin(choices), between(0, static_cast<int>(std::size(choices)) - 1));
  }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return among(choices);
  }

 private:
  std::mt19937 numbers_;
};

}  // namespace sqlrewrite::test::life
