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
Shape enable_type(TypeKind kind) {
  if (kind == Timestamp) return "SET TBLPROPERTIES ('delta.feature.timestampNtz' = 'supported')";
  return kind == Variant ? "SET TBLPROPERTIES ('delta.feature.variantType-preview' = 'supported')" : "";
}

}  // namespace

TypeSystem types() {
  TypeSystem system = spark::types();
  Altering& engine = system.altering;
  engine.retypes = retypes;
  engine.enable_retype = "SET TBLPROPERTIES ('delta.enableTypeWidening' = 'true')";
  // https://docs.databricks.com/delta/column-mapping.html
  engine.enable_drop = "SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name')";
  engine.enable_type = enable_type;
  engine.renaming = Renaming::Rename;
  engine.drops_columns = engine.copies_columns = engine.sets_not_null = engine.sets_default = true;
  engine.field_changes = FieldChanges::ByPath;
  engine.retypes_fields = engine.retypes_elements = true;
  engine.adds_generated = false;
  engine.keys = {"PARTITIONED BY ( {} )", "CLUSTER BY ( {} )", "CLUSTER BY NONE"};
  engine.keys.cluster_change = KeyedChange::DropKey;
  return system;
}

}  // namespace sqlrewrite::detail::databricks
