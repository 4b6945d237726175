// Parses a file with libpg_query, the peer of `sql-rewrite parse`, and prints the number of statements.
#include <fmt/core.h>
#include <pg_query.h>

#include <sqlrewrite/project/files.hpp>

// Given pieces of about this size, it keeps its trees in cache and is at its fastest.
constexpr std::size_t piece_bytes = std::size_t{16} * 1024;

int main(int count, char** arguments) {
  if (count != 3) return 2;
  const std::string text = sqlrewrite::project::DiskFiles().bytes(arguments[1]);
  const bool whole = std::string_view(arguments[2]) == "whole";
  int statements = 0;
  for (std::size_t begin = 0; begin < text.size();) {
    const std::size_t end = whole ? text.size() : std::min(text.find(";\n", begin + piece_bytes), text.size() - 1) + 1;
    const PgQuerySplitResult result = pg_query_split_with_parser(text.substr(begin, end - begin).c_str());
    if (result.error != nullptr) return 1;
    statements += result.n_stmts;
    pg_query_free_split_result(result);
    begin = end;
  }
  fmt::print("{}\n", statements);
  return 0;
}
