// Files as people and their programs save them: the clean file's result, or a message that names the cause.
#include <doctest/doctest.h>

#include <sqlrewrite/project/files.hpp>
#include "support/cli.hpp"
#include "support/files.hpp"

namespace sqlrewrite::test {
namespace {

bool says(const Outcome& outcome, std::string_view part) { return outcome.err.find(part) != std::string::npos; }

Outcome render_seed(std::string_view csv, const std::string& settings = {}) {
  const TempFolder folder;
  folder.write("s.csv", csv);
  return run_cli({"render", folder.write("s.sql", "MODEL (name s, kind SEED (path 's.csv', " + settings + "))")});
}

TEST_CASE("a schema file reads the same in each encoding and with each line end") {
  const std::vector<std::pair<std::string, std::string>> files{
      {"a b.sql", "\\restrict x\nCOPY u (a) FROM stdin;\nit's\n\\.\n-- t\nCREATE TABLE t (\n  größe INT\n);\n"},
      {"a b.csv", "table_name,column_name,data_type\nt,größe,INT\n"},
      {"a b.yaml", "# t\n- name: t\n  columns:\n    größe: INT\n"},
      {"a b.json",
       "{\"metadata\": {\"dbt_schema_version\": \"dbt/catalog/v1.json\"},\n\"nodes\": {\"t\": {\"metadata\": "
       "{\"name\": \"t\"}, \"columns\": {\"größe\": {\"type\": \"INT\"}}}}}\n"}};
  const TempFolder folder;
  for (const auto& file : files) {
    for (const std::string_view line_end : {"\n", "\r\n", "\r"}) {
      std::string text;
      for (const char c : file.second) text += c == '\n' ? line_end : std::string_view(&c, 1);
      for (const std::string_view mark : {"", "\xEF\xBB\xBF", "\xFF\xFE", "\xFE\xFF"}) {
        const std::string path = folder.write(file.first, project::encode(text, mark));
        CHECK_MESSAGE(run_cli({"columns", "--schema", path}, "FROM t").out == "stdin\n  größe  INTEGER\n", text);
      }
    }
  }
  CHECK(says(run_cli({"columns", "--schema", folder.write("empty.yaml", "")}, "FROM t"), "defines no table"));
}

TEST_CASE("an error's line is counted with each line end, however far into the file") {
  for (const std::string line_end : {"\n", "\r\n", "\r"}) {
    std::string text;
    for (int line = 1; line < 700; ++line) text += "SELECT 'é';" + line_end;
    CHECK(run_cli({"parse"}, text + "SELECT 'é', )" + line_end).err.starts_with("<stdin>:700:13: error: "));
  }
}

TEST_CASE("a seed's numbers do not become text in silence") {
  for (const char* csv : {"a\n1\n2\n#DIV/0!\n", "a;b\n1.234,5;x\n", "a\n\"1,234.50\"\n", "a\n(20.25)\n", "a\n$5\n7%\n",
                          "a\n−1\n", "a\n1\n2\nTotal\n"}) {
    CHECK_MESSAGE(says(render_seed(csv), "the column 'a' is read as text"), std::string(csv));
  }
  for (const char* csv : {"a\n007\n12\n", "a\n2024-01-31\n", "a\n31.01.2024\n", "a\nx\ny\n1\n", "a\n1\nNULL\n"}) {
    CHECK_MESSAGE(render_seed(csv).err.empty(), std::string(csv));
  }
}

TEST_CASE("a seed's title, footer and encoding are named") {
  CHECK(says(render_seed("Clients,\n\nid,name\n1,Ada\n"), "remove any title"));
  CHECK(says(render_seed("id,name\n1,Ada\n(1 row)\n"), "such as a footer"));
  CHECK(says(render_seed("a\n\x80 caf\xE9\n"), "Windows-1252"));
  CHECK(render_seed("a\n\x80 caf\xE9\n", "csv_settings (encoding = 'cp1252')").out == render_seed("a\n€ café\n").out);
}

TEST_CASE("a project's start is read, or said to be left out") {
  const TempFolder folder;
  folder.write("models/a.sql", "MODEL (name a); SELECT @start_ds AS day");
  const auto render = [&](const std::string& start) {
    folder.write("config.yaml", "model_defaults:\n  start: " + start);
    return run_cli({"render", folder.path()});
  };
  CHECK(render("15 Mar 2024").out == render("2024-03-15").out);
  CHECK(says(render("15.03.2024"), "the start '15.03.2024' is not understood"));
}

TEST_CASE("a file in a project sees the models that it reads, and no error elsewhere") {
  const TempFolder folder;
  folder.write("models/base.sql", "MODEL (name s.base, kind FULL); SELECT 1 AS id");
  folder.write("models/part.sql", "MODEL (name s.part, kind EMBEDDED); SELECT * FROM s.base");
  folder.write("models/broken.sql", "MODEL (name s.broken); SELECT FROM WHERE");
  const std::string path = folder.write("models/marts/m.sql", "MODEL (name s.m); SELECT @STAR(s.part) FROM s.part");
  CHECK(run_cli({"columns", path}).out == "s.m\n  id  INTEGER\n");
  const Outcome rendered = run_cli({"render", folder.path("models/marts")});
  CHECK(rendered.err.empty());
  CHECK(
      rendered.out ==
      run_cli({"render", path, folder.path("models/base.sql"), folder.path("models/part.sql"), "--select", "s.m"}).out);
  CHECK(rendered.out.find("FROM s.base") != std::string::npos);
  CHECK(says(run_cli({"render", path, "--select", "s.base"}), "matches no model in these paths"));
}

TEST_CASE("parse, format and transpile take a project's folder, in its dialect and without its macros") {
  const TempFolder folder;
  folder.write("config.yaml", "model_defaults: {dialect: tsql}");
  folder.write("macros/m.sql", "{% macro m() %}1{% endmacro %}");
  folder.write("models/a.sql", "SELECT TOP 1 [a] FROM t");
  CHECK(run_cli({"parse", folder.path()}).code == 0);
  CHECK(run_cli({"format", folder.path()}).code == 0);
  CHECK(run_cli({"transpile", folder.path(), "--to", "duckdb", "--compact"}).out == "SELECT \"a\" FROM t LIMIT 1;\n");
  folder.write("seeds/a.csv", "a\n");
  CHECK(says(run_cli({"format", "--check", folder.path("seeds")}), "holds no .sql file"));
}

}  // namespace
}  // namespace sqlrewrite::test
