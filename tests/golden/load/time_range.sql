MODEL (name shop.daily, kind INCREMENTAL_BY_TIME_RANGE (time_column sold_on), partitioned_by sold_on, clustered_by id);
SELECT id, sold_on::DATE FROM shop.orders

-- ==== athena
-- shop.daily (INCREMENTAL_BY_TIME_RANGE)
CREATE SCHEMA IF NOT EXISTS `shop`;
SELECT
  CASE
    WHEN COUNT(*) > 0 THEN FAIL(
      'load of daily refused: the batch has no rows for a unit of time that has some and the load would empty it'
    )
  END
FROM (
  SELECT
    SUBSTRING(CAST(sold_on AS VARCHAR), 1, 10) AS unit,
    COUNT(*) AS stored_rows
  FROM shop.daily
  WHERE
    sold_on >= CAST('2024-01-01' AS DATE)
    AND sold_on < CAST('2024-02-01' AS DATE)
    AND SUBSTRING(CAST(sold_on AS VARCHAR), 1, 10) NOT IN (
      SELECT SUBSTRING(CAST(sold_on AS VARCHAR), 1, 10)
      FROM (
        SELECT
          id,
          sold_on
        FROM (SELECT id, CAST(sold_on AS DATE) AS sold_on FROM shop.orders) AS batch
        WHERE sold_on >= CAST('2024-01-01' AS DATE) AND sold_on < CAST('2024-02-01' AS DATE)
      ) AS batch
    )
  GROUP BY SUBSTRING(CAST(sold_on AS VARCHAR), 1, 10)
  ORDER BY 1
  LIMIT 5
) AS offenders;
MERGE INTO shop.daily AS target
USING (
  SELECT
    0 AS removes,
    id,
    sold_on,
    NULL AS part_1
  FROM (
    SELECT
      id,
      sold_on
    FROM (SELECT id, CAST(sold_on AS DATE) AS sold_on FROM shop.orders) AS batch
    WHERE sold_on >= CAST('2024-01-01' AS DATE) AND sold_on < CAST('2024-02-01' AS DATE)
  ) AS batch
  UNION ALL
  SELECT
    1,
    NULL,
    NULL,
    part_1
  FROM (
    SELECT DISTINCT batch.sold_on AS part_1
    FROM shop.daily AS batch
    WHERE sold_on >= CAST('2024-01-01' AS DATE) AND sold_on < CAST('2024-02-01' AS DATE)
  ) AS marks
) AS source
ON source.removes = 1 AND target.sold_on IS NOT DISTINCT FROM source.part_1
WHEN MATCHED THEN DELETE
WHEN NOT MATCHED AND source.removes = 0 THEN INSERT (id, sold_on)
  VALUES (source.id, source.sold_on);
<stdin>:1:1: warning: create shop.daily before its first load: an Iceberg table needs a LOCATION

-- ==== bigquery
-- shop.daily (INCREMENTAL_BY_TIME_RANGE)
CREATE SCHEMA IF NOT EXISTS shop;
CREATE OR REPLACE TEMPORARY TABLE sql_rewrite_batch AS
SELECT
  id,
  sold_on
FROM (SELECT id, CAST(sold_on AS DATE) AS sold_on FROM shop.orders) AS batch
WHERE sold_on >= CAST('2024-01-01' AS DATE) AND sold_on < CAST('2024-02-01' AS DATE);
CREATE TABLE IF NOT EXISTS shop.daily PARTITION BY sold_on CLUSTER BY id AS
SELECT
  id,
  sold_on
FROM sql_rewrite_batch
WHERE 1 = 0;
CREATE OR REPLACE TEMPORARY TABLE sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.sold_on AS stored_2,
  batch.sold_on AS given_2
FROM shop.daily AS target
CROSS JOIN (SELECT id, sold_on FROM sql_rewrite_batch) AS batch
WHERE 1 = 0;
INSERT INTO sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.sold_on,
  batch.sold_on
FROM (SELECT id, sold_on FROM sql_rewrite_batch) AS batch;
SELECT
  IF(
    COUNT(*) > 0,
    ERROR('load of daily refused: a column of the table would round or cut a value'),
    NULL
  )
