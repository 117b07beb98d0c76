package dev.quern.materializer.refresh.publish;

import com.google.common.base.Suppliers;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.quern.materializer.refresh.runs.RefreshRun;
import dev.quern.materializer.serving.execution.BackgroundSessions;
import dev.quern.materializer.serving.freshness.SourceMonitor;
import dev.quern.materializer.serving.inventory.Generation;
import dev.quern.materializer.serving.inventory.Inventory;
import dev.quern.materializer.serving.inventory.Materialization;
import dev.quern.materializer.serving.inventory.TableHolds;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.TableName;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.measure.PublishedRollup;
import dev.quern.rewriter.rollup.Match;
import dev.quern.rewriter.rollup.Rollup;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.Views;
import dev.quern.state.Lease;
import dev.quern.state.MaterializationKey;
import dev.quern.state.StateDatabase;
import dev.quern.warehouse.PublishTarget;
import dev.quern.warehouse.Rows;
import dev.quern.warehouse.Work;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Publishes each generation of the rollups that have {@code publish_as}, and withdraws the names
 * that no rollup has any more.
 */
public final class Publisher {
  private static final System.Logger LOG = System.getLogger(Publisher.class.getName());

  /** The wait before a retry, or before published and clock-dependent values are checked again. */
  private static final Duration RETRY_INTERVAL = Duration.ofSeconds(30);

  /**
   * A view may be missing this long, since an editor or a deployment may briefly remove its file.
   */
  private static final Duration ABSENCE = Duration.ofMinutes(1);

  /** The last attempt to publish a table. Its {@code contents} are blank unless it succeeded. */
  private record PublishAttempt(
      String table,
      MetricView view,
      Instant at,
      String contents,
      RefreshRun.@Nullable Failure failure) {}

  private final Inventory inventory;
  private final BackgroundSessions sessions;
  private final SourceMonitor sources;
  private final Clock clock;
  private final Supplier<String> owner;
  private final PublishedNames names;
  private final Map<TableName, PublishAttempt> attempts = new ConcurrentHashMap<>();

  @GuardedBy("this")
  private final Map<TableName, Instant> withdrawals = new HashMap<>();

  private final AtomicInteger leadsLost = new AtomicInteger();
  private volatile @Nullable List<PublishedRollup> wanted;

  public Publisher(
      StateDatabase state,
      Inventory inventory,
      SourceMonitor sources,
      BackgroundSessions sessions,
      Clock clock) {
    this.inventory = inventory;
    this.sessions = sessions;
    this.sources = sources;
    this.clock = clock;
    this.owner = Suppliers.memoize(state::projectId);
    this.names = new PublishedNames(state, clock, RETRY_INTERVAL);
  }

  /** Sets what to publish. Until this has been called, nothing is withdrawn. */
  public void serve(Views views) {
    wanted =
        views.stars().stream().flatMap(view -> PublishedRollup.publishedBy(view).stream()).toList();
  }

  /** Forgets what was published, since the server that takes over may change all of it. */
  public void forget() {
    leadsLost.incrementAndGet();
    attempts.clear();
    names.forget();
  }

  public synchronized void publishWhatIsDue() {
    List<PublishedRollup> all = wanted;
    if (all == null) {
      return;
    }
    Map<TableName, String> unwanted = new HashMap<>(names.all());
    all.forEach(values -> unwanted.remove(values.publishing().target()));
    withdrawals.keySet().retainAll(unwanted.keySet());
    unwanted.forEach(this::withdrawIfDue);
    for (PublishedRollup values : all) {
      // Quern does not see its readers, so its sources are watched as if it were being queried.
      sources.touch(values.view());
      publish(values, false);
    }
  }

  /** Publishes a materialization even if nothing has changed. Returns the reason if that fails. */
  public Optional<RefreshRun.Failure> publishNow(MaterializationKey key) {
    find(key).ifPresent(values -> publish(values, true));
    return failure(key);
  }

  /** Returns why the last attempt to publish it failed, if it did. */
  public Optional<RefreshRun.Failure> failure(MaterializationKey key) {
    return find(key)
        .map(values -> attempts.get(values.publishing().target()))
        .map(PublishAttempt::failure);
  }

  private Optional<PublishedRollup> find(MaterializationKey key) {
    return Stream.ofNullable(wanted)
        .flatMap(List::stream)
        .filter(values -> key(values).equals(key))
        .findFirst();
  }

