#include "project/table_versions.hpp"

#include <sqlrewrite/infer.hpp>
#include <sqlrewrite/load.hpp>
#include <sqlrewrite/parse.hpp>
#include <sqlrewrite/translate.hpp>

#include <fmt/core.h>

#include <algorithm>

#include <sqlrewrite/failure.hpp>
#include <sqlrewrite/project/definitions.hpp>
#include <sqlrewrite/project/files.hpp>
#include <sqlrewrite/project/project.hpp>
#include "infer/model_columns.hpp"
#include "schema/columns.hpp"

namespace sqlrewrite::project {
namespace {

bool is_model_file(const SourceFile& file, const Dialect& dialect) {
  if (is_column_dump(file)) return false;
  StatementReader reader(file.text, dialect);
  return reader.next() && (reader.starts_with("MODEL") || reader.starts_with("SELECT") || reader.starts_with("WITH")) &&
         (reader.starts_with("MODEL") || !reader.next());
}

class VersionReader {
 public:
  VersionReader(Arena& arena, const DefinitionsOptions& options, Diagnostics& findings)
      : arena_(arena),
        options_(options),
        given_(options.from != nullptr ? options.from : options.to),
        warnings_(findings) {}

  VersionPair read(const SourceFiles& files) {
    source_ = given_ != nullptr ? given_ : find_dialect("duckdb");
    std::array<std::optional<Model>, 2> models;
    for (std::size_t side = 0; side < files.size(); ++side) {
      if (is_model_file(*files.at(side), *source_)) models.at(side) = read_one_model(files.at(side));
    }
    // A dump that is compared with a model is of that model's engine, unless a flag says otherwise.
    const std::optional<Model>& model = models[1] ? models[1] : models[0];
    if (model && given_ == nullptr) source_ = model->dialect;
    target_ = options_.to != nullptr ? options_.to : model ? model->dialect : source_;
    unwrap(read_schemas(options_.reading.schemas, *source_), warnings_).for_each([&](const CatalogTable& table) {
      catalog_.add(table);
    });

    const auto side = [&](std::size_t i) {
      return models.at(i) ? std::vector{of_model(*models.at(i))} : of_dump(files.at(i));
    };
    std::vector<TableVersion> before = side(0);
    return {target_, paired(std::move(before), side(1))};
  }

 private:
  Model read_one_model(const std::shared_ptr<const SourceFile>& file) {
    if (file->path == "<stdin>") return unwrap(read_model(*file, {.dialect = source_}), warnings_);
    ProjectOptions reading = options_.reading;
    reading.dialect = given_;
    reading.schemas.clear();
    reading.with_ancestors = false;
    const Project project = unwrap(read_project(std::vector{file->path}, reading), warnings_);
    project.catalog.for_each([&](const CatalogTable& table) { catalog_.add(table); });
    if (project.named != 1) fail_in(file, {}, "the file holds no enabled model");
    // A dbt model is read with its whole project.
    if (project.models.size() > 1) catalog_ = with_models(catalog_, ModelGraph(project.models));
    if (project.models[0].opaque) throw Failure(*project.models[0].opaque);
    return project.models[0];
  }

  TableVersion of_model(const Model& written) {
    const InferredColumns typed = infer_columns(written, catalog_);
    Diagnostics errors = typed.errors;
    if (!typed.complete()) errors.push_back(typed.gaps[0].reason);
    std::ranges::move(detail::name_errors(written, typed), std::back_inserter(errors));
    attribute(errors, written.file);
    if (!errors.empty()) {
      errors[0].severity = Severity::Error;
      throw Failure(errors[0]);
    }
    Model model = unwrap(retarget(written, *target_, &catalog_), warnings_);
    const InferredColumns named = model.dialect == written.dialect ? typed : infer_columns(model, catalog_);
    TableVersion version{{.name = {model.name.begin(), model.name.end()}}};
    for (std::size_t i = 0; i < typed.columns.size(); ++i) {
      const InferredColumn& column = typed.columns[i];
      const auto* alias = as<Alias>(column.item);
      version.schema.columns.push_back({.name = (i < named.columns.size() ? named.columns[i] : column).name,
                                        .type = converted(column.type, *written.dialect),
                                        .expression = alias != nullptr                   ? alias->value
                                                      : is<Star, ColumnDef>(column.item) ? nullptr
                                                                                         : column.item});
      version.type_keys.push_back(column.type_key);
    }
    version.schema.partitioned_by.assign(model.partitioned_by.begin(), model.partitioned_by.end());
    version.schema.clustered_by.assign(model.clustered_by.begin(), model.clustered_by.end());
    version.model = std::move(model);
    return version;
  }

  DataType converted(const DataType& type, const Dialect& from) {
    return unwrap(convert_type(type, from, *target_), warnings_);
  }

