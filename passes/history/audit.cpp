// Queries that find what is wrong with a history table, and that show one key's versions.
#include <fmt/core.h>
#include <sqlrewrite/translate.hpp>
#include <sqlrewrite/type_system.hpp>

#include <algorithm>

#include <sqlrewrite/failure.hpp>
#include "history/history_table.hpp"

namespace sqlrewrite::detail {
namespace {

class Auditor : HistoryTable {
 public:
  Auditor(Arena& arena, const Model& history, std::span<const TypedColumn> own, std::span<const TypedColumn> stored)
      : HistoryTable(arena, history, own, stored) {}

  std::vector<HistoryCheck> checks() {
    const Ref is_open_row = value("@is_open = 1");
    add("several_open", "keys with more than one open version",
        query("SELECT @key, COUNT(*) AS open_versions FROM (@rows) AS @versions WHERE @open GROUP BY @keys HAVING "
              "COUNT(*) > 1",
              {{"key", shown_key()}, {"rows", versions()}, {"open", is_open_row}}));
    add("overlap", "versions that start before an earlier one has ended", overlaps());
    add("ends_before_start", "versions that end before they start",
        versions_where(value("@is_open = 0 AND @ends < @starts")));
    add("no_start", "versions with no start", versions_where(value("@starts IS NULL")));
    if (const Ref whole = key_is_whole(key_columns(plain_row))) {
      add("null_key", "versions with NULL in a key part", versions_where(negate(whole)));
    }
    add("equal_neighbours", "versions equal to the one before in every tracked column", equal_neighbours());
    if (managed(Managed::IsCurrent) != nullptr) {
      const Ref wrong =
          value("@current IS DISTINCT FROM CASE WHEN @is_open = 1 THEN @yes ELSE @no END",
                {{"current", at(Managed::IsCurrent, plain_row)}, {"yes", boolean(true)}, {"no", boolean(false)}});
      add("wrong_is_current", "versions whose current flag disagrees with their end", versions_where(wrong));
    }
    if (managed(Managed::VersionKey) != nullptr) {
      add("bad_version_key", "version keys that are NULL or repeat",
          query("SELECT @id, COUNT(*) AS versions FROM @table GROUP BY @id HAVING COUNT(*) > 1 OR COUNT(@id) = 0",
                {{"id", at(Managed::VersionKey, plain_row)}, {"table", table(model().name)}}));
    }
    return std::move(checks_);
  }

  Ref versions_of(std::span<const std::string> key) const {
    if (key.size() != model().unique_key.size()) {
      fail({},
           fmt::format("the key of {} has {} part(s), but {} were given", model().label, model().unique_key.size(),
                       key.size()),
           "give --key once for each part, in order");
    }
    RefList matches;
    for (std::size_t i = 0; i < key.size(); ++i) {
      const Ref part = evaluate(model().unique_key[i], plain_row);
      const Ref same = binary(comparable_key(as_text(part), text_type()), BinaryOp::Equal,
                              comparable_key(string(key[i]), text_type()));
      const bool or_null = key[i] == "NULL";
      matches.push_back(or_null ? binary(same, BinaryOp::Or, is_null(part)) : same);
    }
    RefList shown;
    for (const StoredColumn& each : columns()) {
      if (each.managed ? each.managed == Managed::IsDeleted : !is_key(each)) shown.push_back(at(each, plain_row));
    }
    return finished(
        query("SELECT @start, CASE WHEN @closed THEN @finish END AS @ends, @shown FROM @table WHERE @matches "
              "ORDER BY @start, @open, @finish",
              {{"start", at(Managed::ValidFrom, plain_row)},
               {"closed", is_closed(plain_row)},
               {"finish", at(Managed::ValidTo, plain_row)},
               {"shown", shown},
               {"table", table(model().name)},
               {"matches", chain(BinaryOp::And, matches)},
               {"open", flag(is_open(plain_row))}}));
  }

 private:
  DataType text_type() const { return make_type(TypeKind::Text, dialect()); }
  RefList shown_key() const { return labelled_key(key_columns(plain_row)); }

  Ref finished(Ref rows) const {
    Diagnostics warnings;
    return unwrap(sqlrewrite::lower(arena(), standard(rows), dialect()), warnings);
  }

  void add(std::string_view check, std::string_view description, Ref findings) {
    const Ref count = query("SELECT COUNT(*) AS findings FROM (@rows) AS @found", {{"rows", findings}});
    const Ref ordered = query("SELECT * FROM (@rows) AS @found ORDER BY 1, 2", {{"rows", findings}});
    checks_.push_back({check, description, finished(count), finished(first_rows(ordered))});
  }

  Ref versions() const {
    return query("SELECT @table.*, @key, @start AS @starts, @finish AS @ends, @open AS @is_open FROM @source AS @table",
                 {{"table", word("stored")},
                  {"source", table(model().name)},
                  {"key", named(key_of(plain_row), key_columns(plain_row))},
                  {"start", at(Managed::ValidFrom, plain_row)},
                  {"finish", at(Managed::ValidTo, plain_row)},
                  {"open", flag(is_open(plain_row))}});
  }

