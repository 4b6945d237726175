CREATE TABLE readings (code TEXT, level DECIMAL(10, 2), total BIGINT);
-- new
CREATE TABLE readings (code INT, level DECIMAL(10, 4), total INT);

-- ==== athena
ALTER TABLE `readings` ADD COLUMNS (`code__sqlrewrite_new` INT);
UPDATE readings SET code__sqlrewrite_new = TRY_CAST(code AS INTEGER);
ALTER TABLE `readings` DROP COLUMN `code`;
ALTER TABLE `readings` CHANGE COLUMN `code__sqlrewrite_new` `code` INT;
ALTER TABLE `readings` ADD COLUMNS (`level__sqlrewrite_new` DECIMAL(10, 4));
UPDATE readings SET level__sqlrewrite_new = TRY_CAST(level AS DECIMAL(10, 4));
ALTER TABLE `readings` DROP COLUMN `level`;
ALTER TABLE `readings` CHANGE COLUMN `level__sqlrewrite_new` `level` DECIMAL(10, 4);
ALTER TABLE `readings` ADD COLUMNS (`total__sqlrewrite_new` INT);
UPDATE readings SET total__sqlrewrite_new = TRY_CAST(total AS INTEGER);
ALTER TABLE `readings` DROP COLUMN `total`;
ALTER TABLE `readings` CHANGE COLUMN `total__sqlrewrite_new` `total` INT;
-- note: readings: retype code: copy, rewrites_table, not_atomic
-- note: readings: retype level: copy, rewrites_table, not_atomic
-- note: readings: retype total: copy, rewrites_table, not_atomic
-- note: readings: run these with a client that stops at the first error

-- ==== bigquery
ALTER TABLE readings ADD COLUMN code__sqlrewrite_new INT64;
UPDATE readings SET code__sqlrewrite_new = SAFE_CAST(code AS INT64) WHERE TRUE;
ALTER TABLE readings DROP COLUMN code;
ALTER TABLE readings RENAME COLUMN code__sqlrewrite_new TO code;
ALTER TABLE readings ADD COLUMN level__sqlrewrite_new NUMERIC(10, 4);
UPDATE readings SET level__sqlrewrite_new = CASE WHEN level BETWEEN -999999.9999 AND 999999.9999 THEN CAST(level AS NUMERIC) END WHERE TRUE;
ALTER TABLE readings DROP COLUMN level;
ALTER TABLE readings RENAME COLUMN level__sqlrewrite_new TO level;
-- note: readings: retype code: copy, rewrites_table, not_atomic
-- note: readings: retype level: copy, rewrites_table, not_atomic
-- note: readings: run these with a client that stops at the first error

-- ==== clickhouse
DROP TABLE IF EXISTS readings__sqlrewrite_new;
CREATE TABLE readings__sqlrewrite_new AS readings;
ALTER TABLE readings__sqlrewrite_new DROP COLUMN code;
ALTER TABLE readings__sqlrewrite_new ADD COLUMN code Nullable(Int32);
ALTER TABLE readings__sqlrewrite_new DROP COLUMN level;
ALTER TABLE readings__sqlrewrite_new ADD COLUMN level Nullable(Decimal(10, 4));
ALTER TABLE readings__sqlrewrite_new DROP COLUMN total;
ALTER TABLE readings__sqlrewrite_new ADD COLUMN total Nullable(Int32);
INSERT INTO readings__sqlrewrite_new (code, level, total) SELECT CASE WHEN toInt256OrNull(code) BETWEEN toDecimal256('-2147483648', 0) AND toDecimal256('2147483647', 0) THEN CAST(toInt256OrNull(code) AS Nullable(Int32)) END, CASE WHEN level BETWEEN toDecimal256('-999999.9999', 4) AND toDecimal256('999999.9999', 4) THEN CAST(level AS Nullable(Decimal(10, 4))) END, CASE WHEN total BETWEEN toDecimal256('-2147483648', 0) AND toDecimal256('2147483647', 0) THEN CAST(total AS Nullable(Int32)) END FROM readings;
EXCHANGE TABLES readings AND readings__sqlrewrite_new;
DROP TABLE readings__sqlrewrite_new;
-- note: readings: retype code: rebuild, rewrites_table, not_atomic
-- note: readings: retype level: rebuild, rewrites_table, not_atomic
-- note: readings: retype total: rebuild, rewrites_table, not_atomic
-- note: readings: run these with a client that stops at the first error

