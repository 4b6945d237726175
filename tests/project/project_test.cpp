#include <sqlrewrite/project/project.hpp>

#include <sqlrewrite/infer.hpp>
#include <sqlrewrite/print.hpp>
#include <sqlrewrite/tree.hpp>
#include <sqlrewrite/type_system.hpp>

#include <doctest/doctest.h>

#include <cstdlib>

#include "cli/parallel.hpp"
#include "io/git.hpp"
#include "support/cli.hpp"
#include "support/files.hpp"

namespace sqlrewrite::test {
namespace {
using project::Project;
using project::ProjectOptions;

Project project_at(const std::string& path, const ProjectOptions& options = {}) {
  const Result<Project> project = project::read_project({&path, 1}, options);
  const std::string problem = project ? "" : describe(project.diagnostics.back());
  REQUIRE_MESSAGE(project.value.has_value(), problem);
  return *project;
}

/// `line: message`
std::string refusal_at(const std::string& path, const ProjectOptions& options = {}) {
  const Result<Project> project = project::read_project({&path, 1}, options);
  REQUIRE_FALSE(project.value.has_value());
  const Diagnostic& error = project.diagnostics.back();
  return (error.file ? std::to_string(locate(error.file->text, error.span.begin).line) + ": " : "") + error.message;
}

std::string labels_in(const Project& project) {
  std::string labels;
  for (const Model& model : project.models) labels += (labels.empty() ? "" : " ") + model.label;
  return labels;
}

std::string query_of(const Model& model) {
  return model.opaque ? model.opaque->message : print(model.query, *model.dialect);
}

std::string write_seed(const TempFolder& folder, std::string_view csv, const std::string& properties = {},
                       const std::string& settings = {}) {
  folder.write("seeds/s.csv", csv);
  folder.write("models/s.sql",
               "MODEL (name s, kind SEED (path '$root/seeds/s.csv', " + settings + "), " + properties + ")");
  return folder.path();
}

std::string seed_rows(std::string_view csv, const std::string& properties, const std::string& settings = {}) {
  const TempFolder folder;
  const Project project = project_at(write_seed(folder, csv, properties, settings), {.seed_rows = true});
  Ref rows = as<Source>(as<Select>(project.models[0].query)->from[0])->relation;
  return print(as<Subquery>(rows)->query, *project.dialect);
}

}  // namespace

TEST_CASE("a project's configuration reaches its models") {
  const TempFolder folder;
  ::setenv("SQL_REWRITE_TEST_SECRET", "{a: b # c", 1);
  folder.write("config.yaml",
               "shared: &shared {region: us, size: 3}\n"
               "gateways:\n"
               "  other: {connection: {type: mysql}, variables: {region: asia}}\n"
               "  main:\n"
               "    connection:\n"
               "      type: postgres\n"
               "      password: {{ env_var('SQL_REWRITE_TEST_UNSET') }}\n"
               "    variables: {region: eu}\n"
               "default_gateway: main\n"
               "model_defaults:\n"
               "  kind: {name: INCREMENTAL_BY_UNIQUE_KEY, unique_key: [a, b]}\n"
               "  on_destructive_change: WARN\n"
               "ignore_patterns: ['*_draft.sql']\n"
               "variables:\n"
               "  <<: *shared\n"
               "  Secret: {{ env_var('SQL_REWRITE_TEST_SECRET') }}\n"
               "  code: '{{ env_var('SQL_REWRITE_TEST_UNSET', 7) }}'\n");
  const std::string file =
      folder.write("models/shop/a.sql", "MODEL (); SELECT @region, @size, @secret, @code, @gateway");
  folder.write("models/shop/off.sql", "MODEL (enabled @size > 5); SELECT 1");
  folder.write("models/shop/b_draft.sql", "not SQL");
  folder.write("models/empty.sql", "-- nothing\n");
  folder.write("audits/x.sql", "AUDIT (name x); SELECT 1");

  for (const std::string& path : {folder.path(), folder.path("models"), folder.path("models/shop/"), file}) {
    const Project project = project_at(path, {.dialect = find_dialect("tsql")});
    REQUIRE(labels_in(project) == "shop.a");
    const Model& model = project.models[0];
    CHECK(model.dialect->name == "postgres");
    CHECK(model.unique_key.size() == 2);
    CHECK(model.on_destructive_change == Policy::Warn);
    CHECK(query_of(model) == "SELECT 'eu', 3, '{a: b # c', '7', 'main'");
  }
  CHECK(query_of(project_at(file, {.variables = {{"SIZE", "[1, a]"}, {"gateway", "other"}}}).models[0]) ==
        "SELECT 'asia', (1, 'a'), '{a: b # c', '7', 'other'");
}

TEST_CASE("a folder above one project stands for it") {
  const TempFolder folder;
  folder.write("repo/shop/config.yaml", "variables: {x: 1}");
  folder.write("repo/shop/models/a.sql", "MODEL (); SELECT @x");
  folder.write("repo/scripts/b.sql", "not a model");
  CHECK(query_of(project_at(folder.path("repo")).models.at(0)) == "SELECT 1");
  folder.write("repo/crm/config.py", "");
  folder.write("repo/crm/models/c.sql", "SELECT 1");
  CHECK(refusal_at(folder.path("repo")).find("holds several projects") != std::string::npos);
}

TEST_CASE("a wrong configuration is refused at its line") {
  const auto refusal = [](const std::string& config) {
    const TempFolder folder;
    folder.write("config.yaml", config);
    return refusal_at(folder.path());
  };
  CHECK(refusal("model_defaults:\n  dialect: duck\n") == "2: unknown dialect 'duck'");
  CHECK(refusal("model_defaults:\n  on_destructive_change: no\n") ==
        "2: 'no' is not a value of 'on_destructive_change'");
  CHECK(refusal("model_defaults:\n  on_destructive_changes: warn\n") == "2: unknown setting 'on_destructive_changes'");
  CHECK(refusal("a: 1\nb: 2\na: 3\n") == "3: the key 'a' is given twice");
  CHECK(refusal("a: 1\nb: [\n").starts_with("3: this is not valid YAML"));
  CHECK(refusal("a: " + std::string(5000, '[')) == "1: this YAML nests deeper than the limit of 100 levels");
  CHECK(refusal("a: &a [*a]") == "1: this alias refers to a value that holds it");
  std::string laughs = "a0: &a0 " + std::string(2000, 'x') + '\n';
  for (int i = 1; i < 60; ++i) {
    const std::string last = "*a" + std::to_string(i - 1);
    laughs += "a" + std::to_string(i) + ": &a" + std::to_string(i) + " [" + last + ", " + last + "]\n";
  }
  CHECK(refusal(laughs).ends_with("this YAML's aliases exceed the limit of 1000000 nodes"));
}

TEST_CASE("external models are those of the gateway, and macros see them") {
  const TempFolder folder;
  folder.write("config.yaml", "gateways: {dev: {}}\n");
  folder.write("schema.yaml",
               "- {name: raw.a, gateway: dev, columns: {id: int, Unit Price: 'decimal(9,2)'}}\n- {name: raw.a, "
               "columns: {old: int}}\n");
  folder.write("external_models/more/b.yml", "- {name: '\"raw\".\"b\"', gateway: prod, columns: {id: int}}\n");
  folder.write("models/a.sql", "MODEL (name s.a); SELECT @STAR(s.b, b, suffix := '!') FROM s.b AS b");
  folder.write("models/b.sql", "MODEL (name s.b); @UNION(raw.a, raw.a)");
  const Project project = project_at(folder.path());
  CHECK(query_of(project.models[0]) == R"(SELECT b.id AS "id!", b."Unit Price" AS "Unit Price!" FROM s.b AS b)");
}

TEST_CASE("Python is never run") {
  const TempFolder folder;
  folder.write("config.py", "raise SystemExit\n");
  folder.write("models/__init__.py", "");
  folder.write("models/a.py",
               "@model(\n  \"@{layer}.items\",\n  kind=dict(name=ModelKindName.INCREMENTAL_BY_TIME_RANGE),\n)\ndef "
               "execute(): pass\n");
  folder.write("models/b.sql", "MODEL (name @layer.b); SELECT `x` FROM t");
  const Project project =
      project_at(folder.path(), {.dialect = find_dialect("mysql"), .variables = {{"layer", "core"}}});
  CHECK(labels_in(project) == "core.items core.b");
  CHECK(query_of(project.models[0]) == "this is a Python model, and Python is never run");
  CHECK(project.models[0].kind == ModelKind::IncrementalByTimeRange);
}

TEST_CASE("a change that passes through a Python model is unknown, not safe") {
  for (const std::string code :
       {"@model('s.p', depends_on=['s.a'])\ndef f(c): pass\n", "@model('s.p')\ndef f(c): c.resolve_table('s.a')\n",
        "@model('s.p')\ndef f(c): return 'select * from s.a'\n"}) {
    const TempFolder folder;
    for (const std::string version : {"old", "new"}) {
      folder.write(version + "/models/a.sql",
                   version == "old" ? "MODEL (name s.a); SELECT 1 AS id, 2 AS v" : "MODEL (name s.a); SELECT 1 AS id");
      folder.write(version + "/models/p.py", code);
      folder.write(version + "/models/stored.sql",
                   "MODEL (name s.stored, kind INCREMENTAL_UNMANAGED); SELECT * FROM s.p");
    }
    CAPTURE(code);
    const Outcome outcome = run_cli({"plan", folder.path("old"), folder.path("new"), "--fail-on-unknown"});
    CHECK(outcome.code == 1);
    CHECK(outcome.out.starts_with("UNKNOWN  s.stored"));
  }
}

TEST_CASE("a broken model fails the read, or is kept under its name") {
  const TempFolder folder;
  folder.write("models/a.sql", "MODEL (\n  name shop.a,\n  kind FULL\n);\nSELECT (");
  const std::string b = folder.write("models/b.sql", "MODEL (name shop.b); SELECT 1");
  CHECK(refusal_at(folder.path()).starts_with("5: "));
  const Project project = project_at(folder.path(), {.keep_broken = true});
  CHECK(labels_in(project) == "shop.a shop.b");
  CHECK(project.models[0].broken);

  const std::vector<std::string> twice{b, folder.path("models/../models/b.sql")};
  CHECK(project::read_project(twice, {})->models.size() == 1);
  folder.write("models/a.sql", "MODEL (name SHOP.B); SELECT 2");
  CHECK(refusal_at(folder.path()) == "1: the model shop.b is defined twice");
}

TEST_CASE("an error in rendered Jinja fails a plan only where it is new") {
  const TempFolder folder;
  const auto write = [&](const std::string& version, const std::string& query) {
    folder.write(version + "/a.sql", "MODEL (name a); JINJA_QUERY_BEGIN; " + query + " JINJA_END;");
    return folder.path(version);
  };
  const std::string good = write("good", "SELECT {{ 1 }} AS a");
  const std::string bad = write("bad", "SELECT {{ '(' }} AS a");
  CHECK(run_cli({"plan", bad, bad}).out.ends_with("No changes.\n"));
  CHECK(run_cli({"plan", good, bad}).code == 2);
  CHECK(run_cli({"render", bad}).code == 2);
}

TEST_CASE("a seed's types are inferred without losing a value") {
  const TempFolder folder;
  const Project project = project_at(write_seed(folder,
                                                "\xEF\xBB\xBFn;real;flag;zip;big;day;none\r\n1;1;True;007;"
                                                "99999999999999999999;2024-01-01;\r\n;2.5;false;1;1;;NULL\r\n"));
  std::string types;
  for (const InferredColumn& column : infer_columns(project.models[0]).columns)
    types += type_text(column.type, *project.dialect) + ' ';
  CHECK(types == "BIGINT DOUBLE BOOLEAN VARCHAR VARCHAR VARCHAR VARCHAR ");
  CHECK(project.models[0].query == nullptr);
}

TEST_CASE("a seed's rows are values of its declared columns") {
  CHECK(seed_rows("B,a,unused\nit's,-1.0,x\n\"NA\",NA,x\n", "columns (a INT, b TEXT)") ==
        "VALUES (-1, 'it''s'), (NULL, 'NA')");
  CHECK(seed_rows("a|b\nNA|-\n", "columns (a TEXT, b TEXT)",
                  "csv_settings (delimiter = '|', keep_default_na = false, na_values = ('-'))") ==
        "VALUES ('NA', NULL)");
  CHECK(seed_rows("a\ncaf\xE9\n", "", "csv_settings (encoding = 'latin-1')") == "VALUES ('caf\xC3\xA9')");
  CHECK(seed_rows("a, b\n1, \"x, y\"\n", "") == "VALUES (1, 'x, y')");
  CHECK(seed_rows("a,b\n1, x\n", "") == "VALUES (1, ' x')");
  CHECK(seed_rows("a\n\"say \\\"hi\\\" now\"\n", "") == "VALUES ('say \"hi\" now')");
  CHECK(seed_rows("a\n\"C:\\\"\n", "") == "VALUES ('C:\\')");
  CHECK(seed_rows("a\nyes\n0\n", "columns (a BOOLEAN)") == "VALUES (TRUE), (FALSE)");
  CHECK(seed_rows("d\n1/4/2024\n25/4/2024\n", "columns (d DATE)") == "VALUES ('2024-04-01'), ('2024-04-25')");
  CHECK(seed_rows("d\n1/4/2024\n20240105\n6 Jan 2024\n", "columns (d DATE)", "csv_settings (date_order = 'mdy')") ==
        "VALUES ('2024-01-04'), ('2024-01-05'), ('2024-01-06')");
  CHECK(seed_rows("t\n1/31/2024 12:05 AM\n2024-01-31T10:00:00+02:00\n", "columns (t TIMESTAMP)") ==
        "VALUES ('2024-01-31 00:05:00'), ('2024-01-31 08:00:00')");
}

TEST_CASE("a seed's value that does not fit is refused at its line") {
  const TempFolder folder;
  const auto refusal = [&](std::string_view csv, const std::string& columns) {
    return refusal_at(write_seed(folder, csv, columns), {.dialect = find_dialect("postgres"), .seed_rows = true});
  };
  CHECK(refusal("a\n1\n1.5\n", "columns (a BIGINT)") == "3: this value does not fit the column 'a', of type BIGINT");
  CHECK(refusal("a\nabc\n", "columns (a VARCHAR(2))") ==
        "2: this value does not fit the column 'a', of type VARCHAR(2)");
  CHECK(refusal("a\n25/1/2024\n1/25/2024\n", "columns (a DATE)") ==
        "3: this value does not fit the column 'a', of type DATE");
  CHECK(refusal("a,a\n1,2\n", "") == "1: the column 'a' appears twice");
  CHECK(refusal("a\n1\n", "columns (b INT)").ends_with("s.csv has no column 'b'"));
}

TEST_CASE("a seed keeps what was written") {
  CHECK(seed_rows("t,n\nNA,NA\nNone,1\nnull,2\n", "") == "VALUES ('NA', NULL), ('None', 1), (NULL, 2)");
  CHECK(seed_rows("a,b\n-1,-1\n", "", "csv_settings (na_values = (b = (-1)))") == "VALUES (-1, NULL)");
  CHECK(seed_rows("d\n31-Jan-24\n1-Feb-99\n", "columns (d DATE)") == "VALUES ('2024-01-31'), ('1999-02-01')");
  CHECK(seed_rows("d\n03.04.24\n", "columns (d DATE)", "csv_settings (date_order = 'dmy')") == "VALUES ('2024-04-03')");
  CHECK(seed_rows("a\n\xB3\n", "", "csv_settings (encoding = 'cp1250')") == "VALUES ('\xC5\x82')");

  const TempFolder folder;
  const auto type_of = [&](const std::string& cells) {
    const Project project = project_at(write_seed(folder, "a\n" + cells));
    return type_text(infer_columns(project.models[0]).columns.at(0).type, *project.dialect);
  };
  CHECK(type_of("1\n1.0\n2.50\n1e-05\n0.30000000000000004\n") == "DOUBLE");
  CHECK(type_of("12345678901234567.01\n") == "DECIMAL(19, 2)");
  CHECK(type_of("9007199254740993\n0.5\n") == "DECIMAL(17, 1)");
  for (const std::string cells : {"1.1\n1.10\n", "12E3\n", "NA\n", "1.5e-400\n"})
    CHECK_MESSAGE(type_of(cells) == "VARCHAR", cells);
}

TEST_CASE("a seed's value that its type would change is an error that names the way out") {
  const TempFolder folder;
  const std::tuple<std::string, std::string, std::string> cases[] = {
      {"1.005", "DECIMAL(9, 2)", "more digits"},
      {"1000", "DECIMAL(4, 2)", "more digits"},
      {"32768", "SMALLINT", "more digits"},
      {"16777217", "REAL", "more digits"},
      {"1e60", "REAL", "more digits"},
      {"2024-01-01 10:00", "DATE", "time of day"},
      {"2024-01-01 10:00:00.1234", "TIMESTAMP(3)", "fraction of a second"},
      {"10:00:00.1234567", "TIME", "fraction of a second"},
      {"03/04/2024", "DATE", "date_order"},
      {"25.12.24", "DATE", "date_order"},
      {"1-Jan-45", "DATE", "2024-01-31"},
      {"-", "INT", "na_values = ('-')"},
      {"caf\xE9", "TEXT", "encoding = 'cp1252'"}};
  for (const auto& [cell, type, hint] : cases) {
    const std::string model = write_seed(folder, "a\n" + cell + "\n", "columns (a " + type + ")");
    const Outcome outcome = run_cli({"render", model, "--from", "postgres"});
    INFO(outcome.err);
    CHECK(outcome.code == 2);
    CHECK(outcome.err.find("s.csv:2:") != std::string::npos);
    CHECK(outcome.err.find(hint) != std::string::npos);
  }
  const Outcome rounded = run_cli({"render", write_seed(folder, "a\n2717439.60\n", "columns (a REAL)")});
  CHECK(rounded.code == 0);
  CHECK(rounded.err.find("rounds this value") != std::string::npos);
}

TEST_CASE("a file that is the same in both versions is parsed once") {
  const TempFolder old_version;
  const TempFolder new_version;
  for (const TempFolder* folder : {&old_version, &new_version}) {
    write_seed(*folder, "a\n1\n");
    folder->write("models/same.sql", "MODEL (); SELECT @VAR('x') AS x");
    folder->write("models/text.sql", "SELECT '" + folder->path() + "'");
  }
  new_version.write("models/added.sql", "SELECT 1");
  const Project after = project_at(new_version.path(), {.parallel = tool::on_threads(2)});
  const auto shared = [&] {
    const Project before = project_at(old_version.path(), {.other_version = &after, .parallel = tool::on_threads(2)});
    std::string labels;
    for (std::size_t i = 0; i < before.models.size(); ++i) {
      if (before.models[i].file == after.models[i + 1].file) labels += before.models[i].label + ' ';
    }
    return labels;
  };
  CHECK(shared() == "s same ");
  write_seed(old_version, "a\nx\n");
  CHECK(shared() == "same ");
  old_version.write("config.yaml", "variables: {x: 1}");
  CHECK(shared() == "");
}

TEST_CASE("a project is read from a commit, and the work tree is not looked at") {
  const TempFolder folder;
  const auto git = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c",
                                         "commit.gpgsign=false"});
    const Outcome outcome =
        run_process(arguments, {.folder = folder.path(), .environment = {"GIT_DIR", "GIT_INDEX_FILE"}});
    REQUIRE_MESSAGE(outcome.code == 0, outcome.err);
  };
  folder.write("my shop/config.yaml", "variables: {x: old}");
  folder.write("my shop/models/s/a; b.sql", "MODEL (); SELECT @x");
  folder.write("my shop/models/seed.sql", "MODEL (kind SEED (path '../../data.csv'))");
  folder.write("data.csv", "old\n1\n");
  git({"init", "-q"});
  git({"add", "."});
  git({"commit", "-qm", "First"});
  git({"rm", "-qr", "."});

  const Project project =
      project_at(folder.path("my shop"), {.files = tool::git_files(folder.path("my shop"), "HEAD").get()});
  CHECK(labels_in(project) == "s.a; b seed");
  CHECK(query_of(project.models[0]) == "SELECT 'old'");
  CHECK(as<ColumnDef>(project.models[1].declared_columns[0])->name.text == "old");
  CHECK(
      project_at(folder.path("other"), {.files = tool::git_files(folder.path("other"), "HEAD").get()}).models.empty());
  const auto unknown = guarded(Code::Input, [&](Diagnostics&) { return tool::git_files(folder.path(), "--output=x"); });
  CHECK(unknown.diagnostics.at(0).message == "git has no commit '--output=x'");
}

TEST_CASE("the real projects load, and each model has a column list") {
  for (const std::string name : {"cloud_demo", "dmptool", "omop_synthea", "scd2_sales", "sushi", "sushi_moderate"}) {
    const auto path = shared_path("corpus/projects/" + name);
    if (!path) return;
    INFO(name);
    const Project project = project_at(*path, {.seed_rows = name != "scd2_sales", .parallel = tool::on_threads(2)});
    const auto inferred = infer_models(ModelGraph(project.models), project.catalog);
    for (std::size_t i = 0; i < inferred.size(); ++i) {
      CHECK_MESSAGE((inferred[i].complete() && !inferred[i].columns.empty()), project.models[i].label);
    }
  }
}

}  // namespace sqlrewrite::test
