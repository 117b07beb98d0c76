package dev.quern.bi.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import dev.quern.bi.catalog.SystemCatalog;
import dev.quern.bi.error.PgException;
import dev.quern.bi.session.SharedResources;
import dev.quern.bi.type.PgType;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.Stream;

/**
 * Plays bytes to a connection, in this process. The first byte says what the rest is, since a
 * mutation seldom keeps a message's length right. See scripts/fuzz.sh.
 */
public final class WireFuzzer {
  /** All that a client sends. */
  static final char RAW = 'R';

  /** Messages after the start-up, without their lengths and with {@link #NEXT} between them. */
  static final char MESSAGES = 'M';

  /** The text of one query. */
  static final char QUERY = 'Q';

  /** The number of a type, then a value to bind both as text and as binary. */
  static final char PARAMETER = 'P';

  private static final String NEXT = "\u00fe";
  private static final String START = sized("\0\3\0\0user\0ana\0\0");
  private static final WireOptions OPTIONS =
      new WireOptions(new InetSocketAddress(0), null, WireLimits.DEFAULT);
  private static final List<PgType> TYPES = List.of(PgType.values());
  private static final Echo ECHO = new Echo();
  private static final SharedResources SOURCES =
      new SharedResources(
          ECHO, SystemCatalog.open(ECHO), Runnable::run, WireLimits.DEFAULT.connections());
  private static final ScheduledExecutorService TIMER = timer();
  private static final Logger FAILURES = Logger.getLogger(PgException.class.getName());

  private WireFuzzer() {}

  public static void fuzzerInitialize() throws Throwable {
    FAILURES.setUseParentHandlers(false);
    play(QUERY + "SELECT relname FROM pg_class; SHOW ALL; SET TIME ZONE 'Asia/Tokyo'");
  }

  public static void fuzzerTestOneInput(byte[] input) throws Throwable {
    if (input.length > 1) {
      play(new String(input, ISO_8859_1));
    }
  }

  /** Gives the server's bytes, and throws what the server reported as an internal error. */
  static String play(String input) throws Throwable {
    var socket = new Recording(sent(input.charAt(0), input.substring(1)).getBytes(ISO_8859_1));
    var unexpected = new Unexpected();
    FAILURES.addHandler(unexpected);
    try {
      new ClientConnection(
              socket, 1, OPTIONS, SOURCES, new Alone(), new StatementMonitor(TIMER, Runnable::run))
          .serve();
    } finally {
      FAILURES.removeHandler(unexpected);
    }
    if (unexpected.failure != null) {
      throw unexpected.failure;
    }
    return socket.received.toString(ISO_8859_1);
  }

  private static String sent(char kind, String rest) {
    return switch (kind) {
      case MESSAGES -> START + framed(rest.split(NEXT));
      case QUERY -> START + framed("Q" + rest + "\0");
      case PARAMETER -> {
        PgType type = TYPES.get(rest.charAt(0) % TYPES.size());
        String value = "\0\1" + int32(rest.length() - 1) + rest.substring(1);
        yield START
            + framed("P\0SELECT $1 FROM v\0\0\1" + int32(type.oid()))
            + framed("B\0\0\0\0" + value + "\0\0", "E\0\0\0\0\0", "S")
            + framed("B\0\0\0\1\0\1" + value + "\0\1\0\1", "E\0\0\0\0\0", "S");
      }
      default -> rest;
    };
  }

  private static String framed(String... messages) {
    return Stream.of(messages)
        .filter(message -> !message.isEmpty())
        .map(message -> message.charAt(0) + sized(message.substring(1)))
        .collect(joining());
  }

  private static String sized(String body) {
    return int32(body.length() + 4) + body;
  }

  private static String int32(int value) {
    return new String(ByteBuffer.allocate(4).putInt(value).array(), ISO_8859_1);
  }