-- ==== databricks
ALTER TABLE readings ADD COLUMNS (code__sqlrewrite_new INT);
UPDATE readings SET code__sqlrewrite_new = TRY_CAST(code AS INT);
ALTER TABLE readings SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name');
ALTER TABLE readings DROP COLUMN code;
ALTER TABLE readings RENAME COLUMN code__sqlrewrite_new TO code;
ALTER TABLE readings ADD COLUMNS (level__sqlrewrite_new DECIMAL(10, 4));
UPDATE readings SET level__sqlrewrite_new = TRY_CAST(level AS DECIMAL(10, 4));
ALTER TABLE readings DROP COLUMN level;
ALTER TABLE readings RENAME COLUMN level__sqlrewrite_new TO level;
ALTER TABLE readings ADD COLUMNS (total__sqlrewrite_new INT);
UPDATE readings SET total__sqlrewrite_new = TRY_CAST(total AS INT);
ALTER TABLE readings DROP COLUMN total;
ALTER TABLE readings RENAME COLUMN total__sqlrewrite_new TO total;
-- note: readings: retype code: copy, rewrites_table, not_atomic
-- note: readings: retype level: copy, rewrites_table, not_atomic
-- note: readings: retype total: copy, rewrites_table, not_atomic
-- note: readings: run these with a client that stops at the first error

-- ==== duckdb
BEGIN;
ALTER TABLE readings ALTER COLUMN code TYPE INTEGER USING TRY_CAST(code AS INTEGER);
ALTER TABLE readings ALTER COLUMN level TYPE DECIMAL(10, 4) USING TRY_CAST(CAST(level AS VARCHAR) AS DECIMAL(10, 4));
ALTER TABLE readings ALTER COLUMN total TYPE INTEGER USING TRY_CAST(total AS INTEGER);
COMMIT;
-- note: readings: retype code: in_place, rewrites_table
-- note: readings: retype level: in_place, rewrites_table
-- note: readings: retype total: in_place, rewrites_table

