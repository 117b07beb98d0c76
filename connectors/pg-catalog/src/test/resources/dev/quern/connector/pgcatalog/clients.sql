-- psql: finds a name
SELECT n.nspname, c.relname FROM pg_catalog.pg_class c LEFT JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
WHERE c.relname OPERATOR(pg_catalog.~) '^(lo.*)$' COLLATE pg_catalog.default AND n.nspname !~ '^pg_'
  AND pg_catalog.pg_table_is_visible(c.oid) ORDER BY 1, 2
: nspname name, relname name
> public|loans

-- psql: a table's options
SELECT c.relkind, pg_catalog.array_to_string(c.reloptions || array(select 'toast.' || x from pg_catalog.unnest(t.reloptions) x), ', '),
  CASE WHEN c.reloftype = 0 THEN '' ELSE c.reloftype::pg_catalog.regtype::pg_catalog.text END, c.oid::pg_catalog.regclass
FROM pg_catalog.pg_class c LEFT JOIN pg_catalog.pg_class t ON (c.reltoastrelid = t.oid) WHERE c.oid = '15001'
: relkind char, array_to_string text, reloftype text, oid text
> r|||quern.columns

-- psql: policies
SELECT CASE WHEN p.polroles = '{0}' THEN NULL
  ELSE array_to_string(array(select rolname from pg_roles where oid = any (p.polroles) order by 1), ',') END FROM pg_policy p

-- psqlODBC: on connecting
select oid, typbasetype from pg_type where typname = 'lo'

-- psqlODBC: columns
select c.relname, a.attname, t.typname, a.atttypmod, pg_get_expr(d.adbin, d.adrelid),
  case t.typtype when 'd' then t.typbasetype else 0 end, 0
from (((pg_catalog.pg_class c inner join pg_catalog.pg_namespace n on n.oid = c.relnamespace and c.relname like E'loan_' and n.nspname like 'public')
  inner join pg_catalog.pg_attribute a on (not a.attisdropped) and a.attnum > 2 and a.attrelid = c.oid)
  inner join pg_catalog.pg_type t on t.oid = a.atttypid)
  left outer join pg_attrdef d on a.atthasdef and d.adrelid = a.attrelid and d.adnum = a.attnum order by n.nspname, attnum
> loans|fees|numeric|786438||0|0

-- psqlODBC: keys
select a.attname, k.attnum, 'x'::name as "PK" from pg_attribute a, pg_attribute k, pg_index i,
  (select conkey, generate_series(array_lower(conkey, 1), array_upper(conkey, 1)) as i from pg_constraint) ref
where i.indisprimary = 't' and a.attnum = i.indkey[k.attnum - 1] and a.attnum = ref.conkey[ref.i]

-- SQLAlchemy 1.4: columns
SELECT a.attname, pg_catalog.format_type(a.atttypid, a.atttypmod),
  (SELECT pg_catalog.pg_get_expr(d.adbin, d.adrelid) FROM pg_catalog.pg_attrdef d WHERE d.adrelid = a.attrelid AND a.atthasdef) AS DEFAULT,
  d.description as comment,
  (SELECT json_build_object('always', a.attidentity = 'a', 'start', s.seqstart) FROM pg_catalog.pg_sequence s
   WHERE a.attidentity != '' AND s.seqrelid = pg_catalog.pg_get_serial_sequence(a.attrelid::regclass::text, a.attname)::regclass::oid) as options
FROM pg_catalog.pg_attribute a LEFT JOIN pg_catalog.pg_description d ON (d.objoid = a.attrelid AND d.objsubid = a.attnum)
WHERE a.attrelid = 'loans'::regclass ORDER BY a.attnum
: attname name, format_type text, default text, comment text, options json
> Branch Name|text||Where it's kept|
> day|date|||
> fees|numeric(12,2)||Measure: In euros|

-- SQLAlchemy 2: names
SELECT pg_catalog.pg_class.relname FROM pg_catalog.pg_class
JOIN pg_catalog.pg_namespace ON pg_catalog.pg_namespace.oid = pg_catalog.pg_class.relnamespace
WHERE pg_catalog.pg_class.relkind = ANY (ARRAY['v'::VARCHAR, 'm'::VARCHAR]) AND pg_catalog.pg_namespace.nspname NOT LIKE 'pg\_%' ORDER BY 1
> Shelf Stock
> loans

