// Golden files: an input, and under it each engine's output.
//
//     SELECT a FROM t QUALIFY row_number() OVER () = 1
//     -- ==== duckdb, snowflake
//     ...
//     -- ==== postgres
//     ...
//
// To add one, write the input alone and run `tools/dev test --update`, which sets `SQL_REWRITE_UPDATE_GOLDEN=1`.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace sqlrewrite::test {

struct GoldenSection {
  std::string name;  ///< An engine, or any label without a comma.
  std::string text;
};

struct Golden {
  std::string path;
  std::string name;  ///< The file's name without folder and extension.
  std::string input;
  std::vector<GoldenSection> sections;

  /// The stored output for an engine; null if there is none.
  const std::string* section(std::string_view label) const;
};

/// The `.sql` files in `tests/golden/<folder>`, sorted. It is an error if there are none.
std::vector<Golden> read_goldens(std::string_view folder);

/// Checks that the file holds exactly these outputs, or refreshes it. Equal outputs share one heading.
void check_golden(const Golden& golden, const std::vector<GoldenSection>& outputs);

/// For long outputs: the file holds DuckDB's, and a folder of its name the lines in which each other engine's differs
/// from a near relative's.
void check_golden_by_engine(const Golden& golden, const std::function<std::string(std::string_view)>& output);

/// Checks that the whole of `tests/golden/<relative>` is `text`, or refreshes it: for reports and JSON.
void check_golden_text(std::string_view relative, std::string_view text);

/// Checks that the cases which fail are just those named in `tests/golden/known_failures/<list>.txt`, or refreshes it.
void check_known_failures(std::string_view list, std::vector<std::string> names);

}  // namespace sqlrewrite::test
