-- from sqlite to sqlite
CREATE TABLE IF NOT EXISTS "orders" (id INTEGER PRIMARY KEY AUTOINCREMENT, code INT NOT NULL DEFAULT 0 CHECK (code >= 0),
  loose, twice INT GENERATED ALWAYS AS (id * 2), UNIQUE (code, loose));
CREATE TABLE sqlite_sequence(name,seq);
CREATE INDEX by_code ON orders (code DESC) WHERE code > 0;
CREATE TRIGGER stamp AFTER INSERT ON orders BEGIN UPDATE orders SET loose = 1 WHERE id = new.id; END;
-- new
CREATE TABLE orders (id INTEGER, code VARCHAR(9), loose, twice INT, seen DATETIME);

-- ==== sqlite
BEGIN;
PRAGMA legacy_alter_table = ON;
ALTER TABLE "orders" RENAME TO orders__sqlrewrite_old;
PRAGMA legacy_alter_table = OFF;
CREATE TABLE "orders" (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  code VARCHAR(9) NOT NULL DEFAULT 0 CHECK (code >= 0),
  loose,
  twice INT GENERATED ALWAYS AS (id * 2),
  UNIQUE (code, loose)
);
INSERT INTO "orders" (id, code, loose) SELECT id, CAST(code AS TEXT), loose FROM orders__sqlrewrite_old;
CREATE TEMPORARY TABLE orders__sqlrewrite_check (
  copied_whole_and_unreferenced INTEGER NOT NULL
);
INSERT OR ROLLBACK INTO orders__sqlrewrite_check SELECT NULLIF(CHANGES() = (SELECT COUNT(*) FROM orders__sqlrewrite_old) AND (SELECT COUNT(*) FROM pragma_table_xinfo('orders__sqlrewrite_old')) = 4 AND NOT EXISTS (SELECT 1 FROM sqlite_master AS m, pragma_foreign_key_list(m.name) AS k WHERE k."table" = 'orders__sqlrewrite_old'), 0);
DROP TABLE orders__sqlrewrite_check;
UPDATE sqlite_sequence SET seq = (SELECT MAX(seq) FROM sqlite_sequence WHERE name IN ('orders', 'orders__sqlrewrite_old')) WHERE name = 'orders';
DROP TABLE orders__sqlrewrite_old;
CREATE INDEX by_code ON orders (code DESC) WHERE code > 0;
CREATE TRIGGER stamp AFTER INSERT ON orders BEGIN UPDATE orders SET loose = 1 WHERE id = new.id; END;
ALTER TABLE "orders" ADD COLUMN seen DATETIME;
COMMIT;
-- note: orders: code: INTEGER to TEXT keeps every value; used by constraint CHECK (code >= 0), constraint UNIQUE (code, loose), index by_code
-- note: orders: retype code: rebuild, rewrites_table, locks_table
