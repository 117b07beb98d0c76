package dev.quern.materializer.refresh.build;

import dev.quern.materializer.refresh.runs.RefreshLog;
import dev.quern.materializer.refresh.runs.RefreshRequest;
import dev.quern.materializer.refresh.runs.RefreshStrategy;
import dev.quern.materializer.serving.execution.BackgroundSessions;
import dev.quern.materializer.serving.freshness.JoinChecks;
import dev.quern.materializer.serving.freshness.PinnedSources;
import dev.quern.materializer.serving.freshness.SourceMonitor;
import dev.quern.materializer.serving.inventory.Generation;
import dev.quern.materializer.serving.inventory.Inventory;
import dev.quern.materializer.serving.inventory.Materialization;
import dev.quern.materializer.serving.inventory.TableHolds;
import dev.quern.model.table.TableName;
import dev.quern.rewriter.algebra.Relations;
import dev.quern.rewriter.incremental.Partitioning;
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

/** Makes one attempt at a refresh: pins, picks a strategy, writes, checks, confirms, publishes. */
public final class GenerationBuilder {
  private final Inventory inventory;
  private final SourceMonitor monitor;
  private final BackgroundSessions sessions;
  private final JoinChecks joinChecks;
  private final RefreshLog log;
  private final Map<String, Object> joinCheckLocks = new ConcurrentHashMap<>();

  public GenerationBuilder(
      Inventory inventory, SourceMonitor monitor, BackgroundSessions sessions, RefreshLog log) {
    this.inventory = inventory;
    this.monitor = monitor;
    this.sessions = sessions;
    this.joinChecks = monitor.joinChecks();
    this.log = log;
  }

  /**
   * Builds and publishes a generation.
   *
   * @param rebuildReason if not null, why nothing that is stored may be used
   * @throws dev.quern.model.error.QuernException if it fails or its sources change meanwhile;
   *     nothing is published then
   */
  public void refresh(
      Materialization materialization,
      RefreshRequest request,
      @Nullable String rebuildReason,
      RefreshAttempt attempt) {
    Rollup rollup = materialization.rollup();
    sessions.run(
        Work.background(Work.Purpose.REFRESH, rollup.view().name()).on(materialization.name()),
        session -> {
          session.requestChangeColumns(Relations.columnsRead(rollup.query().overSource()));
          var sources = PinnedSources.in(session, monitor, rollup.view(), rollup.tables());
          try (var holds = new TableHolds(inventory)) {
            var context =
                new BuildContext(materialization, session, sources, holds, sessions.writer());
            BuildResult result =
                rebuildReason == null
                    ? build(context, request, attempt)
                    : rebuild(context, rebuildReason, attempt);
            long work = result.strategy() == RefreshStrategy.NONE ? -1 : attempt.work;
            attempt.choose(result.strategy(), result.reason(), work);
            attempt.sourceRowsRead = result.sourceRowsRead();
            publish(context, result);
            return result;
          }
        });
  }

  private BuildResult build(BuildContext context, RefreshRequest request, RefreshAttempt attempt) {
    Generation current = context.materialization.generation();
    FinerRollups finer = new FinerRollups(inventory, log);
    if (current == null || request == RefreshRequest.FULL) {
      String reason =
          current == null
              ? "it is not built yet for its present definition and the present types of its columns"
              : "a full refresh was requested";
      return finer.derive(context, request).orElseGet(() -> rebuild(context, reason, attempt));
    }
    context.hold(current);
    SourceChanges changes = SourceChanges.since(current, context);
    if (changes.isEmpty()) {
      context.requireReadable(current.contents());
      return new BuildResult(
          RefreshStrategy.NONE,
          "no source has changed",
          current.contents(),
          current.auxiliaryTables(),
          0);
    }
    attempt.choose(RefreshStrategy.DELTA, changes.description(), -1);
    return finer
        .derive(context, request)
        .orElseGet(() -> update(context, current, changes, request, attempt));
  }

  private BuildResult update(
      BuildContext context,
      Generation current,
      SourceChanges changes,
      RefreshRequest request,
      RefreshAttempt attempt) {
    // The checks take turns, so that rollups that refresh side by side share one probe.
    synchronized (
        joinCheckLocks.computeIfAbsent(context.rollup.view().name(), any -> new Object())) {
      checkJoins(context, current, changes);
    }
    var incremental = new IncrementalBuild(context, current, changes);
    long sourceRows = context.fact().size().rows();
    String obstacle = incremental.prepare().orElse(null);
    if (obstacle == null) {
      long work = Math.round(incremental.work() * sourceRows);
      attempt.estimates =
          log.costModel(context.materialization).rank(incremental.strategy(), work, sourceRows);
      if (request == RefreshRequest.AUTO
          && !attempt.estimates.isEmpty()
          && attempt.estimates.get(0).strategy() == RefreshStrategy.FULL) {
        obstacle = "a rebuild was estimated to be quicker; mode: incremental overrules that";
      } else {
        attempt.choose(incremental.strategy(), changes.description(), work);
        Optional<BuildResult> result = incremental.run();
        if (result.isPresent()) {
          return result.get();
        }
        obstacle =
            "more than %s partitions changed; choose coarser ones with partition_by"
                .formatted(Partitioning.MAX_PARTITIONS);
      }
    }
    String reason = obstacle + " (" + changes.description() + ")";
    attempt.choose(RefreshStrategy.FULL, reason, sourceRows);
    return new FullBuild(context)
        .run(reason, current.auxiliaryTables(), join -> !changes.touch(join.source()));
  }

  private void checkJoins(BuildContext context, Generation current, SourceChanges changes) {
    List<JoinCheck> checks = context.rollup.joinChecks();
    for (JoinCheck check : checks) {
      for (TableName table : check.tables()) {
        if (changes.of(table) instanceof Change.Appended grown) {
          String version = current.mark(table).version();
          joinChecks.carryOver(
              check, table, version, grown.added().relation(), context.sources, context.session);
        }
      }
    }
    joinChecks.require(checks, context.sources, context.session);
  }

  private BuildResult rebuild(BuildContext context, String reason, RefreshAttempt attempt) {
    attempt.choose(RefreshStrategy.FULL, reason, context.fact().size().rows());
    joinChecks.require(context.rollup.joinChecks(), context.sources, context.session);
    return new FullBuild(context).run(reason, Map.of(), join -> false);
  }

  private void publish(BuildContext context, BuildResult result) {
    List<Snapshot> read = context.sources.snapshots(context.rollup.tables());
    Map<TableName, Generation.SourceMark> marks = new HashMap<>();
    read.forEach(snapshot -> marks.put(snapshot.table(), Generation.SourceMark.of(snapshot)));
    context.session.confirm(read);
    context.session.commit();
    if (!inventory.publish(
        context.materialization,
        new Generation(result.contents(), context.asOf(), marks, result.auxiliaryTables()))) {
      throw BuildContext.superseded();
    }
  }
}
