package dev.quern.materializer;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.quern.materializer.serving.inventory.Inventory;
import dev.quern.materializer.serving.inventory.MaterializationStore;
import dev.quern.materializer.serving.inventory.StoredTables;
import dev.quern.state.Lease;
import dev.quern.state.StateConfig;
import dev.quern.state.StateDatabase;
import dev.quern.warehouse.Warehouse;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Competes for the lease, and keeps this server in step with the state that it shares. */
final class LeaderElection implements Replica {
  private static final System.Logger LOG = System.getLogger(LeaderElection.class.getName());
  private static final Duration LONGEST_GAP = Duration.ofSeconds(1);
  private static final int GAPS_PER_LEASE = 5;
  private static final int LEASES_OF_GRACE = 4;
  private static final int LEASES_BETWEEN_RECONCILING = 20;

  private final Lease lease;
  private final Duration length;
  private final MaterializationStore store;
  private final Inventory inventory;
  private final ScheduledExecutorService threads =
      Executors.newScheduledThreadPool(
          2, new ThreadFactoryBuilder().setDaemon(true).setNameFormat("quern-lease").build());

  @GuardedBy("this")
  private @Nullable ReplicaSync sync;

  private volatile String address = "";
  private volatile OptionalLong ledTerm = OptionalLong.empty();
  private volatile boolean isCutOff;

  @GuardedBy("this")
  private ReplicaRole reported = ReplicaRole.ALONE;

  @GuardedBy("this")
  private long reconciledAt;

  LeaderElection(StateConfig config, StateDatabase state, Warehouse warehouse, Clock clock) {
    this.lease = new Lease(config);
    this.length = config.lease();
    this.store = new MaterializationStore(state);
    Duration grace = length.multipliedBy(LEASES_OF_GRACE);
    this.inventory =
        new Inventory(new StoredTables(warehouse, state, () -> role().leads(), grace), clock);
  }

  Inventory inventory() {
    return inventory;
  }

  /** Starts competing for the lease. It tolerates an outage, but fails on a refused login. */
  @SuppressWarnings("FutureReturnValueIgnored") // each round reports its own failure
  synchronized void start(ReplicaSync notified) {
    sync = notified;
    StateDatabase.unlessDown(() -> lease.keep(address));
    catchUp();
    long gap = Math.min(LONGEST_GAP.toMillis(), length.toMillis() / GAPS_PER_LEASE);
    threads.scheduleWithFixedDelay(
        () -> logFailures(() -> lease.keep(address)), gap, gap, TimeUnit.MILLISECONDS);
    threads.scheduleWithFixedDelay(
        () -> logFailures(this::catchUp), gap, gap, TimeUnit.MILLISECONDS);
  }

  /** Waits until this server leads, for as long as the lease of a crashed server could last. */
  boolean awaitLead() {
    long end = System.nanoTime() + length.plus(LONGEST_GAP.multipliedBy(3)).toNanos();
    while (!role().leads() && System.nanoTime() < end) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
    }
    return role().leads();
  }

  @Override
  public void advertise(String url) {
    address = url;
  }

  @Override
  public Optional<String> leadersAddress() {
    return lease.otherHolder().filter(url -> !url.isEmpty());
  }

  /** Reads the clock, so a server that has been frozen knows at once that it no longer leads. */
  @Override
  public ReplicaRole role() {
    if (inventory.leads() && ledTerm.isPresent() && ledTerm.equals(lease.term())) {
      return ReplicaRole.LEADER;
    }
    return isCutOff ? ReplicaRole.CUT_OFF : ReplicaRole.FOLLOWER;
  }

  @Override
  public synchronized void catchUp() {
    isCutOff = !StateDatabase.unlessDown(this::takeRole);
    ReplicaRole now = role();
    if (now != reported) {
      reported = now;
      LOG.log(
          now == ReplicaRole.CUT_OFF ? System.Logger.Level.WARNING : System.Logger.Level.INFO,
          switch (now) {
            case LEADER, ALONE -> "This server holds the lease, and refreshes and advises";
            case FOLLOWER -> "This server follows the one that holds the lease";
            case CUT_OFF -> "The state database is unavailable; queries go on, refreshes wait";
          });
    }
  }

  private synchronized void takeRole() {
    ReplicaSync notified = requireNonNull(sync);
    if (ledTerm.isPresent() && role() != ReplicaRole.LEADER) {
      ledTerm = OptionalLong.empty();
      notified.leadLost();
    }
    OptionalLong term = lease.term();
    if (term.isEmpty()) {
      inventory.follow(store);
    } else if (ledTerm.isEmpty()) {
      // This comes first, so that the pins and the pause apply before any background work runs.
      notified.catchUp(ReplicaRole.FOLLOWER);
      inventory.lead(store.fenced(db -> lease.fence(db, term.getAsLong())));
      ledTerm = term;
    } else if (System.nanoTime() - reconciledAt
        > length.multipliedBy(LEASES_BETWEEN_RECONCILING).toNanos()) {
      reconciledAt = System.nanoTime();
      inventory.reconcileSoon();
    }
    notified.catchUp(role());
  }

  private static void logFailures(Runnable round) {
    try {
      StateDatabase.unlessDown(round);
    } catch (RuntimeException failure) {
      LOG.log(System.Logger.Level.ERROR, "Could not keep in step with the other servers", failure);
    }
  }

  @Override
  public void leave() {
    MoreExecutors.shutdownAndAwaitTermination(threads, LONGEST_GAP.multipliedBy(2));
    lease.close();
  }
}
