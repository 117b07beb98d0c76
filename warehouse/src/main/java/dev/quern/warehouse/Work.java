package dev.quern.warehouse;

/**
 * Says on whose behalf, and why, the engine is asked to do something.
 *
 * @param materialization the materialization that the work is for; empty if there is none
 */
public record Work(Purpose purpose, String view, String user, String materialization) {
  public Work(Purpose purpose, String view, String user) {
    this(purpose, view, user, "");
  }

  public static Work background(Purpose purpose, String view) {
    return new Work(purpose, view, "quern");
  }

  public Work on(String materializationName) {
    return new Work(purpose, view, user, materializationName);
  }

  /** Everything but a query and its freshness check is background work. */
  public enum Purpose {
    QUERY,
    FRESHNESS,
    REFRESH,
    ESTIMATE,
    AUDIT;

    /** Whether the work runs under the query login, and not the background login. */
    public boolean isForQueries() {
      return this == QUERY || this == FRESHNESS;
    }
  }
}
