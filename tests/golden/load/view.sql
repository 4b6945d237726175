MODEL (name shop.recent, kind VIEW);
SELECT id FROM shop.orders

-- ==== athena
-- shop.recent (VIEW)
CREATE SCHEMA IF NOT EXISTS `shop`;
CREATE OR REPLACE VIEW shop.recent AS
SELECT id
FROM shop.orders;

-- ==== bigquery, spark, trino
-- shop.recent (VIEW)
CREATE SCHEMA IF NOT EXISTS shop;
CREATE OR REPLACE VIEW shop.recent AS
SELECT id
FROM shop.orders;

-- ==== clickhouse
-- shop.recent (VIEW)
CREATE DATABASE IF NOT EXISTS shop;
SELECT
  throwIf(
    count(*) > 0,
    'load of recent refused: replacing it would lose an index or comment or other attachment that sql-rewrite run would keep'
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
        WHERE database = COALESCE('shop', currentDatabase()) AND name = 'recent'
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
CREATE OR REPLACE VIEW shop.recent AS
SELECT id
FROM shop.orders;

-- ==== databricks
-- shop.recent (VIEW)
CREATE SCHEMA IF NOT EXISTS shop;
CREATE VIEW IF NOT EXISTS shop.recent AS
SELECT id
FROM shop.orders;
ALTER VIEW shop.recent AS SELECT id
FROM shop.orders;

-- ==== duckdb
-- shop.recent (VIEW)
BEGIN;
CREATE SCHEMA IF NOT EXISTS shop;
SELECT
  ERROR(
    CASE
      WHEN COUNT(*) > 0 THEN 'load of recent refused: replacing it would lose an index or comment or other attachment that sql-rewrite run would keep'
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
        'TABLE ' || 'shop.recent',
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
        'VIEW ' || 'shop.recent',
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
        'COLUMN ' || 'shop.recent' || '."' || REPLACE(column_name, '"', '""') || '"',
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
      LOWER(table_name) = LOWER('recent')
      AND (
        LOWER(schema_name) = LOWER(COALESCE('shop', CURRENT_SCHEMA()))
        AND LOWER(database_name) = LOWER(COALESCE(NULL, CURRENT_DATABASE()))
        OR schema_name = 'main' AND LOWER(database_name) = LOWER('shop')
      )
  ) AS attached
  LIMIT 5
) AS offenders;
CREATE OR REPLACE VIEW shop.recent AS
SELECT id
FROM shop.orders;
COMMIT;

-- ==== fabric
-- shop.recent (VIEW)
BEGIN TRANSACTION;
IF SCHEMA_ID ( 'shop' ) IS NULL EXEC ( 'CREATE SCHEMA shop' );
IF @@TRANCOUNT > 0 EXEC ( 'CREATE OR ALTER VIEW shop.recent AS SELECT id FROM shop.orders' );
COMMIT;

-- ==== mysql
-- shop.recent (VIEW)
SELECT
  IF(
    IS_USED_LOCK(SHA2('recent', 256)) = CONNECTION_ID(),
    1,
    GET_LOCK(SHA2('recent', 256), 31536000)
  );
CREATE SCHEMA IF NOT EXISTS shop;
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
  WHERE TABLE_SCHEMA = COALESCE('shop', DATABASE()) AND TABLE_NAME = 'recent'
  UNION
  SELECT
    'trigger',
    TRIGGER_NAME,
    NULL,
    NULL
  FROM information_schema.TRIGGERS
  WHERE EVENT_OBJECT_SCHEMA = COALESCE('shop', DATABASE()) AND EVENT_OBJECT_TABLE = 'recent'
  UNION
  SELECT
    'constraint',
    CONSTRAINT_NAME,
    NULL,
    NULL
  FROM information_schema.TABLE_CONSTRAINTS
  WHERE
    TABLE_SCHEMA = COALESCE('shop', DATABASE())
    AND TABLE_NAME = 'recent'
    AND CONSTRAINT_TYPE IN ('CHECK', 'FOREIGN KEY')
    AND CONSTRAINT_NAME NOT IN (
      SELECT COLUMN_NAME
      FROM information_schema.COLUMNS
      WHERE TABLE_SCHEMA = COALESCE('shop', DATABASE()) AND TABLE_NAME = 'recent'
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
    AND TABLE_NAME = 'recent'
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
    AND TABLE_NAME = 'recent'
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
    AND TABLE_NAME = 'recent'
    AND (COLUMN_COMMENT <> '' OR EXTRA <> '' OR COLUMN_DEFAULT NOT IN ('NULL', '0', '', ''''''))
    AND NOT EXISTS (
      SELECT 1
      FROM information_schema.VIEWS
      WHERE TABLE_SCHEMA = COALESCE('shop', DATABASE()) AND TABLE_NAME = 'recent'
    )
    AND CONCAT_WS('|', COLUMN_NAME, COLUMN_COMMENT, EXTRA, COLUMN_DEFAULT) NOT IN (
      SELECT CONCAT_WS('|', COLUMN_NAME, COLUMN_COMMENT, EXTRA, COLUMN_DEFAULT)
      FROM information_schema.COLUMNS
      WHERE TABLE_SCHEMA = COALESCE('shop', DATABASE()) AND TABLE_NAME = COALESCE(NULL, '')
    )
) AS attached
LIMIT 5 ) THEN 'load of recent refused: replacing it would lose an index or comment or other attachment that sql-rewrite run would keep' ELSE @@SQL_MODE END;
CREATE OR REPLACE VIEW shop.recent AS
SELECT id
FROM shop.orders;
SELECT RELEASE_LOCK(SHA2('recent', 256));

