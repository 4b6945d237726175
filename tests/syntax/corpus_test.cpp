// The grammar and the printer on SQL that was written elsewhere.
#include <sqlrewrite/build.hpp>
#include <sqlrewrite/format.hpp>

#include <pg_query.h>

#include "support/database.hpp"
#include "support/golden.hpp"
#include "support/jsonl.hpp"
#include "syntax/round_trip.hpp"
#include "text.hpp"

namespace sqlrewrite::test {
namespace {

struct CorpusQuery {
  std::string id;
  std::string dialect;
  std::string sql;
};

std::vector<CorpusQuery> corpus_queries(std::string_view folder, std::string_view suffix = ".jsonl") {
  std::vector<CorpusQuery> queries;
  const auto path = shared_path(folder);
  for (const std::string& file : path ? list_files(*path, suffix) : std::vector<std::string>()) {
    for (const Json& line : read_jsonl(file)) queries.push_back({line["id"], line["dialect"], line["sql"]});
  }
  return queries;
}

// Those that do not parse. Each that does must print to a fixed point, and keep its comments when formatted.
std::vector<std::string> not_parsed(const std::vector<CorpusQuery>& queries) {
  std::vector<std::string> names;
  for (const CorpusQuery& query : queries) {
    const Dialect& dialect = *find_dialect(query.dialect);
    Arena arena;
    const Result<Script> script = parse(query.sql, dialect, arena);
    if (!script) {
      names.push_back(query.dialect + " " + query.id);
      continue;
    }
    CAPTURE(query.id);
    const std::string printed = reprint(query.sql, query.dialect);
    CHECK(reprint(printed, query.dialect) == printed);
    if (script->comments.empty()) continue;
    const std::string formatted = *format_sql(query.sql, dialect);
    CHECK(reprint(formatted, query.dialect) == printed);
    CHECK(parse(formatted, dialect, arena)->comments.size() == script->comments.size());
    CHECK(*format_sql(formatted, dialect) == formatted);
  }
  return names;
}

void drop_places(Json& tree) {
  if (!tree.is_structured()) return;
  if (tree.is_object()) {
    for (const char* key : {"location", "stmt_len", "stmt_location"}) tree.erase(key);
    // EXTRACT keeps its part as a string, in whatever case it was written.
    if (tree.contains("funcname") && tree["funcname"].back().dump().find("\"extract\"") != std::string::npos) {
      tree["args"][0] = Json::parse(detail::lower(tree["args"][0].dump()));
    }
  }
  for (Json& child : tree) drop_places(child);
}

/// Null if PostgreSQL's parser refuses the text.
Json postgres_tree(const std::string& sql) {
  const PgQueryParseResult result = pg_query_parse(sql.c_str());
  Json tree = result.error != nullptr ? Json() : parse_json(result.parse_tree);
  pg_query_free_parse_result(result);
  drop_places(tree);
  return tree;
}

}  // namespace

TEST_CASE("PostgreSQL's own parser reads our output as the query that went in") {
  for (const std::string_view folder : {"corpus/queries", "corpus/syntax"}) {
    for (const CorpusQuery& query : corpus_queries(folder, "postgres.jsonl")) {
      const std::string printed = reprint(query.sql, "postgres");
      const Json original = postgres_tree(query.sql);
      if (printed.starts_with("error") || original.is_null()) continue;
      CAPTURE(printed);
      CAPTURE(Json::diff(original, postgres_tree(printed)).dump());
      CHECK(bool(postgres_tree(printed) == original));
    }
  }
}

TEST_CASE("real queries and coverage cases print to a fixed point") {
  for (const std::string set : {"queries", "syntax"}) {
    if (const auto queries = corpus_queries("corpus/" + set); !queries.empty())
      check_known_failures("parse_" + set, not_parsed(queries));
  }
}

TEST_CASE("DuckDB's own parser reads our output as the query that went in") {
  if (!has_engine("duckdb")) return;
  const ScratchDatabase database("duckdb");
  // Its tree as JSON, less the places, and less the case of words, which DuckDB ignores.
  const auto tree_of = [&](const std::string& sql) {
    Arena arena;
    return database.rows("SELECT lower(regexp_replace(json_serialize_sql(" +
                         print(Builder(arena).string(sql), database.dialect()) +
                         R"()::TEXT, '"query_location":\d+', '', 'g')))");
  };
  for (const std::string_view folder : {"corpus/queries", "corpus/syntax"}) {
    for (const CorpusQuery& query : corpus_queries(folder, "duckdb.jsonl")) {
      const std::string printed = reprint(query.sql);
      const std::string original = tree_of(query.sql);
      if (printed.starts_with("error") || original.starts_with(R"({"error":true)")) continue;
      CAPTURE(query.sql);
      CAPTURE(printed);
      CHECK(bool(tree_of(printed) == original));
    }
  }
}

}  // namespace sqlrewrite::test
