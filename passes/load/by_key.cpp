// INCREMENTAL_BY_UNIQUE_KEY: a MERGE, or what has its effect on an engine without one.
#include <sqlrewrite/infer.hpp>
#include <sqlrewrite/tree.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include <sqlrewrite/failure.hpp>
#include "load/table_load.hpp"
#include "text.hpp"

namespace sqlrewrite::detail {
namespace {

constexpr Name target_alias{"target"};

class KeyedMerge {
 public:
  KeyedMerge(TableLoad& table, const RowKey& key, Ref batch)
      : table_(table), sql_(table.sql), arena_(sql_.arena()), key_(key), batch_(batch) {
    for (const Ref when : table.model.when_matched) whens_.push_back(spelt_out(when));
    if (whens_.empty())
      whens_.push_back({.match = MergeMatch::Matched, .action = MergeAction::Update, .assignments = from_source({})});
  }

  void write() {
    const Loading& engine = table_.engine;
    const bool plain = table_.model.when_matched.empty();
    const bool merges = table_.sql.merges() && (engine.writes.row_changes == RowChanges::Merge || !plain);
    if (!merges) index_batch();
    if (table_.has_stored_rows()) {
      guard_stored_keys();
      count_matches();
    }
    if (table_.script.rehearses()) return;
    table_.script.finish_migration();
    if (merges) return merge();
    if (engine.writes.row_changes == RowChanges::UpdateAndInsert && plain) return update_and_insert();
    replace_matched_rows();
  }

 private:
  Ref over_matches(Refs items, Ref where = nullptr) const {
    return sql_.statement("SELECT @items FROM @batch AS @source JOIN @table AS target ON @on WHERE @where",
                          {{"items", items},
                           {"batch", batch_},
                           {"source", table_.source_alias},
                           {"table", table_.target},
                           {"on", matches(target_alias, table_.source_alias)},
                           {"where", where}});
  }

  /// With no record of its key, a table shows that it had another one by holding a key of the batch twice.
  void guard_stored_keys() {
    if (table_.load.stored.made_by != nullptr && table_.load.stored.made_by->is_incremental()) return;
    if (table_.model.merge_filter != nullptr) return;
    std::vector<Ref> group = key_.of(table_.source_alias);
    Select repeated = *as<Select>(over_matches(group));
    const std::vector<Ref> compared = key_.comparable(group);
    for (std::size_t i = 0; i < key_.size(); ++i) {
      if (compared[i] != group[i]) group.push_back(compared[i]);
    }
    repeated.group_by = arena_.list(group);
    repeated.having = sql_.expression("COUNT(*) > 1");
    table_.script.guard(Effect::ChangesMeaning, arena_.make(repeated),
                        "the table has several rows for one unique_key and the batch would overwrite them all");
  }

  void count_matches() {
    const auto having = [&](MergeAction action, const Name& name) {
      const Ref acts =
          by_clause([&](const MergeWhen& when) { return sql_.number(when.action == action ? 1 : 0); }, sql_.number(0));
      return sql_.alias(sql_.call("SUM", {acts}), name);
    };
    // By row of the batch, since one may match several stored rows.
    Select matched = *as<Select>(
        over_matches(std::array{having(MergeAction::Update, {"updates"}), having(MergeAction::Delete, {"deletes"})}));
    matched.group_by = arena_.list(key_.comparable(key_.of(table_.source_alias)));
    table_.script.add(Role::Count,
                      sql_.standard(sql_.statement("SELECT COUNT(*) AS superseded, SUM(updates) AS replaced, "
                                                   "SUM(deletes) AS deleted FROM (@matched) AS matched",
                                                   {{"matched", arena_.make(matched)}})));
  }

