-- ~ matches a part, and LIKE escapes with a backslash
SELECT relname ~ 'oa', relname ~* 'OA', relname !~ 'x', 'a_b' LIKE 'a\_b', 'axb' NOT LIKE 'a\_b', relname SIMILAR TO '(lo|x)%', relname ~~ ANY ('{x,l%}')
FROM pg_class WHERE relname = 'loans'
> t|t|t|t|t|t|t

-- Columns are named as PostgreSQL names them
SELECT 1 + 1, 'a', NULL, 1::int2, 'b'::name::text, oid::int8, CASE WHEN true THEN 1 END, (SELECT max(amname) FROM pg_am), ARRAY[1], count(*), 'r'::"char"
FROM pg_am GROUP BY oid
: ?column? int4, ?column? text, ?column? text, int2 int2, text text, oid int8, case int4, max name, array _int4, count int8, char char
> 2|a||1|b|2|1|heap|{1}|1|r

-- References convert both ways
SELECT 'public.loans'::regclass, 'pg_class'::regclass::oid, 1259::regclass::text, 'int'::regtype, 11::regnamespace, to_regclass('nothing'), 0::regproc
> loans|1259|pg_class|integer|pg_catalog||-

-- Names of types are looked up from columns
SELECT udt_name::regtype::oid, data_type::regtype::oid FROM information_schema.columns WHERE column_name = 'copies'
> 20|20

-- Look-ups work in the condition of an outer join
SELECT v.viewname, d.description FROM pg_views v
LEFT JOIN pg_description d ON d.objoid = quote_ident(v.viewname)::regclass AND d.objsubid = 0 ORDER BY 1
> Shelf Stock|
> loans|Books lent

-- A function's argument is not confused with what the function reads
SELECT col_description(objoid, objsubid) FROM pg_description WHERE description LIKE 'Where%'
> Where it's kept

-- Functions give rows
SELECT u.*, e.n, k FROM pg_am, unnest('{a,"b c"}'::text[]) WITH ORDINALITY AS u(v, at), information_schema._pg_expandarray(ARRAY[5]) e,
  LATERAL generate_series(2, oid) k ORDER BY 2
> a|1|1|2
> b c|2|1|2

-- Nulls sort high, and whole numbers divide whole
SELECT x / 2, x / 2.0 FROM pg_am, (VALUES (3), (NULL)) AS t(x) ORDER BY x DESC OFFSET 0 ROWS FETCH FIRST 2 ROWS ONLY
> |
> 1|1.5

-- Keywords separate arguments
SELECT trim(trailing 'p' from amname), substring(amname from 2 for 2), substring(amname from 'h(.)'), position('a' in amname),
  amname IS DISTINCT FROM 'x', extract(year from date '2024-01-01') FROM pg_am
> hea|ea|e|3|t|2024

-- Common tables recurse, and queries stand in parentheses
WITH RECURSIVE n(i) AS (SELECT 1 FROM pg_am UNION ALL SELECT i + 1 FROM n WHERE i < 3)
SELECT sum(i) FILTER (WHERE i > 1), ((SELECT 1) + 1), row_number() OVER (ORDER BY 1) FROM ((SELECT i FROM n) UNION (SELECT 9)) AS u
> 14|2|1

-- Lists keep their text, and times are in the connection's zone
SELECT dimensions, measures, as_of, as_of::date, as_of < now() - interval '1 day' FROM quern.materializations
: dimensions _text, measures _text, as_of timestamptz, as_of date, ?column? bool
> {"a \"b\", 'c' [d] \\","NULL",""}|{}|2024-01-01 20:00:00+00|2024-01-02|t

-- Texts and lists are joined, also in groups
SELECT amname || '.' || oid, count(*) || ' rows', concat(NULL, 1), NULL || 'a', ARRAY[1] || 2, max(oid::regclass || '!'), regexp_replace('aa', 'a', 'b', 'g')
FROM pg_am GROUP BY amname || '.' || oid
> heap.2|1 rows|1||{1,2}|2!|bb

-- Settings
SELECT current_setting(name), current_setting('no.such', true), pg_backend_pid() FROM pg_settings WHERE name = 'DateStyle'
> ISO, MDY||7

-- Time zones
SELECT utc_offset FROM pg_timezone_names WHERE name = 'Asia/Tokyo'
> 09:00:00

-- Columns have their kind
SELECT column_name, kind, comment FROM quern.quern.columns WHERE view_name = 'loans' AND position > 1
> day|dimension|
> fees|measure|In euros

-- A ping
SELECT 1 AS one
: one int4
> 1

-- A comparison binds after a pattern, and a qualified operator takes ANY
SELECT true = amname LIKE 'h%', oid OPERATOR(pg_catalog.=) ANY (ARRAY[2, 3]), amname NOT LIKE ALL (ARRAY['x%']), 6 & 3, $$it's$$, U&'\0041'
FROM pg_am
> t|t|t|2|it's|A

-- A join has a join on its right, and a statement may end in semicolons
SELECT count(*) FROM pg_am a JOIN pg_am b JOIN pg_am c ON b.oid = c.oid ON a.oid = b.oid;
> 1

-- IS DISTINCT FROM binds after a comparison, and a comparison after a pattern with ANY
SELECT true IS DISTINCT FROM 1 = 2, NULL IS DISTINCT FROM true = NULL, true IS DISTINCT FROM 1 = ANY (ARRAY[1]), true = 'a' LIKE ANY (ARRAY['a'])
FROM pg_am
> t|f|f|t
