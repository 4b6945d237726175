CREATE TABLE events (seen TIMESTAMP, sent TIMESTAMPTZ, ratio DOUBLE);
-- new
CREATE TABLE events (seen TIMESTAMPTZ, sent TIMESTAMP, ratio TEXT);

-- ==== athena
-- error: athena cannot store TIMESTAMP WITH TIME ZONE in events.seen
--   hint: cast it to a type that a table can hold

-- ==== bigquery
ALTER TABLE events ADD COLUMN seen__sqlrewrite_new TIMESTAMP;
UPDATE events SET seen__sqlrewrite_new = CAST(TIMESTAMP(seen, 'UTC') AS TIMESTAMP) WHERE TRUE;
ALTER TABLE events DROP COLUMN seen;
ALTER TABLE events RENAME COLUMN seen__sqlrewrite_new TO seen;
ALTER TABLE events ADD COLUMN sent__sqlrewrite_new DATETIME;
UPDATE events SET sent__sqlrewrite_new = CAST(DATETIME(sent, 'UTC') AS DATETIME) WHERE TRUE;
ALTER TABLE events DROP COLUMN sent;
ALTER TABLE events RENAME COLUMN sent__sqlrewrite_new TO sent;
ALTER TABLE events ADD COLUMN ratio__sqlrewrite_new STRING;
UPDATE events SET ratio__sqlrewrite_new = CAST(ratio AS STRING) WHERE TRUE;
ALTER TABLE events DROP COLUMN ratio;
ALTER TABLE events RENAME COLUMN ratio__sqlrewrite_new TO ratio;
-- note: events: retype seen: copy, assumes_utc, rewrites_table, not_atomic
-- note: events: retype sent: copy, assumes_utc, rewrites_table, not_atomic
-- note: events: retype ratio: copy, rewrites_table, not_atomic
-- note: events: run these with a client that stops at the first error

-- ==== clickhouse
ALTER TABLE events MODIFY COLUMN seen Nullable(DateTime64(6, 'UTC'));
ALTER TABLE events MODIFY COLUMN sent Nullable(DateTime64(6));
ALTER TABLE events MODIFY COLUMN ratio Nullable(String);
-- note: events: retype seen: in_place, rewrites_table
-- note: events: retype sent: in_place, rewrites_table
-- note: events: retype ratio: in_place, rewrites_table

-- ==== databricks
ALTER TABLE events SET TBLPROPERTIES ('delta.feature.timestampNtz' = 'supported');
ALTER TABLE events ADD COLUMNS (seen__sqlrewrite_new TIMESTAMP);
UPDATE events SET seen__sqlrewrite_new = CAST(CAST(seen AS STRING) || 'Z' AS TIMESTAMP);
ALTER TABLE events SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name');
ALTER TABLE events DROP COLUMN seen;
ALTER TABLE events RENAME COLUMN seen__sqlrewrite_new TO seen;
ALTER TABLE events ADD COLUMNS (sent__sqlrewrite_new TIMESTAMP_NTZ);
UPDATE events SET sent__sqlrewrite_new = CAST(CAST('1970-01-01' AS TIMESTAMP_NTZ) + INTERVAL '0.000001' SECOND * UNIX_MICROS(sent) AS TIMESTAMP_NTZ);
ALTER TABLE events DROP COLUMN sent;
ALTER TABLE events RENAME COLUMN sent__sqlrewrite_new TO sent;
ALTER TABLE events ADD COLUMNS (ratio__sqlrewrite_new STRING);
UPDATE events SET ratio__sqlrewrite_new = CAST(ratio AS STRING);
ALTER TABLE events DROP COLUMN ratio;
ALTER TABLE events RENAME COLUMN ratio__sqlrewrite_new TO ratio;
-- note: events: retype seen: copy, assumes_utc, rewrites_table, not_atomic
-- note: events: retype sent: copy, assumes_utc, rewrites_table, not_atomic
-- note: events: retype ratio: copy, rewrites_table, not_atomic
-- note: events: run these with a client that stops at the first error

