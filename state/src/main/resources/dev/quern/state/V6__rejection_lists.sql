-- A dashboard's queries reject the same materializations for the same reasons, so each list is
-- kept once.
CREATE TABLE rejection_lists (
  id TEXT NOT NULL,
  ordinal INTEGER NOT NULL,
  materialization TEXT NOT NULL,
  code TEXT NOT NULL,
  message TEXT NOT NULL,
  PRIMARY KEY (id, ordinal)
);

ALTER TABLE query_routes ADD COLUMN rejection_list TEXT;

INSERT INTO rejection_lists
SELECT query_id || '/' || part, ordinal, materialization, code, message FROM query_rejections;

UPDATE query_routes SET rejection_list = query_id || '/' || part;

DROP TABLE query_rejections;

CREATE VIEW query_rejections AS
SELECT r.query_id, r.part, l.ordinal, l.materialization, l.code, l.message
FROM query_routes r JOIN rejection_lists l ON l.id = r.rejection_list;

-- query_measures takes no new rows, since usage_totals has their sums. Its old ones expire with
-- their queries.
