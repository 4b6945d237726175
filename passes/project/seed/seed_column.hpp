// One column of a seed's file: the type that holds its cells, and each cell as a value of a type.
#pragma once

#include <sqlrewrite/build.hpp>
#include <sqlrewrite/model.hpp>

#include "project/io/csv.hpp"

namespace sqlrewrite::project {

class SeedColumn {
 public:
  SeedColumn(const Model& model, std::shared_ptr<const SourceFile> csv, const CsvTable& table, std::size_t place);

  /// A boolean or a number where that keeps every cell, and else text. A date is text, as in SQLMesh.
  DataType inferred_type(Diagnostics& warnings) const;
  /// A literal for each row. A cell that the type would change is a `Failure` at its place.
  std::vector<Ref> values(const Builder& build, const DataType& type, Diagnostics& warnings) const;

 private:
  bool is_null(const CsvField& field, bool in_text) const;
  /// Those that are not NULL in a column of any type but text.
  std::vector<const CsvField*> filled() const;
  DataType number_type(std::span<const CsvField* const> cells, Diagnostics& warnings) const;
  DataType as_text(const CsvField& cell, std::string_view why, Diagnostics& warnings) const;
  std::string_view date_order() const;
  /// Null if the type would change it. `rounded` gets the first fraction that a float rounds.
  Ref value(const Builder& build, const CsvField& field, const DataType& type, std::string_view order,
            const CsvField*& rounded) const;
  [[noreturn]] void refuse(const CsvField& field, const DataType& type) const;

  const SeedOptions& seed_;
  const Dialect& dialect_;
  std::shared_ptr<const SourceFile> csv_;
  const CsvTable& table_;
  std::size_t place_;
  const std::string& heading_;
};

}  // namespace sqlrewrite::project
