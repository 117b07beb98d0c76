package dev.quern.model.yaml;

/** Says what a value should have been. It never quotes the value, which may be a secret. */
public final class InvalidValue extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public InvalidValue(String reason) {
    super(reason);
  }
}
