// Each rule of the plan-time check, through the library.
#include <sqlrewrite/plan.hpp>
#include <sqlrewrite/read_model.hpp>

#include <doctest/doctest.h>
#include <fmt/core.h>

namespace sqlrewrite::test {
namespace {

using Files = std::vector<std::string>;

constexpr std::string_view kept = "INCREMENTAL_BY_UNIQUE_KEY (unique_key id, forward_only true)";
constexpr std::string_view rebuildable = "INCREMENTAL_BY_UNIQUE_KEY (unique_key id)";
constexpr std::string_view history = "SCD_TYPE_2_BY_COLUMN (unique_key id, columns *)";

std::string model(std::string_view name, std::string_view kind, std::string_view query) {
  return fmt::format("MODEL (name s.{}, kind {});\n{}", name, kind, query);
}

std::string with_policy(std::string_view option) {
  return fmt::format("INCREMENTAL_BY_UNIQUE_KEY (unique_key id, forward_only true, {})", option);
}

CatalogTable table(const TableName& name, const std::vector<std::pair<std::string, std::string>>& columns) {
  CatalogTable result{.name = name, .dialect = find_dialect("duckdb")};
  for (const auto& [column, type] : columns) result.columns.push_back({column, *read_type(type, *result.dialect)});
  return result;
}

struct Change {
  Files before;
  Files after;
  PlanOptions options;
  std::string_view dialect = "duckdb";
  Catalog old_catalog;
  Catalog new_catalog;
};

class Planned {
 public:
  explicit Planned(const Change& change)
      : before_(read(change.before, change.dialect)),
        after_(read(change.after, change.dialect)),
        plan_(plan({before_, &change.old_catalog}, {after_, &change.new_catalog}, change.options)) {}

  const Result<Plan>& result() const { return plan_; }
  const PlannedModel& last() const { return plan_->models.at(plan_->models.size() - 1); }

  /// A line a model: its change, verdict and status, then its columns; `!` marks a loss, and `?` one not checked.
  std::string summary() const {
    std::string text;
    for (const PlannedModel& planned : plan_->models) {
      text += fmt::format("{}{} {} {} {}", text.empty() ? "" : "\n", planned.model->label, to_string(planned.change),
                          to_string(planned.verdict), planned.status);
      for (const PlannedColumn& column : planned.columns) {
        text += fmt::format(" {}:{}{}", to_string(column.change.action), column.change.label(),
                            column.loses_data ? "!" : "");
      }
      for (const std::string& column : planned.unchecked) text += " ?" + column;
    }
    return text;
  }

  std::string chain() const {
    std::string text;
    for (const ChainLink& link : last().columns.at(0).chain)
      text += fmt::format("{}.{}({}>{}) ", link.table, link.column.text, link.from, link.to);
    return text;
  }

 private:
  static std::vector<Model> read(const Files& files, std::string_view dialect) {
    std::vector<Model> models;
    for (const std::string& text : files) {
      Result<Model> one = read_model({"model.sql", text}, {.dialect = find_dialect(dialect)});
      REQUIRE_MESSAGE(one, text);
      models.push_back(std::move(*one));
    }
    return models;
  }

