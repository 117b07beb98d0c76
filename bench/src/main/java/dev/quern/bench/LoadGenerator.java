package dev.quern.bench;

import com.google.common.math.Quantiles;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;

/** Loads one contender and times it. Each client sends its next query on getting an answer. */
final class LoadGenerator implements AutoCloseable {
  private static final int MAX_CHECKED = 20 * Dashboard.TILES;

  private record Sample(TileQuery question, QueryClient.Answer answer) {}

  private final Contender contender;
  private final List<QueryClient> clients = new ArrayList<>();
  private final ExecutorService threads;
  private final List<Double> millis = new ArrayList<>();
  private final List<Sample> samples = new ArrayList<>();
  private final Random random = new Random(0);
  private long elapsedNanos;

  LoadGenerator(Contender contender, int clientCount) throws Exception {
    this.contender = contender;
    for (int i = 0; i < clientCount; i++) {
      clients.add(contender.connect().call());
    }
    threads = Executors.newFixedThreadPool(clientCount);
  }

  void run(List<TileQuery> round) throws IOException, InterruptedException, ExecutionException {
    int count = Math.min(round.size(), contender.maxPerRound());
    List<String> requests = new ArrayList<>();
    for (TileQuery question : round.subList(0, count)) {
      requests.add(contender.writer().of(question));
    }
    long[] nanos = new long[count];
    QueryClient.Answer[] answers = new QueryClient.Answer[count];
    AtomicInteger next = new AtomicInteger();
    List<Callable<Long>> work = new ArrayList<>();
    for (QueryClient client : clients) {
      work.add(
          () -> {
            for (int i = next.getAndIncrement(); i < count; i = next.getAndIncrement()) {
              long sent = System.nanoTime();
              answers[i] = client.ask(requests.get(i));
              nanos[i] = System.nanoTime() - sent;
            }
            return System.nanoTime();
          });
    }
    long start = System.nanoTime();
    long end = start;
    for (Future<Long> finished : threads.invokeAll(work)) {
      end = Math.max(end, finished.get());
    }
    elapsedNanos += end - start;
    LongStream.of(nanos).forEach(time -> millis.add(time / 1e6));
    random
        .ints(0, count)
        .distinct()
        .limit(Math.min(count, MAX_CHECKED / 4))
        .forEach(i -> samples.add(new Sample(round.get(i), answers[i])));
  }

  /** Discards the timings so far, which makes them a warm-up. */
  void reset() {
    millis.clear();
    samples.clear();
    elapsedNanos = 0;
  }

  /** Checks a random sample of the timed answers, and sums up. */
  Timings finish(ReferenceAnswers reference) throws IOException, SQLException {
    Collections.shuffle(samples, random);
    List<Sample> checked = samples.subList(0, Math.min(samples.size(), MAX_CHECKED));
    for (Sample sample : checked) {
      reference.check(contender.name(), sample.question(), sample.answer().rows());
    }
    return new Timings(
        contender.name(),
        clients.size(),
        millis.size(),
        checked.size(),
        Quantiles.median().compute(millis),
        Quantiles.percentiles().index(99).compute(millis),
        Collections.max(millis),
        millis.size() * 1e9 / elapsedNanos);
  }

  @Override
  public void close() throws IOException, SQLException {
    threads.shutdownNow();
    for (QueryClient client : clients) {
      client.close();
    }
  }
}
