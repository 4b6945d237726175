MODEL (name shop.latest, kind INCREMENTAL_BY_UNIQUE_KEY (unique_key id));
SELECT 1 AS id, COUNT(*) AS amount FROM shop.orders

-- ==== athena
-- shop.latest (INCREMENTAL_BY_UNIQUE_KEY)
CREATE SCHEMA IF NOT EXISTS `shop`;
SELECT
  CASE
    WHEN COUNT(*) > 0 THEN FAIL(
      'load of latest refused: the batch has different rows for one unique_key'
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
SELECT
  CASE
    WHEN COUNT(*) > 0 THEN FAIL(
      'load of latest refused: the table has several rows for one unique_key and the batch would overwrite them all'
    )
  END
FROM (
  SELECT source.id
  FROM (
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
  JOIN shop.latest AS target ON target.id IS NOT DISTINCT FROM source.id
  GROUP BY source.id
  HAVING COUNT(*) > 1
  LIMIT 5
) AS offenders;
MERGE INTO shop.latest AS target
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
ON target.id IS NOT DISTINCT FROM source.id
WHEN MATCHED THEN UPDATE
  SET id = source.id, amount = source.amount
WHEN NOT MATCHED THEN INSERT (id, amount)
  VALUES (source.id, source.amount);
<stdin>:1:1: warning: create shop.latest before its first load: an Iceberg table needs a LOCATION

-- ==== bigquery
-- shop.latest (INCREMENTAL_BY_UNIQUE_KEY)
CREATE SCHEMA IF NOT EXISTS shop;
CREATE OR REPLACE TEMPORARY TABLE sql_rewrite_batch AS
SELECT
  1 AS id,
  COUNT(*) AS amount
FROM shop.orders;
SELECT
  IF(
    COUNT(*) > 0,
    ERROR('load of latest refused: the batch has different rows for one unique_key'),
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
CREATE TABLE IF NOT EXISTS shop.latest AS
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
FROM shop.latest AS target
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
    ERROR('load of latest refused: a column of the table would round or cut a value'),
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
SELECT
  IF(
    COUNT(*) > 0,
    ERROR(
      'load of latest refused: the table has several rows for one unique_key and the batch would overwrite them all'
    ),
    NULL
  )
FROM (
  SELECT source.id
  FROM sql_rewrite_keyed AS source
  JOIN shop.latest AS target ON target.id IS NOT DISTINCT FROM source.id
  GROUP BY source.id
  HAVING COUNT(*) > 1
  LIMIT 5
) AS offenders;
BEGIN TRANSACTION;
MERGE INTO shop.latest AS target
USING sql_rewrite_keyed AS source
ON target.id IS NOT DISTINCT FROM source.id
WHEN MATCHED THEN UPDATE
  SET id = source.id, amount = source.amount
WHEN NOT MATCHED THEN INSERT (id, amount)
  VALUES (source.id, source.amount);
COMMIT;
DROP TABLE IF EXISTS sql_rewrite_tried;
DROP TABLE IF EXISTS sql_rewrite_keyed;
DROP TABLE IF EXISTS sql_rewrite_batch;

-- ==== clickhouse
-- shop.latest (INCREMENTAL_BY_UNIQUE_KEY)
CREATE DATABASE IF NOT EXISTS shop;
SELECT
  throwIf(
    count(*) > 0,
    'load of latest refused: the table holds a history that this load would replace'
  )
FROM (
  SELECT *
  FROM (
    SELECT column_name
    FROM (
      SELECT name AS column_name
      FROM system.columns
      WHERE database = COALESCE('shop', currentDatabase()) AND table = 'latest'
    ) AS listed
    WHERE LOWER(column_name) LIKE '%valid_to' AND LOWER(column_name) NOT IN ('id', 'amount')
    LIMIT 5
  ) AS result
  SETTINGS join_use_nulls = 1, prefer_column_name_to_alias = 1
) AS offenders;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_batch;
CREATE TABLE shop.latest__sql_rewrite_batch ENGINE = MergeTree ORDER BY tuple() AS
SELECT
  1 AS id,
  toInt64(COUNT(*)) AS amount
FROM shop.orders;
SELECT
  throwIf(count(*) > 0, 'load of latest refused: the batch has different rows for one unique_key')
FROM (
  SELECT *
  FROM (
    SELECT key_1 AS id
    FROM (
      SELECT DISTINCT
        batch.id AS key_1,
        batch.id AS value_2,
        batch.amount AS value_3
      FROM shop.latest__sql_rewrite_batch AS batch
    ) AS variants
    GROUP BY key_1
    HAVING COUNT(*) > 1
    LIMIT 5
  ) AS result
  SETTINGS join_use_nulls = 1, prefer_column_name_to_alias = 1
) AS offenders;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_keyed;
CREATE TABLE shop.latest__sql_rewrite_keyed ENGINE = MergeTree ORDER BY tuple() AS
SELECT
  id,
  amount
FROM (
  SELECT
    batch.*,
    ROW_NUMBER() OVER (PARTITION BY batch.id ORDER BY batch.id) AS copy_number
  FROM shop.latest__sql_rewrite_batch AS batch
) AS numbered
WHERE copy_number = 1;
CREATE TABLE IF NOT EXISTS shop.latest ENGINE = MergeTree ORDER BY tuple() AS
SELECT
  id,
  amount
FROM shop.latest__sql_rewrite_keyed
WHERE 1 = 0;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_tried;
CREATE TABLE shop.latest__sql_rewrite_tried ENGINE = MergeTree ORDER BY tuple() AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.amount AS stored_2,
  batch.amount AS given_2
FROM shop.latest AS target
CROSS JOIN (SELECT id, amount FROM shop.latest__sql_rewrite_keyed) AS batch
WHERE 1 = 0;
INSERT INTO shop.latest__sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.amount,
  batch.amount
FROM (SELECT id, amount FROM shop.latest__sql_rewrite_keyed) AS batch;
SELECT
  throwIf(count(*) > 0, 'load of latest refused: a column of the table would round or cut a value')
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
      FROM shop.latest__sql_rewrite_tried
    ) AS compared
    WHERE column_name IS NOT NULL
    LIMIT 5
  ) AS result
  SETTINGS join_use_nulls = 1, prefer_column_name_to_alias = 1
) AS offenders;
SELECT
  throwIf(
    count(*) > 0,
    'load of latest refused: the table has several rows for one unique_key and the batch would overwrite them all'
  )
FROM (
  SELECT *
  FROM (
    SELECT source.id
    FROM shop.latest__sql_rewrite_keyed AS source
    JOIN shop.latest AS target ON target.id <=> source.id
    GROUP BY source.id
    HAVING COUNT(*) > 1
    LIMIT 5
  ) AS result
  SETTINGS join_use_nulls = 1, prefer_column_name_to_alias = 1
) AS offenders;
SELECT
  throwIf(count(*) > 0, 'load of latest refused: the table has a column that a rebuild would drop')
