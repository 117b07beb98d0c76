package dev.quern.materializer.advisor;

import static java.util.stream.Collectors.groupingBy;

import dev.quern.history.DecayingCount;
import dev.quern.materializer.refresh.runs.RefreshRun;
import dev.quern.materializer.refresh.runs.RefreshStrategy;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Summarizes how often one view's materializations were refreshed, and in how many seconds. */
final class RefreshStatistics {
  private static final int RUNS_CONSIDERED = 20;

  /** A load or two may be a backfill, and tell nothing of how often the data changes. */
  private static final int LEAST_CHANGES = 3;

  private final List<RefreshRun> rebuilds;
  private final Map<String, Double> timeByName = new HashMap<>();
  private final double changesPerDay;

  RefreshStatistics(List<RefreshRun> newestFirst, Instant now) {
    List<RefreshRun> worked =
        newestFirst.stream()
            .filter(run -> run.failure() == null && run.strategy() != RefreshStrategy.NONE)
            .toList();
    rebuilds = worked.stream().filter(run -> run.strategy() == RefreshStrategy.FULL).toList();
    double busiest = 0;
    for (var runs : worked.stream().collect(groupingBy(RefreshRun::materialization)).entrySet()) {
      // The first run was the initial build, so it does not count as a change.
      List<RefreshRun> changes = runs.getValue().subList(0, runs.getValue().size() - 1);
      changes.stream()
          .limit(RUNS_CONSIDERED)
          .mapToDouble(RefreshStatistics::seconds)
          .average()
          .ifPresent(mean -> timeByName.put(runs.getKey(), mean));
      DecayingCount count =
          changes.stream()
              .map(run -> DecayingCount.one(run.startedAt()))
              .reduce(DecayingCount.NONE, DecayingCount::plus);
      if (changes.size() >= LEAST_CHANGES) {
        busiest = Math.max(busiest, count.perDay(now));
      }
    }
    changesPerDay = busiest;
  }

  static Optional<Double> median(Collection<Double> values) {
    return values.stream().sorted().skip(Math.max(0, values.size() - 1) / 2).findFirst();
  }

  double changesPerDay() {
    return changesPerDay;
  }

  /** Returns the mean time of a refresh. The median would hide the occasional rebuild. */
  Optional<Double> timeOf(String materialization) {
    return Optional.ofNullable(timeByName.get(materialization));
  }

  Optional<Double> usualTime() {
    return median(timeByName.values());
  }

  /** Estimates a rebuild from the past builds that read the source, rather than another rollup. */
  Optional<Double> rebuildTime(long sourceRows) {
    return median(
        rebuilds.stream()
            .filter(run -> run.sourceRowsRead() > 0)
            .limit(RUNS_CONSIDERED)
            .map(run -> seconds(run) * sourceRows / run.sourceRowsRead())
            .toList());
  }

  private static double seconds(RefreshRun run) {
    return run.duration().toNanos() / 1e9;
  }
}