  std::vector<TableVersion> of_dump(const std::shared_ptr<const SourceFile>& file) {
    Definitions definitions =
        is_column_dump(*file) ? read_column_dump(arena_, file, *source_) : read_ddl(arena_, file, *source_);
    if (definitions.tables.empty()) {
      fail_in(file, {}, "the file defines no table",
              "expected CREATE TABLE statements, a model, or a column dump as CSV");
    }
    std::ranges::move(definitions.warnings, std::back_inserter(warnings_));
    std::vector<TableVersion> versions;
    for (TableSchema& table : definitions.tables) {
      if (source_ != target_) move_to_target(table);
      versions.push_back({std::move(table)});
    }
    return versions;
  }

  /// Types, NOT NULL and defaults carry over; the clauses of another engine do not.
  void move_to_target(TableSchema& table) {
    const std::vector<Name> name(table.name.begin(), table.name.end());
    const Path path = unwrap(retarget(arena_, name, *source_, *target_), warnings_);
    table.name = TableName(path.begin(), path.end());
    table.definition = nullptr;
    for (Dependent& dependent : table.dependents) dependent.definition = nullptr;
    for (TableColumn& column : table.columns) {
      column.type = converted(column.type, *source_);
      const auto* written = as<ColumnDef>(column.definition);
      if (written == nullptr) continue;
      ColumnDef definition{written->name, type_node(arena_, column.type, *target_), written->not_null};
      if (written->default_value != nullptr) {
        definition.default_value =
            translate(arena_, written->default_value, *source_, *target_).value.value_or(nullptr);
      }
      column.definition = arena_.make(definition);
    }
  }

  std::vector<std::pair<TableVersion, TableVersion>> paired(std::vector<TableVersion> before,
                                                            std::vector<TableVersion> after) {
    std::vector<std::pair<TableVersion, TableVersion>> pairs;
    const bool lone = before.size() == 1 && after.size() == 1;
    Catalog old_names;
    for (std::size_t i = 0; i < before.size(); ++i) {
      old_names.add({.name = before[i].schema.name, .dialect = target_, .id = std::to_string(i)});
    }
    std::vector<bool> matched(before.size());
    // Exact names first, so that `orders` does not take the place of `shop.orders`.
    std::vector<std::optional<std::size_t>> partners(after.size());
    for (const bool exact : {true, false}) {
      for (std::size_t i = 0; i < after.size(); ++i) {
        const TableName& name = after[i].schema.name;
        const CatalogTable* old = old_names.find(std::vector<Name>(name.begin(), name.end()), *target_);
        if (partners[i] || (!lone && (old == nullptr || (exact && old->name.size() != name.size())))) continue;
        const std::size_t position = lone ? 0 : std::stoul(old->id);
        if (!matched[position]) partners[i] = position;
        matched[position] = true;
      }
    }
    for (std::size_t i = 0; i < before.size(); ++i) {
      if (matched[i] || after.front().model) continue;
      warnings_.push_back({Severity::Warning, fmt::format("{} is only in the old definition, and is left alone",
                                                          detail::table_label(before[i].schema.name))});
    }
    for (std::size_t i = 0; i < after.size(); ++i) {
      if (!partners[i]) {
        warnings_.push_back({Severity::Note, fmt::format("{} is only in the new definition",
                                                         detail::table_label(after[i].schema.name))});
        continue;
      }
      mark_unchanged(before[*partners[i]], after[i]);
      pairs.emplace_back(std::move(before[*partners[i]]), std::move(after[i]));
    }
    if (pairs.empty()) fail({}, "the two definitions have no table in common");
    return pairs;
  }

  void mark_unchanged(const TableVersion& before, TableVersion& after) const {
    const detail::ColumnIndex index = detail::index_columns(before.schema.columns, *target_);
    for (std::size_t i = 0; i < after.schema.columns.size(); ++i) {
      TableColumn& column = after.schema.columns[i];
      const auto old = index.find(target_->name_key(column.name));
      if (old == index.end()) continue;
      column.unchanged = before.model && after.model     ? before.type_keys[old->second] == after.type_keys[i]
                         : !before.model && !after.model ? before.schema.columns[old->second].type == column.type
                                                         : false;
    }
  }

  Arena& arena_;
  const DefinitionsOptions& options_;
  const Dialect* given_;
  const Dialect* source_ = nullptr;
  const Dialect* target_ = nullptr;
  Catalog catalog_;
  Diagnostics& warnings_;
};

}  // namespace

VersionPair read_versions(Arena& arena, const SourceFiles& sides, const DefinitionsOptions& options,
                          Diagnostics& findings) {
  return VersionReader(arena, options, findings).read(sides);
}

}  // namespace sqlrewrite::project
