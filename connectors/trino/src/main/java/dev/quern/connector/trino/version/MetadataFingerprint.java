package dev.quern.connector.trino.version;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.warehouse.remote.JdbcRunner;
import java.util.Optional;

/**
 * The value of a metadata query that any commit to a source changes. Unlike a version it never
 * repeats, not even after a rollback, so an equal fingerprint proves that nothing happened in
 * between.
 */
record MetadataFingerprint(String expression, String value) {
  /** Returns empty if the expression reads a table that is missing, or hidden from the user. */
  static Optional<MetadataFingerprint> read(String expression, JdbcRunner statements) {
    try {
      String value = statements.lookUp("SELECT " + expression).get(0).text(0);
      return Optional.of(new MetadataFingerprint(expression, value));
    } catch (QuernException e) {
      if (e.code() == ErrorCode.UNKNOWN_TABLE || e.code() == ErrorCode.MISSING_PRIVILEGE) {
        return Optional.empty();
      }
      throw e;
    }
  }

  boolean isCurrent(JdbcRunner statements) {
    return read(expression, statements).filter(this::equals).isPresent();
  }
}
