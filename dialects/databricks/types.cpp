#include "engines.hpp"
#include "types/rows.hpp"

namespace sqlrewrite::detail::databricks {
namespace {

using namespace type_rows;

// https://docs.delta.io/delta-type-widening
bool retypes(const DataType& from, const DataType& to) {
  if (is_integer(from.kind)) {
    const bool is_long = from.kind == Int64;
    return (is_integer(to.kind) && to.kind > from.kind) || (to.kind == Float64 && !is_long) ||
           (to.kind == Decimal && whole_digits(to) >= (is_long ? 20 : 10));
  }
  if (from.kind == Decimal)
    return to.kind == Decimal && from.scale <= to.scale && whole_digits(from) <= whole_digits(to);
  if (is_text(from.kind)) return to.kind == Text && (!to.size || (from.size && *from.size <= *to.size));
  return (from.kind == Float32 && to.kind == Float64) || (from.kind == Date && to.kind == Timestamp);
}

// "TIMESTAMP_NTZ type" and "Variant type support": only CREATE TABLE turns these on by itself.
std::string_view enable_type(TypeKind kind) {
  if (kind == Timestamp) return "SET TBLPROPERTIES ('delta.feature.timestampNtz' = 'supported')";
  return kind == Variant ? "SET TBLPROPERTIES ('delta.feature.variantType-preview' = 'supported')" : "";
}

TypeSystem delta_tables() {
  TypeSystem system = spark::types();
  Altering& engine = system.altering;
  engine.retypes = retypes;
  engine.enable_retype = "SET TBLPROPERTIES ('delta.enableTypeWidening' = 'true')";
  // https://docs.databricks.com/delta/column-mapping.html
  engine.enable_drop = "SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name')";
  engine.enable_type = enable_type;
  engine.drops_columns = engine.renames_columns = engine.copies_columns = engine.sets_not_null = true;
  engine.adds_fields = engine.drops_fields = engine.retypes_fields = engine.retypes_elements = true;
  engine.alters_by_path = engine.sets_default = true;
  engine.adds_generated = false;
  engine.cluster_change = KeyedChange::DropKey;
  engine.cluster_by = "CLUSTER BY {}";
  engine.drop_clustering = "CLUSTER BY NONE";
  return system;
}

}  // namespace

const TypeSystem& types() {
  static const TypeSystem facts = delta_tables();
  return facts;
}

}  // namespace sqlrewrite::detail::databricks
