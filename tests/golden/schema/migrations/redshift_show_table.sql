-- from redshift to redshift
CREATE TABLE public.visits (
    id integer NOT NULL ENCODE az64 distkey,
    device character varying(6) ENCODE lzo,
    url character varying(100) DEFAULT ''::character varying ENCODE lzo,
    seen timestamp without time zone ENCODE raw,
    PRIMARY KEY (id)
)
DISTSTYLE KEY
SORTKEY ( seen );
CREATE VIEW late AS SELECT url FROM public.visits WITH NO SCHEMA BINDING;
-- new
CREATE TABLE public.visits (id INT, device VARCHAR(20), url VARCHAR(200), seen TIMESTAMP);

-- ==== redshift
ALTER TABLE public.visits ALTER COLUMN device TYPE VARCHAR(20);
ALTER TABLE public.visits ADD COLUMN url__sqlrewrite_new VARCHAR(200) DEFAULT ''::CHARACTER VARYING ENCODE lzo;
UPDATE public.visits SET url__sqlrewrite_new = CAST(url AS VARCHAR(200));
ALTER TABLE public.visits DROP COLUMN url;
ALTER TABLE public.visits RENAME COLUMN url__sqlrewrite_new TO url;
-- note: public.visits: retype url: copy, rewrites_table, locks_table
-- note: public.visits: run these with a client that stops at the first error