  std::vector<Model> before_;
  std::vector<Model> after_;
  Result<Plan> plan_;
};

Change edit_of(std::string_view kind, std::string_view from, std::string_view to) {
  return {{model("m", kind, from)}, {model("m", kind, to)}};
}

std::string edit(std::string_view kind, std::string_view from, std::string_view to, PlanOptions options = {},
                 std::string_view dialect = "duckdb") {
  return Planned({{model("m", kind, from)}, {model("m", kind, to)}, std::move(options), dialect}).summary();
}

/// An edit to a view, under a model whose text stays.
Change upstream(std::string_view from, std::string_view to, std::string_view kind, std::string_view query) {
  return {{model("v", "VIEW", from), model("m", kind, query)}, {model("v", "VIEW", to), model("m", kind, query)}};
}

constexpr std::string_view wide = "SELECT id, b, c FROM raw";
constexpr std::string_view narrow = "SELECT id, b FROM raw";

}  // namespace

TEST_CASE("a dropped column is found with no types, and matters only where rows are kept") {
  CHECK(edit(kept, wide, narrow) == "s.m direct destructive 1 drop:c!");
  for (const std::string_view kind : {history, std::string_view("INCREMENTAL_UNMANAGED")}) {
    CHECK(edit(kind, wide, narrow) == "s.m direct destructive 1 drop:c!");
  }
  CHECK(edit("VIEW", wide, narrow) == "s.m direct safe 0 drop:c");
  CHECK(edit("FULL", wide, narrow, {.forward_only = true}) == "s.m direct safe 0 drop:c");
  CHECK(Planned(edit_of(kept, wide, narrow)).last().statements == Files{"ALTER TABLE s.m DROP COLUMN c"});
}

TEST_CASE("a model that is not forward-only needs a rebuild") {
  CHECK(edit(rebuildable, wide, narrow) == "s.m direct rebuild 0 drop:c!");
  CHECK(edit(rebuildable, wide, narrow, {.fail_on_rebuild = true}) == "s.m direct rebuild 1 drop:c!");
  CHECK(edit(rebuildable, wide, narrow, {.forward_only = true}) == "s.m direct destructive 1 drop:c!");
  CHECK(Planned({{model("m", kept, wide)}, {model("m", rebuildable, narrow)}}).summary() ==
        "s.m direct destructive 1 drop:c!");
  CHECK(Planned({{model("m", rebuildable, wide)}, {model("m", kept, narrow)}}).summary() ==
        "s.m direct destructive 1 drop:c!");
}

TEST_CASE("the policy and its overrides decide the status") {
  for (const std::string_view policy : {"warn", "allow", "ignore"}) {
    const Planned planned(edit_of(with_policy(fmt::format("on_destructive_change {}", policy)), wide, narrow));
    CHECK(planned.summary() == "s.m direct destructive 0 drop:c!");
    CHECK(planned.last().statements.empty() == (policy == "ignore"));
  }
  CHECK(edit(kept, wide, narrow, {.allow_destructive = {"s.*"}}) == "s.m direct destructive 0 drop:c!");
  CHECK(edit(kept, narrow, wide) == "s.m direct safe 0 add:c");
  CHECK(edit(with_policy("on_additive_change error"), narrow, wide) == "s.m direct safe 1 add:c");
  CHECK(edit(with_policy("on_additive_change error"), narrow, wide, {.allow_additive = {"s.m"}}) ==
        "s.m direct safe 0 add:c");
  Change misspelt = edit_of(kept, wide, narrow);
  misspelt.options.allow_destructive = {"s.other"};
  CHECK_FALSE(Planned(misspelt).result());
}

TEST_CASE("types are judged by the engine's rules") {
  const auto cast = [](std::string_view from, std::string_view to, std::string_view dialect, PlanOptions options = {}) {
    constexpr std::string_view query = "WITH c AS (SELECT id, CAST(v AS {}) AS n FROM raw) SELECT id, n FROM c";
    return edit(kept, fmt::format(fmt::runtime(query), from), fmt::format(fmt::runtime(query), to), std::move(options),
                dialect);
  };
  CHECK(cast("INT", "DATE", "duckdb") == "s.m direct destructive 1 retype:n!");
  CHECK(cast("INT", "BIGINT", "duckdb") == "s.m direct safe 0 retype:n");
  CHECK(cast("int4", "INTEGER", "postgres") == "s.m direct safe 0");
  CHECK(cast("INT", "NUMBER(38,0)", "snowflake") == "s.m direct safe 0");
  CHECK(cast("VARCHAR(500)", "VARCHAR", "postgres") == "s.m direct safe 0 retype:n");
  CHECK(cast("VARCHAR(500)", "VARCHAR", "redshift") == "s.m direct destructive 1 retype:n!");
  CHECK(cast("DECIMAL(10,2)", "DECIMAL(14,2)", "redshift") == "s.m direct safe 0 retype:n");
  CHECK(cast("DECIMAL(10,2)", "DECIMAL(14,2)", "redshift", {.in_place_only = true}) ==
        "s.m direct destructive 1 retype:n!");
  CHECK(cast("BIGINT", "INT", "duckdb", {.target = find_dialect("bigquery")}) == "s.m direct safe 0");
  CHECK(cast("ARRAY<STRUCT<city STRING, zip STRING>>", "ARRAY<STRUCT<city STRING>>", "bigquery") ==
        "s.m direct destructive 1 drop:n.zip!");
  CHECK(cast("STRUCT<city STRING>", "STRUCT<city STRING, street STRING>", "bigquery") ==
        "s.m direct safe 0 add:n.street");
  CHECK(edit(kept, "SELECT id, CASE WHEN f THEN 'tablet' ELSE 'tv' END AS device FROM raw",
             "SELECT id, CASE WHEN f THEN 'tab' ELSE 'tv' END AS device FROM raw", {},
             "redshift") == "s.m direct destructive 1 retype:device!");
}

TEST_CASE("formatting, comments, letter case and order change no column") {
  CHECK(edit(kept, wide, wide) == "");
  CHECK(edit(kept, wide, "select -- the key\n  ID,\n  (b), /* and */ \"C\"\nfrom RAW") == "");
  CHECK(edit(kept, wide, "SELECT c, id, b FROM raw") == "s.m direct safe 0");
  CHECK(edit(kept, "SELECT id, \"Total\" FROM raw", "SELECT id, \"total\" FROM raw", {}, "postgres") ==
        "s.m direct destructive 1 drop:Total! add:total");
}

TEST_CASE("a rename is suggested, and never guessed") {
  const std::string from = "SELECT id, b * 2 AS amt FROM raw";
  const std::string to = "SELECT id, b * 3 AS other, b * 2 AS amount FROM raw";
  const Planned planned(edit_of(kept, from, to));
  CHECK(planned.summary() == "s.m direct destructive 1 drop:amt! add:other add:amount");
  CHECK(planned.last().columns.front().change.other_name.text == "amount");
  CHECK(
      Planned({{model("m", kept, from)}, {model("m", with_policy("renamed_columns (amt AS amount)"), to)}}).summary() ==
      "s.m direct safe 0 rename:amount add:other");
}

TEST_CASE("unknown is neither safe nor dropped") {
  CHECK(edit(kept, "SELECT id, a, my_udf(b) AS b FROM raw", "SELECT id, other_udf(b) AS b FROM raw") ==
        "s.m direct destructive 1 drop:a! ?b");
  const Planned planned(edit_of(kept, "SELECT id, my_udf(b) AS b FROM raw", "SELECT id, other_udf(b) AS b FROM raw"));
  CHECK(planned.summary() == "s.m direct unknown 0 ?b");
  CHECK(planned.last().unknowns.at(0).message == "the type of other_udf is not known");
  CHECK(edit(kept, narrow, "SELECT * FROM raw", {.fail_on_unknown = true}) == "s.m direct unknown 1 ?id ?b");
  CHECK(edit(kept, "SELECT * FROM raw", narrow) == "s.m direct unknown 0 ?id ?b ?*");
  CHECK(edit(kept, "SELECT * FROM raw", "SELECT * FROM other") == "s.m direct unknown 0 ?*");
  CHECK(edit(kept, "SELECT * FROM raw", "SELECT * EXCLUDE (b) FROM raw") == "s.m direct unknown 0 ?*");
  CHECK(edit(kept, "SELECT *, 1 AS x FROM raw", "SELECT * FROM raw") == "s.m direct destructive 1 drop:x!");
  CHECK(edit(kept, "SELECT id, {'x': b, 'y': c} AS s FROM raw", "SELECT id, {'x': b} AS s FROM raw") ==
        "s.m direct destructive 1 drop:s.y! ?s.x");
  CHECK(edit("FULL", "SELECT * FROM raw", "SELECT * FROM other") == "s.m direct safe 0");
}

TEST_CASE("a column whose expression and inputs stay raises no warning") {
  CHECK(edit(kept, "SELECT id, udf(b) AS b FROM raw", "SELECT r.id, udf(r.b) AS b FROM raw AS r WHERE c > 0") ==
        "s.m direct safe 0");
  CHECK(edit(kept, "SELECT * FROM raw", "SELECT * FROM raw WHERE c > 0") == "s.m direct safe 0");
  CHECK(Planned(upstream(wide, narrow, kept, "SELECT id, udf(b) AS b FROM s.v")).summary() ==
        "s.v direct safe 0 drop:c");
}

TEST_CASE("an indirect change comes with its chain") {
  const Planned star(upstream(wide, narrow, kept, "SELECT * FROM s.v"));
  CHECK(star.summary() == "s.v direct safe 0 drop:c\ns.m indirect destructive 1 drop:c!");
  CHECK(star.chain() == "s.m.c(?>) s.v.c(?>) ");
  CHECK(star.last().parents == std::vector<std::size_t>{0});

  const Files files{model("m", kept, "SELECT id, max(total) AS top FROM s.v GROUP BY id"),
                    model("v", "VIEW", "SELECT id, id + qty AS total FROM raw.orders")};
  Change change{files, files};
  change.old_catalog.add(table({{"raw"}, {"orders"}}, {{"id", "INT"}, {"qty", "BIGINT"}}));
  change.new_catalog.add(table({{"raw"}, {"orders"}}, {{"id", "INT"}, {"qty", "INT"}}));
  const Planned external(change);
  CHECK(external.summary() == "s.v indirect safe 0 retype:total\ns.m indirect destructive 1 retype:top!");
  CHECK(external.chain() == "s.m.top(BIGINT>INTEGER) s.v.total(BIGINT>INTEGER) raw.orders.qty(BIGINT>INTEGER) ");
  change.options.select = {"s.m"};
  CHECK(Planned(change).chain() == external.chain());
  CHECK(Planned(change).result()->models.size() == 1);
}

TEST_CASE("an unknown type or an opaque model upstream makes a stored model unknown") {
  CHECK(Planned(upstream("SELECT 1 AS id, 2 AS b", "SELECT 1 AS id, 2.5 AS b", kept, "SELECT id, udf(b) AS u FROM s.v"))
            .summary() == "s.v direct safe 0 retype:b\ns.m indirect unknown 0 ?u");
  const Planned opaque(upstream(narrow, "SELECT @python_columns() FROM raw", kept, "SELECT * FROM s.v"));
  CHECK(opaque.summary() == "s.v direct safe 0\ns.m indirect unknown 0 ?id ?b");
  CHECK(opaque.result()->opaque.size() == 1);
}

TEST_CASE("an error in the new version is broken") {
  const Planned missing(upstream(wide, narrow, "VIEW", "SELECT id FROM s.v WHERE c > 0"));
  CHECK(missing.summary() == "s.v direct safe 0 drop:c\ns.m indirect broken 2");
  CHECK(missing.result()->status == 2);
  CHECK(Planned(upstream(wide, narrow, "SCD_TYPE_2_BY_COLUMN (unique_key id, columns [c])", "SELECT * FROM s.v"))
            .last()
            .errors.at(0)
            .message == "columns: there is no column 'c' in m");
  CHECK(Planned(upstream(narrow, wide, "FULL", "SELECT *, 1 AS c FROM s.v")).last().errors.at(0).message ==
        "s.m has a duplicate column 'c'");
  const Planned cycle(upstream(wide, "SELECT * FROM s.m", kept, "SELECT * FROM s.v"));
  CHECK(cycle.result()->models.size() == 2);
  for (const PlannedModel& planned : cycle.result()->models) CHECK(planned.verdict == Verdict::Broken);
  CHECK(edit(kept, narrow, "SELECT id, b FROM raw WHERE id > (SELECT max(id) FROM s.m)") == "s.m direct safe 0");
}

TEST_CASE("a new kind, key or validity column can lose a table's rows") {
  const auto verdict = [](std::string_view from, std::string_view to) {
    const Planned planned({{model("m", from, narrow)}, {model("m", to, narrow)}});
    return fmt::format("{} {}", to_string(planned.last().verdict), planned.last().status);
  };
  CHECK(verdict(kept, "FULL") == "destructive 1");
  CHECK(verdict(history, "VIEW") == "destructive 1");
  CHECK(verdict(with_policy("on_destructive_change warn"), "FULL") == "destructive 0");
  CHECK(verdict(rebuildable, "FULL") == "rebuild 0");
  CHECK(verdict(kept, "EMBEDDED") == "safe 0");
  CHECK(verdict("VIEW", history) == "safe 0");
  CHECK(verdict(history, kept) == "destructive 1");
  CHECK(verdict(history, "SCD_TYPE_2_BY_COLUMN (unique_key (id, b), columns *)") == "destructive 1");
  CHECK(verdict("SCD_TYPE_2_BY_COLUMN (unique_key (b, id), columns *)",
                "SCD_TYPE_2_BY_COLUMN (unique_key (ID, b), columns *)") == "safe 0");
  CHECK(verdict(history, "SCD_TYPE_2_BY_COLUMN (unique_key id, columns *, valid_to_name ended)") == "destructive 1");
}

TEST_CASE("added and removed models are listed, and safe") {
  CHECK(Planned({{model("old", kept, wide)}, {model("new", kept, wide)}}).summary() ==
        "s.new added safe 0\ns.old removed safe 0");
  const std::string reader = model("m", kept, "SELECT * FROM s.v");
  const Planned orphan({{model("v", "FULL", narrow), reader}, {reader}});
  CHECK(orphan.summary() == "s.m indirect unknown 0 ?id ?b\ns.v removed safe 0");
  CHECK(orphan.result()->models.front().notes == Files{"it reads s.v, which is no longer a model"});
}

TEST_CASE("a deployed table overrides what is inferred for the old version") {
  Catalog deployed;
  deployed.add(table({{"s"}, {"m"}}, {{"id", "INT"}, {"b", "BIGINT"}, {"c", "TEXT"}}));
  const PlanOptions options{.deployed = &deployed};
  CHECK(edit(kept, wide, wide, options) == "");
  CHECK(edit(kept, "SELECT * FROM raw", "SELECT * FROM raw", options) == "");
  CHECK(edit(kept, narrow, narrow, options) == "s.m indirect destructive 1 drop:c!");
  CHECK(edit(kept, wide, "SELECT id, b::INT AS b, c FROM raw", options) == "s.m direct destructive 1 retype:b!");
  CHECK(edit(kept, "SELECT * FROM raw", narrow, options) == "s.m direct destructive 1 drop:c! ?id ?b");
}

TEST_CASE("a change passes down a very deep project") {
  Change change{{model("m0", "VIEW", wide)}, {model("m0", "VIEW", narrow)}};
  for (int i = 1; i <= 2000; ++i) {
    change.before.push_back(
        model(fmt::format("m{}", i), i < 2000 ? "VIEW" : kept, fmt::format("SELECT * FROM s.m{}", i - 1)));
    change.after.push_back(change.before.back());
  }
  const Planned planned(change);
  CHECK(planned.last().verdict == Verdict::Destructive);
  CHECK(planned.last().columns.at(0).chain.back().table == "s.m0");
}

}  // namespace sqlrewrite::test
