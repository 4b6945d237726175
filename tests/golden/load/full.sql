MODEL (name shop.totals, kind FULL);
SELECT id, amount FROM shop.orders

-- ==== athena
-- shop.totals (FULL)
CREATE SCHEMA IF NOT EXISTS `shop`;
DROP TABLE IF EXISTS `shop`.`totals__sql_rewrite_next`;
CREATE TABLE shop.totals__sql_rewrite_next AS
SELECT
  id,
  amount
FROM shop.orders;
DROP TABLE IF EXISTS `shop`.`totals`;
CREATE TABLE shop.totals AS
SELECT
  id,
  amount
FROM shop.totals__sql_rewrite_next;
DROP TABLE IF EXISTS `shop`.`totals__sql_rewrite_next`;
<stdin>:1:1: warning: not_atomic: athena loads shop.totals in several steps
  MODEL (name shop.totals, kind FULL);
  ^
  hint: if the load is cut short, run it again

-- ==== bigquery
-- shop.totals (FULL)
CREATE SCHEMA IF NOT EXISTS shop;
CREATE OR REPLACE TEMPORARY TABLE sql_rewrite_next AS
SELECT
  id,
  amount
FROM shop.orders;
CREATE TABLE IF NOT EXISTS shop.totals AS
SELECT
  id,
  amount
FROM sql_rewrite_next
WHERE 1 = 0;
SELECT
  IF(
    COUNT(*) > 0,
    ERROR('load of totals refused: the table has a column that a rebuild would drop'),
    NULL
  )
FROM (
  SELECT 1 AS extra_column
  FROM (
    SELECT *
    FROM shop.totals
    WHERE 1 = 0
    UNION ALL
    SELECT
      id,
      amount
    FROM shop.totals
    WHERE 1 = 0
  ) AS all_columns_are_carried
  LIMIT 5
) AS offenders;
CREATE OR REPLACE TEMPORARY TABLE sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.amount AS stored_2,
  batch.amount AS given_2
FROM shop.totals AS target
CROSS JOIN (SELECT id, amount FROM sql_rewrite_next) AS batch
WHERE 1 = 0;
INSERT INTO sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.amount,
  batch.amount
FROM (SELECT id, amount FROM sql_rewrite_next) AS batch;
SELECT
  IF(
    COUNT(*) > 0,
    ERROR('load of totals refused: a column of the table would round or cut a value'),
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
        WHEN REGEXP_REPLACE(TO_JSON_STRING(stored_2), '^null$', '[]') IS DISTINCT FROM REGEXP_REPLACE(
            TO_JSON_STRING(given_2),
            '^null$',
            '[]'
          ) THEN 'amount'
      END AS column_name
    FROM sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
  LIMIT 5
) AS offenders;
BEGIN TRANSACTION;
DELETE FROM shop.totals
WHERE (SELECT COUNT(*) FROM sql_rewrite_next) >= 0;
INSERT INTO shop.totals (id, amount)
SELECT
  id,
  amount
FROM sql_rewrite_next;
COMMIT;
DROP TABLE IF EXISTS sql_rewrite_tried;
DROP TABLE IF EXISTS sql_rewrite_next;

-- ==== clickhouse
-- shop.totals (FULL)
CREATE DATABASE IF NOT EXISTS shop;
SELECT
  throwIf(
    count(*) > 0,
    'load of totals refused: the table holds a history that this load would replace'
  )
FROM (
  SELECT *
  FROM (
    SELECT column_name
    FROM (
      SELECT name AS column_name
      FROM system.columns
      WHERE database = COALESCE('shop', currentDatabase()) AND table = 'totals'
    ) AS listed
    WHERE LOWER(column_name) LIKE '%valid_to' AND LOWER(column_name) NOT IN ('id', 'amount')
    LIMIT 5
  ) AS result
  SETTINGS join_use_nulls = 1, prefer_column_name_to_alias = 1
) AS offenders;
SELECT
  throwIf(
    count(*) > 0,
    'load of totals refused: replacing it would lose an index or comment or other attachment that sql-rewrite run would keep'
  )
FROM (
  SELECT *
  FROM (
    SELECT
      kind,
      name
    FROM (
      SELECT
        'option' AS kind,
        if(comment <> '', 'COMMENT', engine_full) AS name,
        NULL AS column_name,
        NULL AS restore
      FROM (
        SELECT
          comment,
          engine_full,
          engine,
          sorting_key,
          partition_key,
          create_table_query
        FROM system.tables
        WHERE database = COALESCE('shop', currentDatabase()) AND name = 'totals'
      ) AS defined
      WHERE
        comment <> ''
        OR engine NOT IN ('MergeTree', 'View')
        OR sorting_key <> ''
        OR partition_key <> ''
        OR engine = 'MergeTree'
        AND match(
          create_table_query,
          ' (TTL|INDEX|PROJECTION|CONSTRAINT|DEFAULT|MATERIALIZED|ALIAS|CODEC|COMMENT)[ (]'
        )
    ) AS attached
    LIMIT 5
  ) AS result
  SETTINGS join_use_nulls = 1, prefer_column_name_to_alias = 1
) AS offenders;
CREATE OR REPLACE TABLE shop.totals ENGINE = MergeTree ORDER BY tuple() AS
SELECT
  id,
  amount
FROM shop.orders;

-- ==== databricks, spark
-- shop.totals (FULL)
CREATE SCHEMA IF NOT EXISTS shop;
DROP TABLE IF EXISTS shop.totals__sql_rewrite_next;
CREATE TABLE shop.totals__sql_rewrite_next AS
SELECT
  id,
  amount
FROM shop.orders;
CREATE TABLE IF NOT EXISTS shop.totals AS
SELECT
  id,
  amount
FROM shop.totals__sql_rewrite_next
WHERE 1 = 0;
SELECT
  CASE
    WHEN COUNT(*) > 0 THEN RAISE_ERROR(
      'load of totals refused: the table has a column that a rebuild would drop'
    )
  END
