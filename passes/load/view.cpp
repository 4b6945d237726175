#include <sqlrewrite/translate.hpp>

#include <fmt/core.h>

#include "load/table_load.hpp"

namespace sqlrewrite::detail {

void create_view(TableLoad& table) {
  const Loading& engine = table.engine;
  const Model& model = table.model;
  TableScript& script = table.script;
  Arena& arena = table.sql.arena();
  if (reads_itself(model)) fail(place_of(model), fmt::format("the view {} reads itself", model.label));
  if (model.materialized) {
    table.warnings.push_back({Severity::Warning,
                              fmt::format("{} is created as a plain view, not a materialized one", model.label),
                              place_of(model)});
  }
  const Effect effect = table.takeover.discarding;
  const Stored stored = script.stored().kind;
  const bool in_the_way = engine.replaces_views ? engine.views_bind && stored == Stored::View && !table.extends_stored()
                                                : stored != Stored::Nothing;
  if (in_the_way) {
    script.drop_target(Stored::View, effect);
  } else if (stored == Stored::Unknown && !engine.drop_view_if_unused.empty()) {
    script.drop_if_needed(engine.drop_view_if_unused, effect);
  }
  script.let_go_of_view_options();

  CreateView view{.table = table.target, .query = model.query};
  if (!engine.alter_view.empty()) {
    view.if_not_exists = true;
    script.add(Role::Write, arena.make(view));
    return script.add(Role::Write, table.sql.clause(engine.alter_view, {table.target, model.query}), effect);
  }
  view.replace = engine.replaces_views;
  if (!engine.keep_grants.empty()) view.clauses = arena.list({table.sql.clause(engine.keep_grants)});
  Ref create = arena.make(view);
  if (engine.view_needs_own_batch) {
    create = unwrap(sqlrewrite::lower(arena, create, table.sql.dialect()), table.warnings);
    create = table.sql.clause(engine.run_text, {table.sql.string(print(create, table.sql.dialect()))});
  }
  script.add(Role::Write, create, effect);
}

}  // namespace sqlrewrite::detail
