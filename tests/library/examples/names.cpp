#include <sqlrewrite/sqlrewrite.hpp>

#include <iostream>

using namespace sqlrewrite;

int main() {
  const Dialect& duckdb = *find_dialect("duckdb");
  Catalog catalog;
  catalog.add({.name = {Name{"orders"}}, .columns = {{Name{"client"}}, {Name{"paid"}}}});
  catalog.add({.name = {Name{"clients"}}, .columns = {{Name{"id"}}, {Name{"region"}}}});

  Arena arena;
  const char* sql = "SELECT region, paid * 2 AS due FROM orders JOIN clients AS c ON client = id WHERE due > 9";
  const Result<Ref> query = parse(Fragment::Statement, sql, duckdb, arena);
  if (!query) return 1;

  const ResolvedNames names = resolve_names(*query, duckdb, catalog);
  const Select& select = *as<Select>(*query);
  for (const Ref column : {select.items[0], as<Binary>(select.where)->left}) {
    std::cout << print(column, duckdb) << " is from " << print(names.referents.at(column).definition, duckdb) << '\n';
  }

  const Result<Ref> qualified = qualify_columns(arena, *query, duckdb, catalog);
  if (!qualified) return 1;
  std::cout << print(*qualified, duckdb) << '\n';
}
