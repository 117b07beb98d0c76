package dev.quern.materializer.advisor.selection;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.materializer.advisor.selection.Selection.Need;
import dev.quern.materializer.advisor.selection.Selection.Option;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SelectionTest {
  private static final List<Need> HOT_AND_WARM = List.of(new Need(100, 1), new Need(5, 1));
  private static final double FAST = 0.001;

  @Test
  void spendsTheBudgetOnTheGreatestSaving() {
    List<Option> options = List.of(proposed(10, FAST, 1), proposed(10, FAST, 0));
    assertThat(chosen(HOT_AND_WARM, options, 9)).isEmpty();
    assertThat(chosen(HOT_AND_WARM, options, 10)).containsExactly(1);
    assertThat(chosen(HOT_AND_WARM, options, 20)).containsExactly(0, 1);
  }

  @Test
  void aTinyRollupDoesNotCrowdOutAValuableOne() {
    assertThat(chosen(HOT_AND_WARM, List.of(proposed(1, FAST, 1), proposed(100, FAST, 0)), 100))
        .containsExactly(1);
  }

  @Test
  void widensRatherThanAddATwin() {
    List<Option> options =
        List.of(built(proposed(10, FAST, 0)), proposed(10, FAST, 1), proposed(100, FAST, 0, 1));
    assertThat(chosen(HOT_AND_WARM, options, 1_000)).containsExactly(2);
  }

  @Test
  void improvesOnARollupOnlyByAWideMargin() {
    Option large = built(proposed(100, 0.1, 0, 1));
    assertThat(chosen(HOT_AND_WARM, List.of(large, proposed(60, 0.06, 0)), 1_000))
        .containsExactly(0);
    assertThat(chosen(HOT_AND_WARM, List.of(large, proposed(40, 0.04, 0)), 1_000))
        .containsExactly(0, 1);
  }

  @Test
  void displacesARollupOnlyForTwiceItsSaving() {
    List<Option> options = List.of(built(proposed(10, FAST, 0)), proposed(10, FAST, 1));
    assertThat(chosen(List.of(new Need(10, 1), new Need(19, 1)), options, 10)).containsExactly(0);
    assertThat(chosen(List.of(new Need(10, 1), new Need(21, 1)), options, 10)).containsExactly(1);
  }

  @Test
  void refreshCostStopsABuildSoonerThanItRetiresOne() {
    List<Need> needs = List.of(new Need(10, 1));
    BitSet serves = proposed(10, FAST, 0).serves();
    assertThat(chosen(needs, List.of(new Option(serves, 10, FAST, 15, 0, false)), 10)).isEmpty();
    assertThat(chosen(needs, List.of(new Option(serves, 10, FAST, 15, 0, true)), 10)).hasSize(1);
    assertThat(chosen(needs, List.of(new Option(serves, 10, FAST, 25, 0, true)), 10)).isEmpty();
  }

  @Test
  void randomChoicesFitTheBudgetAndSurviveNoise() {
    Random random = new Random(7);
    for (int problem = 0; problem < 200; problem++) {
      List<Need> needs = random.doubles(10, 1, 100).mapToObj(rate -> new Need(rate, 1)).toList();
      List<Option> options = new ArrayList<>();
      for (int option = 0; option < 25; option++) {
        int[] serves = random.ints(1 + random.nextInt(4), 0, needs.size()).toArray();
        long bytes = 1L + random.nextInt(30 * serves.length);
        options.add(proposed(bytes, FAST * bytes, serves));
      }
      long budget = random.nextInt(150);
      List<Integer> settled = settle(needs, options, budget);
      assertThat(settled.stream().mapToLong(index -> options.get(index).bytes()).sum())
          .isLessThanOrEqualTo(budget);

      List<Need> noisy =
          needs.stream()
              .map(need -> new Need(need.perDay() * random.nextDouble(0.9, 1.1), 1))
              .toList();
      assertThat(chosen(noisy, having(options, settled), budget))
          .as("problem %d", problem)
          .isEqualTo(settled);
    }
  }

  /** Chooses again with what it has built, as one run of the advisor does. */
  private static List<Integer> settle(List<Need> needs, List<Option> options, long budget) {
    List<Integer> built = List.of();
    for (int pass = 0; pass < 3; pass++) {
      built = chosen(needs, having(options, built), budget);
    }
    return built;
  }

  private static List<Option> having(List<Option> options, List<Integer> built) {
    return IntStream.range(0, options.size())
        .mapToObj(index -> built.contains(index) ? built(options.get(index)) : options.get(index))
        .toList();
  }

  private static Option proposed(long bytes, double time, int... needs) {
    BitSet serves = new BitSet();
    Arrays.stream(needs).forEach(serves::set);
    return new Option(serves, bytes, time, 0.001, 0.1, false);
  }

  private static Option built(Option option) {
    return new Option(option.serves(), option.bytes(), option.time(), option.upkeep(), 0, true);
  }

  private static List<Integer> chosen(List<Need> needs, List<Option> options, long budget) {
    return Selection.choose(needs, options, budget).stream().boxed().toList();
  }
}
