MODEL (
  name shop.sums,
  kind INCREMENTAL_BY_UNIQUE_KEY (
    unique_key id,
    when_matched (WHEN MATCHED THEN UPDATE SET target.amount = target.amount + source.amount),
    merge_filter target.amount >= 0
  )
);
SELECT 1 AS id, COUNT(*) AS amount FROM shop.orders

-- ==== athena
-- shop.sums (INCREMENTAL_BY_UNIQUE_KEY)
CREATE SCHEMA IF NOT EXISTS `shop`;
SELECT
  CASE
    WHEN COUNT(*) > 0 THEN FAIL(
      'load of sums refused: the batch has different rows for one unique_key'
    )
  END
FROM (
  SELECT key_1 AS id
  FROM (
    SELECT DISTINCT
      batch.id AS key_1,
      batch.id AS value_2,
      batch.amount AS value_3
    FROM (SELECT 1 AS id, COUNT(*) AS amount FROM shop.orders) AS batch
  ) AS variants
  GROUP BY key_1
  HAVING COUNT(*) > 1
  LIMIT 5
) AS offenders;
MERGE INTO shop.sums AS target
USING (
  SELECT
    id,
    amount
  FROM (
    SELECT
      batch.*,
      ROW_NUMBER() OVER (PARTITION BY batch.id ORDER BY batch.id) AS copy_number
    FROM (SELECT 1 AS id, COUNT(*) AS amount FROM shop.orders) AS batch
  ) AS numbered
  WHERE copy_number = 1
) AS source
ON target.id IS NOT DISTINCT FROM source.id AND target.amount >= 0
WHEN MATCHED THEN UPDATE
  SET amount = target.amount + source.amount
WHEN NOT MATCHED THEN INSERT (id, amount)
  VALUES (source.id, source.amount);
<stdin>:1:1: warning: create shop.sums before its first load: an Iceberg table needs a LOCATION

-- ==== bigquery
-- shop.sums (INCREMENTAL_BY_UNIQUE_KEY)
CREATE SCHEMA IF NOT EXISTS shop;
CREATE OR REPLACE TEMPORARY TABLE sql_rewrite_batch AS
SELECT
  1 AS id,
  COUNT(*) AS amount
FROM shop.orders;
SELECT
  IF(
    COUNT(*) > 0,
    ERROR('load of sums refused: the batch has different rows for one unique_key'),
    NULL
  )
FROM (
  SELECT key_1 AS id
  FROM (
    SELECT DISTINCT
      batch.id AS key_1,
      batch.id AS value_2,
      batch.amount AS value_3
    FROM sql_rewrite_batch AS batch
  ) AS variants
  GROUP BY key_1
  HAVING COUNT(*) > 1
  LIMIT 5
) AS offenders;
CREATE OR REPLACE TEMPORARY TABLE sql_rewrite_keyed AS
SELECT
  id,
  amount
FROM (
  SELECT
    batch.*,
    ROW_NUMBER() OVER (PARTITION BY batch.id ORDER BY batch.id) AS copy_number
  FROM sql_rewrite_batch AS batch
) AS numbered
WHERE copy_number = 1;
CREATE TABLE IF NOT EXISTS shop.sums AS
SELECT
  id,
  amount
FROM sql_rewrite_keyed
WHERE 1 = 0;
CREATE OR REPLACE TEMPORARY TABLE sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.amount AS stored_2,
  batch.amount AS given_2
FROM shop.sums AS target
CROSS JOIN (SELECT id, amount FROM sql_rewrite_keyed) AS batch
WHERE 1 = 0;
INSERT INTO sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.amount,
  batch.amount
FROM (SELECT id, amount FROM sql_rewrite_keyed) AS batch;
SELECT
  IF(
    COUNT(*) > 0,
    ERROR('load of sums refused: a column of the table would round or cut a value'),
    NULL
  )
