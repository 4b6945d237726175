#include "facts/loading.hpp"
#include "engines.hpp"

namespace sqlrewrite::detail::mysql {

const Loading& loading() {
  static const Loading facts = [] {
    static constexpr ComparedAs compared_as[] = {
        // Through CHAR, so that two columns' character sets do not count.
        {TypeKind::Text, "", "CAST(CAST(@value AS CHAR) AS BINARY)"},
        {TypeKind::Char, "", "CAST(CAST(@value AS CHAR) AS BINARY)"},
        {TypeKind::Json, "", "CAST(@value AS BINARY)"},
        {TypeKind::Unknown, "", "CAST(@value AS BINARY)"},
    };
    Loading engine;
    // Executed on MariaDB 10.11 and MySQL 9.6, which cannot read a temporary table twice in one query.
    engine.transactions.scope = Transactions::Rows;
    // A script that failed still holds the lock, and taking it twice would need two releases. MySQL 9.6 has no MD5.
    engine.locks.lock_name = as_template(
        "SELECT IF(IS_USED_LOCK(SHA2(@name, 256)) = CONNECTION_ID(), 1, GET_LOCK(SHA2(@name, 256), 31536000))");
    engine.locks.unlock_name = as_template("SELECT RELEASE_LOCK(SHA2(@name, 256))");

    engine.tables.create_like = "CREATE TABLE {} LIKE {}";
    // The renames of one statement are atomic.
    engine.tables.swapping = Swapping::RenameBoth;
    engine.tables.swap = "RENAME TABLE {} TO {} , {} TO {}";

    // MariaDB has no hash join by default, and MySQL has none in an UPDATE.
    engine.work_tables.indexing = Indexing::ForJoins;
    engine.work_tables.digest = "CRC32(@value)";
    engine.writes.row_changes = RowChanges::UpdateAndInsert;
    engine.writes.replacement = Replacement::Refill;
    // SIGNAL needs a stored program. A bad mode is quoted in its error, whatever the session's own mode is.
    engine.writes.guard = as_shape("SET SQL_MODE = CASE WHEN EXISTS ( {} ) THEN {} ELSE @@SQL_MODE END");
    // As bytes, since two collations may clash. A wider type only adds zeros, or a time of midnight.
    engine.writes.value_altered =
        "CAST(@stored AS BINARY) <> CAST(@given AS BINARY) AND "
        "CAST(REGEXP_REPLACE(CAST(@stored AS CHAR), '[0 :.]+$', '') AS BINARY) <> "
        "CAST(REGEXP_REPLACE(CAST(@given AS CHAR), '[0 :.]+$', '') AS BINARY)";
    engine.queries.max_columns = 1017;
    engine.queries.fast_running_min = false;

    engine.comparison.loose_collation = true;
    engine.comparison.compared_as = compared_as;
    engine.time.type = "DATETIME(6)";
    engine.time.timestamp_is_unfit = true;
    engine.time.clock = "UTC_TIMESTAMP(6)";
    engine.time.zones = Zones::SessionInUtc;
    // MariaDB reads no offset, and its CONVERT_TZ ends in 2038. As a time, the number -53000 is -05:30:00.
    engine.time.any_to_utc =
        "CASE WHEN @value REGEXP ':.*[-+][0-9:]+$' "
        "THEN SUBTIME(CAST(REGEXP_SUBSTR(@value, '^[0-9-]+[T ][0-9:.]+') AS DATETIME(6)), "
        "CAST(RPAD(REPLACE(REGEXP_SUBSTR(@value, '[-+][0-9:]+$'), ':', ''), 7, '0') AS SIGNED)) "
        "ELSE CAST(REGEXP_REPLACE(@value, ' ?(Z|UTC)$', '') AS DATETIME(6)) END";
    engine.text.to_text = "CAST(@value AS CHAR)";
    engine.text.concat = "CONCAT(@left, @right)";
    return engine;
  }();
  return facts;
}

}  // namespace sqlrewrite::detail::mysql
