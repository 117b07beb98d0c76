-- What watch-sql printed when capture logged whole rows.
CREATE SCHEMA IF NOT EXISTS quern_watch;

-- A table's version is the sum of its weights, which every commit raises, in whatever order.
CREATE TABLE IF NOT EXISTS quern_watch.commits (source oid NOT NULL, weight numeric NOT NULL);
-- These lock the log, so they are left out when the script is run again.
DO $$
BEGIN
  IF to_regclass('quern_watch.commits_source') IS NULL THEN
    CREATE INDEX commits_source ON quern_watch.commits (source);
    ALTER TABLE quern_watch.commits REPLICA IDENTITY FULL;
  END IF;
END $$;
GRANT USAGE ON SCHEMA quern_watch TO PUBLIC;
GRANT SELECT ON quern_watch.commits TO PUBLIC;

CREATE OR REPLACE FUNCTION quern_watch.note_commit() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  xact text := pg_current_xact_id()::text;
  noted text := 'quern_watch.noted_' || TG_RELID;
BEGIN
  IF current_setting(noted, true) = xact THEN
    RETURN NULL;
  END IF;
  PERFORM set_config(noted, xact, true);
  INSERT INTO quern_watch.commits VALUES (TG_RELID, extract(epoch FROM clock_timestamp()));
  -- Now and then fold the rows into one. Skipping locked rows means that no writer waits.
  IF hashtext(xact) % 64 = 0 AND current_setting('transaction_isolation') = 'read committed' THEN
    WITH folded AS (
      DELETE FROM quern_watch.commits
      WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM quern_watch.commits WHERE source = TG_RELID FOR UPDATE SKIP LOCKED))
      RETURNING weight)
    INSERT INTO quern_watch.commits SELECT TG_RELID, sum(weight) FROM folded HAVING count(*) > 0;
  END IF;
  RETURN NULL;
END $$;
REVOKE ALL ON FUNCTION quern_watch.note_commit() FROM PUBLIC;

-- Rows can be written through a table's partitions and its parents, so those get the trigger too.
CREATE OR REPLACE PROCEDURE quern_watch.watch(watched regclass)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  member regclass;
BEGIN
  FOR member IN
    WITH RECURSIVE below (id) AS (
      SELECT watched::oid UNION SELECT inhrelid FROM pg_inherits JOIN below ON inhparent = id),
    family (id) AS (
      SELECT id FROM below UNION SELECT inhparent FROM pg_inherits JOIN family ON inhrelid = id)
    SELECT id FROM family ORDER BY id
  LOOP
    IF NOT EXISTS (SELECT FROM pg_trigger WHERE tgrelid = member AND tgname = 'quern_watch') THEN
      EXECUTE format('CREATE TRIGGER quern_watch BEFORE INSERT OR UPDATE OR DELETE OR TRUNCATE ON %s'
        ' FOR EACH STATEMENT EXECUTE FUNCTION quern_watch.note_commit()', member);
    END IF;
    EXECUTE format('ALTER TABLE ONLY %s ENABLE ALWAYS TRIGGER quern_watch', member);
    INSERT INTO quern_watch.commits VALUES (member, extract(epoch FROM clock_timestamp()));
  END LOOP;
END $$;
-- A row as text, with sign 1 if it was added and -1 if it was removed. Sign 0 says that entries up
-- to this transaction were pruned.
CREATE TABLE IF NOT EXISTS quern_watch.changes (
  source oid NOT NULL,
  xact xid8 NOT NULL,
  written timestamptz,
  descendants bigint,
  sign smallint NOT NULL,
  contents text COLLATE "C");
CREATE TABLE IF NOT EXISTS quern_watch.retention AS SELECT interval '3 days' AS keep;

-- These lock the log, so they are left out when the script is run again.
DO $$
BEGIN
  IF to_regclass('quern_watch.changes_since') IS NULL THEN
    CREATE INDEX changes_since ON quern_watch.changes (source, xact);
    ALTER TABLE quern_watch.changes REPLICA IDENTITY FULL, ENABLE ROW LEVEL SECURITY;
    ALTER TABLE quern_watch.retention REPLICA IDENTITY FULL;
    CREATE FUNCTION quern_watch.may_read(member oid) RETURNS boolean LANGUAGE sql STABLE AS $f$
      SELECT pg_catalog.has_table_privilege(coalesce(pg_catalog.pg_partition_root(member), member), 'SELECT')
        AND NOT pg_catalog.row_security_active(coalesce(pg_catalog.pg_partition_root(member), member)) $f$;
    CREATE POLICY readers_of_the_source ON quern_watch.changes FOR SELECT
      USING (quern_watch.may_read(source));
  END IF;
END $$;
GRANT SELECT ON quern_watch.changes TO PUBLIC;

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
  cutoff timestamptz := clock_timestamp() - (SELECT max(keep) FROM quern_watch.retention);
BEGIN
  IF (SELECT written FROM quern_watch.changes WHERE source = member AND sign <> 0 ORDER BY xact LIMIT 1)
      < cutoff THEN
    WITH pruned AS (
      DELETE FROM quern_watch.changes
      WHERE ctid = ANY (ARRAY(
          SELECT ctid FROM quern_watch.changes WHERE source = member
          ORDER BY xact LIMIT at_most FOR UPDATE SKIP LOCKED))
        AND (sign = 0 OR written < cutoff)
      RETURNING xact)
    INSERT INTO quern_watch.changes (source, xact, sign)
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
BEGIN
  IF TG_OP <> 'INSERT' THEN
    INSERT INTO quern_watch.changes
    SELECT TG_RELID, xact, written, descendants, -1, ROW(old_rows.*)::text FROM old_rows;
  END IF;
  IF TG_OP <> 'DELETE' THEN
    INSERT INTO quern_watch.changes
    SELECT TG_RELID, xact, written, descendants, 1, ROW(new_rows.*)::text FROM new_rows;
  END IF;
  GET DIAGNOSTICS noted = ROW_COUNT;
  -- At a stricter level, reading the log could fail the writer's transaction.
  IF current_setting('transaction_isolation') = 'read committed' THEN
    PERFORM quern_watch.prune(TG_RELID, 4 * noted + 100);
  END IF;
  RETURN NULL;
END $$;
REVOKE ALL ON FUNCTION quern_watch.note_rows() FROM PUBLIC;

-- The rows that were, on balance, added (side 1) or removed (side -1) by the transactions that the
-- caller sees and the snapshot did not.
CREATE OR REPLACE FUNCTION quern_watch.net_rows(members oid[], since pg_snapshot, side integer)
RETURNS SETOF text LANGUAGE plpgsql STABLE PARALLEL RESTRICTED ROWS 1
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan AS $$
BEGIN
  IF EXISTS (SELECT FROM unnest(members) member WHERE quern_watch.may_read(member) IS NOT TRUE) THEN
    RAISE insufficient_privilege USING MESSAGE = 'permission denied for the changes of ' || members[1]::regclass;
  END IF;
  RETURN QUERY
    SELECT contents
    FROM (SELECT contents, side * sum(sign) AS times FROM quern_watch.changes
          WHERE source = ANY (members) AND xact >= pg_snapshot_xmin(since)
            AND NOT pg_visible_in_snapshot(xact, since)
          GROUP BY contents) net,
      LATERAL (SELECT generate_series(1, times)) copies
    WHERE times > 0;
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
