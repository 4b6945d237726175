-- from spark to spark databricks
CREATE TABLE spark_catalog.default.hits (
  id INT COMMENT 'Key',
  tags MAP<STRING, INT>,
  day DATE)
USING parquet
PARTITIONED BY (day)
COMMENT 'Hits'
LOCATION 'file:/data/hits'
TBLPROPERTIES (
  'team' = 'web');
-- new
CREATE TABLE hits (id BIGINT, tags MAP<STRING, BIGINT>, day DATE);

-- ==== spark
-- refused, but with --allow-destructive-model:
DROP TABLE IF EXISTS spark_catalog.default.hits__sqlrewrite_new;
CREATE TABLE spark_catalog.default.hits__sqlrewrite_new (
  id BIGINT COMMENT 'Key',
  tags MAP<STRING, BIGINT>,
  day DATE
)
USING parquet
PARTITIONED BY (day)
COMMENT 'Hits'
TBLPROPERTIES ('team' = 'web');
INSERT INTO spark_catalog.default.hits__sqlrewrite_new (id, tags, day) SELECT CAST(id AS BIGINT), CAST(tags AS MAP<STRING, BIGINT>), day FROM spark_catalog.default.hits;
ALTER TABLE spark_catalog.default.hits RENAME TO spark_catalog.default.hits__sqlrewrite_old;
ALTER TABLE spark_catalog.default.hits__sqlrewrite_new RENAME TO spark_catalog.default.hits;
DROP TABLE spark_catalog.default.hits__sqlrewrite_old;
-- warning: spark_catalog.default.hits: the new table would lack LOCATION 'file:/data/hits', since two tables must not share their files
-- note: spark_catalog.default.hits: retype id: rebuild, rewrites_table, not_atomic
-- note: spark_catalog.default.hits: retype tags: rebuild, rewrites_table, not_atomic
-- note: spark_catalog.default.hits: run these with a client that stops at the first error

-- ==== databricks
ALTER TABLE spark_catalog.default.hits SET TBLPROPERTIES ('delta.enableTypeWidening' = 'true');
ALTER TABLE spark_catalog.default.hits ALTER COLUMN id TYPE BIGINT;
ALTER TABLE spark_catalog.default.hits ALTER COLUMN tags.value TYPE BIGINT;
