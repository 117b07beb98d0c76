package dev.quern.bench;

import dev.quern.bench.SoakProject.Question;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "soak",
    description =
        "Check every answer of a server in a 512 MB heap, under 200 connections, while its data and views change.")
final class SoakBench implements Callable<Integer> {
  private static final int CONNECTIONS = 200;
  private static final int SAMPLES = 10;
  private static final Pattern SHOWN_METRICS =
      Pattern.compile(
          "quern_(queries_total|cache_hits|queue_wait|query_errors|refreshes_total|refresh_duration_seconds_count|http_conn).*");
  private static final long BURST_EVERY = TimeUnit.SECONDS.toNanos(60);

  @Option(names = "--seconds", description = "Default: ${DEFAULT-VALUE}.")
  private int seconds = 600;

  @Option(
      names = "--pause",
      description = "A client's mean pause, in milliseconds. Default: ${DEFAULT-VALUE}.")
  private int pause = 15_000;

  private final AtomicLong right = new AtomicLong();
  private final AtomicLong overloaded = new AtomicLong();
  private final AtomicLong faults = new AtomicLong();
  private final CountDownLatch over = new CountDownLatch(1);

  /** The server's memory, in MB. */
  private record Memory(double resident, double heap) {}

  @Override
  public Integer call() throws Exception {
    var project = new SoakProject();
    ExecutorService threads = Executors.newCachedThreadPool();
    try (var server = QuernServer.small(project.dir)) {
      List<SoakClient> clients = new ArrayList<>();
      for (int i = 0; i < CONNECTIONS; i++) {
        clients.add(connect(i, project, server));
      }
      List<Future<?>> work =
          new ArrayList<>(List.of(threads.submit(() -> disturb(project, server))));
      IntStream.range(0, CONNECTIONS)
          .forEach(i -> work.add(threads.submit(() -> keepAsking(i, clients.get(i), project))));
      List<Memory> samples = watch(server);
      over.countDown();
      for (Future<?> each : work) {
        each.get();
      }
      var metrics = server.request("/q/metrics", SoakProject.ADMIN, project.password);
      send(metrics, SoakClient.Http.newClient())
          .lines()
          .filter(SHOWN_METRICS.asMatchPredicate())
          .forEach(System.out::println);
      int exit = server.stop();
      boolean level = isLevel(samples);
      System.out.printf(
          "%d right, %d overloaded, %d faults; memory %s; exit code %d%n",
          right.get(), overloaded.get(), faults.get(), level ? "level" : "GROWING", exit);
      return faults.get() == 0 && right.get() > 0 && level && exit == 0 ? 0 : 1;
    } finally {
      threads.shutdownNow();
    }
  }

  private static int userOf(int client) {
    return client / 2 % SoakProject.USERS;
  }

  private static SoakClient connect(int client, SoakProject project, QuernServer server)
      throws SQLException {
    String user = SoakProject.name(userOf(client));
    boolean isDirect = client < CONNECTIONS / 5;
    return client % 2 == 0
        ? SoakClient.Wire.on(server.connect(user, project.password), isDirect)
        : new SoakClient.Http(
            SoakClient.Http.newClient(),
            server.request("/api/v1/sql", user, project.password),
            isDirect);
  }

  private @Nullable Void keepAsking(int number, SoakClient client, SoakProject project)
      throws InterruptedException, SQLException {
    Random random = new Random(number);
    try (client) {
      while (!over.await(nextPause(random), TimeUnit.NANOSECONDS)) {
        Question question = Question.any(random);
        long askedAt = System.nanoTime();
        try {
          Optional<List<List<Long>>> rows = client.ask(question);
          if (rows.isEmpty()) {
            overloaded.incrementAndGet();
          } else if (project.isRight(userOf(number), question, askedAt, rows.get())) {
            right.incrementAndGet();
          } else {
            fault("WRONG for client " + number + ": " + question + " gave " + rows.get());
          }
        } catch (IOException | SQLException e) {
          fault("client " + number + ": " + e);
        }
      }
    }
    return null;
  }

  /** Every pause ends at the next burst, when all clients ask at once. */
  private long nextPause(Random random) {
    return Math.min(
        TimeUnit.MILLISECONDS.toNanos(random.nextInt(2 * pause + 1)),
        BURST_EVERY - Math.floorMod(System.nanoTime(), BURST_EVERY));
  }

  private @Nullable Void disturb(SoakProject project, QuernServer server) throws Exception {
    Random random = new Random(1);
    HttpClient http = SoakClient.Http.newClient();
    for (int step = 1; !over.await(5, TimeUnit.SECONDS); step++) {
      project.changeData(random);
      if (step % 5 == 0) {
        project.editView();
      }
      if (step % 3 == 0) {
        String mode = step % 2 == 0 ? "full" : "incremental";
        var refresh =
            server.request("/api/v1/views/sales/refresh", SoakProject.ADMIN, project.password);
        send(refresh.POST(BodyPublishers.ofString("{\"mode\": \"" + mode + "\"}")), http);
      }
    }
    return null;
  }

  private String send(HttpRequest.Builder request, HttpClient http)
      throws IOException, InterruptedException {
    var response = http.send(request.build(), BodyHandlers.ofString());
    if (response.statusCode() != 200) {
      fault(response.uri().getPath() + ": " + response.statusCode() + " " + response.body());
    }
    return response.body();
  }

  private List<Memory> watch(QuernServer server) throws IOException, InterruptedException {
    System.out.println(
        "| Seconds | Right answers | Heap after GC | Resident | Processor time |\n|--:|--:|--:|--:|--:|");
    List<Memory> samples = new ArrayList<>();
    long start = System.nanoTime();
    for (int i = 1; i <= SAMPLES; i++) {
      int due = seconds * i / SAMPLES;
      TimeUnit.NANOSECONDS.sleep(start + TimeUnit.SECONDS.toNanos(due) - System.nanoTime());
      Memory memory = new Memory(server.residentMegabytes(), server.liveHeapMegabytes());
      samples.add(memory);
      System.out.printf(
          "| %d | %d | %.0f MB | %.0f MB | %d s |%n",
          due, right.get(), memory.heap(), memory.resident(), server.processorTime().toSeconds());
    }
    return samples;
  }

  /** Compares the end with the middle, since caches fill and code compiles in the first half. */
  private static boolean isLevel(List<Memory> samples) {
    Memory middle = samples.get(SAMPLES / 2 - 1);
    Memory last = samples.get(SAMPLES - 1);
    return last.heap() <= middle.heap() * 1.15 && last.resident() <= middle.resident() * 1.15;
  }

  private void fault(String what) {
    if (faults.incrementAndGet() <= 20) {
      System.out.println(what);
    }
  }
}
