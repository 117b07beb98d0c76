WITH RECURSIVE below (id) AS (
  SELECT :root::oid UNION SELECT inhrelid FROM pg_inherits JOIN below ON inhparent = id),
family (id) AS (
  SELECT id FROM below UNION SELECT inhparent FROM pg_inherits JOIN family ON inhrelid = id)
SELECT
  c.oid::int8 AS oid,
  format('%I.%I', nspname, relname) AS name,
  relkind::text AS kind,
  is_read,
  concat_ws(' ', c.oid, relfilenode, r.xmin,
    -- A crash empties an unlogged table.
    CASE relpersistence WHEN 'u' THEN pg_postmaster_start_time() END,
    (SELECT string_agg(concat_ws(':', attnum, attname, atttypid, atttypmod, enumlabel,
         -- A virtual column's formula is changed without a write.
         (SELECT md5(adbin::text) FROM pg_attrdef WHERE attgenerated = 'v' AND adrelid = c.oid AND adnum = attnum),
         -- What was stored of a real held the digits of its binary value.
         CASE WHEN 'real'::regtype IN (t.oid, typbasetype) THEN 'shortest' END,
         (SELECT oid FROM pg_collation WHERE oid = attcollation AND NOT collisdeterministic)), ','
       ORDER BY attnum, enumsortorder)
     FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
       LEFT JOIN pg_enum ON enumtypid IN (t.oid, typbasetype, typelem)
     WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped),
    -- Labels and fields deeper in a type are changed without a write too.
    (WITH RECURSIVE used (type, depth) AS (
       SELECT atttypid, 0 FROM pg_attribute WHERE attrelid = c.oid AND atttypid >= 16384
       UNION SELECT part, depth + 1 FROM used JOIN pg_type t ON t.oid = type, LATERAL (
         SELECT typbasetype UNION SELECT typelem UNION SELECT rngsubtype FROM pg_range WHERE rngtypid = type
         UNION SELECT atttypid FROM pg_attribute WHERE attrelid = typrelid) parts (part)
       WHERE part >= 16384)
     SELECT string_agg(label, ',' ORDER BY label) FROM used JOIN pg_type t ON t.oid = type, LATERAL (
       SELECT e.oid || enumlabel FROM pg_enum e WHERE enumtypid = type AND depth > 0
       UNION SELECT attnum || attname FROM pg_attribute WHERE attrelid = typrelid) labels (label))) AS definition,
  -- The row versions move if the trigger was off for a while.
  (SELECT min(g.xmin || ' ' || p.xmin)
   FROM pg_trigger g JOIN pg_proc p ON p.oid = tgfoid JOIN pg_namespace w ON w.oid = pronamespace
     JOIN pg_class log ON log.relnamespace = w.oid AND log.relname = 'commits'
   WHERE tgrelid = c.oid AND w.nspname = 'quern_watch' AND proname = 'note_commit'
     AND tgenabled = 'A' AND tgtype & 60 = 60 AND tgqual IS NULL AND tgattr::text = ''
     AND has_schema_privilege(w.oid, 'USAGE') AND has_table_privilege(log.oid, 'SELECT')
     -- A standby cannot read an unlogged log, and any other log outlives a crash that empties the table.
     AND CASE log.relpersistence WHEN 'u' THEN NOT pg_is_in_recovery() ELSE c.relpersistence <> 'u' END
  ) AS trigger,
  -- pg_class is read as of the snapshot, and these functions as of now.
  is_read AND (relfilenode <> 0 AND relfilenode IS DISTINCT FROM pg_relation_filenode(c.oid)
    OR (pg_identify_object('pg_class'::regclass, c.oid, 0)).identity
      IS DISTINCT FROM format('%I.%I', nspname, relname)) AS replaced,
  coalesce(has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT'), false) AS scannable,
  relrowsecurity AS has_policies,
  row_security_active(c.oid) AS is_filtered,
  CASE WHEN is_read THEN coalesce(pg_relation_size(c.oid), 0) ELSE 0 END AS bytes,
  r.ev_action::text AS query_tree,
  -- As for the trigger. The log's file changes if it is truncated.
  (SELECT string_agg(concat_ws(' ', g.xmin, p.xmin, log.relfilenode,
       (SELECT string_agg(xmin::text, ' ' ORDER BY inhseqno) FROM pg_inherits WHERE inhrelid = c.oid)),
     ',' ORDER BY tgtype)
   FROM pg_trigger g JOIN pg_proc p ON p.oid = tgfoid JOIN pg_namespace w ON w.oid = pronamespace
     JOIN pg_class log ON log.relnamespace = w.oid AND log.relkind = 'r' AND log.relname IN ('change_log', 'changes')
   WHERE tgrelid = c.oid AND w.nspname = 'quern_watch' AND proname = 'note_rows'
     AND tgenabled = 'A' AND tgqual IS NULL
     AND EXISTS (SELECT FROM pg_class WHERE relnamespace = w.oid AND relname = 'changes' AND has_table_privilege(oid, 'SELECT'))
   HAVING array_agg(tgtype::int ORDER BY tgtype) = '{4,8,16}') AS capture,
  coalesce(has_table_privilege(coalesce(pg_partition_root(c.oid), c.oid), 'SELECT')
    AND NOT row_security_active(coalesce(pg_partition_root(c.oid), c.oid)), false) AS log_is_readable,
  -- A trigger does not see virtual columns.
  (SELECT CASE WHEN bool_or(attgenerated = 'v') THEN '' ELSE coalesce(string_agg(quote_ident(attname), ',' ORDER BY attnum), '') END
   FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped) AS layout,
  relnatts::int8 AS columns_ever,
  -- Extensions such as pglogical list their tables in their own way, but each takes an origin.
  EXISTS (SELECT FROM pg_subscription_rel WHERE srrelid = c.oid)
    OR EXISTS (SELECT FROM pg_replication_origin WHERE roname !~ '^pg_[0-9_]+$') AS is_replicated,
  -- TimescaleDB moves a chunk's rows into another table as it compresses them.
  nspname = '_timescaledb_internal' OR relkind IN ('r', 'm') AND relam NOT IN
    (SELECT oid FROM pg_am WHERE amhandler = 'heap_tableam_handler'::regproc) AS has_own_storage,
  NOT EXISTS (SELECT FROM pg_class log JOIN pg_namespace w ON w.oid = log.relnamespace
    WHERE w.nspname = 'quern_watch' AND log.relname = 'change_log') AS logs_whole_rows
FROM family JOIN pg_class c ON c.oid = id JOIN pg_namespace n ON n.oid = relnamespace
  LEFT JOIN pg_rewrite r ON ev_class = c.oid AND relkind = 'v' AND ev_type = '1',
  LATERAL (SELECT c.oid IN (SELECT id FROM below) AS is_read) membership
ORDER BY c.oid <> :root, c.oid
