#include "history/history_table.hpp"

#include <fmt/core.h>
#include <sqlrewrite/tree.hpp>
#include <sqlrewrite/type_system.hpp>

#include <algorithm>

#include <sqlrewrite/failure.hpp>
#include "text.hpp"

namespace sqlrewrite::detail {
namespace {

constexpr std::int64_t stamp_digits = 6;

bool holds_times(const DataType& type) { return is_timestamp(type.kind) || type.kind == TypeKind::Date; }

Span span_of_model(const Model& model) { return model.query != nullptr ? model.query->span : Span{}; }

}  // namespace

DataType validity_type_of(const EngineSql& sql, const Model& model, std::span<const TypedColumn> columns,
                          std::span<const TypedColumn> stored) {
  const HistoryOptions& options = model.history;
  const Dialect& dialect = sql.dialect();
  DataType standard = resolve_type(sql.time_type(), dialect);
  if (sql.times_as_text()) return standard;
  const TypedColumn* existing = column_called(stored, options.valid_from_name, dialect);
  if (existing != nullptr && holds_times(underlying_type(existing->type, dialect)))
    return underlying_type(existing->type, dialect);
  if (options.dbt) {
    // dbt gives them the type of the stamp, which may be a count of seconds.
    if (existing != nullptr && is_number(existing->type.kind)) return existing->type;
    const auto* stamp = as<Column>(options.updated_at);
    const TypedColumn* source = stamp != nullptr ? column_called(columns, stamp->path.front(), dialect) : nullptr;
    DataType given = underlying_type(source != nullptr ? source->type : DataType{}, dialect);
    given.nullable = true;
    if (is_number(given.kind)) return given;
    const bool zoned = source != nullptr ? given.kind == TypeKind::TimestampTz : sql.engine().snapshot_clock_is_zoned;
    return zoned ? make_type(TypeKind::TimestampTz, dialect, stamp_digits) : standard;
  }
  const auto* written = as<Type>(options.time_data_type);
  if (written == nullptr) return standard;
  if (sql.engine().timestamp_is_unfit && equal_ignoring_case(written->name, "timestamp") && written->suffix.empty()) {
    return standard;
  }
  DataType type = resolve_type(options.time_data_type, dialect);
  if (!holds_times(type)) fail(options.time_data_type->span, "time_data_type must be a timestamp or a date");
  type.nullable = true;
  return type;
}

std::vector<StoredColumn> managed_columns_of(const Model& model, const DataType& time_type) {
  const HistoryOptions& options = model.history;
  const DataType text = make_type(TypeKind::Text, *model.dialect);
  std::vector<StoredColumn> columns;
  const auto add = [&](const Name& name, const DataType& type, Managed role) {
    if (!name.empty()) columns.push_back({name, type, {}, role});
  };
  if (options.dbt) {
    add(options.dbt->scd_id, text, Managed::VersionKey);
    add(options.dbt->updated_at, time_type, Managed::SnapshotStamp);
  }
  add(options.valid_from_name, time_type, Managed::ValidFrom);
  add(options.valid_to_name, time_type, Managed::ValidTo);
  if (options.dbt && options.dbt->deletion_markers) add(options.dbt->is_deleted, text, Managed::IsDeleted);
  add(options.is_current_name, make_type(TypeKind::Boolean, *model.dialect), Managed::IsCurrent);
  add(options.version_key_name, text, Managed::VersionKey);
  return columns;
}

HistoryTable::HistoryTable(Arena& arena, const Model& history, std::span<const TypedColumn> columns,
                           std::span<const TypedColumn> stored)
    : EngineSql(Quoter(arena, *history.dialect)), model_(&history), names_(arena, max_name_length()) {
  if (!history.is_history()) fail({}, fmt::format("{} is not a history model", history.label));
  if (history.unique_key.empty()) fail({}, "a history model needs a unique_key");
  if (!has_stamp() && (by_time() || options().replay)) fail({}, "this history model needs an updated_at_name");
  time_type_ = validity_type_of(*this, history, columns, stored);
  add_columns(columns, stored);
  for (const Ref part : history.unique_key) check_expression(part, "unique_key");
  check_expression(options().updated_at, "updated_at_name");
  check_expression(options().delete_when, "delete_when");
  if (has_stamp()) check_stamp();
  resolve_tracked();
  for (const Ref part : history.unique_key) key_types_.push_back(type_of(part));
  key_width_ = key_of(plain_row).size();

  names_.reserve(history.name.back());
  names_.reserve_tables(history.query);
  for (const StoredColumn& each : columns_) names_.reserve(each.name);
  for (StoredColumn& each : columns_) each.t_name = names_.fresh(fmt::format("t_{}", each.name.text), each.name.quoted);
  standing_columns_ = model_columns(plain_row);
  standing_keys_ = key_columns(plain_row);
  standing_t_keys_ = key_columns(t_row);
}

void HistoryTable::add_columns(std::span<const TypedColumn> columns, std::span<const TypedColumn> stored) {
  const Span place = span_of_model(*model_);
  const auto add = [&](const StoredColumn& added) {
    if (!by_name_.emplace(dialect().name_key(added.name), columns_.size()).second) return false;
    columns_.push_back(added);
    return true;
  };
  for (const TypedColumn& each : columns) {
    if (each.name.text.empty()) fail(place, "a column of a history table needs a name", "add one with AS");
    const TypedColumn* existing = each.type.known() ? nullptr : column_called(stored, each.name, dialect());
    if (!add({name(each.name), existing != nullptr ? existing->type : each.type, {}, {}, true})) {
      fail(place, fmt::format("the model has two columns called '{}'", each.name.text));
    }
  }
  const std::vector<StoredColumn> own = managed_columns_of(*model_, time_type_);
  for (const TypedColumn& each : stored) {
    const auto is_it = [&](const StoredColumn& other) { return dialect().same_name(other.name, each.name); };
    if (std::none_of(own.begin(), own.end(), is_it)) add({name(each.name), each.type});
  }
  for (const StoredColumn& each : own) {
    if (!add(each)) {
      fail(place, fmt::format("the model's column '{}' has the name of a managed column", each.name.text),
           "rename it with AS, or give the managed column another name, as with valid_from_name");
    }
    if (!stored.empty() && column_called(stored, each.name, dialect()) == nullptr) {
      fail({}, fmt::format("table {} lacks the managed column '{}'", model_->label, each.name.text));
    }
  }
}

void HistoryTable::check_stamp() const {
  if (times_as_text()) return;
  const Span place = options().updated_at->span.empty() ? span_of_model(*model_) : options().updated_at->span;
  if (is_number(stamp_type().kind) && !is_number(time_type_.kind)) {
    fail(place, "the stamp is a number, and the validity columns hold times", "convert it to a timestamp in the query");
  }
  if (is_number(time_type_.kind) && options().invalidate_hard_deletes) {
    fail(place, "the stamp is a number, so the time of a hard delete cannot be written in its unit",
         "convert it to a timestamp in the query");
  }
}

DataType HistoryTable::stamp_type() const { return underlying_type(type_of(options().updated_at), dialect()); }

void HistoryTable::resolve_tracked() {
  for (const Ref written : options().tracked) {
    const auto* star = as<Star>(written);
    if (star == nullptr) {
      check_expression(written, "columns");
      tracked_.push_back(written);
      continue;
    }
    for (const Ref left_out : star->except) check_expression(left_out, "columns");
    for (const StoredColumn& each : columns_) {
      const bool left_out = is_key(each) || is_listed(star->except, each) || (options().replay && is_stamp(each));
      if (each.in_model && !left_out) tracked_.push_back(column(each.name));
    }
  }
  if (!options().overwrite_untracked) return;
  // A version keeps the stamp that it opened with, which is how a restatement finds it.
  for (const StoredColumn& each : columns_) {
    if (each.in_model && !is_key(each) && !is_stamp(each) && !is_listed(tracked_, each)) {
      overwritten_.push_back(column(each.name));
    }
  }
}

const StoredColumn* HistoryTable::find(const Name& wanted) const {
  const auto found = by_name_.find(dialect().name_key(wanted));
  return found != by_name_.end() && columns_[found->second].in_model ? &columns_[found->second] : nullptr;
}

const StoredColumn& HistoryTable::require(const Name& wanted, Span span, std::string_view option) const {
  if (const StoredColumn* found = find(wanted)) return *found;
  std::vector<std::string_view> candidates;
  for (const StoredColumn& each : columns_) {
    if (each.in_model) candidates.push_back(each.name.text);
  }
  const std::string hint = suggestion(wanted.text, candidates);
  fail(span.empty() ? span_of_model(*model_) : span,
       fmt::format("{} names '{}', which is not a column of the model", option, wanted.text),
       hint.empty() ? "add it to the select list, or name another column" : hint);
}

Ref HistoryTable::map_columns(Ref written, const std::function<Ref(Ref, Path)>& change) const {
  // A lambda's parameters are no columns, but only inside it.
  std::unordered_set<Ref> parameters;
  walk(written, [&](Ref node) {
    const auto* lambda = as<Lambda>(node);
    if (lambda == nullptr) return true;
    walk(lambda->body, [&](Ref inner) {
      const auto* use = as<Column>(inner);
      const auto declares = [&](Ref def) { return dialect().same_name(as<ColumnDef>(def)->name, use->path.front()); };
      if (use != nullptr && std::any_of(lambda->parameters.begin(), lambda->parameters.end(), declares)) {
        parameters.insert(inner);
      }
      return true;
    });
    return true;
  });
  const auto visit = [&](Ref node) {
    if (const auto* collated = as<Collate>(node)) {
      return arena().make(Collate{map_columns(collated->operand, change), collated->collation}, node->span);
    }
    const auto* use = as<Column>(node);
    return use != nullptr && !parameters.contains(node) ? change(node, use->path) : node;
  };
  return rewrite(arena(), written, visit, [](Ref node) { return !is<Collate>(node); });
}

void HistoryTable::check_expression(Ref written, std::string_view option) const {
  if (written == nullptr) return;
  const auto reads_other_rows = [](Ref node) { return is_query(node) || is<Window>(node); };
  if (contains(written, reads_other_rows)) {
    fail(written->span, fmt::format("{} must be an expression of one row", option), "compute it in the select list");
  }
  bool reads_a_column = false;
  map_columns(written, [&](Ref node, Path path) {
    require(path.front(), node->span, option);
    reads_a_column = true;
    return node;
  });
  if (!reads_a_column) fail(written->span, fmt::format("{} must name a column of the model", option));
}

Ref HistoryTable::evaluate(Ref written, RowAt row) const {
  return map_columns(without_parens(written), [&](Ref, Path path) {
    Ref result = at(*find(path.front()), row);
    // As a path, a struct's name could be taken for a table's.
    if (path.size() > 1) result = arena().make(Paren{result});
    for (const Name& field : path.subspan(1)) result = arena().make(Field{result, field});
    return result;
  });
}

DataType HistoryTable::type_of(Ref written) const {
  written = without_parens(written);
  if (const auto* conversion = as<Cast>(written)) return resolve_cast_type(conversion->type, dialect());
  const auto* use = as<Column>(written);
  if (use == nullptr) return {};
  const DataType* type = &find(use->path.front())->type;
  for (const Name& field : use->path.subspan(1)) {
    const TypedColumn* inner = column_called(type->fields, field, dialect());
    if (inner == nullptr) return {};
    type = &inner->type;
  }
  return *type;
}

bool HistoryTable::is_listed(Refs written, const StoredColumn& stored) const {
  return std::any_of(written.begin(), written.end(), [&](Ref item) {
    const auto* use = as<Column>(without_parens(item));
    return use != nullptr && use->path.size() == 1 && dialect().same_name(use->path.front(), stored.name);
  });
}

bool HistoryTable::is_key(const StoredColumn& stored) const { return is_listed(model_->unique_key, stored); }

const StoredColumn* HistoryTable::managed(Managed role) const {
  const auto found =
      std::find_if(columns_.rbegin(), columns_.rend(), [&](const StoredColumn& each) { return each.managed == role; });
  return found != columns_.rend() ? &*found : nullptr;
}

Ref HistoryTable::at(const StoredColumn& stored, RowAt row) const {
  const Name& own = row.t_names ? stored.t_name : stored.name;
  return row.table.empty() ? column(own) : column(row.table, own);
}

RefList HistoryTable::model_columns(RowAt row) const {
  RefList list;
  for (const StoredColumn& each : columns_) {
    if (each.in_model) list.push_back(at(each, row));
  }
  return list;
}

RefList HistoryTable::all_columns() const {
  RefList list;
  for (const StoredColumn& each : columns_) list.push_back(column(each.name));
  return list;
}

Name HistoryTable::word(std::string_view text) const {
  const auto [entry, is_new] = words_.try_emplace(std::string(text));
  if (is_new) entry->second = names_.fresh(text);
  return entry->second;
}

RefList HistoryTable::named(Refs items, Refs names) const {
  RefList list;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const Name& wanted = as<Column>(names[i])->path.back();
    const auto* use = as<Column>(items[i]);
    list.push_back(use != nullptr && use->path.back() == wanted ? items[i] : alias(items[i], wanted));
  }
  return list;
}