FROM (
  SELECT *
  FROM (
    SELECT stored_columns
    FROM (
      SELECT COUNT(*) AS stored_columns
      FROM (
        SELECT name AS column_name
        FROM system.columns
        WHERE database = COALESCE('shop', currentDatabase()) AND table = 'latest'
      ) AS listed
    ) AS counted
    WHERE stored_columns > 2
    LIMIT 5
  ) AS result
  SETTINGS join_use_nulls = 1, prefer_column_name_to_alias = 1
) AS offenders;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_merged;
CREATE TABLE shop.latest__sql_rewrite_merged ENGINE = MergeTree ORDER BY tuple() AS
SELECT *
FROM (
  SELECT
    source.id AS id,
    source.amount AS amount
  FROM shop.latest__sql_rewrite_keyed AS source
  JOIN shop.latest AS target ON target.id <=> source.id
  WHERE 1 = 1
  UNION ALL
  SELECT
    source.id AS id,
    source.amount AS amount
  FROM shop.latest__sql_rewrite_keyed AS source
  LEFT JOIN (
    SELECT DISTINCT
      source.id AS part_1,
      1 AS found
    FROM shop.latest AS target
    JOIN shop.latest__sql_rewrite_keyed AS source ON target.id <=> source.id
  ) AS present ON source.id <=> present.part_1
  WHERE present.found IS NULL
) AS result
SETTINGS join_use_nulls = 1, prefer_column_name_to_alias = 1;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_next;
CREATE TABLE shop.latest__sql_rewrite_next AS shop.latest;
INSERT INTO shop.latest__sql_rewrite_next (id, amount)
SELECT *
FROM (
  SELECT
    target.id AS id,
    target.amount AS amount
  FROM shop.latest AS target
  LEFT JOIN (SELECT marks.*, 1 AS found_2 FROM shop.latest__sql_rewrite_keyed AS marks) AS source
    ON target.id <=> source.id
  WHERE source.found_2 IS NULL
  UNION ALL
  SELECT
    id,
    amount
  FROM shop.latest__sql_rewrite_merged AS batch
) AS result
SETTINGS join_use_nulls = 1, prefer_column_name_to_alias = 1;
EXCHANGE TABLES shop.latest__sql_rewrite_next AND shop.latest;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_next;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_merged;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_tried;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_keyed;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_batch;

-- ==== databricks
-- shop.latest (INCREMENTAL_BY_UNIQUE_KEY)
CREATE SCHEMA IF NOT EXISTS shop;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_batch;
CREATE TABLE shop.latest__sql_rewrite_batch AS
SELECT
  1 AS id,
  COUNT(*) AS amount
FROM shop.orders;
SELECT
  CASE
    WHEN COUNT(*) > 0 THEN RAISE_ERROR(
      'load of latest refused: the batch has different rows for one unique_key'
    )
  END
FROM (
  SELECT key_1 AS id
  FROM (
    SELECT DISTINCT
      batch.id AS key_1,
      batch.id AS value_2,
      batch.amount AS value_3
    FROM shop.latest__sql_rewrite_batch AS batch
  ) AS variants
  GROUP BY key_1
  HAVING COUNT(*) > 1
  LIMIT 5
) AS offenders;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_keyed;
CREATE TABLE shop.latest__sql_rewrite_keyed AS
SELECT
  id,
  amount
FROM (
  SELECT
    batch.*,
    ROW_NUMBER() OVER (PARTITION BY batch.id ORDER BY batch.id) AS copy_number
  FROM shop.latest__sql_rewrite_batch AS batch
) AS numbered
WHERE copy_number = 1;
CREATE TABLE IF NOT EXISTS shop.latest AS
SELECT
  id,
  amount
FROM shop.latest__sql_rewrite_keyed
WHERE 1 = 0;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_tried;
CREATE TABLE shop.latest__sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.amount AS stored_2,
  batch.amount AS given_2
FROM shop.latest AS target
CROSS JOIN (SELECT id, amount FROM shop.latest__sql_rewrite_keyed) AS batch
WHERE 1 = 0;
INSERT INTO shop.latest__sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.amount,
  batch.amount
FROM (SELECT id, amount FROM shop.latest__sql_rewrite_keyed) AS batch;
SELECT
  CASE
    WHEN COUNT(*) > 0 THEN RAISE_ERROR(
      'load of latest refused: a column of the table would round or cut a value'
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
    FROM shop.latest__sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
  LIMIT 5
) AS offenders;
SELECT
  CASE
    WHEN COUNT(*) > 0 THEN RAISE_ERROR(
      'load of latest refused: the table has several rows for one unique_key and the batch would overwrite them all'
    )
  END
FROM (
  SELECT source.id
  FROM shop.latest__sql_rewrite_keyed AS source
  JOIN shop.latest AS target ON target.id <=> source.id
  GROUP BY source.id
  HAVING COUNT(*) > 1
  LIMIT 5
) AS offenders;
MERGE INTO shop.latest AS target
USING shop.latest__sql_rewrite_keyed AS source
ON target.id <=> source.id
WHEN MATCHED THEN UPDATE
  SET id = source.id, amount = source.amount
WHEN NOT MATCHED THEN INSERT (id, amount)
  VALUES (source.id, source.amount);
DROP TABLE IF EXISTS shop.latest__sql_rewrite_tried;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_keyed;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_batch;

-- ==== duckdb
-- shop.latest (INCREMENTAL_BY_UNIQUE_KEY)
BEGIN;
CREATE SCHEMA IF NOT EXISTS shop;
SELECT
  ERROR(
    CASE
      WHEN COUNT(*) > 0 THEN 'load of latest refused: the table holds a history that this load would replace'
    END
  )