FROM (
  SELECT 1 AS extra_column
  FROM (
    SELECT *
    FROM shop.totals
    WHERE 1 = 0
    UNION ALL
    SELECT
      id,
      amount
    FROM shop.totals
    WHERE 1 = 0
  ) AS all_columns_are_carried
  LIMIT 5
) AS offenders;
DROP TABLE IF EXISTS shop.totals__sql_rewrite_tried;
CREATE TABLE shop.totals__sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.amount AS stored_2,
  batch.amount AS given_2
FROM shop.totals AS target
CROSS JOIN (SELECT id, amount FROM shop.totals__sql_rewrite_next) AS batch
WHERE 1 = 0;
INSERT INTO shop.totals__sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.amount,
  batch.amount
FROM (SELECT id, amount FROM shop.totals__sql_rewrite_next) AS batch;
SELECT
  CASE
    WHEN COUNT(*) > 0 THEN RAISE_ERROR(
      'load of totals refused: a column of the table would round or cut a value'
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
    FROM shop.totals__sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
  LIMIT 5
) AS offenders;
INSERT OVERWRITE TABLE shop.totals (id, amount)
SELECT
  id,
  amount
FROM shop.totals__sql_rewrite_next;
DROP TABLE IF EXISTS shop.totals__sql_rewrite_tried;
DROP TABLE IF EXISTS shop.totals__sql_rewrite_next;

-- ==== duckdb
-- shop.totals (FULL)
BEGIN;
CREATE SCHEMA IF NOT EXISTS shop;
SELECT
  ERROR(
    CASE
      WHEN COUNT(*) > 0 THEN 'load of totals refused: the table holds a history that this load would replace'
    END
  )
FROM (
  SELECT column_name
  FROM (
    SELECT column_name
    FROM DUCKDB_COLUMNS()
    WHERE
      LOWER(table_name) = LOWER('totals')
      AND (
        LOWER(schema_name) = LOWER(COALESCE('shop', CURRENT_SCHEMA()))
        AND LOWER(database_name) = LOWER(COALESCE(NULL, CURRENT_DATABASE()))
        OR schema_name = 'main' AND LOWER(database_name) = LOWER('shop')
      )
  ) AS listed
  WHERE LOWER(column_name) LIKE '%valid_to' AND LOWER(column_name) NOT IN ('id', 'amount')
  LIMIT 5
) AS offenders;
SELECT
  ERROR(
    CASE
      WHEN COUNT(*) > 0 THEN 'load of totals refused: replacing it would lose an index or comment or other attachment that sql-rewrite run would keep'
    END
  )