Ref HistoryTable::fill(Fragment fragment, std::string_view sql, std::initializer_list<Hole> given) const {
  std::vector<Hole> holes(given);
  holes.insert(holes.end(), {{"columns", standing_columns_}, {"keys", standing_keys_}, {"t_keys", standing_t_keys_}});
  for (std::size_t start = sql.find('@'); start != std::string_view::npos; start = sql.find('@', start)) {
    std::size_t end = ++start;
    while (end < sql.size() && (is_letter(sql[end]) || sql[end] == '_')) ++end;
    const std::string_view hole = sql.substr(start, end - start);
    if (std::none_of(holes.begin(), holes.end(), [&](const Hole& each) { return each.name == hole; })) {
      holes.emplace_back(hole, word(hole));
    }
  }
  return quote(fragment, sql, holes);
}

Ref HistoryTable::query(std::string_view sql, std::initializer_list<Hole> holes) const {
  return fill(Fragment::Statement, sql, holes);
}

Ref HistoryTable::value(std::string_view sql, std::initializer_list<Hole> holes) const {
  return fill(Fragment::Expression, sql, holes);
}

RefList HistoryTable::key_of(RowAt row) const {
  RefList parts;
  for (const Ref part : model_->unique_key) parts.push_back(evaluate(part, row));
  return join_key(parts, key_types_);
}

