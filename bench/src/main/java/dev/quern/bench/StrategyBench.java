package dev.quern.bench;

import dev.quern.materializer.refresh.runs.RefreshRequest;
import dev.quern.materializer.refresh.runs.RefreshStrategy;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Three projects follow the same changes: always incrementally, always in full, and by choice. */
@Command(
    name = "strategy",
    description = "Judge the cost model's choices against timing every strategy.")
final class StrategyBench implements Callable<Integer> {
  private static final double CLEAR_DIFFERENCE = 1.25;

  @Option(names = "--scale")
  private double scale = 1;

  @Option(names = "--changes")
  private int changes = 42;

  @Option(names = "--seed")
  private long seed = 1;

  /** What each strategy took after one change, and what the cost model did. */
  private record Trial(double incremental, double full, RefreshProject.Timed chosen) {
    double best() {
      return Math.min(incremental, full);
    }

    double picked() {
      return chosen.run().strategy() == RefreshStrategy.FULL ? full : incremental;
    }

    boolean isClear() {
      return Math.max(incremental, full) > CLEAR_DIFFERENCE * best();
    }
  }

  @Override
  public Integer call() throws Exception {
    Random random = new Random(seed);
    List<Integer> order = new ArrayList<>(IntStream.range(0, changes).boxed().toList());
    Collections.shuffle(order, random);
    List<Trial> trials = new ArrayList<>();
    try (FileSources files = new FileSources(Tpch.at(scale));
        RefreshProject incremental = new RefreshProject("incremental", files);
        RefreshProject full = new RefreshProject("full", files);
        RefreshProject choosing = new RefreshProject("choosing", files)) {
      for (int step : order) {
        // Evenly from 0.01% to 100% on a logarithmic scale.
        double share = Math.pow(10, -4.0 * step / (changes - 1));
        String change = change(files, step % 3, share, random);
        Trial trial =
            new Trial(
                incremental.refresh(RefreshRequest.INCREMENTAL).millis(),
                full.refresh(RefreshRequest.FULL).millis(),
                choosing.refresh(RefreshRequest.AUTO));
        trials.add(trial);
        System.out.printf(
            Locale.ROOT,
            "%-28s incremental %,6.0f ms, full %,6.0f ms, chose %s%n",
            change,
            trial.incremental,
            trial.full,
            trial.chosen.run().strategy());
      }
      incremental.requireEqualToSource();
      choosing.requireEqualToSource();
    }
    report(trials);
    return 0;
  }

  private String change(FileSources files, int kind, double share, Random random)
      throws IOException {
    if (kind == 0 && share * FileSources.MONTHS >= 0.5) {
      int months = (int) Math.round(share * FileSources.MONTHS);
      files.reset();
      files.rewriteMonths(random.nextInt(FileSources.MONTHS), months);
      return months + " months rewritten";
    }
    long count = Math.round(share * scale * (kind == 1 ? 150_000 : 6_000_000));
    if (kind == 1) {
      files.moveCustomers(count);
    } else {
      files.addLines(count);
    }
    return count + (kind == 1 ? " customers move" : " new lines");
  }

  private static void report(List<Trial> trials) {
    double best = trials.stream().mapToDouble(Trial::best).sum();
    List<Trial> clear = trials.stream().filter(Trial::isClear).toList();
    System.out.printf(
        Locale.ROOT,
        "Against always picking the fastest: the picks take %+.1f%%, and the choosing project's own runs %+.1f%%.%n"
            + "The right pick in %d of the %d cases where strategies differ by over 25%%.%n",
        100 * (trials.stream().mapToDouble(Trial::picked).sum() / best - 1),
        100 * (trials.stream().mapToDouble(trial -> trial.chosen.millis()).sum() / best - 1),
        clear.stream().filter(trial -> trial.picked() <= trial.best()).count(),
        clear.size());
  }
}