FROM (
  SELECT
    kind,
    name
  FROM (
    SELECT DISTINCT
      kind,
      name,
      column_name,
      CASE
        WHEN target IS NOT NULL THEN 'COMMENT ON ' || target || ' IS ''' || REPLACE(comment, '''', '''''') || ''''
      END AS restore
    FROM (
      SELECT
        database_name,
        schema_name,
        table_name,
        'index' AS kind,
        index_name AS name,
        NULL AS column_name,
        NULL AS target,
        NULL AS comment
      FROM DUCKDB_INDEXES()
      UNION ALL
      SELECT
        database_name,
        schema_name,
        table_name,
        'constraint',
        constraint_type,
        NULL,
        NULL,
        NULL
      FROM DUCKDB_CONSTRAINTS()
      UNION ALL
      SELECT
        database_name,
        schema_name,
        table_name,
        'comment',
        'COMMENT',
        NULL,
        'TABLE ' || 'shop.totals',
        comment
      FROM DUCKDB_TABLES()
      WHERE comment IS NOT NULL
      UNION ALL
      SELECT
        database_name,
        schema_name,
        view_name,
        'comment',
        'COMMENT',
        NULL,
        'VIEW ' || 'shop.totals',
        comment
      FROM DUCKDB_VIEWS()
      WHERE comment IS NOT NULL
      UNION ALL
      SELECT
        database_name,
        schema_name,
        table_name,
        'comment',
        'COMMENT',
        column_name,
        'COLUMN ' || 'shop.totals' || '."' || REPLACE(column_name, '"', '""') || '"',
        comment
      FROM DUCKDB_COLUMNS()
      WHERE comment IS NOT NULL
      UNION ALL
      SELECT
        database_name,
        schema_name,
        table_name,
        'default',
        'DEFAULT',
        column_name,
        NULL,
        NULL
      FROM DUCKDB_COLUMNS()
      WHERE column_default IS NOT NULL
    ) AS attached
    WHERE
      LOWER(table_name) = LOWER('totals')
      AND (
        LOWER(schema_name) = LOWER(COALESCE('shop', CURRENT_SCHEMA()))
        AND LOWER(database_name) = LOWER(COALESCE(NULL, CURRENT_DATABASE()))
        OR schema_name = 'main' AND LOWER(database_name) = LOWER('shop')
      )
  ) AS attached
  LIMIT 5
) AS offenders;
CREATE OR REPLACE TABLE shop.totals AS
SELECT
  id,
  amount
FROM shop.orders;
COMMIT;

-- ==== fabric
-- shop.totals (FULL)
BEGIN TRANSACTION;
IF SCHEMA_ID ( 'shop' ) IS NULL EXEC ( 'CREATE SCHEMA shop' );
SELECT *
INTO shop.totals__sql_rewrite_next
FROM (SELECT id, amount FROM shop.orders) AS result;
IF OBJECT_ID ( 'shop.totals' ) IS NULL SELECT result.*
INTO shop.totals
FROM (SELECT id, amount FROM shop.totals__sql_rewrite_next WHERE 1 = 0) AS result
FULL OUTER JOIN (SELECT 1 AS unused WHERE 1 = 0) AS no_rows ON 1 = 0;
SELECT *
INTO shop.totals__sql_rewrite_passed
FROM (SELECT 1 AS passed WHERE 1 = 0) AS result;
INSERT INTO shop.totals__sql_rewrite_passed
SELECT
  CAST(CONCAT(
    CASE
      WHEN COUNT(*) > 0 THEN 'load of totals refused: the table has a column that a rebuild would drop'
    END,
    COUNT(*)
  ) AS INT) AS offending_rows
FROM (
  SELECT TOP 5 1 AS extra_column
  FROM (
    SELECT *
    FROM shop.totals
    WHERE 1 = 0
    UNION ALL
    SELECT
      id,
      amount
    FROM shop.totals
    WHERE 1 = 0
  ) AS all_columns_are_carried
) AS offenders;
SELECT *
INTO shop.totals__sql_rewrite_tried
FROM (
  SELECT
    target.id AS stored_1,
    batch.id AS given_1,
    target.amount AS stored_2,
    batch.amount AS given_2
  FROM shop.totals AS target
  CROSS JOIN (SELECT id, amount FROM shop.totals__sql_rewrite_next) AS batch
  WHERE 1 = 0
) AS result;
INSERT INTO shop.totals__sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.amount,
  batch.amount
FROM (SELECT id, amount FROM shop.totals__sql_rewrite_next) AS batch;
INSERT INTO shop.totals__sql_rewrite_passed
SELECT
  CAST(CONCAT(
    CASE
      WHEN COUNT(*) > 0 THEN 'load of totals refused: a column of the table would round or cut a value'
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
            CAST(stored_2 AS VARBINARY(MAX)) = CAST(given_2 AS VARBINARY(MAX))
            AND CAST(stored_2 AS VARBINARY(MAX)) IS NOT NULL
            AND CAST(given_2 AS VARBINARY(MAX)) IS NOT NULL
            OR CAST(stored_2 AS VARBINARY(MAX)) IS NULL AND CAST(given_2 AS VARBINARY(MAX)) IS NULL
          ) THEN 'amount'
      END AS column_name
    FROM shop.totals__sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
) AS offenders;
DELETE FROM shop.totals
WHERE
  (SELECT COUNT(*) FROM shop.totals__sql_rewrite_passed) = 2
  AND (SELECT COUNT(*) FROM shop.totals__sql_rewrite_next) >= 0;
INSERT INTO shop.totals (id, amount)
SELECT
  id,
  amount
FROM shop.totals__sql_rewrite_next
WHERE
  (SELECT COUNT(*) FROM shop.totals__sql_rewrite_passed) = 2
  AND (SELECT COUNT(*) FROM shop.totals__sql_rewrite_next) >= 0;
DROP TABLE IF EXISTS shop.totals__sql_rewrite_tried;
DROP TABLE IF EXISTS shop.totals__sql_rewrite_passed;
DROP TABLE IF EXISTS shop.totals__sql_rewrite_next;
COMMIT;

-- ==== mysql
-- shop.totals (FULL)
SELECT
  IF(
    IS_USED_LOCK(SHA2('totals', 256)) = CONNECTION_ID(),
    1,
    GET_LOCK(SHA2('totals', 256), 31536000)
  );
CREATE SCHEMA IF NOT EXISTS shop;
SET SQL_MODE = CASE WHEN EXISTS ( SELECT 1 AS is_view
FROM (
  SELECT
    (
      SELECT VIEW_DEFINITION
      FROM information_schema.VIEWS
      WHERE TABLE_SCHEMA = COALESCE('shop', DATABASE()) AND TABLE_NAME = 'totals'
    ) AS view_text
) AS listed
WHERE view_text IS NOT NULL
LIMIT 5 ) THEN 'load of totals refused: it is a view and the script would write to the table behind it' ELSE @@SQL_MODE END;
SET SQL_MODE = CASE WHEN EXISTS ( SELECT column_name
FROM (
  SELECT COLUMN_NAME AS column_name
  FROM information_schema.COLUMNS
  WHERE TABLE_SCHEMA = COALESCE('shop', DATABASE()) AND TABLE_NAME = 'totals'
) AS listed
WHERE LOWER(column_name) LIKE '%valid_to' AND LOWER(column_name) NOT IN ('id', 'amount')
LIMIT 5 ) THEN 'load of totals refused: the table holds a history that this load would replace' ELSE @@SQL_MODE END;
DROP TABLE IF EXISTS shop.totals__sql_rewrite_fresh;
CREATE TABLE shop.totals__sql_rewrite_fresh AS
SELECT
  id,
  amount
FROM shop.orders;
SET SQL_MODE = CASE WHEN EXISTS ( SELECT
  kind,
  name
FROM (
  SELECT
    'index' AS kind,
    IF(INDEX_NAME = 'PRIMARY', 'PRIMARY KEY', INDEX_NAME) AS name,
    NULL AS column_name,
    NULL AS restore
  FROM information_schema.STATISTICS
  WHERE TABLE_SCHEMA = COALESCE('shop', DATABASE()) AND TABLE_NAME = 'totals'
  UNION
  SELECT
    'trigger',
    TRIGGER_NAME,
    NULL,
    NULL
  FROM information_schema.TRIGGERS
  WHERE EVENT_OBJECT_SCHEMA = COALESCE('shop', DATABASE()) AND EVENT_OBJECT_TABLE = 'totals'
  UNION
  SELECT
    'constraint',
    CONSTRAINT_NAME,
    NULL,
    NULL
  FROM information_schema.TABLE_CONSTRAINTS
  WHERE
    TABLE_SCHEMA = COALESCE('shop', DATABASE())
    AND TABLE_NAME = 'totals'
    AND CONSTRAINT_TYPE IN ('CHECK', 'FOREIGN KEY')
    AND CONSTRAINT_NAME NOT IN (
      SELECT COLUMN_NAME
      FROM information_schema.COLUMNS
      WHERE TABLE_SCHEMA = COALESCE('shop', DATABASE()) AND TABLE_NAME = 'totals'
    )
  UNION
  SELECT
    'option',
    CASE
      WHEN TABLE_COMMENT <> '' THEN 'COMMENT'
      WHEN CREATE_OPTIONS <> '' THEN CREATE_OPTIONS
      WHEN ENGINE <> @@default_storage_engine THEN ENGINE
      ELSE TABLE_TYPE
    END,
    NULL,
    NULL
  FROM information_schema.TABLES
  WHERE
    TABLE_SCHEMA = COALESCE('shop', DATABASE())
    AND TABLE_NAME = 'totals'
    AND TABLE_TYPE <> 'VIEW'
    AND (
      TABLE_COMMENT <> ''
      OR CREATE_OPTIONS <> ''
      OR ENGINE <> @@default_storage_engine
      OR TABLE_TYPE <> 'BASE TABLE'
    )
  UNION
  SELECT
    'option',
    IF(CHECK_OPTION = 'NONE', 'SQL SECURITY', 'CHECK OPTION'),
    NULL,
    NULL
  FROM information_schema.VIEWS
  WHERE
    TABLE_SCHEMA = COALESCE('shop', DATABASE())
    AND TABLE_NAME = 'totals'
    AND (CHECK_OPTION <> 'NONE' OR SECURITY_TYPE <> 'DEFINER')
  UNION
  SELECT
    'option',
    IF(COLUMN_COMMENT = '', 'DEFAULT', 'COMMENT'),
    COLUMN_NAME,
    NULL
  FROM information_schema.COLUMNS
  WHERE
    TABLE_SCHEMA = COALESCE('shop', DATABASE())
    AND TABLE_NAME = 'totals'
    AND (COLUMN_COMMENT <> '' OR EXTRA <> '' OR COLUMN_DEFAULT NOT IN ('NULL', '0', '', ''''''))
    AND NOT EXISTS (
      SELECT 1
      FROM information_schema.VIEWS
      WHERE TABLE_SCHEMA = COALESCE('shop', DATABASE()) AND TABLE_NAME = 'totals'
    )
    AND CONCAT_WS('|', COLUMN_NAME, COLUMN_COMMENT, EXTRA, COLUMN_DEFAULT) NOT IN (
      SELECT CONCAT_WS('|', COLUMN_NAME, COLUMN_COMMENT, EXTRA, COLUMN_DEFAULT)
      FROM information_schema.COLUMNS
      WHERE
        TABLE_SCHEMA = COALESCE('shop', DATABASE())
        AND TABLE_NAME = COALESCE('totals__sql_rewrite_fresh', '')
    )
) AS attached
LIMIT 5 ) THEN 'load of totals refused: replacing it would lose an index or comment or other attachment that sql-rewrite run would keep' ELSE @@SQL_MODE END;
SET SQL_MODE = CASE WHEN EXISTS ( SELECT referencing_table
FROM (
  SELECT TABLE_NAME AS referencing_table
  FROM information_schema.REFERENTIAL_CONSTRAINTS
  WHERE
    UNIQUE_CONSTRAINT_SCHEMA = COALESCE('shop', DATABASE())
    AND REFERENCED_TABLE_NAME = 'totals'
    AND TABLE_NAME <> 'totals'
    AND DELETE_RULE NOT IN ('RESTRICT', 'NO ACTION')
) AS children
LIMIT 5 ) THEN 'load of totals refused: deleting its rows would change another table through a foreign key' ELSE @@SQL_MODE END;
CREATE TABLE IF NOT EXISTS shop.totals AS
SELECT
  id,
  amount
FROM shop.totals__sql_rewrite_fresh
WHERE 1 = 0;
DROP TABLE IF EXISTS shop.totals__sql_rewrite_old;
RENAME TABLE shop.totals TO shop.totals__sql_rewrite_old, shop.totals__sql_rewrite_fresh TO shop.totals;
DROP TABLE IF EXISTS shop.totals__sql_rewrite_old;
DROP TABLE IF EXISTS shop.totals__sql_rewrite_fresh;
SELECT RELEASE_LOCK(SHA2('totals', 256));

-- ==== postgres
-- shop.totals (FULL)
BEGIN ISOLATION LEVEL READ COMMITTED;
SELECT PG_ADVISORY_XACT_LOCK(HASHTEXT('sql-rewrite'), HASHTEXT('totals'));
DO 'BEGIN IF to_regnamespace(''shop'') IS NULL THEN CREATE SCHEMA IF NOT EXISTS shop; END IF; END';
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of totals refused: it is a view and the script would write to the table behind it'
  END AS INT)