RefList HistoryTable::key_columns(RowAt row) const {
  RefList parts;
  for (std::size_t i = 1; i <= key_width_; ++i) {
    const Name part = word(fmt::format("{}key_{}", row.t_names ? "t_" : "", i));
    parts.push_back(row.table.empty() ? column(part) : column(row.table, part));
  }
  return parts;
}

RefList HistoryTable::labelled_key(Refs parts) const {
  RefList labels = key_columns(plain_row);
  labels.resize(key_types_.size());
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const Ref part = without_parens(model_->unique_key[i]);
    const auto* use = as<Column>(part);
    const auto repeats = [&](Ref label) { return equal(label, part); };
    if (use != nullptr && use->path.size() == 1 && std::none_of(labels.begin(), labels.end(), repeats))
      labels[i] = part;
  }
  return named(parts.first(labels.size()), labels);
}

Ref HistoryTable::same_key(Refs left, Refs right) const {
  return keys_match(left, right, options().on_null_key == OnNullKey::Match);
}

Ref HistoryTable::key_is_whole(Refs parts) const {
  if (options().on_null_key == OnNullKey::Match) return nullptr;
  RefList tests;
  for (const Ref part : parts.first(key_types_.size())) tests.push_back(is_not_null(part));
  return chain(BinaryOp::And, tests);
}

