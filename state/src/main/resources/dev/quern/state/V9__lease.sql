-- Which of the servers that share this database may refresh and advise.
CREATE TABLE lease (
  only_row INTEGER PRIMARY KEY CHECK (only_row = 1),
  holder TEXT NOT NULL,
  address TEXT NOT NULL,
  -- Grows each time that the lease is taken rather than renewed.
  term BIGINT NOT NULL,
  -- By the database's clock.
  expires_at BIGINT NOT NULL
);
