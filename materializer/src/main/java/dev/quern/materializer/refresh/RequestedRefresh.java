package dev.quern.materializer.refresh;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.quern.materializer.refresh.build.FinerRollups;
import dev.quern.materializer.refresh.runs.RefreshRequest;
import dev.quern.materializer.refresh.runs.RefreshRun;
import dev.quern.materializer.serving.inventory.Materialization;
import dev.quern.state.MaterializationKey;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A refresh that someone waits for. It has its own threads, so background work cannot hold it. */
public record RequestedRefresh(Refresher refresher, int atOnce) {
  /** The runs of one view's materializations, finest first. */
  public List<RefreshRun> run(List<Materialization> ofOneView, RefreshRequest request) {
    ExecutorService workers =
        Executors.newFixedThreadPool(
            atOnce,
            new ThreadFactoryBuilder().setNameFormat("quern-refresh").setDaemon(true).build());
    try {
      List<Materialization> order = FinerRollups.finestFirst(ofOneView);
      Map<MaterializationKey, CompletableFuture<Optional<RefreshRun>>> runs = new LinkedHashMap<>();
      for (Materialization next : order) {
        runs.put(
            next.key(),
            FinerRollups.finerDone(order, next, runs)
                .thenApplyAsync(done -> refresher.refresh(next.key(), request), workers));
      }
      CompletableFuture.allOf(runs.values().toArray(CompletableFuture<?>[]::new)).join();
      return runs.values().stream().flatMap(run -> run.join().stream()).toList();
    } catch (CompletionException wrapped) {
      Optional.ofNullable(wrapped.getCause()).ifPresent(Throwables::throwIfUnchecked);
      throw wrapped;
    } finally {
      workers.shutdown();
    }
  }
}