FROM (
  SELECT 1 AS is_view
  FROM (SELECT (SELECT PG_GET_VIEWDEF(TO_REGCLASS('shop.totals'))) AS view_text) AS listed
  WHERE view_text IS NOT NULL
  LIMIT 5
) AS offenders;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of totals refused: the table holds a history that this load would replace'
  END AS INT)
FROM (
  SELECT column_name
  FROM (
    SELECT attname AS column_name
    FROM pg_catalog.pg_attribute
    WHERE attrelid = TO_REGCLASS('shop.totals') AND attnum > 0 AND NOT attisdropped
  ) AS listed
  WHERE LOWER(column_name) LIKE '%valid_to' AND LOWER(column_name) NOT IN ('id', 'amount')
  LIMIT 5
) AS offenders;
CREATE TEMPORARY TABLE sql_rewrite_next AS
SELECT
  id,
  amount
FROM shop.orders;
ANALYZE sql_rewrite_next;
CREATE TEMPORARY TABLE sql_rewrite_attached AS
SELECT attached.*
FROM pg_catalog.pg_class AS t
CROSS JOIN LATERAL (
  SELECT
    CAST(t.oid AS REGCLASS) AS id,
    CASE t.relkind WHEN 'v' THEN 'VIEW' ELSE 'TABLE' END AS word
) AS it
CROSS JOIN LATERAL (
  SELECT
    o.type AS kind,
    o.object_names[CARDINALITY(o.object_names)] AS name,
    CAST(NULL AS TEXT) AS column_name,
    CAST(NULL AS TEXT) AS restore
  FROM pg_catalog.pg_depend AS d
  CROSS JOIN LATERAL PG_IDENTIFY_OBJECT_AS_ADDRESS(d.classid, d.objid, 0) AS o
  WHERE
    d.refclassid = t.tableoid
    AND d.refobjid = t.oid
    AND (d.deptype = 'a' OR o.type = 'sequence' OR d.deptype = 'n' AND o.type <> 'rule')
  UNION
  SELECT
    'grant',
    g.who,
    g.column_name,
    FORMAT(
      CASE WHEN g.given THEN 'GRANT %s %s ON %s TO %s %s' ELSE 'REVOKE %s %s ON %s FROM %s' END,
      g.privilege_type,
      '(' || QUOTE_IDENT(g.column_name) || ')',
      it.id,
      g.who,
      CASE WHEN g.passes_on THEN 'WITH GRANT OPTION' END
    )
  FROM (
    SELECT
      CASE grantee WHEN 0 THEN 'PUBLIC' ELSE CAST(CAST(grantee AS REGROLE) AS TEXT) END AS who,
      privilege_type,
      column_name,
      BOOL_OR(given) AS given,
      BOOL_OR(given AND is_grantable) AS passes_on
    FROM (
      SELECT
        p.*,
        CAST(NULL AS TEXT) AS column_name,
        TRUE AS given
      FROM ACLEXPLODE(t.relacl) AS p
      UNION ALL
      SELECT
        p.*,
        a.attname,
        TRUE
      FROM pg_catalog.pg_attribute AS a
      CROSS JOIN LATERAL ACLEXPLODE(a.attacl) AS p
      WHERE a.attrelid = t.oid AND NOT a.attisdropped
      UNION ALL
      SELECT
        p.*,
        NULL,
        FALSE
      FROM pg_catalog.pg_default_acl AS a
      CROSS JOIN LATERAL ACLEXPLODE(a.defaclacl) AS p
      WHERE
        PG_GET_USERBYID(a.defaclrole) = CURRENT_USER
        AND a.defaclobjtype = 'r'
        AND a.defaclnamespace IN (0, t.relnamespace)
    ) AS rights
    WHERE grantee <> t.relowner
    GROUP BY 1, 2, 3
    HAVING COUNT(DISTINCT given) = 1 OR BOOL_OR(is_grantable)
  ) AS g
  UNION
  SELECT
    'grant',
    'of ownership',
    NULL,
    FORMAT('ALTER TABLE %s OWNER TO %I', it.id, PG_GET_USERBYID(t.relowner))
  WHERE PG_GET_USERBYID(t.relowner) <> CURRENT_USER
  UNION
  SELECT
    'comment',
    'COMMENT',
    a.attname,
    CASE
      WHEN c.objsubid = 0 THEN FORMAT('COMMENT ON %s %s IS %L', it.word, it.id, c.description)
      ELSE FORMAT('COMMENT ON COLUMN %s.%I IS %L', it.id, a.attname, c.description)
    END
  FROM pg_catalog.pg_description AS c
  LEFT JOIN pg_catalog.pg_attribute AS a ON a.attrelid = t.oid AND a.attnum = c.objsubid
  WHERE c.classoid = t.tableoid AND c.objoid = t.oid
  UNION
  SELECT
    'option',
    one,
    NULL,
    FORMAT('ALTER %s %s SET (%s)', it.word, it.id, one)
  FROM UNNEST(t.reloptions) AS one
  UNION
  SELECT
    'constraint',
    'NOT NULL',
    attname,
    NULL
  FROM pg_catalog.pg_attribute
  WHERE attrelid = t.oid AND attnum > 0 AND attnotnull
  UNION
  SELECT
    'option',
    one,
    NULL,
    NULL
  FROM UNNEST(
    ARRAY[
      CASE WHEN t.relrowsecurity OR t.relforcerowsecurity THEN 'row security' END,
      CASE t.relkind
        WHEN 'p' THEN 'partitions'
        WHEN 'm' THEN 'MATERIALIZED'
        WHEN 'f' THEN 'FOREIGN'
      END,
      CASE t.relpersistence WHEN 'u' THEN 'UNLOGGED' END,
      CASE WHEN t.reltablespace <> 0 THEN 'TABLESPACE' END,
      CASE WHEN t.relkind = 'r' AND t.relreplident <> 'd' THEN 'REPLICA IDENTITY' END,
      (SELECT MIN('parent table') FROM pg_catalog.pg_inherits WHERE inhrelid = t.oid),
      (
        SELECT MIN('SECURITY LABEL')
        FROM pg_catalog.pg_seclabel
        WHERE classoid = t.tableoid AND objoid = t.oid
      )
    ]
  ) AS one
  WHERE one IS NOT NULL
) AS attached
WHERE t.oid = TO_REGCLASS('shop.totals');
DO 'BEGIN IF NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid IN (to_regclass(''shop.totals''), to_regclass(''sql_rewrite_next'')) AND attnum > 0 AND NOT attisdropped GROUP BY attname, atttypid, atttypmod, CASE WHEN false THEN attnum END HAVING count(*) = 1) THEN DELETE FROM sql_rewrite_attached; ELSIF EXISTS (SELECT FROM sql_rewrite_attached WHERE restore IS NULL) THEN RAISE ''load of % refused: replacing it would lose an index or policy or other attachment that sql-rewrite run would keep'', ''shop.totals''; ELSE SET LOCAL lock_timeout = ''3s''; DROP TABLE IF EXISTS shop.totals; END IF; END';
CREATE TABLE IF NOT EXISTS shop.totals AS
SELECT
  id,
  amount