  /** Writes seeds into the given folder. Run it from the root of the repository. */
  public static void main(String[] args) throws IOException {
    List<String> seeds = new ArrayList<>();
    Path catalog =
        Path.of("connectors/pg-catalog/src/test/resources/dev/quern/connector/pgcatalog");
    Path commands = Path.of("bi-adapters/src/test/resources/dev/quern/bi/wire/commands.sql");
    for (Path file :
        List.of(catalog.resolve("clients.sql"), catalog.resolve("dialect.sql"), commands)) {
      for (String block : Files.readString(file, ISO_8859_1).split("\n\n", -1)) {
        seeds.add(QUERY + block.replaceAll("(?m)^(--|:|>|!).*\n?", ""));
      }
    }
    for (char type = 0; type < TYPES.size(); type++) {
      String array = int32(1) + int32(0) + int32(23) + int32(1) + int32(1) + int32(4) + int32(7);
      for (String value :
          List.of(
              "1.5e3",
              "2024-01-05 10:00+02",
              "{1,\"a\"}",
              "\0\1\0\0\0\0\0\2\0\7",
              "12345678",
              array)) {
        seeds.add("" + PARAMETER + type + value);
      }
    }
    String extended =
        String.join(
            NEXT,
            "Ps\0SELECT $1 FROM v\0\0\0",
            "DSs\0",
            "Bp\0s\0\0\1\0\1\0\1\0\0\0\1x\0\1\0\1",
            "DPp\0",
            "Ep\0\0\0\0\1",
            "H",
            "Ep\0\0\0\0\0",
            "CPp\0",
            "S",
            "X");
    seeds.add(MESSAGES + extended);
    seeds.add(RAW + START + framed(extended.split(NEXT)));
    seeds.add(
        RAW
            + sized(int32(Startup.SSL_REQUEST))
            + sized(int32(Startup.CANCEL_REQUEST) + "12345678"));
    seeds.add(RAW + sized("\0\3\0\2user\0a\0options\0-c role=b\0TimeZone\0UTC\0_pq_.x\0y\0\0"));
    seeds.add(
        RAW
            + sized("\0\3\0\0user\0scram\0\0")
            + framed(
                "pSCRAM-SHA-256\0" + int32(11) + "n,,n=,r=abc",
                "pc=biws,r=abc,p=" + "A".repeat(43) + "="));
    for (int i = 0; i < seeds.size(); i++) {
      Files.writeString(Path.of(args[0], "seed-" + i), seeds.get(i), ISO_8859_1);
    }
  }

  private static ScheduledExecutorService timer() {
    var timer = new ScheduledThreadPoolExecutor(1);
    timer.setRemoveOnCancelPolicy(true);
    timer.setKeepAliveTime(1, TimeUnit.SECONDS);
    timer.allowCoreThreadTimeOut(true);
    return timer;
  }

  /** A socket that is connected to nothing. */
  private static final class Recording extends Socket {
    final ByteArrayOutputStream received = new ByteArrayOutputStream();
    private final InputStream sent;

    Recording(byte[] sent) {
      this.sent = new ByteArrayInputStream(sent);
    }

    @Override
    public InputStream getInputStream() {
      return sent;
    }

    @Override
    public OutputStream getOutputStream() {
      return received;
    }

    @Override
    public InetAddress getInetAddress() {
      return InetAddress.getLoopbackAddress();
    }

    @Override
    public void setTcpNoDelay(boolean on) {}

    @Override
    public void setKeepAlive(boolean on) {}
  }

  private static final class Unexpected extends Handler {
    Throwable failure;

    @Override
    public void publish(LogRecord record) {
      failure = record.getThrown();
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }

  private static final class Alone implements ClientConnection.Peers {
    @Override
    public void cancel(Startup.Cancel request) {}

    @Override
    public boolean admit() {
      return true;
    }

    @Override
    public void leave() {}

    @Override
    public boolean isDraining() {
      return false;
    }
  }
}
