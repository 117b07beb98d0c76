package dev.quern.connector.trino;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.DataType;
import dev.quern.warehouse.remote.Statements;
import java.util.Optional;

/**
 * The value of a query over metadata, which any commit to a source moves. Unlike a version it never
 * comes back, not even after a rollback, so an equal stamp proves that nothing happened in between.
 */
record Stamp(String expression, String value) {
  /** Empty if a table that the expression reads does not exist, or is hidden from the user. */
  static Optional<Stamp> read(String expression, Statements statements) {
    try {
      String value = statements.lookUp("SELECT " + expression, DataType.TEXT).get(0).text(0);
      return Optional.of(new Stamp(expression, value));
    } catch (QuernException e) {
      if (e.code() == ErrorCode.UNKNOWN_TABLE || e.code() == ErrorCode.MISSING_PRIVILEGE) {
        return Optional.empty();
      }
      throw e;
    }
  }

  boolean holds(Statements statements) {
    return read(expression, statements).filter(this::equals).isPresent();
  }
}
