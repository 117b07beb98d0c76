-- Written for SQLite and PostgreSQL alike. Instants are milliseconds since 1970, durations microseconds.

CREATE TABLE project (
  only_row INTEGER PRIMARY KEY CHECK (only_row = 1),
  id TEXT NOT NULL
);

-- Has its row while background work is paused.
CREATE TABLE pause (
  only_row INTEGER PRIMARY KEY CHECK (only_row = 1)
);

CREATE TABLE materializations (
  view_name TEXT NOT NULL,
  name TEXT NOT NULL,
  revision TEXT NOT NULL,
  origin TEXT NOT NULL,
  spec TEXT NOT NULL,
  fingerprint TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  dormant_since BIGINT,
  hits BIGINT NOT NULL DEFAULT 0,
  -- The published generation: all null until the first build.
  stored_table TEXT,
  row_count BIGINT,
  byte_count BIGINT,
  as_of BIGINT,
  PRIMARY KEY (view_name, name)
);

CREATE TABLE source_marks (
  view_name TEXT NOT NULL,
  name TEXT NOT NULL,
  source_table TEXT NOT NULL,
  version TEXT NOT NULL,
  checkpoint TEXT NOT NULL,
  PRIMARY KEY (view_name, name, source_table),
  FOREIGN KEY (view_name, name) REFERENCES materializations ON DELETE CASCADE
);

CREATE TABLE aid_tables (
  view_name TEXT NOT NULL,
  name TEXT NOT NULL,
  role TEXT NOT NULL,
  stored_table TEXT NOT NULL,
  row_count BIGINT NOT NULL,
  byte_count BIGINT NOT NULL,
  PRIMARY KEY (view_name, name, role),
  FOREIGN KEY (view_name, name) REFERENCES materializations ON DELETE CASCADE
);

CREATE TABLE refresh_runs (
  id BIGINT PRIMARY KEY,
  view_name TEXT NOT NULL,
  materialization TEXT NOT NULL,
  started_at BIGINT NOT NULL,
  strategy TEXT NOT NULL,
  reason TEXT NOT NULL,
  duration BIGINT NOT NULL,
  source_rows_read BIGINT NOT NULL,
  failure_code TEXT,
  failure TEXT,
  -- For the cost model: what was refreshed, and the expected work in source rows, or -1.
  fingerprint TEXT NOT NULL,
  work BIGINT NOT NULL,
  -- Such as DELTA=1200,FULL=90000.
  estimates TEXT NOT NULL
);

CREATE INDEX refresh_runs_by_fingerprint ON refresh_runs (fingerprint, id);

CREATE TABLE compute_spending (
  spent_at BIGINT NOT NULL,
  duration BIGINT NOT NULL
);

CREATE TABLE rollup_sizes (
  subject TEXT PRIMARY KEY,
  amount BIGINT NOT NULL,
  source_rows BIGINT NOT NULL
);

CREATE TABLE queries (
  id BIGINT PRIMARY KEY,
  started_at BIGINT NOT NULL,
  user_name TEXT NOT NULL,
  sql_text TEXT NOT NULL,
  duration BIGINT NOT NULL,
  row_count BIGINT NOT NULL,
  cached BOOLEAN NOT NULL,
  error TEXT
);

CREATE TABLE shapes (
  id TEXT PRIMARY KEY,
  spec TEXT NOT NULL
);

CREATE TABLE query_routes (
  query_id BIGINT NOT NULL REFERENCES queries ON DELETE CASCADE,
  part INTEGER NOT NULL,
  view_name TEXT NOT NULL,
  kind TEXT NOT NULL,
  materialization TEXT,
  as_of BIGINT NOT NULL,
  shape TEXT,
  duration BIGINT NOT NULL,
  PRIMARY KEY (query_id, part)
);

CREATE TABLE query_measures (
  query_id BIGINT NOT NULL,
  part INTEGER NOT NULL,
  measure TEXT NOT NULL,
  duration BIGINT NOT NULL,
  PRIMARY KEY (query_id, part, measure),
  FOREIGN KEY (query_id, part) REFERENCES query_routes ON DELETE CASCADE
);

CREATE TABLE query_rejections (
  query_id BIGINT NOT NULL,
  part INTEGER NOT NULL,
  ordinal INTEGER NOT NULL,
  materialization TEXT NOT NULL,
  code TEXT NOT NULL,
  message TEXT NOT NULL,
  PRIMARY KEY (query_id, part, ordinal),
  FOREIGN KEY (query_id, part) REFERENCES query_routes ON DELETE CASCADE
);
