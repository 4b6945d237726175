// How an engine creates, locks, changes and replaces a table.
#pragma once

#include <sqlrewrite/data_type.hpp>

#include <span>
#include <string_view>

namespace sqlrewrite::detail {

enum class Transactions : std::uint8_t {
  None,  ///< Each statement commits by itself.
  Rows,  ///< INSERT, UPDATE and DELETE commit together; CREATE and ALTER stay outside.
  RowsAndDdl,
};

/// Where a script keeps a result between its statements.
enum class Staging : std::uint8_t {
  Temporary,  ///< In a table of the session.
  Beside,     ///< In an ordinary table in the target's schema.
  Nowhere,    ///< Each statement computes it again.
};

/// How some rows of a table are changed and others added, all or nothing.
enum class RowChanges : std::uint8_t { None, UpdateAndInsert, Merge };

/// How a table gets new contents that were computed from its old ones.
enum class Replacement : std::uint8_t {
  None,
  Refill,             ///< DELETE and INSERT in a transaction; grants, indexes and views stay.
  Overwrite,          ///< INSERT OVERWRITE.
  Merge,              ///< One MERGE that deletes every row and inserts the new ones.
  Swap,               ///< Fill a second table, then `Loading::swap`.
  OverwriteFromCopy,  ///< INSERT OVERWRITE from a copy of the table, which a rerun reads again. Not atomic.
};

/// What to compare in place of a value whose type has no equality, or one that overlooks differences.
struct ComparedAs {
  TypeKind kind{};
  /// The `DataType::name` that this is for, in any letter case; empty for every type of the kind.
  std::string_view name;
  /// Of `@value`.
  std::string_view form;
};

/// A *template* is SQL for `Quoter`, in the engine's dialect, with the holes that its comment names. A *shape* is for
/// `Builder::clause`, and may stand for a template, with `{}` for each hole in that order. Either is empty where the
/// engine has no such thing.
struct Loading {
  Transactions transactions = Transactions::None;
  /// Shapes: what follows BEGIN, and a statement that makes any error end the transaction.
  std::string_view begin_mode;
  std::string_view abort_on_error;
  /// A transaction goes on after an error, and so does the engine's own shell.
  bool continues_after_error = false;
  /// Shape: runs statement `{}` only in a transaction, where an error ends that but not the script.
  std::string_view if_in_transaction;
  /// Shape: rolls the transaction back if, for work table `{}`, query `{}` gives a number twice.
  std::string_view roll_back_on_repeat;
  /// Shape: makes a write visible to the next statement.
  std::string_view flush;

  /// Templates that wait for, and release, the right to load the table called `@name`, which need not exist yet.
  std::string_view lock_name;
  std::string_view unlock_name;
  /// Shape: keeps other writers out of table `{}` until the commit.
  std::string_view lock_table;
  /// Shape: for the rest of the transaction, a statement soon gives up waiting for a lock.
  std::string_view limit_lock_wait;
  /// A transaction goes on seeing the rows as they were at its first statement, so `lock_table` must be that one.
  bool locks_before_snapshot = false;
  /// The engine has no locks, but of two transactions that create one table, the second fails.
  bool locks_by_creating = false;

  Staging staging = Staging::Beside;
  /// Starts the name of a temporary table, in place of the word TEMPORARY.
  std::string_view temporary_prefix;
  bool temporary_views = false;
  /// Shape: gathers statistics on a staged table `{}`, without which it would be joined badly.
  std::string_view analyze;
  /// Template: planner settings for the rest of the transaction, made once the model's own query has run.
  std::string_view tuning;
  /// Each scan and copy costs whole rows, so a load takes extra steps to save one. Needs temporary views.
  bool saves_scans = false;
  /// Shape: runs the second `{}` unless the table named by the first exists. Empty where there is IF NOT EXISTS.
  std::string_view unless_exists;
  /// `SELECT ... INTO t` stands for CREATE TABLE AS.
  bool select_into = false;
  /// Shape: what every CREATE TABLE must say after its columns.
  std::string_view table_clause;
  /// Why no script can create a table that takes row changes; empty where one can.
  std::string_view cannot_create;
  /// Shape: creates an empty table `{}` with the definition of table `{}`.
  std::string_view create_like;
  /// The same unless the first exists, where CREATE TABLE AS takes no IF NOT EXISTS.
  std::string_view create_like_if_missing;
  /// Shape: tables `{}` and `{}` trade names in one step.
  std::string_view swap;
  /// As in `Inspection`: a query of the objects that would stay with the table when `swap` takes its name.
  std::string_view swap_followers;
  bool create_or_replace_table = false;
  bool insert_overwrite = false;

  RowChanges row_changes = RowChanges::None;
  /// Only some table formats take `row_changes`, so a history is rebuilt unless the user asks.
  bool rebuilds_by_default = false;
  Replacement replacement = Replacement::None;