FROM (
  SELECT DISTINCT column_name
  FROM (
    SELECT
      CASE
        WHEN stored_1 IS DISTINCT FROM given_1 THEN 'id'
        WHEN stored_2 IS DISTINCT FROM given_2 THEN 'amount'
      END AS column_name
    FROM sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
  LIMIT 5
) AS offenders;
BEGIN TRANSACTION;
MERGE INTO shop.sums AS target
USING sql_rewrite_keyed AS source
ON target.id IS NOT DISTINCT FROM source.id AND target.amount >= 0
WHEN MATCHED THEN UPDATE
  SET amount = target.amount + source.amount
WHEN NOT MATCHED THEN INSERT (id, amount)
  VALUES (source.id, source.amount);
COMMIT;
DROP TABLE IF EXISTS sql_rewrite_tried;
DROP TABLE IF EXISTS sql_rewrite_keyed;
DROP TABLE IF EXISTS sql_rewrite_batch;

-- ==== clickhouse
-- shop.sums (INCREMENTAL_BY_UNIQUE_KEY)
CREATE DATABASE IF NOT EXISTS shop;
SELECT
  throwIf(
    count(*) > 0,
    'load of sums refused: the table holds a history that this load would replace'
  )
FROM (
  SELECT *
  FROM (
    SELECT column_name
    FROM (
      SELECT name AS column_name
      FROM system.columns
      WHERE database = COALESCE('shop', currentDatabase()) AND table = 'sums'
    ) AS listed
    WHERE LOWER(column_name) LIKE '%valid_to' AND LOWER(column_name) NOT IN ('id', 'amount')
    LIMIT 5
  ) AS result
  SETTINGS join_use_nulls = 1, prefer_column_name_to_alias = 1
) AS offenders;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_batch;
CREATE TABLE shop.sums__sql_rewrite_batch ENGINE = MergeTree ORDER BY tuple() AS
SELECT
  1 AS id,
  toInt64(COUNT(*)) AS amount
FROM shop.orders;
SELECT
  throwIf(count(*) > 0, 'load of sums refused: the batch has different rows for one unique_key')
FROM (
  SELECT *
  FROM (
    SELECT key_1 AS id
    FROM (
      SELECT DISTINCT
        batch.id AS key_1,
        batch.id AS value_2,
        batch.amount AS value_3
      FROM shop.sums__sql_rewrite_batch AS batch
    ) AS variants
    GROUP BY key_1
    HAVING COUNT(*) > 1
    LIMIT 5
  ) AS result
  SETTINGS join_use_nulls = 1, prefer_column_name_to_alias = 1
) AS offenders;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_keyed;
CREATE TABLE shop.sums__sql_rewrite_keyed ENGINE = MergeTree ORDER BY tuple() AS
SELECT
  id,
  amount
FROM (
  SELECT
    batch.*,
    ROW_NUMBER() OVER (PARTITION BY batch.id ORDER BY batch.id) AS copy_number
  FROM shop.sums__sql_rewrite_batch AS batch
) AS numbered
WHERE copy_number = 1;
CREATE TABLE IF NOT EXISTS shop.sums ENGINE = MergeTree ORDER BY tuple() AS
SELECT
  id,
  amount
FROM shop.sums__sql_rewrite_keyed
WHERE 1 = 0;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_tried;
CREATE TABLE shop.sums__sql_rewrite_tried ENGINE = MergeTree ORDER BY tuple() AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.amount AS stored_2,
  batch.amount AS given_2
FROM shop.sums AS target
CROSS JOIN (SELECT id, amount FROM shop.sums__sql_rewrite_keyed) AS batch
WHERE 1 = 0;
INSERT INTO shop.sums__sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.amount,
  batch.amount
FROM (SELECT id, amount FROM shop.sums__sql_rewrite_keyed) AS batch;
SELECT
  throwIf(count(*) > 0, 'load of sums refused: a column of the table would round or cut a value')
FROM (
  SELECT *
  FROM (
    SELECT DISTINCT column_name
    FROM (
      SELECT
        CASE
          WHEN NOT (stored_1 <=> given_1) THEN 'id'
          WHEN NOT (stored_2 <=> given_2) THEN 'amount'
        END AS column_name
      FROM shop.sums__sql_rewrite_tried
    ) AS compared
    WHERE column_name IS NOT NULL
    LIMIT 5
  ) AS result
  SETTINGS join_use_nulls = 1, prefer_column_name_to_alias = 1
) AS offenders;
SELECT
  throwIf(count(*) > 0, 'load of sums refused: the table has a column that a rebuild would drop')
FROM (
  SELECT *
  FROM (
    SELECT stored_columns
    FROM (
      SELECT COUNT(*) AS stored_columns
      FROM (
        SELECT name AS column_name
        FROM system.columns
        WHERE database = COALESCE('shop', currentDatabase()) AND table = 'sums'
      ) AS listed
    ) AS counted
    WHERE stored_columns > 2
    LIMIT 5
  ) AS result
  SETTINGS join_use_nulls = 1, prefer_column_name_to_alias = 1
) AS offenders;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_merged;
CREATE TABLE shop.sums__sql_rewrite_merged ENGINE = MergeTree ORDER BY tuple() AS
SELECT *
FROM (
  SELECT
    target.id AS id,
    target.amount + source.amount AS amount
  FROM shop.sums__sql_rewrite_keyed AS source
  JOIN shop.sums AS target ON target.id <=> source.id AND target.amount >= 0
  WHERE 1 = 1
  UNION ALL
  SELECT
    source.id AS id,
    source.amount AS amount
  FROM shop.sums__sql_rewrite_keyed AS source
  LEFT JOIN (
    SELECT DISTINCT
      source.id AS part_1,
      1 AS found
    FROM shop.sums AS target
    JOIN shop.sums__sql_rewrite_keyed AS source ON target.id <=> source.id AND target.amount >= 0
  ) AS present ON source.id <=> present.part_1
  WHERE present.found IS NULL
) AS result
SETTINGS join_use_nulls = 1, prefer_column_name_to_alias = 1;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_next;
CREATE TABLE shop.sums__sql_rewrite_next AS shop.sums;
INSERT INTO shop.sums__sql_rewrite_next (id, amount)
SELECT *
FROM (
  SELECT
    target.id AS id,
    target.amount AS amount
  FROM shop.sums AS target
  LEFT JOIN (SELECT marks.*, 1 AS found_2 FROM shop.sums__sql_rewrite_keyed AS marks) AS source
    ON target.id <=> source.id AND target.amount >= 0
  WHERE source.found_2 IS NULL
  UNION ALL
  SELECT
    id,
    amount
  FROM shop.sums__sql_rewrite_merged AS batch
) AS result
SETTINGS join_use_nulls = 1, prefer_column_name_to_alias = 1;
EXCHANGE TABLES shop.sums__sql_rewrite_next AND shop.sums;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_next;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_merged;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_tried;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_keyed;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_batch;

-- ==== databricks
-- shop.sums (INCREMENTAL_BY_UNIQUE_KEY)
CREATE SCHEMA IF NOT EXISTS shop;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_batch;
CREATE TABLE shop.sums__sql_rewrite_batch AS
SELECT
  1 AS id,
  COUNT(*) AS amount
FROM shop.orders;
SELECT
  CASE
    WHEN COUNT(*) > 0 THEN RAISE_ERROR(
      'load of sums refused: the batch has different rows for one unique_key'
    )
  END
FROM (
  SELECT key_1 AS id
  FROM (
    SELECT DISTINCT
      batch.id AS key_1,
      batch.id AS value_2,
      batch.amount AS value_3
    FROM shop.sums__sql_rewrite_batch AS batch
  ) AS variants
  GROUP BY key_1
  HAVING COUNT(*) > 1
  LIMIT 5
) AS offenders;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_keyed;
CREATE TABLE shop.sums__sql_rewrite_keyed AS
SELECT
  id,
  amount
FROM (
  SELECT
    batch.*,
    ROW_NUMBER() OVER (PARTITION BY batch.id ORDER BY batch.id) AS copy_number
  FROM shop.sums__sql_rewrite_batch AS batch
) AS numbered
WHERE copy_number = 1;
CREATE TABLE IF NOT EXISTS shop.sums AS
SELECT
  id,
  amount
FROM shop.sums__sql_rewrite_keyed
WHERE 1 = 0;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_tried;
CREATE TABLE shop.sums__sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.amount AS stored_2,
  batch.amount AS given_2
FROM shop.sums AS target
CROSS JOIN (SELECT id, amount FROM shop.sums__sql_rewrite_keyed) AS batch
WHERE 1 = 0;
INSERT INTO shop.sums__sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.amount,
  batch.amount
FROM (SELECT id, amount FROM shop.sums__sql_rewrite_keyed) AS batch;
SELECT
  CASE
    WHEN COUNT(*) > 0 THEN RAISE_ERROR(
      'load of sums refused: a column of the table would round or cut a value'
    )
  END
FROM (
  SELECT DISTINCT column_name
  FROM (
    SELECT
      CASE
        WHEN NOT (stored_1 <=> given_1) THEN 'id'
        WHEN NOT (stored_2 <=> given_2) THEN 'amount'
      END AS column_name
    FROM shop.sums__sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
  LIMIT 5
) AS offenders;
MERGE INTO shop.sums AS target
USING shop.sums__sql_rewrite_keyed AS source
ON target.id <=> source.id AND target.amount >= 0
WHEN MATCHED THEN UPDATE
  SET amount = target.amount + source.amount
WHEN NOT MATCHED THEN INSERT (id, amount)
  VALUES (source.id, source.amount);
DROP TABLE IF EXISTS shop.sums__sql_rewrite_tried;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_keyed;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_batch;

-- ==== duckdb
-- shop.sums (INCREMENTAL_BY_UNIQUE_KEY)
BEGIN;
CREATE SCHEMA IF NOT EXISTS shop;
SELECT
  ERROR(
    CASE
      WHEN COUNT(*) > 0 THEN 'load of sums refused: the table holds a history that this load would replace'
    END
  )
FROM (
  SELECT column_name
  FROM (
    SELECT column_name
    FROM DUCKDB_COLUMNS()
    WHERE
      LOWER(table_name) = LOWER('sums')
      AND (
        LOWER(schema_name) = LOWER(COALESCE('shop', CURRENT_SCHEMA()))
        AND LOWER(database_name) = LOWER(COALESCE(NULL, CURRENT_DATABASE()))
        OR schema_name = 'main' AND LOWER(database_name) = LOWER('shop')
      )
  ) AS listed
  WHERE LOWER(column_name) LIKE '%valid_to' AND LOWER(column_name) NOT IN ('id', 'amount')
  LIMIT 5
) AS offenders;
CREATE TEMPORARY TABLE sql_rewrite_batch AS
SELECT
  1 AS id,
  COUNT(*) AS amount
FROM shop.orders;
SELECT
  ERROR(
    CASE
      WHEN COUNT(*) > 0 THEN 'load of sums refused: the batch has different rows for one unique_key'
    END
  )
FROM (
  SELECT key_1 AS id
  FROM (
    SELECT DISTINCT
      batch.id AS key_1,
      batch.id AS value_2,
      batch.amount AS value_3
    FROM sql_rewrite_batch AS batch
  ) AS variants
  GROUP BY key_1
  HAVING COUNT(*) > 1
  LIMIT 5
) AS offenders;
CREATE TEMPORARY TABLE sql_rewrite_keyed AS
SELECT
  id,
  amount
FROM (
  SELECT
    batch.*,
    ROW_NUMBER() OVER (PARTITION BY batch.id ORDER BY batch.id) AS copy_number
  FROM sql_rewrite_batch AS batch
) AS numbered
WHERE copy_number = 1;
CREATE TABLE IF NOT EXISTS shop.sums AS
SELECT
  id,
  amount
FROM sql_rewrite_keyed
WHERE 1 = 0;
CREATE TABLE shop.sums__sql_rewrite_lock AS
SELECT 1 AS held;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_lock;
CREATE TEMPORARY TABLE sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.amount AS stored_2,
  batch.amount AS given_2
FROM shop.sums AS target
CROSS JOIN (SELECT id, amount FROM sql_rewrite_keyed) AS batch
WHERE 1 = 0;
INSERT INTO sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.amount,
  batch.amount
FROM (SELECT id, amount FROM sql_rewrite_keyed) AS batch;
SELECT
  ERROR(
    CASE
      WHEN COUNT(*) > 0 THEN 'load of sums refused: a column of the table would round or cut a value'
    END
  )
FROM (
  SELECT DISTINCT column_name
  FROM (
    SELECT
      CASE
        WHEN ROW(CAST_TO_TYPE(stored_1, given_1)) IS DISTINCT FROM ROW(given_1) THEN 'id'
        WHEN ROW(CAST_TO_TYPE(stored_2, given_2)) IS DISTINCT FROM ROW(given_2) THEN 'amount'
      END AS column_name
    FROM sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
  LIMIT 5
) AS offenders;
MERGE INTO shop.sums AS target
USING sql_rewrite_keyed AS source
ON target.id IS NOT DISTINCT FROM source.id AND target.amount >= 0
WHEN MATCHED THEN UPDATE
  SET amount = target.amount + source.amount
WHEN NOT MATCHED THEN INSERT (id, amount)
  VALUES (source.id, source.amount);
DROP TABLE IF EXISTS sql_rewrite_tried;
DROP TABLE IF EXISTS sql_rewrite_keyed;
DROP TABLE IF EXISTS sql_rewrite_batch;
COMMIT;

-- ==== fabric
-- shop.sums (INCREMENTAL_BY_UNIQUE_KEY)
BEGIN TRANSACTION;
IF SCHEMA_ID ( 'shop' ) IS NULL EXEC ( 'CREATE SCHEMA shop' );
SELECT *
INTO shop.sums__sql_rewrite_batch
FROM (SELECT 1 AS id, COUNT(*) AS amount FROM shop.orders) AS result;
SELECT *
INTO shop.sums__sql_rewrite_passed
FROM (SELECT 1 AS passed WHERE 1 = 0) AS result;
INSERT INTO shop.sums__sql_rewrite_passed
SELECT
  CAST(CONCAT(
    CASE
      WHEN COUNT(*) > 0 THEN 'load of sums refused: the batch has different rows for one unique_key'
    END,
    COUNT(*)
  ) AS INT) AS offending_rows
FROM (
  SELECT TOP 5 key_1 AS id
  FROM (
    SELECT DISTINCT
      batch.id AS key_1,
      batch.id AS value_2,
      batch.amount AS value_3
    FROM shop.sums__sql_rewrite_batch AS batch
  ) AS variants
  GROUP BY key_1
  HAVING COUNT(*) > 1
) AS offenders;
SELECT *
INTO shop.sums__sql_rewrite_keyed
FROM (
  SELECT
    id,
    amount
  FROM (
    SELECT
      batch.*,
      ROW_NUMBER() OVER (PARTITION BY batch.id ORDER BY batch.id) AS copy_number
    FROM shop.sums__sql_rewrite_batch AS batch
  ) AS numbered
  WHERE
    copy_number = 1
    AND (
      (SELECT COUNT(*) FROM shop.sums__sql_rewrite_passed) = 1
      AND (SELECT COUNT(*) FROM shop.sums__sql_rewrite_batch) >= 0
    )
) AS result;
IF OBJECT_ID ( 'shop.sums' ) IS NULL SELECT result.*
INTO shop.sums
FROM (SELECT id, amount FROM shop.sums__sql_rewrite_keyed WHERE 1 = 0) AS result
FULL OUTER JOIN (SELECT 1 AS unused WHERE 1 = 0) AS no_rows ON 1 = 0;
SELECT *
INTO shop.sums__sql_rewrite_tried
FROM (
  SELECT
    target.id AS stored_1,
    batch.id AS given_1,
    target.amount AS stored_2,
    batch.amount AS given_2
  FROM shop.sums AS target
  CROSS JOIN (SELECT id, amount FROM shop.sums__sql_rewrite_keyed) AS batch
  WHERE 1 = 0
) AS result;
INSERT INTO shop.sums__sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.amount,
  batch.amount
FROM (SELECT id, amount FROM shop.sums__sql_rewrite_keyed) AS batch;
INSERT INTO shop.sums__sql_rewrite_passed
SELECT
  CAST(CONCAT(
    CASE
      WHEN COUNT(*) > 0 THEN 'load of sums refused: a column of the table would round or cut a value'
    END,
    COUNT(*)
  ) AS INT) AS offending_rows
FROM (
  SELECT DISTINCT TOP 5 column_name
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
          ) THEN 'amount'
      END AS column_name
    FROM shop.sums__sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
) AS offenders;
MERGE INTO shop.sums AS target
USING (
  SELECT
    id,
    amount
  FROM shop.sums__sql_rewrite_keyed
  WHERE
    (SELECT COUNT(*) FROM shop.sums__sql_rewrite_passed) = 2
    AND (SELECT COUNT(*) FROM shop.sums__sql_rewrite_keyed) >= 0
) AS source
ON
  (
    target.id = source.id
    AND target.id IS NOT NULL
    AND source.id IS NOT NULL
    OR target.id IS NULL AND source.id IS NULL
  )
  AND target.amount >= 0
WHEN MATCHED THEN UPDATE
  SET amount = target.amount + source.amount
WHEN NOT MATCHED THEN INSERT (id, amount)
  VALUES (source.id, source.amount);
DROP TABLE IF EXISTS shop.sums__sql_rewrite_tried;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_keyed;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_passed;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_batch;
COMMIT;

-- ==== mysql
-- shop.sums (INCREMENTAL_BY_UNIQUE_KEY)
SELECT
  IF(IS_USED_LOCK(SHA2('sums', 256)) = CONNECTION_ID(), 1, GET_LOCK(SHA2('sums', 256), 31536000));
CREATE SCHEMA IF NOT EXISTS shop;
SET SQL_MODE = CASE WHEN EXISTS ( SELECT 1 AS is_view
FROM (
  SELECT
    (
      SELECT VIEW_DEFINITION
      FROM information_schema.VIEWS
      WHERE TABLE_SCHEMA = COALESCE('shop', DATABASE()) AND TABLE_NAME = 'sums'
    ) AS view_text
) AS listed
WHERE view_text IS NOT NULL
LIMIT 5 ) THEN 'load of sums refused: it is a view and the script would write to the table behind it' ELSE @@SQL_MODE END;
SET SQL_MODE = CASE WHEN EXISTS ( SELECT column_name
FROM (
  SELECT COLUMN_NAME AS column_name
  FROM information_schema.COLUMNS
  WHERE TABLE_SCHEMA = COALESCE('shop', DATABASE()) AND TABLE_NAME = 'sums'
) AS listed
WHERE LOWER(column_name) LIKE '%valid_to' AND LOWER(column_name) NOT IN ('id', 'amount')
LIMIT 5 ) THEN 'load of sums refused: the table holds a history that this load would replace' ELSE @@SQL_MODE END;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_batch;
CREATE TABLE shop.sums__sql_rewrite_batch AS
SELECT
  1 AS id,
  COUNT(*) AS amount
FROM shop.orders;
SET SQL_MODE = CASE WHEN EXISTS ( SELECT key_1 AS id
FROM (
  SELECT DISTINCT
    batch.id AS key_1,
    batch.id AS value_2,
    batch.amount AS value_3
  FROM shop.sums__sql_rewrite_batch AS batch
) AS variants
GROUP BY key_1
HAVING COUNT(*) > 1
LIMIT 5 ) THEN 'load of sums refused: the batch has different rows for one unique_key' ELSE @@SQL_MODE END;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_keyed;
CREATE TABLE shop.sums__sql_rewrite_keyed AS
SELECT
  id,
  amount
FROM (
  SELECT
    batch.*,
    ROW_NUMBER() OVER (PARTITION BY batch.id ORDER BY batch.id) AS copy_number
  FROM shop.sums__sql_rewrite_batch AS batch
) AS numbered
WHERE copy_number = 1;
CREATE TABLE IF NOT EXISTS shop.sums AS
SELECT
  id,
  amount
FROM shop.sums__sql_rewrite_keyed
WHERE 1 = 0;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_tried;
CREATE TABLE shop.sums__sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.amount AS stored_2,
  batch.amount AS given_2
FROM shop.sums AS target
CROSS JOIN (SELECT id, amount FROM shop.sums__sql_rewrite_keyed) AS batch
WHERE 1 = 0;
INSERT INTO shop.sums__sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.amount,
  batch.amount
FROM (SELECT id, amount FROM shop.sums__sql_rewrite_keyed) AS batch;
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
        ) AS BINARY) THEN 'amount'
    END AS column_name
  FROM shop.sums__sql_rewrite_tried
) AS compared
WHERE column_name IS NOT NULL
LIMIT 5 ) THEN 'load of sums refused: a column of the table would round or cut a value' ELSE @@SQL_MODE END;
CREATE INDEX sums__sql_rewrite_keyed_index ON shop.sums__sql_rewrite_keyed ( id );
SET SQL_MODE = CASE WHEN EXISTS ( SELECT stored_columns
FROM (
  SELECT COUNT(*) AS stored_columns
  FROM (
    SELECT COLUMN_NAME AS column_name
    FROM information_schema.COLUMNS
    WHERE TABLE_SCHEMA = COALESCE('shop', DATABASE()) AND TABLE_NAME = 'sums'
  ) AS listed
) AS counted
WHERE stored_columns > 2
LIMIT 5 ) THEN 'load of sums refused: the table has a column that a rebuild would drop' ELSE @@SQL_MODE END;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_merged;
CREATE TABLE shop.sums__sql_rewrite_merged AS
SELECT
  target.id AS id,
  target.amount + source.amount AS amount