-- ==== fabric
BEGIN TRANSACTION;
IF @@TRANCOUNT > 0 ALTER TABLE readings ADD code__sqlrewrite_new INT;
IF @@TRANCOUNT > 0 EXEC (N'UPDATE readings SET code__sqlrewrite_new = TRY_CAST(NULLIF(code, '''') AS INT)');
IF @@TRANCOUNT > 0 ALTER TABLE readings DROP COLUMN code;
IF @@TRANCOUNT > 0 EXEC sp_rename 'readings.code__sqlrewrite_new', 'code', 'COLUMN';
IF @@TRANCOUNT > 0 ALTER TABLE readings ADD level__sqlrewrite_new DECIMAL(10, 4);
IF @@TRANCOUNT > 0 EXEC (N'UPDATE readings SET level__sqlrewrite_new = TRY_CAST(level AS DECIMAL(10, 4))');
IF @@TRANCOUNT > 0 ALTER TABLE readings DROP COLUMN level;
IF @@TRANCOUNT > 0 EXEC sp_rename 'readings.level__sqlrewrite_new', 'level', 'COLUMN';
IF @@TRANCOUNT > 0 ALTER TABLE readings ADD total__sqlrewrite_new INT;
IF @@TRANCOUNT > 0 EXEC (N'UPDATE readings SET total__sqlrewrite_new = TRY_CAST(total AS INT)');
IF @@TRANCOUNT > 0 ALTER TABLE readings DROP COLUMN total;
IF @@TRANCOUNT > 0 EXEC sp_rename 'readings.total__sqlrewrite_new', 'total', 'COLUMN';
COMMIT;
-- note: readings: retype code: copy, rewrites_table, locks_table
-- note: readings: retype level: copy, rewrites_table, locks_table
-- note: readings: retype total: copy, rewrites_table, locks_table

-- ==== mysql
SET @sql_rewrite_mode = @@sql_mode, sql_mode = 'NO_ZERO_DATE,NO_ZERO_IN_DATE';
ALTER TABLE readings ADD COLUMN code__sqlrewrite_new INT;
UPDATE readings SET code__sqlrewrite_new = CASE WHEN CASE WHEN code REGEXP '^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]{1,2})? *$' THEN CAST(TRIM(code) AS DECIMAL(65, 25)) END BETWEEN -2147483648 AND 2147483647 THEN CAST(CASE WHEN code REGEXP '^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]{1,2})? *$' THEN CAST(TRIM(code) AS DECIMAL(65, 25)) END AS SIGNED) END;
ALTER TABLE readings DROP COLUMN code, CHANGE COLUMN code__sqlrewrite_new code INT;
ALTER TABLE readings ADD COLUMN level__sqlrewrite_new DECIMAL(10, 4);
UPDATE readings SET level__sqlrewrite_new = CASE WHEN level BETWEEN -999999.9999 AND 999999.9999 THEN CAST(level AS DECIMAL(10, 4)) END;
ALTER TABLE readings DROP COLUMN level, CHANGE COLUMN level__sqlrewrite_new level DECIMAL(10, 4);
ALTER TABLE readings ADD COLUMN total__sqlrewrite_new INT;
UPDATE readings SET total__sqlrewrite_new = CASE WHEN total BETWEEN -2147483648 AND 2147483647 THEN CAST(total AS SIGNED) END;
ALTER TABLE readings DROP COLUMN total, CHANGE COLUMN total__sqlrewrite_new total INT;
SET sql_mode = @sql_rewrite_mode;
-- note: readings: retype code: copy, rewrites_table, locks_table, not_atomic
-- note: readings: retype level: copy, rewrites_table, locks_table, not_atomic
-- note: readings: retype total: copy, rewrites_table, locks_table, not_atomic
-- note: readings: run these with a client that stops at the first error

-- ==== postgres
BEGIN;
SET LOCAL lock_timeout = '3s';
CREATE OR REPLACE FUNCTION pg_temp.try_cast(source anyelement, target text, INOUT result anycompatible) LANGUAGE plpgsql AS 'BEGIN EXECUTE format(''SELECT CAST($1 AS %s)'', target) INTO result USING source; EXCEPTION WHEN data_exception OR check_violation THEN result := NULL; END';
ALTER TABLE readings ALTER COLUMN code TYPE INT USING pg_temp.try_cast(code, 'INT', CAST(NULL AS INT));
ALTER TABLE readings ALTER COLUMN level TYPE DECIMAL(10, 4) USING CASE WHEN level BETWEEN -999999.9999 AND 999999.9999 OR level = 'NaN' THEN CAST(level AS DECIMAL(10, 4)) END;
ALTER TABLE readings ALTER COLUMN total TYPE INT USING CASE WHEN total BETWEEN -2147483648 AND 2147483647 THEN CAST(total AS INT) END;
COMMIT;
-- note: readings: retype code: in_place, rewrites_table, locks_table
-- note: readings: retype level: in_place, rewrites_table, locks_table
-- note: readings: retype total: in_place, rewrites_table, locks_table

-- ==== redshift
BEGIN;
ALTER TABLE readings ADD COLUMN code__sqlrewrite_new INTEGER;
UPDATE readings SET code__sqlrewrite_new = TRY_CAST(code AS INTEGER);
ALTER TABLE readings DROP COLUMN code;
ALTER TABLE readings RENAME COLUMN code__sqlrewrite_new TO code;
ALTER TABLE readings ADD COLUMN level__sqlrewrite_new DECIMAL(10, 4);
UPDATE readings SET level__sqlrewrite_new = CASE WHEN level BETWEEN -999999.9999 AND 999999.9999 THEN CAST(level AS DECIMAL(10, 4)) END;
ALTER TABLE readings DROP COLUMN level;
ALTER TABLE readings RENAME COLUMN level__sqlrewrite_new TO level;
ALTER TABLE readings ADD COLUMN total__sqlrewrite_new INTEGER;
UPDATE readings SET total__sqlrewrite_new = CASE WHEN total BETWEEN -2147483648 AND 2147483647 THEN CAST(total AS INTEGER) END;
ALTER TABLE readings DROP COLUMN total;
ALTER TABLE readings RENAME COLUMN total__sqlrewrite_new TO total;
COMMIT;
-- note: readings: retype code: copy, rewrites_table, locks_table
-- note: readings: retype level: copy, rewrites_table, locks_table
-- note: readings: retype total: copy, rewrites_table, locks_table

-- ==== risingwave
DROP TABLE IF EXISTS readings__sqlrewrite_new;
CREATE TABLE readings__sqlrewrite_new (
  code INT,
  level DECIMAL,
  total INT
);
INSERT INTO readings__sqlrewrite_new (code, level, total) SELECT CASE WHEN CAST(code AS INT) BETWEEN -2147483648 AND 2147483647 THEN CAST(CAST(code AS INT) AS INT) END, level, CASE WHEN total BETWEEN -2147483648 AND 2147483647 THEN CAST(total AS INT) END FROM readings;
FLUSH;
ALTER TABLE readings SWAP WITH readings__sqlrewrite_new;
DROP TABLE readings__sqlrewrite_new;
-- note: readings: retype code: rebuild, rewrites_table, not_atomic
-- note: readings: retype total: rebuild, rewrites_table, not_atomic
-- note: readings: run these with a client that stops at the first error

-- ==== snowflake
ALTER TABLE readings ADD COLUMN CODE__SQLREWRITE_NEW NUMBER(38, 0);
UPDATE readings SET CODE__SQLREWRITE_NEW = TRY_CAST(code AS NUMBER(38, 0));
ALTER TABLE readings DROP COLUMN code;
ALTER TABLE readings RENAME COLUMN CODE__SQLREWRITE_NEW TO code;
ALTER TABLE readings ADD COLUMN LEVEL__SQLREWRITE_NEW NUMBER(10, 4);
UPDATE readings SET LEVEL__SQLREWRITE_NEW = CASE WHEN level BETWEEN -999999.9999 AND 999999.9999 THEN CAST(level AS NUMBER(10, 4)) END;
ALTER TABLE readings DROP COLUMN level;
ALTER TABLE readings RENAME COLUMN LEVEL__SQLREWRITE_NEW TO level;
-- note: readings: retype code: copy, rewrites_table, not_atomic
-- note: readings: retype level: copy, rewrites_table, not_atomic
-- note: readings: run these with a client that stops at the first error

-- ==== spark
DROP TABLE IF EXISTS readings__sqlrewrite_new;
CREATE TABLE readings__sqlrewrite_new (
  code INT,
  level DECIMAL(10, 4),
  total INT
);
INSERT INTO readings__sqlrewrite_new (code, level, total) SELECT TRY_CAST(code AS INT), TRY_CAST(level AS DECIMAL(10, 4)), TRY_CAST(total AS INT) FROM readings;
ALTER TABLE readings RENAME TO readings__sqlrewrite_old;
ALTER TABLE readings__sqlrewrite_new RENAME TO readings;
DROP TABLE readings__sqlrewrite_old;
-- note: readings: retype code: rebuild, rewrites_table, not_atomic
-- note: readings: retype level: rebuild, rewrites_table, not_atomic
-- note: readings: retype total: rebuild, rewrites_table, not_atomic
-- note: readings: run these with a client that stops at the first error

-- ==== sqlite
BEGIN;
PRAGMA legacy_alter_table = ON;
ALTER TABLE readings RENAME TO readings__sqlrewrite_old;
PRAGMA legacy_alter_table = OFF;
CREATE TABLE readings (
  code INTEGER,
  level NUMERIC,
  total INTEGER
);
INSERT INTO readings (code, level, total) SELECT CASE WHEN CASE WHEN CAST(code AS NUMERIC) = code THEN CAST(code AS NUMERIC) END BETWEEN -9223372036854775808 AND 9223372036854775807 THEN CAST(CASE WHEN CAST(code AS NUMERIC) = code THEN CAST(code AS NUMERIC) END AS INTEGER) END, level, total FROM readings__sqlrewrite_old;
CREATE TEMPORARY TABLE readings__sqlrewrite_check (
  copied_whole_and_unreferenced INTEGER NOT NULL
);
INSERT OR ROLLBACK INTO readings__sqlrewrite_check SELECT NULLIF(CHANGES() = (SELECT COUNT(*) FROM readings__sqlrewrite_old) AND (SELECT COUNT(*) FROM pragma_table_xinfo('readings__sqlrewrite_old')) = 3 AND NOT EXISTS (SELECT 1 FROM sqlite_master AS m, pragma_foreign_key_list(m.name) AS k WHERE k."table" = 'readings__sqlrewrite_old'), 0);
DROP TABLE readings__sqlrewrite_check;
DROP TABLE readings__sqlrewrite_old;
COMMIT;
-- note: readings: retype code: rebuild, rewrites_table, locks_table

-- ==== trino
ALTER TABLE readings ADD COLUMN code__sqlrewrite_new INTEGER;
UPDATE readings SET code__sqlrewrite_new = TRY_CAST(code AS INTEGER);
ALTER TABLE readings DROP COLUMN code;
ALTER TABLE readings RENAME COLUMN code__sqlrewrite_new TO code;
ALTER TABLE readings ADD COLUMN level__sqlrewrite_new DECIMAL(10, 4);
UPDATE readings SET level__sqlrewrite_new = TRY_CAST(level AS DECIMAL(10, 4));
ALTER TABLE readings DROP COLUMN level;
ALTER TABLE readings RENAME COLUMN level__sqlrewrite_new TO level;
ALTER TABLE readings ADD COLUMN total__sqlrewrite_new INTEGER;
UPDATE readings SET total__sqlrewrite_new = TRY_CAST(total AS INTEGER);
ALTER TABLE readings DROP COLUMN total;
ALTER TABLE readings RENAME COLUMN total__sqlrewrite_new TO total;
-- note: readings: retype code: copy, rewrites_table, not_atomic
-- note: readings: retype level: copy, rewrites_table, not_atomic
-- note: readings: retype total: copy, rewrites_table, not_atomic
-- note: readings: run these with a client that stops at the first error

-- ==== tsql
SET XACT_ABORT ON;
BEGIN TRANSACTION;
ALTER TABLE readings ADD code__sqlrewrite_new INT;
EXEC (N'UPDATE readings SET code__sqlrewrite_new = TRY_CAST(NULLIF(code, '''') AS INT)');
ALTER TABLE readings DROP COLUMN code;
EXEC sp_rename 'readings.code__sqlrewrite_new', 'code', 'COLUMN';
ALTER TABLE readings ADD level__sqlrewrite_new DECIMAL(10, 4);
EXEC (N'UPDATE readings SET level__sqlrewrite_new = TRY_CAST(level AS DECIMAL(10, 4))');
ALTER TABLE readings DROP COLUMN level;
EXEC sp_rename 'readings.level__sqlrewrite_new', 'level', 'COLUMN';
ALTER TABLE readings ADD total__sqlrewrite_new INT;
EXEC (N'UPDATE readings SET total__sqlrewrite_new = TRY_CAST(total AS INT)');
ALTER TABLE readings DROP COLUMN total;
EXEC sp_rename 'readings.total__sqlrewrite_new', 'total', 'COLUMN';
COMMIT;
-- note: readings: retype code: copy, rewrites_table, locks_table
-- note: readings: retype level: copy, rewrites_table, locks_table
-- note: readings: retype total: copy, rewrites_table, locks_table
