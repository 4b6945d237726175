#include "types/rows.hpp"

namespace sqlrewrite::detail::sqlite {
namespace {

using namespace type_rows;

// https://www.sqlite.org/datatype3.html, "Determination Of Column Affinity"
constexpr TypeFacts rows[]{
    {"INTEGER", Int64}, {"NUMERIC", Decimal}, {"REAL", Float64}, {"TEXT", Text}, {"BLOB", TypeKind::Binary},
};

std::string_view affinity(std::string_view name) {
  const auto holds = [&](std::string_view part) { return name.find(part) != std::string_view::npos; };
  if (holds("INT")) return "INTEGER";
  if (holds("CHAR") || holds("CLOB") || holds("TEXT")) return "TEXT";
  if (holds("BLOB")) return "BLOB";
  return holds("REAL") || holds("FLOA") || holds("DOUB") ? "REAL" : "NUMERIC";
}

// A column's affinity converts what it can as a value is stored. CAST gives a float only 15 digits, and QUOTE all.
constexpr CastRule casts[]{
    works(Decimals | Floats, Texts,
          "CAST(CASE WHEN TYPEOF(@value) = 'real' THEN QUOTE(@value) ELSE @value END AS @type)"),
    works(Numbers, Decimals, "@value"),
    works(Texts, Decimals, "",
          "CASE WHEN CAST(@value AS NUMERIC) = @value THEN CAST(@value AS NUMERIC) ELSE @value END"),
    works(Numbers, Floats, "CASE WHEN TYPEOF(@value) = 'integer' THEN CAST(@value AS @type) ELSE @value END"),
    works(Texts, Numbers, "", "CASE WHEN CAST(@value AS NUMERIC) = @value THEN CAST(@value AS NUMERIC) END"),
    keeps(Texts, Bytes),
    works(Anything, Bytes, "@value", "@value"),
    works(Bytes, Anything, "@value", "@value"),
};

}  // namespace

TypeSystem types() {
  TypeSystem system{.types = rows, .type_of_any_name = affinity, .loose_columns = true, .times_as_text = true};
  Altering& engine = system.altering;
  // https://www.sqlite.org/lang_altertable.html
  engine.casts = casts;
  engine.tries = TryCast::Nothing;
  engine.copies_columns = engine.adds_generated = false;
  engine.triggers_have_bodies = engine.locks = true;
  engine.adding = Adding::DefaultAndNotNull;
  engine.views_block = engine.indexes_block = Blocking::Drop;
  engine.rebuilding = Rebuilding::RenameFirst;
  engine.detached_rename = {"PRAGMA legacy_alter_table = ON", "PRAGMA legacy_alter_table = OFF"};
  engine.copied_whole =
      "CHANGES() = (SELECT COUNT(*) FROM @table) AND (SELECT COUNT(*) FROM pragma_table_xinfo(@name)) = @columns "
      "AND NOT EXISTS (SELECT 1 FROM sqlite_master AS m, pragma_foreign_key_list(m.name) AS k WHERE k.\"table\" = "
      "@name)";
  engine.carry_counter =
      "UPDATE sqlite_sequence SET seq = (SELECT MAX(seq) FROM sqlite_sequence WHERE name IN (@name, @old)) "
      "WHERE name = @name";
  return system;
}

}  // namespace sqlrewrite::detail::sqlite
