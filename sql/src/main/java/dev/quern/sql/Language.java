package dev.quern.sql;

/** The two dialects, in which one name can mean different things. */
public enum Language {
  /** PostgreSQL's, in which queries are written. */
  QUERY,
  /** Spark's, in which definitions are written. */
  DEFINITION
}