FROM (
  SELECT column_name
  FROM (
    SELECT column_name
    FROM DUCKDB_COLUMNS()
    WHERE
      LOWER(table_name) = LOWER('latest')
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
      WHEN COUNT(*) > 0 THEN 'load of latest refused: the batch has different rows for one unique_key'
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
CREATE TABLE IF NOT EXISTS shop.latest AS
SELECT
  id,
  amount
FROM sql_rewrite_keyed
WHERE 1 = 0;
CREATE TABLE shop.latest__sql_rewrite_lock AS
SELECT 1 AS held;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_lock;
CREATE TEMPORARY TABLE sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.amount AS stored_2,
  batch.amount AS given_2
FROM shop.latest AS target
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
      WHEN COUNT(*) > 0 THEN 'load of latest refused: a column of the table would round or cut a value'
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
SELECT
  ERROR(
    CASE
      WHEN COUNT(*) > 0 THEN 'load of latest refused: the table has several rows for one unique_key and the batch would overwrite them all'
    END
  )
FROM (
  SELECT source.id
  FROM sql_rewrite_keyed AS source
  JOIN shop.latest AS target ON target.id IS NOT DISTINCT FROM source.id
  GROUP BY source.id
  HAVING COUNT(*) > 1
  LIMIT 5
) AS offenders;
CREATE TEMPORARY TABLE sql_rewrite_new AS
SELECT
  source.id,
  source.amount
FROM sql_rewrite_keyed AS source
LEFT JOIN (
  SELECT DISTINCT
    source.id AS part_1,
    1 AS found
  FROM shop.latest AS target
  JOIN sql_rewrite_keyed AS source ON target.id IS NOT DISTINCT FROM source.id
) AS present ON source.id IS NOT DISTINCT FROM present.part_1
WHERE present.found IS NULL;
UPDATE shop.latest AS target
SET id = source.id, amount = source.amount
FROM sql_rewrite_keyed AS source
WHERE target.id IS NOT DISTINCT FROM source.id;
INSERT INTO shop.latest (id, amount)
SELECT
  id,
  amount
FROM sql_rewrite_new;
DROP TABLE IF EXISTS sql_rewrite_new;
DROP TABLE IF EXISTS sql_rewrite_tried;
DROP TABLE IF EXISTS sql_rewrite_keyed;
DROP TABLE IF EXISTS sql_rewrite_batch;
COMMIT;

-- ==== fabric
-- shop.latest (INCREMENTAL_BY_UNIQUE_KEY)
BEGIN TRANSACTION;
IF SCHEMA_ID ( 'shop' ) IS NULL EXEC ( 'CREATE SCHEMA shop' );
SELECT *
INTO shop.latest__sql_rewrite_batch
FROM (SELECT 1 AS id, COUNT(*) AS amount FROM shop.orders) AS result;
SELECT *
INTO shop.latest__sql_rewrite_passed
FROM (SELECT 1 AS passed WHERE 1 = 0) AS result;
INSERT INTO shop.latest__sql_rewrite_passed
SELECT
  CAST(CONCAT(
    CASE
      WHEN COUNT(*) > 0 THEN 'load of latest refused: the batch has different rows for one unique_key'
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
    FROM shop.latest__sql_rewrite_batch AS batch
  ) AS variants
  GROUP BY key_1
  HAVING COUNT(*) > 1
) AS offenders;
SELECT *
INTO shop.latest__sql_rewrite_keyed
FROM (
  SELECT
    id,
    amount
  FROM (
    SELECT
      batch.*,
      ROW_NUMBER() OVER (PARTITION BY batch.id ORDER BY batch.id) AS copy_number
    FROM shop.latest__sql_rewrite_batch AS batch
  ) AS numbered
  WHERE
    copy_number = 1
    AND (
      (SELECT COUNT(*) FROM shop.latest__sql_rewrite_passed) = 1
      AND (SELECT COUNT(*) FROM shop.latest__sql_rewrite_batch) >= 0
    )
) AS result;
IF OBJECT_ID ( 'shop.latest' ) IS NULL SELECT result.*
INTO shop.latest
FROM (SELECT id, amount FROM shop.latest__sql_rewrite_keyed WHERE 1 = 0) AS result
FULL OUTER JOIN (SELECT 1 AS unused WHERE 1 = 0) AS no_rows ON 1 = 0;
SELECT *
INTO shop.latest__sql_rewrite_tried
FROM (
  SELECT
    target.id AS stored_1,
    batch.id AS given_1,
    target.amount AS stored_2,
    batch.amount AS given_2
  FROM shop.latest AS target
  CROSS JOIN (SELECT id, amount FROM shop.latest__sql_rewrite_keyed) AS batch
  WHERE 1 = 0
) AS result;
INSERT INTO shop.latest__sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.amount,
  batch.amount
FROM (SELECT id, amount FROM shop.latest__sql_rewrite_keyed) AS batch;
INSERT INTO shop.latest__sql_rewrite_passed
SELECT
  CAST(CONCAT(
    CASE
      WHEN COUNT(*) > 0 THEN 'load of latest refused: a column of the table would round or cut a value'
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
    FROM shop.latest__sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
) AS offenders;
INSERT INTO shop.latest__sql_rewrite_passed
SELECT
  CAST(CONCAT(
    CASE
      WHEN COUNT(*) > 0 THEN 'load of latest refused: the table has several rows for one unique_key and the batch would overwrite them all'
    END,
    COUNT(*)
  ) AS INT) AS offending_rows
FROM (
  SELECT TOP 5 source.id
  FROM shop.latest__sql_rewrite_keyed AS source
  JOIN shop.latest AS target
    ON (
      target.id = source.id
      AND target.id IS NOT NULL
      AND source.id IS NOT NULL
      OR target.id IS NULL AND source.id IS NULL
    )
  GROUP BY source.id
  HAVING COUNT(*) > 1
) AS offenders;
SELECT *
INTO shop.latest__sql_rewrite_new
FROM (
  SELECT
    source.id,
    source.amount
  FROM shop.latest__sql_rewrite_keyed AS source
  LEFT JOIN (
    SELECT DISTINCT
      source.id AS part_1,
      1 AS found
    FROM shop.latest AS target
    JOIN shop.latest__sql_rewrite_keyed AS source
      ON (
        target.id = source.id
        AND target.id IS NOT NULL
        AND source.id IS NOT NULL
        OR target.id IS NULL AND source.id IS NULL
      )
  ) AS present
    ON (
      source.id = present.part_1
      AND source.id IS NOT NULL
      AND present.part_1 IS NOT NULL
      OR source.id IS NULL AND present.part_1 IS NULL
    )
  WHERE present.found IS NULL
) AS result;
UPDATE target
SET id = source.id, amount = source.amount
FROM shop.latest AS target, shop.latest__sql_rewrite_keyed AS source
WHERE
  (
    target.id = source.id
    AND target.id IS NOT NULL
    AND source.id IS NOT NULL
    OR target.id IS NULL AND source.id IS NULL
  )
  AND (
    (SELECT COUNT(*) FROM shop.latest__sql_rewrite_passed) = 3
    AND (SELECT COUNT(*) FROM shop.latest__sql_rewrite_new) >= 0
  );
INSERT INTO shop.latest (id, amount)
SELECT
  id,
  amount
FROM shop.latest__sql_rewrite_new
WHERE
  (SELECT COUNT(*) FROM shop.latest__sql_rewrite_passed) = 3
  AND (SELECT COUNT(*) FROM shop.latest__sql_rewrite_new) >= 0;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_new;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_tried;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_keyed;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_passed;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_batch;
COMMIT;

-- ==== mysql
-- shop.latest (INCREMENTAL_BY_UNIQUE_KEY)
SELECT
  IF(
    IS_USED_LOCK(SHA2('latest', 256)) = CONNECTION_ID(),
    1,
    GET_LOCK(SHA2('latest', 256), 31536000)
  );
CREATE SCHEMA IF NOT EXISTS shop;
SET SQL_MODE = CASE WHEN EXISTS ( SELECT 1 AS is_view
FROM (
  SELECT
    (
      SELECT VIEW_DEFINITION
      FROM information_schema.VIEWS
      WHERE TABLE_SCHEMA = COALESCE('shop', DATABASE()) AND TABLE_NAME = 'latest'
    ) AS view_text
) AS listed
WHERE view_text IS NOT NULL
LIMIT 5 ) THEN 'load of latest refused: it is a view and the script would write to the table behind it' ELSE @@SQL_MODE END;
SET SQL_MODE = CASE WHEN EXISTS ( SELECT column_name
FROM (
  SELECT COLUMN_NAME AS column_name
  FROM information_schema.COLUMNS
  WHERE TABLE_SCHEMA = COALESCE('shop', DATABASE()) AND TABLE_NAME = 'latest'
) AS listed
WHERE LOWER(column_name) LIKE '%valid_to' AND LOWER(column_name) NOT IN ('id', 'amount')
LIMIT 5 ) THEN 'load of latest refused: the table holds a history that this load would replace' ELSE @@SQL_MODE END;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_batch;
CREATE TABLE shop.latest__sql_rewrite_batch AS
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
  FROM shop.latest__sql_rewrite_batch AS batch
) AS variants
GROUP BY key_1
HAVING COUNT(*) > 1
LIMIT 5 ) THEN 'load of latest refused: the batch has different rows for one unique_key' ELSE @@SQL_MODE END;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_keyed;
CREATE TABLE shop.latest__sql_rewrite_keyed AS
SELECT
  id,
  amount
FROM (
  SELECT
    batch.*,
    ROW_NUMBER() OVER (PARTITION BY batch.id ORDER BY batch.id) AS copy_number
  FROM shop.latest__sql_rewrite_batch AS batch
) AS numbered
WHERE copy_number = 1;
CREATE TABLE IF NOT EXISTS shop.latest AS
SELECT
  id,
  amount
FROM shop.latest__sql_rewrite_keyed
WHERE 1 = 0;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_tried;
CREATE TABLE shop.latest__sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.amount AS stored_2,
  batch.amount AS given_2
FROM shop.latest AS target
CROSS JOIN (SELECT id, amount FROM shop.latest__sql_rewrite_keyed) AS batch
WHERE 1 = 0;
INSERT INTO shop.latest__sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.amount,
  batch.amount
FROM (SELECT id, amount FROM shop.latest__sql_rewrite_keyed) AS batch;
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
  FROM shop.latest__sql_rewrite_tried
) AS compared
WHERE column_name IS NOT NULL
LIMIT 5 ) THEN 'load of latest refused: a column of the table would round or cut a value' ELSE @@SQL_MODE END;
CREATE INDEX latest__sql_rewrite_keyed_index ON shop.latest__sql_rewrite_keyed ( id );
SET SQL_MODE = CASE WHEN EXISTS ( SELECT source.id
FROM shop.latest__sql_rewrite_keyed AS source
JOIN shop.latest AS target ON target.id <=> source.id
GROUP BY source.id
HAVING COUNT(*) > 1
LIMIT 5 ) THEN 'load of latest refused: the table has several rows for one unique_key and the batch would overwrite them all' ELSE @@SQL_MODE END;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_new;
CREATE TABLE shop.latest__sql_rewrite_new AS
SELECT
  source.id,
  source.amount
