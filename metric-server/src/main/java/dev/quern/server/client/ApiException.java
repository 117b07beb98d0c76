package dev.quern.server.client;

import dev.quern.model.error.Position;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A server refused a request or could not be reached. The message is fit to show. */
public final class ApiException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final @Nullable Position position;

  ApiException(String message) {
    this(message, null);
  }

  ApiException(String message, @Nullable Position position) {
    super(message);
    this.position = position;
  }

  /** Returns the position of the error in the SQL, if the server gave one. */
  public Optional<Position> position() {
    return Optional.ofNullable(position);
  }
}
