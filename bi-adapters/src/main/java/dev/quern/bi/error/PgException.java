package dev.quern.bi.error;

import static java.util.Objects.requireNonNull;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.Position;
import dev.quern.model.error.QuernException;
import dev.quern.sql.Language;
import dev.quern.sql.SqlText;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A failure to report to a client. */
public final class PgException extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final System.Logger LOG = System.getLogger(PgException.class.getName());

  private final SqlState state;
  private final int position;
  private final @Nullable String detail;

  public PgException(SqlState state, String message) {
    this(state, message, 0);
  }

  public PgException(SqlState state, String message, int position) {
    this(state, message, position, null);
  }

  private PgException(SqlState state, String message, int position, @Nullable String detail) {
    super(message);
    this.detail = detail;
    this.state = state;
    this.position = position;
  }

  /** Converts a failure that belongs to no statement. An unexpected one is logged but not shown. */
  public static PgException of(RuntimeException failure) {
    return of(failure, SqlText.of("", Language.QUERY));
  }

  /**
   * Converts a statement's failure, and counts its position from the start of the client's text.
   */
  public static PgException of(RuntimeException failure, SqlText statement) {
    if (failure instanceof PgException known) {
      return known;
    }
    if (failure instanceof QuernException known) {
      int position =
          known
              .position()
              .map(place -> statement.offset() + offset(place, statement.text()))
              .orElse(0);
      return new PgException(SqlState.of(known), known.getMessage(), position, detail(known));
    }
    LOG.log(System.Logger.Level.ERROR, "A statement failed unexpectedly", failure);
    return new PgException(
        SqlState.INTERNAL_ERROR, "internal error; the server's log has the cause");
  }

  /** Returns this error of a statement as the HTTP API reports it. */
  public QuernException toQuernException(String sql) {
    var failure = new QuernException(state.errorCode(), getMessage(), this);
    if (position == 0) {
      return failure;
    }
    String before = sql.substring(0, sql.offsetByCodePoints(0, position - 1));
    int line = (int) before.chars().filter(character -> character == '\n').count() + 1;
    int column = before.codePointCount(before.lastIndexOf('\n') + 1, before.length()) + 1;
    return failure.at(new Position(line, column));
  }

  public SqlState state() {
    return state;
  }

  /** Returns the position in characters, counted from 1, or 0 if the error has none. */
  public int position() {
    return position;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }

  public Optional<String> detail() {
    return Optional.ofNullable(detail);
  }

  /**
   * Drivers show the detail with the message, so it has the query id only where an operator may
   * have to look.
   */
  private static @Nullable String detail(QuernException failure) {
    return failure.code().blame() == ErrorCode.Blame.CALLER
        ? null
        : failure.queryId().map(id -> "Query id: " + id).orElse(null);
  }

  private static int offset(Position place, String sql) {
    int lineStart = 0;
    for (int line = 1; line < place.line(); line++) {
      lineStart = sql.indexOf('\n', lineStart) + 1;
    }
    return sql.codePointCount(0, lineStart) + place.column();
  }
}