  /// Template: a statement that fails if the query `@offenders` has a row, with `@message` in its error.
  std::string_view guard;
  /// A small integer or a text either fits a column or raises an error.
  bool assigns_strictly = false;
  /// Template: whether `@given` became another value when it was `@stored` in a column that may be of any other type.
  /// Empty where the two can simply be compared.
  std::string_view value_altered;
  /// Template: `@query` with the settings under which joins and aliases mean what the standard says.
  std::string_view standard_query;
  /// The most columns in a table or in a row between two steps of a query; 0 where no model comes near the limit.
  std::size_t max_columns = 0;
  /// FULL JOIN exists and is as fast as LEFT JOIN.
  bool fast_full_join = false;
  /// Template: `@value` in a form whose `=` matches NULLs, where a null-safe comparison would make a join quadratic.
  std::string_view nullable_key;

  /// The first that fits counts. An entry for `TypeKind::Unknown` serves values whose type is not known.
  std::span<const ComparedAs> compared_as;
  /// Template: the same for an array, map or struct with such a `@value` inside it.
  std::string_view nested_compared_as;
  /// Text is compared without regard to case by default, so keys of unknown type need their `compared_as` too.
  bool loose_collation = false;

  /// The zoneless timestamp with microseconds.
  std::string_view time_type = "TIMESTAMP";
  /// The type called TIMESTAMP cannot hold a validity time, so `time_type` takes its place.
  bool timestamp_is_unfit = false;
  /// The type that a table keeps for a column of this type, where that may be a wider one. Null: the same.
  DataType (*stored_type)(DataType type) = nullptr;
  /// Template: the time in UTC, as a `time_type`. With `clock_is_steady`, one value for a whole transaction.
  std::string_view clock;
  bool clock_is_steady = false;
  /// Template: the clock of dbt's snapshots, where that is another.
  std::string_view snapshot_clock;
  /// That clock has a zone, and so have the columns that hold its times.
  bool snapshot_clock_is_zoned = false;
  /// Template: `@value` as text that sorts by time, for an engine with `TypeSystem::times_as_text`.
  std::string_view time_as_text;
  /// Templates that convert `@value` between zoned and zoneless times in UTC, whatever the session's zone.
  std::string_view zoned_to_utc;
  std::string_view utc_to_zoned;
  /// Template: a text or a `@value` of any type of time as a `time_type` in UTC. One with no zone is in UTC already.
  std::string_view any_to_utc;

  /// Templates: `@value` as text, two texts joined, and the MD5 of a text in lower-case hex.
  std::string_view to_text = "CAST(@value AS TEXT)";
  std::string_view concat = "@left || @right";
  std::string_view md5 = "MD5(@value)";

  /// Otherwise a qualifier names a database file.
  bool has_schemas = true;
  /// Shape: creates schema `{}` if it is missing; or, given its name and a statement as two texts, runs the second.
  std::string_view create_schema;
  /// A block for `run_text` that creates `{schema}`, whose text is `{schema_name}`, where IF NOT EXISTS needs the right
  /// to create a schema even if it exists.
  std::string_view create_schema_block;
  bool savepoints = false;
  /// CREATE OR REPLACE VIEW, or its like.
  bool replaces_views = true;
  /// Shapes: a clause with which a view that is replaced keeps its grants; or else a statement that gives view `{}` the
  /// query `{}` and keeps them.
  std::string_view keep_grants;
  std::string_view alter_view;
  bool view_needs_own_batch = false;
  /// A table or view cannot be dropped while a view reads it.
  bool views_bind = false;
  /// Shape: runs the text `{}` as a block or batch.
  std::string_view run_text;
  /// Blocks for `run_text`, in which table `{attached}` holds the rows of `Inspection::attachments`. The first drops
  /// table `{target}` unless its columns are those of another table, and in their order if `{by_position}`; the texts
  /// `{target_name}` and `{like_name}` name the two. The second drops view `{target}` unless something reads it.
  /// Neither drops what the third could not restore.
  std::string_view drop_if_different;
  std::string_view drop_view_if_unused;
  std::string_view restore_attached;
  /// Shape: renames `{}` to `{}` and `{}` to `{}` in one step, where there is no `swap`.
  std::string_view rename_two;
  /// A string literal can be compared with a date or a time.
  bool compares_text_with_time = true;
  /// CREATE TABLE AS takes a clustering key only with a list of its columns.
  bool clusters_listed_columns = false;
  /// In a partition key, `day(x)` and the like are Iceberg's transforms, not functions.
  bool partition_transforms = false;
  /// Shape: index `{}` on work table `{}` by `{}`, where a correlated subquery would else scan it for each row.
  std::string_view create_index;
  /// Template: a number made from `@value`, for an index to hold in place of a text of any length. Given where a join
  /// too is quadratic without an index.
  std::string_view index_digest;
};

}  // namespace sqlrewrite::detail
