CREATE TABLE shop.orders (id INT NOT NULL, amount DECIMAL(10, 2) DEFAULT 0, placed DATE, fax TEXT);
-- new
CREATE TABLE shop.orders (id BIGINT NOT NULL, zone INT, amount DECIMAL(14, 2) DEFAULT 0, placed TIMESTAMP);

-- ==== athena
ALTER TABLE `shop`.`orders` ADD COLUMNS (`zone` INT);
ALTER TABLE `shop`.`orders` CHANGE COLUMN `id` `id` BIGINT;
ALTER TABLE `shop`.`orders` CHANGE COLUMN `amount` `amount` DECIMAL(14, 2);
ALTER TABLE `shop`.`orders` ADD COLUMNS (`placed__sqlrewrite_new` TIMESTAMP);
UPDATE shop.orders SET placed__sqlrewrite_new = CAST(placed AS TIMESTAMP(6));
ALTER TABLE `shop`.`orders` DROP COLUMN `placed`;
ALTER TABLE `shop`.`orders` CHANGE COLUMN `placed__sqlrewrite_new` `placed` TIMESTAMP;
ALTER TABLE `shop`.`orders` DROP COLUMN `fax`;
-- note: shop.orders: retype placed: copy, rewrites_table, not_atomic
-- note: shop.orders: run these with a client that stops at the first error

-- ==== bigquery
ALTER TABLE shop.orders ADD COLUMN zone INT64;
ALTER TABLE shop.orders ALTER COLUMN amount SET DATA TYPE NUMERIC(14, 2);
ALTER TABLE shop.orders ADD COLUMN placed__sqlrewrite_new DATETIME;
UPDATE shop.orders SET placed__sqlrewrite_new = CAST(placed AS DATETIME) WHERE TRUE;
ALTER TABLE shop.orders DROP COLUMN placed;
ALTER TABLE shop.orders RENAME COLUMN placed__sqlrewrite_new TO placed;
ALTER TABLE shop.orders DROP COLUMN fax;
-- note: shop.orders: retype placed: copy, rewrites_table, not_atomic
-- note: shop.orders: run these with a client that stops at the first error

-- ==== clickhouse
ALTER TABLE shop.orders ADD COLUMN zone Nullable(Int32);
ALTER TABLE shop.orders MODIFY COLUMN id Nullable(Int64);
ALTER TABLE shop.orders MODIFY COLUMN amount Nullable(Decimal(14, 2));
ALTER TABLE shop.orders MODIFY COLUMN placed Nullable(DateTime64(6));
ALTER TABLE shop.orders DROP COLUMN fax;
-- note: shop.orders: retype id: in_place, rewrites_table
-- note: shop.orders: retype amount: in_place, rewrites_table
-- note: shop.orders: retype placed: in_place, rewrites_table

-- ==== databricks
ALTER TABLE shop.orders SET TBLPROPERTIES ('delta.feature.timestampNtz' = 'supported');
ALTER TABLE shop.orders ADD COLUMNS (zone INT);
ALTER TABLE shop.orders SET TBLPROPERTIES ('delta.enableTypeWidening' = 'true');
ALTER TABLE shop.orders ALTER COLUMN id TYPE BIGINT;
ALTER TABLE shop.orders ALTER COLUMN amount TYPE DECIMAL(14, 2);
ALTER TABLE shop.orders ALTER COLUMN placed TYPE TIMESTAMP_NTZ;
ALTER TABLE shop.orders SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name');
ALTER TABLE shop.orders DROP COLUMN fax;

-- ==== duckdb
BEGIN;
ALTER TABLE shop.orders ADD COLUMN zone INTEGER;
ALTER TABLE shop.orders ALTER COLUMN id TYPE BIGINT;
ALTER TABLE shop.orders ALTER COLUMN amount TYPE DECIMAL(14, 2);
ALTER TABLE shop.orders ALTER COLUMN placed TYPE TIMESTAMP;
ALTER TABLE shop.orders DROP COLUMN fax;
COMMIT;
-- note: shop.orders: retype id: in_place, rewrites_table
-- note: shop.orders: retype amount: in_place, rewrites_table
-- note: shop.orders: retype placed: in_place, rewrites_table

