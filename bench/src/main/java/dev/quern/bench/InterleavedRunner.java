package dev.quern.bench;

import com.google.common.primitives.Ints;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Times contenders in turns, on the same questions, so that a change in the machine's load falls on
 * them all.
 *
 * @param duration the time for one measurement of all its contenders
 * @param warmUpQueries how many a new server answers before any is timed
 */
record InterleavedRunner(ReferenceAnswers reference, Duration duration, int warmUpQueries) {
  static final int MANY_CLIENTS = 16;
  private static final int MIN_ROUNDS = 3;

  static List<TileQuery> draw(Supplier<TileQuery> questions, int count) {
    return Stream.generate(questions).limit(count).toList();
  }

  /** Warms up for both the count and the duration, since the JIT needs calls and then time. */
  void warmUp(Supplier<TileQuery> questions, Contender... contenders) throws Exception {
    int count = contenders.length;
    for (Contender contender : contenders) {
      warmUp(questions, contender, warmUpQueries / count, duration.dividedBy(count));
    }
  }

  void warmUp(Supplier<TileQuery> questions, Contender contender, int queries, Duration time)
      throws Exception {
    long end = System.nanoTime() + time.toNanos();
    int round = Math.min(round(), contender.maxPerRound());
    try (LoadGenerator generator = new LoadGenerator(contender, 2)) {
      for (int asked = 0; asked < queries || System.nanoTime() < end; asked += round) {
        generator.run(draw(questions, round));
        generator.reset();
      }
    }
  }

  List<Timings> oneClient(Supplier<TileQuery> questions, Contender... contenders) throws Exception {
    return run(1, round(), questions, contenders);
  }

  List<Timings> manyClients(Supplier<TileQuery> questions, Contender... contenders)
      throws Exception {
    return run(MANY_CLIENTS, 5 * round(), questions, contenders);
  }

  /** The first round is not timed. */
  List<Timings> run(int clients, int round, Supplier<TileQuery> questions, Contender... contenders)
      throws Exception {
    List<LoadGenerator> generators = new ArrayList<>();
    try {
      for (Contender contender : contenders) {
        generators.add(new LoadGenerator(contender, clients));
      }
      takeTurns(generators, draw(questions, round));
      generators.forEach(LoadGenerator::reset);
      long end = System.nanoTime() + duration.toNanos();
      for (int rounds = 0; rounds < MIN_ROUNDS || System.nanoTime() < end; rounds++) {
        takeTurns(generators, draw(questions, round));
      }
      List<Timings> timings = new ArrayList<>();
      for (LoadGenerator generator : generators) {
        timings.add(generator.finish(reference));
      }
      return timings;
    } finally {
      for (LoadGenerator generator : generators) {
        generator.close();
      }
    }
  }

  /** Returns a round's size: whole loads of the dashboard, and fewer in a short trial. */
  private int round() {
    return Dashboard.TILES * Ints.constrainToRange((int) duration.toSeconds(), 1, 10);
  }

  private static void takeTurns(List<LoadGenerator> generators, List<TileQuery> round)
      throws Exception {
    for (LoadGenerator generator : generators) {
      generator.run(round);
    }
  }
}