FROM sql_rewrite_next
WHERE 1 = 0;
LOCK TABLE shop.totals IN SHARE ROW EXCLUSIVE MODE;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of totals refused: deleting its rows would change another table through a foreign key'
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
        confrelid = TO_REGCLASS('shop.totals')
        OR confrelid IN (SELECT relid FROM PG_PARTITION_TREE(TO_REGCLASS('shop.totals')))
      )
  ) AS children
  WHERE EXISTS (SELECT 1 FROM shop.totals)
  LIMIT 5
) AS offenders;
DELETE FROM shop.totals
WHERE (SELECT COUNT(*) FROM sql_rewrite_next) >= 0;
INSERT INTO shop.totals (id, amount)
SELECT
  id,
  amount
FROM sql_rewrite_next;
DO 'DECLARE one text; BEGIN FOR one IN SELECT restore FROM sql_rewrite_attached WHERE restore IS NOT NULL ORDER BY 1 DESC LOOP BEGIN EXECUTE one; EXCEPTION WHEN undefined_column THEN NULL; END; END LOOP; END';
DROP TABLE IF EXISTS sql_rewrite_attached;
DROP TABLE IF EXISTS sql_rewrite_next;
COMMIT;

-- ==== redshift
-- shop.totals (FULL)
BEGIN;
CREATE SCHEMA IF NOT EXISTS shop;
CREATE TEMPORARY TABLE sql_rewrite_next AS
SELECT
  id,
  amount