FROM shop.latest__sql_rewrite_keyed AS source
LEFT JOIN (
  SELECT DISTINCT
    source.id AS part_1,
    1 AS found
  FROM shop.latest AS target
  JOIN shop.latest__sql_rewrite_keyed AS source ON target.id <=> source.id
) AS present ON source.id <=> present.part_1
WHERE present.found IS NULL;
START TRANSACTION;
UPDATE shop.latest AS target
CROSS JOIN shop.latest__sql_rewrite_keyed AS source
SET target.id = source.id, target.amount = source.amount
WHERE target.id <=> source.id;
INSERT INTO shop.latest (id, amount)
SELECT
  id,
  amount
FROM shop.latest__sql_rewrite_new;
COMMIT;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_new;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_tried;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_keyed;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_batch;
SELECT RELEASE_LOCK(SHA2('latest', 256));

-- ==== postgres
-- shop.latest (INCREMENTAL_BY_UNIQUE_KEY)
BEGIN ISOLATION LEVEL READ COMMITTED;
SELECT PG_ADVISORY_XACT_LOCK(HASHTEXT('sql-rewrite'), HASHTEXT('latest'));
DO 'BEGIN IF to_regnamespace(''shop'') IS NULL THEN CREATE SCHEMA IF NOT EXISTS shop; END IF; END';
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of latest refused: it is a view and the script would write to the table behind it'
  END AS INT)
FROM (
  SELECT 1 AS is_view
  FROM (SELECT (SELECT PG_GET_VIEWDEF(TO_REGCLASS('shop.latest'))) AS view_text) AS listed
  WHERE view_text IS NOT NULL
  LIMIT 5
) AS offenders;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of latest refused: the table holds a history that this load would replace'
  END AS INT)