  void index_batch() {
    std::vector<Ref> key = key_.comparable(key_.of({}));
    // Such an engine indexes only columns.
    if (table_.engine.work_tables.indexing == Indexing::ForJoins && !std::ranges::all_of(key, is<Column>)) {
      std::vector<Ref> items;
      for (Ref& part : key) {
        key_columns_.push_back(table_.fresh_column(fmt::format("lookup_{}", items.size() + 1)));
        items.push_back(sql_.alias(part, key_columns_.back()));
        part = sql_.column(key_columns_.back());
      }
      batch_ =
          table_.stage("indexed", sql_.statement("SELECT @columns, @key FROM @batch",
                                                 {{"columns", table_.columns}, {"key", items}, {"batch", batch_}}));
    }
    table_.script.index(batch_, key_.indexable(key));
  }

  Ref matches(const Name& target, const Name& source) const {
    std::vector<Ref> wanted = key_.comparable(key_.of(source));
    for (std::size_t i = 0; i < key_columns_.size(); ++i) wanted[i] = sql_.column(source, key_columns_[i]);
    return sql_.chain(BinaryOp::And, {sql_.keys_match(key_.comparable(key_.of(target)), wanted, key_.matches_nulls()),
                                      with_sides(table_, table_.model.merge_filter, target, source)});
  }

  std::vector<Ref> source_values() const {
    std::vector<Ref> values;
    for (const TypedColumn& column : table_.load.columns)
      values.push_back(sql_.column(table_.source_alias, column.name));
    return values;
  }

  /// `c = source.c` for each column but these.
  Refs from_source(Refs except) const {
    std::vector<Ref> assignments;
    for (const TypedColumn& column : table_.load.columns) {
      if (std::any_of(except.begin(), except.end(),
                      [&](Ref other) { return sql_.dialect().same_name(output_name(other), column.name); }))
        continue;
      assignments.push_back(
          arena_.make(Assignment{sql_.column(column.name), sql_.column(table_.source_alias, column.name)}));
    }
    return arena_.list(assignments);
  }

  /// With `SET *` expanded and the assigned columns bare, as every engine takes them.
  MergeWhen spelt_out(Ref node) const {
    MergeWhen when = *as<MergeWhen>(with_sides(table_, node, target_alias, table_.source_alias));
    if (when.match != MergeMatch::Matched && !table_.sql.merges()) {
      fail(node->span, fmt::format("{} has no MERGE, so when_matched can hold only WHEN MATCHED", sql_.dialect().name));
    }
    std::vector<Ref> assignments;
    for (const Ref item : when.assignments) {
      if (const auto* star = as<Star>(item)) {
        const Refs all = from_source(star->except);
        assignments.insert(assignments.end(), all.begin(), all.end());
        continue;
      }
      const Assignment& assignment = *as<Assignment>(item);
      const Name name = table_.column(output_name(assignment.column), assignment.column, "when_matched").name;
      assignments.push_back(arena_.make(Assignment{sql_.column(name), assignment.value}));
    }
    when.assignments = arena_.list(assignments);
    if (when.action == MergeAction::Insert && when.values.size() == 1 && is<Star>(when.values[0]))
      std::tie(when.columns, when.values) = std::pair(table_.columns, arena_.list(source_values()));
    return when;
  }

  void merge() {
    if (std::none_of(whens_.begin(), whens_.end(),
                     [](const MergeWhen& when) { return when.match == MergeMatch::NotMatched; })) {
      whens_.push_back({.match = MergeMatch::NotMatched,
                        .action = MergeAction::Insert,
                        .columns = table_.columns,
                        .values = arena_.list(source_values())});
    }
    std::vector<Ref> whens;
    for (const MergeWhen& when : whens_) whens.push_back(arena_.make(when));
    if (std::ranges::any_of(whens_, [](const MergeWhen& when) { return when.action == MergeAction::Delete; }))
      table_.script.guard_cascades(nullptr);
    table_.script.begin_writes();
    // A shell that goes on after a refusal then merges no rows.
    const Ref passed = table_.script.guards_passed();
    const Ref rows = passed != nullptr ? arena_.make(Subquery{table_.rows_of(batch_, passed)}) : batch_;
    table_.script.add(
        Role::Write,
        arena_.make(Merge{table_.source(table_.target, target_alias), table_.source(rows, table_.source_alias),
                          matches(target_alias, table_.source_alias), arena_.list(whens)}),
        Effect::ReplacesRows);
  }

