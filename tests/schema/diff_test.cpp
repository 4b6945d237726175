#include <fmt/core.h>

#include "schema/helpers.hpp"
#include "support/golden.hpp"
#include "text.hpp"

namespace sqlrewrite::test {
namespace {

Outcome diff_columns(std::string_view before, std::string_view after, const std::string& engine,
                     const std::vector<std::string>& flags = {}) {
  return diff_texts(fmt::format("CREATE TABLE t ({})", before), fmt::format("CREATE TABLE t ({})", after), engine,
                    flags);
}

std::string model_of(std::string_view query, std::string_view properties = "") {
  return fmt::format("MODEL (name t, kind INCREMENTAL_UNMANAGED{});\n{}", properties, query);
}

bool finds_nothing(const Outcome& outcome) { return outcome.code == 0 && outcome.out.empty() && outcome.err.empty(); }

const std::vector<std::string> allowed{"--on-destructive-change", "allow"};

// A golden file holds the old definition, `-- new`, and the new one. A first line `-- from X to Y Z` picks the engines.
TEST_CASE("migrations in each engine's own form") {
  for (const Golden& golden : read_goldens("schema/migrations")) {
    std::vector<std::string_view> words =
        detail::split(std::string_view(golden.input).substr(0, golden.input.find('\n')));
    if (words[0] != "--") {
      words = {"--", "from", "duckdb", "to"};
      for (const Dialect& dialect : dialects()) words.push_back(dialect.name);
    }
    const std::size_t middle = golden.input.find("\n-- new\n");
    std::vector<GoldenSection> outputs;
    for (const std::string_view engine : std::span(words).subspan(4)) {
      std::string text;
      std::vector<std::string> flags{"--from", std::string(words[2]), "--on-destructive-change", "allow"};
      const auto diff = [&] {
        return diff_texts(golden.input.substr(0, middle), golden.input.substr(middle), std::string(engine), flags);
      };
      Outcome outcome = diff();
      if (outcome.code == 1) {
        text = "-- refused, but with --allow-destructive-model:\n";
        flags.insert(flags.end(), {"--allow-destructive-model", "*"});
        outcome = diff();
      }
      text += outcome.out;
      for (const std::string_view line : detail::split(outcome.err, '\n')) text += fmt::format("-- {}\n", line);
      outputs.push_back({std::string(engine), text});
    }
    check_golden(golden, outputs);
  }
}

TEST_CASE("names are compared under the engine's rules") {
  for (const char* engine : {"postgres", "snowflake", "duckdb", "bigquery"}) {
    CHECK(finds_nothing(diff_columns("Total INT", "total INT", engine)));
  }
  CHECK(finds_nothing(diff_columns(R"("Total" INT)", R"("total" INT)", "duckdb")));
  CHECK(finds_nothing(diff_columns("`Total` INT", "`total` INT", "bigquery")));
  for (const char* engine : {"postgres", "snowflake"}) {
    CHECK(diff_columns(R"("Total" INT)", R"("total" INT)", engine).code == 1);
    const std::string sql = diff_columns(R"("Total" INT)", R"("total" INT)", engine, allowed).out;
    CHECK(holds(sql, R"(ADD COLUMN "total")"));
    CHECK(holds(sql, R"(DROP COLUMN "Total")"));
  }
}

TEST_CASE("a model compared with itself gives no finding, even where its types are unknown") {
  const std::string model = model_of("SELECT a, my_udf(b) AS b FROM raw");
  CHECK(finds_nothing(diff_texts(model, "-- Reworded.\n" + model, "postgres")));
}

TEST_CASE("casts give types where the table that is read is unknown") {
  const auto cast_to = [](std::string_view type) {
    return model_of(fmt::format("WITH c AS (SELECT CAST(v AS {}) AS n FROM raw) SELECT n FROM c", type));
  };
  const Outcome outcome = diff_texts(cast_to("INT"), cast_to("DATE"), "duckdb");
  CHECK(outcome.code == 1);
  CHECK(holds(outcome.err, "n: INTEGER to DATE"));
}

TEST_CASE("an unknown type is neither safe nor destructive, and hides no drop") {
  const Outcome outcome = diff_texts(model_of("SELECT a, my_udf(b) AS b FROM raw"),
                                     model_of("SELECT other_udf(b) AS b FROM raw"), "duckdb");
  CHECK(outcome.code == 1);
  CHECK(outcome.out.empty());
  CHECK(holds(outcome.err, "a: dropped"));
  CHECK(holds(outcome.err, "b is not checked"));
  const Outcome star = diff_texts(model_of("SELECT a FROM raw"), model_of("SELECT * FROM raw"), "duckdb");
  CHECK(star.code == 2);
  CHECK_FALSE(holds(star.err, "dropped"));
}

TEST_CASE("a literal that got shorter does not shorten a column silently") {
  const auto device = [](std::string_view text) {
    return model_of(fmt::format("SELECT CASE WHEN f THEN '{}' ELSE 'tv' END AS device FROM raw", text));
  };
  const Outcome outcome = diff_texts("CREATE TABLE t (device VARCHAR(6))", device("tab"), "redshift");
  CHECK_FALSE(holds(outcome.out, "VARCHAR(3)"));
  CHECK((outcome.code == 1) == holds(outcome.err, "destructive"));
}

TEST_CASE("a rename is suggested, never guessed") {
  const std::string before = model_of("SELECT a::INT AS amt FROM raw");
  const Outcome guessed = diff_texts(before, model_of("SELECT a::INT AS amount FROM raw"), "duckdb");
  CHECK(guessed.code == 1);
  CHECK(holds(guessed.err, "renamed_columns (amt AS amount)"));

  const std::string stated = model_of("SELECT a::INT AS amount FROM raw", ", renamed_columns (amt AS amount)");
  CHECK(diff_texts(before, stated, "snowflake").out == "ALTER TABLE t RENAME COLUMN amt TO amount;\n");
  CHECK(finds_nothing(diff_texts("CREATE TABLE t (amount INT)", stated, "duckdb")));
  // With both columns there, the old one's values have nowhere to go.
  CHECK(diff_texts("CREATE TABLE t (amt INT, amount INT)", stated, "duckdb").code == 1);

  const std::string chain = model_of("SELECT 1::INT AS b, 2::INT AS c", ", renamed_columns (a AS b, b AS c)");
  CHECK(diff_texts("CREATE TABLE t (a INT, b INT)", chain, "snowflake").out ==
        "ALTER TABLE t RENAME COLUMN b TO c;\nALTER TABLE t RENAME COLUMN a TO b;\n");
  CHECK(finds_nothing(diff_texts("CREATE TABLE t (b INT, c INT)", chain, "snowflake")));
}

TEST_CASE("structs are compared field by field") {
  for (const char* shape : {"addr STRUCT<{}>", "addr ARRAY<STRUCT<{}>>"}) {
    const auto with = [&](std::string_view fields) { return fmt::format(fmt::runtime(shape), fields); };
    const Outcome gained =
        diff_columns(with("city STRING, zip STRING"), with("city STRING, zip STRING, street STRING"), "bigquery");
    CHECK(gained.code == 0);
    CHECK(holds(gained.out, "street STRING"));
    CHECK_FALSE(holds(gained.out, "DROP"));
    const Outcome lost = diff_columns(with("city STRING, zip STRING"), with("city STRING"), "bigquery");
    CHECK(lost.code == 1);
    CHECK(holds(lost.err, "addr.zip: dropped"));
  }
  CHECK(holds(diff_columns("m MAP(INT, STRUCT(a INT, b INT))", "m MAP(INT, STRUCT(a INT))", "duckdb").err,
              "m.b: dropped"));
}

TEST_CASE("the order of columns is no difference") {
  CHECK(diff_columns("id INT, city TEXT, state TEXT", "id INT, zone TEXT, state TEXT, city TEXT", "snowflake").out ==
        "ALTER TABLE t ADD COLUMN zone VARCHAR;\n");
}

TEST_CASE("Redshift lengthens a text outside any transaction, and copies for the rest") {
  CHECK(diff_columns("a VARCHAR(5)", "a VARCHAR(9)", "redshift").out ==
        "ALTER TABLE t ALTER COLUMN a TYPE VARCHAR(9);\n");
  CHECK(diff_columns("a DECIMAL(10,2)", "a DECIMAL(14,2)", "redshift").code == 0);
  CHECK(diff_columns("a DECIMAL(10,2)", "a DECIMAL(14,2)", "redshift", {"--in-place-only"}).code == 1);
  CHECK(diff_columns("a INT", "a BIGINT", "redshift", {"--in-place-only", "--on-destructive-change", "allow"}).out ==
        "BEGIN;\nALTER TABLE t DROP COLUMN a;\nALTER TABLE t ADD COLUMN a BIGINT;\nCOMMIT;\n");
}

TEST_CASE("a clustered BigQuery table gains a nullable column, with no other clause") {
  const Outcome outcome = diff_texts("CREATE TABLE d.t (id INT64) CLUSTER BY id",
                                     "CREATE TABLE d.t (id INT64, flag BOOL NOT NULL) CLUSTER BY id", "bigquery");
  CHECK(outcome.out == "ALTER TABLE d.t ADD COLUMN flag BOOL;\n");
  CHECK(holds(outcome.err, "without NOT NULL"));
}

TEST_CASE("a view that uses the column is named, and no other") {
  const std::string before =
      "CREATE TABLE t (id INT, url VARCHAR(9)); CREATE TABLE u (url TEXT);"
      "CREATE VIEW links AS SELECT x.url FROM t AS x;"
      "CREATE VIEW others AS SELECT t.id, u.url, COUNT(*) FROM t, u GROUP BY 1, 2;";
  for (const char* engine : {"postgres", "redshift"}) {
    for (const char* after : {"CREATE TABLE t (id INT)", "CREATE TABLE t (id INT, url VARCHAR(20))"}) {
      const Outcome outcome = diff_texts(before, after, engine, allowed);
      CHECK(holds(outcome.err, "view links"));
      CHECK_FALSE(holds(outcome.err, "others"));
      CHECK_FALSE(holds(outcome.out, "CASCADE"));
    }
  }
}

TEST_CASE("`diff` obeys the policy that it is given") {
  const auto under = [](const char* policy) {
    return diff_columns("a INT, b INT", "a INT, c DATE", "snowflake", {"--on-destructive-change", policy});
  };
  const std::string add = "ALTER TABLE t ADD COLUMN c DATE;\n";
  CHECK(under("error").code == 1);
  CHECK(under("error").out.empty());
  CHECK(under("warn").out == add + "ALTER TABLE t DROP COLUMN b;\n");
  CHECK(holds(under("warn").err, "warning: t: b: dropped"));
  CHECK(under("allow").out == under("warn").out);
  CHECK(under("allow").err.empty());
  CHECK(under("ignore").out == add);
  CHECK(holds(diff_columns("a INT", "a BIGINT", "duckdb", {"--format", "json"}).out, R"("action": "retype")"));
}

TEST_CASE("a definition is read from inside what a client prints") {
  const std::string wanted = "CREATE TABLE t (`a` BIGINT, b VARCHAR(9) DEFAULT 'x')";
  for (const char* printed : {
           "+-------+--------------+\n| Table | Create Table |\n+-------+--------------+\n| t     | CREATE TABLE `t` "
           "(\n"
           "  `a` bigint,\n  `b` varchar(9) DEFAULT 'x'\n) ENGINE=InnoDB |\n+-------+--------------+\n1 row in set "
           "(0.00 sec)\n",
           "*************************** 1. row ***************************\n       Table: t\nCreate Table: CREATE "
           "TABLE `t` (\n"
           "  `a` bigint,\n  `b` varchar(9)\n) ENGINE=InnoDB\n1 row in set (0.00 sec)\n",
           "Table\tCreate Table\nt\tCREATE TABLE `t` (\\n  `a` bigint,\\n  `b` varchar(9) DEFAULT \\'x\\'\\n) "
           "ENGINE=InnoDB\n",
           "CREATE TABLE t\\n(\\n  `a` bigint,\\n  `b` varchar(9)\\n)\n",
           "Table,Create Table\nt,\"CREATE TABLE `t` (\n  `a` bigint,\n  `b` varchar(9) DEFAULT \"\"x\"\"\n)\"\n",
           "/*!40101 SET NAMES utf8 */;\nDROP TABLE IF EXISTS `t`;\nCREATE TABLE `t` (`a` bigint, `b` varchar(9));\n"
           "INSERT INTO `t` VALUES (1,'a\\';');\nDELIMITER ;;\nCREATE PROCEDURE p() BEGIN SELECT 1; CREATE TABLE t (z "
           "INT); END ;;\n"
           "DELIMITER ;\n",
       }) {
    const Outcome outcome = diff_texts(printed, wanted, "mysql");
    CHECK_MESSAGE(finds_nothing(outcome), printed, outcome.out, outcome.err);
  }
}

TEST_CASE("a column dump gives the same table as its DDL") {
  struct Dump {
    const char* engine;
    const char* csv;
    const char* columns;
  };
  for (
      const Dump& dump : std::initializer_list<Dump>{
          {"postgres",
           "table_catalog,table_schema,table_name,column_name,ordinal_position,data_type,character_maximum_length,"
           "numeric_precision,numeric_scale,datetime_precision,udt_name\n"
           "db,public,t,Unit Price,2,numeric,,10,2,,numeric\ndb,public,t,id,1,integer,,32,0,,int4\n"
           "db,public,t,code,3,character varying,20,,,,varchar\ndb,public,t,tags,4,ARRAY,,,,,_int8\n"
           "db,public,t,seen,5,timestamp with time zone,,,,3,timestamptz\ndb,public,t,mood,6,USER-DEFINED,,,,,mood\n",
           R"(id INT, "Unit Price" DECIMAL(10,2), code VARCHAR(20), tags BIGINT[], seen TIMESTAMPTZ(3), mood public.mood)"},
          {"snowflake",
           "TABLE_NAME;COLUMN_NAME;DATA_TYPE;CHARACTER_MAXIMUM_LENGTH;NUMERIC_PRECISION;NUMERIC_SCALE\r\n"
           "T;ID;NUMBER;NULL;38.0;0.0\r\n;;;;;\r\nT;note;TEXT;16777216;NULL;NULL\r\n",
           R"(id INT, "note" STRING)"},
          {"mysql", "TABLE_NAME\tCOLUMN_NAME\tDATA_TYPE\tCOLUMN_TYPE\nt\tid\tint\tint(10) unsigned\n",
           "id INT UNSIGNED"},
          {"postgres", "column_name,data_type,datetime_precision,interval_type\nw,interval,2,DAY TO SECOND(2)\n",
           "w INTERVAL DAY TO SECOND(2)"},
          {"tsql", "table_name,column_name,data_type,character_maximum_length\nt,note,nvarchar,-1\n",
           "note NVARCHAR(MAX)"},
      }) {
    const Outcome outcome = diff_texts(dump.csv, fmt::format("CREATE TABLE t ({})", dump.columns), dump.engine);
    CHECK_MESSAGE(finds_nothing(outcome), dump.engine, ": ", outcome.out, outcome.err);
  }
  CHECK(diff_texts("table_name,column_name,column_type,is_nullable,column_default\nt,a,varchar(5),NO,none\n",
                   "CREATE TABLE t (a VARCHAR(9))", "mysql")
            .out == "ALTER TABLE t MODIFY COLUMN a VARCHAR(9) NOT NULL DEFAULT 'none';\n");
}

TEST_CASE("a column dump may have a title, and a partition clause may define a column") {
  const TempFolder folder;
  const std::string dump = folder.write("t.csv", "Columns of t\n\nColumn_Name,Data Type\na,integer\n");
  CHECK(finds_nothing(run_cli({"diff", dump, folder.write("t.sql", "CREATE TABLE t (a INT)")})));
  CHECK(finds_nothing(diff_texts("CREATE EXTERNAL TABLE t (a int) PARTITIONED BY (`day` date)",
                                 "CREATE TABLE t (a int, day date)", "athena")));
}

TEST_CASE("a bad definition is an error at its place") {
  const auto error_of = [](std::string_view before) {
    const Outcome outcome = diff_texts(before, "CREATE TABLE t (a INT)", "postgres");
    CHECK(outcome.code == 2);
    return outcome.err;
  };
  CHECK(holds(error_of("CREATE TABLE t (a INT,\n b INT"), "old.sql:2:"));
  CHECK(holds(error_of("CREATE TABLE t (a INT,\n A TEXT)"), "old.sql:2:2: error: t has two columns called A"));
  CHECK(holds(error_of(""), "defines no table"));
  CHECK(holds(error_of("column_name,data_type,numeric_precision\na,numeric,ten\n"),
              "old.sql:2:11: error: expected a whole number"));
}

}  // namespace
}  // namespace sqlrewrite::test
