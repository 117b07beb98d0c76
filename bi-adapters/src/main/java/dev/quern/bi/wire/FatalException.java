package dev.quern.bi.wire;

import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;

/** A failure that ends its connection. */
final class FatalException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  final PgException reason;

  FatalException(SqlState state, String message) {
    super(message);
    this.reason = new PgException(state, message);
  }
}