-- ==== fabric
-- refused, but with --allow-destructive-model:
BEGIN TRANSACTION;
IF @@TRANCOUNT > 0 ALTER TABLE shop.orders ADD zone INT;
IF @@TRANCOUNT > 0 ALTER TABLE shop.orders ADD id__sqlrewrite_new BIGINT;
IF @@TRANCOUNT > 0 EXEC (N'UPDATE shop.orders SET id__sqlrewrite_new = CAST(id AS BIGINT)');
IF @@TRANCOUNT > 0 ALTER TABLE shop.orders DROP COLUMN id;
IF @@TRANCOUNT > 0 EXEC sp_rename 'shop.orders.id__sqlrewrite_new', 'id', 'COLUMN';
IF @@TRANCOUNT > 0 ALTER TABLE shop.orders ADD amount__sqlrewrite_new DECIMAL(14, 2);
IF @@TRANCOUNT > 0 EXEC (N'UPDATE shop.orders SET amount__sqlrewrite_new = CAST(amount AS DECIMAL(14, 2))');
IF @@TRANCOUNT > 0 ALTER TABLE shop.orders DROP COLUMN amount;
IF @@TRANCOUNT > 0 EXEC sp_rename 'shop.orders.amount__sqlrewrite_new', 'amount', 'COLUMN';
IF @@TRANCOUNT > 0 ALTER TABLE shop.orders ADD placed__sqlrewrite_new DATETIME2(6);
IF @@TRANCOUNT > 0 EXEC (N'UPDATE shop.orders SET placed__sqlrewrite_new = CAST(placed AS DATETIME2(6))');
IF @@TRANCOUNT > 0 ALTER TABLE shop.orders DROP COLUMN placed;
IF @@TRANCOUNT > 0 EXEC sp_rename 'shop.orders.placed__sqlrewrite_new', 'placed', 'COLUMN';
IF @@TRANCOUNT > 0 ALTER TABLE shop.orders DROP COLUMN fax;
COMMIT;
-- warning: shop.orders: id would lose NOT NULL, which fabric cannot give the column that takes its place
-- warning: shop.orders: amount would lose its default, which fabric cannot give the column that takes its place
-- note: shop.orders: retype id: copy, rewrites_table, locks_table
-- note: shop.orders: retype amount: copy, rewrites_table, locks_table
-- note: shop.orders: retype placed: copy, rewrites_table, locks_table

-- ==== mysql
ALTER TABLE shop.orders ADD COLUMN zone INT;
ALTER TABLE shop.orders MODIFY COLUMN id BIGINT NOT NULL;
ALTER TABLE shop.orders MODIFY COLUMN amount DECIMAL(14, 2) DEFAULT 0;
ALTER TABLE shop.orders MODIFY COLUMN placed DATETIME(6);
ALTER TABLE shop.orders DROP COLUMN fax;
-- note: shop.orders: retype id: in_place, rewrites_table, locks_table
-- note: shop.orders: retype amount: in_place, rewrites_table, locks_table
-- note: shop.orders: retype placed: in_place, rewrites_table, locks_table

-- ==== postgres
BEGIN;
SET LOCAL lock_timeout = '3s';
ALTER TABLE shop.orders ADD COLUMN zone INT;
ALTER TABLE shop.orders ALTER COLUMN id TYPE BIGINT;
ALTER TABLE shop.orders ALTER COLUMN amount TYPE DECIMAL(14, 2);
ALTER TABLE shop.orders ALTER COLUMN placed TYPE TIMESTAMP;
ALTER TABLE shop.orders DROP COLUMN fax;
COMMIT;
-- note: shop.orders: retype id: in_place, rewrites_table, locks_table
-- note: shop.orders: retype placed: in_place, rewrites_table, locks_table

-- ==== redshift
-- refused, but with --allow-destructive-model:
BEGIN;
ALTER TABLE shop.orders ADD COLUMN zone INTEGER;
ALTER TABLE shop.orders ADD COLUMN id__sqlrewrite_new BIGINT;
UPDATE shop.orders SET id__sqlrewrite_new = CAST(id AS BIGINT);
ALTER TABLE shop.orders DROP COLUMN id;
ALTER TABLE shop.orders RENAME COLUMN id__sqlrewrite_new TO id;
ALTER TABLE shop.orders ADD COLUMN amount__sqlrewrite_new DECIMAL(14, 2) DEFAULT 0;
UPDATE shop.orders SET amount__sqlrewrite_new = CAST(amount AS DECIMAL(14, 2));
ALTER TABLE shop.orders DROP COLUMN amount;
ALTER TABLE shop.orders RENAME COLUMN amount__sqlrewrite_new TO amount;
ALTER TABLE shop.orders ADD COLUMN placed__sqlrewrite_new TIMESTAMP;
UPDATE shop.orders SET placed__sqlrewrite_new = CAST(placed AS TIMESTAMP);
ALTER TABLE shop.orders DROP COLUMN placed;
ALTER TABLE shop.orders RENAME COLUMN placed__sqlrewrite_new TO placed;
ALTER TABLE shop.orders DROP COLUMN fax;
COMMIT;
-- warning: shop.orders: id would lose NOT NULL, which redshift cannot give the column that takes its place
-- note: shop.orders: retype id: copy, rewrites_table, locks_table
-- note: shop.orders: retype amount: copy, rewrites_table, locks_table
-- note: shop.orders: retype placed: copy, rewrites_table, locks_table