FROM shop.orders;
CREATE TABLE shop.totals__sql_rewrite_shape AS
SELECT
  id,
  amount
FROM sql_rewrite_next
WHERE 1 = 0;
CREATE TABLE IF NOT EXISTS shop.totals ( LIKE shop.totals__sql_rewrite_shape );
DROP TABLE IF EXISTS shop.totals__sql_rewrite_shape;
COMMIT;
BEGIN;
LOCK shop.totals;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of totals refused: the table has a column that a rebuild would drop'
  END AS INT)
FROM (
  SELECT 1 AS extra_column
  FROM (
    SELECT *
    FROM shop.totals
    WHERE 1 = 0
    UNION ALL
    SELECT
      id,
      amount
    FROM shop.totals
    WHERE 1 = 0
  ) AS all_columns_are_carried
  LIMIT 5
) AS offenders;
CREATE TEMPORARY TABLE sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.amount AS stored_2,
  batch.amount AS given_2
FROM shop.totals AS target
CROSS JOIN (SELECT id, amount FROM sql_rewrite_next) AS batch
WHERE 1 = 0;
INSERT INTO sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.amount,
  batch.amount
FROM (SELECT id, amount FROM sql_rewrite_next) AS batch;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of totals refused: a column of the table would round or cut a value'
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
DELETE FROM shop.totals
WHERE (SELECT COUNT(*) FROM sql_rewrite_next) >= 0;
INSERT INTO shop.totals (id, amount)
SELECT
  id,
  amount
FROM sql_rewrite_next;
DROP TABLE IF EXISTS sql_rewrite_tried;
DROP TABLE IF EXISTS sql_rewrite_next;
COMMIT;

-- ==== risingwave
-- shop.totals (FULL)
CREATE SCHEMA IF NOT EXISTS shop;
DROP TABLE IF EXISTS shop.totals__sql_rewrite_fresh;
CREATE TABLE shop.totals__sql_rewrite_fresh AS
SELECT
  id,
  amount
FROM shop.orders;
FLUSH;
CREATE TABLE IF NOT EXISTS shop.totals AS
SELECT
  id,
  amount
FROM shop.totals__sql_rewrite_fresh
WHERE 1 = 0;
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of totals refused: a view or index or sink reads the table and would be left with its old rows'
  END AS INT)
FROM (
  SELECT objid
  FROM rw_catalog.rw_depend
  WHERE refobjid = CAST('shop.totals' AS REGCLASS)
  LIMIT 5
) AS offenders;
ALTER TABLE shop.totals__sql_rewrite_fresh SWAP WITH shop.totals;
FLUSH;
DROP TABLE IF EXISTS shop.totals__sql_rewrite_fresh;

-- ==== snowflake
-- shop.totals (FULL)
CREATE SCHEMA IF NOT EXISTS shop;
CREATE OR REPLACE TEMPORARY TABLE sql_rewrite_next AS
SELECT
  id,
  amount
FROM shop.orders;
CREATE TABLE IF NOT EXISTS shop.totals AS
SELECT
  id,
  amount
FROM sql_rewrite_next
WHERE 1 = 0;
CREATE OR REPLACE TEMPORARY TABLE sql_rewrite_passed AS
SELECT 1 AS passed
WHERE 1 = 0;
INSERT INTO sql_rewrite_passed
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of totals refused: the table has a column that a rebuild would drop'
  END AS INT)
FROM (
  SELECT 1 AS extra_column
  FROM (
    SELECT *
    FROM shop.totals
    WHERE 1 = 0
    UNION ALL
    SELECT
      id,
      amount
    FROM shop.totals
    WHERE 1 = 0
  ) AS all_columns_are_carried
  LIMIT 5
) AS offenders;
CREATE OR REPLACE TEMPORARY TABLE sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.amount AS stored_2,
  batch.amount AS given_2
FROM shop.totals AS target
CROSS JOIN (SELECT id, amount FROM sql_rewrite_next) AS batch
WHERE 1 = 0;
INSERT INTO sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.amount,
  batch.amount
