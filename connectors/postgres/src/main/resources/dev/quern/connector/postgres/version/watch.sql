CREATE SCHEMA IF NOT EXISTS quern_watch;

-- Every table here is unlogged, since a publication of all tables or of the schema takes any other.
-- A table's version is the sum of its weights, which every commit raises, in whatever order.
CREATE UNLOGGED TABLE IF NOT EXISTS quern_watch.commits (source oid NOT NULL, weight numeric NOT NULL);
-- These lock the log, so they are left out when the script is run again.
DO $$
DECLARE
  watched regclass;
BEGIN
  IF NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = 'quern_watch.commits'::regclass AND attname = 'since') THEN
    -- A writer must not meet the logs of one release with the triggers of another.
    FOR watched IN SELECT tgrelid FROM pg_trigger WHERE tgname = 'quern_watch' ORDER BY tgrelid LOOP
      EXECUTE format('LOCK TABLE ONLY %s IN SHARE ROW EXCLUSIVE MODE', watched);
    END LOOP;
    ALTER TABLE quern_watch.commits SET UNLOGGED;
    -- The earliest "since" moves if a crash empties the logs. "bypasses" counts uncaptured commits.
    ALTER TABLE quern_watch.commits
      ADD since timestamptz NOT NULL DEFAULT clock_timestamp(), ADD bypasses bigint NOT NULL DEFAULT 0;
    CREATE INDEX IF NOT EXISTS commits_source ON quern_watch.commits (source);
  END IF;
END $$;
GRANT USAGE ON SCHEMA quern_watch TO PUBLIC;
GRANT SELECT ON quern_watch.commits TO PUBLIC;

CREATE OR REPLACE FUNCTION quern_watch.note_commit() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  xact text := pg_current_xact_id()::text;
  noted text := 'quern_watch.noted_' || TG_LEVEL || TG_RELID;
BEGIN
  IF current_setting(noted, true) = xact THEN
    RETURN NULL;
  END IF;
  PERFORM set_config(noted, xact, true);
  INSERT INTO quern_watch.commits (source, weight, bypasses)
  VALUES (TG_RELID, extract(epoch FROM clock_timestamp()), (TG_LEVEL = 'ROW')::int);
  -- Now and then fold the rows into one. Skipping locked rows means that no writer waits.
  IF hashtext(xact) % 64 = 0 AND current_setting('transaction_isolation') = 'read committed' THEN
    WITH folded AS (
      DELETE FROM quern_watch.commits
      WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM quern_watch.commits WHERE source = TG_RELID FOR UPDATE SKIP LOCKED))
      RETURNING weight, since, bypasses)
    INSERT INTO quern_watch.commits
    SELECT TG_RELID, sum(weight), min(since), sum(bypasses) FROM folded HAVING count(*) > 0;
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
    -- A worker that applies replicated rows runs no statement, so it fires only row triggers.
    IF (SELECT relkind FROM pg_class WHERE oid = member) = 'r' THEN
      IF NOT EXISTS (SELECT FROM pg_trigger WHERE tgrelid = member AND tgname = 'quern_watch_replica') THEN
        EXECUTE format('CREATE TRIGGER quern_watch_replica AFTER INSERT OR UPDATE OR DELETE ON %s'
          ' FOR EACH ROW WHEN (current_query() IS NULL) EXECUTE FUNCTION quern_watch.note_commit()', member);
      END IF;
      EXECUTE format('ALTER TABLE ONLY %s ENABLE REPLICA TRIGGER quern_watch_replica', member);
    END IF;
    INSERT INTO quern_watch.commits VALUES (member, extract(epoch FROM clock_timestamp()));
  END LOOP;
END $$;
