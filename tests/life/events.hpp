// What happens in a life. Each event makes its choices when it happens, and does nothing where it does not apply,
// so any part of a life is a life too.
#pragma once

#include "life/dice.hpp"
#include "life/world.hpp"

namespace sqlrewrite::test::life {

// source.cpp
void start_day(World& world, Dice& dice);
void change_source(World& world, Dice& dice);

// edits.cpp
Model draw_model(int slot, Dice& dice);
void edit_model(Model& model, Dice& dice);
void rename_model(Model& model);

// by_hand.cpp
void attach(World& world, const Definition& model, Dice& dice);
/// Puts an object of someone else's under the model's next name, or drops the model's table or its record.
void meddle(World& world, int slot, Dice& dice);

}  // namespace sqlrewrite::test::life