FROM (
  SELECT DISTINCT column_name
  FROM (
    SELECT
      CASE
        WHEN REGEXP_REPLACE(TO_JSON_STRING(stored_1), '^null$', '[]') IS DISTINCT FROM REGEXP_REPLACE(
            TO_JSON_STRING(given_1),
            '^null$',
            '[]'
          ) THEN 'id'
        WHEN stored_2 IS DISTINCT FROM given_2 THEN 'sold_on'
      END AS column_name
    FROM sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
  LIMIT 5
) AS offenders;
SELECT
  IF(
    COUNT(*) > 0,
    ERROR(
      'load of daily refused: the batch has no rows for a unit of time that has some and the load would empty it'
    ),
    NULL
  )
FROM (
  SELECT
    SUBSTRING(CAST(sold_on AS STRING), 1, 10) AS unit,
    COUNT(*) AS stored_rows
  FROM shop.daily
  WHERE
    sold_on >= CAST('2024-01-01' AS DATE)
    AND sold_on < CAST('2024-02-01' AS DATE)
    AND SUBSTRING(CAST(sold_on AS STRING), 1, 10) NOT IN (
      SELECT SUBSTRING(CAST(sold_on AS STRING), 1, 10)
      FROM sql_rewrite_batch AS batch
    )
  GROUP BY SUBSTRING(CAST(sold_on AS STRING), 1, 10)
  ORDER BY 1
  LIMIT 5
) AS offenders;
BEGIN TRANSACTION;
DELETE FROM shop.daily
WHERE sold_on >= CAST('2024-01-01' AS DATE) AND sold_on < CAST('2024-02-01' AS DATE);
INSERT INTO shop.daily (id, sold_on)
SELECT
  id,
  sold_on
FROM sql_rewrite_batch AS batch;
COMMIT;
DROP TABLE IF EXISTS sql_rewrite_tried;
DROP TABLE IF EXISTS sql_rewrite_batch;

-- ==== clickhouse
-- shop.daily (INCREMENTAL_BY_TIME_RANGE)
CREATE DATABASE IF NOT EXISTS shop;
SELECT
  throwIf(
    count(*) > 0,
    'load of daily refused: the table holds a history that this load would replace'
  )
FROM (
  SELECT *
  FROM (
    SELECT column_name
    FROM (
      SELECT name AS column_name
      FROM system.columns
      WHERE database = COALESCE('shop', currentDatabase()) AND table = 'daily'
    ) AS listed
    WHERE LOWER(column_name) LIKE '%valid_to' AND LOWER(column_name) NOT IN ('id', 'sold_on')
    LIMIT 5
  ) AS result
  SETTINGS join_use_nulls = 1, prefer_column_name_to_alias = 1
) AS offenders;
DROP TABLE IF EXISTS shop.daily__sql_rewrite_batch;
CREATE TABLE shop.daily__sql_rewrite_batch ENGINE = MergeTree ORDER BY tuple() AS
SELECT
  id,
  sold_on
FROM (SELECT id, CAST(sold_on AS Nullable(Date32)) AS sold_on FROM shop.orders) AS batch
WHERE sold_on >= CAST('2024-01-01' AS DATE) AND sold_on < CAST('2024-02-01' AS DATE);
CREATE TABLE IF NOT EXISTS shop.daily ENGINE = MergeTree ORDER BY tuple() AS
SELECT
  id,
  sold_on
FROM shop.daily__sql_rewrite_batch
WHERE 1 = 0;
DROP TABLE IF EXISTS shop.daily__sql_rewrite_tried;
CREATE TABLE shop.daily__sql_rewrite_tried ENGINE = MergeTree ORDER BY tuple() AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.sold_on AS stored_2,
  batch.sold_on AS given_2
FROM shop.daily AS target
CROSS JOIN (SELECT id, sold_on FROM shop.daily__sql_rewrite_batch) AS batch
WHERE 1 = 0;
INSERT INTO shop.daily__sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.sold_on,
  batch.sold_on
FROM (SELECT id, sold_on FROM shop.daily__sql_rewrite_batch) AS batch;
SELECT
  throwIf(count(*) > 0, 'load of daily refused: a column of the table would round or cut a value')
FROM (
  SELECT *
  FROM (
    SELECT DISTINCT column_name
    FROM (
      SELECT
        CASE
          WHEN NOT (toString(stored_1) <=> toString(given_1)) THEN 'id'
          WHEN NOT (stored_2 <=> given_2) THEN 'sold_on'
        END AS column_name
      FROM shop.daily__sql_rewrite_tried
    ) AS compared
    WHERE column_name IS NOT NULL
    LIMIT 5
  ) AS result
  SETTINGS join_use_nulls = 1, prefer_column_name_to_alias = 1
) AS offenders;
SELECT
  throwIf(
    count(*) > 0,
    'load of daily refused: the batch has no rows for a unit of time that has some and the load would empty it'
  )
FROM (
  SELECT *
  FROM (
    SELECT
      SUBSTRING(toString(sold_on), 1, 10) AS unit,
      COUNT(*) AS stored_rows
    FROM shop.daily
    WHERE
      sold_on >= CAST('2024-01-01' AS DATE)
      AND sold_on < CAST('2024-02-01' AS DATE)
      AND SUBSTRING(toString(sold_on), 1, 10) NOT IN (
        SELECT SUBSTRING(toString(sold_on), 1, 10)
        FROM shop.daily__sql_rewrite_batch AS batch
      )
    GROUP BY SUBSTRING(toString(sold_on), 1, 10)
    ORDER BY 1
    LIMIT 5
  ) AS result
  SETTINGS join_use_nulls = 1, prefer_column_name_to_alias = 1
) AS offenders;
SELECT
  throwIf(count(*) > 0, 'load of daily refused: the table has a column that a rebuild would drop')
FROM (
  SELECT *
  FROM (
    SELECT stored_columns
    FROM (
      SELECT COUNT(*) AS stored_columns
      FROM (
        SELECT name AS column_name
        FROM system.columns
        WHERE database = COALESCE('shop', currentDatabase()) AND table = 'daily'
      ) AS listed
    ) AS counted
    WHERE stored_columns > 2
    LIMIT 5
  ) AS result
  SETTINGS join_use_nulls = 1, prefer_column_name_to_alias = 1
) AS offenders;
DROP TABLE IF EXISTS shop.daily__sql_rewrite_next;
CREATE TABLE shop.daily__sql_rewrite_next AS shop.daily;
INSERT INTO shop.daily__sql_rewrite_next (id, sold_on)
SELECT *
FROM (
  SELECT
    target.id AS id,
    target.sold_on AS sold_on
  FROM shop.daily AS target
  WHERE
    CASE
      WHEN sold_on >= CAST('2024-01-01' AS DATE) AND sold_on < CAST('2024-02-01' AS DATE) THEN 1
      ELSE 0
    END = 0
  UNION ALL
  SELECT
    id,
    sold_on
  FROM shop.daily__sql_rewrite_batch AS batch
) AS result
SETTINGS join_use_nulls = 1, prefer_column_name_to_alias = 1;
EXCHANGE TABLES shop.daily__sql_rewrite_next AND shop.daily;
DROP TABLE IF EXISTS shop.daily__sql_rewrite_next;
DROP TABLE IF EXISTS shop.daily__sql_rewrite_tried;
DROP TABLE IF EXISTS shop.daily__sql_rewrite_batch;

-- ==== databricks
-- shop.daily (INCREMENTAL_BY_TIME_RANGE)
CREATE SCHEMA IF NOT EXISTS shop;
DROP TABLE IF EXISTS shop.daily__sql_rewrite_batch;
CREATE TABLE shop.daily__sql_rewrite_batch AS
SELECT
  id,
  sold_on
FROM (SELECT id, CAST(sold_on AS DATE) AS sold_on FROM shop.orders) AS batch
WHERE sold_on >= CAST('2024-01-01' AS DATE) AND sold_on < CAST('2024-02-01' AS DATE);
CREATE TABLE IF NOT EXISTS shop.daily PARTITIONED BY ( sold_on ) AS
SELECT
  id,
  sold_on
FROM shop.daily__sql_rewrite_batch
WHERE 1 = 0;
DROP TABLE IF EXISTS shop.daily__sql_rewrite_tried;
CREATE TABLE shop.daily__sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.sold_on AS stored_2,
  batch.sold_on AS given_2
FROM shop.daily AS target
CROSS JOIN (SELECT id, sold_on FROM shop.daily__sql_rewrite_batch) AS batch
WHERE 1 = 0;
INSERT INTO shop.daily__sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.sold_on,
  batch.sold_on
FROM (SELECT id, sold_on FROM shop.daily__sql_rewrite_batch) AS batch;
SELECT
  CASE
    WHEN COUNT(*) > 0 THEN RAISE_ERROR(
      'load of daily refused: a column of the table would round or cut a value'
    )
  END
FROM (
  SELECT DISTINCT column_name
  FROM (
    SELECT
      CASE
        WHEN NOT (stored_1 <=> given_1) THEN 'id'
        WHEN NOT (stored_2 <=> given_2) THEN 'sold_on'
      END AS column_name
    FROM shop.daily__sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
  LIMIT 5
) AS offenders;
SELECT
  CASE
    WHEN COUNT(*) > 0 THEN RAISE_ERROR(
      'load of daily refused: the batch has no rows for a unit of time that has some and the load would empty it'
    )
  END
FROM (
  SELECT
    SUBSTRING(CAST(sold_on AS STRING), 1, 10) AS unit,
    COUNT(*) AS stored_rows
  FROM shop.daily
  WHERE
    sold_on >= CAST('2024-01-01' AS DATE)
    AND sold_on < CAST('2024-02-01' AS DATE)
    AND SUBSTRING(CAST(sold_on AS STRING), 1, 10) NOT IN (
      SELECT SUBSTRING(CAST(sold_on AS STRING), 1, 10)
      FROM shop.daily__sql_rewrite_batch AS batch
    )
  GROUP BY SUBSTRING(CAST(sold_on AS STRING), 1, 10)
  ORDER BY 1
  LIMIT 5
) AS offenders;
DROP TABLE IF EXISTS shop.daily__sql_rewrite_parts;
CREATE TABLE shop.daily__sql_rewrite_parts AS
SELECT DISTINCT batch.sold_on AS part_1
FROM shop.daily AS batch
WHERE sold_on >= CAST('2024-01-01' AS DATE) AND sold_on < CAST('2024-02-01' AS DATE);
MERGE INTO shop.daily AS target
USING (
  SELECT
    0 AS removes,
    id,
    sold_on,
    NULL AS part_1
  FROM shop.daily__sql_rewrite_batch AS batch
  UNION ALL
  SELECT
    1,
    NULL,
    NULL,
    part_1
  FROM shop.daily__sql_rewrite_parts AS marks
) AS source
ON source.removes = 1 AND target.sold_on <=> source.part_1
WHEN MATCHED THEN DELETE
WHEN NOT MATCHED AND source.removes = 0 THEN INSERT (id, sold_on)
  VALUES (source.id, source.sold_on);
DROP TABLE IF EXISTS shop.daily__sql_rewrite_parts;
DROP TABLE IF EXISTS shop.daily__sql_rewrite_tried;
DROP TABLE IF EXISTS shop.daily__sql_rewrite_batch;

-- ==== duckdb
-- shop.daily (INCREMENTAL_BY_TIME_RANGE)
BEGIN;
CREATE SCHEMA IF NOT EXISTS shop;
SELECT
  ERROR(
    CASE
      WHEN COUNT(*) > 0 THEN 'load of daily refused: the table holds a history that this load would replace'
    END
  )
FROM (
  SELECT column_name
  FROM (
    SELECT column_name
    FROM DUCKDB_COLUMNS()
    WHERE
      LOWER(table_name) = LOWER('daily')
      AND (
        LOWER(schema_name) = LOWER(COALESCE('shop', CURRENT_SCHEMA()))
        AND LOWER(database_name) = LOWER(COALESCE(NULL, CURRENT_DATABASE()))
        OR schema_name = 'main' AND LOWER(database_name) = LOWER('shop')
      )
  ) AS listed
  WHERE LOWER(column_name) LIKE '%valid_to' AND LOWER(column_name) NOT IN ('id', 'sold_on')
  LIMIT 5
) AS offenders;
CREATE TEMPORARY TABLE sql_rewrite_batch AS
SELECT
  id,
  sold_on
FROM (SELECT id, sold_on::DATE AS sold_on FROM shop.orders) AS batch
WHERE sold_on >= CAST('2024-01-01' AS DATE) AND sold_on < CAST('2024-02-01' AS DATE);
CREATE TABLE IF NOT EXISTS shop.daily AS
SELECT
  id,
  sold_on
FROM sql_rewrite_batch
WHERE 1 = 0;
CREATE TABLE shop.daily__sql_rewrite_lock AS
SELECT 1 AS held;
DROP TABLE IF EXISTS shop.daily__sql_rewrite_lock;
CREATE TEMPORARY TABLE sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.sold_on AS stored_2,
  batch.sold_on AS given_2
FROM shop.daily AS target
CROSS JOIN (SELECT id, sold_on FROM sql_rewrite_batch) AS batch
WHERE 1 = 0;
INSERT INTO sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.sold_on,
  batch.sold_on
FROM (SELECT id, sold_on FROM sql_rewrite_batch) AS batch;
SELECT
  ERROR(
    CASE
      WHEN COUNT(*) > 0 THEN 'load of daily refused: a column of the table would round or cut a value'
    END
  )
FROM (
  SELECT DISTINCT column_name
  FROM (
    SELECT
      CASE
        WHEN ROW(CAST_TO_TYPE(stored_1, given_1)) IS DISTINCT FROM ROW(given_1) THEN 'id'
        WHEN ROW(CAST_TO_TYPE(stored_2, given_2)) IS DISTINCT FROM ROW(given_2) THEN 'sold_on'
      END AS column_name
    FROM sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
  LIMIT 5
) AS offenders;
SELECT
  ERROR(
    CASE
      WHEN COUNT(*) > 0 THEN 'load of daily refused: the batch has no rows for a unit of time that has some and the load would empty it'
    END
  )
FROM (
  SELECT
    SUBSTRING(CAST(sold_on AS TEXT), 1, 10) AS unit,
    COUNT(*) AS stored_rows
  FROM shop.daily
  WHERE
    sold_on >= CAST('2024-01-01' AS DATE)
    AND sold_on < CAST('2024-02-01' AS DATE)
    AND SUBSTRING(CAST(sold_on AS TEXT), 1, 10) NOT IN (
      SELECT SUBSTRING(CAST(sold_on AS TEXT), 1, 10)
      FROM sql_rewrite_batch AS batch
    )
  GROUP BY SUBSTRING(CAST(sold_on AS TEXT), 1, 10)
  ORDER BY 1
  LIMIT 5
) AS offenders;
DELETE FROM shop.daily
WHERE sold_on >= CAST('2024-01-01' AS DATE) AND sold_on < CAST('2024-02-01' AS DATE);
INSERT INTO shop.daily (id, sold_on)
SELECT
  id,
  sold_on
FROM sql_rewrite_batch AS batch;
DROP TABLE IF EXISTS sql_rewrite_tried;
DROP TABLE IF EXISTS sql_rewrite_batch;
COMMIT;

-- ==== fabric
-- shop.daily (INCREMENTAL_BY_TIME_RANGE)
BEGIN TRANSACTION;
IF SCHEMA_ID ( 'shop' ) IS NULL EXEC ( 'CREATE SCHEMA shop' );
SELECT *
INTO shop.daily__sql_rewrite_batch
FROM (
  SELECT
    id,
    sold_on
  FROM (SELECT id, CAST(sold_on AS DATE) AS sold_on FROM shop.orders) AS batch
  WHERE sold_on >= CAST('2024-01-01' AS DATE) AND sold_on < CAST('2024-02-01' AS DATE)
) AS result;
IF OBJECT_ID ( 'shop.daily' ) IS NULL SELECT result.*
INTO shop.daily
FROM (SELECT id, sold_on FROM shop.daily__sql_rewrite_batch WHERE 1 = 0) AS result
FULL OUTER JOIN (SELECT 1 AS unused WHERE 1 = 0) AS no_rows ON 1 = 0;
SELECT *
INTO shop.daily__sql_rewrite_tried
FROM (
  SELECT
    target.id AS stored_1,
    batch.id AS given_1,
    target.sold_on AS stored_2,
    batch.sold_on AS given_2
  FROM shop.daily AS target
  CROSS JOIN (SELECT id, sold_on FROM shop.daily__sql_rewrite_batch) AS batch
  WHERE 1 = 0
) AS result;
INSERT INTO shop.daily__sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.sold_on,
  batch.sold_on
FROM (SELECT id, sold_on FROM shop.daily__sql_rewrite_batch) AS batch;
SELECT *
INTO shop.daily__sql_rewrite_passed
FROM (SELECT 1 AS passed WHERE 1 = 0) AS result;
INSERT INTO shop.daily__sql_rewrite_passed
SELECT
  CAST(CONCAT(
    CASE
      WHEN COUNT(*) > 0 THEN 'load of daily refused: a column of the table would round or cut a value'
    END,
    COUNT(*)
  ) AS INT) AS offending_rows
FROM (
  SELECT DISTINCT TOP 5 column_name
  FROM (
    SELECT
      CASE
        WHEN NOT (
            CAST(stored_1 AS VARBINARY(MAX)) = CAST(given_1 AS VARBINARY(MAX))
            AND CAST(stored_1 AS VARBINARY(MAX)) IS NOT NULL
            AND CAST(given_1 AS VARBINARY(MAX)) IS NOT NULL
            OR CAST(stored_1 AS VARBINARY(MAX)) IS NULL AND CAST(given_1 AS VARBINARY(MAX)) IS NULL
          ) THEN 'id'
        WHEN NOT (
            stored_2 = given_2
            AND stored_2 IS NOT NULL
            AND given_2 IS NOT NULL
            OR stored_2 IS NULL AND given_2 IS NULL
          ) THEN 'sold_on'
      END AS column_name
    FROM shop.daily__sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
) AS offenders;
INSERT INTO shop.daily__sql_rewrite_passed
SELECT
  CAST(CONCAT(
    CASE
      WHEN COUNT(*) > 0 THEN 'load of daily refused: the batch has no rows for a unit of time that has some and the load would empty it'
    END,
    COUNT(*)
  ) AS INT) AS offending_rows
FROM (
  SELECT TOP 5
    SUBSTRING(CONVERT(VARCHAR(8000), sold_on, 121), 1, 10) AS unit,
    COUNT(*) AS stored_rows
  FROM shop.daily
  WHERE
    sold_on >= CAST('2024-01-01' AS DATE)
    AND sold_on < CAST('2024-02-01' AS DATE)
    AND SUBSTRING(CONVERT(VARCHAR(8000), sold_on, 121), 1, 10) NOT IN (
      SELECT SUBSTRING(CONVERT(VARCHAR(8000), sold_on, 121), 1, 10)
      FROM shop.daily__sql_rewrite_batch AS batch
    )
  GROUP BY SUBSTRING(CONVERT(VARCHAR(8000), sold_on, 121), 1, 10)
  ORDER BY 1
) AS offenders;
DELETE FROM shop.daily
WHERE
  sold_on >= CAST('2024-01-01' AS DATE)
  AND sold_on < CAST('2024-02-01' AS DATE)
  AND (
    (SELECT COUNT(*) FROM shop.daily__sql_rewrite_passed) = 2
    AND (SELECT COUNT(*) FROM shop.daily__sql_rewrite_batch) >= 0
  );
INSERT INTO shop.daily (id, sold_on)
SELECT
  id,
  sold_on
FROM shop.daily__sql_rewrite_batch AS batch
WHERE
  (SELECT COUNT(*) FROM shop.daily__sql_rewrite_passed) = 2
  AND (SELECT COUNT(*) FROM shop.daily__sql_rewrite_batch) >= 0;
DROP TABLE IF EXISTS shop.daily__sql_rewrite_passed;
DROP TABLE IF EXISTS shop.daily__sql_rewrite_tried;
DROP TABLE IF EXISTS shop.daily__sql_rewrite_batch;
COMMIT;

-- ==== mysql
-- shop.daily (INCREMENTAL_BY_TIME_RANGE)
SELECT
  IF(IS_USED_LOCK(SHA2('daily', 256)) = CONNECTION_ID(), 1, GET_LOCK(SHA2('daily', 256), 31536000));
CREATE SCHEMA IF NOT EXISTS shop;
SET SQL_MODE = CASE WHEN EXISTS ( SELECT 1 AS is_view
FROM (
  SELECT
    (
      SELECT VIEW_DEFINITION
      FROM information_schema.VIEWS
      WHERE TABLE_SCHEMA = COALESCE('shop', DATABASE()) AND TABLE_NAME = 'daily'
    ) AS view_text
) AS listed
WHERE view_text IS NOT NULL
LIMIT 5 ) THEN 'load of daily refused: it is a view and the script would write to the table behind it' ELSE @@SQL_MODE END;
SET SQL_MODE = CASE WHEN EXISTS ( SELECT column_name
FROM (
  SELECT COLUMN_NAME AS column_name
  FROM information_schema.COLUMNS
  WHERE TABLE_SCHEMA = COALESCE('shop', DATABASE()) AND TABLE_NAME = 'daily'
) AS listed
WHERE LOWER(column_name) LIKE '%valid_to' AND LOWER(column_name) NOT IN ('id', 'sold_on')
LIMIT 5 ) THEN 'load of daily refused: the table holds a history that this load would replace' ELSE @@SQL_MODE END;
DROP TABLE IF EXISTS shop.daily__sql_rewrite_batch;
CREATE TABLE shop.daily__sql_rewrite_batch AS
SELECT
  id,
  sold_on
FROM (SELECT id, CAST(sold_on AS DATE) AS sold_on FROM shop.orders) AS batch
WHERE sold_on >= CAST('2024-01-01' AS DATE) AND sold_on < CAST('2024-02-01' AS DATE);
CREATE TABLE IF NOT EXISTS shop.daily AS
SELECT
  id,
  sold_on
FROM shop.daily__sql_rewrite_batch
WHERE 1 = 0;
DROP TABLE IF EXISTS shop.daily__sql_rewrite_tried;
CREATE TABLE shop.daily__sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.sold_on AS stored_2,
  batch.sold_on AS given_2
FROM shop.daily AS target
CROSS JOIN (SELECT id, sold_on FROM shop.daily__sql_rewrite_batch) AS batch
WHERE 1 = 0;
INSERT INTO shop.daily__sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.sold_on,
  batch.sold_on
FROM (SELECT id, sold_on FROM shop.daily__sql_rewrite_batch) AS batch;
SET SQL_MODE = CASE WHEN EXISTS ( SELECT DISTINCT column_name
FROM (
  SELECT
    CASE
      WHEN CAST(stored_1 AS BINARY) <> CAST(given_1 AS BINARY)
        AND CAST(REGEXP_REPLACE(CAST(stored_1 AS CHAR), '[0 :.]+$', '') AS BINARY) <> CAST(REGEXP_REPLACE(
          CAST(given_1 AS CHAR),
          '[0 :.]+$',
          ''
        ) AS BINARY) THEN 'id'
      WHEN CAST(stored_2 AS BINARY) <> CAST(given_2 AS BINARY)
        AND CAST(REGEXP_REPLACE(CAST(stored_2 AS CHAR), '[0 :.]+$', '') AS BINARY) <> CAST(REGEXP_REPLACE(
          CAST(given_2 AS CHAR),
          '[0 :.]+$',
          ''
        ) AS BINARY) THEN 'sold_on'
    END AS column_name
  FROM shop.daily__sql_rewrite_tried
) AS compared
WHERE column_name IS NOT NULL
LIMIT 5 ) THEN 'load of daily refused: a column of the table would round or cut a value' ELSE @@SQL_MODE END;
SET SQL_MODE = CASE WHEN EXISTS ( SELECT
  SUBSTRING(CAST(sold_on AS CHAR), 1, 10) AS unit,
  COUNT(*) AS stored_rows
FROM shop.daily
WHERE
  sold_on >= CAST('2024-01-01' AS DATE)
  AND sold_on < CAST('2024-02-01' AS DATE)
  AND SUBSTRING(CAST(sold_on AS CHAR), 1, 10) NOT IN (
    SELECT SUBSTRING(CAST(sold_on AS CHAR), 1, 10)
    FROM shop.daily__sql_rewrite_batch AS batch
  )
GROUP BY SUBSTRING(CAST(sold_on AS CHAR), 1, 10)
ORDER BY 1
LIMIT 5 ) THEN 'load of daily refused: the batch has no rows for a unit of time that has some and the load would empty it' ELSE @@SQL_MODE END;
SET SQL_MODE = CASE WHEN EXISTS ( SELECT referencing_table
FROM (
  SELECT TABLE_NAME AS referencing_table
  FROM information_schema.REFERENTIAL_CONSTRAINTS
  WHERE
    UNIQUE_CONSTRAINT_SCHEMA = COALESCE('shop', DATABASE())
    AND REFERENCED_TABLE_NAME = 'daily'
    AND TABLE_NAME <> 'daily'
    AND DELETE_RULE NOT IN ('RESTRICT', 'NO ACTION')
) AS children
WHERE
  EXISTS (
    SELECT 1
    FROM shop.daily
    WHERE sold_on >= CAST('2024-01-01' AS DATE) AND sold_on < CAST('2024-02-01' AS DATE)
  )
LIMIT 5 ) THEN 'load of daily refused: deleting its rows would change another table through a foreign key' ELSE @@SQL_MODE END;
START TRANSACTION;
DELETE FROM shop.daily
WHERE sold_on >= CAST('2024-01-01' AS DATE) AND sold_on < CAST('2024-02-01' AS DATE);
INSERT INTO shop.daily (id, sold_on)
SELECT
  id,
  sold_on
FROM shop.daily__sql_rewrite_batch AS batch;
COMMIT;
DROP TABLE IF EXISTS shop.daily__sql_rewrite_tried;
DROP TABLE IF EXISTS shop.daily__sql_rewrite_batch;
SELECT RELEASE_LOCK(SHA2('daily', 256));

-- ==== postgres
-- shop.daily (INCREMENTAL_BY_TIME_RANGE)
BEGIN ISOLATION LEVEL READ COMMITTED;
SELECT PG_ADVISORY_XACT_LOCK(HASHTEXT('sql-rewrite'), HASHTEXT('daily'));
DO 'BEGIN IF to_regnamespace(''shop'') IS NULL THEN CREATE SCHEMA IF NOT EXISTS shop; END IF; END';
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of daily refused: it is a view and the script would write to the table behind it'
  END AS INT)
FROM (
  SELECT 1 AS is_view
  FROM (SELECT (SELECT PG_GET_VIEWDEF(TO_REGCLASS('shop.daily'))) AS view_text) AS listed
  WHERE view_text IS NOT NULL
  LIMIT 5
) AS offenders;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of daily refused: the table holds a history that this load would replace'
  END AS INT)
FROM (
  SELECT column_name
  FROM (
    SELECT attname AS column_name
    FROM pg_catalog.pg_attribute
    WHERE attrelid = TO_REGCLASS('shop.daily') AND attnum > 0 AND NOT attisdropped
  ) AS listed
  WHERE LOWER(column_name) LIKE '%valid_to' AND LOWER(column_name) NOT IN ('id', 'sold_on')
  LIMIT 5
) AS offenders;
CREATE TEMPORARY TABLE sql_rewrite_batch AS
SELECT
  id,
  sold_on
FROM (SELECT id, CAST(sold_on AS DATE) AS sold_on FROM shop.orders) AS batch
WHERE sold_on >= CAST('2024-01-01' AS DATE) AND sold_on < CAST('2024-02-01' AS DATE);
ANALYZE sql_rewrite_batch;
CREATE TABLE IF NOT EXISTS shop.daily AS
SELECT
  id,
  sold_on
FROM sql_rewrite_batch
WHERE 1 = 0;
LOCK TABLE shop.daily IN SHARE ROW EXCLUSIVE MODE;
CREATE TEMPORARY TABLE sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.sold_on AS stored_2,
  batch.sold_on AS given_2
FROM shop.daily AS target
CROSS JOIN (SELECT id, sold_on FROM sql_rewrite_batch) AS batch
WHERE 1 = 0;
INSERT INTO sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.sold_on,
  batch.sold_on
FROM (SELECT id, sold_on FROM sql_rewrite_batch) AS batch;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of daily refused: a column of the table would round or cut a value'
  END AS INT)
FROM (
  SELECT DISTINCT column_name
  FROM (
    SELECT
      CASE
        WHEN TO_JSONB(stored_1) <> TO_JSONB(given_1)
          AND RTRIM(REGEXP_REPLACE(CAST(stored_1 AS TEXT), '(:[0-9.]+)[+-][0-9:]+$', '\1'), '0 :.') <> RTRIM(
            REGEXP_REPLACE(CAST(given_1 AS TEXT), '(:[0-9.]+)[+-][0-9:]+$', '\1'),
            '0 :.'
          ) THEN 'id'
        WHEN TO_JSONB(stored_2) <> TO_JSONB(given_2)
          AND RTRIM(REGEXP_REPLACE(CAST(stored_2 AS TEXT), '(:[0-9.]+)[+-][0-9:]+$', '\1'), '0 :.') <> RTRIM(
            REGEXP_REPLACE(CAST(given_2 AS TEXT), '(:[0-9.]+)[+-][0-9:]+$', '\1'),
            '0 :.'
          ) THEN 'sold_on'
      END AS column_name
    FROM sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
  LIMIT 5
) AS offenders;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of daily refused: the batch has no rows for a unit of time that has some and the load would empty it'
  END AS INT)
FROM (
  SELECT
    SUBSTRING(CAST(sold_on AS TEXT), 1, 10) AS unit,
    COUNT(*) AS stored_rows
  FROM shop.daily
  WHERE
    sold_on >= CAST('2024-01-01' AS DATE)
    AND sold_on < CAST('2024-02-01' AS DATE)
    AND SUBSTRING(CAST(sold_on AS TEXT), 1, 10) NOT IN (
      SELECT SUBSTRING(CAST(sold_on AS TEXT), 1, 10)
      FROM sql_rewrite_batch AS batch
    )
  GROUP BY SUBSTRING(CAST(sold_on AS TEXT), 1, 10)
  ORDER BY 1
  LIMIT 5
) AS offenders;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of daily refused: deleting its rows would change another table through a foreign key'
  END AS INT)