-- SQLAlchemy 2: constraints
SELECT k.conrelid, array_agg(CAST(a.attname AS TEXT) ORDER BY k.ord) AS cols, bool_and(true)
FROM pg_attribute a JOIN (SELECT conrelid, unnest(conkey) AS attnum, generate_subscripts(conkey, 1) AS ord FROM pg_constraint) AS k
  ON a.attnum = k.attnum GROUP BY k.conrelid
: conrelid oid, cols _text, bool_and bool

-- psycopg: looks a type up
SELECT typname AS name, oid, typarray AS array_oid, oid::regtype::text AS regtype FROM pg_type t
WHERE t.oid IN (to_regtype('hstore'), to_regtype('int8'))
> int8|20|1016|bigint

-- Npgsql: types, with arrays known by their receiving function
SELECT ns.nspname, t.oid, t.typname, t.typtype, t.typnotnull, t.element
FROM (
  SELECT own.oid, own.typnamespace, own.typname, own.typtype, own.typnotnull, e.oid AS element, e.typname AS elementname
  FROM (
    SELECT typ.oid, typnamespace, typname, typnotnull, relkind,
      CASE WHEN proc.proname='array_recv' THEN 'a' ELSE typ.typtype END AS typtype,
      CASE WHEN proc.proname='array_recv' THEN typ.typelem WHEN typ.typtype='r' THEN rngsubtype
        WHEN typ.typtype='m' THEN (SELECT rngtypid FROM pg_range WHERE rngmultitypid = typ.oid) END AS element
    FROM pg_type AS typ LEFT JOIN pg_class AS cls ON (cls.oid = typ.typrelid)
    JOIN pg_proc AS proc ON proc.oid = typ.typreceive LEFT JOIN pg_range ON (pg_range.rngtypid = typ.oid)
  ) AS own LEFT JOIN pg_type AS e ON e.oid = own.element
) AS t JOIN pg_namespace AS ns ON (ns.oid = typnamespace)
WHERE 'int4' IN (typname, elementname) ORDER BY CASE WHEN typtype IN ('b', 'e', 'p') THEN 0 ELSE 1 END
: nspname name, oid oid, typname name, typtype char, typnotnull bool, element oid
> pg_catalog|23|int4|b|f|
> pg_catalog|1007|_int4|a|f|23

-- Npgsql: enums
SELECT pg_type.oid, enumlabel FROM pg_enum JOIN pg_type ON pg_type.oid=enumtypid ORDER BY oid, enumsortorder

-- Power BI: the character set
select character_set_name from INFORMATION_SCHEMA.character_sets
> UTF8

-- Power BI: columns
select COLUMN_NAME, ORDINAL_POSITION, IS_NULLABLE, NUMERIC_PRECISION,
  case when (data_type like '%unsigned%') then DATA_TYPE || ' unsigned' else DATA_TYPE end as DATA_TYPE
from INFORMATION_SCHEMA.columns where TABLE_SCHEMA = 'public' and TABLE_NAME = 'Shelf Stock' order by TABLE_SCHEMA, ORDINAL_POSITION
> copies|1|YES|64|bigint

-- Power BI: relationships
select p.COLUMN_NAME as PK_COLUMN_NAME, f.CONSTRAINT_SCHEMA || '_' || f.TABLE_NAME as FK_NAME
from (select distinct constraint_schema, constraint_name, unique_constraint_name from INFORMATION_SCHEMA.REFERENTIAL_CONSTRAINTS) r
inner join INFORMATION_SCHEMA.KEY_COLUMN_USAGE f on r.CONSTRAINT_NAME = f.CONSTRAINT_NAME
inner join INFORMATION_SCHEMA.KEY_COLUMN_USAGE p on r.UNIQUE_CONSTRAINT_NAME = p.CONSTRAINT_NAME
inner join INFORMATION_SCHEMA.table_constraints i on i.CONSTRAINT_TYPE in ('PRIMARY KEY', 'UNIQUE') order by FK_NAME, f.ORDINAL_POSITION

-- DBeaver: on connecting
SELECT current_schema(),session_user
: current_schema name, session_user name
> public|bo

-- DBeaver: schemas, with every column
SELECT n.oid,n.*,d.description FROM pg_catalog.pg_namespace n
LEFT OUTER JOIN pg_catalog.pg_description d ON d.objoid=n.oid AND d.objsubid=0 AND d.classoid='pg_namespace'::regclass
WHERE nspname = 'public' ORDER BY nspname
: oid oid, oid oid, nspname name, nspowner oid, nspacl _text, description text
> 2200|2200|public|10||