FROM shop.sums__sql_rewrite_keyed AS source
JOIN shop.sums AS target ON target.id <=> source.id AND target.amount >= 0
WHERE 1 = 1
UNION ALL
SELECT
  source.id AS id,
  source.amount AS amount
FROM shop.sums__sql_rewrite_keyed AS source
LEFT JOIN (
  SELECT DISTINCT
    source.id AS part_1,
    1 AS found
  FROM shop.sums AS target
  JOIN shop.sums__sql_rewrite_keyed AS source ON target.id <=> source.id AND target.amount >= 0
) AS present ON source.id <=> present.part_1
WHERE present.found IS NULL;
SET SQL_MODE = CASE WHEN EXISTS ( SELECT referencing_table
FROM (
  SELECT TABLE_NAME AS referencing_table
  FROM information_schema.REFERENTIAL_CONSTRAINTS
  WHERE
    UNIQUE_CONSTRAINT_SCHEMA = COALESCE('shop', DATABASE())
    AND REFERENCED_TABLE_NAME = 'sums'
    AND TABLE_NAME <> 'sums'
    AND DELETE_RULE NOT IN ('RESTRICT', 'NO ACTION')
) AS children
WHERE
  EXISTS (
    SELECT 1
    FROM shop.sums
    WHERE
      EXISTS (
        SELECT 1
        FROM shop.sums__sql_rewrite_keyed AS source
        WHERE sums.id <=> source.id AND sums.amount >= 0
      )
  )
LIMIT 5 ) THEN 'load of sums refused: deleting its rows would change another table through a foreign key' ELSE @@SQL_MODE END;
START TRANSACTION;
DELETE FROM shop.sums
WHERE
  EXISTS (
    SELECT 1
    FROM shop.sums__sql_rewrite_keyed AS source
    WHERE sums.id <=> source.id AND sums.amount >= 0
  );
