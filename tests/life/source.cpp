// What happens to the source table.
#include <fmt/core.h>

#include "life/events.hpp"

namespace sqlrewrite::test::life {
namespace {

std::string draw_value(const std::string& column, Dice& dice) {
  if (dice.one_in(8)) return null;
  if (column == "grp") return dice.pick({"'a'", "'b'", "'c'"});
  if (column == "qty") return dice.pick({"1", "25", "-3", "70123"});
  if (column == "note") return dice.pick({"'new'", "'paid'", "'on its way'", "'it''s late'"});
  if (column == "code") return dice.pick({"'007'", "'12'", "'0450'"});
  return dice.pick({"10", "2.5", "19.99", "0.1234", "-7.25"});
}

void add_rows(World& world, Dice& dice, Days days, int id = 0) {
  Names rows;
  for (int day = days.first; day <= days.last; ++day) {
    for (int count = id != 0 ? 1 : dice.between(1, 2); count > 0; --count) {
      Names values{std::to_string(id != 0 ? id : world.fresh_number()), draw_value("grp", dice),
                   "'" + date_of(day) + "'", "'" + date_of(day + dice.between(0, 1)) + "'", "'" + world.tick() + "'"};
      for (const std::string& column : payload) values.push_back(draw_value(column, dice));
      rows.push_back("(" + joined(values) + ")");
    }
  }
  world.attempt("INSERT INTO src VALUES " + joined(rows));
}

void update_rows(World& world, Dice& dice, const std::string& column, const std::string& value) {
  world.attempt(fmt::format("UPDATE src SET {} = {}, updated_at = '{}' WHERE id % 3 = {}", column, value, world.tick(),
                            dice.between(0, 2)));
}

void age_out(World& world, Dice& dice) {
  world.attempt(fmt::format("DELETE FROM src WHERE sold <= '{}'", date_of(dice.between(1, world.today - 2))));
}

/// PostgreSQL does not let it happen under a view.
void change_type(World& world, Dice& dice) {
  const auto [name, type] = dice.pick<std::pair<std::string, std::string>>({{"amount", "DECIMAL(12, 4)"},
                                                                            {"amount", "DECIMAL(10, 1)"},
                                                                            {"qty", "BIGINT"},
                                                                            {"note", "VARCHAR(40)"},
                                                                            {"code", "INT"}});
  std::vector<Column> changed = world.project.source;
  std::ranges::find(changed, name, &Column::name)->cast = type;
  Names columns;
  for (const Column& column : changed) columns.push_back(column.name + " " + column.cast);
  const std::string statement =
      world.is("sqlite") ? fmt::format(
                               "CREATE TEMP TABLE was AS SELECT * FROM src; DROP TABLE src; CREATE TABLE src "
                               "({}); INSERT INTO src SELECT * FROM was; DROP TABLE was",
                               joined(columns))
      : world.is("mysql") ? fmt::format("ALTER TABLE src MODIFY {} {}", name, type)
                          : fmt::format("ALTER TABLE src ALTER {0} TYPE {1} USING CAST({0} AS {1})", name, type);
  if (world.attempt(statement)) world.project.source = changed;
}

}  // namespace

void start_day(World& world, Dice& dice) {
  const bool is_first = world.fresh_number() == 1;
  const int from = is_first ? 1 : world.today;
  if (!is_first) world.today += dice.pick({1, 1, 1, 2, 3});
  add_rows(world, dice, {from, world.today - 1});
  if (!is_first && dice.one_in(3)) age_out(world, dice);
}

void change_source(World& world, Dice& dice) {
  const int past = dice.between(1, world.today - 1);
  const std::string column = dice.one_in(5) ? "grp" : dice.among(payload);
  switch (dice.between(1, 10)) {
    case 1: age_out(world, dice); break;
    case 2:
    case 3: world.attempt(fmt::format("DELETE FROM src WHERE id % 4 = {}", dice.between(0, 3))); break;
    case 4: add_rows(world, dice, {past, past}); break;
    // A second row for an id, which a later day may age out.
    case 5: add_rows(world, dice, {past, past}, dice.between(2, 6)); break;
    case 6: update_rows(world, dice, dice.one_in(4) ? "due" : column, null); break;
    case 7: change_type(world, dice); break;
    default: update_rows(world, dice, column, draw_value(column, dice));
  }
}

}  // namespace sqlrewrite::test::life
