package dev.quern.server.metrics;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/** Registers meters. Tags are given as names and values in turn. */
public record Meters(MeterRegistry registry) {
  public void gauge(String name, String help, Supplier<Number> value, String... tags) {
    Gauge.builder(name, value).description(help).tags(tags).register(registry);
  }

  public Counter counter(String name, String help, String... tags) {
    return Counter.builder(name).description(help).tags(tags).register(registry);
  }

  /** Registers a count that {@code source} keeps itself. */
  <T> void total(String name, String help, T source, ToLongFunction<T> count, String... tags) {
    ToDoubleFunction<T> value = it -> (double) count.applyAsLong(it);
    FunctionCounter.builder(name, source, value).description(help).tags(tags).register(registry);
  }

  Timer timer(String name, String help, List<Integer> bucketMillis, String... tags) {
    Duration[] buckets = bucketMillis.stream().map(Duration::ofMillis).toArray(Duration[]::new);
    Timer.Builder timer = Timer.builder(name).description(help).tags(tags);
    return timer.serviceLevelObjectives(buckets).register(registry);
  }

  MultiGauge multiGauge(String name, String help) {
    return MultiGauge.builder(name).description(help).register(registry);
  }

  static String label(Enum<?> choice) {
    return choice.name().toLowerCase(Locale.ROOT);
  }
}