  private synchronized void publish(PublishedRollup values, boolean isAsked) {
    Runnable requireLead = requireSameLead();
    Materialization current = inventory.find(key(values)).orElse(null);
    Generation built = current == null ? null : current.generation();
    if (current == null || built == null || !current.view().equals(values.view())) {
      return;
    }
    TableName target = values.publishing().target();
    PublishAttempt last = isAsked ? null : attempts.get(target);
    boolean isSame =
        last != null
            && last.view().equals(values.view())
            && (last.failure() != null || last.table().equals(built.table()));
    if (last != null && isSame && clock.instant().isBefore(last.at().plus(RETRY_INTERVAL))) {
      return;
    }
    String contents = "";
    RefreshRun.Failure failure = null;
    try (var holds = new TableHolds(inventory)) {
      if (!holds.hold(built.table())) {
        return;
      }
      String before = last == null ? "" : last.contents();
      contents = write(values, current.rollup(), holds.qualify(built.table()), requireLead, before);
    } catch (QuernException cause) {
      if (cause.code() == ErrorCode.CANCELLED || StateDatabase.isOutage(cause)) {
        throw cause;
      }
      failure =
          new RefreshRun.Failure(
              cause.code(), "cannot publish it as " + target + ": " + cause.getMessage());
      if (last == null || !failure.equals(last.failure())) {
        LOG.log(
            System.Logger.Level.WARNING,
            "{0} of {1}: {2}",
            values.name(),
            values.view().name(),
            failure.message());
      }
    }
    attempts.put(
        target,
        new PublishAttempt(built.table(), values.view(), clock.instant(), contents, failure));
  }

  /**
   * Publishes the values, and returns a text that differs whenever the rows may differ. If that
   * equals {@code before}, it writes nothing unless the published rows were removed or replaced
   * since.
   */
  private String write(
      PublishedRollup values, Rollup rollup, String table, Runnable requireLead, String before) {
    Match.Found rows =
        values.read(rollup, table, clock.instant()).orElseThrow(Publisher::underivable);
    String sql = sessions.sql(rows.relation(), clock.instant());
    String contents = values.columns() + sql;
    var target = new PublishTarget(values.publishing().target(), owner.get(), requireLead);
    return sessions.run(
        Work.background(Work.Purpose.REFRESH, values.view().name()).on(values.name()),
        session -> {
          if (contents.equals(before) && session.isPublished(target, values.columns(), sql)) {
            return contents;
          }
          for (Relation guard : rows.guards()) {
            try (Rows found = session.query(sessions.sql(guard, clock.instant()), guard.types())) {
              if (found.next() != null) {
                throw underivable();
              }
            }
          }
          names.add(target.name(), values.view().name());
          requireLead.run();
          session.publish(target, values.columns(), sql);
          // The next leader may have withdrawn the name before the write arrived.
          names.add(target.name(), values.view().name());
          return contents;
        });
  }

  @GuardedBy("this")
  private void withdrawIfDue(TableName name, String view) {
    Runnable requireLead = requireSameLead();
    Views views = inventory.views();
    Instant now = clock.instant();
    if (views.isBrokenStar(view)) {
      withdrawals.remove(name);
      return;
    }
    if (now.isBefore(
        withdrawals.computeIfAbsent(
            name, first -> views.star(view).isPresent() ? now : now.plus(ABSENCE)))) {
      return;
    }
    requireLead.run();
    withdrawals.put(name, now.plus(RETRY_INTERVAL));
    attempts.remove(name);
    try {
      sessions.run(
          Work.background(Work.Purpose.REFRESH, view),
          session -> {
            session.unpublish(new PublishTarget(name, owner.get(), requireLead));
            return name;
          });
      names.remove(name);
    } catch (QuernException failure) {
      LOG.log(
          System.Logger.Level.WARNING,
          "{0} is no longer kept current, but cannot be removed: {1}",
          name,
          failure.getMessage());
    }
  }

  /**
   * Returns a check that this server has led without a break. To lead again is not enough, since
   * another server may have published in between.
   */
  private Runnable requireSameLead() {
    int lost = leadsLost.get();
    return () -> {
      inventory.requireLead();
      if (leadsLost.get() != lost) {
        throw Lease.lost();
      }
    };
  }

  private static MaterializationKey key(PublishedRollup values) {
    return new MaterializationKey(values.view().name(), values.name());
  }

  private static QuernException underivable() {
    return new QuernException(
        ErrorCode.INVALID_DATA, "its values do not follow from what it stores");
  }
}
