package dev.quern.rewriter.routing;

/** A materialization that was passed over, and why. */
public record Rejection(String materialization, RejectionCode code, String message) {
  /** Rejects a candidate because one of its match's guards found a row. */
  public static Rejection ofFailedGuard(Candidate candidate) {
    return new Rejection(
        candidate.name(),
        RejectionCode.GRAIN_TOO_COARSE,
        "It holds times from when the query's time zone was offset by odd minutes; store them by that zone's days");
  }
}