FROM (
  SELECT column_name
  FROM (
    SELECT attname AS column_name
    FROM pg_catalog.pg_attribute
    WHERE attrelid = TO_REGCLASS('shop.latest') AND attnum > 0 AND NOT attisdropped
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
    WHEN COUNT(*) > 0 THEN 'load of latest refused: the batch has different rows for one unique_key'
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
CREATE TABLE IF NOT EXISTS shop.latest AS
SELECT
  id,
  amount
FROM sql_rewrite_keyed
WHERE 1 = 0;
LOCK TABLE shop.latest IN SHARE ROW EXCLUSIVE MODE;
CREATE TEMPORARY TABLE sql_rewrite_tried AS
SELECT
  target.amount AS stored_1,
  batch.amount AS given_1
FROM shop.latest AS target
CROSS JOIN (SELECT id, amount FROM sql_rewrite_keyed) AS batch
WHERE 1 = 0;
INSERT INTO sql_rewrite_tried
SELECT
  batch.amount,
  batch.amount
FROM (SELECT id, amount FROM sql_rewrite_keyed) AS batch;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of latest refused: a column of the table would round or cut a value'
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
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of latest refused: the table has several rows for one unique_key and the batch would overwrite them all'
  END AS INT)
FROM (
  SELECT source.id
  FROM sql_rewrite_keyed AS source
  JOIN shop.latest AS target ON ARRAY[target.id] = ARRAY[source.id]
  GROUP BY source.id
  HAVING COUNT(*) > 1
  LIMIT 5
) AS offenders;
CREATE TEMPORARY TABLE sql_rewrite_new AS
SELECT
  source.id,
  source.amount
FROM sql_rewrite_keyed AS source
LEFT JOIN (
  SELECT DISTINCT
    source.id AS part_1,
    1 AS found
  FROM shop.latest AS target
  JOIN sql_rewrite_keyed AS source ON ARRAY[target.id] = ARRAY[source.id]
) AS present ON ARRAY[source.id] = ARRAY[present.part_1]
WHERE present.found IS NULL;
ANALYZE sql_rewrite_new;
UPDATE shop.latest AS target
SET id = source.id, amount = source.amount
FROM sql_rewrite_keyed AS source
WHERE ARRAY[target.id] = ARRAY[source.id];
INSERT INTO shop.latest (id, amount)
SELECT
  id,
  amount
FROM sql_rewrite_new;
DROP TABLE IF EXISTS sql_rewrite_new;
DROP TABLE IF EXISTS sql_rewrite_tried;
DROP TABLE IF EXISTS sql_rewrite_keyed;
DROP TABLE IF EXISTS sql_rewrite_batch;
COMMIT;

-- ==== redshift
-- shop.latest (INCREMENTAL_BY_UNIQUE_KEY)
BEGIN;
CREATE SCHEMA IF NOT EXISTS shop;
CREATE TEMPORARY TABLE sql_rewrite_batch AS
SELECT
  1 AS id,
  COUNT(*) AS amount
FROM shop.orders;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of latest refused: the batch has different rows for one unique_key'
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
CREATE TABLE shop.latest__sql_rewrite_shape AS
SELECT
  id,
  amount
FROM sql_rewrite_keyed
WHERE 1 = 0;
CREATE TABLE IF NOT EXISTS shop.latest ( LIKE shop.latest__sql_rewrite_shape );
DROP TABLE IF EXISTS shop.latest__sql_rewrite_shape;
COMMIT;
BEGIN;
LOCK shop.latest;
CREATE TEMPORARY TABLE sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.amount AS stored_2,
  batch.amount AS given_2
FROM shop.latest AS target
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
    WHEN COUNT(*) > 0 THEN 'load of latest refused: a column of the table would round or cut a value'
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
    WHEN COUNT(*) > 0 THEN 'load of latest refused: the table has several rows for one unique_key and the batch would overwrite them all'
  END AS INT)
FROM (
  SELECT source.id
  FROM sql_rewrite_keyed AS source
  JOIN shop.latest AS target
    ON (
      target.id = source.id
      AND target.id IS NOT NULL
      AND source.id IS NOT NULL
      OR target.id IS NULL AND source.id IS NULL
    )
  GROUP BY source.id
  HAVING COUNT(*) > 1
  LIMIT 5
) AS offenders;
CREATE TEMPORARY TABLE sql_rewrite_new AS
SELECT
  source.id,
  source.amount
FROM sql_rewrite_keyed AS source
LEFT JOIN (
  SELECT DISTINCT
    source.id AS part_1,
    1 AS found
  FROM shop.latest AS target
  JOIN sql_rewrite_keyed AS source
    ON (
      target.id = source.id
      AND target.id IS NOT NULL
      AND source.id IS NOT NULL
      OR target.id IS NULL AND source.id IS NULL
    )
) AS present
  ON (
    source.id = present.part_1
    AND source.id IS NOT NULL
    AND present.part_1 IS NOT NULL
    OR source.id IS NULL AND present.part_1 IS NULL
  )
WHERE present.found IS NULL;
UPDATE shop.latest AS target
SET id = source.id, amount = source.amount
FROM sql_rewrite_keyed AS source
WHERE
  (
    target.id = source.id
    AND target.id IS NOT NULL
    AND source.id IS NOT NULL
    OR target.id IS NULL AND source.id IS NULL
  );
INSERT INTO shop.latest (id, amount)
SELECT
  id,
  amount
FROM sql_rewrite_new;
DROP TABLE IF EXISTS sql_rewrite_new;
DROP TABLE IF EXISTS sql_rewrite_tried;
DROP TABLE IF EXISTS sql_rewrite_keyed;
DROP TABLE IF EXISTS sql_rewrite_batch;
COMMIT;

-- ==== risingwave
-- shop.latest (INCREMENTAL_BY_UNIQUE_KEY)
CREATE SCHEMA IF NOT EXISTS shop;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_batch;
CREATE TABLE shop.latest__sql_rewrite_batch AS
SELECT
  1 AS id,
  COUNT(*) AS amount
FROM shop.orders;
FLUSH;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of latest refused: the batch has different rows for one unique_key'
  END AS INT)
FROM (
  SELECT key_1 AS id
  FROM (
    SELECT DISTINCT
      batch.id AS key_1,
      batch.id AS value_2,
      batch.amount AS value_3
    FROM shop.latest__sql_rewrite_batch AS batch
  ) AS variants
  GROUP BY key_1
  HAVING COUNT(*) > 1
  LIMIT 5
) AS offenders;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_keyed;
CREATE TABLE shop.latest__sql_rewrite_keyed AS
SELECT
  id,
  amount
FROM (
  SELECT
    batch.*,
    ROW_NUMBER() OVER (PARTITION BY batch.id ORDER BY batch.id) AS copy_number
  FROM shop.latest__sql_rewrite_batch AS batch
) AS numbered
WHERE copy_number = 1;
FLUSH;
CREATE TABLE IF NOT EXISTS shop.latest AS
SELECT
  id,
  amount
FROM shop.latest__sql_rewrite_keyed
WHERE 1 = 0;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_tried;
CREATE TABLE shop.latest__sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.amount AS stored_2,
  batch.amount AS given_2
FROM shop.latest AS target
CROSS JOIN (SELECT id, amount FROM shop.latest__sql_rewrite_keyed) AS batch
WHERE 1 = 0;
FLUSH;
INSERT INTO shop.latest__sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.amount,
  batch.amount
FROM (SELECT id, amount FROM shop.latest__sql_rewrite_keyed) AS batch;
FLUSH;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of latest refused: a column of the table would round or cut a value'
  END AS INT)
FROM (
  SELECT DISTINCT column_name
  FROM (
    SELECT
      CASE
        WHEN stored_1 IS DISTINCT FROM given_1 THEN 'id'
        WHEN stored_2 IS DISTINCT FROM given_2 THEN 'amount'
      END AS column_name
    FROM shop.latest__sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
  LIMIT 5
) AS offenders;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of latest refused: the table has several rows for one unique_key and the batch would overwrite them all'
  END AS INT)
FROM (
  SELECT source.id
  FROM shop.latest__sql_rewrite_keyed AS source
  JOIN shop.latest AS target ON target.id IS NOT DISTINCT FROM source.id
  GROUP BY source.id
  HAVING COUNT(*) > 1
  LIMIT 5
) AS offenders;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of latest refused: the table has a column that a rebuild would drop'
  END AS INT)
