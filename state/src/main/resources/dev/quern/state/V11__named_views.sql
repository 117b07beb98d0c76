-- The view that the statement named, where the route is over one of its parts.
ALTER TABLE query_routes ADD COLUMN named_view TEXT;
ALTER TABLE query_routes ADD COLUMN named_version TEXT;

-- The views of an event after its first, which audit_events holds itself.
CREATE TABLE audit_event_views (
  event_id BIGINT NOT NULL REFERENCES audit_events ON DELETE CASCADE,
  part INTEGER NOT NULL,
  view_name TEXT NOT NULL,
  view_version TEXT,
  PRIMARY KEY (event_id, part)
);