INSERT INTO shop.sums (id, amount)
SELECT
  id,
  amount
FROM shop.sums__sql_rewrite_merged AS batch;
COMMIT;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_merged;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_tried;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_keyed;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_batch;
SELECT RELEASE_LOCK(SHA2('sums', 256));

-- ==== postgres
-- shop.sums (INCREMENTAL_BY_UNIQUE_KEY)
BEGIN ISOLATION LEVEL READ COMMITTED;
SELECT PG_ADVISORY_XACT_LOCK(HASHTEXT('sql-rewrite'), HASHTEXT('sums'));
DO 'BEGIN IF to_regnamespace(''shop'') IS NULL THEN CREATE SCHEMA IF NOT EXISTS shop; END IF; END';
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of sums refused: it is a view and the script would write to the table behind it'
  END AS INT)
FROM (
  SELECT 1 AS is_view
  FROM (SELECT (SELECT PG_GET_VIEWDEF(TO_REGCLASS('shop.sums'))) AS view_text) AS listed
  WHERE view_text IS NOT NULL
  LIMIT 5
) AS offenders;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of sums refused: the table holds a history that this load would replace'
  END AS INT)
FROM (
  SELECT column_name
  FROM (
    SELECT attname AS column_name
    FROM pg_catalog.pg_attribute
    WHERE attrelid = TO_REGCLASS('shop.sums') AND attnum > 0 AND NOT attisdropped
  ) AS listed
  WHERE LOWER(column_name) LIKE '%valid_to' AND LOWER(column_name) NOT IN ('id', 'amount')
  LIMIT 5
) AS offenders;
CREATE TEMPORARY TABLE sql_rewrite_batch AS
SELECT
  1 AS id,
  COUNT(*) AS amount
FROM shop.orders;
ANALYZE sql_rewrite_batch;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of sums refused: the batch has different rows for one unique_key'
  END AS INT)
FROM (
  SELECT key_1 AS id
  FROM (
    SELECT DISTINCT
      batch.id AS key_1,
      batch.id AS value_2,
      batch.amount AS value_3
    FROM sql_rewrite_batch AS batch
  ) AS variants
  GROUP BY key_1
  HAVING COUNT(*) > 1
  LIMIT 5
) AS offenders;
CREATE TEMPORARY TABLE sql_rewrite_keyed AS
SELECT
  id,
  amount
FROM (
  SELECT
    batch.*,
    ROW_NUMBER() OVER (PARTITION BY batch.id ORDER BY batch.id) AS copy_number
  FROM sql_rewrite_batch AS batch
) AS numbered
WHERE copy_number = 1;
ANALYZE sql_rewrite_keyed;
CREATE TABLE IF NOT EXISTS shop.sums AS
SELECT
  id,
  amount
FROM sql_rewrite_keyed
WHERE 1 = 0;
LOCK TABLE shop.sums IN SHARE ROW EXCLUSIVE MODE;
CREATE TEMPORARY TABLE sql_rewrite_tried AS
SELECT
  target.amount AS stored_1,
  batch.amount AS given_1
FROM shop.sums AS target
CROSS JOIN (SELECT id, amount FROM sql_rewrite_keyed) AS batch
WHERE 1 = 0;
INSERT INTO sql_rewrite_tried
SELECT
  batch.amount,
  batch.amount
FROM (SELECT id, amount FROM sql_rewrite_keyed) AS batch;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of sums refused: a column of the table would round or cut a value'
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
          ) THEN 'amount'
      END AS column_name
    FROM sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
  LIMIT 5
) AS offenders;
MERGE INTO shop.sums AS target
USING sql_rewrite_keyed AS source
ON ARRAY[target.id] = ARRAY[source.id] AND target.amount >= 0
WHEN MATCHED THEN UPDATE
  SET amount = target.amount + source.amount