FROM (
  SELECT referencing_table
  FROM (
    SELECT CAST(CAST(conrelid AS REGCLASS) AS TEXT) AS referencing_table
    FROM pg_catalog.pg_constraint
    WHERE
      contype = 'f'
      AND confdeltype IN ('c', 'n', 'd')
      AND conrelid <> confrelid
      AND (
        confrelid = TO_REGCLASS('shop.daily')
        OR confrelid IN (SELECT relid FROM PG_PARTITION_TREE(TO_REGCLASS('shop.daily')))
      )
  ) AS children
  WHERE
    EXISTS (
      SELECT 1
      FROM shop.daily
      WHERE sold_on >= CAST('2024-01-01' AS DATE) AND sold_on < CAST('2024-02-01' AS DATE)
    )
  LIMIT 5
) AS offenders;
DELETE FROM shop.daily
WHERE sold_on >= CAST('2024-01-01' AS DATE) AND sold_on < CAST('2024-02-01' AS DATE);
INSERT INTO shop.daily (id, sold_on)
SELECT
  id,
  sold_on
FROM sql_rewrite_batch AS batch;
DROP TABLE IF EXISTS sql_rewrite_tried;
DROP TABLE IF EXISTS sql_rewrite_batch;
COMMIT;

-- ==== redshift
-- shop.daily (INCREMENTAL_BY_TIME_RANGE)
BEGIN;
CREATE SCHEMA IF NOT EXISTS shop;
CREATE TEMPORARY TABLE sql_rewrite_batch AS
SELECT
  id,
  sold_on