-- ==== postgres
-- shop.recent (VIEW)
BEGIN ISOLATION LEVEL READ COMMITTED;
SELECT PG_ADVISORY_XACT_LOCK(HASHTEXT('sql-rewrite'), HASHTEXT('recent'));
DO 'BEGIN IF to_regnamespace(''shop'') IS NULL THEN CREATE SCHEMA IF NOT EXISTS shop; END IF; END';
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
WHERE t.oid = TO_REGCLASS('shop.recent');
DO 'BEGIN IF NOT EXISTS (SELECT FROM sql_rewrite_attached WHERE restore IS NULL) THEN DROP VIEW IF EXISTS shop.recent; END IF; EXCEPTION WHEN dependent_objects_still_exist THEN NULL; END';
CREATE OR REPLACE VIEW shop.recent AS
SELECT id
FROM shop.orders;
DO 'DECLARE one text; BEGIN FOR one IN SELECT restore FROM sql_rewrite_attached WHERE restore IS NOT NULL ORDER BY 1 DESC LOOP BEGIN EXECUTE one; EXCEPTION WHEN undefined_column THEN NULL; END; END LOOP; END';
DROP TABLE IF EXISTS sql_rewrite_attached;
COMMIT;

-- ==== redshift
-- shop.recent (VIEW)
BEGIN;
CREATE SCHEMA IF NOT EXISTS shop;
CREATE OR REPLACE VIEW shop.recent AS
SELECT id
FROM shop.orders;
COMMIT;

-- ==== risingwave
-- shop.recent (VIEW)
CREATE SCHEMA IF NOT EXISTS shop;
DROP VIEW IF EXISTS shop.recent;
CREATE VIEW shop.recent AS
SELECT id
FROM shop.orders;
FLUSH;

-- ==== snowflake
-- shop.recent (VIEW)
CREATE SCHEMA IF NOT EXISTS shop;
CREATE OR REPLACE VIEW shop.recent COPY GRANTS AS
SELECT id
FROM shop.orders;

-- ==== sqlite
-- shop.recent (VIEW)
BEGIN IMMEDIATE;
CREATE TEMPORARY TABLE sql_rewrite_passed AS
SELECT 1 AS passed
WHERE 1 = 0;
INSERT INTO sql_rewrite_passed
SELECT
  JSON_EXTRACT(
    '[]',
    CASE
      WHEN COUNT(*) > 0 THEN 'load of shop.recent refused: replacing it would lose an index or comment or other attachment that sql-rewrite run would keep'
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
      type IN ('index', 'trigger') AND sql IS NOT NULL AND LOWER(tbl_name) = LOWER('shop.recent')
    UNION
    SELECT
      'constraint',
      CASE WHEN pk > 0 THEN 'PRIMARY KEY' WHEN "notnull" THEN 'NOT NULL' ELSE 'DEFAULT' END,
      name,
      NULL
    FROM PRAGMA_TABLE_XINFO('shop.recent', NULL)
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
      AND LOWER(name) = LOWER('shop.recent')
      AND UPPER(sql) || ' ' GLOB '*[^A-Z0-9_"]' || word || '[^A-Z0-9_"]*'
  ) AS attached
  LIMIT 5
) AS offenders;
INSERT INTO sql_rewrite_passed
SELECT
  JSON_EXTRACT(
    '[]',
    CASE
      WHEN COUNT(*) > 0 THEN 'load of shop.recent refused: deleting its rows would change another table through a foreign key'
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
      AND LOWER(link."table") = LOWER('shop.recent')
      AND LOWER(child.name) <> LOWER('shop.recent')
      AND link.on_delete NOT IN ('NO ACTION', 'RESTRICT')
  ) AS children
  LIMIT 5
) AS offenders;
DROP VIEW IF EXISTS "shop.recent";
CREATE VIEW "shop.recent" AS
SELECT id
FROM "shop.orders" AS orders;
INSERT INTO sql_rewrite_passed
SELECT COUNT(*)
FROM "shop.recent"
WHERE 1 = 0;
INSERT OR ROLLBACK INTO sql_rewrite_passed ( rowid ) SELECT 0
FROM (SELECT 1 UNION ALL SELECT 2) AS twice
WHERE (SELECT COUNT(*) FROM sql_rewrite_passed) <> 3;
DROP TABLE IF EXISTS sql_rewrite_passed;
COMMIT;

-- ==== tsql
-- shop.recent (VIEW)
SET XACT_ABORT ON;
BEGIN TRANSACTION;
EXEC sp_getapplock 'recent', 'Exclusive' IF APPLOCK_MODE ( 'public', 'recent', 'Transaction' ) <> 'Exclusive' THROW 50000, 'another load holds the table', 1;
IF SCHEMA_ID ( 'shop' ) IS NULL EXEC ( 'CREATE SCHEMA shop' );
EXEC ( 'CREATE OR ALTER VIEW shop.recent AS SELECT id FROM shop.orders' );
COMMIT;