  /// The key and period of the rows that meet a condition.
  Ref versions_where(Ref condition, Ref rows = nullptr) const {
    return query("SELECT @key, @start, @finish FROM (@rows) AS @checked WHERE @condition",
                 {{"key", shown_key()},
                  {"start", at(Managed::ValidFrom, plain_row)},
                  {"finish", at(Managed::ValidTo, plain_row)},
                  {"rows", rows != nullptr ? rows : versions()},
                  {"condition", condition}});
  }

  /// A version that lasts no time overlaps nothing.
  Ref overlaps() const {
    const auto greatest_before = [&](std::string_view of) {
      return value(
          "MAX(@of) OVER (PARTITION BY @keys ORDER BY @starts, @is_open, @ends ROWS BETWEEN UNBOUNDED PRECEDING AND 1 "
          "PRECEDING)",
          {{"of", word(of)}});
    };
    const Ref rows = query(
        "SELECT @versions.*, @end AS @latest_end, @open AS @any_open FROM (@rows) AS @versions "
        "WHERE @starts IS NOT NULL AND (@is_open = 1 OR @ends > @starts) AND @whole",
        {{"end", greatest_before("ends")},
         {"open", greatest_before("is_open")},
         {"rows", versions()},
         {"whole", key_is_whole(key_columns(plain_row))}});
    return versions_where(value("@any_open = 1 OR @latest_end > @starts"), rows);
  }

  Ref equal_neighbours() const {
    RefList previous = named(key_columns(plain_row), key_columns(t_row));
    for (const StoredColumn& each : columns()) {
      if (each.in_model || each.managed == Managed::IsDeleted)
        previous.push_back(alias(at(each, plain_row), each.t_name));
    }
    // Versions with one period have no order among them.
    const Ref counted = query(
        "SELECT @versions.*, COUNT(*) OVER (PARTITION BY @keys, @starts, @ends) AS @twins, "
        "ROW_NUMBER() OVER (PARTITION BY @keys ORDER BY @starts, @is_open, @ends) AS @line FROM (@rows) AS @versions "
        "WHERE @whole",
        {{"rows", versions()}, {"whole", key_is_whole(key_columns(plain_row))}});

    const Ref marker =
        has_markers() ? binary(at(Managed::IsDeleted, plain_row), BinaryOp::Distinct, at(Managed::IsDeleted, t_row))
                      : nullptr;
    const Ref changed =
        chain(BinaryOp::Or, {differs(by_time() ? Refs(&options().updated_at, 1) : Refs(tracked())), marker});
    // A deleted key that returns with an old stamp starts where it had ended.
    const bool may_return = has_stamp() && options().invalidate_hard_deletes;
    const Ref returned =
        may_return ? binary(validity(stored_stamp(plain_row)), BinaryOp::Less, value("@starts")) : nullptr;
    const Ref excused = chain(BinaryOp::Or, {changed, returned});
    return query(
        "SELECT @key, @start, @finish FROM (@rows) AS @checked JOIN (SELECT @previous, @ends AS @last_end, "
        "@line + 1 AS @next_line FROM (@rows) AS @counted WHERE @twins = 1) AS @before ON @same_key AND @next_line = "
        "@line "
        "WHERE @last_end = @starts AND @twins = 1 AND @unexplained",
        {{"key", shown_key()},
         {"start", at(Managed::ValidFrom, plain_row)},
         {"finish", at(Managed::ValidTo, plain_row)},
         {"rows", counted},
         {"previous", previous},
         {"same_key", same_stored_key()},
         {"unexplained", excused != nullptr ? negate(excused) : nullptr}});
  }

  std::vector<HistoryCheck> checks_;
};

/// An Auditor for the model's columns or for its table's, which also hold the managed ones.
Auditor auditor_for(Arena& arena, const Model& model, std::span<const TypedColumn> columns) {
  const std::vector<StoredColumn> managed = managed_columns_of(model, {});
  std::vector<TypedColumn> own;
  for (const TypedColumn& column : columns) {
    const auto is_it = [&](const StoredColumn& other) { return model.dialect->same_name(other.name, column.name); };
    if (std::none_of(managed.begin(), managed.end(), is_it)) own.push_back(column);
  }
  return {arena, model, own, own.size() < columns.size() ? columns : std::span<const TypedColumn>()};
}

}  // namespace
}  // namespace sqlrewrite::detail

namespace sqlrewrite {

Result<std::vector<HistoryCheck>> audit_history(Arena& arena, const Model& model,
                                                std::span<const TypedColumn> columns) {
  return guarded(
      Code::Load, [&](Diagnostics&) { return detail::auditor_for(arena, model, columns).checks(); }, model.file);
}

Result<Ref> history_of_key(Arena& arena, const Model& model, std::span<const TypedColumn> columns,
                           std::span<const std::string> key) {
  return guarded(
      Code::Load, [&](Diagnostics&) { return detail::auditor_for(arena, model, columns).versions_of(key); },
      model.file);
}

}  // namespace sqlrewrite
