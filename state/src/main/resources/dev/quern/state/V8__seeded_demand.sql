-- How many of a shape's queries came from a log, so that seeding it again adds none.
ALTER TABLE demand ADD COLUMN seeded BIGINT NOT NULL DEFAULT 0;