WHEN NOT MATCHED THEN INSERT (id, amount)
  VALUES (source.id, source.amount);
DROP TABLE IF EXISTS sql_rewrite_tried;
DROP TABLE IF EXISTS sql_rewrite_keyed;
DROP TABLE IF EXISTS sql_rewrite_batch;
COMMIT;

-- ==== redshift
-- shop.sums (INCREMENTAL_BY_UNIQUE_KEY)
BEGIN;
CREATE SCHEMA IF NOT EXISTS shop;
CREATE TEMPORARY TABLE sql_rewrite_batch AS
SELECT
  1 AS id,
  COUNT(*) AS amount
FROM shop.orders;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of sums refused: the batch has different rows for one unique_key'
  END AS INT)
FROM (
  SELECT key_1 AS id
  FROM (
    SELECT DISTINCT
      batch.id AS key_1,
      batch.id AS value_2,
      batch.amount AS value_3
    FROM sql_rewrite_batch AS batch
  ) AS variants
  GROUP BY key_1
  HAVING COUNT(*) > 1
  LIMIT 5
) AS offenders;
CREATE TEMPORARY TABLE sql_rewrite_keyed AS
SELECT
  id,
  amount
FROM (
  SELECT
    batch.*,
    ROW_NUMBER() OVER (PARTITION BY batch.id ORDER BY batch.id) AS copy_number
  FROM sql_rewrite_batch AS batch
) AS numbered
WHERE copy_number = 1;
CREATE TABLE shop.sums__sql_rewrite_shape AS
SELECT
  id,
  amount
FROM sql_rewrite_keyed
WHERE 1 = 0;
CREATE TABLE IF NOT EXISTS shop.sums ( LIKE shop.sums__sql_rewrite_shape );
DROP TABLE IF EXISTS shop.sums__sql_rewrite_shape;
COMMIT;
BEGIN;
LOCK shop.sums;
CREATE TEMPORARY TABLE sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.amount AS stored_2,
  batch.amount AS given_2
FROM shop.sums AS target
CROSS JOIN (SELECT id, amount FROM sql_rewrite_keyed) AS batch
WHERE 1 = 0;
INSERT INTO sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.amount,
  batch.amount
FROM (SELECT id, amount FROM sql_rewrite_keyed) AS batch;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of sums refused: a column of the table would round or cut a value'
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
          ) THEN 'amount'
      END AS column_name
    FROM sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
  LIMIT 5
) AS offenders;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of sums refused: the table has a column that a rebuild would drop'
  END AS INT)
FROM (
  SELECT 1 AS extra_column
  FROM (SELECT * FROM shop.sums WHERE 1 = 0 UNION ALL SELECT id, amount FROM shop.sums WHERE 1 = 0) AS all_columns_are_carried
  LIMIT 5
) AS offenders;
CREATE TEMPORARY TABLE sql_rewrite_merged AS
SELECT
  target.id AS id,
  target.amount + source.amount AS amount
FROM sql_rewrite_keyed AS source
JOIN shop.sums AS target
  ON (
    target.id = source.id
    AND target.id IS NOT NULL
    AND source.id IS NOT NULL
    OR target.id IS NULL AND source.id IS NULL
  )
  AND target.amount >= 0
WHERE 1 = 1
UNION ALL
SELECT
  source.id AS id,
  source.amount AS amount
FROM sql_rewrite_keyed AS source
LEFT JOIN (
  SELECT DISTINCT
    source.id AS part_1,
    1 AS found
  FROM shop.sums AS target
  JOIN sql_rewrite_keyed AS source
    ON (
      target.id = source.id
      AND target.id IS NOT NULL
      AND source.id IS NOT NULL
      OR target.id IS NULL AND source.id IS NULL
    )
    AND target.amount >= 0
) AS present
  ON (
    source.id = present.part_1
    AND source.id IS NOT NULL
    AND present.part_1 IS NOT NULL
    OR source.id IS NULL AND present.part_1 IS NULL
  )
WHERE present.found IS NULL;
DELETE FROM shop.sums
WHERE
  EXISTS (
    SELECT 1
    FROM sql_rewrite_keyed AS source
    WHERE
      (
        sums.id = source.id
        AND sums.id IS NOT NULL
        AND source.id IS NOT NULL
        OR sums.id IS NULL AND source.id IS NULL
      )
      AND sums.amount >= 0
  );
INSERT INTO shop.sums (id, amount)
SELECT
  id,
  amount
FROM sql_rewrite_merged AS batch;
DROP TABLE IF EXISTS sql_rewrite_merged;
DROP TABLE IF EXISTS sql_rewrite_tried;
DROP TABLE IF EXISTS sql_rewrite_keyed;
DROP TABLE IF EXISTS sql_rewrite_batch;
COMMIT;

-- ==== risingwave
-- shop.sums (INCREMENTAL_BY_UNIQUE_KEY)
CREATE SCHEMA IF NOT EXISTS shop;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_batch;
CREATE TABLE shop.sums__sql_rewrite_batch AS
SELECT
  1 AS id,
  COUNT(*) AS amount
FROM shop.orders;
FLUSH;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of sums refused: the batch has different rows for one unique_key'
  END AS INT)
FROM (
  SELECT key_1 AS id
  FROM (
    SELECT DISTINCT
      batch.id AS key_1,
      batch.id AS value_2,
      batch.amount AS value_3
    FROM shop.sums__sql_rewrite_batch AS batch
  ) AS variants
  GROUP BY key_1
  HAVING COUNT(*) > 1
  LIMIT 5
) AS offenders;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_keyed;
CREATE TABLE shop.sums__sql_rewrite_keyed AS
SELECT
  id,
  amount
FROM (
  SELECT
    batch.*,
    ROW_NUMBER() OVER (PARTITION BY batch.id ORDER BY batch.id) AS copy_number
  FROM shop.sums__sql_rewrite_batch AS batch
) AS numbered
WHERE copy_number = 1;
FLUSH;
CREATE TABLE IF NOT EXISTS shop.sums AS
SELECT
  id,
  amount
FROM shop.sums__sql_rewrite_keyed
WHERE 1 = 0;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_tried;
CREATE TABLE shop.sums__sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.amount AS stored_2,
  batch.amount AS given_2
FROM shop.sums AS target
CROSS JOIN (SELECT id, amount FROM shop.sums__sql_rewrite_keyed) AS batch
WHERE 1 = 0;
FLUSH;
INSERT INTO shop.sums__sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.amount,
  batch.amount
FROM (SELECT id, amount FROM shop.sums__sql_rewrite_keyed) AS batch;
FLUSH;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of sums refused: a column of the table would round or cut a value'
  END AS INT)
FROM (
  SELECT DISTINCT column_name
  FROM (
    SELECT
      CASE
        WHEN stored_1 IS DISTINCT FROM given_1 THEN 'id'
        WHEN stored_2 IS DISTINCT FROM given_2 THEN 'amount'
      END AS column_name
    FROM shop.sums__sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
  LIMIT 5
) AS offenders;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of sums refused: the table has a column that a rebuild would drop'
  END AS INT)
FROM (
  SELECT 1 AS extra_column
  FROM (SELECT * FROM shop.sums WHERE 1 = 0 UNION ALL SELECT id, amount FROM shop.sums WHERE 1 = 0) AS all_columns_are_carried
  LIMIT 5
) AS offenders;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_merged;
CREATE TABLE shop.sums__sql_rewrite_merged AS
SELECT
  target.id AS id,
  target.amount + source.amount AS amount
FROM shop.sums__sql_rewrite_keyed AS source
JOIN shop.sums AS target ON target.id IS NOT DISTINCT FROM source.id AND target.amount >= 0
WHERE 1 = 1
UNION ALL
SELECT
  source.id AS id,
  source.amount AS amount
