package dev.quern.server.metrics;

import dev.quern.materializer.advisor.AdvisorConfig;
import dev.quern.materializer.advisor.AdvisorService;
import dev.quern.materializer.advisor.BudgetUse;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Optional;
import java.util.function.Function;

/** Reports the advisor's budgets and their use. What is not known reads NaN. */
public final class BudgetGauges {
  private final AdvisorService advisor;
  private volatile Optional<BudgetUse> use = Optional.empty();

  public BudgetGauges(MeterRegistry registry, AdvisorService advisor, AdvisorConfig config) {
    this.advisor = advisor;
    gauge("storage.bytes", "Stored by automatic rollups", it -> (double) it.bytes())
        .register(registry);
    gauge(
            "storage.budget.bytes",
            "What automatic rollups may store",
            it -> it.budgetBytes().isPresent() ? (double) it.budgetBytes().getAsLong() : Double.NaN)
        .register(registry);
    gauge(
            "compute.seconds",
            "Engine time of automatic rollups in the last 24 hours",
            it -> it.compute().toMillis() / 1000.0)
        .register(registry);
    gauge(
            "compute.budget.seconds",
            "Engine time that automatic rollups may take in 24 hours",
            it -> config.dailyCompute().toMillis() / 1000.0)
        .register(registry);
  }

  /** Reads the state database, which a scrape must not wait for. */
  public void update() {
    use = advisor.budgetUse();
  }

  private Gauge.Builder<?> gauge(String name, String help, Function<BudgetUse, Double> value) {
    return Gauge.builder("quern.advisor." + name, () -> use.map(value).orElse(Double.NaN))
        .description(help);
  }
}