-- ==== risingwave
DROP TABLE IF EXISTS shop.orders__sqlrewrite_new;
CREATE TABLE shop.orders__sqlrewrite_new (
  id BIGINT NOT NULL,
  amount DECIMAL DEFAULT 0,
  placed TIMESTAMP,
  fax VARCHAR
);
INSERT INTO shop.orders__sqlrewrite_new (id, amount, placed, fax) SELECT CAST(id AS BIGINT), amount, CAST(placed AS TIMESTAMP), fax FROM shop.orders;
FLUSH;
ALTER TABLE shop.orders SWAP WITH shop.orders__sqlrewrite_new;
DROP TABLE shop.orders__sqlrewrite_new;
ALTER TABLE shop.orders ADD COLUMN zone INT;
ALTER TABLE shop.orders DROP COLUMN fax;
-- note: shop.orders: retype id: rebuild, rewrites_table, not_atomic
-- note: shop.orders: retype placed: rebuild, rewrites_table, not_atomic
-- note: shop.orders: run these with a client that stops at the first error

-- ==== snowflake
ALTER TABLE shop.orders ADD COLUMN zone NUMBER(38, 0);
ALTER TABLE shop.orders ALTER COLUMN amount SET DATA TYPE NUMBER(14, 2);
ALTER TABLE shop.orders ADD COLUMN PLACED__SQLREWRITE_NEW TIMESTAMP_NTZ(6);
UPDATE shop.orders SET PLACED__SQLREWRITE_NEW = CAST(placed AS TIMESTAMP_NTZ(6));
ALTER TABLE shop.orders DROP COLUMN placed;
ALTER TABLE shop.orders RENAME COLUMN PLACED__SQLREWRITE_NEW TO placed;
ALTER TABLE shop.orders DROP COLUMN fax;
-- note: shop.orders: retype placed: copy, rewrites_table, not_atomic
-- note: shop.orders: run these with a client that stops at the first error

-- ==== spark
DROP TABLE IF EXISTS shop.orders__sqlrewrite_new;
CREATE TABLE shop.orders__sqlrewrite_new (
  id BIGINT NOT NULL,
  amount DECIMAL(14, 2) DEFAULT 0,
  placed TIMESTAMP_NTZ
);
INSERT INTO shop.orders__sqlrewrite_new (id, amount, placed) SELECT CAST(id AS BIGINT), CAST(amount AS DECIMAL(14, 2)), CAST(placed AS TIMESTAMP_NTZ) FROM shop.orders;
ALTER TABLE shop.orders RENAME TO shop.orders__sqlrewrite_old;
ALTER TABLE shop.orders__sqlrewrite_new RENAME TO shop.orders;
DROP TABLE shop.orders__sqlrewrite_old;
ALTER TABLE shop.orders ADD COLUMNS (zone INT);
-- note: shop.orders: retype id: rebuild, rewrites_table, not_atomic
-- note: shop.orders: retype amount: rebuild, rewrites_table, not_atomic
-- note: shop.orders: retype placed: rebuild, rewrites_table, not_atomic
-- note: shop.orders: drop fax: rebuild, rewrites_table, not_atomic
-- note: shop.orders: run these with a client that stops at the first error

-- ==== sqlite
BEGIN;
ALTER TABLE "shop.orders" ADD COLUMN zone INTEGER;
ALTER TABLE "shop.orders" DROP COLUMN fax;
COMMIT;

-- ==== trino
ALTER TABLE shop.orders ADD COLUMN zone INTEGER;
ALTER TABLE shop.orders ALTER COLUMN id SET DATA TYPE BIGINT;
ALTER TABLE shop.orders ALTER COLUMN amount SET DATA TYPE DECIMAL(14, 2);
ALTER TABLE shop.orders ADD COLUMN placed__sqlrewrite_new TIMESTAMP(6);
UPDATE shop.orders SET placed__sqlrewrite_new = CAST(placed AS TIMESTAMP(6));
ALTER TABLE shop.orders DROP COLUMN placed;
ALTER TABLE shop.orders RENAME COLUMN placed__sqlrewrite_new TO placed;
ALTER TABLE shop.orders DROP COLUMN fax;
-- note: shop.orders: retype placed: copy, rewrites_table, not_atomic
-- note: shop.orders: run these with a client that stops at the first error

-- ==== tsql
SET XACT_ABORT ON;
BEGIN TRANSACTION;
ALTER TABLE shop.orders ADD zone INT;
ALTER TABLE shop.orders ALTER COLUMN id BIGINT NOT NULL;
ALTER TABLE shop.orders ALTER COLUMN amount DECIMAL(14, 2);
ALTER TABLE shop.orders ALTER COLUMN placed DATETIME2(6);
ALTER TABLE shop.orders DROP COLUMN fax;
COMMIT;
-- note: shop.orders: retype id: in_place, rewrites_table, locks_table
-- note: shop.orders: retype amount: in_place, rewrites_table, locks_table
-- note: shop.orders: retype placed: in_place, rewrites_table, locks_table
