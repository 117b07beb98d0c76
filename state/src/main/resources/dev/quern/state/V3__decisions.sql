-- Instants are milliseconds since 1970, durations microseconds.

CREATE TABLE pins (
  view_name TEXT NOT NULL,
  name TEXT NOT NULL,
  PRIMARY KEY (view_name, name)
);

CREATE TABLE vetoes (
  view_name TEXT NOT NULL,
  name TEXT NOT NULL,
  spec TEXT NOT NULL,
  started_at BIGINT NOT NULL,
  -- Set for the cool-down of a dropped rollup.
  ends_at BIGINT,
  PRIMARY KEY (view_name, name)
);

CREATE TABLE decisions (
  id BIGINT PRIMARY KEY,
  decided_at BIGINT NOT NULL,
  action TEXT NOT NULL,
  view_name TEXT NOT NULL,
  name TEXT NOT NULL,
  spec TEXT,
  -- Lists of names, each URL-encoded and followed by a comma.
  dimensions TEXT NOT NULL,
  measures TEXT NOT NULL,
  row_count BIGINT NOT NULL,
  byte_count BIGINT NOT NULL,
  reason TEXT NOT NULL,
  yaml TEXT NOT NULL,
  queries_served BIGINT NOT NULL,
  shapes_served INTEGER NOT NULL,
  saving_per_day BIGINT NOT NULL,
  refresh_per_day BIGINT NOT NULL,
  build_time BIGINT NOT NULL,
  -- True while the rollup that it created exists, or the advisor repeats the recommendation or flag.
  standing BOOLEAN NOT NULL,
  -- What the rollup had served and saved when it went.
  actual_queries BIGINT,
  actual_saving BIGINT,
  actual_net_saving BIGINT
);

CREATE INDEX decisions_by_name ON decisions (name, id);
CREATE INDEX decisions_by_standing ON decisions (standing);
