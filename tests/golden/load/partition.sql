MODEL (name shop.by_store, kind INCREMENTAL_BY_PARTITION, partitioned_by store);
SELECT id, 7 AS store FROM shop.orders

-- ==== athena
-- shop.by_store (INCREMENTAL_BY_PARTITION)
CREATE SCHEMA IF NOT EXISTS `shop`;
MERGE INTO shop.by_store AS target
USING (
  SELECT
    0 AS removes,
    id,
    store,
    NULL AS part_1
  FROM (SELECT id, 7 AS store FROM shop.orders) AS batch
  UNION ALL
  SELECT
    1,
    NULL,
    NULL,
    part_1
  FROM (
    SELECT DISTINCT batch.store AS part_1
    FROM (SELECT id, 7 AS store FROM shop.orders) AS batch
  ) AS marks
) AS source
ON source.removes = 1 AND target.store IS NOT DISTINCT FROM source.part_1
WHEN MATCHED THEN DELETE
WHEN NOT MATCHED AND source.removes = 0 THEN INSERT (id, store)
  VALUES (source.id, source.store);
<stdin>:1:1: warning: create shop.by_store before its first load: an Iceberg table needs a LOCATION

-- ==== bigquery
-- shop.by_store (INCREMENTAL_BY_PARTITION)
CREATE SCHEMA IF NOT EXISTS shop;
CREATE OR REPLACE TEMPORARY TABLE sql_rewrite_batch AS
SELECT
  id,
  7 AS store
FROM shop.orders;
CREATE TABLE IF NOT EXISTS shop.by_store AS
SELECT
  id,
  store
FROM sql_rewrite_batch
WHERE 1 = 0;
CREATE OR REPLACE TEMPORARY TABLE sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.store AS stored_2,
  batch.store AS given_2
FROM shop.by_store AS target
CROSS JOIN (SELECT id, store FROM sql_rewrite_batch) AS batch
WHERE 1 = 0;
INSERT INTO sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.store,
  batch.store
FROM (SELECT id, store FROM sql_rewrite_batch) AS batch;
SELECT
  IF(
    COUNT(*) > 0,
    ERROR('load of by_store refused: a column of the table would round or cut a value'),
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
        WHEN stored_2 IS DISTINCT FROM given_2 THEN 'store'
      END AS column_name
    FROM sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
  LIMIT 5
) AS offenders;
CREATE OR REPLACE TEMPORARY TABLE sql_rewrite_parts AS
SELECT DISTINCT batch.store AS part_1
FROM sql_rewrite_batch AS batch;
MERGE INTO shop.by_store AS target
USING (
  SELECT
    0 AS removes,
    id,
    store,
    NULL AS part_1
  FROM sql_rewrite_batch AS batch
  UNION ALL
  SELECT
    1,
    NULL,
    NULL,
    part_1
  FROM sql_rewrite_parts AS marks
) AS source
ON source.removes = 1 AND target.store IS NOT DISTINCT FROM source.part_1
WHEN MATCHED THEN DELETE
WHEN NOT MATCHED AND source.removes = 0 THEN INSERT (id, store)
  VALUES (source.id, source.store);
DROP TABLE IF EXISTS sql_rewrite_parts;
DROP TABLE IF EXISTS sql_rewrite_tried;
DROP TABLE IF EXISTS sql_rewrite_batch;

-- ==== clickhouse
-- shop.by_store (INCREMENTAL_BY_PARTITION)
CREATE DATABASE IF NOT EXISTS shop;
SELECT
  throwIf(
    count(*) > 0,
    'load of by_store refused: the table holds a history that this load would replace'
  )
FROM (
  SELECT *
  FROM (
    SELECT column_name
    FROM (
      SELECT name AS column_name
      FROM system.columns
      WHERE database = COALESCE('shop', currentDatabase()) AND table = 'by_store'
    ) AS listed
    WHERE LOWER(column_name) LIKE '%valid_to' AND LOWER(column_name) NOT IN ('id', 'store')
    LIMIT 5
  ) AS result
  SETTINGS join_use_nulls = 1, prefer_column_name_to_alias = 1
) AS offenders;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_batch;
CREATE TABLE shop.by_store__sql_rewrite_batch ENGINE = MergeTree ORDER BY tuple() AS
SELECT
  id,
  7 AS store
FROM shop.orders;
CREATE TABLE IF NOT EXISTS shop.by_store ENGINE = MergeTree ORDER BY tuple() AS
SELECT
  id,
  store
FROM shop.by_store__sql_rewrite_batch
WHERE 1 = 0;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_tried;
CREATE TABLE shop.by_store__sql_rewrite_tried ENGINE = MergeTree ORDER BY tuple() AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.store AS stored_2,
  batch.store AS given_2
FROM shop.by_store AS target
CROSS JOIN (SELECT id, store FROM shop.by_store__sql_rewrite_batch) AS batch
WHERE 1 = 0;
INSERT INTO shop.by_store__sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.store,
  batch.store
FROM (SELECT id, store FROM shop.by_store__sql_rewrite_batch) AS batch;
SELECT
  throwIf(
    count(*) > 0,
    'load of by_store refused: a column of the table would round or cut a value'
  )
FROM (
  SELECT *
  FROM (
    SELECT DISTINCT column_name
    FROM (
      SELECT
        CASE
          WHEN NOT (toString(stored_1) <=> toString(given_1)) THEN 'id'
          WHEN NOT (stored_2 <=> given_2) THEN 'store'
        END AS column_name
      FROM shop.by_store__sql_rewrite_tried
    ) AS compared
    WHERE column_name IS NOT NULL
    LIMIT 5
  ) AS result
  SETTINGS join_use_nulls = 1, prefer_column_name_to_alias = 1
) AS offenders;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_parts;
CREATE TABLE shop.by_store__sql_rewrite_parts ENGINE = MergeTree ORDER BY tuple() AS
SELECT DISTINCT batch.store AS part_1
FROM shop.by_store__sql_rewrite_batch AS batch;
SELECT
  throwIf(
    count(*) > 0,
    'load of by_store refused: the table has a column that a rebuild would drop'
  )