FROM (
  SELECT 1 AS extra_column
  FROM (
    SELECT *
    FROM shop.latest
    WHERE 1 = 0
    UNION ALL
    SELECT
      id,
      amount
    FROM shop.latest
    WHERE 1 = 0
  ) AS all_columns_are_carried
  LIMIT 5
) AS offenders;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_merged;
CREATE TABLE shop.latest__sql_rewrite_merged AS
SELECT
  source.id AS id,
  source.amount AS amount
FROM shop.latest__sql_rewrite_keyed AS source
JOIN shop.latest AS target ON target.id IS NOT DISTINCT FROM source.id
WHERE 1 = 1
UNION ALL
SELECT
  source.id AS id,
  source.amount AS amount
FROM shop.latest__sql_rewrite_keyed AS source
LEFT JOIN (
  SELECT DISTINCT
    source.id AS part_1,
    1 AS found
  FROM shop.latest AS target
  JOIN shop.latest__sql_rewrite_keyed AS source ON target.id IS NOT DISTINCT FROM source.id
) AS present ON source.id IS NOT DISTINCT FROM present.part_1
WHERE present.found IS NULL;
FLUSH;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_next;
CREATE TABLE shop.latest__sql_rewrite_next AS
SELECT
  target.id AS id,
  target.amount AS amount
FROM shop.latest AS target
LEFT JOIN (SELECT marks.*, 1 AS found_2 FROM shop.latest__sql_rewrite_keyed AS marks) AS source
  ON target.id IS NOT DISTINCT FROM source.id
WHERE source.found_2 IS NULL
UNION ALL
SELECT
  id,
  amount
FROM shop.latest__sql_rewrite_merged AS batch;
FLUSH;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of latest refused: a view or index or sink reads the table and would be left with its old rows'
  END AS INT)
FROM (
  SELECT objid
  FROM rw_catalog.rw_depend
  WHERE refobjid = CAST('shop.latest' AS REGCLASS)
  LIMIT 5
) AS offenders;
ALTER TABLE shop.latest__sql_rewrite_next SWAP WITH shop.latest;
FLUSH;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_next;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_merged;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_tried;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_keyed;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_batch;

-- ==== snowflake
-- shop.latest (INCREMENTAL_BY_UNIQUE_KEY)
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
    WHEN COUNT(*) > 0 THEN 'load of latest refused: the batch has different rows for one unique_key'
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
CREATE TABLE IF NOT EXISTS shop.latest AS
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
FROM shop.latest AS target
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
    WHEN COUNT(*) > 0 THEN 'load of latest refused: a column of the table would round or cut a value'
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
INSERT INTO sql_rewrite_passed
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of latest refused: the table has several rows for one unique_key and the batch would overwrite them all'
  END AS INT)
FROM (
  SELECT source.id
  FROM sql_rewrite_keyed AS source
  JOIN shop.latest AS target ON target.id IS NOT DISTINCT FROM source.id
  GROUP BY source.id
  HAVING COUNT(*) > 1
  LIMIT 5
) AS offenders;
ALTER SESSION SET TRANSACTION_ABORT_ON_ERROR = TRUE;
BEGIN;
MERGE INTO shop.latest AS target
USING (
  SELECT
    id,
    amount
  FROM sql_rewrite_keyed
  WHERE
    (SELECT COUNT(*) FROM sql_rewrite_passed) = 3 AND (SELECT COUNT(*) FROM sql_rewrite_keyed) >= 0
) AS source
ON target.id IS NOT DISTINCT FROM source.id
WHEN MATCHED THEN UPDATE
  SET id = source.id, amount = source.amount
WHEN NOT MATCHED THEN INSERT (id, amount)
  VALUES (source.id, source.amount);
COMMIT;
DROP TABLE IF EXISTS sql_rewrite_tried;
DROP TABLE IF EXISTS sql_rewrite_keyed;
DROP TABLE IF EXISTS sql_rewrite_passed;
DROP TABLE IF EXISTS sql_rewrite_batch;

-- ==== spark
-- shop.latest (INCREMENTAL_BY_UNIQUE_KEY)
CREATE SCHEMA IF NOT EXISTS shop;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_batch;
CREATE TABLE shop.latest__sql_rewrite_batch AS
SELECT
  1 AS id,
  COUNT(*) AS amount
FROM shop.orders;
SELECT
  CASE
    WHEN COUNT(*) > 0 THEN RAISE_ERROR(
      'load of latest refused: the batch has different rows for one unique_key'
    )
  END
FROM (
  SELECT key_1 AS id
  FROM (
    SELECT DISTINCT
      batch.id AS key_1,
      batch.id AS value_2,
      batch.amount AS value_3
    FROM shop.latest__sql_rewrite_batch AS batch
  ) AS variants
  GROUP BY key_1
  HAVING COUNT(*) > 1
  LIMIT 5
) AS offenders;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_keyed;
CREATE TABLE shop.latest__sql_rewrite_keyed AS
SELECT
  id,
  amount
FROM (
  SELECT
    batch.*,
    ROW_NUMBER() OVER (PARTITION BY batch.id ORDER BY batch.id) AS copy_number
  FROM shop.latest__sql_rewrite_batch AS batch
) AS numbered
WHERE copy_number = 1;
CREATE TABLE IF NOT EXISTS shop.latest AS
SELECT
  id,
  amount
FROM shop.latest__sql_rewrite_keyed
WHERE 1 = 0;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_tried;
CREATE TABLE shop.latest__sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.amount AS stored_2,
  batch.amount AS given_2
FROM shop.latest AS target
CROSS JOIN (SELECT id, amount FROM shop.latest__sql_rewrite_keyed) AS batch
WHERE 1 = 0;
INSERT INTO shop.latest__sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.amount,
  batch.amount
FROM (SELECT id, amount FROM shop.latest__sql_rewrite_keyed) AS batch;
SELECT
  CASE
    WHEN COUNT(*) > 0 THEN RAISE_ERROR(
      'load of latest refused: a column of the table would round or cut a value'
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
    FROM shop.latest__sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
  LIMIT 5
) AS offenders;
SELECT
  CASE
    WHEN COUNT(*) > 0 THEN RAISE_ERROR(
      'load of latest refused: the table has several rows for one unique_key and the batch would overwrite them all'
    )
  END
FROM (
  SELECT source.id
  FROM shop.latest__sql_rewrite_keyed AS source
  JOIN shop.latest AS target ON target.id <=> source.id
  GROUP BY source.id
  HAVING COUNT(*) > 1
  LIMIT 5
) AS offenders;
SELECT
  CASE
    WHEN COUNT(*) > 0 THEN RAISE_ERROR(
      'load of latest refused: the table has a column that a rebuild would drop'
    )
  END
