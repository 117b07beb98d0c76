-- The needed columns of a row, as texts by name, with sign 1 if it was added and -1 if it was
-- removed. Sign 0 says that entries up to this transaction were pruned.
CREATE UNLOGGED TABLE IF NOT EXISTS quern_watch.change_log (
  source oid NOT NULL,
  xact xid8 NOT NULL,
  written timestamptz,
  descendants bigint,
  sign smallint NOT NULL,
  contents jsonb);

-- Each refresh names the columns that it reads. No other is logged.
CREATE UNLOGGED TABLE IF NOT EXISTS quern_watch.column_requests (
  source regclass,
  column_name name,
  requested timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (source, column_name));

CREATE OR REPLACE FUNCTION quern_watch.may_read(member oid) RETURNS boolean LANGUAGE sql STABLE AS $$
  SELECT pg_catalog.has_table_privilege(coalesce(pg_catalog.pg_partition_root(member), member), 'SELECT')
    AND NOT pg_catalog.row_security_active(coalesce(pg_catalog.pg_partition_root(member), member)) $$;

-- The setting is kept as a function: a table would be published, or else emptied by a crash.
CREATE OR REPLACE PROCEDURE quern_watch.keep_for(keep interval)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET IntervalStyle = 'iso_8601' AS $$
BEGIN
  EXECUTE format('CREATE OR REPLACE FUNCTION quern_watch.keep() RETURNS interval LANGUAGE sql STABLE AS %L',
    format('SELECT %L::interval', keep));
END $$;

CREATE OR REPLACE FUNCTION quern_watch.note_retention() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  CALL quern_watch.keep_for(NEW.keep);
  RETURN NEW;
END $$;

-- Tells sets of partitions apart: one may come, be written through its parent, and go again.
CREATE OR REPLACE FUNCTION quern_watch.descendants(member oid) RETURNS bigint
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN (
    WITH RECURSIVE below (id) AS (
      SELECT inhrelid FROM pg_inherits WHERE inhparent = member
      UNION SELECT inhrelid FROM pg_inherits JOIN below ON inhparent = id)
    SELECT sum(hashoid(id)) FROM below);
END $$;

-- Skipping locked entries means that no writer waits.
CREATE OR REPLACE FUNCTION quern_watch.prune(member oid, at_most bigint DEFAULT NULL) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off AS $$
DECLARE
  cutoff timestamptz := clock_timestamp() - quern_watch.keep();
BEGIN
  IF (SELECT written FROM quern_watch.change_log WHERE source = member AND sign <> 0 ORDER BY xact LIMIT 1)
      < cutoff THEN
    WITH pruned AS (
      DELETE FROM quern_watch.change_log
      WHERE ctid = ANY (ARRAY(
          SELECT ctid FROM quern_watch.change_log WHERE source = member
          ORDER BY xact LIMIT at_most FOR UPDATE SKIP LOCKED))
        AND (sign = 0 OR written < cutoff)
      RETURNING xact)
    INSERT INTO quern_watch.change_log (source, xact, sign)
    SELECT member, xact, 0 FROM pruned ORDER BY xact DESC LIMIT 1;
  END IF;
END $$;

-- The settings give a row the same exact text, whoever writes it.
CREATE OR REPLACE FUNCTION quern_watch.note_rows() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET DateStyle = 'ISO' SET IntervalStyle = 'iso_8601' SET TimeZone = 'UTC' SET extra_float_digits = 3
SET bytea_output = 'hex' SET lc_monetary FROM CURRENT AS $$
#variable_conflict use_variable
DECLARE
  xact xid8 := pg_current_xact_id();
  written timestamptz := clock_timestamp();
  descendants bigint := quern_watch.descendants(TG_RELID);
  noted bigint;
  note text;
  names text[];
BEGIN
  -- Unlike a cast, concat runs no function that the table's owner wrote.
  SELECT format('INSERT INTO quern_watch.change_log SELECT $1, $2, $3, $4, $5, jsonb_object($6, ARRAY[%s]::text[]) FROM ',
      string_agg(format('CASE WHEN num_nulls(r.%1$I) = 0 THEN concat(r.%1$I) END', attname), ', ' ORDER BY attnum)),
    coalesce(array_agg(attname::text ORDER BY attnum), '{}')
  INTO note, names
  FROM pg_attribute
  WHERE attrelid = TG_RELID AND attnum > 0 AND NOT attisdropped
    AND attname IN (SELECT column_name FROM quern_watch.column_requests WHERE source = TG_RELID);
  IF TG_OP <> 'INSERT' THEN
    EXECUTE note || 'old_rows r' USING TG_RELID, xact, written, descendants, -1, names;
  END IF;
  IF TG_OP <> 'DELETE' THEN
    EXECUTE note || 'new_rows r' USING TG_RELID, xact, written, descendants, 1, names;
  END IF;
  GET DIAGNOSTICS noted = ROW_COUNT;
  -- At a stricter level, reading the log could fail the writer's transaction.
  IF current_setting('transaction_isolation') = 'read committed' THEN
    PERFORM quern_watch.prune(TG_RELID, 4 * noted + 100);
  END IF;
  RETURN NULL;
END $$;
REVOKE ALL ON FUNCTION quern_watch.note_rows() FROM PUBLIC;

