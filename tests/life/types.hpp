// The simulator's own judgement of a change between the types that it draws.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace sqlrewrite::test::life {

/// With `Unsure` the product may call the change destructive or not, and the stored values decide who was right.
enum class Retype : std::uint8_t { Same, Wider, Unsure, Narrower };

/// The types are as the engine spells them.
Retype compare_types(const std::string& from, const std::string& to, std::string_view engine);

}  // namespace sqlrewrite::test::life