FROM (SELECT id, amount FROM sql_rewrite_next) AS batch;
INSERT INTO sql_rewrite_passed
SELECT
  CAST(CASE
    WHEN COUNT(*) > 0 THEN 'load of totals refused: a column of the table would round or cut a value'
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
DELETE FROM shop.totals
WHERE (SELECT COUNT(*) FROM sql_rewrite_passed) = 2 AND (SELECT COUNT(*) FROM sql_rewrite_next) >= 0;
INSERT INTO shop.totals (id, amount)
SELECT
  id,
  amount
FROM sql_rewrite_next
WHERE (SELECT COUNT(*) FROM sql_rewrite_passed) = 2 AND (SELECT COUNT(*) FROM sql_rewrite_next) >= 0;
COMMIT;
DROP TABLE IF EXISTS sql_rewrite_tried;
DROP TABLE IF EXISTS sql_rewrite_passed;
DROP TABLE IF EXISTS sql_rewrite_next;

-- ==== sqlite
-- shop.totals (FULL)
BEGIN IMMEDIATE;
CREATE TEMPORARY TABLE sql_rewrite_passed AS
SELECT 1 AS passed
WHERE 1 = 0;
INSERT INTO sql_rewrite_passed
SELECT
  JSON_EXTRACT(
    '[]',
    CASE
      WHEN COUNT(*) > 0 THEN 'load of shop.totals refused: it is a view and the script would write to the table behind it'
    END
  )
FROM (
  SELECT 1 AS is_view
  FROM (
    SELECT
      (SELECT sql FROM sqlite_master WHERE type = 'view' AND LOWER(name) = LOWER('shop.totals')) AS view_text
  ) AS listed
  WHERE view_text IS NOT NULL
  LIMIT 5
) AS offenders;
INSERT INTO sql_rewrite_passed
SELECT
  JSON_EXTRACT(
    '[]',
    CASE
      WHEN COUNT(*) > 0 THEN 'load of shop.totals refused: the table holds a history that this load would replace'
    END
  )
FROM (
  SELECT column_name
  FROM (SELECT name AS column_name FROM PRAGMA_TABLE_INFO('shop.totals', NULL)) AS listed
  WHERE LOWER(column_name) LIKE '%valid_to' AND LOWER(column_name) NOT IN ('id', 'amount')
  LIMIT 5
) AS offenders;
CREATE TEMPORARY TABLE sql_rewrite_next AS
SELECT
  id,
  amount
FROM "shop.orders" AS orders;
INSERT INTO sql_rewrite_passed
SELECT
  JSON_EXTRACT(
    '[]',
    CASE
      WHEN COUNT(*) > 0 THEN 'load of shop.totals refused: replacing it would lose an index or comment or other attachment that sql-rewrite run would keep'
    END
  )
FROM (
  SELECT
    kind,
    name
  FROM (
    SELECT
      type AS kind,
      name,
      NULL AS column_name,
      CASE WHEN tbl_name IN (SELECT name FROM sqlite_master WHERE type = 'view') THEN sql END AS restore
    FROM sqlite_master
    WHERE
      type IN ('index', 'trigger') AND sql IS NOT NULL AND LOWER(tbl_name) = LOWER('shop.totals')
    UNION
    SELECT
      'constraint',
      CASE WHEN pk > 0 THEN 'PRIMARY KEY' WHEN "notnull" THEN 'NOT NULL' ELSE 'DEFAULT' END,
      name,
      NULL
    FROM PRAGMA_TABLE_XINFO('shop.totals', NULL)
    WHERE pk > 0 OR "notnull" OR dflt_value IS NOT NULL OR hidden
    UNION
    SELECT
      'constraint',
      word,
      NULL,
      NULL
    FROM sqlite_master
    CROSS JOIN (
      SELECT 'UNIQUE' AS word
      UNION
      SELECT 'CHECK'
      UNION
      SELECT 'REFERENCES'
      UNION
      SELECT 'COLLATE'
      UNION
      SELECT 'STRICT'
    ) AS words
    WHERE
      type = 'table'
      AND LOWER(name) = LOWER('shop.totals')
      AND UPPER(sql) || ' ' GLOB '*[^A-Z0-9_"]' || word || '[^A-Z0-9_"]*'
  ) AS attached
  LIMIT 5
) AS offenders;
INSERT INTO sql_rewrite_passed
SELECT
  JSON_EXTRACT(
    '[]',
    CASE
      WHEN COUNT(*) > 0 THEN 'load of shop.totals refused: deleting its rows would change another table through a foreign key'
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
      AND LOWER(link."table") = LOWER('shop.totals')
      AND LOWER(child.name) <> LOWER('shop.totals')
      AND link.on_delete NOT IN ('NO ACTION', 'RESTRICT')
  ) AS children
  LIMIT 5
) AS offenders;
DROP TABLE IF EXISTS "shop.totals";
CREATE TABLE "shop.totals" AS
SELECT
  id,
  amount
FROM sql_rewrite_next;
INSERT INTO sql_rewrite_passed
SELECT COUNT(*)
FROM "shop.totals"
WHERE 1 = 0;
INSERT OR ROLLBACK INTO sql_rewrite_passed ( rowid ) SELECT 0
FROM (SELECT 1 UNION ALL SELECT 2) AS twice
WHERE (SELECT COUNT(*) FROM sql_rewrite_passed) <> 5;
DROP TABLE IF EXISTS sql_rewrite_next;
DROP TABLE IF EXISTS sql_rewrite_passed;
COMMIT;

-- ==== trino
-- shop.totals (FULL)
CREATE SCHEMA IF NOT EXISTS shop;
DROP TABLE IF EXISTS shop.totals__sql_rewrite_next;
CREATE TABLE shop.totals__sql_rewrite_next AS
SELECT
  id,
  amount
FROM shop.orders;
CREATE TABLE IF NOT EXISTS shop.totals AS
SELECT
  id,
  amount
FROM shop.totals__sql_rewrite_next
WHERE 1 = 0;
SELECT
  CASE
    WHEN COUNT(*) > 0 THEN FAIL(
      'load of totals refused: the table has a column that a rebuild would drop'
    )
  END
