package dev.quern.materializer;

import dev.quern.history.QueryHistory;
import dev.quern.materializer.advisor.overrides.OverrideStore;
import dev.quern.materializer.serving.freshness.ViewActivity;
import dev.quern.materializer.serving.inventory.Inventory;
import java.time.Clock;
import java.time.Duration;

/** Brings in what operators and users have done on other servers. */
final class SharedControls implements LeaderElection.Dependants {
  /** A query is written a moment after it has ended, and is dated by its start. */
  private static final Duration LATELY = Duration.ofMinutes(5);

  private final OverrideStore controls;
  private final BackgroundWork background;
  private final QueryHistory history;
  private final Inventory inventory;
  private final ViewActivity activity;
  private final Clock clock;

  SharedControls(
      OverrideStore controls,
      BackgroundWork background,
      QueryHistory history,
      Inventory inventory,
      ViewActivity activity,
      Clock clock) {
    this.controls = controls;
    this.background = background;
    this.history = history;
    this.inventory = inventory;
    this.activity = activity;
    this.clock = clock;
  }

  @Override
  public void catchUp(ReplicaRole standing) {
    controls.load();
    background.followPauseSwitch();
    if (standing.leads()) {
      history
          .viewsAskedSince(clock.instant().minus(LATELY))
          .forEach(name -> inventory.views().find(name).ifPresent(activity::touch));
    }
  }

  @Override
  public void leadLost() {
    background.stopLeading();
  }
}