FROM (
  SELECT *
  FROM (
    SELECT stored_columns
    FROM (
      SELECT COUNT(*) AS stored_columns
      FROM (
        SELECT name AS column_name
        FROM system.columns
        WHERE database = COALESCE('shop', currentDatabase()) AND table = 'by_store'
      ) AS listed
    ) AS counted
    WHERE stored_columns > 2
    LIMIT 5
  ) AS result
  SETTINGS join_use_nulls = 1, prefer_column_name_to_alias = 1
) AS offenders;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_next;
CREATE TABLE shop.by_store__sql_rewrite_next AS shop.by_store;
INSERT INTO shop.by_store__sql_rewrite_next (id, store)
SELECT *
FROM (
  SELECT
    target.id AS id,
    target.store AS store
  FROM shop.by_store AS target
  LEFT JOIN (SELECT marks.*, 1 AS found FROM shop.by_store__sql_rewrite_parts AS marks) AS source
    ON target.store <=> source.part_1
  WHERE source.found IS NULL
  UNION ALL
  SELECT
    id,
    store
  FROM shop.by_store__sql_rewrite_batch AS batch
) AS result
SETTINGS join_use_nulls = 1, prefer_column_name_to_alias = 1;
EXCHANGE TABLES shop.by_store__sql_rewrite_next AND shop.by_store;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_next;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_parts;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_tried;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_batch;

-- ==== databricks
-- shop.by_store (INCREMENTAL_BY_PARTITION)
CREATE SCHEMA IF NOT EXISTS shop;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_batch;
CREATE TABLE shop.by_store__sql_rewrite_batch AS
SELECT
  id,
  7 AS store
FROM shop.orders;
CREATE TABLE IF NOT EXISTS shop.by_store PARTITIONED BY ( store ) AS
SELECT
  id,
  store
FROM shop.by_store__sql_rewrite_batch
WHERE 1 = 0;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_tried;
CREATE TABLE shop.by_store__sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.store AS stored_2,
  batch.store AS given_2
FROM shop.by_store AS target
CROSS JOIN (SELECT id, store FROM shop.by_store__sql_rewrite_batch) AS batch
WHERE 1 = 0;
INSERT INTO shop.by_store__sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.store,
  batch.store
FROM (SELECT id, store FROM shop.by_store__sql_rewrite_batch) AS batch;
SELECT
  CASE
    WHEN COUNT(*) > 0 THEN RAISE_ERROR(
      'load of by_store refused: a column of the table would round or cut a value'
    )
  END
