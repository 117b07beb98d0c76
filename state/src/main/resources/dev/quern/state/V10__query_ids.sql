-- What clients know as query_id; here that name means a row of queries. It has no index, which
-- every statement would pay for and few look-ups would use.
ALTER TABLE queries ADD COLUMN statement_id TEXT;
ALTER TABLE audit_events ADD COLUMN statement_id TEXT;
