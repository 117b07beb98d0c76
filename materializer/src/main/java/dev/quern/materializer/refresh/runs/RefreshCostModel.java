package dev.quern.materializer.refresh.runs;

import java.time.Duration;
import java.util.List;

/**
 * Predicts how long a refresh will take from a materialization's own past runs. A rebuild grows
 * with the source. An incremental refresh is a fixed cost plus one that grows with its work: a line
 * fitted to past runs, recent ones first, which starts from what a rebuild suggests.
 */
public record RefreshCostModel(List<RefreshCostModel.Sample> newestFirst) {
  private static final double FADING = 0.85;
  private static final double PRIOR_WEIGHT = 0.05;
  private static final double PRIOR_FIXED_SHARE = 0.1;
  private static final double PRIOR_SHARE_FOR_ALL_ROWS = 1.4;
  private static final int REBUILDS_CONSIDERED = 3;

  /** A smaller difference is noise, and then reading less of the source spares the warehouse. */
  private static final Duration NOISE = Duration.ofMillis(20);

  /**
   * A run that succeeded.
   *
   * @param work in rows of the source: all of them for a rebuild
   */
  record Sample(RefreshStrategy strategy, long work, Duration duration) {}

  /** Returns both estimates, the better first, or none if it was never built from its source. */
  public List<RefreshRun.Estimate> rank(RefreshStrategy incremental, long work, long sourceRows) {
    List<Double> rebuilds =
        newestFirst.stream()
            .filter(sample -> sample.strategy == RefreshStrategy.FULL)
            .limit(REBUILDS_CONSIDERED)
            .map(sample -> sample.duration.toNanos() * (sourceRows + 1.0) / (sample.work + 1.0))
            .sorted()
            .toList();
    if (rebuilds.isEmpty()) {
      return List.of();
    }
    // This takes the lower median, since runs are often slowed down and never sped up.
    double rebuild = rebuilds.get((rebuilds.size() - 1) / 2);
    var full = new RefreshRun.Estimate(RefreshStrategy.FULL, Duration.ofNanos((long) rebuild));
    double update = fitted(work, sourceRows + 1.0, rebuild);
    var partial = new RefreshRun.Estimate(incremental, Duration.ofNanos((long) update));
    return full.duration().plus(NOISE).compareTo(partial.duration()) < 0
        ? List.of(full, partial)
        : List.of(partial, full);
  }

  private double fitted(long work, double sourceRows, double rebuild) {
    Line line = new Line();
    line.add(0, PRIOR_FIXED_SHARE * rebuild, PRIOR_WEIGHT);
    line.add(1, PRIOR_SHARE_FOR_ALL_ROWS * rebuild, PRIOR_WEIGHT);
    double weight = 1;
    for (Sample sample : newestFirst) {
      if (sample.strategy == RefreshStrategy.FULL) {
        // Each rebuild makes older runs count for less. Otherwise one slow run could rule out the
        // strategy whose runs would correct it.
        weight *= FADING * FADING;
      } else {
        line.add(sample.work / sourceRows, (double) sample.duration.toNanos(), weight);
        weight *= FADING;
      }
    }
    return Math.max(0, line.at(work / sourceRows));
  }

  /** Weighted least squares, with a slope that is never negative. */
  private static final class Line {
    private double weights;
    private double xs;
    private double ys;
    private double squares;
    private double products;

    void add(double x, double y, double weight) {
      weights += weight;
      xs += weight * x;
      ys += weight * y;
      squares += weight * x * x;
      products += weight * x * y;
    }

    double at(double x) {
      double slope = Math.max(0, (products - xs * ys / weights) / (squares - xs * xs / weights));
      return (ys - slope * xs) / weights + slope * x;
    }
  }
}
