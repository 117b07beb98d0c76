package dev.quern.model.error;

/** An error in a project file, with its location. */
public record Fault(Location location, String message) {
  @Override
  public String toString() {
    return location + ": " + message;
  }
}
