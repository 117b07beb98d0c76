package dev.quern.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.quern.materializer.advisor.selection.Selection;
import dev.quern.materializer.advisor.selection.Selection.Need;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "optimum", description = "Compare the advisor's selection with the best possible.")
final class OptimumBench implements Callable<Integer> {
  private static final List<String> DIMENSIONS =
      List.of(
          "date_trunc('month', l_shipdate)",
          "l_shipmode",
          "o_orderpriority",
          "c_mktsegment",
          "c_nationkey",
          "p_brand",
          "l_returnflag",
          "l_quantity");
  private static final int SHAPES = 8;
  private static final long SMALL_ROWS = 10_000;

  @Option(names = "--scale")
  private double scale = 1;

  @Option(names = "--cases")
  private int cases = 500;

  private final Map<Integer, Long> rowsByGrain = new HashMap<>();

  /** Times are in rows scanned, and a grain has a bit for each dimension. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Case(
      int[] grains, double[] perDay, long budgetRows, double upkeep, long sourceRows) {}

  @Override
  public Integer call() throws Exception {
    long sourceRows = countGroups(Tpch.at(scale));
    Random random = new Random(1);
    List<Double> selected = new ArrayList<>();
    List<Double> baseline = new ArrayList<>();
    while (selected.size() < cases) {
      Case problem = draw(random, sourceRows);
      double best = optimum(problem, 0, new ArrayList<>());
      if (best > 0) {
        selected.add(benefit(problem, select(problem)) / best);
        baseline.add(benefit(problem, topShapes(problem)) / best);
      }
    }
    System.out.println(
        "| Method | Mean | Worst | Within a twentieth of the best |\n|---|--:|--:|--:|");
    print("The advisor's selection", selected);
    print("One rollup for each top shape", baseline);
    return 0;
  }

  private Case draw(Random random, long sourceRows) {
    int[] grains = new int[SHAPES];
    for (int shape = 0; shape < SHAPES; shape++) {
      IntStream dimensions = random.ints(1 + random.nextInt(4), 0, DIMENSIONS.size());
      grains[shape] = dimensions.reduce(0, (grain, bit) -> grain | 1 << bit);
    }
    double[] perDay = IntStream.rangeClosed(1, SHAPES).mapToDouble(rank -> 100.0 / rank).toArray();
    long all = Arrays.stream(grains).mapToLong(this::rows).sum();
    long budget = (long) (all * Math.pow(10, random.nextDouble(-2, 0.5)));
    return new Case(grains, perDay, budget, sourceRows * random.nextDouble(0, 20), sourceRows);
  }

  /** Selects from every union of the shapes, as the advisor does for its hottest eight. */
  private List<Integer> select(Case problem) {
    Set<Integer> unions = new LinkedHashSet<>();
    for (int grain : problem.grains()) {
      unions.addAll(unions.stream().map(union -> union | grain).toList());
      unions.add(grain);
    }
    List<Integer> grains =
        unions.stream().filter(grain -> rows(grain) <= problem.sourceRows() / 2).toList();
    List<Selection.Option> options = new ArrayList<>();
    for (int grain : grains) {
      BitSet serves = new BitSet();
      IntStream.range(0, SHAPES)
          .filter(shape -> serves(grain, problem.grains()[shape]))
          .forEach(serves::set);
      options.add(
          new Selection.Option(serves, rows(grain), time(grain), problem.upkeep(), 0, false));
    }
    List<Need> needs =
        Arrays.stream(problem.perDay())
            .mapToObj(rate -> new Need(rate, (double) problem.sourceRows()))
            .toList();
    return Selection.choose(needs, options, problem.budgetRows()).stream()
        .mapToObj(grains::get)
        .toList();
  }

  private List<Integer> topShapes(Case problem) {
    List<Integer> built = new ArrayList<>();
    for (int grain : Arrays.stream(problem.grains()).distinct().toArray()) {
      if (rows(built) + rows(grain) <= problem.budgetRows()) {
        built.add(grain);
      }
    }
    return built;
  }

  /** Tries every way to leave out shapes and to group the rest, with one rollup for each group. */
  private double optimum(Case problem, int shape, List<Integer> built) {
    if (rows(built) > problem.budgetRows()) {
      return 0;
    }
    if (shape == SHAPES) {
      return benefit(problem, built);
    }
    double best = optimum(problem, shape + 1, built);
    for (int group = 0; group <= built.size(); group++) {
      List<Integer> next = new ArrayList<>(built);
      next.add(problem.grains()[shape] | (group < built.size() ? next.remove(group) : 0));
      best = Math.max(best, optimum(problem, shape + 1, next));
    }
    return best;
  }

  private double benefit(Case problem, List<Integer> built) {
    double benefit = -problem.upkeep() * built.size();
    for (int shape = 0; shape < SHAPES; shape++) {
      double time = (double) problem.sourceRows();
      for (int grain : built) {
        time = serves(grain, problem.grains()[shape]) ? Math.min(time, time(grain)) : time;
      }
      benefit += problem.perDay()[shape] * (problem.sourceRows() - time);
    }
    return benefit;
  }

  private static boolean serves(int grain, int shape) {
    return (shape & ~grain) == 0;
  }

  private double time(int grain) {
    return (double) Math.max(SMALL_ROWS, rows(grain));
  }

  private long rows(int grain) {
    return requireNonNull(rowsByGrain.get(grain));
  }

  private long rows(List<Integer> grains) {
    return grains.stream().mapToLong(this::rows).sum();
  }

  /** Counts the groups at every grain, and returns the number of source rows. */
  private long countGroups(Tpch tpch) throws SQLException {
    try (JdbcClient duck = tpch.open()) {
      String hashed =
          IntStream.range(0, DIMENSIONS.size())
              .mapToObj(bit -> "hash(" + DIMENSIONS.get(bit) + ") AS d" + bit)
              .collect(joining(", "));
      duck.execute(
          """
          CREATE TABLE lines AS SELECT %s FROM lineitem JOIN orders ON l_orderkey = o_orderkey
          JOIN customer ON o_custkey = c_custkey JOIN part ON l_partkey = p_partkey
          """
              .formatted(hashed));
      for (int grain = 1; grain < 1 << DIMENSIONS.size(); grain++) {
        String columns =
            BitSet.valueOf(new long[] {grain}).stream()
                .mapToObj(bit -> "d" + bit)
                .collect(joining(", "));
        rowsByGrain.put(grain, count(duck, "(SELECT DISTINCT hash(" + columns + ") FROM lines)"));
      }
      return count(duck, "lines");
    }
  }

  private static long count(JdbcClient duck, String from) throws SQLException {
    return (Long) requireNonNull(duck.rows("SELECT count(*) FROM " + from).get(0).get(0));
  }

  private static void print(String method, List<Double> shares) {
    System.out.printf(
        Locale.ROOT,
        "| %s | %.1f%% | %.1f%% | %d of %d |%n",
        method,
        100 * shares.stream().mapToDouble(Double::doubleValue).average().orElseThrow(),
        100 * Collections.min(shares),
        shares.stream().filter(share -> share >= 0.95).count(),
        shares.size());
  }
}
