package dev.quern.model.error;

/** Lets a long computation notice that its thread was interrupted, by a time limit or a cancel. */
public final class Interruption {
  private static final String MESSAGE = "the statement was cancelled while it was planned";

  private Interruption() {}

  public static boolean caused(QuernException failure) {
    return failure.getMessage().equals(MESSAGE);
  }

  /** Throws {@code CANCELLED} if it was. The thread stays interrupted. */
  public static void check() {
    if (Thread.currentThread().isInterrupted()) {
      throw new QuernException(ErrorCode.CANCELLED, MESSAGE);
    }
  }
}
