// dbt's settings as trees of Variables, whether they come from YAML, from a manifest or from `config()`.
#pragma once

#include <sqlrewrite/read_model.hpp>

namespace sqlrewrite::project::dbt {

using Texts = std::vector<std::string>;

/// A Null if the key is missing. Each part of an Unknown is unknown.
const Variable& at(const Variable& map, std::string_view key);
/// Adds the key if it is missing, and makes a map of anything else.
Variable& slot(Variable& map, std::string_view key);
/// The items of a list; any other value is a list of itself, and a Null is an empty one.
std::span<const Variable> items_in(const Variable& value);
/// One text or a list of them. `member` names the text inside items that are maps.
Texts texts(const Variable& value, std::string_view member = {});
std::optional<bool> flag(const Variable& value);
/// Neither null, false nor empty.
bool is_set(const Variable& value);
/// Equal for equal values.
std::string digest(const Variable& value);

/// Lays one level of configuration over another: tags and hooks add up, some maps are merged, and the rest is replaced.
void merge_config(Variable& config, const Variable& more);

}  // namespace sqlrewrite::project::dbt