FROM (SELECT id, CAST(sold_on AS DATE) AS sold_on FROM shop.orders) AS batch
WHERE sold_on >= CAST('2024-01-01' AS DATE) AND sold_on < CAST('2024-02-01' AS DATE);
CREATE TABLE shop.daily__sql_rewrite_shape AS
SELECT
  id,
  sold_on
FROM sql_rewrite_batch
WHERE 1 = 0;
CREATE TABLE IF NOT EXISTS shop.daily ( LIKE shop.daily__sql_rewrite_shape );
DROP TABLE IF EXISTS shop.daily__sql_rewrite_shape;
COMMIT;
BEGIN;
LOCK shop.daily;
CREATE TEMPORARY TABLE sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.sold_on AS stored_2,
  batch.sold_on AS given_2
FROM shop.daily AS target
CROSS JOIN (SELECT id, sold_on FROM sql_rewrite_batch) AS batch
WHERE 1 = 0;
INSERT INTO sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.sold_on,
  batch.sold_on
FROM (SELECT id, sold_on FROM sql_rewrite_batch) AS batch;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of daily refused: a column of the table would round or cut a value'
  END AS INT)
FROM (
  SELECT DISTINCT column_name
  FROM (
    SELECT
      CASE
        WHEN NOT (
            stored_1 = given_1
            AND stored_1 IS NOT NULL
            AND given_1 IS NOT NULL
            OR stored_1 IS NULL AND given_1 IS NULL
          ) THEN 'id'
        WHEN NOT (
            stored_2 = given_2
            AND stored_2 IS NOT NULL
            AND given_2 IS NOT NULL
            OR stored_2 IS NULL AND given_2 IS NULL
          ) THEN 'sold_on'
      END AS column_name
    FROM sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
  LIMIT 5
) AS offenders;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of daily refused: the batch has no rows for a unit of time that has some and the load would empty it'
  END AS INT)
