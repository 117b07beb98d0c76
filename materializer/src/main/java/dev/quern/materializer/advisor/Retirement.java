package dev.quern.materializer.advisor;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.quern.history.Demand;
import dev.quern.materializer.advisor.decisions.AdvisorReport.Advice;
import dev.quern.materializer.advisor.decisions.Forecast;
import dev.quern.materializer.advisor.overrides.OverrideStore;
import dev.quern.materializer.advisor.selection.Portfolio;
import dev.quern.materializer.advisor.sizing.SizeEstimator;
import dev.quern.materializer.serving.inventory.Inventory;
import dev.quern.materializer.serving.inventory.Materialization;
import dev.quern.materializer.serving.inventory.MaterializationRow;
import dev.quern.materializer.serving.inventory.Origin;
import dev.quern.warehouse.TableSize;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Retires the automatic rollups that no longer pay off, and flags declared ones that do not. */
record Retirement(Inventory inventory, SizeEstimator estimator, OverrideStore overrides) {
  private static final String UNUSED = "it serves no query of the last week";

  /** Retires the rollups that could answer nothing, whatever the demand. */
  List<Advice> retireUseless() {
    List<Advice> retired = new ArrayList<>();
    for (MaterializationRow row : inventory.obsolete()) {
      retired.add(retire(row, "its view no longer takes it"));
    }
    for (Materialization rollup : inventory.automatic()) {
      if (!overrides.isPinned(rollup.key())
          && !estimator.couldServe(rollup.view(), rollup.rollup().tables())) {
        String reason = "a source has no version, and the view sets no max_staleness";
        retired.add(retire(rollup, reason, Forecast.NONE));
      }
    }
    return retired;
  }

  /** Frees at least {@code excess} bytes, as far as the rollups of deleted views can. */
  List<Advice> retireOrphaned(List<MaterializationRow> orphaned, long excess) {
    List<Advice> retired = new ArrayList<>();
    long freed = 0;
    for (MaterializationRow row : orphaned) {
      if (freed < excess) {
        freed += row.footprint().bytes();
        retired.add(retire(row, "its view is gone, and the budget has no room to keep it"));
      }
    }
    return retired;
  }

  /**
   * Retires the rollups that the selection leaves out. It considers only what is built, so nothing
   * is dropped for a successor whose build failed.
   */
  List<Advice> retireUnchosen(List<ViewProfile> profiles, long room) {
    Set<RollupCandidate> kept =
        new CandidateSelector(profiles, profile -> List.of(), room)
            .select().stream().map(CandidateSelector.Entry::candidate).collect(toSet());
    List<Advice> retired = new ArrayList<>();
    for (ViewProfile profile : profiles) {
      List<RollupCandidate> staying =
          Stream.concat(profile.fixed.stream(), profile.automatic.stream().filter(kept::contains))
              .toList();
      for (RollupCandidate rollup : profile.automatic) {
        if (!kept.contains(rollup)) {
          Forecast forecast = profile.forecast(rollup, profile.times(staying));
          String reason =
              fault(profile, rollup, staying)
                  .orElse("others save more with its share of the budget");
          retired.add(retire(requireNonNull(rollup.existing()), reason, forecast));
        }
      }
      for (RollupCandidate rollup : profile.unbuilt) {
        Materialization lost = requireNonNull(rollup.existing());
        if (lost.origin() == Origin.AUTO
            && !overrides.isPinned(lost.key())
            && rollup.serves().isEmpty()) {
          retired.add(retire(lost, UNUSED, Forecast.NONE));
        }
      }
    }
    return retired;
  }

  /** Returns the declared materializations that are old enough to judge and do not pay off. */
  static List<Advice> flag(List<ViewProfile> profiles, Instant now) {
    List<Advice> flagged = new ArrayList<>();
    for (ViewProfile profile : profiles) {
      List<RollupCandidate> others = new ArrayList<>(profile.fixed);
      for (RollupCandidate rollup : profile.fixed) {
        Materialization declared = requireNonNull(rollup.existing());
        boolean isJudged =
            declared.origin() == Origin.DECLARED
                && declared.rollup().spec().isAggregated()
                && declared.row().createdAt().plus(Demand.MEMORY).isBefore(now);
        others.remove(rollup);
        Optional<String> fault = isJudged ? fault(profile, rollup, others) : Optional.empty();
        if (fault.isPresent()) {
          Forecast forecast = profile.forecast(rollup, profile.times(others));
          flagged.add(Advice.of(declared, fault.get(), forecast));
        } else {
          others.add(rollup);
        }
      }
    }
    return flagged;
  }

  private static Optional<String> fault(
      ViewProfile profile, RollupCandidate rollup, List<RollupCandidate> others) {
    if (rollup.serves().isEmpty()) {
      return Optional.of(UNUSED);
    }
    double[] without = profile.times(others);
    double noticed = Portfolio.SPEED_UP_TO_BUILD * profile.timeOn(rollup);
    if (rollup.serves().stream().allMatch(shape -> without[shape] < noticed)) {
      String covers =
          others.stream()
              .filter(other -> other.serves().intersects(rollup.serves()))
              .filter(other -> profile.timeOn(other) < noticed)
              .map(other -> requireNonNull(other.existing()).name())
              .collect(joining(", "));
      return Optional.of(
          "its queries are about as fast on " + (covers.isEmpty() ? "the source" : covers));
    }
    Forecast forecast = profile.forecast(rollup, without);
    return forecast.refreshPerDay().compareTo(forecast.savingPerDay()) > 0
        ? Optional.of("it takes longer to refresh than it saves")
        : Optional.empty();
  }

  private Advice retire(MaterializationRow row, String reason) {
    inventory.remove(row.key());
    return Advice.of(row.key(), row.footprint(), reason);
  }

  private Advice retire(Materialization rollup, String reason, Forecast forecast) {
    inventory.remove(rollup.key());
    TableSize size = rollup.row().footprint();
    if (rollup.generation() != null && forecast.queriesServed() > 0) {
      estimator.remember(rollup.rollup(), size);
    }
    return Advice.of(rollup, reason, forecast);
  }
}