RefList HistoryTable::comparables(Refs written, RowAt row) const {
  RefList list;
  for (const Ref each : written) list.push_back(comparable(evaluate(each, row), type_of(each)));
  return list;
}

Ref HistoryTable::differs(Refs written, RowAt row, RowAt other) const {
  RefList tests = comparables(written, row);
  const RefList before = comparables(written, other);
  for (std::size_t i = 0; i < tests.size(); ++i) tests[i] = binary(tests[i], BinaryOp::Distinct, before[i]);
  return any_of(tests);
}

Ref HistoryTable::null_of(const DataType& type) const {
  const Ref target = type == time_type_ && type == resolve_type(time_type(), dialect())
                         ? time_type()
                         : cast_type_node(arena(), type, dialect());
  return cast(null(), target);
}

Ref HistoryTable::open_end() const {
  const Ref current = options().valid_to_current;
  if (current == nullptr) return null_of(time_type_);
  const auto* text = as<Literal>(current);
  // dbt reads its own text in the session's zone.
  if (text != nullptr && text->kind == LiteralKind::String && !options().dbt) {
    if (const std::optional<Instant> time = parse_instant(text->text)) return validity(stamp_literal(to_string(*time)));
  }
  if (times_as_text()) return utc_time(current, {});
  return cast(current, cast_type_node(arena(), time_type_, dialect()));
}