  /// A query over the batch rows that match no stored row. The keys that do are found first, as plain columns, since
  /// not every engine can join on an expression without reading one side again for each row.
  Ref unmatched(Refs items) {
    const std::vector<Ref> key = key_.comparable(key_.of(table_.source_alias));
    const Name found = table_.fresh_column("found");
    std::vector<Ref> parts;
    std::vector<Ref> marks;
    for (const Ref part : key) {
      const Name name = table_.fresh_column(fmt::format("part_{}", parts.size() + 1));
      parts.push_back(sql_.alias(part, name));
      marks.push_back(sql_.column({"present"}, name));
    }
    return sql_.statement(
        "SELECT @items FROM @batch AS @source LEFT JOIN (SELECT DISTINCT @parts, 1 AS @found FROM @table AS target "
        "JOIN @batch AS @source ON @on) AS present ON @same WHERE present.@found IS NULL",
        {{"items", items},
         {"batch", batch_},
         {"source", table_.source_alias},
         {"parts", parts},
         {"found", found},
         {"table", table_.target},
         {"on", matches(target_alias, table_.source_alias)},
         {"same", sql_.keys_match(key, marks, true)}});
  }

  void update_and_insert() {
    const Ref on = matches(target_alias, table_.source_alias);
    // Found first: the update may change what the filter looks at.
    const Ref fresh = table_.stage("new", unmatched(source_values()));
    const Ref passed = table_.script.guards_passed();
    table_.script.begin_writes();
    table_.script.add(Role::Write,
                      arena_.make(Update{.target = table_.source(table_.target, target_alias),
                                         .assignments = whens_[0].assignments,
                                         .from = arena_.list({table_.source(batch_, table_.source_alias)}),
                                         .where = sql_.chain(BinaryOp::And, {on, passed})}),
                      Effect::ReplacesRows);
    table_.insert(table_.rows_of(fresh, passed));
  }

  /// `CASE WHEN <the first clause that applies> THEN result(clause) ... ELSE otherwise END`
  Ref by_clause(const std::function<Ref(const MergeWhen&)>& result, Ref otherwise) const {
    std::vector<Ref> branches;
    for (const MergeWhen& when : whens_) {
      if (when.match != MergeMatch::Matched) continue;
      if (when.condition == nullptr) {
        otherwise = result(when);
        break;
      }
      branches.push_back(arena_.make(When{when.condition, result(when)}));
    }
    return branches.empty() ? otherwise : arena_.make(Case{.whens = arena_.list(branches), .otherwise = otherwise});
  }

  Ref value_after(const Name& name) const {
    const Ref stored = sql_.column(target_alias, name);
    return by_clause(
        [&](const MergeWhen& when) {
          for (const Ref item : when.assignments) {
            if (sql_.dialect().same_name(output_name(as<Assignment>(item)->column), name))
              return as<Assignment>(item)->value;
          }
          return stored;
        },
        stored);
  }

  /// Works out what becomes of each batch row and of the stored row that it matches, and puts that in the latter's
  /// place.
  void replace_matched_rows() {
    const std::span<const TypedColumn> columns = carried_columns(table_);

    std::vector<Ref> updated;
    std::vector<Ref> inserted;
    for (const TypedColumn& column : columns) {
      const auto is_it = [&](const TypedColumn& other) { return sql_.dialect().same_name(other.name, column.name); };
      const bool in_batch = std::any_of(table_.load.columns.begin(), table_.load.columns.end(), is_it);
      updated.push_back(sql_.alias(value_after(column.name), column.name));
      inserted.push_back(
          sql_.alias(in_batch ? sql_.column(table_.source_alias, column.name) : sql_.null(), column.name));
    }
    const Ref survives = by_clause(
        [&](const MergeWhen& when) { return sql_.number(when.action == MergeAction::Delete ? 0 : 1); }, sql_.number(1));
    const Ref matched = over_matches(updated, sql_.binary(survives, BinaryOp::Equal, sql_.number(1)));
    const Ref outcome = arena_.make(SetOperation{matched, SetOp::Union, true, unmatched(inserted)});
    const Ref incoming = table_.stage("merged", sql_.standard(outcome));
    replace_rows(table_,
                 {.marks = [&] { return batch_; },
                  .matches = [&](const Name& stored, const Name& mark) { return matches(stored, mark); }},
                 incoming, columns);
  }

