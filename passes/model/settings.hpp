// Every setting that a project can hold, and what becomes of it. docs/settings.md is generated from this table.
#pragma once

#include <sqlrewrite/read_model.hpp>

namespace sqlrewrite::detail {

enum class SettingClass : std::uint8_t {
  Obeyed,    ///< It has the effect that it has in its own tool.
  Harmless,  ///< It changes neither the rows, nor who may read them, nor where they are.
  Blocking,
};

struct SettingRow {
  /// Where the names may stand. Kinds are listed by their names, with spaces between them.
  std::string_view place;
  SettingClass kind;
  /// With spaces between them.
  std::string_view names;
  /// One sentence: what it does, or why that does not matter, or what would be missing.
  std::string_view effect;
  /// Of a blocking one: the engines on which its own tool passes over it.
  std::string_view harmless_on;
};

/// The places that are not kinds.
namespace place {
constexpr std::string_view model = "MODEL";
constexpr std::string_view csv = "csv_settings";
constexpr std::string_view dialect = "dialect";
constexpr std::string_view audit = "AUDIT";
constexpr std::string_view config = "config.yaml";
constexpr std::string_view defaults = "model_defaults";
constexpr std::string_view gateway = "gateways";
constexpr std::string_view duckdb = "connection:duckdb";
constexpr std::string_view postgres = "connection:postgres";
/// An adapter's own are under `dbt-` and its name.
constexpr std::string_view dbt = "dbt";
constexpr std::string_view own = "sql-rewrite.yaml";
}  // namespace place

std::span<const SettingRow> setting_rows();
/// Null if the place has no such setting.
const SettingRow* find_setting(std::string_view where, std::string_view name);
std::vector<std::string_view> setting_names(std::string_view where);

/// A setting as a project gives it.
struct GivenSetting {
  std::string_view name;
  std::string value;
  std::shared_ptr<const SourceFile> file;
  Span span;
};

/// Adds the setting to `blocking`, unless it is obeyed, harmless or one of `ignored`. An unknown name that is nearly a
/// known one is a `Failure`.
void classify(std::string_view where, const GivenSetting& given, std::string_view ignored,
              std::vector<BlockingSetting>& blocking);
/// The same for one that blocks whatever its class, because of `problem`.
void block(const GivenSetting& given, std::string_view problem, std::string_view ignored,
           std::vector<BlockingSetting>& blocking);

}  // namespace sqlrewrite::detail
