#include "schema/version.hpp"

#include <sqlrewrite/infer.hpp>
#include <sqlrewrite/load.hpp>
#include <sqlrewrite/parse.hpp>
#include <sqlrewrite/translate.hpp>

#include <fmt/core.h>

#include <algorithm>

#include "failure.hpp"
#include "io/file.hpp"
#include "project/project.hpp"
#include "schema/columns.hpp"
#include "schema/definitions.hpp"
#include "schema/schema_file.hpp"

namespace sqlrewrite::tool {
namespace {

bool is_model_file(const SourceFile& file, const Dialect& dialect) {
  if (is_column_dump(file)) return false;
  StatementReader reader(file.text, dialect);
  return reader.next() && (reader.starts_with("MODEL") || reader.starts_with("SELECT") || reader.starts_with("WITH")) &&
         (reader.starts_with("MODEL") || !reader.next());
}

class VersionReader {
 public:
  VersionReader(Arena& arena, const Options& options, Console& console)
      : arena_(arena), options_(options), console_(console) {}

  VersionPair read() {
    if (options_.arguments.at(0) == "-" && options_.arguments.at(1) == "-") {
      detail::fail({}, "only one of the two definitions can come from standard input");
    }
    const std::array files{read_source(options_.arguments.at(0)), read_source(options_.arguments.at(1))};
    std::array<std::optional<Model>, 2> models;
    for (std::size_t side = 0; side < files.size(); ++side) {
      if (is_model_file(*files.at(side), options_.default_dialect())) models.at(side) = read_one_model(files.at(side));
    }
    // A dump that is compared with a model is of that model's engine, unless a flag says otherwise.
    const std::optional<Model>& model = models[1] ? models[1] : models[0];
    const bool flagged = options_.from != nullptr || options_.to != nullptr;
    source_ = model && !flagged ? model->dialect : &options_.default_dialect();
    target_ = options_.to != nullptr ? options_.to : model ? model->dialect : source_;
    for (const std::string& path : options_.schemas) console_.report(read_schema_file(path, *source_, catalog_));

    const auto side = [&](std::size_t i) {
      return models.at(i) ? std::vector{of_model(*models.at(i))} : of_dump(files.at(i));
    };
    std::vector<TableVersion> before = side(0);
    VersionPair pair{target_, paired(std::move(before), side(1))};
    console_.report(warnings_);
    return pair;
  }

 private:
  Model read_one_model(const std::shared_ptr<const SourceFile>& file) {
    const Dialect* dialect = options_.from != nullptr ? options_.from : options_.to;
    if (file->path == "<stdin>")
      return detail::unwrap(read_model(*file, {.dialect = &options_.default_dialect()}), warnings_);
    const Project project = detail::unwrap(
        read_project(std::vector{file->path}, {.dialect = dialect, .variables = options_.variables}), warnings_);
    for (const CatalogTable& table : project.tables) catalog_.add(table);
    if (project.models.size() != 1) fail_in(file, {}, "the file holds no enabled model");
    if (project.models[0].opaque) throw detail::Failure(*project.models[0].opaque);
    return project.models[0];
  }

  TableVersion of_model(const Model& written) {
    const InferredColumns typed = infer_columns(written, catalog_);
    Diagnostics errors = typed.errors;
    if (!typed.complete()) errors.push_back(typed.gaps[0].reason);
    detail::attribute(errors, written.file);
    if (!errors.empty()) {
      errors[0].severity = Severity::Error;
      throw detail::Failure(errors[0]);
    }
    Model model = detail::unwrap(retarget(written, *target_, &catalog_), warnings_);
    const InferredColumns named = model.dialect == written.dialect ? typed : infer_columns(model, catalog_);
    TableVersion version{{.name = {model.name.begin(), model.name.end()}}};
    for (std::size_t i = 0; i < typed.columns.size(); ++i) {
      const InferredColumn& column = typed.columns[i];
      const Span span = column.item != nullptr ? column.item->span : Span{};
      if (column.name.text.empty()) fail_in(written.file, span, "the column has no name", "give it one with AS");
      const auto* alias = as<Alias>(column.item);
      version.schema.columns.push_back({.name = (i < named.columns.size() ? named.columns[i] : column).name,
                                        .type = converted(column.type, *written.dialect),
                                        .expression = alias != nullptr                   ? alias->value
                                                      : is<Star, ColumnDef>(column.item) ? nullptr
                                                                                         : column.item});
      version.type_keys.push_back(column.type_key);
    }
    if (detail::index_columns(version.schema.columns, *target_).size() != typed.columns.size()) {
      fail_in(written.file, {}, "two of the model's columns have one name");
    }
    version.schema.partitioned_by.assign(model.partitioned_by.begin(), model.partitioned_by.end());
    version.schema.clustered_by.assign(model.clustered_by.begin(), model.clustered_by.end());
    version.model = std::move(model);
    return version;
  }

  DataType converted(const DataType& type, const Dialect& from) {
    return detail::unwrap(convert_type(type, from, *target_), warnings_);
  }

  std::vector<TableVersion> of_dump(const std::shared_ptr<const SourceFile>& file) {
    Definitions definitions =
        is_column_dump(*file) ? read_column_dump(arena_, file, *source_) : read_ddl(arena_, file, *source_);
    if (definitions.tables.empty()) {
      fail_in(file, {}, "the file defines no table",
              "expected CREATE TABLE statements, a model, or a column dump as CSV");
    }
    console_.report(definitions.warnings);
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
    const Path path = detail::unwrap(retarget(arena_, name, *source_, *target_), warnings_);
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
      console_.warn(fmt::format("{} is only in the old definition, and is left alone",
                                detail::table_label(before[i].schema.name)));
    }
    for (std::size_t i = 0; i < after.size(); ++i) {
      if (!partners[i]) {
        console_.note(fmt::format("{} is only in the new definition", detail::table_label(after[i].schema.name)));
        continue;
      }
      mark_unchanged(before[*partners[i]], after[i]);
      pairs.emplace_back(std::move(before[*partners[i]]), std::move(after[i]));
    }
    if (pairs.empty()) detail::fail({}, "the two definitions have no table in common");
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
  const Options& options_;
  Console& console_;
  const Dialect* source_ = nullptr;
  const Dialect* target_ = nullptr;
  Catalog catalog_;
  Diagnostics warnings_;
};

}  // namespace

VersionPair read_versions(Arena& arena, const Options& options, Console& console) {
  return VersionReader(arena, options, console).read();
}

}  // namespace sqlrewrite::tool