FROM shop.sums__sql_rewrite_keyed AS source
LEFT JOIN (
  SELECT DISTINCT
    source.id AS part_1,
    1 AS found
  FROM shop.sums AS target
  JOIN shop.sums__sql_rewrite_keyed AS source
    ON target.id IS NOT DISTINCT FROM source.id AND target.amount >= 0
) AS present ON source.id IS NOT DISTINCT FROM present.part_1
WHERE present.found IS NULL;
FLUSH;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_next;
CREATE TABLE shop.sums__sql_rewrite_next AS
SELECT
  target.id AS id,
  target.amount AS amount
FROM shop.sums AS target
LEFT JOIN (SELECT marks.*, 1 AS found_2 FROM shop.sums__sql_rewrite_keyed AS marks) AS source
  ON target.id IS NOT DISTINCT FROM source.id AND target.amount >= 0
WHERE source.found_2 IS NULL
UNION ALL
SELECT
  id,
  amount
FROM shop.sums__sql_rewrite_merged AS batch;
FLUSH;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of sums refused: a view or index or sink reads the table and would be left with its old rows'
  END AS INT)
FROM (SELECT objid FROM rw_catalog.rw_depend WHERE refobjid = CAST('shop.sums' AS REGCLASS) LIMIT 5) AS offenders;
ALTER TABLE shop.sums__sql_rewrite_next SWAP WITH shop.sums;
FLUSH;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_next;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_merged;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_tried;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_keyed;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_batch;

-- ==== snowflake
-- shop.sums (INCREMENTAL_BY_UNIQUE_KEY)
CREATE SCHEMA IF NOT EXISTS shop;
CREATE OR REPLACE TEMPORARY TABLE sql_rewrite_batch AS
SELECT
  1 AS id,
  COUNT(*) AS amount
FROM shop.orders;
CREATE OR REPLACE TEMPORARY TABLE sql_rewrite_passed AS
SELECT 1 AS passed
WHERE 1 = 0;
INSERT INTO sql_rewrite_passed
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of sums refused: the batch has different rows for one unique_key'
  END AS INT)
FROM (
  SELECT key_1 AS id
  FROM (
    SELECT DISTINCT
      batch.id AS key_1,
      batch.id AS value_2,
      batch.amount AS value_3
    FROM sql_rewrite_batch AS batch
  ) AS variants
  GROUP BY key_1
  HAVING COUNT(*) > 1
  LIMIT 5
) AS offenders;
CREATE OR REPLACE TEMPORARY TABLE sql_rewrite_keyed AS
SELECT
  id,
  amount
FROM (
  SELECT
    batch.*,
    ROW_NUMBER() OVER (PARTITION BY batch.id ORDER BY batch.id) AS copy_number
  FROM sql_rewrite_batch AS batch
) AS numbered
WHERE
  copy_number = 1
  AND (
    (SELECT COUNT(*) FROM sql_rewrite_passed) = 1 AND (SELECT COUNT(*) FROM sql_rewrite_batch) >= 0
  );
CREATE TABLE IF NOT EXISTS shop.sums AS
SELECT
  id,
  amount
FROM sql_rewrite_keyed
WHERE 1 = 0;
CREATE OR REPLACE TEMPORARY TABLE sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.amount AS stored_2,
  batch.amount AS given_2
FROM shop.sums AS target
CROSS JOIN (SELECT id, amount FROM sql_rewrite_keyed) AS batch
WHERE 1 = 0;
INSERT INTO sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.amount,
  batch.amount
FROM (SELECT id, amount FROM sql_rewrite_keyed) AS batch;
INSERT INTO sql_rewrite_passed
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of sums refused: a column of the table would round or cut a value'
  END AS INT)