-- ==== duckdb
BEGIN;
ALTER TABLE events ALTER COLUMN seen TYPE TIMESTAMPTZ USING CAST(seen AT TIME ZONE 'UTC' AS TIMESTAMPTZ);
ALTER TABLE events ALTER COLUMN sent TYPE TIMESTAMP USING CAST(sent AT TIME ZONE 'UTC' AS TIMESTAMP);
ALTER TABLE events ALTER COLUMN ratio TYPE VARCHAR;
COMMIT;
-- note: events: retype seen: in_place, assumes_utc, rewrites_table
-- note: events: retype sent: in_place, assumes_utc, rewrites_table
-- note: events: retype ratio: in_place, rewrites_table

-- ==== fabric
BEGIN TRANSACTION;
IF @@TRANCOUNT > 0 ALTER TABLE events ADD ratio__sqlrewrite_new VARCHAR(MAX);
IF @@TRANCOUNT > 0 EXEC (N'UPDATE events SET ratio__sqlrewrite_new = CAST(CONVERT(VARCHAR(30), ratio, 3) AS VARCHAR(MAX))');
IF @@TRANCOUNT > 0 ALTER TABLE events DROP COLUMN ratio;
IF @@TRANCOUNT > 0 EXEC sp_rename 'events.ratio__sqlrewrite_new', 'ratio', 'COLUMN';
COMMIT;
-- warning: TIMESTAMPTZ becomes DATETIME2(6), the nearest type on fabric, which has no time zone
-- warning: TIMESTAMPTZ becomes DATETIME2(6), the nearest type on fabric, which has no time zone
-- note: events: retype ratio: copy, rewrites_table, locks_table

-- ==== mysql
ALTER TABLE events MODIFY COLUMN ratio LONGTEXT;
-- warning: TIMESTAMPTZ becomes DATETIME(6), the nearest type on mysql, which has no time zone
-- warning: TIMESTAMPTZ becomes DATETIME(6), the nearest type on mysql, which has no time zone
-- note: events: retype ratio: in_place, rewrites_table, locks_table

-- ==== postgres
BEGIN;
SET LOCAL lock_timeout = '3s';
ALTER TABLE events ALTER COLUMN seen TYPE TIMESTAMPTZ USING CAST(seen AT TIME ZONE 'UTC' AS TIMESTAMPTZ);
ALTER TABLE events ALTER COLUMN sent TYPE TIMESTAMP USING CAST(sent AT TIME ZONE 'UTC' AS TIMESTAMP);
ALTER TABLE events ALTER COLUMN ratio TYPE TEXT;
COMMIT;
-- note: events: retype seen: in_place, assumes_utc, rewrites_table, locks_table
-- note: events: retype sent: in_place, assumes_utc, rewrites_table, locks_table
-- note: events: retype ratio: in_place, rewrites_table, locks_table

-- ==== redshift
BEGIN;
SET extra_float_digits TO 2;
ALTER TABLE events ADD COLUMN seen__sqlrewrite_new TIMESTAMPTZ;
UPDATE events SET seen__sqlrewrite_new = CAST(seen AT TIME ZONE 'UTC' AS TIMESTAMPTZ);
ALTER TABLE events DROP COLUMN seen;
ALTER TABLE events RENAME COLUMN seen__sqlrewrite_new TO seen;
ALTER TABLE events ADD COLUMN sent__sqlrewrite_new TIMESTAMP;
UPDATE events SET sent__sqlrewrite_new = CAST(sent AT TIME ZONE 'UTC' AS TIMESTAMP);
ALTER TABLE events DROP COLUMN sent;
ALTER TABLE events RENAME COLUMN sent__sqlrewrite_new TO sent;
ALTER TABLE events ADD COLUMN ratio__sqlrewrite_new VARCHAR(65535);
UPDATE events SET ratio__sqlrewrite_new = CAST(ratio AS VARCHAR(65535));
ALTER TABLE events DROP COLUMN ratio;
ALTER TABLE events RENAME COLUMN ratio__sqlrewrite_new TO ratio;
RESET extra_float_digits;
COMMIT;
-- note: events: retype seen: copy, assumes_utc, rewrites_table, locks_table
-- note: events: retype sent: copy, assumes_utc, rewrites_table, locks_table
-- note: events: retype ratio: copy, rewrites_table, locks_table

