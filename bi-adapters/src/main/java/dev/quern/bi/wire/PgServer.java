package dev.quern.bi.wire;

import dev.quern.bi.backend.Backend;
import dev.quern.bi.catalog.SystemCatalog;
import dev.quern.bi.session.SharedResources;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/**
 * Serves the PostgreSQL protocol. Each connection has a thread, on which its queries run too: no
 * hand-over delays a fast one, and a client that reads slowly simply blocks its own.
 */
public final class PgServer implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(PgServer.class.getName());
  private static final Duration FAREWELL = Duration.ofMillis(500);
  private static final long WATCH_EVERY_MILLIS = 100;

  /**
   * These sockets are allowed beyond the sessions, so that a full server still hears a cancel, and
   * can say it is full.
   */
  private static final int SPARE_SOCKETS = 100;

  /** Queries are planned on a connection's thread, and large ones recurse deeply. */
  private static final long STACK_BYTES = 16 << 20;

  private final ServerSocket listener;
  private final WireOptions options;
  private final SharedResources sources;
  private final Semaphore sessions;
  private final Map<Integer, ClientConnection> connections = new ConcurrentHashMap<>();
  private final ExecutorService threads = Executors.newCachedThreadPool(PgServer::daemon);
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, PgServer::daemon);

  private volatile boolean isDraining;

  private PgServer(
      ServerSocket listener, WireOptions options, Backend backend, SystemCatalog catalog) {
    this.listener = listener;
    this.options = options;
    this.sources = new SharedResources(backend, catalog, threads, options.limits().connections());
    this.sessions = new Semaphore(options.limits().connections());
    timer.setRemoveOnCancelPolicy(true);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // it runs until the timer is shut down
  public static PgServer start(WireOptions options, Backend backend, SystemCatalog catalog)
      throws IOException {
    InetSocketAddress address = options.address();
    int backlog = options.limits().connections();
    var listener = new ServerSocket(address.getPort(), backlog, address.getAddress());
    var server = new PgServer(listener, options, backend, catalog);
    server.threads.execute(server::acceptAll);
    server.timer.scheduleWithFixedDelay(
        server::watchAll, 0, WATCH_EVERY_MILLIS, TimeUnit.MILLISECONDS);
    return server;
  }

  public int port() {
    return listener.getLocalPort();
  }

  public int sessions() {
    return options.limits().connections() - sessions.availablePermits();
  }

  /**
   * Refuses new sessions, and ends each open one once it has no statement running or result part
   * read. Returns when none is left, or at the limit. Cancel requests are still heard.
   */
  public void drain(Duration limit) {
    dismiss(connection -> !connection.hasResultPartRead(), limit);
  }

  private void dismiss(Predicate<ClientConnection> which, Duration limit) {
    isDraining = true;
    long end = System.nanoTime() + limit.toNanos();
    while (connections.values().stream().anyMatch(ClientConnection::isSignedIn)
        && System.nanoTime() - end < 0) {
      connections.values().stream().filter(which).forEach(ClientConnection::dismissIfIdle);
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
    }
  }

  @Override
  public void close() {
    try {
      listener.close();
    } catch (IOException e) {
      LOG.log(System.Logger.Level.WARNING, "Could not stop listening", e);
    }
    dismiss(any -> true, FAREWELL);
    connections.values().forEach(ClientConnection::drop);
    timer.shutdownNow();
    threads.shutdown();
  }

  private void acceptAll() {
    var peers = new Others();
    for (int processId = 1; !listener.isClosed(); processId = processId % Integer.MAX_VALUE + 1) {
      try {
        accept(listener.accept(), processId, peers);
      } catch (IOException | RejectedExecutionException e) {
        if (!listener.isClosed()) {
          LOG.log(
              System.Logger.Level.WARNING, "Could not accept a connection: {0}", e.getMessage());
          // The process is most likely out of file descriptors, so trying again at once would not
          // help.
          LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(WATCH_EVERY_MILLIS));
        }
      }
    }
  }

  private void accept(Socket socket, int processId, ClientConnection.Peers peers)
      throws IOException {
    if (connections.size() >= options.limits().connections() + SPARE_SOCKETS) {
      socket.close();
      return;
    }
    var connection =
        new ClientConnection(
            socket, processId, options, sources, peers, new StatementMonitor(timer, threads));
    connections.put(processId, connection);
    threads.execute(
        () -> {
          try {
            connection.serve();
          } finally {
            connections.remove(processId);
          }
        });
  }

  private void watchAll() {
    connections.values().stream()
        .filter(ClientConnection::needsWatching)
        .forEach(each -> threads.execute(each::watch));
  }

  private static Thread daemon(Runnable task) {
    var thread = new Thread(null, task, "quern-wire", STACK_BYTES);
    thread.setDaemon(true);
    return thread;
  }

  private final class Others implements ClientConnection.Peers {
    @Override
    public void cancel(Startup.Cancel request) {
      Optional.ofNullable(connections.get(request.processId()))
          .ifPresent(target -> target.cancel(request.secret()));
    }

    @Override
    public boolean admit() {
      return sessions.tryAcquire();
    }

    @Override
    public void leave() {
      sessions.release();
    }

    @Override
    public boolean isDraining() {
      return isDraining;
    }
  }
}
