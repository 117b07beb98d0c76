package dev.quern.model.error;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A failure whose message is fit to show to the user. */
public class QuernException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final ErrorCode code;
  private final @Nullable Position position;
  private final @Nullable String queryId;

  public QuernException(ErrorCode code, String message) {
    this(code, message, null, null, null);
  }

  public QuernException(ErrorCode code, String message, Throwable cause) {
    this(code, message, null, null, cause);
  }

  private QuernException(
      ErrorCode code,
      String message,
      @Nullable Position position,
      @Nullable String queryId,
      @Nullable Throwable cause) {
    super(message, cause);
    this.code = code;
    this.position = position;
    this.queryId = queryId;
  }

  public static QuernException invalidRequest(String message) {
    return new QuernException(ErrorCode.INVALID_REQUEST, message);
  }

  /** Returns this error at a position in the SQL, unless it has one, which is more precise. */
  public QuernException at(Position place) {
    return position == null
        ? new QuernException(code, getMessage(), place, queryId, getCause())
        : this;
  }

  /** Returns this error with the id of the query that it ended. */
  public QuernException inQuery(String id) {
    var copy = new QuernException(code, getMessage(), position, id, getCause());
    copy.setStackTrace(getStackTrace());
    return copy;
  }

  public Optional<String> queryId() {
    return Optional.ofNullable(queryId);
  }

  public ErrorCode code() {
    return code;
  }

  public Optional<Position> position() {
    return Optional.ofNullable(position);
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
