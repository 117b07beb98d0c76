package dev.quern.bi.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.bi.backend.Account;
import dev.quern.bi.backend.Backend;
import dev.quern.bi.backend.SignIn;
import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;
import dev.quern.bi.session.ClientSession;
import dev.quern.bi.session.SharedResources;
import dev.quern.model.error.LimitText;
import dev.quern.model.error.QuernException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.security.SecureRandom;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/** One client, from its first byte to its last. Other threads only watch, cancel and drop it. */
final class ClientConnection {
  private static final System.Logger LOG = System.getLogger(ClientConnection.class.getName());
  private static final Duration SIGN_IN_LIMIT = Duration.ofSeconds(30);
  private static final String SHUTTING_DOWN = "the server is shutting down";
  private static final Duration WATCH_EVERY = Duration.ofSeconds(1);
  private static final Duration WATCH_AFTER = Duration.ofMillis(100);
  private static final Duration CLOSING_LIMIT = Duration.ofSeconds(2);
  private static final SecureRandom RANDOM = new SecureRandom();

  /** What a connection needs of the others. */
  interface Peers {
    void cancel(Startup.Cancel request);

    /** Counts a new session, and returns false if there are too many. */
    boolean admit();

    void leave();

    boolean isDraining();
  }

  private record Channel(Socket socket, MessageReader in, MessageWriter out) {
    static Channel on(Socket socket) throws IOException {
      return new Channel(
          socket,
          new MessageReader(socket.getInputStream()),
          new MessageWriter(socket.getOutputStream()));
    }
  }

  private final Socket plain;
  private final int processId;
  private final int secret = RANDOM.nextInt();
  private final long openedAt = System.nanoTime();
  private final WireOptions options;
  private final SharedResources sources;
  private final Peers peers;
  private final StatementMonitor activity;
  private long watchedAt = openedAt - WATCH_EVERY.toNanos();
  private volatile Channel channel;
  private volatile boolean isSignedIn;
  private volatile boolean isIdle;
  private volatile boolean isDismissed;
  private @Nullable String claimedUser;
  private @Nullable Account provedAccount;
  private volatile boolean hasResultPartRead;

  ClientConnection(
      Socket socket,
      int processId,
      WireOptions options,
      SharedResources sources,
      Peers peers,
      StatementMonitor activity)
      throws IOException {
    socket.setTcpNoDelay(true);
    socket.setKeepAlive(true);
    this.plain = socket;
    this.processId = processId;
    this.options = options;
    this.sources = sources;
    this.peers = peers;
    this.activity = activity;
    this.channel = Channel.on(socket);
  }

  void serve() {
    try {
      Startup request = negotiate();
      claimedUser =
          request instanceof Startup.Connect connect ? connect.fields().get("user") : null;
      if (request instanceof Startup.Cancel cancel) {
        peers.cancel(cancel);
      } else if (peers.isDraining()) {
        throw new FatalException(SqlState.CANNOT_CONNECT_NOW, SHUTTING_DOWN);
      } else if (peers.admit()) {
        try {
          converse((Startup.Connect) request);
        } finally {
          peers.leave();
        }
      } else {
        throw new FatalException(
            SqlState.TOO_MANY_CONNECTIONS,
            "sorry, too many clients already: the most is "
                + options.limits().connections()
                + LimitText.key("pg_connections"));
      }
    } catch (IOException gone) {
      LOG.log(System.Logger.Level.DEBUG, "A client went away", gone);
      if (isDismissed) {
        sendFatalError(new PgException(SqlState.ADMIN_SHUTDOWN, SHUTTING_DOWN));
      }
    } catch (FatalException fatal) {
      sendFatalError(fatal.reason);
      if (fatal.reason.state() == SqlState.PROGRAM_LIMIT_EXCEEDED) {
        discardInput();
      }
    } catch (RuntimeException failure) {
      sendFatalError(PgException.of(failure));
    } finally {
      drop();
    }
  }

  void cancel(int givenSecret) {
    if (givenSecret == secret) {
      activity.cancel("canceling statement due to user request");
    }
  }

  /**
   * Returns whether it is time to check on the client. Only one thread calls this. Each check costs
   * a thread and a read, which adds up over a long queue.
   */
  boolean needsWatching() {
    long now = System.nanoTime();
    if (now - watchedAt < WATCH_EVERY.toNanos()
        || !(activity.hasRunFor(WATCH_AFTER) || isOverdue())) {
      return false;
    }
    watchedAt = now;
    return true;
  }

  /** Stops the query of a client that has gone, and drops one that holds up the server. */
  void watch() {
    Channel now = channel;
    if (isOverdue() || now.in().hasEnded(now.socket())) {
      drop();
    }
  }

  boolean isSignedIn() {
    return isSignedIn;
  }