FROM (
  SELECT DISTINCT column_name
  FROM (
    SELECT
      CASE
        WHEN NOT (stored_1 <=> given_1) THEN 'id'
        WHEN NOT (stored_2 <=> given_2) THEN 'store'
      END AS column_name
    FROM shop.by_store__sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
  LIMIT 5
) AS offenders;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_parts;
CREATE TABLE shop.by_store__sql_rewrite_parts AS
SELECT DISTINCT batch.store AS part_1
FROM shop.by_store__sql_rewrite_batch AS batch;
MERGE INTO shop.by_store AS target
USING (
  SELECT
    0 AS removes,
    id,
    store,
    NULL AS part_1
  FROM shop.by_store__sql_rewrite_batch AS batch
  UNION ALL
  SELECT
    1,
    NULL,
    NULL,
    part_1
  FROM shop.by_store__sql_rewrite_parts AS marks
) AS source
ON source.removes = 1 AND target.store <=> source.part_1
WHEN MATCHED THEN DELETE
WHEN NOT MATCHED AND source.removes = 0 THEN INSERT (id, store)
  VALUES (source.id, source.store);
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_parts;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_tried;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_batch;

-- ==== duckdb
-- shop.by_store (INCREMENTAL_BY_PARTITION)
BEGIN;
CREATE SCHEMA IF NOT EXISTS shop;
SELECT
  ERROR(
    CASE
      WHEN COUNT(*) > 0 THEN 'load of by_store refused: the table holds a history that this load would replace'
    END
  )
FROM (
  SELECT column_name
  FROM (
    SELECT column_name
    FROM DUCKDB_COLUMNS()
    WHERE
      LOWER(table_name) = LOWER('by_store')
      AND (
        LOWER(schema_name) = LOWER(COALESCE('shop', CURRENT_SCHEMA()))
        AND LOWER(database_name) = LOWER(COALESCE(NULL, CURRENT_DATABASE()))
        OR schema_name = 'main' AND LOWER(database_name) = LOWER('shop')
      )
  ) AS listed
  WHERE LOWER(column_name) LIKE '%valid_to' AND LOWER(column_name) NOT IN ('id', 'store')
  LIMIT 5
) AS offenders;
CREATE TEMPORARY TABLE sql_rewrite_batch AS
SELECT
  id,
  7 AS store
FROM shop.orders;
CREATE TABLE IF NOT EXISTS shop.by_store AS
SELECT
  id,
  store
FROM sql_rewrite_batch
WHERE 1 = 0;
CREATE TABLE shop.by_store__sql_rewrite_lock AS
SELECT 1 AS held;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_lock;
CREATE TEMPORARY TABLE sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.store AS stored_2,
  batch.store AS given_2
FROM shop.by_store AS target
CROSS JOIN (SELECT id, store FROM sql_rewrite_batch) AS batch
WHERE 1 = 0;
INSERT INTO sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.store,
  batch.store
FROM (SELECT id, store FROM sql_rewrite_batch) AS batch;
SELECT
  ERROR(
    CASE
      WHEN COUNT(*) > 0 THEN 'load of by_store refused: a column of the table would round or cut a value'
    END
  )
FROM (
  SELECT DISTINCT column_name
  FROM (
    SELECT
      CASE
        WHEN ROW(CAST_TO_TYPE(stored_1, given_1)) IS DISTINCT FROM ROW(given_1) THEN 'id'
        WHEN ROW(CAST_TO_TYPE(stored_2, given_2)) IS DISTINCT FROM ROW(given_2) THEN 'store'
      END AS column_name
    FROM sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
  LIMIT 5
) AS offenders;
CREATE TEMPORARY TABLE sql_rewrite_parts AS
SELECT DISTINCT batch.store AS part_1
FROM sql_rewrite_batch AS batch;
DELETE FROM shop.by_store
WHERE
  EXISTS (
    SELECT 1
    FROM sql_rewrite_parts AS source
    WHERE by_store.store IS NOT DISTINCT FROM source.part_1
  );
INSERT INTO shop.by_store (id, store)
SELECT
  id,
  store
FROM sql_rewrite_batch AS batch;
DROP TABLE IF EXISTS sql_rewrite_parts;
DROP TABLE IF EXISTS sql_rewrite_tried;
DROP TABLE IF EXISTS sql_rewrite_batch;
COMMIT;

-- ==== fabric
-- shop.by_store (INCREMENTAL_BY_PARTITION)
BEGIN TRANSACTION;
IF SCHEMA_ID ( 'shop' ) IS NULL EXEC ( 'CREATE SCHEMA shop' );
SELECT *
INTO shop.by_store__sql_rewrite_batch
FROM (SELECT id, 7 AS store FROM shop.orders) AS result;
IF OBJECT_ID ( 'shop.by_store' ) IS NULL SELECT result.*
INTO shop.by_store
FROM (SELECT id, store FROM shop.by_store__sql_rewrite_batch WHERE 1 = 0) AS result
FULL OUTER JOIN (SELECT 1 AS unused WHERE 1 = 0) AS no_rows ON 1 = 0;
SELECT *
INTO shop.by_store__sql_rewrite_tried
FROM (
  SELECT
    target.id AS stored_1,
    batch.id AS given_1,
    target.store AS stored_2,
    batch.store AS given_2
  FROM shop.by_store AS target
  CROSS JOIN (SELECT id, store FROM shop.by_store__sql_rewrite_batch) AS batch
  WHERE 1 = 0
) AS result;
INSERT INTO shop.by_store__sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.store,
  batch.store
FROM (SELECT id, store FROM shop.by_store__sql_rewrite_batch) AS batch;
SELECT *
INTO shop.by_store__sql_rewrite_passed
FROM (SELECT 1 AS passed WHERE 1 = 0) AS result;
INSERT INTO shop.by_store__sql_rewrite_passed
SELECT
  CAST(CONCAT(
    CASE
      WHEN COUNT(*) > 0 THEN 'load of by_store refused: a column of the table would round or cut a value'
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
          ) THEN 'store'
      END AS column_name
    FROM shop.by_store__sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
) AS offenders;
SELECT *
INTO shop.by_store__sql_rewrite_parts
FROM (SELECT DISTINCT batch.store AS part_1 FROM shop.by_store__sql_rewrite_batch AS batch) AS result;
DELETE FROM shop.by_store
WHERE
  EXISTS (
    SELECT 1
    FROM shop.by_store__sql_rewrite_parts AS source
    WHERE
      (
        by_store.store = source.part_1
        AND by_store.store IS NOT NULL
        AND source.part_1 IS NOT NULL
        OR by_store.store IS NULL AND source.part_1 IS NULL
      )
  )
  AND (
    (SELECT COUNT(*) FROM shop.by_store__sql_rewrite_passed) = 1
    AND (SELECT COUNT(*) FROM shop.by_store__sql_rewrite_parts) >= 0
  );
INSERT INTO shop.by_store (id, store)
SELECT
  id,
  store
FROM shop.by_store__sql_rewrite_batch AS batch
WHERE
  (SELECT COUNT(*) FROM shop.by_store__sql_rewrite_passed) = 1
  AND (SELECT COUNT(*) FROM shop.by_store__sql_rewrite_parts) >= 0;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_parts;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_passed;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_tried;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_batch;
COMMIT;

-- ==== mysql
-- shop.by_store (INCREMENTAL_BY_PARTITION)
SELECT
  IF(
    IS_USED_LOCK(SHA2('by_store', 256)) = CONNECTION_ID(),
    1,
    GET_LOCK(SHA2('by_store', 256), 31536000)
  );
CREATE SCHEMA IF NOT EXISTS shop;
SET SQL_MODE = CASE WHEN EXISTS ( SELECT 1 AS is_view
FROM (
  SELECT
    (
      SELECT VIEW_DEFINITION
      FROM information_schema.VIEWS
      WHERE TABLE_SCHEMA = COALESCE('shop', DATABASE()) AND TABLE_NAME = 'by_store'
    ) AS view_text
) AS listed
WHERE view_text IS NOT NULL
LIMIT 5 ) THEN 'load of by_store refused: it is a view and the script would write to the table behind it' ELSE @@SQL_MODE END;
SET SQL_MODE = CASE WHEN EXISTS ( SELECT column_name
FROM (
  SELECT COLUMN_NAME AS column_name
  FROM information_schema.COLUMNS
  WHERE TABLE_SCHEMA = COALESCE('shop', DATABASE()) AND TABLE_NAME = 'by_store'
) AS listed
WHERE LOWER(column_name) LIKE '%valid_to' AND LOWER(column_name) NOT IN ('id', 'store')
LIMIT 5 ) THEN 'load of by_store refused: the table holds a history that this load would replace' ELSE @@SQL_MODE END;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_batch;
CREATE TABLE shop.by_store__sql_rewrite_batch AS
SELECT
  id,
  7 AS store
FROM shop.orders;
CREATE TABLE IF NOT EXISTS shop.by_store AS
SELECT
  id,
  store
FROM shop.by_store__sql_rewrite_batch
WHERE 1 = 0;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_tried;
CREATE TABLE shop.by_store__sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.store AS stored_2,
  batch.store AS given_2
FROM shop.by_store AS target
CROSS JOIN (SELECT id, store FROM shop.by_store__sql_rewrite_batch) AS batch
WHERE 1 = 0;
INSERT INTO shop.by_store__sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.store,
  batch.store
FROM (SELECT id, store FROM shop.by_store__sql_rewrite_batch) AS batch;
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
        ) AS BINARY) THEN 'store'
    END AS column_name
  FROM shop.by_store__sql_rewrite_tried
) AS compared
WHERE column_name IS NOT NULL
LIMIT 5 ) THEN 'load of by_store refused: a column of the table would round or cut a value' ELSE @@SQL_MODE END;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_parts;
CREATE TABLE shop.by_store__sql_rewrite_parts AS
SELECT DISTINCT batch.store AS part_1
FROM shop.by_store__sql_rewrite_batch AS batch;
CREATE INDEX by_store__sql_rewrite_parts_index ON shop.by_store__sql_rewrite_parts ( part_1 );
SET SQL_MODE = CASE WHEN EXISTS ( SELECT referencing_table
FROM (
  SELECT TABLE_NAME AS referencing_table
  FROM information_schema.REFERENTIAL_CONSTRAINTS
  WHERE
    UNIQUE_CONSTRAINT_SCHEMA = COALESCE('shop', DATABASE())
    AND REFERENCED_TABLE_NAME = 'by_store'
    AND TABLE_NAME <> 'by_store'
    AND DELETE_RULE NOT IN ('RESTRICT', 'NO ACTION')
) AS children
WHERE
  EXISTS (
    SELECT 1
    FROM shop.by_store
    WHERE
      EXISTS (
        SELECT 1
        FROM shop.by_store__sql_rewrite_parts AS source
        WHERE by_store.store <=> source.part_1
      )
  )
LIMIT 5 ) THEN 'load of by_store refused: deleting its rows would change another table through a foreign key' ELSE @@SQL_MODE END;
START TRANSACTION;
DELETE FROM shop.by_store
WHERE
  EXISTS (
    SELECT 1
    FROM shop.by_store__sql_rewrite_parts AS source
    WHERE by_store.store <=> source.part_1
  );
