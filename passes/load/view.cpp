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
  const ViewReplacement way = engine.views.replacement;
  const bool in_the_way = way != ViewReplacement::DropAndCreate
                              ? engine.views.bind && stored == Stored::View && !table.extends_stored()
                              : stored != Stored::Nothing;
  if (in_the_way) {
    script.drop_target(Stored::View, effect);
  } else if (stored == Stored::Unknown && !engine.blocks.drop_view_if_unused.empty()) {
    script.drop_if_needed(engine.blocks.drop_view_if_unused, effect);
  }
  script.let_go_of_view_options();

  CreateView view{.table = table.target, .query = model.query};
  if (way == ViewReplacement::Alter) {
    view.if_not_exists = true;
    script.add(Role::Write, arena.make(view));
    return script.add(Role::Write, table.sql.clause("ALTER VIEW {} AS {}", {table.target, model.query}), effect);
  }
  view.replace = way != ViewReplacement::DropAndCreate;
  if (!engine.views.keep_grants.empty()) view.clauses = arena.list({table.sql.clause(engine.views.keep_grants)});
  Ref create = arena.make(view);
  if (way == ViewReplacement::OrReplaceInOwnBatch) {
    create = unwrap(sqlrewrite::lower(arena, create, table.sql.dialect()), table.warnings);
    create = table.sql.clause(engine.blocks.run_text, {table.sql.string(print(create, table.sql.dialect()))});
  }
  script.add(Role::Write, create, effect);
}

}  // namespace sqlrewrite::detail
