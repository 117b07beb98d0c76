-- Running totals for each shape, which outlive the queries that a busy server soon pushes out.
CREATE TABLE demand (
  view_name TEXT NOT NULL,
  shape TEXT NOT NULL,
  spec TEXT NOT NULL,
  queries BIGINT NOT NULL,
  -- Counts that fade at two speeds, as they stood at seen_at.
  lasting DOUBLE PRECISION NOT NULL,
  recent DOUBLE PRECISION NOT NULL,
  seen_at BIGINT NOT NULL,
  served_by TEXT,
  base_duration BIGINT,
  PRIMARY KEY (view_name, shape)
);

CREATE INDEX demand_by_age ON demand (seen_at);

INSERT INTO demand
SELECT lower(r.view_name), r.shape, shapes.spec, count(DISTINCT q.id), count(DISTINCT q.id), 0,
  max(q.started_at), max(r.materialization),
  min(r.duration) FILTER (WHERE r.kind = 'BASE' AND NOT q.cached)
FROM query_routes r JOIN queries q ON q.id = r.query_id JOIN shapes ON shapes.id = r.shape
WHERE q.error IS NULL
GROUP BY lower(r.view_name), r.shape, shapes.spec;
