#include "project/dbt/adapters.hpp"

#include <algorithm>

#include "text.hpp"

namespace sqlrewrite::project::dbt {
namespace {

constexpr std::string_view by_deleting = "delete+insert append merge microbatch";
constexpr std::string_view every_constraint = "not_null check unique primary_key foreign_key";

constexpr Adapter adapters[] = {
    {"athena", "athena", "insert_overwrite append merge microbatch", "", '"', true, true, "default", "",
     "string=VARCHAR text=VARCHAR"},
    {"bigquery", "bigquery", "merge insert_overwrite microbatch", "not_null", '`', true, true, "dataset", "",
     "text=STRING float=FLOAT64 integer=INT64"},
    {"clickhouse", "clickhouse", "delete+insert legacy delete_insert append insert_overwrite microbatch", "check", '`',
     true, false, "default", "", "string=String timestamp=DateTime float=Float32 integer=Int32"},
    {"databricks", "databricks", "merge append insert_overwrite delete+insert microbatch", "not_null check", '`', true,
     true, "default", "spark", "long=bigint"},
    {"duckdb", "duckdb", by_deleting, every_constraint, '"', true, true, "main"},
    {"fabric", "fabric", by_deleting, "not_null", '"', true, true, "dbo"},
    {"mysql", "mysql", "delete+insert append", "not_null", '`', true, false},
    {"postgres", "postgres", by_deleting, every_constraint},
    {"redshift", "redshift", by_deleting, "not_null", '"', true, true, "public", "postgres"},
    {"risingwave", "risingwave", "delete+insert append", "", '"', true, true, "public", "postgres"},
    {"snowflake", "snowflake", "merge append delete+insert insert_overwrite microbatch", "not_null", '"', false},
    {"spark", "spark", "append merge insert_overwrite microbatch", "", '`', false, false, "default", "", ""},
    {"sqlite", "sqlite", "delete+insert append", "not_null", '"', true, false, "main"},
    {"sqlserver", "tsql", by_deleting, every_constraint, '"', true, true, "dbo"},
    {"trino", "trino", "append merge delete+insert microbatch", "not_null", '"', true, true, "default", "",
     "string=VARCHAR float=DOUBLE"},
    {"glue", "spark", "append merge insert_overwrite", "", '`', false, false, "default", "spark", ""},
    {"mariadb", "mysql", "delete+insert append", "not_null", '`', true, false},
    {"synapse", "tsql", by_deleting, "not_null", '"', true, true, "dbo"},
};

}  // namespace

std::string_view Adapter::translated_type(std::string_view type) const {
  for (std::string_view label : detail::split(type_labels)) {
    if (detail::equal_ignoring_case(detail::take_until(label, '='), type)) return label;
  }
  return type;
}

const Adapter* find_adapter(std::string_view name) {
  const auto* found = std::ranges::find(adapters, name, &Adapter::name);
  return found != std::end(adapters) ? found : nullptr;
}

const Adapter& adapter_for(std::string_view dialect) {
  const auto* found = std::ranges::find(adapters, dialect, &Adapter::dialect);
  return found != std::end(adapters) ? *found : *find_adapter("postgres");
}

}  // namespace sqlrewrite::project::dbt