FROM (
  SELECT 1 AS extra_column
  FROM (
    SELECT *
    FROM shop.totals
    WHERE 1 = 0
    UNION ALL
    SELECT
      id,
      amount
    FROM shop.totals
    WHERE 1 = 0
  ) AS all_columns_are_carried
  LIMIT 5
) AS offenders;
DROP TABLE IF EXISTS shop.totals__sql_rewrite_tried;
CREATE TABLE shop.totals__sql_rewrite_tried AS
SELECT
  target.id AS stored_1,
  batch.id AS given_1,
  target.amount AS stored_2,
  batch.amount AS given_2
FROM shop.totals AS target
CROSS JOIN (SELECT id, amount FROM shop.totals__sql_rewrite_next) AS batch
WHERE 1 = 0;
INSERT INTO shop.totals__sql_rewrite_tried
SELECT
  batch.id,
  batch.id,
  batch.amount,
  batch.amount
FROM (SELECT id, amount FROM shop.totals__sql_rewrite_next) AS batch;
SELECT
  CASE
    WHEN COUNT(*) > 0 THEN FAIL(
      'load of totals refused: a column of the table would round or cut a value'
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
    FROM shop.totals__sql_rewrite_tried
  ) AS compared
  WHERE column_name IS NOT NULL
  LIMIT 5
) AS offenders;
MERGE INTO shop.totals AS target
USING (
  SELECT
    0 AS removes,
    fresh.*
  FROM (SELECT id, amount FROM shop.totals__sql_rewrite_next) AS fresh
  UNION ALL
  SELECT
    1,
    NULL,
    NULL
) AS next_rows
ON next_rows.removes = 1
WHEN MATCHED THEN DELETE
WHEN NOT MATCHED AND next_rows.removes = 0 THEN INSERT (id, amount)
  VALUES (next_rows.id, next_rows.amount);
DROP TABLE IF EXISTS shop.totals__sql_rewrite_tried;
DROP TABLE IF EXISTS shop.totals__sql_rewrite_next;

-- ==== tsql
-- shop.totals (FULL)
SET XACT_ABORT ON;
BEGIN TRANSACTION;
EXEC sp_getapplock 'totals', 'Exclusive' IF APPLOCK_MODE ( 'public', 'totals', 'Transaction' ) <> 'Exclusive' THROW 50000, 'another load holds the table', 1;
IF SCHEMA_ID ( 'shop' ) IS NULL EXEC ( 'CREATE SCHEMA shop' );
SELECT TOP 5 1 AS is_view
FROM (SELECT (SELECT OBJECT_DEFINITION(OBJECT_ID('shop.totals'))) AS view_text) AS listed
WHERE view_text IS NOT NULL IF @@ROWCOUNT > 0 THROW 50000, 'load of totals refused: it is a view and the script would write to the table behind it', 1;
SELECT *
INTO #sql_rewrite_next_24ac0c4a
FROM (SELECT id, amount FROM shop.orders) AS result;
IF OBJECT_ID ( 'shop.totals' ) IS NULL SELECT result.*
INTO shop.totals
FROM (SELECT id, amount FROM #sql_rewrite_next_24ac0c4a WHERE 1 = 0) AS result
FULL OUTER JOIN (SELECT 1 AS unused WHERE 1 = 0) AS no_rows ON 1 = 0;
SELECT TOP 5 1 AS extra_column
FROM (
  SELECT *
  FROM shop.totals
  WHERE 1 = 0
  UNION ALL
  SELECT
    id,
    amount
  FROM shop.totals
  WHERE 1 = 0
) AS all_columns_are_carried IF @@ROWCOUNT > 0 THROW 50000, 'load of totals refused: the table has a column that a rebuild would drop', 1;
SELECT *
INTO #sql_rewrite_tried_24ac0c4a
FROM (
  SELECT
    target.id AS stored_1,
    batch.id AS given_1,
    target.amount AS stored_2,
    batch.amount AS given_2
  FROM shop.totals AS target
  CROSS JOIN (SELECT id, amount FROM #sql_rewrite_next_24ac0c4a) AS batch
  WHERE 1 = 0
) AS result;
INSERT INTO #sql_rewrite_tried_24ac0c4a
SELECT
  batch.id,
  batch.id,
  batch.amount,
  batch.amount
FROM (SELECT id, amount FROM #sql_rewrite_next_24ac0c4a) AS batch;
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
          CAST(stored_2 AS VARBINARY(MAX)) = CAST(given_2 AS VARBINARY(MAX))
          AND CAST(stored_2 AS VARBINARY(MAX)) IS NOT NULL
          AND CAST(given_2 AS VARBINARY(MAX)) IS NOT NULL
          OR CAST(stored_2 AS VARBINARY(MAX)) IS NULL AND CAST(given_2 AS VARBINARY(MAX)) IS NULL
        ) THEN 'amount'
    END AS column_name
  FROM #sql_rewrite_tried_24ac0c4a
) AS compared
WHERE column_name IS NOT NULL IF @@ROWCOUNT > 0 THROW 50000, 'load of totals refused: a column of the table would round or cut a value', 1;
SELECT TOP 5 referencing_table
FROM (
  SELECT OBJECT_NAME(parent_object_id) AS referencing_table
  FROM sys.foreign_keys
  WHERE
    referenced_object_id = OBJECT_ID('shop.totals')
    AND parent_object_id <> referenced_object_id
    AND delete_referential_action <> 0
) AS children
WHERE EXISTS (SELECT 1 FROM shop.totals) IF @@ROWCOUNT > 0 THROW 50000, 'load of totals refused: deleting its rows would change another table through a foreign key', 1;
DELETE FROM shop.totals
WHERE (SELECT COUNT(*) FROM #sql_rewrite_next_24ac0c4a) >= 0;
INSERT INTO shop.totals (id, amount)
SELECT
  id,
  amount
FROM #sql_rewrite_next_24ac0c4a;
DROP TABLE IF EXISTS #sql_rewrite_tried_24ac0c4a;
DROP TABLE IF EXISTS #sql_rewrite_next_24ac0c4a;
COMMIT;