-- The values of some columns in the rows that were, on balance, added (side 1) or removed (side -1)
-- by the transactions that the caller sees and the snapshot did not.
CREATE OR REPLACE FUNCTION quern_watch.net_values(members oid[], since pg_snapshot, side integer, names text[])
RETURNS SETOF jsonb LANGUAGE plpgsql STABLE PARALLEL RESTRICTED ROWS 1
SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF EXISTS (SELECT FROM unnest(members) member WHERE quern_watch.may_read(member) IS NOT TRUE) THEN
    RAISE insufficient_privilege USING MESSAGE = 'permission denied for the changes of ' || members[1]::regclass;
  END IF;
  RETURN QUERY EXECUTE format('
    SELECT to_jsonb(texts)
    FROM (SELECT ARRAY[%s]::text[] COLLATE "C" AS texts, $3 * sum(sign) AS times FROM quern_watch.changes
          WHERE source = ANY ($1) AND xact >= pg_snapshot_xmin($2) AND NOT pg_visible_in_snapshot(xact, $2)
          GROUP BY 1) net,
      LATERAL (SELECT generate_series(1, times)) copies
    WHERE times > 0',
    (SELECT string_agg(format('contents ->> %L', name), ', ' ORDER BY n) FROM unnest(names) WITH ORDINALITY AS t (name, n)))
  USING members, since, side;
END $$;

CREATE OR REPLACE PROCEDURE quern_watch.capture(captured regclass)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  member regclass;
  event text;
  name text;
BEGIN
  IF EXISTS (SELECT FROM pg_inherits WHERE inhrelid = captured) THEN
    RAISE '% is a partition or a child table; capture its topmost parent', captured;
  END IF;
  CALL quern_watch.watch(captured);
  FOR member IN
    WITH RECURSIVE below (id) AS (
      SELECT captured::oid UNION SELECT inhrelid FROM pg_inherits JOIN below ON inhparent = id)
    SELECT id FROM below ORDER BY id
  LOOP
    FOREACH event IN ARRAY ARRAY['insert', 'update', 'delete'] LOOP
      name := 'quern_capture_' || event;
      IF NOT EXISTS (SELECT FROM pg_trigger WHERE tgrelid = member AND tgname = name) THEN
        EXECUTE format('CREATE TRIGGER %I AFTER %s ON %s REFERENCING %s %s'
          ' FOR EACH STATEMENT EXECUTE FUNCTION quern_watch.note_rows()', name, event, member,
          CASE WHEN event <> 'insert' THEN 'OLD TABLE AS old_rows' END,
          CASE WHEN event <> 'delete' THEN 'NEW TABLE AS new_rows' END);
      END IF;
      EXECUTE format('ALTER TABLE ONLY %s ENABLE ALWAYS TRIGGER %I', member, name);
    END LOOP;
  END LOOP;
END $$;

-- These lock the log, so they are left out when the script is run again.
DO $$
DECLARE
  keep interval := '3 days';
  owner regrole := (SELECT relowner FROM pg_class WHERE oid = 'quern_watch.commits'::regclass);
  command text;
BEGIN
  IF to_regclass('quern_watch.needed_columns') IS NOT NULL THEN
    RETURN;
  END IF;
  -- An earlier release logged whole rows.
  IF to_regclass('quern_watch.changes') IS NOT NULL THEN
    keep := (SELECT max(r.keep) FROM quern_watch.retention r);
    DROP TABLE quern_watch.changes, quern_watch.retention;
    DROP FUNCTION quern_watch.net_rows;
  END IF;
  CREATE INDEX change_log_since ON quern_watch.change_log (source, xact);
  CALL quern_watch.keep_for(keep);
  CREATE VIEW quern_watch.retention AS SELECT quern_watch.keep();
  CREATE TRIGGER keep INSTEAD OF UPDATE ON quern_watch.retention
    FOR EACH ROW EXECUTE FUNCTION quern_watch.note_retention();
  -- Views guard the rows, since pg_dump refuses a table with row-level security.
  CREATE VIEW quern_watch.changes WITH (security_barrier) AS
    SELECT * FROM quern_watch.change_log WHERE quern_watch.may_read(source);
  CREATE VIEW quern_watch.needed_columns WITH (security_barrier) AS
    SELECT * FROM quern_watch.column_requests WHERE quern_watch.may_read(source)
    WITH CHECK OPTION;
  -- Default privileges must not open the logs, and the triggers write them as their first owner.
  FOR command IN
    SELECT format('REVOKE ALL ON %s FROM %s', c.oid::regclass,
      CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
    FROM pg_class c, aclexplode(relacl)
    WHERE relnamespace = 'quern_watch'::regnamespace AND relname <> 'commits' AND grantee <> relowner
    UNION ALL
    SELECT format('ALTER TABLE %s OWNER TO %s', oid::regclass, owner) FROM pg_class
    WHERE relnamespace = 'quern_watch'::regnamespace AND relkind IN ('r', 'v') AND relowner <> owner
    UNION ALL
    SELECT format('ALTER ROUTINE %s OWNER TO %s', oid::regprocedure, owner) FROM pg_proc
    WHERE pronamespace = 'quern_watch'::regnamespace AND proowner <> owner
  LOOP
    EXECUTE command;
  END LOOP;
  GRANT SELECT ON quern_watch.changes TO PUBLIC;
  GRANT SELECT, INSERT, UPDATE, DELETE ON quern_watch.needed_columns TO PUBLIC;
  GRANT EXECUTE ON FUNCTION quern_watch.keep, quern_watch.may_read, quern_watch.descendants,
    quern_watch.net_values TO PUBLIC;
END $$;
