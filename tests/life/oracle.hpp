// Runs a command and holds all that it did against the rules.
#pragma once

#include "life/rules.hpp"

namespace sqlrewrite::test::life {

/// How often each outcome was seen, to show what a round of lives has tried.
using Tally = std::map<std::string, int>;

/// These throw a `Finding`.
void load_and_check(World& world, const Command& command, Tally& tally);
/// For the command that was run last.
void rerun_and_check(World& world, const Command& command, Tally& tally);

}  // namespace sqlrewrite::test::life