  boolean hasResultPartRead() {
    return hasResultPartRead;
  }

  /** Wakes its thread, which tells the client that the server is shutting down. */
  void dismissIfIdle() {
    try {
      if (isIdle && !isDismissed) {
        // The socket's own flag is set only after the reader has woken.
        isDismissed = true;
        plain.shutdownInput();
      }
    } catch (IOException gone) {
      drop();
    }
  }

  void drop() {
    try {
      plain.close();
    } catch (IOException e) {
      LOG.log(System.Logger.Level.DEBUG, "A socket failed to close", e);
    }
    activity.cancel("the client went away");
  }

  private boolean isOverdue() {
    Duration stall = activity.wasEvicted() ? CLOSING_LIMIT : options.limits().stall();
    return isSignedIn
        ? channel.out().isStalled(stall)
        : System.nanoTime() - openedAt > SIGN_IN_LIMIT.toNanos();
  }

  /** A client may ask for GSSAPI and then for TLS before it says what it wants. */
  private Startup negotiate() throws IOException {
    for (int round = 0; round < 3; round++) {
      Startup request = Startup.read(channel.socket().getInputStream());
      if (!(request instanceof Startup.Encrypt encrypt)) {
        return request;
      }
      SSLContext tls = encrypt.wantsTls() && !isEncrypted() ? options.tls() : null;
      channel.socket().getOutputStream().write(tls == null ? 'N' : 'S');
      if (tls != null) {
        channel =
            Channel.on(
                tls.getSocketFactory().createSocket(plain, InputStream.nullInputStream(), true));
      }
    }
    throw new FatalException(SqlState.PROTOCOL_VIOLATION, "too many requests for encryption");
  }

  private void converse(Startup.Connect request) throws IOException {
    MessageReader in = channel.in();
    MessageWriter out = channel.out();
    if ((request.version() & 0xFFFF) > 0 || !request.protocolOptions().isEmpty()) {
      out.begin('v').int32(3 << 16).int32(request.protocolOptions().size());
      request.protocolOptions().forEach(option -> out.string(option, UTF_8));
      out.end();
    }
    var client = new Backend.ConnectRequest(request.user(), plain.getInetAddress(), isEncrypted());
    SignIn method = sources.backend().signIn(client);
    if (method instanceof SignIn.Secret && !isEncrypted()) {
      throw new FatalException(
          SqlState.INVALID_AUTHORIZATION, "this sign-in needs TLS; set sslmode=require");
    }
    Account account = new Authentication(in, out, request.user()).run(method);
    provedAccount = account;
    request.requireDatabase();
    var responses = new BackendMessages(out);
    try (var session =
        new ClientSession(sources, account, processId, request.settings(), responses)) {
      var dispatcher = new Dispatcher(session, responses, activity);
      responses.cancelKey(processId, secret);
      isSignedIn = true;
      dispatcher.ready();
      for (boolean isReady = true; ; ) {
        hasResultPartRead = isReady && session.hasResultPartRead();
        isIdle = isReady;
        if (isReady && peers.isDraining() && !hasResultPartRead) {
          throw new FatalException(SqlState.ADMIN_SHUTDOWN, SHUTTING_DOWN);
        }
        FrontendMessage message = in.next(options.limits().messageBytes(), session.charset());
        isIdle = false;
        if (message.type == 'X') {
          return;
        }
        if (account.hasLapsed()) {
          throw new FatalException(
              SqlState.INVALID_AUTHORIZATION,
              "the token or password is no longer valid; sign in again");
        }
        dispatcher.handle(message);
        isReady = message.type == 'S' || message.type == 'Q';
      }
    }
  }

  private boolean isEncrypted() {
    return channel.socket() instanceof SSLSocket;
  }

  private void sendFatalError(PgException reason) {
    var end = new Backend.Disconnect(claimedUser, plain.getInetAddress(), provedAccount, reason);
    sources.backend().disconnected(end);
    try {
      new BackendMessages(channel.out()).fatal(reason);
    } catch (QuernException gone) {
      LOG.log(System.Logger.Level.DEBUG, "A client went away", gone);
    }
  }

  /** A client that is still sending an oversized message would see only a reset, not the reason. */
  private void discardInput() {
    long end = System.nanoTime() + CLOSING_LIMIT.toNanos();
    byte[] unwanted = new byte[1 << 16];
    try {
      plain.shutdownOutput();
      plain.setSoTimeout((int) CLOSING_LIMIT.toMillis());
      for (int read = 0; read >= 0 && System.nanoTime() - end < 0; ) {
        read = plain.getInputStream().read(unwanted);
      }
    } catch (IOException gone) {
      LOG.log(System.Logger.Level.DEBUG, "A client went away", gone);
    }
  }
}