INSERT INTO shop.by_store (id, store)
SELECT
  id,
  store
FROM shop.by_store__sql_rewrite_batch AS batch;
COMMIT;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_parts;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_tried;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_batch;
SELECT RELEASE_LOCK(SHA2('by_store', 256));

-- ==== postgres
-- shop.by_store (INCREMENTAL_BY_PARTITION)
BEGIN ISOLATION LEVEL READ COMMITTED;
SELECT PG_ADVISORY_XACT_LOCK(HASHTEXT('sql-rewrite'), HASHTEXT('by_store'));
DO 'BEGIN IF to_regnamespace(''shop'') IS NULL THEN CREATE SCHEMA IF NOT EXISTS shop; END IF; END';
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of by_store refused: it is a view and the script would write to the table behind it'
  END AS INT)
FROM (
  SELECT 1 AS is_view
  FROM (SELECT (SELECT PG_GET_VIEWDEF(TO_REGCLASS('shop.by_store'))) AS view_text) AS listed
  WHERE view_text IS NOT NULL
  LIMIT 5
) AS offenders;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of by_store refused: the table holds a history that this load would replace'
  END AS INT)
FROM (
  SELECT column_name
  FROM (
    SELECT attname AS column_name
    FROM pg_catalog.pg_attribute
    WHERE attrelid = TO_REGCLASS('shop.by_store') AND attnum > 0 AND NOT attisdropped
  ) AS listed
  WHERE LOWER(column_name) LIKE '%valid_to' AND LOWER(column_name) NOT IN ('id', 'store')
  LIMIT 5
) AS offenders;
CREATE TEMPORARY TABLE sql_rewrite_batch AS
SELECT
  id,
  7 AS store
FROM shop.orders;
ANALYZE sql_rewrite_batch;
CREATE TABLE IF NOT EXISTS shop.by_store AS
SELECT
  id,
  store
FROM sql_rewrite_batch
WHERE 1 = 0;
LOCK TABLE shop.by_store IN SHARE ROW EXCLUSIVE MODE;
CREATE TEMPORARY TABLE sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1
FROM shop.by_store AS target
CROSS JOIN (SELECT id, store FROM sql_rewrite_batch) AS batch
WHERE 1 = 0;
INSERT INTO sql_rewrite_tried
SELECT
  batch.id,
  batch.id
