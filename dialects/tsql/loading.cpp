#include "facts/loading.hpp"
#include "engines.hpp"

namespace sqlrewrite::detail::tsql {

const Loading& loading() {
  static const Loading facts = [] {
    static constexpr ComparedAs compared_as[] = {
        // "String comparison and assignment": = pads with spaces under every collation.
        {TypeKind::Text, "", "CAST(CAST(@value AS NVARCHAR(MAX)) AS VARBINARY(MAX))"},
        {TypeKind::Char, "", "CAST(RTRIM(CAST(@value AS NVARCHAR(MAX))) AS VARBINARY(MAX))"},
        {TypeKind::Unknown, "", "CAST(@value AS VARBINARY(MAX))"},
    };
    Loading engine;
    // "SET XACT_ABORT", "THROW", "sp_getapplock" and "SELECT - INTO Clause" in the Transact-SQL reference.
    engine.transactions = Transactions::RowsAndDdl;
    engine.abort_on_error = "SET XACT_ABORT ON";
    // The procedure reports a timeout or a deadlock only by its return code.
    engine.lock_name =
        "EXEC sp_getapplock {} , 'Exclusive' IF APPLOCK_MODE ( 'public' , {} , 'Transaction' ) <> 'Exclusive' "
        "THROW 50000 , 'another load holds the table' , 1";
    engine.staging = Staging::Temporary;
    engine.temporary_prefix = "#";
    engine.unless_exists = "IF OBJECT_ID ( {} ) IS NULL {}";
    engine.select_into = true;
    engine.row_changes = RowChanges::UpdateAndInsert;
    engine.replacement = Replacement::Refill;
    // EXISTS cannot hold a WITH.
    engine.guard = "{} IF @@ROWCOUNT > 0 THROW 50000 , {} , 1";
    engine.fast_full_join = true;
    engine.loose_collation = true;
    engine.time_type = "DATETIME2(6)";
    engine.timestamp_is_unfit = true;
    engine.clock = "CAST(SYSUTCDATETIME() AS DATETIME2(6))";
    engine.zoned_to_utc = "CAST(SWITCHOFFSET(@value, '+00:00') AS DATETIME2(6))";
    engine.utc_to_zoned = "TODATETIMEOFFSET(@value, '+00:00')";
    engine.any_to_utc = "CAST(SWITCHOFFSET(CAST(@value AS DATETIMEOFFSET), '+00:00') AS DATETIME2(6))";
    engine.max_columns = 1024;
    // A CAST would drop the seconds of a DATETIME; types without styles ignore this one.
    engine.to_text = "CONVERT(NVARCHAR(MAX), @value, 121)";
    engine.concat = "@left + @right";
    // Of UTF-8, since the database's code page may make question marks of a key.
    engine.md5 =
        "LOWER(CONVERT(VARCHAR(32), HASHBYTES('MD5', CAST(@value COLLATE Latin1_General_100_BIN2_UTF8 AS "
        "VARCHAR(MAX))), 2))";

    engine.compared_as = compared_as;
    // CREATE VIEW and CREATE SCHEMA must each be the first statement of its batch.
    engine.create_schema = "IF SCHEMA_ID ( {} ) IS NULL EXEC ( {} )";
    engine.view_needs_own_batch = true;
    engine.run_text = "EXEC ( {} )";
    return engine;
  }();
  return facts;
}

}  // namespace sqlrewrite::detail::tsql
