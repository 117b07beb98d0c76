package dev.quern.server.metrics;

import static dev.quern.server.metrics.Meters.label;

import com.google.common.collect.Maps;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.quern.history.usage.Balance;
import dev.quern.history.usage.UsageAccount;
import dev.quern.warehouse.Cost;
import dev.quern.warehouse.Work.Purpose;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/**
 * Reports costs and savings since the start. A series begins with its first value other than zero,
 * and ends when its view, measure or materialization goes.
 */
public final class UsageMetrics {
  private enum Type {
    COUNTER,
    GAUGE
  }

  private record Figure(
      Type type, String name, String help, Tags tags, Function<Balance, Number> value) {
    double of(Balance balance) {
      return value.apply(balance).doubleValue();
    }
  }

  private record Series(UsageAccount account, Figure figure) {}

  private static final List<Figure> FIGURES = figures();

  private final MeterRegistry registry;
  private final Supplier<Map<UsageAccount, Balance>> source;

  @GuardedBy("this")
  private final Map<Series, Meter> registered = new HashMap<>();

  private volatile Map<UsageAccount, Balance> totals = Map.of();

  public UsageMetrics(MeterRegistry registry, Supplier<Map<UsageAccount, Balance>> source) {
    this.registry = registry;
    this.source = source;
  }

  /** Takes a new look at the totals. */
  public synchronized void update() {
    Map<UsageAccount, Balance> now = source.get();
    Map<Series, Meter> ended =
        Maps.filterKeys(registered, series -> !now.containsKey(series.account()));
    ended.values().forEach(registry::remove);
    ended.clear();
    totals = now;
    for (var entry : now.entrySet()) {
      for (Figure figure : FIGURES) {
        if (figure.of(entry.getValue()) != 0) {
          registered.computeIfAbsent(new Series(entry.getKey(), figure), this::register);
        }
      }
    }
  }

  private Meter register(Series series) {
    Figure figure = series.figure();
    String name = "quern.usage." + label(series.account().kind()) + "." + figure.name();
    Tags tags = tags(series.account()).and(figure.tags());
    ToDoubleFunction<UsageMetrics> read =
        self -> figure.of(self.totals.getOrDefault(series.account(), Balance.NONE));
    return switch (figure.type()) {
      case COUNTER ->
          FunctionCounter.builder(name, this, read)
              .description(figure.help())
              .tags(tags)
              .register(registry);
      case GAUGE ->
          Gauge.builder(name, this, read).description(figure.help()).tags(tags).register(registry);
    };
  }

  private static Tags tags(UsageAccount account) {
    return switch (account.kind()) {
      case HOUSEKEEPING -> Tags.empty();
      case VIEW -> Tags.of("view", account.view());
      case MEASURE, MATERIALIZATION ->
          Tags.of("view", account.view(), label(account.kind()), account.name());
    };
  }

  private static List<Figure> figures() {
    List<Figure> all = new ArrayList<>();
    all.add(
        counter(
            "queries", "Statements answered", Tags.empty(), it -> it.queries().counts().queries()));
    all.add(gauge("storage.bytes", "Bytes stored", Balance::storageBytes));
    // These are gauges, since a saving can fall.
    all.add(gauge("gross.saving.seconds", "Engine time saved", it -> seconds(it.grossSaving())));
    all.add(
        gauge(
            "net.saving.seconds", "Engine time saved, less upkeep", it -> seconds(it.netSaving())));
    all.addAll(
        costs("engine.seconds", "Time spent waiting for the engine", it -> seconds(it.time())));
    all.addAll(costs("cpu.seconds", "CPU time that the engine reported", it -> seconds(it.cpu())));
    all.addAll(
        costs("scanned.bytes", "Bytes read, as the engine reported them", Cost::bytesScanned));
    return List.copyOf(all);
  }

  /** Returns a counter for each purpose. */
  private static List<Figure> costs(String name, String help, Function<Cost, Number> value) {
    List<Figure> counters = new ArrayList<>();
    for (Purpose purpose : Purpose.values()) {
      Tags tags = Tags.of("purpose", label(purpose));
      counters.add(counter(name, help, tags, it -> value.apply(it.cost(purpose))));
    }
    return counters;
  }

  private static Figure counter(
      String name, String help, Tags tags, Function<Balance, Number> value) {
    return new Figure(Type.COUNTER, name, help, tags, value);
  }

  private static Figure gauge(String name, String help, Function<Balance, Number> value) {
    return new Figure(Type.GAUGE, name, help, Tags.empty(), value);
  }

  private static double seconds(Duration time) {
    return time.toNanos() / 1e9;
  }
}