FROM (SELECT id, store FROM sql_rewrite_batch) AS batch;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of by_store refused: a column of the table would round or cut a value'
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
      END AS column_name
    FROM sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
  LIMIT 5
) AS offenders;
CREATE TEMPORARY TABLE sql_rewrite_parts AS
SELECT DISTINCT batch.store AS part_1
FROM sql_rewrite_batch AS batch;
ANALYZE sql_rewrite_parts;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of by_store refused: deleting its rows would change another table through a foreign key'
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
        confrelid = TO_REGCLASS('shop.by_store')
        OR confrelid IN (SELECT relid FROM PG_PARTITION_TREE(TO_REGCLASS('shop.by_store')))
      )
  ) AS children
  WHERE
    EXISTS (
      SELECT 1
      FROM shop.by_store
      WHERE
        EXISTS (
          SELECT 1
          FROM sql_rewrite_parts AS source
          WHERE ARRAY[by_store.store] = ARRAY[source.part_1]
        )
    )
  LIMIT 5
) AS offenders;
DELETE FROM shop.by_store
WHERE
  EXISTS (
    SELECT 1
    FROM sql_rewrite_parts AS source
    WHERE ARRAY[by_store.store] = ARRAY[source.part_1]
  );
INSERT INTO shop.by_store (id, store)
SELECT
  id,
  store
FROM sql_rewrite_batch AS batch;
DROP TABLE IF EXISTS sql_rewrite_parts;
DROP TABLE IF EXISTS sql_rewrite_tried;
DROP TABLE IF EXISTS sql_rewrite_batch;
COMMIT;

-- ==== redshift
-- shop.by_store (INCREMENTAL_BY_PARTITION)
BEGIN;
CREATE SCHEMA IF NOT EXISTS shop;
CREATE TEMPORARY TABLE sql_rewrite_batch AS
SELECT
  id,
  7 AS store
FROM shop.orders;
CREATE TABLE shop.by_store__sql_rewrite_shape AS
SELECT
  id,
  store
FROM sql_rewrite_batch
WHERE 1 = 0;
CREATE TABLE IF NOT EXISTS shop.by_store ( LIKE shop.by_store__sql_rewrite_shape );
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_shape;
COMMIT;
BEGIN;
LOCK shop.by_store;
CREATE TEMPORARY TABLE sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.store AS stored_2,
  batch.store AS given_2
FROM shop.by_store AS target
CROSS JOIN (SELECT id, store FROM sql_rewrite_batch) AS batch
WHERE 1 = 0;
INSERT INTO sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.store,
  batch.store
FROM (SELECT id, store FROM sql_rewrite_batch) AS batch;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of by_store refused: a column of the table would round or cut a value'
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
          ) THEN 'store'
      END AS column_name
    FROM sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
  LIMIT 5
) AS offenders;
CREATE TEMPORARY TABLE sql_rewrite_parts AS
SELECT DISTINCT batch.store AS part_1
FROM sql_rewrite_batch AS batch;
DELETE FROM shop.by_store
WHERE
  EXISTS (
    SELECT 1
    FROM sql_rewrite_parts AS source
    WHERE
      (
        by_store.store = source.part_1
        AND by_store.store IS NOT NULL
        AND source.part_1 IS NOT NULL
        OR by_store.store IS NULL AND source.part_1 IS NULL
      )
  );
INSERT INTO shop.by_store (id, store)
SELECT
  id,
  store
FROM sql_rewrite_batch AS batch;
DROP TABLE IF EXISTS sql_rewrite_parts;
DROP TABLE IF EXISTS sql_rewrite_tried;
DROP TABLE IF EXISTS sql_rewrite_batch;
COMMIT;

-- ==== risingwave
-- shop.by_store (INCREMENTAL_BY_PARTITION)
CREATE SCHEMA IF NOT EXISTS shop;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_batch;
CREATE TABLE shop.by_store__sql_rewrite_batch AS
SELECT
  id,
  7 AS store
FROM shop.orders;
FLUSH;
CREATE TABLE IF NOT EXISTS shop.by_store AS
SELECT
  id,
  store
FROM shop.by_store__sql_rewrite_batch
WHERE 1 = 0;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_tried;
CREATE TABLE shop.by_store__sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.store AS stored_2,
  batch.store AS given_2
FROM shop.by_store AS target
CROSS JOIN (SELECT id, store FROM shop.by_store__sql_rewrite_batch) AS batch
WHERE 1 = 0;
FLUSH;
INSERT INTO shop.by_store__sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.store,
  batch.store
FROM (SELECT id, store FROM shop.by_store__sql_rewrite_batch) AS batch;
FLUSH;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of by_store refused: a column of the table would round or cut a value'
  END AS INT)
FROM (
  SELECT DISTINCT column_name
  FROM (
    SELECT
      CASE
        WHEN stored_1 IS DISTINCT FROM given_1 THEN 'id'
        WHEN stored_2 IS DISTINCT FROM given_2 THEN 'store'
      END AS column_name
    FROM shop.by_store__sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
  LIMIT 5
) AS offenders;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_parts;
CREATE TABLE shop.by_store__sql_rewrite_parts AS
SELECT DISTINCT batch.store AS part_1
FROM shop.by_store__sql_rewrite_batch AS batch;
FLUSH;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of by_store refused: the table has a column that a rebuild would drop'
  END AS INT)
FROM (
  SELECT 1 AS extra_column
  FROM (
    SELECT *
    FROM shop.by_store
    WHERE 1 = 0
    UNION ALL
    SELECT
      id,
      store
    FROM shop.by_store
    WHERE 1 = 0
  ) AS all_columns_are_carried
  LIMIT 5
) AS offenders;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_next;
CREATE TABLE shop.by_store__sql_rewrite_next AS
SELECT
  target.id AS id,
  target.store AS store
FROM shop.by_store AS target
LEFT JOIN (SELECT marks.*, 1 AS found FROM shop.by_store__sql_rewrite_parts AS marks) AS source
  ON target.store IS NOT DISTINCT FROM source.part_1
WHERE source.found IS NULL
UNION ALL
SELECT
  id,
  store
