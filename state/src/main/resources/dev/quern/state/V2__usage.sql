-- What each view, measure and materialization cost and saved, by day in UTC and by purpose.
CREATE TABLE usage_totals (
  epoch_day BIGINT NOT NULL,
  kind TEXT NOT NULL,
  view_name TEXT NOT NULL,
  name TEXT NOT NULL,
  purpose TEXT NOT NULL,
  queries BIGINT NOT NULL,
  routed BIGINT NOT NULL,
  cached BIGINT NOT NULL,
  duration BIGINT NOT NULL,
  engine_time BIGINT NOT NULL DEFAULT 0,
  cpu_time BIGINT NOT NULL DEFAULT 0,
  bytes_scanned BIGINT NOT NULL DEFAULT 0,
  saving BIGINT NOT NULL DEFAULT 0,
  cache_saving BIGINT NOT NULL DEFAULT 0,
  PRIMARY KEY (epoch_day, kind, view_name, name, purpose)
);

-- The latest queries and full builds that read a view's source, which savings are measured against.
CREATE TABLE base_runs (
  view_name TEXT NOT NULL,
  kind TEXT NOT NULL,
  id BIGINT NOT NULL,
  duration BIGINT NOT NULL,
  -- 0 until the source's size is known.
  source_rows BIGINT NOT NULL,
  PRIMARY KEY (view_name, kind, id)
);

CREATE TABLE source_sizes (
  view_name TEXT PRIMARY KEY,
  row_count BIGINT NOT NULL
);

-- Counts and times carry over from the history, which knows nothing of costs.
INSERT INTO usage_totals (epoch_day, kind, view_name, name, purpose, queries, routed, cached, duration)
SELECT q.started_at / 86400000, a.kind, a.view_name, a.name, 'QUERY', count(DISTINCT q.id),
  count(DISTINCT q.id) FILTER (WHERE a.materialization IS NOT NULL),
  count(DISTINCT q.id) FILTER (WHERE q.cached), sum(a.duration)
FROM (
  SELECT query_id, 'VIEW' AS kind, view_name, view_name AS name, materialization, duration
  FROM query_routes
  UNION ALL
  SELECT query_id, 'MATERIALIZATION', view_name, materialization, materialization, duration
  FROM query_routes WHERE materialization IS NOT NULL
  UNION ALL
  SELECT r.query_id, 'MEASURE', r.view_name, m.measure, r.materialization, m.duration
  FROM query_routes r JOIN query_measures m ON m.query_id = r.query_id AND m.part = r.part) a
JOIN queries q ON q.id = a.query_id
WHERE q.error IS NULL
GROUP BY 1, 2, 3, 4;

-- A view whose queries are all routed by now would otherwise have nothing to be measured against.
INSERT INTO base_runs
SELECT view_name, kind, 51 - age, duration, source_rows
FROM (
  SELECT r.view_name, 'QUERY' AS kind, r.duration, 0 AS source_rows,
    row_number() OVER (PARTITION BY r.view_name ORDER BY q.id DESC, r.part) AS age
  FROM query_routes r JOIN queries q ON q.id = r.query_id
  WHERE r.kind = 'BASE' AND r.shape IS NOT NULL AND q.error IS NULL AND NOT q.cached
  UNION ALL
  SELECT view_name, 'BUILD', duration, source_rows_read,
    row_number() OVER (PARTITION BY view_name ORDER BY id DESC)
  FROM refresh_runs WHERE strategy = 'FULL' AND failure IS NULL AND source_rows_read > 0) runs
WHERE age <= 50;

INSERT INTO source_sizes
SELECT view_name, source_rows FROM base_runs WHERE kind = 'BUILD' AND id = 50;