FROM (
  SELECT 1 AS extra_column
  FROM (
    SELECT *
    FROM shop.latest
    WHERE 1 = 0
    UNION ALL
    SELECT
      id,
      amount
    FROM shop.latest
    WHERE 1 = 0
  ) AS all_columns_are_carried
  LIMIT 5
) AS offenders;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_merged;
CREATE TABLE shop.latest__sql_rewrite_merged AS
SELECT
  source.id AS id,
  source.amount AS amount
FROM shop.latest__sql_rewrite_keyed AS source
JOIN shop.latest AS target ON target.id <=> source.id
WHERE 1 = 1
UNION ALL
SELECT
  source.id AS id,
  source.amount AS amount
FROM shop.latest__sql_rewrite_keyed AS source
LEFT JOIN (
  SELECT DISTINCT
    source.id AS part_1,
    1 AS found
  FROM shop.latest AS target
  JOIN shop.latest__sql_rewrite_keyed AS source ON target.id <=> source.id
) AS present ON source.id <=> present.part_1
WHERE present.found IS NULL;
CREATE TABLE IF NOT EXISTS shop.latest__sql_rewrite_saved AS
SELECT *
FROM shop.latest;
INSERT OVERWRITE TABLE shop.latest (id, amount)
SELECT
  target.id AS id,
  target.amount AS amount
FROM shop.latest__sql_rewrite_saved AS target
LEFT JOIN (SELECT marks.*, 1 AS found_2 FROM shop.latest__sql_rewrite_keyed AS marks) AS source
  ON target.id <=> source.id
WHERE source.found_2 IS NULL
UNION ALL
SELECT
  id,
  amount
FROM shop.latest__sql_rewrite_merged AS batch;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_saved;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_merged;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_tried;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_keyed;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_batch;
<stdin>:1:1: warning: not_atomic: spark loads shop.latest in several steps
  MODEL (name shop.latest, kind INCREMENTAL_BY_UNIQUE_KEY (unique_key id));
  ^
  hint: if the load is cut short, run it again

-- ==== sqlite
-- shop.latest (INCREMENTAL_BY_UNIQUE_KEY)
BEGIN IMMEDIATE;
CREATE TEMPORARY TABLE sql_rewrite_passed AS
SELECT 1 AS passed
WHERE 1 = 0;
INSERT INTO sql_rewrite_passed
SELECT
  JSON_EXTRACT(
    '[]',
    CASE
      WHEN COUNT(*) > 0 THEN 'load of shop.latest refused: it is a view and the script would write to the table behind it'
    END
  )
FROM (
  SELECT 1 AS is_view
  FROM (
    SELECT
      (SELECT sql FROM sqlite_master WHERE type = 'view' AND LOWER(name) = LOWER('shop.latest')) AS view_text
  ) AS listed
  WHERE view_text IS NOT NULL
  LIMIT 5
) AS offenders;
INSERT INTO sql_rewrite_passed
SELECT
  JSON_EXTRACT(
    '[]',
    CASE
      WHEN COUNT(*) > 0 THEN 'load of shop.latest refused: the table holds a history that this load would replace'
    END
  )
FROM (
  SELECT column_name
  FROM (SELECT name AS column_name FROM PRAGMA_TABLE_INFO('shop.latest', NULL)) AS listed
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
      WHEN COUNT(*) > 0 THEN 'load of shop.latest refused: the batch has different rows for one unique_key'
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
CREATE TABLE IF NOT EXISTS "shop.latest" AS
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
FROM "shop.latest" AS target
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
      WHEN COUNT(*) > 0 THEN 'load of shop.latest refused: a column of the table would round or cut a value'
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
      WHEN COUNT(*) > 0 THEN 'load of shop.latest refused: the table has several rows for one unique_key and the batch would overwrite them all'
    END
  )
FROM (
  SELECT source.id
  FROM sql_rewrite_keyed AS source
  JOIN "shop.latest" AS target ON target.id IS NOT DISTINCT FROM source.id
  GROUP BY source.id
  HAVING COUNT(*) > 1
  LIMIT 5
) AS offenders;
CREATE TEMPORARY TABLE sql_rewrite_new AS
SELECT
  source.id,
  source.amount
FROM sql_rewrite_keyed AS source
LEFT JOIN (
  SELECT DISTINCT
    source.id AS part_1,
    1 AS found
  FROM "shop.latest" AS target
  JOIN sql_rewrite_keyed AS source ON target.id IS NOT DISTINCT FROM source.id
) AS present ON source.id IS NOT DISTINCT FROM present.part_1
WHERE present.found IS NULL;
UPDATE "shop.latest" AS target
SET id = source.id, amount = source.amount
FROM sql_rewrite_keyed AS source
WHERE
  target.id IS NOT DISTINCT FROM source.id
  AND (
    (SELECT COUNT(*) FROM sql_rewrite_passed) = 5 AND (SELECT COUNT(*) FROM sql_rewrite_new) >= 0
  );
INSERT INTO "shop.latest" (id, amount)
SELECT
  id,
  amount
FROM sql_rewrite_new
WHERE (SELECT COUNT(*) FROM sql_rewrite_passed) = 5 AND (SELECT COUNT(*) FROM sql_rewrite_new) >= 0;
DROP TABLE IF EXISTS sql_rewrite_new;
DROP TABLE IF EXISTS sql_rewrite_tried;
DROP TABLE IF EXISTS sql_rewrite_keyed;
DROP TABLE IF EXISTS sql_rewrite_batch;
DROP TABLE IF EXISTS sql_rewrite_passed;
COMMIT;

-- ==== trino
-- shop.latest (INCREMENTAL_BY_UNIQUE_KEY)
CREATE SCHEMA IF NOT EXISTS shop;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_batch;
CREATE TABLE shop.latest__sql_rewrite_batch AS
SELECT
  1 AS id,
  COUNT(*) AS amount
FROM shop.orders;
SELECT
  CASE
    WHEN COUNT(*) > 0 THEN FAIL(
      'load of latest refused: the batch has different rows for one unique_key'
    )
  END
FROM (
  SELECT key_1 AS id
  FROM (
    SELECT DISTINCT
      batch.id AS key_1,
      batch.id AS value_2,
      batch.amount AS value_3
    FROM shop.latest__sql_rewrite_batch AS batch
  ) AS variants
  GROUP BY key_1
  HAVING COUNT(*) > 1
  LIMIT 5
) AS offenders;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_keyed;
CREATE TABLE shop.latest__sql_rewrite_keyed AS
SELECT
  id,
  amount
FROM (
  SELECT
    batch.*,
    ROW_NUMBER() OVER (PARTITION BY batch.id ORDER BY batch.id) AS copy_number
  FROM shop.latest__sql_rewrite_batch AS batch
) AS numbered
WHERE copy_number = 1;
CREATE TABLE IF NOT EXISTS shop.latest AS
SELECT
  id,
  amount
FROM shop.latest__sql_rewrite_keyed
WHERE 1 = 0;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_tried;
CREATE TABLE shop.latest__sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.amount AS stored_2,
  batch.amount AS given_2
