-- from redshift to redshift
CREATE TABLE visits (device VARCHAR(6) ENCODE bytedict, url VARCHAR(100) ENCODE zstd);
-- new
CREATE TABLE visits (device VARCHAR(20), url VARCHAR(200));

-- ==== redshift
ALTER TABLE visits ADD COLUMN device__sqlrewrite_new VARCHAR(20) ENCODE bytedict;
UPDATE visits SET device__sqlrewrite_new = CAST(device AS VARCHAR(20));
ALTER TABLE visits DROP COLUMN device;
ALTER TABLE visits RENAME COLUMN device__sqlrewrite_new TO device;
ALTER TABLE visits ALTER COLUMN url TYPE VARCHAR(200);
-- note: visits: retype device: copy, rewrites_table, locks_table
-- note: visits: run these with a client that stops at the first error