FROM (
  SELECT DISTINCT column_name
  FROM (
    SELECT
      CASE
        WHEN stored_1 IS DISTINCT FROM given_1 THEN 'id'
        WHEN stored_2 IS DISTINCT FROM given_2 THEN 'amount'
      END AS column_name
    FROM sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
  LIMIT 5
) AS offenders;
ALTER SESSION SET TRANSACTION_ABORT_ON_ERROR = TRUE;
BEGIN;
MERGE INTO shop.sums AS target
USING (
  SELECT
    id,
    amount
  FROM sql_rewrite_keyed
  WHERE
    (SELECT COUNT(*) FROM sql_rewrite_passed) = 2 AND (SELECT COUNT(*) FROM sql_rewrite_keyed) >= 0
) AS source
ON target.id IS NOT DISTINCT FROM source.id AND target.amount >= 0
WHEN MATCHED THEN UPDATE
  SET amount = target.amount + source.amount
WHEN NOT MATCHED THEN INSERT (id, amount)
  VALUES (source.id, source.amount);
COMMIT;
DROP TABLE IF EXISTS sql_rewrite_tried;
DROP TABLE IF EXISTS sql_rewrite_keyed;
DROP TABLE IF EXISTS sql_rewrite_passed;
DROP TABLE IF EXISTS sql_rewrite_batch;

-- ==== spark
-- shop.sums (INCREMENTAL_BY_UNIQUE_KEY)
CREATE SCHEMA IF NOT EXISTS shop;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_batch;
CREATE TABLE shop.sums__sql_rewrite_batch AS
SELECT
  1 AS id,
  COUNT(*) AS amount
FROM shop.orders;
SELECT
  CASE
    WHEN COUNT(*) > 0 THEN RAISE_ERROR(
      'load of sums refused: the batch has different rows for one unique_key'
    )
  END
FROM (
  SELECT key_1 AS id
  FROM (
    SELECT DISTINCT
      batch.id AS key_1,
      batch.id AS value_2,
      batch.amount AS value_3
    FROM shop.sums__sql_rewrite_batch AS batch
  ) AS variants
  GROUP BY key_1
  HAVING COUNT(*) > 1
  LIMIT 5
) AS offenders;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_keyed;
CREATE TABLE shop.sums__sql_rewrite_keyed AS
SELECT
  id,
  amount
FROM (
  SELECT
    batch.*,
    ROW_NUMBER() OVER (PARTITION BY batch.id ORDER BY batch.id) AS copy_number
  FROM shop.sums__sql_rewrite_batch AS batch
) AS numbered
WHERE copy_number = 1;
CREATE TABLE IF NOT EXISTS shop.sums AS
SELECT
  id,
  amount
FROM shop.sums__sql_rewrite_keyed
WHERE 1 = 0;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_tried;
CREATE TABLE shop.sums__sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.amount AS stored_2,
  batch.amount AS given_2
FROM shop.sums AS target
CROSS JOIN (SELECT id, amount FROM shop.sums__sql_rewrite_keyed) AS batch
WHERE 1 = 0;
INSERT INTO shop.sums__sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.amount,
  batch.amount
FROM (SELECT id, amount FROM shop.sums__sql_rewrite_keyed) AS batch;
SELECT
  CASE
    WHEN COUNT(*) > 0 THEN RAISE_ERROR(
      'load of sums refused: a column of the table would round or cut a value'
    )
  END
FROM (
  SELECT DISTINCT column_name
  FROM (
    SELECT
      CASE
        WHEN NOT (stored_1 <=> given_1) THEN 'id'
        WHEN NOT (stored_2 <=> given_2) THEN 'amount'
      END AS column_name
    FROM shop.sums__sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
  LIMIT 5
) AS offenders;
SELECT
  CASE
    WHEN COUNT(*) > 0 THEN RAISE_ERROR(
      'load of sums refused: the table has a column that a rebuild would drop'
    )
  END
FROM (
  SELECT 1 AS extra_column
  FROM (SELECT * FROM shop.sums WHERE 1 = 0 UNION ALL SELECT id, amount FROM shop.sums WHERE 1 = 0) AS all_columns_are_carried
  LIMIT 5
) AS offenders;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_merged;
CREATE TABLE shop.sums__sql_rewrite_merged AS
SELECT
  target.id AS id,
  target.amount + source.amount AS amount
FROM shop.sums__sql_rewrite_keyed AS source
JOIN shop.sums AS target ON target.id <=> source.id AND target.amount >= 0
WHERE 1 = 1
UNION ALL
SELECT
  source.id AS id,
  source.amount AS amount
FROM shop.sums__sql_rewrite_keyed AS source
LEFT JOIN (
  SELECT DISTINCT
    source.id AS part_1,
    1 AS found
  FROM shop.sums AS target
  JOIN shop.sums__sql_rewrite_keyed AS source ON target.id <=> source.id AND target.amount >= 0
) AS present ON source.id <=> present.part_1
WHERE present.found IS NULL;
CREATE TABLE IF NOT EXISTS shop.sums__sql_rewrite_saved AS
SELECT *
FROM shop.sums;
INSERT OVERWRITE TABLE shop.sums (id, amount)
SELECT
  target.id AS id,
  target.amount AS amount
FROM shop.sums__sql_rewrite_saved AS target
LEFT JOIN (SELECT marks.*, 1 AS found_2 FROM shop.sums__sql_rewrite_keyed AS marks) AS source
  ON target.id <=> source.id AND target.amount >= 0
WHERE source.found_2 IS NULL
UNION ALL
SELECT
  id,
  amount
FROM shop.sums__sql_rewrite_merged AS batch;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_saved;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_merged;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_tried;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_keyed;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_batch;
<stdin>:1:1: warning: not_atomic: spark loads shop.sums in several steps
  MODEL (
  ^
  hint: if the load is cut short, run it again

-- ==== sqlite
-- shop.sums (INCREMENTAL_BY_UNIQUE_KEY)
BEGIN IMMEDIATE;
CREATE TEMPORARY TABLE sql_rewrite_passed AS
SELECT 1 AS passed
WHERE 1 = 0;
INSERT INTO sql_rewrite_passed
SELECT
  JSON_EXTRACT(
    '[]',
    CASE
      WHEN COUNT(*) > 0 THEN 'load of shop.sums refused: it is a view and the script would write to the table behind it'
    END
  )
FROM (
  SELECT 1 AS is_view
  FROM (
    SELECT
      (SELECT sql FROM sqlite_master WHERE type = 'view' AND LOWER(name) = LOWER('shop.sums')) AS view_text
  ) AS listed
  WHERE view_text IS NOT NULL
  LIMIT 5
) AS offenders;
INSERT INTO sql_rewrite_passed
SELECT
  JSON_EXTRACT(
    '[]',
    CASE
      WHEN COUNT(*) > 0 THEN 'load of shop.sums refused: the table holds a history that this load would replace'
    END
  )
FROM (
  SELECT column_name
  FROM (SELECT name AS column_name FROM PRAGMA_TABLE_INFO('shop.sums', NULL)) AS listed
  WHERE LOWER(column_name) LIKE '%valid_to' AND LOWER(column_name) NOT IN ('id', 'amount')
  LIMIT 5
) AS offenders;
CREATE TEMPORARY TABLE sql_rewrite_batch AS
SELECT
  1 AS id,
  COUNT(*) AS amount
FROM "shop.orders" AS orders;
INSERT INTO sql_rewrite_passed
SELECT
  JSON_EXTRACT(
    '[]',
    CASE
      WHEN COUNT(*) > 0 THEN 'load of shop.sums refused: the batch has different rows for one unique_key'
    END
  )
FROM (
  SELECT key_1 AS id
  FROM (
    SELECT DISTINCT
      batch.id AS key_1,
      batch.id AS value_2,
      batch.amount AS value_3
    FROM sql_rewrite_batch AS batch
  ) AS variants
  GROUP BY key_1
  HAVING COUNT(*) > 1
  LIMIT 5
) AS offenders;
CREATE TEMPORARY TABLE sql_rewrite_keyed AS
SELECT
  id,
  amount
FROM (
  SELECT
    batch.*,
    ROW_NUMBER() OVER (PARTITION BY batch.id ORDER BY batch.id) AS copy_number
  FROM sql_rewrite_batch AS batch
) AS numbered
WHERE
  copy_number = 1
  AND (
    (SELECT COUNT(*) FROM sql_rewrite_passed) = 3 AND (SELECT COUNT(*) FROM sql_rewrite_batch) >= 0
  );
CREATE TABLE IF NOT EXISTS "shop.sums" AS
SELECT
  id,
  amount
FROM sql_rewrite_keyed
WHERE 1 = 0;
CREATE TEMPORARY TABLE sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.amount AS stored_2,
  batch.amount AS given_2
FROM "shop.sums" AS target
CROSS JOIN (SELECT id, amount FROM sql_rewrite_keyed) AS batch
WHERE 1 = 0;
INSERT INTO sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.amount,
  batch.amount
FROM (SELECT id, amount FROM sql_rewrite_keyed) AS batch;
INSERT INTO sql_rewrite_passed
SELECT
  JSON_EXTRACT(
    '[]',
    CASE
      WHEN COUNT(*) > 0 THEN 'load of shop.sums refused: a column of the table would round or cut a value'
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
          END THEN 'amount'
      END AS column_name
    FROM sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
  LIMIT 5
) AS offenders;
CREATE INDEX sql_rewrite_keyed_index ON sql_rewrite_keyed ( id );
INSERT INTO sql_rewrite_passed
SELECT
  JSON_EXTRACT(
    '[]',
    CASE
      WHEN COUNT(*) > 0 THEN 'load of shop.sums refused: the table has a column that a rebuild would drop'
    END
  )
FROM (
  SELECT stored_columns
  FROM (
    SELECT COUNT(*) AS stored_columns
    FROM (SELECT name AS column_name FROM PRAGMA_TABLE_INFO('shop.sums', NULL)) AS listed
  ) AS counted
  WHERE stored_columns > 2
  LIMIT 5
) AS offenders;
CREATE TEMPORARY TABLE sql_rewrite_merged AS
SELECT
  target.id AS id,
  target.amount + source.amount AS amount
FROM sql_rewrite_keyed AS source
JOIN "shop.sums" AS target ON target.id IS NOT DISTINCT FROM source.id AND target.amount >= 0
WHERE 1 = 1
UNION ALL
SELECT
  source.id AS id,
  source.amount AS amount
FROM sql_rewrite_keyed AS source
LEFT JOIN (
  SELECT DISTINCT
    source.id AS part_1,
    1 AS found
  FROM "shop.sums" AS target
  JOIN sql_rewrite_keyed AS source
    ON target.id IS NOT DISTINCT FROM source.id AND target.amount >= 0
) AS present ON source.id IS NOT DISTINCT FROM present.part_1
WHERE present.found IS NULL;
INSERT INTO sql_rewrite_passed
SELECT
  JSON_EXTRACT(
    '[]',
    CASE
      WHEN COUNT(*) > 0 THEN 'load of shop.sums refused: deleting its rows would change another table through a foreign key'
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
      AND LOWER(link."table") = LOWER('shop.sums')
      AND LOWER(child.name) <> LOWER('shop.sums')
      AND link.on_delete NOT IN ('NO ACTION', 'RESTRICT')
  ) AS children
  WHERE
    EXISTS (
      SELECT 1
      FROM "shop.sums"
      WHERE
        EXISTS (
          SELECT 1
          FROM sql_rewrite_keyed AS source
          WHERE "shop.sums".id IS NOT DISTINCT FROM source.id AND "shop.sums".amount >= 0
        )
    )
  LIMIT 5
) AS offenders;
DELETE FROM "shop.sums"
WHERE
  EXISTS (
    SELECT 1
    FROM sql_rewrite_keyed AS source
    WHERE "shop.sums".id IS NOT DISTINCT FROM source.id AND "shop.sums".amount >= 0
  )
  AND (
    (SELECT COUNT(*) FROM sql_rewrite_passed) = 6 AND (SELECT COUNT(*) FROM sql_rewrite_merged) >= 0
  );
INSERT INTO "shop.sums" (id, amount)
SELECT
  id,
  amount
FROM sql_rewrite_merged AS batch
WHERE
  (SELECT COUNT(*) FROM sql_rewrite_passed) = 6 AND (SELECT COUNT(*) FROM sql_rewrite_merged) >= 0;
DROP TABLE IF EXISTS sql_rewrite_merged;
DROP TABLE IF EXISTS sql_rewrite_tried;
DROP TABLE IF EXISTS sql_rewrite_keyed;
DROP TABLE IF EXISTS sql_rewrite_batch;
DROP TABLE IF EXISTS sql_rewrite_passed;
COMMIT;

-- ==== trino
-- shop.sums (INCREMENTAL_BY_UNIQUE_KEY)
CREATE SCHEMA IF NOT EXISTS shop;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_batch;
CREATE TABLE shop.sums__sql_rewrite_batch AS
SELECT
  1 AS id,
  COUNT(*) AS amount
FROM shop.orders;
SELECT
  CASE
    WHEN COUNT(*) > 0 THEN FAIL(
      'load of sums refused: the batch has different rows for one unique_key'
    )
  END
FROM (
  SELECT key_1 AS id
  FROM (
    SELECT DISTINCT
      batch.id AS key_1,
      batch.id AS value_2,
      batch.amount AS value_3
    FROM shop.sums__sql_rewrite_batch AS batch
  ) AS variants
  GROUP BY key_1
  HAVING COUNT(*) > 1
  LIMIT 5
) AS offenders;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_keyed;
CREATE TABLE shop.sums__sql_rewrite_keyed AS
SELECT
  id,
  amount
FROM (
  SELECT
    batch.*,
    ROW_NUMBER() OVER (PARTITION BY batch.id ORDER BY batch.id) AS copy_number
  FROM shop.sums__sql_rewrite_batch AS batch
) AS numbered
WHERE copy_number = 1;
CREATE TABLE IF NOT EXISTS shop.sums AS
SELECT
  id,
  amount
FROM shop.sums__sql_rewrite_keyed
WHERE 1 = 0;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_tried;
CREATE TABLE shop.sums__sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.amount AS stored_2,
  batch.amount AS given_2
FROM shop.sums AS target
CROSS JOIN (SELECT id, amount FROM shop.sums__sql_rewrite_keyed) AS batch
WHERE 1 = 0;
INSERT INTO shop.sums__sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.amount,
  batch.amount
FROM (SELECT id, amount FROM shop.sums__sql_rewrite_keyed) AS batch;
SELECT
  CASE
    WHEN COUNT(*) > 0 THEN FAIL(
      'load of sums refused: a column of the table would round or cut a value'
    )
  END
FROM (
  SELECT DISTINCT column_name
  FROM (
    SELECT
      CASE
        WHEN stored_1 IS DISTINCT FROM given_1 THEN 'id'
        WHEN stored_2 IS DISTINCT FROM given_2 THEN 'amount'
      END AS column_name
    FROM shop.sums__sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
  LIMIT 5
) AS offenders;
MERGE INTO shop.sums AS target
USING shop.sums__sql_rewrite_keyed AS source
ON target.id IS NOT DISTINCT FROM source.id AND target.amount >= 0
WHEN MATCHED THEN UPDATE
  SET amount = target.amount + source.amount
WHEN NOT MATCHED THEN INSERT (id, amount)
  VALUES (source.id, source.amount);
DROP TABLE IF EXISTS shop.sums__sql_rewrite_tried;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_keyed;
DROP TABLE IF EXISTS shop.sums__sql_rewrite_batch;

-- ==== tsql
-- shop.sums (INCREMENTAL_BY_UNIQUE_KEY)
SET XACT_ABORT ON;
BEGIN TRANSACTION;
EXEC sp_getapplock 'sums', 'Exclusive' IF APPLOCK_MODE ( 'public', 'sums', 'Transaction' ) <> 'Exclusive' THROW 50000, 'another load holds the table', 1;
IF SCHEMA_ID ( 'shop' ) IS NULL EXEC ( 'CREATE SCHEMA shop' );
SELECT TOP 5 1 AS is_view
FROM (SELECT (SELECT OBJECT_DEFINITION(OBJECT_ID('shop.sums'))) AS view_text) AS listed
WHERE view_text IS NOT NULL IF @@ROWCOUNT > 0 THROW 50000, 'load of sums refused: it is a view and the script would write to the table behind it', 1;
SELECT *
INTO #sql_rewrite_batch_95a97781
FROM (SELECT 1 AS id, COUNT(*) AS amount FROM shop.orders) AS result;
SELECT TOP 5 key_1 AS id
FROM (
  SELECT DISTINCT
    batch.id AS key_1,
    batch.id AS value_2,
    batch.amount AS value_3
  FROM #sql_rewrite_batch_95a97781 AS batch
) AS variants
GROUP BY key_1
HAVING COUNT(*) > 1 IF @@ROWCOUNT > 0 THROW 50000, 'load of sums refused: the batch has different rows for one unique_key', 1;
SELECT *
INTO #sql_rewrite_keyed_95a97781
FROM (
  SELECT
    id,
    amount
  FROM (
    SELECT
      batch.*,
      ROW_NUMBER() OVER (PARTITION BY batch.id ORDER BY batch.id) AS copy_number
    FROM #sql_rewrite_batch_95a97781 AS batch
  ) AS numbered
  WHERE copy_number = 1
) AS result;
IF OBJECT_ID ( 'shop.sums' ) IS NULL SELECT result.*
INTO shop.sums
FROM (SELECT id, amount FROM #sql_rewrite_keyed_95a97781 WHERE 1 = 0) AS result
FULL OUTER JOIN (SELECT 1 AS unused WHERE 1 = 0) AS no_rows ON 1 = 0;
SELECT *
INTO #sql_rewrite_tried_95a97781
FROM (
  SELECT
    target.id AS stored_1,
    batch.id AS given_1,
    target.amount AS stored_2,
    batch.amount AS given_2
  FROM shop.sums AS target
  CROSS JOIN (SELECT id, amount FROM #sql_rewrite_keyed_95a97781) AS batch
  WHERE 1 = 0
) AS result;
INSERT INTO #sql_rewrite_tried_95a97781
SELECT
  batch.id,
  batch.id,
  batch.amount,
  batch.amount
FROM (SELECT id, amount FROM #sql_rewrite_keyed_95a97781) AS batch;
SELECT DISTINCT TOP 5 column_name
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
        ) THEN 'amount'
    END AS column_name
  FROM #sql_rewrite_tried_95a97781
) AS compared
WHERE column_name IS NOT NULL IF @@ROWCOUNT > 0 THROW 50000, 'load of sums refused: a column of the table would round or cut a value', 1;
MERGE INTO shop.sums AS target
USING #sql_rewrite_keyed_95a97781 AS source
ON
  (
    target.id = source.id
    AND target.id IS NOT NULL
    AND source.id IS NOT NULL
    OR target.id IS NULL AND source.id IS NULL
  )
  AND target.amount >= 0
WHEN MATCHED THEN UPDATE
  SET amount = target.amount + source.amount
WHEN NOT MATCHED THEN INSERT (id, amount)
  VALUES (source.id, source.amount);
DROP TABLE IF EXISTS #sql_rewrite_tried_95a97781;
DROP TABLE IF EXISTS #sql_rewrite_keyed_95a97781;
DROP TABLE IF EXISTS #sql_rewrite_batch_95a97781;
COMMIT;
