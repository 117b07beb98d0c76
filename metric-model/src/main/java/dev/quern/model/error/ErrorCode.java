package dev.quern.model.error;

/** Why a request failed. The names are part of the API. */
public enum ErrorCode {
  SYNTAX_ERROR(Blame.CALLER),
  UNKNOWN_VIEW(Blame.CALLER),
  UNKNOWN_MATERIALIZATION(Blame.CALLER),
  UNKNOWN_COLUMN(Blame.CALLER),
  UNKNOWN_FUNCTION(Blame.CALLER),
  TYPE_MISMATCH(Blame.CALLER),
  INVALID_VALUE(Blame.CALLER),
  INVALID_MEASURE_USE(Blame.CALLER),
  INVALID_QUERY(Blame.CALLER),
  INVALID_REQUEST(Blame.CALLER),
  UNSUPPORTED(Blame.CALLER),
  READ_ONLY(Blame.CALLER),
  LIMIT_EXCEEDED(Blame.CALLER),
  CANCELLED(Blame.CALLER),
  UNAUTHENTICATED(Blame.CALLER),
  FORBIDDEN(Blame.CALLER),
  /** Too many sign-ins have failed. */
  TOO_MANY_ATTEMPTS(Blame.CALLER),
  INVALID_DEFINITION(Blame.DEFINITION),
  UNKNOWN_TABLE(Blame.DEFINITION),
  UNREADABLE_SOURCE(Blame.DEFINITION),
  /** The engine could not compute a value: a failed cast or an overflow. */
  INVALID_DATA(Blame.DEFINITION),
  JOIN_FANS_OUT(Blame.DEFINITION),
  /** A source changed while it was being read; reading it again may succeed. */
  SOURCE_CHANGED(Blame.WAREHOUSE),
  WAREHOUSE_UNAVAILABLE(Blame.WAREHOUSE),
  /** The warehouse is up, but does not let Quern's login do what it must. */
  MISSING_PRIVILEGE(Blame.WAREHOUSE),
  /** The state database is down, or no server leads. Queries do not need either. */
  STATE_UNAVAILABLE(Blame.WAREHOUSE),
  /** The work does not fit into the memory that it may use. */
  OUT_OF_MEMORY(Blame.WAREHOUSE),
  /** The disk is full, or Quern's own files cannot be written. */
  STORAGE_FAILURE(Blame.WAREHOUSE),
  TIMEOUT(Blame.WAREHOUSE),
  /** The server is at its limit of running and queued queries. */
  OVERLOADED(Blame.LOAD),
  /** One viewer is at their limit of running and queued queries. */
  TOO_MANY_QUERIES(Blame.LOAD),
  SHUTTING_DOWN(Blame.LOAD),

  INTERNAL(Blame.SERVER);

  /** Who can fix an error, which decides its status code. */
  public enum Blame {
    CALLER,
    DEFINITION,
    WAREHOUSE,
    /** Nobody is at fault: the same request can succeed later, or on another server. */
    LOAD,
    SERVER
  }

  private final Blame blame;

  ErrorCode(Blame blame) {
    this.blame = blame;
  }

  public Blame blame() {
    return blame;
  }
}
