// From the text of a model file to Models: the header checked, macros and Jinja expanded.
#pragma once

#include <sqlrewrite/model.hpp>

#include <map>

namespace sqlrewrite {

/// The value of a variable, as a configuration file would give it.
struct Variable {
  enum class Kind : std::uint8_t { Null, Boolean, Number, Text, List, Map };
  Kind kind = Kind::Null;
  /// A scalar as written; a Boolean is `true` or `false`.
  std::string text;
  /// A List's items or a Map's values.
  std::vector<Variable> items;
  std::vector<std::string> keys;

  /// A Boolean or Number where `text` spells one, else Text.
  static Variable scalar(std::string text);
  bool operator==(const Variable&) const = default;
};

/// A project's `model_defaults`. The policies hold for incremental kinds only.
struct ModelDefaults {
  /// As a header would have it: `FULL`, `INCREMENTAL_BY_UNIQUE_KEY (unique_key id)`. Empty for `VIEW`.
  std::string kind;
  std::optional<Policy> on_destructive_change;
  std::optional<Policy> on_additive_change;
  /// As written: `2024-01-01`, `1 year ago`.
  std::string start;
  bool enabled = true;
  std::string cron;
  std::string interval_unit;
  bool allow_partials = false;
  bool operator==(const ModelDefaults&) const = default;
};

/// All that a model's meaning depends on beside its text.
struct ModelContext {
  /// For a model that names none. Null for DuckDB.
  const Dialect* dialect = nullptr;
  ModelDefaults defaults;
  /// By lower-case name.
  std::map<std::string, Variable, std::less<>> variables;
  Times times;
  /// Templates whose `{% macro %}`s a model's Jinja may call.
  std::vector<std::string> jinja_macros;
  /// The tables that `@STAR` and `@UNION` may look into. May be null.
  const Catalog* catalog = nullptr;
  bool operator==(const ModelContext&) const = default;
};

/// The file's models: one, one for each of its blueprints, or none if it is empty. One that needs Python, or Jinja
/// beyond what is supported, is `opaque` and no error. One with no `name` is named after the file, or after its path
/// below a `models` folder. A seed's file is not read: its model has `seed` and no query. Trees go into `arena`, or
/// else into a new one.
Result<std::vector<Model>> read_models(std::shared_ptr<const SourceFile> file, const ModelContext& context = {},
                                       std::shared_ptr<Arena> arena = nullptr);

/// The model as it is for another range, with its macros expanded again. `catalog` is as in `ModelContext`.
Result<Model> with_range(const Model& model, const LoadRange& range, const Catalog* catalog = nullptr);

/// For a file that `read_models` refused: a `broken` Model for `error`, under the name that it seems to have.
Model broken_model(std::shared_ptr<const SourceFile> file, const ModelContext& context, Diagnostic error);

/// `read_models` for a file of one model.
///
///     Result<Model> model = read_model({"clients.sql", "MODEL (name crm.clients, kind FULL); SELECT 1 AS id"});
Result<Model> read_model(SourceFile file, const ModelContext& context = {});

}  // namespace sqlrewrite