Ref HistoryTable::is_open(RowAt row) const {
  const Ref end = at(Managed::ValidTo, row);
  if (options().valid_to_current == nullptr) return is_null(end);
  return binary(is_null(end), BinaryOp::Or, binary(end, BinaryOp::Equal, open_end()));
}

Ref HistoryTable::is_closed(RowAt row) const {
  const Ref end = at(Managed::ValidTo, row);
  return options().valid_to_current == nullptr ? is_not_null(end) : binary(end, BinaryOp::NotEqual, open_end());
}

Ref HistoryTable::stamp_from_utc(Ref time) const { return is_zoned() ? apply(engine().utc_to_zoned, time) : time; }

Ref HistoryTable::stamp_of(RowAt row) const {
  const Ref stamp = evaluate(options().updated_at, row);
  if (is_number(time_type_.kind) && !times_as_text()) return stamp;
  const DataType type = stamp_type();
  const bool fits = type.kind == (is_zoned() ? TypeKind::TimestampTz : TypeKind::Timestamp) &&
                    type.size == stamp_digits && type.nullable && !times_as_text();
  return fits ? stamp : stamp_from_utc(utc_time(stamp, type));
}

Ref HistoryTable::stored_stamp(RowAt row) const {
  const Ref start = at(Managed::ValidFrom, row);
  if (!has_stamp()) return start;
  const Ref own = when(is_null(evaluate(options().updated_at, row)), start, stamp_of(row));
  if (!options().dbt) return own;
  const Ref recorded = when(is_null(at(Managed::SnapshotStamp, row)), start, at(Managed::SnapshotStamp, row));
  // That column may have fewer digits than the stamp.
  return is<Column>(options().updated_at) ? later(recorded, stamp_of(row)) : recorded;
}

std::int64_t HistoryTable::validity_unit() const {
  if (times_as_text() || is_number(time_type_.kind)) return 1;
  if (time_type_.kind == TypeKind::Date) return 86'400'000'000;
  std::int64_t unit = 1;
  for (std::int64_t digits = time_type_.size.value_or(stamp_digits); digits < stamp_digits; ++digits) unit *= 10;
  return unit;
}

Ref HistoryTable::validity(Ref stamp) const {
  return validity_unit() > 1 ? cast(stamp, cast_type_node(arena(), time_type_, dialect())) : stamp;
}

}  // namespace sqlrewrite::detail
