package dev.quern.materializer.advisor.overrides;

import dev.quern.history.QueryHistory;
import dev.quern.materializer.advisor.decisions.AdvisorReport;
import dev.quern.materializer.advisor.decisions.AdvisorReport.Advice;
import dev.quern.materializer.advisor.decisions.Decision;
import dev.quern.materializer.advisor.decisions.Decision.Action;
import dev.quern.materializer.advisor.decisions.DecisionLog;
import dev.quern.materializer.advisor.decisions.Forecast;
import dev.quern.materializer.serving.inventory.Inventory;
import dev.quern.materializer.serving.inventory.Materialization;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.rewriter.rollup.Rollup;
import dev.quern.rewriter.rollup.RollupSpec;
import dev.quern.rewriter.routing.Router;
import dev.quern.state.MaterializationKey;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Applies operators' overrides without waiting for the advisor, and logs the advisor's rounds. */
public final class Overrides {
  private static final Duration COOL_DOWN = Duration.ofDays(1);

  private final int minQueries;
  private final Inventory inventory;
  private final QueryHistory history;
  private final OverrideStore overrides;
  private final DecisionLog log;
  private final Clock clock;

  public Overrides(
      int minQueries,
      Inventory inventory,
      QueryHistory history,
      OverrideStore overrides,
      DecisionLog log,
      Clock clock) {
    this.minQueries = minQueries;
    this.inventory = inventory;
    this.history = history;
    this.overrides = overrides;
    this.log = log;
    this.clock = clock;
  }

  /** Ends the cool-down of each dropped rollup that is in demand again. */
  public synchronized void beforeRound() {
    overrides.vetoes().stream()
        .filter(veto -> veto.isCoolDown() && isInDemandAgain(veto))
        .forEach(veto -> overrides.removeVeto(veto.key()));
  }

  /** Logs a round. Returns false if it did nothing and gave the same advice as the last. */
  public synchronized boolean afterRound(AdvisorReport report) {
    boolean isNews = log.addRound(report);
    report.retired().stream()
        .map(Advice::key)
        .filter(overrides::isPinned)
        .forEach(overrides::unpin);
    for (Advice created : report.created()) {
      // A veto may have come while the advisor was building.
      inventory
          .find(created.key())
          .filter(built -> overrides.isVetoed(built.rollup()) && !overrides.isPinned(built.key()))
          .ifPresent(built -> remove(built, Action.RETIRED, "its grain is vetoed"));
    }
    return isNews;
  }

  /** Applies an override. The view is needed only where several have a rollup of that name. */
  public synchronized Decision apply(OverrideAction action, String name, @Nullable String view) {
    Advice rollup = new RollupFinder(inventory, overrides, log).find(name, view);
    return switch (action) {
      case PIN -> pin(rollup);
      case UNPIN -> unpin(rollup);
      case DROP -> drop(rollup);
      case VETO -> veto(rollup);
      case UNVETO -> unveto(rollup);
    };
  }

  private Decision pin(Advice rollup) {
    overrides.pin(existing(rollup).key());
    return log.add(Action.PINNED, rollup.because("the advisor will not retire it"));
  }

  private Decision unpin(Advice rollup) {
    if (!overrides.isPinned(rollup.key())) {
      throw refusal(rollup, "is not pinned");
    }
    overrides.unpin(rollup.key());
    return log.add(Action.UNPINNED, rollup.because("the advisor may retire it"));
  }

  private Decision drop(Advice rollup) {
    Materialization existing = existing(rollup);
    requireUnpinned(rollup);
    Instant now = clock.instant();
    overrides.addVeto(new Veto(rollup.key(), existing.rollup().spec(), now, now.plus(COOL_DOWN)));
    return remove(existing, Action.DROPPED, "not built again for a day, or until demand is new");
  }

  private Decision veto(Advice rollup) {
    requireUnpinned(rollup);
    RollupSpec spec = rollup.spec();
    if (vetoOf(rollup.key()).filter(veto -> !veto.isCoolDown()).isPresent()) {
      throw refusal(rollup, "is already vetoed");
    }
    if (spec == null) {
      throw refusal(rollup, "no longer fits its view, so it will not be built");
    }
    var veto = new Veto(rollup.key(), spec, clock.instant(), null);
    overrides.addVeto(veto);
    String reason = "no rollup of this grain will be built";
    Decision decision =
        inventory
            .find(rollup.key())
            .map(existing -> remove(existing, Action.VETOED, reason))
            .orElseGet(() -> log.add(Action.VETOED, rollup.because(reason)));
    inventory.automatic().stream()
        .filter(twin -> veto.covers(twin.rollup()) && !overrides.isPinned(twin.key()))
        .forEach(twin -> remove(twin, Action.RETIRED, "its grain is vetoed"));
    return decision;
  }

  private Decision unveto(Advice rollup) {
    overrides.removeVeto(
        vetoOf(rollup.key()).orElseThrow(() -> refusal(rollup, "is not vetoed")).key());
    return log.add(Action.UNVETOED, rollup.because("the advisor may build it"));
  }

  private Decision remove(Materialization rollup, Action action, String reason) {
    Decision decision = log.addEnd(action, Advice.of(rollup, reason, Forecast.NONE));
    inventory.remove(rollup.key());
    return decision;
  }

  private boolean isInDemandAgain(Veto veto) {
    Optional<Rollup> dropped =
        inventory.views().find(veto.key().view()).flatMap(view -> Rollup.of(view, veto.spec()));
    if (dropped.isEmpty()) {
      return false;
    }
    return history.shapesAsked(dropped.get().view().name(), veto.since(), minQueries).stream()
        .anyMatch(shape -> Router.serves(dropped.get(), shape));
  }

  private Optional<Veto> vetoOf(MaterializationKey key) {
    return overrides.vetoes().stream().filter(veto -> veto.key().equals(key)).findFirst();
  }

  private Materialization existing(Advice rollup) {
    return inventory
        .find(rollup.key())
        .orElseThrow(() -> refusal(rollup, "does not exist: it was only recommended, or has gone"));
  }

  private void requireUnpinned(Advice rollup) {
    if (overrides.isPinned(rollup.key())) {
      throw refusal(rollup, "is pinned; unpin it first");
    }
  }

  private static QuernException refusal(Advice rollup, String why) {
    return new QuernException(
        ErrorCode.INVALID_REQUEST,
        "Rollup '%s' of view %s %s".formatted(rollup.name(), rollup.view(), why));
  }
}