FROM (
  SELECT
    SUBSTRING(CAST(sold_on AS VARCHAR(65535)), 1, 10) AS unit,
    COUNT(*) AS stored_rows
  FROM shop.daily
  WHERE
    sold_on >= CAST('2024-01-01' AS DATE)
    AND sold_on < CAST('2024-02-01' AS DATE)
    AND SUBSTRING(CAST(sold_on AS VARCHAR(65535)), 1, 10) NOT IN (
      SELECT SUBSTRING(CAST(sold_on AS VARCHAR(65535)), 1, 10)
      FROM sql_rewrite_batch AS batch
    )
  GROUP BY SUBSTRING(CAST(sold_on AS VARCHAR(65535)), 1, 10)
  ORDER BY 1
  LIMIT 5
) AS offenders;
DELETE FROM shop.daily
WHERE sold_on >= CAST('2024-01-01' AS DATE) AND sold_on < CAST('2024-02-01' AS DATE);
INSERT INTO shop.daily (id, sold_on)
SELECT
  id,
  sold_on
FROM sql_rewrite_batch AS batch;
DROP TABLE IF EXISTS sql_rewrite_tried;
DROP TABLE IF EXISTS sql_rewrite_batch;
COMMIT;

-- ==== risingwave
-- shop.daily (INCREMENTAL_BY_TIME_RANGE)
CREATE SCHEMA IF NOT EXISTS shop;
DROP TABLE IF EXISTS shop.daily__sql_rewrite_batch;
CREATE TABLE shop.daily__sql_rewrite_batch AS
SELECT
  id,
  sold_on
FROM (SELECT id, CAST(sold_on AS DATE) AS sold_on FROM shop.orders) AS batch
WHERE sold_on >= CAST('2024-01-01' AS DATE) AND sold_on < CAST('2024-02-01' AS DATE);
FLUSH;
CREATE TABLE IF NOT EXISTS shop.daily AS
SELECT
  id,
  sold_on
FROM shop.daily__sql_rewrite_batch
WHERE 1 = 0;
DROP TABLE IF EXISTS shop.daily__sql_rewrite_tried;
CREATE TABLE shop.daily__sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.sold_on AS stored_2,
  batch.sold_on AS given_2
FROM shop.daily AS target
CROSS JOIN (SELECT id, sold_on FROM shop.daily__sql_rewrite_batch) AS batch
WHERE 1 = 0;
FLUSH;
INSERT INTO shop.daily__sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.sold_on,
  batch.sold_on
FROM (SELECT id, sold_on FROM shop.daily__sql_rewrite_batch) AS batch;
FLUSH;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of daily refused: a column of the table would round or cut a value'
  END AS INT)
FROM (
  SELECT DISTINCT column_name
  FROM (
    SELECT
      CASE
        WHEN stored_1 IS DISTINCT FROM given_1 THEN 'id'
        WHEN stored_2 IS DISTINCT FROM given_2 THEN 'sold_on'
      END AS column_name
    FROM shop.daily__sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
  LIMIT 5
) AS offenders;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of daily refused: the batch has no rows for a unit of time that has some and the load would empty it'
  END AS INT)
FROM (
  SELECT
    SUBSTRING(CAST(sold_on AS VARCHAR), 1, 10) AS unit,
    COUNT(*) AS stored_rows
  FROM shop.daily
  WHERE
    sold_on >= CAST('2024-01-01' AS DATE)
    AND sold_on < CAST('2024-02-01' AS DATE)
    AND SUBSTRING(CAST(sold_on AS VARCHAR), 1, 10) NOT IN (
      SELECT SUBSTRING(CAST(sold_on AS VARCHAR), 1, 10)
      FROM shop.daily__sql_rewrite_batch AS batch
    )
  GROUP BY SUBSTRING(CAST(sold_on AS VARCHAR), 1, 10)
  ORDER BY 1
  LIMIT 5
) AS offenders;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of daily refused: the table has a column that a rebuild would drop'
  END AS INT)
