package dev.quern.model.error;

/**
 * Something that an operation read changed under it, so its result cannot be trusted. Nothing was
 * published, and starting over may well succeed. A client sees it only if every attempt fails.
 */
public final class SourceChangedException extends QuernException {
  private static final long serialVersionUID = 1L;

  public SourceChangedException(String message) {
    super(ErrorCode.SOURCE_CHANGED, message);
  }

  public SourceChangedException(String message, Throwable cause) {
    super(ErrorCode.SOURCE_CHANGED, message, cause);
  }
}
