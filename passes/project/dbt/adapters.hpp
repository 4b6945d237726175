// How dbt's adapters behave where a project says nothing. Source: each adapter's own code.
#pragma once

#include <string_view>

namespace sqlrewrite::project::dbt {

struct Adapter {
  std::string_view name;
  std::string_view dialect;
  /// Its incremental strategies, with spaces between them. The first is the default.
  std::string_view strategies = "merge append delete+insert";
  /// The constraints of a contract that the engine enforces.
  std::string_view enforces = "not_null";
  char quote = '"';
  bool quotes_relations = true;
  bool has_databases = true;
  std::string_view default_schema = "public";
  /// The adapter whose macros it inherits.
  std::string_view parent;
  /// `api.Column.translate_type`, as `from=to`.
  std::string_view type_labels = "string=TEXT";

  std::string_view translated_type(std::string_view type) const;
};

/// Null for an adapter that we do not know.
const Adapter* find_adapter(std::string_view name);
/// The usual one for a dialect.
const Adapter& adapter_for(std::string_view dialect);

}  // namespace sqlrewrite::project::dbt