  TableLoad& table_;
  const EngineSql& sql_;
  Arena& arena_;
  const RowKey& key_;
  Ref batch_;
  /// The columns of the batch that hold its comparable key, if it has any.
  std::vector<Name> key_columns_;
  std::vector<MergeWhen> whens_;
};

}  // namespace

Ref with_sides(const TableLoad& table, Ref expression, const Name& target, const Name& source) {
  if (expression == nullptr) return nullptr;
  Arena& arena = table.sql.arena();
  return rewrite(arena, expression, [&](Ref node) {
    const auto* column = as<Column>(node);
    if (column == nullptr || column->path.size() < 2) return node;
    const bool is_target = equal_ignoring_case(column->path[0].text, target_alias.text);
    if (!is_target && !equal_ignoring_case(column->path[0].text, "source")) return node;
    table.column(column->path[1], node, "the merge");
    std::vector<Name> path(column->path.begin(), column->path.end());
    path[0] = is_target ? target : source;
    return arena.make(Column{arena.path(path)}, node->span);
  });
}

Ref one_row_a_key(TableLoad& table, const RowKey& key, Ref batch) {
  const EngineSql& sql = table.sql;
  const Name side{"batch"};
  const std::vector<Ref> parts = key.of(side);
  const std::vector<Ref> compared = key.comparable(parts);
  std::vector<Ref> distinct;
  std::vector<Ref> groups;
  std::vector<Ref> shown;
  const auto add = [&](Ref value, std::string_view stem) {
    const Name name = table.fresh_column(fmt::format("{}_{}", stem, distinct.size() + 1));
    distinct.push_back(sql.alias(value, name));
    return sql.column(name);
  };
  for (std::size_t i = 0; i < parts.size(); ++i) {
    groups.push_back(add(parts[i], "key"));
    shown.push_back(is<Column>(parts[i]) ? sql.alias(groups.back(), output_name(parts[i])) : groups.back());
    if (compared[i] != parts[i]) groups.push_back(add(compared[i], "key"));
  }
  for (const TypedColumn& column : table.load.columns)
    add(sql.comparable(sql.column(side, column.name), column.type), "value");
  const auto keyed = [&](const Name& alias) {
    std::vector<Ref> tests;
    for (const Ref part : key.matches_nulls() ? std::vector<Ref>() : key.of(alias))
      tests.push_back(sql.is_not_null(part));
    return sql.chain(BinaryOp::And, tests);
  };
  table.script.guard(
      sql.statement(
          "SELECT @shown FROM (SELECT DISTINCT @distinct FROM @batch AS batch WHERE @keyed) AS variants "
          "GROUP BY @groups HAVING COUNT(*) > 1",
          {{"shown", shown}, {"distinct", distinct}, {"batch", batch}, {"groups", groups}, {"keyed", keyed(side)}}),
      "the batch has different rows for one unique_key");
  const Name copy = table.fresh_column("copy_number");
  Ref kept = sql.binary(sql.column(copy), BinaryOp::Equal, sql.number(1));
  if (!key.matches_nulls()) kept = sql.expression("@first OR NOT (@keyed)", {{"first", kept}, {"keyed", keyed({})}});
  return table.stage(
      "keyed",
      sql.statement(
          "SELECT @columns FROM (SELECT batch.*, ROW_NUMBER() OVER (PARTITION BY @key ORDER BY @first) AS @copy "
          "FROM @batch AS batch) AS numbered WHERE @kept AND @passed",
          {{"columns", table.columns},
           {"key", compared},
           {"first", compared[0]},
           {"copy", copy},
           {"kept", kept},
           {"batch", batch},
           {"passed", table.script.guards_passed()}}));
}

void merge_by_key(TableLoad& table, const RowKey& key, Ref batch) { KeyedMerge(table, key, batch).write(); }

}  // namespace sqlrewrite::detail
