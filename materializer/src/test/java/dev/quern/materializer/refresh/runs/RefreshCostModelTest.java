package dev.quern.materializer.refresh.runs;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class RefreshCostModelTest {
  private static final long ROWS = 1_000_000;
  private static final RefreshCostModel.Sample REBUILD = sample(RefreshStrategy.FULL, ROWS, 1000);

  @Test
  void knowsNothingBeforeTheFirstRebuild() {
    assertThat(new RefreshCostModel(List.of()).rank(RefreshStrategy.DELTA, 1, ROWS)).isEmpty();
  }

  @Test
  void startsByMergingSmallChangesAndRebuildingAfterLargeOnes() {
    RefreshCostModel model = new RefreshCostModel(List.of(REBUILD));
    assertThat(best(model, ROWS / 100)).isEqualTo(RefreshStrategy.DELTA);
    assertThat(best(model, ROWS)).isEqualTo(RefreshStrategy.FULL);
  }

  @Test
  void learnsThatMergingIsSlowHere() {
    RefreshCostModel.Sample slow = sample(RefreshStrategy.DELTA, ROWS / 100, 3000);
    assertThat(best(new RefreshCostModel(List.of(slow, REBUILD)), ROWS / 100))
        .isEqualTo(RefreshStrategy.FULL);
  }

  @Test
  void triesMergingAgainOnceASlowRunIsLongPast() {
    List<RefreshCostModel.Sample> runs = new ArrayList<>(Collections.nCopies(20, REBUILD));
    runs.add(sample(RefreshStrategy.DELTA, ROWS / 100, 3000));
    assertThat(best(new RefreshCostModel(runs), ROWS / 100)).isEqualTo(RefreshStrategy.DELTA);
  }

  private static RefreshStrategy best(RefreshCostModel model, long work) {
    return model.rank(RefreshStrategy.DELTA, work, ROWS).get(0).strategy();
  }

  private static RefreshCostModel.Sample sample(RefreshStrategy strategy, long work, long millis) {
    return new RefreshCostModel.Sample(strategy, work, Duration.ofMillis(millis));
  }
}
