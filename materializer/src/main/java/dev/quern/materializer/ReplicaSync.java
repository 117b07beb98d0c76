package dev.quern.materializer;

import dev.quern.history.QueryHistory;
import dev.quern.materializer.advisor.overrides.OverrideStore;
import dev.quern.materializer.serving.ServingService;
import java.time.Clock;
import java.time.Duration;

/** Brings in what operators and users have done on other servers. */
record ReplicaSync(
    ServingService serving,
    OverrideStore overrides,
    BackgroundWork background,
    QueryHistory history,
    Clock clock)
    implements LeaderElection.Listener {
  /** This is generous, since a query is dated by its start and written after its end. */
  private static final Duration LATELY = Duration.ofMinutes(5);

  @Override
  public void catchUp(ReplicaRole role) {
    overrides.load();
    background.followPauseSwitch();
    if (role.leads()) {
      for (String name : history.viewsAskedSince(clock.instant().minus(LATELY))) {
        serving.inventory().views().find(name).ifPresent(serving.sources().activity()::touch);
      }
    }
  }

  @Override
  public void leadLost() {
    background.stopLeading();
  }
}