FROM shop.latest AS target
CROSS JOIN (SELECT id, amount FROM shop.latest__sql_rewrite_keyed) AS batch
WHERE 1 = 0;
INSERT INTO shop.latest__sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.amount,
  batch.amount
FROM (SELECT id, amount FROM shop.latest__sql_rewrite_keyed) AS batch;
SELECT
  CASE
    WHEN COUNT(*) > 0 THEN FAIL(
      'load of latest refused: a column of the table would round or cut a value'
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
    FROM shop.latest__sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
  LIMIT 5
) AS offenders;
SELECT
  CASE
    WHEN COUNT(*) > 0 THEN FAIL(
      'load of latest refused: the table has several rows for one unique_key and the batch would overwrite them all'
    )
  END
FROM (
  SELECT source.id
  FROM shop.latest__sql_rewrite_keyed AS source
  JOIN shop.latest AS target ON target.id IS NOT DISTINCT FROM source.id
  GROUP BY source.id
  HAVING COUNT(*) > 1
  LIMIT 5
) AS offenders;
MERGE INTO shop.latest AS target
USING shop.latest__sql_rewrite_keyed AS source
ON target.id IS NOT DISTINCT FROM source.id
WHEN MATCHED THEN UPDATE
  SET id = source.id, amount = source.amount
WHEN NOT MATCHED THEN INSERT (id, amount)
  VALUES (source.id, source.amount);
DROP TABLE IF EXISTS shop.latest__sql_rewrite_tried;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_keyed;
DROP TABLE IF EXISTS shop.latest__sql_rewrite_batch;

-- ==== tsql
-- shop.latest (INCREMENTAL_BY_UNIQUE_KEY)
SET XACT_ABORT ON;
BEGIN TRANSACTION;
EXEC sp_getapplock 'latest', 'Exclusive' IF APPLOCK_MODE ( 'public', 'latest', 'Transaction' ) <> 'Exclusive' THROW 50000, 'another load holds the table', 1;
IF SCHEMA_ID ( 'shop' ) IS NULL EXEC ( 'CREATE SCHEMA shop' );
SELECT TOP 5 1 AS is_view
FROM (SELECT (SELECT OBJECT_DEFINITION(OBJECT_ID('shop.latest'))) AS view_text) AS listed
WHERE view_text IS NOT NULL IF @@ROWCOUNT > 0 THROW 50000, 'load of latest refused: it is a view and the script would write to the table behind it', 1;
SELECT *
INTO #sql_rewrite_batch_86d56306
FROM (SELECT 1 AS id, COUNT(*) AS amount FROM shop.orders) AS result;
SELECT TOP 5 key_1 AS id
FROM (
  SELECT DISTINCT
    batch.id AS key_1,
    batch.id AS value_2,
    batch.amount AS value_3
  FROM #sql_rewrite_batch_86d56306 AS batch
) AS variants
GROUP BY key_1
HAVING COUNT(*) > 1 IF @@ROWCOUNT > 0 THROW 50000, 'load of latest refused: the batch has different rows for one unique_key', 1;
SELECT *
INTO #sql_rewrite_keyed_86d56306
FROM (
  SELECT
    id,
    amount
  FROM (
    SELECT
      batch.*,
      ROW_NUMBER() OVER (PARTITION BY batch.id ORDER BY batch.id) AS copy_number
    FROM #sql_rewrite_batch_86d56306 AS batch
  ) AS numbered
  WHERE copy_number = 1
) AS result;
IF OBJECT_ID ( 'shop.latest' ) IS NULL SELECT result.*
INTO shop.latest
FROM (SELECT id, amount FROM #sql_rewrite_keyed_86d56306 WHERE 1 = 0) AS result
FULL OUTER JOIN (SELECT 1 AS unused WHERE 1 = 0) AS no_rows ON 1 = 0;
SELECT *
INTO #sql_rewrite_tried_86d56306
FROM (
  SELECT
    target.id AS stored_1,
    batch.id AS given_1,
    target.amount AS stored_2,
    batch.amount AS given_2
  FROM shop.latest AS target
  CROSS JOIN (SELECT id, amount FROM #sql_rewrite_keyed_86d56306) AS batch
  WHERE 1 = 0
) AS result;
INSERT INTO #sql_rewrite_tried_86d56306
SELECT
  batch.id,
  batch.id,
  batch.amount,
  batch.amount
FROM (SELECT id, amount FROM #sql_rewrite_keyed_86d56306) AS batch;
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
  FROM #sql_rewrite_tried_86d56306
) AS compared
WHERE column_name IS NOT NULL IF @@ROWCOUNT > 0 THROW 50000, 'load of latest refused: a column of the table would round or cut a value', 1;
SELECT TOP 5 source.id
FROM #sql_rewrite_keyed_86d56306 AS source
JOIN shop.latest AS target
  ON (
    target.id = source.id
    AND target.id IS NOT NULL
    AND source.id IS NOT NULL
    OR target.id IS NULL AND source.id IS NULL
  )
GROUP BY source.id
HAVING COUNT(*) > 1 IF @@ROWCOUNT > 0 THROW 50000, 'load of latest refused: the table has several rows for one unique_key and the batch would overwrite them all', 1;
SELECT *
INTO #sql_rewrite_new_86d56306
FROM (
  SELECT
    source.id,
    source.amount
  FROM #sql_rewrite_keyed_86d56306 AS source
  LEFT JOIN (
    SELECT DISTINCT
      source.id AS part_1,
      1 AS found
    FROM shop.latest AS target
    JOIN #sql_rewrite_keyed_86d56306 AS source
      ON (
        target.id = source.id
        AND target.id IS NOT NULL
        AND source.id IS NOT NULL
        OR target.id IS NULL AND source.id IS NULL
      )
  ) AS present
    ON (
      source.id = present.part_1
      AND source.id IS NOT NULL
      AND present.part_1 IS NOT NULL
      OR source.id IS NULL AND present.part_1 IS NULL
    )
  WHERE present.found IS NULL
) AS result;
UPDATE target
SET id = source.id, amount = source.amount
FROM shop.latest AS target, #sql_rewrite_keyed_86d56306 AS source
WHERE
  (
    target.id = source.id
    AND target.id IS NOT NULL
    AND source.id IS NOT NULL
    OR target.id IS NULL AND source.id IS NULL
  );
INSERT INTO shop.latest (id, amount)
SELECT
  id,
  amount
FROM #sql_rewrite_new_86d56306;
DROP TABLE IF EXISTS #sql_rewrite_new_86d56306;
DROP TABLE IF EXISTS #sql_rewrite_tried_86d56306;
DROP TABLE IF EXISTS #sql_rewrite_keyed_86d56306;
DROP TABLE IF EXISTS #sql_rewrite_batch_86d56306;
COMMIT;
