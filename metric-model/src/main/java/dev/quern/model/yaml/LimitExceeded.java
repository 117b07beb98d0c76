package dev.quern.model.yaml;

/** Stops the reading of a file that is past a limit. */
final class LimitExceeded extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int line;

  LimitExceeded(int line, String reason) {
    super(reason);
    this.line = line;
  }

  void reportTo(FileFaults faults) {
    faults.add(line, String.valueOf(getMessage()));
  }
}