-- ==== risingwave
DROP TABLE IF EXISTS events__sqlrewrite_new;
CREATE TABLE events__sqlrewrite_new (
  seen TIMESTAMPTZ,
  sent TIMESTAMP,
  ratio VARCHAR
);
INSERT INTO events__sqlrewrite_new (seen, sent, ratio) SELECT CAST(seen AT TIME ZONE 'UTC' AS TIMESTAMPTZ), CAST(sent AT TIME ZONE 'UTC' AS TIMESTAMP), CAST(ratio AS VARCHAR) FROM events;
FLUSH;
ALTER TABLE events SWAP WITH events__sqlrewrite_new;
DROP TABLE events__sqlrewrite_new;
-- note: events: retype seen: rebuild, assumes_utc, rewrites_table, not_atomic
-- note: events: retype sent: rebuild, assumes_utc, rewrites_table, not_atomic
-- note: events: retype ratio: rebuild, rewrites_table, not_atomic
-- note: events: run these with a client that stops at the first error

-- ==== snowflake
ALTER TABLE events ADD COLUMN SEEN__SQLREWRITE_NEW TIMESTAMP_TZ(6);
UPDATE events SET SEEN__SQLREWRITE_NEW = CAST(TO_TIMESTAMP_TZ(TO_VARCHAR(seen, 'YYYY-MM-DD HH24:MI:SS.FF9') || ' +00:00', 'YYYY-MM-DD HH24:MI:SS.FF9 TZH:TZM') AS TIMESTAMP_TZ(6));
ALTER TABLE events DROP COLUMN seen;
ALTER TABLE events RENAME COLUMN SEEN__SQLREWRITE_NEW TO seen;
ALTER TABLE events ADD COLUMN SENT__SQLREWRITE_NEW TIMESTAMP_NTZ(6);
UPDATE events SET SENT__SQLREWRITE_NEW = CAST(CONVERT_TIMEZONE('UTC', sent) AS TIMESTAMP_NTZ(6));
ALTER TABLE events DROP COLUMN sent;
ALTER TABLE events RENAME COLUMN SENT__SQLREWRITE_NEW TO sent;
ALTER TABLE events ADD COLUMN RATIO__SQLREWRITE_NEW VARCHAR;
UPDATE events SET RATIO__SQLREWRITE_NEW = CAST(TRIM(TO_VARCHAR(ratio, 'S9.9999999999999999EEEE')) AS VARCHAR);
ALTER TABLE events DROP COLUMN ratio;
ALTER TABLE events RENAME COLUMN RATIO__SQLREWRITE_NEW TO ratio;
-- note: events: retype seen: copy, assumes_utc, rewrites_table, not_atomic
-- note: events: retype sent: copy, assumes_utc, rewrites_table, not_atomic
-- note: events: retype ratio: copy, rewrites_table, not_atomic
-- note: events: run these with a client that stops at the first error

-- ==== spark
DROP TABLE IF EXISTS events__sqlrewrite_new;
CREATE TABLE events__sqlrewrite_new (
  seen TIMESTAMP,
  sent TIMESTAMP_NTZ,
  ratio STRING
);
INSERT INTO events__sqlrewrite_new (seen, sent, ratio) SELECT CAST(CAST(seen AS STRING) || 'Z' AS TIMESTAMP), CAST(CAST('1970-01-01' AS TIMESTAMP_NTZ) + INTERVAL '0.000001' SECOND * UNIX_MICROS(sent) AS TIMESTAMP_NTZ), CAST(ratio AS STRING) FROM events;
ALTER TABLE events RENAME TO events__sqlrewrite_old;
ALTER TABLE events__sqlrewrite_new RENAME TO events;
DROP TABLE events__sqlrewrite_old;
-- note: events: retype seen: rebuild, assumes_utc, rewrites_table, not_atomic
-- note: events: retype sent: rebuild, assumes_utc, rewrites_table, not_atomic
-- note: events: retype ratio: rebuild, rewrites_table, not_atomic
-- note: events: run these with a client that stops at the first error

