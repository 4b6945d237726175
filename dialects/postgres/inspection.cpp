#include "facts/inspection.hpp"
#include "engines.hpp"

namespace sqlrewrite::detail::postgres {

const Inspection& inspection() {
  static const Inspection facts = [] {
    Inspection engine;
    // Grants count as they differ from those that a new table would get. A view that reads it is no attachment.
    engine.attachments =
        "SELECT attached.* FROM pg_catalog.pg_class AS t CROSS JOIN LATERAL ( SELECT CAST(t.oid AS REGCLASS) AS "
        "id, CASE t.relkind WHEN 'v' THEN 'VIEW' ELSE 'TABLE' END AS word) AS it CROSS JOIN LATERAL ( SELECT "
        "o.type AS kind, o.object_names[CARDINALITY(o.object_names)] AS name, CAST(NULL AS TEXT) AS column_name, "
        "CAST(NULL AS TEXT) AS restore FROM pg_catalog.pg_depend AS d CROSS JOIN LATERAL "
        "PG_IDENTIFY_OBJECT_AS_ADDRESS(d.classid, d.objid, 0) AS o WHERE d.refclassid = t.tableoid AND d.refobjid "
        "= t.oid AND (d.deptype = 'a' OR o.type = 'sequence' OR d.deptype = 'n' AND o.type <> 'rule') "
        "UNION SELECT 'grant', g.who, g.column_name, FORMAT(CASE WHEN g.given THEN 'GRANT %s %s ON %s TO %s %s' "
        "ELSE 'REVOKE %s %s ON %s FROM %s' END, g.privilege_type, '(' || QUOTE_IDENT(g.column_name) || ')', "
        "it.id, g.who, CASE WHEN g.passes_on THEN 'WITH GRANT OPTION' END) FROM (SELECT CASE grantee WHEN 0 THEN "
        "'PUBLIC' ELSE CAST(CAST(grantee AS REGROLE) AS TEXT) END AS who, privilege_type, column_name, "
        "BOOL_OR(given) AS given, BOOL_OR(given AND is_grantable) AS passes_on FROM (SELECT p.*, CAST(NULL AS "
        "TEXT) AS column_name, TRUE AS given FROM ACLEXPLODE(t.relacl) AS p "
        "UNION ALL SELECT p.*, a.attname, TRUE FROM pg_catalog.pg_attribute AS a CROSS JOIN LATERAL "
        "ACLEXPLODE(a.attacl) AS p WHERE a.attrelid = t.oid AND NOT a.attisdropped "
        "UNION ALL SELECT p.*, NULL, FALSE FROM pg_catalog.pg_default_acl AS a CROSS JOIN LATERAL "
        "ACLEXPLODE(a.defaclacl) AS p WHERE PG_GET_USERBYID(a.defaclrole) = CURRENT_USER AND a.defaclobjtype = "
        "'r' AND a.defaclnamespace IN (0, t.relnamespace)) AS rights WHERE grantee <> t.relowner GROUP BY 1, 2, 3 "
        "HAVING COUNT(DISTINCT given) = 1 OR BOOL_OR(is_grantable)) AS g "
        "UNION SELECT 'grant', 'of ownership', NULL, FORMAT('ALTER TABLE %s OWNER TO %I', it.id, "
        "PG_GET_USERBYID(t.relowner)) WHERE PG_GET_USERBYID(t.relowner) <> CURRENT_USER "
        "UNION SELECT 'comment', 'COMMENT', a.attname, CASE WHEN c.objsubid = 0 THEN FORMAT('COMMENT ON %s %s IS "
        "%L', it.word, it.id, c.description) ELSE FORMAT('COMMENT ON COLUMN %s.%I IS %L', it.id, a.attname, "
        "c.description) END FROM pg_catalog.pg_description AS c LEFT JOIN pg_catalog.pg_attribute AS a ON "
        "a.attrelid = t.oid AND a.attnum = c.objsubid WHERE c.classoid = t.tableoid AND c.objoid = t.oid "
        "UNION SELECT 'option', one, NULL, FORMAT('ALTER %s %s SET (%s)', it.word, it.id, one) FROM "
        "UNNEST(t.reloptions) AS one "
        "UNION SELECT 'constraint', 'NOT NULL', attname, NULL FROM pg_catalog.pg_attribute WHERE attrelid = t.oid "
        "AND attnum > 0 AND attnotnull "
        "UNION SELECT 'option', one, NULL, NULL FROM UNNEST(ARRAY[CASE WHEN t.relrowsecurity OR "
        "t.relforcerowsecurity THEN 'row security' END, CASE t.relkind WHEN 'p' THEN 'partitions' WHEN 'm' THEN "
        "'MATERIALIZED' WHEN 'f' THEN 'FOREIGN' END, CASE t.relpersistence WHEN 'u' THEN 'UNLOGGED' END, CASE "
        "WHEN t.reltablespace <> 0 THEN 'TABLESPACE' END, CASE WHEN t.relkind = 'r' AND t.relreplident <> 'd' "
        "THEN 'REPLICA IDENTITY' END, (SELECT MIN('parent table') FROM pg_catalog.pg_inherits WHERE inhrelid = "
        "t.oid), (SELECT MIN('SECURITY LABEL') FROM pg_catalog.pg_seclabel WHERE classoid = t.tableoid AND objoid "
        "= t.oid)]) AS one WHERE one IS NOT NULL ) AS attached WHERE t.oid = TO_REGCLASS(@path)";
    engine.replacing_loses_only_options = true;
    engine.cascades =
        "SELECT CAST(CAST(conrelid AS REGCLASS) AS TEXT) AS referencing_table FROM pg_catalog.pg_constraint WHERE "
        "contype = 'f' AND confdeltype IN ('c', 'n', 'd') AND conrelid <> confrelid AND (confrelid = "
        "TO_REGCLASS(@path) OR confrelid IN (SELECT relid FROM PG_PARTITION_TREE(TO_REGCLASS(@path))))";
    engine.column_names =
        "SELECT attname AS column_name FROM pg_catalog.pg_attribute WHERE attrelid = TO_REGCLASS(@path) AND "
        "attnum > 0 AND NOT attisdropped";
    engine.view_definition = "SELECT PG_GET_VIEWDEF(TO_REGCLASS(@path))";
    return engine;
  }();
  return facts;
}

}  // namespace sqlrewrite::detail::postgres
