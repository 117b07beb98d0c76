-- A statement's row in the history is its audit entry too. A refused one has no audit_id: it is
-- entered in audit_events, where answered queries cannot push it out.
ALTER TABLE queries ADD COLUMN audit_id BIGINT;
ALTER TABLE queries ADD COLUMN account TEXT;
ALTER TABLE queries ADD COLUMN protocol TEXT;
ALTER TABLE queries ADD COLUMN address TEXT;
ALTER TABLE queries ADD COLUMN error_code TEXT;
ALTER TABLE query_routes ADD COLUMN view_version TEXT;

UPDATE queries SET audit_id = id, account = user_name;

CREATE INDEX queries_by_audit_id ON queries (audit_id);

CREATE TABLE audit_events (
  audit_id BIGINT PRIMARY KEY,
  kind TEXT NOT NULL,
  -- Its place among all entries of its kind, by which the oldest are found.
  ordinal BIGINT NOT NULL,
  started_at BIGINT NOT NULL,
  account TEXT,
  user_name TEXT,
  protocol TEXT,
  address TEXT,
  action TEXT NOT NULL,
  view_name TEXT,
  view_version TEXT,
  detail TEXT,
  error_code TEXT,
  error TEXT
);

CREATE INDEX audit_events_by_kind ON audit_events (kind, ordinal);

-- Counts for all time. The sum of written is the latest audit_id, so none is ever used again.
CREATE TABLE audit_tallies (
  kind TEXT PRIMARY KEY,
  written BIGINT NOT NULL,
  dropped BIGINT NOT NULL
);

INSERT INTO audit_tallies SELECT 'QUERY', coalesce(max(id), 0), 0 FROM queries;

CREATE TABLE view_versions (
  -- In lower case.
  view_name TEXT NOT NULL,
  view_version TEXT NOT NULL,
  yaml TEXT NOT NULL,
  base_view TEXT,
  base_version TEXT,
  first_served_at BIGINT NOT NULL,
  last_served_at BIGINT NOT NULL,
  serving BOOLEAN NOT NULL,
  PRIMARY KEY (view_name, view_version)
);
