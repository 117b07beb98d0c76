package dev.quern.model.error;

/** Lets a long computation notice that its thread was interrupted, by a time limit or a cancel. */
public final class Interruption {
  /** Marks the failures that come from here. As a cause, it survives their being copied. */
  private static final class Noticed extends Exception {
    private static final long serialVersionUID = 1L;
  }

  private Interruption() {}

  public static boolean caused(QuernException failure) {
    return failure.getCause() instanceof Noticed;
  }

  /** Throws {@code CANCELLED} if it was. The thread stays interrupted. */
  public static void check() {
    if (Thread.currentThread().isInterrupted()) {
      throw new QuernException(
          ErrorCode.CANCELLED, "the statement was cancelled while it was planned", new Noticed());
    }
  }
}
