package dev.quern.materializer;

import dev.quern.history.QueryHistory;
import dev.quern.materializer.advisor.overrides.OverrideStore;
import dev.quern.materializer.refresh.publish.Publisher;
import dev.quern.materializer.serving.execution.BackgroundSessions;
import dev.quern.materializer.serving.freshness.SourceMonitor;
import dev.quern.materializer.serving.inventory.Inventory;
import java.time.Clock;
import java.time.Duration;

/** Brings in what operators and users have done on other servers. */
record ReplicaSync(
    Inventory inventory,
    SourceMonitor sources,
    BackgroundSessions sessions,
    Publisher publisher,
    OverrideStore overrides,
    QueryHistory history,
    Clock clock) {
  /** This is generous, since a query is dated by its start and written after its end. */
  private static final Duration LATELY = Duration.ofMinutes(5);

  /** Runs in every round of the election, with the role that this server has. */
  void catchUp(ReplicaRole role) {
    overrides.load();
    sessions.loadPause();
    if (role.leads()) {
      for (String name : history.viewsAskedSince(clock.instant().minus(LATELY))) {
        inventory.views().star(name).ifPresent(sources::touch);
      }
    }
  }

  void leadLost() {
    sessions.cancelRunning();
    publisher.forget();
  }
}
