-- from snowflake to snowflake
create or replace schema SALES COMMENT='Sales; all of it';
create or replace sequence ORDER_IDS start with 1 increment by 1 noorder;
create or replace TRANSIENT TABLE ORDERS cluster by LINEAR(ORG, MONTH)(
	ID NUMBER(38,0) NOT NULL autoincrement start 1 increment 1 noorder,
	ORG VARCHAR(20) COLLATE 'en-ci' COMMENT 'Who ordered',
	MONTH DATE,
	MAIL VARCHAR(16777216) WITH MASKING POLICY ADMIN.PUBLIC.HIDE WITH TAG (ADMIN.PUBLIC.PII='yes'),
	"Total" NUMBER(12,2) DEFAULT 0,
	SEEN TIMESTAMP_NTZ(9) DEFAULT CURRENT_TIMESTAMP(),
	constraint ORDERS_KEY primary key (ID) rely
)COMMENT='One row an order'
;
create or replace view MONTHLY(
	MONTH,
	N
) as select month, count(*) from orders group by 1;
CREATE OR REPLACE PROCEDURE "TIDY"()
RETURNS VARCHAR(16777216)
LANGUAGE SQL
EXECUTE AS OWNER
AS 'begin create table scratch (a int); end';
-- new
CREATE TABLE orders (id INT, org VARCHAR(40), mail STRING, "Total" NUMBER(14, 2), seen TIMESTAMP);

-- ==== snowflake
-- refused, but with --allow-destructive-model:
ALTER TABLE ORDERS DROP CLUSTERING KEY;
ALTER TABLE ORDERS ALTER COLUMN ORG SET DATA TYPE VARCHAR(40) COLLATE 'en-ci';
ALTER TABLE ORDERS ALTER COLUMN "Total" SET DATA TYPE NUMBER(14, 2);
ALTER TABLE ORDERS DROP COLUMN MONTH;
-- note: ORDERS: org: VARCHAR(20) to VARCHAR(40) keeps every value; used by the clustering key
-- warning: ORDERS: MONTH: dropped, with its values; used by the clustering key, view MONTHLY
-- warning: ORDERS: the key (ORG, MONTH) would go with the column MONTH, though it also covers ORG
-- note: ORDERS: retype org: in_place, partition_column
-- note: ORDERS: drop MONTH: in_place, partition_column