-- DBeaver: types, with every column
SELECT t.*,c.relkind,format_type(nullif(t.typbasetype, 0), t.typtypmod) as base_type_name
FROM pg_catalog.pg_type t LEFT OUTER JOIN pg_catalog.pg_class c ON c.oid=t.typrelid WHERE t.oid = 16
> 16|bool|11|10|1|t|b|B|f|t|,|0|-|0|1000|boolin|boolout|boolrecv|boolsend|-|-|-|i|p|f|0|-1|0|0|||||

-- DBeaver: columns
SELECT c.relname,a.attname,pg_catalog.pg_get_expr(ad.adbin, ad.adrelid, true) as def_value,dep.objid,pg_catalog.pg_get_partkeydef(c.oid)
FROM pg_catalog.pg_attribute a INNER JOIN pg_catalog.pg_class c ON (a.attrelid=c.oid)
LEFT OUTER JOIN pg_catalog.pg_attrdef ad ON (a.attrelid=ad.adrelid AND a.attnum = ad.adnum)
LEFT OUTER JOIN pg_depend dep on dep.refobjid = a.attrelid AND dep.deptype = 'i' and dep.classid = dep.refclassid
WHERE NOT a.attisdropped AND c.relkind not in ('i','I','c') AND c.oid='"Shelf Stock"'::regclass
> Shelf Stock|copies|||

-- DBeaver: keywords
select string_agg(word, ',') from pg_catalog.pg_get_keywords() where word <> ALL ('{all,and}'::text[]) and word < 'ao'
> analyse,analyze,any

-- Metabase: tables
SELECT "n"."nspname" AS "schema", "c"."relname" AS "name", CASE "c"."relkind" WHEN 'v' THEN 'VIEW' ELSE NULL END AS "type",
  "d"."description", NULLIF("stat"."n_live_tup", 0) AS "estimated_row_count"
FROM "pg_catalog"."pg_class" AS "c" INNER JOIN "pg_catalog"."pg_namespace" AS "n" ON "c"."relnamespace" = "n"."oid"
LEFT JOIN "pg_catalog"."pg_description" AS "d" ON ("c"."oid" = "d"."objoid") AND ("d"."objsubid" = '0') AND ("d"."classoid" = 'pg_class'::regclass)
LEFT JOIN "pg_stat_user_tables" AS "stat" ON ("n"."nspname" = "stat"."schemaname") AND ("c"."relname" = "stat"."relname")
WHERE ("n"."nspname" !~ '^pg_') AND ("n"."nspname" IN ('public')) ORDER BY "type" ASC, "schema" ASC, "name" ASC
> public|Shelf Stock|VIEW||
> public|loans|VIEW|Books lent|

-- Metabase: fields
SELECT "c"."column_name" AS "name", "c"."udt_name", "c"."ordinal_position" - 1 AS "position", "pk"."column_name" IS NOT NULL AS "pk?",
  COL_DESCRIPTION(CAST(CAST(FORMAT('%I.%I', CAST("c"."table_schema" AS TEXT), CAST("c"."table_name" AS TEXT)) AS REGCLASS) AS OID), "c"."ordinal_position"),
  (("column_default" IS NULL) OR (LOWER("column_default") = 'null')) AND ("is_nullable" = 'NO') AND NOT ("is_identity" <> 'NO')
FROM "information_schema"."columns" AS "c"
LEFT JOIN (SELECT "table_name", "column_name" FROM "information_schema"."key_column_usage") AS "pk" ON "c"."table_name" = "pk"."table_name"
WHERE c.table_schema !~ '^information_schema|catalog_history|pg_' AND "c"."table_name" IN ('Shelf Stock')
UNION ALL SELECT "a"."attname", "t"."typname", "a"."attnum" - 1, FALSE, NULL, FALSE
FROM "pg_catalog"."pg_attribute" AS "a" INNER JOIN "pg_catalog"."pg_type" AS "t" ON "a"."atttypid" = "t"."oid" WHERE "a"."attnum" < 0
ORDER BY "name" ASC
> copies|int8|0|f|Measure|f

-- Metabase: privileges
with table_privileges as (
  select NULL as role, t.schemaname as schema, t.objectname as table,
    pg_catalog.has_any_column_privilege(current_user, '"' || replace(t.schemaname, '"', '""') || '"', 'update') as update,
    pg_catalog.has_table_privilege(current_user, t.objectname, 'select') as select
  from (select schemaname, tablename as objectname from pg_catalog.pg_tables union
        select schemaname, viewname as objectname from pg_catalog.pg_views union
        select schemaname, matviewname as objectname from pg_catalog.pg_matviews) t
  where t.objectname = 'loans' and pg_catalog.has_schema_privilege(current_user, t.schemaname, 'usage'))