FROM (
  SELECT 1 AS extra_column
  FROM (
    SELECT *
    FROM shop.daily
    WHERE 1 = 0
    UNION ALL
    SELECT
      id,
      sold_on
    FROM shop.daily
    WHERE 1 = 0
  ) AS all_columns_are_carried
  LIMIT 5
) AS offenders;
DROP TABLE IF EXISTS shop.daily__sql_rewrite_next;
CREATE TABLE shop.daily__sql_rewrite_next AS
SELECT
  target.id AS id,
  target.sold_on AS sold_on
FROM shop.daily AS target
WHERE
  CASE
    WHEN sold_on >= CAST('2024-01-01' AS DATE) AND sold_on < CAST('2024-02-01' AS DATE) THEN 1
    ELSE 0
  END = 0
UNION ALL
SELECT
  id,
  sold_on
FROM shop.daily__sql_rewrite_batch AS batch;
FLUSH;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of daily refused: a view or index or sink reads the table and would be left with its old rows'
  END AS INT)
FROM (
  SELECT objid
  FROM rw_catalog.rw_depend
  WHERE refobjid = CAST('shop.daily' AS REGCLASS)
  LIMIT 5
) AS offenders;
ALTER TABLE shop.daily__sql_rewrite_next SWAP WITH shop.daily;
FLUSH;
DROP TABLE IF EXISTS shop.daily__sql_rewrite_next;
DROP TABLE IF EXISTS shop.daily__sql_rewrite_tried;
DROP TABLE IF EXISTS shop.daily__sql_rewrite_batch;

-- ==== snowflake
-- shop.daily (INCREMENTAL_BY_TIME_RANGE)
CREATE SCHEMA IF NOT EXISTS shop;
CREATE OR REPLACE TEMPORARY TABLE sql_rewrite_batch AS
SELECT
  id,
  sold_on
FROM (SELECT id, CAST(sold_on AS DATE) AS sold_on FROM shop.orders) AS batch
WHERE sold_on >= CAST('2024-01-01' AS DATE) AND sold_on < CAST('2024-02-01' AS DATE);
CREATE TABLE IF NOT EXISTS shop.daily (
  id,
  sold_on
)
CLUSTER BY ( id ) AS
SELECT
  id,
  sold_on
FROM sql_rewrite_batch
WHERE 1 = 0;
CREATE OR REPLACE TEMPORARY TABLE sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.sold_on AS stored_2,
  batch.sold_on AS given_2
FROM shop.daily AS target
CROSS JOIN (SELECT id, sold_on FROM sql_rewrite_batch) AS batch
WHERE 1 = 0;
INSERT INTO sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.sold_on,
  batch.sold_on
FROM (SELECT id, sold_on FROM sql_rewrite_batch) AS batch;
CREATE OR REPLACE TEMPORARY TABLE sql_rewrite_passed AS
SELECT 1 AS passed
WHERE 1 = 0;
INSERT INTO sql_rewrite_passed
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of daily refused: a column of the table would round or cut a value'
  END AS INT)
FROM (
  SELECT DISTINCT column_name
  FROM (
    SELECT
      CASE
        WHEN stored_1 IS DISTINCT FROM given_1 THEN 'id'
        WHEN stored_2 IS DISTINCT FROM given_2 THEN 'sold_on'
      END AS column_name
    FROM sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
  LIMIT 5
) AS offenders;
INSERT INTO sql_rewrite_passed
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of daily refused: the batch has no rows for a unit of time that has some and the load would empty it'
  END AS INT)
FROM (
  SELECT
    SUBSTRING(CAST(sold_on AS VARCHAR), 1, 10) AS unit,
    COUNT(*) AS stored_rows
  FROM shop.daily
  WHERE
    sold_on >= CAST('2024-01-01' AS DATE)
    AND sold_on < CAST('2024-02-01' AS DATE)
    AND SUBSTRING(CAST(sold_on AS VARCHAR), 1, 10) NOT IN (
      SELECT SUBSTRING(CAST(sold_on AS VARCHAR), 1, 10)
      FROM sql_rewrite_batch AS batch
    )
  GROUP BY SUBSTRING(CAST(sold_on AS VARCHAR), 1, 10)
  ORDER BY 1
  LIMIT 5
) AS offenders;
ALTER SESSION SET TRANSACTION_ABORT_ON_ERROR = TRUE;
BEGIN;
DELETE FROM shop.daily
WHERE
  sold_on >= CAST('2024-01-01' AS DATE)
  AND sold_on < CAST('2024-02-01' AS DATE)
  AND (
    (SELECT COUNT(*) FROM sql_rewrite_passed) = 2 AND (SELECT COUNT(*) FROM sql_rewrite_batch) >= 0
  );
INSERT INTO shop.daily (id, sold_on)
SELECT
  id,
  sold_on
FROM sql_rewrite_batch AS batch
WHERE
  (SELECT COUNT(*) FROM sql_rewrite_passed) = 2 AND (SELECT COUNT(*) FROM sql_rewrite_batch) >= 0;
COMMIT;
DROP TABLE IF EXISTS sql_rewrite_passed;
DROP TABLE IF EXISTS sql_rewrite_tried;
DROP TABLE IF EXISTS sql_rewrite_batch;

-- ==== spark
-- shop.daily (INCREMENTAL_BY_TIME_RANGE)
CREATE SCHEMA IF NOT EXISTS shop;
DROP TABLE IF EXISTS shop.daily__sql_rewrite_batch;
CREATE TABLE shop.daily__sql_rewrite_batch AS
SELECT
  id,
  sold_on
FROM (SELECT id, CAST(sold_on AS DATE) AS sold_on FROM shop.orders) AS batch
WHERE sold_on >= CAST('2024-01-01' AS DATE) AND sold_on < CAST('2024-02-01' AS DATE);
CREATE TABLE IF NOT EXISTS shop.daily AS
SELECT
  id,
  sold_on
FROM shop.daily__sql_rewrite_batch
WHERE 1 = 0;
DROP TABLE IF EXISTS shop.daily__sql_rewrite_tried;
CREATE TABLE shop.daily__sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.sold_on AS stored_2,
  batch.sold_on AS given_2
FROM shop.daily AS target
CROSS JOIN (SELECT id, sold_on FROM shop.daily__sql_rewrite_batch) AS batch
WHERE 1 = 0;
INSERT INTO shop.daily__sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.sold_on,
  batch.sold_on
FROM (SELECT id, sold_on FROM shop.daily__sql_rewrite_batch) AS batch;
SELECT
  CASE
    WHEN COUNT(*) > 0 THEN RAISE_ERROR(
      'load of daily refused: a column of the table would round or cut a value'
    )
  END
