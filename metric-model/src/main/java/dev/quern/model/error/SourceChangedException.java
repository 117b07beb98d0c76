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

  /** Takes no position: the statement is not at fault, and a plain copy would not be retried. */
  @Override
  public QuernException at(Position place) {
    return this;
  }
}
