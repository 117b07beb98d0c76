package dev.quern.materializer.refresh.build;

import dev.quern.materializer.refresh.runs.RefreshLog;
import dev.quern.materializer.refresh.runs.RefreshRequest;
import dev.quern.materializer.refresh.runs.RefreshStrategy;
import dev.quern.materializer.serving.ServingService;
import dev.quern.materializer.serving.execution.BackgroundSessions;
import dev.quern.materializer.serving.freshness.JoinChecks;
import dev.quern.materializer.serving.freshness.PinnedSources;
import dev.quern.materializer.serving.freshness.SourceMonitor;
import dev.quern.materializer.serving.inventory.Generation;
import dev.quern.materializer.serving.inventory.Inventory;
import dev.quern.materializer.serving.inventory.Materialization;
import dev.quern.materializer.serving.inventory.StoredTables;
import dev.quern.model.table.TableName;
import dev.quern.rewriter.algebra.Relations;
import dev.quern.rewriter.incremental.IncrementalMaintenance;
import dev.quern.rewriter.incremental.Partitioning;
import dev.quern.rewriter.incremental.Provenance;
import dev.quern.rewriter.render.SqlWriter;
import dev.quern.rewriter.rollup.Rollup;
import dev.quern.rewriter.view.JoinCheck;
import dev.quern.warehouse.Change;
import dev.quern.warehouse.Snapshot;
import dev.quern.warehouse.Work;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One attempt at a refresh: pin, choose a strategy, write, check, confirm, publish. */
public final class GenerationBuilder {
  private final Inventory inventory;
  private final StoredTables tables;
  private final SourceMonitor monitor;
  private final BackgroundSessions sessions;
  private final JoinChecks joinChecks;
  private final RefreshLog log;
  private final SqlWriter writer;
  private final Map<String, Object> checkTurns = new ConcurrentHashMap<>();

  public GenerationBuilder(ServingService serving, RefreshLog log) {
    this.inventory = serving.inventory();
    this.tables = inventory.tables();
    this.monitor = serving.sources();
    this.sessions = serving.sessions();
    this.joinChecks = monitor.joinChecks();
    this.log = log;
    this.writer = serving.sessions().writer();
  }

  /**
   * Fails with {@code SOURCE_CHANGED}, publishing nothing, if what it rests on changes meanwhile.
   *
   * @param distrust why nothing that is stored may be used, if so
   */
  public void refresh(
      Materialization materialization,
      RefreshRequest request,
      @Nullable String distrust,
      RefreshAttempt attempt) {
    Rollup rollup = materialization.rollup();
    sessions.run(
        Work.background(Work.Purpose.REFRESH, rollup.view().name()).on(materialization.name()),
        session -> {
          session.requestChangeColumns(Relations.columnsRead(rollup.demand().overSource()));
          var sources = PinnedSources.in(session, monitor, rollup.view(), rollup.tables());
          try (var bench = new BuildContext(materialization, session, sources, tables, writer)) {
            BuildResult product =
                distrust == null
                    ? produce(bench, request, attempt)
                    : rebuild(bench, distrust, attempt);
            attempt.choose(
                product.strategy(),
                product.reason(),
                product.strategy() == RefreshStrategy.NONE ? -1 : attempt.work);
            attempt.sourceRowsRead = product.sourceRowsRead();
            publish(bench, product);
            return product;
          }
        });
  }

  private BuildResult produce(BuildContext bench, RefreshRequest request, RefreshAttempt attempt) {
    Generation current = bench.materialization.generation();
    FinerRollups finer = new FinerRollups(inventory, log);
    if (current == null || request == RefreshRequest.FULL) {
      String reason =
          current == null
              ? "it is not built yet for its present definition and the present types of its columns"
              : "a full refresh was requested";
      return finer.derive(bench, request).orElseGet(() -> rebuild(bench, reason, attempt));
    }
    bench.hold(current);
    SourceChanges changes = SourceChanges.since(current, bench);
    if (changes.isEmpty()) {
      bench.requireReadable(current.contents());
      return new BuildResult(
          RefreshStrategy.NONE, "no source has changed", current.contents(), current.aids(), 0);
    }
    attempt.choose(RefreshStrategy.DELTA, changes.description(), -1);
    return finer
        .derive(bench, request)
        .orElseGet(() -> update(bench, current, changes, request, attempt));
  }

  private BuildResult update(
      BuildContext bench,
      Generation current,
      SourceChanges changes,
      RefreshRequest request,
      RefreshAttempt attempt) {
    // In turn, so that rollups that refresh side by side share one probe.
    synchronized (checkTurns.computeIfAbsent(bench.rollup.view().name(), any -> new Object())) {
      checkJoins(bench, current, changes);
    }
    var upkeep = new IncrementalMaintenance(bench.rollup);
    var provenance = new Provenance(bench.rollup);
    var incremental = new IncrementalBuild(bench, upkeep, provenance, current, changes);
    long sourceRows = bench.fact().size().rows();
    Optional<String> against = incremental.prepare();
    if (against.isEmpty()) {
      long work = Math.round(incremental.work() * sourceRows);
      attempt.estimates =
          log.costModel(bench.materialization).rank(incremental.strategy(), work, sourceRows);
      if (request == RefreshRequest.AUTO
          && attempt.estimates.stream()
              .limit(1)
              .anyMatch(best -> best.strategy() == RefreshStrategy.FULL)) {
        against =
            Optional.of("a rebuild was estimated to be quicker; mode: incremental overrules that");
      } else {
        attempt.choose(incremental.strategy(), changes.description(), work);
        Optional<BuildResult> product = incremental.run();
        if (product.isPresent()) {
          return product.get();
        }
      }
    }
    String reason =
        against.orElse(
                "more than "
                    + Partitioning.MAX_PARTITIONS
                    + " partitions changed; choose coarser ones with partition_by")
            + " ("
            + changes.description()
            + ")";
    attempt.choose(RefreshStrategy.FULL, reason, sourceRows);
    return new FullBuild(bench, upkeep, provenance)
        .run(reason, current.aids(), join -> !changes.touch(join.source()));
  }

  private void checkJoins(BuildContext bench, Generation current, SourceChanges changes) {
    List<JoinCheck> checks = bench.rollup.joinChecks();
    for (JoinCheck check : checks) {
      for (TableName table : check.tables()) {
        if (changes.of(table) instanceof Change.Appended grown) {
          joinChecks.carryOver(
              check,
              table,
              current.mark(table).version(),
              grown.added().relation(),
              bench.sources,
              bench.session);
        }
      }
    }
    joinChecks.require(checks, bench.sources, bench.session);
  }

  private BuildResult rebuild(BuildContext bench, String reason, RefreshAttempt attempt) {
    attempt.choose(RefreshStrategy.FULL, reason, bench.fact().size().rows());
    joinChecks.require(bench.rollup.joinChecks(), bench.sources, bench.session);
    return new FullBuild(
            bench, new IncrementalMaintenance(bench.rollup), new Provenance(bench.rollup))
        .run(reason, Map.of(), join -> false);
  }

  private void publish(BuildContext bench, BuildResult product) {
    List<Snapshot> read = bench.sources.snapshots(bench.rollup.tables());
    Map<TableName, Generation.SourceMark> marks = new HashMap<>();
    read.forEach(snapshot -> marks.put(snapshot.table(), Generation.SourceMark.of(snapshot)));
    bench.session.confirm(read);
    bench.session.commit();
    if (!inventory.publish(
        bench.materialization,
        new Generation(product.contents(), bench.asOf(), marks, product.aids()))) {
      throw BuildContext.overtaken();
    }
  }
}