FROM shop.by_store__sql_rewrite_batch AS batch;
FLUSH;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of by_store refused: a view or index or sink reads the table and would be left with its old rows'
  END AS INT)
FROM (
  SELECT objid
  FROM rw_catalog.rw_depend
  WHERE refobjid = CAST('shop.by_store' AS REGCLASS)
  LIMIT 5
) AS offenders;
ALTER TABLE shop.by_store__sql_rewrite_next SWAP WITH shop.by_store;
FLUSH;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_next;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_parts;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_tried;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_batch;

-- ==== snowflake
-- shop.by_store (INCREMENTAL_BY_PARTITION)
CREATE SCHEMA IF NOT EXISTS shop;
CREATE OR REPLACE TEMPORARY TABLE sql_rewrite_batch AS
SELECT
  id,
  7 AS store
FROM shop.orders;
CREATE TABLE IF NOT EXISTS shop.by_store AS
SELECT
  id,
  store
FROM sql_rewrite_batch
WHERE 1 = 0;
CREATE OR REPLACE TEMPORARY TABLE sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.store AS stored_2,
  batch.store AS given_2
FROM shop.by_store AS target
CROSS JOIN (SELECT id, store FROM sql_rewrite_batch) AS batch
WHERE 1 = 0;
INSERT INTO sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.store,
  batch.store
FROM (SELECT id, store FROM sql_rewrite_batch) AS batch;
CREATE OR REPLACE TEMPORARY TABLE sql_rewrite_passed AS
SELECT 1 AS passed
WHERE 1 = 0;
INSERT INTO sql_rewrite_passed
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of by_store refused: a column of the table would round or cut a value'
  END AS INT)
