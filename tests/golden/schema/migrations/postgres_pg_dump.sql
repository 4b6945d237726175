-- from postgres to postgres

\restrict key

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

CREATE SCHEMA shop;

ALTER SCHEMA shop OWNER TO postgres;

CREATE TYPE shop.state AS ENUM (
    'new',
    'paid'
);

ALTER TYPE shop.state OWNER TO postgres;

CREATE FUNCTION shop.f() RETURNS integer
    LANGUAGE plpgsql
    AS $$ begin create table x(a int); return 1; end $$;

ALTER FUNCTION shop.f() OWNER TO postgres;

SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE shop.clients (
    id integer NOT NULL
);

ALTER TABLE shop.clients OWNER TO postgres;

CREATE TABLE shop.orders (
    id integer NOT NULL,
    n integer NOT NULL,
    client integer,
    "Unit Price" numeric(10,2) DEFAULT 0 NOT NULL,
    code character varying(10) COLLATE pg_catalog."C",
    url text,
    state shop.state DEFAULT 'new'::shop.state,
    tags text[],
    placed timestamp(3) without time zone DEFAULT now(),
    wait interval day to second(2),
    twice integer GENERATED ALWAYS AS ((n * 2)) STORED,
    CONSTRAINT "orders_Unit Price_check" CHECK (("Unit Price" >= (0)::numeric))
)
WITH (fillfactor='90');

ALTER TABLE shop.orders OWNER TO postgres;

COMMENT ON COLUMN shop.orders.url IS 'It''s; a link';

CREATE VIEW shop.ids AS
 SELECT orders.id
   FROM shop.orders;

ALTER TABLE shop.ids OWNER TO postgres;

CREATE VIEW shop.links AS
 SELECT o.url
   FROM shop.orders o;

ALTER TABLE shop.links OWNER TO postgres;

CREATE TABLE shop.log (
    at date,
    note text
)
PARTITION BY RANGE (at);

ALTER TABLE shop.log OWNER TO postgres;

CREATE TABLE shop.log_2024 (
    at date,
    note text
);

ALTER TABLE shop.log_2024 OWNER TO postgres;

ALTER TABLE shop.orders ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME shop.orders_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE SEQUENCE shop.orders_n_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER TABLE shop.orders_n_seq OWNER TO postgres;

ALTER SEQUENCE shop.orders_n_seq OWNED BY shop.orders.n;

ALTER TABLE ONLY shop.log ATTACH PARTITION shop.log_2024 FOR VALUES FROM ('2024-01-01') TO ('2025-01-01');

ALTER TABLE ONLY shop.orders ALTER COLUMN n SET DEFAULT nextval('shop.orders_n_seq'::regclass);

COPY shop.clients (id) FROM stdin;
\.

COPY shop.log_2024 (at, note) FROM stdin;
2024-02-02	it's; \\ odd
\.

COPY shop.orders (id, n, client, "Unit Price", code, url, state, tags, placed, wait) FROM stdin;
\.

SELECT pg_catalog.setval('shop.orders_id_seq', 1, false);

SELECT pg_catalog.setval('shop.orders_n_seq', 1, false);

ALTER TABLE ONLY shop.clients
    ADD CONSTRAINT clients_pkey PRIMARY KEY (id);

ALTER TABLE ONLY shop.orders
    ADD CONSTRAINT orders_pkey PRIMARY KEY (id);

CREATE INDEX by_code ON shop.orders USING btree (lower((code)::text)) WHERE (url IS NOT NULL);

ALTER TABLE ONLY shop.orders
    ADD CONSTRAINT orders_client_fkey FOREIGN KEY (client) REFERENCES shop.clients(id);

\unrestrict key

-- new
CREATE TABLE shop.orders (id INT, n BIGINT, client INT, "Unit Price" NUMERIC(12, 2), code VARCHAR(20), state shop.state,
  tags TEXT[], placed TIMESTAMPTZ, wait INTERVAL DAY TO SECOND(2), twice INT);

-- ==== postgres
-- refused, but with --allow-destructive-model:
BEGIN;
SET LOCAL lock_timeout = '3s';
ALTER TABLE shop.orders ALTER COLUMN n TYPE BIGINT;
ALTER TABLE shop.orders ALTER COLUMN "Unit Price" TYPE DECIMAL(12, 2);
ALTER TABLE shop.orders ALTER COLUMN code TYPE VARCHAR(20) COLLATE "C";
ALTER TABLE shop.orders ALTER COLUMN placed TYPE TIMESTAMPTZ USING CAST(placed AT TIME ZONE 'UTC' AS TIMESTAMPTZ);
ALTER TABLE shop.orders DROP COLUMN url;
COMMIT;
-- warning: shop.clients is only in the old definition, and is left alone
-- warning: shop.log is only in the old definition, and is left alone
-- warning: shop.log_2024 is only in the old definition, and is left alone
-- note: shop.orders: Unit Price: DECIMAL(10, 2) to DECIMAL(12, 2) keeps every value; used by constraint orders_Unit Price_check
-- note: shop.orders: code: VARCHAR(10) to VARCHAR(20) keeps every value; used by index by_code
-- warning: shop.orders: url: dropped, with its values; used by the comment on url, index by_code, view shop.links
-- warning: shop.orders: postgres refuses to drop url while view shop.links uses it
-- warning: shop.orders: index by_code would go with the column url, though it also covers code
-- note: shop.orders: retype n: in_place, rewrites_table, locks_table
-- note: shop.orders: retype placed: in_place, assumes_utc, rewrites_table, locks_table
