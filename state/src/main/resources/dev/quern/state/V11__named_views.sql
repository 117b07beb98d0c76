-- The view that the statement named, where the route is over one of its parts.
ALTER TABLE query_routes ADD COLUMN named_view TEXT;
ALTER TABLE query_routes ADD COLUMN named_version TEXT;
