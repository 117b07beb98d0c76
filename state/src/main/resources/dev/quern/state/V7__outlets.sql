-- The names that rollups may have been published under. A row is written before the warehouse is
-- touched, so that what a crash leaves behind can still be removed.
CREATE TABLE outlets (
  name TEXT PRIMARY KEY,
  view_name TEXT NOT NULL
);