FROM (
  SELECT DISTINCT column_name
  FROM (
    SELECT
      CASE
        WHEN stored_1 IS DISTINCT FROM given_1 THEN 'id'
        WHEN stored_2 IS DISTINCT FROM given_2 THEN 'store'
      END AS column_name
    FROM sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
  LIMIT 5
) AS offenders;
CREATE OR REPLACE TEMPORARY TABLE sql_rewrite_parts AS
SELECT DISTINCT batch.store AS part_1
FROM sql_rewrite_batch AS batch;
MERGE INTO shop.by_store AS target
USING (
  SELECT
    0 AS removes,
    id,
    store,
    NULL AS part_1
  FROM sql_rewrite_batch AS batch
  UNION ALL
  SELECT
    1,
    NULL,
    NULL,
    part_1
  FROM sql_rewrite_parts AS marks
) AS source
ON source.removes = 1 AND target.store IS NOT DISTINCT FROM source.part_1
WHEN MATCHED THEN DELETE
WHEN NOT MATCHED AND source.removes = 0 THEN INSERT (id, store)
  VALUES (source.id, source.store);
DROP TABLE IF EXISTS sql_rewrite_parts;
DROP TABLE IF EXISTS sql_rewrite_passed;
DROP TABLE IF EXISTS sql_rewrite_tried;
DROP TABLE IF EXISTS sql_rewrite_batch;

-- ==== spark
-- shop.by_store (INCREMENTAL_BY_PARTITION)
CREATE SCHEMA IF NOT EXISTS shop;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_batch;
CREATE TABLE shop.by_store__sql_rewrite_batch AS
SELECT
  id,
  7 AS store
FROM shop.orders;
CREATE TABLE IF NOT EXISTS shop.by_store AS
SELECT
  id,
  store
FROM shop.by_store__sql_rewrite_batch
WHERE 1 = 0;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_tried;
CREATE TABLE shop.by_store__sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.store AS stored_2,
  batch.store AS given_2
FROM shop.by_store AS target
CROSS JOIN (SELECT id, store FROM shop.by_store__sql_rewrite_batch) AS batch
WHERE 1 = 0;
INSERT INTO shop.by_store__sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.store,
  batch.store
FROM (SELECT id, store FROM shop.by_store__sql_rewrite_batch) AS batch;
SELECT
  CASE
    WHEN COUNT(*) > 0 THEN RAISE_ERROR(
      'load of by_store refused: a column of the table would round or cut a value'
    )
  END
FROM (
  SELECT DISTINCT column_name
  FROM (
    SELECT
      CASE
        WHEN NOT (stored_1 <=> given_1) THEN 'id'
        WHEN NOT (stored_2 <=> given_2) THEN 'store'
      END AS column_name
    FROM shop.by_store__sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
  LIMIT 5
) AS offenders;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_parts;
CREATE TABLE shop.by_store__sql_rewrite_parts AS
SELECT DISTINCT batch.store AS part_1
FROM shop.by_store__sql_rewrite_batch AS batch;
SELECT
  CASE
    WHEN COUNT(*) > 0 THEN RAISE_ERROR(
      'load of by_store refused: the table has a column that a rebuild would drop'
    )
  END
FROM (
  SELECT 1 AS extra_column
  FROM (
    SELECT *
    FROM shop.by_store
    WHERE 1 = 0
    UNION ALL
    SELECT
      id,
      store
    FROM shop.by_store
    WHERE 1 = 0
  ) AS all_columns_are_carried
  LIMIT 5
) AS offenders;
CREATE TABLE IF NOT EXISTS shop.by_store__sql_rewrite_saved AS
SELECT *
FROM shop.by_store;
INSERT OVERWRITE TABLE shop.by_store (id, store)
SELECT
  target.id AS id,
  target.store AS store
FROM shop.by_store__sql_rewrite_saved AS target
LEFT JOIN (SELECT marks.*, 1 AS found FROM shop.by_store__sql_rewrite_parts AS marks) AS source
  ON target.store <=> source.part_1
WHERE source.found IS NULL
UNION ALL
SELECT
  id,
  store
FROM shop.by_store__sql_rewrite_batch AS batch;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_saved;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_parts;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_tried;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_batch;
<stdin>:1:1: warning: not_atomic: spark loads shop.by_store in several steps
  MODEL (name shop.by_store, kind INCREMENTAL_BY_PARTITION, partitioned_by store);
  ^
  hint: if the load is cut short, run it again

-- ==== sqlite
-- shop.by_store (INCREMENTAL_BY_PARTITION)
BEGIN IMMEDIATE;
CREATE TEMPORARY TABLE sql_rewrite_passed AS
SELECT 1 AS passed
WHERE 1 = 0;
INSERT INTO sql_rewrite_passed
SELECT
  JSON_EXTRACT(
    '[]',
    CASE
      WHEN COUNT(*) > 0 THEN 'load of shop.by_store refused: it is a view and the script would write to the table behind it'
    END
  )
FROM (
  SELECT 1 AS is_view
  FROM (
    SELECT
      (SELECT sql FROM sqlite_master WHERE type = 'view' AND LOWER(name) = LOWER('shop.by_store')) AS view_text
  ) AS listed
  WHERE view_text IS NOT NULL
  LIMIT 5
) AS offenders;
INSERT INTO sql_rewrite_passed
SELECT
  JSON_EXTRACT(
    '[]',
    CASE
      WHEN COUNT(*) > 0 THEN 'load of shop.by_store refused: the table holds a history that this load would replace'
    END
  )
FROM (
  SELECT column_name
  FROM (SELECT name AS column_name FROM PRAGMA_TABLE_INFO('shop.by_store', NULL)) AS listed
  WHERE LOWER(column_name) LIKE '%valid_to' AND LOWER(column_name) NOT IN ('id', 'store')
  LIMIT 5
) AS offenders;
CREATE TEMPORARY TABLE sql_rewrite_batch AS
SELECT
  id,
  7 AS store
FROM "shop.orders" AS orders;
CREATE TABLE IF NOT EXISTS "shop.by_store" AS
SELECT
  id,
  store
FROM sql_rewrite_batch
WHERE 1 = 0;
CREATE TEMPORARY TABLE sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.store AS stored_2,
  batch.store AS given_2
FROM "shop.by_store" AS target
CROSS JOIN (SELECT id, store FROM sql_rewrite_batch) AS batch
WHERE 1 = 0;
INSERT INTO sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.store,
  batch.store
FROM (SELECT id, store FROM sql_rewrite_batch) AS batch;
INSERT INTO sql_rewrite_passed
SELECT
  JSON_EXTRACT(
    '[]',
    CASE
      WHEN COUNT(*) > 0 THEN 'load of shop.by_store refused: a column of the table would round or cut a value'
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
          END THEN 'store'
      END AS column_name
    FROM sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
  LIMIT 5
) AS offenders;
CREATE TEMPORARY TABLE sql_rewrite_parts AS
SELECT DISTINCT batch.store AS part_1
FROM sql_rewrite_batch AS batch;
CREATE INDEX sql_rewrite_parts_index ON sql_rewrite_parts ( part_1 );
INSERT INTO sql_rewrite_passed
SELECT
  JSON_EXTRACT(
    '[]',
    CASE
      WHEN COUNT(*) > 0 THEN 'load of shop.by_store refused: deleting its rows would change another table through a foreign key'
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
      AND LOWER(link."table") = LOWER('shop.by_store')
      AND LOWER(child.name) <> LOWER('shop.by_store')
      AND link.on_delete NOT IN ('NO ACTION', 'RESTRICT')
  ) AS children
  WHERE
    EXISTS (
      SELECT 1
      FROM "shop.by_store"
      WHERE
        EXISTS (
          SELECT 1
          FROM sql_rewrite_parts AS source
          WHERE "shop.by_store".store IS NOT DISTINCT FROM source.part_1
        )
    )
  LIMIT 5
) AS offenders;
DELETE FROM "shop.by_store"
WHERE
  EXISTS (
    SELECT 1
    FROM sql_rewrite_parts AS source
    WHERE "shop.by_store".store IS NOT DISTINCT FROM source.part_1
  )
  AND (
    (SELECT COUNT(*) FROM sql_rewrite_passed) = 4 AND (SELECT COUNT(*) FROM sql_rewrite_parts) >= 0
  );
INSERT INTO "shop.by_store" (id, store)
SELECT
  id,
  store
FROM sql_rewrite_batch AS batch
WHERE
  (SELECT COUNT(*) FROM sql_rewrite_passed) = 4 AND (SELECT COUNT(*) FROM sql_rewrite_parts) >= 0;
DROP TABLE IF EXISTS sql_rewrite_parts;
DROP TABLE IF EXISTS sql_rewrite_tried;
DROP TABLE IF EXISTS sql_rewrite_batch;
DROP TABLE IF EXISTS sql_rewrite_passed;
COMMIT;

-- ==== trino
-- shop.by_store (INCREMENTAL_BY_PARTITION)
CREATE SCHEMA IF NOT EXISTS shop;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_batch;
CREATE TABLE shop.by_store__sql_rewrite_batch AS
SELECT
  id,
  7 AS store
FROM shop.orders;
CREATE TABLE IF NOT EXISTS shop.by_store AS
SELECT
  id,
  store
FROM shop.by_store__sql_rewrite_batch
WHERE 1 = 0;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_tried;
CREATE TABLE shop.by_store__sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.store AS stored_2,
  batch.store AS given_2
FROM shop.by_store AS target
CROSS JOIN (SELECT id, store FROM shop.by_store__sql_rewrite_batch) AS batch
WHERE 1 = 0;
INSERT INTO shop.by_store__sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.store,
  batch.store
FROM (SELECT id, store FROM shop.by_store__sql_rewrite_batch) AS batch;
SELECT
  CASE
    WHEN COUNT(*) > 0 THEN FAIL(
      'load of by_store refused: a column of the table would round or cut a value'
    )
  END
FROM (
  SELECT DISTINCT column_name
  FROM (
    SELECT
      CASE
        WHEN stored_1 IS DISTINCT FROM given_1 THEN 'id'
        WHEN stored_2 IS DISTINCT FROM given_2 THEN 'store'
      END AS column_name
    FROM shop.by_store__sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
  LIMIT 5
) AS offenders;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_parts;
CREATE TABLE shop.by_store__sql_rewrite_parts AS
SELECT DISTINCT batch.store AS part_1
FROM shop.by_store__sql_rewrite_batch AS batch;
MERGE INTO shop.by_store AS target
USING (
  SELECT
    0 AS removes,
    id,
    store,
    NULL AS part_1
  FROM shop.by_store__sql_rewrite_batch AS batch
  UNION ALL
  SELECT
    1,
    NULL,
    NULL,
    part_1
  FROM shop.by_store__sql_rewrite_parts AS marks
) AS source
ON source.removes = 1 AND target.store IS NOT DISTINCT FROM source.part_1
WHEN MATCHED THEN DELETE
WHEN NOT MATCHED AND source.removes = 0 THEN INSERT (id, store)
  VALUES (source.id, source.store);
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_parts;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_tried;
DROP TABLE IF EXISTS shop.by_store__sql_rewrite_batch;

-- ==== tsql
-- shop.by_store (INCREMENTAL_BY_PARTITION)
SET XACT_ABORT ON;
BEGIN TRANSACTION;
EXEC sp_getapplock 'by_store', 'Exclusive' IF APPLOCK_MODE ( 'public', 'by_store', 'Transaction' ) <> 'Exclusive' THROW 50000, 'another load holds the table', 1;
IF SCHEMA_ID ( 'shop' ) IS NULL EXEC ( 'CREATE SCHEMA shop' );
SELECT TOP 5 1 AS is_view
FROM (SELECT (SELECT OBJECT_DEFINITION(OBJECT_ID('shop.by_store'))) AS view_text) AS listed
WHERE view_text IS NOT NULL IF @@ROWCOUNT > 0 THROW 50000, 'load of by_store refused: it is a view and the script would write to the table behind it', 1;
SELECT *
INTO #sql_rewrite_batch_315b0e2a
FROM (SELECT id, 7 AS store FROM shop.orders) AS result;
IF OBJECT_ID ( 'shop.by_store' ) IS NULL SELECT result.*
INTO shop.by_store
FROM (SELECT id, store FROM #sql_rewrite_batch_315b0e2a WHERE 1 = 0) AS result
FULL OUTER JOIN (SELECT 1 AS unused WHERE 1 = 0) AS no_rows ON 1 = 0;
SELECT *
INTO #sql_rewrite_tried_315b0e2a
FROM (
  SELECT
    target.id AS stored_1,
    batch.id AS given_1,
    target.store AS stored_2,
    batch.store AS given_2
  FROM shop.by_store AS target
  CROSS JOIN (SELECT id, store FROM #sql_rewrite_batch_315b0e2a) AS batch
  WHERE 1 = 0
) AS result;
INSERT INTO #sql_rewrite_tried_315b0e2a
SELECT
  batch.id,
  batch.id,
  batch.store,
  batch.store
FROM (SELECT id, store FROM #sql_rewrite_batch_315b0e2a) AS batch;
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
        ) THEN 'store'
    END AS column_name
  FROM #sql_rewrite_tried_315b0e2a
) AS compared
WHERE column_name IS NOT NULL IF @@ROWCOUNT > 0 THROW 50000, 'load of by_store refused: a column of the table would round or cut a value', 1;
SELECT *
INTO #sql_rewrite_parts_315b0e2a
FROM (SELECT DISTINCT batch.store AS part_1 FROM #sql_rewrite_batch_315b0e2a AS batch) AS result;
SELECT TOP 5 referencing_table
FROM (
  SELECT OBJECT_NAME(parent_object_id) AS referencing_table
  FROM sys.foreign_keys
  WHERE
    referenced_object_id = OBJECT_ID('shop.by_store')
    AND parent_object_id <> referenced_object_id
    AND delete_referential_action <> 0
) AS children
WHERE
  EXISTS (
    SELECT 1
    FROM shop.by_store
    WHERE
      EXISTS (
        SELECT 1
        FROM #sql_rewrite_parts_315b0e2a AS source
        WHERE
          (
            by_store.store = source.part_1
            AND by_store.store IS NOT NULL
            AND source.part_1 IS NOT NULL
            OR by_store.store IS NULL AND source.part_1 IS NULL
          )
      )
  ) IF @@ROWCOUNT > 0 THROW 50000, 'load of by_store refused: deleting its rows would change another table through a foreign key', 1;
DELETE FROM shop.by_store
WHERE
  EXISTS (
    SELECT 1
    FROM #sql_rewrite_parts_315b0e2a AS source
    WHERE
      (
        by_store.store = source.part_1
        AND by_store.store IS NOT NULL
        AND source.part_1 IS NOT NULL
        OR by_store.store IS NULL AND source.part_1 IS NULL
      )
  );
INSERT INTO shop.by_store (id, store)
SELECT
  id,
  store
FROM #sql_rewrite_batch_315b0e2a AS batch;
DROP TABLE IF EXISTS #sql_rewrite_parts_315b0e2a;
DROP TABLE IF EXISTS #sql_rewrite_tried_315b0e2a;
DROP TABLE IF EXISTS #sql_rewrite_batch_315b0e2a;
COMMIT;
