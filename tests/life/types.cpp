#include "life/types.hpp"

#include <cctype>

#include "life/words.hpp"

namespace sqlrewrite::test::life {
namespace {

enum class Family : std::uint8_t { Integer, Decimal, Text, Other };

struct Room {
  Family family = Family::Other;
  int size = 0;  ///< Digits before the point, or characters.
  int scale = 0;
  bool operator==(const Room&) const = default;
};

Room room_of(std::string type) {
  for (char& c : type) c = static_cast<char>(std::tolower(c));
  const auto number_after = [&](char sign, int otherwise) {
    const std::size_t at = type.find(sign);
    return at != std::string::npos ? std::stoi(type.substr(at + 1)) : otherwise;
  };
  if (mentions(type, "int")) return {Family::Integer, mentions(type, "small") ? 5 : mentions(type, "big") ? 19 : 10};
  if (mentions(type, "char") || mentions(type, "text")) return {Family::Text, number_after('(', 1'000'000)};
  if (!type.starts_with("decimal") && !type.starts_with("numeric")) return {};
  const int scale = number_after(',', 0);
  return {Family::Decimal, number_after('(', 1000) - scale, scale};
}

/// SQLite has only affinities, and gives dates that of decimals.
Family affinity_of(const std::string& type) {
  const Family family = room_of(type).family;
  return family == Family::Other && !type.empty() ? Family::Decimal : family;
}

}  // namespace

Retype compare_types(const std::string& from, const std::string& to, std::string_view engine) {
  if (from == to) return Retype::Same;
  if (engine == "sqlite") return affinity_of(from) == affinity_of(to) ? Retype::Same : Retype::Unsure;
  const Room had = room_of(from);
  const Room gets = room_of(to);
  if (had.family == Family::Other || gets.family == Family::Other) return Retype::Unsure;
  if (had == gets) return Retype::Same;
  if (had.family == Family::Text && gets.family != Family::Text) return Retype::Narrower;
  if (gets.size < had.size || (gets.family != Family::Text && gets.scale < had.scale)) return Retype::Narrower;
  return had.family == gets.family || gets.family == Family::Decimal ? Retype::Wider : Retype::Unsure;
}

}  // namespace sqlrewrite::test::life
