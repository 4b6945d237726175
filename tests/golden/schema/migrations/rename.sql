MODEL (name shop.orders, kind INCREMENTAL_UNMANAGED);
SELECT 1::INT AS id, 2::INT AS amt
-- new
MODEL (name shop.orders, kind INCREMENTAL_UNMANAGED, renamed_columns (amt AS "order", gone AS id));
SELECT 1::INT AS id, 2::BIGINT AS "order"

-- ==== athena
ALTER TABLE `shop`.`orders` CHANGE COLUMN `amt` `order` INT;
ALTER TABLE `shop`.`orders` CHANGE COLUMN `order` `order` BIGINT;

-- ==== bigquery
ALTER TABLE shop.orders RENAME COLUMN amt TO `order`;

-- ==== clickhouse
ALTER TABLE shop.orders RENAME COLUMN amt TO "order";
ALTER TABLE shop.orders MODIFY COLUMN "order" Nullable(Int64);
-- note: shop.orders: retype order: in_place, rewrites_table

-- ==== databricks
ALTER TABLE shop.orders SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name');
ALTER TABLE shop.orders RENAME COLUMN amt TO `order`;
ALTER TABLE shop.orders SET TBLPROPERTIES ('delta.enableTypeWidening' = 'true');
ALTER TABLE shop.orders ALTER COLUMN `order` TYPE BIGINT;

-- ==== duckdb
BEGIN;
ALTER TABLE shop.orders RENAME COLUMN amt TO "order";
ALTER TABLE shop.orders ALTER COLUMN "order" TYPE BIGINT;
COMMIT;
-- note: shop.orders: retype order: in_place, rewrites_table

-- ==== fabric
BEGIN TRANSACTION;
IF @@TRANCOUNT > 0 EXEC sp_rename 'shop.orders.amt', 'order', 'COLUMN';
IF @@TRANCOUNT > 0 ALTER TABLE shop.orders ADD order__sqlrewrite_new BIGINT;
IF @@TRANCOUNT > 0 EXEC (N'UPDATE shop.orders SET order__sqlrewrite_new = CAST([order] AS BIGINT)');
IF @@TRANCOUNT > 0 ALTER TABLE shop.orders DROP COLUMN [order];
IF @@TRANCOUNT > 0 EXEC sp_rename 'shop.orders.order__sqlrewrite_new', 'order', 'COLUMN';
COMMIT;
-- note: shop.orders: retype order: copy, rewrites_table, locks_table

-- ==== mysql
-- refused, but with --allow-destructive-model:
ALTER TABLE shop.orders RENAME COLUMN amt TO `order`;
ALTER TABLE shop.orders MODIFY COLUMN `order` BIGINT;
-- warning: shop.orders: order would lose any NOT NULL, default or comment, since its definition is not known
-- note: shop.orders: retype order: in_place, rewrites_table, locks_table

-- ==== postgres
BEGIN;
SET LOCAL lock_timeout = '3s';
ALTER TABLE shop.orders RENAME COLUMN amt TO "order";
ALTER TABLE shop.orders ALTER COLUMN "order" TYPE BIGINT;
COMMIT;
-- note: shop.orders: retype order: in_place, rewrites_table, locks_table

-- ==== redshift
BEGIN;
ALTER TABLE shop.orders RENAME COLUMN amt TO "order";
ALTER TABLE shop.orders ADD COLUMN order__sqlrewrite_new BIGINT;
UPDATE shop.orders SET order__sqlrewrite_new = CAST("order" AS BIGINT);
ALTER TABLE shop.orders DROP COLUMN "order";
ALTER TABLE shop.orders RENAME COLUMN order__sqlrewrite_new TO "order";
COMMIT;
-- note: shop.orders: retype order: copy, rewrites_table, locks_table

-- ==== risingwave
DROP TABLE IF EXISTS shop.orders__sqlrewrite_new;
CREATE TABLE shop.orders__sqlrewrite_new (
  id INT,
  "order" BIGINT
);
INSERT INTO shop.orders__sqlrewrite_new (id, "order") SELECT id, CAST(amt AS BIGINT) FROM shop.orders;
FLUSH;
ALTER TABLE shop.orders SWAP WITH shop.orders__sqlrewrite_new;
DROP TABLE shop.orders__sqlrewrite_new;
-- note: shop.orders: rename order: rebuild, rewrites_table, not_atomic
-- note: shop.orders: retype order: rebuild, rewrites_table, not_atomic
-- note: shop.orders: run these with a client that stops at the first error

-- ==== snowflake
ALTER TABLE shop.orders RENAME COLUMN amt TO "ORDER";

-- ==== spark
DROP TABLE IF EXISTS shop.orders__sqlrewrite_new;
CREATE TABLE shop.orders__sqlrewrite_new (
  id INT,
  `order` BIGINT
);
INSERT INTO shop.orders__sqlrewrite_new (id, `order`) SELECT id, CAST(amt AS BIGINT) FROM shop.orders;
ALTER TABLE shop.orders RENAME TO shop.orders__sqlrewrite_old;
ALTER TABLE shop.orders__sqlrewrite_new RENAME TO shop.orders;
DROP TABLE shop.orders__sqlrewrite_old;
-- note: shop.orders: rename order: rebuild, rewrites_table, not_atomic
-- note: shop.orders: retype order: rebuild, rewrites_table, not_atomic
-- note: shop.orders: run these with a client that stops at the first error

-- ==== sqlite
BEGIN;
ALTER TABLE "shop.orders" RENAME COLUMN amt TO "order";
COMMIT;

-- ==== trino
ALTER TABLE shop.orders RENAME COLUMN amt TO "order";
ALTER TABLE shop.orders ALTER COLUMN "order" SET DATA TYPE BIGINT;

-- ==== tsql
-- refused, but with --allow-destructive-model:
SET XACT_ABORT ON;
BEGIN TRANSACTION;
EXEC sp_rename 'shop.orders.amt', 'order', 'COLUMN';
ALTER TABLE shop.orders ALTER COLUMN [order] BIGINT;
COMMIT;
-- warning: shop.orders: order would lose any NOT NULL, default or comment, since its definition is not known
-- note: shop.orders: retype order: in_place, rewrites_table, locks_table