select t.* from table_privileges t
: role text, schema name, table name, update bool, select bool
> |public|loans|f|t

-- Metabase: enums
SELECT nspname, typname FROM pg_type t JOIN pg_namespace n ON n.oid = t.typnamespace WHERE t.oid IN (SELECT DISTINCT enumtypid FROM pg_enum e)

-- Tableau: a driver's look-up of a type on the search path
SELECT typinput='pg_catalog.array_in'::regproc as is_array, typtype, typname FROM pg_catalog.pg_type
LEFT JOIN (select ns.oid as nspoid, ns.nspname, r.r from pg_namespace as ns
  join (select s.r, (current_schemas(false))[s.r] as nspname from generate_series(1, array_upper(current_schemas(false), 1)) as s(r)) as r
  using (nspname)) as sp ON sp.nspoid = typnamespace
WHERE pg_type.oid = 1009 ORDER BY sp.r, pg_type.oid DESC
> t|b|_text

-- Tableau: primary keys
SELECT r.TABLE_NAME, r.KEY_SEQ FROM (
  SELECT c.relname AS TABLE_NAME, (information_schema._pg_expandarray(i.indkey)).n AS KEY_SEQ,
    information_schema._pg_expandarray(i.indkey) AS KEYS FROM pg_class c JOIN pg_index i ON c.oid = i.indrelid) r
where 1 = (r.KEYS).x

-- Grafana: the version
SELECT current_setting('server_version_num')::int/100 as version
: version int4
> 1500

-- Grafana: TimescaleDB
SELECT extversion FROM pg_extension WHERE extname = 'timescaledb'

-- Grafana: tables on the search path
select quote_ident(table_name) as "table" from information_schema.tables
where quote_ident(table_schema) not in ('information_schema', 'pg_catalog') and quote_ident(table_schema) IN (
  SELECT CASE WHEN trim(s[i]) = '"$user"' THEN user ELSE trim(s[i]) END
  FROM generate_series(array_lower(string_to_array(current_setting('search_path'),','),1),
      array_upper(string_to_array(current_setting('search_path'),','),1)) as i,
    string_to_array(current_setting('search_path'),',') s) order by 1
> "Shelf Stock"
> loans

-- Grafana: columns of a name that may have a schema
SELECT quote_ident(column_name) AS "column", data_type AS "type" FROM information_schema.columns
WHERE CASE WHEN array_length(parse_ident('public."Shelf Stock"'),1) = 2
  THEN table_name = (parse_ident('public."Shelf Stock"'))[2] ELSE false END
> copies|bigint

-- Looker Studio: tables
SELECT table_name FROM information_schema.tables WHERE table_schema = ANY (current_schemas(false)) AND table_catalog = current_database() ORDER BY 1
> Shelf Stock
> loans

-- Npgsql and asyncpg: resetting a pooled connection
SELECT pg_advisory_unlock_all() = ''
> t

-- psycopg: closing a named cursor that never ran
SELECT count(*) FROM pg_catalog.pg_cursors WHERE name = 'c'
> 0

-- Consoles: the state of the connection
SELECT (SELECT count(*) FROM pg_prepared_statements), (SELECT count(*) FROM pg_stat_ssl WHERE pid = pg_backend_pid())
> 0|0

-- ADBC: knows a type by the function that receives it
SELECT typreceive::text FROM pg_catalog.pg_type WHERE oid IN (23, 1082, 1184, 1700) ORDER BY oid
> int4recv
> date_recv
> timestamptz_recv
> numeric_recv

-- Spreadsheet add-ins: whole rows as arguments
SELECT information_schema._pg_numeric_precision(information_schema._pg_truetypid(a.*, t.*), information_schema._pg_truetypmod(a.*, t.*)),
  information_schema._pg_datetime_precision(1114, -1), pg_typeof(a.attnum)
FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid WHERE a.attrelid = 'pg_class'::regclass AND a.attname = 'relnatts'
> 16|6|smallint

-- Lists of types by name, and a function with its arguments
SELECT typname FROM pg_type WHERE oid = ANY ('{bool,int,_text}'::regtype[]) AND typinput <> 'array_in(cstring,oid,integer)'::regprocedure ORDER BY 1
> bool
> int4