FROM (
  SELECT DISTINCT column_name
  FROM (
    SELECT
      CASE
        WHEN NOT (stored_1 <=> given_1) THEN 'id'
        WHEN NOT (stored_2 <=> given_2) THEN 'sold_on'
      END AS column_name
    FROM shop.daily__sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
  LIMIT 5
) AS offenders;
SELECT
  CASE
    WHEN COUNT(*) > 0 THEN RAISE_ERROR(
      'load of daily refused: the batch has no rows for a unit of time that has some and the load would empty it'
    )
  END
FROM (
  SELECT
    SUBSTRING(CAST(sold_on AS STRING), 1, 10) AS unit,
    COUNT(*) AS stored_rows
  FROM shop.daily
  WHERE
    sold_on >= CAST('2024-01-01' AS DATE)
    AND sold_on < CAST('2024-02-01' AS DATE)
    AND SUBSTRING(CAST(sold_on AS STRING), 1, 10) NOT IN (
      SELECT SUBSTRING(CAST(sold_on AS STRING), 1, 10)
      FROM shop.daily__sql_rewrite_batch AS batch
    )
  GROUP BY SUBSTRING(CAST(sold_on AS STRING), 1, 10)
  ORDER BY 1
  LIMIT 5
) AS offenders;
SELECT
  CASE
    WHEN COUNT(*) > 0 THEN RAISE_ERROR(
      'load of daily refused: the table has a column that a rebuild would drop'
    )
  END
FROM (
  SELECT 1 AS extra_column
  FROM (
    SELECT *
    FROM shop.daily
    WHERE 1 = 0
    UNION ALL
    SELECT
      id,
      sold_on
    FROM shop.daily
    WHERE 1 = 0
  ) AS all_columns_are_carried
  LIMIT 5
) AS offenders;
CREATE TABLE IF NOT EXISTS shop.daily__sql_rewrite_saved AS
SELECT *
FROM shop.daily;
INSERT OVERWRITE TABLE shop.daily (id, sold_on)
SELECT
  target.id AS id,
  target.sold_on AS sold_on
FROM shop.daily__sql_rewrite_saved AS target
WHERE
  CASE
    WHEN sold_on >= CAST('2024-01-01' AS DATE) AND sold_on < CAST('2024-02-01' AS DATE) THEN 1
    ELSE 0
  END = 0
UNION ALL
SELECT
  id,
  sold_on
FROM shop.daily__sql_rewrite_batch AS batch;
DROP TABLE IF EXISTS shop.daily__sql_rewrite_saved;
DROP TABLE IF EXISTS shop.daily__sql_rewrite_tried;
DROP TABLE IF EXISTS shop.daily__sql_rewrite_batch;
<stdin>:1:1: warning: not_atomic: spark loads shop.daily in several steps
  MODEL (name shop.daily, kind INCREMENTAL_BY_TIME_RANGE (time_column sold_on), partitioned_by sold_on
  ^
  hint: if the load is cut short, run it again

-- ==== sqlite
-- shop.daily (INCREMENTAL_BY_TIME_RANGE)
BEGIN IMMEDIATE;
CREATE TEMPORARY TABLE sql_rewrite_passed AS
SELECT 1 AS passed
WHERE 1 = 0;
INSERT INTO sql_rewrite_passed
SELECT
  JSON_EXTRACT(
    '[]',
    CASE
      WHEN COUNT(*) > 0 THEN 'load of shop.daily refused: it is a view and the script would write to the table behind it'
    END
  )
FROM (
  SELECT 1 AS is_view
  FROM (
    SELECT
      (SELECT sql FROM sqlite_master WHERE type = 'view' AND LOWER(name) = LOWER('shop.daily')) AS view_text
  ) AS listed
  WHERE view_text IS NOT NULL
  LIMIT 5
) AS offenders;
INSERT INTO sql_rewrite_passed
SELECT
  JSON_EXTRACT(
    '[]',
    CASE
      WHEN COUNT(*) > 0 THEN 'load of shop.daily refused: the table holds a history that this load would replace'
    END
  )
FROM (
  SELECT column_name
  FROM (SELECT name AS column_name FROM PRAGMA_TABLE_INFO('shop.daily', NULL)) AS listed
  WHERE LOWER(column_name) LIKE '%valid_to' AND LOWER(column_name) NOT IN ('id', 'sold_on')
  LIMIT 5
) AS offenders;
CREATE TEMPORARY TABLE sql_rewrite_batch AS
SELECT
  id,
  sold_on
FROM (SELECT id, DATE(sold_on) AS sold_on FROM "shop.orders" AS orders) AS batch
WHERE sold_on >= '2024-01-01' AND sold_on < '2024-02-01';
CREATE TABLE IF NOT EXISTS "shop.daily" AS
SELECT
  id,
  sold_on
FROM sql_rewrite_batch
WHERE 1 = 0;
CREATE TEMPORARY TABLE sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.sold_on AS stored_2,
  batch.sold_on AS given_2
FROM "shop.daily" AS target
CROSS JOIN (SELECT id, sold_on FROM sql_rewrite_batch) AS batch
WHERE 1 = 0;
INSERT INTO sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.sold_on,
  batch.sold_on
FROM (SELECT id, sold_on FROM sql_rewrite_batch) AS batch;
INSERT INTO sql_rewrite_passed
SELECT
  JSON_EXTRACT(
    '[]',
    CASE
      WHEN COUNT(*) > 0 THEN 'load of shop.daily refused: a column of the table would round or cut a value'
    END
  )
FROM (
  SELECT DISTINCT column_name
  FROM (
    SELECT
      CASE
        WHEN CASE TYPEOF(given_1)
            WHEN 'text' THEN CAST(stored_1 AS TEXT) <> CAST(given_1 AS TEXT)
            WHEN 'blob' THEN 0
            ELSE stored_1 + 0 <> given_1 + 0
          END THEN 'id'
        WHEN CASE TYPEOF(given_2)
            WHEN 'text' THEN CAST(stored_2 AS TEXT) <> CAST(given_2 AS TEXT)
            WHEN 'blob' THEN 0
            ELSE stored_2 + 0 <> given_2 + 0
          END THEN 'sold_on'
      END AS column_name
    FROM sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
  LIMIT 5
) AS offenders;
INSERT INTO sql_rewrite_passed
SELECT
  JSON_EXTRACT(
    '[]',
    CASE
      WHEN COUNT(*) > 0 THEN 'load of shop.daily refused: the batch has no rows for a unit of time that has some and the load would empty it'
    END
  )
FROM (
  SELECT
    SUBSTRING(CAST(sold_on AS TEXT), 1, 10) AS unit,
    COUNT(*) AS stored_rows
  FROM "shop.daily"
  WHERE
    sold_on >= '2024-01-01'
    AND sold_on < '2024-02-01'
    AND SUBSTRING(CAST(sold_on AS TEXT), 1, 10) NOT IN (
      SELECT SUBSTRING(CAST(sold_on AS TEXT), 1, 10)
      FROM sql_rewrite_batch AS batch
    )
  GROUP BY SUBSTRING(CAST(sold_on AS TEXT), 1, 10)
  ORDER BY 1
  LIMIT 5
) AS offenders;
INSERT INTO sql_rewrite_passed
SELECT
  JSON_EXTRACT(
    '[]',
    CASE
      WHEN COUNT(*) > 0 THEN 'load of shop.daily refused: deleting its rows would change another table through a foreign key'
    END
  )
FROM (
  SELECT referencing_table
  FROM (
    SELECT child.name AS referencing_table
    FROM sqlite_master AS child
    CROSS JOIN PRAGMA_FOREIGN_KEY_LIST(child.name) AS link
    WHERE
      (SELECT foreign_keys FROM pragma_foreign_keys)
      AND child.type = 'table'
      AND LOWER(link."table") = LOWER('shop.daily')
      AND LOWER(child.name) <> LOWER('shop.daily')
      AND link.on_delete NOT IN ('NO ACTION', 'RESTRICT')
  ) AS children
  WHERE EXISTS (SELECT 1 FROM "shop.daily" WHERE sold_on >= '2024-01-01' AND sold_on < '2024-02-01')
  LIMIT 5
) AS offenders;
DELETE FROM "shop.daily"
WHERE
  sold_on >= '2024-01-01'
  AND sold_on < '2024-02-01'
  AND (
    (SELECT COUNT(*) FROM sql_rewrite_passed) = 5 AND (SELECT COUNT(*) FROM sql_rewrite_batch) >= 0
  );
INSERT INTO "shop.daily" (id, sold_on)
SELECT
  id,
  sold_on
FROM sql_rewrite_batch AS batch
WHERE
  (SELECT COUNT(*) FROM sql_rewrite_passed) = 5 AND (SELECT COUNT(*) FROM sql_rewrite_batch) >= 0;
DROP TABLE IF EXISTS sql_rewrite_tried;
DROP TABLE IF EXISTS sql_rewrite_batch;
DROP TABLE IF EXISTS sql_rewrite_passed;
COMMIT;

-- ==== trino
-- shop.daily (INCREMENTAL_BY_TIME_RANGE)
CREATE SCHEMA IF NOT EXISTS shop;
DROP TABLE IF EXISTS shop.daily__sql_rewrite_batch;
CREATE TABLE shop.daily__sql_rewrite_batch AS
SELECT
  id,
  sold_on
FROM (SELECT id, CAST(sold_on AS DATE) AS sold_on FROM shop.orders) AS batch
WHERE sold_on >= CAST('2024-01-01' AS DATE) AND sold_on < CAST('2024-02-01' AS DATE);
CREATE TABLE IF NOT EXISTS shop.daily AS
SELECT
  id,
  sold_on
FROM shop.daily__sql_rewrite_batch
WHERE 1 = 0;
DROP TABLE IF EXISTS shop.daily__sql_rewrite_tried;
CREATE TABLE shop.daily__sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.sold_on AS stored_2,
  batch.sold_on AS given_2
FROM shop.daily AS target
CROSS JOIN (SELECT id, sold_on FROM shop.daily__sql_rewrite_batch) AS batch
WHERE 1 = 0;
INSERT INTO shop.daily__sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.sold_on,
  batch.sold_on
FROM (SELECT id, sold_on FROM shop.daily__sql_rewrite_batch) AS batch;
SELECT
  CASE
    WHEN COUNT(*) > 0 THEN FAIL(
      'load of daily refused: a column of the table would round or cut a value'
    )
  END
FROM (
  SELECT DISTINCT column_name
  FROM (
    SELECT
      CASE
        WHEN stored_1 IS DISTINCT FROM given_1 THEN 'id'
        WHEN stored_2 IS DISTINCT FROM given_2 THEN 'sold_on'
      END AS column_name
    FROM shop.daily__sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
  LIMIT 5
) AS offenders;
SELECT
  CASE
    WHEN COUNT(*) > 0 THEN FAIL(
      'load of daily refused: the batch has no rows for a unit of time that has some and the load would empty it'
    )
  END
FROM (
  SELECT
    SUBSTRING(CAST(sold_on AS VARCHAR), 1, 10) AS unit,
    COUNT(*) AS stored_rows
  FROM shop.daily
  WHERE
    sold_on >= CAST('2024-01-01' AS DATE)
    AND sold_on < CAST('2024-02-01' AS DATE)
    AND SUBSTRING(CAST(sold_on AS VARCHAR), 1, 10) NOT IN (
      SELECT SUBSTRING(CAST(sold_on AS VARCHAR), 1, 10)
      FROM shop.daily__sql_rewrite_batch AS batch
    )
  GROUP BY SUBSTRING(CAST(sold_on AS VARCHAR), 1, 10)
  ORDER BY 1
  LIMIT 5
) AS offenders;
DROP TABLE IF EXISTS shop.daily__sql_rewrite_parts;
CREATE TABLE shop.daily__sql_rewrite_parts AS
SELECT DISTINCT batch.sold_on AS part_1
FROM shop.daily AS batch
WHERE sold_on >= CAST('2024-01-01' AS DATE) AND sold_on < CAST('2024-02-01' AS DATE);
MERGE INTO shop.daily AS target
USING (
  SELECT
    0 AS removes,
    id,
    sold_on,
    NULL AS part_1
  FROM shop.daily__sql_rewrite_batch AS batch
  UNION ALL
  SELECT
    1,
    NULL,
    NULL,
    part_1
  FROM shop.daily__sql_rewrite_parts AS marks
) AS source
ON source.removes = 1 AND target.sold_on IS NOT DISTINCT FROM source.part_1
WHEN MATCHED THEN DELETE
WHEN NOT MATCHED AND source.removes = 0 THEN INSERT (id, sold_on)
  VALUES (source.id, source.sold_on);
DROP TABLE IF EXISTS shop.daily__sql_rewrite_parts;
DROP TABLE IF EXISTS shop.daily__sql_rewrite_tried;
DROP TABLE IF EXISTS shop.daily__sql_rewrite_batch;

-- ==== tsql
-- shop.daily (INCREMENTAL_BY_TIME_RANGE)
SET XACT_ABORT ON;
BEGIN TRANSACTION;
EXEC sp_getapplock 'daily', 'Exclusive' IF APPLOCK_MODE ( 'public', 'daily', 'Transaction' ) <> 'Exclusive' THROW 50000, 'another load holds the table', 1;
IF SCHEMA_ID ( 'shop' ) IS NULL EXEC ( 'CREATE SCHEMA shop' );
SELECT TOP 5 1 AS is_view
FROM (SELECT (SELECT OBJECT_DEFINITION(OBJECT_ID('shop.daily'))) AS view_text) AS listed
WHERE view_text IS NOT NULL IF @@ROWCOUNT > 0 THROW 50000, 'load of daily refused: it is a view and the script would write to the table behind it', 1;
SELECT *
INTO #sql_rewrite_batch_ac6c7fde
FROM (
  SELECT
    id,
    sold_on
  FROM (SELECT id, CAST(sold_on AS DATE) AS sold_on FROM shop.orders) AS batch
  WHERE sold_on >= CAST('2024-01-01' AS DATE) AND sold_on < CAST('2024-02-01' AS DATE)
) AS result;
IF OBJECT_ID ( 'shop.daily' ) IS NULL SELECT result.*
INTO shop.daily
FROM (SELECT id, sold_on FROM #sql_rewrite_batch_ac6c7fde WHERE 1 = 0) AS result
FULL OUTER JOIN (SELECT 1 AS unused WHERE 1 = 0) AS no_rows ON 1 = 0;
SELECT *
INTO #sql_rewrite_tried_ac6c7fde
FROM (
  SELECT
    target.id AS stored_1,
    batch.id AS given_1,
    target.sold_on AS stored_2,
    batch.sold_on AS given_2
  FROM shop.daily AS target
  CROSS JOIN (SELECT id, sold_on FROM #sql_rewrite_batch_ac6c7fde) AS batch
  WHERE 1 = 0
) AS result;
INSERT INTO #sql_rewrite_tried_ac6c7fde
SELECT
  batch.id,
  batch.id,
  batch.sold_on,
  batch.sold_on
FROM (SELECT id, sold_on FROM #sql_rewrite_batch_ac6c7fde) AS batch;
SELECT DISTINCT TOP 5 column_name
FROM (
  SELECT
    CASE
      WHEN NOT (
          CAST(stored_1 AS VARBINARY(MAX)) = CAST(given_1 AS VARBINARY(MAX))
          AND CAST(stored_1 AS VARBINARY(MAX)) IS NOT NULL
          AND CAST(given_1 AS VARBINARY(MAX)) IS NOT NULL
          OR CAST(stored_1 AS VARBINARY(MAX)) IS NULL AND CAST(given_1 AS VARBINARY(MAX)) IS NULL
        ) THEN 'id'
      WHEN NOT (
          stored_2 = given_2
          AND stored_2 IS NOT NULL
          AND given_2 IS NOT NULL
          OR stored_2 IS NULL AND given_2 IS NULL
        ) THEN 'sold_on'
    END AS column_name
  FROM #sql_rewrite_tried_ac6c7fde
) AS compared
WHERE column_name IS NOT NULL IF @@ROWCOUNT > 0 THROW 50000, 'load of daily refused: a column of the table would round or cut a value', 1;
SELECT TOP 5
  SUBSTRING(CONVERT(NVARCHAR(MAX), sold_on, 121), 1, 10) AS unit,
  COUNT(*) AS stored_rows
FROM shop.daily
WHERE
  sold_on >= CAST('2024-01-01' AS DATE)
  AND sold_on < CAST('2024-02-01' AS DATE)
  AND SUBSTRING(CONVERT(NVARCHAR(MAX), sold_on, 121), 1, 10) NOT IN (
    SELECT SUBSTRING(CONVERT(NVARCHAR(MAX), sold_on, 121), 1, 10)
    FROM #sql_rewrite_batch_ac6c7fde AS batch
  )
GROUP BY SUBSTRING(CONVERT(NVARCHAR(MAX), sold_on, 121), 1, 10)
ORDER BY 1 IF @@ROWCOUNT > 0 THROW 50000, 'load of daily refused: the batch has no rows for a unit of time that has some and the load would empty it', 1;
SELECT TOP 5 referencing_table
FROM (
  SELECT OBJECT_NAME(parent_object_id) AS referencing_table
  FROM sys.foreign_keys
  WHERE
    referenced_object_id = OBJECT_ID('shop.daily')
    AND parent_object_id <> referenced_object_id
    AND delete_referential_action <> 0
) AS children
WHERE
  EXISTS (
    SELECT 1
    FROM shop.daily
    WHERE sold_on >= CAST('2024-01-01' AS DATE) AND sold_on < CAST('2024-02-01' AS DATE)
  ) IF @@ROWCOUNT > 0 THROW 50000, 'load of daily refused: deleting its rows would change another table through a foreign key', 1;
DELETE FROM shop.daily
WHERE sold_on >= CAST('2024-01-01' AS DATE) AND sold_on < CAST('2024-02-01' AS DATE);
INSERT INTO shop.daily (id, sold_on)
SELECT
  id,
  sold_on
FROM #sql_rewrite_batch_ac6c7fde AS batch;
DROP TABLE IF EXISTS #sql_rewrite_tried_ac6c7fde;
DROP TABLE IF EXISTS #sql_rewrite_batch_ac6c7fde;
COMMIT;