-- ==== sqlite
BEGIN;
PRAGMA legacy_alter_table = ON;
ALTER TABLE events RENAME TO events__sqlrewrite_old;
PRAGMA legacy_alter_table = OFF;
CREATE TABLE events (
  seen TEXT,
  sent TEXT,
  ratio TEXT
);
INSERT INTO events (seen, sent, ratio) SELECT seen, sent, CAST(CASE WHEN TYPEOF(ratio) = 'real' THEN QUOTE(ratio) ELSE ratio END AS TEXT) FROM events__sqlrewrite_old;
CREATE TEMPORARY TABLE events__sqlrewrite_check (
  copied_whole_and_unreferenced INTEGER NOT NULL
);
INSERT OR ROLLBACK INTO events__sqlrewrite_check SELECT NULLIF(CHANGES() = (SELECT COUNT(*) FROM events__sqlrewrite_old) AND (SELECT COUNT(*) FROM pragma_table_xinfo('events__sqlrewrite_old')) = 3 AND NOT EXISTS (SELECT 1 FROM sqlite_master AS m, pragma_foreign_key_list(m.name) AS k WHERE k."table" = 'events__sqlrewrite_old'), 0);
DROP TABLE events__sqlrewrite_check;
DROP TABLE events__sqlrewrite_old;
COMMIT;
-- note: events: retype ratio: rebuild, rewrites_table, locks_table

-- ==== trino
ALTER TABLE events ADD COLUMN seen__sqlrewrite_new TIMESTAMP(6) WITH TIME ZONE;
UPDATE events SET seen__sqlrewrite_new = CAST(WITH_TIMEZONE(seen, 'UTC') AS TIMESTAMP(6) WITH TIME ZONE);
ALTER TABLE events DROP COLUMN seen;
ALTER TABLE events RENAME COLUMN seen__sqlrewrite_new TO seen;
ALTER TABLE events ADD COLUMN sent__sqlrewrite_new TIMESTAMP(6);
UPDATE events SET sent__sqlrewrite_new = CAST(AT_TIMEZONE(sent, 'UTC') AS TIMESTAMP(6));
ALTER TABLE events DROP COLUMN sent;
ALTER TABLE events RENAME COLUMN sent__sqlrewrite_new TO sent;
ALTER TABLE events ADD COLUMN ratio__sqlrewrite_new VARCHAR;
UPDATE events SET ratio__sqlrewrite_new = CAST(ratio AS VARCHAR);
ALTER TABLE events DROP COLUMN ratio;
ALTER TABLE events RENAME COLUMN ratio__sqlrewrite_new TO ratio;
-- note: events: retype seen: copy, assumes_utc, rewrites_table, not_atomic
-- note: events: retype sent: copy, assumes_utc, rewrites_table, not_atomic
-- note: events: retype ratio: copy, rewrites_table, not_atomic
-- note: events: run these with a client that stops at the first error

-- ==== tsql
SET XACT_ABORT ON;
BEGIN TRANSACTION;
ALTER TABLE events ALTER COLUMN seen DATETIMEOFFSET(6);
ALTER TABLE events ADD sent__sqlrewrite_new DATETIME2(6);
EXEC (N'UPDATE events SET sent__sqlrewrite_new = CAST(SWITCHOFFSET(sent, ''+00:00'') AS DATETIME2(6))');
ALTER TABLE events DROP COLUMN sent;
EXEC sp_rename 'events.sent__sqlrewrite_new', 'sent', 'COLUMN';
ALTER TABLE events ADD ratio__sqlrewrite_new NVARCHAR(MAX);
EXEC (N'UPDATE events SET ratio__sqlrewrite_new = CAST(CONVERT(VARCHAR(30), ratio, 3) AS NVARCHAR(MAX))');
ALTER TABLE events DROP COLUMN ratio;
EXEC sp_rename 'events.ratio__sqlrewrite_new', 'ratio', 'COLUMN';
COMMIT;
-- note: events: retype seen: in_place, assumes_utc, rewrites_table, locks_table
-- note: events: retype sent: copy, assumes_utc, rewrites_table, locks_table
-- note: events: retype ratio: copy, rewrites_table, locks_table
