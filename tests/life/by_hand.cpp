// What people do to the database behind the product's back.
#include <fmt/core.h>

#include "life/events.hpp"

namespace sqlrewrite::test::life {
namespace {

/// In its SQL, `$table`, `$column` and `$key` are the model's, and `$name` is a new name.
struct Recipe {
  std::string engines;
  std::string kind;
  Names statements;
  std::string probe;
};

const std::string postgres_class = "SELECT 1 FROM pg_class WHERE relname = '$table' AND ";
const std::string postgres_index = "SELECT 1 FROM pg_indexes WHERE tablename = '$table' AND indexname = '$name'";
const std::string postgres_constraint = "SELECT 1 FROM pg_constraint WHERE conname = '$name' AND ";
const std::string duckdb_index = "SELECT 1 FROM duckdb_indexes() WHERE table_name = '$table' AND index_name = '$name'";
const std::string sqlite_object = "SELECT 1 FROM sqlite_master WHERE tbl_name = '$table' AND name = '$name'";
const std::string mysql_table = "table_schema = DATABASE() AND table_name = '$table' AND ";
const std::string mysql_index =
    "SELECT 1 FROM information_schema.statistics WHERE " + mysql_table + "index_name = '$name'";

const std::string plain_index = "CREATE INDEX $name ON $table ($column)";
const std::string unique_index = "CREATE UNIQUE INDEX $name ON $table ($key)";
const std::string check = "ALTER TABLE $table ADD CONSTRAINT $name CHECK ($key > 0)";
const std::string fill_child = "INSERT INTO $name_child SELECT $key FROM $table";
const Names cascade{unique_index,
                    "CREATE TABLE $name_child (id INT, CONSTRAINT $name_fk FOREIGN KEY (id) REFERENCES $table ($key) "
                    "ON DELETE CASCADE)",
                    fill_child};

const std::vector<Recipe> recipes{
    {"duckdb postgres sqlite mysql", "view", {"CREATE VIEW $name AS SELECT $column FROM $table"}},

    {"duckdb", "index", {plain_index}, duckdb_index},
    {"duckdb", "unique index", {unique_index}, duckdb_index},
    {"duckdb",
     "comment",
     {"COMMENT ON TABLE $table IS '$name'"},
     "SELECT 1 FROM duckdb_tables() WHERE table_name = '$table' AND comment = '$name' UNION ALL "
     "SELECT 1 FROM duckdb_views() WHERE view_name = '$table' AND comment = '$name'"},
    {"duckdb",
     "column comment",
     {"COMMENT ON COLUMN $table.$column IS '$name'"},
     "SELECT 1 FROM duckdb_columns() WHERE table_name = '$table' AND comment = '$name'"},
    {"duckdb",
     "foreign key",
     {"ALTER TABLE $table ADD PRIMARY KEY ($key)", "CREATE TABLE $name_child (id INT REFERENCES $table ($key))",
      fill_child},
     "SELECT 1 FROM duckdb_constraints() WHERE table_name = '$table' AND constraint_type = 'PRIMARY KEY'"},

    {"postgres", "index", {plain_index}, postgres_index},
    {"postgres", "unique index", {unique_index}, postgres_index},
    {"postgres", "check", {check}, postgres_constraint + "conrelid = to_regclass('$table')"},
    {"postgres", "foreign key", cascade,
     "SELECT 1 FROM pg_constraint WHERE conname = '$name_fk' AND confrelid = to_regclass('$table')"},
    {"postgres", "grant", {"GRANT SELECT ON $table TO pg_monitor"}, postgres_class + "relacl::TEXT ~ 'pg_monitor=r'"},
    {"postgres", "comment", {"COMMENT ON TABLE $table IS '$name'"}, postgres_class + "obj_description(oid) = '$name'"},
    {"postgres",
     "column comment",
     {"COMMENT ON COLUMN $table.$column IS '$name'"},
     "SELECT 1 FROM pg_description WHERE objoid = to_regclass('$table') AND description = '$name'"},
    {"postgres",
     "trigger",
     {"CREATE FUNCTION $name() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END'",
      "CREATE TRIGGER $name AFTER INSERT ON $table EXECUTE FUNCTION $name()"},
     "SELECT 1 FROM pg_trigger WHERE tgname = '$name' AND tgrelid = to_regclass('$table')"},
    {"postgres",
     "policy",
     {"ALTER TABLE $table ENABLE ROW LEVEL SECURITY", "CREATE POLICY $name ON $table USING (true)"},
     postgres_class + "relrowsecurity AND oid IN (SELECT polrelid FROM pg_policy WHERE polname = '$name')"},
    {"postgres",
     "option",
     {"ALTER VIEW $table SET (security_barrier = true)"},
     postgres_class + "reloptions IS NOT NULL"},

    {"sqlite", "index", {plain_index}, sqlite_object},
    {"sqlite", "unique index", {unique_index}, sqlite_object},
    {"sqlite", "foreign key", cascade, sqlite_object},
    {"sqlite", "trigger", {"CREATE TRIGGER $name AFTER INSERT ON $table BEGIN SELECT 1; END"}, sqlite_object},
    {"sqlite", "trigger", {"CREATE TRIGGER $name INSTEAD OF INSERT ON $table BEGIN SELECT 1; END"}, sqlite_object},

    {"mysql", "index", {plain_index}, mysql_index},
    {"mysql", "unique index", {unique_index}, mysql_index},
    {"mysql",
     "check",
     {check},
     "SELECT 1 FROM information_schema.table_constraints WHERE " + mysql_table + "constraint_name = '$name'"},
    {"mysql", "foreign key", cascade,
     "SELECT 1 FROM information_schema.referential_constraints WHERE constraint_schema = DATABASE() AND "
     "constraint_name = '$name_fk' AND referenced_table_name = '$table'"},
    {"mysql",
     "comment",
     {"ALTER TABLE $table COMMENT '$name'"},
     "SELECT 1 FROM information_schema.tables WHERE " + mysql_table + "table_comment = '$name'"},
    {"mysql",
     "trigger",
     {"CREATE TRIGGER $name AFTER INSERT ON $table FOR EACH ROW SET @seen = 1"},
     "SELECT 1 FROM information_schema.triggers WHERE trigger_schema = DATABASE() AND event_object_table = '$table' "
     "AND trigger_name = '$name'"}};

void create_stranger(World& world, const Definition& model, Dice& dice) {
  const std::string& name = model.name;
  const std::string rows = model.query_for({1, world.today});
  const auto create = [&](std::string_view what, const std::string& object, const std::string& query) {
    return world.attempt(fmt::format("CREATE {} {} AS {}", what, object, query));
  };
  switch (dice.between(1, 6)) {
    case 1: create("TABLE", name, rows); break;
    case 2: create("TABLE", name, rows + " UNION ALL " + rows); break;
    case 3: create("TABLE", name, fmt::format("SELECT s.*, 'by hand' AS remark FROM ({}) AS s", rows)); break;
    case 4: create("TABLE", name, "SELECT id, note AS memo FROM src"); break;
    default:
      const std::string behind = (dice.one_in(2) ? "sqlmesh__" : "behind_") + name;
      if (create("TABLE", behind, rows)) create("VIEW", name, "SELECT * FROM " + behind);
  }
}

}  // namespace

void attach(World& world, const Definition& model, Dice& dice) {
  std::vector<const Recipe*> known;
  for (const Recipe& recipe : recipes) {
    if (mentions(recipe.engines, world.project.engine)) known.push_back(&recipe);
  }
  const Recipe& recipe = *dice.among(known);
  const std::string name = fmt::format("own{}x", world.fresh_number());
  const std::string& column = dice.among(model.columns).name;
  const std::string& key = model.key[0];
  const auto filled = [&](const std::string& sql) {
    return replaced(replaced(replaced(replaced(sql, "$table", model.name), "$column", column), "$key", key), "$name",
                    name);
  };
  const std::string all = joined(recipe.statements);
  if (!world.attempt(filled(recipe.statements[0]))) return;
  for (const std::string& statement : std::span(recipe.statements).subspan(1)) world.attempt(filled(statement));
  if (recipe.probe.empty()) return;
  const std::string covered = mentions(all, "$column") ? column : mentions(all, "$key") ? key : "";
  world.attachments.push_back({recipe.kind, model.name, covered, filled(recipe.probe), name + "_child"});
}

void meddle(World& world, int slot, Dice& dice) {
  Model& model = world.project.models.at(slot);
  world.as_deployed.erase(model.name);
  switch (dice.between(1, 6)) {
    case 1: world.attempt("DROP TABLE " + model.name); break;
    case 2:
      world.attempt(fmt::format("DELETE FROM sql_rewrite_loads WHERE table_name = '{}'", model.name));
      world.records.erase(model.name);
      break;
    default: rename_model(model); create_stranger(world, world.project.definition(slot), dice);
  }
}

}  // namespace sqlrewrite::test::life
