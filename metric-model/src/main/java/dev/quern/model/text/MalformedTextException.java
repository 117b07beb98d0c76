package dev.quern.model.text;

import java.io.IOException;

/** Thrown when a line holds bytes that are not text in the expected encoding. */
public final class MalformedTextException extends IOException {
  private static final long serialVersionUID = 1L;

  private final long line;
  private final String problem;

  MalformedTextException(long line, String problem) {
    super("line " + line + " is " + problem);
    this.line = line;
    this.problem = problem;
  }

  public long line() {
    return line;
  }

  /** Returns what is wrong with the line, such as "not valid UTF-8". */
  public String problem() {
    return problem;
  }
}
